"""Effective values before and after a step, by set of hosts."""

import json
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from migrator.effective.cohort import HostId
from migrator.effective.comparison import Pair, deep_diff, pairs
from migrator.effective.disclosure import is_protected
from migrator.effective.estate import Estate
from migrator.inventory.expansion import as_written
from migrator.secrets import MASK, mask_value
from migrator.values import MISSING, same

UNSET = "unset"
_WIDTH = 200


class Row(NamedTuple):
    name: str
    before: str
    after: str
    default: str | None = None
    """What Kubespray gives the variable on the side where it is unset."""

    @property
    def shown(self) -> tuple[str, str]:
        """Before and after, for people."""
        unset = UNSET if self.default is None else f"{UNSET} ({self.default})"
        return unset if self.before == UNSET else self.before, unset if self.after == UNSET else self.after


class HostSet(Struct, frozen=True):
    hosts: list[HostId]
    rows: tuple[Row, ...]


def show(name: object, value: Any) -> str:
    """A value on one line, with secrets masked."""
    if value is MISSING:
        return UNSET
    value = mask_value(name, as_written(value))
    try:
        text = value if isinstance(value, str) and value.strip() else json.dumps(value, default=str, ensure_ascii=False)
    except TypeError:  # a key that JSON cannot hold
        text = str(value)
    return text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."


def host_sets(
    before: Estate, after: Estate, names: Sequence[str], rows_of: Callable[[Pair], Iterable[Row]]
) -> list[HostSet]:
    """Gather the hosts that have the same rows, which depend on these variables."""
    sets: dict[tuple[Row, ...], list[HostId]] = {}
    for pair in pairs(before, after, names) if names else ():
        if rows := tuple(rows_of(pair)):
            sets.setdefault(rows, []).extend(pair.hosts)
    return [HostSet(hosts, rows) for rows, hosts in sets.items()]


class VariableRows:
    """Rows for variables as written. Hosts share their values, so each pair of values is compared once."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._known: dict[tuple[str, Hashable, Hashable], tuple[Any, Any, list[Row]]] = {}

    def __call__(self, pair: Pair) -> Iterator[Row]:
        for name in self._names:
            old, new = pair.old.value(name), pair.new.value(name)
            if not (is_protected(pair.old, name) or is_protected(pair.new, name)):
                if (key := (name, _identity(old), _identity(new))) not in self._known:
                    self._known[key] = (old, new, sorted(_rows(name, old, new)))  # deepdiff's order varies by process
                rows = self._known[key][2]
                if rows and (old is MISSING or new is MISSING):
                    rows = [row._replace(default=_default(name, pair)) for row in rows]
                yield from rows
            elif not same(old, new):
                yield Row(name, *(UNSET if value is MISSING else MASK for value in (old, new)))


def _identity(value: Any) -> Hashable:
    """Each host's own file gives it another object for the same text."""
    return value if type(value) is str else id(value)


def _default(name: str, pair: Pair) -> str | None:
    sites = (cohort.site for cohort in (pair.old, pair.new) if not cohort.winner(name) and cohort.site.target.pin)
    value = next((site.default(name) for site in sites), MISSING)
    return None if value is MISSING else show(name, value)


def _rows(name: str, old: Any, new: Any) -> Iterator[Row]:
    """Values as written: expanding them could bring in a secret from elsewhere."""
    if same(old, new):
        return
    if not (isinstance(old, dict) and isinstance(new, dict)):
        before, after = show(name, old), show(name, new)
        if before == after and isinstance(old, str) and not isinstance(new, str):
            before = f'"{before}"'  # The text "true" would look like the boolean that replaces it.
        yield Row(name, before, after)
        return
    from deepdiff.helper import notpresent

    for levels in deep_diff(mask_value(name, old), mask_value(name, new)).values():
        for level in levels:
            path = ".".join([name, *map(str, level.path(output_format="list"))])
            yield Row(path, *(UNSET if value is notpresent else show("", value) for value in (level.t1, level.t2)))
