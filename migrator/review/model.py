"""What a comparison finds. Every value in it is masked already, though views must still keep its text inert."""

from typing import Any

from msgspec import Struct, field

from migrator.effective.disruptions import Disruption


class Value(Struct, frozen=True):
    """One side of a difference."""

    data: Any = None
    """What JSON can hold, with text for keys. None is null if `is_set`."""
    is_set: bool = True
    is_default: bool = False
    """Whether Kubespray gives it, and not the inventory."""
    is_known: bool = True
    """False if only the play knows it. `data` is then as written, or None for a default that Kubespray computes."""


UNSET = Value(is_set=False)


class Place(Struct, frozen=True):
    file: str
    """From the root of its side, as `Target.relative` gives it."""
    line: int
    is_older: bool = False
    """Whether it is on the `before` side, because the other has no definition."""


class Difference(Struct, frozen=True):
    variable: str
    key: tuple[str, ...]
    """The way to an entry of a mapping. Empty for the whole variable."""
    hosts: tuple[str, ...]
    before: Value
    after: Value
    place: Place | None = None
    """Of the definition that wins. None where both sides are Kubespray's defaults."""
    is_secret: bool = False
    """Whether a secret changed. A side that is secret as a whole holds the mask, and may look like the other."""
    through: tuple[str, ...] = ()
    """Where its own text stayed, the variables that it refers to and that changed."""
    note: str = ""
    """A sentence on what we cannot tell about it. It holds no value."""
    disruption: Disruption | None = None
    is_incidental: bool = False
    """Whether it is a default that changes nothing that runs, as `note` explains. Views may fold these away."""

    @property
    def is_disruptive(self) -> bool:
        return self.disruption is not None


class HostSet(Struct, frozen=True):
    """Hosts and the differences that exactly these have. A host may be in several sets."""

    hosts: tuple[str, ...]
    label: str
    """Such as `all hosts`, a group's name or a role. Empty if only their names describe them."""
    differences: list[Difference]


class GroupChange(Struct, frozen=True):
    """Of two readings, hosts that were added or removed count too. Of two clusters, a group that only one has."""

    group: str
    joined: tuple[str, ...] = ()
    """Of two clusters, its hosts in the other one."""
    left: tuple[str, ...] = ()
    """Of two clusters, its hosts in the first one."""


class Comparison(Struct, frozen=True):
    """Of one inventory at two times, or of two clusters."""

    host_sets: list[HostSet] = field(default_factory=list)
    """The widest first. In each, disruptive differences come first, and defaults and incidental ones last."""
    groups: list[GroupChange] = field(default_factory=list)
    hosts_added: list[str] = field(default_factory=list)
    hosts_removed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Of two clusters, the variables that differ only as names and addresses do."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what was not compared, and why. Every view must show them."""

    @property
    def differences(self) -> list[Difference]:
        return [difference for host_set in self.host_sets for difference in host_set.differences]

    @property
    def is_empty(self) -> bool:
        return not (self.host_sets or self.groups or self.hosts_added or self.hosts_removed)
