"""The command line. Each command has a module, imported only when it is needed."""

import atexit
import gc
import importlib
import os
import sys
from typing import Any

import click

from migrator import __version__
from migrator.cli import streams
from migrator.cli.verbosity import verbose_option
from migrator.errors import MigratorError

_BY_HEADING = {
    "Change": ("tune", "upgrade", "set", "unset"),
    "Review": ("diff", "check", "explain", "verify", "rules"),
    "Confirm": ("drift",),
    "Automate": ("bot",),
}
COMMANDS = tuple(name for names in _BY_HEADING.values() for name in names)
_EPILOG = """
Examples:
  kubespray-migrator upgrade inventory/prod --to 2.31 --bump --commit
  kubespray-migrator diff --against origin/main
  kubespray-migrator drift inventory/prod

Exit codes:
  0    done, even if an edit leaves required actions
  1    --check, check, verify, drift: something is pending, wrong or different
  2    bad usage or value, no inventory, an unclear release, the wrong cluster
  3    a file, repository, program, forge or cluster failed, or output was lost
  130  interrupted
"""


def _load(name: str) -> click.Command:
    command: click.Command = getattr(importlib.import_module(f"migrator.cli.{name}"), name)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))  # so that the sections line up
        for heading, names in _BY_HEADING.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(width), _load(name).get_short_help_str()) for name in names])

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(_EPILOG)  # click would indent it, as if it were part of the last section

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MigratorError as error:
            from migrator.cli.console import print_error

            print_error(error)
            ctx.exit(error.exit_code)
        except OSError as error:  # a full folder for temporary files, say, which is no bug of ours
            place = f"{error.filename!r}: " if error.filename else ""
            click.echo(f"error: {place}{error.strerror or type(error).__name__}", err=True)
            ctx.exit(MigratorError.exit_code)
        except KeyboardInterrupt as interrupt:
            click.echo(f"Interrupted. {interrupt}".rstrip(), err=True)
            ctx.exit(130)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="kubespray-migrator")
@verbose_option
def cli() -> None:
    """Change Kubespray inventories, review the change, and confirm it on the cluster.

    An edit keeps your comments, and changes no other value without saying so. No inventory is edited without --write
    or --commit.
    """


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and raise SystemExit with its code."""
    cli.main(arguments, prog_name="kubespray-migrator")


def run_as_program() -> None:
    # Nearly all that we allocate lives to the end, so neither frequent collections nor freeing it are worth their time.
    gc.set_threshold(200_000, 20, 20)
    gc.enable()
    codes: list[int] = []
    atexit.register(_leave, codes)  # the first to be registered runs last
    streams.guard()
    codes.append(_exit_code())
    raise SystemExit(codes[0])


def _exit_code() -> int:
    try:
        main()
    except SystemExit as ending:
        return streams.final_code(int(ending.code or 0))
    except Exception as error:
        # Python's own exit code would mean "edits are pending", and the exception's text may quote a secret.
        import traceback

        click.echo("".join(traceback.format_tb(error.__traceback__)), err=True, nl=False)
        click.echo(f"error: {type(error).__name__}. This is a bug in kubespray-migrator; please report it.", err=True)
    return MigratorError.exit_code


def _leave(codes: list[int]) -> None:
    """End the process before Python takes every object apart."""
    if codes:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(codes[0])
