"""What each `op` of a rule does."""

from collections.abc import Callable, Sequence
from typing import Any

from migrator.catalog.rules import (
    ACTION_REQUIRED,
    WARNING,
    Custom,
    KeepDefault,
    MapValue,
    Move,
    Notice,
    RemoveVariables,
    RenameGroups,
    RenameKey,
    RenameVariables,
    ReplaceSwitch,
    ReplaceText,
    RewriteExpression,
    Rule,
    ToList,
)
from migrator.effective.cohort import Cohort
from migrator.effective.conditions import holds, may_hold, names_in
from migrator.plan.remedies import remedy_of, removal_of
from migrator.upgrade import derive, keeping, moving, regrouping, removal, reshape
from migrator.upgrade.context import Context
from migrator.upgrade.custom import FUNCTIONS


def notice(context: Context[Notice]) -> None:
    rule = context.rule
    if rule.when:
        if may_hold(context.estate, rule.when) and (hosts := context.where(rule.when)):
            report_notice(context, hosts)
    elif rule.holds:
        names = context.defined()
        hosts = [cohort for cohort in context.where(rule.when) if any(map(cohort.winner, names))]
        context.report(context.finding(names), hosts)
    else:
        context.report_at(
            context.finding([]), [item for name in context.defined() for item in context.definitions(name)]
        )


def report_notice(context: Context[Notice], hosts: Sequence[Cohort]) -> None:
    condition = context.rule.warn_when
    remedy = removal_of(context.rule.unset) if context.rule.unset else remedy_of(context.rule.remedy)
    if not condition:
        is_stopped = context.rule.stops_upgrade and any(cohort.site.is_bumped for cohort in hosts)
        level = ACTION_REQUIRED if is_stopped else context.rule.level
        context.report(context.finding(level=level, remedy=remedy), hosts)
        return
    ids = {host for cohort in hosts for host in cohort.ids}
    cohorts = [cohort for cohort in context.cohorts(context.rule.when, condition) if cohort.ids[0] in ids]
    warned = [cohort for cohort in cohorts if holds(condition, cohort)]
    reasons = sorted(names_in(condition) & context.estate.names)
    context.report(context.finding([*reasons, *context.finding().variables], level=WARNING, remedy=remedy), warned)
    context.report(context.finding(remedy=remedy), [cohort for cohort in cohorts if cohort not in warned])


OPERATIONS: dict[type[Rule], Callable[[Context[Any]], None]] = {
    RenameGroups: regrouping.rename_groups,
    RenameVariables: derive.rename,
    RemoveVariables: removal.remove,
    MapValue: reshape.map_value,
    ReplaceText: reshape.replace_text,
    ToList: reshape.to_list,
    RenameKey: reshape.rename_key,
    ReplaceSwitch: derive.replace_switch,
    Move: moving.move,
    KeepDefault: keeping.keep_default,
    RewriteExpression: reshape.rewrite_expression,
    Notice: notice,
    Custom: lambda context: FUNCTIONS[context.rule.function](context),
}
