"""The release note of an edit: who reads it, and which run applies it. It names variables, but never their values."""

import re
from collections.abc import Collection, Iterable, Sequence

from migrator.catalog.readers import Part
from migrator.catalog.rollout import POD_TITLES
from migrator.rollout import components
from migrator.rollout.components import listed
from migrator.rollout.needs import BY_KUBEADM, FILES, Needs, parts_of
from migrator.rollout.reach import Change

_MOST_NAMES, _MOST_READERS = 5, 4
_TITLES = {
    Part.KUBELET: "the kubelet",
    Part.API_SERVER: "the API server",
    Part.API_SERVER_FILE: "the API server",
    Part.CONTROLLER: "the controller manager",
    Part.SCHEDULER: "the scheduler",
    Part.SCHEDULER_FILE: "the scheduler",
    Part.KUBEADM: "kubeadm",
    Part.PROXY: "kube-proxy",
    Part.ETCD_POD: "etcd",
    Part.ETCD: "etcd",
    Part.RUNTIME: "the container runtime",
    Part.NETWORK: "the network plugin",
    Part.ADD_ON: "an add-on",
}


def named(names: Iterable[str]) -> str:
    plain = sorted({name if re.fullmatch(r"\w+", name) else "?" for name in names})
    shown = [f"`{name}`" for name in plain[:_MOST_NAMES]]
    return listed([*shown, f"{len(plain) - len(shown)} more"] if len(plain) > len(shown) else shown)


def of_runs(needs: Sequence[Needs]) -> list[str]:
    sentences = []
    if any(item.upgrade for item in needs):
        sentences.append(
            "A new `kube_version` is an upgrade of Kubernetes: run upgrade-cluster.yml, which drains each node in turn."
        )
    if wanting := [item for item in needs if item.kubelets]:
        sentences.append(f"The kubelet reads {_names(change for item in wanting for change in item.kubelets)}.")
        sentences.append(components.kubelet_note([item.site for item in wanting]))
    if changes := [change for item in needs for change in item.whole]:
        sentences.append(
            f"A playbook run is needed for {_names(changes)}{_read_by(changes)}: run cluster.yml, which drains nothing"
            " but restarts what it reconfigures."
        )
    if wanting := [item for item in needs if item.control_plane]:
        sentences += _of_control_plane(wanting)
    if any(item.restarts_cilium for item in needs):
        sentences.append("Then restart Cilium's pods, which Kubespray does not do.")
    if tags := sorted({tag for item in needs for tag in item.node_tags}):
        sentences.append(
            f"A playbook run is needed for {_names(change for item in needs for change in item.node_objects)}: run"
            f" cluster.yml with `--tags {','.join(tags)}`, which restarts nothing."
        )
    return sentences


def _of_control_plane(needs: Sequence[Needs]) -> list[str]:
    changes = [change for item in needs for change in item.control_plane]
    programs = list(dict.fromkeys(program for item in needs for program in item.programs))
    readers = listed(_titles(parts_of(changes) & {*BY_KUBEADM, *FILES}))
    sentences = [f"Settings of {readers} change with {_names(changes)}."]
    sentences.append(components.control_plane_note([item.site for item in needs], programs))
    if restarted := list(dict.fromkeys(POD_TITLES[program] for item in needs for program in item.to_restart)):
        sentences.append(f"Then restart {listed(restarted)} on each of those nodes, which Kubespray does not do.")
    if Part.PROXY.value in programs:
        sentences.append("Last, restart kube-proxy's pods.")
    return sentences


def _names(changes: Iterable[Change]) -> str:
    return named({change.name for change in changes})


def _titles(parts: Collection[Part]) -> list[str]:
    return list(dict.fromkeys(title for part, title in _TITLES.items() if part in parts))


def _read_by(changes: Collection[Change]) -> str:
    titles = _titles(parts_of(changes) - {*BY_KUBEADM, *FILES})
    return f" (read by {listed(titles)})" if 0 < len(titles) <= _MOST_READERS else ""
