"""The first words of a pull request: what merging it does, and what must come before and after."""

from collections.abc import Iterator

from migrator.bot.branches import SET
from migrator.bot.proposal import Proposal
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.effective.target import Pin
from migrator.plan.model import Plan
from migrator.project.config import FILE_NAME
from migrator.reports.inert import prose
from migrator.reports.text import code, some


def introduction(proposal: Proposal) -> str:
    plan = proposal.plan
    names = some(map(code, proposal.inventories), 10)
    start = next((target.pin for target in plan.targets if target.pin), None)
    if not (plan.destination and start):
        what = "tunes"
        if proposal.kind == SET:
            what = f"sets {some((code(str(item.name)) for item in proposal.policy.assignments), 10)} in"
        release = f", on Kubespray {start.release}" if start else ""
        return f"This {what} {names}{release}. Merging changes nothing on the cluster until you roll it out."
    if pin := proposal.followed_pin:
        paragraphs = [*_following(plan, names, start, pin)]
    else:
        paragraphs = [*_upgrading(plan, names, start)]
    if proposal.is_rejected_now:
        paragraphs.append(
            f"**`check` rejects the inventory for {start.release} too.** If the cluster has yet to run that, first do"
            " what `kubespray-migrator check` requires on the base branch."
        )
    for first, second in proposal.cannot_wait:
        paragraphs.append(
            f"**Upgrade the cluster of {code(first)} before that of {code(second)}.** They share files or a pin, so"
            " `after` cannot give each a pull request of its own."
        )
    if _has_actions(plan):
        paragraphs.append(
            f"**Do not run Kubespray {plan.destination} before the required actions below are done.** Make an edit"
            " that they ask for on the base branch if the present release takes it, or else on this branch."
        )
    return "\n\n".join(paragraphs)


def _has_actions(plan: Plan) -> bool:
    return any(finding.level == ACTION_REQUIRED for finding in plan.findings)


def _upgrading(plan: Plan, names: str, start: Pin) -> Iterator[str]:
    step, release = plan.steps[-1], plan.steps[-1].after.sites[0].release
    sentences = [f"This carries {names} from Kubespray {start.release} to {plan.destination}."]
    if step.pins:
        sentences.append(f"It moves the pins in {some(sorted({code(plan.relative(pin.file)) for pin in step.pins}))}.")
    elif not step.inventory_edits:
        sentences.append(f"The inventory needs no edit, so only the release in `{FILE_NAME}` moves.")
    if passed := plan.steps[:-1]:
        releases = ", ".join(str(item.release) for item in passed)
        how = "with the inventory as it is now."
        if first := next((item for item in passed if item.actions), None):
            how = f"but **run nothing from {first.release} on** until its required actions are done on the base branch."
        sentences.append(f"**Before you merge, take the cluster through {releases}**, one release at a time, {how}")
    else:
        sentences.append(f"Merge it once the cluster runs {start.release}, and then run the playbook as shown below.")
    if release.ansible_core != release.previous.ansible_core:
        sentences.append(f"{release} needs another ansible-core, `{release.ansible_core}`: install that first.")
    pins = (pin for target in plan.targets if not target.bump for pin in target.other_pins)
    if outside := {code(plan.relative(pin.file)) for pin in pins if pin.file and pin.release < release}:
        sentences.append(
            f"Kubespray itself is pinned through {some(sorted(outside))}: move that to {plan.destination} when you"
            " upgrade the cluster. The bot waits for it."
        )
    yield " ".join(sentences)


def _following(plan: Plan, names: str, start: Pin, pin: Pin) -> Iterator[str]:
    claim = f"{prose(pin.origin)} says {pin.release}"
    if start.origin == FILE_NAME:
        yield f"This catches {names} up: {claim}, but `{FILE_NAME}` still records Kubespray {start.release}."
    else:
        yield (
            f"This catches {names} up: {claim}, but {code(start.origin)} lacks an edit for Kubespray"
            f" {plan.steps[0].release}. So the inventory is taken to be written for {start.release}. If it is older"
            f" than that, give it its true `release` in `{FILE_NAME}`."
        )
    if passed := ", ".join(str(step.release) for step in plan.steps[:-1]):
        yield (
            f"**No release may be skipped.** If the cluster has not run {passed} yet, do that before you merge, one"
            " release at a time: with a checkout of that release, its required actions done, and the inventory as of"
            " this branch's last commit up to that release."
        )
