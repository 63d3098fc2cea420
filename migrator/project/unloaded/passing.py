"""Which files and inventories the words of a command stand for, though we do not know where it is run."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from migrator.errors import FileError
from migrator.inventory.tree import Disk, Entry
from migrator.paths import ancestors, is_within
from migrator.project.unloaded.commands import VARIABLE, Command, Script
from migrator.project.unloaded.nearby import real_path

_LOADED = re.compile(r"(?:\bsource|\binclude|(?<!\S)\.)[ \t]+(.+)")
# Those that build or change a cluster. What is passed only to reset.yml, say, is no setting of it.
# https://github.com/kubernetes-sigs/kubespray/tree/v2.28.0/playbooks
_KUBESPRAY_PLAYBOOK = re.compile(r"(?<![\w-])(?:cluster|upgrade[-_]cluster|scale)\.yml|kubespray\.(?:cluster|up|scale)")
_OTHER_KUBESPRAY_PLAYBOOK = re.compile(r"(?:reset|remove[-_]node|recover[-_]control[-_]plane|facts)\.yml")
_MOST_VARIABLES, _MOST_PARTS = 3, 40

Bindings = Mapping[str, str]


class Passing(NamedTuple):
    file: str
    """A real path, or else one that starts from the folder of whichever inventory the command is given."""
    script: str
    line: int
    inventory: str | None
    """A hosts file or folder. None where the script does not show it."""
    is_literal: bool = True
    """False where a variable may stand for this file or for another."""
    is_for_cluster: bool = True
    """False where the command runs some other playbook."""


class PassingFinder:
    def __init__(self, disk: Disk, top: str, scripts: Mapping[str, str]) -> None:
        self._disk, self._top, self._scripts = disk, top, scripts
        self._parsed = cache(lambda path: Script(scripts[path]))
        self._by_name = {os.path.basename(path): path for path in scripts}

    def in_script(self, path: str, text: str) -> Iterator[Passing]:
        bases = list(ancestors(os.path.dirname(path), self._top))
        for command in Script(text).commands(self._inherited(path, text)):
            if command.files:
                is_for_cluster = self._is_for_cluster(command, bases)
                for passing in self._in_command(command, path, bases):
                    yield passing._replace(is_for_cluster=is_for_cluster)

    def of_variable(self, name: str, path: str, text: str) -> Iterator[Passing]:
        """Where the script gives the cluster `-e NAME=VALUE`. These have no file."""
        bases = list(ancestors(os.path.dirname(path), self._top))
        for command in Script(text).commands(self._inherited(path, text)):
            line = next((word.line for word in command.inline if word.text == name), None)
            if line is None or not self._is_for_cluster(command, bases):
                continue
            given = [
                found for item in command.inventories for found, _ in self._inventories(item, command.folder, bases)
            ]
            yield from (Passing("", path, line, inventory) for inventory in given)
            if not given:
                yield Passing("", path, line, None)

    def _is_for_cluster(self, command: Command, bases: Sequence[str]) -> bool:
        verdicts = [self._may_run_kubespray(name, command.folder, bases) for name in command.playbooks]
        return any(verdicts) or not verdicts

    def _inherited(self, path: str, text: str) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for name in (name for rest in _LOADED.findall(text) for name in re.findall(r"[\w.-]+", rest)):
            near = (os.path.join(folder, name) for folder in ancestors(os.path.dirname(path), self._top))
            if loaded := next(filter(self._scripts.__contains__, near), self._by_name.get(name)):
                values |= self._parsed(loaded).values
        return values

    def _may_run_kubespray(self, playbook: str, folder: str, bases: Sequence[str]) -> bool:
        """So may one that we cannot read, or whose name is in a variable."""
        name = os.path.basename(playbook)
        if _OTHER_KUBESPRAY_PLAYBOOK.fullmatch(name):
            return False
        if _KUBESPRAY_PLAYBOOK.search(name) or VARIABLE.search(name):
            return True
        try:
            texts = [self._disk.text(os.path.realpath(path)) for path, _ in self._places(playbook, folder, bases)]
        except FileError:
            return True
        return not texts or any(text is None or "import_playbook" in text for text in texts)

    def _in_command(self, command: Command, script: str, bases: Sequence[str]) -> Iterator[Passing]:
        given: list[tuple[str | None, Bindings]] = []
        for name in command.inventories:
            given += self._inventories(name, command.folder, bases)
        for file in command.files:
            if not given and (relative := _beside(file.text, command.inventories)):
                yield Passing(relative, script, file.line, None)
                continue
            for inventory, bindings in given or [(None, {})]:
                name, folder = _filled(file.text, bindings), _filled(command.folder, bindings)
                for path, guessed in self._places(name, folder, bases):
                    yield Passing(real_path(self._disk, path), script, file.line, inventory, is_literal=not guessed)

    def _inventories(self, name: str, folder: str, bases: Sequence[str]) -> list[tuple[str, Bindings]]:
        if VARIABLE.fullmatch(name):
            return []
        if found := self._places(name, folder, bases):
            return found
        # A hosts file that is generated is not there yet.
        parents = self._places(os.path.dirname(name), folder, bases) if os.path.dirname(name) else []
        return [(path, bindings) for path, bindings in parents if "group_vars" in self._entries(path)]

    def _places(self, name: str, folder: str, bases: Sequence[str]) -> list[tuple[str, Bindings]]:
        """What the first reading of the path that finds anything finds."""
        readings = [name] if name.startswith("/") or not folder else [f"{folder}/{name}", name]
        for parts in (tail for reading in readings for tail in _tails(reading)):
            for base in bases:
                if found := list(self._matches(base, parts, {})):
                    return found
        return []

    def _matches(self, place: str, parts: Sequence[str], bindings: Bindings) -> Iterator[tuple[str, Bindings]]:
        if not parts:
            yield place, bindings
            return
        part, entries = _filled(parts[0], bindings), self._entries(place)
        if part == "..":
            if is_within(parent := os.path.dirname(place), self._top):
                yield from self._matches(parent, parts[1:], bindings)
            return
        variables = VARIABLE.findall(part)
        pattern = "([^.].*)".join(map(re.escape, VARIABLE.split(part)[::2]))
        for name in sorted(entries) if variables else entries.keys() & {part}:
            if found := re.fullmatch(pattern, name):
                # A linked hosts file counts where the link is.
                below = entries[name].path if entries[name].is_folder else os.path.join(place, name)
                yield from self._matches(
                    below, parts[1:], {**bindings, **dict(zip(variables, found.groups(), strict=True))}
                )

    def _entries(self, folder: str) -> Mapping[str, Entry]:
        try:
            hidden = self._disk.hidden(folder)
            return hidden | self._disk.entries(folder) if hidden else self._disk.entries(folder)
        except FileError:
            return {}


def _filled(text: str, bindings: Bindings) -> str:
    return VARIABLE.sub(lambda found: bindings.get(found[1], found[0]), text)


def _tails(path: str) -> Iterator[list[str]]:
    """The path without each start that may stand for the repository: `$ROOT`, `..`, or a container's mount point."""
    parts = [part for part in os.path.normpath(path).split("/") if part not in ("", ".")]
    if len(parts) > _MOST_PARTS or len(VARIABLE.findall(path)) > _MOST_VARIABLES:
        return
    is_absolute = path.startswith(("/", "~"))
    tails = [parts]
    while len(parts) > 1 and (is_absolute or parts[0] == ".." or VARIABLE.fullmatch(parts[0])):
        parts = parts[1:]
        tails.append(parts)
    # Last comes the reading in which a leading variable is the name of a folder, and so matches any.
    for tail in sorted(tails, key=lambda tail: bool(tail and VARIABLE.fullmatch(tail[0]))):
        if any(not VARIABLE.fullmatch(part) for part in tail):
            yield tail


def _beside(file: str, inventories: Sequence[str]) -> str | None:
    """The path from the inventory's folder, as in `-i $DIR/hosts.ini -e @$DIR/extra.yml`."""
    for folder in (place for name in inventories for place in (name.rstrip("/"), os.path.dirname(name))):
        rest = file.removeprefix(folder + "/")
        if folder not in ("", ".") and rest != file and not (VARIABLE.search(rest) or os.path.isabs(rest)):
            return rest
    return None
