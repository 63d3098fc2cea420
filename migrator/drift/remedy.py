"""How to bring the nodes that differ into line."""

from collections.abc import Sequence

from migrator.catalog.release import parse_version
from migrator.catalog.rollout import Instruction
from migrator.drift.comparison import Outcome
from migrator.drift.expectations import VERSION
from migrator.drift.settings import KUBELET
from migrator.drift.snapshot import Node
from migrator.effective.installing import tag_for
from migrator.effective.site import Site
from migrator.effective.version_choice import spelt_for
from migrator.pipeline.remedies import cluster_wide_command
from migrator.plan.remedies import remedy_of
from migrator.reports.text import code, some
from migrator.rollout import components, upgrades


def keeping_version(site: Site, nodes: Sequence[Node]) -> str:
    """A sentence with the command that sets `kube_version` to what the cluster runs, if that is one version."""
    texts = (reading.version for node in nodes for reading in node.components.values())
    running = set(filter(None, map(parse_version, texts)))
    if len(running) != 1 or not site.pin:  # the release decides whether the version starts with a v
        return ""
    remedy = remedy_of({"kube_version": spelt_for(tag_for(site.release, site.patch), running.pop())})
    command = remedy and cluster_wide_command(site, remedy)
    return f" To set it, run {code(command)}." if command else ""


def rollout_for(site: Site, outcomes: list[Outcome], keeping: str = "") -> list[Instruction]:
    """`keeping` says how to keep the version that runs."""
    if any(outcome.differences for outcome in outcomes) and (danger := _danger(outcomes, keeping)):
        return [Instruction(f"No command is given, as a rollout would {danger}")]
    behind, kubelets, pods = [], [], set()
    for outcome in outcomes:
        unsettled = {difference.component for difference in outcome.differences if difference.name != VERSION}
        pods |= unsettled - {KUBELET}
        # An upgrade brings the kubelet's settings along, and the kubelet's own rollout would upgrade without a drain.
        if any(difference.name == VERSION for difference in outcome.differences):
            behind.append(outcome.host)
        elif KUBELET in unsettled:
            kubelets.append(outcome.host)
    steps = upgrades.versions(site, only=behind) if behind else []
    if pods:
        steps += components.control_plane(site, sorted(pods))
    if kubelets:
        steps += components.kubelets(site, only=kubelets)
    return list(dict.fromkeys(steps))


def _danger(outcomes: list[Outcome], keeping: str) -> str:
    if ahead := [outcome.host for outcome in outcomes if outcome.is_ahead]:
        return (
            f"downgrade Kubernetes on {some(map(code, ahead))}. Set `kube_version` to what the cluster runs, and run"
            f" drift again.{keeping}"
        )
    if behind := [outcome.host for outcome in outcomes if outcome.is_far_behind]:
        return (
            f"skip a minor version of Kubernetes on {some(map(code, behind))}. Upgrade to each one in turn, with"
            " `kube_version` set to it and a release of Kubespray that installs it."
        )
    return ""
