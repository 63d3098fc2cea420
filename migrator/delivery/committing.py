"""`--commit`: one commit for each step that is one. After a failure they are taken back, or else named."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from migrator.delivery import files
from migrator.delivery.remains import Start, has_branch, remains
from migrator.delivery.submodules import moves_in
from migrator.delivery.transaction import CHANGED, Transaction, fault_of, reversed_edit, texts_before
from migrator.delivery.workplace import journal_of
from migrator.delivery.writing import check_inputs, locked
from migrator.errors import FileError, MigratorError
from migrator.git.repository import GitError, Repository
from migrator.inventory.tree import FileEdit
from migrator.paths import ancestors, folder_of, is_within, repository_of
from migrator.plan.model import Plan, Step, combine_edits
from migrator.reports.message import commit_message

_DIRTY = "has uncommitted changes, which would end up in our commit; commit or stash them, or use --write"
_UNTRACKED = "has uncommitted changes, since git does not track it yet; commit it first, or use --write"
_STAGED = "is a submodule whose commit is staged but not committed; commit or unstage that, or use --write"
_IGNORED = "is ignored by git; use --write or, if it holds no secret and belongs in git, commit it with `git add -f`"
_REWRITTEN = "was changed during the commit, probably by a hook, so it is no longer what we proved; use --write."


@dataclass(frozen=True)
class CommitOptions:
    branch: str | None = None
    signoff: bool = False
    sign: bool = False
    """Sign even where git is not set up to always do so."""
    environment: Mapping[str, str] = field(default_factory=dict)


def commit_plan(plan: Plan, options: CommitOptions) -> list[tuple[Step, str]]:
    """Each step that was committed, with its commit's id."""
    steps = [step for step in plan.steps if step.is_commit]
    if not steps:
        return []
    repository = Repository(_root(plan), options.environment)
    flags = ["--signoff"] * options.signoff + ["--gpg-sign"] * options.sign
    with locked(repository.root):
        check_inputs(plan)
        _check_committed(repository, plan)
        start = _start(repository, options.branch)
        try:
            with _on_branch(repository, start):
                return _commit_all(repository, plan, steps, flags)
        except KeyboardInterrupt:
            raise KeyboardInterrupt("\n".join(remains(repository, start, plan))) from None
        except MigratorError as error:
            undone = f"Nothing was committed for `{plan.name}`, and its files are as they were."
            raise GitError("\n".join([fault_of(error), *(remains(repository, start, plan) or [undone])])) from None


def _start(repository: Repository, wanted: str | None) -> Start:
    branch = repository.branch()
    if not wanted or wanted == branch:
        return Start(repository.head(), branch, None)
    if has_branch(repository, wanted):
        raise GitError(f"the branch {wanted} already exists: switch to it first, or choose another name")
    return Start(repository.head(), branch, wanted)


def _commit_all(repository: Repository, plan: Plan, steps: list[Step], flags: list[str]) -> list[tuple[Step, str]]:
    start, modes = repository.head(), _modes_of_deleted(repository, plan.edits)
    done: list[tuple[Step, str]] = []
    try:
        for step in steps:
            _commit(repository, step.edits, commit_message(plan, step), flags)
            done.append((step, repository.head() or ""))
    except BaseException:
        # A journal that is left means that even the undo failed: the next run starts from there.
        if done and not os.path.isdir(journal_of(repository.root)):
            with contextlib.suppress(MigratorError):  # the first fault is the one to tell, with what remains
                _take_back(repository, start, combine_edits(edit for step, _ in done for edit in step.edits), modes)
        raise
    return done


def _root(plan: Plan) -> str:
    root = repository_of(folder_of(plan.targets[0].path))
    if not root:
        raise GitError(f"{plan.targets[0].path} is not in a git repository; use --write")
    for folder, path in {os.path.dirname(edit.path): edit.path for edit in plan.edits}.items():
        if repository_of(folder) != root:
            cause = f"is not in the repository {root}, so one commit cannot hold the edits; use --write"
            raise FileError(path, cause)
    return root


def _check_committed(repository: Repository, plan: Plan) -> None:
    for move in moves_in(plan.edits):
        if repository.submodule_commit(move.path) != move.old:
            raise FileError(move.path, CHANGED)
        if repository.committed_submodule(move.path) != move.old:
            raise FileError(move.path, _STAGED)
    if dirty := repository.uncommitted(list(texts_before(plan.edits))):
        path = os.path.join(repository.root, dirty[0])
        if repository.is_ignored(path):
            raise FileError(path, _IGNORED)
        raise FileError(path, _UNTRACKED if repository.untracked([path]) else _DIRTY)
    # New files alone would pass that check, and be committed without the inventory that they belong to.
    edits = combine_edits(edit for step in plan.steps for edit in step.inventory_edits)
    if edits and all(edit.old is None for edit in edits) and repository.is_ignored(edits[0].path):
        for path in (path for cluster in plan.estate.clusters for path in cluster.hosts.files):
            if is_within(path, repository.root) and repository.is_ignored(path):
                raise FileError(path, _IGNORED)


def _modes_of_deleted(repository: Repository, edits: list[FileEdit]) -> dict[str, int]:
    """Of those files and their folders. Once a deletion is committed, nothing else remembers them."""
    paths = (path for edit in edits if edit.new is None for path in ancestors(edit.path, repository.root))
    return {path: files.mode_of(path) for path in paths if os.path.exists(path)}


def _transaction(repository: Repository) -> Transaction:
    return Transaction(journal_of(repository.root), commits=True, environment=repository.environment)


def _commit(repository: Repository, edits: list[FileEdit], message: str, flags: list[str]) -> None:
    transaction, head = _transaction(repository), repository.head()
    transaction.apply(edits)
    try:
        if pins := {move.path: move.new for move in transaction.submodules}:
            repository.commit_with_submodules(transaction.paths, pins, message, flags, transaction.journal)
        else:
            repository.commit(transaction.paths, message, flags)
        # A hook's `git add --all` stages the commit that a submodule has checked out.
        lost = [path for path, commit in pins.items() if repository.committed_submodule(path) != commit]
        if changed := lost or transaction.deviating():
            raise GitError(f"{changed[0]} {_REWRITTEN}")
    except BaseException:
        # The journal goes last, so that whatever fails here is made up for by the next run. Where the commit cannot
        # be taken back, its files stay with it.
        with contextlib.suppress(MigratorError):
            if repository.head() != head:
                _reset(repository, head)
            transaction.undo()
            repository.unstage(transaction.index_paths)
            transaction.finish()
        raise
    transaction.finish()


def _reset(repository: Repository, commit: str | None) -> None:
    repository.run("update-ref", "-m", "kubespray-migrator: undo", *(["HEAD", commit] if commit else ["-d", "HEAD"]))


def _take_back(repository: Repository, start: str | None, edits: list[FileEdit], modes: Mapping[str, int]) -> None:
    transaction = _transaction(repository)
    transaction.apply([reversed_edit(edit) for edit in edits])
    try:
        _reset(repository, start)
    except GitError:  # the commits stay, and so must their files
        transaction.undo()
        transaction.finish()
        raise
    files.restore_modes(modes)
    repository.unstage(transaction.index_paths)
    transaction.finish()


@contextlib.contextmanager
def _on_branch(repository: Repository, start: Start) -> Iterator[None]:
    """Start the new branch here, and go back if nothing comes of it."""
    if not (name := start.new_branch):
        yield
        return
    try:
        repository.run("switch", "--quiet", "--no-track", f"--create={name}")  # can fail with the branch made
        yield
    except BaseException:
        if repository.branch() == name and repository.head() == start.head:
            if start.branch:
                repository.attempt("symbolic-ref", "HEAD", f"refs/heads/{start.branch}")
            else:
                repository.attempt("update-ref", "--no-deref", "HEAD", start.head or "")
        if repository.branch() != name and start.head:
            repository.attempt("update-ref", "-d", f"refs/heads/{name}", start.head)
        raise
