"""What we have to say to a person."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from operator import attrgetter

from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.effective.cohort import Cohort, HostId
from migrator.inventory.layer import Definition
from migrator.plan.remedies import Command, Remedy
from migrator.secrets import mask_value

CANNOT_EDIT, SIDE_EFFECT = "cannot-edit", "side-effect"


@dataclass(frozen=True)
class Finding:
    rule: str
    level: Level
    message: str
    action: str = ""
    variables: tuple[str, ...] = ()
    file: str | None = None
    line: int | None = None
    hosts: tuple[HostId, ...] = ()
    source: str = ""
    by_hand: str = ""
    """Lines to add."""
    entry: str = ""
    """The key inside the variable that it is about."""
    text: str | None = field(default=None, compare=False, repr=False)
    """The version of the file that `line` counts in, since steps move lines."""
    cluster: int | None = None
    """For a finding without hosts, the cluster of the estate that it is about; None for all."""
    remedy: Remedy | None = None
    commands: tuple[Command, ...] = ()
    """The remedy for each inventory that it fits. The pipeline adds these last."""

    def at(self, definition: Definition | None, *keys: object) -> "Finding":
        if definition is None:
            return self
        layer = definition.layer
        line = layer.line(definition.name, *keys)
        return replace(
            self,
            file=layer.path,
            line=line,
            entry=".".join(map(str, keys)),
            text=None if layer.protection else layer.text,
        )

    def on(self, cohorts: Iterable[Cohort]) -> "Finding":
        return replace(self, hosts=tuple(host for cohort in cohorts for host in cohort.ids))

    def concerns(self, cluster: int) -> bool:
        return cluster in self._clusters if self.hosts else self.cluster in (None, cluster)

    @cached_property
    def _clusters(self) -> set[int]:
        return {number for number, _ in self.hosts}


_all_but_hosts = attrgetter(*(item.name for item in fields(Finding) if item.compare and item.name != "hosts"))


def quoted(text: object) -> str:
    """Text from the inventory, without what looks secret, as code that it cannot break out of."""
    return _quoted(str(text)[:2000])


@lru_cache(maxsize=256)  # thousands of hosts may each have the same finding
def _quoted(text: str) -> str:
    shown: str = mask_value("", text)
    return "`" + shown[:200].replace("`", "'") + "`"


def merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Findings that differ only in their hosts become one."""
    merged: dict[object, tuple[Finding, dict[HostId, None]]] = {}
    for finding in findings:
        _, hosts = merged.setdefault(_all_but_hosts(finding), (finding, {}))
        hosts.update(dict.fromkeys(finding.hosts))
    # To copy a finding is slow, and thousands may have nothing to merge with.
    return [
        first if first.hosts == tuple(hosts) else replace(first, hosts=tuple(hosts)) for first, hosts in merged.values()
    ]


def by_urgency(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (ACTION_REQUIRED, WARNING, INFO).index(finding.level))


def all_quoted(names: Iterable[object]) -> str:
    return ", ".join(map(quoted, names))
