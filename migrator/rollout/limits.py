"""Patterns for `--limit`. Ansible applies it before any play, so they use only groups that the inventory declares."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, FIRST_WITH_NEW_NAMES, NODE, is_in, spellings
from migrator.effective.site import Site

# Five batches are Kubespray's own `serial` of 20%.
MOST_BATCHES, SMALLEST_BATCH = 5, 5
_ETCD, _ROUTE_REFLECTORS = "etcd", "calico_rr"


class Waves(NamedTuple):
    first: str
    batches: list[str]


class Limits:
    def __init__(self, site: Site) -> None:
        cluster, graph = site.cluster, site.cluster.graph
        self._assumed = cluster.assumed
        self._members: dict[str, list[str]] = {}
        self._nodes: list[str] = []
        for profile in cluster.profiles:
            declared = graph.with_ancestors(graph.hosts[profile.hosts[0]].groups)
            for group in declared:
                self._members.setdefault(group, []).extend(profile.hosts)
            self._nodes += profile.hosts if is_in(profile.groups, CLUSTER) else []
        self._control_plane = {host for name in spellings(CONTROL_PLANE) for host in self._members.get(name, ())}
        is_translated = not self._control_plane.issubset(self._members.get(CONTROL_PLANE, ()))
        self.needs_control_plane = is_translated and site.release >= FIRST_WITH_NEW_NAMES
        """Kubespray renames `kube-master` only for hosts inside the limit, and its templates need all of that group."""

    @property
    def needs_run_time_groups(self) -> bool:
        """Whether some node is missing from k8s_cluster until Kubespray has added it."""
        return bool(self._assumed) or not set(self._nodes).issubset(self._members.get(CLUSTER, ()))

    @property
    def _control_plane_groups(self) -> str:
        return ",".join(self._covering(self._control_plane, spellings(CONTROL_PLANE)))

    @property
    def control_plane(self) -> str:
        """Never a part of it: its files name every peer and etcd member, by addresses that each run works out anew."""
        return self._control_plane_groups + (f",{_ETCD}" if _ETCD in self._members else "")

    def of_kubelets(self, only: Sequence[str]) -> str:
        """Empty for the whole cluster."""
        return "" if self._is_whole(only) else self._completed(_named(only))

    def of_upgrade(self, only: Sequence[str]) -> str:
        """Empty for the whole cluster."""
        if self._is_whole(only):
            return ""
        workers = [host for host in only if host not in self._control_plane]
        if self.needs_control_plane or len(workers) < len(only):
            return ",".join(filter(None, [self.control_plane, _named(workers)]))
        return _named(workers)

    def waves(self, only: Sequence[str] = ()) -> Waves:
        """One worker, the other workers in batches, and the control plane last."""
        is_whole = self._is_whole(only)
        hosts = sorted(self._nodes if is_whole else only, key=self._control_plane.__contains__)
        if self.needs_control_plane:
            first, rest = self._control_plane_groups, [host for host in hosts if host not in self._control_plane]
        elif self._assumed and is_whole:
            first, rest = f"{self._groups_of_nodes(set(hosts))[0]}[0]", hosts
        else:
            first, rest = _named(hosts[:1]), hosts[1:]
        if is_whole:
            batches = [part for group in self._groups_of_nodes(set(rest)) for part in self._slices(group)]
        else:
            size = _batch_size(len(rest))
            batches = [_named(rest[start : start + size]) for start in range(0, len(rest), size)]
        return Waves(first, [self._completed(batch) for batch in batches])

    def _is_whole(self, only: Sequence[str]) -> bool:
        return not only or set(self._nodes).issubset(only) or not self._assumed.isdisjoint(only)

    def _completed(self, pattern: str) -> str:
        return f"{self._control_plane_groups},{pattern}" if self.needs_control_plane else pattern

    def _groups_of_nodes(self, hosts: set[str]) -> list[str]:
        order = (NODE, _ROUTE_REFLECTORS, CONTROL_PLANE, CLUSTER)
        return self._covering(hosts, [name for group in order for name in spellings(group)])

    def _covering(self, hosts: set[str], groups: Sequence[str]) -> list[str]:
        """Each of the groups that has one of these hosts which no earlier one has."""
        left, found = set(hosts), []
        for group in groups:
            if not left.isdisjoint(members := self._members.get(group, ())):
                left.difference_update(members)
                found.append(group)
        return found

    def _slices(self, group: str) -> list[str]:
        """Ansible's slices include their end. The last is open, for nodes that join before the rollout."""
        if self._assumed:  # a slice past the end of a group is an error, so these overlap
            return [f"{group}[0:4]", f"{group}[0:24]", group] if group in spellings(NODE) else [group]
        total = len(self._members[group])
        size = _batch_size(total)
        *closed, last = range(0, total, size)
        return [*(f"{group}[{start}:{start + size - 1}]" for start in closed), f"{group}[{last}:]" if last else group]


def _batch_size(total: int) -> int:
    return max(math.ceil(total / MOST_BATCHES), SMALLEST_BATCH)


def _named(hosts: Sequence[str]) -> str:
    """A name that Ansible would read as a pattern is given as a regular expression."""
    return ",".join(host if re.fullmatch(r"\w[\w.-]*", host) else _exactly(host) for host in hosts)


def _exactly(host: str) -> str:
    return "~" + re.sub(r"[^\w-]", lambda found: f"\\U{ord(found[0]):08x}", host) + "$"
