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


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
