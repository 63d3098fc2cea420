"""Find what is left of an old name in the inventory's values, and in the repository's own Ansible code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import yaml

from migrator.catalog import history
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.editing.jinja import tags
from migrator.editing.references import computed_name_starts, references
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.inventory.vars_files import owner_of
from migrator.paths import is_within
from migrator.plan.findings import SIDE_EFFECT, Finding, quoted
from migrator.plan.scope import our_definitions
from migrator.project.surroundings import surroundings_of
from migrator.syntax.document import line_at
from migrator.syntax.outline import scalars
from migrator.values import Route, is_template

OLD_NAME_LEFT = "old-name-left"
# Ansible takes these for an expression even without braces.
_CONDITIONS = {"when", "that", "until", "failed_when", "changed_when", "var"}
_PROSE = {"name", "tags", "role", "roles", "notify", "listen", "msg", "description"}
_SETTING = {"vars", "set_fact", "ansible.builtin.set_fact"}
_WORD = re.compile(r"[\w-]+")


class Leftover(NamedTuple):
    name: str
    file: str
    line: int
    holder: Definition | None = None
    """The inventory's variable that has it."""


class OldVariable(NamedTuple):
    name: str

    def in_expressions(self, text: str) -> list[int]:
        """The positions at which a template uses it."""
        positions = {found.tag.tokens[found.at].start for found in references(text, [self.name])}
        if computed_name_starts(text):  # then any string or attribute may be the name of a variable
            for tag in tags(text):
                for index, token in enumerate(tag.tokens):
                    if (token.kind == "string" or tag.follows(index, ".")) and self.name in _WORD.findall(token.text):
                        positions.add(token.start)
        return sorted(positions)

    def is_in_plain(self, text: str) -> bool:
        """A name of one word, such as `ipip`, is as likely to be a value."""
        return "_" in self.name and (text == self.name or bool(re.search(rf"(?:-e|-vars)[ ='\"]+{self.name}=", text)))

    def is_key(self, key: str, route: Route) -> bool:
        return key == self.name and (not route or route[-1] in _SETTING)


class OldGroup(NamedTuple):
    name: str
    new: str

    def in_expressions(self, text: str) -> list[int]:
        """The positions at which a template has it in a string, as the section of a hosts file, or in a path."""
        positions = [found.start() for found in re.finditer(rf"^\[{self.name}[:\]]|{self._path}", text, re.MULTILINE)]
        for tag in tags(text):
            strings = [token for token in tag.tokens if token.kind == "string"]
            if all(token.text[1:-1] != self.new for token in strings):  # else it provides for both names
                positions += [token.start for token in strings if self.is_in_plain(token.text[1:-1])]
        return positions

    @property
    def _path(self) -> str:
        return rf"group_vars/{self.name}(?![\w-])"

    def is_in_plain(self, text: str) -> bool:
        """As a host pattern, alone or in an Ansible command, or in the path of its variables."""
        patterns = [text, *re.findall(r"""(?:--limit[ =]|\s-l |\bansible )\s*["']?([^\s"']+)""", text)]
        for pattern in patterns:
            parts = {re.sub(r"\[.*", "", part).strip().lstrip("!&") for part in re.split(r"[:,]", pattern)}
            is_address = bool(re.search(r":\d+$|//", pattern))
            if self.name in parts and self.new not in parts and not is_address:
                return True
        return bool(re.search(self._path, text))

    def is_key(self, key: str, route: Route) -> bool:
        return key == self.name


OldName = OldVariable | OldGroup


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
        is_left = bool(old.in_expressions(value)) or (not is_kubesprays and old.is_in_plain(value))
        yield from [route] if is_left else []


def in_own_code(estate: Estate, old: OldName) -> Iterator[Leftover]:
    survey = surroundings_of(estate.sites[0])
    own_folders = {folder.path for cluster in estate.clusters for folder, _ in cluster.group_folders}
    for file in survey.code:
        if old.name in file.text and not _is_part_of(estate, file.path, own_folders):
            positions = old.in_expressions(file.text) if file.is_template else _in_yaml(file.text, old)
            for line in sorted({line_at(file.text, position) for position in positions}):
                yield Leftover(old.name, file.path, line)
    for folder in survey.playbook_group_vars if isinstance(old, OldGroup) else ():
        for name, entry in estate.tree.entries(folder).items():
            if owner_of(name) == old.name:
                first = next(estate.tree.walk(entry.path), entry) if entry.is_folder else entry
                yield Leftover(old.name, first.path, 1)


def _is_part_of(estate: Estate, path: str, own_folders: set[str]) -> bool:
    if any(is_within(path, folder) for folder in own_folders):
        return True
    return any(path in cluster.paths() for cluster in estate.clusters)


def _in_yaml(text: str, old: OldName) -> Iterator[int]:
    """Positions in a playbook or a role's file. Comments and the names of tasks do not count."""
    try:
        found = list(scalars(text))
    except yaml.YAMLError:
        yield from old.in_expressions(text)
        return
    for route, value, start, is_key in found:
        if old.name not in value:
            continue
        key = next((key for key in reversed(route) if isinstance(key, str)), "")
        expression = f"{{{{ {value} }}}}" if key in _CONDITIONS and not is_template(value) else value
        if is_key:
            is_left = old.is_key(value, route)
        else:
            is_left = bool(old.in_expressions(expression)) or (key not in _PROSE and old.is_in_plain(value))
        if is_left:
            yield max(text.find(old.name, start), start)


def leftover_findings(estate: Estate, old: OldName, about: Finding, said: Sequence[Finding]) -> Iterator[Finding]:
    """A required action for each leftover, unless one of the findings `said` already asks for its rewriting."""
    certain = (item for item in said if item.rule == SIDE_EFFECT and item.level == ACTION_REQUIRED)
    named = {(item.file, item.variables[0]) for item in certain}
    for name, file, line, holder in (*in_values(estate, old), *in_own_code(estate, old)):
        if holder and (file, holder.name) in named:
            continue
        message = f"{about.message} {quoted(holder.name) if holder else 'This line'} still has the old name `{name}`."
        variables = (str(holder.name), name) if holder else (name,)
        finding = Finding(OLD_NAME_LEFT, ACTION_REQUIRED, message, about.action, variables, source=about.source)
        yield replace(finding.at(holder), file=file, line=line)


def own_code_findings(estate: Estate, name: str, about: Finding) -> Iterator[Finding]:
    """A warning for each file of the repository's own code that uses a variable whose value has a new form."""
    first_lines: dict[str, int] = {}
    for use in in_own_code(estate, OldVariable(name)):
        first_lines.setdefault(use.file, use.line)
    message = f"{about.message} This file uses `{name}`, whose value changes."
    action = "Check that it works with the new value."
    for file, line in first_lines.items():
        yield Finding("used-by-own-code", WARNING, message, action, (name,), file, line, source=about.source)
