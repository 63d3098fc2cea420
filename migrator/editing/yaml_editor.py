"""Edit a YAML or JSON text. A result counts only if Ansible's parser reads the intended data and every comment."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from migrator import limits
from migrator.editing import yaml_nodes, yaml_splices
from migrator.editing.blank_lines import closed_up
from migrator.editing.operations import CannotEdit, Excerpt, Operation, Remove, Rename, Splice, applied, spliced
from migrator.editing.yaml_sharing import unshare
from migrator.errors import FileError
from migrator.syntax import document, line_ends, outline
from migrator.values import Route, same


def edit_yaml(text: str, operations: list[Operation], json_file: bool = False) -> str:
    text, as_saved = line_ends.editable(text)
    bom = document.BOM if text.startswith(document.BOM) else ""
    text = text.removeprefix(bom)
    if json_file and not text.strip():
        text = "{}" + (text or "\n")
    data = document.load("", text)
    as_json = document.is_json(text) and (json_file or bool(data))
    result = _edit_in_parts(text, data, operations, as_json)
    return as_saved(bom + (without_final_break(result) if text and not text.endswith("\n") else result))


def without_final_break(text: str) -> str:
    """Unless it is part of a block scalar's value."""
    shorter = re.sub(r"\r?\n\Z", "", text)
    return shorter if _reads_as(shorter, document.load("", text)) else text


def _edit_in_parts(text: str, data: Any, operations: list[Operation], as_json: bool) -> str:
    try:
        return _edit(text, data, operations, as_json)
    except CannotEdit:
        if not operations:
            raise
    # Edits overlap, or reach further than they should through an anchor. Halving finds which, in few parses.
    if len(operations) == 1:
        return _edit(_unshared(text, data, operations[0]), data, operations, as_json)
    first, second = operations[: len(operations) // 2], operations[len(operations) // 2 :]
    return _edit_in_parts(_edit_in_parts(text, data, first, as_json), applied(data, first), second, as_json)


def excerpt(text: str, route: Route) -> Excerpt | None:
    try:
        return yaml_splices.excerpt(yaml_nodes.parse(line_ends.with_line_feeds(text).removeprefix(document.BOM)), route)
    except CannotEdit:
        return None


def _edit(text: str, data: Any, operations: list[Operation], as_json: bool) -> str:
    if len(operations) == 1 and (splice := _bare_rename(text, operations[0])):
        with suppress(CannotEdit):
            return _checked(text, [splice], applied(data, operations), set())
    splices = yaml_splices.splices_for(yaml_nodes.parse(text), operations, as_json)
    removals = [operation for operation in operations if isinstance(operation, Remove)]
    moved = {comment for removal in removals for comment in (*removal.moved, f"# {removal.comment}")}
    expected = applied(data, operations)
    result = _checked(text, splices, expected, moved)
    if (closed := closed_up(text, splices)) != result and _reads_as(closed, expected):
        result = closed  # unless a block scalar owns the blank lines
    if as_json and not document.is_json(result):
        raise CannotEdit("the file would no longer be JSON")
    return result


def _bare_rename(text: str, operation: Operation) -> Splice | None:
    """The usual edit of thousands of host_vars files. A search may stand in for the parser, as it is checked alike."""
    if not isinstance(operation, Rename) or len(operation.route) > 1 or not operation.name.isidentifier():
        return None
    found = list(re.finditer(rf"^{re.escape(str(operation.route[0]))}(?=:\s)", text, re.MULTILINE))
    return Splice(*found[0].span(), operation.name) if len(found) == 1 else None


def _reads_as(text: str, expected: Any) -> bool:
    return same(document.load("", text) or {}, expected or {})


def _unshared(text: str, data: Any, operation: Operation) -> str:
    for _ in range(limits.NESTING):
        if not (splices := unshare(yaml_nodes.parse(text), data, operation)):
            return text
        text = _checked(text, splices, data, set())
    raise CannotEdit("too many aliases lead into it")


def _checked(text: str, splices: list[Splice], expected: Any, moved: set[str]) -> str:
    result = spliced(text, splices)
    try:
        data = document.load("", result)
    except FileError:
        raise CannotEdit("the edit would not be valid YAML in this layout") from None
    if not same(data or {}, expected or {}):
        raise CannotEdit("in this layout the edit would change other values too")
    cuts_text = any(splice.end > splice.start for splice in splices)
    if cuts_text and _lost_comments(text, result) - moved:
        raise CannotEdit("the edit would lose a comment")
    return result


def _lost_comments(text: str, edited: str) -> set[str]:
    old, new = outline.comments(text), outline.comments(edited)
    return set() if old == new else set(Counter(old) - Counter(new))
