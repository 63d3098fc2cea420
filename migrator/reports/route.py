"""The releases that a plan passes through, and the pins that move on the way."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from migrator.catalog.release import Release
from migrator.plan.model import Kind, PinMove, Plan, Step
from migrator.reports.inventories import inventories_of


class Stop(NamedTuple):
    """One run of the playbook."""

    step: Step
    release: Release
    tag: str
    """Empty where the exact one is not known."""
    kubernetes: list[str]
    commit: int
    """The last one so far, counting from 1. It is the step's own only if the step is a commit."""
    sample_commit: int | None = None


def stops(plan: Plan, steps: Sequence[Step] | None = None) -> list[Stop]:
    members = [item for item in inventories_of([plan]) if item.is_member]
    found: list[Stop] = []
    commits = 0
    for step in plan.steps if steps is None else steps:
        commits += step.is_commit
        if step.release:
            patch = step.after.sites[0].patch
            tag = "" if patch is None else f"v{step.release}.{patch}"
            versions = dict.fromkeys(version for item in members for version in item.kubernetes(step.after))
            found.append(Stop(step, step.release, tag, list(versions), commits))
        elif step.kind is Kind.SAMPLE and step.is_commit and found:
            found[-1] = found[-1]._replace(sample_commit=commits)
    return found


def overall_moves(steps: Iterable[Step]) -> list[PinMove]:
    """For each pin, where it starts and where it ends."""
    moves: list[PinMove] = []
    for step in steps:
        for pin in dict.fromkeys(step.pins):
            ends = [(move.kind, move.file, move.new) for move in moves]
            if (start := (pin.kind, pin.file, pin.old)) in ends:
                index = ends.index(start)
                moves[index] = moves[index]._replace(new=pin.new)
            else:
                moves.append(pin)
    return moves
