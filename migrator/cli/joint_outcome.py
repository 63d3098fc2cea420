"""What became of several plans, without a line that is the same for each."""

from collections.abc import Iterator, Sequence

from migrator.catalog.rollout import Instruction
from migrator.plan.model import Plan
from migrator.reports.folding import fold_instructions
from migrator.reports.inventories import inventories_of, named
from migrator.reports.terminal import wrap
from migrator.reports.text import printable


def joint_outcome(results: Sequence[tuple[Plan, str]]) -> Iterator[str]:
    """Each outcome is made of sentences, some with an indented list below. Lists are joined under their sentence."""
    inventories = inventories_of([plan for plan, _ in results])
    outcomes = [(plan, _parts(text)) for plan, text in results]

    def names(plans: Sequence[Plan]) -> str:
        own = (item for plan in plans for item in inventories if item.plan is plan and item.is_member)
        return named(own, inventories)

    for sentence, joined in fold_instructions(parts for _, parts in outcomes):
        lists = [(plan, part.commands) for plan, parts in outcomes for part in parts if part.text == sentence]
        if not joined:
            is_first = any(parts[0].text == sentence for _, parts in outcomes)
            whose = f"In {'each of ' * (len(lists) > 1)}{names([plan for plan, _ in lists])}: "
            yield wrap((whose if is_first or len(lists) < len(results) else "") + sentence, 0)
        elif all(len(lines) == 1 or lines == joined for _, lines in lists):
            yield from (sentence, *joined)
        else:
            yield sentence
            for plan, lines in lists:
                yield from (printable(f"  {names([plan])}:"), *(f"  {line}" for line in lines))


def _parts(outcome: str) -> list[Instruction]:
    parts: list[Instruction] = []
    for line in outcome.split("\n"):
        if parts and line.startswith(" "):
            parts[-1] = Instruction(parts[-1].text, (*parts[-1].commands, line))
        else:
            parts.append(Instruction(line))
    return parts
