"""Find what is left of an old name in the inventory's values, and in the repository's own Ansible code."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import yaml

from migrator.catalog import history
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.inventory.vars_files import owner_of
from migrator.paths import is_within
from migrator.plan.findings import SIDE_EFFECT, Finding, quoted
from migrator.plan.scope import our_definitions
from migrator.project.surroundings import as_code, files_named_in, surroundings_of
from migrator.syntax.document import line_at
from migrator.syntax.outline import scalars
from migrator.upgrade.old_names import OldGroup, OldName, OldVariable
from migrator.values import Route, is_template, leaves

OLD_NAME_LEFT = "old-name-left"
# Ansible takes these for an expression even without braces.
_CONDITIONS = {"when", "that", "until", "failed_when", "changed_when", "var"}
_PROSE = {"name", "tags", "role", "roles", "dependencies", "galaxy_tags", "notify", "listen", "msg", "description"}


class Leftover(NamedTuple):
    name: str
    file: str
    line: int
    holder: Definition | None = None
    """The inventory's variable that has it, or that looks its file up as a template."""
    is_definition: bool = False


def in_values(estate: Estate, old: OldName) -> Iterator[Leftover]:
    layers = {layer.key: layer for cluster in estate.clusters for layer in (*cluster.layers(), *cluster.dormant_layers)}
    texts = {layer.path: layer.text or "" for layer in layers.values()}
    with_name = {path for path, text in texts.items() if old.name in text}
    for layer in layers.values():
        for variable, value in layer.values.items() if layer.path in with_name else ():
            item = Definition(layer, variable)
            route = next(_routes_to(old, value, variable in history.known_names(), (variable,)), None)
            if route and (isinstance(old, OldGroup) or item in our_definitions(estate, variable)):
                yield Leftover(old.name, layer.path, layer.line(*route), item)


def _routes_to(old: OldName, value: Any, is_kubesprays: bool, route: Route) -> Iterator[Route]:
    """Kubespray's own variables take no names of groups or variables, so only their expressions count."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(old, OldGroup) and key == old.name and not is_kubesprays and old.new not in value:
                yield (*route, key)
            yield from _routes_to(old, item, is_kubesprays, (*route, key))
    elif isinstance(value, str) and old.name in value:
        is_left = bool(old.in_expressions(value)) or (not is_kubesprays and old.is_in_plain(value, _keys_of(route)))
        yield from [route] if is_left else []


def _keys_of(route: Route) -> str:
    return " ".join(key for key in route if isinstance(key, str))


def in_own_code(estate: Estate, old: OldName) -> Iterator[Leftover]:
    survey = surroundings_of(estate.sites[0])
    own_folders = {folder.path for cluster in estate.clusters for folder, _ in cluster.group_folders}
    lookers = _template_lookups(estate)
    looked_up = [as_code(estate.tree.disk, path) for name in lookers for path in survey.other_files.get(name, ())]
    blocks: dict[str, set[Route]] = {}
    for passed in (cluster.passed for cluster in estate.clusters):
        for path, route in (*(layer.key for layer in passed.layers if layer.route), *passed.patterns):
            blocks.setdefault(path, set()).add(route)
    for file in (*survey.code, *looked_up):
        if old.may_be_in(file.text) and (file.path in blocks or not _is_part_of(estate, file.path, own_folders)):
            found = (
                dict.fromkeys(old.in_expressions(file.text), False)
                if file.is_template
                else dict(_in_yaml(file.text, old, blocks.get(file.path, set())))
            )
            lines = {line_at(file.text, position): is_definition for position, is_definition in sorted(found.items())}
            for line, is_definition in lines.items():
                for holder in lookers.get(os.path.basename(file.path), [None]):
                    yield Leftover(old.name, file.path, line, holder, is_definition)
    for folder in survey.playbook_group_vars if isinstance(old, OldGroup) else ():
        for name, entry in estate.tree.entries(folder).items():
            if owner_of(name) == old.name:
                first = next(estate.tree.walk(entry.path), entry) if entry.is_folder else entry
                yield Leftover(old.name, first.path, 1)


def _template_lookups(estate: Estate) -> dict[str, list[Definition | None]]:
    """By file name, the definitions that look it up as a template."""
    found: dict[str, list[Definition | None]] = {}
    for item in (item for name in estate.referrers(["template"]) for item in estate.definitions(name)):
        for text in filter(is_template, leaves(item.value)):
            for name in files_named_in(text):
                found.setdefault(name, []).append(item)
    return found


def _is_part_of(estate: Estate, path: str, own_folders: set[str]) -> bool:
    if any(is_within(path, folder) for folder in own_folders):
        return True
    return any(path in cluster.paths() for cluster in estate.clusters)


def _in_yaml(text: str, old: OldName, blocks: set[Route]) -> Iterator[tuple[int, bool]]:
    """Positions in a playbook or a role's file, and whether the name is a key.

    Comments and prose do not count, nor do the `blocks`: the parts of a wrapper that are edited with the inventory.
    """
    try:
        found = list(scalars(text))
    except yaml.YAMLError:
        yield from ((position, False) for position in old.in_expressions(text))
        return
    for route, value, start, is_key in (item for item in found if item.route[:2] not in blocks):
        if old.may_be_in(value) and (old.is_key(value, route) if is_key else _is_in_value(old, value, route)):
            inside = text.find(old.name, start) if old.name in value else start
            yield max(inside, start), is_key


def _is_in_value(old: OldName, value: str, route: Route) -> bool:
    key = next((key for key in reversed(route) if isinstance(key, str)), "")
    if old.in_expressions(value) or (key in _CONDITIONS and old.in_expressions(f"{{{{ {value} }}}}")):
        return True
    is_unix_group = key == "group" and isinstance(route[0], int) and "add_host" not in _keys_of(route)
    return key not in _PROSE and not is_unix_group and old.is_in_plain(value, key)


def leftover_findings(estate: Estate, old: OldName, about: Finding, said: Sequence[Finding]) -> Iterator[Finding]:
    """A required action for each leftover, unless one of the findings `said` already asks for its rewriting."""
    certain = (item for item in said if item.rule == SIDE_EFFECT and item.level == ACTION_REQUIRED)
    named = {(item.file, item.variables[0]) for item in certain}
    for leftover in (*in_values(estate, old), *in_own_code(estate, old)):
        if not (leftover.holder and (leftover.file, leftover.holder.name) in named):
            yield _finding(
                replace(about, rule=OLD_NAME_LEFT, level=ACTION_REQUIRED), leftover, "still has the old name"
            )


def borrowed_name_findings(estate: Estate, name: str, about: Finding) -> Iterator[Finding]:
    """Required actions for own code that takes the variable from Kubespray, since nothing else defines it."""
    uses = list(in_own_code(estate, OldVariable(name))) if name not in estate.names else []
    if not any(use.is_definition for use in uses):
        for use in uses:
            yield _finding(replace(about, rule=OLD_NAME_LEFT, level=ACTION_REQUIRED), use, "still has the old name")


def own_code_findings(estate: Estate, name: str, about: Finding) -> Iterator[Finding]:
    """A warning for each file of the repository's own code that uses a variable whose value has a new form."""
    first_uses: dict[object, Leftover] = {}
    for use in in_own_code(estate, OldVariable(name)):
        first_uses.setdefault((use.file, use.holder), use)
    about = replace(about, rule="used-by-own-code", level=WARNING, action="Check that it works with the new value.")
    for use in first_uses.values():
        yield _finding(about, use, "depends on the changed value of")


def _finding(about: Finding, leftover: Leftover, verb: str) -> Finding:
    name, file, line, holder, _ = leftover
    message = f"{about.message} {quoted(holder.name) if holder else 'This line'} {verb} `{name}`."
    finding = replace(about, message=message, variables=(str(holder.name), name) if holder else (name,))
    return replace(finding.at(holder if holder and holder.layer.path == file else None), file=file, line=line)
