"""The whole route of an upgrade."""

from collections.abc import Callable, Iterator

from msgspec import structs

from migrator.catalog.release import EVERY_RULE, Release, RuleSet, route
from migrator.catalog.rules import INFO, WARNING
from migrator.catalog.tuning import Tuning
from migrator.checks.suites import after_step, after_upgrade
from migrator.effective.estate import Estate
from migrator.errors import MigratorError, UsageError
from migrator.pipeline.circumstances import circumstances, learnt_release
from migrator.pipeline.work import checked_tuning
from migrator.plan.findings import Finding
from migrator.plan.model import Kind, Plan, Step
from migrator.upgrade.step import upgrade_step


def plan_upgrade(
    estate: Estate,
    to: Release,
    rules: RuleSet = EVERY_RULE,
    tuning: Tuning | None = None,
    sample_clone: str | None = None,
) -> Plan:
    """A step for every release on the route, even one that needs nothing, and then the tuning if it is given.

    With a clone of Kubespray, each release's step is followed by one that refreshes the sample, if that needs edits.
    """
    if sample_clone:
        steps, notes = _steps_with_sample(estate, to, rules, sample_clone)
    else:
        steps, notes = _steps(estate, to, rules), []
    plan = _concluded(estate, steps, to, rules, with_tuning=tuning is not None)
    plan = structs.replace(plan, general_findings=[*plan.general_findings, *notes])
    if tuning is None:
        return plan
    return structs.replace(plan, steps=[*plan.steps, checked_tuning(_reached(estate, steps), tuning)])


def plan_first_part(estate: Estate, to: Release, length_of: Callable[[list[Step]], int]) -> Plan:
    """As many steps of the route as `length_of` chooses, with the rest to be shown."""
    steps = _steps(estate, to, EVERY_RULE)
    whole = _concluded(estate, steps, to, EVERY_RULE)
    if (length := length_of(steps)) == len(steps):
        return whole
    first_part = _concluded(estate, steps[:length], steps[length - 1].after.sites[0].release, EVERY_RULE)
    return structs.replace(first_part, later=whole.steps[length:])


def _steps(estate: Estate, to: Release, rules: RuleSet) -> list[Step]:
    steps: list[Step] = []
    for release in route(_start(estate, to), to):
        steps.append(_checked_step(_reached(estate, steps), release, rules, steps))
    return steps


def _steps_with_sample(estate: Estate, to: Release, rules: RuleSet, clone: str) -> tuple[list[Step], list[Finding]]:
    """Also the findings that have no step. An inventory that is on the release already gets that one's sample."""
    from migrator.sample.step import Refresher

    start = _start(estate, to)
    releases = route(start, to)
    refresher = Refresher(clone, estate, [start, *releases])
    steps: list[Step] = []
    notes: list[Finding] = []
    for release in releases or [start]:
        if release > start:
            steps.append(_checked_step(_reached(estate, steps), release, rules, steps))
        sample = refresher.step(_reached(estate, steps), release)
        if sample.edits:
            steps.append(sample)
        elif steps:
            steps[-1] = steps[-1].with_findings(sample.findings)
        else:
            notes += sample.findings
    return steps, [*notes, *refresher.new_files(_reached(estate, steps))]


def _checked_step(estate: Estate, release: Release, rules: RuleSet, earlier: list[Step]) -> Step:
    step = upgrade_step(estate, release, rules)
    return step.with_findings(after_step(step, release, rules, _said(earlier)))


def _reached(estate: Estate, steps: list[Step]) -> Estate:
    return steps[-1].after if steps else estate


def _said(steps: list[Step]) -> list[Finding]:
    return [finding for step in steps for finding in step.findings]


def _concluded(estate: Estate, steps: list[Step], to: Release, rules: RuleSet, with_tuning: bool = False) -> Plan:
    """The plan of these steps, whose last upgrade has the checks against the release that they reach."""
    checked = after_upgrade(_reached(estate, steps), to, rules, _said(steps), with_tuning)
    last = next((step for step in reversed(steps) if step.kind is Kind.UPGRADE), None)
    if not last:
        return Plan(estate, steps, [*circumstances(estate), *checked], destination=to)
    steps = [step.with_findings(checked) if step is last else step for step in steps]
    return Plan(estate, steps, [*circumstances(estate), *_next_steps(estate, to)], destination=to)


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
    if to.learnt:
        yield learnt_release(to, WARNING)
    if to.provisional:
        message = (
            f"The tag of {to} has not been read. Its rules come from Kubespray's development branch and from part of"
            " its release notes, so the release may differ."
        )
        yield Finding("provisional-release", WARNING, message, "Read its release notes too.", source=to.source)
    left_alone = (pin for target in estate.targets if not target.bump for pin in target.other_pins)
    for pin in dict.fromkeys(pin for pin in left_alone if pin.release < to):
        message = f"Kubespray is pinned to {pin.release} by {pin.origin}, and no pin was moved."
        action = f"Move it along with each upgrade of the cluster, up to {to}, or run this with --bump."
        yield Finding("move-release-pin", INFO, message, action, file=pin.file, line=pin.line)
