"""Say a thing once: fold findings over their places, releases and inventories, and instructions over inventories."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from migrator.catalog.release import Release
from migrator.catalog.rollout import Instruction
from migrator.inventory.tree import Tree
from migrator.plan.findings import Finding
from migrator.plan.model import Plan, Step
from migrator.reports.inventories import Inventory
from migrator.reports.locations import Place, own_place
from migrator.reports.text import sentences

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
_VERSION = re.compile(r"\d+(?:\.\d+)+")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Occurrence(NamedTuple):
    finding: Finding
    step: Step | None
    place: Place | None
    inventory: Inventory | None = None
    """None where a report speaks of the plan as a whole."""

    @property
    def release(self) -> Release | None:
        return self.step.release if self.step else None


class Advice(NamedTuple):
    text: str
    by_hand: str


@dataclass(frozen=True)
class Entry:
    """One problem, wherever and whenever it occurs."""

    occurrences: list[Occurrence]
    """The earliest release first."""

    @property
    def finding(self) -> Finding:
        return self.occurrences[0].finding

    @property
    def releases(self) -> list[str]:
        return releases_of(self.occurrences)

    @property
    def advice(self) -> list[Advice]:
        """What to do. Where that differs by release, each part names its own and repeats no sentence."""
        ways = grouped(self.occurrences, lambda item: (item.finding.action, item.finding.by_hand))
        if len(ways) == 1:
            return [Advice(*way) for way in ways]
        found, said = [], set[str]()
        for (action, by_hand), items in ways.items():
            text = " ".join(sentence for sentence in sentences(action) if sentence not in said)
            if not (text or by_hand):
                text = action
            said.update(sentences(action))
            releases = ", ".join(releases_of(items))
            found.append(Advice(text if text.startswith(f"For {releases}") else f"For {releases}: {text}", by_hand))
        return found


def releases_of(occurrences: Iterable[Occurrence]) -> list[str]:
    return [str(release) for release in sorted({item.release for item in occurrences if item.release})]


def in_plan(plan: Plan, findings: Iterable[tuple[Step | None, Finding]], tree: Tree | None = None) -> list[Occurrence]:
    return [Occurrence(finding, step, own_place(plan, finding, tree)) for step, finding in findings]


def in_inventories(inventories: Sequence[Inventory]) -> Iterator[Occurrence]:
    """Each finding, once for every inventory that has it."""
    for planned_together in grouped(inventories, lambda item: id(item.plan)).values():
        plan = planned_together[0].plan
        for item in in_plan(plan, plan.findings_by_step):
            yield from (item._replace(inventory=owner) for owner in _owners(item.finding, planned_together))


def _owners(finding: Finding, inventories: Sequence[Inventory]) -> list[Inventory]:
    concerned = [item for item in inventories if finding.concerns(item.number)]
    if finding.hosts or len(concerned) == 1:
        return concerned
    members = [item for item in concerned if item.is_member]
    return [item for item in members if finding.file in item.files] or members


def words(finding: Finding) -> Hashable:
    return finding.level, finding.rule, finding.message, finding.action, finding.by_hand


def _problem(item: Occurrence) -> Hashable:
    """Equal for what successive releases say about one line, in words that differ only by their versions."""
    finding = item.finding
    subject = finding.level, finding.rule, finding.variables[:1], finding.entry, _VERSION.sub("", finding.message)
    return subject, item.inventory, item.place, finding.hosts


def fold(occurrences: Iterable[Occurrence], across_releases: bool = True) -> list[Entry]:
    """Findings with the same words are one entry. So is one problem at several releases, unless that is turned off."""
    ordered = sorted(occurrences, key=_moment)
    recurring = grouped((item for item in ordered if item.release and across_releases), _problem)
    entry_of = {words(item.finding): number for number, item in enumerate(ordered)}
    for items in recurring.values():
        if len(releases_of(items)) > 1:
            joined = {entry_of[words(item.finding)] for item in items}
            if len(joined) > 1:
                entry_of = {key: min(joined) if number in joined else number for key, number in entry_of.items()}
    return [Entry(items) for items in grouped(ordered, lambda item: entry_of[words(item.finding)]).values()]


def _moment(item: Occurrence) -> tuple[bool, bool, int]:
    """General findings first, then those of each release, then those of other steps."""
    return item.step is not None, item.release is None, item.release.minor if item.release else 0


def fold_instructions(rollouts: Iterable[Sequence[Instruction]]) -> list[Instruction]:
    """Each instruction once, with the commands of all inventories. One that only some have keeps its turn."""
    order: list[str] = []
    commands: dict[str, dict[str, None]] = {}
    for rollout in rollouts:
        position = 0
        for text, own_commands in rollout:
            if text not in commands:
                order.insert(position, text)
            position = order.index(text) + 1
            commands.setdefault(text, {}).update(dict.fromkeys(own_commands))
    return [Instruction(text, tuple(commands[text])) for text in order]
