"""From the command line and the configuration file to the clusters to work on."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from migrator.catalog import kubernetes
from migrator.effective.target import Target
from migrator.errors import MigratorError, UsageError
from migrator.inventory.reader import Reader
from migrator.inventory.settings import AnsibleSettings, find_settings
from migrator.inventory.sources import Sources, is_hidden_folder
from migrator.inventory.tree import Disk, Tree
from migrator.paths import ancestors, folder_of, is_within, repository_of
from migrator.project import checkout
from migrator.project.config import FILE_NAME, Config, ConfiguredInventory, read_config
from migrator.project.configured import ConfiguredSources
from migrator.project.discovery import Finder, Found
from migrator.project.entries import entry_for
from migrator.project.hidden import hidden_settings, hidden_wrappers
from migrator.project.installation import InstallationFinder
from migrator.project.releases import ReleaseFinder
from migrator.project.selection import Selection
from migrator.project.surroundings import search_top
from migrator.project.wrappers import WrapperFinder
from migrator.secrets import mask_lines

if TYPE_CHECKING:
    from migrator.project.stacks import Stack


class Candidate(NamedTuple):
    found: Found
    config: Config
    entry: ConfiguredInventory | None
    is_asked_for: bool = True
    """False for one that joins because it shares a file. What options say of a cluster is not said of it."""
    is_layered: bool = False
    """Whether it was named with -i."""
    stack: "Stack | None" = None
    """The sources in Ansible's configuration, if it is among them."""
    has_given_lists: bool = False
    """Whether it was named by its path, and the saved lists of its hosts with -i."""

    @property
    def inventories(self) -> tuple[str, ...]:
        return self.stack.sources if self.stack else self.found.sources


class Project:
    def __init__(
        self,
        selection: Selection,
        disk: Disk | None = None,
        reader: Reader | None = None,
        environ: Mapping[str, str] = os.environ,
    ) -> None:
        """Projects that share a `reader` parse equal texts once."""
        self.selection = selection
        self.tree = Tree(disk or Disk(selection.untrusted_root))
        self.reader = reader or Reader(selection.passwords)
        self.finder = Finder(self.tree, self.reader)
        self._read_config = cache(lambda path: read_config(path, self.tree.disk))
        self._environ = None if selection.untrusted_root else environ
        settings_near = cache(lambda folder: self._settings(Found(folder, (folder,)), []))
        self.configured = ConfiguredSources(
            self.tree, self.reader, self.finder, self._environ, settings_near, selection.checkout
        )
        self.releases = ReleaseFinder(selection, self.tree, self.reader)
        self._installations = InstallationFinder(self.tree.disk, self.releases.pin_finder, selection.checkout)
        self._wrapper_finders = cache(lambda top: WrapperFinder(self.finder, self.tree.disk, top))
        self._wrapper_readers = cache(self._find_wrapper_readers)

    def wrappers_around(self, path: str) -> WrapperFinder:
        return self._wrapper_finders(search_top(self.tree.disk, folder_of(path), self.root_of(path)))

    def root_of(self, path: str) -> str:
        return self.tree.disk.boundary or repository_of(folder_of(path)) or os.path.realpath(os.getcwd())

    def wrapper_readers(self, path: str) -> dict[str, set[str]]:
        """For each file that a wrapper near this inventory passes on, the folders of the inventories that get it."""
        return self._wrapper_readers(self.wrappers_around(path), self.config_for(path).path)

    def _find_wrapper_readers(self, finder: WrapperFinder, config: str | None) -> dict[str, set[str]]:
        is_named = config and any(entry.playbooks for entry in self._read_config(config).inventories)
        readers: dict[str, set[str]] = {}
        for found in finder.inventories if is_named or finder.has_variables else ():
            with suppress(MigratorError):  # another inventory's broken configuration is no failure of this run
                entry = entry_for(found, self.config_for(found.path))
                for file in finder.find(found.path, Sources(found.sources), entry.playbooks if entry else None).paths():
                    readers.setdefault(file, set()).add(folder_of(found.path))
        return readers

    def config_for(self, path: str) -> Config:
        folder = folder_of(path)
        places = ancestors(folder, self.tree.disk.boundary or repository_of(folder))
        files = (os.path.join(place, FILE_NAME) for place in places)
        file = next((file for file in files if os.path.isfile(file) and not self.tree.disk.gap(file)), None)
        return self._read_config(file) if file else Config()

    @cached_property
    def candidates(self) -> list[Candidate]:
        selection = self.selection
        found = [
            candidate for path in selection.paths for candidate in self.candidates_at(_absolute(path), is_named=True)
        ]
        given = tuple(map(_absolute, selection.inventories))
        if given and len(found) == 1 and (completed := self.finder.with_lists(found[0].found, given)):
            found = [found[0]._replace(found=completed, has_given_lists=True)]
        elif given:
            found.append(self._given(given))
        elif not selection.paths:
            found = list(self.candidates_at(os.path.realpath(os.getcwd())))
        if not found:
            where = ", ".join(selection.paths) or "the current folder"
            raise UsageError(f"no Kubespray inventory found in {where}: name a hosts file or a folder with group_vars")
        return list({candidate.found.sources: candidate for candidate in found}.values())

    def _given(self, sources: tuple[str, ...]) -> Candidate:
        """`-i`, which reads what Ansible would, except that a folder whose hosts it would miss is searched."""
        found = self.finder.layered(sources)
        searched = self.finder.in_folder(found.path, True) if len(sources) == 1 and os.path.isdir(found.path) else []
        if len(searched) == 1:
            ignores = self._settings(found, []).ignores
            if (
                searched[0].vars_only
                or searched[0].saved
                or all(ignores(os.path.basename(path)) for path in searched[0].sources)
            ):
                found = searched[0]
        config = self.config_for(found.path)
        return Candidate(found, config, entry_for(found, config), is_layered=True)

    def candidates_at(self, path: str, is_named: bool = False) -> Iterator[Candidate]:
        """The configured inventories at or below a path, then those that a search adds."""
        config = self.config_for(path)
        entries = [entry for entry in config.inventories if is_within(entry.path, path)]
        entries = [entry for entry in entries if not is_hidden_folder(self.tree.disk, entry.path)]
        for entry in entries:
            if entry.sources:
                yield Candidate(self.finder.layered(entry.sources)._replace(path=entry.path), config, entry)
            else:
                yield from self._searched(entry.path, config, is_named and entry.path == path)
        settled = {folder_of(place) for entry in entries for place in (entry.path, *entry.sources)}
        for candidate in self._searched(path, config, is_named):
            found = candidate.found
            places = ancestors(found.path, path) if found.path != path else ()
            is_excluded = any(fnmatchcase(place, pattern) for place in places for pattern in config.exclude)
            if not is_excluded and folder_of(found.path) not in settled:
                yield candidate

    def _searched(self, path: str, config: Config, is_named: bool) -> Iterator[Candidate]:
        """What a search finds, as Ansible's configuration layers it. A layer that `is_named` keeps its name."""
        for found, stack in self.configured.arranged(self.finder.find(path), path, self.root_of, is_named):
            if not stack or folder_of(stack.main.path) == folder_of(path):
                yield Candidate(found, config, entry_for(found, config), stack=stack)
                continue
            own_config = config if is_within(stack.main.path, path) else self.config_for(stack.main.path)
            entry = entry_for(stack.main, own_config) or entry_for(found, own_config)
            if not (entry and entry.sources):
                yield Candidate(found, own_config, entry, stack=stack)
            elif is_named:  # our own configuration overrides Ansible's
                yield Candidate(self.finder.layered(entry.sources)._replace(path=entry.path), own_config, entry)

    def _settings(self, found: Found, checkouts: list[str]) -> AnsibleSettings:
        folder = folder_of(found.sources[0])
        near = [*ancestors(folder, self.root_of(found.path)), folder, *checkouts]
        if (boundary := self.tree.disk.boundary) and is_within(os.getcwd(), boundary):
            near.insert(0, os.getcwd())
        return find_settings(self.tree.disk, near, self._environ)

    def _sources(self, candidate: Candidate, checkouts: list[str]) -> Sources:
        found, entry = candidate.found, candidate.entry
        given = tuple(map(_absolute, self.selection.extra_vars)) if candidate.is_asked_for else ()
        extra_vars = given or (entry.extra_vars if entry else ())
        playbooks = checkout.playbook_vars(checkouts[0]) if checkouts else None
        if playbooks == folder_of(found.sources[0]):
            playbooks = None
        settings, stack = self._settings(found, checkouts), candidate.stack
        sources = Sources(
            candidate.inventories, extra_vars, settings, playbooks, found.vars_only, saved_lists=found.saved
        )
        sources = sources._replace(assumes_dedicated_etcd=self.selection.assumes_dedicated_etcd)
        if not stack:
            return sources
        if not stack.settings.is_inventory_from_environment:  # plays start where that file is
            sources = sources._replace(settings=stack.settings)
        return sources._replace(own_folder=folder_of(stack.main.path), not_read=stack.not_read)

    def _arguments(self, candidate: Candidate) -> tuple[tuple[str, ...], ...]:
        """Paths start from the current folder, where the command is going to be pasted."""
        selection, found = self.selection, candidate.found

        def near(path: str) -> str:
            relative = os.path.relpath(path, selection.untrusted_root or os.path.realpath(os.getcwd()))
            return f"./{relative}" if relative.startswith("-") else relative

        options = tuple(word for source in selection.inventories for word in ("-i", source))
        arguments: list[tuple[str, ...]] = [(near(found.path),)]
        if candidate.is_layered:
            arguments = [options]
        elif candidate.has_given_lists:
            arguments = [(near(found.path), *options)]
        arguments += [("-e", f"@{path}") for path in selection.extra_vars]
        for password in selection.passwords:  # a pipe will be gone by then
            arguments.append(("--vault-password-file", "YOUR-PASSWORD-FILE" if password.is_pipe else password.name))
        if selection.checkout and not selection.is_checkout_for_samples:
            arguments.append(("--kubespray", selection.checkout))
        return tuple(arguments)

    def target(self, candidate: Candidate) -> Target:
        found, config, entry = candidate.found, candidate.config, candidate.entry
        root = self.root_of(found.path)
        evidence = self.releases.evidence(found, root, config, entry)
        folder = evidence.checkouts[0] if evidence.checkouts else None
        ours = frozenset(setting.variable for setting in kubernetes.settings())
        tuning = config.tuning.overridden_by(entry.tuning) if entry else config.tuning
        given_version = self.selection.kube_version if candidate.is_asked_for else None
        target = Target(
            path=found.path,
            root=root,
            sources=self._sources(candidate, evidence.checkouts),
            bump=self.selection.bump,
            checkout=folder,
            is_checkout_outdated=folder in evidence.outdated_checkouts,
            checkout_reads=checkout.reads(folder, ours) if folder else frozenset(),
            command=mask_lines([entry.command])[0] if entry and entry.command else None,
            after=entry.after if entry else None,
            tuning=tuning,
            kube_version=given_version or tuning.kube_version,
            acknowledged=(*config.acknowledged, *(entry.acknowledged if entry else ())),
            is_asked_for=candidate.is_asked_for,
            rival_hosts_files=found.rivals,
            unused_hosts_files=found.unused,
            config_file=config.path,
            config_entry=entry.position if entry and entry.pin else None,
            arguments=self._arguments(candidate),
        )
        named = entry.playbooks if entry else None
        wrappers = self.wrappers_around(found.path).find(found.path, target.sources, named, config.exclude)
        target = target._replace(sources=target.sources.run_with(wrappers))
        hidden = hidden_settings(self.tree.disk, target)
        hidden += hidden_wrappers(self.tree.disk, target) if named is None else ()
        target = target._replace(sources=target.sources._replace(hidden_settings=hidden))
        target = self.releases.added_to(target, evidence, found, config, entry)
        if not (candidate.is_layered or (entry and entry.sources)):
            target = target._replace(remarks=(*target.remarks, *self.configured.remarks(found, candidate.stack, root)))
        return target._replace(installation=self._installations.find(target, config))


def _absolute(path: str) -> str:
    if not os.path.exists(path):
        gap = Disk().gap(os.path.abspath(path))
        raise UsageError(f"{path} is {gap.reason}" if gap else f"{path} does not exist")
    return os.path.realpath(path) if os.path.isdir(path) else os.path.join(folder_of(path), os.path.basename(path))
