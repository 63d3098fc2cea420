import os
import sys

import click

from migrator.cli import console, output
from migrator.cli.options import input_options, open_pipeline, path_argument, release_option
from migrator.cli.signals import ending_like_ctrl_c
from migrator.cli.verbosity import is_verbose
from migrator.errors import UsageError
from migrator.project.selection import Selection
from migrator.reports.text import count, printable, some


@click.command(short_help="Show which nodes do not run what the inventory sets.")
@path_argument
@click.option("--kubeconfig", type=click.Path(exists=True, dir_okay=False), help="For kubectl. [default: its own]")
@click.option("--context", metavar="NAME", help="For kubectl. [default: its current one]")
@click.option(
    "--timeout",
    type=click.IntRange(1, 3600),
    default=15,
    metavar="SECONDS",
    help="How long to wait for each answer. [default: 15]",
)
@click.option("--same-cluster", is_flag=True, help="Go on although the cluster looks like another one.")
@click.option("--save-snapshot", type=click.Path(dir_okay=False), help="Also keep the compared values in this file.")
@click.option("--snapshot", type=click.Path(dir_okay=False), help="Compare with such a file, and read no cluster.")
@release_option
@input_options
@click.option(
    "--format", type=click.Choice(["text", "json", "markdown"]), default="text", help="What to print. [default: text]"
)
def drift(
    selection: Selection,
    kubeconfig: str | None,
    context: str | None,
    timeout: int,
    same_cluster: bool,
    save_snapshot: str | None,
    snapshot: str | None,
    format: str,
) -> None:
    """Compare what one inventory sets with what its cluster runs: each kubelet's configuration, the flags of the
    control plane, and the Kubernetes versions. Then print how to roll out to the nodes that differ.

    It only reads, through your own kubectl. What it cannot read is unknown, and no difference. Exits 1 if a node
    differs, 2 if the context looks like another cluster, and 3 if the cluster cannot be read.

    \b
    Examples:
      kubespray-migrator drift inventory/prod
      kubespray-migrator drift inventory/prod --context prod --save-snapshot prod.json
      kubespray-migrator drift inventory/prod --snapshot prod.json --format markdown
    """
    from migrator.drift import snapshot as snapshots
    from migrator.drift.examination import Examination, Result
    from migrator.drift.kubectl import Kubectl
    from migrator.drift.report import drift_json, drift_markdown, drift_text

    if snapshot and (kubeconfig or context or save_snapshot):
        raise UsageError(
            "--snapshot reads no cluster, so it does not go with --kubeconfig, --context or --save-snapshot"
        )
    pipeline = open_pipeline(selection)
    sites, failures = pipeline.sites(), pipeline.failures
    if len(sites) + len(failures) > 1:
        paths = [*(site.target.path for site in sites), *(failure.paths[0] for failure in failures)]
        names = some(os.path.relpath(path) for path in paths)
        raise UsageError(f"drift compares one inventory with its cluster. Name one of these {len(paths)}: {names}")
    result: Result | None = None
    for site in sites:
        with pipeline.recording_failure_of(site), ending_like_ctrl_c():
            examination = Examination(site, same_cluster)
            if save_snapshot:
                snapshots.check_destination(save_snapshot)
            if snapshot:
                result = examination.of_snapshot(snapshots.load(snapshot))
            else:
                result = examination.of_cluster(Kubectl(kubeconfig, context, timeout), console.with_progress, _pass_on)
            if save_snapshot:
                snapshots.save(result.snapshot, save_snapshot)
                console.say(f"Saved {count(len(result.snapshot.nodes), 'node')} in {printable(save_snapshot)}.")
    if format != "text":
        console.emit((drift_json if format == "json" else drift_markdown)(result, output.errors(failures)))
    elif result:
        console.show(drift_text(result, is_verbose()))
    sys.exit(output.exit_code(failures, bool(result and result.differing)))


def _pass_on(text: str) -> None:
    """A prompt does not end its line."""
    click.echo(text, err=True, nl=False)
