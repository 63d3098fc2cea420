"""The values that differ between two clusters, role by role."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, field, structs

from migrator.effective.disruptions import watched_names
from migrator.effective.estate import Estate
from migrator.effective.meaning.terms import is_concrete
from migrator.effective.site import Site
from migrator.plan.findings import quoted
from migrator.reports.text import count, some
from migrator.review.model import Difference
from migrator.review.values.defaults import changed_defaults, why_incidental
from migrator.review.values.entries import Entry, at, differing_entries, is_kubesprays_own
from migrator.review.values.gathering import Gathering
from migrator.review.values.kinds import Kind, counterparts, kinds_of, live_groups, speaks_for
from migrator.review.values.marking import disruption_between
from migrator.review.values.names import Names, is_identity
from migrator.review.values.resolver import Outcome, Resolver
from migrator.review.values.secrecy import Secrets
from migrator.review.values.sharing import outcomes
from migrator.values import Route, frozen, mentions

_MOST_VALUES = 5  # of one entry in the other cluster, where each of thousands of hosts may have its own


class Variant(Struct, eq=False):
    """Hosts of a kind with one value, but for names and addresses."""

    kind: Kind
    outcome: Outcome
    bare: Any
    hosts: list[str]


class Unmatched(Struct):
    entry: Entry
    ours: Variant
    theirs: Variant


class Values(Struct, eq=False):
    """What the hosts of a kind have for one variable."""

    variants: list[Variant]
    """The most usual first."""
    whole: set[Hashable]
    """Each value with its names and addresses."""
    _entries: dict[Route, set[Hashable]] = field(default_factory=dict)

    def has(self, variant: Variant, route: Route) -> bool:
        if route not in self._entries:
            self._entries[route] = {_key(at(own.bare, route)) for own in self.variants}
        return _key(at(variant.bare, route)) in self._entries[route]


class Clusters:
    def __init__(self, first: Site, other: Site) -> None:
        estates = Estate([first]), Estate([other])
        self._names = estates[0].names | estates[1].names | changed_defaults(first, other)
        secrets = Secrets(estates)
        self.first, self.other = (Resolver(estate, secrets, self._names) for estate in estates)
        shared = live_groups(first.cluster) & live_groups(other.cluster)
        ours, theirs = kinds_of(first.cluster, shared), kinds_of(other.cluster, shared)
        self._sides = dict.fromkeys(ours, self.first) | dict.fromkeys(theirs, self.other)
        self._counterparts = {kind: counterparts(kind, theirs) for kind in ours}
        self._counterparts |= {kind: counterparts(kind, ours) for kind in theirs}
        self.left_out: set[str] = set()

    def hosts(self, side: Resolver, are_compared: bool) -> list[str]:
        kinds = (kind for kind, its_side in self._sides.items() if its_side is side)
        chosen = (kind for kind in kinds if bool(self._counterparts[kind]) == are_compared)
        return [host for kind in chosen for profile in kind.profiles for host in profile.hosts]

    def differences(self) -> list[Difference]:
        gathering = Gathering()
        for name in sorted(self._names):
            for item, note in self._of_variable(name):
                gathering.add(self._difference(item, note), item.ours.hosts, item.entry.place)
        return gathering.differences()

    def _of_variable(self, name: str) -> Iterator[tuple[Unmatched, str]]:
        """Those of the first cluster's hosts, and then what only some hosts of the other have, with a note on these."""
        values = {kind: self._values(name, kind) for kind in self._sides if self._counterparts[kind]}
        shown = set()
        for kind in values:  # those of the first cluster come first
            rest: dict[Route, dict[Hashable, list[Unmatched]]] = {}
            for item in self._unmatched(name, kind, values):
                route = item.entry.route
                value = _key(at(item.theirs.bare, route))
                if self._sides[kind] is self.first:
                    shown.add((item.theirs.kind, route, value))
                    yield item, ""
                elif (kind, route, value) not in shown:
                    rest.setdefault(route, {}).setdefault(value, []).append(item)
            for by_value in rest.values():
                yield from _most_usual(list(by_value.values()))

    def _unmatched(self, name: str, kind: Kind, values: dict[Kind, Values]) -> Iterator[Unmatched]:
        """The entries that no counterpart of these hosts has, each beside the most usual one of those."""
        own = values[kind]
        others = self._counterparts[kind].items()
        pool = [values[other] for role, other in others if speaks_for(role, kind, other, name)]
        if not pool or all(any(value in item.whole for item in pool) for value in own.whole):
            return
        differing = [variant for variant in own.variants if not any(item.has(variant, ()) for item in pool)]
        if not differing:
            self.left_out.add(name)
        usual = pool[0].variants[0]
        for variant in differing:
            ours, theirs = (variant, usual) if self._sides[kind] is self.first else (usual, variant)
            yield from (Unmatched(entry, ours, theirs) for entry in self._entries(ours, theirs, variant, pool))

    def _entries(self, ours: Variant, theirs: Variant, variant: Variant, pool: Sequence[Values]) -> Iterator[Entry]:
        if is_kubesprays_own(ours.outcome, theirs.outcome):
            return
        name = ours.outcome.name
        for entry in differing_entries(ours.outcome, theirs.outcome):
            route = entry.route
            is_named = is_identity(name, route) or any(map(self._identities.is_one, route))
            if is_named or _key(at(ours.bare, route)) == _key(at(theirs.bare, route)):
                self.left_out.add(name)
            elif not any(values.has(variant, route) for values in pool):
                yield entry

    def _difference(self, item: Unmatched, note: str) -> Difference:
        entry, difference = item.entry, item.entry.difference()
        is_of_defaults = entry.old.is_default and entry.new.is_default
        if is_of_defaults and (reason := why_incidental(entry.new.name, self.first.estate, self.other.estate)):
            return structs.replace(difference, note=reason, is_incidental=True)
        disruption = disruption_between(difference, self.first, item.ours.hosts[0], self.other, item.theirs.hosts[0])
        return structs.replace(difference, note=f"{note} {difference.note}".strip(), disruption=disruption)

    def _values(self, name: str, kind: Kind) -> Values:
        variants: dict[Hashable, Variant] = {}
        whole = set()
        for outcome, hosts in _outcomes(self._sides[kind], name, kind):
            value = _comparable(outcome.value, outcome.written)
            whole.add(_key(value))
            # In a cluster called `calico`, the network plugin is still no name.
            is_literal_setting = name in watched_names() and not mentions(outcome.written)
            bare = None if is_identity(name) else value if is_literal_setting else self._identities.without(value)
            variants.setdefault(_key(bare), Variant(kind, outcome, bare, [])).hosts.extend(hosts)
        return Values(sorted(variants.values(), key=lambda variant: -len(variant.hosts)), whole)

    @cached_property
    def _identities(self) -> Names:
        def values_of(name: str) -> Iterator[Any]:
            return (outcome.value for kind, side in self._sides.items() for outcome, _ in _outcomes(side, name, kind))

        return Names((*self.first.cluster.graph.hosts, *self.other.cluster.graph.hosts), values_of)


def _most_usual(by_value: list[list[Unmatched]]) -> Iterator[tuple[Unmatched, str]]:
    holders = [([host for item in items for host in item.theirs.hosts], items[0]) for items in by_value]
    holders.sort(key=lambda pair: -len(pair[0]))
    more = len(holders) - _MOST_VALUES
    rest = f" Its hosts have {count(more, 'more value')}: swap the clusters to see all." if more > 0 else ""
    for hosts, item in holders[:_MOST_VALUES]:
        yield item, f"In the other cluster, only on {some(map(quoted, hosts))}.{rest}"


def _outcomes(side: Resolver, name: str, kind: Kind) -> Iterator[tuple[Outcome, Sequence[str]]]:
    found = outcomes(name, [side], {(profile,): profile.hosts for profile in kind.profiles})
    return ((outcome, hosts) for (outcome,), hosts in found)


def _comparable(value: Any, written: Any) -> Any:
    """What only the play knows counts as it is written. Where its inputs differ, those are differences themselves."""
    if is_concrete(value):
        return value
    if isinstance(value, dict) and isinstance(written, dict):
        return {key: _comparable(item, written[key]) for key, item in value.items()}
    if isinstance(value, list) and isinstance(written, list):
        return [_comparable(*pair) for pair in zip(value, written, strict=True)]
    if isinstance(value, dict) and is_concrete(list(value)):
        return {key: _comparable(item, written) for key, item in value.items()}
    return "".join(written.split()) if isinstance(written, str) else value


def _key(value: Any) -> Hashable:
    """Equal whatever the order of keys."""
    if isinstance(value, dict):
        return frozenset((frozen(key), _key(item)) for key, item in value.items())
    return tuple(map(_key, value)) if isinstance(value, list | tuple) else frozen(value)
