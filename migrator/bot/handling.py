"""Bring the branch and the pull request of one proposal to where they should be."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from migrator.bot.body import describe
from migrator.bot.branches import UPGRADE
from migrator.bot.checklist import checklist_of, with_ticks_of
from migrator.bot.clone import Clone, Commit
from migrator.bot.decision import Decision, decide, reason_to_rebuild
from migrator.bot.forges.base import Forge, Pull, Repo, Text
from migrator.bot.outcomes import Outcome, Status, recorded_in
from migrator.bot.pins import left_behind
from migrator.bot.planning import PLANNING, idle_remark
from migrator.bot.proposal import Proposal
from migrator.bot.settings import Policy
from migrator.bot.standing import failed_checks, with_present_release_first, with_standing_actions
from migrator.bot.survey import Survey
from migrator.bot.upgrades import lets_pin_follow
from migrator.bot.upkeep import ACTION_LABEL, Upkeep, Wanted
from migrator.reports.diff import unified_diff
from migrator.reports.message import MARKER, release_note
from migrator.reports.text import some


class Allowance:
    """How many more pull requests this run may open."""

    def __init__(self, most: int | None) -> None:
        self._left = None if most is None else threading.Semaphore(most)

    def take(self) -> bool:
        return self._left is None or self._left.acquire(blocking=False)

    def give_back(self) -> None:
        if self._left:
            self._left.release()


@dataclass(frozen=True)
class Handler:
    forge: Forge
    repo: Repo
    policy: Policy
    allowance: Allowance
    is_dry_run: bool
    clone: Clone
    survey: Survey

    def handle(self, proposal: Proposal) -> Outcome:
        outcome = Outcome(Status.UNCHANGED, [], proposal.inventories, proposal.kind)
        outcome.release = str(proposal.plan.destination) if proposal.plan.destination else None
        with recorded_in(outcome):
            if proposal.is_waiting:
                outcome.url = next((pull.url for pull in self.survey.open_pulls(proposal)), None)
                outcome.settle(Status.WAITING, proposal.remark)
            else:
                self._settle(self._completed(proposal), outcome)
        return outcome

    def _completed(self, proposal: Proposal) -> Proposal:
        """With the required actions that still hold."""
        merged, plan = self.survey.last_upgrade(proposal), proposal.plan
        goes_ahead = bool(plan.edits and plan.upgrades) and not (proposal.followed_pin or lets_pin_follow(plan))
        with PLANNING:
            plan = with_standing_actions(plan, checklist_of(merged.body) if merged else [])
            if goes_ahead and (failing_now := failed_checks(plan.estate)):
                return replace(proposal, plan=with_present_release_first(plan, failing_now), is_rejected_now=True)
        return replace(proposal, plan=plan)

    def _settle(self, proposal: Proposal, outcome: Outcome) -> None:
        plan, pin = proposal.plan, proposal.outside_pin
        outcome.actions = proposal.actions()
        # Other work waits only if the merged upgrade keeps it from running, which a reverted one does not.
        may_wait = (proposal.kind == UPGRADE or outcome.actions) and not self.policy.recreate
        if pin and (pull := self.survey.overtaken_by_pin(proposal)):
            claim = proposal.followed_pin or pin
            reason = f"{claim.origin} already says {claim.release}, but the inventory lacks these edits"
            self._defer_to(pull, outcome, Status.WAITING, f"{reason}: merge the pull request, or close it")
        elif pin and may_wait and (pull := self.survey.merged_ahead_of_pin(proposal)):
            outcome.branch, outcome.actions = self.survey.branch_for(proposal), ()
            outcome.url = (self.survey.open_pulls(proposal) or [pull])[0].url
            outcome.settle(Status.WAITING, f"an upgrade is merged, but {left_behind(pin)}")
        elif not plan.edits:
            unchecked = some([plan.relative(path) for path in plan.unchecked()])
            status = Status.ACTION_REQUIRED if outcome.actions else Status.UP_TO_DATE
            outcome.settle(status, idle_remark(proposal), unchecked and f"not checked: {unchecked}")
        else:
            self._propose(proposal, outcome)
            outcome.details += filter(None, [proposal.remark])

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

    def _declined_by_a_sharer(self, proposal: Proposal) -> Pull | None:
        is_joined_by_pin = proposal.plan.targets[0].bump and not self.policy.recreate
        return self.survey.declined_for_another(proposal) if is_joined_by_pin else None

    def _propose(self, proposal: Proposal, outcome: Outcome) -> None:
        branch = outcome.branch = self.survey.branch_for(proposal)
        pull, commits = self.survey.pull(branch), self.survey.commits(branch)
        decision, reason = decide(pull, commits, True, self.policy)
        if pull and (pull.state == "open" or decision is not Decision.PROPOSE):
            outcome.url = pull.url
        if decision is not Decision.PROPOSE:
            outcome.settle(Status.DECLINED if decision is Decision.DECLINED else Status.LEFT_ALONE, reason)
        elif pull and pull.state == "open" and (declined := self._declined_by_a_sharer(proposal)):
            reason = f"a person closed {declined.url}, whose inventory shares this pin; --recreate includes it here"
            outcome.settle(Status.WAITING, reason)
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
                # What a squash left behind may merge to the same files, but would show what is merged already.
                self._open(proposal, [] if pull and pull.state == "merged" else commits, outcome)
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
        followed = self.survey.merged_before(proposal) if proposal.kind == UPGRADE else []
        for earlier in (*self.survey.open_pulls(proposal), *followed):
            text = Text(text.title, with_ticks_of(earlier.body, text.body))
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
        with PLANNING:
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
