"""Sites that share files or a pin, and so must be planned together. Usually there is just one."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from msgspec import structs

from migrator.catalog.release import Release
from migrator.effective.cohort import Cohort, HostId, split_hosts
from migrator.effective.site import Site
from migrator.effective.target import Target
from migrator.inventory.host_layers import HostLayers
from migrator.inventory.layer import Definition, Layer, references
from migrator.inventory.tree import Tree
from migrator.values import Frozen


def connected(possessions: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """The indexes, grouped by having something in common, be it through others."""
    leader = list(range(len(possessions)))

    def find(index: int) -> int:
        while leader[index] != index:
            leader[index] = leader[leader[index]]
            index = leader[index]
        return index

    first_owner: dict[Hashable, int] = {}
    for index, things in enumerate(possessions):
        for thing in things:
            leader[find(index)] = find(first_owner.setdefault(thing, index))
    groups: dict[int, list[int]] = {}
    for index in range(len(possessions)):
        groups.setdefault(find(index), []).append(index)
    return list(groups.values())


@lru_cache(maxsize=256)  # the layers of thousands of hosts outlive most steps of an upgrade
def _values_in(layers: HostLayers, name: str) -> set[Frozen]:
    return {Frozen(layer.values[name]) for layer in layers.defining(name)}


class Estate:
    def __init__(self, sites: Sequence[Site]) -> None:
        self.sites = sites
        self.members = [site for site in sites if not site.target.is_bystander]
        """The sites that are migrated. They come first."""
        self.clusters = [site.cluster for site in sites]
        self.tree = self.clusters[0].tree
        self._cohorts: dict[frozenset[str], list[Cohort]] = {}
        self._cohorts_by_site: dict[tuple[int, frozenset[str]], list[Cohort]] = {}
        self._definitions: dict[str, list[Definition]] = {}
        self._written_values: dict[str, set[Frozen]] = {}

    @property
    def targets(self) -> list[Target]:
        return [site.target for site in self.members]

    @property
    def name(self) -> str:
        return ", ".join(target.name for target in self.targets)

    def without_repeats(self) -> "Estate":
        """With each inventory once, as under its most usual wrapper."""
        sites = [site for site in self.sites if not site.is_repeat]
        return self if len(sites) == len(self.sites) else Estate(sites)

    def parts(self) -> list[list[int]]:
        """The numbers of the sites that share files. There are several such lists only where they share a pin."""
        is_tied_by_pin = len(self.members) > 1 and self.members[0].target.bump
        parts = connected([cluster.paths() for cluster in self.clusters]) if is_tied_by_pin else []
        has_members = all(part[0] < len(self.members) for part in parts)
        return parts if parts and has_members else [list(range(len(self.sites)))]

    def reread(self, tree: Tree, release: Release | None = None) -> "Estate":
        return Estate([site.reread(tree, release) for site in self.sites])

    def retargeted(self, release: Release, change: Callable[[Target], Target]) -> "Estate":
        """Read for this release, with the target of each member changed."""
        members = [structs.replace(site, target=change(site.target)) for site in self.members]
        return Estate([*members, *self.sites[len(members) :]]).reread(self.tree, release)

    def cohorts(self, names: Iterable[str]) -> list[Cohort]:
        """All hosts, grouped by these variables and by those that they refer to."""
        if (key := frozenset(names)) not in self._cohorts:
            self._cohorts[key] = [
                cohort for number in range(len(self.sites)) for cohort in self.cohorts_of(number, key)
            ]
        return self._cohorts[key]

    def cohorts_of(self, number: int, names: frozenset[str]) -> list[Cohort]:
        """Those of one site."""
        if (number, names) not in self._cohorts_by_site:
            self._cohorts_by_site[number, names] = list(split_hosts(self.sites[number], number, names))
        return self._cohorts_by_site[number, names]

    def definitions(self, name: str) -> list[Definition]:
        """Every place that defines the variable, once: those that lose and those that no host sees too."""
        if isinstance(name, str) and name not in self.names:
            return []
        if name not in self._definitions:
            own = (layer for cluster in self.clusters for layer in cluster.own.defining(name))
            layers = {layer.key: layer for layer in (*self._other_layers.get(name, ()), *own)}
            self._definitions[name] = [Definition(layer, name) for layer in layers.values()]
        return list(self._definitions[name])

    def written_values(self, name: str) -> Collection[Frozen]:
        """What its definitions say, each value once."""
        if name not in self.names:
            return ()
        if name not in self._written_values:
            values = {Frozen(layer.values[name]) for layer in self._other_layers.get(name, ())}
            own = (cluster.own for cluster in self.clusters if name in cluster.own.hosts_by_name)
            self._written_values[name] = values.union(*(_values_in(layers, name) for layers in own))
        return self._written_values[name]

    @cached_property
    def _other_layers(self) -> dict[str, list[Layer]]:
        found: dict[str, list[Layer]] = {}
        for cluster in self.clusters:
            for layer in (*cluster.shared_layers, *cluster.dormant_layers):
                for name in layer.values:
                    found.setdefault(name, []).append(layer)
        return found

    @cached_property
    def names(self) -> set[str]:
        """Every variable that is defined somewhere."""
        own = (name for cluster in self.clusters for name in cluster.own.hosts_by_name)
        return {name for name in (*self._other_layers, *own) if isinstance(name, str)}

    def locked_files(self) -> list[str]:
        """Those that some host sees, and that could not be opened or that this checkout hides."""
        layers = (layer for cluster in self.clusters for layer in (*cluster.shared_layers, *cluster.own.protected))
        return list(dict.fromkeys(layer.path for layer in layers if layer.is_unread))

    def audiences(self, name: str) -> dict[tuple[str, Any], list[HostId]]:
        """By layer key, the hosts on which that definition of the variable takes effect."""
        found: dict[tuple[str, Any], list[HostId]] = {}
        for cohort in self.cohorts([name]):
            for definition in cohort.definitions(name)[0 if cohort.cluster.merge else -1 :]:
                found.setdefault(definition.layer.key, []).extend(cohort.ids)
        return found

    @cached_property
    def references(self) -> dict[str, set[str]]:
        """For each variable with Jinja in some definition, the names that it may refer to."""
        found: dict[str, set[str]] = {}
        for cluster in self.clusters:
            for table in (cluster.references, references(cluster.dormant_layers)):
                for name, names in table.items():
                    found.setdefault(name, set()).update(names)
        return found

    @cached_property
    def referenced(self) -> frozenset[str]:
        """Every name that some expression may refer to."""
        return frozenset().union(*self.references.values())

    def referrers(self, names: Iterable[str]) -> list[str]:
        wanted = set(names)
        return [name for name, mentioned in self.references.items() if not wanted.isdisjoint(mentioned)]

    def with_referrers(self, names: Iterable[str]) -> set[str]:
        """The names, and the variables that refer to them at any depth."""
        found = set(names)
        while more := set(self.referrers(found)) - found:
            found |= more
        return found
