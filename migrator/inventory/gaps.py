"""Files that a whole checkout of the repository would have, and that this one does not show."""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterable
from functools import cache

from msgspec import Struct

from migrator.git.sparse import may_skip_files, outside_patterns, read_index
from migrator.paths import ancestors, repository_of
from migrator.regex import Regex

# A path alone, without a line break. No file of variables is that, and hardly a hosts file.
_LINK_TEXT = Regex(r"[\w./][^\n:={]{0,1000}")
_SUBMODULE_PATH = Regex(r"""^\s*path\s*=\s*"?([^"\r\n]*?)"?\s*$""", re.MULTILINE)


class Gap(Struct, frozen=True):
    cause: str
    remedy: str

    @property
    def reason(self) -> str:
        return f"{self.cause}: {self.remedy}"

    @property
    def action(self) -> str:
        return f"{self.remedy[0].upper()}{self.remedy[1:]}."


_WIDEN = "run `git sparse-checkout disable`"
_UPDATE = "run `git submodule update --init`"
SPARSE = Gap("left out by a sparse checkout", f"add it, or {_WIDEN}")
LINK_TO_SPARSE = Gap("a link to something that a sparse checkout leaves out", f"add that, or {_WIDEN}")
SUBMODULE = Gap("in a submodule that is not checked out", _UPDATE)
LINK_TO_SUBMODULE = Gap("a link into a submodule that is not checked out", _UPDATE)
OUTSIDE_PATTERNS = Gap("outside the sparse checkout", f"add its folder, or {_WIDEN}")
BROKEN_LINK = Gap("a broken link", "provide what it leads to, or delete the link")
LOOP = Gap("a link that leads back to itself", "mend or delete the link")
PLAIN_LINK = Gap("a link that git checked out as a plain file", "set `core.symlinks` to true, and check it out again")


def may_be_link(text: str | None) -> bool:
    return bool(text and _LINK_TEXT.fullmatch(text))


class Gaps:
    """Git is asked only where its index may skip files, or where a file holds nothing but a path."""

    def __init__(self, text_of: Callable[[str], str | None]) -> None:
        self._text_of = text_of
        self._root_of = cache(repository_of)
        self._index = cache(read_index)
        self._skipped = cache(self._find_skipped)
        self._submodules = cache(self._find_submodules)
        self.at = cache(self._find)

    def skipped_in(self, folder: str) -> dict[str, bool]:
        """The names that a sparse checkout may have left out of a folder, and whether each is a folder."""
        root = self._root_of(folder)
        return self._skipped(root).get(folder, {}) if root else {}

    def would_be_skipped(self, new_files: Iterable[str]) -> set[str]:
        """Those that would lie outside a sparse checkout, where git neither adds nor keeps them."""
        by_root: dict[str, list[str]] = {}
        for path in new_files:
            if (root := self._root_of(os.path.dirname(path))) and self._skipped(root):
                by_root.setdefault(root, []).append(path)
        return {path for root, paths in by_root.items() for path in outside_patterns(root, paths)}

    def _find_skipped(self, root: str) -> dict[str, dict[str, bool]]:
        found: dict[str, dict[str, bool]] = {}
        for path in self._index(root).skipped if may_skip_files(root) else ():
            for place in ancestors(path, root):
                folder, name = os.path.split(place)
                if place == root or name in found.setdefault(folder, {}):
                    break
                found[folder][name] = place != path
        return found

    def _find(self, path: str) -> Gap | None:
        try:
            mode = os.lstat(path).st_mode
        except OSError:
            return self._why_absent(path)
        if stat.S_ISLNK(mode):
            return self._of_link(path)
        if stat.S_ISDIR(mode):
            return SUBMODULE if self._is_empty_submodule(path) else None
        root = self._root_of(os.path.dirname(path))
        if root and stat.S_ISREG(mode) and may_be_link(self._text_of(path)) and path in self._index(root).links:
            return PLAIN_LINK
        return None

    def _why_absent(self, path: str) -> Gap | None:
        folder, name = os.path.split(path)
        if name in self.skipped_in(folder):
            return SPARSE
        root = self._root_of(folder)
        if root and self._submodules(root) and any(map(self._is_empty_submodule, ancestors(folder, root))):
            return SUBMODULE
        return None

    def _of_link(self, path: str) -> Gap | None:
        try:
            os.stat(path)
        except OSError as error:
            if error.errno == errno.ELOOP:
                return LOOP
        else:
            return None
        target = os.path.realpath(path)
        # Another repository is not ours to ask.
        if self._root_of(os.path.dirname(target)) != self._root_of(os.path.dirname(path)):
            return BROKEN_LINK
        behind = self._why_absent(target)
        return {SPARSE: LINK_TO_SPARSE, SUBMODULE: LINK_TO_SUBMODULE}[behind] if behind else BROKEN_LINK

    def _is_empty_submodule(self, folder: str) -> bool:
        root = self._root_of(os.path.dirname(folder))
        if not root or folder not in self._submodules(root):
            return False
        return not (os.path.isdir(folder) and os.listdir(folder))

    def _find_submodules(self, root: str) -> set[str]:
        names = _SUBMODULE_PATH.findall(self._text_of(os.path.join(root, ".gitmodules")) or "")
        return {os.path.normpath(os.path.join(root, name)) for name in names}
