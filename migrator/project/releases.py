"""Give a target its release, and an upgrade its destination, from the options and from what pins them."""

from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from msgspec import structs

from migrator.catalog.release import Release, Version, releases
from migrator.catalog.rules import INFO, WARNING
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.effective.target import Bump, Pin, Remark, Since, Target
from migrator.effective.versions import describe_version, kubernetes_version
from migrator.errors import MigratorError, UsageError
from migrator.git.repository import RepositoryRefused
from migrator.inventory.reader import Reader
from migrator.inventory.sources import Sources
from migrator.inventory.tree import Tree
from migrator.paths import folder_of, repository_of
from migrator.project.checkout import with_data
from migrator.project.config import Config, ConfiguredInventory
from migrator.project.detection import Claims, Detected, agreed, detect, going_by
from migrator.project.discovery import Found
from migrator.project.evidence import Evidence
from migrator.project.pins import PinFinder
from migrator.project.selection import Selection

if TYPE_CHECKING:
    from migrator.project.since import Past, Route


class ReleaseFinder:
    def __init__(self, selection: Selection, tree: Tree, reader: Reader) -> None:
        self._selection, self._tree, self._reader = selection, tree, reader
        # `--since HEAD` says that the move is not committed yet.
        self.pin_finder = PinFinder(tree.disk, selection.checkout, expects_unstaged=selection.since == "HEAD")
        self._past = cache(self._read_past)
        self._given = Pin.parse(selection.release, selection.release_option) if selection.release else None
        self._goal = Pin.parse(selection.destination, "--to") if selection.destination else None

    def evidence(self, found: Found, root: str, config: Config, entry: ConfiguredInventory | None) -> Evidence:
        """A --kubespray checkout of the goal, or for the samples, counts only if nothing else names a release."""
        folder, given = folder_of(found.sources[-1]), self.pin_finder.given
        around = self.pin_finder.around(folder, root, config)
        is_for_samples = self._selection.is_checkout_for_samples
        if not (is_for_samples or self._checkout_of_goal):
            return given + around
        hints = partial(self.pin_finder.hints, folder, root, config)
        others = Claims(around, entry.pin if entry else None, hints, lambda release: None)
        if not (self._given or others.names_a_release):
            return given + around
        return around if is_for_samples else Evidence(checkouts=given.checkouts) + around

    @cached_property
    def _checkout_of_goal(self) -> Pin | None:
        pins = self.pin_finder.given.pins
        return next((pin for pin in pins if self._goal and pin.release == self._goal.release), None)

    def added_to(
        self, target: Target, evidence: Evidence, found: Found, config: Config, entry: ConfiguredInventory | None
    ) -> Target:
        recorded = entry.pin if entry else None
        hints = partial(self.pin_finder.hints, folder_of(found.sources[-1]), target.root, config)
        claims = Claims(evidence, recorded, hints, partial(self._objection, target, target.sources))
        given = self._given if target.is_asked_for else None if recorded else self._given
        if evidence.refusals and not (given or recorded or claims.is_firm):
            raise evidence.refusals[0]
        # A neighbour that nothing pins may be no Kubespray inventory, and must still be read for the proof.
        if self._selection.since is None or not (target.is_asked_for or claims.names_a_release):
            detected, goal, since = self._detected(target, claims, given), self._destination(), None
        else:
            detected, goal, since = self._route(target, claims, given, found, config)
        # What somebody else's clone holds is not parsed.
        checkouts = [*(() if self._selection.untrusted_root else evidence.checkouts), *self.pin_finder.given.checkouts]
        pin = detected.pin and detected.pin._replace(release=with_data(detected.pin.release, checkouts))
        if since and goal:
            goal = goal._replace(release=with_data(goal.release, checkouts))
        if since and since.has_moved and pin and target.bump and self._has_raised_kubernetes(target, pin.release):
            target = target._replace(bump=Bump(keeps_kubernetes=True))
        remarks = (*detected.remarks, *map(_unconfirmed, evidence.refusals[:1]))
        return target._replace(
            pin=pin,
            other_pins=detected.other_pins,
            destination=goal,
            since=since,
            remarks=tuple(map(_for_bump, remarks)) if target.bump else remarks,
            doubts=detected.doubts,
        )

    def _destination(self) -> Pin | None:
        """A checkout of the release knows its tag, unless the upgrade is to choose that itself."""
        selection = self._selection
        if not self._goal or self._goal.patch is not None or selection.bump or selection.is_checkout_for_samples:
            return self._goal
        return self._checkout_of_goal or self._goal

    def _detected(self, target: Target, claims: Claims, given: Pin | None) -> Detected:
        selection = self._selection
        goes_by_record = selection.prefers_recorded_release or not target.is_asked_for
        if pin := given or (claims.recorded if goes_by_record else None):
            return going_by(pin, claims)
        try:
            return detect(claims, selection.release_option, selection.is_upgrade)
        except UsageError as error:
            way = _way_forward(target, claims)
            raise UsageError(f"{error}. {way}" if way else str(error)) from None

    def _read_past(self, root: str) -> "Past":
        from migrator.project.since import Past

        return Past(root, self._selection.since or "", self._selection.checkout)

    def _past_of(self, target: Target) -> "Past":
        if not (root := repository_of(folder_of(target.path))):
            raise UsageError(f"--since needs a git repository, and {target.path} is in none: give --from and --to")
        return self._past(root)

    def _route(self, target: Target, now: Claims, given: Pin | None, found: Found, config: Config) -> "Route":
        from migrator.project.since import follow

        past = self._past_of(target)
        since = Since(past.label, has_moved=False, is_new=not given and past.lacks(found))
        then = past.claims(found, config, target.sources, partial(self._objection, target))
        route = follow(then, now, since, given, self._destination())
        pin = agreed(now.evidence.pins, is_start=False)
        if not route.since.has_moved and pin and now.recorded and (way := _way_forward(target, now)):
            message = f"{now.recorded.origin} says {now.recorded.release}, but {pin.origin} says {pin.release}."
            remark = Remark("release-differs", WARNING, message, way, now.recorded.file, now.recorded.line)
            return route._replace(start=structs.replace(route.start, remarks=(*route.start.remarks, remark)))
        return route

    def _objection(self, target: Target, sources: Sources, release: Release) -> str | None:
        """A Kubernetes version that the release cannot run."""
        if release not in releases():
            return None
        lowest, highest = release.kubernetes("minimum")[:2], release.kubernetes("default")[:2]
        for cohort in self._cohorts(target._replace(sources=sources), release):
            version = kubernetes_version(cohort)
            if version and not lowest <= version[:2] <= highest:
                return f"{release} cannot run the inventory's Kubernetes, {describe_version(cohort, version)}"
        return None

    def _has_raised_kubernetes(self, target: Target, release: Release) -> bool:
        """Since the revision, as an earlier run has. To raise it again would skip a minor version."""

        def minors(sources: Sources) -> set[Version]:
            versions = map(kubernetes_version, self._cohorts(target._replace(sources=sources), release))
            return {version[:2] for version in versions if version}

        before, now = minors(self._past_of(target).sources(target.sources)), minors(target.sources)
        return not before or max(now, default=()) > max(before)

    def _cohorts(self, target: Target, release: Release) -> list[Cohort]:
        with suppress(MigratorError):  # reading the site for good says what is wrong with it
            return Estate([Site.read(target, release, self._tree, self._reader)]).cohorts(["kube_version"])
        return []


def _unconfirmed(refusal: RepositoryRefused) -> Remark:
    error, *advice = (line.strip() for line in refusal.said.split("\n"))
    message = f'Git says "{error}", so Kubespray\'s commit cannot confirm the release.'
    action = " ".join(f"`{line}`" if line.startswith("git ") else line for line in advice)
    return Remark("release-doubtful", INFO, message, action)


def _for_bump(remark: Remark) -> Remark:
    """A start that is taken from a stale branch would move the pin back."""
    return remark._replace(level=WARNING) if remark.rule == "release-doubtful" else remark


def _way_forward(target: Target, claims: Claims) -> str | None:
    """What brings the recorded release and the pins together again."""
    recorded, pin = claims.recorded, agreed(claims.evidence.pins, is_start=False)
    if not (recorded and pin) or agreed([recorded, *claims.evidence.pins], is_start=False):
        return None
    from migrator.project.commands import SINCE_INSTEAD, upgrade_command

    if recorded.release < pin.release:
        command = upgrade_command([target], recorded.release, pin.version)
        return f"If the pin moved first, the inventory follows with `{command}`. {SINCE_INSTEAD}"
    start = pin.rounded_down().release
    command = upgrade_command([target], start, recorded.version, bumps=True)
    if start < recorded.release.previous:
        # The releases on the way cannot run an inventory that is written for the last.
        return f"If the inventory was upgraded first, take that back and run `{command}`, which moves the pin in step."
    return f"If the inventory was upgraded first, the pin follows with `{command}`."
