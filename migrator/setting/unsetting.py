"""Leave the hosts in scope without a variable or entry, or else leave all as it is."""

from collections.abc import Sequence

from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import in_effect
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition
from migrator.plan.draft import Draft
from migrator.plan.refusal import Refusal
from migrator.setting.entries import entry_of, without_entry
from migrator.setting.scope import Division, Scope, divide
from migrator.setting.widening import readers, way_out
from migrator.syntax.names import Name
from migrator.values import MISSING, same


def unset(draft: Draft, scope: Scope, name: Name) -> list[Definition]:
    """Returns the definitions that were edited or removed."""
    division = divide(draft.estate, scope, name.variable)
    closed, found = division.closed_layers(), {}
    for cohort in division.inside:
        for item in reversed(_holders(cohort, name)):
            if item.layer.key in closed:
                raise _showing_through(division, item)
            found[item.layer.key] = item
    definitions = list(found.values())
    if not name.keys:
        draft.remove(definitions)
        return definitions
    draft.rewrite({item: without_entry(item.value, name.keys) for item in definitions})
    for cohort in divide(draft.estate, scope, name.variable).inside:
        if _has_entry(cohort, name):
            action = "Unset the entry in the variable that this refers to, or take it out of the expression."
            raise Refusal("the entry comes from Jinja", cohort.winner(name.variable), cohort.ids, action=action)
    return definitions


def _holders(cohort: Cohort, name: Name) -> Sequence[Definition]:
    """A mapping that loses an entry still hides the wider ones. A variable that goes does not."""
    if not name.keys:
        return cohort.definitions(name.variable)
    found = in_effect(cohort, name.variable)
    return [item for item in found if not same(without_entry(item.value, name.keys), item.value)]


def _has_entry(cohort: Cohort, name: Name) -> bool:
    return entry_of(cohort.expanded(name.variable), name.keys) is not MISSING


def may_have_entry(cohort: Cohort, name: Name) -> bool:
    """Whether only the play knows the mapping."""
    expanded = cohort.expanded(name.variable)
    on_the_way = (entry_of(expanded, name.keys[:length]) for length in range(len(name.keys)))
    return any(not isinstance(item, dict) and not is_known(item) for item in on_the_way)


def _showing_through(division: Division, item: Definition) -> Refusal:
    hosts = [host for cohort in readers(division.inside, item) for host in cohort.ids]
    action = f"{way_out(division.outside, item)}. Or give {division.scope} another value with `set`."
    return Refusal("this wider definition would show through", item, hosts, action=action)
