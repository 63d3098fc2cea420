"""Where a task of a wrapper playbook stands, and what it inherits from the plays, imports and blocks around it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from migrator.errors import FileError
from migrator.inventory.included_files import Search
from migrator.inventory.roles import Roles
from migrator.inventory.tree import Disk
from migrator.inventory.wrappers import Block, Doubt
from migrator.syntax import document
from migrator.syntax.outline import outline
from migrator.values import Route

# Files that each take in the next one twice double at every level.
MOST_FILES, MOST_LEVELS = 5_000, 20


def short_name(key: Any) -> str:
    return str(key).removeprefix("ansible.builtin.").removeprefix("ansible.legacy.")


def listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def words_in(value: Any) -> list[str]:
    """Of a keyword that takes a list, or a text with commas."""
    return [word.strip() for item in listed(value) for word in str(item).split(",")]


@dataclass(frozen=True)
class Context:
    disk: Disk
    top: str
    """Files outside this folder are not the repository's, and are never edited."""
    roles: Roles
    known: Mapping[str, Any]
    """Variables that may stand in a path."""
    path: str
    playbook_folder: str = ""
    role: str | None = None
    hosts: str = ""
    """The pattern of the hosts that get what it sets. Empty if they may be any."""
    hosts_block: Block | None = None
    sees_added_groups: bool = False
    is_always_run: bool = False
    condition: str | None = None
    """Why it may not run."""
    callers: tuple[str, ...] = ()
    roles_run: set[str] = field(default_factory=set)
    """So far in this play."""
    _entered: Iterator[int] = field(default_factory=count)

    def entering(self, path: str) -> "Context | None":
        """For a playbook or a file of tasks that this one takes in. None if that leads in a circle."""
        callers = (*self.callers, self.path)
        if next(self._entered) >= MOST_FILES or len(callers) > MOST_LEVELS:
            cause = f"takes in more than the limit of {MOST_FILES:,} files, or of {MOST_LEVELS} levels"
            raise FileError(callers[0], cause)
        return None if path in callers else replace(self, path=path, callers=callers)

    def below(self, keywords: Any) -> "Context":
        """For what a play, an import, a role, a block or a task holds."""
        if not isinstance(keywords, Mapping):
            return self
        tags = words_in(keywords.get("tags"))
        condition, hosts = self.condition, self.hosts
        if keywords.get("delegate_facts"):
            condition, hosts = "for another host", ""
        elif listed(keywords.get("when")) not in ([], [True]):
            condition = "under a `when`"
        elif "never" in tags and "always" not in tags:
            condition = "only under some tags"
        return replace(self, condition=condition, hosts=hosts, is_always_run=self.is_always_run or "always" in tags)

    @property
    def search(self) -> Search:
        return Search(self.disk, self.playbook_folder, os.path.dirname(self.path), self.role)

    def content(self) -> Any:
        return document.load(self.path, self.disk.text(self.path) or "")

    def line(self, route: Route) -> int:
        return outline(self.disk.text(self.path) or "").line(route)

    def doubt(self, route: Route, reason: str, **what: Any) -> Doubt:
        return Doubt(self.path, self.line(route), reason, hosts=self.hosts, is_always_run=self.is_always_run, **what)
