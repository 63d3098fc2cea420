"""The one way from inventories to finished plans."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct, field, structs

from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.errors import MigratorError
from migrator.inventory.wrappers import Wrappers
from migrator.pipeline.acknowledging import acknowledge
from migrator.pipeline.bookkeeping import Ledger
from migrator.pipeline.neighbours import Neighbours
from migrator.pipeline.opening import gather, read_site
from migrator.pipeline.unloaded import UnloadedFiles
from migrator.plan.model import Plan
from migrator.project.targets import Candidate, Project

if TYPE_CHECKING:
    from migrator.pins.moving import Mover

Item = TypeVar("Item", Candidate, Site, Estate, Plan)
Result = TypeVar("Result")
Work = Callable[[Estate], Plan]


class Failure(Struct, frozen=True):
    paths: Sequence[str]
    """Of the inventories that it stops."""
    error: MigratorError


def _silently(items: Sequence[Any], doing: str) -> Iterable[Any]:
    return items


class Pipeline(Struct, dict=True):
    """An inventory that fails is added to `failures`, and the others go on."""

    project: Project
    candidates: Sequence[Candidate]
    progress: Callable[[Sequence[Any], str], Iterable[Any]] = _silently
    changelog: str | None = None
    moves_release: Callable[[Plan], bool] = lambda plan: True
    """Whether the plan should move the release that the configuration file records."""
    is_read_after_edits: bool = False
    failures: list[Failure] = field(default_factory=list)
    read_already: Sequence[Site] = ()
    """Sites to work on besides the candidates."""

    def __post_init__(self) -> None:
        self._neighbours = Neighbours(self.project)
        self.unloaded = UnloadedFiles(self.project)
        self._ledger = Ledger(self.project.tree, self.changelog)
        self._mover: Mover | None = None
        if self.project.selection.bump:
            from migrator.pins import moving

            self._mover = moving.Mover(self.project)

    @contextmanager
    def recording_failure_of(self, item: Candidate | Site | Estate | Plan) -> Iterator[None]:
        try:
            yield
        except MigratorError as error:
            self.failures.append(Failure(_paths_of(item), error))

    def each(self, items: Sequence[Item], doing: str, task: Callable[[Item], Result]) -> Iterator[Result]:
        """The results of the task, for the items on which it succeeds."""
        for item in self.progress(items, doing):
            with self.recording_failure_of(item):
                yield task(item)

    @cached_property
    def _asked_for(self) -> list[Site]:
        return [*self.read_already, *self.each(self.candidates, "Reading", partial(read_site, self.project))]

    def _readable(self, neighbours: Sequence[Candidate]) -> Iterator[Site]:
        """One that cannot be read is no failure of this run. It does not join, and the plan says so."""
        for candidate in neighbours:
            with suppress(MigratorError):
                yield read_site(self.project, candidate)

    def sites(self) -> list[Site]:
        return [site for estate in gather(self._asked_for) for site in estate.sites]

    def plans(self, work: Work) -> Iterator[Plan]:
        """Each plan's bookkeeping builds on the plans that were `delivered` before it is drawn."""
        return self.each(self._planned(work), "Finishing", partial(self._finished, work))

    def delivered(self, plan: Plan) -> None:
        self._ledger.delivered(plan)
        if self._mover:
            self._mover.delivered()

    def _planned(self, work: Work) -> list[Plan]:
        """Any other inventory that reads a file or runs from a pin that a plan edits joins in, and all starts again."""
        sites, tried = self._asked_for, {candidate.found.sources for candidate in self.candidates}
        edited: set[str] = set()
        while True:
            earlier_failures = len(self.failures)
            estates = gather(sites, self._mover.shared_by, edited) if self._mover else gather(sites, edited=edited)
            plans, shared = self._planned_apart(list(estates), work)
            if shared - edited:
                del self.failures[earlier_failures:]
                edited |= shared
                continue
            others = {other.found.sources: other for plan in plans for other in self._to_join(plan)}
            if not (joining := [other for sources, other in others.items() if sources not in tried]):
                return plans
            del self.failures[earlier_failures:]
            tried.update(others)
            sites = [*sites, *self._readable(joining)]

    def _planned_apart(self, estates: Sequence[Estate], work: Work) -> tuple[list[Plan], set[str]]:
        """Also the edited files of wrappers that estates share. If there are any, the plans are of no use."""
        shared, edited = _shared_wrapper_files(estates), set[str]()

        def plan_unless_tied(estate: Estate) -> Plan:
            if shared[estate] & edited:
                return Plan(estate)
            plan = plan_with_wrappers(work, estate)
            if shared[estate]:
                edited.update(shared[estate] & {edit.old_path for step in plan.steps for edit in step.inventory_edits})
            return plan

        return list(self.each(estates, "Planning", plan_unless_tied)), edited

    def _to_join(self, plan: Plan) -> list[Candidate]:
        return [*self._neighbours.to_join(plan), *(self._mover.to_join(plan) if self._mover else ())]

    def _finished(self, work: Work, plan: Plan) -> Plan:
        plan = self.unloaded.added_to(plan, partial(plan_with_wrappers, work))
        plan = self._mover.added_to(plan) if self._mover and plan.targets[0].bump else plan
        if any(finding.remedy for finding in plan.findings):
            from migrator.pipeline.remedies import with_commands

            plan = with_commands(plan)
        findings = [*plan.general_findings, *self._neighbours.findings(plan)]
        plan = acknowledge(
            structs.replace(plan, general_findings=findings, is_read_after_edits=self.is_read_after_edits)
        )
        return self._ledger.added_to(plan, self.moves_release(plan))


def _shared_wrapper_files(estates: Sequence[Estate]) -> dict[Estate, set[str]]:
    """For each estate, the files of wrappers that it has in common with another."""
    passed = {path for estate in estates for cluster in estate.clusters for path in cluster.passed.paths}
    read = {
        estate: {path for cluster in estate.clusters if passed for path in cluster.paths() & passed}
        for estate in estates
    }
    readers = Counter(path for paths in read.values() for path in paths)
    return {estate: {path for path in paths if readers[path] > 1} for estate, paths in read.items()}


def plan_with_wrappers(work: Work, estate: Estate) -> Plan:
    if all(site.target.sources.wrappers == Wrappers() for site in estate.members):
        return work(estate)
    from migrator.pipeline.wrappers import plan_under_each

    return plan_under_each(work, estate)


def _paths_of(item: Candidate | Site | Estate | Plan) -> list[str]:
    if isinstance(item, Candidate):
        return [item.found.path]
    targets = [item.target] if isinstance(item, Site) else item.targets
    return [target.path for target in targets]
