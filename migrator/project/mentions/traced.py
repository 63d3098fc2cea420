"""Text that knows where each of its characters is written, and the lines and YAML scalars of a file as such text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat
from typing import NamedTuple

import yaml

from migrator.project.mentions.files import Role, Source
from migrator.syntax.document import BOM, line_at
from migrator.syntax.outline import scalars
from migrator.values import Route

_LOGICAL_LINE = re.compile(r"(?:\\\r?\n|[^\r\n\ufeff])+")
_CONTINUATION = re.compile(r"\\\r?\n")
_COMMENT = re.compile(r"(?:^|(?<=\s))(?:#|//\s)[^\r\n]*")
_LONGEST_LINE = 4000


class Place(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return line_at(self.source.text, self.start)

    def overlaps(self, other: "Place") -> bool:
        return self.source is other.source and self.start < other.end and other.start < self.end


class Traced(NamedTuple):
    text: str = ""
    origins: tuple[tuple[Source, int], ...] = ()

    @classmethod
    def at(cls, source: Source, start: int, text: str) -> "Traced":
        return cls(text, tuple(zip(repeat(source), range(start, start + len(text)))))

    def part(self, start: int, end: int) -> "Traced":
        return Traced(self.text[start:end], self.origins[start:end])

    def then(self, other: "Traced") -> "Traced":
        return Traced(self.text + other.text, self.origins + other.origins)

    def place(self) -> Place | None:
        """None unless it is written in one piece."""
        source, start = self.origins[0]
        is_whole = all(origin == (source, start + index) for index, origin in enumerate(self.origins))
        return Place(source, start, start + len(self.text)) if is_whole else None


def _blanks(match: re.Match[str]) -> str:
    return " " * len(match[0])


def lines(source: Source) -> Iterator[Traced]:
    """With continued lines joined, and comments blanked out."""
    for match in _LOGICAL_LINE.finditer(source.text):
        text = match[0] if source.role is Role.PROSE else _COMMENT.sub(_blanks, match[0])
        if text.strip() and len(text) <= _LONGEST_LINE:
            yield Traced.at(source, match.start(), _CONTINUATION.sub(_blanks, text).rstrip())


def mappings(source: Source) -> dict[Route, dict[str, Traced]]:
    """The one-line scalars of each mapping in a YAML file. A file that is no YAML has those before the fault."""
    found: dict[Route, dict[str, Traced]] = {}
    shift = len(BOM) if source.text.startswith(BOM) else 0
    with suppress(yaml.YAMLError, UnicodeError):
        for route, value, start, is_key in scalars(source.text) if source.is_yaml else ():
            if is_key or not (route and value and isinstance(route[-1], str)):
                continue
            line_end = source.text.find("\n", start + shift)
            position = source.text.find(value, start + shift, line_end if line_end >= 0 else None)
            if position >= 0 and len(value) <= _LONGEST_LINE:
                found.setdefault(route[:-1], {})[route[-1]] = Traced.at(source, position, value)
    return found


def is_broken_yaml(source: Source) -> bool:
    try:
        list(scalars(source.text) if source.is_yaml else ())
    except (yaml.YAMLError, UnicodeError):
        return True
    return False
