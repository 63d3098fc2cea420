"""Read flags as Go does, and compare values by what they mean."""

import re
from collections.abc import Sequence
from typing import Any

from migrator.catalog.kubernetes import flag_name
from migrator.catalog.lifetimes import table
from migrator.catalog.pass_through import pass_through
from migrator.catalog.units import amount, as_text
from migrator.drift.settings import GATE_FLAG

_BOOLEANS = {
    **dict.fromkeys(("true", "t", "1", "yes", "y", "on"), True),
    **dict.fromkeys(("false", "f", "0", "no", "n", "off"), False),
}


def items_of(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def pairs_of(text: str) -> dict[str, str]:
    """From `a=1,b=2`, `a<1,b<2` or `a: 1`."""
    matches = (re.fullmatch(r"([^=<]*?)\s*(?:=|<|: |$)\s*(.*)", item, re.DOTALL) for item in items_of(text))
    return {match[1]: match[2] for match in matches if match}


def adds_up(program: str, flag: str) -> bool:
    """Whether the flag holds a list, which a repeat extends."""
    life = table(program).items.get(flag)
    is_list = bool(life and life.default and life.default.startswith("["))
    return is_list or (flag in pass_through().contents and flag != "tls-min-version")


def flags_in(program: str, words: Sequence[str]) -> dict[str, Any]:
    """The value that each flag of a command line ends up with. The gates are a mapping."""
    flags: dict[str, Any] = {}
    for word, following in zip(words, [*words[1:], "-"], strict=False):
        if not word.startswith("-"):
            continue
        key, equals, value = word.lstrip("-").partition("=")
        name = flag_name(key)
        if not equals:
            value = "true" if following.startswith("-") else following
        flags[name] = f"{flags[name]},{value}" if name in flags and adds_up(program, name) else value
    if GATE_FLAG in flags:
        flags[GATE_FLAG] = pairs_of(flags[GATE_FLAG])
    return flags


def is_zero(value: Any) -> bool:
    """Go leaves such a field out of its JSON."""
    if isinstance(value, str):
        return as_text(value).lower() in ("", "0", "false", "no", "off") or amount(value, "duration") == 0
    return not value


def agrees(expected: Any, actual: Any) -> bool:
    """Of a mapping, only the expected keys count: the kubelet fills in the others."""
    if actual is None or expected is None:
        return is_zero(expected)
    if isinstance(expected, dict):
        return isinstance(actual, dict) and all(agrees(item, actual.get(str(key))) for key, item in expected.items())
    if isinstance(expected, list):
        return isinstance(actual, list) and len(expected) == len(actual) and all(map(agrees, expected, actual))
    left, right = as_text(expected), as_text(actual)
    if {left.lower(), right.lower()} & {"true", "false"}:
        return _BOOLEANS.get(left.lower()) == _BOOLEANS.get(right.lower())
    if left.endswith("%") and right.endswith("%"):
        left, right = left[:-1], right[:-1]
    for unit in ("duration", "quantity"):
        first, second = amount(left, unit), amount(right, unit)
        if first is not None and second is not None:
            return round(first, 9) == round(second, 9)
    return left == right


def lists_agree(expected: str, actual: str) -> bool:
    """Of a flag that adds up."""
    return {item.lower() for item in items_of(expected)} == {item.lower() for item in items_of(actual)}
