"""Find and rewrite names inside Jinja, leaving the rest of the text as it is."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from migrator.editing.operations import CannotEdit, Splice, spliced
from migrator.regex import Regex

# Spelt unlike the `default({}, true)` that people write, so that the two can be told apart.
EMPTY_GUARD = "default({}, boolean=true)"
_OPENING = Regex(r"\{%[-+]?\s*raw\s*[-+]?%\}.*?endraw\s*[-+]?%\}|\{#.*?#\}|(\{[{%])", re.DOTALL)
_TOKEN = Regex(r"""\s*(?:("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|([^\W\d]\w*)|(\d[\w.]*|[=!<>]=|\S))""", re.DOTALL)
_PATTERN_PART = Regex(r"""(?<=['":,&! ])[\w-]+(?=['":,\[ ])""")
_ABOUT_GROUPS = Regex(r"\b(?:groups|group_names|inventory_hostnames)\b")
_KEYWORDS = {"if", "else", "and", "or", "not", "in", "is"}
_CONSTANTS = {"true", "false", "none", "True", "False", "None"}
_OPERATORS = {*_KEYWORDS, *"+-*/%~<>,", "==", "!=", "<=", ">="}
_BEFORE_NAME_AS_STRING = (
    ("(", "'vars'", ","),
    ("(", "'ansible.builtin.vars'", ","),
    ("(", "hostvars", ","),
    (",", "hostvars", ","),
    (",", "hostvars", ",", "["),
)


class Token(NamedTuple):
    kind: Literal["string", "name", "other"]
    text: str
    start: int
    end: int
    depth: int


class Tag(NamedTuple):
    """One `{{ ... }}` or `{% ... %}`."""

    start: int
    end: int
    prints: bool
    tokens: list[Token]

    def is_variable(self, index: int) -> bool:
        """Whether the token names a variable, not an attribute, filter, test or keyword argument."""
        token, before = self.tokens[index], self.text_at(index - 1)
        if token.kind != "name" or token.text in _KEYWORDS | _CONSTANTS or not (index or self.prints):
            return False
        if before in (".", "|", "is") or (before == "not" and self.text_at(index - 2) == "is"):
            return False
        return self.binds(index) or self.text_at(index + 1) not in ("=", "(")

    def binds(self, index: int) -> bool:
        """Whether the token is among the names that a `set` or `for` assigns to."""
        if self.prints or self.text_at(0) not in ("set", "for"):
            return False
        return all(self.text_at(at) not in ("=", "in", "|") for at in range(index))

    def follows(self, index: int, *texts: str) -> bool:
        """Whether these tokens come just before, in whichever quotes."""
        return all(self.text_at(index - n).replace('"', "'") == text for n, text in enumerate(reversed(texts), 1))

    def text_at(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def closing(self, index: int) -> int:
        """The index of the bracket that closes the one at this index."""
        depth = self.tokens[index].depth
        return next((at for at in range(index + 1, len(self.tokens)) if self.tokens[at].depth == depth), index)

    def is_host_variable(self, index: int) -> bool:
        """Whether the token names a variable as in `hostvars[h].name`, `vars['name']` or `lookup('vars', 'name')`."""
        is_string = self.tokens[index].kind == "string"
        if is_string and any(self.follows(index, *texts) for texts in _BEFORE_NAME_AS_STRING):
            return True
        if self.text_at(index - 1) != ("[" if is_string else "."):
            return False
        if self.text_at(index - 2) != "]":
            is_in_vars = self.text_at(index - 2) == "vars" and self.text_at(index - 3) != "."
            return is_in_vars or self.follows(index - 2, "hostvars", ".")
        depth = self.tokens[index - 2].depth
        opening = next((at for at in range(index - 3, -1, -1) if self.tokens[at].depth == depth), 0)
        return self.text_at(opening - 1) == "hostvars"


def tags(text: str) -> Iterator[Tag]:
    position = 0
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if not opening[1]:
            continue
        prints, tokens, depth = opening[1] == "{{", [], 0
        closing = re.compile(r"\s*[-+]?" + (r"\}\}" if prints else r"%\}"))
        position += text[position : position + 1] in ("-", "+")
        while not (depth <= 0 and (end := closing.match(text, position))):
            if not (found := _TOKEN.match(text, position)):
                return
            group, position = found.lastindex or 3, found.end()
            depth -= found[group] in (")", "]", "}")
            kind: Literal["string", "name", "other"] = "string" if group == 1 else "name" if group == 2 else "other"
            tokens.append(Token(kind, found[group], found.start(group), position, depth))
            depth += found[group] in ("(", "[", "{")
        position = end.end()
        yield Tag(opening.start(), position, prints, tokens)


def _rewrite(text: str, splices_in: Callable[[Tag], Iterator[Splice]]) -> str:
    return spliced(text, [splice for tag in tags(text) for splice in splices_in(tag)])


def variables(text: str) -> set[str]:
    return _names(text, Tag.is_variable)


def _names(text: str, is_wanted: Callable[[Tag, int], bool]) -> set[str]:
    return {token.text for tag in tags(text) for index, token in enumerate(tag.tokens) if is_wanted(tag, index)}


def replace_variables(text: str, names: Mapping[str, str]) -> str:
    """Put an expression in place of each variable. A name that ends in [] takes its subscript along, as {}.

    A name that the template itself assigns to can only be renamed; an expression cannot stand in its place.
    """
    local = _names(text, Tag.binds)
    names = {name: new for name, new in names.items() if new.isidentifier() or name.removesuffix("[]") not in local}

    def splices_in(tag: Tag) -> Iterator[Splice]:
        for index, token in enumerate(tag.tokens):
            name = token.text[1:-1] if token.kind == "string" else token.text
            if tag.is_variable(index) and f"{name}[]" in names and tag.text_at(index + 1) == "[":
                head, _, tail = names[f"{name}[]"].partition("{}")
                closing = tag.tokens[tag.closing(index + 1)]
                yield from (
                    Splice(token.start, tag.tokens[index + 1].end, head),
                    Splice(closing.start, closing.end, tail),
                )
            elif name in names and tag.is_variable(index):
                is_bare = names[name].isidentifier() or len(tag.tokens) == 1
                yield Splice(token.start, token.end, names[name] if is_bare else f"({names[name]})")
            elif name in names and names[name].isidentifier() and tag.is_host_variable(index):
                yield Splice(token.start, token.end, token.text.replace(name, names[name]))

    return _rewrite(text, splices_in)


def rename_filters(text: str, names: Mapping[str, str]) -> str:
    def splices_in(tag: Tag) -> Iterator[Splice]:
        for index, token in enumerate(tag.tokens):
            if token.text in names and tag.follows(index, "|"):
                yield Splice(token.start, token.end, names[token.text])
            elif token.kind == "string" and token.text[1:-1] in names and tag.follows(index, "|", "map", "("):
                yield Splice(token.start + 1, token.end - 1, names[token.text[1:-1]])

    return _rewrite(text, splices_in)


def rename_groups(text: str, names: Mapping[str, str], in_every_tag: bool = False) -> str:
    """Rename group names that are written as strings, alone or in a host pattern, in the tags that are about groups."""

    def splices_in(tag: Tag) -> Iterator[Splice]:
        for token in tag.tokens:
            for part in _PATTERN_PART.finditer(text, token.start, token.end) if token.kind == "string" else ():
                if part[0] in names:
                    yield Splice(*part.span(), names[part[0]])

    def in_tags_about_groups(tag: Tag) -> Iterator[Splice]:
        if any(_ABOUT_GROUPS.search(token.text) for token in tag.tokens):
            yield from splices_in(tag)

    return _rewrite(text, splices_in if in_every_tag else in_tags_about_groups)


def sole_expression(text: str) -> Tag | None:
    """The tag of a text that is one `{{ ... }}` and nothing else."""
    tag = next(tags(text), None)
    return tag if tag and tag.prints and tag.tokens and not (text[: tag.start] + text[tag.end :]).strip() else None


def append_filter(text: str, call: str, in_brackets: bool = False) -> str:
    """Pass the result of a lone expression through one more filter."""
    if not (tag := sole_expression(text)):
        raise CannotEdit("its Jinja is more than a single expression")
    start, end = tag.tokens[0].start, tag.tokens[-1].end
    has_operator = any(token.depth == 0 and token.kind != "string" and token.text in _OPERATORS for token in tag.tokens)
    if in_brackets or has_operator:
        return spliced(text, [Splice(start, start, "("), Splice(end, end, f") | {call}")])
    return spliced(text, [Splice(end, end, f" | {call}")])


def without_brackets(text: str) -> str:
    """A lone expression without the brackets that `append_filter` puts around it."""
    tag = sole_expression(text)
    if not tag or tag.text_at(0) != "(" or tag.closing(0) != len(tag.tokens) - 1:
        return text
    first, last = tag.tokens[0], tag.tokens[-1]
    return spliced(text, [Splice(first.start, first.end, ""), Splice(last.start, last.end, "")])
