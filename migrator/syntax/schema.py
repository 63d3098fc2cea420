"""Check data against a msgspec type, and name the line of a mistake. For the catalog and both configuration files."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import Struct, inspect

from migrator.errors import UsageError
from migrator.syntax import document
from migrator.syntax.outline import outline
from migrator.values import Route

Shape = TypeVar("Shape")
_NOTHING = ("", "null", "~")
_KINDS = {"object": "a mapping", "array": "a list", "str": "a text", "bool": "true or false", "int": "a whole number"}
_SWITCHES = {"true": True, "yes": True, "false": False, "no": False}


class Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A mapping in which a misspelt key is an error."""


class Text(str):
    """A scalar type that checks itself: the validator calls `parse`, which raises ValueError."""

    @classmethod
    def parse(cls, value: Any) -> "Text":
        if not isinstance(value, str) or not value.strip() or "\0" in value:
            raise ValueError("needs a text")
        return cls(value.strip())


class Count(int):
    @classmethod
    def parse(cls, value: Any) -> "Count":
        if not re.fullmatch(r"0|[1-9][0-9]{0,9}", str(value).strip()):
            raise ValueError("must be a whole number")
        return cls(value)


class Switch(int):
    @classmethod
    def parse(cls, value: Any) -> "Switch":
        if str(value).lower() not in _SWITCHES:
            raise ValueError("must be true or false")
        return cls(_SWITCHES[value.lower()])


class SchemaFile(Struct, frozen=True):
    path: str
    text: str

    def line(self, *route: Any) -> int:
        return outline(self.text).line(route)

    def error(self, route: Route, cause: str) -> UsageError:
        return UsageError(f"{self.path}:{self.line(*route)}: {cause}")

    @contextmanager
    def at(self, *route: Any) -> Iterator[None]:
        """Give a usage error the line of this place."""
        try:
            yield
        except UsageError as error:
            raise self.error(route, str(error)) from None

    def settings(self, shape: type[Shape]) -> Shape:
        """Read a file that users write. Every scalar is taken as text, so that an unquoted 2.30 is not 2.3."""
        document.load(self.path, self.text)
        for route, line, later in outline(self.text).duplicates():
            raise UsageError(f"{self.path}:{later}: `{route[-1]}` is already set on line {line}")
        data = yaml.load(self.text.removeprefix(document.BOM), yaml.CBaseLoader)
        if not isinstance(data, dict) or data.pop("version", None) != "1":
            raise self.error(("version",), "must say `version: 1`; a later format needs a later kubespray-migrator")
        return self.convert(_with_empty_sections(data, inspect.type_info(shape)), shape)

    def convert(self, data: Any, shape: type[Shape], start: Route = ()) -> Shape:
        """Turn the data that stands at `start` in this file into the shape."""
        last_parsed = None

        def parse(kind: Any, value: Any) -> Any:
            nonlocal last_parsed
            last_parsed = value
            return kind.parse(value)

        try:
            return msgspec.convert(data, shape, dec_hook=parse)
        except msgspec.ValidationError as error:
            cause, _, path = str(error).partition(" - at `$")
        route, place = [], inspect.type_info(shape)
        for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
            key: Any = name
            if index.isdigit():
                key = int(index)
            elif index:  # msgspec does not say which entry of a mapping
                key = next((key for key, value in data.items() if value is last_parsed), None)
            if key is None:
                break
            route.append(key)
            place, data = _parts(place, data).get(key, place), data[key]
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
            hint = _suggestion(unknown[1], list(_parts(place, data)))
            raise self.error((*start, *route, unknown[1]), f"unknown key `{unknown[1]}`: {hint}")
        raise self.error((*start, *route), _reworded(cause, route))


def _options(place: inspect.Type) -> tuple[inspect.Type, ...]:
    return place.types if isinstance(place, inspect.UnionType) else (place,)


def _parts(place: inspect.Type, data: Any) -> dict[Any, inspect.Type]:
    """The types that belong under the keys or indexes of this data."""
    for option in _options(place):
        if isinstance(option, inspect.ListType) and isinstance(data, list):
            return dict.fromkeys(range(len(data)), option.item_type)
        if not isinstance(data, dict):
            continue
        if isinstance(option, inspect.DictType):
            return dict.fromkeys(data, option.value_type)
        if isinstance(option, inspect.StructType) and data.get(option.tag_field) == option.tag:
            return {field.encode_name: field.type for field in option.fields}
    return {}


def _with_empty_sections(data: Any, place: inspect.Type) -> Any:
    """Take nothing for an empty list or mapping where one belongs, as when all its entries are commented out."""
    for option in _options(place):
        if isinstance(option, inspect.ListType) and data in _NOTHING:
            return []
        if isinstance(option, inspect.DictType | inspect.StructType) and data in _NOTHING:
            return {}
    for key, part in _parts(place, data).items():
        if isinstance(data, list) or key in data:
            data[key] = _with_empty_sections(data[key], part)
    return data


def _suggestion(key: str, allowed: list[str]) -> str:
    import difflib

    if close := difflib.get_close_matches(key, allowed, 1):
        return f"did you mean `{close[0]}`?"
    return f"use {', '.join(allowed)}"


def _reworded(cause: str, route: list[Any]) -> str:
    """msgspec's message in the words of someone who writes YAML."""
    if missing := re.fullmatch(r"Object missing required field (.*)", cause):
        return f"{missing[1]} is missing"
    subject = f"`{route[-1]}`" if route and isinstance(route[-1], str) else "this entry"
    if expected := re.match(r"Expected `([^`]*)`, got", cause):
        kinds = [_KINDS.get(kind, kind) for kind in expected[1].split(" | ") if kind != "null"]
        return f"{subject} must be {' or '.join(kinds)}"
    if invalid := re.fullmatch(r"Invalid (?:enum )?value (.*)", cause):
        return f"{subject} cannot be {invalid[1]}"
    return f"{subject} {cause}"
