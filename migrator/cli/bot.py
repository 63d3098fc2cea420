import os
import sys
from typing import TYPE_CHECKING, Any

import click

from migrator.cli import console
from migrator.cli.options import tuning_options
from migrator.cli.verbosity import is_verbose, verbose_option
from migrator.errors import MigratorError, UsageError

if TYPE_CHECKING:
    from migrator.bot.outcomes import RunResult


@click.command(short_help="Keep a pull request open for each inventory of a fleet.")
@click.option("--forge", metavar="github|gitlab|gitea", help="The kind of forge. Forgejo is gitea.")
@click.option("--url", metavar="URL", help="The forge's address. [default: github.com or gitlab.com]")
@click.option("--repo", "repos", multiple=True, metavar="OWNER/NAME", help="A repository. Repeatable.")
@click.option("--org", metavar="NAME", help="Every repository of this organization, or group with its subgroups.")
@click.option("--topic", metavar="TOPIC", help="Only those of the organization's repositories with this topic.")
@click.option(
    "--inventory", "inventories", multiple=True, metavar="PATTERN", help="Only inventories that match. Repeatable."
)
@click.option("--config", type=click.Path(exists=True, dir_okay=False), help="A fleet file. Options override it.")
@click.option("--to", metavar="2.N|latest", help="Propose the next upgrade on the way to this release.")
@click.option(
    "--bump/--no-bump", default=None, help="One release in each pull request, with its pins and kube_version."
)
@click.option(
    "--keep-kubernetes/--no-keep-kubernetes", default=None, help="With --bump, raise kube_version only where needed."
)
@click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Propose this value. Repeatable.")
@click.option("--tune/--no-tune", default=None, help="Propose the tuning.")
@tuning_options
@click.option("--base", metavar="BRANCH", help="The branch to merge into. [default: the repository's default]")
@click.option("--label", "labels", multiple=True, metavar="NAME", help="Add this label. Repeatable.")
@click.option("--reviewer", "reviewers", multiple=True, metavar="NAME", help="Ask a user or ORG/TEAM. Repeatable.")
@click.option("--draft/--no-draft", default=None, help="Open pull requests as drafts.")
@click.option("--author", metavar="'NAME <EMAIL>'", help="Who commits. No person should commit under this name.")
@click.option("--signoff/--no-signoff", default=None, help="Add a Signed-off-by line.")
@click.option("--sign/--no-sign", default=None, help="Sign commits with the key that git is set up with.")
@click.option("--signing-key", metavar="FILE|ID", help="Sign commits with this SSH key file or OpenPGP key.")
@click.option("--max-new", type=click.IntRange(0), metavar="N", help="Open at most N pull requests in this run.")
@click.option("--recreate/--no-recreate", default=None, help="Propose again what a person has closed.")
@click.option("--jobs", type=click.IntRange(1, 64), default=4, metavar="N", help="Repositories at once. [default: 4]")
@click.option("--shard", default="1/1", metavar="K/N", help="Take the Kth of N parts of the fleet, counting from 1.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and change nothing.")
@click.option(
    "--format",
    "report_format",
    type=click.Choice(["table", "json", "markdown"]),
    default="table",
    help="What to print. [default: table]",
)
@verbose_option
def bot(config: str | None, jobs: int, shard: str, dry_run: bool, report_format: str, **options: Any) -> None:
    """Open, update and close one pull request for each inventory and kind of work.

    Without --repo, --org or --config, this works on the current checkout's origin. The token comes from
    MIGRATOR_TOKEN, or else GH_TOKEN, GITHUB_TOKEN, GITLAB_TOKEN, GITEA_TOKEN or FORGEJO_TOKEN to suit the forge.

    \b
    Examples:
      kubespray-migrator bot --forge github --repo platform/clusters --tune --dry-run
      kubespray-migrator bot --forge gitlab --org platform --topic kubespray --to 2.31 --bump --max-new 5
      kubespray-migrator bot --forge github --org platform --inventory staging --set kubelet_max_pods=200
      kubespray-migrator bot --config fleet.yml --shard 2/4 --format json
    """
    from migrator.bot.fleet_file import read_fleet
    from migrator.bot.locating import located
    from migrator.bot.outcomes import Status
    from migrator.bot.progress import watching
    from migrator.bot.run import run_fleet
    from migrator.bot.settings import Fleet, parse_shard, with_options

    part = parse_shard(shard)
    fleet = located(with_options(read_fleet(config) if config else Fleet(), options), os.environ)
    with watching(dry_run) as watcher:
        result = run_fleet(fleet, os.environ, watcher, jobs, part, dry_run)
    _print(result, report_format)
    statuses = {outcome.status for outcome in result.outcomes}
    if statuses == {Status.NO_INVENTORY} and part.total == 1:
        which = " that matches --inventory" if fleet.policy.inventories else ""
        raise UsageError(f"no Kubespray inventory found in any of the repositories{which}")
    sys.exit(MigratorError.exit_code if Status.FAILED in statuses else 0)


def _print(result: "RunResult", report_format: str) -> None:
    from migrator.bot import report
    from migrator.reports.terminal import coloured_diff

    if report_format == "table":
        for heading, diff in report.previews(result):
            console.show(f"{click.style(heading, bold=True)}\n{coloured_diff(diff)}\n")
        console.show(report.table(result, is_verbose()))
    else:
        console.emit(report.json_report(result) if report_format == "json" else report.markdown_report(result))
        console.say(report.table(result, is_verbose()).rstrip("\n"))
