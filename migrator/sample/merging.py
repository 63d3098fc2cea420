"""Decide, entry by entry, what of a copied file follows the new sample. No line of a value is ever chosen anew."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from migrator.sample import prose
from migrator.sample.entries import Entry, Lines, has_words
from migrator.sample.pairing import paired
from migrator.sample.past import Past, inner_comments


class Merge:
    def __init__(self, past: Past, is_retired: Callable[[str], bool]) -> None:
        self.past, self._is_retired = past, is_retired
        self.new_of = paired(past.ours, past.new)
        self.base_of = paired(past.ours, past.base)
        self._ours_of = {new: ours for ours, new in self.new_of.items()}
        self._base_of_new = paired(past.new, past.base)
        self._our_words = Counter(line for entry in past.ours for line in entry.words)
        self._new_words = Counter(line for entry in past.new for line in entry.words)
        self._base_words = {line for entry in past.base for line in entry.words}
        self._new_names = {entry.name for entry in past.new}
        self.conflicts = [entry for entry in past.ours if self._is_conflict(entry)]

    def refreshed(self, ours: Entry) -> Entry:
        """With neither prose nor body if it goes."""
        if ours in self.conflicts:
            return ours
        lines = prose.merged(ours, self.new_of.get(ours), self._stale(ours), self._fresh.get(ours, ()))
        return replace(ours, prose=lines, body=self._body(ours))

    @cached_property
    def additions(self) -> list[Entry]:
        """The new sample's commented-out settings and paragraphs that the file has never had."""
        added: list[Entry] = []
        above: Entry | None = None
        is_deleted = False  # whether the user has deleted the paragraph so far
        for new in self.past.new if self.past.keeps_comments else ():
            is_deleted = is_deleted and not new.gap
            is_adrift = new.is_postscript and above is not None and above not in self._ours_of and above not in added
            if new in self._ours_of:
                is_deleted = False
            elif not self._is_novel(new):
                is_deleted = is_deleted or (bool(new.gap) and not new.is_set)
            elif not (new.is_set or is_adrift or is_deleted):
                added.append(new)
            above = new
        return added

    def _is_novel(self, new: Entry) -> bool:
        if base := self._base_of_new.get(new):
            is_reworded_away = not new.body and base not in self.base_of.values() and self._is_left_behind(new)
            return (base.is_set and new.is_commented_out) or is_reworded_away
        return bool(new.body) or any(map(self._was_not_deleted, filter(has_words, new.words)))

    def _is_left_behind(self, new: Entry) -> bool:
        """A paragraph that stands alone upstream, and has come to stand above some setting in the file."""
        holders = [ours for ours in self.past.ours if ours.body and set(new.words) <= set(ours.words)]
        return any(self.past.subjects[line] - {"", ours.name} for ours in holders for line in new.words)

    def _was_not_deleted(self, line: str) -> bool:
        return line in self._our_words or line not in self._base_words

    def _origin(self, ours: Entry) -> Entry | None:
        """The version that it was copied from. Parts of a file may be of different ages, as after a conflict."""

        def likeness(version: Entry | None) -> tuple[int, bool]:
            if not version:
                return 0, False
            has_default = ours.is_commented_out and version.setting == ours.setting
            return len(set(version.words).intersection(ours.words)), has_default

        return max([self.base_of.get(ours), *self.past.versions_of(ours.name)], key=likeness)

    def _base_prose(self, ours: Entry) -> Lines:
        return origin.words if (origin := self._origin(ours)) else ()

    def _own(self, ours: Entry) -> list[str]:
        return [line for line in ours.words if line not in self.past.subjects]

    def _is_dropped(self, ours: Entry) -> bool:
        """Whether its setting is a commented-out default that the new sample no longer has."""
        is_duplicate = any(new.setting == ours.setting for new in self.past.new if new.name == ours.name)
        return ours.is_commented_out and ours not in self.new_of and self.past.is_stock(ours) and not is_duplicate

    def _is_conflict(self, ours: Entry) -> bool:
        new, base, own = self.new_of.get(ours), self._origin(ours), self._own(ours)
        is_edited = ours.is_commented_out and not self.past.is_stock(ours)
        if is_edited and base and base.is_commented_out and not (new and (new.is_set or new.setting == base.setting)):
            return True
        if self._is_dropped(ours):
            if own and ours.words[-1] in own:  # the user's note would be left without its subject
                return True
        elif ours.body and not new:
            return False
        return bool(own) and prose.is_rewritten_by_both(
            self._base_prose(ours), ours.words, new.words if new else (), own
        )

    def _body(self, ours: Entry) -> Lines:
        new = self.new_of.get(ours)
        if self._is_dropped(ours):
            return ()
        if not new or new.is_set != ours.is_set or new.setting == ours.setting or not self.past.is_stock(ours):
            return ours.body
        return new.body if not ours.is_set or _value_lines(new) == _value_lines(ours) else ours.body

    @cached_property
    def _fresh(self) -> dict[Entry, set[str]]:
        """For our entries, the lines that the new sample has given them."""
        found = {}
        for ours, new in self.new_of.items():
            base = self._base_prose(ours)
            has_stock = any(line in self.past.subjects for line in ours.words)
            is_undescribed = self.past.keeps_comments and not ours.prose
            is_wanted = any(line in self._our_words for line in base) if base else is_undescribed
            if (has_stock or is_wanted) and ours not in self.conflicts:
                lacking = (line for line in new.words if line not in base and line not in ours.words)
                found[ours] = {line for line in lacking if self._was_not_deleted(line)}
        return found

    @cached_property
    def _arriving(self) -> set[str]:
        return {line for entry in self.additions for line in entry.words}.union(*self._fresh.values())

    @cached_property
    def _placed(self) -> set[str]:
        """The lines that will stand where the new sample has them."""
        stay = (set(ours.words).intersection(new.words) for ours, new in self.new_of.items())
        return self._arriving.union(*stay)

    def _stale(self, ours: Entry) -> set[str]:
        new = self.new_of.get(ours)
        stock = [line for line in ours.words if line in self.past.subjects and not (new and line in new.words)]
        stale = {line for line in stock if has_words(line) and self._is_stale(line, ours)}
        # A bare `#` or a rule says nothing about who wrote it, so it goes only with all that is around it.
        rest = [line for line in ours.words if line not in stale and has_words(line)]
        is_all_replaced = bool(stale) and not self._own(ours) and (bool(new) or not rest)
        return stale | {line for line in stock if is_all_replaced and not has_words(line)}

    def _is_stale(self, line: str, ours: Entry) -> bool:
        """For a line of some sample, which the new one does not have in this place."""
        subjects = self.past.subjects[line]
        base = self.base_of.get(ours)
        belongs_here = ours.name in subjects if ours.name else bool(base and line in base.words)
        if belongs_here and ours not in self.new_of:
            return not self._outlives_sample(ours)
        if line not in self._new_words or line in self._arriving:
            return True
        if belongs_here:
            return line in self._placed
        gone = subjects - self.past.our_names - {""}
        is_surplus = self._our_words[line] > self._new_words[line] and bool(gone - self._new_names)
        return is_surplus or (line not in self._placed and any(map(self._is_retired, gone & self._new_names)))

    def _outlives_sample(self, ours: Entry) -> bool:
        """Whether what it describes stays in the file, though the sample no longer has it."""
        if ours.body:
            return not self._is_dropped(ours)
        index = self.past.ours.index(ours)
        above = self.past.ours[index - 1] if index and ours.is_postscript else None
        return bool(above and above in self.base_of and above not in self.new_of and not self._is_dropped(above))


def _value_lines(entry: Entry) -> list[str]:
    lines = list(entry.setting)
    for comment in inner_comments(entry):
        lines = [line.removesuffix(comment).rstrip() for line in lines]
    return list(filter(None, lines))
