"""What a playbook run leaves as it was, although the inventory has changed. Kubespray adds, and seldom removes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from migrator.catalog.readers import Part
from migrator.inventory.expansion import is_known
from migrator.rollout.notes import named
from migrator.rollout.reach import PROXIES, Change
from migrator.values import MISSING, truthy

# They install something on the hosts themselves, and so count as no add-on.
_HOST_SWITCHES = ("kube_vip_enabled", "ntp_enabled", "auto_renew_certificates")


def _is_on(value: Any) -> bool:
    return value is not MISSING and truthy(value)


def _goes_on(change: Change) -> bool:
    return is_known([change.old, change.new]) and _is_on(change.new) and not _is_on(change.old)


def _goes_off(change: Change) -> bool:
    return is_known([change.old, change.new]) and _is_on(change.old) and not _is_on(change.new)


def _loses(keys: Callable[[Any], set[Any]]) -> Callable[[Change], bool]:
    return lambda change: bool(keys(change.old) - keys(change.new))


def _labels(value: Any) -> set[Any]:
    return set(value) if isinstance(value, dict) else set()


def _taints(value: Any) -> set[Any]:
    """Keys with their effects. A new value overwrites the old."""
    taints = map(str, value) if isinstance(value, list) else ()
    return {(taint.split(":")[0].split("=")[0], taint.rpartition(":")[2]) for taint in taints}


def _registries(value: Any) -> set[Any]:
    mirrors = value if isinstance(value, list) else ()
    return {str(mirror.get("prefix")) for mirror in mirrors if isinstance(mirror, dict)}


def _ends_proxying(change: Change) -> bool:
    """While one of them is set, the runtime's file is written anew."""
    return Part.RUNTIME in change.parts and not any(map(change.pair.new.winner, PROXIES))


def _always(change: Change) -> bool:
    return True


class _Leftover(NamedTuple):
    names: tuple[str, ...]
    applies: Callable[[Change], bool]
    advice: str


_LEFTOVERS = (
    _Leftover(
        ("node_labels",),
        _loses(_labels),
        "Kubespray never removes a label. Take off each one that has gone with `kubectl label node NODE KEY-`.",
    ),
    _Leftover(
        ("node_taints",),
        _loses(_taints),
        "Kubespray never removes a taint. Take off each one that has gone with `kubectl taint node NODE KEY:EFFECT-`.",
    ),
    # Both: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/container-engine/containerd/tasks/main.yml
    _Leftover(
        ("containerd_registries_mirrors",),
        _loses(_registries),
        "Kubespray never removes a registry's mirrors. On each node, delete the folder of each registry that has gone"
        " from containerd's certs.d.",
    ),
    _Leftover(
        PROXIES,
        _ends_proxying,
        "Kubespray never takes the proxy away from the container runtime. On each node, delete http-proxy.conf from"
        " that service's systemd folder, reload systemd and restart the service.",
    ),
    # The kubelet writes a pod's resolv.conf once, from `clusterDNS`:
    # https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/node/templates/kubelet-config.v1beta1.yaml.j2
    _Leftover(
        ("enable_nodelocaldns", "nodelocaldns_ip"),
        _always,
        "Running pods keep their old DNS server, and lose DNS when it goes, so recreate them.",
    ),
    # https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/control-plane/tasks/kubeadm-upgrade.yml
    _Leftover(
        ("kube_proxy_remove",),
        _goes_on,
        "Kubespray does not remove a kube-proxy that runs. Once something else serves the Services, delete its"
        " DaemonSet and its ConfigMap, from which kubeadm would bring it back.",
    ),
    _Leftover(
        ("kube_proxy_remove",),
        _goes_off,
        "cluster.yml does not install kube-proxy in a running cluster, and fails without it. Before it, run `kubeadm"
        " init phase addon kube-proxy` with the cluster's configuration on a control plane node.",
    ),
)


def left_behind(changes: Sequence[Change]) -> Iterator[str]:
    for leftover in _LEFTOVERS:
        if any(change.name in leftover.names and leftover.applies(change) for change in changes):
            yield leftover.advice
    if names := {change.name for change in changes if _installs(change) and _goes_off(change)}:
        yield f"Kubespray does not uninstall what {named(names)} had installed, so remove that yourself."


def _installs(change: Change) -> bool:
    is_switch = change.name.endswith("_enabled") or change.name.startswith("enable_")
    return change.name in _HOST_SWITCHES or (is_switch and Part.ADD_ON in change.parts)
