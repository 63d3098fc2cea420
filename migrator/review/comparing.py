"""Compare two readings of one inventory, or two clusters."""

from collections.abc import Sequence

from msgspec import structs

from migrator.effective.site import Site
from migrator.plan.findings import all_quoted, quoted
from migrator.reports.text import some
from migrator.review.model import Comparison, Difference
from migrator.review.values.clusters import Clusters
from migrator.review.values.defaults import default_notes
from migrator.review.values.gathering import Gathering, host_sets, likeness
from migrator.review.values.membership import group_changes, groups_of_one, order_notes, real_hosts
from migrator.review.values.readings import Readings


def compare_readings(before: Site, after: Site) -> Comparison:
    """Each side is taken under all of its wrappers."""
    pairs = _by_wrapper(before, after)
    readings = [Readings(old, new) for old, new in pairs]
    differences = _under_all_wrappers(pairs, [item.differences() for item in readings])
    first = readings[0]
    notes = list(default_notes(first.old.estate, first.new.estate, {item.variable for item in differences}))
    notes += order_notes(before.cluster, after.cluster)
    if not first.hosts:
        notes.append("The two sides have no host in common, so no value was compared.")
    had, has = real_hosts(before.cluster), real_hosts(after.cluster)
    return Comparison(
        host_sets(differences, after.cluster, first.hosts),
        group_changes(before.cluster, after.cluster),
        hosts_added=sorted(has - had),
        hosts_removed=sorted(had - has),
        notes=notes,
    )


def compare_clusters(first: Site, other: Site) -> Comparison:
    """`before` is the first cluster, and the hosts are its own. Each is taken under its most usual wrapper."""
    clusters = Clusters(first, other)
    differences = clusters.differences()
    notes = list(default_notes(clusters.first.estate, clusters.other.estate, {item.variable for item in differences}))
    for side in (clusters.first, clusters.other):
        target = side.site.target
        notes += [f"{quoted(target.name)}: {note}" for note in target.wrapper_notes()]
        if hosts := clusters.hosts(side, are_compared=False):
            notes.append(f"No counterpart, so not compared: {some(map(quoted, hosts))} of {quoted(target.name)}.")
    return Comparison(
        host_sets(differences, first.cluster, clusters.hosts(clusters.first, are_compared=True)),
        groups_of_one(first.cluster, other.cluster),
        left_out=sorted(clusters.left_out & (clusters.first.estate.names | clusters.other.estate.names)),
        notes=notes,
    )


def _by_wrapper(before: Site, after: Site) -> list[tuple[Site, Site]]:
    """Each reading with those of the other side that have a wrapper in common with it, or else with the usual one."""
    olds, news = ([site, *site.under_other_wrappers()] for site in (before, after))
    pairs = [(old, new) for new in news for old in olds if _are_of_one_wrapper(old, new)]
    pairs += [(before, new) for new in news if all(new is not paired for _, paired in pairs)]
    return pairs


def _are_of_one_wrapper(old: Site, new: Site) -> bool:
    """A playbook may import Kubespray several times. Those imports are matched in their order."""
    return any(not _imports(old, name).isdisjoint(_imports(new, name)) for name in _shared_wrappers(old, new))


def _shared_wrappers(old: Site, new: Site) -> list[str]:
    return sorted(set(old.target.wrapper_names()) & set(new.target.wrapper_names()))


def _imports(site: Site, wrapper: str) -> set[int]:
    wrappers = site.target.sources.wrappers
    runs = [run for run in wrappers.runs if site.target.relative(run.wrapper) == wrapper]
    return {number for number, run in enumerate(runs) if run in wrappers.like_chosen()}


def _under_all_wrappers(pairs: Sequence[tuple[Site, Site]], found: Sequence[list[Difference]]) -> list[Difference]:
    """One that holds only under some wrappers names them."""
    if len(found) == 1:
        return found[0]
    seen: dict[object, tuple[Difference, dict[str, list[int]]]] = {}
    for number, differences in enumerate(found):
        for difference in differences:
            _, numbers_by_host = seen.setdefault(likeness(difference), (difference, {}))
            for host in difference.hosts:
                numbers_by_host.setdefault(host, []).append(number)
    names = [_shared_wrappers(old, new) or new.target.wrapper_names() for old, new in pairs]
    gathering = Gathering()
    for difference, numbers_by_host in seen.values():
        hosts_by_numbers: dict[tuple[int, ...], list[str]] = {}
        for host, numbers in numbers_by_host.items():
            hosts_by_numbers.setdefault(tuple(numbers), []).append(host)
        for chosen, hosts in hosts_by_numbers.items():
            wrappers = all_quoted(dict.fromkeys(name for number in chosen for name in names[number]))
            note = difference.note if len(chosen) == len(pairs) else f"Only under {wrappers}. {difference.note}"
            gathering.add(structs.replace(difference, note=note.strip()), hosts)
    return gathering.differences()
