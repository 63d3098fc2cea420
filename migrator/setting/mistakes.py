"""Requests that cannot be meant, though `check` has nothing against their result."""

from migrator.catalog.identity import identity
from migrator.effective.estate import Estate
from migrator.plan.findings import quoted
from migrator.setting.entries import entry_of
from migrator.setting.request import Assignment, Rejected, Request
from migrator.setting.scope import divide
from migrator.values import is_template


def reject_mistakes(estate: Estate, request: Request) -> None:
    for assignment in request.assignments:
        if request.is_removal:
            _reject_item_of_list(estate, request, assignment)
        else:
            _reject_shared_identity(estate, request, assignment)


def _reject_item_of_list(estate: Estate, request: Request, assignment: Assignment) -> None:
    """To say that no host has it would read as if the item were gone."""
    name = assignment.name
    for cohort in divide(estate, request.scope, name.variable).inside if name.keys else ():
        holder = entry_of(cohort.expanded(name.variable), name.keys[:-1])
        if isinstance(holder, list) and holder:
            raise Rejected(f"{quoted(name)} would be in a list, which has no entries. Set it whole, without the item")


def _reject_shared_identity(estate: Estate, request: Request, assignment: Assignment) -> None:
    """Most likely --host was forgotten."""
    variable, value = assignment.name.variable, assignment.value
    if not value or is_template(value) or variable not in identity().of_hosts:
        return
    numbers = [number for cohort in divide(estate, request.scope, variable).inside for number, _ in cohort.ids]
    if len(numbers) > len(set(numbers)):
        raise Rejected(f"`{variable}` tells hosts apart, and several would get the same. Give --host, or use Jinja")
