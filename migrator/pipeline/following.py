"""The plan of the `upgrade` command, whose route may come from a pin that has moved already."""

from collections.abc import Iterator
from typing import Protocol

from msgspec import structs

from migrator.catalog.release import Release, route
from migrator.catalog.rollout import UPGRADE_SOURCE
from migrator.catalog.rules import INFO, WARNING
from migrator.catalog.tuning import Tuning
from migrator.effective.estate import Estate
from migrator.effective.target import Since
from migrator.errors import MigratorError, UsageError
from migrator.pipeline.circumstances import release_remarks
from migrator.pipeline.work import plan_tuning
from migrator.plan.findings import Finding, quoted
from migrator.plan.model import Plan
from migrator.project.commands import upgrade_command


class RoutePlanner(Protocol):
    def __call__(self, estate: Estate, *, to: Release) -> Plan: ...


def plan_from_pins(estate: Estate, plan_route: RoutePlanner, to: Release, tuning: Tuning | None) -> Plan:
    """`to` is where to go without --since."""
    moves = [target.since for target in estate.targets if target.since]
    if moves and not any(move.has_moved for move in moves):
        plan = plan_tuning(estate, tuning) if tuning else Plan(estate, general_findings=release_remarks(estate))
        return _with(plan, [_not_moved(moves[0])])
    for target in estate.targets:
        if not target.pin and target.doubts:
            raise UsageError(
                f"which Kubespray release is {target.name} on? We found that {'; '.join(target.doubts)}. Say which"
                " with --from"
            )
    if not moves:
        return plan_route(estate, to=to)
    to = _common_destination(estate)
    if all(move.is_new for move in moves):
        arrived = estate.retargeted(to, lambda target: target._replace(pin=target.destination))
        return _with(plan_route(arrived, to=to), [_is_new(estate, moves[0], to)])
    plan = plan_route(estate, to=to)
    # That the pins are ahead of the inventory is what the user has told us.
    findings = [item for item in plan.general_findings if (item.rule, item.level) != ("release-differs", INFO)]
    return _with(structs.replace(plan, general_findings=findings), list(_skipped(estate, to)))


def _with(plan: Plan, findings: list[Finding]) -> Plan:
    return structs.replace(plan, general_findings=[*plan.general_findings, *findings])


def _common_destination(estate: Estate) -> Release:
    goals = {target.destination.release if target.destination else None for target in estate.targets}
    if len(goals) > 1 or not (goal := goals.pop()):
        raise MigratorError(
            f"{estate.name} share files but are pinned to different Kubespray releases, so no edit can suit them all."
            " Move their pins together, or give each its own copy"
        )
    return goal


def _not_moved(since: Since) -> Finding:
    message = (
        f"Kubespray has not moved to another release since {quoted(since.revision)}, so there is nothing to upgrade."
    )
    return Finding("pin-unchanged", INFO, message)


def _is_new(estate: Estate, since: Since, to: Release) -> Finding:
    start = estate.members[0].release
    message = f"This inventory was added after {quoted(since.revision)}, so it was checked for {to} and not upgraded."
    action = f"If its cluster runs {start}, run `{upgrade_command(estate.targets, start, to)}`."
    return Finding("inventory-is-new", WARNING, message, action)


def _skipped(estate: Estate, to: Release) -> Iterator[Finding]:
    start, pin = estate.members[0].release, estate.targets[0].destination
    if pin and (passed := route(start, to)[:-1]):
        message = (
            f"The pin went from {start} to {to}, but no release may be skipped: the cluster must run"
            f" {', '.join(map(str, passed))} first."
        )
        command = upgrade_command(estate.targets, start, pin.version, bumps=True)
        action = (
            f"Move the pin one release at a time, or take its move back and run `{command}`, which gives each release"
            " its commit."
        )
        yield Finding("releases-skipped", WARNING, message, action, file=pin.file, line=pin.line, source=UPGRADE_SOURCE)
