"""Expand a variable once for all hosts that get the same, and host by host only where it matters which it is."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from migrator.effective.meaning.expansion import THIS_HOST
from migrator.effective.meaning.terms import HostVariables, Term
from migrator.inventory.cluster import Profile
from migrator.review.values.resolver import Outcome, Resolver
from migrator.values import leaves

Alike = Mapping[tuple[Profile, ...], Sequence[str]]
"""Hosts by the profile that they have on each side."""


def outcomes(name: str, sides: Sequence[Resolver], alike: Alike) -> Iterator[tuple[list[Outcome], Sequence[str]]]:
    """That of each side, with the hosts that get them."""
    inputs = frozenset().union(*(side.inputs(name) for side in sides))
    # Each host may define `ip`, and still all get the same list of every host's `ip`.
    attempts = [(names, _hosts_defining(names, sides)) for names in dict.fromkeys([frozenset([name]), inputs])]
    for profiles, hosts in alike.items():
        alone = hosts
        for names, special in attempts:
            pairs = zip(sides, profiles, strict=True)
            shared = [side.outcome(name, side.whichever_of(profile, names)) for side, profile in pairs]
            if not any(_is_personal(outcome.value) for outcome in shared):
                alone = [host for host in hosts if host in special] if special else []
                if len(alone) < len(hosts):
                    yield shared, [host for host in hosts if host not in special] if alone else hosts
                break
        for host in alone:
            yield [side.outcome(name, host) for side in sides], [host]


def _hosts_defining(names: frozenset[str], sides: Sequence[Resolver]) -> set[str]:
    return set[str]().union(*(side.cluster.own.hosts_by_name.get(name, ()) for side in sides for name in names))


def _is_personal(value: Any) -> bool:
    """Whether it needs the host's name or its own variables. A fact is unknown on every host alike."""
    pending, seen = list(leaves(value)), set()
    while pending:
        part = pending.pop()
        if part is THIS_HOST:
            return True
        if isinstance(part, HostVariables):
            pending.append(part.host)
        elif isinstance(part, Term) and id(part) not in seen and part.operation != "from Ansible":
            seen.add(id(part))
            pending += leaves(part.operands)
    return False
