import os
import sys
from dataclasses import replace

import click

from migrator.catalog.release import Release, find_release
from migrator.cli import console, output
from migrator.cli.options import input_options, open_pipeline, path_argument
from migrator.cli.verbosity import is_verbose
from migrator.errors import UsageError
from migrator.inventory.tree import Disk
from migrator.project.checkout import is_checkout, version_of, with_data
from migrator.project.selection import Selection
from migrator.reports.text import printable
from migrator.verify.report import verification_json, verification_text
from migrator.verify.roles import read_checkout
from migrator.verify.runner import find_ansible
from migrator.verify.verification import Baseline, verify_site


@click.command(short_help="Have your own Ansible render Kubespray's templates, and compare.")
@path_argument
@input_options
@click.option(
    "--release", metavar="2.N", help="The checkout's release, for a fork that does not say. [default: detected]"
)
@click.option("--against", metavar="REF", help="Also show how the rendered files differ from this git revision.")
@click.option(
    "--against-kubespray",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Render the revision with this checkout, to see what an upgrade changes. [default: --kubespray]",
)
@click.option("--full", is_flag=True, help="List every rendered setting, not only those that are compared.")
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="What to print. [default: text]")
def verify(selection: Selection, against: str | None, against_kubespray: str | None, full: bool, format: str) -> None:
    """Render the kubelet and kubeadm templates of the --kubespray checkout with your own Ansible, for one host of each
    set, and compare the result with what this tool expects.

    No host is contacted and none of Kubespray's tasks run. Ansible does evaluate the inventory's lookups on this
    machine, so verify only an inventory that you trust. Exits 1 if Ansible disagrees, or if a tuning variable does not
    arrive.

    \b
    Examples:
      kubespray-migrator verify inventory/prod --kubespray ../kubespray
      kubespray-migrator verify inventory/prod --kubespray ../kubespray --against origin/main
      kubespray-migrator verify -i inventory/prod/hosts.ini -e @site.yml --kubespray . --full
    """
    if not selection.checkout:
        raise UsageError("verify needs --kubespray DIR, the checkout whose templates to render")
    if against_kubespray and not against:
        raise UsageError("--against-kubespray goes with --against")
    folder = os.path.realpath(selection.checkout)
    release = _release(folder, selection.release, "say which release to go by with --release")
    ansible = find_ansible(read_checkout(folder, release), selection.passwords)
    earlier = ansible
    if against_kubespray:
        other = os.path.realpath(against_kubespray)
        earlier = replace(ansible, checkout=read_checkout(other, _release(other, None, "name it in its galaxy.yml")))
    baseline = Baseline(against, earlier) if against else None
    pipeline = open_pipeline(selection._replace(release=str(release)))
    sites, failures = pipeline.sites(), pipeline.failures
    if sites:
        console.say(
            f"Rendering with {printable(ansible.program)}. No host is contacted, but lookups run on this machine."
        )
    results = list(pipeline.each(sites, "Rendering", lambda site: verify_site(site, ansible, baseline)))
    if format == "json":
        console.emit(verification_json(results, ansible, output.errors(failures)))
    else:
        console.show(verification_text(results, ansible, full or is_verbose()))
    sys.exit(output.exit_code(failures, any(result.problems for result in results)))


def _release(folder: str, given: str | None, remedy: str) -> Release:
    """The checkout's own, whatever the cluster runs today: its plays decide the run-time groups."""
    if not is_checkout(folder):
        raise UsageError(f"{folder} is no Kubespray checkout: it has no roles/kubernetes/node")
    version = version_of(folder, Disk())
    if given:
        release = find_release(given, may_be_next=True)
        if version and not version[0].startswith(str(release)):
            console.say(f"The checkout calls itself Kubespray {printable(version[0])}; going by --release instead.")
        return with_data(release, [folder])
    try:
        return with_data(find_release(version[0] if version else "", may_be_next=True), [folder])
    except UsageError:
        found = (
            f"is Kubespray {version[0]}, which this version does not know" if version else "does not name its release"
        )
        raise UsageError(f"{folder} {found}: {remedy}") from None
