"""Close the hole that a removal leaves, so that the blank lines around it do not add up."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from migrator.editing.operations import Splice, in_order, spliced
from migrator.regex import Regex

_BLANK_LINES = Regex(r"(?:^[ \t]*\r?\n)+", re.MULTILINE)
_ONLY_THE_START = Regex(r"---\s*")
_ONLY_THE_END = Regex(r"\s*(?:\.\.\.\s*)?\Z")


def closed_up(text: str, splices: list[Splice]) -> str:
    """The spliced text. Where removed lines stood between runs of blank lines, only one of those runs stays."""
    result, holes = spliced(text, splices), set(_holes(text, splices))
    return _BLANK_LINES.sub(lambda run: _one_part(run, holes), result) if holes else result


def _holes(text: str, splices: list[Splice]) -> Iterator[int]:
    """Where in the result whole lines are missing."""
    shift = 0
    for start, end, replacement in in_order(splices):
        if end > start and not replacement and (start == 0 or text[start - 1] == "\n"):
            yield start + shift
        shift += len(replacement) - (end - start)


def _one_part(run: re.Match[str], holes: Collection[int]) -> str:
    text, (start, end) = run.string, run.span()
    if not (inner := [position for position in range(start, end + 1) if position in holes]):
        return run[0]
    parts = [text[left:right] for left, right in pairwise([start, *inner, end])]
    if _ONLY_THE_END.match(text, end):
        return parts[-1]
    if start == 0 or _ONLY_THE_START.fullmatch(text, 0, start):
        return parts[0]
    return max(parts, key=lambda part: part.count("\n"))
