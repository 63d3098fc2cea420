"""Operations that give a host new variables in place of old ones."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from msgspec import structs

from migrator.catalog.playbook import CLUSTER
from migrator.catalog.rules import ACTION_REQUIRED, RenameVariables, ReplaceSwitch, Rule
from migrator.editing import jinja
from migrator.editing.operations import CannotEdit
from migrator.editing.references import rename_keys, rename_references
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.meaning.expansion import role_default
from migrator.effective.provenance import Derived, derive
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition
from migrator.plan.findings import all_quoted
from migrator.plan.habits import Habits
from migrator.plan.refusal import Refusal
from migrator.upgrade.context import Context
from migrator.values import MISSING, Encrypted, is_empty, is_template, mentions, same, truthy

Conversion = Callable[[Cohort], Mapping[str, Any]]


def written(cohort: Cohort, name: str, kind: type | tuple[type, ...]) -> Any:
    """The value as written, if it is of this kind, or None if it is empty. Anything else cannot be converted."""
    value = cohort.value(name)
    if is_empty(value):
        return None
    if not isinstance(value, kind):
        is_hidden = is_template(value) or isinstance(value, Encrypted)
        raise CannotEdit(f"`{name}` is {'not written out in plain' if is_hidden else 'not of the expected shape'}")
    return value


def assign_by_host(
    context: Context[Rule], name: str, wanted: Mapping[HostId, Derived], habits: Habits, **options: Any
) -> None:
    cohorts = context.estate.cohorts([name, *habits.replaces])
    pieces = [piece for cohort in cohorts for piece in _alike(cohort, wanted)]
    goals = {piece: wanted[piece.ids[0]] for piece in pieces if piece.ids[0] in wanted}
    context.draft.assign(name, pieces, goals, habits, **options)


def _alike(cohort: Cohort, wanted: Mapping[HostId, Derived]) -> list[Cohort]:
    """The cohort, split where its hosts are to get different values."""
    hosts: dict[int, list[str]] = {}
    for host in cohort.ids:
        hosts.setdefault(id(wanted.get(host)), []).append(host[1])
    return [cohort] if len(hosts) == 1 else [structs.replace(cohort, hosts=names) for names in hosts.values()]


def seen_definitions(context: Context[Rule], name: str, cohorts: Sequence[Cohort]) -> list[Definition]:
    keys = {item.layer.key for cohort in cohorts for item in cohort.definitions(name)}
    return [item for item in context.definitions(name) if item.layer.key in keys]


def convert(
    context: Context[Rule], old: Sequence[str], reads: Sequence[str], conversion: Conversion, keep: Sequence[str] = ()
) -> None:
    """Inside a change: every host that has an old variable gets the conversion's values, and the old ones go."""
    cohorts = [cohort for cohort in context.estate.cohorts([*old, *reads]) if any(cohort.winner(name) for name in old)]
    wanted: dict[str, dict[HostId, Derived]] = {}
    ours = {name for name in old if context.definitions(name)}
    for cohort in cohorts:
        place = next(filter(None, map(cohort.winner, old)))
        if place.name not in ours:
            continue
        try:
            converted = derive(cohort, conversion)
            for name, value in converted.value.items():
                if name in mentions(value):
                    raise CannotEdit(f"`{name}` would refer to itself")
                wanted.setdefault(name, {}).update(dict.fromkeys(cohort.ids, converted.part(name)))
        except CannotEdit as error:
            raise Refusal(str(error), place, cohort.ids) from None
    owners = dict.fromkeys(
        item.layer.owner for name in old for item in context.definitions(name) if item.layer.is_for_group
    )
    habits = Habits((*owners, CLUSTER, "all"), replaces=tuple(old))
    for name in reversed(wanted):  # each lands directly below the old variable
        assign_by_host(context, name, wanted[name], habits)
    retiring = [name for name in old if name not in keep]
    for name in retiring:
        refuse_while_used(context, name, seen_definitions(context, name, context.estate.cohorts([name])), retiring)
    _retire(context, retiring)


def refuse_while_used(
    context: Context[Rule], name: str, going: Sequence[Definition], together: Collection[str] = ()
) -> None:
    """Refuse to take definitions away while other variables, apart from those going `together`, refer to them."""
    if going and (users := sorted(set(context.estate.referrers([name])) - set(together))):
        verb = "refers" if len(users) == 1 else "refer"
        raise Refusal(f"{all_quoted(users)} {verb} to `{name}`", going[0], variables=users)


def _retire(context: Context[Rule], names: Sequence[str]) -> None:
    """Remove what has been converted. A definition that no host sees was not, and stays unless it is empty."""
    cohorts = context.estate.cohorts(names)
    going = []
    for name in names:
        converted = set(seen_definitions(context, name, cohorts))
        going += [item for item in context.definitions(name) if item in converted or is_empty(item.value)]
    context.draft.remove(going)


def rename(context: Context[RenameVariables]) -> None:
    for old, new in context.rule.names.items():
        if not context.rule.when:
            context.report_borrowed(old)
        if not (context.defined([old]) or context.estate.referrers([old])) or not context.applies():
            continue
        if not _report_conflicts(context, old, new):
            with context.change([old, new]):
                _rename(context, old, new)


def _is_conflict(cohort: Cohort, old: str, new: str) -> bool:
    left, right = cohort.value(old), cohort.value(new)
    if left is MISSING or right is MISSING or same(left, right) or old in mentions(right) or new in mentions(left):
        return False
    values = [cohort.expanded(old), cohort.expanded(new)]
    return not (is_known(values) and same(*values))


def _report_conflicts(context: Context[RenameVariables], old: str, new: str) -> bool:
    if context.rule.conflict != "report":
        return False
    torn = [cohort for cohort in context.estate.cohorts([old, new]) if _is_conflict(cohort, old, new)]
    message = f"{context.rule.note} Both `{old}` and `{new}` are set, to different values, so both were kept."
    action = f"Give `{new}` the value that you want, and delete `{old}`."
    context.report(context.finding([old, new], level=ACTION_REQUIRED, message=message, action=action), torn)
    return bool(torn)


def _rename(context: Context[RenameVariables], old: str, new: str) -> None:
    def conversion(cohort: Cohort) -> dict[str, Any]:
        present = cohort.value(new)
        takes_old = present is MISSING or old in mentions(present) or context.rule.conflict == "old-wins"
        return {new: cohort.value(old)} if takes_old and new not in mentions(cohort.value(old)) else {}

    def wordings(item: Definition, text: str) -> list[str]:
        options = [rename_references(text, old, new), jinja.replace_variables(text, {old: new})]
        if item.name == new and options[0] != text:
            raise Refusal(f"`{new}` would refer to itself", item)
        return [*options, rename_keys(options[0], {old: new})] if "vars" in text else options

    if context.definitions(new):
        convert(context, [old], [new], conversion, keep=[old])
        _retire(context, [old])
    else:
        context.draft.rename(context.definitions(old), new)
    context.draft.assume_default(old, role_default(new))
    context.draft.assume_default(new, role_default(new), role_default(new))
    if refusals := context.draft.reword(wordings):
        raise refusals[0]


def replace_switch(context: Context[ReplaceSwitch]) -> None:
    rule = context.rule

    def conversion(cohort: Cohort) -> dict[str, Any]:
        if not is_known(switch := cohort.expanded(rule.variables[0])):
            raise CannotEdit("its value is only known during the play")
        values = rule.if_true if truthy(switch) else rule.if_false
        return {name: value for name, value in values.items() if rule.conflict == "old-wins" or not cohort.winner(name)}

    if context.defined():
        with context.change():
            convert(context, rule.variables, [*rule.if_true, *rule.if_false], conversion)
