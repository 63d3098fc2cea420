"""Standard output is for the result, standard error for people."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

import click

from migrator.encoding import encode
from migrator.errors import MigratorError
from migrator.reports.text import printable
from migrator.secrets import mask_shapes

Item = TypeVar("Item")
PROGRESS_FROM = 5


def _colour() -> bool | None:
    return False if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else None


def say(text: str = "") -> None:
    click.echo(text, err=True, color=_colour())


def show(text: str) -> None:
    """A result for people, which may hold colour."""
    click.echo(text, nl=False, color=_colour())


def emit(text: str) -> None:
    """A result for programs, byte for byte."""
    click.echo(encode(text), nl=False)


def describe(error: MigratorError) -> str:
    """With paths from the current folder. What git or a hook has said may hold an address with a password."""
    here = os.path.realpath(os.getcwd()).rstrip(os.sep)
    text = str(error).replace(here + os.sep, "") if here else str(error)
    return "\n".join(map(printable, mask_shapes(text).split("\n")))


def print_error(error: MigratorError) -> None:
    say(click.style("error: ", fg="red", bold=True) + describe(error))


def with_progress(items: Sequence[Item], description: str) -> Iterator[Item]:
    if len(items) < PROGRESS_FROM or not sys.stderr.isatty():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track

    yield from track(items, description, console=Console(stderr=True), transient=True)
