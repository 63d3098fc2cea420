"""Which upgrade an estate gets now: the next on its way, or the one that its pin or its inventory has missed."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from migrator.bot.branches import UPGRADE, Work, slug
from migrator.bot.missed import plan_missed_edits
from migrator.bot.pins import lagging_pin, with_pins_in_scripts
from migrator.bot.standing import failed_checks
from migrator.catalog.release import Release
from migrator.effective.estate import Estate
from migrator.effective.target import Bump, Pin
from migrator.errors import MigratorError
from migrator.pipeline.upgrading import plan_first_part, plan_upgrade
from migrator.plan.model import Plan, Step
from migrator.project.config import FILE_NAME
from migrator.project.targets import Project


class Earlier(NamedTuple):
    """What earlier runs have done that bears on a plan."""

    branches: Collection[Work] = ()
    repeated: Collection[str] = ()
    """Inventories whose next release has been merged once already, though their pin is not on it."""


def plan_next_upgrade(project: Project, goal: Release, earlier: Earlier, estate: Estate) -> Plan:
    estate = with_pins_in_scripts(project, estate)
    if lagging := lagging_pin(estate):
        return _plan_for_the_pin(estate, lagging)
    pins = [target.pin for target in estate.targets if target.pin]
    if len(pins) < len(estate.targets):
        doubts = "; ".join(doubt for target in estate.targets for doubt in target.doubts)
        cause = (
            f"its Kubespray release is unclear ({doubts})" if doubts else "nothing says which Kubespray release it runs"
        )
        raise MigratorError(f"{cause}: give it a `release` in {FILE_NAME}")
    in_use = {pin.release for pin in pins}
    if len(in_use) == 1 and (missed := plan_missed_edits(estate, pins[0])):
        return missed
    if min(in_use) >= goal:
        return Plan(estate)
    if len(in_use) > 1:
        raise MigratorError(
            "they share files but are on different Kubespray releases: level them with"
            " `kubespray-migrator upgrade PATH`, one at a time, or give each its own copy of those files"
        )
    if any(target.name in earlier.repeated for target in estate.targets):
        estate = estate.retargeted(pins[0].release, lambda target: target._replace(bump=Bump(keeps_kubernetes=True)))
    return plan_first_part(estate, goal, partial(_length_of_next_part, earlier.branches))


def _length_of_next_part(branches: Collection[Work], steps: list[Step]) -> int:
    """A pull request passes only over releases that the inventory can run as it is."""
    targets = steps[0].before.targets
    if targets[0].bump:
        return 1
    length = next((number for number, step in enumerate(steps, 1) if step.inventory_edits), None)
    if length is None:
        return len(steps)
    release = str(steps[length - 1].release)
    if any(Work(UPGRADE, release, slug(target.name)) in branches for target in targets):
        return length  # it is proposed already, and its text says what comes first
    for number, step in enumerate(steps[: length - 1], 1):
        if failed_checks(step.after):
            return number
    return length


def _plan_for_the_pin(estate: Estate, pin: Pin) -> Plan:
    """The inventory went first. With --bump the pin follows, unless it would have to skip a release."""
    if not estate.targets[0].bump or any(site.release.previous != pin.release for site in estate.members):
        return Plan(estate)
    # An earlier pull request may have raised kube_version for this release.
    behind = estate.retargeted(pin.release, lambda target: target._replace(pin=pin, bump=Bump(keeps_kubernetes=True)))
    return plan_upgrade(behind, estate.members[0].release)


def lets_pin_follow(plan: Plan) -> bool:
    """Whether it starts at a pin that is behind the recorded release."""
    return any(target.config_entry is not None and target.pin in target.other_pins for target in plan.targets)


def pin_to_wait_for(plan: Plan) -> tuple[Release, Pin] | None:
    """The recorded release, and a pin behind it that the plan does not move."""
    if lets_pin_follow(plan) and plan.destination and (start := plan.targets[0].pin):
        return None if plan.steps[-1].pins else (plan.destination, start)
    pin = lagging_pin(plan.estate)
    return (max(site.release for site in plan.estate.members), pin) if pin else None
