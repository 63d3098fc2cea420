"""python -m migrator.maintenance KUBESPRAY_CHECKOUT [--write]"""

import json
import sys
import textwrap
from pathlib import Path
from typing import Any

import click

from migrator.catalog.files import FOLDER
from migrator.catalog.release import releases
from migrator.errors import MigratorError
from migrator.maintenance.checkout import Checkout
from migrator.maintenance.uncovered import Gap, find_gaps
from migrator.maintenance.unsettled import unsettled_assertions
from migrator.upstream.defaults import build_defaults
from migrator.upstream.history import build_history
from migrator.upstream.readers import build_readers
from migrator.upstream.switches import build_switches
from migrator.upstream.tables import differences, render
from migrator.upstream.versions import build_versions

DATA = Path(FOLDER, "data")


@click.command()
@click.argument("kubespray_checkout", type=click.Path(exists=True, file_okay=False))
@click.option("--write", is_flag=True, help="Replace the catalog's files with the result.")
def main(kubespray_checkout: str, write: bool) -> None:
    """Rebuild the catalog's generated data from a full clone of Kubespray.

    Prints how the result differs from the catalog's files, then the assertions that the catalog lacks, and the
    variables that a release stops reading and no rule covers.
    """
    try:
        checkout = Checkout(kubespray_checkout)
        scans = checkout.scans(releases())
        scanned = [facts for tags in scans.values() for facts in tags.values()]
        for problem in sorted({problem for facts in scanned for problem in facts.problems}):
            click.echo(f"warning: {problem}", err=True)
        history = build_history(scans, checkout.scans_before(releases()[0]))
        _update(DATA / "variables.json", history, write)
        _update(DATA / "versions.json", build_versions(scans), write)
        _update(DATA / "defaults.json", build_defaults(scans), write)
        _update(DATA / "switches.json", build_switches(scans), write)
        _update(DATA / "readers.json", build_readers(scans), write)
        tags = {commit: tag for release in releases() for commit, tag in checkout.tagged_commits(release).items()}
        _update(DATA / "tags.json", {"tags": tags, "ansible": checkout.ansible_versions(tags.values())}, write)
        unsettled = unsettled_assertions(checkout, releases())
    except (MigratorError, OSError) as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(MigratorError.exit_code)
    click.echo("\nAssertions to settle:" if unsettled else "\nEvery assertion is covered or dismissed.")
    for line in unsettled:
        click.echo(f"  {line}")
    subjects = {str(release): [name for rule in release.rules for name in rule.subjects] for release in releases()}
    _show_gaps(find_gaps(history, subjects))


def _update(path: Path, data: dict[str, Any], write: bool) -> None:
    text = render(data) + "\n"
    shipped = path.read_text(encoding="utf-8") if path.exists() else "{}"
    if text == shipped:
        click.echo(f"{path.name} is up to date.")
    elif write:
        path.write_text(text, encoding="utf-8")
        click.echo(f"Wrote {path.name}.")
    else:
        click.echo(f"{path.name} differs; --write would change it:")
        try:
            lines = list(differences(json.loads(shipped), data))
        except ValueError:
            lines = ["it is not valid JSON"]
        for line in lines or ["only in layout"]:
            click.echo(f"  {line}")


def _show_gaps(gaps: list[Gap]) -> None:
    click.echo("\nNo longer read, and not covered by a rule:" if gaps else "\nRules cover every dropped variable.")
    for gap in gaps:
        for label, names in (f"{gap.release}, set in a sample", gap.in_sample), (gap.release, gap.others):
            if names:
                click.echo(textwrap.fill(" ".join(names), 120, initial_indent=f"  {label}: ", subsequent_indent="    "))
