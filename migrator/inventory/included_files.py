"""Which files an `include_vars` task loads, or may load.

https://docs.ansible.com/ansible/latest/collections/ansible/builtin/include_vars_module.html
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from migrator.errors import FileError
from migrator.inventory.tree import Disk, Entry

_EXTENSIONS = ("yaml", "yml", "json")
_EXPRESSION = re.compile(r"\{%.*%\}|\{\{.*?\}\}", re.DOTALL)
# Any other is left unfollowed, since a repository's regular expression may take for ever.
_SIMPLE_PATTERN = re.compile(r"\^?(?:\.\*)?(?:[\w.-]|\\\.)*\$?")


class NotFollowed(Exception):
    """Its argument is the reason."""


def filled_in(text: str, known: Mapping[str, Any]) -> str:
    """With each lone reference to one of these variables replaced."""

    def replacement(found: re.Match[str]) -> str:
        value = known.get(found[1])
        return value if isinstance(value, str) else found[0]

    return re.sub(r"\{\{\s*(\w+)\s*\}\}", replacement, text)


def as_pattern(text: str) -> str:
    """With a `*` for each expression."""
    return _EXPRESSION.sub("*", text)


@dataclass(frozen=True)
class Search:
    """Where a task looks for a file that it names by a relative path."""

    disk: Disk
    playbook_folder: str
    task_folder: str
    role: str | None = None

    def _places(self, name: str, kind: str) -> list[str]:
        bases = dict.fromkeys(filter(None, (self.role, self.task_folder, self.playbook_folder)))
        inside = [name] if name.split("/")[0] == kind else [os.path.join(kind, name), name]
        return [os.path.normpath(os.path.join(base, path)) for base in bases for path in inside]

    def file(self, name: str, kind: str = "vars") -> str | None:
        found = (path for path in self._places(name, kind) if self.disk.allows(path) and os.path.isfile(path))
        return next(map(os.path.realpath, found), None)

    def _folder(self, name: str) -> str:
        base = self.task_folder
        if self.role:
            base = self.role if name.split("/")[0] == "vars" else os.path.join(self.role, "vars")
        return os.path.normpath(os.path.join(base, name))

    def files_in(self, name: str, options: Mapping[str, Any]) -> list[str]:
        """For `dir`, in the order of loading."""
        top, depth = os.path.realpath(self._folder(name)), options.get("depth", 0)
        if not (self.disk.allows(top) and os.path.isdir(top)):
            raise NotFollowed("loads variables from a folder that is not here")
        wanted, ignored = options.get("files_matching") or "", options.get("ignore_files") or []
        ignored = ignored.split() if isinstance(ignored, str) else ignored
        extensions = options.get("extensions") or _EXTENSIONS
        are_lists = isinstance(ignored, list) and isinstance(extensions, list | tuple)
        if not (are_lists and str(depth).isdecimal() and all(map(_is_simple, [wanted, *ignored]))):
            raise NotFollowed("picks files of variables by options that we do not follow")
        found = []
        for folder, entries in sorted(self._walk(top, top, int(depth) or -1, ()), key=lambda item: item[0]):
            for file, entry in sorted(entries.items()):
                is_ignored = any(re.search(f"{pattern}$", file) for pattern in ignored)
                is_wanted = re.search(wanted, file) and os.path.splitext(file)[1][1:] in extensions
                is_roles_own = self.role and os.path.join(folder, file) == os.path.join(self.role, "vars", "main.yml")
                if is_wanted and not (entry.is_folder or is_ignored or is_roles_own):
                    found.append(entry.path)
        return found

    def _walk(
        self, name: str, folder: str, depth: int, parents: tuple[str, ...]
    ) -> Iterator[tuple[str, dict[str, Entry]]]:
        entries = self._entries(folder)
        yield name, entries
        for child, entry in entries.items() if depth != 1 else ():
            if entry.is_folder and entry.path not in (*parents, folder):
                yield from self._walk(os.path.join(name, child), entry.path, depth - 1, (*parents, folder))

    def _entries(self, folder: str) -> dict[str, Entry]:
        try:
            return self.disk.entries(folder)
        except FileError:
            return {}

    def candidates(self, name: str, is_folder: bool = False, kind: str = "vars") -> list[str]:
        """The files that a name could stand for, whatever its expressions come to. Empty if we cannot tell."""
        pattern = as_pattern(name)
        if pattern == "*" and self.role:
            pattern, is_folder = os.path.join(self.role, kind), True
        elif pattern == "*" or pattern.startswith("*/"):
            return []
        places = [self._folder(pattern)] if is_folder else self._places(pattern, kind)
        found = [path for place in places for path in self._matching(place)]
        if is_folder:
            levels = (entries for folder in found for _, entries in self._walk(folder, folder, -1, ()))
            found = [entry.path for entries in levels for entry in entries.values()]
        return sorted({path for path in found if self.disk.allows(path) and os.path.isfile(path)})

    def _matching(self, pattern: str) -> list[str]:
        if "*" not in pattern:
            return [os.path.realpath(pattern)]
        parent, last = os.path.split(pattern)
        entries = (item for folder in self._matching(parent) for item in self._entries(folder).items())
        return [entry.path for name, entry in entries if fnmatchcase(name, last) and not name.startswith(".")]


def _is_simple(pattern: Any) -> bool:
    return isinstance(pattern, str) and bool(_SIMPLE_PATTERN.fullmatch(pattern))
