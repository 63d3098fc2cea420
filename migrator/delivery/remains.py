"""What a failed `--commit` could not undo. On a full disk, git cannot even move a branch back."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from migrator.delivery.submodules import git_command, moves_in, update_command
from migrator.delivery.workplace import journal_of
from migrator.git.repository import Repository
from migrator.plan.model import Plan


class Start(NamedTuple):
    head: str | None
    branch: str | None
    new_branch: str | None
    """The one that the run is to make."""


def has_branch(repository: Repository, name: str) -> bool:
    return repository.answer("rev-parse", "--quiet", "--verify", f"refs/heads/{name}") is not None


def remains(repository: Repository, start: Start, plan: Plan) -> list[str]:
    """Asked of git, and so true whichever step failed. Empty if all is as it was."""
    lines = [*_commits(repository, start)] or [*_branch(repository, start)]
    if os.path.isdir(journal_of(repository.root)):
        lines.append("Unfinished edits may be left in the files or in git's index. Do not commit or deploy them.")
        return [*lines, "Mend the cause and run the same command again, which cleans up first and then goes on."]
    if not lines:
        return []
    # Not while a journal is left: the index, which this command follows, may then hold a pin of no commit.
    moved = [move for move in moves_in(plan.edits) if repository.committed_submodule(move.path) != move.old]
    lines += (f"A submodule's pin has moved. To get its files, run: {update_command(move.path)}" for move in moved)
    return [*lines, "Mend the cause and run the same command again, which goes on from there."]


def _commits(repository: Repository, start: Start) -> Iterator[str]:
    if repository.head() == start.head:
        return
    yield f"These commits could not be taken back, and stay on {repository.branch() or 'the detached HEAD'}:"
    span = f"{start.head}..HEAD" if start.head else "HEAD"
    log = repository.answer("log", "--reverse", "--no-show-signature", "--abbrev=10", "--format=  %h %s", span, "--")
    yield from (log or "").splitlines()


def _branch(repository: Repository, start: Start) -> Iterator[str]:
    name = start.new_branch
    if name and repository.branch() == name:
        yield f"Nothing was committed, but the new branch {name} stays, and is checked out."
    elif name and has_branch(repository, name):
        command = git_command(repository.root, "branch", "--delete", name)
        yield f"Nothing was committed, but the new branch {name} stays. Remove it first: {command}"
