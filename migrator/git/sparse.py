"""What git's index has that the work tree does not show as it is, as in a sparse checkout."""

import os
import re
from collections.abc import Collection
from contextlib import suppress

from msgspec import Struct

from migrator.git.repository import OFFLINE, Repository, RepositoryRefused
from migrator.paths import git_folder_of

_LINK_MODE = "120000"
# Version 2 has no room for the skip-worktree flag, and git goes back to it when no entry has one.
# https://git-scm.com/docs/index-format
_HEADER_WITHOUT_FLAGS = b"DIRC\0\0\0\2"


class Index(Struct, frozen=True):
    """Absolute paths."""

    skipped: list[str]
    """Marked skip-worktree, as is all that a sparse checkout leaves out."""
    links: dict[str, str]
    """With the id of the object that says where each leads."""


def may_skip_files(root: str) -> bool:
    """A test that starts no process. A split index keeps most of its entries in another file."""
    folder = git_folder_of(root)
    with suppress(OSError):
        for name in os.listdir(folder):
            if name == "index" or name.startswith("sharedindex."):
                with open(os.path.join(folder, name), "rb") as file:
                    if file.read(len(_HEADER_WITHOUT_FLAGS)) != _HEADER_WITHOUT_FLAGS:
                        return True
    return False


def read_index(root: str) -> Index:
    index = Index([], {})
    # In a hook, GIT_INDEX_FILE may name a temporary index.
    folder = git_folder_of(root)
    repository = Repository(root, {**OFFLINE, "GIT_INDEX_FILE": os.path.join(folder, "index")})
    try:
        listing = repository.run("ls-files", "-t", "--stage", "-z")
    except RepositoryRefused:
        # An index has other reasons to look as if it skipped files, and those must not stop a run.
        if os.path.exists(os.path.join(folder, "info", "sparse-checkout")):
            raise
        return index
    for item in filter(None, listing.split("\0")):
        facts, _, name = item.partition("\t")
        tag, mode, object_id, _ = facts.split()
        if tag == "S":
            index.skipped.append(os.path.join(root, name))
        if mode == _LINK_MODE:
            index.links[os.path.join(root, name)] = object_id
    return index


def skipped_links(root: str) -> dict[str, str]:
    """Where each link that is left out would lead. A partial clone may not know."""
    import tempfile

    index = read_index(root)
    links = {path: index.links[path] for path in index.skipped if path in index.links and not os.path.lexists(path)}
    if not links:
        return {}
    with tempfile.TemporaryFile() as file:
        file.write("\n".join(set(links.values())).encode())
        file.seek(0)
        output = Repository(root, OFFLINE).attempt("cat-file", "--batch", given=file)[1]
    targets = dict(re.findall(r"^(\w+) blob \d+\n(.*)", output, re.MULTILINE))
    known = {path: targets[object_id] for path, object_id in links.items() if object_id in targets}
    return {path: os.path.realpath(os.path.join(os.path.dirname(path), target)) for path, target in known.items()}


def skipped_files_with(root: str, patterns: Collection[str], pathspecs: Collection[str]) -> list[str]:
    """The files that are left out, in which each of these patterns is found. A partial clone may not know."""
    options = [word for pattern in patterns for word in ("-e", pattern)]
    search = ("grep", "--cached", "--files-with-matches", "-z", "--all-match", "--extended-regexp", "--ignore-case")
    output = Repository(root, OFFLINE).attempt(*search, *options, "--", *pathspecs)[1]
    paths = (os.path.join(root, name) for name in output.split("\0") if name)
    return [path for path in paths if not os.path.lexists(path)]


def outside_patterns(root: str, paths: Collection[str]) -> set[str]:
    """Those of these new files that a sparse checkout would leave out. Git tries to add them in a scratch folder."""
    import tempfile

    names = {os.path.relpath(path, root): path for path in paths}
    with tempfile.TemporaryDirectory(prefix="kubespray-migrator-") as scratch:
        tree = os.path.join(scratch, "tree")
        for path in (os.path.join(tree, name) for name in names):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            open(path, "wb").close()
        places = {"GIT_DIR": git_folder_of(root), "GIT_WORK_TREE": tree, "GIT_INDEX_FILE": f"{tree}.index"}
        output = Repository(tree, places).attempt("add", "--dry-run", "--force", "--all")[1]
    taken = set(output.split("\n"))
    return {path for name, path in names.items() if f"add '{name}'" not in taken}
