"""Give a value a text of its own, so that editing it leaves alone whatever shares it through anchors."""

from typing import Any

from migrator.editing import yaml_render
from migrator.editing.operations import CannotEdit, Insert, Operation, Put, Rename, Splice
from migrator.editing.yaml_additions import add_entries
from migrator.editing.yaml_nodes import Node, Source
from migrator.editing.yaml_splices import replace
from migrator.values import is_template

COPY_COMMENT = "A copy of the value that << brings in, which this one replaces."


def unshare(source: Source, data: Any, operation: Operation) -> list[Splice]:
    """One step towards a route that nothing shares, leaving the data as it is. Empty once that is reached."""
    node, is_put = source.root, isinstance(operation, Put)
    for depth, key in enumerate(operation.route):
        is_shared = node.kind == "alias" or node.anchor in source.aliases
        if is_shared and is_put and isinstance(data, dict) and data and node.key:
            return _behind_merge_key(source, node)
        if is_shared:
            return replace(source, node, data, False) if node.kind == "alias" else _copy_to_aliases(source, node, data)
        if not (found := source.child(node, key)):
            return []
        if found[1] is not node:
            is_last = depth == len(operation.route) - 1
            if is_last and not is_put:
                raise CannotEdit("it is inherited through a merge key (<<) that other values use too")
            # A mapping may gain entries, also one that is empty or given as Jinja. Anything else is replaced.
            stays_a_copy = not is_last or data[key] in (None, "", [], {}) or is_template(data[key])
            comment = COPY_COMMENT if stays_a_copy and not node.style else ""
            return add_entries(source, node, [Put((key,), data[key], comment)], False)
        node, data = found[0], data[key]
    return [] if isinstance(operation, Rename | Insert) else _release_anchors(source, node, data)


def _behind_merge_key(source: Source, node: Node) -> list[Splice]:
    """`key: VALUE` becomes `key: {<<: VALUE}`, to which entries can be added."""
    assert node.key
    if node.in_flow:
        return [Splice(node.start, node.start, "{<<: "), Splice(node.end, node.end, "}")]
    start, margin = source.after_colon(node.key), " " * source.indent
    opening = f"{source.newline_at(start)}{' ' * source.column(node.key.start)}{margin}<<:"
    first, *rest = source.text[start : node.end].split("\n")
    shifted = (margin + line if line.strip("\r") else line for line in rest)
    return [Splice(start, node.end, "\n".join([opening + first, *shifted]))]


def out_of_merge_key(source: Source, node: Node) -> Splice | None:
    """`key: {<<: &anchor VALUE}` becomes `key: &anchor VALUE` again. Only `_behind_merge_key` writes that."""
    inner = node.by_key.get("<<")
    if not (node.key and inner and inner.key and inner.anchor) or len(node.children) > 1:
        return None
    if node.in_flow:
        return Splice(node.start, node.end, source.text[inner.start : inner.end])
    start, margin = source.after_colon(node.key), " " * (source.column(inner.head) - source.column(node.head))
    if source.text[start : inner.head].strip():
        return None
    first, *rest = source.text[source.after_colon(inner.key) : inner.end].split("\n")
    shifted = (line.removeprefix(margin) if line.strip("\r") else line for line in rest)
    return Splice(start, inner.end, "\n".join([first, *shifted]))


def _copy_to_aliases(source: Source, node: Node, value: Any) -> list[Splice]:
    return [
        Splice(alias.start, alias.end, yaml_render.flow(value)) for alias in source.aliases.get(node.anchor or "", ())
    ]


def _release_anchors(source: Source, node: Node, value: Any) -> list[Splice]:
    """Before a value goes, the aliases of it and of its parts get copies."""
    if node.anchor in source.aliases:
        return _copy_to_aliases(source, node, value)
    for index, child in enumerate(node.children):
        key = child.key.value if child.key else index
        is_reachable = key in value if isinstance(value, dict) else isinstance(value, list)
        if is_reachable and (splices := _release_anchors(source, child, value[key])):
            return splices
    return []
