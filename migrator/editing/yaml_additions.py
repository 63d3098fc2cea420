"""Add entries to a YAML collection, where and how its author would."""

import re
from typing import Any

from migrator.editing import yaml_render
from migrator.editing.operations import CannotEdit, Put, Splice
from migrator.editing.yaml_nodes import Node, Source
from migrator.regex import Regex

PLACEHOLDER = Regex(r"|~|null|Null|NULL|\{\s*\}|\[\s*\]")


def add_entries(source: Source, node: Node, puts: list[Put], as_json: bool) -> list[Splice]:
    is_placeholder = PLACEHOLDER.fullmatch(source.text, node.body, node.end) and not node.children
    if is_placeholder and not (node.in_flow or as_json) and (node.key or node is source.root):
        return _fill_placeholder(source, node, puts)
    if node.style == "flow":
        return _add_to_flow(source, node, puts, as_json)
    if is_placeholder:
        text = yaml_render.flow({put.route[-1]: put.value for put in puts}, as_json)
        return [Splice(node.start, node.end, text if node.end > node.start else f" {text}")]
    if not node.children:
        raise CannotEdit("it is not a mapping")
    by_position: dict[tuple[int, bool], list[Put]] = {}
    for put in puts:
        by_position.setdefault(_position(source, node, put), []).append(put)
    splices, column = [], source.column(node.children[0].head)
    for (position, joins), group in by_position.items():
        splices += _end_block_scalar(source, position)
        splices.append(
            _insert(source, position, _lines(source, node, group), column, node is source.root and not joins)
        )
    return splices


def insert_items(source: Source, holder: Node, following: Node, values: tuple[Any, ...], as_json: bool) -> Splice:
    head, newline = following.head, source.newline_at(following.head)
    if following.in_flow:
        gap = newline + source.text[source.line_start(head) : head] if source.starts_line(head) else " "
        return Splice(head, head, "".join(f"{yaml_render.flow(value, as_json)},{gap}" for value in values))
    lines, column = yaml_render.block(list(values), source.indent, source.dash_indent), source.column(head)
    if source.starts_line(head):
        return _insert(source, source.comments_above(holder, following), lines, column, False)
    return Splice(head, head, "".join(line + newline + " " * column for line in lines))


def _end_block_scalar(source: Source, position: int) -> list[Splice]:
    """Where a file ends inside a block scalar, tell it to drop the line break that it is about to get."""
    scalar = source.block_scalar_before(position)
    if not scalar or scalar.end != position:
        return []
    header = re.split(r"[^-+|>\d]", source.text[scalar.body : scalar.body + 3])[0]
    return [Splice(scalar.body, scalar.body + len(header), re.sub("[-+]", "", header) + "-")]


def _lines(source: Source, node: Node, puts: list[Put]) -> list[str]:
    lines = []
    for put in puts:
        key = put.route[-1]
        lines += [f"# {line}" for line in put.comment.splitlines()]
        if put.excerpt:
            first, *rest = put.excerpt.lines
            lines += [*put.excerpt.comments_above, f"{yaml_render.scalar(key)}:{first}", *rest]
        else:
            value: Any = [put.value] if node.kind == "sequence" and node.children else {key: put.value}
            lines += yaml_render.block(value, source.indent, source.dash_indent)
    return lines


def _insert(source: Source, position: int, lines: list[str], column: int, apart: bool) -> Splice:
    """Whole lines. `apart` sets them off with the one blank line, if any, that removing them closes up again."""
    text, newline = source.text, source.newline_at(position)
    lines = yaml_render.indented(lines, column)
    if apart:
        previous = text[source.line_start(max(position - 1, 0)) : position].strip()
        following = text[position : source.line_end(position)].strip()
        follows_text, precedes_text = previous not in ("", "---"), following not in ("", "...")
        if precedes_text and not follows_text:
            lines = [*lines, ""]
        elif follows_text and not precedes_text and not source.keeps_blank_lines(source.block_scalar_before(position)):
            lines = ["", *lines]
    opening = newline if position and text[position - 1] != "\n" else ""
    return Splice(position, position, opening + "".join(line + newline for line in lines))


def _position(source: Source, node: Node, put: Put) -> tuple[int, bool]:
    """Where to insert, and whether the new lines join a neighbour without a blank line."""
    is_root = node is source.root
    if (target := node.by_key.get(put.before or "")) and source.starts_line(target.head):
        start = source.comments_above(node, target)
        is_bare = start == source.line_start(target.head)
        # Comments at the very top are the file's header, and nothing goes between them and the first key.
        if is_bare or source.text[:start].strip("-\r\n "):
            return start, is_bare
    if is_root and not put.adjoins and (position := _below_commented_out(source, put.route[-1])):
        return position, True
    neighbour = node.by_key.get(put.before or put.after or "", node.children[-1])
    ends_inside_it = neighbour.last_leaf.is_block_scalar and neighbour.end == len(source.text)
    if ends_inside_it and node.kind == "mapping" and source.starts_line(neighbour.head):
        return source.comments_above(node, neighbour), False  # a line break after it would become part of its value
    if is_root and neighbour is node.children[-1] and not (put.after or put.before):
        return _end_of_content(source), False
    return source.deeper_comments(source.line_end(neighbour.end), source.column(node.children[0].head)), put.adjoins


def _end_of_content(source: Source) -> int:
    """Ahead of the blank lines that end the document, unless they are part of a value."""
    if source.keeps_blank_lines(source.block_scalar_before(source.document_end)):
        return source.document_end
    last = len(source.text[: source.document_end].rstrip())
    return source.line_end(last) if last else 0


def _below_commented_out(source: Source, key: Any) -> int | None:
    example = re.compile(rf"^#+ ?{re.escape(str(key))}:.*\n(?:#+(?:\s{{2,}}| ?- ).*\n)*", re.MULTILINE)
    for found in example.finditer(source.text):
        inside = any(child.head < found.start() < child.end for child in source.root.children)
        if not inside and found.end() <= source.document_end and "\n---" not in source.text[found.start() :]:
            return found.end()
    return None


def _fill_placeholder(source: Source, node: Node, puts: list[Put]) -> list[Splice]:
    text, lines = source.text, _lines(source, node, puts)
    start = len(text[: node.body].rstrip(" \t")) if node.end > node.body else node.end
    if node.key:
        column = source.column(node.key.start) + source.indent
        return [Splice(start, node.end, ""), _insert(source, source.line_end(node.end), lines, column, False)]
    if node.end == node.body:
        position = _below_commented_out(source, puts[0].route[-1])
        return [_insert(source, position or _end_of_content(source), lines, 0, not position)]
    end = source.line_end(node.end)
    is_alone = source.starts_line(node.body) and not text[node.end : end].strip()
    addition = _insert(source, start if is_alone else end, lines, 0, False)
    return [addition._replace(end=end)] if is_alone else [Splice(start, node.end, ""), addition]


def _add_to_flow(source: Source, node: Node, puts: list[Put], as_json: bool) -> list[Splice]:
    entries = [
        yaml_render.flow(put.value, as_json)
        if node.kind == "sequence"
        else yaml_render.flow_entry(put.route[-1], put.value, as_json)
        for put in puts
    ]
    if not node.children:
        return [Splice(node.body + 1, node.body + 1, ", ".join(entries))]
    last = node.children[-1]
    line_end = source.line_end(last.end)
    has_comma = source.text[comma := source.next_token(last.end)] == ","
    if not source.starts_line(last.head) or node.end <= line_end or (has_comma and comma >= line_end):
        space = "" if last.end > last.start else " "
        return [Splice(last.end, last.end, space + "".join(f", {entry}" for entry in entries))]
    margin, newline = source.text[source.line_start(last.head) : last.head], source.newline_at(line_end)
    lines = f",{newline}".join(margin + entry for entry in entries) + "," * has_comma + newline
    return [Splice(last.end, last.end, "" if has_comma else ","), Splice(line_end, line_end, lines)]
