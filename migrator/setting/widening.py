"""What to do about a definition that is in the way, and that speaks for hosts outside the scope too."""

from collections.abc import Iterable

from migrator.effective.cohort import Cohort
from migrator.inventory.layer import Definition
from migrator.plan.findings import quoted


def readers(cohorts: Iterable[Cohort], item: Definition) -> list[Cohort]:
    def reads_it(cohort: Cohort) -> bool:
        return any(other.layer.key == item.layer.key for other in cohort.definitions(item.name))

    return list(filter(reads_it, cohorts))


def naming_neighbour(cohorts: Iterable[Cohort], item: Definition) -> str | None:
    """The way out, if an inventory that was not named reads it."""
    targets = (cohort.site.target for cohort in readers(cohorts, item))
    names = {target.name for target in targets if target.is_bystander}
    return f"Name {quoted(min(names))} as well, which reads this file too" if names else None


def way_out(cohorts: Iterable[Cohort], item: Definition) -> str:
    """A sentence without its full stop."""
    if advice := naming_neighbour(cohorts, item):
        return advice
    if item.layer.is_for_host:  # a range in a hosts file, or a linked file
        return "Give these hosts a line or file of their own, since others read this one too"
    if item.layer.is_for_group:
        return f"Change it for all who see it, with {quoted(f'--group {item.layer.owner}')}"
    return "Move this definition into `group_vars/all` and run this again, or change it for all with `--group all`"
