"""Replace several files so that each is always wholly old or wholly new, and all can be put back.

Submodules' entries in git's index move with them.
A journal, written before anything else, lets the next run undo the work of one that was killed. It and every
temporary file have hidden names, which Ansible never loads.
"""

import contextlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from migrator.delivery import files
from migrator.delivery.submodules import SubmoduleMove, moves_in, superproject
from migrator.encoding import encode
from migrator.errors import FileError, MigratorError
from migrator.git.repository import GitError
from migrator.inventory.tree import Disk, FileEdit
from migrator.paths import ancestors

JOURNAL_VERSION = 1
_UNWRITTEN, _NOTHING_WRITTEN = ", so nothing was written", "\nNothing was written."
CHANGED = f"changed after it was read{_UNWRITTEN}; run this again"
_RECORD = "journal.json"
Texts = Mapping[str, str | None]
"""By path. None stands for a file that does not exist."""


def fault_of(error: MigratorError) -> str:
    """Its text without the word that nothing was written, which holds for one transaction and not for those before."""
    return str(error).partition(_UNWRITTEN)[0].removesuffix(_NOTHING_WRITTEN)


def reversed_edit(edit: FileEdit) -> FileEdit:
    return edit._replace(path=edit.old_path, old_path=edit.path, old=edit.new, new=edit.old)


def texts_after(edits: Iterable[FileEdit]) -> dict[str, str | None]:
    edits = [edit for edit in edits if not edit.is_submodule]
    return {**{edit.old_path: None for edit in edits}, **{edit.path: edit.new for edit in edits}}


def texts_before(edits: Iterable[FileEdit]) -> dict[str, str | None]:
    return texts_after(map(reversed_edit, edits))


def check_unchanged(texts: Texts) -> None:
    disk = Disk()
    for path, text in texts.items():
        if disk.text(path) != text:
            raise FileError(path, CHANGED)


def _digest(text: str | None) -> str | None:
    import hashlib

    return None if text is None else hashlib.sha256(encode(text)).hexdigest()


class Entry(NamedTuple):
    path: str
    existed: bool
    new_digest: str | None


class Transaction(Struct):
    journal: str
    commits: bool = False
    """Whether git is at work on these files too."""
    entries: list[Entry] = field(default_factory=list)
    folders: dict[str, int | None] = field(default_factory=dict)
    """Those that may come or go, parents first, each with its mode if it was there."""
    submodules: list[SubmoduleMove] = field(default_factory=list)
    environment: Mapping[str, str] = field(default_factory=dict)
    """For git."""

    @classmethod
    def interrupted(cls, journal: str) -> "Transaction | None":
        if not os.path.isdir(journal):
            return None

        def absolute(path: str) -> str:
            return os.path.normpath(os.path.join(journal, path))

        try:
            with open(os.path.join(journal, _RECORD), encoding="utf-8") as file:
                record = json.load(file)
            if record["version"] == JOURNAL_VERSION:
                entries = [Entry(absolute(path), *rest) for path, *rest in record["files"]]
                folders = {absolute(path): mode for path, mode in record["folders"]}
                moves = [SubmoduleMove(absolute(path), old, new) for path, old, new in record.get("submodules", ())]
                return cls(journal, record["commits"], entries, folders, moves)
        except FileNotFoundError:
            return cls(journal)  # killed before it touched a file, or after it had finished
        except (OSError, ValueError, LookupError, TypeError):
            pass
        raise FileError(journal, "is an interrupted run's journal that cannot be read; check the files and remove it")

    @property
    def paths(self) -> list[str]:
        return [entry.path for entry in self.entries]

    @property
    def index_paths(self) -> list[str]:
        """All that a commit of this transaction stages."""
        return [*self.paths, *(move.path for move in self.submodules)]

    def deviating(self) -> list[str]:
        """The files and submodules that are not as this transaction leaves them."""
        disk = Disk()
        paths = [entry.path for entry in self.entries if _digest(disk.text(entry.path)) != entry.new_digest]
        return paths + [move.path for move in self.submodules if self._staged(move.path) != move.new]

    def _staged(self, submodule: str) -> str | None:
        return superproject(submodule, self.environment).submodule_commit(submodule)

    def _stage(self, submodule: str, commit: str) -> None:
        superproject(submodule, self.environment).stage_submodule(submodule, commit)

    def apply(self, edits: Sequence[FileEdit]) -> None:
        """A moved file takes mode and owner from its origin."""
        before, after, moves = texts_before(edits), texts_after(edits), moves_in(edits)
        origins = {edit.path: edit.old_path for edit in edits}
        for move in moves:
            if self._staged(move.path) != move.old:
                raise FileError(move.path, CHANGED)
        path = self.journal
        try:
            os.mkdir(self.journal, 0o700)
        except OSError as error:
            cause = f"cannot hold our journal ({error.strerror}){_UNWRITTEN}"
            raise FileError(os.path.dirname(path), cause) from None
        try:
            self._begin(after, moves)
            written = {path: text for path, text in after.items() if text is not None}
            for path, text in written.items():
                origin = origins.get(path, path)
                files.make_folders(os.path.dirname(path), os.path.dirname(origin) if origin != path else None)
                files.write(files.temporary(path), encode(text), origin if os.path.exists(origin) else None)
            check_unchanged(before)  # as late as can be: thousands of files take a while to prepare
            for move in moves:
                self._stage(move.path, move.new)
            for path in written:
                os.replace(files.temporary(path), path)
            for path in sorted(after.keys() - written.keys()):
                os.unlink(path)
                files.prune(os.path.dirname(path))
        except BaseException as error:
            self.undo(spare_other_edits=True)
            self.finish()
            if isinstance(error, OSError):
                raise FileError(path, f"cannot be written ({error.strerror}){_UNWRITTEN}") from None
            if isinstance(error, GitError):
                raise GitError(f"{error}{_NOTHING_WRITTEN}") from None
            raise

    def _begin(self, texts: Texts, moves: list[SubmoduleMove]) -> None:
        entries, nearby = [], set[str]()
        for index, (path, text) in enumerate(texts.items()):
            entries.append(Entry(path, os.path.exists(path), _digest(text)))
            if entries[-1].existed:
                self._back_up(path, index)
            if text is None or not entries[-1].existed:
                nearby.update(ancestors(os.path.dirname(path)))
        nearby -= set(ancestors(self.journal))
        folders = {path: files.mode_of(path) if os.path.exists(path) else None for path in sorted(nearby)}
        # Paths are relative, so that a copy of the folder recovers itself and not the original.
        record = {
            "version": JOURNAL_VERSION,
            "commits": self.commits,
            "files": [entry._replace(path=os.path.relpath(entry.path, self.journal)) for entry in entries],
            "folders": [(os.path.relpath(path, self.journal), mode) for path, mode in folders.items()],
            "submodules": [move._replace(path=os.path.relpath(move.path, self.journal)) for move in moves],
        }
        path = os.path.join(self.journal, _RECORD)
        files.write(files.temporary(path), json.dumps(record).encode(), None)
        os.replace(files.temporary(path), path)
        self.entries, self.folders, self.submodules = entries, folders, moves

    def _back_up(self, path: str, index: int) -> None:
        """A hard link where possible, so that putting the file back needs no free space."""
        backup = os.path.join(self.journal, str(index))
        try:
            os.link(path, backup)
        except OSError:
            files.copy(path, backup)

    def undo(self, spare_other_edits: bool = False) -> None:
        """Put every file back, or just those that still hold what we wrote. It is safe to repeat."""
        disk, spared = Disk(), set(self.deviating() if spare_other_edits else ())
        try:
            for path, mode in self.folders.items():
                if mode is not None and not os.path.exists(path):
                    files.make_folders(path)
                    os.chmod(path, mode)
            for index, (path, existed, _) in enumerate(self.entries):
                backup = os.path.join(self.journal, str(index))
                files.remove(files.temporary(path))
                if path in spared:
                    continue
                if not existed:
                    files.remove(path)
                elif os.path.exists(backup) and disk.text(backup) != disk.text(path):
                    _restore(backup, path)
            for path in (path for path, mode in reversed(self.folders.items()) if mode is None):
                with contextlib.suppress(OSError):
                    os.rmdir(path)
            for path, old, new in self.submodules:
                if self._staged(path) == new:
                    self._stage(path, old)
        except (OSError, GitError) as error:
            why = error.strerror if isinstance(error, OSError) else error
            cause = f"could not be put back ({why}); mend that and run this again, which finishes the undo"
            raise FileError(path, cause) from None

    def finish(self) -> None:
        """The files stay as they are now."""
        try:
            files.remove(os.path.join(self.journal, _RECORD))
        except OSError as error:
            cause = f"cannot be removed ({error.strerror}); mend that and run this again, which undoes our edits first"
            raise FileError(self.journal, cause) from None
        import shutil

        shutil.rmtree(self.journal, ignore_errors=True)


def _restore(backup: str, path: str) -> None:
    try:
        os.replace(backup, path)
    except OSError:  # the journal is on another file system
        files.copy(backup, files.temporary(path))
        os.replace(files.temporary(path), path)
