"""Read INI, YAML and JSON hosts files into a graph."""

import enum
import os
import re
from typing import Any

from migrator import limits
from migrator.errors import FileError
from migrator.inventory import saved_lists
from migrator.inventory.graph import Graph, Place
from migrator.inventory.layer import Form, Protection
from migrator.inventory.reader import Reader, is_sops
from migrator.regex import Regex
from migrator.syntax import document, ini
from migrator.syntax.line_ends import ODD_INI_BREAK

YAML_SUFFIXES = (".yml", ".yaml", ".json")
_YAML_KEY_LINE = Regex(r"^\w+:\s*$", re.MULTILINE)
_SECTION_LINE = Regex(r"^\ufeff?[ \t]*\[[^\]\n]+\][ \t\r]*(?:#.*)?$", re.MULTILINE)
_SOPS_SECTION = r"(?ms)^\[sops\]\s.*^mac *= *ENC\["

SCRIPT = "a dynamic inventory script, which is never run"
PLUGIN = "the configuration of an inventory plugin, which is never run"
SOPS = "encrypted with SOPS, so its hosts were not read: name a copy that `sops -d` has decrypted beside it"


class Saved(enum.Enum):
    """Who printed a saved list."""

    BY_SCRIPT = enum.auto()
    BY_ANSIBLE = enum.auto()


def _has_line(pattern: Regex, text: str) -> bool:
    return bool(pattern.search(text) or pattern.search(ODD_INI_BREAK.sub("\n", text)))


def is_script(path: str, text: str) -> bool:
    return text.startswith("#!") and (os.access(path, os.X_OK) or not _has_line(_SECTION_LINE, text))


def _is_sops_file(path: str, text: str) -> bool:
    """SOPS adds a section to an INI file, and wraps a file of a format that it does not know in JSON."""
    if "sops" not in text:
        return False
    if re.search(_SOPS_SECTION, ODD_INI_BREAK.sub("\n", text)):
        return True
    try:
        data = document.load(path, text)
    except FileError:
        return False
    return isinstance(data, dict) and is_sops(data)


def read_hosts_file(
    graph: Graph, path: str, name: str, text: str, reader: Reader, is_saved: bool = False
) -> Saved | str | None:
    """Add a file to the graph, or say why its hosts cannot be seen. `name` is the one it was given by.

    `is_saved` is for a saved list that could pass for a hosts file.
    """
    if is_script(path, text):
        return SCRIPT
    text, protection = reader.open(path, text)
    if protection is Protection.LOCKED:
        return reader.why_unchecked(protection)
    if _is_sops_file(path, text):
        return SOPS
    suffix = os.path.splitext(name)[1]
    if suffix == ".toml":
        return "a TOML inventory, which is not read"
    # Ansible never opens a saved list, so its name does not matter.
    if suffix in YAML_SUFFIXES or not suffix or is_saved or saved_lists.is_in_text(text):
        try:
            data = document.load(path, text)
        except FileError:
            if not _has_line(_SECTION_LINE, text) and (suffix or _has_line(_YAML_KEY_LINE, text)):
                raise
            data = ""
        if isinstance(data, dict):
            if data.get("plugin"):
                return PLUGIN
            file = Place(path, text, Form.YAML_HOSTS, (), protection)
            generated = file._replace(protection=Protection.GENERATED)
            if saved_lists.is_script_output(data, text):
                saved_lists.read_script_output(graph, data, generated)
                return Saved.BY_ANSIBLE if saved_lists.is_from_ansible(data) else Saved.BY_SCRIPT
            for group, body in data.items():
                _read_yaml_group(graph, group, body, (generated if is_saved else file)._replace(route=(group,)))
            return Saved.BY_ANSIBLE if is_saved else None
        if data is None:
            return None
    _read_ini(graph, Place(path, text, Form.INI_HOST_LINE, (1,), protection))
    return None


def _read_yaml_group(graph: Graph, name: Any, body: Any, place: Place) -> None:
    if not isinstance(body, dict | None):
        return
    if not name or not isinstance(name, str):
        raise place.error("a group's name must be text; quote it")
    name = graph.add_group(name, place)
    for section, content in (body or {}).items():
        if section not in ("vars", "children", "hosts") or content is None:
            continue
        here = place._replace(route=(*place.route, section))
        if isinstance(content, str):
            content = {content: None}
        if not isinstance(content, dict):
            raise here.error(f"`{section}` of group {name} must be a mapping")
        if section == "vars":
            graph.set_group_values(name, content, here)
            continue
        for key, value in content.items():
            below = here._replace(route=(*here.route, key))
            if section == "children":
                _read_yaml_group(graph, key, value, below)
                if not isinstance(key, str) or (key not in graph.groups and not isinstance(value, dict | None)):
                    raise below.error(f"the child group {key} must be a mapping or empty")
                graph.add_child(name, graph.name_for(key), below)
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
            group = graph.add_group(group, place)
            used.setdefault(group, place)
            if kind != "vars":
                declared.add(group)
        elif line[0] == "[" and line[-1] == "]":
            raise place.error("a section's name must not hold spaces")
        elif kind == "children":
            if not (child := ini.CHILD.fullmatch(line)):
                raise place.error("expected the name of a child group")
            if (valid := graph.name_for(child[1])) != child[1]:
                raise place.error(
                    f"force_valid_group_names changes the names of sections but not of children, so Ansible finds no"
                    f" group {child[1]} and drops the file; write {valid} here, or set the option to ignore"
                )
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
    pattern, *words = ini.word_texts(line)
    if not pattern:
        raise ValueError("a host needs a name")
    if pattern == "---" or pattern.endswith(":"):
        raise ValueError("this is YAML, which Ansible reads only from a .yml, .yaml or .json file, or a bare name")
    if not all("=" in word for word in words):
        raise ValueError("expected key=value after the host's name")
    pairs = (word.split("=", 1) for word in words)
    graph.add_hosts(pattern, group, {key: ini.parse_value(value) for key, value in pairs}, place)
