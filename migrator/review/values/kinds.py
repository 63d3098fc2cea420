"""Which hosts of one cluster correspond to which of another."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from migrator.catalog.playbook import CLUSTER, CLUSTER_GROUPS, CONTROL_PLANE, NODE, OLD_NAMES, is_in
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

    @property
    def kubespray_groups(self) -> frozenset[str]:
        return self.roles | {CLUSTER} if self.roles - {ETCD} else self.roles

    def givers(self, variable: str) -> set[str]:
        """The groups whose definitions win."""
        found: set[str] = set()
        for profile in self.profiles:
            owners = [layer.owner for layer in profile.layers if variable in layer.values]
            found.update(map(group_name, owners[-1:]))
        return found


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
    """Whether two kinds that share a role are compared by the variable.

    Roles may share hosts in one cluster only. What a host gets through a role that the other lacks is no difference.
    """
    if kind.roles == other.roles:
        return True
    if variable.startswith(ETCD) and (role == ETCD or ETCD in kind.roles ^ other.roles):
        return role == ETCD
    givers = kind.givers(variable) | other.givers(variable)
    if givers & (kind.kubespray_groups ^ other.kubespray_groups):
        return False
    return role != ETCD or ETCD in givers
