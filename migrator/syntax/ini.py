"""How Ansible splits and types the lines of an INI hosts file."""

import ast
import re
import shlex
import warnings
from functools import lru_cache
from typing import Any, NamedTuple

from migrator.limits import check_nesting
from migrator.regex import Regex

SECTION = Regex(r"\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?")
CHILD = Regex(r"([^:\]\s]+)\s*(?:#.*)?")
_WORD = Regex(r"""(?:[^ \t\r\n'"\\#]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+""")
_SPECIAL = Regex(r"""['"\\#]""")
_BARE_WORD = Regex(r"[^ \t\r\n]+")
_SPACE = Regex(r"[ \t\r\n]*")
# Most values are names and addresses; these are never Python literals.
_PLAIN = Regex(r"(?!True|False|None)[A-Za-z/][\w./-]*|\d+\.\d+\.\d+[\w.-]*")


class Word(NamedTuple):
    text: str
    start: int
    end: int


def word_texts(line: str) -> list[str]:
    """As `split_words`, without the cost of their positions."""
    return [word.text for word in split_words(line)] if _SPECIAL.search(line) else _BARE_WORD.findall(line)


def split_words(line: str) -> list[Word]:
    """The words of a host line, as a shell would see them. Raises ValueError for an open quote."""
    if not _SPECIAL.search(line):
        return [Word(match[0], *match.span()) for match in _BARE_WORD.finditer(line)]
    words: list[Word] = []
    position = 0
    while True:
        position = _SPACE.match(line, position).end()  # type: ignore[union-attr]
        if line[position : position + 1] in ("", "#"):
            return words
        if not (match := _WORD.match(line, position)):
            raise ValueError("a quote is not closed, or the line ends in a backslash")
        raw = match[0]
        words.append(Word(shlex.split(raw)[0] if re.search(r"""['"\\]""", raw) else raw, *match.span()))
        position = match.end()


@lru_cache(maxsize=16_384)  # the whole file is read again after each change
def parse_value(text: str) -> Any:
    """A Python literal if it is one, else the text. Raises ValueError where Ansible fails as well."""
    if _PLAIN.fullmatch(text):
        return text
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            value = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
    except (TypeError, MemoryError, RecursionError):
        raise ValueError("a value is a Python literal that cannot be built; quote it") from None
    check_nesting(value)
    if isinstance(value, tuple):  # `a=1,2` is a list to every template
        return list(value)
    return value.decode("utf-8", "surrogateescape") if isinstance(value, bytes) else value
