"""The findings in the summary, each once with its places, releases and inventories."""

import os
import re
from collections.abc import Iterator, Sequence

from click import style
from msgspec import Struct

from migrator.catalog import history
from migrator.catalog.release import all_rules
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.paths import is_within
from migrator.plan.model import Kind
from migrator.regex import Regex
from migrator.reports.folding import Entry, Occurrence, fold, grouped, in_inventories, inventories_in, releases_of
from migrator.reports.inventories import Inventory, named
from migrator.reports.terminal import section, wrap
from migrator.reports.text import code, count, full_message, printable, sentences, some

MOST_PLACES = 12
_SAMPLE_NOTES = {"new-sample-files", "sample-not-refreshed"}
_LINE_WIDTH, _SHORT_PATH = 132, 28
_THESE = Regex(r"\bthese (?:\w+ )?(?:variables|settings|switches)\b", re.IGNORECASE)


class _Spot(Struct, frozen=True):
    """Occurrences at one line, or at the same line of the same file in several inventories."""

    occurrences: list[Occurrence]

    @property
    def inventories(self) -> list[Inventory]:
        return inventories_in(self.occurrences)

    @property
    def place(self) -> str:
        """From the inventory's folder where it stands for several files."""
        first = self.occurrences[0]
        if not first.place:
            return ""
        is_one_file = len({item.place for item in self.occurrences}) == 1
        return _with_line(self.inventories[0].relative(first.place.path) if is_one_file else _inside(first), first)

    @property
    def hosts(self) -> str:
        """Empty where they differ among the inventories."""
        texts = set()
        for inventory in self.inventories:
            names = dict.fromkeys(name for item in self.occurrences for name in _own_hosts(item, inventory))
            texts.add(inventory.some_hosts(list(names)))
        return texts.pop() if len(texts) == 1 else ""


def _own_hosts(item: Occurrence, inventory: Inventory) -> list[str]:
    return inventory.own_hosts(item.finding.hosts) if item.inventory is inventory else []


def _with_line(path: str, item: Occurrence) -> str:
    return printable(f"{path}:{item.place.line}" if item.place and item.place.line else path)


def _inside(item: Occurrence) -> str:
    """The file, from its inventory's folder if it lies there."""
    if not (item.place and item.inventory):
        return ""
    path, folder = item.place.path, item.inventory.folder
    return os.path.relpath(path, folder) if is_within(path, folder) else item.inventory.relative(path)


def _short_place(item: Occurrence) -> str:
    """The file's name alone, if its path is long and the inventory has no other of that name."""
    path = _inside(item)
    if item.place and item.inventory and len(path) > _SHORT_PATH:
        name, tree = os.path.basename(path), item.inventory.plan.estate.tree
        namesakes = [file for file in item.inventory.files if os.path.basename(file) == name and tree.text(file)]
        path = name if len(namesakes) <= 1 else path
    return _with_line(path, item)


class FindingsView:
    """An upgrade has much to say, so its warnings take a line each and its notes are counted. Others stay whole."""

    def __init__(self, inventories: Sequence[Inventory], is_verbose: bool) -> None:
        self._inventories, self._is_verbose = inventories, is_verbose
        self._is_upgrade = any(item.plan.upgrades for item in inventories)
        self._is_brief = self._is_upgrade and not is_verbose
        self._entries = fold(in_inventories(inventories), is_verbose)

    def actions(self) -> list[str]:
        lines = [line for entry in self._of(ACTION_REQUIRED) for line in self._in_full(entry)]
        return section("Action required", lines, "red")

    def warnings(self) -> list[str]:
        entries = self._of(WARNING)
        lines = [line for entry in entries if not self._is_shortened(entry) for line in self._in_full(entry)]
        return section("Warnings", [*self._in_a_line_each(list(filter(self._is_shortened, entries))), *lines], "yellow")

    def notes(self) -> list[str]:
        shown = (entry for entry in self._of(INFO) if not self._is_shortened(entry))
        return section("Notes", [line for entry in shown for line in self._in_full(entry)], "cyan")

    def what_is_left_out(self) -> list[str]:
        if not self._is_brief:
            return []
        notes = sum(map(self._is_shortened, self._of(INFO)))
        counted = f"{count(notes, 'note')} not shown. " if notes else ""
        return ["", f"{counted}--verbose gives every finding in full, with its source, and every edit."]

    def _of(self, level: Level) -> list[Entry]:
        return [entry for entry in self._entries if entry.finding.level == level]

    def _is_shortened(self, entry: Entry) -> bool:
        """A tuning, a setting and a refresh of the sample say there what they did besides, or left undone."""
        step = entry.occurrences[0].step
        is_about_values = step is not None and step.kind in (Kind.TUNING, Kind.SETTING)
        return self._is_brief and not is_about_values and entry.finding.rule not in _SAMPLE_NOTES

    def _spots(self, entry: Entry) -> list[_Spot]:
        def key(item: Occurrence) -> object:
            if self._is_verbose:
                return item.inventory, item.place
            return _inside(item), item.place and item.place.line

        return [_Spot(items) for items in grouped(entry.occurrences, key).values()]

    def _in_full(self, entry: Entry) -> Iterator[str]:
        spots = self._spots(entry)
        shown = spots[:MOST_PLACES] if self._is_cut() else spots
        yield from (self._heading(spot) for spot in shown)
        if len(spots) > len(shown):
            others = [inventory for spot in spots[len(shown) :] for inventory in spot.inventories]
            where = f" in {named(others, self._inventories)}" if len(self._inventories) > 1 else ""
            yield wrap(f"and {count(len(spots) - len(shown), 'more place')}{where}, which --verbose lists", 2)
        finding, advice = entry.finding, entry.advice
        message = entry.message + _these(entry, full_message(finding))
        is_compact = self._is_brief or (finding.level == INFO and not self._is_verbose)
        if is_compact and len(advice) == 1:
            yield wrap(f"{message} {advice[0].text}", 4)
            advice = [advice[0]._replace(text="")]
        else:
            yield wrap(message, 4)
        for text, by_hand in advice:
            yield from [wrap(text, 4, "- " if is_compact or len(advice) > 1 else "To do: ")] if text else []
            yield from (f"      {printable(line)}" for line in by_hand.splitlines())
        yield from (f"      {command}" for command in entry.commands_from(os.getcwd()))
        if finding.source and not is_compact:
            yield style(f"    {finding.source}", dim=True)

    def _is_cut(self) -> bool:
        """A linter gives every place."""
        return not self._is_verbose and any(item.plan.steps for item in self._inventories)

    def _heading(self, spot: _Spot) -> str:
        label = ", ".join([*releases_of(spot.occurrences), spot.occurrences[0].finding.rule])
        place, hosts, inventories = spot.place, spot.hosts, spot.inventories
        line = printable("  ".join(filter(None, [f"[{label}]", hosts and f"on {hosts}"])))
        is_named_by_place = len(inventories) == 1 and is_within(place.partition(":")[0], inventories[0].name)
        if len(self._inventories) > 1 and not is_named_by_place:
            where = printable(f"in {named(inventories, self._inventories)}")
            fits = len(f"  {place}  {line}  {where}") <= _LINE_WIDTH
            line += f"  {where}" if fits else f"\n{wrap(where, 6)}"
        return f"  {style(place, bold=True)}  {line}" if place else f"  {line}"

    def _in_a_line_each(self, entries: Sequence[Entry]) -> Iterator[str]:
        is_many = len(self._inventories) > 1
        for audience, alike in grouped(entries, self._audience).items():
            yield from [wrap(f"In {audience}:", 2)] if is_many else []
            for entry in alike:
                yield from self._in_a_line(entry, 4 if is_many else 2)

    def _audience(self, entry: Entry) -> str:
        concerned = {item.inventory for item in entry.occurrences}
        return named((item for item in self._inventories if item in concerned), self._inventories)

    def _in_a_line(self, entry: Entry, indent: int) -> Iterator[str]:
        """Its first sentence, whole, since the end says what is at stake. Many places go below it."""
        by_place = grouped((item for item in entry.occurrences if item.place), _short_place)
        label = f"[{', '.join([*entry.releases, entry.finding.rule])}]"
        has_one_owner = len({item.inventory for item in entry.occurrences}) == 1
        inline = ", ".join(by_place) if has_one_owner or len(by_place) == 1 else ""
        message = printable(sentences(entry.message)[0])
        message += _these(entry, message)
        if len(by_place) > 1 and indent + len(f"{label}  {inline}  {message}") > _LINE_WIDTH:
            inline = ""
        yield " " * indent + "  ".join(filter(None, [label, inline and style(inline, bold=True), message]))
        if by_place and not inline:
            places = [
                place if has_one_owner else f"{place} in {named(inventories_in(items), self._inventories)}"
                for place, items in by_place.items()
            ]
            more = [f"and {len(places) - MOST_PLACES} more"] if len(places) > MOST_PLACES else []
            yield wrap("; ".join([*places[:MOST_PLACES], *more]), indent + 4)


def _these(entry: Entry, text: str) -> str:
    """A rule speaks of "these variables", not knowing which of them an inventory sets."""
    rule = all_rules().get(entry.finding.rule) if _THESE.search(text) else None
    names = dict.fromkeys(
        name
        for item in entry.occurrences
        for name in item.finding.variables
        if rule and history.matches(name, rule.subjects) and item.inventory and name in item.inventory.plan.estate.names
    )
    return f" Set here: {some(map(code, names), MOST_PLACES)}." if any(code(name) not in text for name in names) else ""
