"""What `tune` and `upgrade` share: plan each inventory, deliver the plan, and report."""

from collections.abc import Iterator, Sequence

from migrator.cli import console, output
from migrator.cli.delivering import Delivery
from migrator.cli.options import open_pipeline
from migrator.cli.verbosity import is_verbose
from migrator.pipeline.running import Work
from migrator.plan.model import Plan
from migrator.project.targets import Selection
from migrator.reports.folding import grouped
from migrator.reports.inventories import inventories_of, named
from migrator.reports.summary import overview, summary
from migrator.reports.terminal import wrap
from migrator.reports.text import count, printable


def migrate(selection: Selection, delivery: Delivery, work: Work, is_whole: bool = True) -> int:
    """Plan, deliver and report, and return the exit code.

    An upgrade that is not whole, because only some rules run, leaves the recorded release as it is.
    """
    may_write = delivery.write or delivery.commit
    pipeline = open_pipeline(selection, may_write, changelog=delivery.changelog, moves_release=lambda plan: is_whole)
    results, failures = [], pipeline.failures
    for plan in pipeline.plans(work):
        with pipeline.recording_failure_of(plan):
            results.append((plan, delivery.deliver(plan)))
            pipeline.delivered(plan)
    plans = [plan for plan, _ in results]
    is_for_people, is_dry_run = delivery.format == "diff", not (may_write or delivery.patch_dir)
    if is_for_people:
        output.print_diff(plans)
    else:
        output.print_report(delivery.format, plans, failures)
    if is_for_people and plans:
        console.say(summary(plans, is_verbose(), with_rollout=may_write))
    if len(results) > 1 and (is_for_people or not is_dry_run):
        console.say("\n".join(_outcomes(results, is_dry_run)))
    elif results and is_for_people:
        console.say(results[0][1])
    elif results and not is_dry_run:
        console.say(f"{printable(plans[0].name)}: {results[0][1]}")
    code = output.exit_code(failures, delivery.check and any(plan.is_pending for plan in plans))
    failed = [path for failure in failures for path in failure.paths]
    if (total := sum(len(plan.targets) for plan in plans) + len(failed)) > 1:
        edited = sum(len(plan.targets) for plan in plans if plan.edits)
        console.say(f"{count(total, 'inventory', 'inventories')}: {edited} with edits, {len(failed)} failed.")
        if is_for_people:
            console.say("\n" + overview(plans, failed))
    return code


def _outcomes(results: Sequence[tuple[Plan, str]], is_dry_run: bool) -> Iterator[str]:
    """What became of several plans. Lists, such as those of commits, are joined under their common first line."""
    inventories = inventories_of([plan for plan, _ in results])
    if is_dry_run and (files := {edit.path for plan, _ in results for edit in plan.edits}):
        yield f"Dry run: {count(len(files), 'file')} would change. Next: run this again with --commit, or with --write."
        results = [(plan, outcome) for plan, outcome in results if not plan.edits]
    for first_line, alike in grouped(results, lambda result: result[1].partition("\n")[0]).items():
        if listed := [line for _, outcome in alike for line in outcome.split("\n")[1:]]:
            yield from (first_line, *listed)
        else:
            concerned = (item for plan, _ in alike for item in inventories if item.plan is plan and item.is_member)
            yield wrap(f"In {'each of ' * (len(alike) > 1)}{named(concerned, inventories)}: {first_line}", 0)
