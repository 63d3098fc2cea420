"""Why a value stands where it does, where that is more than one plain edit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from msgspec import Struct

from migrator.catalog.rules import INFO, WARNING
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import in_effect
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition, LayerKey
from migrator.plan.findings import Finding, quoted
from migrator.setting.request import Request
from migrator.setting.scope import Scope
from migrator.setting.widening import naming_neighbour
from migrator.syntax.names import Name
from migrator.values import same

PRECEDENCE_SOURCE = "https://docs.ansible.com/ansible/latest/inventory_guide/intro_inventory.html#how-we-merge"


class Made(Struct, frozen=True, dict=True):
    """One assignment, carried out."""

    name: Name
    before: Estate
    after: Estate
    edited: Sequence[Definition]
    """The definitions that were there before."""

    @cached_property
    def changed(self) -> list[Pair]:
        variable = self.name.variable
        found = pairs(self.before, self.after, [variable])
        return [pair for pair in found if not same(pair.old.value(variable), pair.new.value(variable))]


def placement_notes(made: Made, request: Request) -> Iterator[Finding]:
    name, variable = made.name, made.name.variable
    keys = {item.layer.key for item in made.edited}
    overridden = [pair for pair in made.changed if not _was_edited(pair, variable, keys)]
    if len(made.edited) > 1 or (made.edited and overridden):
        audiences = made.before.audiences(variable)
        for item in made.edited:
            hosts = tuple(audiences.get(item.layer.key, ()))
            state = "wins on these hosts" if hosts else "would show through"
            message = f"This definition of `{variable}` {state}, so it is edited too."
            yield Finding("definition-edited", INFO, message, variables=(variable,), hosts=hosts).at(item, *name.keys)
    cohorts = made.before.cohorts([variable]) if overridden else []
    for pair in overridden:
        yield from _override_notes(pair, request, name, cohorts)


def _was_edited(pair: Pair, variable: str, keys: set[LayerKey]) -> bool:
    return any(item.layer.key in keys for item in in_effect(pair.old, variable))


def _override_notes(pair: Pair, request: Request, name: Name, cohorts: Sequence[Cohort]) -> Iterator[Finding]:
    variable, scope = name.variable, request.scope
    old, new = pair.old.winner(variable), pair.new.winner(variable)
    if not (old and new) or old.layer.key == new.layer.key:
        return
    about = Finding("definition-overridden", INFO, "", variables=(variable,), hosts=tuple(pair.hosts)).at(old)
    if new.layer.is_for_host and scope.host is None:
        message = (
            f"This outranks every place for {scope}, and is not theirs alone to edit. So `{variable}` is written for"
            " each of these hosts, and one that joins later will not get it."
        )
        action = _for_later_hosts(old, scope, cohorts)
        yield replace(
            about, rule="set-for-each-host", level=WARNING, message=message, action=action, source=PRECEDENCE_SOURCE
        )
    elif old.layer.protection:
        message = f"This definition stays, because {old.layer.protection.value}. It no longer counts on these hosts."
        yield replace(about, level=WARNING, message=message, action="Change or remove it by hand, if nothing needs it.")
    elif not scope.is_narrowed:
        message = "This definition stays, because hosts outside the cluster get it too. A new one overrides it."
        action = "To edit it for them all, name every inventory that reads it, and give `--group all`."
        yield replace(about, message=message, action=action)
    if name.keys and not pair.old.cluster.merge and old.value:
        message = f"These hosts get a `{variable}` of their own, which repeats the entries of this one."
        yield replace(about, message=message, action="A later edit here does not reach them; `set` edits both.")


def _for_later_hosts(winner: Definition, scope: Scope, cohorts: Sequence[Cohort]) -> str:
    again = "Run this again after adding hosts."
    if not winner.layer.is_for_group:
        return again
    if scope.group is not None and scope.group != winner.layer.owner:
        parent = quoted(winner.layer.owner)
        return f"{again} Or first make {quoted(scope.group)} a child of {parent}, which it then outranks."
    advice = naming_neighbour(cohorts, winner)
    return f"{advice}, to have it edited for both. Or else: {again.lower()}" if advice else again
