"""Finds the files of one revision that a task leads to."""

import posixpath
import re
from fnmatch import filter as matching
from functools import cache

from migrator.upstream.scan import Facts
from migrator.upstream.tasks import Task

_IN_ROLE = re.compile(r"roles/(.+?)/(?:tasks|handlers|meta|defaults|vars|templates)/")


@cache
def role_of(path: str) -> str:
    """Empty for a playbook."""
    return found[1] if (found := _IN_ROLE.match(path)) else ""


class Files:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.by_role: dict[str, list[str]] = {}
        for path in (*facts.tasks, *facts.templates, *facts.definitions):
            self.by_role.setdefault(role_of(path), []).append(path)

    def roles(self, pattern: str) -> list[str]:
        if not pattern:
            return []
        if pattern in self.by_role:
            return [pattern]
        # A role may name its sibling without the folder that they share.
        return matching(self.by_role, pattern) or matching(self.by_role, f"*/{pattern}")

    def in_role(self, role: str, pattern: str) -> list[str]:
        return matching(self.by_role.get(role, ()), f"roles/{role}/{pattern}")

    def entries(self, role: str, start: str) -> list[str]:
        """Where a call of the role begins: its dependencies, and then its tasks."""
        start = re.sub(r"\.ya?ml$", "", start)
        return self.in_role(role, "meta/main.y*ml") + self.in_role(role, f"tasks/{start}.y*ml")

    def rendered_by(self, task: Task, path: str) -> list[str]:
        patterns = (f"*/{posixpath.basename(pattern)}" for pattern in task.templates)
        found = (file for pattern in patterns for file in self.in_role(role_of(path), pattern))
        return [file for file in found if file in self._facts.templates]

    def included_by(self, task: Task, path: str) -> list[str]:
        """The files that a task or playbook includes."""
        if task.role or not task.included:
            return []
        for folder in posixpath.dirname(path), f"roles/{role_of(path)}/tasks":
            wanted = posixpath.normpath(posixpath.join(folder, task.included))
            if found := [wanted] if wanted in self._facts.tasks else matching(self._facts.tasks, wanted):
                return found
        return []
