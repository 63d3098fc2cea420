"""One problem gets one finding, however many checks and releases come across it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from migrator.catalog.release import general_findings
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.plan.findings import CANNOT_EDIT, Finding

_UPGRADE_RULE, _ASSERTION = "any upgrade rule", "assertion-fails"
# These find fault with the value itself, whatever else it is used with.
_ABOUT_THE_VALUE = ("outdated-format", "version-pin")
_MALFORMED = (*_ABOUT_THE_VALUE, _ASSERTION, "bad-value", "boolean-as-text", "wrong-address", "wrong-type")
# A kind of finding, and those that say more about the same variable when they are a required action.
_GIVES_WAY_TO = {
    _ASSERTION: (_UPGRADE_RULE, *_ABOUT_THE_VALUE, "boolean-as-text"),
    "collection-as-text": ("boolean-as-text",),
    "unknown-variable": (_ASSERTION,),
    "variable-not-read": (_UPGRADE_RULE, "outdated-format", _ASSERTION),
    "wrong-address": _MALFORMED,
    "wrong-type": _MALFORMED,
}


class _Neighbourhood:
    """Findings in one file. A hosts file may have thousands, each on its own line and about its own host."""

    def __init__(self) -> None:
        self._all: list[Finding] = []
        self._without_hosts: list[Finding] = []
        self._by_line_or_host: dict[object, list[Finding]] = defaultdict(list)

    def add(self, finding: Finding) -> None:
        self._all.append(finding)
        if not finding.hosts:
            self._without_hosts.append(finding)
        for key in (finding.line, *finding.hosts):
            self._by_line_or_host[key].append(finding)

    def near(self, finding: Finding) -> Iterator[Finding]:
        """All but those that are both on another line and about other hosts."""
        if not finding.hosts:
            yield from self._all
            return
        yield from self._without_hosts
        for key in (finding.line, *finding.hosts) if self._all else ():
            yield from self._by_line_or_host.get(key, ())


def not_yet_said(found: Sequence[Finding], said: Sequence[Finding]) -> list[Finding]:
    """Lines move from step to step and files are renamed, so findings are compared by the hosts that they reach."""
    refused = {(finding.file, finding.action) for finding in said if finding.rule == CANNOT_EDIT}
    reached: dict[object, set[object]] = defaultdict(set)
    # Each release may have said something of every host, so only what will be asked for is gathered.
    rules = {finding.rule for finding in found}
    doubted = {(item.file, item.variables[0]) for item in found if item.rule in _GIVES_WAY_TO and item.variables}
    for finding in (finding for finding in said if finding.rule in rules):
        reached[_identity(finding)].update(_reach(finding))
        if finding.level == ACTION_REQUIRED:  # What had to be done earlier needs no warning later.
            reached[_identity(replace(finding, level=WARNING))].update(_reach(finding))
    required: dict[object, _Neighbourhood] = defaultdict(_Neighbourhood)
    for finding in (*said, *found) if doubted else ():
        for name in finding.variables if finding.level == ACTION_REQUIRED else ():
            if (finding.file, name) in doubted:
                required[_kind(finding), finding.file, name].add(finding)

    def is_said_better(finding: Finding) -> bool:
        kinds = _GIVES_WAY_TO.get(finding.rule, ()) if finding.variables else ()
        others = (other for kind in kinds for other in required[kind, finding.file, finding.variables[0]].near(finding))
        return any(_covers(other, finding) for other in others)

    return [
        finding
        for finding in found
        if reached[_identity(finding)].isdisjoint(_reach(finding))
        and (finding.file, finding.action) not in refused
        and not is_said_better(finding)
    ]


def _kind(finding: Finding) -> str:
    return finding.rule if finding.rule in general_findings() else _UPGRADE_RULE


def _identity(finding: Finding) -> object:
    return finding.rule, finding.level, finding.entry, finding.variables[:1]


def _reach(finding: Finding) -> Sequence[object]:
    return finding.hosts or [finding.file]


def _covers(other: Finding, finding: Finding) -> bool:
    """The other is near it in the same file, and names the finding's first variable."""
    # Many assertions and rules name the switch of one component, so one shared variable may prove nothing.
    shared = set(other.variables).intersection(finding.variables)
    if other.variables[0] != finding.variables[0]:
        return finding.rule == _ASSERTION and other.line == finding.line and len(shared) == len(finding.variables) > 1
    if finding.rule == _ASSERTION:
        return other.rule in _ABOUT_THE_VALUE or len(shared) >= min(2, len(finding.variables))
    if other.rule in ("wrong-address", "wrong-type"):
        return finding.level != ACTION_REQUIRED and other.entry == finding.entry
    is_about_a_key = bool(finding.entry) and not finding.entry.isdigit()
    return not is_about_a_key or other.entry == finding.entry
