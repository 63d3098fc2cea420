"""Bounds on input, far above real use. docs/limits.md lists them."""

from typing import Any

FILE_BYTES = 16 * 1024 * 1024
NESTING = 100
NODES = 1_000_000
HOSTS = 100_000
HOST_PATTERN = 1_000
INI_LINE = 100_000
JINJA_SIZE = 1_000_000
PATTERN_SECONDS = 5
PIPED_PASSWORD_BYTES = 4_096

TOO_DEEP = f"is nested deeper than the limit of {NESTING} levels"


class LimitExceeded(ValueError):
    """Whoever knows the file turns this into a FileError."""


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(NESTING + 1):
        if not (level := [item for item in level if isinstance(item, dict | list | tuple)]):
            return
        level = [item for parent in level for item in (parent.values() if isinstance(parent, dict) else parent)]
    raise LimitExceeded(TOO_DEEP)
