"""What there is to say about a tuning, or its removal: the title, the release note and the rollout."""

from collections.abc import Collection, Sequence
from functools import partial

from migrator.catalog import kubernetes, rollout
from migrator.catalog.kubernetes import (
    CONTROLLER,
    CONTROLLER_MAPPING,
    KUBELET,
    KUBELET_MAPPING,
    REPORT_FREQUENCY,
    UPDATE_FREQUENCY,
)
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.plan.model import Kind, Story
from migrator.rollout import components
from migrator.tuning import advice
from migrator.tuning.effects import affected_hosts
from migrator.tuning.rows import tuned_values

KUBELET_REASON = (
    "Kubespray always sets the kubelet's status update frequency, and an unset report frequency follows it, so every"
    " idle node writes its status every 10 s instead of every 5 minutes. Failed nodes are noticed just as fast"
    f" afterwards, because that rests on the node's Lease. See {kubernetes.KUBELET_SOURCE}"
)
CONTROLLER_REASON = (
    "Kubespray has no variables for the controller manager's workers and API rate limit, which clusters with"
    f" thousands of CronJobs outgrow. Ours take effect through `{CONTROLLER_MAPPING}`."
)


def tuning_story(
    before: Estate, after: Estate, changed: Collection[str], workings: Sequence[str] = (), is_removal: bool = False
) -> Story:
    """`changed` has the edited variables."""
    for_kubelet = {KUBELET_MAPPING, UPDATE_FREQUENCY, REPORT_FREQUENCY.variable}
    subjects, reasons = [], []
    if set(changed) & for_kubelet:
        subjects.append("kubelet status reports")
        reasons.append(KUBELET_REASON)
    if set(changed) - for_kubelet:
        subjects.append("controller concurrency")
        reasons.append(CONTROLLER_REASON)
    kubelets = [after.sites[number] for number in affected_hosts(before, after, KUBELET)]
    controllers = [after.sites[number] for number in affected_hosts(before, after, CONTROLLER)]
    instructions = [item for site in kubelets for item in components.kubelets(site)]
    instructions += [item for site in controllers for item in components.control_plane(site)]
    notes = [_kubelet_note(kubelets)] if kubelets else []
    notes += [_controller_note(controllers)] if controllers else []
    saved = advice.status_writes(before) - advice.status_writes(after)
    return Story(
        Kind.TUNING,
        title=f"{'Untune' if is_removal else 'Tune'} {' and '.join(subjects) or 'the cluster'}",
        note=" ".join(notes),
        deadline="rolling the tuning out",
        values=partial(tuned_values, before, after, changed),
        reasons=[] if is_removal else reasons,
        workings=workings,
        rollout=list(dict.fromkeys(instructions)),
        is_urgent=bool(instructions),  # it does nothing until someone rolls it out
        estimates=_estimates(saved),
        figures={"status_writes_saved_per_minute": round(saved, 1)},
    )


def _estimates(writes_saved: float) -> list[str]:
    if abs(writes_saved) < 0.5:
        return []
    amount = f"{abs(writes_saved):,.0f} {'fewer' if writes_saved > 0 else 'more'}"
    return [f"About {amount} node status writes a minute (an estimate; Lease writes remain)."]


def _kubelet_note(sites: Sequence[Site]) -> str:
    releases = [site.release if site.target.pin else None for site in sites]
    tags = " or ".join(dict.fromkeys(f"`--tags {rollout.kubelet_tags(release)}`" for release in releases))
    return (
        f"The inventory changes how often kubelets report their status. Run cluster.yml with {tags} to apply it,"
        " which restarts the kubelets."
    )


def _controller_note(sites: Sequence[Site]) -> str:
    note = (
        "The inventory sets kube-controller-manager flags. Run upgrade-cluster.yml on the control plane; plain"
        " cluster.yml does not apply them."
    )
    exceptions = [
        rollout.releases_ignoring_flags(site.release if site.target.pin else None, site.patch) for site in sites
    ]
    if affected := " and ".join(filter(None, dict.fromkeys(exceptions))):
        note += (
            f" On {affected}, upgrade-cluster.yml does not apply them either: follow it with `kubeadm init phase"
            " control-plane controller-manager` on each control plane node."
        )
    return note
