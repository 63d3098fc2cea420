"""Entries of a mapping that is given as Jinja. They are `combine` filters at the end of its expression."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from migrator.editing import jinja
from migrator.editing.operations import CannotEdit
from migrator.values import Encrypted, UnsafeText, is_template


def with_entry(template: str, keys: Sequence[str], value: Any, may_be_empty: bool) -> str:
    for key in reversed(keys):
        value = {key: value}
    call = f"combine({_literal(value)}{', recursive=true' if len(keys) > 1 else ''})"
    if span := _filter_for(template, keys):
        return f"{template[: span[0]]} | {call}{template[span[1] :]}"
    is_guarded = not may_be_empty or bool((tag := jinja.sole_expression(template)) and any(_last_filters(tag)))
    return jinja.append_filter(template, call if is_guarded else f"{jinja.EMPTY_GUARD} | {call}")


def without_entry(template: str, keys: Sequence[str]) -> str:
    span = _filter_for(template, keys)
    return template[: span[0]] + template[span[1] :] if span else template


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(key)}: {_literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if is_template(value) and (tag := jinja.sole_expression(value)):
        expression = value[tag.tokens[0].start : tag.tokens[-1].end]
        return str(expression if len(tag.tokens) == 1 else f"({expression})")
    if isinstance(value, str) and not isinstance(value, UnsafeText) and not is_template(value):
        if "\\" not in repr(value):  # Ansible and Jinja disagree on backslashes
            return repr(value)
    elif value is None or isinstance(value, bool):
        return str(value).lower()
    elif isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return repr(value)
    what = "an encrypted value" if isinstance(value, Encrypted) else "this value"
    raise CannotEdit(f"the mapping is given as Jinja, in which {what} cannot be written")


def _filter_for(template: str, keys: Sequence[str]) -> tuple[int, int] | None:
    """Where the filter stands that adds this entry and no other, if nothing after it can change the entry."""
    if not (tag := jinja.sole_expression(template)):
        return None
    for pipe, closing in _last_filters(tag):
        if tag.text_at(pipe + 4)[1:-1] == keys[0]:
            is_ours = _adds_only(tag, pipe, closing, keys)
            return (tag.tokens[pipe - 1].end, tag.tokens[closing].end) if is_ours else None
    return None


def _last_filters(tag: jinja.Tag) -> Iterator[tuple[int, int]]:
    """From the end, the first and last token of each `| combine({'key': ...})` with a single key."""
    closing = len(tag.tokens) - 1
    while tag.text_at(closing) == ")":
        opening = max(index for index in range(closing) if tag.tokens[index].depth == 0)
        if not tag.follows(opening + 2, "|", "combine", "(", "{") or not _has_one_key(tag, opening + 1):
            return
        yield opening - 2, closing
        closing = opening - 3


def _has_one_key(tag: jinja.Tag, brace: int) -> bool:
    inside = tag.tokens[brace + 1 : tag.closing(brace)]
    has_comma = any(token.text == "," and token.depth == inside[0].depth for token in inside)
    is_followed_by_more = tag.text_at(tag.closing(brace) + 1) == "," and tag.text_at(tag.closing(brace) + 3) != "="
    return (
        len(inside) > 2
        and inside[0].kind == "string"
        and inside[1].text == ":"
        and not (has_comma or is_followed_by_more)
    )


def _adds_only(tag: jinja.Tag, pipe: int, closing: int, keys: Sequence[str]) -> bool:
    is_recursive = any(token.text == "recursive" for token in tag.tokens[pipe:closing])
    for level, key in enumerate(keys):
        brace = pipe + 3 + 3 * level
        if tag.text_at(brace) != "{" or not _has_one_key(tag, brace) or tag.text_at(brace + 1)[1:-1] != key:
            return False
    return is_recursive == (len(keys) > 1)
