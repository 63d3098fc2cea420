"""Say a thing once: fold findings over their places, releases and inventories, and instructions over inventories."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeVar

from msgspec import Struct, structs

from migrator.catalog.release import Release, numbers_of
from migrator.catalog.rollout import Instruction
from migrator.inventory.tree import Tree
from migrator.plan.findings import Finding
from migrator.plan.model import Plan, Step
from migrator.plan.remedies import Command, command_lines
from migrator.regex import Regex
from migrator.reports.inventories import Inventory, named
from migrator.reports.locations import Place, own_place
from migrator.reports.text import sentences

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
MOST_COMMANDS = 12
_VERSION = Regex(r"(?<![\w.])v?\d+\.\d+(?:\.\d+)?(?!\.?\d)")


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Occurrence(Struct, frozen=True):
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


class Entry(Struct, frozen=True):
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
    def message(self) -> str:
        """The earliest. Where inventories differ in a version, it has those of all."""
        earliest = [items[0] for items in grouped(self.occurrences, lambda item: item.inventory).values()]
        if len({item.finding.message for item in earliest}) == 1:
            return self.finding.message
        alike = grouped((text for item in earliest for text in sentences(item.finding.message)), _without_versions)
        return " ".join(_with_all_versions(alike[_without_versions(text)]) for text in sentences(self.finding.message))

    @property
    def advice(self) -> list[Advice]:
        """What to do. Where that differs, each way names its releases or inventories, and what all share comes once."""
        ways = grouped(self.occurrences, self._way)
        texts = [sentences(way.text) for way in ways]
        shared = [sentence for sentence in texts[0] if all(sentence in text for text in texts)] if texts[1:] else []
        opening = list(takewhile(shared.__contains__, texts[0]))
        found = [Advice(" ".join(opening), "")]
        for (way, items), text in zip(ways.items(), texts, strict=True):
            own = " ".join(sentence for sentence in text if sentence not in shared)
            found.append(Advice(self._addressed(own, items) if own or way.by_hand else "", way.by_hand))
        found.append(Advice(" ".join(shared[len(opening) :]), ""))
        return [item for item in found if any(item)] or [Advice("", "")]

    @property
    def commands(self) -> list[str]:
        return self.commands_from(None)

    def commands_from(self, start: str | None) -> list[str]:
        """The lines to paste. What several releases ask for comes once, for the earliest."""
        first: dict[Hashable, Command] = {}
        for item in self.occurrences:
            for command in item.finding.commands:
                if not item.inventory or item.inventory.number == command.cluster:
                    first.setdefault((item.inventory, command.cluster, command.arguments, command.scope), command)
        return some_commands(first.values(), start)

    def _way(self, item: Occurrence) -> Advice:
        """Its action without the release in front, and whatever its message adds to the entry's."""
        said = {_without_versions(sentence) for sentence in sentences(self.finding.message)}
        added = [sentence for sentence in sentences(item.finding.message) if _without_versions(sentence) not in said]
        action = item.finding.action.removeprefix(f"For {item.release}, ")
        return Advice(" ".join(filter(None, [action, *added])), item.finding.by_hand)

    def _addressed(self, text: str, items: Sequence[Occurrence]) -> str:
        releases = releases_of(items)
        if items[0].finding.action.startswith(f"For {items[0].release}, ") and text[:1].islower():
            text = f"For {', '.join(releases)}, {text}"
        elif releases and releases != self.releases:
            text = f"For {', '.join(releases)}: {text}"
        own, everyone = inventories_in(items), inventories_in(self.occurrences)
        passing = [item for item in everyone if not releases or item.goes_to(releases)]
        if len(own) < len(passing):
            text = f"In {named(own, everyone)}: {text}"
        return text.rstrip()


def some_commands(commands: Iterable[Command], start: str | None = None) -> list[str]:
    lines = command_lines(commands, start)
    if len(lines) > MOST_COMMANDS:
        return [*lines[:MOST_COMMANDS], f"# and {len(lines) - MOST_COMMANDS:,} more, which --format json lists"]
    return lines


def inventories_in(occurrences: Iterable[Occurrence]) -> list[Inventory]:
    return list(dict.fromkeys(item.inventory for item in occurrences if item.inventory))


def releases_of(occurrences: Iterable[Occurrence]) -> list[str]:
    return [str(release) for release in sorted({item.release for item in occurrences if item.release})]


def in_plan(plan: Plan, findings: Iterable[tuple[Step | None, Finding]], tree: Tree | None = None) -> list[Occurrence]:
    return [Occurrence(finding, step, own_place(plan, finding, tree)) for step, finding in findings]


def in_inventories(inventories: Sequence[Inventory]) -> Iterator[Occurrence]:
    """Each finding, once for every inventory that has it."""
    for planned_together in grouped(inventories, lambda item: id(item.plan)).values():
        plan = planned_together[0].plan
        for item in in_plan(plan, plan.findings_by_step):
            yield from (structs.replace(item, inventory=owner) for owner in _owners(item.finding, planned_together))


def _owners(finding: Finding, inventories: Sequence[Inventory]) -> list[Inventory]:
    concerned = [item for item in inventories if finding.concerns(item.number)]
    if finding.hosts or len(concerned) == 1:
        return concerned
    members = [item for item in concerned if item.is_member]
    return [item for item in members if finding.file in item.files] or members


def words(finding: Finding) -> Hashable:
    return finding.level, finding.rule, finding.message, finding.action, finding.by_hand


def _without_versions(text: str) -> str:
    return _VERSION.sub("0.0", text)


def _with_all_versions(texts: Sequence[str]) -> str:
    """One text for several that differ only in their versions."""
    choices = zip(*map(_VERSION.findall, texts), strict=True)
    return _VERSION.sub(lambda _: _span(next(choices)), texts[0])


def _span(versions: Iterable[str]) -> str:
    ordered = sorted(set(versions), key=lambda text: (numbers_of(text), text))
    return " or ".join(ordered) if len(ordered) <= 2 else f"{ordered[0]} to {ordered[-1]}"


def _in_any_inventory(item: Occurrence) -> Hashable:
    """What to do may differ, since a command names its inventory."""
    return item.finding.level, item.finding.rule, item.release, _without_versions(item.finding.message)


def _at_any_release(item: Occurrence) -> Hashable:
    """Equal for what successive releases say about one line, in a first sentence that differs only by its versions."""
    finding = item.finding
    problem = _without_versions("".join(sentences(finding.message)[:1]))
    subject = finding.level, finding.rule, finding.variables[:1], finding.entry, problem
    return subject, item.inventory, item.place, finding.hosts


def fold(occurrences: Iterable[Occurrence], is_verbose: bool = False) -> list[Entry]:
    """The same words are one entry. Unless verbose, so is one problem at several releases or in several inventories."""
    ordered = sorted(occurrences, key=_moment)
    alike: list[list[Occurrence]] = []
    if not is_verbose:
        by_problem = grouped((item for item in ordered if item.release), _at_any_release)
        alike += [items for items in by_problem.values() if len(releases_of(items)) > 1]
        alike += filter(_is_one_each, grouped(ordered, _in_any_inventory).values())
    entry_of = {words(item.finding): number for number, item in enumerate(ordered)}
    for items in alike:
        joined = {entry_of[words(item.finding)] for item in items}
        if len(joined) > 1:
            entry_of = {key: min(joined) if number in joined else number for key, number in entry_of.items()}
    return [Entry(items) for items in grouped(ordered, lambda item: entry_of[words(item.finding)]).values()]


def _is_one_each(items: Sequence[Occurrence]) -> bool:
    """Whether no inventory has two wordings, which its name alone could not tell apart."""
    return len({(item.inventory, words(item.finding)) for item in items}) == len(inventories_in(items))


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
