"""Plan an inventory once for each wrapper playbook that gives its hosts other variables, and report it once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from msgspec import structs

from migrator.checks.stranded import stranded_variables
from migrator.checks.unfollowed import unfollowed_findings
from migrator.effective.cohort import HostId
from migrator.effective.estate import Estate
from migrator.effective.rows import HostSet
from migrator.effective.site import Site
from migrator.plan.findings import Finding, all_quoted, merge_findings
from migrator.plan.model import Plan, Step


def plan_under_each(work: Callable[[Estate], Plan], estate: Estate) -> Plan:
    repeats = [(number, other) for number, site in enumerate(estate.members) for other in site.under_other_wrappers()]
    if not repeats:
        return _with_what_was_left_out(work(estate))
    members, bystanders = estate.members, estate.sites[len(estate.members) :]
    numbers = [*range(len(members)), *(number for number, _ in repeats), *range(len(members), len(estate.sites))]
    whole = Estate([*members, *(site for _, site in repeats), *bystanders])
    return _with_what_was_left_out(_Folding(whole.sites, numbers).plan(work(whole)))


def _with_what_was_left_out(plan: Plan) -> Plan:
    steps = [step.with_findings(unfollowed_findings(step)) for step in plan.steps]
    return structs.replace(
        plan, steps=steps, general_findings=[*plan.general_findings, *stranded_variables(plan.estate)]
    )


class _Folding:
    def __init__(self, sites: Sequence[Site], numbers: Sequence[int]) -> None:
        """`numbers` has the inventory of each site."""
        self._sites, self._numbers = sites, numbers
        self._readings: dict[int, list[int]] = {}
        for reading, number in enumerate(numbers):
            self._readings.setdefault(number, []).append(reading)

    def plan(self, plan: Plan) -> Plan:
        return structs.replace(
            plan,
            estate=plan.estate.without_repeats(),
            steps=list(map(self._step, plan.steps)),
            later=list(map(self._step, plan.later)),
            general_findings=self._findings(plan.general_findings),
        )

    def _step(self, step: Step) -> Step:
        return structs.replace(
            step,
            story=structs.replace(step.story, values=partial(self._values, step.story.values)),
            before=step.before.without_repeats(),
            after=step.after.without_repeats(),
            changes=[change._replace(hosts=self._hosts(change.hosts)) for change in step.changes],
            findings=self._findings(step.findings),
        )

    def _hosts(self, hosts: Iterable[HostId]) -> tuple[HostId, ...]:
        return tuple(dict.fromkeys((self._numbers[reading], host) for reading, host in hosts))

    def _wrappers(self, hosts: Iterable[HostId]) -> list[str]:
        """The names of those under which something is so, unless it is so under all."""
        readings = {reading for reading, _ in hosts}
        names: set[str] = set()
        for number in {self._numbers[reading] for reading in readings}:
            if not readings.issuperset(self._readings[number]):
                for target in (self._sites[item].target for item in readings.intersection(self._readings[number])):
                    names.update(target.relative(run.wrapper) for run in target.sources.wrappers.like_chosen())
        return sorted(names)

    def _values(self, values: Callable[[], list[HostSet]]) -> list[HostSet]:
        found = []
        for item in values():
            hosts, rows = item.hosts, item.rows
            if names := ", ".join(self._wrappers(hosts)):
                rows = tuple(row._replace(name=f"{row.name} (under {names})") for row in rows)
            found.append(HostSet(list(self._hosts(hosts)), rows))
        return found

    def _findings(self, findings: Sequence[Finding]) -> list[Finding]:
        found = []
        for finding in merge_findings(findings):
            site = self._sites[finding.hosts[0][0] if finding.hosts else 0]
            names = [] if finding.file in site.cluster.passed.paths else self._wrappers(finding.hosts)
            message = f"{finding.message} That is in a run of {all_quoted(names)}." if names else finding.message
            cluster = None if finding.cluster is None else self._numbers[finding.cluster]
            remedy = None if names else finding.remedy  # `set` would change the runs of the other wrappers too
            hosts = self._hosts(finding.hosts)
            found.append(replace(finding, message=message, hosts=hosts, cluster=cluster, remedy=remedy))
        return merge_findings(found)
