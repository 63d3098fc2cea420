"""The whole route of an upgrade."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.catalog.kubernetes import CONTROLLER_MAPPING
from migrator.catalog.release import EVERY_RULE, Release, RuleSet, route
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.catalog.tuning import Tuning
from migrator.checks.controller import controller_flags
from migrator.checks.suites import after_step, after_upgrade
from migrator.effective.estate import Estate
from migrator.errors import MigratorError, UsageError
from migrator.pipeline.circumstances import circumstances
from migrator.pipeline.work import checked_tuning
from migrator.plan.findings import CANNOT_EDIT, Finding
from migrator.plan.model import Plan, Step
from migrator.upgrade.step import upgrade_step


def plan_upgrade(estate: Estate, to: Release, rules: RuleSet = EVERY_RULE, tuning: Tuning | None = None) -> Plan:
    """A step for every release on the route, even one that needs nothing, and then the tuning if it is given."""
    plan = _concluded(estate, _steps(estate, to, rules), to, with_tuning=tuning is not None)
    if tuning is None:
        return plan
    return replace(plan, steps=[*plan.steps, checked_tuning(plan.steps[-1].after if plan.steps else estate, tuning)])


def plan_next_upgrade(estate: Estate, to: Release) -> Plan:
    """The route up to the first release that needs edits. Releases before it bring their required actions along."""
    steps = _steps(estate, to, EVERY_RULE)
    whole = _concluded(estate, steps, to)
    for length, step in enumerate(steps[:-1], 1):
        if step.inventory_edits:
            first_part = _concluded(estate, steps[:length], step.after.sites[0].release)
            return replace(first_part, later=whole.steps[length:])
    return whole


def _steps(estate: Estate, to: Release, rules: RuleSet) -> list[Step]:
    steps = []
    broken_flags: set[tuple[str, str | None, str]] = set()
    for release in route(_start(estate, to), to):
        step = upgrade_step(estate, release, rules)
        estate = step.after
        # A flag that breaks the control plane is reported with the first release at which it does.
        urgent = (item for item in controller_flags(estate, release) if item.level == ACTION_REQUIRED)
        new = [item for item in urgent if _flag_of(item) not in broken_flags]
        broken_flags.update(map(_flag_of, new))
        steps.append(step.with_findings([*after_step(step, release), *new]))
    return steps


def _concluded(estate: Estate, steps: list[Step], to: Release, with_tuning: bool = False) -> Plan:
    """The plan of these steps, ending with the checks against the release that they reach."""
    if not steps:
        final = after_upgrade(estate, to, (), with_tuning)
        return Plan(estate, general_findings=[*circumstances(estate), *final], destination=to)
    said = [finding for step in steps for finding in step.findings]
    reported = {name for finding in said for name in finding.variables}
    broken_flags = {_flag_of(finding) for finding in said if finding.entry and CONTROLLER_MAPPING in finding.variables}
    refused = {(finding.file, finding.action) for finding in said if finding.rule == CANNOT_EDIT}
    checked = after_upgrade(steps[-1].after, to, reported, with_tuning)
    checked = [finding for finding in checked if (finding.file, finding.action) not in refused]
    last = steps[-1].with_findings(finding for finding in checked if _flag_of(finding) not in broken_flags)
    return Plan(estate, [*steps[:-1], last], [*circumstances(estate), *_next_steps(estate, to)], destination=to)


def _flag_of(finding: Finding) -> tuple[str, str | None, str]:
    """What stays the same about a flag's finding from release to release, unlike its line and versions."""
    return finding.rule, finding.file, finding.entry


def _start(estate: Estate, to: Release) -> Release:
    starts = set()
    for target in estate.targets:
        if not target.pin:
            raise UsageError(
                f"nothing says which Kubespray release {target.name} is on: give --from, or record the release in"
                " .kubespray-migrator.yml"
            )
        if target.pin.release > to:
            raise UsageError(f"{target.name} is on Kubespray {target.pin.release}, and cannot be downgraded to {to}")
        starts.add(target.pin.release)
    if len(starts) > 1:
        raise MigratorError(
            f"{estate.name} share files but are on different Kubespray releases, so no edit can suit them all. Give"
            " each its own copy, or name one at a time, which works while no shared file needs an edit"
        )
    return starts.pop()


def _next_steps(estate: Estate, to: Release) -> Iterator[Finding]:
    if to.provisional:
        message = f"The rules for {to} come from Kubespray's development branch, and the release may differ."
        yield Finding("provisional-release", WARNING, message, "Read its release notes too.", source=to.source)
    for pin in dict.fromkeys(pin for target in estate.targets for pin in target.other_pins if pin.release < to):
        message = f"Kubespray is pinned to {pin.release} by {pin.origin}, which is not ours to edit."
        action = f"Move it along with each upgrade of the cluster, up to {to}."
        yield Finding("move-release-pin", INFO, message, action, file=pin.file, line=pin.line)
