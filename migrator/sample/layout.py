"""Put a merged file together: where new entries go, and which blank lines stand between entries."""

from collections.abc import Sequence
from typing import NamedTuple

from migrator.sample.entries import MARKER, Entry, Lines
from migrator.sample.merging import Merge
from migrator.syntax.document import split_lines

_ONE_BLANK: Lines = ("\n",)


class _Part(NamedTuple):
    result: Entry
    ours: Entry | None
    new: Entry | None


def merged_text(text: str, merge: Merge) -> str:
    """The lines that stay keep their bytes, and new ones get the file's line break."""
    ours, parts = merge.past.ours, _parts(merge)
    lines: list[str] = []
    for index, part in enumerate(parts):
        lines += _gap(merge, parts[index - 1], part) if index else ours[0].gap if ours else ()
        lines += part.result.prose + part.result.body
    written = split_lines(text)
    lines += written[sum(len(entry.gap + entry.prose + entry.body) for entry in ours) :]
    newline = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    own = {line for line in written if line.endswith("\n")}
    result = "".join(line if line in own else line.rstrip("\r\n") + newline for line in lines)
    ends_as_before = bool(lines and written) and (lines[-1] == written[-1] or not parts[-1].result.is_set)
    return result.removesuffix(newline) if ends_as_before and not text.endswith("\n") else result


def _parts(merge: Merge) -> list[_Part]:
    parts = [_Part(merge.refreshed(ours), ours, merge.new_of.get(ours)) for ours in merge.past.ours]
    parts = [part for part in parts if part.result.prose or part.result.body]
    for new in merge.additions:
        parts.insert(_place(parts, new, merge.past.new), _Part(new, None, new))
    return parts


def _place(parts: Sequence[_Part], new: Entry, sample: Sequence[Entry]) -> int:
    """After the nearest entry that precedes it in the sample, but never inside a paragraph of the user's."""
    places = {part.new: index for index, part in enumerate(parts) if part.new}
    above = next((entry for entry in reversed(sample[: sample.index(new)]) if entry in places), None)
    if above:
        index = places[above] + 1
    else:
        index = next((index + 1 for index, part in enumerate(parts[:2]) if part.result.name == MARKER), 0)
    starts_paragraph = above is not None and above.name != MARKER and bool(_widest(sample, above, new))
    while index < len(parts) and not parts[index].new and not parts[index].result.gap:
        if parts[index].result.body and not starts_paragraph:
            break
        index += 1
    return index


def _widest(entries: Sequence[Entry], above: Entry, below: Entry) -> Lines:
    """Of the gaps between two entries. After the marker, the first says how the file starts."""
    gaps = [entry.gap for entry in entries[entries.index(above) + 1 : entries.index(below) + 1]]
    return gaps[0] if gaps and above.name == MARKER else max(gaps, key=len, default=below.gap)


def _are_adjacent(entries: Sequence[Entry], above: Entry | None, below: Entry | None) -> bool:
    return above is not None and below is not None and entries.index(below) == entries.index(above) + 1


def _gap(merge: Merge, above: _Part, below: _Part) -> Lines:
    past = merge.past
    new_gap = below.new.gap if below.new and _are_adjacent(past.new, above.new, below.new) else None
    if above.ours and below.ours:
        gap = _widest(past.ours, above.ours, below.ours)
        base = merge.base_of.get(below.ours)
        base_above = merge.base_of.get(above.ours)
        is_samples = base and base_above and len(_widest(past.base, base_above, base)) == len(gap)
        if new_gap is not None and is_samples and len(new_gap) != len(gap) and below.ours not in merge.conflicts:
            gap = new_gap
        if _are_adjacent(past.ours, above.ours, below.ours) and bool(above.ours.body) == bool(above.result.body):
            return gap
    elif above.new and below.new:
        gap = _widest(past.new, above.new, below.new)
    elif below.ours:
        starts_section = above.result.gap or above.result.prose or below.result.prose
        gap = below.ours.gap or (_ONE_BLANK if starts_section else ())
    else:
        gap = below.result.gap or (() if above.result.name == MARKER else _ONE_BLANK)
    # Prose that stands alone must not come to read as the description of what follows.
    return gap if gap or above.result.body or new_gap is not None else _ONE_BLANK
