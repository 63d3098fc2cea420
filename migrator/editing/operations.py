"""Edits, stated in terms of data. The editors turn them into text."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from migrator.values import Route, same


class CannotEdit(Exception):
    """The edit cannot be made without changing or losing something else. The message says why."""


class Excerpt(Struct, frozen=True):
    """A value as its author wrote it, so that it can move with its comments and style."""

    comments_above: tuple[str, ...]
    lines: tuple[str, ...]
    """What follows the key's colon, without the key's own indentation."""


class Put(Struct, frozen=True):
    """Set a key, or append to a list when the route ends one past its last index."""

    route: Route
    value: Any
    comment: str = ""
    after: str | None = None
    before: str | None = None
    excerpt: Excerpt | None = None
    adjoins: bool = False
    """No blank line between this and the entry that it follows."""


class Remove(Struct, frozen=True):
    """Delete a key or a list item. Its comments stay, apart from those that have `moved` elsewhere."""

    route: Route
    moved: frozenset[str] = frozenset()
    comment: str = ""
    """That of the Put which made it. It goes too."""


class Rename(Struct, frozen=True):
    route: Route
    name: str


class Insert(Struct, frozen=True):
    """Put items into a list, ahead of the one that the route leads to."""

    route: Route
    values: tuple[Any, ...]


Operation = Put | Remove | Rename | Insert
"""In one batch, those that shift a list's items go from its end to its start, so that every index stays true."""


def rewrite(route: Route, old: Any, new: Any) -> Iterator[Operation]:
    """The smallest edits that turn one value into another."""
    if same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict) and new:
        yield from _rewrite_mapping(route, old, new)
    elif isinstance(old, list) and isinstance(new, list) and old and new:
        yield from _rewrite_list(route, old, new)
    else:
        yield Put(route, new)


def _rewrite_list(route: Route, old: list[Any], new: list[Any]) -> Iterator[Operation]:
    import difflib

    matcher = difflib.SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)))
    for _, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        pairs = list(zip(old[start:end], new[new_start:new_end], strict=False))
        surplus = new[new_start + len(pairs) : new_end]
        if end == len(old):
            yield from (Put((*route, index), item) for index, item in enumerate(surplus, end))
        elif surplus:
            yield Insert((*route, end), tuple(surplus))
        yield from (Remove((*route, index)) for index in reversed(range(start + len(pairs), end)))
        for index, pair in enumerate(pairs, start):
            yield from rewrite((*route, index), *pair)


def _rewrite_mapping(route: Route, old: dict[Any, Any], new: dict[Any, Any]) -> Iterator[Operation]:
    added = [key for key in new if key not in old]
    removals = []
    for key, value in old.items():
        if key in new:
            yield from rewrite((*route, key), value, new[key])
        elif heirs := [name for name in added if isinstance(name, str) and same(value, new[name])]:
            added.remove(heirs[0])
            yield Rename((*route, key), heirs[0])
        else:
            removals.append(Remove((*route, key)))
    yield from (Put((*route, key), new[key]) for key in added)
    yield from removals


def applied(data: Any, operations: list[Operation]) -> Any:
    """What the data should be after the edits. Shared parts are copied, never changed."""
    root = [data]
    copies: dict[int, Any] = {}
    for operation in operations:
        parent: Any = root
        for key in (0, *operation.route[:-1]):
            if id(child := parent[key]) not in copies:
                child = list(child) if child and isinstance(child, list) else dict(child or {})
                parent[key] = copies[id(child)] = child
            parent = child
        key = operation.route[-1]
        if isinstance(operation, Rename):
            parent[operation.name] = parent.pop(key)
        elif isinstance(operation, Remove):
            del parent[key]
        elif isinstance(operation, Insert):
            parent[key:key] = operation.values
        elif isinstance(parent, list) and key == len(parent):
            parent.append(operation.value)
        else:
            parent[key] = operation.value
    return root[0]


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def in_order(splices: list[Splice]) -> list[Splice]:
    """As they stand in the text, and in the given order where they start at the same place."""
    return sorted(dict.fromkeys(splices), key=lambda splice: (splice.start, splice.end))


def spliced(text: str, splices: list[Splice]) -> str:
    parts, position = [], 0
    for splice in in_order(splices):
        if splice.start < position:
            raise CannotEdit("two edits overlap")
        parts += [text[position : splice.start], splice.text]
        position = splice.end
    return "".join(parts) + text[position:]
