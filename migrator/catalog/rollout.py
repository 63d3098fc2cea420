"""Which playbooks and tags bring a setting to a running cluster, in each release.

tools/check-rollout holds these against the playbooks of every tag.
"""

from typing import NamedTuple

from msgspec import Struct

from migrator.catalog.playbook import FIRST_WITH_NEW_NAMES
from migrator.catalog.release import Release

# These run `kubeadm upgrade` without the configuration file, so new flags never reach the static pod.
IGNORED_FLAGS_SOURCE = "https://github.com/kubernetes-sigs/kubespray/issues/11552"
UPGRADE_SOURCE = "https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/operations/upgrades.md"
# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/ansible/ansible_collection.md
COLLECTION = "kubernetes_sigs.kubespray"
# https://github.com/kubernetes-sigs/kubespray/tree/v2.22.0/playbooks, which made it a collection too
FIRST_WITH_PLAYBOOKS_FOLDER = Release(22)
# https://github.com/kubernetes-sigs/kubespray/blob/v2.24.0/playbooks/boilerplate.yml
FIRST_WITH_BOILERPLATE = Release(24)
# https://github.com/kubernetes-sigs/kubespray/blob/v2.24.0/roles/kubernetes/node/tasks/main.yml
FIRST_WITH_KUBELET_FACTS = Release(24)
# https://github.com/kubernetes-sigs/kubespray/blob/v2.29.0/playbooks/facts.yml
FIRST_WITH_GROUPS_IN_FACTS = Release(29)
# Its upgrade_cluster.yml is the last to tag the control plane `master`, but its validation already stops at that tag.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.29.1/roles/validate_inventory/tasks/main.yml
REFUSING_ITS_OWN_TAG = Release(29)

CLUSTER_PLAYBOOK, UPGRADE_PLAYBOOK = "cluster.yml", "upgrade-cluster.yml"
# By their names in the collection, the most usual first: https://github.com/kubernetes-sigs/kubespray/tree/v2.31.0/playbooks
CONFIGURING_PLAYBOOKS = ("cluster", "upgrade_cluster", "scale", "recover_control_plane")
READING_PLAYBOOKS = ("facts", "boilerplate", "legacy_groups", "ansible_version")
OTHER_PLAYBOOKS = ("reset", "remove_node", *READING_PLAYBOOKS)
# They write the kubelet's and the control plane's settings. 2.15 has the last in place of the second.
# https://github.com/kubernetes-sigs/kubespray/tree/v2.31.0/roles/kubernetes
CONFIGURING_ROLES = ("kubernetes/node", "kubernetes/control-plane", "kubernetes/master")
KUBEADM_CONFIG = "/etc/kubernetes/kubeadm-config.yaml"
CONTROLLER_MANAGER = "kube-controller-manager"
POD_TITLES = {
    "kube-apiserver": "the API server",
    CONTROLLER_MANAGER: "the controller manager",
    "kube-scheduler": "the scheduler",
    "etcd": "etcd",
}
# https://kubernetes.io/docs/reference/setup-tools/kubeadm/kubeadm-init-phase/
_OTHER_PHASES = {"etcd": "etcd local", "kube-proxy": "addon kube-proxy"}


class Instruction(NamedTuple):
    text: str
    commands: tuple[str, ...] = ()


class PeerLookup(Struct, frozen=True):
    """A setting for which Kubespray needs every host's address, but works out only those inside `--limit`."""

    switches: tuple[str, ...]
    unless_set: str
    first: Release
    last: Release
    lists_the_cluster: bool = False
    """Whether later releases still leave hosts out, where k8s_cluster is built at run time from the limit."""


PEER_LOOKUPS = (
    # https://github.com/kubernetes-sigs/kubespray/blob/v2.29.1/roles/kubernetes/node/defaults/main.yml
    PeerLookup(("kubelet_systemd_hardening",), "kubelet_secure_addresses", Release(26), Release(29), True),
    # https://github.com/kubernetes-sigs/kubespray/blob/v2.27.1/roles/kubespray-defaults/tasks/no_proxy.yml
    PeerLookup(("http_proxy", "https_proxy"), "no_proxy", Release(26), Release(27)),
)
# A worker's nginx.conf names the control plane, whose addresses these know only inside `--limit`.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.27.1/roles/kubernetes/node/templates/loadbalancer/nginx.conf.j2
NEVER_UPGRADING_WORKERS_ALONE = (Release(26), Release(27))


def releases_ignoring_flags(release: Release | None, patch: int | None) -> str | None:
    """Words for the releases whose upgrade-cluster.yml does not apply controller flags, if the user's may be one."""
    if release is None:
        return "Kubespray 2.26 and 2.27.0"
    if release.minor == 26:
        return "Kubespray 2.26"
    return "Kubespray 2.27.0" if release.minor == 27 and not patch else None


def kubeadm_phase(program: str) -> str:
    """The command that writes the program's manifest or settings anew."""
    return "kubeadm init phase " + _OTHER_PHASES.get(program, f"control-plane {program.removeprefix('kube-')}")


def kubelet_tags(release: Release | None) -> str:
    """Before 2.24 the `kubelet` tag skips the node's facts, and so rewrites `resolvConf` and `cgroupDriver`."""
    return "--tags download,kubelet" if release and release >= FIRST_WITH_KUBELET_FACTS else "--tags download,node"


def control_plane_tags(release: Release | None) -> str:
    """The option that leaves out the drain, and as much else as the release allows."""
    if release is None or release == REFUSING_ITS_OWN_TAG:
        return "--skip-tags pre-upgrade,system-upgrade,container-engine,etcd,network,apps,post-upgrade"
    return "--tags download,control-plane" if release > REFUSING_ITS_OWN_TAG else "--tags download,master"


def facts_playbooks(release: Release | None, needs_groups: bool) -> list[str]:
    """Up to 2.28, facts.yml alone misses the hosts that only join Kubespray's groups at run time."""
    folder = "" if release and release < FIRST_WITH_PLAYBOOKS_FOLDER else "playbooks/"
    names = ["facts.yml"]
    if needs_groups and (release is None or FIRST_WITH_NEW_NAMES <= release < FIRST_WITH_GROUPS_IN_FACTS):
        names.insert(0, "legacy_groups.yml" if release and release < FIRST_WITH_BOILERPLATE else "boilerplate.yml")
    return [folder + name for name in names]


def short_name(playbook: str) -> str:
    return playbook.rpartition("/")[2].removesuffix(".yml").replace("-", "_")


def in_collection(playbook: str) -> str:
    return f"{COLLECTION}.{short_name(playbook)}"
