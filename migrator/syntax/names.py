"""How the command line names a variable or one of its entries: `a`, `a.key`, `a["key.with.dots"]`."""

import json
from typing import Any, NamedTuple

from migrator.regex import Regex

_VARIABLE = Regex(r"[A-Za-z_][A-Za-z0-9_]*")
_BARE_KEY = Regex(r"[\w/-]+")
_KEY = Regex(r"""\.(?P<bare>[\w/-]+)|\[(?P<json>"(?:[^"\\\x00-\x1f]|\\["\\])*")\]|\['(?P<plain>[^'\x00-\x1f]*)'\]""")


class Name(NamedTuple):
    variable: str
    keys: tuple[Any, ...] = ()

    def __str__(self) -> str:
        return self.variable + "".join(_written(str(key)) for key in self.keys)

    def contains(self, other: "Name") -> bool:
        """Whether the other is the same, or an entry of it at any depth."""
        return self.variable == other.variable and other.keys[: len(self.keys)] == self.keys


def _written(key: str) -> str:
    return f".{key}" if _BARE_KEY.fullmatch(key) else f"[{json.dumps(key, ensure_ascii=False)}]"


def split_name(text: str) -> tuple[Name | None, str]:
    """The name that the text starts with, and the rest."""
    if not (variable := _VARIABLE.match(text)):
        return None, text
    keys, position = [], variable.end()
    while key := _KEY.match(text, position):
        keys.append(json.loads(key["json"]) if key["json"] else key["bare"] or key["plain"])
        position = key.end()
    return Name(variable[0], tuple(keys)), text[position:]
