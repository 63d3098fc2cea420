"""Find the repository's playbooks that import Kubespray's, and the inventories that each is for."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import TYPE_CHECKING

from migrator.catalog.rollout import CONFIGURING_PLAYBOOKS, CONFIGURING_ROLES
from migrator.errors import FileError
from migrator.inventory.settings import read_settings
from migrator.inventory.sources import Sources
from migrator.inventory.tree import Disk
from migrator.inventory.wrappers import Doubt, Run, Wrappers
from migrator.paths import ancestors, folder_of, is_within
from migrator.project.checkout import is_upstreams
from migrator.project.discovery import NEVER_SEARCHED, SEARCH_DEPTH, Finder, Found
from migrator.project.imports import PLAYBOOKS, Kubespray
from migrator.regex import Regex

if TYPE_CHECKING:
    from migrator.inventory.tracing import Trace

_SIGNS_OF_A_WRAPPER = ("import_playbook", "kubespray.kubernetes.", *CONFIGURING_ROLES)
# Of a virtual environment, an installed collection, another repository and a Helm chart.
_SIGNS_OF_OTHER_FILES = {"pyvenv.cfg", "MANIFEST.json", ".git", "Chart.yaml"}
# A wrapper in one of these is not what deploys the cluster.
PASSED_OVER = {*NEVER_SEARCHED, "docs", "example", "examples", "molecule", "tests"}
# The current folder may be someone's home.
_DEPTH_OUTSIDE_GIT = 2
_WORD = Regex(r"[^\W_]+")
# An inventory with such a name says nothing about a playbook with it.
_COMMON_NAMES = {
    *(name.replace("_", " ") for name in PLAYBOOKS),
    *("ansible", "hosts", "inventory", "k8s", "kubernetes", "kubespray", "main", "playbooks", "site", "upgrade", "yml"),
}


class WrapperFinder:
    """For the inventories below one folder, which is searched once."""

    def __init__(self, finder: Finder, disk: Disk, top: str) -> None:
        self._finder, self._disk, self._top = finder, disk, top
        self._kubespray = Kubespray(disk, top)
        self._trace = cache(self._traced)
        self._project_of = cache(self._project_around)
        self._files_by_owner = cache(self._by_name)
        self._settings_of = cache(self._nearest_settings)

    def find(
        self, inventory: str, sources: Sources, named: Sequence[str] | None = None, exclude: Sequence[str] = ()
    ) -> Wrappers:
        """`named` has the playbooks that the inventory is run with, if someone has said so. Otherwise all that are for
        it count, but for those in a place that a pattern excludes.
        """
        if named is None and not self.has_variables:
            return Wrappers()
        folders = set(sources.folders())
        folder = folders.pop() if len(folders) == 1 else None
        paths = map(os.path.realpath, named) if named is not None else self._for(inventory, exclude)
        traces = [self._trace(path, folder if self._needs_folder(path, folder) else None) for path in paths]
        runs = list(dict.fromkeys(self._narrowed(run, inventory) for trace in traces for run in trace.runs))
        configuring = sorted((run for run in runs if run.imported in CONFIGURING_PLAYBOOKS), key=_usualness)
        with_folder = next((run for run in configuring if run.beside_plays), None)
        return Wrappers(
            tuple(configuring) if any(run.has_variables for run in configuring) else (),
            tuple(run for run in runs if run.imported not in CONFIGURING_PLAYBOOKS and run.has_variables),
            tuple(dict.fromkeys(doubt for trace in traces for doubt in trace.doubts)),
            tuple(dict.fromkeys(place for trace in traces for place in trace.stranded)),
            with_folder.folder_of_plays if with_folder else None,
            with_folder.beside_plays if with_folder else (),
        )

    def _traced(self, path: str, inventory_folder: str | None) -> "Trace":
        from migrator.inventory.tracing import Trace

        trace = Trace(self._disk, self._kubespray, self._top, inventory_folder, self._roles_path(path))
        try:
            _follow(trace, path)
        except FileError as error:
            trace.imported.clear()  # they may still run on their own
            if "kubespray" in self._disk.text_or_empty(path).lower():
                reason = f"cannot be followed, since the file {error.cause}"
                trace.doubts.append(Doubt(error.path, error.line or 1, reason, is_open=True))
        return trace

    def _roles_path(self, playbook: str) -> Sequence[str]:
        with suppress(FileError):  # an inventory that this ansible.cfg is for says what is wrong with it
            if folder := self._settings_of(os.path.dirname(playbook)):
                return read_settings(self._disk, os.path.join(folder, "ansible.cfg"), None).roles_path
        return ()

    def _needs_folder(self, path: str, folder: str | None) -> bool:
        """Whether the playbook comes to something else for an inventory in this folder."""
        trace = self._trace(path, None)
        files = {path, *trace.imported, *(doubt.path for run in trace.runs for doubt in run.doubts)}
        folders = {*map(os.path.dirname, files), *(run.folder_of_plays for run in trace.runs if run.beside_plays)}
        return folder in folders or any("inventory_dir" in self._disk.text_or_empty(file) for file in files)

    def _narrowed(self, run: Run, inventory: str) -> Run:
        """Of the files that fit `vars/{{ env }}.yml`, those that are named after other inventories are theirs."""
        project = self._project_of(run.wrapper)
        doubts = []
        for doubt in run.doubts:
            by_name = self._files_by_owner(doubt.files, project)
            files = (file for name in ("", *sorted(_names_of(inventory, project))) for file in by_name.get(name, ()))
            doubts.append(doubt._replace(files=tuple(dict.fromkeys(files))) if len(doubt.files) > 1 else doubt)
        return run._replace(doubts=tuple(doubts))

    def _by_name(self, paths: Sequence[str], project: str) -> dict[str, list[str]]:
        """By the name of the inventory that each has in its path. Those with none have an empty name."""
        found: dict[str, list[str]] = {}
        for path in paths:
            names = _phrases(os.path.relpath(path, project)) & self._names_below.get(project, set())
            longest = [name for name in names if not any(name != other and name in _phrases(other) for other in names)]
            for name in longest or [""]:
                found.setdefault(name, []).append(path)
        return found

    @cached_property
    def _wrappers(self) -> list[str]:
        """One that another imports is taken to be run only through that one."""
        is_repository = self._disk.boundary or os.path.exists(os.path.join(self._top, ".git"))
        depth = SEARCH_DEPTH if is_repository else _DEPTH_OUTSIDE_GIT
        traces = {path: self._trace(path, None) for path in self._playbooks(self._top, depth)}
        imported = {path for trace in traces.values() for path in trace.imported}
        return [path for path, trace in traces.items() if path not in imported and (trace.runs or trace.doubts)]

    @cached_property
    def has_variables(self) -> bool:
        """Whether any wrapper has variables. Without, it does not matter whose they are."""
        return any(self._trace(path, None).has_variables for path in self._wrappers)

    def _playbooks(self, folder: str, depth: int) -> Iterator[str]:
        try:
            entries = self._disk.entries(folder)
        except FileError:
            return
        if folder != self._top and not _SIGNS_OF_OTHER_FILES.isdisjoint(entries):
            return
        for name, entry in sorted(entries.items()):
            if entry.is_link or name.startswith("."):
                continue
            if entry.is_folder:
                if depth and name not in PASSED_OVER and not is_upstreams(folder, name):
                    yield from self._playbooks(entry.path, depth - 1)
            elif name.endswith((".yml", ".yaml")) and not is_upstreams(folder, name):
                text = self._disk.text_or_empty(entry.path)
                if any(sign in text for sign in _SIGNS_OF_A_WRAPPER):
                    from migrator.project.playbooks import is_playbook

                    yield from [entry.path] if is_playbook(text) else []

    @cached_property
    def inventories(self) -> list[Found]:
        try:
            return self._finder.find(self._top)
        except FileError:
            return []

    @cached_property
    def _names_below(self) -> dict[str, set[str]]:
        """For each folder that holds inventories at any depth, their names."""
        found: dict[str, set[str]] = {}
        for path in (item.path for item in self.inventories):
            for place in ancestors(folder_of(path), self._top):
                found.setdefault(place, set()).update(_names_of(path, place))
        return found

    def _project_around(self, wrapper: str) -> str:
        """The nearest folder that holds an inventory too."""
        places = ancestors(os.path.dirname(wrapper), self._top)
        return next((place for place in places if place in self._names_below), self._top)

    def _nearest_settings(self, folder: str) -> str | None:
        return next((place for place in ancestors(folder, self._top) if self._has_settings(place)), None)

    def _has_settings(self, folder: str) -> bool:
        return "ansible.cfg" in self._disk.entries(folder)

    @cached_property
    def _by_owner(self) -> dict[tuple[str, str], list[str]]:
        """Wrappers by their project, and by the inventory's name in their path. Those for all have an empty name."""
        found: dict[tuple[str, str], list[str]] = {}
        for wrapper in self._wrappers:
            project = self._project_of(wrapper)
            for name in self._by_name([wrapper], project):
                found.setdefault((project, name), []).append(wrapper)
        return found

    def _for(self, path: str, exclude: Sequence[str]) -> list[str]:
        folder, found = folder_of(path), set[str]()
        for project in ancestors(folder, self._top):
            for name in ("", *_names_of(path, project)):
                found.update(self._by_owner.get((project, name), ()))
        found = {wrapper for wrapper in found if not self._is_apart(wrapper, folder)}
        return sorted(wrapper for wrapper in found if not self._is_excluded(wrapper, exclude))

    def _is_excluded(self, wrapper: str, patterns: Sequence[str]) -> bool:
        return any(fnmatchcase(place, pattern) for pattern in patterns for place in ancestors(wrapper, self._top))

    def _is_apart(self, wrapper: str, folder: str) -> bool:
        """Whether the two lie in projects side by side, each with an ansible.cfg."""
        theirs, ours = self._settings_of(os.path.dirname(wrapper)), self._settings_of(folder)
        return bool(theirs and ours and not is_within(folder, theirs) and not is_within(wrapper, ours))


def _follow(trace: "Trace", path: str) -> None:
    try:
        trace.follow(path)
    except (ValueError, RecursionError):  # a NUL in a path; blocks within blocks, in file after file
        raise FileError(path, "names a path that cannot exist, or nests too deep") from None


def _usualness(run: Run) -> tuple[int, bool]:
    return CONFIGURING_PLAYBOOKS.index(run.imported), not run.has_variables


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _names_of(inventory: str, project: str) -> set[str]:
    """What a playbook's path may call it: the name of its hosts file, or of a folder on the way from the project."""
    path = inventory if os.path.isdir(inventory) else os.path.splitext(inventory)[0]
    return {" ".join(_words(part)) for part in os.path.relpath(path, project).split(os.sep)} - {"", *_COMMON_NAMES}


def _phrases(text: str) -> set[str]:
    words = _words(text)
    return {" ".join(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)}
