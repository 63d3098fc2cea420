"""Which upgrade an estate gets now: the next on its way, or the one that its pin or its inventory has missed."""

from collections.abc import Collection
from functools import partial

from msgspec import structs

from migrator.bot.branches import UPGRADE, Work, slug
from migrator.bot.pins import lagging_pin, leading_pin
from migrator.bot.standing import failed_checks, unsettled
from migrator.catalog.release import Release, route
from migrator.catalog.rules import ACTION_REQUIRED, KeepDefault
from migrator.checks.missed import Sign, signs_of_missed_edits
from migrator.effective.estate import Estate
from migrator.effective.target import Bump, Pin, Since, Target
from migrator.effective.versions import kubernetes_version
from migrator.errors import MigratorError
from migrator.pipeline.following import plan_from_pins
from migrator.pipeline.upgrading import plan_first_part, plan_upgrade
from migrator.plan.findings import Finding, all_quoted
from migrator.plan.model import Plan, Step
from migrator.project.config import FILE_NAME
from migrator.project.targets import Project

# A name that is merely no longer read, and has not been for longer than this, was forgotten rather than missed.
_RECENT_RELEASES = 3


def plan_next_upgrade(project: Project, goal: Release, branches: Collection[Work], estate: Estate) -> Plan:
    """`branches` are those that earlier runs have left."""
    pins = [target.pin for target in estate.targets if target.pin]
    if lagging := lagging_pin(estate):
        return _plan_for_the_pin(estate, lagging)
    if len(pins) < len(estate.targets):
        raise MigratorError(f"nothing says which Kubespray release it runs: give it a `release` in {FILE_NAME}")
    in_use = {pin.release for pin in pins}
    if len(in_use) == 1 and (missed := _plan_missed_edits(estate, pins[0], leading_pin(project, estate))):
        return missed
    if min(in_use) >= goal:
        return Plan(estate)
    if len(in_use) > 1:
        raise MigratorError(
            "they share files but are on different Kubespray releases: level them with"
            " `kubespray-migrator upgrade PATH`, one at a time, or give each its own copy of those files"
        )
    return plan_first_part(estate, goal, partial(_length_of_next_part, branches))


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
    bump, recorded = estate.targets[0].bump, estate.targets[0].pin
    if not (bump and recorded) or any(site.release.previous != pin.release for site in estate.members):
        return Plan(estate)
    # An earlier pull request may have raised kube_version for this release.
    behind = _starting_at(estate, pin, Bump(keeps_kubernetes=True), estate.targets[0].destination)
    return plan_upgrade(behind, recorded.release)


def pin_to_wait_for(plan: Plan) -> tuple[Release, Pin] | None:
    """The recorded release, and a pin behind it that the plan does not move."""
    target = plan.targets[0]
    starts_at_pin = target.config_entry is not None and target.pin in target.other_pins
    if starts_at_pin and target.pin and plan.destination:
        return None if plan.steps[-1].pins else (plan.destination, target.pin)
    pin = lagging_pin(plan.estate)
    return (max(site.release for site in plan.estate.members), pin) if pin else None


def _plan_missed_edits(estate: Estate, own: Pin, leading: Pin | None) -> Plan | None:
    """Up to the pin, wherever the goal is: anything less would leave an inventory that its pin rejects."""
    signs = _signs(estate, own.release)
    start = own
    if signs:
        first = min(signs, key=lambda sign: sign.release)
        place = first.finding.file and estate.targets[0].relative(first.finding.file)
        start = Pin(first.release.previous, None, place or "the inventory", first.finding.file, first.finding.line)
    goal = leading or own
    if start.release == goal.release:
        return None
    # Whoever moved the pin chose kube_version too, and over several releases no commit of ours could run as it is.
    is_bumped = estate.targets[0].bump and len(route(start.release, goal.release)) == 1
    bump = Bump(keeps_kubernetes=True) if is_bumped else None
    behind = _starting_at(estate, start, bump, goal, Since("", has_moved=True))
    plan = plan_from_pins(behind, plan_upgrade, goal.release, tuning=None)
    if not leading and len(_signs(plan.steps[-1].after, goal.release)) >= len(signs):
        return None  # only a person can make these edits, and `check` says so
    return structs.replace(plan, steps=list(map(_with_doubt_about_old_defaults, plan.steps)))


def _signs(estate: Estate, release: Release) -> list[Sign]:
    """Against a recorded release, only what keeps the inventory from running counts."""
    is_recorded = any(target.config_entry is not None for target in estate.targets)
    found = []
    for sign in signs_of_missed_edits(estate, release):
        is_recent = release.minor - sign.release.minor < _RECENT_RELEASES and not _is_past(estate, sign.release)
        is_telling = sign.finding.level == ACTION_REQUIRED or (is_recent and not is_recorded)
        if is_telling and unsettled(estate, [sign.finding]):
            found.append(sign)
    return found


def _is_past(estate: Estate, release: Release) -> bool:
    """Whether the inventory asks for a later Kubernetes than the release can run."""
    versions = (kubernetes_version(item) for item in estate.cohorts(["kube_version"]) if item.winner("kube_version"))
    return any(version and version[:2] > release.kubernetes("default")[:2] for version in versions)


def _starting_at(
    estate: Estate, start: Pin, bump: Bump | None, destination: Pin | None, since: Since | None = None
) -> Estate:
    def moved(target: Target) -> Target:
        if target.is_bystander:
            return target
        return target._replace(pin=start, bump=bump, destination=destination, since=since)

    sites = [structs.replace(site, target=moved(site.target)) for site in estate.sites]
    return Estate(sites).reread(estate.tree, start.release)


def _with_doubt_about_old_defaults(step: Step) -> Step:
    """The files do not show whether the cluster has been run with the pin since it moved."""
    assert step.release
    keeping = {rule.id for rule in step.release.rules if isinstance(rule, KeepDefault)}
    findings = []
    for change in (change for change in step.changes if change.rule in keeping):
        message = f"This keeps the default that {all_quoted(change.variables)} had before Kubespray {step.release}."
        action = f"If the cluster has run {step.release} already, it has the new one: take that edit out."
        finding = Finding("old-default-kept", ACTION_REQUIRED, message, action, change.variables, hosts=change.hosts)
        places = (item for name in change.variables for item in step.after.definitions(name))
        findings.append(finding.at(next((item for item in places if item.layer.path in change.files), None)))
    return step.with_findings(findings)
