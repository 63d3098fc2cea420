"""Values that only the play knows, kept as how they are made. Two that are made alike from the same are equal."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, Protocol

from msgspec import Struct

from migrator.values import leaves

TEXT, FAILED = "text", "failed"


class Term:
    """An operation that we cannot carry out, with its operands: a fact, a lookup, a filter that we lack."""

    def __init__(self, operation: str, *operands: Any, holds_hosts: bool = False) -> None:
        self.operation, self.operands = operation, operands
        self.holds_hosts = holds_hosts
        """Whether it may be or hold an item of `hostvars`, so that reading from it may read any variable."""

    @cached_property
    def _digest(self) -> str:
        """Terms nest deeply and share their parts, so each is known by a digest and not by its whole text."""
        import hashlib

        return hashlib.sha256(ascii((self.operation, self.operands)).encode()).hexdigest()

    def __repr__(self) -> str:
        return self._digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


class Undefined(Struct, frozen=True):
    name: str
    is_certain: bool = True
    """False where something that we cannot see, such as a playbook, may define it."""


class UndefinedUse(Exception):
    """An expression needs a value that the host does not have, so the play would fail."""


class TooMuchWork(Exception):
    pass


class HostVariables(Struct, frozen=True):
    """An item of `hostvars`, or `vars`."""

    host: Any
    read: Callable[[str], Any]

    def __repr__(self) -> str:
        return f"variables of {self.host!r}"


class Groups(dict[str, list[str]]):
    """Ansible's `groups`."""


class Surroundings(Protocol):
    """What an expression can ask of the host that it is expanded for."""

    def variable(self, name: str) -> Any: ...

    def subscript_stand_in(self, name: str) -> str | None:
        """The expression that `name[{}]` is taken to mean."""

    def host(self, name: Any) -> Any:
        """`hostvars[name]`."""

    def on_every_host(self, name: Any) -> Term:
        """Stands for a variable of a host that we cannot tell. The name itself may be a Term."""

    def spend(self, work: int) -> None:
        """Raise TooMuchWork once the budget is used up."""


HOSTVARS = Term("hostvars", holds_hosts=True)
ANY_NAME = Term("any name")


def is_concrete(value: Any) -> bool:
    return not any(isinstance(leaf, Term | HostVariables | Undefined) for leaf in leaves(value))


def holds_hosts(value: Any) -> bool:
    return any(
        isinstance(leaf, HostVariables) or (isinstance(leaf, Term) and leaf.holds_hosts) for leaf in leaves(value)
    )


def needed(value: Any) -> Any:
    """The value, for an operation that cannot do with an undefined one."""
    if not isinstance(value, Undefined):
        return value
    if value.is_certain:
        raise UndefinedUse
    return Term("undefined", value.name)


def parts_of(value: Any) -> tuple[Any, ...]:
    """The pieces of a text that is partly unknown."""
    return value.operands if isinstance(value, Term) and value.operation == TEXT else (value,)


def text_of(pieces: Iterable[Any]) -> Any:
    """Join the pieces. Known text runs together, so it does not matter which piece a letter came from."""
    parts: list[Any] = []
    known: list[str] = []
    for piece in pieces:
        for part in parts_of(piece):
            if is_concrete(part):
                known.append(str(part))
            else:
                parts += ["".join(known), part]
                known = []
    parts = [part for part in (*parts, "".join(known)) if part != ""]
    if len(parts) > 1:
        return Term(TEXT, *parts)
    return parts[0] if parts else ""
