"""The values that inventory variables hold. They are shared between hosts and files, so never mutate one."""

import enum
import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from migrator.regex import Regex

Route = tuple[Any, ...]
"""Keys and list indexes that lead from a document's root to a value."""


class _Missing(enum.Enum):
    MISSING = "unset"


MISSING: Any = _Missing.MISSING


@dataclass(frozen=True)
class Encrypted:
    """An inline `!vault` value, or a value in a SOPS file."""

    ciphertext: str


class UnsafeText(str):
    """Text under `!unsafe`, which Ansible does not template."""


class UnsafeMapping(dict[Any, Any]):
    """A mapping under `!unsafe`: nothing added to it would be templated either."""


def same(left: Any, right: Any) -> bool:
    """Equality that tells 1 from 1.0 and True, as a template would."""
    if left is right:
        return True
    if type(left) is str:  # as most are
        return type(right) is str and left == right
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(item, right[key]) for key, item in left.items())
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(same, left, right))
    return type(left) is type(right) and (left == right or (left != left and right != right))


def frozen(value: Any) -> Hashable:
    """A key that is equal only for values that no template or message could tell apart."""
    if type(value) is str:
        return value
    if isinstance(value, dict):
        return type(value), *map(frozen, value.keys()), *map(frozen, value.values())
    if isinstance(value, list | tuple):
        return type(value), *map(frozen, value)
    kind: object = type(value)
    return kind, repr(value)


class Frozen:
    """A value that can go into a set, or be the key of a cache."""

    def __init__(self, value: Any) -> None:
        self.value, self._key = value, frozen(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Frozen) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


def is_empty(value: Any) -> bool:
    return value is MISSING or not value


def is_template(value: Any) -> bool:
    return type(value) is str and ("{{" in value or "{%" in value)


def truthy(value: Any) -> bool:
    """Ansible's `bool` filter."""
    if isinstance(value, str):
        return value.lower() in ("yes", "on", "1", "true")
    return bool(value == 1)


def leaves(value: Any) -> Iterator[Any]:
    """Every scalar in a value, keys too."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from leaves(item)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def written_at(written: Any, route: Route) -> Any:
    """An entry's own text, or that of the expression that makes its mapping."""
    for key in route:
        if isinstance(written, dict):
            written = written.get(key, MISSING)
    return written


def map_leaves(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: map_leaves(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [map_leaves(item, change) for item in value]
    return change(value)


def map_templates(value: Any, change: Callable[[str], Any]) -> Any:
    return map_leaves(value, lambda leaf: change(leaf) if is_template(leaf) else leaf)


_EXPRESSION = Regex(r"\{[{%](.*)", re.DOTALL)
_WORD = Regex(r"[A-Za-z_]\w*")


def mentions(value: Any) -> set[str]:
    """A cheap superset of the variables that a value refers to."""
    starts = (_EXPRESSION.search(leaf) for leaf in leaves(value) if is_template(leaf))
    return {word for start in starts if start for word in _WORD.findall(start[1])}


def merged(lower: Any, higher: Any) -> Any:
    """Ansible's recursive merge: mappings combine, anything else is replaced."""
    if not (isinstance(lower, dict) and isinstance(higher, dict)):
        return higher
    return {**lower, **{key: merged(lower.get(key), item) for key, item in higher.items()}}
