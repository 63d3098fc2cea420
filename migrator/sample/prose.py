"""Merge the comment lines of one entry."""

from collections.abc import Collection, Iterator
from difflib import SequenceMatcher

from migrator.sample.entries import Entry, Lines


def _changes(old: Lines, new: Lines) -> Iterator[tuple[int, int, Lines]]:
    """Each range of the old lines that differs, with what stands there now."""
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            yield start, end, new[new_start:new_end]


def is_rewritten_by_both(base: Lines, ours: Lines, new: Lines, own: Collection[str]) -> bool:
    """Whether the user reworded lines at or beside those that upstream changed. A line that they added is no bar."""
    reworded = [
        (start, end) for start, end, lines in _changes(base, ours) if end > start and any(line in own for line in lines)
    ]
    return any(start <= last and first <= end for start, end, _ in _changes(base, new) for first, last in reworded)


def merged(ours: Entry, new: Entry | None, stale: Collection[str], fresh: Collection[str]) -> Lines:
    """Our prose without the stale lines, and with the fresh ones where the new sample has them."""
    new_words, new_prose = (new.words, new.prose) if new else ((), ())
    result: list[str] = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, ours.words, new_words, False).get_opcodes():
        lines = ours.prose[start:end]
        if ours.words[start:end] == new_words[new_start:new_end]:
            result += lines
            continue
        # With nothing to replace, they join the sample's lines above, or else go below the user's own.
        at = next((index for index, line in enumerate(lines) if line.strip() in stale), 0 if start else len(lines))
        result += lines[:at]
        result += [line for line in new_prose[new_start:new_end] if line.strip() in fresh]
        result += [line for line in lines[at:] if line.strip() not in stale]
    return tuple(result)
