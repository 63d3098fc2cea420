"""Print plans in the chosen format."""

import importlib
import os
import sys
from collections.abc import Sequence

from migrator.cli import console
from migrator.pipeline.running import Failure
from migrator.plan.model import Kind, Plan, combine_edits
from migrator.reports import terminal
from migrator.reports.diff import file_diff

# Each format's module and function, which takes the plans and the errors as (path, message).
REPORTS = {
    "json": ("json_report", "json_report"),
    "markdown": ("markdown", "markdown_report"),
    "html": ("html_report", "html_report"),
    "sarif": ("annotations", "sarif_report"),
    "github": ("annotations", "github_annotations"),
}


def errors(failures: Sequence[Failure]) -> list[tuple[str, str]]:
    return [(os.path.relpath(failure.paths[0]), console.describe(failure.error)) for failure in failures]


def print_report(name: str, plans: Sequence[Plan], failures: Sequence[Failure]) -> None:
    module, function = REPORTS[name]
    console.emit(getattr(importlib.import_module(f"migrator.reports.{module}"), function)(plans, errors(failures)))


def print_diff(plans: Sequence[Plan], may_be_applied: bool) -> None:
    """On a terminal in colour and with secrets masked; otherwise exact, for `git apply`.

    Where it is only for a log, some files are masked even so: the scripts that hold pins, whose lines have tokens and
    passwords, and those in which any value may have been set.
    """
    is_terminal = sys.stdout.isatty()
    for root in dict.fromkeys(plan.targets[0].root for plan in plans):
        here = [plan for plan in plans if plan.targets[0].root == root]
        edits = combine_edits(edit for plan in here for edit in plan.edits)
        if any(edit.is_submodule for edit in edits):  # only `git apply --index` takes those
            from migrator.delivery.patches import as_stored, converted_files

            edits = as_stored(edits, converted_files(root, edits))
        steps = [] if may_be_applied else [step for plan in here for step in plan.steps]
        masked = {pin.file for step in steps for pin in step.pins}
        masked.update(edit.path for step in steps if step.kind is Kind.SETTING for edit in step.edits)
        diff = "".join(file_diff(edit, here[0].relative, is_terminal or edit.path in masked) for edit in edits)
        if is_terminal:
            console.show(terminal.coloured_diff(diff) + "\n" * bool(diff))
        else:
            console.emit(diff)


def exit_code(failures: Sequence[Failure], is_wrong: bool) -> int:
    for error in dict.fromkeys(failure.error for failure in failures):
        console.print_error(error)
    return max((failure.error.exit_code for failure in failures), default=int(is_wrong))
