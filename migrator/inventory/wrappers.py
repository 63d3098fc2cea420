"""What a wrapper playbook passes to the playbook that it imports. `tracing` finds that out, and this makes layers."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec import Struct

from migrator.errors import FileError
from migrator.inventory.layer import Form, Layer, Tier
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Tree
from migrator.inventory.vars_files import file_layer
from migrator.syntax import document
from migrator.values import Route

CONTROLLER = ("localhost", "127.0.0.1")


class Block(NamedTuple):
    """A value inside a playbook, usually a mapping of variables."""

    path: str
    route: Route

    def value(self, tree: Tree) -> Any:
        value = document.load(self.path, tree.text(self.path) or "")
        try:
            for key in self.route:
                value = value[key]
        except (LookupError, TypeError):  # an edit took out its last variable
            return None
        return value

    def layer(self, tree: Tree) -> Layer:
        values = value if isinstance(value := self.value(tree), dict) else {}
        return Layer(self.path, values, Tier.IMPORT, "", tree.text(self.path), Form.PLAYBOOK, self.route)


def pattern_of(hosts: Any) -> str:
    """A play's `hosts` may be a list."""
    return ",".join(map(str, hosts)) if isinstance(hosts, list) else str(hosts)


class Inclusion(Struct, frozen=True):
    """An `include_vars` task in a play before the import."""

    path: str
    line: int
    files: tuple[str, ...]
    hosts: str
    """The pattern of its play, before any edit."""
    hosts_block: Block | None
    """Where that stands, unless it is `all`."""
    sees_added_groups: bool
    """Whether an earlier import has added the groups that exist only at run time."""
    is_always_run: bool
    """Otherwise `--tags` skips it."""

    def layers(self, tree: Tree, reader: Reader, position: int) -> list[Layer]:
        return [file_layer(tree, reader, path, Tier.INCLUDED, self.hosts, position) for path in self.files]


class Doubt(NamedTuple):
    """A place in a wrapper that may set variables, in a way that we cannot follow."""

    path: str
    line: int
    reason: str
    files: tuple[str, ...] = ()
    """Those that it may load."""
    blocks: tuple[Block, ...] = ()
    names: tuple[str, ...] = ()
    """Variables that it sets to values that we do not know."""
    groups: tuple[str, ...] = ()
    """Those that it may put hosts into. A `*` stands for an expression."""
    is_open: bool = False
    """Whether it may set any variable at all."""
    is_faint: bool = False
    """Whether nothing shows that it sets any. It is listed, but asks for no action."""
    hosts: str = ""
    """The pattern of the hosts that get what it sets. Empty if they may be any."""
    is_always_run: bool = True

    def definitions(self, tree: Tree, reader: Reader) -> Iterator[Layer | None]:
        """What it may set. None stands for a place that we cannot read."""
        if self.is_open:
            yield None
        yield Layer(self.path, dict.fromkeys(self.names), Tier.INCLUDED, "")
        yield from (block.layer(tree) for block in self.blocks)
        layers = []
        for path in self.files:
            with suppress(FileError):  # no file of variables, so it cannot be the one
                layers.append(file_layer(tree, reader, path, Tier.INCLUDED, "", 0))
        if self.files and not layers:
            yield None
        yield from (None if layer.is_unread else layer for layer in layers)


class Run(NamedTuple):
    """One way in which the repository reaches the imported playbook."""

    wrapper: str
    """The innermost playbook from which a run gets all these variables."""
    imported: str
    """The name by which the caller knows the imported playbook."""
    imports: tuple[Block, ...] = ()
    """The `vars` of each `import_playbook` on the way, innermost first."""
    inclusions: tuple[Inclusion, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    has_other_plays: bool = False
    written: str = ""
    """The imported playbook's name or path."""
    all_imported: tuple[str, ...] = ()
    """All such playbooks that a run of the wrapper gets to."""
    folder_of_plays: str | None = None
    beside_plays: tuple[str, ...] = ()
    """The files of the group_vars and host_vars in that folder, which any run of the imported playbook gets."""

    @property
    def has_variables(self) -> bool:
        return bool(self.imports or self.inclusions or self.doubts)

    @property
    def effect(self) -> object:
        """Equal for runs that give every host the same layers."""
        return self.imports, tuple((item.files, item.hosts, item.sees_added_groups) for item in self.inclusions)

    def layers(self, tree: Tree, reader: Reader) -> Iterator[tuple[Layer, Inclusion | None]]:
        """By rising precedence, each with the task that loads it."""
        yield from ((block.layer(tree), None) for block in self.imports)
        for position, item in enumerate(self.inclusions):
            yield from ((layer, item) for layer in item.layers(tree, reader, position))


class Wrappers(Struct, frozen=True):
    """Those of one inventory."""

    runs: tuple[Run, ...] = ()
    """The runs that configure hosts, the most usual first."""
    idle: tuple[Run, ...] = ()
    """The others, such as a reset. Their variables count for no host."""
    doubts: tuple[Doubt, ...] = ()
    """About playbooks for which we have no run."""
    stranded: tuple[Doubt, ...] = ()
    """Variables that only the wrappers' own plays get."""
    playbook_folder: str | None = None
    """That of the imported plays, if it has variables."""
    beside_plays: tuple[str, ...] = ()
    chosen: int = 0
    """The number of the run that the inventory is read for."""

    @property
    def run(self) -> Run | None:
        return self.runs[self.chosen] if self.runs else None

    def distinct(self) -> list[int]:
        """The numbers of the runs that differ in their layers."""
        first: dict[object, int] = {}
        for number, run in enumerate(self.runs):
            first.setdefault(run.effect, number)
        return list(first.values())

    def like_chosen(self) -> list[Run]:
        return [run for run in self.runs if run.effect == self.runs[self.chosen].effect]

    def paths(self) -> set[str]:
        """The files that hold their layers."""
        runs = (*self.runs, *self.idle)
        included = (path for run in runs for item in run.inclusions for path in item.files)
        blocks = [block for run in runs for block in (*run.imports, *(item.hosts_block for item in run.inclusions))]
        return {*included, *self.beside_plays, *(block.path for block in blocks if block)}

    def all_doubts(self) -> list[Doubt]:
        return list(dict.fromkeys([*(doubt for run in self.runs for doubt in run.doubts), *self.doubts]))


def describe(doubts: Iterable[Doubt]) -> dict[str, str]:
    """A reason for each playbook, as for the list of what was not checked."""
    found: dict[str, list[str]] = {}
    for doubt in doubts:
        found.setdefault(doubt.path, []).append(f"line {doubt.line} {doubt.reason}")
    return {path: "; ".join(dict.fromkeys(reasons)) for path, reasons in found.items()}
