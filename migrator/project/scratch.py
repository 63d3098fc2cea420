"""Where a replica is kept: in memory if it fits, since a disk may take seconds to delete thousands of small files."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from migrator.project.replica import Replica

_MEMORY = "/dev/shm"
_MOST_BYTES = 256 * 1024 * 1024
_PREFIX = ".kubespray-migrator-"


@contextmanager
def temporary_replica(root: str, revision: str, option: str) -> Iterator[Replica]:
    with ExitStack() as stack:
        if not (replica := _in_memory(root, revision, option, stack)):
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX))
            replica = Replica(root, revision, scratch, option)
        yield replica


def _in_memory(root: str, revision: str, option: str, cleanup: ExitStack) -> Replica | None:
    """None if that cannot be done, and then nothing is left of the attempt."""
    with suppress(OSError), ExitStack() as attempt:
        if _may_use_memory():
            scratch = attempt.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX, dir=_MEMORY))
            replica = Replica(root, revision, scratch, option, _MOST_BYTES)
            cleanup.push(attempt.pop_all())
            return replica
    return None


def _may_use_memory() -> bool:
    if sys.platform != "linux" or tempfile.gettempdir() != "/tmp" or "TMPDIR" in os.environ:
        return False  # there is no such folder, or the user has chosen one
    status = os.statvfs(_MEMORY)
    if status.f_flag & os.ST_NOEXEC:  # a dynamic inventory is known by being executable
        return False
    return status.f_bavail * status.f_frsize >= 2 * _MOST_BYTES  # git's index needs room too, as do other programs
