"""Variables that the release does not read or no longer defines."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from migrator.catalog import history, other_names
from migrator.catalog.defaults import default_of
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level, RemoveVariables
from migrator.checks.ahead import ahead_of_release
from migrator.checks.formats import retiring_rule, upgrade_advice
from migrator.checks.other_readers import checkouts, is_read_by_fork, is_users_own, names_in_checkouts
from migrator.checks.outranking import is_outranked, outranked
from migrator.checks.relevance import is_switched_off
from migrator.editing import jinja
from migrator.effective.conditions import is_for_unused_component, names_in
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.plan.findings import Finding, quoted
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.values import is_empty, is_template, leaves, same


def not_read(estate: Estate, name: str, release: Release, is_after_rules: bool = False) -> Iterator[Finding]:
    definitions = our_definitions(estate, name)
    readers = other_names.readers(name)
    last = max((earlier for earlier in readers if earlier < release), default=None)
    later = min((later for later in readers if later > release), default=None)
    rule = retiring_rule(name, release) if last and definitions else None
    message, action = f"Kubespray {release} does not read `{name}`", "Delete it, unless your own playbooks use it."
    if last:
        message += f"; the last release that did is {last}"
    if later:
        message += f"; {later} {'reads it again' if last else 'is the first that does'}"
        action = f"Keep it for {later}, or do without it until then."
    message += "."
    if rule:
        message += f" {rule.note}"
        by_hand = f"convert it by hand as `kubespray-migrator rules {rule.id}` shows, or delete it."
        if isinstance(rule, RemoveVariables):
            action = rule.action or action
        elif rule.release == str(release) and is_after_rules:
            action = f"It was skipped, or no host that it is for sees it: {by_hand}"
        else:
            action = f"{upgrade_advice(estate, release, rule)} If that leaves it, {by_hand}"
    if successors := other_names.SUCCESSORS.get(name):
        action = f"Delete it. If you still want what it did, set {' and '.join(map(quoted, successors))}."
    if other_names.is_demanded(name, release):
        message += " An assertion still asks for it."
        action = "Keep it where that assertion applies, but do not count on its value."
    is_helper = bool(estate.referrers([name]))
    if is_helper:
        message, action = f"{message} It still feeds other variables of the inventory.", ""
    stock = rule.stock.get(name, []) if isinstance(rule, RemoveVariables) else []
    stock = [*stock, *other_names.shipped().old_values.get(name, ())]
    is_idle = all(is_empty(item.value) or any(same(item.value, value) for value in stock) for item in definitions)
    if isinstance(rule, RemoveVariables):
        is_switch = name in names_in(rule.in_use)
        is_idle = (is_idle and not rule.keep_empty) or (not is_switch and (rule.any_value or bool(rule.in_use)))
    is_from_sample = history.is_in_sample(name, release) or name in other_names.shipped().old_doubtful
    is_harmless = is_idle or is_helper or is_from_sample or is_for_unused_component(estate, name)
    if name not in history.known_names():
        is_harmless = is_harmless or is_switched_off(estate, name, release)
    level: Level = INFO if is_harmless else WARNING
    finding = Finding("variable-not-read", level, message, action, source=rule.source if rule else release.source)
    yield from findings_by_file(estate, finding, definitions)


def _not_read_by_tag(estate: Estate, name: str, release: Release, patch: int) -> Iterator[Finding]:
    reading = other_names.patches_reading(name, release)
    if later := [number for number in reading if number > patch]:
        message = f"Kubespray {release}.{patch} does not read `{name}`; {release}.{later[0]} does."
        action = f"Use {release}.{later[0]} or later, or do without it."
    else:
        message = (
            f"Kubespray {release}.{patch} does not read `{name}`; the last tag that did is {release}.{reading[-1]}."
        )
        action = "Delete it, unless your own playbooks use it."
    definitions = our_definitions(estate, name)
    default = default_of(name, release, reading[-1])
    is_idle = all(is_empty(item.value) or same(item.value, default) for item in definitions)
    is_harmless = is_idle or history.is_in_sample(name, release) or is_switched_off(estate, name, release)
    finding = Finding("variable-not-read", INFO if is_harmless else WARNING, message, action, source=release.source)
    yield from findings_by_file(estate, finding, definitions)


def unread_variables(estate: Estate, release: Release, exempt: Collection[str]) -> Iterator[Finding]:
    """Names of Kubespray's whose values in the inventory have no effect."""
    folders = checkouts(estate, release)
    # A checkout also has the names that upstream mentions to no effect, so those are looked at more closely.
    in_checkouts = names_in_checkouts(folders)
    patches = {site.patch for site in estate.members}
    patch = patches.pop() if len(patches) == 1 else None
    unread: dict[str, list[Finding]] = {}
    for name in sorted(estate.names.difference(history.tables().inventory_helpers)):
        if name.startswith("ansible_") or (name in exempt and name not in in_checkouts):
            continue
        if is_outranked(name, release, patch):
            yield from outranked(estate, name, release, patch)
            continue
        found = list(_without_effect(estate, name, release, patch))
        if found and not (name in in_checkouts and is_read_by_fork(name, release, folders)):
            unread[name] = found
    ahead = ahead_of_release(estate, release, unread)
    if ahead:
        yield ahead
    for name, found in unread.items():
        # One warning is enough for what has one cause.
        yield from [replace(finding, level=INFO) for finding in found] if ahead and name in ahead.variables else found


def _without_effect(estate: Estate, name: str, release: Release, patch: int | None) -> Iterator[Finding]:
    if name in estate.referenced:
        return
    if other_names.is_read(name, release):
        if patch is not None and other_names.is_missed_by_tag(name, release, patch):
            yield from _not_read_by_tag(estate, name, release, patch)
        return
    is_setting = name in history.known_names() or history.is_listed(name, release)
    if is_setting or (name in other_names.shipped().undeclared and not is_users_own(estate, name)):
        yield from not_read(estate, name, release)


def undefined_references(estate: Estate, release: Release, exempt: Collection[str]) -> Iterator[Finding]:
    """Expressions that lean on one of Kubespray's defaults which this release no longer has."""
    for name in sorted(estate.referenced.intersection(history.known_names()) - estate.names):
        if name in exempt or history.is_listed(name, release) or not (last := history.last_reader(name, release)):
            continue
        users = (item for holder in estate.referrers([name]) for item in our_definitions(estate, holder))
        message = f"This uses `{name}`, which Kubespray has not defined since {last}, so the play would fail."
        finding = Finding("undefined-reference", ACTION_REQUIRED, message, "Write the value that you mean.", (name,))
        yield from findings_by_file(estate, finding, [item for item in users if _needs(item, name, release)])


def _needs(item: Definition, name: str, release: Release) -> bool:
    if item.name in history.known_names() and not history.is_read(item.name, release):
        return False  # nothing expands it
    is_guarded = re.compile(rf"\b{name}\s*(?:\|\s*d(?:efault)?\b|is\s+(?:not\s+)?(?:un)?defined)").search
    texts = (leaf for leaf in leaves(item.value) if is_template(leaf) and "{% for" not in leaf and "{% set" not in leaf)
    return any(name in jinja.variables(text) and not is_guarded(text) for text in texts)


def dropped_variables(estate: Estate, release: Release, reported: Collection[str]) -> Iterator[Finding]:
    """The net beneath the upgrade rules: what the release before read and this one does not."""
    previous = Release(release.minor - 1)
    for name in sorted(estate.names.difference(reported)):
        if history.is_read(name, previous) and not history.is_read(name, release):
            yield from not_read(estate, name, release, is_after_rules=True)
    gone_earlier = {name for name in estate.referenced if not history.is_listed(name, previous)}
    yield from undefined_references(estate, release, gone_earlier)
