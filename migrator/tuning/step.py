"""The tuning, as one step of a plan."""

from collections.abc import Sequence
from functools import partial

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import CONTROLLER, KUBELET, REPORT_FREQUENCY, UPDATE_FREQUENCY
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
from migrator.tuning.narrowing import about_sites, sites_covering, unused_option_findings
from migrator.tuning.requests import Requests, requests_for
from migrator.tuning.setting import KUBELET_HABITS, SettingTuner
from migrator.tuning.story import tuning_story
from migrator.tuning.traces import UPDATE_COMMENT, keeping_originals


def _requests(estate: Estate, options: Tuning) -> list[Requests]:
    found = []
    for site in estate.sites:
        tuning = site.target.tuning.overridden_by(options).narrowed()
        requests = requests_for(tuning, _nodes(site.cluster))
        requests.by_setting = {key: item for key, item in requests.by_setting.items() if tuning.covers(key.component)}
        found.append(requests)
    return found


def _tune(draft: Draft, options: Tuning) -> None:
    requests = _requests(draft.estate, options)
    sites = {component: sites_covering(component, draft.estate, options) for component in (KUBELET, CONTROLLER)}
    _set_update_frequency(draft, [item.update_frequency for item in requests])
    for setting in kubernetes.settings():
        asked = [item.by_setting.get(setting) for item in requests]
        SettingTuner(draft, setting, asked, sites[setting.component]).run()
    after = draft.estate
    tuned = [setting for setting in (REPORT_FREQUENCY, kubernetes.rate_limit()[0]) if sites[setting.component]]
    draft.findings += advice.locked_file_findings(after, tuned, is_edited=bool(draft.changes))
    draft.findings += about_sites(sites[KUBELET], advice.kubelet_advice(after, requests))
    draft.findings += about_sites(sites[CONTROLLER], controller_advice(draft.start, after, requests, options))
    draft.findings += unused_option_findings(after, options)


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
    with draft.change(about), keeping_originals(draft, UPDATE_FREQUENCY, UPDATE_COMMENT):
        draft.assign(
            UPDATE_FREQUENCY,
            cohorts,
            wanted,
            KUBELET_HABITS,
            may_follow=lambda cohort: not is_in(cohort.groups, CLUSTER),
            comment=UPDATE_COMMENT,
        )
