"""Close the pull requests and delete the branches that no proposal needs any more."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from migrator.bot.clone import Clone
from migrator.bot.decision import Decision, decide
from migrator.bot.forges.base import Forge, Repo
from migrator.bot.outcomes import Outcome, Status, recorded_in
from migrator.bot.proposal import Proposal
from migrator.bot.settings import Policy
from migrator.bot.survey import Survey
from migrator.bot.upkeep import withdraw

_IN_PLACE = (Status.OPENED, Status.UPDATED, Status.UNCHANGED)


@dataclass(frozen=True)
class Sweeper:
    forge: Forge
    repo: Repo
    policy: Policy
    is_dry_run: bool
    clone: Clone
    survey: Survey

    def sweep(self, handled: Mapping[Proposal, Outcome], has_failed: bool) -> Iterator[Outcome]:
        in_use = {outcome.branch for outcome in handled.values()}
        owners = {branch: proposal for proposal in handled for branch in self.survey.branches_of(proposal)}
        for branch in self.survey.branches:
            proposal = owners.get(branch)
            is_outside_run = self.policy.inventories and not proposal
            if branch in in_use or is_outside_run or (proposal and proposal.is_waiting):
                continue
            outcome = handled[proposal] if proposal else None
            is_replaced = outcome is not None and outcome.status in _IN_PLACE
            # After a failure, a branch that nothing has replaced may well belong to what failed.
            if is_replaced or not has_failed:
                successor = outcome.url if outcome and is_replaced else None
                yield from filter(None, [self._retire(branch, proposal.inventories if proposal else (), successor)])

    def _retire(self, branch: str, inventories: Sequence[str], successor: str | None) -> Outcome | None:
        """None for a leftover branch that is not ours to delete and that nobody is waiting on."""
        pull, work = self.survey.pull(branch), self.survey.branches[branch]
        is_open = pull is not None and pull.state == "open"
        status = Status.CLOSED if is_open else Status.BRANCH_DELETED
        outcome = Outcome(status, [], inventories, work.kind, work.release, branch, pull.url if pull else None)
        with recorded_in(outcome):
            decision, reason = decide(pull, self.survey.commits(branch), False, self.policy)
            if decision is not Decision.WITHDRAW:
                outcome.settle(Status.LEFT_ALONE, f"no longer needed, but {reason}")
                return outcome if is_open else None
            reason = f"replaced by {successor}" if successor else "no longer needed"
            outcome.details.append("it was merged" if pull and pull.state == "merged" else reason)
            if not self.is_dry_run:
                # In this order: a forge closes the pull request of a deleted branch, which would look declined.
                if pull and is_open:
                    withdraw(self.forge, self.repo, pull, successor)
                self.clone.push(branch, None)
                outcome.is_pushed = True
        return outcome
