"""Which runs one inventory's changes need, and on which hosts."""

from collections.abc import Collection

from msgspec import Struct

from migrator.catalog import rollout
from migrator.catalog.readers import Part
from migrator.catalog.rollout import Instruction
from migrator.effective.site import Site
from migrator.effective.versions import inventory_version
from migrator.rollout import components, runs, upgrades
from migrator.rollout.reach import VERSION, Change, Reach, hosts_of, is_read_by_peers

STATIC_PODS = (Part.API_SERVER, Part.CONTROLLER, Part.SCHEDULER)
FILES = {Part.API_SERVER_FILE: Part.API_SERVER, Part.SCHEDULER_FILE: Part.SCHEDULER}
BY_KUBEADM = frozenset({*STATIC_PODS, Part.KUBEADM, Part.ETCD_POD, Part.PROXY})
ON_NODE_OBJECTS = (Part.LABELS, Part.TAINTS)
WITHOUT_TAGS = frozenset({Part.RUNTIME, Part.NETWORK, Part.ETCD, Part.ADD_ON, Part.OTHER})
_OF_IMAGES = ("_version", "_image_repo", "_image_tag")


class Needs(Struct, frozen=True):
    """For each run, the changes that it applies."""

    site: Site
    upgrade: list[Change]
    whole: list[Change]
    control_plane: list[Change]
    kubelets: list[Change]
    node_objects: list[Change]
    restarts_cilium: bool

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
        steps = upgrades.versions(site, hosts_of(self.upgrade)) if self.upgrade else []
        whole = runs.whole_cluster(site, self._hosts(self.whole), parts_of(self.whole)) if self.whole else []
        control_plane = components.control_plane(site, self.programs) if self.control_plane else []
        control_plane += [runs.pod_restart(site, program) for program in self.to_restart]
        control_plane += [runs.proxy_restart()] if Part.PROXY.value in self.programs else []
        kubelets = components.kubelets(site, self._hosts(self.kubelets)) if self.kubelets else []
        if whole:  # it would restart the kubelets all at once, and may install what a new flag points to
            steps += [*kubelets, *whole, *control_plane]
        else:
            steps += [*control_plane, *kubelets]
        if self.restarts_cilium:
            steps.append(runs.cilium_restart())
        if self.node_objects:
            steps += runs.node_objects(site, self.node_tags, self._hosts(self.node_objects))
        return steps

    def _hosts(self, changes: list[Change]) -> list[str]:
        """Empty for all of them, where the files of other hosts may change too."""
        is_shared = any(is_read_by_peers(name, self.site) for name in {change.name for change in changes})
        return [] if is_shared else hosts_of(changes)


def parts_of(changes: Collection[Change]) -> set[Part]:
    return {part for parts in {change.parts for change in changes} for part in parts}


def needs_of(reach: Reach) -> Needs:
    site = reach.site
    upgrade = [change for change in reach.changes if change.name == VERSION and _is_upgrade(change)]
    others = [change for change in reach.changes if change.name != VERSION]
    # An upgrade runs every role on its hosts, and restarts all that Kubernetes runs there.
    upgraded = set(hosts_of(upgrade))
    rest = [change for change in others if not upgraded.issuperset(host for _, host in change.pair.hosts)]
    ignores_flags = rollout.releases_ignoring_flags(components.known_release(site), site.patch)

    control_plane = _reaching(others if ignores_flags else rest, {*BY_KUBEADM, *FILES})
    whole = _reaching(rest, WITHOUT_TAGS if control_plane else {*WITHOUT_TAGS, Part.CONTROL_PLANE_HOST})
    # Tags would apply only a part of a variable that needs the whole run.
    narrow = [change for change in rest if change.parts.isdisjoint(WITHOUT_TAGS)]
    kubelets, node_objects = _reaching(narrow, {Part.KUBELET}), _reaching(narrow, ON_NODE_OBJECTS)
    if whole:
        whole, node_objects = whole + node_objects, []
    return Needs(site, upgrade, whole, control_plane, kubelets, node_objects, any(map(_configures_cilium, others)))


def _configures_cilium(change: Change) -> bool:
    """Kubespray only writes its ConfigMap. A new version or image replaces the pods anyway."""
    return Part.NETWORK in change.parts and change.name.startswith("cilium_") and not change.name.endswith(_OF_IMAGES)


def _reaching(changes: list[Change], parts: Collection[Part]) -> list[Change]:
    return [change for change in changes if not change.parts.isdisjoint(parts)]


def _is_upgrade(change: Change) -> bool:
    """Not where only the spelling changes, or the pinned tag's default is spelt out."""
    if not change.parts:
        return False
    old, new = inventory_version(change.pair.old), inventory_version(change.pair.new)
    is_sure = change.pair.new.site.patch is not None or all(side.winner(VERSION) for side in change.pair[:2])
    return not (is_sure and old is not None and old == new)
