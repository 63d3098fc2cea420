"""The layers that an inventory's wrappers pass on, and the hosts that each reaches."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from migrator.inventory.graph import Graph
from migrator.inventory.layer import Layer
from migrator.inventory.reader import Reader
from migrator.inventory.selection import members_of, selected_by
from migrator.inventory.tree import Tree
from migrator.inventory.wrappers import CONTROLLER, Block, Doubt, Inclusion, Wrappers, pattern_of


class Passed:
    def __init__(
        self,
        wrappers: Wrappers,
        graph: Graph,
        groups_added: Callable[[frozenset[str]], frozenset[str]],
        tree: Tree,
        reader: Reader,
    ) -> None:
        self._wrappers, self._graph, self._groups_added = wrappers, graph, groups_added
        self._tree, self._reader = tree, reader
        chosen = wrappers.run.layers(tree, reader) if wrappers.run else ()
        self._chosen = [(layer, self._audience(item)) for layer, item in chosen if not self.is_for_controller(item)]

    def is_for_controller(self, task: Inclusion | Doubt | None) -> bool:
        """What a play on the machine that runs Ansible loads is no host's, today or later."""
        return task is not None and task.hosts in CONTROLLER and task.hosts not in self._graph.hosts

    def _audience(self, inclusion: Inclusion | None) -> set[str] | None:
        """None for all hosts."""
        if inclusion is None or inclusion.hosts_block is None:
            return None
        groups = self._with_added_groups if inclusion.sees_added_groups else self._declared_groups
        return set(selected_by(pattern_of(inclusion.hosts_block.value(self._tree)), groups))

    @cached_property
    def _declared_groups(self) -> dict[str, list[str]]:
        return {name: members_of(self._graph, name) for name in self._graph.groups}

    @cached_property
    def _with_added_groups(self) -> dict[str, list[str]]:
        graph, groups = self._graph, {name: list(hosts) for name, hosts in self._declared_groups.items()}
        for host in self._declared_groups["all"]:
            declared = graph.with_ancestors(graph.hosts[host].groups)
            for name in graph.with_ancestors(self._groups_added(declared)) - declared:
                groups.setdefault(name, []).append(host)
        return groups

    def split(self, hosts: list[str]) -> Iterator[tuple[list[str], Sequence[Layer]]]:
        """The hosts by the layers that they see."""
        if all(audience is None for _, audience in self._chosen):
            yield hosts, [layer for layer, _ in self._chosen]
            return
        found: dict[tuple[Layer, ...], list[str]] = {}
        for host in hosts:
            seen = tuple(layer for layer, audience in self._chosen if audience is None or host in audience)
            found.setdefault(seen, []).append(host)
        yield from ((alike, layers) for layers, alike in found.items())

    @cached_property
    def layers(self) -> list[Layer]:
        """Those of every run, once each."""
        runs = (*self._wrappers.runs, *self._wrappers.idle)
        found = (item for run in runs for item in run.layers(self._tree, self._reader))
        return list({layer.key: layer for layer, item in found if not self.is_for_controller(item)}.values())

    @cached_property
    def doubts(self) -> list[Doubt]:
        return [doubt for doubt in self._wrappers.all_doubts() if not self.is_for_controller(doubt)]

    @cached_property
    def patterns(self) -> list[Block]:
        """The `hosts` of the plays that load files for some hosts."""
        inclusions = (item for run in (*self._wrappers.runs, *self._wrappers.idle) for item in run.inclusions)
        blocks = (item.hosts_block for item in inclusions if not self.is_for_controller(item))
        return list(dict.fromkeys(filter(None, blocks)))

    @cached_property
    def paths(self) -> set[str]:
        return {*(layer.path for layer in self.layers), *(block.path for block in self.patterns)}
