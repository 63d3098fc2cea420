"""Patterns for `--limit`. Ansible applies it before any play, so they use only groups that the inventory declares."""

import math
import re
from collections.abc import Sequence
from functools import cached_property

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, FIRST_WITH_NEW_NAMES, NODE, OLD_NAMES, is_in, spellings
from migrator.catalog.rollout import NEVER_UPGRADING_WORKERS_ALONE, PEER_LOOKUPS, PeerLookup
from migrator.effective.cohort import split_hosts
from migrator.effective.site import Site

# Five batches are Kubespray's own `serial` of 20%.
MOST_BATCHES, SMALLEST_BATCH = 5, 5
# More workers than this are given as slices of their group.
MOST_NAMED = 30
_ETCD, _ROUTE_REFLECTORS = "etcd", "calico_rr"


class Limits:
    def __init__(self, site: Site) -> None:
        cluster, graph = site.cluster, site.cluster.graph
        self._site, self._assumed = site, cluster.assumed
        self._members: dict[str, list[str]] = {}
        self._nodes: list[str] = []
        for profile in cluster.profiles:
            for group in graph.with_ancestors(graph.hosts[profile.hosts[0]].groups):
                self._members.setdefault(group, []).extend(profile.hosts)
            self._nodes += profile.hosts if is_in(profile.groups, CLUSTER) else []
        self._control_plane = {host for name in spellings(CONTROL_PLANE) for host in self._members.get(name, ())}

    @cached_property
    def obstacle(self) -> str | None:
        """Why Kubespray would fail, or write other files, with any limit on this inventory."""
        release = self._site.release
        for group in (CONTROL_PLANE, NODE) if release >= FIRST_WITH_NEW_NAMES else ():
            if not set(self._members.get(OLD_NAMES[group], ())).issubset(self._members.get(group, ())):
                return f"Kubespray would rename `{OLD_NAMES[group]}` only for the hosts inside it"
        for lookup in PEER_LOOKUPS:
            misses_hosts = release <= lookup.last or (lookup.lists_the_cluster and self.needs_run_time_groups)
            if release >= lookup.first and misses_hosts and (switch := self._switched_on(lookup)):
                return f"with `{switch}`, Kubespray needs the address of every host"
        return None

    def _switched_on(self, lookup: PeerLookup) -> str | None:
        for cohort in split_hosts(self._site, 0, frozenset([*lookup.switches, lookup.unless_set])):
            for name in () if cohort.winner(lookup.unless_set) else lookup.switches:
                if cohort.winner(name) and cohort.expanded(name) is not False:
                    return name
        return None

    @property
    def needs_run_time_groups(self) -> bool:
        """Whether some node is missing from k8s_cluster until Kubespray has added it."""
        return bool(self._assumed) or not set(self._nodes).issubset(self._members.get(CLUSTER, ()))

    @property
    def control_plane(self) -> str:
        """Never a part of it: its files name every peer and etcd member, by addresses that each run works out anew."""
        if self.obstacle:
            return ""
        groups = self._covering(self._control_plane, spellings(CONTROL_PLANE))
        return ",".join([*groups, _ETCD] if _ETCD in self._members else groups)

    def of_kubelets(self, only: Sequence[str]) -> str:
        """Empty for no limit."""
        return "" if self.obstacle or self._is_whole(only) else _named(only)

    def of_upgrade(self, only: Sequence[str]) -> str:
        """Empty for no limit."""
        if self.obstacle or self._is_whole(only):
            return ""
        workers = [host for host in only if host not in self._control_plane]
        if len(workers) < len(only) or self._site.release in NEVER_UPGRADING_WORKERS_ALONE:
            return ",".join(filter(None, [self.control_plane, _named(workers)]))
        return _named(workers)

    def of_run(self, only: Sequence[str]) -> str:
        """For cluster.yml. Like the control plane, etcd is never taken in part. Empty for no limit."""
        if self.obstacle or self._is_whole(only):
            return ""
        peers = self._control_plane.union(self._members.get(_ETCD, ()))
        workers = [host for host in only if host not in peers]
        needs_peers = len(workers) < len(only) or self._site.release in NEVER_UPGRADING_WORKERS_ALONE
        return ",".join(filter(None, [self.control_plane if needs_peers else "", self._shortest(workers, set(only))]))

    def _shortest(self, hosts: Sequence[str], allowed: set[str]) -> str:
        """Many hosts are given as a group that has them all, and no host but the allowed ones."""
        for group, members in self._members.items() if len(hosts) > MOST_NAMED else ():
            if allowed.issuperset(members) and set(members).issuperset(hosts):
                return _named([group])
        return _named(hosts)

    def waves(self, only: Sequence[str] = ()) -> list[str]:
        """One worker, the other workers in batches, and the control plane last."""
        is_whole = self._is_whole(only)
        first, *rest = sorted(self._nodes if is_whole else only, key=self._control_plane.__contains__)
        workers = [host for host in rest if host not in self._control_plane]
        last = [host for host in rest if host in self._control_plane]
        if is_whole and (self._assumed or len(workers) > MOST_NAMED):
            return self._waves_by_group(first, {first, *workers})
        size = max(math.ceil(len(workers) / MOST_BATCHES), SMALLEST_BATCH)
        batches = [workers[start : start + size] for start in range(0, len(workers), size)]
        return [_named(hosts) for hosts in ([first], *batches, last) if hosts]

    def _waves_by_group(self, first: str, workers: set[str]) -> list[str]:
        candidates = [name for group in (NODE, _ROUTE_REFLECTORS, CLUSTER) for name in spellings(group)]
        largest, *others = self._covering(workers, candidates)
        control_plane = self._covering(self._control_plane, spellings(CONTROL_PLANE))
        if self._assumed:  # a slice past the end of a group is an error, so these overlap
            return [f"{largest}[0]", f"{largest}[0:4]", f"{largest}[0:24]", largest, *others, *control_plane]
        batches = []
        for group in (largest, *others):
            has_control_plane = not self._control_plane.isdisjoint(self._members[group])
            exclusions = [f"!{name}" for name in control_plane if has_control_plane]
            batches += [",".join([part, *exclusions]) for part in self._slices(group)]
        return [_named([first]), *batches, *control_plane]

    def _is_whole(self, only: Sequence[str]) -> bool:
        return not only or set(self._nodes).issubset(only) or not self._assumed.isdisjoint(only)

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
        size = len(self._members[group]) // MOST_BATCHES
        if size <= SMALLEST_BATCH:
            return [group]
        *closed, last = range(0, size * MOST_BATCHES, size)
        return [*(f"{group}[{start}:{start + size - 1}]" for start in closed), f"{group}[{last}:]"]


def _named(hosts: Sequence[str]) -> str:
    """A name that Ansible would read as a pattern is given as a regular expression."""
    return ",".join(host if re.fullmatch(r"\w[\w.-]*", host) else _exactly(host) for host in hosts)


def _exactly(host: str) -> str:
    return "~" + re.sub(r"[^\w-]", lambda found: f"\\U{ord(found[0]):08x}", host) + "$"
