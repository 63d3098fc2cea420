"""Which hosts of one cluster correspond to which of another."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from migrator.catalog.playbook import CLUSTER_GROUPS, CONTROL_PLANE, NODE, OLD_NAMES, is_in
from migrator.inventory.cluster import Cluster, Profile

ETCD = "etcd"
ROLES = (CONTROL_PLANE, NODE, ETCD)
_NEW_NAMES = {old: new for new, old in OLD_NAMES.items()}


class Kind(Struct, eq=False):
    """The hosts of a cluster that have the same roles, and the same of the groups that both clusters have."""

    roles: frozenset[str]
    groups: frozenset[str]
    profiles: list[Profile]

    @property
    def size(self) -> int:
        return sum(len(profile.hosts) for profile in self.profiles)


def group_name(group: str) -> str:
    """One spelling for Kubespray's groups."""
    return _NEW_NAMES.get(group, group)


def live_groups(cluster: Cluster) -> set[str]:
    return {group_name(group) for profile in cluster.profiles for group in profile.groups} - {"all", "ungrouped"}


def kinds_of(cluster: Cluster, shared_groups: Collection[str]) -> list[Kind]:
    found: dict[tuple[frozenset[str], frozenset[str]], list[Profile]] = {}
    for profile in cluster.profiles:
        roles = frozenset(role for role in ROLES if is_in(profile.groups, role))
        groups = frozenset(map(group_name, profile.groups)).intersection(shared_groups) - CLUSTER_GROUPS - {ETCD}
        found.setdefault((roles, groups), []).append(profile)
    return [Kind(roles, groups, profiles) for (roles, groups), profiles in found.items()]


def counterparts(kind: Kind, others: Sequence[Kind]) -> dict[str, Kind]:
    """For each of its roles, the most similar kind with that role. One without a role goes by its groups."""
    found = {role: [other for other in others if role in other.roles] for role in ROLES if role in kind.roles}
    if not kind.roles:
        found = {"": [other for other in others if not other.roles and kind.groups and other.groups == kind.groups]}

    def distance(other: Kind) -> tuple[int, int, int, int]:
        roles = kind.roles ^ other.roles
        return len(roles - {ETCD}), len(kind.groups ^ other.groups), len(roles), -other.size

    return {role: min(candidates, key=distance) for role, candidates in found.items() if candidates}


def speaks_for(role: str, kind: Kind, other: Kind, variable: str) -> bool:
    """etcd may have hosts of its own in one cluster only. They lack the cluster's variables, which is no difference."""
    if kind.roles == other.roles:
        return True
    is_of_etcd = variable.startswith(ETCD)
    return is_of_etcd if role == ETCD else not is_of_etcd or ETCD not in kind.roles ^ other.roles
