"""How a value, as it is written, gains or loses an entry. Without keys, the entry is the whole value."""

from collections.abc import Sequence
from typing import Any

from migrator.editing.operations import CannotEdit
from migrator.setting import combining
from migrator.values import MISSING, UnsafeMapping, UnsafeText, is_template, leaves, map_leaves, same


class NoMapping(CannotEdit):
    pass


def _key_in(mapping: dict[Any, Any], key: str) -> Any:
    """The command line gives every key as text, also one that YAML reads as a number."""
    return key if key in mapping else next((other for other in mapping if str(other) == key), key)


def entry_of(value: Any, keys: Sequence[str]) -> Any:
    for key in keys:
        value = value.get(_key_in(value, key), MISSING) if isinstance(value, dict) else MISSING
    return value


def is_alike(left: Any, right: Any) -> bool:
    """`!unsafe` makes no difference to a text without Jinja."""
    return same(left, right) or same(map_leaves(left, _without_idle_tag), map_leaves(right, _without_idle_tag))


def _without_idle_tag(leaf: Any) -> Any:
    return str(leaf) if isinstance(leaf, UnsafeText) and not is_template(str(leaf)) else leaf


def with_entry(written: Any, keys: Sequence[str], value: Any, may_be_empty: bool = False) -> Any:
    """`may_be_empty` says that a mapping given as Jinja may come to null or empty text."""
    if not keys:
        return value
    if is_template(written):
        return combining.with_entry(written, keys, value, may_be_empty)
    mapping = {} if written is MISSING or written in (None, [], "") else written
    if not isinstance(mapping, dict):
        raise NoMapping("it is no mapping")
    if isinstance(mapping, UnsafeMapping):
        if any(map(is_template, leaves(value))):
            raise CannotEdit("the mapping is tagged !unsafe, so Ansible would not expand Jinja in it")
        value = map_leaves(value, lambda leaf: UnsafeText(leaf) if isinstance(leaf, str) else leaf)
    key = _key_in(mapping, keys[0])
    return {**mapping, key: with_entry(mapping.get(key, MISSING), keys[1:], value, may_be_empty)}


def without_entry(written: Any, keys: Sequence[str]) -> Any:
    """What Jinja brings in from elsewhere stays."""
    if not keys:
        return MISSING
    if is_template(written):
        return combining.without_entry(written, keys)
    if not isinstance(written, dict) or (key := _key_in(written, keys[0])) not in written:
        return written
    rest = without_entry(written[key], keys[1:])
    if rest is MISSING:
        return {other: item for other, item in written.items() if other != key}
    return {**written, key: rest}
