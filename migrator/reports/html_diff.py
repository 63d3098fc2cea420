"""A file's edit as rows of two columns, with the changed part of each line picked out."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile, zip_longest
from typing import NamedTuple

from migrator.inventory.tree import FileEdit
from migrator.reports.diff import Line, hunks

_TOKENS = re.compile(r"\w+|\W")


class Cell(NamedTuple):
    kind: str
    number: int | None
    start: str
    changed: str = ""
    end: str = ""


class FileDiff(NamedTuple):
    path: str
    status: str
    hunks: list[list[tuple[Cell, Cell]]]
    added: int
    removed: int


_BLANK = Cell("blank", None, "")


def side_by_side(edit: FileEdit, relative: Callable[[str], str]) -> FileDiff:
    found = hunks(edit, masked=True)
    marks = [line.mark for hunk in found for line in hunk]
    rows = [list(_rows(hunk)) for hunk in found]
    return FileDiff(relative(edit.path), _status(edit, relative), rows, marks.count("+"), marks.count("-"))


def _status(edit: FileEdit, relative: Callable[[str], str]) -> str:
    if edit.is_submodule:
        return "submodule"
    if edit.old is None:
        return "new file"
    if edit.new is None:
        return "deleted"
    return f"moved from {relative(edit.old_path)}" if edit.old_path != edit.path else ""


def _text(line: Line) -> str:
    return line.text.rstrip("\r\n")


def _rows(hunk: list[Line]) -> Iterator[tuple[Cell, Cell]]:
    for is_context, run in groupby(hunk, lambda line: line.mark == " "):
        lines = list(run)
        if is_context:
            for line in lines:
                yield Cell("same", line.old_number, _text(line)), Cell("same", line.new_number, _text(line))
            continue
        old = [Cell("removed", line.old_number, _text(line)) for line in lines if line.mark == "-"]
        new = [Cell("added", line.new_number, _text(line)) for line in lines if line.mark == "+"]
        for left, right in zip_longest(old, new, fillvalue=_BLANK):
            yield _with_changed_part(left, right)


def _shared(old: list[str], new: list[str]) -> int:
    """How many tokens both start with."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _with_changed_part(left: Cell, right: Cell) -> tuple[Cell, Cell]:
    old, new = _TOKENS.findall(left.start), _TOKENS.findall(right.start)
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    if not re.search(r"\w", "".join([*old[:head], *old[len(old) - tail :]])):
        return left, right  # unrelated lines

    def split(cell: Cell, tokens: list[str]) -> Cell:
        stop = len(tokens) - tail
        return Cell(cell.kind, cell.number, *map("".join, (tokens[:head], tokens[head:stop], tokens[stop:])))

    return split(left, old), split(right, new)
