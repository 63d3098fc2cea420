"""What the data files about values hold. Each file names its sources."""

from typing import Any, Literal

from msgspec import field

from migrator.catalog.files import read_data
from migrator.catalog.rules import ACTION_REQUIRED, Level
from migrator.catalog.spans import SpanText
from migrator.syntax.schema import Strict

Kind = Literal["text", "number", "boolean", "list", "mapping", "nothing"]
Unit = Literal["number", "whole number", "quantity", "duration"]
_ALWAYS = SpanText("2.15-")


class Scope(Strict, frozen=True, kw_only=True):
    """Where a row applies."""

    releases: SpanText = _ALWAYS
    hosts: str = ""
    """A group. By default, all of Kubespray's hosts."""
    when: str = ""


class Shape(Strict, frozen=True):
    """What a value may look like. Other shapes are given by their names."""

    wanted: str
    kinds: list[Kind]
    example: str = ""
    may_be_empty: bool = True
    pattern: str = ""
    choices: list[str] = field(default_factory=list)
    unit: Unit | None = None
    minimum: int | None = None
    maximum: int | None = None
    address: Literal["single", "range"] | None = None
    family: Literal[4, 6] | None = None
    items: str = ""
    """Of a list's items, or a mapping's values."""
    keys: str = ""
    fields: dict[str, list[str]] = field(default_factory=dict)
    """By shape, the keys whose values have it."""
    required: list[str] = field(default_factory=list)


class Expectation(Scope, frozen=True):
    shape: str
    source: str
    variables: list[str] = field(default_factory=list)
    effect: str = ""
    level: Level = ACTION_REQUIRED
    but_not: list[str] = field(default_factory=list)


class ShapeData(Strict, frozen=True):
    shapes: dict[str, Shape]
    by_default: dict[Kind, Expectation]
    expected: list[Expectation]
    used_when: dict[str, str]


class Operand(Strict, frozen=True):
    places: list[str]
    """By falling precedence: `variable`, `mapping.key` or `variable.--flag`."""
    default: Any = None
    """The component's own."""


class Conflict(Scope, frozen=True):
    values: dict[str, Operand]
    refused: str
    message: str
    action: str
    source: str
    unit: Unit | None = None
    remedy: dict[str, Any] = field(default_factory=dict)
    """The values that the action asks for, by variable, or by label for the place that gives that value now."""


class WrittenKeys(Scope, frozen=True):
    keys: dict[str, str]
    """Each with the variable that sets it, if one does."""
    values: dict[str, str] = field(default_factory=dict)
    """An expression for a key whose value is not just that variable's."""
    come_first: bool = False
    """Whether they stand before the user's entries."""
    add_up: bool = False
    """Whether the program joins the values of a repeated flag."""


class PassThrough(Scope, frozen=True):
    variables: list[str]
    reader: Literal["lenient", "strict", "kubeadm"]
    program: str
    source: str
    written: list[WrittenKeys]
    is_toml: bool = False


class RepeatData(Strict, frozen=True):
    kubeadm_keeps_order_from: list[str]
    passed_through: list[PassThrough]


class EtcdNeed(Scope, frozen=True):
    variables: list[str]
    effect: str
    source: str
    cluster_when: str = ""
    """A condition on the hosts that do have the variable."""


def shape_data() -> ShapeData:
    return read_data("value_shapes.yml", ShapeData)


def conflicts() -> list[Conflict]:
    return read_data("value_conflicts.yml", list[Conflict])


def repeat_data() -> RepeatData:
    return read_data("repeated_keys.yml", RepeatData)


def etcd_needs() -> list[EtcdNeed]:
    return read_data("etcd_downloads.yml", list[EtcdNeed])
