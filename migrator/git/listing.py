"""What an index holds, and what lies beside it. Nothing here makes git read a file, which would start its filter."""

import os
from collections.abc import Collection, Iterator

from msgspec import Struct

from migrator.git.repository import Repository
from migrator.regex import Regex

LINK_MODE = "120000"
_STATUS = Regex(r"([^\0]*)\0  ctime: (\d+):(\d+)\n  mtime: (\d+):(\d+)\n.*\n.*\n  size: (\d+)\t.*\n?")


class Tracked(Struct, frozen=True):
    mode: str
    object: str
    is_skipped: bool


def tracked_in(repository: Repository) -> dict[str, Tracked]:
    """By the path from the repository's top."""
    found = {}
    for item in filter(None, repository.run("ls-files", "-t", "--stage", "-z").split("\0")):
        facts, _, name = item.partition("\t")
        tag, mode, object_id, _ = facts.split()
        found[name] = Tracked(mode, object_id, tag == "S")
    return found


def ignored_in(repository: Repository) -> list[str]:
    """The untracked files that git ignores. A folder stands for all that is in it."""
    listing = repository.run("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
    names = [name for name in listing.split("\0") if name]
    # It also lists a folder that merely holds nothing else, and then its files too.
    parents = {os.path.dirname(name.rstrip("/")) + "/" for name in names}
    return [name.rstrip("/") for name in names if name not in parents]


def smudged_in(repository: Repository) -> set[str]:
    """The files that a checkout passes through a filter which this machine has, such as git-crypt's."""
    settings = repository.answer("config", "--name-only", "--get-regexp", r"^filter\..*\.(smudge|process)$") or ""
    filters = {key.removeprefix("filter.").rpartition(".")[0] for key in settings.splitlines()}
    patterns = [":(attr:filter=" + name.replace(",", r"\,") + ")" for name in sorted(filters)]
    listings = (repository.answer("ls-files", "-z", "--", pattern) or "" for pattern in patterns)
    return {name for listing in listings for name in listing.split("\0") if name}


def untouched_in(repository: Repository, names: Collection[str]) -> Iterator[str]:
    """Those of these files whose size and time are still as the index has them."""
    for found in _STATUS.finditer(repository.run("ls-files", "--debug", "-z") if names else ""):
        if found[1] in names and os.path.isfile(path := os.path.join(repository.root, found[1])):
            status = os.lstat(path)
            seconds, nanoseconds = divmod(status.st_mtime_ns, 10**9)
            if int(found[4]) == seconds and int(found[5]) in (0, nanoseconds) and int(found[6]) == status.st_size:
                yield found[1]


def missing_in(repository: Repository, revision: str) -> set[str]:
    """The objects of a revision that a partial clone has not fetched."""
    if not repository.is_partial():
        return set()
    listing = repository.run("rev-list", "--objects", "--no-walk", "--missing=print", revision, "--")
    return {line[1:] for line in listing.split("\n") if line.startswith("?")}
