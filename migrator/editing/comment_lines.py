"""Find a comment line that was written above an entry, even after people have put other lines in between."""

import re
from collections.abc import Iterator

from msgspec import Struct

from migrator.editing.blank_lines import closed_up
from migrator.editing.operations import Splice


class CommentLine(Struct, frozen=True):
    start: int
    end: int
    """Past the line break."""
    words: str
    """Without the `# `."""


def comment_lines_above(text: str, position: int, past_entries: bool = True) -> Iterator[CommentLine]:
    """Upwards from the line of this position, those with its indentation, as far as its mapping goes."""
    end = text.rfind("\n", 0, position) + 1
    margin = _margin(text[end : position + 1])
    while end:
        start = text.rfind("\n", 0, end - 1) + 1
        line = text[start:end]
        if line.lstrip().startswith("#"):
            if _margin(line) == margin:
                yield CommentLine(start, end, line.strip().removeprefix("# "))
        elif line.strip() and (_margin(line) < margin or not past_entries):
            return
        end = start


def without_comment(text: str, words: str) -> str:
    """Without the unindented lines that hold just this comment. An indented one could be part of a block of text."""
    lines = re.finditer(rf"^# {re.escape(words)}\r?\n", text, re.MULTILINE)
    return closed_up(text, [Splice(*line.span(), "") for line in lines])


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))
