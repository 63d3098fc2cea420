"""The exact extent of every node of a YAML text, from the parser's events."""

import contextlib
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, Literal

import yaml
from msgspec import Struct, field

from migrator.editing.operations import CannotEdit
from migrator.regex import Regex

# ruamel.yaml rejects tabs that Ansible accepts, and differs on what breaks a line. Lengths stay the same.
_MASK = str.maketrans({"\t": " ", "\x85": "\n", "\u2028": "\n", "\u2029": "\n"})
_PROPERTIES = r"(?:[&!][^\s,\[\]{}]*(?:\s+|#.*)*)*"
_COMMENT = Regex(r"#[^\r\n]*")


class Node(Struct, eq=False):
    kind: Literal["scalar", "alias", "mapping", "sequence"]
    start: int
    """Includes the anchor and tag, unlike `body`."""
    body: int
    end: int
    in_flow: bool
    anchor: str | None = None
    style: str = ""
    """A scalar's quote or block indicator, or "flow"."""
    value: str = ""
    key: "Node | None" = None
    dash: int | None = None
    """Where the dash of an item in a block list is."""
    children: list["Node"] = field(default_factory=list)
    by_key: dict[str, "Node"] = field(default_factory=dict)

    @property
    def head(self) -> int:
        """Where the entry starts."""
        return self.key.start if self.key else self.start if self.dash is None else self.dash

    @property
    def is_block_scalar(self) -> bool:
        return self.style in ("|", ">")

    @property
    def last_leaf(self) -> "Node":
        return self.children[-1].last_leaf if self.children else self

    def walk(self) -> Iterator["Node"]:
        if self.key:
            yield self.key
        yield self
        for child in self.children:
            yield from child.walk()


class Source:
    """A text without BOM, and its nodes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.anchors: dict[str, Node] = {}
        self.aliases: dict[str, list[Node]] = {}
        self._block_scalars: dict[int, Node] = {}
        self.document_end = len(text)
        self.root = Node("scalar", len(text), len(text), len(text), False)
        self._build(_events(text.translate(_MASK)))

    def _build(self, events: list[Any]) -> None:
        stack: list[Node] = []
        keys: list[Node | None] = []
        for event in events:
            name, start, end = type(event).__name__, event.start_mark.index, event.end_mark.index
            if name == "DocumentEndEvent" and event.explicit:
                self.document_end = start
            if name in ("MappingEndEvent", "SequenceEndEvent"):
                keys.pop()
                node = stack.pop()
                node.end = end if node.style == "flow" and end > start else node.children[-1].end
            elif name in ("ScalarEvent", "AliasEvent", "MappingStartEvent", "SequenceStartEvent"):
                node = self._node(name, event, bool(stack) and stack[-1].style == "flow", keys[-1] if keys else None)
                if not stack:
                    self.root = node
                elif stack[-1].kind == "mapping" and not keys[-1]:
                    keys[-1] = node
                else:
                    node.key, keys[-1] = keys[-1], None
                    if stack[-1].kind == "sequence" and not node.in_flow:
                        node.dash = self.next_token(
                            stack[-1].children[-1].end if stack[-1].children else stack[-1].body
                        )
                    stack[-1].children.append(node)
                    if node.key:
                        stack[-1].by_key[node.key.value] = node
                if name.endswith("StartEvent"):
                    stack.append(node)
                    keys.append(None)

    def _node(self, name: str, event: Any, in_flow: bool, key: Node | None) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if name == "AliasEvent":
            node = Node("alias", start, start, end, in_flow, value=event.anchor)
            self.aliases.setdefault(event.anchor, []).append(node)
            return node
        has_properties = event.anchor or event.tag
        body = self.skip(_PROPERTIES, start) if has_properties else start
        if name != "ScalarEvent":
            kind: Any = "mapping" if name == "MappingStartEvent" else "sequence"
            node = Node(kind, start, body, end, in_flow, event.anchor, "flow" if event.flow_style else "")
        else:
            node = Node("scalar", start, min(body, end), end, in_flow, event.anchor, event.style or "", event.value)
            if node.is_block_scalar:
                self._trim_block_scalar(node)
            elif not (node.value or node.style or has_properties) and key:
                node.start = node.body = node.end = self.after_colon(key)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _trim_block_scalar(self, node: Node) -> None:
        """End it with its last line, before the line break. Blank lines count only where it keeps them."""
        last = node.body + len(self.text[node.body : node.end].rstrip())
        self._block_scalars[last] = node
        if self.keeps_blank_lines(node):
            last = max(last, self.text.rfind("\n", last, node.end))
        node.end = self.before_break(last)

    def after_colon(self, key: Node) -> int:
        return self.skip(r"\s*:", key.end)

    def after_lead(self, node: Node) -> int:
        """Just past an entry's colon or dash."""
        return self.after_colon(node.key) if node.key else node.head + 1

    def skip(self, pattern: str, index: int) -> int:
        """Just past what the pattern matches here."""
        return found.end() if (found := re.compile(pattern).match(self.text, index)) else index

    def next_token(self, index: int) -> int:
        return self.skip(r"(?:\s+|#.*)*", index)

    def block_scalar_before(self, index: int) -> Node | None:
        """The block scalar that would take in blank or indented lines put here."""
        end = index
        while end and self.text[end - 1].isspace():
            end -= 1
        return self._block_scalars.get(end)

    def keeps_blank_lines(self, node: Node | None) -> bool:
        return bool(node and node.is_block_scalar and "+" in self.text[node.body : node.body + 3])

    def deeper_comments(self, position: int, column: int) -> int:
        """The end of the comment lines from here on that are indented past the column."""
        return self.skip(rf"(?:(?:[ \r]*\n)* {{{column + 1},}}#.*\n?)*", position)

    def line_start(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def line_end(self, index: int) -> int:
        """Just past the line break."""
        return self.text.find("\n", index) + 1 or len(self.text)

    def before_break(self, index: int) -> int:
        """Where the line ends, without its line break."""
        end = self.line_end(index)
        return end - self.text.endswith("\n", index, end) - self.text.endswith("\r\n", 0, end)

    def column(self, index: int) -> int:
        return index - self.line_start(index)

    def starts_line(self, index: int) -> bool:
        return not self.text[self.line_start(index) : index].strip()

    def newline_at(self, index: int) -> str:
        """The line break that the text uses just before this place."""
        position = self.text.rfind("\n", 0, index)
        position = self.text.find("\n") if position < 0 else position
        return "\r\n" if position > 0 and self.text[position - 1] == "\r" else "\n"

    def comments_in(self, node: Node) -> list[tuple[int, str]]:
        """Each comment from an entry's key to the end of its last line, with its position."""
        gaps, position = [], node.head
        for leaf in node.walk():
            if leaf.kind in ("scalar", "alias") and leaf.end > leaf.body:
                gaps.append((position, self.line_end(leaf.body) if leaf.is_block_scalar else leaf.body))
                position = leaf.end
        gaps.append((position, node.end if node.in_flow else self.line_end(node.end)))
        return [(found.start(), found[0]) for start, end in gaps for found in _COMMENT.finditer(self.text, start, end)]

    def comments_above(self, holder: Node, node: Node) -> int:
        """Where the comment lines directly above an entry start."""
        index = holder.children.index(node)
        start, floor = self.line_start(node.head), self.line_end(holder.children[index - 1].end) if index else 0
        while start > floor and self.text[(above := self.line_start(start - 1)) : start].lstrip().startswith("#"):
            start = above
        return start

    def resolved(self, node: Node) -> Node:
        return self.anchors[node.value] if node.kind == "alias" else node

    def child(self, node: Node, key: Any) -> tuple[Node, Node] | None:
        """The node under a key or index and the collection that holds it, through aliases and merge keys."""
        node = self.resolved(node)
        if node.kind == "sequence":
            return (node.children[key], node) if isinstance(key, int) and key < len(node.children) else None
        if own := node.by_key.get(str(key)):
            return own, node
        if not (merge := node.by_key.get("<<")):
            return None
        merge = self.resolved(merge)
        found = (self.child(parent, key) for parent in (merge.children if merge.kind == "sequence" else [merge]))
        return next(filter(None, found), None)

    @cached_property
    def indent(self) -> int:
        return self._offset("mapping") or self._offset("sequence") or 2

    @cached_property
    def dash_indent(self) -> int:
        offset = self._offset("sequence")
        return self.indent if offset is None else offset

    def _offset(self, kind: str) -> int | None:
        for node in self.root.walk():
            if node.kind == kind and node.key and not node.style:
                return self.column(node.children[0].head) - self.column(node.key.start)
        return None


def _events(text: str) -> list[Any]:
    with contextlib.suppress(yaml.YAMLError, ValueError):
        parser: Any = yaml.CSafeLoader(text)
        return list(iter(parser.get_event, None))
    # JSON is not always YAML to libyaml, as with an escaped pair of surrogates. This parser is slower and takes more.
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    with contextlib.suppress(YAMLError, AssertionError, ValueError):
        return list(YAML(typ="safe", pure=True).parse(text))
    raise CannotEdit("the file uses YAML that our editor cannot follow")


@lru_cache(maxsize=32)
def parse(text: str) -> Source:
    return Source(text)
