"""Values of the wrong type, form or address family."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache, partial

from migrator.catalog import history
from migrator.catalog.defaults import default_of
from migrator.catalog.release import Release
from migrator.catalog.rules import WARNING
from migrator.catalog.value_data import Expectation, shape_data
from migrator.checks.relevance import applies, is_switched_off
from migrator.checks.shapes import Flaw, flaws, kind_of
from migrator.checks.versions import version_findings
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import is_secret
from migrator.effective.entries import definition_holding
from migrator.effective.estate import Estate
from migrator.effective.sifting import examined
from migrator.inventory.layer import Definition
from migrator.plan.findings import Finding, quoted
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.syntax.line_ends import shown_lines
from migrator.values import MISSING, Frozen, Route, mentions

_NUMBERS_SOURCE = "https://docs.ansible.com/ansible/latest/reference_appendices/YAMLSyntax.html#gotchas"


def misshapen_values(estate: Estate, release: Release) -> Iterator[Finding]:
    for name in sorted(estate.names):
        rows = _expectations(name, release) if history.is_read(name, release) else []
        if not rows or not _may_be_wrong(estate, name, rows) or is_switched_off(estate, name, release):
            continue
        switches = (other for row in rows for other in conditions.names_in(row.when))
        yield from examined(estate, [name, *switches], partial(_findings, name, rows))


def _expectations(name: str, release: Release) -> list[Expectation]:
    """The rows that name the variable, or else the one for the type of its default."""
    if rows := [row for row in _rows_naming(name) if release.is_in(row.releases)]:
        return rows
    default = default_of(name, release)
    row = None if default is MISSING else shape_data().by_default.get(kind_of(default))
    return [row] if row else []


@cache
def _rows_naming(name: str) -> list[Expectation]:
    exact, patterns = _row_numbers()
    numbers = {*exact.get(name, ()), *(number for pattern, number in patterns if history.matching([name], pattern))}
    rows = (shape_data().expected[number] for number in sorted(numbers))
    return [row for row in rows if name not in row.but_not]


@cache
def _row_numbers() -> tuple[dict[str, list[int]], list[tuple[str, int]]]:
    """By the names that the rows give, and apart from those, by their patterns."""
    exact: dict[str, list[int]] = {}
    for number, row in enumerate(shape_data().expected):
        for name in row.variables:
            exact.setdefault(name, []).append(number)
    return exact, [(name, number) for name, numbers in exact.items() if "*" in name for number in numbers]


def _may_be_wrong(estate: Estate, name: str, rows: list[Expectation]) -> bool:
    """A look at the definitions alone, which saves resolving thousands of hosts that each have an `ip`."""
    shapes = tuple(row.shape for row in rows)
    return any(_may_not_fit(written, shapes) for written in estate.written_values(name))


@lru_cache(maxsize=2**16)  # each step of an upgrade asks again for every host
def _may_not_fit(written: Frozen, shapes: tuple[str, ...]) -> bool:
    value = written.value
    return bool(mentions(value)) or any(any(flaws(value, value, shape)) for shape in shapes)


def _findings(name: str, rows: list[Expectation], cohort: Cohort) -> Iterator[Finding]:
    reported: set[Route] = set()
    for row in rows if cohort.winner(name) else ():
        for flaw in flaws(cohort.expanded(name), cohort.value(name), row.shape):
            if flaw.route not in reported and applies(row, cohort):
                reported.add(flaw.route)
                yield _finding(cohort, name, row, flaw)


def _finding(cohort: Cohort, name: str, row: Expectation, flaw: Flaw) -> Finding:
    shape = flaw.shape
    route = () if is_secret(cohort, name) else flaw.route
    subject = f"`{name}`"
    if flaw.route:
        subject = f"{quoted(_path(route))} in {subject}" if route else f"An entry of {subject}"
    if shape.choices:
        action = f"Use one of {', '.join(shape.choices)}."
    else:
        action = f"Write it as in `{shape.example}`." if shape.example else f"Make it {shape.wanted}."
    rule = "wrong-address" if shape.address or shape.family else "wrong-type"
    message = f"{subject} {flaw.fault}. {row.effect}".strip()
    finding = Finding(rule, row.level, message, action, (name,), source=row.source)
    return finding.at(definition_holding(cohort, name, route), *route).on([cohort])


def _path(route: Route) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in route).removeprefix(".")


def shortened_versions(estate: Estate, release: Release) -> Iterator[Finding]:
    """Without quotes, 20.10 is the number 20.1."""
    for name in sorted(name for name in estate.names if name.endswith(("_version", "_image_tag"))):
        shortened = [item for item in our_definitions(estate, name) if _loses_a_zero(item)]
        if not shortened or not history.is_read(name, release) or is_switched_off(estate, name, release):
            continue
        if any(name in finding.variables for finding in version_findings(estate, release)):
            continue  # that finding also knows which versions there are
        in_effect = estate.audiences(name)
        message = f"Ansible reads `{name}` as a number and drops its last zero, which gives another version."
        finding = Finding("wrong-type", WARNING, message, "Put it in quotes, in a YAML file.", source=_NUMBERS_SOURCE)
        yield from findings_by_file(estate, finding, [item for item in shortened if item.layer.key in in_effect])


def _loses_a_zero(item: Definition) -> bool:
    if not isinstance(item.value, float):
        return False
    lines = shown_lines(item.layer.text or "")[item.line - 1 : item.line]
    return bool(re.search(rf"\b{re.escape(item.name)}\W+\d+\.\d+0\b", "".join(lines)))
