"""Make one setting take effect on every host that it is meant for."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import Struct, structs

from migrator.catalog.kubernetes import KUBELET, Setting
from migrator.catalog.lifetimes import Presence
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE
from migrator.catalog.release import format_version
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.editing import yaml_render
from migrator.effective.cohort import Cohort
from migrator.effective.components import (
    State,
    effective_entry,
    entry_in,
    is_meant_for,
    is_read_by_checkout,
    names_for,
)
from migrator.effective.provenance import derive
from migrator.effective.versions import describe_version, kubernetes_version
from migrator.inventory.expansion import is_known
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding
from migrator.plan.habits import Habits
from migrator.plan.placement import Goal
from migrator.plan.proof import ProofError
from migrator.plan.refusal import Refusal
from migrator.tuning.requests import Force, Request
from migrator.tuning.traces import keeping_originals
from migrator.tuning.wiring import allow_entry_to_change, with_entry
from migrator.values import MISSING, is_template

KUBELET_HABITS = Habits((CLUSTER, "all"), ("kubelet_status_", "kubelet_"))
CONTROLLER_HABITS = Habits((CONTROL_PLANE, CLUSTER, "all"), ("kube_controller_", "kube_kubeadm_"))


class SettingTuner(Struct, dict=True):
    draft: Draft
    setting: Setting
    requests: Sequence[Request | None]
    """For each site. Without a request, a variable that the user has set is still wired."""
    sites: Collection[int]
    """The numbers of those whose component is to be tuned."""

    def run(self) -> None:
        setting, estate = self.setting, self.draft.estate
        if not self.sites or not (any(self.requests) or setting.variable in estate.names):
            return
        barred = {cohort.number for cohort in self._cohorts() if self._wants(cohort) and self._is_barred(cohort)}
        self._clusters = {cohort.number for cohort in self._cohorts() if self._wants(cohort)} - barred
        self._native = {n for n in self._clusters if is_read_by_checkout(setting, estate.sites[n])}
        # Another mapping that is built on this one would pass the entry to a component that does not know it.
        with self.draft.change(self._about(), fragile=[setting.mapping]):
            allow_entry_to_change(self.draft, setting)
            if self._native and self._native == set(range(len(estate.members))):
                from migrator.tuning.unwiring import withdraw_wiring

                withdraw_wiring(self.draft, setting)
            with keeping_originals(self.draft, setting.mapping):
                refusals = self._wire()
            with keeping_originals(self.draft, setting.variable, setting.comment):
                self._define_variable()
            for refusal in refusals:
                self.draft.cannot_edit(self._about(), refusal)
            self._confirm({host for refusal in refusals for host in refusal.hosts})

    def _cohorts(self) -> list[Cohort]:
        return self.draft.estate.cohorts(names_for(self.setting))

    def _wants(self, cohort: Cohort) -> bool:
        is_asked = self.requests[cohort.number] or cohort.winner(self.setting.variable)
        return bool(is_asked) and cohort.number in self.sites and is_meant_for(self.setting, cohort)

    def _finding(self, rule: str, level: Level, message: str, action: str, *variables: str) -> Finding:
        return Finding(rule, level, message, action, (self.setting.variable, *variables), source=self.setting.source)

    def _about(self) -> Finding:
        setting = self.setting
        value = next((request.value for request in self.requests if request), setting.default)
        lines = yaml_render.block({setting.variable: value, setting.mapping: {setting.key: setting.reference}})
        route = "since the checkout reads it" if self._native else f"and pass it on as `{setting.key}`"
        message = f"Set `{setting.variable}`, {route}."
        action = "Add the entry to the mapping that wins on these hosts, and the variable where they see it:"
        return replace(
            self._finding(setting.variable.replace("_", "-"), INFO, message, action, setting.mapping),
            by_hand="\n".join(lines),
        )

    def _present(self, cohort: Cohort) -> Any:
        """The variable's value or, while it is unset, the fallback of an entry like `{{ variable | default(20) }}`."""
        if (value := cohort.expanded(self.setting.variable)) is not MISSING:
            return value
        entry = effective_entry(self.setting, cohort)
        return entry.value if entry.state is State.WIRED and is_known(entry.value) else MISSING

    def _asked(self, cohort: Cohort) -> Any:
        request = self.requests[cohort.number]
        return request.value if request else self.setting.default

    def _outcome(self, cohort: Cohort) -> Any:
        """The value that the variable should have on these hosts, expanded."""
        present, request = self._present(cohort), self.requests[cohort.number]
        if present is MISSING:
            return self._asked(cohort)
        if not is_known(present):
            return request.value if request and request.force is Force.EXACTLY else present
        return request.outcome(self.setting, present) if request else present

    def _is_barred(self, cohort: Cohort) -> bool:
        """Report a reason not to wire the setting. One host is enough to stop it for the cluster."""
        setting = self.setting
        finding = self._version_obstacle(cohort)
        state = effective_entry(setting, cohort).state
        if not finding and state is not State.LITERAL:
            value = self._outcome(cohort)
            if not is_known(value) and state is not State.WIRED:
                message = f"`{setting.variable}` is only known during the play, so it was not checked and not wired."
                finding = self._finding(
                    "value-unknown", ACTION_REQUIRED, message, "Give it a plain value and run this again."
                )
            elif is_known(value) and (problem := setting.problem(value)):
                message = (
                    f"`{setting.variable}` {problem}. With its present value, `{setting.key}` could cause an outage."
                )
                finding = self._finding("bad-value", ACTION_REQUIRED, message, "Correct the value and run this again.")
            finding = finding and finding.at(cohort.winner(setting.variable))
        if finding:
            self.draft.findings.append(finding.on([cohort]))
        return bool(finding)

    def _version_obstacle(self, cohort: Cohort) -> Finding | None:
        setting, release, request = self.setting, cohort.site.release, self.requests[cohort.number]
        if not setting.flag:
            return None
        version = kubernetes_version(cohort)
        level: Level = INFO if request and request.force is not Force.EXACTLY else ACTION_REQUIRED
        if version is None:
            if not (setting.flag.absence(release.kubernetes("minimum")) or setting.inert_from):
                return None
            message = (
                f"`{setting.key}` was not added: `kube_version` cannot be read, and not every version has that flag."
            )
            finding = self._finding(
                "kube-version-unknown", ACTION_REQUIRED, message, "Give --kube-version.", "kube_version"
            )
            return finding.at(cohort.winner("kube_version"))
        absence = setting.flag.absence(version)
        if not absence and setting.inert_from and version >= setting.inert_from:
            absence = f"has no effect from Kubernetes {format_version(setting.inert_from)}"
        if not absence:
            return None
        running = describe_version(cohort, version)
        message = f"`{setting.key}` was not added: it {absence}, and this cluster runs {running}."
        is_too_early = setting.flag.presence(version) is Presence.NOT_YET
        action = "Run this again after upgrading Kubernetes." if is_too_early else "Do without it."
        return self._finding("flag-unavailable", level, message, action, "kube_version").at(
            cohort.winner("kube_version")
        )

    def _wire(self) -> list[Refusal]:
        setting, cohorts = self.setting, self._cohorts()
        states = {cohort: entry_in(setting.mapping, setting, cohort).state for cohort in cohorts}
        unserved = [
            cohort
            for cohort in cohorts
            if cohort.number in self._clusters - self._native
            and self._wants(cohort)
            and effective_entry(setting, cohort).state in (State.ABSENT, State.UNKNOWN)
        ]

        def may_follow(cohort: Cohort) -> bool:
            is_safe = cohort.number in self._clusters - self._native or not is_meant_for(setting, cohort)
            return is_safe and states[cohort] is State.ABSENT

        absent = [cohort for cohort in unserved if states[cohort] is State.ABSENT]
        # What each mapping that is given as Jinja comes to. Kubespray takes any empty value for no entries.
        results = {c: c.expanded(setting.mapping) for c in absent if is_template(c.value(setting.mapping))}
        no_mappings = {cohort: result for cohort, result in results.items() if not isinstance(result, dict)}
        reasons = {cohort: "its value is not a mapping" for cohort, result in no_mappings.items() if result}
        for cohort in (cohort for cohort in unserved if states[cohort] is State.UNKNOWN):
            reasons[cohort] = "what the mapping holds is only known during the play"
        wire = partial(with_entry, setting, may_be_empty=bool(no_mappings))
        goal = Goal([cohort for cohort in absent if cohort not in reasons], wire)
        refusals = [Refusal(reason, cohort.winner(setting.mapping), cohort.ids) for cohort, reason in reasons.items()]
        return refusals + self.draft.place(setting.mapping, cohorts, [goal], self._habits(), may_follow)

    def _habits(self) -> Habits:
        return KUBELET_HABITS if self.setting.component is KUBELET else CONTROLLER_HABITS

    def _define_variable(self) -> None:
        setting, cohorts = self.setting, self._cohorts()
        wanted, content = {}, set()
        for cohort in cohorts:
            entries = (entry_in(setting.mapping, setting, cohort), effective_entry(setting, cohort))
            is_native = cohort.number in self._native and self._wants(cohort)
            if not is_native and all(entry.state is not State.WIRED for entry in entries):
                continue
            present, value = self._present(cohort), self._outcome(cohort)
            is_open = cohort.number in (self.sites if present is MISSING else self._clusters)
            if value is not present and is_open:
                wanted[cohort] = derive(cohort, self._asked)
            else:
                content.add(cohort)

        def may_follow(cohort: Cohort) -> bool:
            is_idle = not is_meant_for(setting, cohort) and cohort.number in self._clusters
            request = self.requests[cohort.number]
            is_unset = not cohort.winner(setting.variable) and cohort not in content
            return is_idle or is_unset or bool(request and request.force is Force.EXACTLY)

        habits = structs.replace(self._habits(), above=setting.mapping)
        self.draft.assign(setting.variable, cohorts, wanted, habits, may_follow=may_follow, comment=setting.comment)

    def _confirm(self, unmet: set[tuple[int, str]]) -> None:
        """Read the result as the play would, and report where the user's own entry stands in the way."""
        setting = self.setting
        for cohort in self._cohorts():
            if cohort.number not in self._clusters or not self._wants(cohort) or unmet.issuperset(cohort.ids):
                continue
            entry = effective_entry(setting, cohort)
            if entry.state is State.LITERAL:
                self._report_literal(cohort)
            elif entry.state is not State.WIRED and cohort.number not in self._native:
                raise ProofError(f"{setting.variable} would not take effect on {cohort.hosts[0]}")

    def _report_literal(self, cohort: Cohort) -> None:
        setting, request = self.setting, self.requests[cohort.number]
        entry = effective_entry(setting, cohort)
        own = f"`{entry.mapping}` has its own `{entry.key}`"
        fix = f'Change that entry, or give it the value "{setting.reference}" and run this again.'
        asked = request.outcome(setting, entry.value) if request and is_known(entry.value) else entry.value
        if is_known(entry.value) and (problem := setting.problem(entry.value)):
            finding = self._finding("bad-value", ACTION_REQUIRED, f"{own}, which {problem}.", fix, entry.mapping)
        elif request and request.force is not Force.DEFAULT and (asked is not entry.value or not is_known(asked)):
            message = f"{own}, so these hosts do not get the requested {request.value}."
            finding = self._finding("tuning-conflict", ACTION_REQUIRED, message, fix, entry.mapping)
        elif cohort.winner(setting.variable):
            message = f"{own}, which stays. `{setting.variable}` has no effect on these hosts."
            level: Level = INFO if request else WARNING
            finding = self._finding("own-value-kept", level, message, "", entry.mapping)
        else:
            finding = self._finding("own-value-kept", INFO, f"{own}, which stays.", "", entry.mapping)
        self.draft.findings.append(finding.at(cohort.winner(entry.mapping), entry.key).on([cohort]))
