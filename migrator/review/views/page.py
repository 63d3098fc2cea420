"""What the views for people share: which things are shown, in what order, and in which words."""

import os
import sys
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from migrator.plan.findings import Finding
from migrator.reports.folding import grouped, some_commands, words
from migrator.reports.host_ranges import folded
from migrator.reports.locations import own_place, shown_place
from migrator.reports.text import code, count, some
from migrator.review.model import Difference, HostSet
from migrator.review.result import NewFinding, Outcome, Review, Status
from migrator.review.views.rows import Row, as_default, is_between_defaults, row_of
from migrator.secrets import mask_lines

Item = TypeVar("Item")
_ALL = "all hosts"


class Limits(NamedTuple):
    """The most to show of each."""

    sets: int
    rows: int
    defaults: int
    items: int
    names: int
    has_incidental: bool = False
    """Whether to show the defaults that change nothing that runs."""

    @property
    def is_whole(self) -> bool:
        return self == WHOLE


_ANY = sys.maxsize
WHOLE = Limits(_ANY, _ANY, _ANY, _ANY, _ANY, has_incidental=True)


class Block(NamedTuple):
    """Differences that the same hosts have."""

    hosts: str
    rows: list[Row]
    defaults: list[Row]
    """Those in which Kubespray's own value changes."""
    more: str


class Problem(NamedTuple):
    finding: Finding
    places: list[tuple[str, str]]
    """Each with its hosts."""
    by_hand: list[str]
    commands: list[str]
    commands_from_here: list[str]
    """For a terminal, which may be in any folder."""


class Page:
    """One inventory. Its sentences have all text from the inventory in backticks."""

    def __init__(self, review: Review, outcome: Outcome, limits: Limits, said: dict[Hashable, str]) -> None:
        """`said` has what earlier pages show, with their names. A pin moves the same defaults for a whole fleet."""
        self.review, self._limits, self._said = review, limits, said
        self.is_pair = outcome.revision is None
        self.is_cut = False
        """Whether something was left out."""
        comparison = review.comparison
        self.disruptive, self.more_disruptive = self._blocks(comparison.host_sets, True)
        self.values, self.more_values = self._blocks(comparison.host_sets, False)
        self.membership = list(self._membership())
        self.problems, self.more_problems = self._problems(review.findings)
        self.unchecked = list(self._unchecked())
        self.notes = list(self._notes())

    @property
    def name(self) -> str:
        path = self.review.latest.path
        return "The inventory" if path == os.curdir else path

    @property
    def subject(self) -> str:
        """What is compared."""
        before, after = self.review.before, self.review.after
        if self.review.status is Status.REPAIRED:
            return "It could not be read before, so no value is compared, and all its findings count as new"
        if not (before and after):
            return "A new inventory" if after else "This inventory is gone"
        if self.review.has_moved_pin:
            text = f"Kubespray {before.release} {'and' if self.is_pair else 'to'} {after.release}"
        else:
            text = f"Kubespray {after.release}"
        text += f" (by {code(after.origin)})" if after.origin else " (assumed)"
        return text if self.is_pair or before.path == after.path else f"{text}, was {code(before.path)}"

    def _cut(self, items: Sequence[Item], most: int, noun: str) -> tuple[Sequence[Item], str]:
        if len(items) <= most:
            return items, ""
        self.is_cut = True
        return items[:most], count(len(items) - most, f"more {noun}")

    def _names(self, names: Sequence[str]) -> str:
        shown = folded(names)
        self.is_cut |= len(shown) > self._limits.names + 1
        return some(map(code, shown), self._limits.names)

    def _hosts(self, host_set: HostSet) -> str:
        hosts, label = host_set.hosts, host_set.label
        if label.startswith(_ALL) and len(hosts) > 1:
            everyone = f"all {len(hosts):,} hosts{label.removeprefix(_ALL)}"
            return f"{everyone}: {self._names(hosts)}" if self._limits.is_whole else everyone
        if len(hosts) == 1 and not self.is_pair:
            return code(hosts[0])
        if not label or label.startswith(_ALL):
            return f"{count(len(hosts), 'host')}: {self._names(hosts)}"
        return f"{code(label)}, {count(len(hosts), 'host')}: {self._names(hosts)}"

    def _blocks(self, host_sets: Sequence[HostSet], are_disruptive: bool) -> tuple[list[Block], str]:
        having = [item for item in host_sets if any(one.is_disruptive == are_disruptive for one in item.differences)]
        shown, more = self._cut(having, self._limits.sets, "set")
        if more:
            names = dict.fromkeys(one.variable for item in having[len(shown) :] for one in item.differences)
            more = f"And {more} of hosts, with differences in {some(map(code, names), self._limits.names)}."
        return [self._block(item, are_disruptive) for item in shown], more

    def _block(self, host_set: HostSet, are_disruptive: bool) -> Block:
        differences = [item for item in host_set.differences if item.is_disruptive == are_disruptive]
        between_defaults = grouped(differences, lambda item: not are_disruptive and is_between_defaults(item))
        # What was edited comes before what follows from it.
        own = sorted(between_defaults.get(False, []), key=lambda item: bool(item.through))
        rows, more_rows = self._cut(own, self._limits.rows, "difference")
        defaults, more_defaults = self._defaults(between_defaults.get(True, []))
        more = ", ".join(filter(None, [more_rows, *more_defaults]))
        return Block(self._hosts(host_set), self._rows(rows), defaults, f"Not shown: {more}." if more else "")

    def _defaults(self, differences: Sequence[Difference]) -> tuple[list[Row], list[str]]:
        """The rows to show, and words for the others."""
        wanted = [item for item in differences if self._limits.has_incidental or not item.is_incidental]
        idle = []
        if len(wanted) < len(differences):
            self.is_cut = True
            idle.append(f"{count(len(differences) - len(wanted), 'default')} without effect here")
        changes = repr([(item.variable, item.key, item.before, item.after) for item in wanted])
        if wanted and (other := self._said_before(changes)):
            return [], [f"the same {count(len(wanted), 'default')} as in {code(other)}", *idle]
        shown, more = self._cut(wanted, self._limits.defaults, "default")
        return list(map(as_default, self._rows(shown))), [more, *idle]

    def _said_before(self, what: Hashable) -> str | None:
        name = self._said.setdefault(what, self.name)
        return None if name == self.name or self._limits.is_whole else name

    def _rows(self, differences: Sequence[Difference]) -> list[Row]:
        rows = [row_of(item, self._limits.is_whole, self.is_pair) for item in differences]
        self.is_cut = self.is_cut or any(row != row_of(row.difference, True, self.is_pair) for row in rows)
        return rows

    def _membership(self) -> Iterator[str]:
        review, comparison = self.review, self.review.comparison
        for hosts, verb in ((comparison.hosts_added, "added"), (comparison.hosts_removed, "removed")):
            yield from [f"{count(len(hosts), 'host')} {verb}: {self._names(hosts)}"] if hosts else []
        moves: dict[tuple[str, tuple[str, ...]], list[str]] = {}
        for verb in ("joined", "left"):
            for change in comparison.groups:
                if members := change.joined if verb == "joined" else change.left:
                    moves.setdefault((verb, members), []).append(change.group)
        shown, more = self._cut(list(moves.items()), self._limits.items, "change")
        for (verb, members), groups in shown:
            reading = review.after if verb == "joined" else review.before
            if self.is_pair and reading:
                yield f"Only {code(reading.path)} has {self._names(groups)}, with {self._names(members)}"
            else:
                yield f"{self._names(members)} {verb} {self._names(groups)}"
        yield from [f"And {more} of groups"] if more else []

    def _problems(self, findings: Sequence[NewFinding]) -> tuple[list[Problem], str]:
        alike = list(grouped(findings, lambda item: words(item.finding)).values())
        shown, more = self._cut(alike, self._limits.items, "finding")
        return list(map(self._problem, shown)), more and f"And {more}."

    def _problem(self, findings: Sequence[NewFinding]) -> Problem:
        shown, more = self._cut(findings, self._limits.names, "place")
        places = []
        for item in shown:
            is_everywhere = len(item.hosts) == self.review.latest.hosts > 1
            hosts = f"all {len(item.hosts):,} hosts" if is_everywhere else self._names(item.hosts)
            places.append((shown_place(item.plan, own_place(item.plan, item.finding)), hosts and f"on {hosts}"))
        places += [("", f"and {more}")] if more else []
        finding = findings[0].finding
        own = [command for item in findings for command in item.finding.commands if command.cluster == item.cluster]
        by_hand = mask_lines(finding.by_hand.splitlines())
        return Problem(finding, list(filter(any, places)), by_hand, some_commands(own), some_commands(own, os.getcwd()))

    def _unchecked(self) -> Iterator[tuple[str, str, bool]]:
        """The files, the reason, and whether they have changed. Those that have come first."""
        items = sorted(self.review.unchecked, key=lambda item: not item.has_changed)
        kinds = list(grouped(items, lambda item: (item.reason, bool(item.has_changed))).items())
        shown, more = self._cut(kinds, self._limits.items, "reason")
        for (reason, has_changed), alike in shown:
            self.is_cut |= len(alike) > self._limits.names + 1
            yield some((code(item.file) for item in alike), self._limits.names), reason, has_changed
        yield from [("Other files", more, False)] if more else []

    def _notes(self) -> Iterator[str]:
        yield from (note for note in self.review.notes if not (self.review.has_moved_pin and self._said_before(note)))
        if names := self.review.comparison.left_out:
            self.is_cut |= len(names) > self._limits.names + 1
            yield f"Left out as names and addresses: {some(map(code, names), self._limits.names)}."


def pages_of(reviews: Sequence[Review], outcome: Outcome, limits: Limits) -> list[Page]:
    said: dict[Hashable, str] = {}
    return [Page(review, outcome, limits, said) for review in reviews]
