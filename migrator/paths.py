"""The folders around an inventory."""

import os
from collections.abc import Iterator


def folder_of(path: str) -> str:
    return os.path.realpath(path if os.path.isdir(path) else os.path.dirname(os.path.abspath(path)))


def ancestors(folder: str, top: str | None = None) -> Iterator[str]:
    """The folder and those above it, up to `top`."""
    while top is None or is_within(folder, top):
        yield folder
        if (parent := os.path.dirname(folder)) == folder:
            return
        folder = parent


def repository_of(folder: str) -> str | None:
    return next((place for place in ancestors(folder) if os.path.exists(os.path.join(place, ".git"))), None)


def git_folder_of(root: str) -> str:
    """Where git keeps a work tree's index. In a linked worktree or a submodule, .git is a file that names it."""
    git = os.path.join(root, ".git")
    if not os.path.isfile(git):
        return git
    with open(git, encoding="utf-8", errors="surrogateescape") as file:
        return os.path.realpath(os.path.join(root, file.readline().removeprefix("gitdir:").strip()))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def moved(path: str, old: str, new: str) -> str:
    """Where the path is once the folder `old` has become `new`."""
    return os.path.normpath(os.path.join(new, os.path.relpath(path, old))) if is_within(path, old) else path
