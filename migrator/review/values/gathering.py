"""Gather equal differences, and then the hosts that have them into sets."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import structs

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, NODE
from migrator.inventory.cluster import Cluster
from migrator.reports.folding import grouped
from migrator.review.model import Difference, HostSet, Place
from migrator.values import frozen

_PREFERRED_LABELS = (CLUSTER, CONTROL_PLANE, NODE, "etcd")


def likeness(difference: Difference) -> Hashable:
    """Equal for differences that say the same of other hosts."""
    sides = tuple(frozen(structs.astuple(value)) for value in (difference.before, difference.after))
    return difference.variable, difference.key, sides, difference.is_secret, difference.note, difference.disruption


class Gathering:
    def __init__(self) -> None:
        self._found: dict[Hashable, tuple[Difference, dict[str, None]]] = {}

    def add(
        self, difference: Difference, hosts: Iterable[str], place: Callable[[], Place | None] | None = None
    ) -> None:
        """Finding a line means parsing its file again, so `place` is asked only for the first of equal differences."""
        if (key := likeness(difference)) not in self._found:
            self._found[key] = structs.replace(difference, place=place()) if place else difference, {}
        self._found[key][1].update(dict.fromkeys(hosts))

    def differences(self) -> list[Difference]:
        return [structs.replace(difference, hosts=tuple(sorted(hosts))) for difference, hosts in self._found.values()]


def host_sets(differences: Iterable[Difference], cluster: Cluster, compared: Sequence[str]) -> list[HostSet]:
    by_hosts = grouped(sorted(differences, key=_order), lambda difference: difference.hosts)
    labels = _labels(cluster, compared) if by_hosts else {}
    widest_first = sorted(by_hosts, key=lambda hosts: (-len(hosts), hosts))
    return [HostSet(hosts, labels.get(hosts, ""), by_hosts[hosts]) for hosts in widest_first]


def _order(difference: Difference) -> tuple[object, ...]:
    """Views cut long lists of defaults short, so versions come first, and that of Kubernetes before all."""
    name, is_of_defaults = difference.variable, difference.place is None
    importance = (name != "kube_version", not name.endswith("_version")) if is_of_defaults else ()
    return not difference.is_disruptive, difference.is_incidental, is_of_defaults, importance, name, difference.key


def _labels(cluster: Cluster, compared: Sequence[str]) -> dict[tuple[str, ...], str]:
    """By its hosts, the name of each group whose hosts were all compared."""
    members: dict[str, list[str]] = {}
    for profile in cluster.profiles:
        for group in profile.groups - {"all", "ungrouped"}:
            members.setdefault(group, []).extend(profile.hosts)
    labels = {tuple(sorted(compared)): "all hosts"} if len(compared) >= len(cluster.graph.hosts) else {}
    for group in (*filter(members.__contains__, _PREFERRED_LABELS), *sorted(members)):
        labels.setdefault(tuple(sorted(members[group])), group)
    if len(compared) > 1:
        labels.setdefault(tuple(sorted(compared)), "all hosts that both sides have")
    return labels
