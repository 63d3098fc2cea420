"""`after` in the configuration file: an inventory gets a release once another has merged it."""

import graphlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from migrator.bot.proposal import Proposal, Trouble
from migrator.bot.upgrades import lets_pin_follow
from migrator.catalog.release import Release
from migrator.effective.target import Pin, Target, leaders_among
from migrator.errors import MigratorError
from migrator.plan.model import Plan
from migrator.project.config import FILE_NAME


class _Link(NamedTuple):
    """An inventory, the one that it comes after, and that one's upgrade. Only the first if that was not planned."""

    follower: Target
    leader: Target | None = None
    upgrade: Proposal | None = None


def in_order(upgrades: Sequence[Proposal]) -> Iterator[Proposal | Trouble]:
    """All upgrades of one repository, with those waiting that must."""
    links = _links(upgrades)
    circle = _circle(links)
    for proposal in upgrades:
        if proposal in circle:
            names = " and ".join(item.plan.name for item in circle)
            cause = f"`after` in {FILE_NAME} makes a cycle, since those that share files or a pin move as one: {names}"
            yield Trouble(proposal.inventories, proposal.kind, MigratorError(cause))
        elif proposal.plan.edits and not proposal.is_waiting:
            yield _behind(proposal, links[proposal])
        else:
            yield proposal


def _links(upgrades: Sequence[Proposal]) -> dict[Proposal, list[_Link]]:
    planned = [(target, proposal) for proposal in upgrades for target in proposal.plan.targets]
    leaders = leaders_among([(target.path, target.after) for target, _ in planned])
    links: dict[Proposal, list[_Link]] = {proposal: [] for proposal in upgrades}
    for (target, proposal), numbers in zip(planned, leaders, strict=True):
        if target.after:
            links[proposal] += [_Link(target, *planned[number]) for number in numbers] or [_Link(target)]
    return links


def _circle(links: dict[Proposal, list[_Link]]) -> list[Proposal]:
    sorter: graphlib.TopologicalSorter[Proposal] = graphlib.TopologicalSorter()
    for proposal, followed in links.items():
        sorter.add(proposal, *(other for _, _, other in followed if other and other is not proposal))
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        return list(error.args[1][1:])
    return []


def _merged_release(start: Pin, plan: Plan) -> Release:
    return plan.destination if plan.destination and lets_pin_follow(plan) else start.release


def _behind(proposal: Proposal, links: Sequence[_Link]) -> Proposal:
    release, reasons, together = proposal.plan.destination, [], []
    assert release
    for target, leader, theirs in links:
        if not (leader and leader.pin and theirs):
            name = target.relative(target.after or "")
            reasons.append(f"it comes after {name}, which failed or is no inventory that the bot finds")
        elif theirs is proposal:
            together.append((leader.name, target.name))
        elif (merged := _merged_release(leader.pin, theirs.plan)) < release:
            reasons.append(f"it waits for {leader.name}, which is on {merged}, to merge {release}")
    if reasons:
        return replace(proposal, remark="; ".join(dict.fromkeys(reasons)), is_waiting=True)
    remarks = (f"{second} cannot wait for {first}, since they share files or a pin" for first, second in together)
    return replace(proposal, remark="; ".join(remarks), cannot_wait=together)
