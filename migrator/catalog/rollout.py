"""Which playbooks and tags bring a setting to a running cluster, in each release.

tools/check-rollout holds these against the playbooks of every tag.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from migrator.catalog.playbook import FIRST_WITH_NEW_NAMES
from migrator.catalog.release import Release, parse_version
from migrator.values import truthy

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
# https://github.com/kubernetes-sigs/kubespray/blob/v2.27.0/roles/etcd/handlers/main.yml
FIRST_KEEPING_ETCD_QUORUM = Release(27)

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

# `kubeadm upgrade` writes its own kube-proxy and CoreDNS wherever their ConfigMaps exist, also at the same version:
# https://github.com/kubernetes/kubernetes/blob/v1.31.0/cmd/kubeadm/app/phases/upgrade/postupgrade.go
# These tags of cluster.yml put Kubespray's back:
# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/kubeadm/tasks/main.yml
# https://github.com/kubernetes-sigs/kubespray/blob/v2.27.1/roles/kubernetes-apps/ansible/tasks/main.yml
PROXY_TAG, DNS_TAG = "kube-proxy", "coredns"
# kube-proxy's tasks only ask whether this fact differs from the local address. The task that sets it has the tag
# `facts`, which would also run parts of a dozen other roles without the tasks around them.
_DISCOVERY_FACT = "-e kubeadm_discovery_address=unused"
# https://github.com/kubernetes-sigs/kubespray/blob/v2.23.3/roles/kubernetes-apps/ansible/tasks/cleanup_dns.yml
_LAST_DELETING_COREDNS = Release(23)
# From this tag and this Kubernetes, kubeadm is told to skip CoreDNS. 2.30 installs no older Kubernetes.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.28.1/roles/kubernetes/control-plane/tasks/kubeadm-upgrade.yml
_FIRST_TAG_SKIPPING_COREDNS, _FIRST_KUBEADM_SKIPPING, _FIRST_ALWAYS_SKIPPING = (28, 1), (1, 32), Release(30)
# By network plugin, the switch that makes it stand in for kube-proxy, and the first release that takes `true` for it.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubespray_defaults/defaults/main/main.yml
_REPLACING_PROXY = {
    "kube-router": ("kube_router_run_service_proxy", Release(15)),
    "calico": ("calico_bpf_enabled", Release(18)),
    "cilium": ("cilium_kube_proxy_replacement", Release(27)),
}
ADD_ON_SETTINGS = frozenset(
    {"loadbalancer_apiserver", "loadbalancer_apiserver_localhost", "kube_apiserver_bind_address", "access_ip"}
    | {"kube_proxy_remove", "kubeadm_init_phases_skip", "kubeadm_init_phases_skip_default", "kube_network_plugin"}
    | {"dns_mode", "kube_version", *(switch for switch, _ in _REPLACING_PROXY.values())}
)
"""All that `loses_proxy_address` and `loses_coredns` look at. They take what the inventory sets, as it is written."""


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


def loses_proxy_address(values: Mapping[str, Any], release: Release | None, has_peers: bool) -> bool:
    """Whether kube-proxy uses the load balancer on its own node, and kubeadm's address is a worse one."""
    if "loadbalancer_apiserver" in values or values.get("loadbalancer_apiserver_localhost") is False:
        return False
    # An API server that is bound to one address does not answer at 127.0.0.1.
    bound = str(values.get("kube_apiserver_bind_address", "::"))
    is_local = bound in ("0.0.0.0", "::", "127.0.0.1")
    return is_local and (has_peers or "access_ip" in values) and _may_run_proxy(values, release)


def _may_run_proxy(values: Mapping[str, Any], release: Release | None) -> bool:
    if "kubeadm_init_phases_skip" in values:
        return not _skips_proxy(values["kubeadm_init_phases_skip"])
    if truthy(values.get("kube_proxy_remove")) or _skips_proxy(values.get("kubeadm_init_phases_skip_default")):
        return False
    plugin = str(values.get("kube_network_plugin", "calico"))
    if plugin not in _REPLACING_PROXY:
        return True
    switch, first = _REPLACING_PROXY[plugin]
    is_on = truthy(values.get(switch)) and release is not None and release >= first
    return not (is_on or values.get(switch) == "strict")


def _skips_proxy(phases: Any) -> bool:
    return isinstance(phases, list) and "addon/kube-proxy" in phases


def loses_coredns(values: Mapping[str, Any], release: Release | None, patch: int | None) -> bool:
    """Whether kubeadm's Deployment takes the place of Kubespray's."""
    if values.get("dns_mode") in ("manual", "none"):
        return False
    if release is None or (release.minor, patch or 0) < _FIRST_TAG_SKIPPING_COREDNS:
        return True
    if release >= _FIRST_ALWAYS_SKIPPING or "kube_version" not in values:
        return False
    version = parse_version(values["kube_version"])
    return version is None or version < _FIRST_KUBEADM_SKIPPING


def restoring_tags(tags: Sequence[str]) -> str:
    return f"--tags {','.join(tags)}" + (f" {_DISCOVERY_FACT}" if PROXY_TAG in tags else "")


def why_restored(tag: str, release: Release | None) -> str:
    if tag == PROXY_TAG:
        return (
            "kubeadm has pointed kube-proxy at a single control plane node, so point it back at each node's own load"
            " balancer. That restarts all its pods together, while their rules stay in place."
        )
    text = "kubeadm has replaced CoreDNS's Deployment with its own, so put back the one with your settings."
    if release is None or release <= _LAST_DELETING_COREDNS:
        return f"{text} Up to Kubespray {_LAST_DELETING_COREDNS} that deletes it first, and DNS is down for a moment."
    return f"{text} That replaces its pods in turn."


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
