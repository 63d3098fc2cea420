"""Values still in a form that an earlier release changed. The upgrade rules know them all, so they are asked."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from migrator.catalog import history, other_names
from migrator.catalog.release import EVERY_RULE, Release, find_release, releases
from migrator.catalog.rules import (
    ACTION_REQUIRED,
    INFO,
    WARNING,
    Custom,
    Level,
    Move,
    RemoveVariables,
    RenameGroups,
    RenameVariables,
    ReplaceSwitch,
    Rule,
)
from migrator.editing import jinja
from migrator.effective.conditions import is_for_unused_component
from migrator.effective.estate import Estate
from migrator.inventory.expansion import Unknown
from migrator.plan.draft import Draft
from migrator.plan.findings import CANNOT_EDIT, Finding
from migrator.plan.scope import our_definitions
from migrator.project.commands import SINCE_INSTEAD, upgrade_command
from migrator.upgrade.step import apply_rules
from migrator.values import is_template


def _is_mentioned(estate: Estate, rule: Rule) -> bool:
    return bool(estate.referrers(rule.subjects)) or any(
        history.matching(estate.names, pattern) for pattern in rule.subjects
    )


def _is_told_by_the_play(estate: Estate, name: str) -> bool:
    """Whether all of the value is one expression, such as a lookup, that we cannot expand on any host."""
    values = [cohort.expanded(name) for cohort in estate.cohorts([name]) if cohort.winner(name)]
    written = [value.written if isinstance(value, Unknown) else None for value in values]
    return bool(written) and all(is_template(text) and jinja.sole_expression(str(text)) for text in written)


def retiring_rule(name: str, release: Release) -> Rule | None:
    """The last rule up to this release that retires the variable."""
    past = (rule for item in reversed(releases()) if item <= release for rule in item.rules)
    retiring = (
        rule for rule in past if isinstance(rule, RenameVariables | Move | RemoveVariables | ReplaceSwitch | Custom)
    )
    return next((rule for rule in retiring if history.matches(name, rule.subjects)), None)


def outdated_formats(estate: Estate, release: Release) -> Iterator[Finding]:
    for rule, finding in outdated(estate, release):
        yield finding if finding.action else replace(finding, action=upgrade_advice(estate, release, rule))


def upgrade_advice(estate: Estate, release: Release, rule: Rule) -> str:
    """One rule alone would quieten this check, and hide all else that its release asks for."""
    start = min([find_release(rule.release), *_missed_releases(estate, release)]).previous
    site = estate.members[0]
    goal = release if site.patch is None or site.release != release else f"{release}.{site.patch}"
    command = upgrade_command(estate.targets, start, goal)
    return (
        f"Run the whole upgrade, since more may be due: `{command}`. {SINCE_INSTEAD} If the cluster has left {start}"
        " already, do not take the old defaults that the diff keeps."
    )


@lru_cache(maxsize=2)
def _missed_releases(estate: Estate, release: Release) -> set[Release]:
    """Those whose edits the inventory lacks."""
    return {find_release(rule.release) for rule, _ in (*outdated(estate, release), *unmigrated_names(estate, release))}


def unmigrated_names(estate: Estate, release: Release) -> Iterator[tuple[Rule, str]]:
    """Variables that a rule would have given a successor. A dead one is no sign, since people leave those for years."""
    for name in sorted(estate.names.intersection(history.known_names()) - estate.referenced):
        if other_names.is_read(name, release) or not our_definitions(estate, name):
            continue
        if (rule := retiring_rule(name, release)) and not isinstance(rule, RemoveVariables):
            yield rule, name


@lru_cache(maxsize=2)
def outdated(estate: Estate, release: Release) -> list[tuple[Rule, Finding]]:
    return list(_tried_rules(estate, release))


def _tried_rules(estate: Estate, release: Release) -> Iterator[tuple[Rule, Finding]]:
    """A finding has an action only if its rule cannot make the edit."""
    for past, rule in EVERY_RULE.up_to(release):
        is_about_groups = isinstance(rule, RenameGroups)
        if not rule.checked or not (is_about_groups or _is_mentioned(estate, rule)):
            continue
        draft = Draft(estate)
        apply_rules(draft, release, [rule])
        if is_about_groups and not draft.changes:
            for refusal in (finding for finding in draft.findings if finding.rule == CANNOT_EDIT):
                yield (
                    rule,
                    replace(
                        refusal, rule="outdated-format", message=f"This predates Kubespray {past}. {refusal.message}"
                    ),
                )
        for change in draft.changes:
            names = tuple(name for name in change.variables if history.is_read(name, release))
            if not names and not is_about_groups:
                continue
            level: Level = ACTION_REQUIRED if rule.safety == "safe" else WARNING
            lead, subjects = "This predates", [name for name in names if history.matches(name, rule.subjects)]
            if subjects and all(_is_told_by_the_play(estate, name) for name in subjects):
                level, lead = WARNING, "Only the play can tell whether this predates"
            message = f"{lead} Kubespray {past}. {rule.note}"
            if names and all(is_for_unused_component(estate, name) for name in names):
                level = INFO
            finding = Finding("outdated-format", level, message, "", names, hosts=change.hosts, source=rule.source)
            yield rule, finding.at(change.first_edited(map(estate.definitions, names)))
