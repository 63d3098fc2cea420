"""Open wholly encrypted files with the operator's own ansible-vault. Plain text and passwords stay in memory."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from msgspec import Struct

from migrator import limits
from migrator.encoding import decode, encode
from migrator.errors import FileError


class PasswordFile:
    """A file, a script, or a pipe such as `<(pass show vault)`."""

    def __init__(self, name: str) -> None:
        self.name = name
        # A script keeps its name, which it may go by. /dev/stdin must be followed: Ansible's is another.
        self.path = os.path.abspath(name) if os.access(name, os.X_OK) else os.path.realpath(name)
        self.is_pipe = not os.path.isfile(self.path)

    @cached_property
    def piped(self) -> bytes:
        """A pipe gives its content once, and Ansible is started many times."""
        with open(self.name, "rb") as pipe:
            content = pipe.read(limits.PIPED_PASSWORD_BYTES + 1)
        if not content.strip():
            raise FileError(self.name, "gave no password; did the command behind this pipe fail?")
        if len(content) > limits.PIPED_PASSWORD_BYTES:
            raise FileError(self.name, f"gave more than the limit of {limits.PIPED_PASSWORD_BYTES:,} bytes a password")
        return content


class Handover(Struct, frozen=True):
    options: list[str]
    descriptors: list[int]
    """For `pass_fds`."""


@contextmanager
def handed_over(passwords: Sequence[PasswordFile]) -> Iterator[Handover]:
    """The passwords, for one run of one of Ansible's programs."""
    handover = Handover([], [])
    with ExitStack() as stack:
        for password in passwords:
            path = password.path
            if password.is_pipe:
                content = password.piped
                reading, writing = os.pipe()
                stack.callback(os.close, reading)
                with open(writing, "wb") as pipe:
                    pipe.write(content)
                handover.descriptors.append(reading)
                path = f"/dev/fd/{reading}"
            handover.options.append(f"--vault-password-file={path}")
        yield handover


def is_vault(text: str) -> bool:
    return text.startswith("$ANSIBLE_VAULT")


def find_program(name: str) -> str | None:
    """A program on PATH or, failing that, in our own environment."""
    import shutil

    return shutil.which(name) or shutil.which(name, path=os.path.dirname(sys.executable))


def decrypt(path: str, text: str, passwords: Sequence[PasswordFile]) -> str | None:
    """The plain text, or None where no password fits or ansible-vault is not installed."""
    import subprocess
    import tempfile

    if not (program := find_program("ansible-vault")):
        return None
    with tempfile.TemporaryDirectory() as scratch, handed_over(passwords) as handover:
        # An empty configuration, because the repository's own could name a password script to run.
        config = os.path.join(scratch, "ansible.cfg")
        open(config, "w").close()
        done = subprocess.run(
            [program, "decrypt", *handover.options, "--output", "-"],
            input=encode(text),
            capture_output=True,
            env={**os.environ, "ANSIBLE_CONFIG": config, "LC_ALL": "C.UTF-8"},
            pass_fds=handover.descriptors,
            check=False,
        )
    if done.returncode and b"Decryption failed" not in done.stderr:
        cause = "; the file is damaged, the password is empty, or its script failed"
        raise FileError(path, not_decrypted(passwords) + cause, 1)
    return None if done.returncode else decode(done.stdout)


def not_decrypted(passwords: Sequence[PasswordFile]) -> str:
    names = " or ".join(password.name for password in passwords)
    return f"ansible-vault could not decrypt it with the password in {names}"
