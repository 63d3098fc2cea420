import sys

import click

from migrator.catalog.rules import INFO
from migrator.catalog.tuning import Tuning, validate
from migrator.cli import console, output
from migrator.cli.options import input_options, kube_version_option, open_pipeline, paths_argument, release_option
from migrator.cli.verbosity import is_verbose
from migrator.pipeline.work import plan_checks
from migrator.project.selection import Selection
from migrator.reports.summary import overview, summary
from migrator.reports.text import LEVEL_NOUNS, count


@click.command(short_help="Lint an inventory against the release that it runs.")
@paths_argument
@release_option
@kube_version_option
@input_options
@click.option(
    "--format",
    type=click.Choice(["text", "json", "markdown", "html", "sarif", "github"]),
    default="text",
    help="What to print. [default: text]",
)
def check(selection: Selection, kube_version: str | None, format: str) -> None:
    """Lint inventories against the Kubespray release that they run today, offline.

    Exits 1 on a warning or worse. Findings can be acknowledged in .kubespray-migrator.yml.

    \b
    Examples:
      kubespray-migrator check inventory/prod --release 2.31
      kubespray-migrator check . --kubespray ../kubespray
      kubespray-migrator check . --format sarif > findings.sarif
    """
    validate(Tuning(kube_version=kube_version))
    pipeline = open_pipeline(selection._replace(kube_version=kube_version))
    plans, failures = list(pipeline.plans(plan_checks)), pipeline.failures
    levels = [finding.level for plan in plans for finding in plan.findings]
    if format != "text":
        output.print_report(format, plans, failures)
    elif plans:
        console.show(summary(plans, is_verbose()) + "\n")
        console.say(", ".join(count(levels.count(level), noun) for level, noun in LEVEL_NOUNS.items()) + ".")
    code = output.exit_code(failures, any(level != INFO for level in levels))
    failed = [path for failure in failures for path in failure.paths]
    if format == "text" and sum(len(plan.targets) for plan in plans) + len(failed) > 1:
        console.show(f"\n{overview(plans, failed)}\n")
    sys.exit(code)
