"""Keep an old default whose change would disrupt a running cluster."""

from functools import partial
from typing import Any

from migrator.catalog.playbook import CLUSTER
from migrator.catalog.rules import KeepDefault
from migrator.editing import yaml_render
from migrator.effective import conditions
from migrator.effective.cohort import Cohort, HostId
from migrator.inventory.expansion import is_known
from migrator.plan.draft import Refusal
from migrator.plan.habits import Habits
from migrator.upgrade.context import Context
from migrator.upgrade.derive import assign_by_host


def keep_default(context: Context[KeepDefault]) -> None:
    rule = context.rule
    cohorts = context.cohorts(rule.when, *rule.computed.values(), names=rule.subjects)
    matching = context.where(rule.when, [cohort for cohort in cohorts if not all(map(cohort.winner, rule.subjects))])
    if not matching:
        return
    numbers = {cohort.number for cohort in matching}
    # A host of the rule's group that fails the condition must not get the value; for others it means nothing.
    barred = {host for cohort in set(cohorts) - set(matching) if context.is_addressed(cohort) for host in cohort.ids}

    def may_follow(name: str, cohort: Cohort) -> bool:
        return cohort.number in numbers and not cohort.winner(name) and barred.isdisjoint(cohort.ids)

    groups = (CLUSTER, "all") if rule.group == "all" else (rule.group, "all")
    kept: list[str] = []
    with context.change(by_hand="\n".join(yaml_render.block(rule.values)) if rule.values else ""):
        for name in rule.subjects:
            wanted: dict[HostId, Any] = {}
            for cohort in (cohort for cohort in matching if not cohort.winner(name)):
                wanted.update(dict.fromkeys(cohort.ids, _old_default(context, name, cohort)))
            related = (name.rpartition("_")[0] + "_", name.partition("_")[0] + "_", *_triggers(rule.when))
            # The values of one rule stand together, under one comment.
            habits, comment = Habits(groups, related, replaces=tuple(kept[-1:])), "" if kept else rule.comment
            assign_by_host(context, name, wanted, habits, may_follow=partial(may_follow, name), comment=comment)
            kept += [name] if wanted else []


def _triggers(condition: str) -> list[str]:
    """The variables of a condition, the last first: that is the most specific one."""
    return sorted(conditions.names_in(condition), key=conditions.spelt_out(condition).find, reverse=True)


def _old_default(context: Context[KeepDefault], name: str, cohort: Cohort) -> Any:
    if name in context.rule.values:
        return context.rule.values[name]
    value = conditions.value_of(context.rule.computed[name], cohort)
    if not is_known(value):
        raise Refusal(f"the old value of `{name}` is only known during the play", None, cohort.ids)
    return value
