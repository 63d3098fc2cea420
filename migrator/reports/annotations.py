"""`--format sarif` for code scanning, and `--format github` for annotations in a workflow's log."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from migrator import __version__
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.encoding import encode
from migrator.plan.findings import Finding, by_urgency
from migrator.plan.model import Plan
from migrator.reports.locations import cluster_of, location
from migrator.reports.text import action_with_commands, host_names, printable, some
from migrator.secrets import mask_lines

SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_SARIF_LEVELS = {ACTION_REQUIRED: "error", WARNING: "warning", INFO: "note"}
_GITHUB_LEVELS = {ACTION_REQUIRED: "error", WARNING: "warning", INFO: "notice"}


class _Item(NamedTuple):
    plan: Plan
    finding: Finding

    @property
    def text(self) -> str:
        finding, hosts = self.finding, host_names(self.plan, self.finding.hosts)
        sentences = (finding.message, action_with_commands(finding), f"On {some(hosts)}." if hosts else "")
        return "\n".join(map(printable, [" ".join(filter(None, sentences)), *mask_lines(finding.by_hand.splitlines())]))


def _open_items(plans: Sequence[Plan]) -> list[_Item]:
    return [_Item(plan, finding) for plan in plans for finding in by_urgency(plan.findings)]


def _unchecked(plans: Sequence[Plan]) -> Iterator[tuple[str, str]]:
    for plan in plans:
        for path, reason in plan.unchecked().items():
            yield plan.relative(path), printable(f"Not checked: {reason}")


def sarif_report(plans: Sequence[Plan], errors: Sequence[tuple[str, str]] = ()) -> str:
    """Without acknowledged findings: GitHub would open an alert for a suppressed result too."""
    items = _open_items(plans)
    rules: dict[str, dict[str, Any]] = {}
    for finding in by_urgency(item.finding for item in items):
        rules.setdefault(finding.rule, _rule(finding))
    seen: Counter[str] = Counter()
    notifications = [
        {"level": level, "message": {"text": text}, "locations": [_location(path)]}
        for level, entries in (("error", errors), ("note", _unchecked(plans)))
        for path, text in entries
    ]
    run = {
        "tool": {"driver": {"name": "kubespray-migrator", "version": __version__, "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": notifications}],
        "results": [_result(item, list(rules).index(item.finding.rule), seen) for item in items],
    }
    return json.dumps({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.rule,
        "shortDescription": {"text": finding.rule.replace("-", " ").capitalize()},
        "defaultConfiguration": {"level": _SARIF_LEVELS[finding.level]},
        **({"helpUri": finding.source} if finding.source else {}),
    }


def _location(path: str, line: int | None = None) -> dict[str, Any]:
    artifact = {"uri": quote(encode(path)), "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, **({"region": {"startLine": line}} if line else {})}}


def _result(item: _Item, rule_index: int, seen: Counter[str]) -> dict[str, Any]:
    finding = item.finding
    path, line = location(item.plan, finding)
    # Without the line, so that an alert keeps its identity when text above it moves.
    # One without a place of its own goes by the inventory, whichever file it is shown in.
    source = item.plan.estate.clusters[cluster_of(finding)].sources.inventories[-1]
    home = path if finding.file else item.plan.relative(source)
    identity = hashlib.sha256(json.dumps([item.plan.name, finding.rule, home, finding.variables]).encode()).hexdigest()
    seen[identity] += 1
    fingerprint = f"{identity[:32]}:{seen[identity]}"
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _SARIF_LEVELS[finding.level],
        # Viewers make a link of [text](target), even in plain text.
        "message": {"text": item.text.replace("](", "] (")},
        "locations": [_location(path, line)],
        # GitHub reads only the second.
        "partialFingerprints": {"finding/v1": fingerprint, "primaryLocationLineHash": fingerprint},
        "properties": {
            "inventory": item.plan.name,
            "variables": list(finding.variables),
            "hosts": host_names(item.plan, finding.hosts),
        },
    }


def github_annotations(plans: Sequence[Plan], errors: Sequence[tuple[str, str]] = ()) -> str:
    lines = [_command("error", message, file=path, title="Cannot be read") for path, message in errors]
    for item in _open_items(plans):
        finding = item.finding
        path, line = location(item.plan, finding)
        text = "\n".join(filter(None, (item.text, finding.source)))
        lines.append(_command(_GITHUB_LEVELS[finding.level], text, file=path, line=str(line), title=finding.rule))
    lines += [_command("notice", text, file=path, title="Not checked") for path, text in _unchecked(plans)]
    return "".join(dict.fromkeys(lines))


def _command(level: str, message: str, **properties: str) -> str:
    """Escaped as the runner expects, so that inventory text cannot start a command of its own."""

    def escaped(text: str) -> str:
        return "%0A".join(printable(line).replace("%", "%25") for line in text.split("\n"))

    pairs = (f"{name}={escaped(value).replace(':', '%3A').replace(',', '%2C')}" for name, value in properties.items())
    return f"::{level} {','.join(pairs)}::{escaped(message)}\n"
