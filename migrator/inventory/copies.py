"""ansible-inventory prints what the vars files hold along with the hosts. In a saved list these are only copies.

They must neither outrank the files nor live on after an edit, so they are told from the generator's own values and
set aside.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct, field

from migrator.inventory.graph import Graph
from migrator.inventory.layer import Layer, LayerKey, resolve


class Copies(Struct):
    names: dict[LayerKey, set[str]] = field(default_factory=dict)
    stale: dict[str, Layer] = field(default_factory=dict)
    """The variables whose saved value no file has today, each with a place in the list."""

    def add(self, layer: Layer, name: str, is_stale: bool = False) -> None:
        self.names.setdefault(layer.key, set()).add(name)
        if is_stale:
            self.stale.setdefault(name, layer)

    def remove_from(self, graph: Graph) -> None:
        for layer in _inline_layers(graph) if self.names else ():
            if names := self.names.get(layer.key):
                layer.values = {name: value for name, value in layer.values.items() if name not in names}


def find_copies(
    graph: Graph,
    lists: Sequence[str],
    layers_of_hosts: Iterable[Sequence[Layer]],
    merge: bool,
    is_retired: Callable[[str], bool],
) -> Copies:
    """`layers_of_hosts` has all that each host sees, by rising precedence.

    A name that `is_retired` and that no file has is taken to be from before the upgrade that removed it.
    """
    copies = Copies()
    # Only --export prints variables of groups, and then a host has none but its own.
    exports = {layer.path for group in graph.groups.values() for layer in group.layers}
    flattened: dict[tuple[str, tuple[Layer, ...]], list[Layer]] = {}
    done: set[Layer] = set()
    for layers in layers_of_hosts:
        real = [layer for layer in layers if layer.values and layer.path not in lists]
        for saved in [layer for layer in layers if layer.path in lists and layer not in done]:
            done.add(saved)
            for name in saved.values:
                files = tuple(layer for layer in real if name in layer.values)
                if any((layer.owner, layer.is_for_host) == (saved.owner, saved.is_for_host) for layer in files):
                    copies.add(saved, name)  # the file has the last word, whoever set this
                elif files and saved.is_for_host and saved.path not in exports:
                    flattened.setdefault((name, files), []).append(saved)
                elif is_retired(name):
                    copies.add(saved, name, is_stale=not files)
    for (name, files), saved_layers in flattened.items():
        _sort_out(copies, name, files, saved_layers, merge)
    for group in graph.groups.values():  # no host sees these
        for layer in group.layers:
            if layer.path in lists and layer not in done:
                copies.names[layer.key] = set(layer.values)
    return copies


def _sort_out(copies: Copies, name: str, files: Sequence[Layer], saved: Sequence[Layer], merge: bool) -> None:
    """These hosts get the variable from the same files, so their copies are all alike. Other values are their own."""
    found = [(layer, layer.values[name]) for layer in files]
    present = {_printed(value) for _, value in found} | {_printed(resolve(found, merge))}
    printed = [_printed(layer.values[name]) for layer in saved]
    is_stale = present.isdisjoint(printed)
    if is_stale:
        value, count = Counter(printed).most_common(1)[0]
        present = {value} if count > 1 or len(saved) == 1 else set()
    is_comparable = not any(layer.protection for layer in files)
    for layer, value in zip(saved, printed, strict=True):
        if value in present:
            copies.add(layer, name, is_stale and is_comparable)


def _printed(value: Any) -> str:
    """Equal for a value and its way through JSON, which has no dates and only text for keys."""
    if isinstance(value, dict):
        return repr(sorted((str(key).lower(), _printed(item)) for key, item in value.items()))
    if isinstance(value, list | tuple):
        return repr([_printed(item) for item in value])
    return value.isoformat() if hasattr(value, "isoformat") else str(getattr(value, "ciphertext", value))


def _inline_layers(graph: Graph) -> Iterator[Layer]:
    for group in graph.groups.values():
        yield from group.layers
    for host in graph.hosts.values():
        yield from host.layers
