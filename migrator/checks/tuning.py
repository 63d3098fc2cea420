"""Our own variables, where they are set but do not take effect."""

from collections.abc import Iterator

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import Setting
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.checks.problems import Problem
from migrator.effective.cohort import Cohort
from migrator.effective.components import State, effective_entry, is_meant_for, is_read_by_checkout, names_for
from migrator.effective.estate import Estate
from migrator.inventory.expansion import is_known
from migrator.plan.findings import Finding
from migrator.values import MISSING

_RULE, _RUN_TUNE = "tuning-not-wired", "Run `kubespray-migrator tune`."


def unwired_tuning(estate: Estate) -> Iterator[Finding]:
    for setting in kubernetes.settings():
        is_set = setting.variable in estate.names
        if not is_set and not estate.referrers([setting.variable]):
            continue
        for cohort in estate.cohorts(names_for(setting)):
            if is_meant_for(setting, cohort) and (problem := _problem(setting, cohort, is_set)):
                in_order = (setting.variable, setting.mapping)
                places = [*map(cohort.winner, in_order if problem.rule != _RULE else in_order[::-1])]
                place = next(filter(None, [*places, *estate.definitions(setting.variable)]), None)
                yield problem.finding(in_order, setting.source).at(place).on([cohort])


def _problem(setting: Setting, cohort: Cohort, is_set: bool) -> Problem | None:
    name, mapping = f"`{setting.variable}`", f"`{setting.mapping}`"
    entry, value = effective_entry(setting, cohort), cohort.expanded(setting.variable)
    state = entry.state
    is_native = is_read_by_checkout(setting, cohort.site)
    if value is MISSING:
        if state is State.WIRED and not is_known(entry.value):
            message = f"{mapping} refers to {name}, which these hosts do not see, so the play would fail."
            return Problem(_RULE, ACTION_REQUIRED, message, _RUN_TUNE)
        if state is State.ABSENT and is_set:
            return Problem(_RULE, WARNING, f"{name} is set, but does not reach these hosts.", _RUN_TUNE)
        return None
    # A bad value that is wired is reported with its entry.
    if (is_native or state is not State.WIRED) and is_known(value) and (flaw := setting.problem(value)):
        return Problem("bad-value", ACTION_REQUIRED if is_native else WARNING, f"{name} {flaw}.", "Correct the value.")
    if state is State.LITERAL:
        return Problem(_RULE, INFO, f"{name} has no effect on these hosts, whose {mapping} has its own entry.", "")
    if state is State.ABSENT and not is_native:
        message = f"{name} has no effect on these hosts: Kubespray does not read it, and {mapping} does not pass it on."
        return Problem(_RULE, WARNING, message, _RUN_TUNE)
    return None
