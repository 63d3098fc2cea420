"""The instructions for what is neither a kubelet's setting nor a flag of the control plane."""

from collections.abc import Collection, Sequence

from migrator.catalog.readers import Part
from migrator.catalog.rollout import (
    CLUSTER_PLAYBOOK,
    FIRST_KEEPING_ETCD_QUORUM,
    POD_TITLES,
    UPGRADE_PLAYBOOK,
    Instruction,
)
from migrator.effective.cohort import split_hosts
from migrator.effective.site import Site
from migrator.rollout.commands import Playbooks, options
from migrator.rollout.components import NO_TAGS_ON_FLATCAR, known_release, opening, own_playbook
from migrator.rollout.limits import Limits

_RUNTIME = "container_manager"
_WHOLE_RUN = (
    "It drains nothing, but works on all of its hosts at once and restarts whatever it reconfigures, be it a kubelet,"
    " the container runtime, an API server or etcd. It also applies any other edit that was never rolled out."
    f" {UPGRADE_PLAYBOOK} takes the nodes in turn instead, and drains each."
)
_NO_QUORUM = (
    f"Before Kubespray {FIRST_KEEPING_ETCD_QUORUM}, both restart all members of an etcd outside kubeadm together, and"
    " the API is down until they are back."
)


def whole_cluster(site: Site, only: Sequence[str], parts: Collection[Part]) -> list[Instruction]:
    """Without tags."""
    release = known_release(site)
    loses_quorum = Part.ETCD in parts and (release is None or release < FIRST_KEEPING_ETCD_QUORUM)
    return _run(site, only, "", f"{_WHOLE_RUN} {_NO_QUORUM}" if loses_quorum else _WHOLE_RUN)


def node_objects(site: Site, tags: Sequence[str], only: Sequence[str]) -> list[Instruction]:
    """For the roles that set the nodes' labels and taints."""
    effect = (
        f"With these tags it marks the nodes with kubectl, and restarts and drains nothing. {NO_TAGS_ON_FLATCAR},"
        " which makes it a whole run."
    )
    if not site.target.pin and Part.TAINTS.value in tags:
        effect += " The release is unknown, and an older one taints a node only as it joins; name it to be sure."
    return _run(site, only, f"--tags {','.join(tags)}", effect)


def _run(site: Site, only: Sequence[str], tags: str, effect: str) -> list[Instruction]:
    limits = Limits(site)
    limit = limits.of_run(only)
    if command := site.target.command:
        text = f"Roll out with your own command. It must run {CLUSTER_PLAYBOOK}"
        text += f", where `{options(tags, limit)}` is enough. {effect}" if tags or limit else f". {effect}"
        text += " Run facts.yml before any `--limit`." if limit else ""
    else:
        text, command = f"Run {CLUSTER_PLAYBOOK}. {effect}", Playbooks(site).command([CLUSTER_PLAYBOOK], tags, limit)
    before = [*opening(site, limits, bool(limit), bool(tags)), *own_playbook(site, CLUSTER_PLAYBOOK)]
    return [*before, Instruction(text, (command,))]


def pod_restart(site: Site, program: str) -> Instruction:
    """The kubelet starts a stopped container of a static pod again, with its files mounted anew."""
    text = (
        f"{POD_TITLES[program].replace('the', 'The', 1)} reads its files only when it starts, and Kubespray does not"
        " restart it for them. Run this as root on each control plane node in turn, and wait until it is back:"
    )
    if any(cohort.effective(_RUNTIME) == "docker" for cohort in split_hosts(site, 0, frozenset([_RUNTIME]))):
        return Instruction(text, (f"docker ps -q --filter name=k8s_{program}_ | xargs -r docker stop",))
    return Instruction(text, (f"crictl ps -q --name '^{program}$' | xargs -r crictl stop",))


def proxy_restart() -> Instruction:
    text = "If the cluster runs kube-proxy, restart its pods, which read their settings only when they start:"
    return Instruction(text, ("kubectl -n kube-system rollout restart daemonset kube-proxy",))


def cilium_restart() -> Instruction:
    """https://docs.cilium.io/en/latest/configuration/"""
    text = (
        "Cilium reads its ConfigMap only when it starts, and Kubespray does not restart it for that. Replace its pods"
        " in turn, which may break connections that go through its proxy:"
    )
    return Instruction(text, ("kubectl -n kube-system rollout restart deployment/cilium-operator daemonset/cilium",))
