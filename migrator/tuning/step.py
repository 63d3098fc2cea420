"""The tuning, as one step of a plan."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from migrator.catalog import kubernetes, rollout
from migrator.catalog.kubernetes import CONTROLLER_MAPPING, KUBELET_MAPPING, REPORT_FREQUENCY, UPDATE_FREQUENCY
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.rules import INFO
from migrator.catalog.tuning import Tuning
from migrator.effective.estate import Estate
from migrator.effective.provenance import derive
from migrator.effective.site import Site
from migrator.inventory.cluster import Cluster
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding
from migrator.plan.model import Kind, Step, Story
from migrator.tuning import advice
from migrator.tuning.requests import Requests, requests_for
from migrator.tuning.rows import tuned_values
from migrator.tuning.setting import KUBELET_HABITS, SettingTuner

KUBELET_REASON = (
    "Kubespray always sets the kubelet's status update frequency, and an unset report frequency follows it, so every"
    " idle node writes its status every 10 s instead of every 5 minutes. Failed nodes are noticed just as fast"
    f" afterwards, because that rests on the node's Lease. See {kubernetes.KUBELET_SOURCE}"
)
CONTROLLER_REASON = (
    "Kubespray has no variables for the controller manager's workers and API rate limit, which clusters with"
    f" thousands of CronJobs outgrow. Ours take effect through `{CONTROLLER_MAPPING}`."
)


class Part(NamedTuple):
    """What there is to say about the kubelet, or about the controller manager."""

    subject: str
    reason: str
    note: str
    rollout: list[rollout.Instruction]


def _requests(estate: Estate, options: Tuning) -> list[Requests]:
    return [requests_for(site.target.tuning.overridden_by(options), _nodes(site.cluster)) for site in estate.sites]


def _tune(draft: Draft, options: Tuning) -> None:
    requests = _requests(draft.estate, options)
    _set_update_frequency(draft, [item.update_frequency for item in requests])
    for setting in kubernetes.settings():
        SettingTuner(draft, setting, [item.by_setting.get(setting) for item in requests]).run()
    after = draft.estate
    draft.findings += advice.locked_file_findings(after, [REPORT_FREQUENCY, kubernetes.rate_limit()[0]])
    draft.findings += advice.kubelet_advice(after, requests)
    draft.findings += advice.rate_limit_advice(after, requests)


def tuning_step(estate: Estate, options: Tuning) -> Step:
    """Tune each site as its configuration and then the options ask, for the release that it is read for."""
    draft = Draft(estate)
    draft.in_parts(partial(_tune, options=options))
    after, requests = draft.estate, _requests(estate, options)
    changed = {name for change in draft.changes for name in change.variables}
    parts = _changed_parts(estate.members, changed)
    saved = advice.status_writes(estate) - advice.status_writes(after)
    story = Story(
        Kind.TUNING,
        title=f"Tune {' and '.join(part.subject for part in parts) or 'the cluster'}",
        note=" ".join(part.note for part in parts),
        deadline="rolling the tuning out",
        values=partial(tuned_values, estate, after, changed),
        reasons=[part.reason for part in parts],
        workings=list(dict.fromkeys(reason for item in requests for reason in item.reasons)),
        rollout=list(dict.fromkeys(instruction for part in parts for instruction in part.rollout)),
        is_urgent=bool(changed),  # it does nothing until someone rolls it out
        estimates=_estimates(saved),
        figures={"status_writes_saved_per_minute": round(saved, 1)},
    )
    return draft.finish(story)


def _estimates(writes_saved: float) -> list[str]:
    if abs(writes_saved) < 0.5:
        return []
    amount = f"{abs(writes_saved):,.0f} {'fewer' if writes_saved > 0 else 'more'}"
    return [f"About {amount} node status writes a minute (an estimate; Lease writes remain)."]


def _nodes(cluster: Cluster) -> int | None:
    return None if cluster.assumed else sum(len(item.hosts) for item in cluster.profiles if is_in(item.groups, CLUSTER))


def _set_update_frequency(draft: Draft, asked: Sequence[str | None]) -> None:
    if not any(asked):
        return
    cohorts = draft.estate.cohorts([UPDATE_FREQUENCY])
    wanted = {
        cohort: derive(cohort, lambda hosts: asked[hosts.number])
        for cohort in cohorts
        if is_in(cohort.groups, CLUSTER)
        and asked[cohort.number]
        and kubernetes.seconds(cohort.expanded(UPDATE_FREQUENCY)) != kubernetes.seconds(asked[cohort.number])
    }
    about = Finding(
        "kubelet-status-update-frequency",
        INFO,
        f"Set Kubespray's own `{UPDATE_FREQUENCY}`.",
        variables=(UPDATE_FREQUENCY,),
        source=kubernetes.KUBELET_SOURCE,
        by_hand=f"{UPDATE_FREQUENCY}: {next(filter(None, asked))}",
    )
    with draft.change(about):
        draft.assign(
            UPDATE_FREQUENCY,
            cohorts,
            wanted,
            KUBELET_HABITS,
            may_follow=lambda cohort: not is_in(cohort.groups, CLUSTER),
            comment="How often a node checks its own status. A fault on a living node is noticed up to this late.",
        )


def _changed_parts(sites: Sequence[Site], changed: set[str]) -> list[Part]:
    for_kubelet = {KUBELET_MAPPING, UPDATE_FREQUENCY, REPORT_FREQUENCY.variable}
    parts = []
    if changed & for_kubelet:
        parts.append(_kubelet_part(sites))
    if changed - for_kubelet:
        parts.append(_controller_part(sites))
    return parts


def _kubelet_part(sites: Sequence[Site]) -> Part:
    releases = [site.release if site.target.pin else None for site in sites]
    tags = " or ".join(dict.fromkeys(f"`--tags {rollout.kubelet_tags(release)}`" for release in releases))
    note = (
        f"The inventory changes how often kubelets report their status. Run cluster.yml with {tags} to apply it,"
        " which restarts the kubelets."
    )
    instructions = []
    for site, release in zip(sites, releases, strict=True):
        instructions += rollout.kubelet(site.target.ansible_arguments, release)
    return Part("kubelet status reports", KUBELET_REASON, note, instructions)


def _controller_part(sites: Sequence[Site]) -> Part:
    note = (
        "The inventory sets kube-controller-manager flags. Run upgrade-cluster.yml on the control plane; plain"
        " cluster.yml does not apply them."
    )
    instructions, exceptions = [], []
    for site in sites:
        known = site.release if site.target.pin else None
        patch = site.pin.patch if site.pin else None
        instructions += rollout.controller(site.target.ansible_arguments, known, patch)
        exceptions.append(rollout.releases_ignoring_flags(known, patch))
    if affected := " and ".join(filter(None, dict.fromkeys(exceptions))):
        note += (
            f" On {affected}, upgrade-cluster.yml does not apply them either: follow it with `kubeadm init phase"
            " control-plane controller-manager` on each control plane node."
        )
    return Part("controller concurrency", CONTROLLER_REASON, note, instructions)
