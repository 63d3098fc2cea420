"""Ranges of releases or tags, as the catalog writes them."""

import math
import re
from functools import cache
from typing import Any, NamedTuple

from migrator.syntax.schema import Text

_END = r"2\.(\d+)(?:\.(\d+))?"


class Span(NamedTuple):
    first: tuple[float, float]
    last: tuple[float, float]

    @property
    def is_open(self) -> bool:
        return self.last[0] == math.inf

    def covers(self, minor: int, patch: int | None = None) -> bool:
        """Without a patch number, whether it holds any tag of the release."""
        if patch is None:
            return self.first[0] <= minor <= self.last[0]
        return self.first <= (minor, patch) <= self.last


@cache
def span(text: str) -> Span:
    """`2.24`, `2.24-2.31`, `2.28.0-2.29.0`, or `2.24-` for that one and all later."""
    first, dash, last = text.partition("-")
    start, end = re.fullmatch(_END, first), re.fullmatch(_END, last or first)
    if not (start and end):
        raise ValueError("is no range of releases, such as 2.24-2.31, 2.28.0-2.29.0 or 2.24-")
    is_open = bool(dash and not last)
    return Span((int(start[1]), int(start[2] or 0)), (math.inf if is_open else int(end[1]), float(end[2] or math.inf)))


@cache
def covers(text: str, minor: int, patch: int | None) -> bool:
    return span(text).covers(minor, patch)


class SpanText(Text):
    @classmethod
    def parse(cls, value: Any) -> "SpanText":
        span(Text.parse(value))
        return cls(value)
