"""The members of a group in Ansible's order, and the hosts that a pattern selects."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from migrator.inventory.graph import Graph
from migrator.regex import Regex

_SUBSCRIPT = Regex(r"\[(-?\d{1,9})?(:(\d{1,9})?)?\]$")
_NAME = Regex(r"[\w.*-]+")
_SEPARATOR = Regex(r"\s*[,:]\s*(?![^\[]*\])")


def members_of(graph: Graph, name: str) -> list[str]:
    """The group's own hosts, then those of its descendants, level by level."""
    order = [name]
    if name == "all":
        top_level = [child for child, group in graph.groups.items() if child != "all" and not group.parents]
        order += dict.fromkeys([*graph.groups["all"].children, *top_level])
    seen = set(order)
    for group in order:
        children = [child for child in dict.fromkeys(graph.groups[group].children) if child not in seen]
        order += children
        seen.update(children)
    return list(dict.fromkeys(host for group in order for host in graph.groups[group].hosts))


def selected_by(pattern: str, groups: Mapping[str, Sequence[str]]) -> list[str]:
    """For a pattern without a regular expression."""
    parts = list(filter(None, _SEPARATOR.split(pattern.strip())))
    included = [part for part in parts if part[0] not in "!&"] or ["all"]
    hosts = list(dict.fromkeys(host for part in included for host in _selected(part, groups)))
    for part in parts:
        if part[0] in "!&":
            others = set(_selected(part[1:], groups))
            hosts = [host for host in hosts if (host in others) == (part[0] == "&")]
    return hosts


def with_names(pattern: str, names: Mapping[str, str]) -> str:
    """The pattern with some groups renamed."""
    return _NAME.sub(lambda found: names.get(found[0], found[0]), pattern)


def _selected(part: str, groups: Mapping[str, Sequence[str]]) -> list[str]:
    subscript = _SUBSCRIPT.search(part)
    name = part[: subscript.start()] if subscript else part
    hosts = [host for group, members in groups.items() if fnmatchcase(group, name) for host in members]
    hosts = list(dict.fromkeys([*hosts, *(host for host in groups["all"] if fnmatchcase(host, name))]))
    if not subscript:
        return hosts
    first, is_range, last = subscript.groups()
    start = int(first or 0)
    if is_range:
        return hosts[start : int(last) + 1 if last else None]
    return hosts[start : start + 1 or None]
