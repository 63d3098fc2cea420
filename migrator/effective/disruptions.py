"""Whether a change of values is one that a running cluster cannot safely take."""

import ipaddress
import posixpath
from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import Struct

from migrator.catalog.disruptive import Change, Hazard, hazards
from migrator.catalog.kubernetes import NODE_MAPPING
from migrator.catalog.playbook import is_in
from migrator.catalog.release import parse_version
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.hazard_values import Held, Side
from migrator.inventory.expansion import is_known
from migrator.values import mentions, same, truthy

UNCHECKED = "This could not be checked, because only the play knows the value. If it changes:"
ASSUMED = "No Kubespray release is pinned, so the default is assumed."
_HOST_NAME = "inventory_hostname"


class Disruption(Struct, frozen=True):
    id: str
    variable: str
    key: tuple[str, ...]
    """Empty for the whole variable."""
    consequence: str
    """It holds no value from the inventory."""
    action: str
    source: str
    is_certain: bool = True
    """False where only the play knows a value, or the release is assumed. The consequence says so."""


@cache
def _names_of(index: int) -> frozenset[str]:
    hazard = hazards()[index]
    names = {NODE_MAPPING, *conditions.names_in(hazard.when)}
    for place in hazard.all_places():
        names |= {place.variable, *conditions.names_in(place.when)}
    return frozenset(names)


@cache
def watched_names() -> frozenset[str]:
    """The variables that hosts must be grouped by."""
    return frozenset().union(*map(_names_of, range(len(hazards()))))


@cache
def _following_host_name() -> frozenset[str]:
    """The variables that default to something made of the host's name."""
    places = (place for hazard in hazards() for place in hazard.all_places())
    return frozenset(place.variable for place in places if _HOST_NAME in mentions(place.value))


def may_go_by_name(cohort: Cohort) -> bool:
    """Whether hosts with the same groups and values may still be judged differently."""
    return _HOST_NAME in cohort.names or any(map(cohort.winner, _following_host_name()))


def disruptions(old: Cohort, new: Cohort) -> Iterator[Disruption]:
    """At most one for each variable or entry, for the hosts that the cohorts have in common."""
    changed = _changed_names(old, new)
    # Any host stands for the others: a cohort of several has no values of their own.
    host = min(old.hosts, new.hosts, key=len)[0]
    before, after = Side(old, host), Side(new, host)
    seen = set()
    for index, hazard in enumerate(hazards()):
        if changed.isdisjoint(_names_of(index)) or not (_matters(hazard, old) and _matters(hazard, new)):
            continue
        found = _judge(hazard, before, after)
        if found and (found.variable, found.key) not in seen:
            seen.add((found.variable, found.key))
            yield found


def _changed_names(old: Cohort, new: Cohort) -> frozenset[str]:
    """Watched names whose value may differ. A pair of hosts usually has none, and there may be thousands of pairs."""
    if (old.site.release, old.site.patch, old.groups) != (new.site.release, new.site.patch, new.groups):
        return watched_names()
    defined = {name for cohort in (old, new) for layer in cohort.layers for name in cohort.names & layer.values.keys()}
    changed = {name for name in defined if not same(_written(old, name), _written(new, name))}
    if not changed:
        return frozenset()
    referring = {name for name in defined if mentions(_written(new, name))}
    return frozenset(changed | referring)


def _written(cohort: Cohort, name: str) -> Any:
    return cohort.value(name) if name in cohort.names else None


def _matters(hazard: Hazard, cohort: Cohort) -> bool:
    return is_in(cohort.groups, hazard.hosts) and conditions.may_hold_on(hazard.when, cohort)


def _judge(hazard: Hazard, before: Side, after: Side) -> Disruption | None:
    old, new = before.held(hazard), after.held(hazard)
    if old.value is None or new.value is None:  # the release has no such setting
        return None
    consequence = hazard.consequence
    if is_known(old.value) and is_known(new.value):
        if not _is_unsafe(hazard.change, _meaning(hazard, old.value), _meaning(hazard, new.value)):
            return None
        if before.is_guess(old) or after.is_guess(new):
            consequence = f"{consequence} {ASSUMED}"
    elif _may_be_unsafe(hazard, before, after, old, new):
        consequence = f"{UNCHECKED} {consequence}"
    else:
        return None
    cause = _cause(before, after, old, new)
    key = (cause.key,) if cause.key and not cause.key.startswith("--") else ()
    is_certain = consequence == hazard.consequence
    return Disruption(hazard.id, cause.variable, key, consequence, hazard.action, hazard.source, is_certain)


def _may_be_unsafe(hazard: Hazard, before: Side, after: Side, old: Held, new: Held) -> bool:
    """Where only the play knows at least one of the values."""
    if not (is_known(old.value) or is_known(new.value)):
        return not same(before.expression(old), after.expression(new))
    if hazard.change == "turned off":
        return truthy(old.value) if is_known(old.value) else not truthy(new.value)
    return True


def _cause(before: Side, after: Side, old: Held, new: Held) -> Held:
    """Where the value now comes from, unless that merely shows through because another place has gone."""
    if not (old.variable and new.variable):
        return new if new.variable else old
    earlier, later = before.variable(new.variable), after.variable(new.variable)
    has_stayed = is_known([earlier, later]) and same(earlier, later)
    return old if has_stayed else new


def _meaning(hazard: Hazard, value: Any) -> Any:
    """Without the differences of spelling that Kubespray's templates do not pass on."""
    text = str(value).strip()
    match hazard.form:
        case "boolean":
            return truthy(value)
        case "version":
            return None if isinstance(value, float) else parse_version(text)  # as a number, 1.30 has become 1.3
        case "list":
            return set(map(str, value)) if isinstance(value, list) else {text}
        case "path":
            return posixpath.normpath(text)
        case "range":
            try:
                return ipaddress.ip_network(text, strict=False)
            except ValueError:
                return text
    return hazard.synonyms.get(text, text)


def _is_unsafe(change: Change, old: Any, new: Any) -> bool:
    if old is None or new is None:  # no version at all, which `check` reports
        return False
    match change:
        case "turned off":
            return bool(old and not new)
        case "downgrade":
            length = min(len(old), len(new))
            return bool(new[:length] < old[:length])
        case "minor downgrade":
            return bool(new[:2] < old[:2])
        case "skipped minor":
            return bool(new[:2] > (old[0], old[1] + 1))
        case "item removed":
            return any(not _is_covered(item, new) for item in old)
    return bool(old != new)


def _is_covered(resource: str, resources: set[str]) -> bool:
    """`*.apps` stands for every resource of that group, `*.` for the core group, and `*.*` for all."""
    return not resources.isdisjoint({resource, "*.*", f"*.{resource.partition('.')[2]}"})
