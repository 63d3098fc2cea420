"""The sources that `inventory` in one ansible.cfg lists, as the cluster that they make together."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, NODE, is_in
from migrator.errors import FileError
from migrator.inventory.reader import Reader
from migrator.inventory.settings import AnsibleSettings
from migrator.inventory.sources import Sources, files_in, read_hosts
from migrator.inventory.tree import Tree
from migrator.paths import folder_of
from migrator.project.discovery import VARS_FOLDERS, Finder, Found

_VARIABLE = re.compile(r"\$\{?(\w+)\}?")


class Stack(NamedTuple):
    """One cluster's configured sources."""

    main: Found
    """The inventory that it is known by. The others are its layers."""
    settings: AnsibleSettings
    sources: tuple[str, ...]
    files: frozenset[str]
    """The sources, and the hosts files in those that are folders."""
    not_read: tuple[tuple[str, str], ...]
    has_hosts: bool
    """Whether some are seen to be in Kubespray's groups."""
    others: tuple[str, ...] = ()
    """The whole clusters that the same setting lists."""
    assumed: str = ""
    """NAME=VALUE of a variable in the paths that is not set, if that makes the setting name this inventory."""

    @property
    def is_plain(self) -> bool:
        """Whether it is just what a search finds."""
        return self.sources == self.main.sources and not self.not_read and not self.others


class _Member(NamedTuple):
    """One source, read alone."""

    source: str
    control_plane: frozenset[str] = frozenset()
    has_workers: bool = False
    has_hosts: bool = False
    may_have_hosts: bool = False


class StackBuilder:
    def __init__(self, settings: AnsibleSettings, tree: Tree, reader: Reader, finder: Finder) -> None:
        self._settings, self._tree, self._reader, self._finder = settings, tree, reader, finder
        self._not_read: dict[str, str] = {}

    def stacks(self) -> list[Stack]:
        """One, unless the setting lists several whole clusters, which nobody means to run as one."""
        if chosen := list(self._for_each_value()):
            return chosen
        sources = [source for written in self._settings.inventory for source in self._resolved(written)]
        members = [self._member(source) for source in sources]
        wholes: list[_Member] = []
        for member in members:
            is_whole = member.control_plane and member.has_workers
            if is_whole and all(member.control_plane.isdisjoint(other.control_plane) for other in wholes):
                wholes.append(member)
        if len(wholes) > 1:
            return [self._apart(whole, wholes, members) for whole in wholes]
        if len(sources) == 1 and list(self._not_read) == sources:
            return []  # a hosts file that is yet to be generated, and nothing else
        present = [member for member in reversed(members) if self._may_be_main(member.source)]
        if not present:
            return []
        main = max(present, key=lambda item: (bool(item.control_plane), item.has_hosts, item.may_have_hosts))
        return [self._stack(main, members)]

    def _for_each_value(self) -> Iterator[Stack]:
        """`common,inventory/$CLUSTER/hosts.ini` gives the layer to whichever inventory the variable chooses."""
        listed = self._settings.inventory
        open_paths = [path for path in listed if not os.path.isabs(path)]
        names = {name for path in open_paths for name in _VARIABLE.findall(path)}
        if len(names) != 1 or len(listed) < 2 or any(path.startswith("~") or "\0" in path for path in open_paths):
            return
        start = os.path.dirname(self._settings.path or "")
        (name,) = names
        for value in self._values_for(start, open_paths[0]):
            paths = {path: os.path.abspath(os.path.join(start, _VARIABLE.sub(value, path))) for path in open_paths}
            chosen = paths[open_paths[0]]
            if chosen in listed or not self._tree.disk.allows(chosen) or not os.path.exists(chosen):
                continue
            settings = structs.replace(self._settings, inventory=tuple(paths.get(path, path) for path in listed))
            for stack in StackBuilder(settings, self._tree, self._reader, self._finder).stacks():
                home = folder_of(stack.main.path)
                if home in map(folder_of, paths.values()) and self._finder.in_folder(home):
                    yield stack._replace(assumed=f"{name}={value}")

    def _values_for(self, start: str, path: str) -> list[str]:
        """Those with which the path's first variable names a file or folder that exists."""
        before, _, after = _VARIABLE.split(path)[:3]
        folder, prefix = os.path.split(os.path.join(start, before))
        if not self._tree.disk.allows(folder):
            return []
        suffix = after.partition(os.sep)[0]
        pattern = re.compile(rf"{re.escape(prefix)}(\w[\w.-]*){re.escape(suffix)}")
        matches = map(pattern.fullmatch, sorted(self._tree.entries(os.path.realpath(folder))))
        return [match[1] for match in matches if match]

    def _may_be_main(self, source: str) -> bool:
        """A missing file may, where it is yet to be generated: in a folder without other hosts."""
        if source not in self._not_read:
            return True
        folder = folder_of(source)
        here = self._finder.in_folder(folder, is_named=True)
        return os.path.isdir(folder) and not any(self._finder.has_cluster_hosts(*found.sources) for found in here)

    def _apart(self, whole: _Member, wholes: list[_Member], members: list[_Member]) -> Stack:
        others = [other.source for other in wholes if other is not whole]
        their_folders = set(map(folder_of, others)) - {folder_of(whole.source)}
        ours = [item for item in members if item.source not in others and folder_of(item.source) not in their_folders]
        return self._stack(whole, ours)._replace(others=tuple(others))

    def _stack(self, main: _Member, members: list[_Member]) -> Stack:
        sources = tuple(member.source for member in members)
        files = frozenset([*sources, *(file for source in sources for file in self._files_in(source))])
        found = self._found(main.source)
        found = found._replace(
            rivals=tuple(path for path in found.rivals if path not in files),
            unused=tuple(path for path in found.unused if path not in files),
            vars_only=not any(member.has_hosts or member.may_have_hosts for member in members) and found.vars_only,
        )
        return Stack(found, self._settings, sources, files, tuple(self._not_read.items()), main.has_hosts)

    def _resolved(self, written: str) -> list[str]:
        if not os.path.isabs(written):
            self._not_read[written] = "its path has a `~` or a variable whose value is not known here"
            return []
        if not self._tree.disk.allows(written) or not self._tree.disk.allows(folder_of(written)):
            self._not_read[written] = "it lies outside the repository"
            return []
        if os.path.isdir(written):
            return self._in_place_of(os.path.realpath(written))
        source = os.path.join(folder_of(written), os.path.basename(written))
        if not os.path.exists(source):  # Ansible warns, and still reads the variables beside it
            hint = " (only `;` starts a comment after a value)" if "#" in written else ""
            self._not_read[source] = f"it does not exist{hint}"
        return [source]

    def _in_place_of(self, folder: str) -> list[str]:
        """A folder stands for its hosts files, unless it has more than a search finds."""
        below = [found for place in self._finder.folders_below(folder) for found in self._finder.in_folder(place)]
        if any(name in self._tree.entries(folder_of(found.path)) for found in below for name in VARS_FOLDERS):
            return []  # a folder of inventories, whose variables Ansible would miss: people choose one with -i
        here = self._finder.in_folder(folder, is_named=True)
        if len(here) > 1 or sum(bool(self._member(found.sources[0]).control_plane) for found in below) > 1:
            return []
        if not here or here[0].vars_only:
            return [folder]
        read, known = set(self._files_in(folder)), here[0].sources
        # Before 2.19 Ansible skips the .ini files of a folder. As with -i, we take it that they are meant.
        skipped = [source for source in known if source not in read]
        return list(known) if read.issubset((*known, *here[0].saved)) else [*skipped, folder]

    def _files_in(self, source: str) -> list[str]:
        if not os.path.isdir(source):
            return []
        direct = self._tree.entries(source)
        files = files_in(source, self._settings, self._tree)
        return [os.path.join(source, name) if name in direct else path for name, path in files]

    def _member(self, source: str) -> _Member:
        try:
            hosts = read_hosts(Sources((source,), settings=self._settings), self._tree, self._reader)
        except FileError:  # which is reported once the cluster is read
            return _Member(source, may_have_hosts=True)
        by_groups: dict[frozenset[str], list[str]] = {}
        for name, host in hosts.graph.hosts.items():
            by_groups.setdefault(frozenset(host.groups), []).append(name)
        control_plane: set[str] = set()
        live: set[str] = set()
        for groups, names in by_groups.items():
            all_groups = hosts.graph.with_ancestors(groups)
            live.update(all_groups)
            if is_in(all_groups, CONTROL_PLANE):
                control_plane.update(names)
        return _Member(source, frozenset(control_plane), is_in(live, NODE), is_in(live, CLUSTER), hosts.incomplete)

    def _found(self, source: str) -> Found:
        """As a search has it, if that finds it."""
        folder = folder_of(source)
        here = self._finder.in_folder(folder, is_named=True)
        for found in here:
            if source == folder or source in found.sources:
                return found
        has_other_hosts = any(not found.vars_only for found in here)
        is_empty = source == folder and not self._files_in(folder)
        return Found(source if has_other_hosts else folder, (source,), vars_only=is_empty)
