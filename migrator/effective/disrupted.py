"""The disruptions that an edit brings to an estate."""

from functools import lru_cache

from migrator.effective.cohort import with_references
from migrator.effective.comparison import Pair, pairs, suspects
from migrator.effective.disruptions import Disruption, disruptions, watched_names
from migrator.effective.estate import Estate


@lru_cache(maxsize=1)  # the findings and the rollout both ask, and there may be thousands of pairs
def disruptions_between(before: Estate, after: Estate) -> list[tuple[Pair, Disruption]]:
    """The result is shared: do not change it."""
    edited = suspects(before, after)
    if all(with_references(cluster, watched_names()).isdisjoint(edited) for cluster in after.clusters):
        return []
    found = pairs(before, after, watched_names())
    return [(pair, disruption) for pair in found for disruption in disruptions(pair.old, pair.new)]
