"""What the commands that edit share: plan each inventory, deliver the plan, and report."""

import sys
from collections.abc import Callable, Iterable, Sequence

from msgspec import structs

from migrator.cli import console, output, streams
from migrator.cli.delivering import Delivery
from migrator.cli.options import open_pipeline
from migrator.cli.verbosity import is_verbose
from migrator.errors import MigratorError
from migrator.pipeline.running import Pipeline
from migrator.plan.model import Plan
from migrator.project.selection import Selection
from migrator.reports.summary import overview, summary
from migrator.reports.text import count, printable


def migrate(
    selection: Selection,
    delivery: Delivery,
    plans_of: Callable[[Pipeline], Iterable[Plan]],
    is_whole: bool = True,
    if_idle: str = "",
) -> int:
    """Plan, deliver and report, and return the exit code.

    An upgrade that is not whole, because only some rules run, leaves the recorded release as it is. `if_idle` is
    said of a plan with nothing pending, in place of the usual words.
    """

    def deliver(plan: Plan) -> str:
        return if_idle if if_idle and not plan.is_pending else delivery.deliver(plan)

    may_write = delivery.write or delivery.commit
    pipeline = open_pipeline(selection, may_write, changelog=delivery.changelog, moves_release=lambda plan: is_whole)
    is_for_people, is_dry_run = delivery.format == "diff", not (may_write or delivery.patch_dir)
    results, failures = [], pipeline.failures
    try:
        for plan in plans_of(pipeline):
            with pipeline.recording_failure_of(plan):
                results.append((plan, deliver(plan)))
                pipeline.delivered(plan)
        plans = [plan for plan, _ in results]
        if is_for_people:
            output.print_diff(plans, may_be_applied=is_dry_run and not delivery.check)
        else:
            output.print_report(delivery.format, plans, failures)
        if is_for_people and plans:
            console.say(summary(plans, is_verbose(), with_rollout=may_write))
    except BaseException:
        if results and not is_dry_run:  # what is delivered stays, also after Ctrl-C
            console.say(_outcome(results, is_named=True))
        raise
    if is_for_people and plans and is_dry_run:
        console.say(deliver(_as_one(plans)))
    elif results and not is_dry_run:
        outcome = _outcome(results, is_named=not is_for_people)
        console.say(outcome)
        if is_for_people and streams.loss(sys.stderr):
            console.show(f"{outcome}\n")
    code = output.exit_code(failures, delivery.check and any(plan.is_pending for plan in plans))
    failed = [path for failure in failures for path in failure.paths]
    if (total := sum(len(plan.targets) for plan in plans) + len(failed)) > 1:
        edited = sum(len(plan.targets) for plan in plans if plan.edits)
        console.say(f"{count(total, 'inventory', 'inventories')}: {edited} with edits, {len(failed)} failed.")
        if is_for_people:
            console.say("\n" + overview(plans, failed))
    return MigratorError.exit_code if delivery.has_failed else code


def _outcome(results: Sequence[tuple[Plan, str]], is_named: bool) -> str:
    if len(results) > 1:
        from migrator.cli.joint_outcome import joint_outcome

        return "\n".join(joint_outcome(results))
    plan, text = results[0]
    return f"{printable(plan.name)}: {text}" if is_named else text


def _as_one(plans: Sequence[Plan]) -> Plan:
    """Only so that a dry run can count what would change in all of them."""
    return (
        plans[0]
        if len(plans) == 1
        else structs.replace(plans[0], steps=[step for plan in plans for step in plan.steps])
    )
