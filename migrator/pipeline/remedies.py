"""Give each finding that has a remedy the `set` or `unset` command for its inventories and hosts."""

import shlex
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, cached_property

from msgspec import structs

from migrator.catalog import history
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, NODE, is_cluster_host, spellings
from migrator.catalog.rules import KeepDefault, Notice
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import in_effect
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.layer import LayerKey
from migrator.plan.findings import Finding
from migrator.plan.model import Plan, Step
from migrator.plan.remedies import Command, Remedy
from migrator.reports.inert import BREAK, plain_text
from migrator.rollout.commands import inventory_words
from migrator.syntax.names import Name
from migrator.values import frozen, is_template, written_at

_USUAL_GROUPS = [name for group in (CLUSTER, CONTROL_PLANE, NODE, "etcd") for name in spellings(group)]


def with_commands(plan: Plan) -> Plan:
    steps = []
    for index, step in enumerate(plan.steps):
        findings = _completed(step.findings, step.after, step.release is not None, plan.steps[index + 1 :])
        steps.append(structs.replace(step, findings=findings))
    general = _completed(plan.general_findings, plan.estate, False, plan.steps)
    return structs.replace(plan, steps=steps, general_findings=general)


def cluster_wide_command(site: Site, remedy: Remedy) -> str | None:
    command = _Writer(Estate([site]), 0, is_upgrade=False).command(structs.replace(remedy, is_cluster_wide=True), ())
    return command.line() if command else None


def _completed(findings: Sequence[Finding], estate: Estate, is_upgrade: bool, later: Sequence[Step]) -> list[Finding]:
    writers = [_Writer(estate, number, is_upgrade) for number in range(len(estate.members))]
    is_outdated = cache(lambda variable: any(_outdates(step, variable) for step in later))
    completed = []
    for finding in findings:
        remedy = finding.remedy
        if remedy and not any(map(is_outdated, remedy.variables)):
            hosts: dict[int, set[str]] = {}
            for number, host in finding.hosts:
                hosts.setdefault(number, set()).add(host)
            commands = (writers[n].command(remedy, hosts[n]) for n in sorted(hosts) if n < len(writers))
            finding = replace(finding, commands=tuple(filter(None, commands)))
        completed.append(finding)
    return completed


def _outdates(step: Step, variable: str) -> bool:
    """The command may be pasted once all steps are written, when the variable must still mean the same."""
    if any(variable in change.variables for change in step.changes):
        return True
    if not step.release:
        return False
    editing = (rule for rule in step.release.rules if not isinstance(rule, Notice | KeepDefault))
    return any(history.matches(variable, rule.subjects) for rule in editing)


class _Writer:
    """The commands for one inventory, which may have a finding for each of thousands of hosts."""

    def __init__(self, estate: Estate, number: int, is_upgrade: bool) -> None:
        self._estate, self._number, self._site = estate, number, estate.sites[number]
        self._is_upgrade = is_upgrade
        self._hosts_to_leave = cache(self._find_hosts_to_leave)

    def command(self, remedy: Remedy, hosts: Collection[str]) -> Command | None:
        if remedy.is_removal and not all(map(self._can_go, remedy.variables)):
            return None
        if remedy.is_cluster_wide:
            if not self._is_uniform(remedy.variables):
                return None
            hosts = self._cluster_hosts
        scope = self._scope(hosts)
        if scope is None or any(not self._hosts_to_leave(name).isdisjoint(hosts) for name, _ in remedy.values):
            return None
        command = Command(self._number, self._site.target.root, remedy.arguments, self._inventory, scope)
        return command if _can_be_pasted(command) else None

    @cached_property
    def _inventory(self) -> tuple[str, ...]:
        # The pin may be before or after an upgrade's step by the time that someone pastes the command.
        return tuple(inventory_words(self._site, with_release=self._is_upgrade))

    @cached_property
    def _cluster_hosts(self) -> set[str]:
        profiles = self._site.cluster.profiles
        return {host for profile in profiles if is_cluster_host(profile.groups) for host in profile.hosts}

    @cached_property
    def _group_sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for profile in self._site.cluster.profiles:
            sizes.update(dict.fromkeys(profile.groups, len(profile.hosts)))
        return sizes

    def _scope(self, hosts: Collection[str]) -> str | None:
        """The option that selects exactly these hosts. Empty for the whole cluster, and None if there is none."""
        cluster = self._site.cluster
        if hosts == self._cluster_hosts:
            return ""
        shared = frozenset.intersection(*{cluster.profile_of[host].groups for host in hosts}) - {"ungrouped"}
        fitting = [group for group in shared if self._group_sizes[group] == len(hosts)]
        if group := next((name for name in (*_USUAL_GROUPS, *sorted(fitting)) if name in fitting), None):
            return _option("--group", group)
        host, *others = hosts
        return None if others or host in cluster.assumed else _option("--host", host)

    def _cohorts(self, variables: Collection[str]) -> list[Cohort]:
        return self._estate.cohorts_of(self._number, frozenset(variables))

    def _is_uniform(self, variables: Sequence[str]) -> bool:
        """Whether no host of the cluster has a value that was chosen apart from the others'."""
        cohorts = [cohort for cohort in self._cohorts(variables) if is_cluster_host(cohort.groups)]
        return all(
            len({frozen(cohort.value(name)) for cohort in cohorts if cohort.winner(name)}) <= 1 for name in variables
        )

    def _can_go(self, variable: str) -> bool:
        """Whether it is set, nothing refers to it, and no machine outside this cluster shares a definition."""
        inside: set[LayerKey] = set()
        outside: set[LayerKey] = set()
        for cohort in self._estate.cohorts([variable]):
            is_ours = cohort.number == self._number and is_cluster_host(cohort.groups)
            (inside if is_ours else outside).update(item.layer.key for item in cohort.definitions(variable))
        return bool(inside) and inside.isdisjoint(outside) and variable not in self._estate.referenced

    def _find_hosts_to_leave(self, name: Name) -> set[str]:
        """Those whose value `set` cannot edit, or takes from an expression, which is the place to correct it."""
        hosts: set[str] = set()
        for cohort in self._cohorts([name.variable]):
            written = written_at(cohort.value(name.variable), name.keys)
            layers = [item.layer for item in in_effect(cohort, name.variable)]
            if is_template(written) or any(layer.protection or cohort.site.is_secret(layer) for layer in layers):
                hosts.update(cohort.hosts)
        return hosts


def _option(flag: str, value: str) -> str:
    return f"{flag}{'=' if value.startswith('-') else ' '}{shlex.quote(value)}"


def _can_be_pasted(command: Command) -> bool:
    """Reports alter text that could act on a terminal or a forge, and `set` takes a path with = for an assignment."""
    line, first = command.line(), command.inventory[0]
    is_altered = not line.isprintable() or "`" in line or BREAK in plain_text(line)
    return not is_altered and (first.startswith("-i ") or "=" not in first)
