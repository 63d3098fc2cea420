"""Look again for what an upgrade asked for once, and `check` does not repeat."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from migrator.catalog import history
from migrator.catalog.release import EVERY_RULE
from migrator.catalog.rules import ACTION_REQUIRED, RemoveVariables, RenameGroups
from migrator.effective.estate import Estate
from migrator.plan.draft import Draft
from migrator.plan.findings import CANNOT_EDIT, Finding
from migrator.upgrade.context import Context
from migrator.upgrade.leftovers import borrowed_name_findings, leftover_findings
from migrator.upgrade.old_names import OldGroup, OldVariable
from migrator.upgrade.operations import OPERATIONS


def actions_of_rules(estate: Estate, ids: Collection[str], refused: Collection[str]) -> Iterator[Finding]:
    """What these rules still require, and which edits still cannot be made, of those with the `refused` sources."""
    for past, rule in EVERY_RULE.up_to(estate.members[0].release):
        wanted = {rule.id} if rule.id in ids and not rule.holds else set()
        if rule.source in refused:
            wanted.add(CANNOT_EDIT)
        if wanted:
            draft = Draft(estate)
            OPERATIONS[type(rule)](Context(draft, rule, past))
            yield from (item for item in draft.findings if item.rule in wanted and item.level == ACTION_REQUIRED)


def uses_of_old_names(estate: Estate, names: Collection[str]) -> Iterator[Finding]:
    """Where these variables and groups, which an upgrade took away, are still named."""
    pending = [name for name in names if name not in estate.names]
    for past, rule in reversed(list(EVERY_RULE.up_to(estate.members[0].release))):
        context = Context(Draft(estate), rule, past)
        subjects = list(rule.names) if isinstance(rule, RenameGroups) else rule.subjects
        for name in [name for name in pending if history.matches(name, subjects)]:
            pending.remove(name)
            if isinstance(rule, RenameGroups):
                old = OldGroup(name, rule.names[name])
                yield from leftover_findings(estate, old, replace(context.finding([]), action=old.advice), [])
            elif isinstance(rule, RemoveVariables):
                yield from borrowed_name_findings(estate, name, context.about_old(name))
            else:
                yield from leftover_findings(estate, OldVariable(name), context.about_old(name), [])
