"""Keys that the kubelet would ignore, and durations that would stop it. Nothing upstream checks them."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from migrator.catalog import history, kubernetes
from migrator.catalog.kubernetes import KUBELET_MAPPING, NODE_MAPPING, seconds
from migrator.catalog.kubernetes_data import kubelet_data
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.checks.problems import Problem, closest, entries_of
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.sifting import examined
from migrator.inventory.expansion import is_known
from migrator.plan.findings import Finding, quoted
from migrator.values import MISSING

_GIVE_UNIT = "Give it a unit, as in 5m, 90s or 1h30m."
_LEAST_LIKENESS = 0.85


def kubelet_keys(estate: Estate) -> Iterator[Finding]:
    for name in sorted(estate.names & {KUBELET_MAPPING, NODE_MAPPING}):
        yield from examined(estate, [name], partial(_wrong_entries, name))


def _wrong_entries(name: str, cohort: Cohort) -> Iterator[Finding]:
    for key, value in entries_of(cohort, name).items() if _reaches_a_node(name, cohort) else ():
        if problem := _name_problem(key) or _value_problem(key, value):
            yield problem.in_entry(cohort, name, key, kubelet_data().source)


def _value_problem(key: Any, value: Any) -> Problem | None:
    if key not in kubelet_data().durations or not is_known(value):
        return None
    if seconds(value) is None:
        message = f"`{key}` is not a duration, so the kubelet would not start."
        return Problem("bad-value", ACTION_REQUIRED, message, _GIVE_UNIT)
    if key == kubernetes.REPORT_FREQUENCY.key and not seconds(value):
        message = f"A `{key}` of zero counts as unset, so it follows the update frequency."
        return Problem("bad-value", WARNING, message, "Use 5m.")
    return None


def _name_problem(key: Any) -> Problem | None:
    fields, rule = kubelet_data().fields, "unknown-kubelet-key"
    if key in fields:
        return None
    plain = re.sub(r"[-_]", "", str(key)).lower()
    if field := next((field for field in fields if field.lower() == plain), None):
        message = f"The kubelet ignores {quoted(key)}: its configuration file spells that `{field}`."
        return Problem(
            rule, ACTION_REQUIRED, message, f"Rename it to `{field}`, which then takes effect, or remove it."
        )
    if "-" in str(key):
        message = f"The kubelet ignores {quoted(key)}, which is spelt like a command-line flag."
        return Problem(rule, ACTION_REQUIRED, message, "Use the configuration field, or `kubelet_custom_flags`.")
    message = f"{quoted(key)} is no field of KubeletConfiguration that we know, so the kubelet ignores it."
    meant = closest(key, fields, _LEAST_LIKENESS)
    return Problem(rule, WARNING, message, f"Did you mean `{meant}`?" if meant else "Correct or remove it.")


def durations(estate: Estate) -> Iterator[Finding]:
    for name in sorted(estate.names & set(kubelet_data().kubespray_durations)):
        for cohort in estate.cohorts([name]):
            value = cohort.expanded(name)
            if value is MISSING or not is_known(value) or not _reaches_a_node(name, cohort):
                continue
            if seconds(str(value)) is None:
                message = f"`{name}` is not a duration, so the component that gets it would not start."
                finding = Finding("bad-value", ACTION_REQUIRED, message, _GIVE_UNIT, (name,))
                yield finding.at(cohort.winner(name)).on([cohort])


def _reaches_a_node(name: str, cohort: Cohort) -> bool:
    return is_in(cohort.groups, CLUSTER) and history.is_read(name, cohort.site.release)
