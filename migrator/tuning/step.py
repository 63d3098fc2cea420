"""The tuning, as one step of a plan."""

from collections.abc import Sequence
from functools import partial

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import REPORT_FREQUENCY, UPDATE_FREQUENCY
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.rules import INFO
from migrator.catalog.tuning import Tuning
from migrator.effective.estate import Estate
from migrator.effective.provenance import derive
from migrator.inventory.cluster import Cluster
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding
from migrator.plan.model import Step
from migrator.tuning import advice
from migrator.tuning.controller_advice import controller_advice
from migrator.tuning.requests import Requests, requests_for
from migrator.tuning.setting import KUBELET_HABITS, SettingTuner
from migrator.tuning.story import tuning_story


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
    draft.findings += controller_advice(draft.start, after, requests, options)


def tuning_step(estate: Estate, options: Tuning) -> Step:
    """Tune each site as its configuration and then the options ask, for the release that it is read for."""
    draft = Draft(estate)
    draft.in_parts(partial(_tune, options=options))
    changed = {name for change in draft.changes for name in change.variables}
    workings = list(dict.fromkeys(reason for item in _requests(estate, options) for reason in item.reasons))
    return draft.finish(tuning_story(estate, draft.estate, changed, workings))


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
