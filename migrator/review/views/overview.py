"""What the views for people say of a whole run."""

from collections.abc import Sequence

from migrator.reports.text import LEVEL_NOUNS, code, count
from migrator.review.result import Outcome, Review, Status


def tally(reviews: Sequence[Review]) -> str:
    """One sentence on all of them."""
    comparisons = [review.comparison for review in reviews]
    statuses = [review.status for review in reviews]
    levels = [item.finding.level for review in reviews for item in review.findings]
    parts = []
    if differences := sum(len(item.differences) for item in comparisons):
        disruptive = sum(len(review.disruptive) for review in reviews)
        parts.append(count(differences, "difference") + (f" ({disruptive:,} disruptive)" if disruptive else ""))
    if any(review.has_moved_pin for review in reviews):
        parts.append("another Kubespray release")
    for number, noun, plural in [
        (statuses.count(Status.ADDED), "new inventory", "new inventories"),
        (statuses.count(Status.REPAIRED), "inventory repaired", "inventories repaired"),
        (statuses.count(Status.REMOVED), "inventory gone", "inventories gone"),
        (sum(len(item.hosts_added) for item in comparisons), "host added", "hosts added"),
        (sum(len(item.hosts_removed) for item in comparisons), "host removed", "hosts removed"),
        (sum(len(item.groups) for item in comparisons), "group with other hosts", "groups with other hosts"),
        *((levels.count(level), f"new {noun}", "") for level, noun in LEVEL_NOUNS.items()),
    ]:
        parts += [count(number, noun, plural)] if number else []
    unchecked = {item.file: item.has_changed for review in reviews for item in review.unchecked}
    changed = sum(map(bool, unchecked.values()))
    text = ", ".join(parts) or ("no differences in what could be read" if unchecked else "no differences")
    if changed:
        text += f", {'and' if parts else 'but'} {count(changed, 'file')} changed that could not be compared"
    return f"{text[0].upper()}{text[1:]}."


def verdict(outcome: Outcome) -> str:
    """For the whole run, which cannot be said to have no differences if a part of it failed."""
    failed = sum(len(failure.paths) for failure in outcome.failures)
    if not failed:
        return tally(outcome.reviews)
    rest = f" In the rest: {tally(outcome.reviews)}" if outcome.reviews else ""
    return f"{count(failed, 'inventory', 'inventories')} could not be compared.{rest}"


def title(outcome: Outcome) -> str:
    if outcome.revision is not None:
        return f"Changes against {code(outcome.revision)}"
    names = [code(side.path) for review in outcome.reviews for side in (review.before, review.after) if side]
    return " compared with ".join(names) or "Two clusters compared"


def headings(outcome: Outcome) -> list[str]:
    """Of the two columns of values."""
    if outcome.revision is not None or not outcome.reviews:
        return ["Before", "After"]
    return [code(side.path) for side in (outcome.reviews[0].before, outcome.reviews[0].after) if side]


def to_show(outcome: Outcome, is_whole: bool) -> tuple[list[Review], list[str]]:
    """The gravest first, and the names of those of which there is nothing to say."""
    if len(outcome.reviews) == 1:
        return outcome.reviews, []

    def is_quiet(review: Review) -> bool:
        return review.is_same and not review.unchecked and not (is_whole and review.notes)

    shown = [review for review in outcome.reviews if not is_quiet(review)]
    shown.sort(key=lambda review: (not review.disruptive, not review.fails_check, review.is_same))
    return shown, [review.latest.path for review in outcome.reviews if is_quiet(review)]
