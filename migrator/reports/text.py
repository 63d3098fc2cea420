"""Small pieces of wording that several reports share."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.effective.cohort import HostId
from migrator.effective.target import Target
from migrator.plan.findings import Finding
from migrator.plan.model import Change, PinMove, Plan
from migrator.plan.remedies import command_lines
from migrator.regex import Regex
from migrator.values import MISSING

LEVEL_NOUNS: dict[Level, str] = {ACTION_REQUIRED: "required action", WARNING: "warning", INFO: "note"}
_CONTROL = Regex("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\udc80-\udcff]")
# Not inside code, where an odd number of backticks would follow.
_SENTENCE_END = Regex(r"(?<=\.) (?=[^`]*(?:`[^`]*`[^`]*)*$)")


def printable(text: object) -> str:
    """One line without control characters, which an inventory could use to forge output."""
    line = str(text)
    return line if line.isprintable() else _CONTROL.sub("\ufffd", line)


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


def with_whole_code(text: str) -> str:
    """With NUL for the spaces in code, so that wrapping leaves a command on one line, where it can be pasted."""
    return re.sub(r"`[^`]*`", lambda span: span[0].replace(" ", "\0"), text)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text) if text else []


def commands_of(finding: Finding, cluster: int | None = None) -> list[str]:
    return command_lines(item for item in finding.commands if cluster in (None, item.cluster))


def action_with_commands(finding: Finding, cluster: int | None = None) -> str:
    commands = " and ".join(map(code, commands_of(finding, cluster)))
    verb = "remove" if finding.remedy and finding.remedy.is_removal else "set"
    return f"{finding.action} To {verb} it, run {commands}." if commands else finding.action


def full_message(finding: Finding, cluster: int | None = None) -> str:
    return " ".join(filter(None, (finding.message, action_with_commands(finding, cluster)))) + (
        f"\n{finding.by_hand}" if finding.by_hand else ""
    )


def change_lines(changes: Sequence[Change], most_removed: int | None = 12) -> list[str]:
    """One line for each kind of change, and one for all harmless removals."""
    lines = list(dict.fromkeys(change.message for change in changes if not change.is_cleanup))
    if removed := sorted({name for change in changes if change.is_cleanup for name in change.variables}):
        names = some(map(code, removed), most_removed or len(removed))
        lines.append(f"Remove {count(len(removed), 'variable')} that Kubespray no longer reads: {names}.")
    return lines


def pin_line(plan: Plan, pin: PinMove) -> str:
    return f"Move the {pin.kind} pin in {code(plan.relative(pin.file))} from {code(pin.old)} to {code(pin.new)}."


def releases_line(plan: Plan, targets: Sequence[Target] = ()) -> str:
    parts = []
    for target in targets or plan.targets:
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
