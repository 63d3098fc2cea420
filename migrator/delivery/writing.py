"""`--write`, and recovery from a run that was killed."""

import contextlib
import fcntl
import os
import time
from collections.abc import Iterator

from migrator.delivery.transaction import CHANGED, Transaction, check_unchanged
from migrator.delivery.workplace import journal_of, workplace
from migrator.errors import FileError
from migrator.git.repository import Repository
from migrator.inventory.tree import Tree
from migrator.inventory.vars_files import VarsFolder
from migrator.plan.model import Plan

LOCK_WAIT_SECONDS = 30
_INTERRUPTED = "An earlier run was interrupted."


@contextlib.contextmanager
def locked(folder: str, wait: float = LOCK_WAIT_SECONDS) -> Iterator[None]:
    """A lock on the folder itself: it leaves no file, and ends with the process."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except OSError as error:
        raise FileError(folder, f"cannot be locked ({error.strerror}), so nothing was written") from None
    try:
        deadline = time.monotonic() + wait
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise FileError(folder, "another kubespray-migrator is writing here; run this again once it is done")
            time.sleep(0.05)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        pass  # some network file systems cannot lock a folder; making the journal is exclusive too
    return True


def was_interrupted(folder: str) -> bool:
    """Whether a journal is left with no run at work on it."""
    try:
        with locked(folder, wait=0):
            return os.path.isdir(journal_of(folder))
    except FileError:
        return False


def recover(folder: str) -> str | None:
    """Finish or undo an interrupted run, and say which."""
    with locked(folder):
        if not (transaction := Transaction.interrupted(journal_of(folder))):
            return None
        if transaction.commits:
            repository = Repository(folder)
            repository.unstage(transaction.index_paths)
            if not transaction.deviating() and not repository.uncommitted(transaction.paths):
                transaction.finish()
                return f"{_INTERRUPTED} What it committed stays, and this run goes on from there."
        transaction.undo(spare_other_edits=True)
        transaction.finish()
    if not transaction.index_paths:
        return f"{_INTERRUPTED} It left no edit half done, and this run goes on from there."
    return f"{_INTERRUPTED} Its unfinished edits were undone, and this run starts afresh."


def check_inputs(plan: Plan) -> None:
    """The proof holds only for the files as they were read, whether or not they are edited."""
    tree, now = plan.estate.tree, Tree()
    check_unchanged({path: tree.text(path) for cluster in plan.estate.clusters for path in cluster.paths()})
    for cluster in plan.estate.clusters:
        groups = {group for profile in cluster.profiles for group in profile.groups}
        for folders, owners in ((cluster.group_folders, groups), (cluster.host_folders, cluster.graph.hosts)):
            for folder, _ in folders:
                current = VarsFolder(now, cluster.reader, *os.path.split(folder.path), folder.source)
                if any(current.files(owner) != folder.files(owner) for owner in owners):
                    raise FileError(folder.path, CHANGED)


def write_plan(plan: Plan) -> None:
    if not plan.edits:
        return
    folder = workplace(plan.targets[0].path)
    with locked(folder):
        check_inputs(plan)
        transaction = Transaction(journal_of(folder))
        transaction.apply(plan.edits)
        transaction.finish()
