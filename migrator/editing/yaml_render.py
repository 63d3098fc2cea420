"""Write new YAML fragments so that Ansible's parser, which follows YAML 1.1, reads back the same value."""

import datetime
import json
import re
from typing import Any

import yaml
from msgspec import structs

from migrator.editing.operations import CannotEdit, Excerpt
from migrator.regex import Regex
from migrator.values import Encrypted, UnsafeText, same

_RESOLVER: Any = yaml.resolver.Resolver()
_PLAIN = Regex(r"(?:[\w/.]|--?\w)(?:[\w/.@%+=~()*-]|:(?=[\w/])| (?=[\w(]))*", re.ASCII)
_UNPRINTABLE = Regex("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")


def double_quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    if quoted.isprintable():  # the pattern is slow to compile
        return quoted
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def scalar(value: Any, style: str = "", in_flow: bool = False) -> str:
    if isinstance(value, Encrypted):
        return f"!vault {double_quoted(value.ciphertext)}"
    if isinstance(value, UnsafeText):
        return f"!unsafe {scalar(str(value), style or chr(34))}"
    if isinstance(value, str):
        if style == "'" and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        is_plain = _PLAIN.fullmatch(value) and not (in_flow and ":" in value) and not value.startswith("...")
        if style != '"' and is_plain and _RESOLVER.resolve(yaml.ScalarNode, value, (True, False)).endswith(":str"):
            return value
        return double_quoted(value)
    if value is None or isinstance(value, bool | int):
        return json.dumps(value)
    if isinstance(value, float | datetime.date):
        return yaml.safe_dump(value).partition("\n")[0]
    raise CannotEdit(f"a value of type {type(value).__name__} cannot be written as YAML")


def is_inline(value: Any) -> bool:
    return not (value and isinstance(value, dict | list))


def flow(value: Any, as_json: bool = False) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(flow_entry(key, item, as_json) for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(flow(item, as_json) for item in value) + "]"
    if not as_json:
        return scalar(value, in_flow=True)
    if isinstance(value, Encrypted):
        return json.dumps({"__ansible_vault": value.ciphertext})
    if isinstance(value, UnsafeText):
        return json.dumps({"__ansible_unsafe": value})
    return double_quoted(value) if isinstance(value, str) else json.dumps(value, default=str)


def flow_entry(key: Any, value: Any, as_json: bool) -> str:
    return f"{flow(key, as_json)}: {flow(value, as_json)}"


def inline(value: Any) -> str:
    return flow(value) if isinstance(value, dict | list) else scalar(value)


def block(value: Any, indent: int = 2, dash_indent: int = 2) -> list[str]:
    """The lines of a value, starting at column 0."""
    if is_inline(value):
        return [inline(value)]
    lines = []
    if isinstance(value, list):
        for item in value:
            first, *rest = block(item, indent, dash_indent)
            lines += [f"- {first}", *indented(rest, 2)]
        return lines
    for key, item in value.items():
        if is_inline(item):
            lines.append(f"{scalar(key)}: {inline(item)}")
        else:
            lines += [f"{scalar(key)}:", *nested(item, indent, dash_indent)]
    return lines


def nested(value: Any, indent: int, dash_indent: int) -> list[str]:
    """The lines of a collection below its key."""
    return indented(block(value, indent, dash_indent), dash_indent if isinstance(value, list) else indent)


def indented(lines: list[str], columns: int) -> list[str]:
    return [" " * columns + line if line else line for line in lines]


def grown(excerpt: Excerpt, old: Any, new: Any) -> Excerpt | None:
    """The text of `old` with what `new` adds in front of it, if that is all that differs and the style allows it."""
    if same(old, new):
        return excerpt
    if isinstance(old, dict) and isinstance(new, dict):
        front: Any = {key: item for key, item in new.items() if key not in old}
        whole = front | old
    elif isinstance(old, list) and isinstance(new, list):
        front = new[: len(new) - len(old)]
        whole = front + old
    else:
        return None
    first, *rest = excerpt.lines
    opening = next((line for line in excerpt.lines if line.strip()[:1] not in ("", "#")), first)
    if not same(whole, new) or opening == first or opening.lstrip()[0] in "{[!":
        return None
    margin = len(opening) - len(opening.lstrip(" "))
    return structs.replace(excerpt, lines=(first, *indented(block(front), margin), *rest))
