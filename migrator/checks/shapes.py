"""Compare a value with one of the catalog's shapes."""

import ipaddress
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from migrator.catalog.units import amount, as_text
from migrator.catalog.value_data import Kind, Shape, shape_data
from migrator.inventory.expansion import Unknown
from migrator.regex import Regex
from migrator.values import Encrypted, Route, is_template

_SCALARS: set[Kind] = {"text", "number", "boolean"}
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_IPV4 = Regex(rf"(?:{_OCTET}\.){{3}}{_OCTET}")


class Flaw(NamedTuple):
    route: Route
    shape: Shape
    fault: str
    """The rest of a sentence about the value, which it does not repeat."""


def kind_of(value: Any) -> Kind:
    if isinstance(value, str):
        return "text"
    if value is None:
        return "nothing"
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int | float):
        return "number"
    if isinstance(value, dict):
        return "mapping"
    return "list" if isinstance(value, list | tuple) else "text"


def flaws(value: Any, written: Any, shape_name: str, route: Route = ()) -> Iterator[Flaw]:
    """`written` is the value before its Jinja was expanded."""
    if not shape_name or isinstance(value, Unknown | Encrypted):
        return
    shape, kind = shape_data().shapes[shape_name], kind_of(value)
    if shape.may_be_empty and value in (None, "", [], {}):
        return
    if kind not in shape.kinds:
        if not (is_template(written) and _may_be_converted(value, shape)):
            found = "empty" if value in (None, "") else f"a {kind}"
            yield Flaw(route, shape, f"is {found}, but must be {shape.wanted}")
    elif kind == "mapping":
        yield from _flaws_of_entries(value, written, shape, route)
    elif kind == "list":
        for index, item in enumerate(value):
            yield from flaws(item, _part(written, index), shape.items, (*route, index))
    elif kind in _SCALARS and not _fits(as_text(value), shape_name):
        yield Flaw(route, shape, f"is not {shape.wanted}")


def _flaws_of_entries(value: dict[Any, Any], written: Any, shape: Shape, route: Route) -> Iterator[Flaw]:
    if lacking := [key for key in shape.required if key not in value]:
        yield Flaw(route, shape, f"lacks `{lacking[0]}`")
    for key, item in value.items():
        if not is_template(key):
            yield from flaws(key, key, shape.keys, (*route, key))
        item_shape = next((name for name, keys in shape.fields.items() if key in keys), shape.items)
        yield from flaws(item, _part(written, key), item_shape, (*route, key))


def _part(written: Any, key: Any) -> Any:
    """All parts of a template's result come from that template."""
    return written[key] if isinstance(written, dict | list) else written


def _may_be_converted(value: Any, shape: Shape) -> bool:
    """Before 2.19, Ansible turns most results of a template into text, and some texts into what they look like."""
    if isinstance(value, str) and value.startswith(("[", "{")):
        return True
    return kind_of(value) in _SCALARS and not _SCALARS.isdisjoint(shape.kinds)


@lru_cache(maxsize=1024)  # hosts have most keys and many values in common
def _fits(text: str, shape_name: str) -> bool:
    shape = shape_data().shapes[shape_name]
    if shape.pattern and not re.fullmatch(shape.pattern, text, re.DOTALL):
        return False
    if shape.choices and text not in shape.choices:
        return False
    if shape.unit:
        number = amount(text, shape.unit)
        if number is None or (shape.minimum is not None and number < shape.minimum):
            return False
        return shape.maximum is None or number <= shape.maximum
    if shape.address and (("/" in text) != (shape.address == "range") or not _family(text)):
        return False
    return not shape.family or all(_family(part) in (shape.family, None) for part in re.split("[ ,]", text))


@lru_cache(maxsize=2**15)  # each step of an upgrade asks again for every host
def _family(text: str) -> int | None:
    if _IPV4.fullmatch(text):  # as on each of thousands of hosts, and ten times as quick
        return 4
    try:
        return ipaddress.ip_interface(text).version
    except ValueError:
        return None
