"""Evaluate a condition from the catalog on hosts."""

from functools import cache
from typing import Any

from migrator.catalog.conditions import FAMILY_MATTERS, SHORTHANDS
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.release import format_version
from migrator.editing import jinja
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import Unknown

KUBERNETES = "kubernetes"


@cache
def spelt_out(expression: str) -> str:
    return jinja.replace_variables(f"{{{{ {expression} }}}}", SHORTHANDS)[3:-3]


@cache
def names_in(expression: str) -> frozenset[str]:
    """The variables that hosts must be grouped by before the expression is evaluated."""
    names = jinja.variables(f"{{{{ {spelt_out(expression)} }}}}") if expression else set()
    return frozenset(names | ({"kube_version"} if KUBERNETES in names else set()))


def value_of(expression: str, cohort: Cohort) -> Any:
    extra = {}
    if KUBERNETES in names_in(expression):
        version = kubernetes_version(cohort)
        extra[KUBERNETES] = format_version(version) if version else Unknown()
    return cohort.evaluate(spelt_out(expression), extra)


def holds(expression: str, cohort: Cohort) -> bool | None:
    """None where it rests on something that only the play knows. An empty condition always holds."""
    if expression in ("", "true"):
        return True
    value = value_of(expression, cohort)
    return None if isinstance(value, Unknown) else bool(value)


def is_for_unused_component(estate: Estate, name: str) -> bool:
    """Such as a Cilium setting on a Calico cluster."""
    condition = next((text for start, text in FAMILY_MATTERS.items() if name.startswith(start)), None)
    if not condition:
        return False
    members = (cohort for cohort in estate.cohorts(names_in(condition)) if is_in(cohort.groups, CLUSTER))
    return all(cohort.evaluate(spelt_out(condition), {}) is False for cohort in members)
