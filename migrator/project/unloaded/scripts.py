"""The scripts, Makefiles and CI files of a repository. Every run looks through them, so little else is read."""

import os
from collections.abc import Iterator
from contextlib import suppress

from migrator.errors import FileError
from migrator.inventory.tree import Disk
from migrator.project.checkout import is_checkout, is_upstreams
from migrator.project.config import FILE_NAME
from migrator.project.discovery import SEARCH_DEPTH, VARS_FOLDERS
from migrator.regex import Regex

_PASSED_OVER = {*VARS_FOLDERS, "roles", "molecule", "node_modules", "site-packages", "ansible_collections"}
# A virtual environment, an installed collection, and another repository.
_SIGNS_OF_OTHERS_FILES = {"pyvenv.cfg", "MANIFEST.json", ".git"}
_SCRIPT_SUFFIXES = {
    *("", ".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd", ".mk", ".make", ".just", ".env"),
    *(".py", ".groovy", ".jenkinsfile", ".tf", ".hcl", ".toml"),
}
_SCRIPT_NAMES = ("makefile", "jenkinsfile", "dockerfile", "containerfile", "package.json", "tox.ini")
_ABOUT_AUTOMATION = Regex(
    r"(?<![a-z])(?:ci|cd|bin)(?![a-z])|git(?:hub|lab|ea)|forgejo|circleci|woodpecker|buildkite|tekton|semaphore|azure"
    r"|jenkins|pipeline|workflow|taskfile|compose|script|kubespray|ansible"
)
# Further down, YAML is read only in places for automation: a repository may hold thousands of manifests.
_LEVELS_OF_ANY_YAML = 2
_LARGEST = 256 << 10


def scripts_below(disk: Disk, top: str) -> dict[str, str]:
    """Their texts, by path."""
    found = {}
    for path in _paths(disk, top, top, 1):
        with suppress(FileError, OSError):  # what the user cannot read is no script of theirs
            if os.path.getsize(path) <= _LARGEST:
                found[path] = disk.text(path) or ""
    return found


def _paths(disk: Disk, top: str, folder: str, level: int) -> Iterator[str]:
    try:
        entries = disk.entries(folder)
    except FileError:
        return
    is_fork = "roles" in entries and is_checkout(folder)
    if folder != top and (is_fork or not _SIGNS_OF_OTHERS_FILES.isdisjoint(entries)):
        return
    for name, entry in sorted(entries.items()):
        if entry.is_link or (is_fork and name[0] != "." and is_upstreams(folder, name)):
            continue
        if not entry.is_folder:
            if _may_be_script(entry.path[len(top) :].lower(), level):
                yield entry.path
        elif level <= SEARCH_DEPTH and name not in _PASSED_OVER and (name[0] != "." or _ABOUT_AUTOMATION.search(name)):
            yield from _paths(disk, top, entry.path, level + 1)


def _may_be_script(path: str, level: int) -> bool:
    name = os.path.basename(path)
    suffix = os.path.splitext(name)[1]
    if suffix in (".yml", ".yaml"):
        return name != FILE_NAME and (level <= _LEVELS_OF_ANY_YAML or bool(_ABOUT_AUTOMATION.search(path)))
    return suffix in _SCRIPT_SUFFIXES or name.startswith(_SCRIPT_NAMES)
