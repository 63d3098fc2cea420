"""The one comment in which the bot says why it leaves a pull request alone or waits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from migrator.bot.branches import UPGRADE
from migrator.bot.decision import is_from_later_version
from migrator.bot.forges.base import Forge, Pull, Repo
from migrator.bot.forges.client import ForgeError
from migrator.bot.outcomes import Outcome, Status
from migrator.bot.proposal import Proposal
from migrator.bot.survey import Survey
from migrator.reports.inert import disarmed, prose

# A stored format, like the marker. It starts the comment, so that a reply which quotes it is not taken for ours.
_FIRST_LINE = "<!-- kubespray-migrator notice v=1 -->"
_HEADINGS = {
    Status.LEFT_ALONE: "kubespray-migrator leaves this pull request alone, so it may be out of date.",
    Status.WAITING: "kubespray-migrator is waiting, and does not update this pull request meanwhile.",
}
_AFTER_MERGE = "kubespray-migrator is waiting before it proposes the next release."
_OVER = "Nothing holds kubespray-migrator back here any more."
_UNDECIDED = (Status.FAILED, Status.DEFERRED)


@dataclass(frozen=True)
class Notices:
    forge: Forge
    repo: Repo
    survey: Survey

    def keep(self, handled: Mapping[Proposal, Outcome], retired: Sequence[Outcome]) -> None:
        said: dict[Pull, tuple[Outcome, bool]] = {}
        for proposal, outcome in handled.items():
            opened, merged = self.survey.open_pulls(proposal), self._merged(proposal)
            addressed = [pull for pull in (*opened, *merged) if pull.url == outcome.url]
            if proposal.is_waiting:
                # With nothing open, people look for the next release where they merged the last.
                addressed = opened or merged[-1:]
            said |= {pull: (outcome, pull in addressed) for pull in (*opened, *merged)}
        for outcome in retired:
            if (pull := self.survey.pull(outcome.branch or "")) and pull.state == "open":
                said[pull] = outcome, True
        for pull, (outcome, is_addressed) in said.items():
            if outcome.status not in _UNDECIDED and not is_from_later_version(pull):
                self._keep(pull, outcome, _text(pull, outcome) if is_addressed else None)

    def _merged(self, proposal: Proposal) -> list[Pull]:
        if proposal.kind != UPGRADE:
            return []
        last = self.survey.last_upgrade(proposal)
        return [*self.survey.merged_ahead(proposal), *([last] if last else [])]

    def _keep(self, pull: Pull, outcome: Outcome, text: str | None) -> None:
        """Without a text, a comment from an earlier run says that it is over, and no new one is made."""
        body = f"{_FIRST_LINE}\n{text or _OVER}"
        try:
            comments = self.forge.comments(self.repo, pull) if pull.has_comments else ()
            ours = next((comment for comment in comments if comment.body.startswith(_FIRST_LINE)), None)
            if ours and ours.body.replace("\r", "").strip() != body:
                self.forge.edit_comment(self.repo, pull, ours, body)
            elif text and not ours:
                self.forge.add_comment(self.repo, pull, body)
        except ForgeError as error:  # a locked conversation, say
            outcome.details.append(f"the comment on {pull.url} is not up to date: {error}")


def _text(pull: Pull, outcome: Outcome) -> str | None:
    if outcome.status not in _HEADINGS:
        return None
    heading = _AFTER_MERGE if pull.state == "merged" else _HEADINGS[outcome.status]
    return disarmed(f"**{heading}**\n\nWhy: {prose(outcome.details[0])}.\n\nThis comment is kept up to date.")
