import os
import sys

import click

from migrator.cli import console, output
from migrator.cli.options import input_options, paths_argument, release_option
from migrator.cli.signals import ending_like_ctrl_c
from migrator.cli.verbosity import is_verbose
from migrator.errors import MigratorError, UsageError
from migrator.git.repository import inert_git
from migrator.pipeline.running import Failure
from migrator.project.selection import Selection
from migrator.review.result import Outcome


@click.command(short_help="Show what a change does to each host's values, or how two clusters differ.")
@paths_argument
@click.option("--against", metavar="REF", help="Compare the work tree with this git revision.")
@click.option("--with", "other", metavar="OTHER", type=click.Path(), help="Compare with this inventory, role by role.")
@click.option("--check", is_flag=True, help="Exit 1 if a difference is disruptive, or a warning or worse is new.")
@release_option
@input_options
@click.option(
    "--trusted", is_flag=True, help="Also read files outside the repository, and Ansible's environment variables."
)
@click.option(
    "--format",
    type=click.Choice(["text", "json", "markdown", "html"]),
    default="text",
    help="What to print. [default: text]",
)
def diff(selection: Selection, against: str | None, other: str | None, check: bool, trusted: bool, format: str) -> None:
    """Show which values, groups and hosts differ, what a running cluster cannot safely change, and which findings are
    new. Jinja is expanded, and Kubespray's defaults count.

    It needs no Ansible, runs nothing from the repository and reads nothing outside it, so it is safe on a stranger's
    pull request. Secrets are masked.

    \b
    Examples:
      kubespray-migrator diff --against HEAD
      kubespray-migrator diff inventory/ --against origin/main --check --format markdown
      kubespray-migrator diff inventory/prod --with inventory/staging
    """
    if (against is None) == (other is None):
        raise UsageError("give either --against REF, as in --against HEAD, or --with OTHER")
    if other is not None and len(selection.paths) > 1:
        raise UsageError("--with compares one inventory with one other: give one PATH")
    try:
        with inert_git(), ending_like_ctrl_c():
            outcome = _outcome(selection, against, other, trusted)
    except MigratorError as error:
        path = [*selection.paths, *selection.inventories, os.curdir][0]
        outcome = Outcome(against, failures=[Failure([path or os.curdir], error)])
    _print(outcome, format)
    sys.exit(output.exit_code(outcome.failures, check and any(review.fails_check for review in outcome.reviews)))


def _outcome(selection: Selection, against: str | None, other: str | None, is_trusted: bool) -> Outcome:
    if other is None:
        from migrator.review.against import review_against

        return review_against(selection, against or "", is_trusted)
    from migrator.review.beside import review_with

    return review_with(selection, other, is_trusted)


def _print(outcome: Outcome, format: str) -> None:
    errors = output.errors(outcome.failures)
    if format == "json":
        from migrator.review.views.json_view import json_view

        console.emit(json_view(outcome, errors))
    elif format == "markdown":
        from migrator.review.views.markdown import markdown_view

        console.emit(markdown_view(outcome, errors))
    elif format == "html":
        from migrator.review.views.html import html_view

        console.emit(html_view(outcome, errors, is_verbose()))
    else:
        from migrator.review.views.text import text_view

        console.show(text_view(outcome, is_verbose()))
