"""The lines of the configuration file that give an inventory more extra variables."""

import os
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import yaml

from migrator.effective.target import Target
from migrator.paths import folder_of, is_within
from migrator.project.config import FILE_NAME, Config, ConfiguredInventory
from migrator.project.discovery import Found
from migrator.project.entries import entry_for
from migrator.project.targets import Candidate, Project
from migrator.syntax.schema import SchemaFile

_HAS_INVENTORIES = re.compile("^inventories:", re.MULTILINE)


class EntryPlace(NamedTuple):
    """Where an inventory's entry is, or would be."""

    file: str
    text: str
    config: Config
    entry: ConfiguredInventory | None

    def line(self, key: str) -> int:
        return SchemaFile(self.file, self.text).line("inventories", self.entry.position if self.entry else 0, key)

    def is_in_braces(self) -> bool:
        return "{" in self._path_line().partition("path")[0]

    def _path_line(self) -> str:
        return self.text.split("\n")[self.line("path") - 1]

    def indent(self) -> int:
        """Of the keys in the entry, or in the first one."""
        return max(self._path_line().find("path"), 2) if self.config.inventories else 4


@lru_cache(maxsize=1)
def _by_sources(project: Project) -> dict[tuple[str, ...], Candidate]:
    return {candidate.inventories: candidate for candidate in project.candidates}


def place_of(project: Project, target: Target) -> EntryPlace:
    if candidate := _by_sources(project).get(target.sources.inventories):
        config, entry = candidate.config, candidate.entry
    else:  # a neighbour
        config = project.config_for(target.path)
        entry = entry_for(Found(target.path, target.sources.inventories), config)
    home = target.root if is_within(target.path, target.root) else folder_of(target.path)
    file = config.path or os.path.join(home, FILE_NAME)
    text = project.tree.text(os.path.realpath(file)) if config.path else ""
    return EntryPlace(file, text or "", config, entry)


def lines_to_add(place: EntryPlace, target: Target, files: Sequence[str]) -> tuple[str, str]:
    """The start of a sentence that says where, and the lines. They are indented as the file is."""

    def listed(paths: Sequence[str]) -> str:
        names = [os.path.relpath(path, os.path.dirname(place.file)) for path in paths]
        return yaml.safe_dump(names, default_flow_style=True, width=1 << 20, allow_unicode=True).strip()

    indent, name = " " * place.indent(), target.relative(place.file)
    earlier = place.entry.extra_vars if place.entry else ()
    spellings = {os.path.realpath(path): path for path in earlier}
    paths = [*(path for path in spellings if path not in files), *files]
    line = f"{indent}extra_vars: {listed([spellings.get(path, path) for path in paths])}"
    if place.entry:
        how = "put this in place of `extra_vars` in" if earlier else "add this to"
        if place.is_in_braces():
            return f"{how} its inventory's entry in `{name}`, inside the braces and after a comma", line.lstrip()
        return f"{how} its inventory's entry in `{name}`", line
    start = f"{indent[2:]}- path: "
    lines = [start + listed([target.path])[1:-1]]
    if "-i" in target.arguments[0] and len(target.sources.inventories) > 1:
        lines.append(f"{indent}sources: {listed(target.sources.inventories)}")
    lines.append(line)
    # Once one hosts file of a folder is listed, the others are no longer searched for.
    lines += [start + listed([path])[1:-1] for path in target.rival_hosts_files]
    if place.config.inventories:
        return f"add this under `inventories` in `{name}`", "\n".join(lines)
    if place.config.path:
        how = "put this in place of `inventories` in" if _HAS_INVENTORIES.search(place.text) else "add this to"
        return f"{how} `{name}`", "\n".join(["inventories:", *lines])
    return f"save this as `{name}`", "\n".join(["version: 1", "inventories:", *lines])
