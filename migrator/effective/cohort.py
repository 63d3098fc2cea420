"""Hosts that get the same, as far as some variables go."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from migrator.catalog.playbook import is_kubespray_host
from migrator.effective.site import Site
from migrator.errors import FileError
from migrator.inventory.cluster import Cluster, Profile
from migrator.inventory.expansion import Unknown
from migrator.inventory.layer import Definition, Layer, resolve
from migrator.inventory.templating import Expander
from migrator.limits import LimitExceeded
from migrator.values import MISSING

HostId = tuple[int, str]
"""The site's number in the estate, and the host's name."""


class Cohort(Struct, eq=False, dict=True):
    """Hosts in the same groups that share every definition of some variables, and so are resolved once."""

    site: Site
    number: int
    groups: frozenset[str]
    hosts: Sequence[str]
    layers: Sequence[Layer]
    names: frozenset[str]
    defining: Sequence[Layer] | None = None
    """If given, only these of the layers can have one of the names."""
    _definitions: dict[str, list[Definition]] = field(default_factory=dict)

    @property
    def cluster(self) -> Cluster:
        return self.site.cluster

    @property
    def ids(self) -> list[HostId]:
        return [(self.number, host) for host in self.hosts]

    @property
    def is_assumed(self) -> bool:
        return self.hosts[0] in self.cluster.assumed

    def definitions(self, name: str) -> list[Definition]:
        """By rising precedence."""
        if name not in self._definitions:
            if name not in self.names:
                raise LookupError(f"these hosts were not grouped by {name}")
            layers = self.layers if self.defining is None else self.defining
            self._definitions[name] = [Definition(layer, name) for layer in layers if name in layer.values]
        return self._definitions[name]

    def winner(self, name: str) -> Definition | None:
        return found[-1] if (found := self.definitions(name)) else None

    def value(self, name: str) -> Any:
        """As written, or MISSING."""
        if not (found := self.definitions(name)):
            return MISSING
        if len(found) == 1 or not self.cluster.merge:
            return found[-1].value
        return resolve([(item.layer, item.value) for item in found], merge=True)

    def expanded(self, name: str) -> Any:
        """With its Jinja expanded. The parts that cannot be are Unknown."""
        return self._expander.variable(name)

    def file_text(self, path: str) -> str:
        """Of a file that a variable points to."""
        return self.cluster.tree.text(path) or ""

    def expand(self, value: Any) -> Any:
        return self._expander.expand(value)

    def effective(self, name: str) -> Any:
        """The expanded value, else Kubespray's literal default, else MISSING."""
        value = self.expanded(name)
        return self.site.default(name) if value is MISSING else value

    def evaluate(self, template: str, variable: Callable[[str], Any]) -> Any:
        """One of our own templates, with the variables that the function gives."""
        return self._expander.evaluate(template, variable)

    def _from_play(self, name: str) -> Any:
        """What a variable that the inventory does not set comes to in an expression."""
        if not self.cluster.playbook.defines(name):
            return MISSING
        # Without a pin the release is a guess, and other machines never run Kubespray's roles.
        default = self.site.default(name) if self.site.target.pin and is_kubespray_host(self.groups) else MISSING
        return Unknown(is_set=False) if default is MISSING else default

    @cached_property
    def _expander(self) -> Expander:
        return Expander(self.value, self._from_play, {"group_names": sorted(self.groups - {"all"})}, self._blame)

    def expander_with_defaults(self, host: str) -> Expander:
        """For one of the hosts, with the release's defaults even where that is assumed."""

        def from_play(name: str) -> Any:
            default = self.site.default(name)
            return self._from_play(name) if default is MISSING else default

        magic = {"group_names": sorted(self.groups - {"all"}), "inventory_hostname": host}
        return Expander(self.value, from_play, magic, self._blame)

    def _blame(self, name: str, error: LimitExceeded) -> FileError:
        found = self.winner(name) if name else None
        if not found:
            return FileError(self.cluster.sources.inventories[0], str(error))
        return FileError(found.layer.path, f"{name} {error}", found.line)


def with_references(cluster: Cluster, names: frozenset[str]) -> frozenset[str]:
    """These variables, and those that they refer to at any depth."""
    if cluster.references.keys().isdisjoint(names):
        return names
    closure, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) not in closure:
            closure.add(name)
            pending.extend(cluster.references.get(name, ()))
    return frozenset(closure)


def split_hosts(site: Site, number: int, names: frozenset[str], without: Collection[str] = ()) -> Iterator[Cohort]:
    """Group a site's hosts by these variables, and by those that they refer to.

    Of the hosts that define one themselves, those in `without` are left out.
    """
    cluster = site.cluster
    names = with_references(cluster, names)
    special = set(cluster.assumed).union(*(cluster.own.hosts_by_name.get(name, ()) for name in names))
    for profile in cluster.profiles:
        if plain := [host for host in profile.hosts if host not in special] if special else profile.hosts:
            yield Cohort(site, number, profile.groups, plain, [*profile.layers, *profile.above], names)
        if len(plain) < len(profile.hosts):
            alone = [host for host in profile.hosts if host in special and host not in without]
            yield from each_alone(site, number, profile, alone, names)


def each_alone(site: Site, number: int, profile: Profile, hosts: Sequence[str], names: frozenset[str]) -> list[Cohort]:
    """A cohort for each of these hosts. The names must include those that they refer to."""
    defining = [layer for layer in profile.layers if not layer.values.keys().isdisjoint(names)]
    cohorts = []
    for host in hosts:
        upper = [*site.cluster.own.by_host.get(host, ()), *profile.above]
        cohorts.append(Cohort(site, number, profile.groups, [host], profile.layers + upper, names, defining + upper))
    return cohorts
