"""Whether a value comes to the same on a host before and after an edit."""

import enum
import graphlib
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from migrator.effective.cohort import HostId
from migrator.effective.comparison import Pair
from migrator.effective.estate import Estate
from migrator.effective.meaning.terms import FAILED, Term, TooMuchWork, Undefined, is_concrete, parts_of
from migrator.inventory.layer import LayerKey
from migrator.limits import LimitExceeded
from migrator.values import is_template, leaves, same

if TYPE_CHECKING:
    from migrator.effective.meaning.expansion import Expansion, Scope

MOST_HOSTS_ONE_BY_ONE = 200
GROUP_WORDS = ("groups", "group_names", "inventory_hostnames")


class Verdict(enum.IntEnum):
    SAME = enum.auto()
    UNKNOWN = enum.auto()
    CHANGED = enum.auto()


Probe = Callable[["Scope"], Any]
"""Gives the value to compare."""


class Comparison:
    """Two estates that differ in the `changing` variables."""

    def __init__(
        self,
        before: Estate,
        after: Estate,
        changing: Collection[str],
        old_defaults: Mapping[str, Any],
        new_defaults: Mapping[str, Any],
    ) -> None:
        self._before, self._after, self.changing = before, after, changing
        self.overlay: dict[tuple[LayerKey, str], Any] = {}
        """Values to try in place of definitions of the later estate."""
        self._old_defaults, self._new_defaults = old_defaults, new_defaults

    def _sides(self, with_role_defaults: bool) -> tuple["Expansion", "Expansion"]:
        from migrator.effective.meaning.expansion import Expansion

        old = Expansion(self._before, self.changing, self._old_defaults, with_role_defaults)
        return old, Expansion(self._after, self.changing, self._new_defaults, with_role_defaults, self.overlay)

    @cached_property
    def _with_defaults(self) -> tuple["Expansion", "Expansion"]:
        return self._sides(True)

    @cached_property
    def _without_defaults(self) -> tuple["Expansion", "Expansion"]:
        return self._sides(False)

    def dependents(self) -> list[str]:
        """The variables that may refer to a changing one, at any depth. Each comes after those that it refers to."""
        references: dict[str, set[str]] = {}
        for estate in (self._before, self._after):
            for name, words in estate.references.items():
                references.setdefault(name, set()).update(words)
        users: dict[str, list[str]] = {}
        for name, words in references.items():
            for word in words:
                users.setdefault(word, []).append(name)
        found = self._reaching_by_computed_names(users, references)
        pending = [*self.changing, *found]
        while pending:
            for name in users.get(pending.pop(), ()):
                if name not in found:
                    found.add(name)
                    pending.append(name)
        return _referred_to_first({name: references[name] & found - {name} for name in sorted(found, key=str)})

    def _reaching_by_computed_names(self, users: dict[str, list[str]], references: dict[str, set[str]]) -> set[str]:
        """Those that read a variable whose name they put together, or all of a host's variables."""
        names = [*self.changing, *(name for name in references if isinstance(name, str))]
        found = set()
        for holder in {name for word in ("hostvars", "vars", "varnames") for name in users.get(word, ())}:
            from migrator.editing.references import computed_name_starts

            texts = {
                leaf for item in self._before.definitions(holder) for leaf in leaves(item.value) if is_template(leaf)
            }
            starts = tuple({start for text in texts for start in computed_name_starts(text)})
            if any(name.startswith(starts) for name in names if name != holder):
                found.add(holder)
        return found

    def verdicts(self, pair: Pair, old: Probe, new: Probe) -> Iterator[tuple[Verdict, list[HostId]]]:
        """Hosts are compared together, and one by one only where the answer seems to depend on which it is."""
        only_host = pair.hosts[0][1] if len(pair.hosts) == 1 else None
        verdict = self._verdict(pair, only_host, old, new)
        if verdict is Verdict.UNKNOWN and 1 < len(pair.hosts) <= MOST_HOSTS_ONE_BY_ONE:
            for host in pair.hosts:
                yield self._verdict(pair, host[1], old, new), [host]
        else:
            yield verdict, pair.hosts

    def _verdict(self, pair: Pair, host: str | None, old: Probe, new: Probe) -> Verdict:
        """A value must stay whether or not Kubespray's roles give their defaults, since other plays lack those."""

        def judged(before: "Expansion", after: "Expansion") -> Verdict | None:
            return _judge(old(before.scope(pair.old, host)), new(after.scope(pair.new, host)))

        try:
            verdicts = {judged(*self._with_defaults)}
            if any(side.has_used_role_default for side in self._with_defaults):
                verdicts.add(judged(*self._without_defaults))
        except (TooMuchWork, LimitExceeded, RecursionError):
            return Verdict.UNKNOWN
        found = [verdict for verdict in verdicts if verdict] or [Verdict.SAME]
        return found[0] if len(found) == 1 else Verdict.UNKNOWN


def _judge(old: Any, new: Any) -> Verdict | None:
    """None for a value that could not be expanded before, and so has nothing to lose."""
    if isinstance(old, Undefined):
        return None
    if same(old, new):
        return Verdict.SAME
    if isinstance(new, Undefined):
        return Verdict.CHANGED
    if isinstance(old, dict) and isinstance(new, dict):
        if old.keys() != new.keys():
            return Verdict.CHANGED
        return max(_judge(value, new[key]) or Verdict.SAME for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return Verdict.CHANGED
        return max(_judge(*items) or Verdict.SAME for items in zip(old, new, strict=True))
    if isinstance(new, Term) and new.operation == FAILED and is_concrete(old):
        return Verdict.CHANGED
    old_terms, new_terms = ([part for part in parts_of(side) if isinstance(part, Term)] for side in (old, new))
    return Verdict.CHANGED if old_terms == new_terms else Verdict.UNKNOWN


def _referred_to_first(references: dict[str, set[str]]) -> list[str]:
    try:
        return list(graphlib.TopologicalSorter(references).static_order())
    except graphlib.CycleError:  # a word in a string can look like a reference
        return sorted(references, key=lambda name: len(references[name]))
