"""A verification for a terminal, and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from click import style

from migrator.effective.rows import show
from migrator.reports.json_report import SCHEMA
from migrator.reports.terminal import wrap
from migrator.reports.text import count, for_json, printable, some
from migrator.verify.comparison import AGREES, ANSIBLE_ONLY, DISAGREES, NOT_ARRIVED, VARIABLE, Check
from migrator.verify.play import ADDRESS
from migrator.verify.runner import Ansible
from migrator.verify.verification import SetResult, Verification

_VERDICTS = {
    AGREES: ("agrees", "green"),
    ANSIBLE_ONLY: ("known only to Ansible", "cyan"),
    DISAGREES: ("DISAGREES", "red"),
    NOT_ARRIVED: ("DOES NOT ARRIVE", "red"),
}
_WIDEST_VALUE = 24


def verification_text(results: Sequence[Verification], ansible: Ansible, full: bool) -> str:
    return "\n".join("\n".join(_cluster(result, ansible, full)) + "\n" for result in results)


def _cluster(result: Verification, ansible: Ansible, full: bool) -> Iterator[str]:
    tools = f"Kubespray {ansible.checkout.release}, rendered by ansible-core {result.ansible_version}"
    yield f"{style(printable(result.target.name), bold=True)}: {printable(tools)}"
    for item in result.sets:
        total = f" ({count(len(item.hosts), 'host')}, rendered for {item.hosts[0]})" * (len(item.hosts) > 1)
        yield from ("", style(printable(f"On {some(item.hosts)}{total}"), bold=True))
        yield from (style(wrap(fault, 2), fg="red") for fault in item.faults)
        yield from _checks(item)
        if full:
            yield printable(f"  Everything in {' and '.join(item.templates)}:")
            yield from (printable(f"    {'.'.join(path)}: {show('', value)}") for path, value in item.settings.items())
        if result.against:
            yield from _differences(item, result.against)
    yield ""
    if full or result.against:
        yield wrap(f"Facts are stand-ins: each host is Debian 12 on x86_64, at {ADDRESS} unless it sets `ip`.", 0)
    if result.removed_hosts:
        yield wrap(f"Gone since {result.against}: {some(result.removed_hosts)}.", 0)
    yield from (wrap(note, 0) for note in result.notes)
    yield from (style(wrap(fault, 0), fg="red") for fault in result.faults)
    sets = count(len(result.sets), "set")
    if result.problems:
        yield style(f"{count(result.problems, 'problem')} in {sets} of hosts.", fg="red", bold=True)
    else:
        agreed = sum(check.verdict == AGREES for item in result.sets for check in item.checks)
        yield style(f"Ansible agrees: {count(agreed, 'value')} compared on {sets} of hosts.", fg="green", bold=True)


def _checks(item: SetResult) -> Iterator[str]:
    listed = [check for check in item.checks if check.component != VARIABLE or check.is_wrong]
    rows = [(printable(f"{check.component} {check.name}"), printable(show("", check.rendered))) for check in listed]
    name_width = max((len(name) for name, _ in rows), default=0)
    value_width = min(max((len(value) for _, value in rows), default=0), _WIDEST_VALUE)
    for check, (name, value) in zip(listed, rows, strict=True):
        words, colour = _VERDICTS[check.verdict]
        expected = f": expected {printable(show('', check.expected))}" * check.is_wrong
        cells = name.ljust(name_width), style(value.ljust(value_width), bold=True), style(words + expected, fg=colour)
        yield "  " + "  ".join(cells)
        yield from [wrap(check.hint, 4)] if check.hint else []
    if not listed and not item.faults:
        yield "  No tuning variable or extra argument is set."
    if others := len(item.checks) - len(listed):
        yield f"  Also as expected: {count(others, 'variable')} of the inventory."


def _differences(item: SetResult, revision: str) -> Iterator[str]:
    if item.differences is None:
        yield printable(f"  New since {revision}.")
        return
    yield printable(f"  Since {revision}:" + " no difference." * (not item.differences))
    for path, before, after in item.differences:
        yield printable(f"    {'.'.join(path)}: {show('', before)} -> ") + style(printable(show("", after)), bold=True)


def verification_json(results: Sequence[Verification], ansible: Ansible, errors: Sequence[tuple[str, str]]) -> str:
    inventories = [
        {
            "path": result.target.name,
            "release": str(ansible.checkout.release),
            "ansible": {"program": ansible.program, "version": result.ansible_version},
            "agrees": not result.problems,
            "against": result.against,
            "sets": [_set_entry(item) for item in result.sets],
            "removed_hosts": list(result.removed_hosts),
            "faults": list(result.faults),
            "notes": list(result.notes),
        }
        for result in results
    ]
    failed = [{"path": path, "message": message} for path, message in errors]
    return json.dumps({"schema": SCHEMA, "inventories": inventories, "errors": failed}, indent=2) + "\n"


def _set_entry(item: SetResult) -> dict[str, Any]:
    differences = [
        {"setting": ".".join(path), "before": for_json(before), "after": for_json(after)}
        for path, before, after in item.differences or ()
    ]
    return {
        "hosts": list(item.hosts),
        "rendered_for": item.hosts[0],
        "templates": list(item.templates),
        "checks": [_check_entry(check) for check in item.checks],
        "faults": list(item.faults),
        "settings": {".".join(path): for_json(value) for path, value in item.settings.items()},
        "differences": None if item.differences is None else differences,
    }


def _check_entry(check: Check) -> dict[str, Any]:
    return {
        "component": check.component,
        "name": check.name,
        "verdict": check.verdict,
        "expected": for_json(check.expected),
        "rendered": for_json(check.rendered),
        "variable": check.origin,
        "hint": check.hint,
    }
