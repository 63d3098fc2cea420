"""Expressions that an edit would leave without a variable that they need, or going round in a circle."""

from collections.abc import Iterator
from typing import Any

from migrator.catalog.rules import WARNING
from migrator.editing import jinja
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import pairs
from migrator.effective.estate import Estate
from migrator.effective.meaning.terms import TooMuchWork, Undefined
from migrator.limits import LimitExceeded
from migrator.plan.findings import Finding, all_quoted
from migrator.plan.unread import unread_by_host
from migrator.setting.request import Rejected, Request
from migrator.setting.scope import divide
from migrator.values import is_template, leaves


def reference_findings(before: Estate, after: Estate, request: Request) -> Iterator[Finding]:
    if request.is_removal:
        _reject_lost_variable(before, after, request.variables[0])
    for assignment in request.assignments:
        variable = assignment.name.variable
        if used := _variables_in(assignment.value):
            cohorts = divide(after, request.scope, variable).inside
            _reject_circle(variable, cohorts)
            yield from _undefined_findings(after, variable, used, cohorts)


def _variables_in(value: Any) -> set[str]:
    return {name for leaf in leaves(value) if is_template(leaf) for name in jinja.variables(leaf)}


def _reject_circle(variable: str, cohorts: list[Cohort]) -> None:
    for cohort in cohorts:
        reached: set[str] = set()
        pending = _variables_in(cohort.value(variable))
        while pending:
            reached |= pending
            pending = {name for item in pending & cohort.names for name in _variables_in(cohort.value(item))} - reached
        if variable in reached:
            raise Rejected(
                f"`{variable}` would refer to itself, so the play would fail. Give it the value that you mean"
            )


class _Failing:
    """Tells on which hosts a variable cannot be expanded, if these names are as the inventory has them."""

    def __init__(self, estate: Estate, names: set[str]) -> None:
        from migrator.effective.meaning.expansion import Expansion

        self._expansion = Expansion(estate, names, {}, with_role_defaults=True)

    def __call__(self, cohort: Cohort, variable: str) -> bool:
        try:
            return isinstance(self._expansion.scope(cohort, None).variable(variable), Undefined)
        except (TooMuchWork, LimitExceeded, RecursionError):
            return False  # the proof says that it cannot tell


def _undefined_findings(estate: Estate, variable: str, used: set[str], cohorts: list[Cohort]) -> Iterator[Finding]:
    """Only a warning, since `-e` or a playbook may define it."""
    fails = _Failing(estate, used)
    for cohort in cohorts:
        unset = sorted(
            name for name in used & cohort.names if not (cohort.winner(name) or cohort.cluster.playbook.defines(name))
        )
        if unset and fails(cohort, variable) and not any(unread_by_host(cohort)):
            message = (
                f"The new `{variable}` uses {all_quoted(unset)}, which these hosts do not have, so the play would fail."
            )
            finding = Finding("undefined-reference", WARNING, message, "Correct the name, or set it too.", (variable,))
            yield finding.at(cohort.winner(variable)).on([cohort])


def _reject_lost_variable(before: Estate, after: Estate, variable: str) -> None:
    failed, fails = _Failing(before, {variable}), _Failing(after, {variable})
    for user in sorted(after.referrers([variable]), key=str):
        for pair in pairs(before, after, [user]):
            if (place := pair.old.winner(user)) and fails(pair.new, user) and not failed(pair.old, user):
                where = f"{pair.new.site.target.relative(place.layer.path)}:{place.line}"
                raise Rejected(
                    f"{where}: `{user}` needs `{variable}`, so the play would fail. Change or unset that first"
                )
