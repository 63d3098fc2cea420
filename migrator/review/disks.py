"""The files of one side of a comparison. What may not or cannot be read is a gap, so that the rest is compared."""

import os
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from migrator.errors import FileError
from migrator.git.handling import filtered
from migrator.inventory.gaps import Gap
from migrator.inventory.tree import Disk, Entry
from migrator.paths import ancestors

TRUST = "give --trusted if the files are your own"
OUTSIDE = Gap("a link that leads out of the repository", TRUST)
# By how the stored form starts.
_SEALED = {
    "\0GITCRYPT": Gap("encrypted with git-crypt", "run `git-crypt unlock`"),
    "U2FsdGVk": Gap("encrypted with transcrypt or OpenSSL", "decrypt it"),
    "version https://git-lfs.": Gap("kept in Git LFS", "run `git lfs pull`"),
}
_SEALS = tuple(_SEALED)


class SideDisk(Disk):
    def __init__(
        self,
        boundary: str | None,
        named: Sequence[str] = (),
        ignored: Collection[str] = (),
        passwords: Collection[str] = (),
    ) -> None:
        """What the command line has `named`, and what git has `ignored`, may lie outside the boundary."""
        super().__init__(boundary)
        self._beyond, self._ignored, self._passwords = {*named, *ignored}, set(ignored), passwords
        self._withheld: dict[str, Gap] = {}
        self._leading_out: dict[str, dict[str, Entry]] = {}

    def withhold(self, gaps: Mapping[str, Gap]) -> None:
        """From now on these files are not shown."""
        self._withheld.update(gaps)

    def allows(self, path: str) -> bool:
        if super().allows(path):
            return not (self._passwords and os.path.realpath(path) in self._passwords)
        real = os.path.realpath(path)
        if real in self._passwords:
            return False
        tops = (place for place in ancestors(real) if place in self._beyond)
        return any(".git" not in os.path.relpath(real, top).split(os.sep) for top in tops)

    def confine(self, path: str) -> None:
        if not self.allows(path):
            raise FileError(path, f"lies outside the repository, where a link or a setting leads: {TRUST}")

    def is_ignored(self, path: str) -> bool:
        return bool(self._ignored) and not self._ignored.isdisjoint(ancestors(path))

    def private(self, paths: Collection[str]) -> set[str]:
        """What is kept out of git is kept out of a review too. So is what the clone's own settings encrypt."""
        encrypted = filtered(paths, _rules, is_own=True) if self.boundary else set()
        return encrypted.union(filter(self.is_ignored, paths))

    def entries(self, folder: str) -> dict[str, Entry]:
        entries = super().entries(folder)
        if folder not in self._leading_out:
            links = {name: os.path.join(folder, name) for name, entry in entries.items() if entry.is_link}
            refused = {name: Entry(link, False) for name, link in links.items() if not self.allows(link)}
            self._leading_out[folder] = refused
            for name in refused:
                del entries[name]
        return entries

    def hidden(self, folder: str) -> dict[str, Entry]:
        return super().hidden(folder) | self._leading_out[folder]

    def gap(self, path: str) -> Gap | None:
        if path in self._withheld:
            return self._withheld[path]
        if not self.allows(path):
            return OUTSIDE if os.path.islink(path) else None
        return super().gap(path) or self._seal(path)

    def _seal(self, path: str) -> Gap | None:
        with suppress(FileError):  # a folder, or a file whose reader says what is wrong with it
            text = self.text(path) or ""
            if text.startswith(_SEALS):
                return next(gap for start, gap in _SEALED.items() if text.startswith(start))
        return None


def _rules(path: str) -> str | None:
    """Git follows no link to a file of rules either."""
    return None if os.path.islink(path) else Disk().text(path)
