"""The route of `upgrade --since`: from the pin at a revision to the pin now."""

import os
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from migrator.catalog.release import Release
from migrator.effective.target import Pin, Since
from migrator.errors import FileError, UsageError
from migrator.git.repository import Repository
from migrator.inventory.sources import Sources
from migrator.inventory.tree import Disk
from migrator.inventory.wrappers import Wrappers
from migrator.paths import ancestors, folder_of, is_within
from migrator.project.config import FILE_NAME, Config, read_config
from migrator.project.detection import Claims, Detected, agreed, detect, going_by
from migrator.project.discovery import Found
from migrator.project.entries import entry_for
from migrator.project.evidence import Evidence
from migrator.project.pins import PinFinder
from migrator.project.revisions import Revision

Objection = Callable[[Sources, Release], str | None]


class Past:
    """One repository at the revision."""

    def __init__(self, root: str, name: str, clone: str | None) -> None:
        import tempfile

        scratch = tempfile.TemporaryDirectory(prefix="kubespray-migrator-")
        weakref.finalize(self, scratch.cleanup)
        self.revision = Revision(root, name, scratch.name, "--since", with_large_files=False)
        self.label = self.revision.label
        self._disk = Disk()
        self._finder = PinFinder(self._disk, clone, self.revision)
        self._read_config = cache(lambda path: read_config(path, self._disk))
        self._repository = Repository(root)
        status = self._repository.run("diff", "--name-status", "--find-renames", "-z", self.revision.object, "--")
        self._added, self._renamed = _added_and_renamed(status, root)

    def claims(self, found: Found, config: Config, sources: Sources, objection: Objection) -> Claims:
        then, top = self.revision.then, self.revision.top
        folder = then(folder_of(found.sources[-1]))
        old_config = self._config(folder, config)
        entry = entry_for(Found(then(found.path), tuple(map(then, found.sources))), old_config)
        if config.pins and not old_config.pins:  # they were only described along with the move
            pins = tuple(replace(pin, file=then(pin.file)) for pin in config.pins)
            old_config = replace(old_config, pins=pins)
        return Claims(
            self._in_work_tree(self._finder.around(folder, top, old_config)),
            self._pin_in_work_tree(entry.pin) if entry and entry.pin else None,
            lambda: self._in_work_tree(self._finder.hints(folder, top, old_config)),
            partial(objection, self.sources(sources)),
        )

    def sources(self, present: Sources) -> Sources:
        """What git did not keep is taken as it is now."""
        for path in (*present.inventories, *present.extra_vars):
            self._stand_in_for(path)
        inventories, extra_vars = (
            map(self.revision.then, present.inventories),
            map(self.revision.then, present.extra_vars),
        )
        earlier = present._replace(inventories=tuple(inventories), extra_vars=tuple(filter(os.path.exists, extra_vars)))
        return earlier._replace(wrappers=Wrappers())  # today's say nothing about the release of that time

    def lacks(self, found: Found) -> bool:
        """Whether git shows that the inventory was added later. Of one that it does not track, we cannot tell."""
        folder = folder_of(found.sources[-1])
        if any(is_within(path, folder) for path in self._renamed):
            return False
        if found.path != folder:  # one of several hosts files
            return found.path in self._added
        was_there = self._repository.run(
            "ls-tree", self.revision.object, "--", os.path.relpath(folder, self.revision.root)
        )
        return not was_there and any(is_within(path, folder) for path in self._added)

    def _config(self, folder: str, present: Config) -> Config:
        places = (os.path.join(place, FILE_NAME) for place in ancestors(folder, self.revision.top))
        if not (file := next(filter(os.path.isfile, places), None)):
            return Config()
        # It may name files that git does not keep, such as a generated hosts file.
        named = (path for entry in present.inventories for path in (entry.path, *entry.sources, *entry.extra_vars))
        for path in named:
            self._stand_in_for(path)
        with suppress(FileError):  # what was wrong with it then cannot be mended now
            return self._read_config(file)
        return Config()

    def _stand_in_for(self, path: str) -> None:
        place = self.revision.then(path)
        is_inside = is_within(os.path.realpath(place), self.revision.top)
        if is_inside and not os.path.lexists(place) and not any(is_within(item, path) for item in self._added):
            with suppress(OSError):
                os.makedirs(os.path.dirname(place), exist_ok=True)
                os.symlink(path, place)

    def _pin_in_work_tree(self, pin: Pin) -> Pin:
        return pin._replace(file=pin.file and self.revision.now(pin.file))

    def _in_work_tree(self, evidence: Evidence) -> Evidence:
        """So that no message names the scratch folder."""
        return replace(
            evidence,
            pins=list(map(self._pin_in_work_tree, evidence.pins)),
            branches=list(map(self._pin_in_work_tree, evidence.branches)),
            unknown=[text.replace(self.revision.top, self.revision.root) for text in evidence.unknown],
        )


def _added_and_renamed(status: str, root: str) -> tuple[set[str], set[str]]:
    """The new paths in the output of `git diff --name-status -z`."""
    added, renamed = set(), set()
    fields = iter(status.split("\0")[:-1])
    for kind in fields:
        path = next(fields)
        if kind.startswith("R"):
            renamed.add(os.path.join(root, next(fields)))
        elif kind == "A":
            added.add(os.path.join(root, path))
    return added, renamed


class Route(NamedTuple):
    start: Detected
    goal: Pin | None
    since: Since


def follow(then: Claims, now: Claims, since: Since, start: Pin | None, goal: Pin | None) -> Route:
    """`start` and `goal` are those of --from and --to, which decide."""
    is_pin_moved = _position(then) != _position(now)
    is_record_moved = not now.is_firm and _release(then.recorded) != _release(now.recorded)
    if not (is_pin_moved or is_record_moved or start or goal):
        return Route(_staying(now), None, since)
    then, now = _without_forgotten(then, now)
    reached = going_by(goal, now) if goal else _goal(now, is_pin_moved)
    assert reached.pin
    if since.is_new:
        # It may share files with an older one, and then takes that one's route.
        with suppress(UsageError):
            start = _start(then, now, since.revision).pin
        start = start or reached.pin
    begun = Detected(start) if start else _start(then, now, since.revision)
    assert begun.pin
    if begun.pin.release > reached.pin.release:
        raise UsageError(
            f"Kubespray went back from {begun.pin.release} (by {begun.pin.origin}) to {reached.pin.release} (by"
            f" {reached.pin.origin}), and an inventory cannot be downgraded: revert the commits that upgraded it. If"
            f" {since.revision} has only moved on, give the commit that `git merge-base` finds"
        )
    detected = Detected(begun.pin, reached.other_pins, (*begun.remarks, *reached.remarks))
    return Route(detected, reached.pin, replace(since, has_moved=begun.pin.release < reached.pin.release))


def _without_forgotten(then: Claims, now: Claims) -> tuple[Claims, Claims]:
    """A script that stays on a release before that which the others leave is out of use, or another cluster's."""
    if then.is_firm or now.is_firm:
        return then, now
    stayed = {(pin.file, pin.release) for pin in now.hints.pins}
    left = [pin.release for pin in then.hints.pins if (pin.file, pin.release) not in stayed]
    forgotten = {(file, release) for file, release in stayed if left and release < min(left)}
    forgotten &= {(pin.file, pin.release) for pin in then.hints.pins}

    def without(claims: Claims) -> Claims:
        pins = [pin for pin in claims.hints.pins if (pin.file, pin.release) not in forgotten]
        return replace(claims, find_hints=lambda: replace(claims.hints, pins=pins))

    return without(then), without(now)


def _release(pin: Pin | None) -> Release | None:
    return pin.release if pin else None


def _position(claims: Claims) -> set[object]:
    """The same at two times if no pin has moved further than by a patch."""
    evidence = claims.evidence if claims.is_firm else claims.evidence + claims.hints
    releases = (pin.release for pin in (*evidence.pins, *(() if claims.is_firm else evidence.branches)))
    return {*releases, *evidence.between, *evidence.unknown, *evidence.unreadable}


def _staying(now: Claims) -> Detected:
    """Nothing has moved, so pins that disagree are not this change's doing."""
    if not now.names_a_release and not now.evidence.unreadable:
        raise UsageError(f"--since follows a pin, and nothing names a Kubespray release: describe it in {FILE_NAME}")
    with suppress(UsageError):
        return detect(replace(now, recorded=None) if now.is_firm else now, "--from", is_start=False)
    return Detected(None)


def _goal(now: Claims, is_pin_moved: bool) -> Detected:
    # The recorded release is left behind with the inventory, and so is `kube_version`.
    claims = replace(now, recorded=None, objection=lambda release: None) if is_pin_moved else now
    detected = detect(claims, "--to", is_start=False)
    if not detected.pin:
        found = "; ".join(detected.doubts) or "nothing names one"
        raise UsageError(f"which Kubespray release is pinned now? We found that {found}. Say which with --to")
    return detected


def _start(then: Claims, now: Claims, revision: str) -> Detected:
    try:
        detected = detect(replace(then, recorded=None) if then.is_firm else then, "--from", is_start=True)
    except UsageError as error:
        raise UsageError(f"at {revision}, {error}") from None
    doubts = list(detected.doubts)
    pin = detected.pin
    if pin and pin in then.evidence.branches and _is_branch_left_behind(pin, now):
        doubts = [f"only {pin.origin} says {pin.release}, and it has not followed the commit"]
        pin = None
    if not pin:
        found = "; ".join(doubts) or "nothing names one"
        raise UsageError(
            f"which Kubespray release was pinned at {revision}? We found that {found}. Say which with --from"
        )
    pin = pin._replace(origin=f"{pin.origin} at {revision}")
    if now.recorded and now.recorded.release < pin.release:
        pin = now.recorded  # an earlier move of the pin left the inventory behind too
    return Detected(pin, remarks=detected.remarks)


def _is_branch_left_behind(branch: Pin, now: Claims) -> bool:
    """Whether it still names its release, though the commit is known to be another."""
    pin = agreed(now.evidence.pins, is_start=False)
    return pin is not None and pin.release != branch.release and branch.release in now.evidence.overruled_branches
