"""Groups, hosts and the variables written beside them, gathered from one or more hosts files."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, field

from migrator import limits
from migrator.errors import FileError
from migrator.inventory import host_patterns
from migrator.inventory.layer import Form, Layer, Protection, Tier
from migrator.regex import Regex
from migrator.syntax.document import hidden_space
from migrator.values import Route

_INVALID_IN_NAME = Regex(r"^\d|\W")


class Place(NamedTuple):
    """A spot in a hosts file."""

    path: str
    text: str
    form: Form
    route: Route
    protection: Protection | None

    def layer(self, values: dict[str, object], tier: Tier, owner: str) -> Layer:
        return Layer(self.path, values, tier, owner, self.text, self.form, self.route, protection=self.protection)

    def line(self) -> int:
        return self.layer({}, Tier.INLINE_ALL, "").line()

    def error(self, cause: str) -> FileError:
        return FileError(self.path, cause + hidden_space(self.text), self.line())


class Group(Struct):
    parents: dict[str, Place | None] = field(default_factory=dict)
    layers: list[Layer] = field(default_factory=list)
    priority: int = 1
    places: list[Place] = field(default_factory=list)
    """Everywhere that the hosts files spell its name."""
    hosts: list[str] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    """These two are in the order of the hosts files, and may repeat a name."""


class Host(Struct):
    groups: set[str] = field(default_factory=set)
    layers: list[Layer] = field(default_factory=list)


class Graph:
    def __init__(self, forces_valid_names: bool = False) -> None:
        self.forces_valid_names = forces_valid_names
        self.respelled: dict[str, Place] = {}
        """The group names that Ansible changes, as written, each with its first place."""
        self.groups = {"all": Group(), "ungrouped": Group()}
        self.hosts: dict[str, Host] = {}
        self._depths: dict[str, int] = {"all": 0}
        self._nodes = 0

    def name_for(self, written: str) -> str:
        """What Ansible calls a group, which depends on `force_valid_group_names`."""
        return _INVALID_IN_NAME.sub("_", written) if self.forces_valid_names else written

    def add_group(self, written: str, place: Place | None = None) -> str:
        """Returns the name that it goes by. One without a place is our own assumption, and keeps its name."""
        name = self.name_for(written) if place else written
        group = self.groups.setdefault(name, Group())
        if place:
            group.places.append(place)
            if name != written:
                self.respelled.setdefault(written, place)
        return name

    def add_child(self, parent: str, child: str, place: Place | None = None) -> None:
        self.groups[child].parents[parent] = place
        self.groups[parent].children.append(child)
        self._depths = {"all": 0}

    def add_hosts(self, pattern: str, group: str, values: dict[str, object], place: Place) -> None:
        try:
            names, port = host_patterns.expand(pattern)
        except ValueError as error:
            raise place.error(str(error)) from None
        self._nodes += len(names) * (1 + len(values))
        if self._nodes > limits.NODES:
            raise place.error(f"holds more than the limit of {limits.NODES:,} nodes once host ranges are expanded")
        for name in names:
            is_new = name not in self.hosts
            host = self.add_host(name, [group])
            own = values
            if values and name in self.groups:  # Ansible looks a name up among the groups first
                self.set_group_values(name, values, place)
                own = {}
            if port and is_new:
                own = {"ansible_port": port, **own}
            if own:
                host.layers.append(place.layer(own, Tier.INLINE_HOST, name))
        self.check_size(place)

    def check_size(self, place: Place) -> None:
        if len(self.hosts) > limits.HOSTS:
            raise place.error(host_patterns.TOO_MANY_HOSTS)

    def set_host_values(self, name: str, values: dict[str, object], place: Place) -> None:
        if values and name in self.groups:
            self.set_group_values(name, values, place)
        elif values:
            self.hosts[name].layers.append(place.layer(values, Tier.INLINE_HOST, name))

    def add_host(self, name: str, groups: Iterable[str]) -> Host:
        host = self.hosts.get(name) or self.hosts.setdefault(name, Host())
        for group in groups:
            host.groups.add(group)
            if group in self.groups:
                self.groups[group].hosts.append(name)
        return host

    def set_group_values(self, name: str, values: dict[str, object], place: Place) -> None:
        group = self.groups[name]
        if "ansible_group_priority" in values:
            values = dict(values)
            try:
                group.priority = int(values.pop("ansible_group_priority"))  # type: ignore[call-overload]
            except (TypeError, ValueError, OverflowError):
                raise place.error("ansible_group_priority must be a whole number") from None
        group.layers.append(place.layer(values, Tier.INLINE_ALL if name == "all" else Tier.INLINE_GROUP, name))

    def check(self) -> None:
        """Reject cycles and endless chains of groups. Call it once all files are read."""
        for place in self.groups["all"].parents.values():
            if place:
                raise place.error("the groups form a cycle: `all` cannot be a child")
        for name in self.groups:
            self.depth(name)

    def depth(self, name: str, below: tuple[str, ...] = ()) -> int:
        """The longest path from `all`."""
        if name not in self._depths:
            depth, path = 1, (*below, name)
            for parent, place in self.groups.get(name, Group()).parents.items():
                if place and parent in path:
                    raise place.error(f"the groups form a cycle: {' > '.join((parent, *path[::-1]))}")
                if len(path) <= limits.NESTING:
                    depth = max(depth, self.depth(parent, path) + 1)
                if place and max(depth, len(path)) > limits.NESTING:
                    raise place.error(f"groups are nested deeper than the limit of {limits.NESTING} levels")
            self._depths[name] = depth
        return self._depths[name]

    def with_ancestors(self, names: Iterable[str]) -> frozenset[str]:
        found, pending = {"all"}, list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending.extend(self.groups[name].parents if name in self.groups else ())
        return frozenset(found - {"ungrouped"} if found - {"all", "ungrouped"} else found | {"ungrouped"})

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Groups by rising precedence."""
        return sorted(names, key=lambda name: (self.depth(name), self.groups.get(name, Group()).priority, name))
