"""How settings reach a running cluster. From roles/kubernetes/node and roles/kubernetes/control-plane upstream."""

from typing import NamedTuple

from migrator.catalog.playbook import CONTROL_PLANE, FIRST_WITH_NEW_NAMES, OLD_NAMES
from migrator.catalog.release import Release

# These run `kubeadm upgrade` without the configuration file, so new flags never reach the static pod.
IGNORED_FLAGS_SOURCE = "https://github.com/kubernetes-sigs/kubespray/issues/11552"
UPGRADE_SOURCE = "https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/operations/upgrades.md"
# https://github.com/kubernetes-sigs/kubespray/blob/v2.24.0/roles/kubernetes/node/tasks/main.yml
FIRST_WITH_KUBELET_FACTS = 24
_KUBEADM_CONFIG = "--config /etc/kubernetes/kubeadm-config.yaml"


class Instruction(NamedTuple):
    text: str
    commands: tuple[str, ...] = ()


def releases_ignoring_flags(release: Release | None, patch: int | None) -> str | None:
    """Words for the releases whose upgrade-cluster.yml does not apply controller flags, if the user's may be one."""
    if release is None:
        return "Kubespray 2.26 and 2.27.0"
    if release.minor == 26:
        return "Kubespray 2.26"
    return "Kubespray 2.27.0" if release.minor == 27 and not patch else None


def kubelet_tags(release: Release | None) -> str:
    """Before 2.24 the `kubelet` tag skips the node's facts, and so rewrites `resolvConf` and `cgroupDriver`."""
    return "download,kubelet" if release and release.minor >= FIRST_WITH_KUBELET_FACTS else "download,node"


def kubelet(inventory: str, release: Release | None) -> list[Instruction]:
    return [
        Instruction(
            "Roll out to the kubelets, with the Kubespray checkout and kube_version that the cluster runs. This"
            " restarts them without a drain; add --limit to try one node first.",
            (f"ansible-playbook -b {inventory} cluster.yml --tags {kubelet_tags(release)}",),
        ),
        Instruction(
            "Verify a kubelet:",
            ("kubectl get --raw /api/v1/nodes/NODE/proxy/configz | jq -r .kubeletconfig.nodeStatusReportFrequency",),
        ),
    ]


def controller(inventory: str, release: Release | None, patch: int | None) -> list[Instruction]:
    group = OLD_NAMES[CONTROL_PLANE] if release and release < FIRST_WITH_NEW_NAMES else CONTROL_PLANE
    steps = [
        Instruction(
            "Roll out to the control plane, one node at a time. Plain cluster.yml never applies controller flags.",
            (f"ansible-playbook -b {inventory} upgrade-cluster.yml --limit {group}:etcd",),
        )
    ]
    if affected := releases_ignoring_flags(release, patch):
        steps += [
            Instruction(
                f"On {affected}, upgrade-cluster.yml only writes the flags to kubeadm's configuration and does not"
                f" apply them ({IGNORED_FLAGS_SOURCE}). There, run this on each control plane node in turn, with"
                " --patches DIR if the cluster uses kubeadm patches:",
                (f"kubeadm init phase control-plane controller-manager {_KUBEADM_CONFIG}",),
            ),
            Instruction(
                "Then once, so that the next upgrade keeps the flags:",
                (f"kubeadm init phase upload-config kubeadm {_KUBEADM_CONFIG}",),
            ),
        ]
    verify = (
        "kubectl -n kube-system get pods -l component=kube-controller-manager -o yaml | grep -E 'concurrent|kube-api-'"
    )
    return [*steps, Instruction("Verify every controller manager:", (verify,))]


def upgrade(inventories: list[str], release: Release, patch: int | None) -> list[Instruction]:
    tag = release if patch is None or release.provisional else f"v{release}.{patch}"
    return [
        Instruction(
            f"Upgrade the cluster from a checkout of Kubespray {tag} (ansible-core {release.ansible_core}) before"
            " you move on to the next release. Upstream does not support skipping one.",
            tuple(f"ansible-playbook -b {inventory} upgrade-cluster.yml" for inventory in inventories),
        ),
        Instruction("Verify the nodes and the system pods:", ("kubectl get nodes", "kubectl -n kube-system get pods")),
    ]
