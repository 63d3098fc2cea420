"""Ansible's `groups`, and the hosts that a pattern selects."""

from typing import Any

from migrator.effective.meaning.terms import Groups, Term
from migrator.inventory.cluster import Cluster
from migrator.inventory.selection import members_of, selected_by


def groups_of(cluster: Cluster) -> Groups:
    """Each group's hosts in Ansible's order, which `groups.etcd[0]` depends on, with those added at run time."""
    graph = cluster.graph
    groups = Groups({name: members_of(graph, name) for name in graph.groups})
    groups_by_host = {host: profile.groups for profile in cluster.profiles for host in profile.hosts}
    declared = {name: set(hosts) for name, hosts in groups.items()}
    for host in list(groups["all"]):
        for name in sorted(groups_by_host[host]):
            if host not in declared.get(name, ()):
                groups.setdefault(name, []).append(host)
    return groups


def hosts_matching(pattern: str, groups: Groups) -> Any:
    """What the lookup `inventory_hostnames` gives."""
    if "~" in pattern:
        return Term("hosts by regular expression", pattern, groups)
    return selected_by(pattern, groups)
