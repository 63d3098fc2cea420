"""Standard output and error that cannot end a run, which may be halfway through its commits.

A write that fails is remembered, and decides the exit code once the work is done.
"""

import io
import os
import sys
from typing import Any, TextIO

from migrator.errors import MigratorError


class _Outlet(io.FileIO):
    failure: OSError | None = None

    def write(self, data: Any, /) -> int:
        if not self.failure:
            try:
                return os.write(self.fileno(), data)
            except OSError as error:
                self.failure = error
        return len(data)


def guard() -> None:
    # Python has no stream where the caller closed one. Every write to the stand-in for standard output fails, as it
    # would have. To close standard error is to ask for silence.
    sys.stdout = _guarded(sys.stdout or _stand_in(1, os.O_RDONLY))
    sys.stderr = _guarded(sys.stderr or _stand_in(2, os.O_WRONLY))


def _stand_in(descriptor: int, access: int) -> TextIO:
    """It also keeps the number from going to the next file that is opened."""
    os.dup2(os.open(os.devnull, access), descriptor)
    return open(descriptor, "w", errors="backslashreplace", closefd=False)


def _guarded(stream: TextIO) -> TextIO:
    outlet = _Outlet(stream.fileno(), "w", closefd=False)
    errors = "backslashreplace" if stream.errors == "strict" else stream.errors  # a locale may lack a character
    return io.TextIOWrapper(io.BufferedWriter(outlet), stream.encoding, errors, line_buffering=True)


def loss(stream: TextIO) -> str | None:
    """Why text was lost. A reader that leaves early, as `head` does, has lost nothing that it wanted."""
    stream.flush()
    outlet = getattr(getattr(stream, "buffer", None), "raw", None)
    if not isinstance(outlet, _Outlet) or not outlet.failure or isinstance(outlet.failure, BrokenPipeError):
        return None
    return "it is closed" if stream is sys.stdout and not sys.__stdout__ else outlet.failure.strerror


def final_code(code: int) -> int:
    """Exit codes 0 and 1 both promise a whole report."""
    if why := loss(sys.stdout):
        message = f"standard output cannot be written ({why}), so the report is missing or cut short."
        print(f"error: {message} Nothing was undone because of that.", file=sys.stderr)
    is_lost = why or loss(sys.stderr)
    return MigratorError.exit_code if is_lost and code in (0, 1) else code
