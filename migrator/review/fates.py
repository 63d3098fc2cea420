"""What has become of each inventory since the revision."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from migrator.effective.site import Site
from migrator.errors import MigratorError, UsageError
from migrator.paths import folder_of
from migrator.pipeline.running import Failure
from migrator.project.targets import Candidate
from migrator.review.pairing import earlier_candidates, gone_anywhere, is_gone, renamed
from migrator.review.sides import BrokenThen, OlderSide, Side


@contextmanager
def failing(failures: list[Failure], path: str) -> Iterator[None]:
    try:
        yield
    except MigratorError as error:
        failures.append(Failure([path], error))


class Fates:
    """Reads both sides. An inventory that fails is added to `failures`."""

    def __init__(self, older: OlderSide, newer: Side, failures: list[Failure]) -> None:
        self._older, self._newer, self._failures = older, newer, failures
        self.pairs: dict[Site, Site] = {}
        """The earlier self of each inventory that has one."""
        self.added: list[Site] = []
        self.removed: list[Site] = []
        self.demoted: set[Site] = set()
        """Those of the removed whose files are still there."""
        self.repaired: dict[Site, BrokenThen] = {}
        self.removed_unread: dict[str, BrokenThen] = {}
        """By their paths in the work tree."""
        self._broken_search: BrokenThen | None = None
        earlier, present = self._candidates()
        self._read_gone(self._read_present(earlier, present))
        if self.added:
            self._pair_renamed(earlier)

    def _candidates(self) -> tuple[list[Candidate], list[Candidate]]:
        """At the revision and now. A path may name an inventory that has been deleted."""
        project = self._newer.project
        selection = project.selection
        deleted = [path for path in selection.paths if not os.path.lexists(path) and self._was_there(path)]
        project.selection = selection._replace(paths=tuple(path for path in selection.paths if path not in deleted))
        try:
            present = project.candidates if project.selection.paths or selection.inventories or not deleted else []
        except UsageError:
            are_there = all(map(os.path.exists, (*project.selection.paths, *selection.inventories)))
            if not (are_there and (earlier := earlier_candidates(self._older, selection))):
                raise
            return earlier, []
        try:
            earlier = earlier_candidates(self._older, selection)
        except BrokenThen as error:  # as from a mistake in the configuration file
            if not present:
                raise
            earlier, self._broken_search = [], error
        if not (earlier or present):
            raise UsageError(f"{deleted[0]} does not exist, and held no inventory at {self._older.replica.label}")
        return earlier, present

    def _was_there(self, path: str) -> bool:
        return os.path.exists(self._older.own(os.path.realpath(path)))

    def _read_present(self, earlier: Sequence[Candidate], present: Sequence[Candidate]) -> dict[str, Candidate]:
        """Gives the earlier ones that are left over, by their paths in the work tree."""
        older = self._older
        left = {older.in_work_tree(candidate.found.path): candidate for candidate in earlier}
        by_sources = {tuple(map(older.in_work_tree, item.found.sources)): item for item in earlier}
        for candidate in present:
            twin = by_sources.get(candidate.found.sources) or left.get(candidate.found.path)
            if twin:
                left.pop(older.in_work_tree(twin.found.path), None)
            with failing(self._failures, candidate.found.path):
                self._place(self._newer.read(candidate), twin)
        return left

    def _place(self, site: Site, twin: Candidate | None) -> None:
        if self._broken_search:
            self.repaired[site] = self._broken_search
        elif not twin:
            self.added.append(site)
        else:
            try:
                self.pairs[site] = self._older.read(twin)
            except BrokenThen as error:
                self.repaired[site] = error

    def _read_gone(self, left: dict[str, Candidate]) -> None:
        failed = {folder_of(path) for failure in self._failures for path in failure.paths}
        for path, candidate in left.items():
            if path in failed or os.path.dirname(path) in failed:
                continue  # it may only have another name there
            with failing(self._failures, path):
                try:
                    site = self._older.read(candidate)
                except BrokenThen as error:
                    self.removed_unread[path] = error
                    continue
                self.removed.append(site)
                if not is_gone(self._older, candidate):
                    self.demoted.add(site)

    def _pair_renamed(self, asked_for: Sequence[Candidate]) -> None:
        known, gone = {candidate.found.sources for candidate in asked_for}, list(self.removed)
        for candidate in list(gone_anywhere(self._older)):
            if candidate.found.sources not in known:
                with suppress(MigratorError):
                    gone.append(self._older.read(candidate))
        moves = renamed(self._older, self.added, gone)
        self.pairs |= moves
        self.added = [site for site in self.added if site not in moves]
        self.removed = [site for site in self.removed if site not in moves.values()]
