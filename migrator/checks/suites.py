"""Which checks run when: all for `check`, those that can stop a run after each release, and the rest at the end."""

from collections.abc import Collection, Iterator, Sequence

from migrator.catalog.release import EVERY_RULE, Release, RuleSet
from migrator.catalog.rules import INFO
from migrator.checks import (
    assertions,
    booleans,
    controller,
    formats,
    kubelet,
    lasting,
    layout,
    lifecycle,
    names,
    spelling,
    tuning,
    values,
    versions,
)
from migrator.checks.repeats import not_yet_said
from migrator.checks.unwritten import changed_defaults
from migrator.effective.estate import Estate
from migrator.plan.findings import Finding, merge_findings
from migrator.plan.model import Step


def _obstacles(estate: Estate, release: Release, rules: RuleSet) -> Iterator[Finding]:
    """What depends on the release, and may stop its playbooks or a component."""
    yield from lasting.lasting_conditions(estate, release, rules)
    yield from controller.controller_flags(estate, release)
    yield from lifecycle.refused_settings(estate, release)
    yield from assertions.failed_assertions(estate, release)
    yield from values.wrong_values(estate, release)
    yield from booleans.boolean_strings(estate, release)


def _others(estate: Estate, release: Release, exempt: Collection[str]) -> Iterator[Finding]:
    yield from names.unread_variables(estate, release, exempt)
    yield from spelling.near_misses(estate, release, exempt)
    yield from names.undefined_references(estate, release, exempt)
    yield from layout.forced_group_names(estate)
    yield from layout.skipped_hosts(estate)
    yield from kubelet.kubelet_keys(estate)
    yield from kubelet.durations(estate)
    yield from layout.replaced_mappings(estate, release)
    yield from layout.duplicate_keys(estate)
    yield from layout.unread_files(estate)
    yield from formats.outdated_formats(estate, release)


def all_checks(estate: Estate, release: Release, fork_names: Collection[str]) -> list[Finding]:
    found = [
        *_obstacles(estate, release, EVERY_RULE),
        *versions.version_findings(estate, release),
        *_others(estate, release, fork_names),
        *tuning.unwired_tuning(estate),
        *lifecycle.next_minor_notes(estate, release),
    ]
    return merge_findings(not_yet_said(found, []))


def after_step(step: Step, release: Release, rules: RuleSet, said: Sequence[Finding]) -> list[Finding]:
    """What stands in the way of one release on an upgrade's route, and did not stand in the way of an earlier one."""
    reported = {name for finding in step.findings for name in finding.variables}
    obstacles = [finding for finding in _obstacles(step.after, release, rules) if finding.level != INFO]
    dropped = names.dropped_variables(step.after, release, reported)
    pins = list(versions.version_findings(step.after, release))
    return [
        *(changed_defaults(step.after, release) if release.learnt else ()),
        *pins,
        *not_yet_said([*dropped, *obstacles], [*said, *step.findings, *pins]),
    ]


def after_upgrade(
    estate: Estate, release: Release, rules: RuleSet, said: Sequence[Finding], with_tuning: bool
) -> list[Finding]:
    """The rest of the checks, at the end of the route. Versions were checked at each step."""
    reported = {name for finding in said for name in finding.variables}
    found = [
        *_obstacles(estate, release, rules),
        *_others(estate, release, reported),
        *(() if with_tuning else tuning.unwired_tuning(estate)),
    ]
    return merge_findings(not_yet_said(found, said))
