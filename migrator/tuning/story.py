"""What there is to say about a tuning, or its removal: the title, the release note and the rollout."""

from collections.abc import Collection, Sequence
from functools import partial

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import (
    CONTROLLER,
    CONTROLLER_MAPPING,
    KUBELET,
    UPDATE_FREQUENCY,
    Component,
)
from migrator.catalog.rollout import Instruction
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.plan.model import Kind, Story
from migrator.rollout import components
from migrator.rollout.commands import own_command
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
_SUBJECTS = {KUBELET: "kubelet status reports", CONTROLLER: "controller concurrency"}
_REASONS = {KUBELET: KUBELET_REASON, CONTROLLER: CONTROLLER_REASON}
_KUBELETS_CHANGE = "The inventory changes how often kubelets report their status."
_CONTROLLERS_CHANGE = "The inventory changes kube-controller-manager flags."
REMOVAL_REASON = "This takes out the tuning variables, and the entries that passed them on to Kubernetes."
NOTHING_TO_ROLL_OUT = "The tuning variables change, but no component gets another value, so nothing needs rolling out."


def tuning_story(
    before: Estate, after: Estate, changed: Collection[str], workings: Sequence[str] = (), is_removal: bool = False
) -> Story:
    """`changed` has the edited variables."""
    edited = [component for component in _SUBJECTS if not _names_of(component).isdisjoint(changed)]
    kubelets, controllers = (affected_hosts(before, after, component) for component in (KUBELET, CONTROLLER))
    steps = [step for site, hosts in kubelets.items() for step in components.kubelets(site, hosts)]
    steps += [step for site in controllers for step in components.control_plane(site)]
    notes = [_KUBELETS_CHANGE, components.kubelet_note(list(kubelets))] if kubelets else []
    notes += [_CONTROLLERS_CHANGE, components.control_plane_note(list(controllers))] if controllers else []
    if sites := list({**kubelets, **controllers}):
        steps += [components.confirmation(sites), _way_back(before, sites, edited, changed, is_removal)]
    saved = advice.status_writes(before.without_repeats()) - advice.status_writes(after.without_repeats())
    return Story(
        Kind.TUNING,
        title=_title(edited, is_removal),
        note=" ".join(notes) or (NOTHING_TO_ROLL_OUT if changed else ""),
        deadline="rolling the tuning out",
        values=partial(tuned_values, before, after, changed),
        reasons=[REMOVAL_REASON] if is_removal and changed else [_REASONS[component] for component in edited],
        workings=workings,
        rollout=list(dict.fromkeys(steps)),
        is_urgent=bool(steps),  # it does nothing until someone rolls it out
        estimates=_estimates(saved),
        figures={"status_writes_saved_per_minute": round(saved, 1)},
    )


def _title(edited: Sequence[Component], is_removal: bool) -> str:
    if is_removal:
        return f"Remove the {edited[0].name}'s tuning" if len(edited) == 1 else "Remove the tuning"
    return f"Tune {' and '.join(_SUBJECTS[component] for component in edited) or 'the cluster'}"


def _variables_of(component: Component) -> set[str]:
    return {setting.variable for setting in kubernetes.settings() if setting.component is component}


def _names_of(component: Component) -> set[str]:
    return {*_variables_of(component), component.mapping, *([UPDATE_FREQUENCY] if component is KUBELET else [])}


def _way_back(
    before: Estate, sites: Sequence[Site], edited: Sequence[Component], changed: Collection[str], is_removal: bool
) -> Instruction:
    """`--remove` is the way back only from a first tuning: it would take an earlier one along."""
    text = components.WAY_BACK
    was_tuned = any(not _variables_of(component).isdisjoint(before.names) for component in edited)
    if is_removal or was_tuned or UPDATE_FREQUENCY in changed:
        return Instruction(text)
    narrowing = [f"--component {edited[0].name.replace(' ', '-')}"] if len(edited) == 1 else []
    commands = tuple(own_command(site, "tune", "--remove", *narrowing, "--write") for site in sites)
    return Instruction(f"{text} This takes the tuning out, also after later edits:", commands)


def _estimates(writes_saved: float) -> list[str]:
    if abs(writes_saved) < 0.5:
        return []
    amount = f"{abs(writes_saved):,.0f} {'fewer' if writes_saved > 0 else 'more'}"
    return [f"About {amount} node status writes a minute (an estimate; Lease writes remain)."]
