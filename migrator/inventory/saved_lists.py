"""Read the saved output of `ansible-inventory --list` or of an inventory script, as Ansible reads a script's."""

import re
from collections.abc import Mapping
from typing import Any

from migrator.errors import FileError
from migrator.inventory.graph import Graph, Place
from migrator.regex import Regex
from migrator.syntax import document, outline

SAVING = "ansible-inventory -i SOURCE --list --export"
_SECTIONS = ("hosts", "vars", "children")
_JSON_START = Regex(r"\ufeff?\s*\{")
_NODES = Regex(r"kube[-_](?:node|master|control_plane)")


def is_in_text(text: str) -> bool:
    """Whether a file holds a script's output. Most others are told without being parsed."""
    if not (_JSON_START.match(text) or text.startswith("_meta:")):
        return False
    try:
        data = document.load("", text)
    except FileError:
        return False
    return isinstance(data, dict) and is_script_output(data, text)


def is_script_output(data: Mapping[Any, Any], text: str) -> bool:
    """Groups list their hosts and children, where a hosts file has mappings. In YAML that is more often a slip."""
    bodies = [body for name, body in data.items() if name != "_meta" and isinstance(body, dict)]
    members = [body.get(section) for body in bodies for section in ("hosts", "children")]
    if any(isinstance(item, dict) and item for item in members):
        return False
    if isinstance(data.get("_meta"), dict) and "hostvars" in data["_meta"]:
        return True
    has_plain_list = any(isinstance(body, list) and _NODES.fullmatch(str(name)) for name, body in data.items())
    return bool(_JSON_START.match(text)) and (has_plain_list or any(isinstance(item, list) for item in members))


def is_yaml_listing(text: str) -> bool:
    """Whether a hosts file is just as `ansible-inventory --list --yaml` prints one."""

    def is_printed(body: Any) -> bool:
        if not isinstance(body, dict) or list(body) != [key for key in sorted(_SECTIONS) if key in body]:
            return False
        hosts, children = body.get("hosts", {}), body.get("children", {})
        if not all(isinstance(item, dict) and list(item) == sorted(item, key=str) for item in (hosts, children)):
            return False
        return all(isinstance(values, dict) for values in hosts.values()) and all(map(is_printed, children.values()))

    if not re.match(r"\ufeff?all:\s+children:", text) or " hosts:" not in text:
        return False
    try:
        data = document.load("", text)
        return len(data) == 1 and is_printed(data["all"]) and not outline.comments(text)
    except FileError:
        return False


def is_from_ansible(data: Mapping[Any, Any]) -> bool:
    """ansible-inventory always names `ungrouped`. Unlike a script, it also prints what the vars files hold."""
    top = data.get("all")
    return isinstance(top, dict) and "ungrouped" in (top.get("children") or ())


def read_script_output(graph: Graph, data: Mapping[Any, Any], file: Place) -> None:
    hosts: dict[str, None] = {}
    for name, body in data.items():
        if name != "_meta":
            hosts.update(dict.fromkeys(_read_group(graph, name, body, file._replace(route=(name,)))))
    meta = data.get("_meta")
    host_vars = (meta.get("hostvars") if isinstance(meta, dict) else None) or {}
    if not isinstance(host_vars, dict):
        raise file._replace(route=("_meta", "hostvars")).error("`hostvars` must be a mapping")
    for host in hosts:
        place = file._replace(route=("_meta", "hostvars", host))
        if not isinstance(values := host_vars.get(host) or {}, dict):
            raise place.error(f"the variables of host {host} must be a mapping")
        graph.set_host_values(host, values, place)


def _read_group(graph: Graph, written: Any, body: Any, place: Place) -> list[str]:
    """Returns the group's hosts."""
    if not written or not isinstance(written, str):
        raise place.error("a group's name must be text")
    name = graph.add_group(written, place)
    if not isinstance(body, dict):
        body = {"hosts": body}
    elif not any(section in body for section in _SECTIONS):  # Ansible's short form for a single host
        body = {"hosts": [name], "vars": body}
    hosts, children = (_names(body, section, place) for section in ("hosts", "children"))
    for host in hosts:
        graph.add_host(host, [name])
    graph.check_size(place)
    if values := body.get("vars"):
        here = place._replace(route=(*place.route, "vars"))
        if not isinstance(values, dict):
            raise here.error(f"`vars` of group {written} must be a mapping")
        graph.set_group_values(name, values, here)
    for index, child in enumerate(children):
        here = place._replace(route=(*place.route, "children", index))
        graph.add_child(name, graph.add_group(child, here), here)
    return hosts


def _names(body: Mapping[str, Any], section: str, place: Place) -> list[str]:
    names = body.get(section) or []
    if not isinstance(names, list) or not all(name and isinstance(name, str) for name in names):
        here = place._replace(route=(*place.route, section))
        raise here.error(f"`{section}` of group {place.route[0]} must be a list of names")
    return [str(name) for name in names]
