"""A difference as people read it."""

import json
import re
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from migrator.regex import Regex
from migrator.reports.text import code, some
from migrator.review.model import Difference, Place, Value
from migrator.syntax.names import Name

_WIDTH, _CONTEXT = 120, 24
_DEFAULT = "default"
# Text that would be taken for something else without its quotes.
_NEEDS_QUOTES = Regex(r"|[-+.\d_]+|true|false|null|unset|\s.*|.*\s|[\[\"].*|\{[^{%].*|\{\}", re.IGNORECASE)
_VERSION = Regex(r"\d+(?:\.\d+){2,}")


class Cell(NamedTuple):
    text: str
    """The value, or nothing if there is none to show."""
    remark: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.remark})" if self.text and self.remark else self.text or self.remark


class Row(NamedTuple):
    name: str
    before: Cell
    after: Cell
    place: str
    remark: str
    """With names in backticks."""
    difference: Difference


def row_of(difference: Difference, is_whole: bool, is_pair: bool) -> Row:
    before, after = difference.before, difference.after
    old, new = _texts(before, after, is_whole)
    cells = _cell(before, old), _cell(after, new)
    if difference.is_secret and old == new:
        cells = cells[0], Cell(new, "changed")
    remarks = [f"through {some(map(code, difference.through))}"] if difference.through else []
    remarks += [difference.note] if difference.note else []
    where = _where(difference.place, is_pair)
    return Row(str(Name(difference.variable, difference.key)), *cells, where, ". ".join(remarks), difference)


def _where(place: Place | None, is_pair: bool) -> str:
    if not place:
        return ""
    where = f"{place.file}:{place.line}"
    return f"was {where}" if place.is_older and not is_pair else where


def as_default(row: Row) -> Row:
    """Under a heading that says so already."""
    before, after = (Cell(cell.text) if cell.remark == _DEFAULT else cell for cell in (row.before, row.after))
    return row._replace(before=before, after=after)


def is_between_defaults(difference: Difference) -> bool:
    return all(value.is_default or not value.is_set for value in (difference.before, difference.after))


def _cell(value: Value, text: str) -> Cell:
    if not value.is_set:
        return Cell("", "unset")
    if not value.is_known and value.data is None:
        return Cell("", "computed by Kubespray" if value.is_default else "known only to the play")
    return Cell(text, _DEFAULT if value.is_default else "")


def _json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False)


def _text(data: Any) -> str:
    if isinstance(data, str) and data.isprintable() and (_VERSION.fullmatch(data) or not _NEEDS_QUOTES.fullmatch(data)):
        return data
    return _json(data)


def _texts(before: Value, after: Value, is_whole: bool) -> tuple[str, str]:
    """Of long values, the part in which they differ."""
    old, new = _text(before.data), _text(after.data)
    if is_whole or max(len(old), len(new)) <= _WIDTH:
        return old, new
    if isinstance(before.data, list) and isinstance(after.data, list):
        old, new = _without_shared_items(list(map(_json, before.data)), list(map(_json, after.data)))
    alike = next((place for place, (one, other) in enumerate(zip_longest(old, new)) if one != other), 0)
    start = max(alike - _CONTEXT, 0) if max(len(old), len(new)) > _WIDTH else 0
    return _part(old, start), _part(new, start)


def _without_shared_items(old: list[str], new: list[str]) -> tuple[str, str]:
    shared = set(old) & set(new)
    if [item for item in old if item in shared] != [item for item in new if item in shared]:
        shared = set()  # their order is the difference

    def shown(items: list[str]) -> str:
        kept = []
        for is_shared, run in groupby(items, shared.__contains__):
            kept += ["..."] if is_shared else list(run)
        return f"[{', '.join(kept)}]"

    return shown(old), shown(new)


def _part(text: str, start: int) -> str:
    part = shortened(text[start:], _WIDTH)
    return f"...{part}" if start else part


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}..."
