"""Small pieces of wording that several reports share."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from migrator.effective.cohort import HostId
from migrator.plan.findings import Finding
from migrator.plan.model import Change, Plan
from migrator.values import MISSING

_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\udc80-\udcff]")


def printable(text: object) -> str:
    """One line without control characters, which an inventory could use to forge output."""
    return _CONTROL.sub("\ufffd", str(text))


def code(text: object) -> str:
    """A Markdown code span that the text cannot break out of."""
    return "`" + printable(text).replace("`", "'") + "`"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Iterable[str], most: int = 4) -> str:
    items = list(names)
    return ", ".join(items) if len(items) <= most + 1 else f"{', '.join(items[:most])} and {len(items) - most:,} more"


def host_names(plan: Plan, hosts: Iterable[HostId]) -> list[str]:
    if len(plan.estate.sites) == 1:
        return [name for _, name in hosts]
    return [f"{plan.estate.sites[number].target.name}:{name}" for number, name in hosts]


def some_hosts(plan: Plan, hosts: Sequence[HostId]) -> str:
    total = sum(len(cluster.graph.hosts) for cluster in plan.estate.clusters)
    return f"all {total:,} hosts" if len(hosts) == total > 3 else some(host_names(plan, hosts))


def full_message(finding: Finding) -> str:
    return " ".join(filter(None, (finding.message, finding.action))) + (
        f"\n{finding.by_hand}" if finding.by_hand else ""
    )


def change_lines(changes: Sequence[Change]) -> list[str]:
    """One line for each kind of change, and one for all harmless removals."""
    lines = list(dict.fromkeys(change.message for change in changes if not change.is_cleanup))
    if removed := sorted({name for change in changes if change.is_cleanup for name in change.variables}):
        lines.append(
            f"Remove {count(len(removed), 'variable')} that Kubespray no longer reads: {some(map(code, removed), 12)}."
        )
    return lines


def releases_line(plan: Plan) -> str:
    parts = []
    for target in plan.targets:
        text = f"Kubespray {target.pin.release} (by {target.pin.origin})" if target.pin else "Kubespray release unknown"
        parts.append(text + (f" to {plan.destination}" if plan.destination else ""))
    return "; ".join(dict.fromkeys(parts))


def for_json(value: Any) -> Any:
    """YAML has keys and scalars that JSON lacks, such as dates. They become text."""
    if isinstance(value, dict):
        return {str(key): for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [for_json(item) for item in value]
    if value is MISSING or value is None:
        return None
    return value if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)) else str(value)
