"""Open wholly encrypted files with the operator's own ansible-vault. Plain text stays in memory."""

import os
import sys

from migrator.encoding import decode, encode
from migrator.errors import FileError


def is_vault(text: str) -> bool:
    return text.startswith("$ANSIBLE_VAULT")


def find_program(name: str) -> str | None:
    """A program on PATH or, failing that, in our own environment."""
    import shutil

    return shutil.which(name) or shutil.which(name, path=os.path.dirname(sys.executable))


def decrypt(path: str, text: str, password_file: str) -> str | None:
    """The plain text, or None where ansible-vault is not installed."""
    import subprocess
    import tempfile

    if not (program := find_program("ansible-vault")):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        # An empty configuration, because the repository's own could name a password script to run.
        config = os.path.join(scratch, "ansible.cfg")
        open(config, "w").close()
        done = subprocess.run(
            [program, "decrypt", "--vault-password-file", os.path.abspath(password_file), "--output", "-"],
            input=encode(text),
            capture_output=True,
            env={**os.environ, "ANSIBLE_CONFIG": config, "LC_ALL": "C.UTF-8"},
            check=False,
        )
    if done.returncode:
        raise FileError(path, f"ansible-vault could not decrypt it with the password in {password_file}", 1)
    return decode(done.stdout)
