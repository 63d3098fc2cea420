"""The edits that an inventory missed because its pin moved first."""

from msgspec import structs

from migrator.bot.pins import leading_pin
from migrator.bot.standing import unsettled
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, KeepDefault
from migrator.checks.ahead import ahead_of_release
from migrator.checks.missed import Sign, signs_of_missed_edits
from migrator.effective.estate import Estate
from migrator.effective.target import Bump, Pin, Since
from migrator.effective.versions import kubernetes_version
from migrator.pipeline.following import plan_from_pins
from migrator.pipeline.upgrading import plan_upgrade
from migrator.plan.findings import Finding, all_quoted
from migrator.plan.model import Plan, Step

# A name that is merely no longer read, and has not been for longer than this, was forgotten rather than missed.
_RECENT_RELEASES = 3


def plan_missed_edits(estate: Estate, own: Pin) -> Plan | None:
    """Up to the pin, wherever the goal is: anything less would leave an inventory that its pin rejects."""
    signs, leading = _signs(estate, own), leading_pin(estate)
    start, goal = own, leading or own
    if signs:
        release, finding = min(signs, key=lambda sign: sign.release)
        place = estate.targets[0].relative(finding.file) if finding.file else estate.name
        start = Pin(release.previous, None, place, finding.file, finding.line)
    if start.release == goal.release:
        return None
    # Whoever moved the pin chose kube_version too, and over several releases no commit of ours could run as it is.
    is_bumped = estate.targets[0].bump and start.release == goal.release.previous
    bump = Bump(keeps_kubernetes=True) if is_bumped else None
    since = Since("", has_moved=True)
    behind = estate.retargeted(
        start.release, lambda target: target._replace(pin=start, bump=bump, destination=goal, since=since)
    )
    plan = plan_from_pins(behind, plan_upgrade, goal.release, tuning=None)
    if not leading and len(_signs(plan.steps[-1].after, goal)) >= len(signs):
        return None  # only a person can make these edits, and `check` says so
    if signs:  # where the pin stood before is not known
        plan = plan.with_each_finding(lambda finding: None if finding.rule == "releases-skipped" else finding)
    return structs.replace(plan, steps=list(map(_with_doubt_about_old_defaults, plan.steps)))


def _signs(estate: Estate, own: Pin) -> list[Sign]:
    """Those that are more likely to come from a missed release than from one careless line."""
    is_recorded = any(target.config_entry is not None for target in estate.targets)
    found = []
    for sign in signs_of_missed_edits(estate, own.release):
        is_required, age = sign.finding.level == ACTION_REQUIRED, own.release.minor - sign.release.minor
        is_recent = age == 0 if is_recorded else age < _RECENT_RELEASES
        is_telling = (is_required and is_recent) if is_recorded else (is_required or is_recent)
        if is_telling and unsettled(estate, [sign.finding]) and not (age and _is_past(estate, own, sign.release)):
            found.append(sign)
    return found


def _is_past(estate: Estate, own: Pin, release: Release) -> bool:
    """Whether the inventory has a Kubernetes version, or forms of values, that only later releases take."""
    versions = (kubernetes_version(item) for item in estate.cohorts(["kube_version"]) if item.winner("kube_version"))
    if any(version and version[:2] > release.kubernetes("default")[:2] for version in versions):
        return True
    pin = own._replace(release=release, patch=None)
    then = estate.retargeted(release, lambda target: target._replace(pin=pin))
    return ahead_of_release(then, release, ()) is not None


def _with_doubt_about_old_defaults(step: Step) -> Step:
    """The files do not show whether the cluster has been run with the pin since it moved."""
    assert step.release
    keeping = {rule.id for rule in step.release.rules if isinstance(rule, KeepDefault)}
    findings = []
    for change in (change for change in step.changes if change.rule in keeping):
        message = f"This keeps the default that {all_quoted(change.variables)} had before Kubespray {step.release}."
        action = f"If the cluster has run {step.release} already, it has the new one: take that edit out."
        finding = Finding("old-default-kept", ACTION_REQUIRED, message, action, change.variables, hosts=change.hosts)
        findings.append(finding.at(change.first_edited(map(step.after.definitions, change.variables))))
    return step.with_findings(findings)
