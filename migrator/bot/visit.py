"""One repository: clone it, plan it, and bring each of our branches and pull requests to where it should be."""

import contextlib
import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.bot.body import describe
from migrator.bot.checklist import checklist_of, with_ticks_of
from migrator.bot.clone import BranchMoved, Clone, Commit
from migrator.bot.decision import Decision, decide, reason_to_rebuild
from migrator.bot.forges.base import Forge, Pull, Repo, Text
from migrator.bot.notices import Notices
from migrator.bot.outcomes import Outcome, Status
from migrator.bot.pins import left_behind
from migrator.bot.planning import idle_remark, propose
from migrator.bot.proposal import Proposal
from migrator.bot.settings import Policy
from migrator.bot.standing import with_standing_actions
from migrator.bot.survey import Survey
from migrator.bot.upkeep import ACTION_LABEL, Upkeep, Wanted, withdraw
from migrator.errors import MigratorError
from migrator.reports.diff import unified_diff
from migrator.reports.message import MARKER, release_note
from migrator.reports.text import some

# Planning is pure Python, so threads would gain nothing from doing it at once, and its caches are not made for it.
_PLANNING = threading.Lock()
_IN_PLACE = (Status.OPENED, Status.UPDATED, Status.UNCHANGED)


class Allowance:
    """How many more pull requests this run may open."""

    def __init__(self, most: int | None) -> None:
        self._left = None if most is None else threading.Semaphore(most)

    def take(self) -> bool:
        return self._left is None or self._left.acquire(blocking=False)

    def give_back(self) -> None:
        if self._left:
            self._left.release()


def visit(forge: Forge, repo: Repo, policy: Policy, allowance: Allowance, is_dry_run: bool) -> list[Outcome]:
    if repo.obstacle:
        return [Outcome(Status.SKIPPED, [f"it is {repo.obstacle}"])]
    if not policy.kinds:
        return [Outcome(Status.SKIPPED, ["no work is chosen for it"])]
    with tempfile.TemporaryDirectory(prefix="kubespray-migrator-") as temporary:
        folder = os.path.realpath(temporary)
        clone = Clone(folder, forge.clone_url(repo), forge.token, policy, forge.clock)
        try:
            if not clone.fetch(policy.base or repo.default_branch):
                if clone.is_empty():
                    return [Outcome(Status.SKIPPED, ["it is empty"])]
                raise MigratorError(f"there is no branch {clone.base_branch}")
            survey = Survey(repo, clone, policy)
            proposals, outcomes = _plan(forge, folder, policy, survey)
            outcomes += _Visit(forge, repo, policy, allowance, is_dry_run, clone, survey).run(proposals, bool(outcomes))
        except MigratorError as error:
            outcomes = [Outcome(Status.FAILED, [str(error)])]
    for outcome in outcomes:
        outcome.details = [text.replace(folder + os.sep, "").replace(folder, ".") for text in outcome.details]
    return outcomes or [Outcome(Status.NO_INVENTORY)]


def _plan(forge: Forge, folder: str, policy: Policy, survey: Survey) -> tuple[list[Proposal], list[Outcome]]:
    """With an outcome for each thing that could not be planned."""
    with _PLANNING:
        proposals, troubles = propose(folder, policy, survey.branches.values())
    survey.ask(forge, proposals)
    return proposals, [Outcome(Status.FAILED, [str(item.error)], item.inventories, item.kind) for item in troubles]


@contextlib.contextmanager
def _recorded_in(outcome: Outcome) -> Iterator[None]:
    """One pull request's failure does not stop the repository's others."""
    try:
        yield
    except BranchMoved as error:
        outcome.settle(Status.DEFERRED, str(error))
    except MigratorError as error:
        outcome.settle(Status.FAILED, str(error))


@dataclass(frozen=True)
class _Visit:
    forge: Forge
    repo: Repo
    policy: Policy
    allowance: Allowance
    is_dry_run: bool
    clone: Clone
    survey: Survey

    def run(self, proposals: Sequence[Proposal], has_failed: bool) -> list[Outcome]:
        outcomes = list(map(self._handle, proposals))
        has_failed = has_failed or any(outcome.status is Status.FAILED for outcome in outcomes)
        in_use = {outcome.branch for outcome in outcomes}
        owners = {
            branch: (proposal, outcome)
            for proposal, outcome in zip(proposals, outcomes, strict=True)
            for branch in self.survey.branches_of(proposal)
        }
        for branch in self.survey.branches:
            proposal, outcome = owners.get(branch, (None, None))
            is_outside_run = self.policy.inventories and not proposal
            if branch in in_use or is_outside_run or (proposal and proposal.is_waiting):
                continue
            is_replaced = outcome is not None and outcome.status in _IN_PLACE
            # After a failure, a branch that nothing has replaced may well belong to what failed.
            if is_replaced or not has_failed:
                successor = outcome.url if outcome and is_replaced else None
                outcomes += filter(None, [self._retire(branch, proposal.inventories if proposal else (), successor)])
        if not self.is_dry_run:
            Notices(self.forge, self.repo, self.survey).keep(proposals, outcomes)
        return outcomes

    def _handle(self, proposal: Proposal) -> Outcome:
        plan, pin = proposal.plan, proposal.outside_pin
        outcome = Outcome(Status.UNCHANGED, [], proposal.inventories, proposal.kind)
        outcome.release = str(plan.destination) if plan.destination else None
        with _recorded_in(outcome):
            if proposal.is_waiting:
                outcome.url = next((pull.url for pull in self.survey.open_pulls(proposal)), None)
                outcome.settle(Status.WAITING, proposal.remark)
                return outcome
            proposal = self._with_standing_actions(proposal)
            outcome.actions = proposal.actions()
            if pin and (pull := self.survey.overtaken_by_pin(proposal)):
                claim = proposal.followed_pin or pin
                reason = f"{claim.origin} already says {claim.release}, but the inventory lacks these edits"
                self._defer_to(pull, outcome, Status.WAITING, f"{reason}: merge the pull request, or close it")
            elif not plan.edits:
                unchecked = some([plan.relative(path) for path in plan.unchecked()])
                status = Status.ACTION_REQUIRED if outcome.actions else Status.UP_TO_DATE
                outcome.settle(status, idle_remark(proposal), unchecked and f"not checked: {unchecked}")
            elif pin and not self.policy.recreate and (pull := self.survey.merged_ahead_of_pin(proposal)):
                outcome.branch, outcome.url = self.survey.branch_for(proposal), pull.url
                outcome.settle(Status.WAITING, f"an upgrade is merged, but {left_behind(pin)}")
            else:
                self._propose(proposal, outcome)
                outcome.details += filter(None, [proposal.remark])
        return outcome

    def _with_standing_actions(self, proposal: Proposal) -> Proposal:
        merged = self.survey.last_upgrade(proposal)
        with _PLANNING:
            plan = with_standing_actions(proposal.plan, checklist_of(merged.body) if merged else [])
        return replace(proposal, plan=plan)

    def _defer_to(self, pull: Pull, outcome: Outcome, status: Status, reason: str) -> None:
        """An earlier pull request stays the inventory's one for this kind of work."""
        outcome.branch, outcome.url, outcome.actions = pull.branch, pull.url, ()
        outcome.release = self.survey.branches[pull.branch].release
        outcome.settle(status, reason)

    def _taken_over(self, proposal: Proposal) -> tuple[Pull, str] | None:
        """An open pull request that a new one would replace, but that is no longer ours to close, and why."""
        for pull in self.survey.open_pulls(proposal):
            decision, reason = decide(pull, self.survey.commits(pull.branch), False, self.policy)
            if decision is Decision.LEAVE:
                return pull, reason
        return None

    def _propose(self, proposal: Proposal, outcome: Outcome) -> None:
        branch = outcome.branch = self.survey.branch_for(proposal)
        pull, commits = self.survey.pull(branch), self.survey.commits(branch)
        decision, reason = decide(pull, commits, True, self.policy)
        if pull and (pull.state == "open" or decision is not Decision.PROPOSE):
            outcome.url = pull.url
        if decision is not Decision.PROPOSE:
            outcome.settle(Status.DECLINED if decision is Decision.DECLINED else Status.LEFT_ALONE, reason)
        elif pull and pull.state == "open":
            self._update(proposal, pull, commits, outcome)
        elif not self.policy.recreate and (further := self.survey.declined_further_on(proposal)):
            outcome.url = further.url
            outcome.settle(Status.DECLINED, "a person closed an upgrade that included it; --recreate proposes it again")
        elif taken := self._taken_over(proposal):
            reason = f"{taken[1]}; the bot would now propose something else, and does once this is merged or closed"
            self._defer_to(taken[0], outcome, Status.LEFT_ALONE, reason)
        elif pull and pull.state == "merged" and self.clone.remote_tip(self.clone.base_branch) != self.clone.base:
            outcome.settle(Status.DEFERRED, "the base moved during this run, perhaps by merging this very change")
        elif not self.allowance.take():
            outcome.settle(Status.DEFERRED, "this run has opened as many pull requests as --max-new allows")
        else:
            try:
                self._open(proposal, commits, outcome)
            finally:
                if outcome.status is not Status.OPENED:
                    self.allowance.give_back()

    def _open(self, proposal: Proposal, commits: Sequence[Commit], outcome: Outcome) -> None:
        wanted = self._wanted(proposal, outcome)
        self._push_if_needed(proposal, commits, outcome)
        if self.is_dry_run:
            outcome.settle(Status.OPENED)
            return
        branch = self.survey.branch_for(proposal)
        if outcome.is_pushed and self.survey.pull(branch):
            self.forge.await_push(self.repo, branch)
        text = wanted.first_text
        for replaced in self.survey.open_pulls(proposal):
            text = Text(text.title, with_ticks_of(replaced.body, text.body))
        pull = self.forge.open(self.repo, branch, wanted.base, text, self.policy.draft)
        outcome.status, outcome.url = Status.OPENED, pull.url
        outcome.details += Upkeep(pull, wanted).carry_out(self.forge, self.repo)

    def _update(self, proposal: Proposal, pull: Pull, commits: Sequence[Commit], outcome: Outcome) -> None:
        upkeep = Upkeep(pull, self._wanted(proposal, outcome))
        if reason := self._push_if_needed(proposal, commits, outcome):
            outcome.settle(Status.UPDATED, f"a new commit, since {reason}")
        refusals = [] if self.is_dry_run else upkeep.carry_out(self.forge, self.repo)
        if upkeep.due and not reason:
            outcome.settle(Status.UPDATED, f"only its {', '.join(upkeep.due)}")
        outcome.details += refusals

    def _wanted(self, proposal: Proposal, outcome: Outcome) -> Wanted:
        with _PLANNING:
            text = describe(proposal, self.forge.body_limit)
        outcome.title, outcome.body = text.title, text.body if self.is_dry_run else None
        is_urgent = release_note(proposal.plan.steps).startswith(MARKER)
        labels = list(dict.fromkeys([*self.policy.labels, *[ACTION_LABEL] * is_urgent]))
        return Wanted(text, self.clone.base_branch, labels, list(dict.fromkeys(self.policy.reviewers)))

    def _push_if_needed(self, proposal: Proposal, commits: Sequence[Commit], outcome: Outcome) -> str | None:
        """Returns why it was needed."""
        plan = proposal.plan
        reason: str | None = "the branch had none"
        new = self.clone.commit(plan)
        if commits and not (reason := reason_to_rebuild(commits, self.clone.tree_after_merging(commits[0]), new)):
            return None
        if self.is_dry_run:
            outcome.diff = unified_diff(plan.edits, plan.relative, masked=True)
        else:
            self.clone.push(self.survey.branch_for(proposal), new[0])
            outcome.is_pushed = True
        return reason

    def _retire(self, branch: str, inventories: Sequence[str], successor: str | None) -> Outcome | None:
        """None for a leftover branch that is not ours to delete and that nobody is waiting on."""
        pull, work = self.survey.pull(branch), self.survey.branches[branch]
        is_open = pull is not None and pull.state == "open"
        status = Status.CLOSED if is_open else Status.BRANCH_DELETED
        outcome = Outcome(status, [], inventories, work.kind, work.release, branch, pull.url if pull else None)
        with _recorded_in(outcome):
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
