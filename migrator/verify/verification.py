"""Verify one cluster: render a host of each set, compare, and mask the result."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.effective.target import Target
from migrator.errors import MigratorError, UsageError
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Protection
from migrator.inventory.tree import Tree
from migrator.project.revisions import sources_at
from migrator.reports.text import count, some
from migrator.values import MISSING, same
from migrator.verify import failures, host_sets
from migrator.verify.comparison import Check, compare
from migrator.verify.rendered import NotYaml, Settings, read_settings
from migrator.verify.runner import Ansible, Answers
from migrator.verify.secrecy import Secrets


class Baseline(NamedTuple):
    """What --against compares with."""

    revision: str
    ansible: Ansible


class Difference(NamedTuple):
    path: tuple[str, ...]
    before: Any
    after: Any


@dataclass(frozen=True)
class SetResult:
    """Its values are masked."""

    hosts: Sequence[str]
    """The first is the one that was rendered."""
    templates: Sequence[str]
    settings: Settings
    checks: Sequence[Check]
    faults: Sequence[str]
    differences: Sequence[Difference] | None
    """None without a revision, and for hosts that it lacks."""


@dataclass(frozen=True)
class Verification:
    target: Target
    ansible_version: str
    sets: Sequence[SetResult]
    notes: Sequence[str]
    faults: Sequence[str]
    against: str | None
    removed_hosts: Sequence[str]

    @property
    def problems(self) -> int:
        in_sets = (len(item.faults) + sum(check.is_wrong for check in item.checks) for item in self.sets)
        return len(self.faults) + sum(in_sets)


class _Side:
    """The inventory now, or at the revision."""

    def __init__(self, site: Site, ansible: Ansible, label: str) -> None:
        self.cluster, self.ansible, self.label = site.cluster, ansible, label
        self.estate = Estate([site])
        self.names = host_sets.relevant_names(self.estate, ansible.checkout)
        self.cohorts = host_sets.cohort_by_host(self.estate, self.names)
        self.numbers = host_sets.set_numbers(self.estate, self.names)
        self.answers = Answers()
        if not self.cohorts:
            cause = f"{label} has no static hosts that can be read, and verify never runs an inventory script or plugin"
            raise UsageError(f"{cause}. {self.cluster.hosts.how_to_show()}")
        if any(layer.protection is Protection.LOCKED for layer in self.cluster.layers()):
            raise UsageError(f"{label} has encrypted files, which Ansible must open: give --vault-password-file")

    def render(self, samples: Sequence[str], secrets: Secrets) -> None:
        if not (hosts := [host for host in samples if host in self.cohorts]):
            return
        asked = host_sets.peers_with_secrets(self.estate, self.names) | {host: self.cohorts[host] for host in hosts}
        self.answers = self.ansible.ask(self.cluster, list(asked), self.names)
        if self.answers.failure is not None:
            raise self._error("failed", self.answers.failure)
        for host, cohort in asked.items():
            if answer := self.answers.by_host.get(host):
                for kind, message in answer.errors.items():
                    raise self._error(f"cannot render the {kind} template for {host}", message)
                secrets.learn(cohort, self.names, answer)

    def _error(self, what: str, output: str) -> MigratorError:
        checkout = self.ansible.checkout
        program = " ".join(filter(None, (self.ansible.program, self.answers.version)))
        cause = failures.cause(output, checkout, self.estate)
        return MigratorError(f"{self.label}: with Kubespray {checkout.release}, {program} {what}: {cause}")

    def settings(self, host: str) -> tuple[Settings, dict[str, int]]:
        """Also the files that came out as no YAML, each with the line of the fault."""
        settings: Settings = {}
        broken = {}
        answer = self.answers.by_host.get(host)
        for kind, text in answer.texts.items() if answer else ():
            try:
                settings.update(read_settings(kind, text))
            except NotYaml as error:
                broken[kind] = error.args[0]
        return settings, broken


def verify_site(site: Site, ansible: Ansible, baseline: Baseline | None) -> Verification:
    target, cluster = site.target, site.cluster
    now, then, secrets = _Side(site, ansible, target.name), None, Secrets()
    notes = [f"Not checked: {target.relative(path)}: {reason}" for path, reason in cluster.unchecked().items()]
    notes += target.wrapper_notes()
    against = baseline.revision if baseline else None
    with tempfile.TemporaryDirectory(prefix="kubespray-migrator-") as scratch:
        if baseline:
            sources, borrowed = sources_at(baseline.revision, target.sources, scratch)
            release = baseline.ansible.checkout.release
            earlier_site = Site.read(target._replace(sources=sources), release, Tree(), cluster.reader)
            then = _Side(earlier_site, baseline.ansible, f"{target.name} at {against}")
            notes += [f"{against} lacks {target.relative(path)}, so today's stands in for it." for path in borrowed]
        sets: dict[tuple[int, int | None], list[str]] = {}
        for host in (host for host in cluster.graph.hosts if host in now.cohorts):
            earlier = then.numbers[host] if then and host in then.cohorts else None
            sets.setdefault((now.numbers[host], earlier), []).append(host)
        for side in filter(None, (now, then)):
            side.render([hosts[0] for hosts in sets.values()], secrets)
    return Verification(
        target,
        now.answers.version,
        [_result(hosts, now, then, secrets) for hosts in sets.values()],
        notes,
        list(_host_faults(cluster, now.answers)),
        against,
        [host for host in then.cohorts if host not in now.cohorts] if then else [],
    )


def _host_faults(cluster: Cluster, answers: Answers) -> Iterator[str]:
    ours, theirs = cluster.graph.hosts.keys() - cluster.assumed, set(answers.all_hosts)
    if cluster.hosts.incomplete:  # Ansible may have taken the lines of a script for hosts
        theirs &= ours
    for hosts, who in ((ours - theirs, "we see and Ansible does not"), (theirs - ours, "Ansible sees and we do not")):
        if hosts:
            yield f"{count(len(hosts), 'host')} that {who}: {some(sorted(hosts))}."


def _result(hosts: list[str], now: _Side, then: _Side | None, secrets: Secrets) -> SetResult:
    host = hosts[0]
    if not (answer := now.answers.by_host.get(host)):
        return SetResult(hosts, (), {}, (), [f"Ansible does not see {host}."], None)
    settings, broken = now.settings(host)
    faults = [f"The rendered {kind} file is not valid YAML, at its line {line}." for kind, line in broken.items()]
    readable = replace(answer, texts={kind: text for kind, text in answer.texts.items() if kind not in broken})
    checks = [
        replace(
            check,
            expected=secrets.mask((check.name,), check.expected),
            rendered=secrets.mask((check.name,), check.rendered),
        )
        for check in compare(now.cohorts[host], now.names, readable, settings)
    ]
    differences = None
    if then and host in then.cohorts:
        old = then.settings(host)[0]
        pairs = ((path, old.get(path, MISSING), settings.get(path, MISSING)) for path in sorted(old | settings))
        differences = [
            Difference(path, secrets.mask(path, before), secrets.mask(path, after))
            for path, before, after in pairs
            if not same(before, after)
        ]
    masked = {path: secrets.mask(path, value) for path, value in settings.items()}
    return SetResult(hosts, list(answer.templates.values()), masked, checks, faults, differences)
