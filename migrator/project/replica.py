"""A revision as a repository of its own, which can be read like any other. Making it starts none of git's helpers.

It borrows the objects and settings of the real one, as a linked work tree does, but is not registered there.
"""

import os
import shutil
from contextlib import suppress

from migrator import limits
from migrator.encoding import decode, encode
from migrator.git.listing import LINK_MODE, Tracked, ignored_in, missing_in, smudged_in, tracked_in, untouched_in
from migrator.git.repository import SUBMODULE_MODE, GitError, Repository
from migrator.inventory.gaps import Gap
from migrator.paths import git_folder_of, is_within
from migrator.project.revisions import Export

FILTERED = Gap(
    "kept by git through a filter, which is never run, so its earlier text is unknown", "read it with `git diff`"
)
_PLAIN_INDEX = ("-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false")


class Replica(Export):
    """Use it inside `inert_git`. Every path that it keeps is one of the work tree."""

    def __init__(self, root: str, name: str, scratch: str, option: str) -> None:
        super().__init__(root, name, scratch, option)
        self.ignored: list[str] = []
        """Files and folders that git never had. They are linked in as they are now."""
        self.unreadable: dict[str, Gap] = {}
        """What the work tree shows, and the replica cannot."""
        self.changed: set[str] = set()
        """What the index has otherwise than the revision."""
        self._add(root, _common_folder(root), self.object)
        for path in self.ignored:
            self._borrow(path)

    def _add(self, folder: str, store: str, revision: str) -> None:
        """The repository, or one of its submodules."""
        replica = _linked_work_tree(self.then(folder), store, revision)
        missing = missing_in(replica, revision)
        replica.run("read-tree", revision, settings=_PLAIN_INDEX)
        earlier = tracked_in(replica)
        real = Repository(folder) if _is_checked_out(folder) else None
        present = tracked_in(real) if real else {}
        self.ignored += [os.path.join(folder, name) for name in ignored_in(real)] if real else []
        changed = {name for name in earlier.keys() | present if _id(earlier.get(name)) != _id(present.get(name))}
        self.changed.update(os.path.join(folder, name) for name in changed)

        marked = [name for name, item in present.items() if item.is_skipped and name in earlier]
        if skipped := {name for name in marked if not os.path.lexists(os.path.join(folder, name))}:
            replica.mark_skipped(skipped)
        wanted = {name: item for name, item in earlier.items() if name not in skipped}
        if lacking := [name for name, item in wanted.items() if item.object in missing]:
            raise GitError(
                f"{folder} is a partial clone, and lacks {lacking[0]} as it was at {self.label}: fetch what it lacks"
                f" by running `git diff --stat {revision[:12]}` there"
            )
        self._write(folder, replica, wanted)
        if real:
            self._take_smudged(real, smudged_in(replica) - skipped, changed)
        submodules = {name: item.object for name, item in wanted.items() if item.mode == SUBMODULE_MODE}
        sections = {item.get("path"): name for name, item in replica.submodules().items()} if submodules else {}
        for name, commit in submodules.items():
            kept = os.path.normpath(os.path.join(store, "modules", sections.get(name, name)))
            is_gone = name not in present and is_within(kept, store)
            self._add_submodule(os.path.join(folder, name), commit, kept if is_gone else None)

    def _write(self, folder: str, replica: Repository, entries: dict[str, Tracked]) -> None:
        """Folders come first and links last, so that nothing is written through a link."""
        top = replica.root
        files = {name: item for name, item in entries.items() if item.mode != SUBMODULE_MODE}
        for name in {*map(os.path.dirname, files), *(entries.keys() - files)}:
            os.makedirs(os.path.join(top, name), exist_ok=True)
        links = {}
        contents = replica.stored([item.object for item in files.values()], limits.FILE_BYTES)
        for (name, item), content in zip(files.items(), contents, strict=True):
            if item.mode == LINK_MODE:
                links[os.path.join(folder, name)] = decode(content or b"")
            else:
                _write_file(os.path.join(top, name), content, int(item.mode, 8) & 0o777)
        for link, target in links.items():
            with suppress(OSError, ValueError):  # a checkout could not make it either
                os.symlink(self._leading_home(link, target), self.then(link))

    def _leading_home(self, link: str, target: str) -> str:
        """A link that is absolute, or climbs out of the repository, must lead where it does in the work tree."""
        from_top = os.path.normpath(os.path.join(os.path.relpath(os.path.dirname(link), self.root), target))
        if os.path.isabs(from_top) or from_top.split(os.sep)[0] == os.pardir:
            return self.then(os.path.normpath(os.path.join(self.root, from_top)))
        return target

    def _take_smudged(self, real: Repository, names: set[str], changed: set[str]) -> None:
        """The work tree has the plain text of those that have not changed."""
        untouched = set(untouched_in(real, names - changed))
        for name in names:
            path = os.path.join(real.root, name)
            if os.path.islink(self.then(path)) or not os.path.isfile(self.then(path)):
                continue
            if name not in untouched or os.path.islink(path):
                self.unreadable[path] = FILTERED
            elif os.path.getsize(path) <= limits.FILE_BYTES:
                shutil.copyfile(path, self.then(path))

    def _add_submodule(self, place: str, commit: str, kept: str | None) -> None:
        """One that is empty in the work tree stays empty. `kept` is where git may still have one that is gone."""
        store = _common_folder(place) if _is_checked_out(place) else kept
        if not store or not os.path.isdir(store):
            return
        if Repository(self.root, {"GIT_DIR": store, "GIT_WORK_TREE": self.then(place)}).has_whole(commit):
            self._add(place, store, commit)
        elif not kept:
            self.changed.add(place)
            cause = f"in a submodule whose commit at {self.label} has not been fetched"
            self.unreadable[place] = Gap(cause, f"run `git fetch origin {commit}` in it")

    def _borrow(self, path: str) -> None:
        place = self.then(path)
        if not os.path.lexists(place) and is_within(os.path.realpath(place), self.top):
            with suppress(OSError):
                os.makedirs(os.path.dirname(place), exist_ok=True)
                os.symlink(self._leading_home(path, os.readlink(path)) if os.path.islink(path) else path, place)


def _id(item: Tracked | None) -> str | None:
    return item.object if item else None


def _is_checked_out(folder: str) -> bool:
    return os.path.realpath(folder) == folder and os.path.isdir(git_folder_of(folder))


def _common_folder(work_tree: str) -> str:
    return os.path.realpath(os.path.join(work_tree, Repository(work_tree).run("rev-parse", "--git-common-dir")))


def _linked_work_tree(folder: str, store: str, revision: str) -> Repository:
    os.mkdir(os.path.join(folder, ".git"))
    for name, text in (("HEAD", revision), ("commondir", store)):
        _write_file(os.path.join(folder, ".git", name), encode(text + "\n"), 0o600)
    return Repository(folder)


def _write_file(path: str, content: bytes | None, mode: int) -> None:
    """One that is too large to be read only gets a size that says so."""
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    except FileExistsError:  # two names that differ in case, on a disk that takes them for one
        return
    try:
        if content is None:
            os.truncate(descriptor, limits.FILE_BYTES + 1)
        while content:
            content = content[os.write(descriptor, content) :]
    finally:
        os.close(descriptor)
