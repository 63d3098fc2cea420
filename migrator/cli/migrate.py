"""What `tune` and `upgrade` share: plan each inventory, deliver the plan, and report."""

from migrator.cli import console, output
from migrator.cli.delivering import Delivery
from migrator.cli.options import open_pipeline
from migrator.pipeline.running import Work
from migrator.project.targets import Selection
from migrator.reports import terminal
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
    if delivery.format == "diff":
        output.print_diff(plans)
    else:
        output.print_report(delivery.format, plans, failures)
    for plan, outcome in results:
        if delivery.format == "diff":
            console.say(terminal.summary(plan, with_rollout=delivery.write or delivery.commit))
            console.say(outcome + "\n" * (len(results) > 1))
        elif delivery.write or delivery.commit or delivery.patch_dir:
            console.say(f"{printable(plan.name)}: {outcome}")
    if len(results) + len(failures) > 1:
        edited = sum(len(plan.targets) for plan in plans if plan.edits)
        total = sum(len(plan.targets) for plan in plans) + len(failures)
        console.say(f"{count(total, 'inventory', 'inventories')}: {edited} with edits, {len(failures)} failed.")
    return output.exit_code(failures, delivery.check and any(plan.is_pending for plan in plans))
