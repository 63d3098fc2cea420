"""Which values differ between two readings of an estate, as they are written."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from migrator.effective.cohort import Cohort, HostId
from migrator.effective.estate import Estate
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer
from migrator.values import MISSING, same


class Pair(NamedTuple):
    """Hosts that share their definitions of some variables both before and after."""

    old: Cohort
    new: Cohort
    hosts: list[HostId]


class Difference(NamedTuple):
    name: str
    pair: Pair


def deep_diff(old: Any, new: Any) -> Any:
    from deepdiff import DeepDiff

    options: dict[str, Any] = {"ignore_nan_inequality": True, "ignore_private_variables": False, "view": "tree"}
    return DeepDiff(old, new, threshold_to_diff_deeper=0, zip_ordered_iterables=True, **options)


def differences(before: Estate, after: Estate) -> list[Difference]:
    """On the hosts that both have."""
    names = sorted(suspects(before, after), key=str)
    return [
        Difference(name, pair)
        for pair in pairs(before, after, names)
        for name in names
        if not same(pair.old.value(name), pair.new.value(name))
    ]


def pairs(before: Estate, after: Estate, names: Iterable[str]) -> Iterator[Pair]:
    """Group the hosts that both have by these variables."""
    names = list(names)
    later = {host: cohort for cohort in after.cohorts(names) for host in cohort.ids}
    for old in before.cohorts(names):
        hosts: dict[Cohort, list[HostId]] = {}
        for host in old.ids:
            if host in later:
                hosts.setdefault(later[host], []).append(host)
        yield from (Pair(old, new, ids) for new, ids in hosts.items())


def suspects(before: Estate, after: Estate) -> set[str]:
    """The variables of which some host sees another list of definitions. No other value can differ."""
    return {name for old, new in zip(before.clusters, after.clusters, strict=True) for name in _suspects(old, new)}


def _suspects(old: Cluster, new: Cluster) -> Iterator[str]:
    later = {host: profile for profile in new.profiles for host in profile.hosts}
    for profile in old.profiles:
        for successor in {later[host] for host in profile.hosts if host in later}:
            yield from _differing(profile.layers, successor.layers)
            yield from _differing(profile.above, successor.above)
    if old.own is not new.own:
        for host in old.graph.hosts:
            yield from _differing(old.own.by_host.get(host, []), new.own.by_host.get(host, []))


def _differing(old: Sequence[Layer], new: Sequence[Layer]) -> Iterator[str]:
    if len(old) != len(new):
        yield from (name for layer in (*old, *new) for name in layer.values)
        return
    for left, right in zip(old, new, strict=True):
        if left.values is not right.values:
            yield from right.values.keys() - left.values.keys()
            yield from (name for name, value in left.values.items() if not same(value, right.values.get(name, MISSING)))
