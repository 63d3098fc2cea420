"""The disruptions that an edit brings to an estate."""

from collections.abc import Hashable
from functools import lru_cache

from migrator.effective.cohort import Cohort, with_references
from migrator.effective.comparison import Pair, pairs, suspects
from migrator.effective.disruptions import Disruption, disruptions, may_go_by_name, watched_names
from migrator.effective.estate import Estate
from migrator.inventory.layer import Layer
from migrator.values import frozen


@lru_cache(maxsize=1)  # the findings and the rollout both ask, and there may be thousands of pairs
def disruptions_between(before: Estate, after: Estate) -> list[tuple[Pair, Disruption]]:
    """The result is shared: do not change it."""
    edited = suspects(before, after)
    if all(with_references(cluster, watched_names()).isdisjoint(edited) for cluster in after.clusters):
        return []
    return all_disruptions(before, after)


def all_disruptions(before: Estate, after: Estate) -> list[tuple[Pair, Disruption]]:
    """Also those that come with another release or other groups. Hosts that are alike are judged once."""
    judged: dict[Hashable, list[Disruption]] = {}
    found = []
    for pair in pairs(before, after, watched_names()):
        if (kind := (_kind(pair.old), _kind(pair.new))) not in judged:
            judged[kind] = list(disruptions(pair.old, pair.new))
        found += [(pair, disruption) for disruption in judged[kind]]
    return found


def _kind(cohort: Cohort) -> Hashable:
    """Equal for hosts whose own files say the same."""
    layers = cohort.layers if cohort.defining is None else cohort.defining
    said = tuple(_own_values(layer, cohort.names) if layer.is_for_host else layer.key for layer in layers)
    return cohort.number, cohort.groups, said, cohort.hosts[0] if may_go_by_name(cohort) else None


def _own_values(layer: Layer, names: frozenset[str]) -> Hashable:
    return layer.tier, layer.source, frozen({name: value for name, value in layer.values.items() if name in names})
