"""Mark the differences that a running cluster cannot safely take."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import structs

from migrator.effective.cohort import Cohort, each_alone, with_references
from migrator.effective.disrupted import all_disruptions
from migrator.effective.disruptions import Disruption, disruptions, watched_names
from migrator.review.model import Difference
from migrator.review.values.entries import Entry
from migrator.review.values.gathering import Gathering
from migrator.review.values.resolver import Resolver
from migrator.values import MISSING

Reach = dict[Disruption, set[str]]
"""Each with its hosts."""


def marked(differences: Sequence[Difference], old: Resolver, new: Resolver) -> list[Difference]:
    """Each that disrupts any of its hosts. A disruption that is about none of them becomes a difference too."""
    found: Reach = {}
    for pair, disruption in all_disruptions(old.estate, new.estate):
        found.setdefault(disruption, set()).update(host for _, host in pair.hosts)
    unexplained = {disruption: set(hosts) for disruption, hosts in found.items()}
    result = [_mark(difference, found, _is_about, unexplained) for difference in differences]
    # `dns_domain` may come to follow a `cluster_name` that has not changed.
    result = [_mark(difference, unexplained, partial(_follows, new), unexplained) for difference in result]
    gathering = Gathering()
    for disruption, hosts in unexplained.items():
        for host in sorted(hosts):
            entry = _entry_for(disruption, old, new, host)
            gathering.add(_with(entry.difference(), disruption), [host], entry.place)
    return result + gathering.differences()


def _mark(
    difference: Difference, candidates: Reach, is_about: Callable[[Disruption, Difference], bool], unexplained: Reach
) -> Difference:
    about = [item for item in candidates if is_about(item, difference)]
    about = [item for item in about if not candidates[item].isdisjoint(difference.hosts)]
    if difference.disruption or not about:
        return difference
    for disruption in about:
        unexplained[disruption].difference_update(difference.hosts)
    return _with(difference, about[0])


def disruption_between(
    difference: Difference, first: Resolver, host: str, other: Resolver, its_host: str
) -> Disruption | None:
    """Of two clusters: if the first one's host were given the values of the other's."""
    if difference.variable not in watched_names():
        return None
    found = disruptions(_cohort(first, host), _cohort(other, its_host))
    return next((disruption for disruption in found if _is_about(disruption, difference)), None)


def _cohort(side: Resolver, host: str) -> Cohort:
    names = with_references(side.cluster, watched_names())
    return each_alone(side.site, 0, side.cluster.profile_of[host], [host], names)[0]


def _is_about(disruption: Disruption, difference: Difference) -> bool:
    keys = zip(disruption.key, difference.key, strict=False)
    return disruption.variable == difference.variable and all(ours == theirs for ours, theirs in keys)


def _follows(side: Resolver, disruption: Disruption, difference: Difference) -> bool:
    return difference.variable in watched_names() and disruption.variable in side.inputs(difference.variable)


def _with(difference: Difference, disruption: Disruption) -> Difference:
    note = "" if difference.is_incidental else difference.note
    return structs.replace(difference, disruption=disruption, is_incidental=False, note=note)


def _entry_for(disruption: Disruption, old: Resolver, new: Resolver, host: str) -> Entry:
    before, after = (side.outcome(disruption.variable, host) for side in (old, new))
    has_entries = all(outcome.value is MISSING or isinstance(outcome.shown, dict) for outcome in (before, after))
    return Entry(before, after, disruption.key if has_entries else ())
