"""Jinja's and Ansible's operations on values that may be partly unknown. What cannot be carried out becomes a Term."""

import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import jinja2

from migrator.catalog.playbook import STANDARD_GROUPS
from migrator.effective.meaning.hosts import hosts_matching
from migrator.effective.meaning.terms import (
    ANY_NAME,
    FAILED,
    HOSTVARS,
    TEXT,
    Groups,
    HostVariables,
    Surroundings,
    Term,
    Undefined,
    holds_hosts,
    is_concrete,
    needed,
    parts_of,
    text_of,
)
from migrator.inventory.expansion import weigh
from migrator.inventory.sandbox import sandboxed
from migrator.regex import Regex
from migrator.values import leaves

_NAMES_FOR_COMPARISONS = {"==": "eq", "=": "eq", "!=": "ne", "<>": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_SELECTING = {"select": True, "selectattr": True, "reject": False, "rejectattr": False}
# These look at the shape of a list or mapping alone, so it does not matter that its items are unknown.
_BY_SHAPE = {"combine", "count", "dict2items", "first", "items2dict", "last", "length", "list"}
_SERIALISING = Regex(r"to_\w+|string|pprint|dict2items|dictsort|items|values|combine")
_METHODS = {
    str: {"endswith", "lower", "lstrip", "partition", "rsplit", "rstrip", "split", "startswith", "strip", "upper"},
    dict: {"items", "keys", "values"},
}
_MUTATING = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "setdefault", "sort", "update"}


def _version(value: Any, other: Any, comparison: str = "eq", **options: Any) -> bool:
    """Ansible's loose comparison, which fails between `v1.31` and `1.31`."""
    left, right = (
        [int(part) if part.isdigit() else part for part in re.findall(r"\d+|[a-z]+|[^\da-z.]+", str(item))]
        for item in (value, other)
    )
    comparison = options.pop("operator", comparison)
    if options:
        raise ValueError
    return bool(getattr(operator, _NAMES_FOR_COMPARISONS.get(comparison, comparison))(left, right))


def _unique(items: Any) -> list[Any]:
    return list({repr(item): item for item in items}.values())


def _among(items: Any, others: Any, is_wanted: bool) -> list[Any]:
    known = set(map(repr, others))
    return [item for item in _unique(items) if (repr(item) in known) == is_wanted]


def _flatten(items: Any) -> list[Any]:
    return [
        leaf for item in items for leaf in (_flatten(item) if isinstance(item, list) else [item]) if leaf is not None
    ]


_FILTERS: dict[str, Callable[..., Any]] = {
    "dict2items": lambda mapping: [{"key": key, "value": value} for key, value in mapping.items()],
    "items2dict": lambda items: {item["key"]: item["value"] for item in items},
    "difference": lambda items, others: _among(items, others, False),
    "intersect": lambda items, others: _among(items, others, True),
    "union": lambda items, others: _unique([*items, *others]),
    "flatten": _flatten,
    "mandatory": lambda value: value,
    "reverse": lambda items: items[::-1],
}
_TESTS: dict[str, Callable[..., Any]] = {
    "version": _version,
    "version_compare": _version,
    "contains": operator.contains,
}


class Operations:
    def __init__(self, surroundings: Surroundings) -> None:
        self._around = surroundings

    def attempt(self, name: str, function: Callable[..., Any] | None, /, *arguments: Any, **options: Any) -> Any:
        """Call the function if its arguments are known and it takes them. Otherwise stand for the call."""
        arguments = tuple(map(needed, arguments))
        everything = [arguments, options]
        self._around.spend(weigh(everything) // 50)
        has_shape = name in _BY_SHAPE and all(isinstance(argument, list | dict) for argument in arguments)
        if function and (has_shape or is_concrete(everything)):
            try:
                result = function(*arguments, **options)
            except Exception:  # an operation can fail in any way that Python can
                return Term(FAILED, name, everything)
            weigh(result)
            return result
        if not holds_hosts(everything):
            return Term(name, *arguments, *options.items())
        words = [word for leaf in leaves(everything) if isinstance(leaf, str) for word in re.findall(r"\w+", leaf)]
        read = [ANY_NAME] if _SERIALISING.fullmatch(name) else words
        return Term(name, everything, list(map(self._around.on_every_host, read)), holds_hosts=True)

    def text(self, pieces: list[Any]) -> Any:
        pieces = list(map(needed, pieces))
        self._around.spend(weigh([parts_of(piece) for piece in pieces]) // 50)
        return text_of(map(self.whole, pieces))

    def whole(self, value: Any) -> Any:
        """The value as it is printed or stored: with a host in it, every variable of that host counts."""
        if holds_hosts(value):
            return Term("with hosts", value, self._around.on_every_host(ANY_NAME))
        return value

    def item(self, owner: Any, key: Any) -> Any:
        """`owner.key` and `owner[key]`."""
        key = needed(key)
        if isinstance(owner, Undefined):
            return owner
        if owner is HOSTVARS:
            return self._around.host(key)
        if isinstance(owner, HostVariables):
            return owner.read(key) if isinstance(key, str) else Term("of", owner, self._around.on_every_host(key))
        if isinstance(owner, Term) and owner.holds_hosts:
            # What comes out is a host again only on the way through a list, or an item of `dict2items`.
            if isinstance(key, int | slice) or key == "value":
                return Term("item", owner, key, holds_hosts=True)
            return Term("of", owner, self._around.on_every_host(key))
        if isinstance(owner, Term) or not is_concrete(key):
            return self.attempt("item", None, owner, key)
        try:
            return owner[key]
        except (LookupError, TypeError):
            # A playbook may add groups of its own, though none of Kubespray's.
            return Undefined(str(key), is_certain=not isinstance(owner, Groups) or key in STANDARD_GROUPS)

    def path(self, owner: Any, keys: Any) -> Any:
        """Follow a list of keys, or the dotted text that `map` and `selectattr` take."""
        if isinstance(keys, str):
            keys = [int(key) if key.isdecimal() else key for key in keys.split(".")]
        for key in keys if isinstance(keys, list) else [keys]:
            owner = self.item(owner, key)
        return owner

    def items_of(self, value: Any) -> list[Any] | None:
        """What a loop over the value meets. None where that is unknown."""
        if value is HOSTVARS:
            value = self._around.variable("groups")["all"]
        if not isinstance(value, list | tuple | dict | str):
            return None
        self._around.spend(len(value))
        return list(value)

    def any_item_of(self, value: Any) -> Term:
        return Term("any item", value, holds_hosts=value is not HOSTVARS and holds_hosts(value))

    def method(self, owner: Any, name: str, arguments: list[Any]) -> Any:
        owner = needed(owner)
        if name == "get" and arguments:
            return self.filter("default", self.item(owner, arguments[0]), arguments[1:] or [None], {})
        if name in _MUTATING:
            raise NotImplementedError  # values are shared, so none may change
        if owner is HOSTVARS:
            owner = self._every_host()
        if name == "replace":
            return self.filter(name, owner, arguments, {})
        if isinstance(owner, dict) and name in _METHODS[dict]:
            return list(getattr(owner, name)())
        is_plain = isinstance(owner, str) and name in _METHODS[str]
        return self.attempt(name, getattr(str, name) if is_plain else None, owner, *arguments)

    def _every_host(self) -> dict[str, Any]:
        return {name: self._around.host(name) for name in self.items_of(HOSTVARS) or ()}

    def filter(self, name: str, value: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        name = name.rpartition(".")[2]  # with or without its collection
        if name in ("default", "d"):
            return self._default(value, *arguments, **options)
        value = self._every_host() if value is HOSTVARS else needed(value)
        if name == "extract" and arguments:
            keys = arguments[1] if len(arguments) > 1 else options.get("morekeys", [])
            return self.path(self.item(arguments[0], value), keys if isinstance(keys, list) else [keys])
        if name == "ternary" and len(arguments) == 2 and is_concrete(value):
            return arguments[0] if value else arguments[1]
        if name == "map":
            return self._map(value, arguments, options)
        if name in _SELECTING:
            return self._select(name, value, arguments)
        if name == "join" and isinstance(value, list) and len(arguments) == 1 and not options:
            return self.text([piece for item in value for piece in (arguments[0], item)][1:])
        function = _FILTERS.get(name)
        if name in sandboxed().filters:
            function = partial(_from_sandbox, name)
        return self.attempt(name, function, value, *arguments, **options)

    def _default(self, value: Any, default_value: Any = "", boolean: Any = False) -> Any:
        if isinstance(value, Undefined):
            return default_value
        if isinstance(value, Term) and (boolean or value.operation != TEXT):
            return Term("default", value, default_value, boolean, holds_hosts=value.holds_hosts)
        return default_value if boolean and not value else value

    def _map(self, value: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        def mapped(item: Any) -> Any:
            if "attribute" not in options:
                return self.filter(arguments[0], item, arguments[1:], options)
            found = self.path(item, options["attribute"])
            return self._default(found, options["default"]) if "default" in options else found

        if (items := self.items_of(value)) is not None:
            return list(map(mapped, items))
        result = mapped(self.any_item_of(value))
        return Term("map", result, holds_hosts=holds_hosts(result))

    def _select(self, name: str, value: Any, arguments: list[Any]) -> Any:
        keys, test = (arguments[0], arguments[1:]) if name.endswith("attr") else ([], arguments)

        def passes(item: Any) -> Any:
            found = self.path(item, keys)
            return self.test(test[0], found, test[1:], {}) if test else needed(found)

        items = self.items_of(value)
        verdicts = [passes(item) for item in ([self.any_item_of(value)] if items is None else items)]
        if items is None or any(isinstance(verdict, Term) for verdict in verdicts):
            return Term(name, value, verdicts, holds_hosts=holds_hosts(value))
        return [item for item, verdict in zip(items, verdicts, strict=True) if bool(verdict) == _SELECTING[name]]

    def test(self, name: str, value: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        name = name.rpartition(".")[2]
        if name in ("defined", "undefined"):
            if isinstance(value, Term) and value.operation != TEXT:
                return Term(name, value)
            return isinstance(value, Undefined) == (name == "undefined")
        if name == "in" and arguments and isinstance(arguments[0], HostVariables):
            return self.test("defined", self.item(arguments[0], value), [], {})
        if name == "in" and arguments and isinstance(arguments[0], dict):
            arguments = [list(arguments[0])]
        tests: dict[str, Any] = sandboxed().tests
        result = self.attempt(name, _TESTS.get(name) or tests.get(name), value, *arguments, **options)
        return Term("whether", result) if holds_hosts(result) else result

    def lookup(self, arguments: list[Any], options: dict[str, Any], wants_list: bool) -> Any:
        """Only the two lookups that read the inventory are carried out."""
        plugin, *terms = map(needed, arguments)
        name = str(plugin).rpartition(".")[2]
        if name == "vars":
            found = [self.item(self._around.variable("vars"), term) for term in terms]
            if "default" in options:
                found = [self._default(value, options["default"]) for value in found]
            found = list(map(needed, found))
        elif name == "inventory_hostnames":
            groups = self._around.variable("groups")
            if not all(isinstance(term, str) for term in terms):
                return Term(name, terms, groups)
            self._around.spend(weigh(groups) // 10)
            found = hosts_matching(",".join(terms), groups)
        elif name == "varnames":
            return Term(name, terms, self._around.on_every_host(ANY_NAME))
        else:
            return Term("lookup", name, terms, options, wants_list)
        if wants_list or options.get("wantlist") or not isinstance(found, list) or not found:
            return found
        return found[0] if len(found) == 1 else self.filter("join", found, [","], {})


def _from_sandbox(name: str, value: Any, /, *arguments: Any, **options: Any) -> Any:
    result = sandboxed().call_filter(name, value, arguments, options)
    return Undefined(name) if isinstance(result, jinja2.Undefined) else result  # such as `first` of an empty list
