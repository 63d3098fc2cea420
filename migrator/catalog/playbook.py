"""Kubespray's groups, and what its plays add to an inventory at run time."""

from collections.abc import Collection

from msgspec import Struct

from migrator.catalog import history
from migrator.catalog.release import Release
from migrator.inventory.cluster import Cluster
from migrator.inventory.sources import Hosts, Sources

CLUSTER, CONTROL_PLANE, NODE = "k8s_cluster", "kube_control_plane", "kube_node"
# Renamed in 2.16: https://github.com/kubernetes-sigs/kubespray/pull/7256 and /pull/7552
OLD_NAMES = {
    CLUSTER: "k8s-cluster",
    CONTROL_PLANE: "kube-master",
    NODE: "kube-node",
    "calico_rr": "calico-rr",
    "no_floating": "no-floating",
}
FIRST_WITH_NEW_NAMES = Release(16)
# From here on k8s_cluster is built from its members, and no longer from k8s-cluster.
FIRST_TO_BUILD_CLUSTER = Release(27)
RUN_TIME_GROUPS_SOURCE = "https://github.com/kubernetes-sigs/kubespray/pull/11559"


def spellings(group: str) -> tuple[str, ...]:
    return (group, OLD_NAMES[group]) if group in OLD_NAMES else (group,)


CLUSTER_GROUPS = frozenset(name for group in (CLUSTER, CONTROL_PLANE, NODE) for name in spellings(group))
STANDARD_GROUPS = frozenset({"all", "ungrouped", "etcd", "bastion", *OLD_NAMES, *OLD_NAMES.values()})


def is_in(groups: Collection[str], group: str) -> bool:
    """Membership under either spelling. Every node and control plane host counts as part of the cluster."""
    return any(name in groups for name in (CLUSTER_GROUPS if group == CLUSTER else spellings(group)))


def group_size(cluster: Cluster, group: str) -> int:
    return sum(len(profile.hosts) for profile in cluster.profiles if is_in(profile.groups, group))


class Kubespray(Struct, frozen=True):
    release: Release

    def groups_added(self, groups: frozenset[str]) -> frozenset[str]:
        """One pass, as upstream: a group that has just been added does not lead to another."""
        if self.release < FIRST_WITH_NEW_NAMES:
            return frozenset()
        added = {new for new, old in OLD_NAMES.items() if old in groups}
        if self.release >= FIRST_TO_BUILD_CLUSTER:
            added.discard(CLUSTER)
            if groups & {CONTROL_PLANE, NODE, "calico_rr"}:
                added.add(CLUSTER)
        return frozenset(added)

    def defines(self, name: str) -> bool:
        return name in history.known_names() or history.is_listed(name, self.release)

    def has_retired(self, name: str) -> bool:
        return history.is_retired(name, self.release)

    def stand_ins(
        self, sources: Sources, hosts: Hosts, groups: Collection[str], names: Collection[str]
    ) -> dict[str, list[str]]:
        graph = hosts.graph
        live = graph.with_ancestors({group for host in graph.hosts.values() for group in host.groups})
        if is_in(live, CLUSTER) and not hosts.incomplete:
            return {}
        known = {*graph.groups, *groups}
        if graph.hosts and not hosts.incomplete and not is_in(known, CLUSTER):
            return {}
        cluster, control_plane, node = (
            self._spelling(group, graph.groups, groups) for group in (CLUSTER, CONTROL_PLANE, NODE)
        )
        is_built = self.release >= FIRST_TO_BUILD_CLUSTER and node in graph.groups and cluster not in graph.groups
        for group in (control_plane, node, "etcd"):
            graph.add_group(group)
        if not is_built:
            graph.add_group(cluster)
            for child in (control_plane, node):
                if cluster not in graph.with_ancestors([child]) and child not in graph.with_ancestors([cluster]):
                    graph.add_child(cluster, child)
        others = sorted(set(groups) - STANDARD_GROUPS - (set() if hosts.incomplete else live))
        return {
            "(control plane)": [control_plane, "etcd"],
            **({"(etcd)": ["etcd"]} if sources.assumes_dedicated_etcd else {}),
            "(workers)": [node],
            **{f"(workers in {group})": [node, group] for group in others},
            **{name: [node] for name in sorted(names) if name not in graph.hosts and name != "localhost"},
        }

    def _spelling(self, group: str, *tables: Collection[str]) -> str:
        found = (name for table in tables for name in spellings(group) if name in table)
        return next(found, OLD_NAMES[group] if self.release < FIRST_WITH_NEW_NAMES else group)


def is_cluster_host(groups: frozenset[str]) -> bool:
    """Dedicated etcd hosts and route reflectors too."""
    return any(is_in(groups, group) for group in (CLUSTER, "etcd", "calico_rr"))


def is_kubespray_host(groups: frozenset[str]) -> bool:
    return is_cluster_host(groups) or is_in(groups, "bastion")
