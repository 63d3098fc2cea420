"""Entries that Kubespray passes through into a file in which its template writes the same key."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from migrator.catalog import history
from migrator.catalog.kubeadm import FIRST_TO_REJECT_REPEATS, FIRST_WITH_V1BETA4, WINS_ONLY_LATELY, keeps_order
from migrator.catalog.kubernetes import seconds
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.catalog.value_data import PassThrough, WrittenKeys, repeat_data
from migrator.checks.problems import Problem, entries_of
from migrator.checks.relevance import applies
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.sifting import examined
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import is_known
from migrator.plan.findings import Finding
from migrator.regex import Regex
from migrator.values import MISSING, mentions

_TOML_TABLE = Regex(r"^[ \t]*(\[[^\[\]\n]+\])", re.MULTILINE)
Outcome = tuple[Level, str]


def repeated_keys(estate: Estate, release: Release) -> Iterator[Finding]:
    for table in repeat_data().passed_through:
        for name in table.variables:
            if name in estate.names and history.is_read(name, release):
                yield from examined(estate, [name, "kube_version", *_names_in(table)], partial(_repeats, table, name))


def _names_in(table: PassThrough) -> Iterator[str]:
    yield from conditions.names_in(table.when)
    for group in table.written:
        yield from filter(None, group.keys.values())
        for expression in (group.when, *group.values.values()):
            yield from conditions.names_in(expression)


def _repeats(table: PassThrough, name: str, cohort: Cohort) -> Iterator[Finding]:
    entries = _toml_tables(cohort.expanded(name)) if table.is_toml else entries_of(cohort, name)
    for group in table.written:
        for key in (key for key in group.keys if key in entries):
            if not (applies(table, cohort) and applies(group, cohort)):
                continue
            if outcome := _outcome(table, group, cohort, _is_same(group, key, name, cohort)):
                level, effect = outcome
                variable = group.keys[key]
                action = f"Remove it here, and set `{variable}` instead." if variable else "Remove it."
                problem = Problem("key-shadowed", level, f"Kubespray writes `{key}` too. {effect}", action)
                finding = problem.in_entry(cohort, name, key, table.source)
                yield replace(finding, variables=(name, variable) if variable else (name,))


def _toml_tables(text: Any) -> dict[str, None]:
    headers = _TOML_TABLE.findall(text) if isinstance(text, str) else []
    return dict.fromkeys(header.replace("'", '"').replace(" ", "") for header in headers)


def _outcome(table: PassThrough, group: WrittenKeys, cohort: Cohort, is_same: bool | None) -> Outcome | None:
    if table.reader == "strict":
        return ACTION_REQUIRED, f"With it twice in its file, {table.program} would not start."
    if table.reader == "kubeadm" and cohort.site.release >= FIRST_TO_REJECT_REPEATS:
        version = kubernetes_version(cohort) or cohort.site.release.kubernetes("default")
        if version < FIRST_WITH_V1BETA4:
            return ACTION_REQUIRED, "With it twice, kubeadm rejects its configuration file."
        if is_same or group.add_up:
            return None
        level: Level = INFO if is_same is None else WARNING
        if not keeps_order(version):
            return level, f"kubeadm sorts the two, and {table.program} takes the value that is last as text."
        if group.come_first:
            return INFO, WINS_ONLY_LATELY
    if is_same or group.come_first:
        return None
    return INFO if is_same is None else WARNING, f"Its value comes later, so {table.program} ignores yours."


def _is_same(group: WrittenKeys, key: str, name: str, cohort: Cohort) -> bool | None:
    """Whether Kubespray's value says all that the entry does. None where only the play knows Kubespray's."""
    variable, written = group.keys[key], cohort.value(name)
    if isinstance(written, dict) and variable in mentions(written[key]):
        return True
    if key in group.values:
        theirs = conditions.value_of(group.values[key], cohort)
    else:
        theirs = cohort.effective(variable) if variable else MISSING
    if theirs is MISSING or not is_known(theirs):
        return None
    own = entries_of(cohort, name).get(key)
    if not is_known(own):
        return False
    return _parts(own) <= _parts(theirs) if isinstance(own, dict) else _parts(own) == _parts(theirs)


def _parts(value: Any) -> set[object]:
    """So that `{A: true}` equals `[A=True]`, `a,b` equals `[a, b]`, and `60s` equals `1m`."""
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    texts = map(str, value) if isinstance(value, list) else str(value).split(",")
    return {text.lower() if seconds(text) is None else seconds(text) for text in texts}
