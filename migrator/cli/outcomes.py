"""What to tell the operator once a plan is delivered, and what they do next."""

import os
from collections.abc import Iterator, Sequence

from migrator.delivery.submodules import SubmoduleMove, git_command, moves_in, update_command
from migrator.plan.model import Plan, Step
from migrator.reports.text import count, printable


def _edited(plan: Plan) -> str:
    submodules = len(moves_in(plan.edits))
    numbers = {"file": len(plan.edits) - submodules, "submodule pin": submodules}
    return " and ".join(count(number, noun) for noun, number in numbers.items() if number)


def _has_stops(plan: Plan) -> bool:
    """Whether the pins pass through releases that must each be run from a commit of its own."""
    return plan.targets[0].bump is not None and len(plan.upgrades) > 1


def _updates(plan: Plan) -> list[str]:
    return [printable(update_command(move.path)) for move in moves_in(plan.edits)]


def nothing_to_edit(plan: Plan) -> str:
    if any(step.is_commit for step in plan.steps):
        return "Nothing to edit. With --commit, each release gets an empty commit that records what to do for it."
    return "Nothing to edit."


def dry_run(plan: Plan) -> Iterator[str]:
    ways = "--commit, which makes a commit for each release" if _has_stops(plan) else "--commit, or with --write"
    yield f"Dry run: {_edited(plan)} would change. Next: run this again with {ways}."
    if moves_in(plan.edits):
        yield "To apply the diff yourself, use `git apply --index`; without --index, git passes over a submodule."


def written(plan: Plan) -> Iterator[str]:
    staged = " Git keeps a submodule's pin in the index, so that is staged." if moves_in(plan.edits) else ""
    yield f"Wrote {_edited(plan)}.{staged}"
    if _has_stops(plan):
        first, last = plan.upgrades[0].release, plan.upgrades[-1].release
        yield f"The files are now those for {last}, but the cluster must go through each release from {first} on."
        yield "For a commit to run each from, undo these edits and use --commit."


def patched(plan: Plan, paths: Sequence[str]) -> Iterator[str]:
    yield "Wrote these patches for `git am`:"
    yield from (f"  {printable(path)}" for path in paths)
    if updates := _updates(plan):
        yield "`git am` moves a submodule's pin, but not its files. Afterwards, run:"
        yield from (f"  {command}" for command in updates)


def committed(plan: Plan, commits: Sequence[tuple[Step, str]], branch: str | None) -> Iterator[str]:
    from migrator.reports.message import subject

    where = printable(branch) if branch else "a detached HEAD (keep the work with `git switch -c NAME`)"
    yield f"Committed to {where}:"
    for step, commit in commits:
        yield f"  {commit[:10]} {subject(plan, step)}" + ("" if step.edits else " (no edits)")


def left_behind(move: SubmoduleMove, why: str) -> Iterator[str]:
    name = printable(os.path.relpath(move.path))
    if os.path.exists(os.path.join(move.path, ".git")):
        yield f"The submodule {name} {why}, so its files were left as they are."
        yield "Run this before the playbook, and before `git commit -a`, which would undo the new pin:"
    else:
        yield f"The submodule {name} {why}. To get its files, run:"
    yield f"  {printable(update_command(move.path))}"


def half_switched(move: SubmoduleMove, why: str) -> Iterator[str]:
    name = printable(os.path.relpath(move.path))
    yield f"The submodule {name} is half switched, so files of it are missing or cut short ({why})."
    yield "Mend the cause, and run this before the playbook:"
    yield f"  {printable(update_command(move.path, '--force'))}"


def releases_in_turn(plan: Plan, commits: Sequence[tuple[Step, str]], branch: str | None) -> Iterator[str]:
    if not _has_stops(plan):
        return
    root, updates = plan.targets[0].root, _updates(plan)
    getting = "" if updates else ", get that release of Kubespray"
    yield f"Upgrade one release at a time: check out its commit{getting}, and run the playbook."
    for step, commit in commits:
        if step.release:
            switch = printable(git_command(root, "switch", "--detach", commit[:10]))
            yield f"  {step.release}:  {' && '.join([switch, *updates])}"
    back = [branch] if branch else ["--detach", commits[-1][1][:10]]
    yield f"  Then:  {printable(git_command(root, 'switch', *back))}"
