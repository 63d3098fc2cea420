"""How to bring the nodes that differ into line."""

from migrator.catalog.rollout import Instruction
from migrator.drift.comparison import Outcome
from migrator.drift.expectations import VERSION
from migrator.drift.settings import KUBELET
from migrator.effective.site import Site
from migrator.reports.text import code, some
from migrator.rollout import components


def rollout_for(site: Site, outcomes: list[Outcome]) -> list[Instruction]:
    if any(outcome.differences for outcome in outcomes) and (danger := _danger(outcomes)):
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
    steps = components.versions(site, only=behind) if behind else []
    if pods:
        steps += components.control_plane(site, sorted(pods))
    if kubelets:
        steps += components.kubelets(site, only=kubelets)
    return list(dict.fromkeys(steps))


def _danger(outcomes: list[Outcome]) -> str:
    if ahead := [outcome.host for outcome in outcomes if outcome.is_ahead]:
        return (
            f"downgrade Kubernetes on {some(map(code, ahead))}. Set `kube_version` to what the cluster runs, and run"
            " drift again."
        )
    if behind := [outcome.host for outcome in outcomes if outcome.is_far_behind]:
        return (
            f"skip a minor version of Kubernetes on {some(map(code, behind))}. Upgrade to each one in turn, with"
            " `kube_version` set to it and a release of Kubespray that installs it."
        )
    return ""
