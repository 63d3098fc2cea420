"""Plan a clone as the local commands would, and choose what to propose now."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from migrator.bot.advice import for_reviewers
from migrator.bot.branches import TUNE
from migrator.bot.settings import Policy
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.catalog.tuning import Tuning
from migrator.effective.estate import Estate
from migrator.effective.target import Pin
from migrator.errors import MigratorError
from migrator.paths import folder_of
from migrator.pipeline.running import Pipeline
from migrator.pipeline.upgrading import plan_next_upgrade
from migrator.pipeline.work import plan_tuning
from migrator.plan.model import Plan
from migrator.project.config import FILE_NAME
from migrator.project.selection import Selection
from migrator.project.targets import Candidate, Project
from migrator.reports.locations import own_place, shown_place


@dataclass(frozen=True)
class Proposal:
    """One kind of work for the inventories of one estate."""

    kind: str
    plan: Plan
    """Only its last step has edits, so it makes one commit or none."""
    options: Tuning
    remark: str = ""
    is_waiting: bool = False
    """A person must move a pin first. Until then nothing is proposed and nothing is withdrawn."""

    @property
    def inventories(self) -> list[str]:
        return sorted(target.name for target in self.plan.targets)

    @property
    def layers(self) -> list[str]:
        """The sources that ansible.cfg lists, and their folders. Each may once have been taken for an inventory."""
        names = set()
        for target in self.plan.targets:
            for source in target.sources.inventories if target.sources.own_folder else ():
                names |= {target.relative(source), target.relative(folder_of(source))}
        return sorted(names)

    @property
    def outside_pin(self) -> Pin | None:
        """The pin that the plan starts from, where that is not the recorded release, which a merge would move."""
        pins = (target.pin for target in self.plan.targets if target.pin and target.config_entry is None)
        return min(pins, key=lambda pin: pin.release, default=None)

    def actions(self) -> list[str]:
        found = []
        for step, finding in for_reviewers(self.plan).findings_by_step:
            if finding.level == ACTION_REQUIRED:
                deadline = f"Before {step.release}" if step and step.release else ""
                place = shown_place(self.plan, own_place(self.plan, finding))
                found.append(": ".join(filter(None, [deadline, place, f"{finding.message} {finding.action}".strip()])))
        return found


@dataclass(frozen=True)
class Trouble:
    inventories: Sequence[str]
    kind: str | None
    error: MigratorError


def propose(folder: str, policy: Policy) -> Iterator[Proposal | Trouble]:
    selection = Selection(
        (folder,),
        untrusted_root=folder,
        kube_version=policy.tuning.kube_version,
        release_option=f"the inventory's `release` in {FILE_NAME}",
        prefers_recorded_release=True,
        is_upgrade=bool(policy.to),
    )
    project = Project(selection)
    candidates = {item.found.sources: item for item in project.candidates_at(folder) if _is_kubesprays(project, item)}
    # It is never told of a delivery: each branch starts from the base.
    pipeline = Pipeline(project, [*candidates.values()], moves_release=_moves_release, is_read_after_edits=True)

    def troubles(kind: str | None) -> Iterator[Trouble]:
        while pipeline.failures:
            failure = pipeline.failures.pop(0)
            yield Trouble([os.path.relpath(path, folder) for path in failure.paths], kind, failure.error)

    order = [site.target.path for site in pipeline.sites()]
    yield from troubles(None)
    proposals = []
    for kind in policy.kinds:
        proposals += [_proposal(kind, plan, policy) for plan in pipeline.plans(partial(_work, kind, policy))]
        yield from troubles(kind)
    yield from sorted(proposals, key=lambda proposal: order.index(proposal.plan.targets[0].path))


def _work(kind: str, policy: Policy, estate: Estate) -> Plan:
    if _lagging_pin(estate):
        return Plan(estate)
    if kind == TUNE or not policy.to:
        return plan_tuning(estate, policy.tuning)
    if not all(target.pin for target in estate.targets):
        raise MigratorError(f"nothing says which Kubespray release it runs: give it a `release` in {FILE_NAME}")
    in_use = {site.release for site in estate.members}
    if min(in_use) >= policy.to:
        return Plan(estate)
    if len(in_use) > 1:
        raise MigratorError(
            "they share files but are on different Kubespray releases: level them with"
            " `kubespray-migrator upgrade PATH`, one at a time, or give each its own copy of those files"
        )
    return plan_next_upgrade(estate, policy.to)


def _moves_release(plan: Plan) -> bool:
    """With required actions open and nothing to edit, moving the recorded release would only silence them."""
    return bool(plan.edits) or not plan.is_pending


def _proposal(kind: str, plan: Plan, policy: Policy) -> Proposal:
    if lag := _lagging_pin(plan.estate):
        return Proposal(kind, plan, policy.tuning, lag, is_waiting=True)
    pins = [target.pin for target in plan.targets if target.pin]
    if kind == TUNE or plan.edits:
        return Proposal(kind, plan, policy.tuning)
    release = min(pin.release for pin in pins)
    if not plan.steps:
        return Proposal(kind, plan, policy.tuning, f"on Kubespray {release}")
    advice = f"upgrade the cluster one release at a time, and move the pin in {pins[0].origin}"
    if plan.is_pending:
        advice = f"settle the actions below, or acknowledge them in {FILE_NAME}"
    return Proposal(kind, plan, policy.tuning, f"nothing to edit from {release} to {policy.to}: {advice}")


def _is_kubesprays(project: Project, candidate: Candidate) -> bool:
    """Given a folder, the local commands take any Ansible inventory in it. An organization holds unrelated ones."""
    return bool(candidate.config.path or project.finder.in_folder(folder_of(candidate.found.path), is_named=True))


def _lagging_pin(estate: Estate) -> str | None:
    """A merged upgrade moves the recorded release. A pin that stayed behind means that the cluster has too."""
    for target in estate.targets:
        for pin in target.other_pins:
            if target.pin and pin.release < target.pin.release:
                return f"{FILE_NAME} says {target.pin.release}, but {left_behind(pin)}"
    return None


def left_behind(pin: Pin) -> str:
    return f"{pin.origin} still says {pin.release}: upgrade the cluster and move that pin"
