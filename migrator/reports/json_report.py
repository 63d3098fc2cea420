"""`--format json`. Fields are only ever added; docs/output.md lists them."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from migrator.effective.cohort import HostId
from migrator.effective.rows import Row
from migrator.plan.findings import Finding, by_urgency
from migrator.plan.model import Change, Plan, Step
from migrator.reports.locations import location
from migrator.reports.message import release_note
from migrator.reports.text import action_with_commands, commands_of, full_message

SCHEMA = 1


def json_report(plans: Sequence[Plan], errors: Sequence[tuple[str, str]] = ()) -> str:
    return json_document([entry for plan in plans for entry in inventory_entries(plan)], errors)


def json_document(inventories: Sequence[dict[str, Any]], errors: Sequence[tuple[str, str]]) -> str:
    failed = [{"path": path, "message": message} for path, message in errors]
    return json.dumps({"schema": SCHEMA, "inventories": inventories, "errors": failed}, indent=2) + "\n"


def inventory_entries(plan: Plan) -> list[dict[str, Any]]:
    step_of = {id(finding): step for step, finding in plan.findings_by_step}
    entries = []
    for number, site in enumerate(plan.estate.sites):
        target = site.target
        release = str(target.pin.release) if target.pin else None
        entries.append(
            {
                "path": target.name,
                "from": release,
                "to": str(plan.destination) if plan.destination and not target.is_bystander else release,
                "release_source": target.pin.origin if target.pin else None,
                "sources": [plan.relative(path) for path in (*target.sources.inventories, *target.sources.saved_lists)],
                "shares_files_with": [other.name for other in plan.targets if other is not target],
                "changes": [
                    _change(plan, number, step, change)
                    for step in plan.steps
                    for change in step.changes
                    if not change.hosts or _hosts(change.hosts, number)
                ],
                "findings": [
                    finding_entry(plan, number, f, step_of[id(f)])
                    for f in by_urgency(plan.findings)
                    if f.concerns(number)
                ],
                "acknowledged": [
                    {**finding_entry(plan, number, finding, None), "reason": reason}
                    for finding, reason in plan.acknowledged
                    if finding.concerns(number)
                ],
                "unchecked": [
                    {"file": plan.relative(path), "reason": why} for path, why in site.cluster.unchecked().items()
                ],
                "release_note": release_note(plan.steps),
                "steps": [_step(plan, number, step) for step in plan.steps],
            }
        )
    return entries


def _step(plan: Plan, cluster: int, step: Step) -> dict[str, Any]:
    story = step.story
    return {
        "kind": step.kind.value,
        "release": _release(step),
        "title": story.title,
        "files": [plan.relative(edit.path) for edit in step.edits],
        "pins": [{**pin._asdict(), "file": plan.relative(pin.file)} for pin in step.pins],
        "release_note": release_note([step]),
        "reasons": [*story.reasons, *story.workings],
        "rollout": [item._asdict() for item in story.rollout],
        "status_writes_saved_per_minute": 0,
        **story.figures,
        "values": [
            {"hosts": hosts, "changes": list(map(_row, item.rows))}
            for item in step.values
            if (hosts := _hosts(item.hosts, cluster))
        ],
    }


def _row(row: Row) -> dict[str, str]:
    return {field: text for field, text in row._asdict().items() if text is not None}


def _hosts(hosts: Iterable[HostId], cluster: int) -> list[str]:
    return [name for number, name in hosts if number == cluster]


def _release(step: Step | None) -> str | None:
    return str(step.release) if step and step.release else None


def _change(plan: Plan, cluster: int, step: Step, change: Change) -> dict[str, Any]:
    files = [plan.relative(path) for path in change.files]
    return {
        "rule": change.rule,
        "variables": list(change.variables),
        "file": files[0] if files else plan.relative(plan.estate.sites[cluster].target.sources.inventories[-1]),
        "files": files,
        "hosts": _hosts(change.hosts, cluster),
        "message": change.message,
        "source": change.source,
        "release": _release(step),
    }


def finding_entry(plan: Plan, cluster: int, finding: Finding, step: Step | None) -> dict[str, Any]:
    file, line = location(plan, finding, cluster)
    return {
        "rule": finding.rule,
        "level": finding.level,
        "variables": list(finding.variables),
        "file": file,
        "line": line,
        "hosts": _hosts(finding.hosts, cluster),
        "message": full_message(finding, cluster),
        "action": action_with_commands(finding, cluster),
        "command": next(iter(commands_of(finding, cluster)), None),
        "source": finding.source,
        "release": _release(step),
    }
