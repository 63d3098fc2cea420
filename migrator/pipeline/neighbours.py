"""The inventories that were not asked for, but that read a file which a plan edits."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.errors import MigratorError
from migrator.inventory.gaps import SPARSE
from migrator.inventory.sources import is_hidden_folder
from migrator.paths import ancestors, folder_of, is_within, repository_of
from migrator.plan.findings import Finding, quoted
from migrator.plan.model import Plan
from migrator.project.discovery import SEARCH_DEPTH, VARS_FOLDERS
from migrator.project.hidden import hidden_readers
from migrator.project.targets import Candidate, Project

SEARCH_DEPTH_OUTSIDE_GIT = 1


class Neighbours:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._readers_below = cache(self._find_readers)
        self._hidden_readers = cache(self._find_hidden_readers)

    def findings(self, plan: Plan) -> list[Finding]:
        """One for each that has not joined. An upgrade must not drag along a cluster on another release."""
        return [*(_finding(plan, *item) for item in self._sharing(plan)), *self._of_hidden(plan)]

    def _of_hidden(self, plan: Plan) -> Iterator[Finding]:
        """One that a sparse checkout leaves out cannot join."""
        edited = sorted({edit.old_path for step in plan.steps for edit in step.inventory_edits})
        target = plan.targets[0]
        readers = self._hidden_readers(target.root, target.config_file) if edited else {}
        for path in edited if readers else ():
            for reader in (readers[place] for place in ancestors(path) if place in readers):
                if is_within(reader, target.path):
                    continue  # it is named as one of this inventory's own hidden files
                name = quoted(plan.relative(reader))
                message = f"{name} leads to this file too, but is {SPARSE.cause}, so its hosts were not proved."
                action = f"{SPARSE.action} Then run this again."
                yield Finding("shared-with-other-inventory", ACTION_REQUIRED, message, action, file=path, line=1)

    def _find_hidden_readers(self, root: str, config: str | None) -> dict[str, str]:
        return hidden_readers(self._project.tree.disk, root, self._project.config_for(config or root))

    def to_join(self, plan: Plan) -> list[Candidate]:
        """Those that must be planned along for the edits to be safe.

        Naming one hosts file of a folder is a choice, unless the other would lose a file that is moved.
        """
        others = (
            other
            for other, path in self._sharing(plan)
            if not _is_beside(plan, other) or path in plan.other_names or self._project.selection.joins_rivals
        )
        return [other._replace(is_asked_for=False) for other in (*others, *self._unused_with_references(plan))]

    def _unused_with_references(self, plan: Plan) -> Iterator[Candidate]:
        """Other machines' hosts files beside ours, if their own variables refer to one that changes."""
        changed = {name for change in plan.changes for name in change.variables}
        tree = self._project.tree
        for folder in dict.fromkeys(folder_of(target.path) for target in plan.targets if changed):
            read = {path for cluster in plan.estate.clusters for path in cluster.hosts.files}
            for name, entry in tree.entries(folder).items():
                if name.lower().endswith(".ini") and not entry.is_folder and entry.path not in read:
                    from migrator.editing import jinja

                    with suppress(MigratorError):
                        if not changed.isdisjoint(jinja.variables(tree.text(entry.path) or "")):
                            yield from self._project.candidates_at(os.path.join(folder, name))

    def _sharing(self, plan: Plan) -> Iterator[tuple[Candidate, str]]:
        """Each other inventory, with an edited file that it reads: a moved one, if there is any."""
        paths = {edit.old_path for step in plan.steps for edit in step.inventory_edits}
        edited = sorted(paths, key=lambda path: (path not in plan.other_names, path))
        readers = self._readers_below(*self._surroundings(plan.targets[0].path)) if edited else {}
        through_wrappers = self._project.wrapper_readers(plan.targets[0].path) if edited else {}
        hosts_files = {path for cluster in plan.estate.clusters for path in cluster.hosts.files}
        first_file: dict[str, str] = {}
        for path in edited:
            folders = {folder for place in ancestors(path) for folder in readers.get(place, ())}
            folders.update(through_wrappers.get(path, ()))
            if path in hosts_files and any(self._variables_of(os.path.dirname(path))):
                folders.add(os.path.dirname(path))  # we may have come to it through a link
            for folder in folders:
                first_file.setdefault(folder, path)
        ours = {path for site in plan.estate.sites for path in site.target.sources.inventories}
        for folder, path in sorted(first_file.items()):
            for candidate in self._inventories_in(folder):
                found = candidate.found
                if ours.issuperset(found.sources) or folder_of(found.path) in ours:
                    continue
                if path in hosts_files and not any(
                    is_within(path, os.path.realpath(item)) for item in candidate.inventories
                ):
                    continue
                if not (found.vars_only and self._is_no_cluster(folder, readers)):
                    ours.update(found.sources[-1:])
                    yield candidate, path

    def _is_no_cluster(self, folder: str, readers: dict[str, set[str]]) -> bool:
        """For a folder of variables without hosts: whether they are a playbook's, or only there to be linked to."""
        from migrator.project.playbooks import has_playbook

        tree = self._project.tree
        if has_playbook(tree.disk, folder):
            return True
        for entry in filter(None, map(tree.entries(folder).get, VARS_FOLDERS)):
            for file in tree.walk(entry.path):
                is_linked_to = any(readers.get(place, set()) - {folder} for place in ancestors(file.path))
                if not (is_linked_to and is_within(file.path, folder)):
                    return False
        return True

    def _inventories_in(self, folder: str) -> list[Candidate]:
        try:
            candidates = list(self._project.candidates_at(folder))
        except MigratorError:
            return []
        return [item for item in candidates if folder in (item.found.path, folder_of(item.found.path))]

    def _surroundings(self, path: str) -> tuple[str, int, str | None]:
        """Where to look, how deep, and the configuration file. Outside a repository, only siblings count."""
        folder, config = folder_of(path), self._project.config_for(path).path
        repository = self._project.tree.disk.boundary or repository_of(folder)
        if repository:
            return repository, SEARCH_DEPTH, config
        return os.path.dirname(folder), SEARCH_DEPTH_OUTSIDE_GIT, config

    def _find_readers(self, top: str, depth: int, config: str | None) -> dict[str, set[str]]:
        """For each real hosts file, and file or folder of variables, the inventory folders that lead to it."""
        readers: dict[str, set[str]] = {}
        for folder in (top, *self._project.finder.folders_below(top, depth)) if os.access(top, os.R_OK) else ():
            for place in (*self._variables_of(folder), *self._linked_files(folder)):
                readers.setdefault(place, set()).add(folder)
        for entry in self._project.config_for(config).inventories if config else ():
            if is_hidden_folder(self._project.tree.disk, entry.path):
                continue
            layered = (place for source in entry.sources for place in self._variables_of(folder_of(source)))
            for place in (*map(os.path.realpath, (*entry.extra_vars, *entry.sources)), *layered):
                readers.setdefault(place, set()).add(entry.path)
        for stack in self._project.configured.all_in(self._project.root_of(top), top):
            layered = (place for source in stack.sources for place in self._variables_of(folder_of(source)))
            for place in (*map(os.path.realpath, stack.files), *layered):
                readers.setdefault(place, set()).add(folder_of(stack.main.path))
        return readers

    def _linked_files(self, folder: str) -> Iterator[str]:
        with suppress(MigratorError):
            entries = self._project.tree.entries(folder).values()
            yield from (entry.path for entry in entries if entry.is_link and not entry.is_folder)

    def _variables_of(self, folder: str) -> Iterator[str]:
        tree = self._project.tree
        with suppress(MigratorError):  # a folder that we may not read holds no inventory of this user's
            for entry in filter(None, map(tree.entries(folder).get, VARS_FOLDERS)):
                yield entry.path
                yield from (item.path for item in tree.walk(entry.path) if item.is_link)


def _is_beside(plan: Plan, other: Candidate) -> bool:
    return any(folder_of(other.found.path) == folder_of(target.path) for target in plan.targets)


def _finding(plan: Plan, other: Candidate, path: str) -> Finding:
    name = plan.relative(other.found.path)
    theirs, ours = other.entry.pin if other.entry else None, plan.targets[0].pin
    if plan.destination and theirs and ours and theirs.release != ours.release:
        raise MigratorError(
            f"{path} is shared with {name}, which is on Kubespray {theirs.release}, not {ours.release}."
            " Give each its own copy of the file"
        )
    level: Level = WARNING if _is_beside(plan, other) else ACTION_REQUIRED
    message = f"{quoted(name)} reads this file too, but the edit was not proved on its hosts."
    action = "Name both inventories in one run, which plans them together."
    return Finding("shared-with-other-inventory", level, message, action, file=path, line=1)
