"""Set aside the findings that the configuration file settles for every site that they concern."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from msgspec import structs

from migrator.effective.target import Acknowledgement, Target
from migrator.plan.findings import Finding
from migrator.plan.model import Plan


def acknowledge(plan: Plan) -> Plan:
    targets = [site.target for site in plan.estate.sites]
    if not any(target.acknowledged for target in targets):
        return plan
    settled = [(finding, reason) for finding in plan.findings if (reason := _reason(finding, targets))]
    later = [
        structs.replace(step, findings=[finding for finding in step.findings if not _reason(finding, targets)])
        for step in plan.later
    ]
    plan = plan.with_each_finding(lambda finding: None if _reason(finding, targets) else finding)
    return structs.replace(plan, acknowledged=settled, later=later)


def _reason(finding: Finding, targets: Sequence[Target]) -> str | None:
    reasons = [
        next((item.reason for item in target.acknowledged if _covers(item, finding)), None)
        for number, target in enumerate(targets)
        if finding.concerns(number) and (finding.hosts or not target.is_bystander)
    ]
    return reasons[0] if reasons and all(reasons) else None


def _covers(item: Acknowledgement, finding: Finding) -> bool:
    if item.file and not (finding.file == item.file or fnmatchcase(finding.file or "", item.file)):
        return False
    return finding.rule == item.rule and (not item.variable or item.variable in finding.variables)
