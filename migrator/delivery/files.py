"""Make and remove files and folders with the owner and access rights that their users expect."""

import contextlib
import os
import stat
from collections.abc import Mapping

from migrator.encoding import encode


def temporary(path: str) -> str:
    """A name beside the file that Ansible never loads."""
    import hashlib

    folder, name = os.path.split(path)
    return os.path.join(folder, f".{hashlib.sha256(encode(name)).hexdigest()[:16]}.kubespray-migrator~")


def remove(path: str) -> None:
    if os.path.lexists(path):  # a read-only file system fails to unlink even what is not there
        os.unlink(path)


def write(path: str, data: bytes, like: str | None) -> None:
    """Make a new file, with the owner and access rights of the one that it is `like`."""
    remove(path)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if like else 0o666), "wb") as file:
        file.write(data)
        file.flush()
        if like:
            _copy_rights(like, file.fileno())
        else:
            _adopt(path)
        os.fsync(file.fileno())


def copy(source: str, destination: str) -> None:
    with open(source, "rb") as file:
        write(destination, file.read(), source)


def make_folders(path: str, like: str | None = None) -> None:
    """Make what is missing of the path. A folder that takes the place of another is as private as that one."""
    if not os.path.exists(path):
        make_folders(os.path.dirname(path), like and os.path.dirname(like))
        os.mkdir(path)
        _adopt(path)
        if like and os.path.isdir(like):
            os.chmod(path, mode_of(like) | stat.S_IRWXU)


def mode_of(path: str) -> int:
    return stat.S_IMODE(os.stat(path).st_mode)


def restore_modes(modes: Mapping[str, int]) -> None:
    for path, mode in modes.items():
        if os.path.exists(path) and mode_of(path) != mode:
            os.chmod(path, mode)


def prune(folder: str) -> None:
    """An empty folder left behind would hide a vars file of the same name."""
    with contextlib.suppress(OSError):
        os.removedirs(folder)


def _copy_rights(source: str, descriptor: int) -> None:
    theirs, ours = os.stat(source), os.fstat(descriptor)
    if (ours.st_uid, ours.st_gid) != (theirs.st_uid, theirs.st_gid):
        try:
            os.fchown(descriptor, theirs.st_uid, theirs.st_gid)
        except PermissionError as error:
            raise OSError(error.errno, "its owner and group could not be kept; run this as its owner") from None
    os.fchmod(descriptor, stat.S_IMODE(theirs.st_mode))
    if hasattr(os, "listxattr"):  # access control lists and SELinux labels, on Linux
        with contextlib.suppress(OSError):
            for name in os.listxattr(source):
                with contextlib.suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(source, name))


def _adopt(path: str) -> None:
    """Under sudo, something new belongs to the owner of its folder."""
    if os.geteuid() == 0:
        folder = os.stat(os.path.dirname(path))
        with contextlib.suppress(PermissionError):  # root is not all-powerful on NFS
            os.chown(path, folder.st_uid, folder.st_gid)
