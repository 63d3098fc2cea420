"""Values that are fine alone, but that a component refuses together, such as thresholds in the wrong order."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from migrator.catalog import history
from migrator.catalog.kubernetes import KUBELET_MAPPING, NODE_MAPPING
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.catalog.units import amount
from migrator.catalog.value_data import Conflict, Operand, conflicts
from migrator.checks.relevance import applies, is_switched_off
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.components import Received
from migrator.effective.disclosure import is_secret
from migrator.effective.estate import Estate
from migrator.effective.places import holders, value_at
from migrator.effective.sifting import sifted
from migrator.inventory.expansion import Unknown, is_known
from migrator.plan.findings import Finding, quoted
from migrator.plan.remedies import Remedy, remedy_of
from migrator.regex import Regex
from migrator.syntax.names import Name
from migrator.values import MISSING

_NAMED_FLAG = Regex(r"--[\w-]+(?:[= ]|$)")


def conflicting_values(estate: Estate, release: Release) -> Iterator[Finding]:
    for row in (row for row in conflicts() if release.is_in(row.releases)):
        for instance in _instances(row, estate):
            operands = {label: _without_absent_flags(operand, estate) for label, operand in instance.items()}
            names = {place.partition(".")[0] for operand in operands.values() for place in operand.places}
            if KUBELET_MAPPING in names:
                names.add(NODE_MAPPING)
            if estate.names.isdisjoint(names):
                continue
            for cohort in sifted(estate, names | conditions.names_in(row.when), partial(_conflict, row, operands)):
                finding = _conflict(row, operands, cohort)
                if finding and not is_switched_off(estate, finding.variables[0], release):
                    yield finding


def _instances(row: Conflict, estate: Estate) -> Iterator[dict[str, Operand]]:
    """The row's values, once for each text that a `*` stands for in this inventory."""
    places = [place for operand in row.values.values() for place in operand.places]
    if "*" not in places[0]:
        yield row.values
        return
    patterns = [re.compile(place.replace("*", "(.+)")) for place in places]
    stems = {match[1] for name in estate.names for pattern in patterns if (match := pattern.fullmatch(name))}
    for stem in sorted(stems):
        yield {
            label: Operand([place.replace("*", stem) for place in operand.places], operand.default)
            for label, operand in row.values.items()
        }


def _without_absent_flags(operand: Operand, estate: Estate) -> Operand:
    """A flag such as `--node-ip={{ ip }}` sets each host apart, which is worth it only for the flags that we want."""

    def is_absent(variable: str, flag: str) -> bool:
        values = [item.value for item in estate.definitions(variable)]
        if not (flag.startswith("--") and all(isinstance(value, list) for value in values)):
            return False
        return all(_NAMED_FLAG.match(str(item)) and flag not in str(item) for value in values for item in value)

    return Operand([place for place in operand.places if not is_absent(*place.partition(".")[::2])], operand.default)


def _conflict(row: Conflict, operands: dict[str, Operand], cohort: Cohort) -> Finding | None:
    received = {label: _received(operand, cohort) for label, operand in operands.items()}
    own = [item for item in received.values() if item.variable and cohort.winner(item.variable)]
    values = {label: item.value for label, item in received.items()}
    if not own or not is_known(values):
        return None
    if row.unit:
        values = {label: amount(value, row.unit) for label, value in values.items()}
    if None in values.values():
        return None
    is_refused = cohort.evaluate(f"{{{{ {row.refused} }}}}", values.__getitem__)
    if isinstance(is_refused, Unknown) or not is_refused or not applies(row, cohort):
        return None
    message = row.message.format_map({label: _describe(item, cohort) for label, item in received.items()})
    variables = tuple(dict.fromkeys(item.variable for item in (*own, *received.values()) if item.variable))
    finding = Finding("values-conflict", ACTION_REQUIRED, message, row.action, variables, source=row.source)
    finding = replace(finding, remedy=_remedy(row, received))
    keys = [own[0].key] if own[0].key else []
    return finding.at(cohort.winner(own[0].variable), *keys).on([cohort])


def _remedy(row: Conflict, received: dict[str, Received]) -> Remedy | None:
    values = {}
    for name, value in row.remedy.items():
        place = received.get(name, Received(None, name))
        if not place.variable or (place.key or "").startswith("--"):  # `set` edits no item of a list
            return None
        values[Name(place.variable, (place.key,) if place.key else ())] = value
    return remedy_of(values)


def _received(operand: Operand, cohort: Cohort) -> Received:
    for place in operand.places:
        variable, _, key = place.partition(".")
        for name in holders(variable, cohort):
            value = value_at(cohort.effective(name), key) if history.is_read(name, cohort.site.release) else MISSING
            if value is not MISSING and value is not None:
                return Received(value, name, key)
    return Received(operand.default, "")


def _describe(item: Received, cohort: Cohort) -> str:

    if not item.variable:
        return f"the default of {quoted(item.value)}"
    name = f"`{item.key or item.variable}`"
    if is_secret(cohort, item.variable) or isinstance(item.value, dict | list) or item.value == "":
        return name
    return f"{name} ({quoted(item.value)}{'' if cohort.winner(item.variable) else ' by default'})"
