"""Remove variables that are no longer read, as far as nothing is lost by it."""

from collections.abc import Collection

from migrator.catalog import history
from migrator.catalog.rules import ACTION_REQUIRED, INFO, RemoveVariables
from migrator.effective.conditions import holds, is_for_unused_component, names_in
from migrator.inventory.layer import Definition
from migrator.upgrade.context import Context
from migrator.upgrade.leftovers import in_own_code
from migrator.upgrade.old_names import OldVariable
from migrator.values import is_empty, same

_FALSE_WORDS = ("false", "no", "off")


def remove(context: Context[RemoveVariables], only: Collection[str] | None = None) -> None:
    rule = context.rule
    names = [name for name in context.defined() if _is_retired(context, name) and (only is None or name in only)]
    if not names or not context.applies():
        return
    names = [name for name in names if not _reaches_exempt_host(context, name)]
    if rule.in_use and _is_in_use(context, names):
        return
    removable = _unreferenced(context, [name for name in names if _is_worthless(context, name)])
    if removable:
        with context.change(removable, fragile=removable):
            context.draft.remove([item for name in removable for item in context.definitions(name)])
    if only is None:
        _report_kept(context, [name for name in names if name not in removable])


def report_use(context: Context[RemoveVariables]) -> None:
    """Report a removed feature that is still switched on, and edit nothing."""
    names = [name for name in context.defined() if _is_retired(context, name)]
    if names and context.applies():
        _is_in_use(context, names)


def _reaches_exempt_host(context: Context[RemoveVariables], name: str) -> bool:
    """Hosts on which the rule's condition fails, such as those still on a removed plugin, keep their settings."""
    when = context.rule.when
    cohorts = context.cohorts(when) if when else []
    return any(
        context.is_addressed(cohort) and cohort.winner(name) and holds(when, cohort) is False for cohort in cohorts
    )


def _is_retired(context: Context[RemoveVariables], name: str) -> bool:
    """A pattern such as `aws_*` also matches names that live on."""
    return name in context.rule.variables or history.is_retired(name, context.release)


def _is_in_use(context: Context[RemoveVariables], names: list[str]) -> bool:
    if all(_is_stock(context, item) for name in names for item in context.definitions(name)):
        return False
    findings = len(context.draft.findings)
    users = context.where(context.rule.in_use)
    switches = [name for name in names if name in names_in(context.rule.in_use)]
    context.report(context.finding([*switches, *names], level=ACTION_REQUIRED), users)
    return len(context.draft.findings) > findings  # a feature that may be in use has been reported too


def _is_stock(context: Context[RemoveVariables], item: Definition) -> bool:
    return any(same(item.value, stock) for stock in context.rule.stock.get(item.name, ()))


def _holds_nothing(context: Context[RemoveVariables], item: Definition) -> bool:
    rule, value = context.rule, item.value
    if rule.any_value or _is_stock(context, item):
        return True
    return not rule.keep_empty and (is_empty(value) or (isinstance(value, str) and value.lower() in _FALSE_WORDS))


def _is_worthless(context: Context[RemoveVariables], name: str) -> bool:
    if context.rule.safety == "manual" or history.next_reader(name, context.release):
        return False
    return all(_holds_nothing(context, item) and not item.layer.protection for item in context.definitions(name))


def _is_used(context: Context[RemoveVariables], name: str, apart_from: list[str]) -> bool:
    users = set(context.estate.referrers([name])) - set(apart_from)
    return bool(users) or any(in_own_code(context.estate, OldVariable(name)))


def _unreferenced(context: Context[RemoveVariables], names: list[str]) -> list[str]:
    """Those that nothing refers to, apart from each other."""
    while needed := [name for name in names if _is_used(context, name, names)]:
        names = [name for name in names if name not in needed]
    return names


def _report_kept(context: Context[RemoveVariables], names: list[str]) -> None:
    rule = context.rule
    helpers = [name for name in names if _is_used(context, name, names)]
    action = rule.action or "Delete it once you no longer need the value."
    for group, why, is_harmless in (
        (helpers, "Left in place because your own variables or playbooks refer to it", True),
        ([name for name in names if name not in helpers], "Left in place, where it has no effect", bool(rule.in_use)),
    ):
        definitions = [item for name in group for item in context.definitions(name)]
        is_harmless = is_harmless or all(
            _holds_nothing(context, item) or is_for_unused_component(context.estate, item.name) for item in definitions
        )
        level = INFO if is_harmless and rule.level != ACTION_REQUIRED else rule.level
        message = f"{rule.note} {why}: {', '.join(f'`{name}`' for name in group)}."
        to_do = "Delete it once you no longer need the value." if rule.in_use else action
        context.report_at(context.finding([], level=level, message=message, action=to_do), definitions)
