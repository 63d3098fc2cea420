"""Which runs one inventory's changes need, and on which hosts."""

from collections.abc import Collection

from msgspec import Struct

from migrator.catalog import rollout
from migrator.catalog.playbook import is_kubespray_host
from migrator.catalog.readers import Part
from migrator.catalog.rollout import Instruction
from migrator.effective.site import Site
from migrator.effective.versions import inventory_version
from migrator.rollout import components, runs
from migrator.rollout.reach import VERSION, Change, Reach, hosts_of, is_read_by_peers

STATIC_PODS = (Part.API_SERVER, Part.CONTROLLER, Part.SCHEDULER)
FILES = {Part.API_SERVER_FILE: Part.API_SERVER, Part.SCHEDULER_FILE: Part.SCHEDULER}
BY_KUBEADM = frozenset({*STATIC_PODS, Part.KUBEADM, Part.ETCD_POD, Part.PROXY})
ON_NODE_OBJECTS = (Part.LABELS, Part.TAINTS)
WITHOUT_TAGS = frozenset({Part.RUNTIME, Part.NETWORK, Part.ETCD, Part.ADD_ON, Part.OTHER})


class Needs(Struct, frozen=True):
    """For each run, the changes that are left to it. A wider run takes the place of the narrow ones that it covers."""

    site: Site
    upgrade: list[Change]
    whole: list[Change]
    control_plane: list[Change]
    kubelets: list[Change]
    node_objects: list[Change]

    @property
    def changes(self) -> list[Change]:
        return [*self.upgrade, *self.whole, *self.control_plane, *self.kubelets, *self.node_objects]

    @property
    def programs(self) -> list[str]:
        """Those whose settings kubeadm must write anew."""
        parts = parts_of(self.control_plane)
        found = [part.value for part in STATIC_PODS if part in parts or Part.KUBEADM in parts]
        found += ["etcd"] if Part.ETCD_POD in parts else []
        return found + ([Part.PROXY.value] if Part.PROXY in parts else [])

    @property
    def to_restart(self) -> list[str]:
        parts = parts_of(self.control_plane)
        return [program.value for file, program in FILES.items() if file in parts]

    @property
    def node_tags(self) -> list[str]:
        return [part.value for part in ON_NODE_OBJECTS if part in parts_of(self.node_objects)]

    def instructions(self) -> list[Instruction]:
        site = self.site
        steps = components.versions(site, hosts_of(self.upgrade)) if self.upgrade else []
        whole = runs.whole_cluster(site, self._hosts(self.whole)) if self.whole else []
        control_plane = components.control_plane(site, self.programs) if self.control_plane else []
        control_plane += [runs.pod_restart(site, program) for program in self.to_restart]
        if Part.PROXY.value in self.programs:
            # kubeadm writes its own address of the API server for kube-proxy, and cluster.yml puts Kubespray's back.
            steps += [*control_plane, *whole, runs.proxy_restart()]
        else:
            steps += [*whole, *control_plane]
        steps += components.kubelets(site, self._hosts(self.kubelets)) if self.kubelets else []
        if self.node_objects:
            steps += runs.node_objects(site, self.node_tags, self._hosts(self.node_objects))
        return steps

    def _hosts(self, changes: list[Change]) -> list[str]:
        return _hosts(self.site, changes)


def parts_of(changes: Collection[Change]) -> set[Part]:
    return {part for parts in {change.parts for change in changes} for part in parts}


def needs_of(reach: Reach) -> Needs:
    site = reach.site
    upgrade = [change for change in reach.changes if change.name == VERSION and _is_upgrade(change)]
    upgraded = set(hosts_of(upgrade))
    rest = Reach(site, [change for change in reach.changes if change.name != VERSION])

    control_plane = rest.of({*BY_KUBEADM, *FILES})
    applies_flags = not rollout.releases_ignoring_flags(components.known_release(site), site.patch)
    if applies_flags and _are_within(control_plane, upgraded):
        control_plane = []  # the new version restarts every static pod, and kube-proxy
    by_kubeadm = parts_of(control_plane)

    whole = rest.of(WITHOUT_TAGS if control_plane else {*WITHOUT_TAGS, Part.CONTROL_PLANE_HOST})
    whole = [] if _are_within(whole, upgraded) else whole
    whole += rest.of({Part.PROXY}) if Part.PROXY in by_kubeadm else []

    covered = upgraded.union(hosts_of(whole))
    is_all_covered = bool(whole) and not _hosts(site, whole)
    kubelets, node_objects = (
        [] if is_all_covered else [change for change in rest.of(parts) if not _are_within([change], covered)]
        for parts in ({Part.KUBELET}, ON_NODE_OBJECTS)
    )
    return Needs(site, upgrade, whole, control_plane, kubelets, node_objects)


def _hosts(site: Site, changes: list[Change]) -> list[str]:
    """Empty for all of them, where the files of other hosts may change too."""
    is_shared = any(is_read_by_peers(name, site) for name in {change.name for change in changes})
    return [] if is_shared or Part.PROXY in parts_of(changes) else hosts_of(changes)


def _are_within(changes: list[Change], hosts: set[str]) -> bool:
    return all(host in hosts for change in changes for _, host in change.pair.hosts)


def _is_upgrade(change: Change) -> bool:
    """Not where only the spelling changes, or the pinned tag's default is spelt out."""
    if not (change.parts and is_kubespray_host(change.pair.new.groups)):
        return False
    old, new = inventory_version(change.pair.old), inventory_version(change.pair.new)
    is_sure = change.pair.new.site.patch is not None or all(side.winner(VERSION) for side in change.pair[:2])
    return not (is_sure and old is not None and old == new)
