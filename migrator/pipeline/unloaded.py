"""Findings about files of variables that a play may be given with -e, and that we were not."""

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from msgspec import structs

from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.errors import MigratorError
from migrator.inventory.layer import Layer
from migrator.paths import folder_of
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.plan.model import Kind, Plan, Step
from migrator.project.surroundings import search_top
from migrator.project.targets import Project
from migrator.project.unloaded.finder import Extras, Unloaded, UnloadedFinder

_MOST_NAMES, _MOST_PLACES = 4, 3


class UnloadedFiles:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._finder = cache(lambda top: UnloadedFinder(project, top))

    def added_to(self, plan: Plan, work: Callable[[Estate], Plan]) -> Plan:
        """`work` made the plan. It is tried with the files that scripts pass, to see what they would change."""
        if any(step.story.variables for step in plan.steps):
            steps = [step.with_findings(list(self._given_inline(step))) for step in plan.steps]
            plan = structs.replace(plan, steps=steps)
        found = [self._of(site) for site in plan.estate.members]
        if not any(extras.unloaded for extras in found):
            return plan
        trial = _with_passed_files(plan, found, work)
        warnings, steps = [], list(plan.steps)
        for number, (site, extras) in enumerate(zip(plan.estate.members, found, strict=True)):
            for file in extras.unloaded:
                warnings.append(replace(self._warning(site, file, extras), cluster=number))
                for index, step in enumerate(steps if file.passed_at else ()):
                    if harm := _harm(file.layer, step, trial.get((step.kind, step.release))):
                        steps[index] = step.with_findings(
                            [replace(_required_action(site, file, *harm), cluster=number)]
                        )
        return structs.replace(plan, steps=steps, general_findings=[*plan.general_findings, *warnings])

    def that_may_set(self, name: str, site: Site) -> dict[str, str]:
        """Each with the reason why it was left out."""
        found = {}
        for file in self._of(site).unloaded:
            if name in file.layer.values or file.layer.is_unread:
                how = _passed_by(site, file) if file.passed_at else "This would win if your plays get it with `-e`"
                found[site.target.relative(file.layer.path)] = f"{how}, but it is not among the `extra_vars`"
        return found

    def _given_inline(self, step: Step) -> Iterator[Finding]:
        """Where a script overrides what the step was asked to set or unset."""
        action = "Take it out of that command, or change it there too."
        for number, site in enumerate(step.after.members):
            for name in step.story.variables:
                message = f"This passes `{name}` with `-e`, which outranks the inventory."
                finding = Finding("extra-vars-not-edited", ACTION_REQUIRED, message, action, (name,), cluster=number)
                for path, line in self._finder_for(site).places_passing(name, site):
                    yield replace(finding, file=path, line=line)

    def _of(self, site: Site) -> Extras:
        return self._finder_for(site).of(site)

    def _finder_for(self, site: Site) -> UnloadedFinder:
        return self._finder(search_top(self._project.tree.disk, folder_of(site.target.path), site.target.root))

    def _warning(self, site: Site, file: Unloaded, extras: Extras) -> Finding:
        from migrator.project.unloaded.entry import lines_to_add, place_of

        names = tuple(name for name in file.layer.values if isinstance(name, str))
        # Edits that go to a listed file which no play gets have no effect, so what is certain is kept apart.
        doubtful = {item.layer.path for item in extras.unloaded if not item.passed_at}
        paths = [path for path in extras.in_order if not (file.passed_at and path in doubtful)]
        where, lines = lines_to_add(place_of(self._project, site.target), site.target, paths)
        if site.target.is_asked_for and self._project.selection.extra_vars:
            option = shlex.quote("@" + os.path.relpath(file.layer.path))
            where, lines = f"give this command {quoted('-e ' + option)} too", ""
        if file.passed_at:
            message = f"{_passed_by(site, file)}, but it is not among the inventory's `extra_vars`."
            action = f"To have it checked and edited, {where}"
        else:
            message = f"This sets {_some(names)}, but nothing that we can see loads it, so it was left out."
            action = f"If it is not used, delete it or acknowledge this. If your plays get it with `-e`, {where}"
        if lines and not file.passed_at and len(paths) > 1:
            action += ", with only the files that they get, in their order"
        action += ":" if lines else "."
        line = file.layer.line(*names[:1])
        return Finding("extra-vars-not-listed", WARNING, message, action, names, file.layer.path, line, by_hand=lines)


def _required_action(site: Site, file: Unloaded, harm: str, names: tuple[str, ...]) -> Finding:
    message = f"{_passed_by(site, file)}, so it outranks the inventory. {harm}"
    action = "List it under `extra_vars` and run this again, so that it is edited and proved too."
    line = file.layer.line(*names[:1])
    return Finding("extra-vars-not-edited", ACTION_REQUIRED, message, action, names, file.layer.path, line)


def _with_passed_files(
    plan: Plan, found: Sequence[Extras], work: Callable[[Estate], Plan]
) -> dict[tuple[Kind, Release | None], Step]:
    """The steps that the plan would have."""
    if not plan.steps or not any(file.passed_at for extras in found for file in extras.unloaded):
        return {}
    sites = list(plan.estate.sites)
    try:
        for number, extras in enumerate(found):
            site, passed = sites[number], (file.layer.path for file in extras.unloaded if file.passed_at)
            sources = site.target.sources._replace(extra_vars=(*site.target.sources.extra_vars, *passed))
            target = site.target._replace(sources=sources)
            sites[number] = Site.read(target, site.release, site.cluster.tree, site.cluster.reader)
        return {(step.kind, step.release): step for step in work(Estate(sites)).steps}
    except MigratorError:
        return {}  # the run that lists the files says what is wrong with them


def _harm(layer: Layer, step: Step, trial: Step | None) -> tuple[str, tuple[str, ...]] | None:
    """What it does to a step to leave the file out, and the variables in it that do so."""
    actions = [finding for finding in trial.actions if finding.file == layer.path] if trial else []
    if layer.is_unread:
        return ("It cannot be read, and could hide our edit.", ()) if actions else None
    edits = [change for change in trial.changes if layer.path in change.files] if trial else []
    needed = {name for change in edits for name in change.variables}
    needed.update(name for finding in actions for name in finding.variables)
    names = tuple(name for name in layer.values if name in needed)
    if names and step.kind is Kind.UPGRADE:
        return f"It sets {_some(names)}, which must change for Kubespray {step.release}.", names
    changed = {name for change in step.changes if not change.is_cleanup for name in change.variables}
    names = tuple(name for name in layer.values if name in needed or name in changed)
    return (f"It sets {_some(names)}, which hides our edit.", names) if names else None


def _passed_by(site: Site, file: Unloaded) -> str:
    places = [f"{site.target.relative(path)}:{line}" for path, line in file.passed_at]
    more = " and more" if len(places) > _MOST_PLACES else ""
    return f"This is passed with `-e` at {all_quoted(places[:_MOST_PLACES])}{more}"


def _some(names: Sequence[str]) -> str:
    return all_quoted(names[:_MOST_NAMES]) + (" and more" if len(names) > _MOST_NAMES else "")
