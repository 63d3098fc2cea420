"""Turn operations into splices. An edit below an alias or merge key lands where that value is written."""

import re
from typing import Any

from migrator.editing import yaml_render
from migrator.editing.operations import CannotEdit, Excerpt, Insert, Operation, Put, Remove, Rename, Splice
from migrator.editing.yaml_additions import add_entries, insert_items
from migrator.editing.yaml_nodes import Node, Source
from migrator.editing.yaml_removals import comments_for_flow, own_comments, remove_entries
from migrator.values import Route


def locate(source: Source, route: Route) -> tuple[Node, Node]:
    """A node and the collection that holds it."""
    node = holder = source.root
    for key in route:
        if not (found := source.child(node, key)):
            raise CannotEdit(f"{key} is written in a form that our editor cannot find")
        node, holder = found
    return node, holder


def splices_for(source: Source, operations: list[Operation], as_json: bool) -> list[Splice]:
    splices: list[Splice] = []
    additions: dict[Node, dict[Any, Put]] = {}
    removals: dict[Node, dict[Node, Remove]] = {}
    growing: set[Node] = set()
    for operation in operations:
        parent = source.resolved(locate(source, operation.route[:-1])[0])
        if isinstance(operation, Put) and not source.child(parent, operation.route[-1]):
            additions.setdefault(parent, {})[operation.route[-1]] = operation
            growing.add(parent)
            continue
        node, holder = locate(source, operation.route)
        if isinstance(operation, Put):
            splices += replace(source, node, operation.value, as_json)
        elif isinstance(operation, Insert):
            splices.append(insert_items(source, holder, node, operation.values, as_json))
            growing.add(holder)
        elif isinstance(operation, Rename):
            for twin in _with_duplicates(holder, node):
                splices += replace(source, twin.key or twin, operation.name, as_json)
        else:
            removals.setdefault(holder, {}).update(dict.fromkeys(_with_duplicates(holder, node), operation))
    # Deeper collections first, since their new lines must come first where both end on one line.
    for parent in sorted(additions, key=lambda node: (-node.start, node is source.root)):
        splices += add_entries(source, parent, list(additions[parent].values()), as_json)
    for holder, removed in removals.items():
        splices += remove_entries(source, holder, removed, holder in growing)
    return splices


def _with_duplicates(holder: Node, node: Node) -> list[Node]:
    if not node.key or len(holder.by_key) == len(holder.children):
        return [node]
    return [child for child in holder.children if child.key and child.key.value == node.key.value]


def replace(source: Source, node: Node, value: Any, as_json: bool) -> list[Splice]:
    from migrator.editing.yaml_scalars import replace_scalar

    is_collection = isinstance(value, dict | list)
    if node.kind == "scalar" and not is_collection and (splice := replace_scalar(source, node, value, as_json)):
        return [splice]
    anchor = f"&{node.anchor} " if node.anchor else ""
    is_short_flow = node.style == "flow" and node.children and "\n" not in source.text[node.start : node.end]
    if not (node.in_flow or as_json or is_short_flow or node.head == node.start):
        return [_replace_block(source, node, value, anchor)]
    gap = "" if node.end > node.start else " "
    kept = "" if as_json else comments_for_flow(source, node, node.start)
    return [Splice(node.start, node.end, gap + anchor + yaml_render.flow(value, as_json) + kept)]


def _replace_block(source: Source, node: Node, value: Any, anchor: str) -> Splice:
    """Everything after the colon or dash. The comments in it move to the top."""
    start, comments = source.after_lead(node), source.comments_in(node)
    trailer = ""
    if comments and comments[0][0] < source.line_end(start):
        position, comment = comments.pop(0)
        trailer = source.text[len(source.text[:position].rstrip(" \t")) : position] + comment
        trailer = trailer if node.key else f" {comment}"  # no tab may follow a dash
    lines = yaml_render.indented([comment for _, comment in comments], source.indent if node.key else 2)
    if yaml_render.is_inline(value):
        first = yaml_render.inline(value)
    elif node.key:
        first, lines = "", lines + yaml_render.nested(value, source.indent, source.dash_indent)
    else:
        block = yaml_render.block(value, source.indent, source.dash_indent)
        first = "" if anchor or trailer or lines else block.pop(0)
        lines += yaml_render.indented(block, 2)
    lines = [f" {anchor}{first}".rstrip(" ") + trailer, *yaml_render.indented(lines, source.column(node.head))]
    return Splice(start, source.before_break(node.end), source.newline_at(source.line_end(node.end)).join(lines))


def excerpt(source: Source, route: Route) -> Excerpt | None:
    node, holder = locate(source, route)
    if node.in_flow or not node.key or any(part.anchor or part.kind == "alias" for part in node.walk()):
        return None
    if node.last_leaf.is_block_scalar and (node.end == len(source.text) or source.keeps_blank_lines(node.last_leaf)):
        return None  # its value depends on what follows it
    first, *rest = re.split(r"\r?\n", source.text[source.after_colon(node.key) : source.before_break(node.end)])
    margin = re.compile(f" {{0,{source.column(node.head)}}}")
    return Excerpt(own_comments(source, holder, node), (first, *(margin.sub("", line, count=1) for line in rest)))
