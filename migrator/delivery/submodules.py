"""A submodule's pin is an entry of git's index. Its own work tree follows only where nothing can be lost."""

import os
import shlex
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from migrator.git.repository import OFFLINE, GitError, Repository
from migrator.inventory.tree import FileEdit
from migrator.paths import repository_of


class SubmoduleMove(NamedTuple):
    path: str
    old: str
    new: str


def moves_in(edits: Iterable[FileEdit]) -> list[SubmoduleMove]:
    return [SubmoduleMove(edit.path, str(edit.old), str(edit.new)) for edit in edits if edit.is_submodule]


def _root_of(path: str) -> str:
    if not (root := repository_of(os.path.dirname(path))):
        raise GitError(f"the submodule {path} is not in a git repository")
    return root


def superproject(path: str, environment: Mapping[str, str]) -> Repository:
    return Repository(_root_of(path), environment)


def git_command(root: str, *arguments: str) -> str:
    """For the operator to paste in the current folder."""
    is_here = repository_of(os.path.realpath(os.getcwd())) == root
    return shlex.join(["git", *([] if is_here else ["-C", os.path.relpath(root)]), *arguments])


def update_command(path: str, *options: str) -> str:
    root, here = _root_of(path), os.path.realpath(os.getcwd())
    start = here if repository_of(here) == root else root
    return git_command(root, "submodule", "update", "--init", *options, "--", os.path.relpath(path, start))


class HalfSwitched(GitError):
    """Git has changed some of a submodule's files and not all, as on a full disk. No work of a person is among them."""


def check_out(move: SubmoduleMove) -> str | None:
    """Bring the submodule's work tree to the new commit, or say why it was left as it is."""
    if not os.path.exists(os.path.join(move.path, ".git")):
        return "is not checked out"
    submodule = Repository(move.path, OFFLINE)
    head = submodule.head()
    if head == move.new:
        return None
    if head != move.old:
        return "stands on another commit than its pin had"
    if not submodule.is_clean():
        return "has uncommitted changes of its own"
    if not submodule.has_whole(move.new):
        return "has not fetched the new commit"
    options = "--quiet", "--detach", "--no-recurse-submodules", "--no-overwrite-ignore"
    status, _, errors = submodule.attempt("checkout", *options, move.new, "--")
    # Git moves HEAD even where it could not write every file.
    if (status or errors) and not submodule.is_clean():
        raise HalfSwitched(errors.partition("\n")[0][:300])
    return None if submodule.head() == move.new else f"could not be switched ({' '.join(errors.split())[:300]})"
