"""One inventory, resolved: for each host, the layers that it sees by rising precedence."""

import os
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Protocol

from msgspec import Struct

from migrator.errors import FileError
from migrator.inventory.copies import Copies, find_copies
from migrator.inventory.graph import Graph
from migrator.inventory.host_layers import HostLayers
from migrator.inventory.hosts_files import Saved
from migrator.inventory.layer import Layer, Protection, Tier, references
from migrator.inventory.passed import Passed
from migrator.inventory.reader import Reader
from migrator.inventory.sources import Hosts, Sources, is_hidden_folder, read_hosts
from migrator.inventory.tree import Tree
from migrator.inventory.vars_files import VarsFolder, file_layer
from migrator.inventory.wrappers import Doubt, describe


class Playbook(Protocol):
    """What the playbook that will use the inventory adds to it."""

    def groups_added(self, groups: frozenset[str]) -> frozenset[str]:
        """The groups that a host in these joins at run time."""

    def stand_ins(
        self, sources: Sources, hosts: Hosts, groups: Collection[str], names: Collection[str]
    ) -> dict[str, list[str]]:
        """Hosts to assume, with their groups, given the groups and host names that have vars files."""

    def defines(self, name: str) -> bool:
        """Whether the play may give this variable a value of its own."""

    def has_retired(self, name: str) -> bool:
        """Whether only earlier versions of it read this variable."""


class Profile(Struct, eq=False):
    """Hosts in the same groups."""

    groups: frozenset[str]
    hosts: list[str]
    layers: list[Layer]
    """Those below the hosts' own."""
    above: list[Layer]
    """Those of a wrapper, and the extra vars."""


class Cluster:
    def __init__(
        self, sources: Sources, playbook: Playbook, tree: Tree, reader: Reader, earlier: "Cluster | None" = None
    ) -> None:
        """Read the inventory. What did not change since an `earlier` reading is taken from that."""
        self.sources, self.playbook, self.tree, self.reader = sources, playbook, tree, reader
        self.merge = sources.settings.merge_hashes
        self.group_folders = self._folders("group_vars", Tier.GROUP, Tier.PLAYBOOK_GROUP)
        self.host_folders = self._folders("host_vars", Tier.HOST, Tier.PLAYBOOK_HOST)
        changed = tree.changed_since(earlier.tree) if earlier else set()
        copies = earlier.copies if earlier else None  # no edit may turn a copy into a value of its own
        may_assume_otherwise = earlier and earlier.assumed and (tree.moved_from or playbook != earlier.playbook)
        if earlier and (may_assume_otherwise or not changed.isdisjoint(earlier.hosts.files)):
            earlier = None
        self.hosts: Hosts = earlier.hosts if earlier else read_hosts(sources, tree, reader)
        self.assumed: frozenset[str] = earlier.assumed if earlier else self._add_stand_ins()
        self._members: dict[frozenset[str], list[str]] = earlier._members if earlier else self._group_hosts()
        # Hosts files and settings that this checkout hides. They could give any host any value.
        self._hidden = [file_layer(tree, reader, path, Tier.PLAYBOOK_GROUP, "all", 0) for path in self.hosts.hidden]
        self._group_layers: dict[tuple[int, str], list[Layer]] = {}
        self.copies: Copies = copies or self._find_copies()
        if not earlier:
            self.copies.remove_from(self.graph)
        self.own: HostLayers
        if earlier and not self._is_any_for_hosts(changed, earlier):
            self.own = earlier.own
        else:
            self.own = HostLayers(self.graph, self.host_folders)
        self.extra = [self._extra_layer(path, index) for index, path in enumerate(sources.extra_vars)]
        self.passed = Passed(sources.wrappers, self.graph, playbook.groups_added, tree, reader)
        self.profiles = [item for groups, hosts in self._members.items() for item in self._profiles(groups, hosts)]

    @property
    def graph(self) -> Graph:
        return self.hosts.graph

    def _folders(self, kind: str, tier: Tier, playbook_tier: Tier) -> list[tuple[VarsFolder, Tier]]:
        bases = [(base, tier) for base in self.sources.folders()]
        if self.sources.playbook_folder:
            bases.append((self.sources.playbook_folder, playbook_tier))
        # What lies beside a hidden folder is not read, as it would be beside a hosts file.
        hidden = [n for n, path in enumerate(self.sources.inventories) if is_hidden_folder(self.tree.disk, path)]
        numbered = ((n, base, tier) for n, (base, tier) in enumerate(bases) if n not in hidden)
        return [(VarsFolder(self.tree, self.reader, base, kind, n), tier) for n, base, tier in numbered]

    def _is_any_for_hosts(self, paths: set[str], earlier: "Cluster") -> bool:
        if not paths.isdisjoint(earlier.own.paths):
            return True
        linked = (entry.path for folder, _ in self.host_folders for entry in folder.entries.values() if entry.is_link)
        places = {*(folder.path for folder, _ in self.host_folders), *linked} if paths else set()
        starts = tuple(os.path.join(place, "") for place in places)
        return not paths.isdisjoint(places) or any(path.startswith(starts) for path in paths)

    def _add_stand_ins(self) -> frozenset[str]:
        groups = {name for folder, _ in self.group_folders for name in folder.owners()}
        names = {name for folder, _ in self.host_folders for name in folder.owners()}
        stand_ins = self.playbook.stand_ins(self.sources, self.hosts, groups, names)
        for name, member_of in stand_ins.items():
            self.graph.add_host(name, member_of)
        return frozenset(stand_ins)

    def _find_copies(self) -> Copies:
        lists = [path for path, origin in self.hosts.saved.items() if origin is Saved.BY_ANSIBLE]
        if not lists:
            return Copies()
        own = HostLayers(self.graph, self.host_folders).by_host
        shared = [(self._groups_and_layers(groups)[1], hosts) for groups, hosts in self._members.items()]
        seen = ([*layers, *own.get(host, ())] for layers, hosts in shared for host in hosts)
        return find_copies(self.graph, lists, seen, self.merge, self.playbook.has_retired)

    def _group_hosts(self) -> dict[frozenset[str], list[str]]:
        closed: dict[frozenset[str], frozenset[str]] = {}
        members: dict[frozenset[str], list[str]] = {}
        for name, host in self.graph.hosts.items():
            if (direct := frozenset(host.groups)) not in closed:
                closed[direct] = self.graph.with_ancestors(direct)
            members.setdefault(closed[direct], []).append(name)
        return members

    def _extra_layer(self, path: str, index: int) -> Layer:
        real = path if self.tree.disk.gap(path) else os.path.realpath(path)
        layer = file_layer(self.tree, self.reader, real, Tier.EXTRA, "", index)
        if layer.text is None:
            raise FileError(path, "does not exist")
        return layer

    def _profiles(self, declared: frozenset[str], hosts: list[str]) -> list[Profile]:
        groups, layers = self._groups_and_layers(declared)
        layers += self._hidden
        return [Profile(groups, alike, layers, [*passed, *self.extra]) for alike, passed in self.passed.split(hosts)]

    def _groups_and_layers(self, declared: frozenset[str]) -> tuple[frozenset[str], list[Layer]]:
        groups = self.graph.with_ancestors(declared | self.playbook.groups_added(declared))
        order = self.graph.in_order(groups)
        layers = [layer for name in order if name in self.graph.groups for layer in self.graph.groups[name].layers]
        for names in (order[:1], order[1:]):
            for folder, tier in self.group_folders:
                layers += [layer for name in names for layer in self._layers_of(folder, tier, name)]
        return groups, layers

    def _layers_of(self, folder: VarsFolder, tier: Tier, group: str) -> list[Layer]:
        if (key := (folder.source, group)) not in self._group_layers:
            own_tier = {Tier.GROUP: Tier.ALL, Tier.PLAYBOOK_GROUP: Tier.PLAYBOOK_ALL}[tier] if group == "all" else tier
            self._group_layers[key] = folder.layers(group, own_tier, vacant=tier is Tier.GROUP)
        return self._group_layers[key]

    def places_for(self, host: str) -> list[Layer]:
        """A host's own layers, vacant ones too."""
        files = (layer for folder, tier in self.host_folders for layer in folder.layers(host, tier, tier is Tier.HOST))
        return [*self.graph.hosts[host].layers, *files]

    @cached_property
    def profile_of(self) -> dict[str, Profile]:
        return {host: profile for profile in self.profiles for host in profile.hosts}

    @cached_property
    def shared_layers(self) -> list[Layer]:
        """The layers of groups that have hosts, those of the wrapper, and the extra vars."""
        passed = (layer for profile in self.profiles for layer in profile.above if layer.is_from_wrapper)
        below = (layer for profile in self.profiles for layer in profile.layers)
        return [*dict.fromkeys((*below, *passed)), *self.extra]

    @cached_property
    def dormant_layers(self) -> list[Layer]:
        """Variables of groups and hosts that the inventory lacks today. Ansible never opens these files.

        Also those of wrappers that reach no host in this run.
        """
        live = {group for profile in self.profiles for group in profile.groups}
        layers = [layer for name, group in self.graph.groups.items() if name not in live for layer in group.layers]
        for folders, present in ((self.group_folders, live), (self.host_folders, self.graph.hosts)):
            for folder, tier in folders:
                for owner in folder.owners():
                    if owner not in present:
                        try:
                            layers += folder.layers(owner, tier)
                        except FileError:
                            continue
        seen = {layer.key for layer in self.shared_layers} if self.passed.layers else set()
        return layers + [layer for layer in self.passed.layers if layer.key not in seen]

    @cached_property
    def references(self) -> dict[str, set[str]]:
        found = references(self.shared_layers)
        for name, names in self.own.references.items():
            found.setdefault(name, set()).update(names)
        return found

    def layers(self) -> Iterator[Layer]:
        """Every layer that some host sees."""
        yield from self.shared_layers
        for layers in self.own.by_host.values():
            yield from layers

    def paths(self) -> set[str]:
        """The files that the inventory is made of, and those that it would take in if they were made."""
        layers = (*self.shared_layers, *self.own.protected)
        hidden = {layer.path for layer in layers if layer.protection is Protection.HIDDEN}
        shared = (layer.path for layer in self.shared_layers)
        return {*self.hosts.files, *self.own.paths, *shared, *self.passed.paths} - hidden

    @cached_property
    def doubts(self) -> list[Doubt]:
        """What we cannot follow in the wrappers, but for what only sets variables that the play has no use for."""
        return [doubt for doubt in self.passed.doubts if any(map(self.matters, self.set_by(doubt)))]

    def matters(self, layer: Layer | None) -> bool:
        """Whether the play may have a use for one of its variables."""
        if layer is None or layer.is_unread:
            return True
        return any(name in self._used_names or self.playbook.defines(str(name)) for name in layer.values)

    @cached_property
    def _used_names(self) -> set[str]:
        return set[str]().union(*self.references.values())

    def set_by(self, doubt: Doubt) -> Iterator[Layer | None]:
        """What it may set, also through the groups that it fills. None stands for a place that we cannot read."""
        yield from doubt.definitions(self.tree, self.reader)
        for pattern in doubt.groups:
            # An expression such as `{{ ansible_os_family }}` is not there to name a group that has hosts.
            layers = self.dormant_layers if "*" in pattern else (*self.shared_layers, *self.dormant_layers)
            parents = self.graph.with_ancestors([pattern]) - {"all"} if pattern in self.graph.groups else ()
            for layer in layers:
                if layer.is_for_group and (layer.owner in parents or fnmatchcase(layer.owner, pattern)):
                    yield None if layer.is_unread else layer

    def unchecked(self) -> dict[str, str]:
        found = dict(self.hosts.unchecked)
        for layer in (*self.shared_layers, *self.own.protected):
            if layer.is_unread and (gap := self.tree.disk.gap(layer.path)):
                found[layer.path] = gap.reason
            elif reason := self.reader.why_unchecked(layer.protection):
                found[layer.path] = reason
        for parent, place in self.graph.groups["ungrouped"].parents.items():
            if place and parent != "all":
                found[place.path] = "makes `ungrouped` a child of another group, which Ansible may resolve otherwise"
        found |= describe(self.doubts)
        settings = self.sources.settings
        if settings.other_vars_plugins:
            names = ", ".join(settings.other_vars_plugins)
            found[settings.path or "ANSIBLE_VARS_ENABLED"] = f"enables vars plugins that are never run: {names}"
        for folder in self.sources.folders():
            if entry := self.tree.entries(folder).get("vars_plugins"):
                found[entry.path] = "holds vars plugins, which are never run"
        return found
