"""The instructions of a plan's steps, as a report gives them."""

from collections.abc import Sequence

from migrator.catalog.rollout import Instruction
from migrator.plan.model import Kind, Step
from migrator.reports.folding import fold_instructions


def headed_rollouts(steps: Sequence[Step]) -> list[tuple[str, list[Instruction]]]:
    """Every release is rolled out alike, so only the first is spelled out."""
    found = []
    if upgrades := [step for step in steps if step.kind is Kind.UPGRADE]:
        heading = f"Each release in turn, from {upgrades[0].release}" if len(upgrades) > 1 else "The upgrade"
        found.append((heading, fold_instructions([upgrades[0].story.rollout])))
    for step in steps:
        if step.kind is not Kind.UPGRADE and step.edits and step.story.rollout:
            found.append((f"The {step.kind.value}", fold_instructions([step.story.rollout])))
    return found
