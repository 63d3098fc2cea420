"""Add the moves of the pins to a plan's steps."""

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from migrator.catalog import history
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.editing.operations import Splice, spliced
from migrator.effective.site import Site
from migrator.git.handling import is_ignored
from migrator.inventory.tree import FileEdit
from migrator.paths import is_within
from migrator.pins.copies import NoPin
from migrator.pins.holder import RULE, Holder, Position, Stuck, Tag
from migrator.pins.kubernetes import passed_versions
from migrator.pins.register import Register, User
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.plan.model import PinMove, Plan, Step
from migrator.project.config import FILE_NAME
from migrator.project.mentions import forms
from migrator.project.mentions.files import Source
from migrator.project.mentions.traced import Place
from migrator.project.targets import Candidate, Project

_MOST_NAMES = 4


@dataclass
class _Track:
    """One pin on its way along the route."""

    holder: Holder
    position: Position
    clusters: list[int] = field(default_factory=list)
    hindrance: Stuck | None = None
    """Why it must stay wherever the route leads."""
    outsiders: Sequence[User] = ()
    """The inventories that run from it and are not in the plan."""
    leader: "_Track | None" = None
    """For Ansible's pin, the one of Kubespray that it goes with."""
    is_in_use: bool = True


class Mover:
    """Several plans may move pins in one file, so it remembers what the delivered ones left."""

    def __init__(self, project: Project) -> None:
        self._register = Register(project)
        self._delivered: dict[Place, str] = {}
        self._latest: dict[Place, str] = {}

    def shared_by(self, site: Site) -> Iterator[Hashable]:
        """Sites that have one of these in common are planned together."""
        for holder in self._register.in_use(site.target) if site.target.pin else ():
            yield holder.key, site.release

    def to_join(self, plan: Plan) -> Iterator[Candidate]:
        """The other inventories that run the same release from a pin that the plan would move."""
        tags = [Tag.of(plan.targets[0], step.release) for step in plan.steps if step.release]
        holders = {holder.key: holder for target in plan.targets for holder in self._register.in_use(target)}
        for holder in holders.values():
            if any(_would_move(holder, tag) for tag in tags):
                users = self._register.users(holder, plan.targets[0])
                yield from (user.candidate for user in users if user.minor == plan.estate.sites[0].release.minor)

    def added_to(self, plan: Plan) -> Plan:
        self._latest = dict(self._delivered)
        if not plan.upgrades:
            return structs.replace(plan, general_findings=[*plan.general_findings, *self._behind_by_a_patch(plan)])
        tracks, last = self._tracks(plan), plan.upgrades[-1]
        steps = [self._moved(plan, step, tracks, step is last) if step.release else step for step in plan.steps]
        scripts = (
            source
            for track in _leaders(tracks)
            for source in self._register.files_with(track.holder, plan.targets[track.clusters[0]])
        )
        findings = [*plan.general_findings, *passed_versions(dict.fromkeys(scripts))]
        return structs.replace(plan, steps=steps, general_findings=findings)

    def _behind_by_a_patch(self, plan: Plan) -> Iterator[Finding]:
        """With no release on the route, there is no commit that would move them."""
        for number, site in enumerate(plan.estate.members):
            goal = site.target.destination
            named = goal.patch if goal and goal.release == site.release else None
            tag = Tag(site.release, history.patches(site.release)[-1] if named is None else named, is_known=True)
            for holder in self._register.in_use(site.target) if site.target.pin and not site.target.since else ():
                if holder.minor == tag.release.minor and not tag.is_reached_by(holder.numbers):
                    message = f"{holder.name} was not moved to {tag}, because --bump only moves it to another release."
                    level: Level = INFO if named is None else WARNING
                    file, line = holder.where
                    yield Finding(RULE, level, message, holder.by_hand(tag), file=file, line=line, cluster=number)

    def delivered(self) -> None:
        """The plan that `added_to` gave last."""
        self._delivered = self._latest

    def _tracks(self, plan: Plan) -> list[_Track]:
        tracks: dict[Hashable, _Track] = {}
        for number, site in enumerate(plan.estate.members):
            in_use = self._register.in_use(site.target) or [NoPin()]
            others = [holder for holder in self._register.around(site.target) if not _is_history(holder, site)]
            for holder in dict.fromkeys([*in_use, *others]):
                if holder.key not in tracks:
                    tracks[holder.key] = self._track(plan, site, holder, holder in in_use)
                tracks[holder.key].clusters.append(number)
        for leader in _leaders(tracks.values()):
            for holder in self._register.ansible_with(leader.holder, plan.targets[leader.clusters[0]]):
                hindrance = _hindrance_of_file(plan, holder)
                tracks.setdefault(holder.key, _Track(holder, holder.now, leader.clusters, hindrance, leader=leader))
        return [track for track in tracks.values() if track.is_in_use or not track.outsiders]

    def _track(self, plan: Plan, site: Site, holder: Holder, is_in_use: bool) -> _Track:
        hindrance = _hindrance_of_file(plan, holder)
        if outsiders := self._outsiders(plan, holder):
            hindrance = _left_behind(plan, outsiders)
        elif not (is_in_use or holder.is_remark) and holder.numbers and holder.numbers[0] < site.release.minor:
            hindrance = Stuck(f"the inventory is on {site.release} already, so it may serve another cluster")
        return _Track(holder, holder.now, hindrance=hindrance, outsiders=outsiders, is_in_use=is_in_use)

    def _outsiders(self, plan: Plan, holder: Holder) -> list[User]:
        ours = {source for target in plan.targets for source in target.sources.inventories}
        users = self._register.users(holder, plan.targets[0])
        return [user for user in users if not ours.issuperset(user.candidate.found.sources)]

    def _moved(self, plan: Plan, step: Step, tracks: list[_Track], is_last: bool) -> Step:
        assert step.release
        tag = Tag.of(plan.targets[0], step.release)
        before, moves, edits, findings = dict(self._latest), [], [], []
        for track in tracks:
            holder, old = track.holder, track.position
            try:
                track.position = new = _advanced(track, tag)
            except Stuck as stuck:
                if track.is_in_use or is_last:
                    findings += _not_moved(plan, track, tag, stuck)
                continue
            self._latest.update(new.texts)
            if new.label != old.label:
                moves.append(PinMove(holder.kind, holder.file, old.label, new.label))
            if new.commit != old.commit:
                edits.append(FileEdit(holder.file, holder.file, old.commit, new.commit, is_submodule=True))
        edits += _text_edits(before, self._latest)
        return structs.replace(step.with_findings(findings), pins=list(dict.fromkeys(moves)), bookkeeping=edits)


def _would_move(holder: Holder, tag: Tag) -> bool:
    try:
        return holder.at(tag, holder.now).label != holder.now.label
    except Stuck:
        return False


def _leaders(tracks: Iterable[_Track]) -> list[_Track]:
    """The pins of Kubespray itself that the inventories run from."""
    return [track for track in tracks if track.is_in_use and track.holder.file and not track.leader]


def _advanced(track: _Track, tag: Tag) -> Position:
    holder, leader = track.holder, track.leader
    if leader and (leader.hindrance or _is_past(leader.holder, tag)):
        return track.position
    if track.is_in_use and _is_past(holder, tag):
        raise Stuck("it is already on a later release, and no release may be skipped")
    position = holder.at(tag, track.position)
    if track.hindrance and position != track.position:
        raise track.hindrance
    return position


def _is_history(holder: Holder, site: Site) -> bool:
    """Documents about earlier upgrades name earlier releases. Only the commands in a README are meant to be current."""
    if not holder.is_remark:
        return False
    is_readme = os.path.basename(holder.file).lower().startswith("readme")
    is_instruction = is_readme and holder.kind != forms.NAME
    return holder.numbers is None or (holder.numbers[0] < site.release.minor and not is_instruction)


def _is_past(holder: Holder, tag: Tag) -> bool:
    return holder.numbers is not None and holder.numbers[0] > tag.release.minor


def _hindrance_of_file(plan: Plan, holder: Holder) -> Stuck | None:
    if not holder.file:
        return None
    read = (path for cluster in plan.estate.clusters for path in cluster.paths())
    if path := next((path for path in read if is_within(path, holder.file)), None):
        return Stuck(f"the inventory reads {quoted(plan.relative(path))}, whose values must stay as they are")
    return Stuck("git ignores that file, so no commit can hold it") if is_ignored(holder.file) else None


def _names(plan: Plan, users: Sequence[User]) -> str:
    names = [plan.relative(user.candidate.found.path) for user in users[:_MOST_NAMES]]
    return all_quoted(names) + (" and others" if len(users) > _MOST_NAMES else "")


def _left_behind(plan: Plan, outsiders: list[User]) -> Stuck:
    first, minor = _names(plan, outsiders[:1]), outsiders[0].minor
    if minor is None:
        cause = f"nothing in {FILE_NAME} says which release {first} is on"
    elif minor == plan.estate.sites[0].release.minor:
        cause = f"{first} could not be read"
    else:
        cause = f"{first} is on 2.{minor}"
    remedy = "Bring them to one release and upgrade them together, or give each its own pin."
    return Stuck(f"it is shared with {_names(plan, outsiders)}, which cannot move along: {cause}", remedy)


def _not_moved(plan: Plan, track: _Track, tag: Tag, stuck: Stuck) -> list[Finding]:
    holder = track.holder
    level: Level = ACTION_REQUIRED if track.is_in_use else WARNING
    verb = f"does not follow {tag}" if track.leader else f"was not moved to {tag}"
    action = holder.by_hand(tag)
    if stuck.remedy:
        action = f"{stuck.remedy} To run this commit all the same: {action}"
    elif track.outsiders:
        action += f" It also serves {_names(plan, track.outsiders)}: upgrade all in one run, to move them together."
    file, line = holder.where
    finding = Finding(RULE, level, f"{holder.name} {verb}, because {stuck.reason}.", action, file=file, line=line)
    if len(track.clusters) == len(plan.targets):
        return [finding]
    return [replace(finding, cluster=number) for number in track.clusters]


def _text_edits(before: Mapping[Place, str], after: Mapping[Place, str]) -> Iterator[FileEdit]:
    for source in dict.fromkeys(place.source for place in after):
        old, new = _text_with(source, before), _text_with(source, after)
        if old != new:
            yield FileEdit(source.path, source.path, old, new)


def _text_with(source: Source, replacements: Mapping[Place, str]) -> str:
    own = [Splice(place.start, place.end, text) for place, text in replacements.items() if place.source is source]
    return spliced(source.text, own)
