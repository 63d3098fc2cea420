"""How an edit of any variables reaches the running clusters: the release note and the rollout of `set` and `unset`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from msgspec import Struct

from migrator.catalog import history, kubernetes
from migrator.catalog.readers import Part
from migrator.catalog.rollout import Instruction
from migrator.effective.disrupted import disruptions_between
from migrator.effective.disruptions import Disruption
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.rollout import components, notes
from migrator.rollout.confirming import is_compared
from migrator.rollout.leftovers import left_behind
from migrator.rollout.needs import Needs, needs_of
from migrator.rollout.notes import named
from migrator.rollout.reach import VERSION, Change, Reach, is_read, parts_reading, reaches

NOTHING_CHANGES = "No host gets another value, so nothing needs rolling out."
_NO_WAY_BACK = (
    "The way back: until the playbook has run, revert this change. Kubespray cannot downgrade a cluster afterwards, so"
    " take a snapshot of etcd first."
)


class Application(Struct, frozen=True):
    note: str
    """For the release note. It holds no value from the inventory."""
    steps: list[Instruction]
    is_urgent: bool


def applying(before: Estate, after: Estate, names: Collection[str]) -> Application:
    """`names` are the variables that were edited."""
    found = reaches(before, after, names)
    if not found:
        return Application(NOTHING_CHANGES if names else "", [], is_urgent=False)
    unsafe = _disruptions(before, after)
    safe = [reach for reach in found if reach.site.target.sources.inventories not in unsafe]
    needs = [item for item in map(needs_of, safe) if item.changes]
    read = [change for reach in safe for change in reach.changes if change.parts]
    unread = _unread(after, safe, names)

    # What no playbook of Kubespray's does, and so a person must.
    by_hand = [_refusal(set().union(*unsafe.values()))] if unsafe else []
    by_hand += [*_for_other_programs(unread), *_not_reapplied(safe), *left_behind(read)]
    steps = [step for item in needs for step in item.instructions()]
    steps += map(Instruction, by_hand)
    if confirmable := [item.site for item in needs if _can_confirm(item)]:
        steps.append(components.confirmation(confirmable))
    if needs:
        steps.append(Instruction(_NO_WAY_BACK if any(item.upgrade for item in needs) else components.WAY_BACK))
    sentences = [*notes.of_runs(needs), *by_hand, *_without_effect(safe, unread)]
    return Application(" ".join(sentences) or NOTHING_CHANGES, list(dict.fromkeys(steps)), is_urgent=bool(steps))


def _disruptions(before: Estate, after: Estate) -> dict[Any, set[Disruption]]:
    """By inventory. Any playbook would act on these, so the inventory's other changes get no command either."""
    unsafe: dict[Any, set[Disruption]] = {}
    for pair, item in disruptions_between(before, after):
        if not pair.new.site.target.is_bystander:
            unsafe.setdefault(pair.new.site.target.sources.inventories, set()).add(item)
    return unsafe


def _refusal(found: Collection[Disruption]) -> str:
    verb = "does not" if any(item.is_certain for item in found) else "may not"
    return (
        f"A playbook run {verb} safely carry out the change of {named(item.variable for item in found)} on a running"
        " cluster, so no command is given. A cluster that is yet to be built can take it."
    )


def _unread(estate: Estate, found: Sequence[Reach], edited: Collection[str]) -> set[str]:
    """The edited variables that change nothing which Kubespray or Ansible reads."""
    unread = set()
    for reach in found:
        changed = {change.name for change in reach.changes}
        read = {name for name in changed if _is_read_in_a_run(name, reach.site)}
        unread |= {name for name in changed.intersection(edited) if read.isdisjoint(estate.with_referrers([name]))}
    return unread


def _is_read_in_a_run(name: str, site: Site) -> bool:
    return is_read(name, site) or name.startswith("ansible_")


def _for_other_programs(unread: set[str]) -> Iterator[str]:
    tuning = {setting.variable for setting in kubernetes.settings()}
    if names := unread & tuning:
        yield (
            f"Kubespray does not read {named(names)}, so a playbook run applies it only after `kubespray-migrator tune`"
            " has written the entry that passes it on."
        )
    if names := unread - tuning - history.known_names().keys():
        yield (
            f"Kubespray does not read {named(names)}, so none of its playbooks applies the change. If a playbook of"
            " your own reads it, a run of that playbook is needed."
        )


def _parts_by_name(reach: Reach) -> dict[str, set[Part]]:
    found: dict[str, set[Part]] = {}
    for change in reach.changes:
        found.setdefault(change.name, set()).update(change.parts)
    return found


def _not_reapplied(found: Sequence[Reach]) -> Iterator[str]:
    if names := {name for reach in found for name, parts in _parts_by_name(reach).items() if parts == {Part.JOINING}}:
        yield (
            f"Kubespray uses {named(names)} only while it creates a cluster or adds a node, so no playbook run changes"
            " what is there already."
        )


def _without_effect(found: Sequence[Reach], unread: set[str]) -> Iterator[str]:
    steering, elsewhere = set(), set()
    for reach in found:
        for name in (name for name, parts in _parts_by_name(reach).items() if not parts):
            if parts_reading(name, reach.site):
                elsewhere.add(name)
            elif _is_read_in_a_run(name, reach.site):
                steering.add(name)
    if steering:
        yield f"No playbook run is due for {named(steering)}, which only steers the next one."
    if elsewhere:
        yield f"Kubespray does not read {named(elsewhere)} on the hosts where it changes, so no playbook run is due."
    if retired := unread & history.known_names().keys():
        yield f"This release of Kubespray does not read {named(retired)} from the inventory, so no playbook run is due."


def _can_confirm(needs: Needs) -> bool:
    """Only if `drift` sees every variable, since it would otherwise pass while a part is missing."""
    by_name: dict[str, list[Change]] = {}
    for change in needs.changes:
        by_name.setdefault(change.name, []).append(change)
    if VERSION in by_name:
        return any(map(is_compared, by_name[VERSION]))
    return all(is_compared(changes[0]) for changes in by_name.values())
