"""Move a variable that was for one group's hosts to the general name, set for that group alone."""

import re
from collections.abc import Callable
from typing import Any

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, NODE, is_in, spellings
from migrator.catalog.rules import WARNING, Move
from migrator.editing import jinja, yaml_render
from migrator.editing.operations import CannotEdit, Excerpt
from migrator.editing.yaml_editor import excerpt
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.estate import Estate
from migrator.effective.provenance import Derived, derive
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition, Layer
from migrator.plan.draft import route_of
from migrator.plan.habits import Habits
from migrator.plan.proof import comments_around
from migrator.plan.refusal import Refusal
from migrator.upgrade.context import Context
from migrator.upgrade.derive import assign_by_host, refuse_while_used, seen_definitions, written
from migrator.values import MISSING, is_empty, is_template, leaves, mentions, same

_BROAD_GROUPS = {"all", *(name for group in (CLUSTER, NODE, CONTROL_PLANE) for name in spellings(group))}


def move(context: Context[Move]) -> None:
    for old, new in context.rule.names.items():
        if context.defined([old]) or (old in context.rule.old_defaults and context.defined([new])):
            with context.change([old, new]):
                _move(context, old, new)


def _meant_for(estate: Estate, group: str) -> Callable[[Layer], bool]:
    """Whether a layer that a host of the group sees is for such hosts alone, now and as hosts are added."""
    profiles = [profile for cluster in estate.clusters for profile in cluster.profiles]
    mixed = _BROAD_GROUPS.union(*(profile.groups for profile in profiles if not is_in(profile.groups, group)))
    return lambda layer: (
        layer.is_for_host or (layer.is_for_group and (layer.owner in spellings(group) or layer.owner not in mixed))
    )


def _move(context: Context[Move], old: str, new: str) -> None:
    rule = context.rule
    members = context.where(rule.when, context.cohorts(rule.when, names=[old, new]))
    is_meant = _meant_for(context.estate, rule.group)
    wanted: dict[HostId, Derived] = {}
    origins: dict[str, Definition] = {}

    def new_value(cohort: Cohort) -> Any:
        return _merged(cohort, old, new) if rule.merge else _moved(context, cohort, old, new, is_meant)

    for cohort in members:
        try:
            derived = derive(cohort, new_value)
        except CannotEdit as error:
            raise Refusal(str(error), cohort.winner(old), cohort.ids) from None
        if derived.value is not MISSING:
            wanted.update(dict.fromkeys(cohort.ids, derived))
        if origin := cohort.winner(old):
            origins[repr(derived.value)] = origin
    going = seen_definitions(context, old, members)
    if rule.merge:
        refuse_while_used(context, old, going)
    elif context.estate.referrers([old]):
        going, origins = [], {}
    _carry_over(context, old, new, wanted, going, is_meant, _excerpts(origins))


def _carry_over(
    context: Context[Move],
    old: str,
    new: str,
    wanted: dict[HostId, Derived],
    going: list[Definition],
    is_meant: Callable[[Layer], bool],
    excerpts: Callable[[Any], Excerpt | None],
) -> None:
    """Give the hosts their values under the new name, and remove the definitions that are going."""
    rule, draft, before = context.rule, context.draft, context.estate
    cohorts = before.cohorts([old, new])
    # A definition that stands in the right place is renamed there, unless a host that must not change would see it.
    others = (cohort for cohort in cohorts if not all(host in wanted for host in cohort.ids))
    exposed = {layer.key for cohort in others for layer in cohort.layers}
    in_place = [
        item
        for item in going
        if is_meant(item.layer) and item.layer.key not in exposed
        if new not in item.layer.values and new not in mentions(item.value) and not is_empty(item.value)
    ]
    draft.rename(in_place, new)
    # Always a definition of the group's own: it is how a second run knows that the value was moved.
    groups = (rule.group, *(item.layer.owner for item in going if item.layer.is_for_group))
    habits = Habits(groups, (new.partition("_")[0] + "_",), insists=not rule.merge, allows=is_meant)
    assign_by_host(context, new, wanted, habits, excerpt=excerpts)
    keys = {item.layer.key for item in going}
    left = [item for item in context.definitions(old) if item.layer.key in keys]
    had, has = comments_around(before, context.estate)
    draft.remove(left, moved=frozenset(has - had))
    draft.expect(new, {host: cohort.value(new) for cohort in cohorts for host in cohort.ids})
    draft.expect(new, {host: derived.value for host, derived in wanted.items()})


def _moved(context: Context[Move], cohort: Cohort, old: str, new: str, is_meant: Callable[[Layer], bool]) -> Any:
    value, present = cohort.value(old), cohort.winner(new)
    if new in mentions(value):
        if not is_known(value := cohort.expanded(old)):
            raise CannotEdit(f"`{old}` refers to `{new}`")
        return value
    default = context.rule.old_defaults.get(old, MISSING)
    if value is not MISSING or not present or default is MISSING or same(present.value, default):
        return value
    if is_meant(present.layer):
        message = (
            f"{context.rule.note} This `{new}` is set for control plane hosts alone, so it stays, and they now use it."
        )
        context.report(
            context.finding([new], level=WARNING, message=message, action="Check that they should."), [cohort]
        )
        return MISSING
    return default


def _merged(cohort: Cohort, old: str, new: str) -> Any:
    addition = cohort.value(old)
    if is_empty(addition):
        return MISSING
    if is_empty(cohort.value(new)) and new not in mentions(addition):
        return addition
    addition = written(cohort, old, (dict, list))
    if isinstance(addition, dict) and is_template(cohort.value(new)) and all(map(_is_literal, leaves(addition))):
        return jinja.append_filter(cohort.value(new), f"combine({addition!r})")
    general = written(cohort, new, dict if isinstance(addition, dict) else list)
    if new in mentions(addition):
        raise CannotEdit(f"`{old}` refers to `{new}`")
    return {**general, **addition} if isinstance(addition, dict) else [*general, *addition]


def _is_literal(leaf: Any) -> bool:
    """Whether Python spells it as Jinja does."""
    return type(leaf) in (int, bool, type(None)) or (type(leaf) is str and not re.search(r"[{}\\]", repr(leaf)))


def _excerpts(origins: dict[str, Definition]) -> Callable[[Any], Excerpt | None]:
    """Finds the author's own text for a value, from the definition that its `repr` leads to."""

    def text_of(value: Any) -> Excerpt | None:
        item = origins.get(repr(value))
        if not item or item.layer.is_ini or item.layer.protection:
            return None
        found = excerpt(item.layer.text or "", route_of(item.layer, item.name))
        return found and yaml_render.grown(found, item.value, value)

    return text_of
