"""Read INI, YAML and JSON hosts files into a graph."""

import os
import re
from typing import Any

from migrator import limits
from migrator.errors import FileError
from migrator.inventory.graph import Graph, Place
from migrator.inventory.layer import Form, Protection
from migrator.inventory.reader import Reader, is_sops
from migrator.syntax import document, ini

YAML_SUFFIXES = (".yml", ".yaml", ".json")
_SECTION_LINE = re.compile(r"^\ufeff?[ \t]*\[[^\]\n]+\][ \t\r]*(?:#.*)?$", re.MULTILINE)


def read_hosts_file(graph: Graph, path: str, name: str, text: str, reader: Reader) -> str | None:
    """Add a file to the graph, or say why its hosts cannot be seen. `name` is the one it was given by."""
    if text.startswith("#!") and (os.access(path, os.X_OK) or not _SECTION_LINE.search(text)):
        return "a dynamic inventory script, which is never run"
    text, protection = reader.open(path, text)
    if protection is Protection.LOCKED:
        return reader.why_unchecked(protection)
    suffix = os.path.splitext(name)[1]
    if suffix == ".toml":
        return "a TOML inventory, which is not read"
    if suffix in YAML_SUFFIXES or not suffix:
        try:
            data = document.load(path, text)
        except FileError:
            if not _SECTION_LINE.search(text) and (suffix or re.search(r"^\w+:\s*$", text, re.MULTILINE)):
                raise
            data = ""
        if isinstance(data, dict):
            if data.get("plugin"):
                return "the configuration of an inventory plugin, which is never run"
            if is_sops(data):
                return reader.why_unchecked(Protection.SOPS)
            for group, body in data.items():
                _read_yaml_group(graph, group, body, Place(path, text, Form.YAML_HOSTS, (group,), protection))
            return None
        if data is None:
            return None
    _read_ini(graph, Place(path, text, Form.INI_HOST_LINE, (1,), protection))
    return None


def _read_yaml_group(graph: Graph, name: Any, body: Any, place: Place) -> None:
    if not isinstance(body, dict | None):
        return
    if not name or not isinstance(name, str):
        raise place.error("a group's name must be text; quote it")
    graph.add_group(name, place)
    for section, content in (body or {}).items():
        if section not in ("vars", "children", "hosts") or content is None:
            continue
        here = place._replace(route=(*place.route, section))
        if isinstance(content, str):
            content = {content: None}
        if not isinstance(content, dict):
            cause = f"`{section}` of group {name} must be a mapping; a script's saved output is not a hosts file"
            raise here.error(cause)
        if section == "vars":
            graph.set_group_values(name, content, here)
            continue
        for key, value in content.items():
            below = here._replace(route=(*here.route, key))
            if section == "children":
                _read_yaml_group(graph, key, value, below)
                if key not in graph.groups:
                    raise below.error(f"the child group {key} must be a mapping or empty")
                graph.add_child(name, key, below)
            elif not key or not isinstance(key, str):
                raise below.error("a host's name must be text; quote it")
            elif value and not isinstance(value, dict):
                raise below.error(f"the variables of host {key} must be a mapping")
            else:
                graph.add_hosts(key, name, value or {}, below)


def _read_ini(graph: Graph, file: Place) -> None:
    if file.text.startswith(document.BOM):
        raise file.error("starts with a byte order mark (BOM), so Ansible reads no hosts from it; save it without")
    document.check_is_text(file.path, file.text)  # stray bytes of other encodings pass, unlike in YAML
    group, kind = "ungrouped", "hosts"
    declared = set(graph.groups)
    used: dict[str, Place] = {}
    for number, line in enumerate(file.text.splitlines(), 1):
        line = line.strip()
        if not line or line[0] in "#;":
            continue
        place = Place(file.path, file.text, Form.INI_HOST_LINE, (number,), file.protection)
        if len(line) > limits.INI_LINE:
            raise place.error(f"the line is longer than the limit of {limits.INI_LINE:,} characters")
        if section := ini.SECTION.fullmatch(line):
            group, kind = section[1], section[2] or "hosts"
            if kind not in ("hosts", "children", "vars"):
                raise place.error(f"a section's type must be children or vars, not {kind}")
            graph.add_group(group, place)
            used.setdefault(group, place)
            if kind != "vars":
                declared.add(group)
        elif line[0] == "[" and line[-1] == "]":
            raise place.error("a section's name must not hold spaces")
        elif kind == "children":
            if not (child := ini.CHILD.fullmatch(line)):
                raise place.error("expected the name of a child group")
            graph.add_group(child[1], place)
            graph.add_child(group, child[1], place)
            used.setdefault(child[1], place)
        else:
            try:
                (_read_vars_line if kind == "vars" else _read_host_line)(graph, group, line, place)
            except ValueError as error:
                raise place.error(str(error)) from None
    for name, place in used.items():
        if name not in declared:
            raise place.error(f"group {name} is used but has no section, so Ansible drops the file; add [{name}]")


def _read_vars_line(graph: Graph, group: str, line: str, place: Place) -> None:
    key, equals, value = line.partition("=")
    if not equals:
        raise ValueError("expected key=value")
    values = {key.strip(): ini.parse_value(value.strip())}
    graph.set_group_values(group, values, place._replace(form=Form.INI_VARS_LINE))


def _read_host_line(graph: Graph, group: str, line: str, place: Place) -> None:
    pattern, *words = (word.text for word in ini.split_words(line))
    if not pattern:
        raise ValueError("a host needs a name")
    if pattern == "---" or pattern.endswith(":"):
        raise ValueError("this is YAML, which Ansible reads only from a .yml, .yaml or .json file, or a bare name")
    if not all("=" in word for word in words):
        raise ValueError("expected key=value after the host's name")
    pairs = (word.split("=", 1) for word in words)
    graph.add_hosts(pattern, group, {key: ini.parse_value(value) for key, value in pairs}, place)
