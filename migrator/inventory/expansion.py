"""What an expansion may come to: a value within our limits, or one that only the play knows."""

from typing import Any, NoReturn

from migrator import limits
from migrator.limits import LimitExceeded
from migrator.values import leaves, map_leaves

TOO_LARGE = f"expands past the limit of {limits.JINJA_SIZE:,} characters"
_COLLECTIONS = (list, tuple, dict)
_SIZED = (str, *_COLLECTIONS)


class Unresolved(Exception):
    pass


class Unknown:
    """A value that only the play knows. Any use of it in an expression makes that expression Unknown too."""

    def __init__(self, written: Any = None, *, is_set: bool = True) -> None:
        self.written, self.is_set = written, is_set

    def _refuse(self, *_: object) -> NoReturn:
        raise Unresolved

    __bool__ = __str__ = __repr__ = __iter__ = __len__ = __getitem__ = __eq__ = __ne__ = _refuse
    __hash__ = object.__hash__


def is_known(value: Any) -> bool:
    if not isinstance(value, _COLLECTIONS):
        return not isinstance(value, Unknown)
    return not any(isinstance(leaf, Unknown) for leaf in leaves(value))


def as_written(value: Any) -> Any:
    """The value with its Unknown parts as the inventory spells them."""
    return map_leaves(value, lambda leaf: leaf.written if isinstance(leaf, Unknown) else leaf)


def weigh(value: Any) -> int:
    size, pending = 0, [value]
    while pending:
        item = pending.pop()
        size += len(item) + 1 if isinstance(item, _SIZED) else 1
        if size > limits.JINJA_SIZE:
            raise LimitExceeded(TOO_LARGE)
        if isinstance(item, _COLLECTIONS):
            pending += [*item, *item.values()] if isinstance(item, dict) else item
    return size
