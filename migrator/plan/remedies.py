"""Values that settle a finding, and the `set` or `unset` commands that give them to its hosts."""

import os
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from migrator.editing import yaml_render
from migrator.syntax.names import Name


class Remedy(Struct, frozen=True):
    values: tuple[tuple[Name, str], ...]
    """Each as YAML."""
    is_cluster_wide: bool = False
    """Whether the finding's hosts only stand for the cluster, as when Kubespray asks just one of them."""
    is_removal: bool = False
    """Whether its one variable is to go instead."""

    @property
    def variables(self) -> list[str]:
        return [name.variable for name, _ in self.values]

    @property
    def arguments(self) -> str:
        if self.is_removal:
            return shlex.join(["unset", *self.variables])
        return shlex.join(["set", *(f"{name}={value}" for name, value in self.values)])


def remedy_of(values: Mapping[Any, Any], is_cluster_wide: bool = False) -> Remedy | None:
    """The keys are variables, or a Name for an entry. No value may be a secret."""
    named = ((name if isinstance(name, Name) else Name(name), value) for name, value in values.items())
    written = tuple((name, yaml_render.inline(value)) for name, value in named)
    return Remedy(written, is_cluster_wide) if written else None


def removal_of(variable: str) -> Remedy:
    return Remedy(((Name(variable), ""),), is_cluster_wide=True, is_removal=True)


class Command(Struct, frozen=True):
    """A `set` or `unset` for one inventory. Its words are quoted for a shell."""

    cluster: int
    root: str
    """The folder in which to run it."""
    arguments: str
    """They start with the subcommand."""
    inventory: tuple[str, ...]
    """The path or the first -i, and then the other input options."""
    scope: str

    def line(self, more_paths: Iterable[str] = (), start: str | None = None) -> str:
        """With `start`, it can be run from that folder, and leaves the shell there."""
        first, *options = self.inventory
        words = ["kubespray-migrator", self.arguments, first, *more_paths, *options, self.scope, "--write"]
        line = " ".join(filter(None, words))
        way = os.path.relpath(os.path.realpath(self.root), start) if start else "."
        if way == "." or not way.isprintable():
            return line
        # Without a leading dot, cd would search CDPATH, or take the name for an option.
        return f"(cd {shlex.quote(way if way.split(os.sep)[0] == '..' else f'./{way}')} && {line})"

    @property
    def is_for_one_path(self) -> bool:
        return not any(word.startswith(("-i ", "-e ")) for word in self.inventory)


def command_lines(commands: Iterable[Command], start: str | None = None) -> list[str]:
    """Inventories that need the same get one command."""
    alike: dict[object, list[Command]] = {}
    for item in dict.fromkeys(commands):
        options = item.inventory[1:] if item.is_for_one_path else item.inventory
        alike.setdefault((item.root, item.arguments, options, item.scope, item.is_for_one_path), []).append(item)
    lines = []
    for first, *others in alike.values():
        paths = dict.fromkeys(item.inventory[0] for item in others if item.inventory[0] != first.inventory[0])
        lines.append(first.line(paths, start))
    return lines
