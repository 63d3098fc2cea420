"""Keep an old default whose change would disrupt a running cluster."""

from functools import partial
from typing import Any

from migrator.catalog.playbook import CLUSTER
from migrator.catalog.rules import KeepDefault
from migrator.editing import yaml_render
from migrator.effective import conditions
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.provenance import Derived, derive
from migrator.inventory.expansion import is_known
from migrator.plan.habits import Habits
from migrator.plan.refusal import Refusal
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
            wanted: dict[HostId, Derived] = {}
            for cohort in (cohort for cohort in matching if not cohort.winner(name)):
                wanted.update(dict.fromkeys(cohort.ids, derive(cohort, partial(_old_default, context, name))))
            related = (name.rpartition("_")[0] + "_", name.partition("_")[0] + "_", *_triggers(rule.when))
            # The values of one rule stand together, under one comment.
            habits, comment = Habits(groups, related, replaces=tuple(kept[-1:])), "" if kept else rule.comment
            assign_by_host(context, name, wanted, habits, may_follow=partial(may_follow, name), comment=comment)
            if wanted:
                kept.append(name)
                context.draft.assume_default(name, _old_default_for_any_host(rule, name))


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


def _old_default_for_any_host(rule: KeepDefault, name: str) -> Any:
    return rule.values[name] if name in rule.values else f"{{{{ {conditions.spelt_out(rule.computed[name])} }}}}"
