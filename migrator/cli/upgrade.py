import sys
from functools import partial

import click

from migrator.catalog.release import RuleSet, all_rules, find_release, latest
from migrator.catalog.tuning import Tuning
from migrator.cli.delivering import Delivery, delivery_options
from migrator.cli.migrate import migrate
from migrator.cli.options import input_options, paths_argument, tuning_options
from migrator.effective.target import Bump
from migrator.errors import UsageError
from migrator.pipeline.following import plan_from_pins
from migrator.pipeline.upgrading import plan_upgrade
from migrator.project.checkout import with_data
from migrator.project.selection import Selection
from migrator.upgrade import dropped, raising


@click.command(short_help="Carry an inventory to a later Kubespray release.")
@paths_argument
@click.option("--from", "release", metavar="2.N", help="The release that the cluster runs. [default: detected]")
@click.option("--to", metavar="2.N", help="The release to go to. [default: the latest that is not provisional]")
@click.option(
    "--since", metavar="REF", help="Follow a pin that has moved: from the pin at this git revision to the pin now."
)
@click.option("--bump", is_flag=True, help="Move the Kubespray pin and kube_version too: one commit for each release.")
@click.option("--keep-kubernetes", is_flag=True, help="With --bump, raise kube_version only where a release needs it.")
@click.option("--refresh-sample", is_flag=True, help="Update comments copied from the sample. Needs --kubespray CLONE.")
@click.option("--only", multiple=True, metavar="ID", help="Apply only this rule. Repeatable.")
@click.option("--skip", multiple=True, metavar="ID", help="Leave this rule out. Repeatable.")
@click.option("--tune", is_flag=True, help="Add the tuning too, as a last commit.")
@tuning_options
@input_options
@delivery_options
def upgrade(
    selection: Selection,
    to: str | None,
    since: str | None,
    bump: bool,
    keep_kubernetes: bool,
    refresh_sample: bool,
    only: tuple[str, ...],
    skip: tuple[str, ...],
    tune: bool,
    tuning: Tuning,
    delivery: Delivery,
) -> None:
    """Carry an inventory to a later Kubespray release, so that each host behaves as before.

    Without --write or --commit, this prints a diff and changes nothing. --commit makes a commit for each release that
    needs edits, or with --bump for every release. Whatever cannot be edited safely is reported.

    \b
    Examples:
      kubespray-migrator upgrade inventory/prod --from 2.24
      kubespray-migrator upgrade inventory/prod --to 2.31 --bump --commit
      kubespray-migrator upgrade inventory/prod --from 2.24 --to 2.31 --tune --commit
      kubespray-migrator upgrade inventory/prod --from 2.27 --to 2.28 --format html > upgrade.html
      kubespray-migrator upgrade --since origin/main --commit
    """
    if not tune and tuning.asks_for_values:
        raise UsageError("the tuning options need --tune")
    if keep_kubernetes and not bump:
        raise UsageError("--keep-kubernetes goes with --bump")
    if bump and only:
        raise UsageError("--bump moves the pins to a release that needs all its rules, so it cannot go with --only")
    if refresh_sample and not selection.checkout:
        raise UsageError("--refresh-sample reads the samples from a git clone of Kubespray: name one with --kubespray")
    if since is not None and selection.release and to:
        raise UsageError("--from and --to leave nothing for --since to say: give one of them at most")
    checkouts = [selection.checkout] if selection.checkout else []
    destination = with_data(find_release(to, may_be_next=True), checkouts) if to else latest()
    selection = selection._replace(
        kube_version=tuning.kube_version,
        release_option="--from",
        destination=to,
        since=since,
        is_upgrade=True,
        is_checkout_for_samples=refresh_sample,
        bump=Bump(keep_kubernetes) if bump else None,
    )
    plan_route = partial(
        plan_upgrade,
        rules=_rule_set(only, skip),
        tuning=tuning if tune else None,
        sample_clone=selection.checkout if refresh_sample else None,
    )
    work = partial(plan_from_pins, plan_route=plan_route, to=destination, tuning=tuning if tune else None)
    sys.exit(migrate(selection, delivery, lambda pipeline: pipeline.plans(work), is_whole=not only))


def _rule_set(only: tuple[str, ...], skip: tuple[str, ...]) -> RuleSet:
    rules = RuleSet(_ids(only), _ids(skip))
    if (only or skip) and (unknown := (rules.only | rules.skip) - {*all_rules(), dropped.RULE, raising.RULE}):
        raise UsageError(f"{min(unknown)!r} is not an upgrade rule; `kubespray-migrator rules` lists them")
    return rules


def _ids(options: tuple[str, ...]) -> frozenset[str]:
    return frozenset(item.strip() for text in options for item in text.split(","))
