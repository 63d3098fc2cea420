"""Builds defaults.json: the value that each tag gives a variable which the inventory does not set."""

import json
import re
from collections.abc import Iterable
from typing import Any

from migrator.upstream.scan import Facts, Scans
from migrator.upstream.tables import tag_spans
from migrator.values import MISSING, is_template, leaves, same

METHOD = (
    "Written by python -m migrator.maintenance, from the role defaults of every tag. 'values' gives each literal"
    " default with the span of tags that has it. A version that Kubespray picks from a table of checksums is given as"
    " the version. 'computed' gives the spans in which a default is left out: it is an expression or a text of several"
    " lines, or roles disagree on it. Tables of checksums are left out too. 'assembled' gives those of the computed"
    " ones that only join other variables and plain text, or on which roles disagree only in quoting a number."
)
_KEY_OF_TABLE = re.compile(
    r"\{\{ *\((?P<table>\w+_checksums)\W+(?P<platform>\w+)\W+dict2items\)\[(?P<index>-?\d+)\]\.key *\}\}"
)
_JOINS_VARIABLES = re.compile(r"(?:[^{}\n]|\{\{ *[A-Za-z_]\w* *\}\})+")


def build_defaults(scans: Scans) -> dict[str, Any]:
    by_tag = {tag: tag_defaults(facts) for tags in scans.values() for tag, facts in tags.items()}
    values: dict[str, list[Any]] = {}
    computed: dict[str, list[str]] = {}
    for name in sorted(set().union(*by_tag.values())):
        texts = {tag: _as_text(found[name]) if name in found else None for tag, found in by_tag.items()}
        for span, text in tag_spans(texts):
            if text:
                values.setdefault(name, []).append([span, json.loads(text)])
            elif text is not None:
                computed.setdefault(name, []).append(span)
    return {"method": METHOD, "values": values, "computed": computed, "assembled": _assembled_table(scans, computed)}


def _assembled_table(scans: Scans, names: Iterable[str]) -> dict[str, list[Any]]:
    facts_by_tag = {tag: facts for tags in scans.values() for tag, facts in tags.items()}
    table: dict[str, list[Any]] = {}
    for name in names:
        texts = {tag: _as_text(_assembled(name, facts)) for tag, facts in facts_by_tag.items()}
        if spans := [[span, json.loads(text)] for span, text in tag_spans(texts) if text]:
            table[name] = spans
    return table


def _assembled(name: str, facts: Facts) -> Any:
    written = [values[name] for values in facts.defaults_by_file.values() if name in values]
    if len(set(map(str, written))) != 1:
        return MISSING
    if {type(value) for value in written} == {int, str}:
        return int(written[0])
    return written[0] if is_template(written[0]) and _JOINS_VARIABLES.fullmatch(written[0]) else MISSING


def _as_text(value: Any) -> str:
    return "" if value is MISSING else json.dumps(value)


def tag_defaults(facts: Facts) -> dict[str, Any]:
    """Each name that has a default, with its value, or MISSING where that is no literal."""
    found: dict[str, Any] = {}
    for values in facts.defaults_by_file.values():
        for name, written in values.items():
            value = _literal(name, written, facts)
            found[name] = value if same(found.get(name, value), value) else MISSING
    return found


def _literal(name: str, value: Any, facts: Facts) -> Any:
    if isinstance(value, str) and (pick := _KEY_OF_TABLE.fullmatch(value)):
        table = {**facts.defaults, **facts.role_vars}.get(pick["table"])
        versions = list(table.get(pick["platform"], ())) if isinstance(table, dict) else []
        index = int(pick["index"])
        return versions[index] if -len(versions) <= index < len(versions) else MISSING
    if name.endswith("_checksums") or not all(map(_is_plain, leaves(value))):
        return MISSING
    return value if same(json.loads(json.dumps(value)), value) else MISSING


def _is_plain(leaf: Any) -> bool:
    if isinstance(leaf, str):
        return not is_template(leaf) and "\n" not in leaf.strip()
    return isinstance(leaf, int | float | None)
