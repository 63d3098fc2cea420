"""Where the keys and comments of a YAML file are, as Ansible's parser sees them."""

import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import yaml
from yaml import CSafeLoader

from migrator.regex import Regex
from migrator.syntax.document import BOM, TEXTS_REMEMBERED, Loader, is_json, load, may_repeat_keys
from migrator.syntax.line_ends import LINE_END, line_at
from migrator.values import Route

_COMMENT = Regex(r"#[^\r\n]*")
# A comment, or a quoted value that ends on its line and has no # and no escape.
_HARMLESS = Regex(r"""#(?<![^ \n]#)[^\r\n]*|: (?:'[^'#\r\n]*'|"[^"#\\\r\n]*")""")
_MAY_HIDE_HASH = Regex(r"""[#'"|>]""")
# An escape, or a key that starts on an earlier line.
_MAY_DISGUISE_KEY = Regex(r"[\\?&]")
_SHORT = 2000


class Outline:
    """Where the keys of a loadable file are."""

    def __init__(self, text: str) -> None:
        self._text = text.removeprefix(BOM)
        self._starts = [match.end() for match in LINE_END.finditer(self._text)]
        self._keys: dict[int, dict[str, tuple[yaml.Node, yaml.Node]]] = {}
        try:
            self._root: yaml.Node | None = yaml.compose(self._text, Loader)
        except yaml.YAMLError:  # JSON that is not YAML, such as an escaped surrogate pair
            self._root = None

    def line(self, route: Route) -> int:
        """The line of the last key of the route that can be found."""
        steps = list(self._steps(route))
        return self._line(steps[-1][0]) if steps else 1

    def node(self, route: Route) -> yaml.Node | None:
        steps = list(self._steps(route))
        return steps[-1][1] if steps and len(steps) == len(route) else None

    def _steps(self, route: Route) -> Iterator[tuple[yaml.Node, yaml.Node]]:
        """Where each key starts and its value, as far as the route can be followed."""
        node = self._root
        for key in route:
            if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
                start = node = node.value[key]
            elif isinstance(node, yaml.MappingNode) and str(key) in self._entries(node):
                start, node = self._entries(node)[str(key)]
            else:
                return
            yield start, node

    def duplicates(self) -> Iterator[tuple[Route, int, int]]:
        """Each key that a later one with another value overrides: its route, its line, and the later line."""
        pending: list[tuple[Route, yaml.Node | None]] = [((), self._root)]
        visited = set()
        while pending:
            route, node = pending.pop()
            if id(node) in visited:
                continue
            visited.add(id(node))
            if isinstance(node, yaml.SequenceNode):
                pending += [((*route, index), item) for index, item in enumerate(node.value)]
            elif isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    last_key, last = self._entries(node).get(str(key.value), (key, value))
                    if last_key is key:
                        pending.append(((*route, key.value), value))
                    elif Loader("").construct_document(value) != Loader("").construct_document(last):
                        yield (*route, key.value), self._line(key), self._line(last_key)

    def _line(self, node: yaml.Node) -> int:
        return bisect.bisect_right(self._starts, node.start_mark.index) + 1

    def _entries(self, node: yaml.MappingNode) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        if id(node) not in self._keys:
            inherited, own = {}, {}
            for key, value in node.value:
                if key.tag != "tag:yaml.org,2002:merge":
                    own[str(key.value)] = (key, value)
                    continue
                for source in reversed(value.value) if isinstance(value, yaml.SequenceNode) else [value]:
                    inherited.update(self._entries(source) if isinstance(source, yaml.MappingNode) else {})
            self._keys[id(node)] = inherited | own
        return self._keys[id(node)]


@lru_cache(maxsize=64)
def outline(text: str) -> Outline:
    return Outline(text)


@lru_cache(maxsize=TEXTS_REMEMBERED)  # outlines are too large to keep for every host, and each release asks again
def line_of(text: str, route: Route) -> int:
    return _line_by_search(text, route) or outline(text).line(route)


def _line_by_search(text: str, route: Route) -> int | None:
    """In a short and plain file, as those of hosts are, a key that is spelt only once needs no second parse."""
    if len(text) > _SHORT or _MAY_DISGUISE_KEY.search(text) or may_repeat_keys(text):
        return None
    data, last = load("", text), ""
    for key in route:
        if not (isinstance(key, str) and key.isidentifier()):
            return None
        if key not in text:
            break
        if not (isinstance(data, dict) and key in data):
            return None
        data, last = data[key], key
    return line_at(text, text.index(last)) if text.count(last) == 1 else None


@lru_cache(maxsize=TEXTS_REMEMBERED)  # the two sides of a diff have most texts in common
def duplicates_in(text: str) -> list[tuple[Route, int, int]]:
    return list(outline(text).duplicates()) if may_repeat_keys(text) else []


@lru_cache(maxsize=TEXTS_REMEMBERED)
def comments(text: str) -> list[str]:
    """The comments of a YAML file: whatever starts with # between tokens, or in a block scalar's header."""
    if "#" not in text or is_json(text):
        return []
    text = text.removeprefix(BOM)
    return [comment.strip() for comment in _COMMENT.findall(text if _is_simple(text) else _between_tokens(text))]


def _is_simple(text: str) -> bool:
    """Whether it is plain to see that no # is part of a scalar, as in most host_vars. The scanner is much slower."""
    return text.isascii() and not _MAY_HIDE_HASH.search(_HARMLESS.sub("", text))


def _between_tokens(text: str) -> str:
    scanner: Any = CSafeLoader(text)
    gaps, position = [], 0
    for token in iter(scanner.get_token, None):
        start, end = token.start_mark.index, token.end_mark.index
        if start > position:
            gaps.append(text[position:start])
        if type(token) is yaml.ScalarToken and token.style in ("|", ">"):
            gaps.append(LINE_END.split(text[start:end], maxsplit=1)[0])
        if end > position:
            position = end
    return "\n".join(gaps)


class Scalar(NamedTuple):
    route: Route
    """For a key, that of its mapping."""
    value: str
    start: int
    is_key: bool


def scalars(text: str) -> Iterator[Scalar]:
    """Every scalar of any YAML file. It reads the event stream, so no nesting or alias can exhaust it."""
    route: list[Any] = []  # for each open collection: a list's next index, a mapping's key, or None while that is due
    for event in yaml.parse(text.removeprefix(BOM), CSafeLoader):
        is_key = bool(route) and route[-1] is None
        if isinstance(event, yaml.CollectionStartEvent):
            route.append(None if isinstance(event, yaml.MappingStartEvent) else 0)
            continue
        if isinstance(event, yaml.ScalarEvent):
            start = event.start_mark.index if event.start_mark else 0
            yield Scalar(tuple(route[:-1] if is_key else route), event.value, start, is_key)
        elif isinstance(event, yaml.CollectionEndEvent):
            route.pop()
        if route and isinstance(route[-1], int):
            route[-1] += 1
        elif route:
            route[-1] = getattr(event, "value", "") if route[-1] is None else None
