"""The decision table for one branch. It does no I/O; the first matching row wins."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from migrator.bot.clone import Commit
from migrator.bot.forges.base import Pull
from migrator.bot.marker import VERSION, split_body
from migrator.bot.settings import DEFAULT_AUTHOR, Policy
from migrator.reports.text import some

_NOTE = re.compile(r"^```release-note\n.*?\n```$", re.MULTILINE | re.DOTALL)
_SIGN_OFF = re.compile(r"^Signed-off-by: .*", re.MULTILINE)


class Decision(Enum):
    DECLINED = auto()
    LEAVE = auto()
    WITHDRAW = auto()
    PROPOSE = auto()


def current_pull(pulls: Sequence[Pull], base: str) -> Pull | None:
    """The open one, or else the last. One that a person opened from our branch into another base is theirs."""
    ours = (pull for pull in pulls if pull.base == base or split_body(pull.body)[1].text)
    return max(ours, key=lambda pull: (pull.state == "open", pull.number), default=None)


def is_declined(pull: Pull) -> bool:
    return pull.state == "closed" and not pull.is_closed_by_forge and not split_body(pull.body)[1].is_closed_by_us


def is_from_later_version(pull: Pull) -> bool:
    return split_body(pull.body)[1].version > VERSION


def decide(pull: Pull | None, commits: Sequence[Commit], has_edits: bool, policy: Policy) -> tuple[Decision, str]:
    """With the reason, where a branch is left alone. `commits` are those on the branch that the base lacks."""
    if pull and pull.state != "merged" and is_from_later_version(pull):
        return Decision.LEAVE, "a later kubespray-migrator wrote this pull request"
    if pull and is_declined(pull) and not (policy.recreate and has_edits):
        return Decision.DECLINED, "a person closed it; --recreate proposes it again"
    people = {person for commit in commits for person in commit.people}
    if others := people - {str(policy.author), str(DEFAULT_AUTHOR)}:
        is_open = pull and pull.state == "open"
        advice = "to hand it back, reset it to the bot's commit" if is_open else "delete it to let the bot go on"
        return Decision.LEAVE, f"the branch has commits by {some(sorted(others), 2)}; {advice}"
    if len(commits) > 1 and len(_notes(commits)) != len(commits):
        return Decision.LEAVE, "the branch has a commit under the bot's name that the bot did not make"
    return (Decision.PROPOSE if has_edits else Decision.WITHDRAW), ""


def _notes(commits: Sequence[Commit]) -> list[str]:
    return [note for commit in commits for note in _NOTE.findall(commit.message)[:1]]


def reason_to_rebuild(present: Sequence[Commit], merged_tree: str | None, wanted: Sequence[Commit]) -> str | None:
    """None if merging the present commits gives what the wanted ones would: a base that moved on starts no CI run."""
    old, new = present[0], wanted[0]
    if merged_tree is None:
        return "it conflicted with the base"
    if merged_tree != new.tree:
        return "the edits changed"
    if _notes(present) != _notes(wanted):
        return "the release note changed"
    if _SIGN_OFF.findall(old.message) != _SIGN_OFF.findall(new.message) or old.people != new.people:
        return "the author or sign-off changed"
    return "it was not signed" if new.is_signed and not old.is_signed else None
