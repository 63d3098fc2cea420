"""Required actions that a proposal's own edits do not bring up, but that still hold."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from migrator.bot.checklist import Item
from migrator.bot.pins import leading_pin
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.checks.repeats import not_yet_said
from migrator.checks.revisiting import actions_of_rules, uses_of_old_names
from migrator.effective.estate import Estate
from migrator.pipeline.acknowledging import acknowledge
from migrator.pipeline.remedies import with_commands
from migrator.pipeline.running import plan_with_wrappers
from migrator.pipeline.work import plan_checks
from migrator.plan.findings import CANNOT_EDIT, Finding, merge_findings
from migrator.plan.model import Plan
from migrator.project.config import FILE_NAME
from migrator.upgrade import raising
from migrator.upgrade.leftovers import OLD_NAME_LEFT

_NOT_TICKED = "The last upgrade's pull request asked for this, and it is not ticked off there."


def unsettled(estate: Estate, findings: Sequence[Finding]) -> list[Finding]:
    """Without those that the configuration file acknowledges."""
    return acknowledge(Plan(estate, general_findings=findings)).findings


def failed_checks(estate: Estate) -> list[Finding]:
    """The required actions of `check`."""
    findings = plan_with_wrappers(plan_checks, estate).findings
    return unsettled(estate, [finding for finding in findings if finding.level == ACTION_REQUIRED])


def with_standing_actions(plan: Plan, merged: Sequence[Item]) -> Plan:
    """`merged` is the checklist of the upgrade that was merged last."""
    if not all(target.pin for target in plan.targets):
        return plan  # against a release that is only assumed, they could be false alarms
    estate = plan.steps[-1].after if plan.edits else plan.estate
    is_upgrade = bool(plan.edits and plan.upgrades)
    left_over = _left_over(estate, merged, is_upgrade)
    found = [*failed_checks(estate), *unsettled(estate, [*left_over, *([] if plan.upgrades else _pins_ahead(estate))])]
    found = not_yet_said(merge_findings(found), plan.findings)
    found = with_commands(Plan(estate, general_findings=found)).findings
    if not plan.edits:
        return structs.replace(plan, general_findings=[*plan.general_findings, *found])
    return structs.replace(plan, steps=[*plan.steps[:-1], plan.steps[-1].with_findings(found)])


def with_present_release_first(plan: Plan, failing_now: Sequence[Finding]) -> Plan:
    """Where `kube_version` rises and is still too old, to raise it further in this commit would skip a version."""
    step = plan.steps[-1]
    others = [finding for finding in step.findings if not _is_about_kubernetes(finding)]
    has_risen = any(change.rule == raising.RULE for change in step.changes)
    present = [finding for finding in failing_now if _is_about_kubernetes(finding)]
    if not (has_risen and present) or len(others) == len(step.findings):
        return plan
    lead = "Settle this on the base branch and run the present release first; this pull request then follows."
    first = with_commands(Plan(plan.estate, general_findings=present)).findings
    findings = [*(replace(finding, message=f"{lead} {finding.message}") for finding in first), *others]
    return structs.replace(plan, steps=[*plan.steps[:-1], structs.replace(step, findings=findings)])


def _is_about_kubernetes(finding: Finding) -> bool:
    return (finding.rule, finding.level, finding.variables[:1]) == ("version-pin", ACTION_REQUIRED, ("kube_version",))


def _pins_ahead(estate: Estate) -> list[Finding]:
    if not (pin := leading_pin(estate)):
        return []
    message = f"{FILE_NAME} says Kubespray {estate.members[0].release}, but {pin.origin} says {pin.release}."
    action = "Let the inventory catch up first. The bot proposes that when it runs with --to."
    return [Finding("release-differs", ACTION_REQUIRED, message, action, file=pin.file, line=pin.line)]


def _left_over(estate: Estate, merged: Sequence[Item], is_next_upgrade: bool) -> list[Finding]:
    """A rule may ask for something that leaves no trace in the files, so there only a tick can say that it is done."""
    old_names = dict.fromkeys(item.old_name for item in merged if item.rule == OLD_NAME_LEFT)
    refused = {item.source for item in merged if item.rule == CANNOT_EDIT}
    # Once is enough: what one release asks of the cluster may not even be possible two releases on.
    unticked = {item.rule for item in merged if is_next_upgrade and not (item.is_ticked or _NOT_TICKED in item.text)}
    found = list(uses_of_old_names(estate, old_names))
    for finding in actions_of_rules(estate, unticked, refused):
        is_unseen = finding.rule != CANNOT_EDIT
        found.append(replace(finding, message=f"{_NOT_TICKED} {finding.message}") if is_unseen else finding)
    return found
