"""Plan a clone as the local commands would, and choose what to propose now."""

import os
import threading
from collections.abc import Iterator, Sequence
from functools import partial

from migrator.bot.branches import SET, TUNE, UPGRADE
from migrator.bot.order import in_order
from migrator.bot.pins import lagging_pin, left_behind
from migrator.bot.proposal import Proposal, Trouble
from migrator.bot.settings import Policy
from migrator.bot.standing import unsettled
from migrator.bot.upgrades import Earlier, pin_to_wait_for, plan_next_upgrade
from migrator.checks.missed import signs_of_missed_edits
from migrator.effective.estate import Estate
from migrator.effective.target import Bump
from migrator.errors import MigratorError
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Disk
from migrator.paths import folder_of
from migrator.pipeline.running import Pipeline
from migrator.pipeline.setting import setting_plans
from migrator.pipeline.work import plan_tuning
from migrator.plan.model import Plan
from migrator.project.config import FILE_NAME
from migrator.project.selection import Selection
from migrator.project.targets import Candidate, Project
from migrator.setting.request import Request

# Planning is pure Python, so threads would gain nothing from doing it at once, and its caches are not made for it.
PLANNING = threading.Lock()


def propose(folder: str, policy: Policy, earlier: Earlier) -> tuple[list[Proposal], list[Trouble]]:
    disk, reader = Disk(folder), Reader(())
    order: dict[str, int] = {}
    planned: list[Proposal | Trouble] = []
    pipelines: dict[Selection, Pipeline] = {}
    for kind in policy.kinds:
        selection = _selection(folder, policy, kind)
        if selection not in pipelines:
            pipelines[selection] = _pipeline(Project(selection, disk, reader), folder, policy, kind)
        pipeline = pipelines[selection]
        for site in pipeline.sites():
            order.setdefault(site.target.name, len(order))
        planned += _troubles(pipeline, folder, None)
        proposals = [_proposal(kind, plan, policy) for plan in _plans(pipeline, policy, kind, earlier)]
        planned += in_order(proposals) if kind == UPGRADE else proposals
        planned += _troubles(pipeline, folder, kind)
    chosen = [item for item in planned if any(map(policy.chooses, item.inventories))]
    proposals = [item for item in chosen if isinstance(item, Proposal)]
    # Each pipeline fails to read the same inventories.
    troubles = {(*item.inventories, item.kind): item for item in chosen if isinstance(item, Trouble)}
    return sorted(proposals, key=lambda item: order[item.plan.targets[0].name]), list(troubles.values())


def _selection(folder: str, policy: Policy, kind: str) -> Selection:
    bumps = policy.bump and kind == UPGRADE
    return Selection(
        (folder,),
        untrusted_root=folder,
        kube_version=policy.tuning.kube_version,
        release_option=f"the inventory's `release` in {FILE_NAME}",
        prefers_recorded_release=True,
        is_upgrade=bool(policy.to),
        bump=Bump(policy.keep_kubernetes) if bumps else None,
        destination=policy.to_tag if bumps else None,
        spares_neighbours=kind == SET,
        joins_rivals=kind == SET,
        assumes_dedicated_etcd=kind == SET,
    )


def _pipeline(project: Project, folder: str, policy: Policy, kind: str) -> Pipeline:
    """It is never told of a delivery: each branch starts from the base."""
    candidates = {item.found.sources: item for item in project.candidates_at(folder) if _is_kubesprays(project, item)}
    # Other work is planned for all and narrowed afterwards, so that a narrowed run writes what a whole one does.
    asked_for = [
        item for item in candidates.values() if kind != SET or policy.chooses(os.path.relpath(item.found.path, folder))
    ]
    return Pipeline(project, asked_for, moves_release=_moves_release, is_read_after_edits=True)


def _is_kubesprays(project: Project, candidate: Candidate) -> bool:
    """Given a folder, the local commands take any Ansible inventory in it. An organization holds unrelated ones."""
    return bool(candidate.config.path or project.finder.in_folder(folder_of(candidate.found.path), is_named=True))


def _plans(pipeline: Pipeline, policy: Policy, kind: str, earlier: Earlier) -> Iterator[Plan]:
    if kind == SET:
        request = Request(policy.assignments)
        return pipeline.each(list(setting_plans(pipeline, request)), "Checking", partial(_unless_retired, request))
    if kind == TUNE:
        return pipeline.plans(partial(_plan_tuning, policy))
    assert policy.to
    return pipeline.plans(partial(plan_next_upgrade, pipeline.project, policy.to, earlier))


def _unless_retired(request: Request, plan: Plan) -> Plan:
    """A fleet file can outlive a variable. Its upgrade would take out again what this puts in, for ever."""
    if plan.edits and all(target.pin for target in plan.targets) and not lagging_pin(plan.estate):
        after = plan.steps[-1].after
        for _, finding in signs_of_missed_edits(after, after.members[0].release):
            if finding.variables[:1] and finding.variables[0] in request.variables and unsettled(after, [finding]):
                raise MigratorError(f"{finding.message} Change what the bot sets for this inventory.")
    return plan


def _plan_tuning(policy: Policy, estate: Estate) -> Plan:
    return Plan(estate) if lagging_pin(estate) else plan_tuning(estate, policy.tuning)


def _troubles(pipeline: Pipeline, folder: str, kind: str | None) -> Sequence[Trouble]:
    failures = list(pipeline.failures)
    pipeline.failures.clear()
    return [Trouble([os.path.relpath(path, folder) for path in item.paths], kind, item.error) for item in failures]


def _moves_release(plan: Plan) -> bool:
    """With required actions open and nothing to edit on the whole route, that would only silence them."""
    target = plan.targets[0]
    return bool(plan.edits or plan.later or target.bump or target.since) or not plan.is_pending


def _proposal(kind: str, plan: Plan, policy: Policy) -> Proposal:
    if lag := pin_to_wait_for(plan):
        remark = f"{FILE_NAME} says {lag[0]}, but {left_behind(lag[1])}"
        return Proposal(kind, plan, policy, remark, is_waiting=True)
    return Proposal(kind, plan, policy)


def idle_remark(proposal: Proposal) -> str:
    """For a proposal without edits."""
    plan = proposal.plan
    pins = [target.pin for target in plan.targets if target.pin]
    if proposal.kind != UPGRADE:
        return ""
    release = min(pin.release for pin in pins)
    if not plan.steps:
        return f"on Kubespray {release}"
    advice = f"upgrade the cluster one release at a time, and move the pin in {pins[0].origin}"
    if plan.is_pending:
        advice = f"settle the actions below, or acknowledge them in {FILE_NAME}"
    return f"nothing to edit from {release} to {plan.destination}: {advice}"
