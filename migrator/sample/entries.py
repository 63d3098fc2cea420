"""A file of variables as a reader sees it: settings, set or commented out, each with the comment lines above it."""

import bisect
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import yaml

from migrator.catalog import history
from migrator.syntax.document import split_lines

Lines = tuple[str, ...]
"""As they are written, with their line breaks."""

MARKER = "---"
_COMMENTED_OUT = re.compile(r"# ?([a-z]\w*):(?:\s|$)")
_CONTINUATION = re.compile(r"[ \t]+#|#(?:[ \t]{2,}\S| ?- | ?[\]}])")


@dataclass(frozen=True, eq=False)
class Entry:
    gap: Lines
    """The blank lines above it."""
    prose: Lines
    body: Lines = ()
    """Empty where the prose stands alone."""
    name: str = ""
    is_set: bool = False
    line: int = 0

    @property
    def is_commented_out(self) -> bool:
        return bool(self.body) and not self.is_set

    @property
    def words(self) -> Lines:
        """The prose, for comparing."""
        return tuple(line.strip() for line in self.prose)

    @property
    def setting(self) -> Lines:
        """The body, for comparing."""
        return tuple(line.rstrip() for line in self.body)

    @property
    def comment_lines(self) -> Lines:
        return self.words + (() if self.is_set else self.setting)

    @property
    def is_postscript(self) -> bool:
        """Whether it is prose that hangs on the entry above."""
        return not self.gap and not self.body


def has_words(line: str) -> bool:
    return bool(re.search(r"\w", line))


def comment_lines(entries: Iterable[Entry]) -> set[str]:
    """Those that say something, and so can tell where a file came from."""
    return {line for entry in entries for line in entry.comment_lines if has_words(line)}


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Entry, ...]:
    """Every line of a YAML text without BOM is in one entry, but for the blank lines at its end."""
    lines = split_lines(text)
    values = dict(_value_spans(text, lines))
    entries: list[Entry] = []
    position = 0
    while (start := _skip_blanks(lines, position)) < len(lines):
        gap = tuple(lines[position:start])
        if entries and entries[-1].is_set and not gap and start not in values and _CONTINUATION.match(lines[start]):
            position = _end_of_continuation(lines, start)
            entries.append(Entry(gap, tuple(lines[start:position]), line=start + 1))
            continue
        head = start
        while head < len(lines) and lines[head].strip() and head not in values and not _commented_name(lines[head]):
            head += 1
        name, position = "", head
        if head in values:
            name, position = values[head]
        elif head < len(lines) and (name := _commented_name(lines[head])):
            position = _end_of_continuation(lines, head + 1)
        prose, body = tuple(lines[start:head]), tuple(lines[head:position])
        entries.append(Entry(gap, prose, body, name, is_set=head in values, line=start + 1))
    return tuple(entries)


def _skip_blanks(lines: Sequence[str], index: int) -> int:
    while index < len(lines) and not lines[index].strip():
        index += 1
    return index


def _commented_name(line: str) -> str:
    """Prose has colons too, as in `# ref: https://...`."""
    match = _COMMENTED_OUT.match(line)
    return match[1] if match and ("_" in match[1] or match[1] in history.known_names()) else ""


def _end_of_continuation(lines: Sequence[str], start: int) -> int:
    end = start
    for index in range(start, len(lines)):
        if _CONTINUATION.match(lines[index]):
            end = index + 1
        elif lines[index].strip() != "#":
            break
    return end


def _value_spans(text: str, lines: Sequence[str]) -> Iterator[tuple[int, tuple[str, int]]]:
    """For the first line of each top-level variable, its name and where its lines end. The parser says which count."""
    ends = list(accumulate(map(len, lines)))
    spans: list[list[int]] = []
    depth = 0
    for token in yaml.scan(text, yaml.CSafeLoader):
        depth += isinstance(token, yaml.BlockMappingStartToken | yaml.FlowMappingStartToken)
        depth += isinstance(token, yaml.BlockSequenceStartToken | yaml.FlowSequenceStartToken)
        depth -= isinstance(token, yaml.BlockEndToken | yaml.FlowMappingEndToken | yaml.FlowSequenceEndToken)
        is_key = isinstance(token, yaml.KeyToken) and depth == 1
        assert token.start_mark and token.end_mark
        start = token.start_mark.index
        written = _without_blank_end(text[start : token.end_mark.index])
        if not (written or is_key):
            continue
        first = bisect.bisect_right(ends, start)
        end = bisect.bisect_left(ends, start + max(len(written), 1)) + 1
        starts_entry = is_key or isinstance(token, yaml.DocumentStartToken | yaml.DocumentEndToken)
        if not spans or (starts_entry and first >= spans[-1][1]):
            spans.append([first, end])
        spans[-1][1] = max(spans[-1][1], end)
    for first, end in spans:
        yield first, (re.split(r"[:#]", lines[first])[0].strip().strip("\"'") or MARKER, end)


def _without_blank_end(written: str) -> str:
    """The blank lines after a block scalar are part of it only where it keeps them."""
    return written.rstrip(" ") if re.match(r"[|>]\d?\+", written) else written.rstrip()
