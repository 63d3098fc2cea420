"""Options that several commands share."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any

import click

from migrator.catalog.tuning import COMPONENTS, PROFILES, Tuning, validate
from migrator.cli import console
from migrator.cli.verbosity import verbose_option
from migrator.errors import MigratorError, UsageError
from migrator.inventory.vault import PasswordFile
from migrator.pipeline.opening import open_project
from migrator.pipeline.running import Pipeline
from migrator.project.selection import Selection

Command = Callable[..., Any]


def bundled(
    name: str, build: Callable[[dict[str, Any]], Any], *options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """Add options that reach the command as one argument. `build` takes its own out of the dictionary."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**arguments: Any) -> Any:
            value = build(arguments)
            return command(**arguments, **{name: value})

        decorated: Command = wrapper
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _extra_file(text: str) -> str:
    if not text.startswith("@"):
        raise click.BadParameter("only files can be migrated: write -e @FILE", param_hint="-e")
    return text[1:]


def _selection(arguments: dict[str, Any]) -> Selection:
    paths = arguments.pop("paths", ())
    return Selection(
        paths=(paths,) if isinstance(paths, str) else paths or (),
        inventories=arguments.pop("inventory"),
        extra_vars=tuple(map(_extra_file, arguments.pop("extra_vars"))),
        passwords=tuple(map(PasswordFile, arguments.pop("vault_password_file"))),
        checkout=arguments.pop("kubespray"),
        release=arguments.pop("release", None),
    )


def _workers(text: str) -> tuple[str, int]:
    if not (
        match := re.fullmatch(r"\s*(?:concurrent[-_])?([\w-]+?)(?:[-_]syncs)?\s*=\s*(0|[1-9][0-9]{0,11})\s*", text)
    ):
        raise click.BadParameter(
            f"{text!r} is not NAME=N with a whole number, as in cron-job=20", param_hint="--concurrent"
        )
    return match[1].replace("_", "-"), int(match[2])


def _tuning(arguments: dict[str, Any]) -> Tuning:
    values = {name: arguments.pop(name) for name in Tuning.__struct_fields__}
    validate(tuning := Tuning(**{**values, "concurrent": dict(map(_workers, values["concurrent"]))}))
    for name, component in COMPONENTS.items():
        if not tuning.covers(component) and (options := tuning.options_for(component)):
            raise UsageError(f"{options[0]} is for the {name}, which --component {tuning.component} leaves out")
    return tuning


paths_argument = click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path())
path_argument = click.argument("paths", required=False, metavar="[PATH]", type=click.Path())
release_option = click.option(
    "--release", metavar="2.N", help="The Kubespray release that the cluster runs. [default: detected]"
)
kube_version_option = click.option(
    "--kube-version", metavar="V", help="The cluster's Kubernetes version. [default: kube_version]"
)

# Gives `selection`, and takes in `paths` and `release` where the command has them.
input_options = bundled(
    "selection",
    _selection,
    click.option(
        "-i",
        "--inventory",
        multiple=True,
        metavar="SOURCE",
        type=click.Path(),
        help="A source of one cluster, layered as in Ansible. Repeatable.",
    ),
    click.option("-e", "--extra-vars", multiple=True, metavar="@FILE", help="A file of extra variables. Repeatable."),
    click.option(
        "--vault-password-file",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False),
        help="Read wholly encrypted files, which are never written. A file, script or pipe. Repeatable.",
    ),
    click.option(
        "--kubespray",
        type=click.Path(exists=True, file_okay=False),
        metavar="DIR",
        help="The Kubespray checkout that you run.",
    ),
    verbose_option,
)

tuning_options = bundled(
    "tuning",
    _tuning,
    click.option("--component", type=click.Choice(list(COMPONENTS)), help="Only this one. [default: both]"),
    click.option(
        "--status-report-frequency", metavar="D", help="How often an unchanged node reports its status. [default: 5m]"
    ),
    click.option(
        "--concurrent",
        multiple=True,
        metavar="NAME=N",
        help="Workers of a controller, such as cron-job=20 or gc=30. Repeatable.",
    ),
    click.option("--api-qps", type=int, metavar="N", help="API requests a second for each controller."),
    click.option("--api-burst", type=int, metavar="N", help="API requests at once for each controller."),
    click.option(
        "--cronjobs", type=int, metavar="N", help="Size workers, QPS and burst for N CronJobs that fall due together."
    ),
    click.option(
        "--profile", type=click.Choice(PROFILES), help="large raises many controllers; auto chooses by node count."
    ),
    click.option(
        "--status-update-frequency",
        metavar="D",
        help="Kubespray's own variable. Faults on a node are noticed up to this late.",
    ),
    kube_version_option,
)


def open_pipeline(selection: Selection, may_write: bool = False, **options: Any) -> Pipeline:
    try:
        project = open_project(selection, may_write, console.say)
    except MigratorError as error:
        if click.get_current_context().params.get("format") == "json":
            from migrator.reports.json_report import json_report

            path = [*selection.paths, *selection.inventories, os.curdir][0]
            console.emit(json_report([], [(os.path.relpath(path or os.curdir), console.describe(error))]))
        raise
    return Pipeline(project, project.candidates, console.with_progress, is_read_after_edits=may_write, **options)
