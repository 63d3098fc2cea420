"""An explanation for a terminal, and as JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from click import style

from migrator.catalog import history
from migrator.effective.rows import show
from migrator.explain.explanation import LOSES, MERGED, WINS, Contender, Explanation, Verdict
from migrator.reports.json_report import SCHEMA
from migrator.reports.terminal import wrap
from migrator.reports.text import count, for_json, printable, some
from migrator.values import MISSING, same

MOST_SETS = 20
_COLOURS = {WINS: "green", MERGED: "cyan", LOSES: "yellow"}


def explanation_text(variable: str, explanations: Sequence[Explanation], is_verbose: bool = False) -> str:
    return "\n".join("\n".join(_inventory(variable, item, is_verbose)) + "\n" for item in explanations)


def _inventory(variable: str, explanation: Explanation, is_verbose: bool) -> Iterator[str]:
    yield f"{style(printable(variable), bold=True)} in {printable(explanation.target.name)}"
    yield from (wrap(sentence, 2) for sentence in explanation.usage)
    if explanation.is_assumed:
        yield wrap("The hosts cannot all be seen, so those in brackets are assumed from Kubespray's groups.", 2)
    pin = explanation.target.pin
    is_read = history.is_read(variable, pin.release) if pin else bool(history.readers(variable))
    shown = explanation.verdicts if is_verbose else explanation.verdicts[:MOST_SETS]
    for verdict in shown:
        yield from ("", *_verdict(verdict, is_read))
    if more := len(explanation.verdicts) - len(shown):
        yield from ("", f"And {count(more, 'more set')} of hosts: ask for one with --host, or use --verbose.")
    if explanation.unused:
        yield from ("", style("Definitions that reach no host", bold=True))
        yield from (wrap(f"{item.file}:{item.line}: {item.reason}", 2) for item in explanation.unused)
    if explanation.unchecked:
        yield from ("", style("Not checked", bold=True))
        yield from (wrap(f"{path}: {reason}", 2) for path, reason in explanation.unchecked.items())


def _verdict(verdict: Verdict, is_read: bool) -> Iterator[str]:
    total = f" ({count(len(verdict.hosts), 'host')})" if len(verdict.hosts) > 5 else ""
    yield style(printable(f"On {some(verdict.hosts)}{total}"), bold=True)
    if verdict.value is MISSING and verdict.default is not MISSING and is_read:
        yield "  unset   Kubespray's default applies."
        yield from _value("default", verdict.default)
    elif verdict.value is MISSING:
        yield "  unset   " + ("Kubespray's default applies, if it has one." if is_read else "No file sets it.")
    else:
        yield from _value("value", verdict.value)
    if verdict.expanded is not MISSING and not same(verdict.expanded, verdict.value):
        yield from _value("gives", verdict.expanded)
    for contender in verdict.contenders:
        yield from _contender(contender, len(verdict.contenders) == 1)
    yield from [wrap(verdict.effect.text, 2)] if verdict.effect else []
    if not verdict.is_known:
        yield wrap(
            "Some of the value is only known during the play: it needs a password, a lookup, a fact or a default.", 2
        )
    yield from (wrap(note, 2) for note in verdict.notes)
    yield from (style(wrap(doubt, 2, "Uncertain: "), fg="red") for doubt in verdict.doubts)


def _value(label: str, value: Any) -> Iterator[str]:
    if value and isinstance(value, dict):
        lines = [f"{key}: {show('', item)}" for key, item in value.items()]
    elif value and isinstance(value, list):
        lines = [f"- {show('', item)}" for item in value]
    else:
        lines = show("", value).splitlines()
    for index, line in enumerate(lines):
        yield f"  {'' if index else label:8}{style(printable(line), bold=True)}"


def _contender(contender: Contender, is_alone: bool) -> Iterator[str]:
    label = style(f"{contender.outcome:8}", fg=_COLOURS[contender.outcome])
    scope = contender.scope + (", the only definition" if is_alone else "")
    yield f"  {label}{printable(f'{contender.file}:{contender.line} ({scope})')}"
    if contender.reason:
        yield from [wrap(show("", contender.value), 10, "sets: ")] if contender.value is not MISSING else []
        merging = "hash_behaviour=merge keeps its other entries; where both set one, " * (contender.outcome == MERGED)
        yield wrap(merging + contender.reason.text, 10, "why:  ")
    if contender.lost_entries:
        yield wrap(f"{', '.join(contender.lost_entries)} (a mapping is replaced whole)", 10, "lost: ")


def explanation_json(variable: str, explanations: Sequence[Explanation], errors: Sequence[tuple[str, str]]) -> str:
    inventories = [
        {
            "path": item.target.name,
            "release": str(item.target.pin.release) if item.target.pin else None,
            "usage": list(item.usage),
            "hosts_assumed": item.is_assumed,
            "sets": [_verdict_entry(verdict) for verdict in item.verdicts],
            "unused": [asdict(unused) for unused in item.unused],
            "unchecked": [{"file": path, "reason": reason} for path, reason in item.unchecked.items()],
        }
        for item in explanations
    ]
    report = {
        "schema": SCHEMA,
        "variable": variable,
        "read_by": [str(release) for release in sorted(history.readers(variable))],
        "inventories": inventories,
        "errors": [{"path": path, "message": message} for path, message in errors],
    }
    return json.dumps(report, indent=2) + "\n"


def _verdict_entry(verdict: Verdict) -> dict[str, Any]:
    return {
        "hosts": verdict.hosts,
        "set": verdict.value is not MISSING,
        "value": for_json(verdict.value),
        "expanded": for_json(verdict.value if verdict.expanded is MISSING else verdict.expanded),
        "default": for_json(verdict.default),
        "fully_known": verdict.is_known,
        "definitions": [
            {
                "outcome": item.outcome,
                "file": item.file,
                "line": item.line,
                "scope": item.scope,
                "value": for_json(item.value),
                "reason": item.reason.kind if item.reason else None,
                "why": item.reason.text if item.reason else None,
                "lost_entries": list(item.lost_entries),
            }
            for item in verdict.contenders
        ],
        "effect": verdict.effect._asdict() if verdict.effect else None,
        "notes": list(verdict.notes),
        "uncertain": list(verdict.doubts),
    }
