"""Take entries out of a YAML collection, leaving their comments behind."""

import re

from migrator.editing.comment_lines import CommentLine, comment_lines_above
from migrator.editing.operations import CannotEdit, Remove, Splice
from migrator.editing.yaml_nodes import Node, Source
from migrator.regex import Regex

_COMMENTED_OUT_KEY = Regex(r"^[ \t]*#+[ \t]*[a-z_]\w*:(?:\s|$)", re.MULTILINE)
_SPACES, _BLANK_LINES = r"[ \t]*", r"(?:[ \r]*\n)*"


def remove_entries(source: Source, holder: Node, removed: dict[Node, Remove], is_growing: bool) -> list[Splice]:
    if len(removed) + is_growing > 1 and _are_entangled(source, holder, removed):
        raise CannotEdit("two edits overlap")
    if holder.style:
        return [splice for node in removed for splice in _remove_from_flow(source, holder, node)]
    splices = [_remove_from_block(source, holder, node, operation) for node, operation in removed.items()]
    for node, operation in removed.items():
        comment = _comment_of(source, node, operation)
        if comment and comment.end < source.line_start(node.head):
            splices.append(Splice(comment.start, comment.end, ""))
    if len(removed) == len(holder.children) and not is_growing and holder is not source.root:
        # A key or dash with nothing after it would be null.
        position = holder.start + len(source.text[holder.start : holder.body].partition("#")[0].rstrip())
        position = position if holder.body > holder.start else source.after_lead(holder)
        splices.append(Splice(position, position, " {}" if holder.kind == "mapping" else " []"))
    return splices


def _comment_of(source: Source, node: Node, operation: Remove) -> CommentLine | None:
    above = comment_lines_above(source.text, node.head) if operation.comment else ()
    return next((line for line in above if line.words == operation.comment), None)


def _are_entangled(source: Source, holder: Node, removed: dict[Node, Remove]) -> bool:
    """Whether removing an entry touches its neighbours, so that the edits must be made one by one."""
    if holder.style:
        return holder.children[-1] in removed
    return holder.children[0] in removed and not source.starts_line(holder.children[0].head)


def _remove_from_block(source: Source, holder: Node, node: Node, operation: Remove) -> Splice:
    text, column, end = source.text, source.column(node.head), source.line_end(node.end)
    newline, start = source.newline_at(end), source.line_start(node.head)
    kept = [comment for _, comment in source.comments_in(node) if comment.strip() not in operation.moved]
    if not source.starts_line(node.head):  # the first entry of a list item, whose dash stays
        following = holder.children[1].head if len(holder.children) > 1 else None
        if following and not kept and not text[end:following].strip():
            return Splice(node.head, following, "")
        remains = "".join(f"{newline}{' ' * column}{comment}" for comment in kept)
        return Splice(source.after_lead(holder), source.before_break(node.end), remains)
    above = own_comments(source, holder, node) if operation.moved else ()
    if above and operation.moved.issuperset(above):
        start = source.comments_above(holder, node)
    if (ours := _comment_of(source, node, operation)) and ours.end == start:
        start = ours.start
    if scalar := source.block_scalar_before(start):  # it must not take in what now follows it
        below = source.deeper_comments(end, column)
        kept, end = kept + re.findall(r"#[^\r\n]*", text[end:below]), below
        if source.keeps_blank_lines(scalar) and not kept:
            end = source.skip(_BLANK_LINES, end)
    return Splice(start, end, "".join(" " * column + comment + newline for comment in kept))


def _remove_from_flow(source: Source, holder: Node, node: Node) -> list[Splice]:
    text, start, end = source.text, node.head, node.end
    kept, splices = comments_for_flow(source, node, start), []
    comma = source.next_token(end)
    ends_a_line_of_entries = node is holder.children[-1] and len(holder.children) > 1 and not source.starts_line(start)
    if text[comma] == "," and ends_a_line_of_entries:  # the trailing comma stays, and the one before goes
        comma = holder.end - 1
    if text[comma] == "," and not text[end:comma].strip(" \t"):
        end = source.skip(_SPACES, comma + 1)
    elif text[comma] == ",":
        splices.append(Splice(comma, comma + 1, ""))
    elif index := holder.children.index(node):
        comma = source.next_token(holder.children[index - 1].end)
        splices.append(Splice(comma, start if source.skip(_SPACES, comma + 1) == start else comma + 1, ""))
    if text[end : end + 1] == "#" and not text[start - 1].isspace():
        kept += " "
    if source.starts_line(start) and not kept and not text[end : source.line_end(end)].strip():
        start, end = source.line_start(start), source.line_end(end)
    return [*splices, Splice(start, end, kept)]


def comments_for_flow(source: Source, node: Node, start: int) -> str:
    """The comments in an entry from `start` on, as text that can stand between the tokens of a flow collection."""
    ending = source.newline_at(node.end) + " " * source.column(node.head)
    return "".join(f" {comment}{ending}" for at, comment in source.comments_in(node) if start <= at < node.end)


def own_comments(source: Source, holder: Node, node: Node) -> tuple[str, ...]:
    """The comments above an entry, if they are about it alone: not a header, a section title or an example."""
    if not source.starts_line(node.head):
        return ()
    start = source.comments_above(holder, node)
    above = source.text[start : source.line_start(node.head)]
    following = source.text[(end := source.line_end(node.end)) : source.line_end(end)].strip()
    if not source.text[:start].strip("-\r\n ") or _COMMENTED_OUT_KEY.search(above) or following[:1] not in ("", "#"):
        return ()
    return tuple(line.strip() for line in above.split("\n")[:-1])
