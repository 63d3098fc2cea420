"""The files on disk as first read, with pending changes laid over them.

Files are known by their real paths, so one that several links lead to is edited once.
"""

import errno
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from migrator import limits
from migrator.encoding import decode
from migrator.errors import FileError
from migrator.inventory.gaps import Gap, Gaps, may_be_link
from migrator.paths import is_within

_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)


class Entry(NamedTuple):
    path: str
    is_folder: bool
    is_link: bool = False


class Disk:
    """Reads each file and folder once. With a `boundary`, refuses whatever leads out of that folder."""

    def __init__(self, boundary: str | None = None) -> None:
        self.boundary = boundary and os.path.realpath(boundary)
        self._texts: dict[str, str | None] = {}
        self._folders: dict[str, dict[str, Entry]] = {}
        self._broken_links: dict[str, list[str]] = {}
        self._plain: dict[str, Entry] = {}
        """By path, all that was listed and is no link."""
        self.gaps = Gaps(self.text)

    def allows(self, path: str) -> bool:
        if not self.boundary:
            return True
        if path in self._plain and not path.endswith(".git"):
            return True  # its folder was allowed, and to follow thousands of paths is slow
        real = os.path.realpath(path)
        return is_within(real, self.boundary) and ".git" not in os.path.relpath(real, self.boundary).split(os.sep)

    def private(self, paths: Collection[str]) -> set[str]:
        """Those of these files whose values no report may show, though they are not encrypted."""
        return set()

    def confine(self, path: str) -> None:
        if not self.allows(path):
            raise FileError(path, "lies outside the repository's files; a link or a configured path leads there")

    def text(self, path: str) -> str | None:
        if path not in self._texts:
            self.confine(path)
            self._texts[path] = _read(path)
        return self._texts[path]

    def text_or_empty(self, path: str) -> str:
        """For a search, which passes over a file that is missing, too large or unreadable."""
        try:
            return self.text(path) or ""
        except FileError:
            return ""

    def entries(self, folder: str) -> dict[str, Entry]:
        if folder not in self._folders:
            self.confine(folder)
            self._folders[folder], self._broken_links[folder] = _list(folder)
            self._plain.update((entry.path, entry) for entry in self._folders[folder].values() if not entry.is_link)
        return self._folders[folder]

    def hidden(self, folder: str) -> dict[str, Entry]:
        """What `entries` lacks, and another checkout may have. A broken link counts as a file."""
        entries = self.entries(folder)
        names = self.gaps.skipped_in(folder) | dict.fromkeys(self._broken_links[folder], False)
        return {name: Entry(os.path.join(folder, name), names[name]) for name in names if name not in entries}

    def gap(self, path: str) -> Gap | None:
        """Why this checkout does not show a file or folder, if it does not. Such a one has no text."""
        entry = self._plain.get(path)
        try:
            text = self.text(path) if entry and not entry.is_folder else None
            gap = self.gaps.at(path) if text is None or may_be_link(text) else None
        except FileError:  # it is there, and whoever needs its text reports why that cannot be read
            return None
        if gap:
            self._texts[path] = None
        return gap


def _read(path: str) -> str | None:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            raise FileError(path, "is not a regular file")
        if status.st_size > limits.FILE_BYTES:
            raise FileError(path, f"is larger than the limit of {limits.FILE_BYTES >> 20} MiB a file")
        with open(path, "rb", buffering=0) as file:
            return decode(file.read())
    except OSError as error:
        if error.errno in _NOT_THERE:
            return None
        raise FileError(path, f"cannot be read: {error.strerror}") from None


def _list(folder: str) -> tuple[dict[str, Entry], list[str]]:
    """Regular files and folders, and the names of broken links. Ansible passes over the latter."""
    found, broken = {}, []
    try:
        with os.scandir(folder) as items:
            for item in items:
                if not item.is_symlink():
                    if item.is_dir() or item.is_file():
                        found[item.name] = Entry(item.path, item.is_dir())
                elif os.path.isdir(item.path) or os.path.isfile(item.path):
                    found[item.name] = Entry(os.path.realpath(item.path), os.path.isdir(item.path), True)
                elif not os.path.exists(item.path):
                    broken.append(item.name)
    except OSError as error:
        if error.errno not in _NOT_THERE:
            raise FileError(folder, f"cannot be read: {error.strerror}") from None
    return found, broken


class FileEdit(NamedTuple):
    """One file before and after.

    `old` is None for a new file, and `new` for a deleted one. `old_path` differs from `path` for a moved one.
    """

    path: str
    old_path: str
    old: str | None
    new: str | None
    is_secret: bool = False
    """Whether every value in it is, as in a file that git encrypts."""
    is_submodule: bool = False
    """If so, `path` is its folder, and `old` and `new` are the full ids of its commits."""


class Tree(Struct, frozen=True, eq=False, dict=True):
    disk: Disk = field(default_factory=Disk)
    texts: Mapping[str, str | None] = field(default_factory=dict)
    moved_from: Mapping[str, str] = field(default_factory=dict)

    def text(self, path: str) -> str | None:
        return self.texts[path] if path in self.texts else self.disk.text(path)

    def entries(self, folder: str) -> dict[str, Entry]:
        if folder not in self._touched:
            return self.disk.entries(folder)
        if folder not in self._listings:
            found = dict(self.disk.entries(folder))
            for name in self._touched[folder]:
                path = os.path.join(folder, name)
                if self.texts.get(path) is not None or (path not in self.texts and self.entries(path)):
                    found[name] = Entry(path, path not in self.texts)
                else:
                    found.pop(name, None)
            self._listings[folder] = found
        return self._listings[folder]

    @cached_property
    def _listings(self) -> dict[str, dict[str, Entry]]:
        return {}

    @cached_property
    def _touched(self) -> dict[str, set[str]]:
        """For each folder, the names in it that a new or removed file may have made or emptied."""
        touched: dict[str, set[str]] = {}
        for path, text in self.texts.items():
            if text is None or self.disk.text(path) is None:
                folder, name = os.path.split(path)
                while name and name not in touched.setdefault(folder, set()) and self.disk.allows(folder):
                    touched[folder].add(name)
                    folder, name = os.path.split(folder)
        return touched

    def walk(self, folder: str) -> Iterator[Entry]:
        """Every file below a folder. Links are given as they are, not followed."""
        for entry in self.entries(folder).values():
            if entry.is_folder and not entry.is_link:
                yield from self.walk(entry.path)
            else:
                yield entry

    def with_texts(self, texts: Mapping[str, str | None]) -> "Tree":
        """None deletes a file."""
        for path in texts:
            self.disk.confine(path)
            if gap := self.disk.gap(path):
                raise FileError(path, f"cannot be written, because it is {gap.reason}")
        return replace(self, texts={**self.texts, **texts})

    def with_moves(self, moves: Mapping[str, str]) -> "Tree":
        texts = {**self.texts, **dict.fromkeys(moves), **{new: self.text(old) for old, new in moves.items()}}
        return replace(self, texts=texts, moved_from={**self.moved_from, **{new: old for old, new in moves.items()}})

    def with_changes(self, before: "Tree", after: "Tree") -> "Tree":
        """With what was done between two other trees, to files that this one has as the first had."""
        texts = {path: after.text(path) for path in after.changed_since(before)}
        return replace(self, texts={**self.texts, **texts}, moved_from={**self.moved_from, **after.moved_from})

    def changed_since(self, earlier: "Tree") -> set[str]:
        return {path for path, text in self.texts.items() if text != earlier.text(path)}

    def edits_since(self, earlier: "Tree") -> list[FileEdit]:
        edits = [self._edit_of(path, earlier) for path in sorted(self.changed_since(earlier))]
        moved_away = {edit.old_path for edit in edits if edit.old_path != edit.path}
        return [edit for edit in edits if edit.new is not None or edit.path not in moved_away]

    def _edit_of(self, path: str, earlier: "Tree") -> FileEdit:
        origin = path
        while earlier.text(origin) is None and origin in self.moved_from:
            origin = self.moved_from[origin]
        old = earlier.text(origin)
        return FileEdit(path, path if old is None else origin, old, self.text(path))
