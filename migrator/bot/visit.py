"""One repository: clone it, plan it, and bring each of our branches and pull requests to where it should be."""

import os
import tempfile

from migrator.bot.clone import Clone
from migrator.bot.forges.base import Forge, Repo
from migrator.bot.handling import Allowance, Handler
from migrator.bot.notices import Notices
from migrator.bot.outcomes import Outcome, Status
from migrator.bot.planning import PLANNING, propose
from migrator.bot.proposal import Proposal, Trouble
from migrator.bot.settings import Policy
from migrator.bot.survey import Survey
from migrator.bot.sweeping import Sweeper
from migrator.bot.upgrades import Earlier
from migrator.errors import MigratorError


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
            outcomes = _bring_up_to_date(forge, repo, policy, allowance, is_dry_run, clone)
        except MigratorError as error:
            outcomes = [Outcome(Status.FAILED, [str(error)])]
    for outcome in outcomes:
        outcome.details = [text.replace(folder + os.sep, "").replace(folder, ".") for text in outcome.details]
    return outcomes or [Outcome(Status.NO_INVENTORY)]


def _bring_up_to_date(
    forge: Forge, repo: Repo, policy: Policy, allowance: Allowance, is_dry_run: bool, clone: Clone
) -> list[Outcome]:
    survey = Survey(repo, clone, policy)
    proposals, troubles = _plan(forge, clone.folder, policy, survey)
    handler = Handler(forge, repo, policy, allowance, is_dry_run, clone, survey)
    handled = {proposal: handler.handle(proposal) for proposal in proposals}
    outcomes = [Outcome(Status.FAILED, [str(item.error)], item.inventories, item.kind) for item in troubles]
    outcomes += handled.values()
    has_failed = any(outcome.status is Status.FAILED for outcome in outcomes)
    retired = list(Sweeper(forge, repo, policy, is_dry_run, clone, survey).sweep(handled, has_failed))
    if not is_dry_run:
        Notices(forge, repo, survey).keep(handled, retired)
    return [*outcomes, *retired]


def _plan(forge: Forge, folder: str, policy: Policy, survey: Survey) -> tuple[list[Proposal], list[Trouble]]:
    """Only a plan tells which pull requests to ask for, so it is made again if they change it."""
    branches = survey.branches.values()
    with PLANNING:
        proposals, troubles = propose(folder, policy, Earlier(branches))
    survey.ask(forge, proposals)
    bumped = (item for item in proposals if item.outside_pin and item.plan.upgrades and item.plan.targets[0].bump)
    if repeated := {name for item in bumped if survey.merged_before(item) for name in item.inventories}:
        with PLANNING:
            return propose(folder, policy, Earlier(branches, repeated))
    return proposals, troubles
