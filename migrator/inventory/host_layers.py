"""The layers that belong to single hosts, indexed by host and by variable."""

from collections.abc import Hashable, Iterator
from functools import cached_property

from migrator.inventory.graph import Graph
from migrator.inventory.layer import Layer, Tier, references
from migrator.inventory.vars_files import VarsFolder
from migrator.values import frozen


class HostLayers:
    """There can be thousands, so they outlive edits to other files."""

    def __init__(self, graph: Graph, folders: list[tuple[VarsFolder, Tier]]) -> None:
        self.by_host: dict[str, list[Layer]] = {}
        self.hosts_by_name: dict[str, list[str]] = {}
        folders = [(folder, tier) for folder, tier in folders if not folder.is_empty]
        for name, host in graph.hosts.items():
            layers = [*host.layers, *(layer for folder, tier in folders for layer in folder.layers(name, tier))]
            if layers:
                self.by_host[name] = layers
                for variable in {variable for layer in layers for variable in layer.values}:
                    self.hosts_by_name.setdefault(variable, []).append(name)
        self.paths = {layer.path for layers in self.by_host.values() for layer in layers}
        self.protected = [layer for layers in self.by_host.values() for layer in layers if layer.protection]
        self._hosts = graph.hosts
        self._alike: dict[frozenset[str], list[list[str]]] = {}

    def defining(self, name: str) -> Iterator[Layer]:
        return (
            layer for host in self.hosts_by_name.get(name, ()) for layer in self.by_host[host] if name in layer.values
        )

    def alike(self, names: frozenset[str]) -> list[list[str]]:
        """Each set of two or more hosts that are in the same groups, and give these variables the same own values."""
        names = names.intersection(self.hosts_by_name)
        if names not in self._alike:
            kinds: dict[Hashable, list[str]] = {}
            for host in dict.fromkeys(host for name in sorted(names) for host in self.hosts_by_name[name]):
                layers = tuple(_likeness(layer, names) for layer in self.by_host[host])
                kinds.setdefault((frozenset(self._hosts[host].groups), layers), []).append(host)
            self._alike[names] = [hosts for hosts in kinds.values() if len(hosts) > 1]
        return self._alike[names]

    @cached_property
    def references(self) -> dict[str, set[str]]:
        return references(layer for layers in self.by_host.values() for layer in layers)


def _likeness(layer: Layer, names: frozenset[str]) -> Hashable:
    values = tuple((name, frozen(layer.values[name])) for name in names if name in layer.values)
    return layer.tier, layer.source, layer.form, layer.protection, values
