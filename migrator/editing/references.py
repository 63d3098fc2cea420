"""Find where a template reads a variable, directly or through `hostvars`, and put something around it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from migrator.editing.jinja import Tag, tags
from migrator.editing.operations import Splice, spliced

_HOLDERS = ("hostvars", "vars")
_WITH_SCOPE = ("for", "macro", "with")
_WHOLE_HOST = ("get", "items", "keys", "values")


class Reference(NamedTuple):
    """The tokens from `first` to `last` read the variable whose name is the token `at`."""

    tag: Tag
    at: int
    first: int
    last: int

    @property
    def name(self) -> str:
        return self.tag.text_at(self.at).strip("'\"")

    @property
    def start(self) -> int:
        return self.tag.tokens[self.first].start

    @property
    def end(self) -> int:
        return self.tag.tokens[self.last].end

    @property
    def is_alone(self) -> bool:
        """Whether its tag does nothing but print it."""
        return self.tag.prints and self.first == 0 and self.last + 1 == len(self.tag.tokens)

    @property
    def has_default(self) -> bool:
        return self.tag.follows(self.at, "get", "(") or self.with_default() != self

    def with_default(self) -> "Reference":
        """Extended over a `| default(...)` that follows."""
        tag, last = self.tag, self.last
        if tag.text_at(last + 1) == "|" and tag.text_at(last + 2) in ("default", "d") and tag.text_at(last + 3) == "(":
            return self._replace(last=tag.closing(last + 3))
        return self

    def followed_by(self, *texts: str) -> bool:
        """Whether these tokens come next, in whichever quotes."""
        return self.tag.follows(self.last + len(texts) + 1, *texts)


def references(text: str, names: Collection[str]) -> Iterator[Reference]:
    """Where the template reads one of these. A name that it has bound itself is another variable."""
    scopes: list[set[str]] = [set()]
    for tag in tags(text):
        keyword = "" if tag.prints else tag.text_at(0)
        binding = [index for index in range(1, len(tag.tokens)) if _binds(tag, index)]
        bound = {tag.text_at(index) for index in binding}
        in_filter = False
        for index, token in enumerate(tag.tokens):
            in_filter = in_filter or (keyword == "for" and token.text == "if")
            if token.text.strip("'\"") not in names or index in binding:
                continue
            is_local = any(token.text in scope for scope in scopes) or (in_filter and token.text in bound)
            if tag.is_variable(index) and not is_local:
                yield Reference(tag, index, index, index)
            elif span := _through_holder(tag, index):
                yield Reference(tag, index, *span)
        if keyword in _WITH_SCOPE:
            scopes.append(set())
        elif keyword.removeprefix("end") in _WITH_SCOPE and len(scopes) > 1:
            scopes.pop()
        scopes[-1] |= bound


def _binds(tag: Tag, index: int) -> bool:
    keyword, token = "" if tag.prints else tag.text_at(0), tag.tokens[index]
    if keyword == "macro":
        return token.depth == 1 and tag.text_at(index - 1) in ("(", ",")
    if keyword == "with":
        return token.depth == 0 and tag.text_at(index + 1) == "="
    return tag.binds(index)


def _through_holder(tag: Tag, index: int) -> tuple[int, int] | None:
    """The first and last token of `hostvars[h].name`, `vars['name']`, `lookup('vars', 'name')` and their like."""
    if tag.tokens[index].kind == "name":
        owner, last = (index - 2, index) if tag.follows(index, ".") else (-1, index)
    elif tag.follows(index, "lookup", "(", "'vars'", ",") or tag.follows(index, "(", "'ansible.builtin.vars'", ","):
        return index - 4, tag.closing(index - 3)
    elif tag.follows(index, ".", "get", "("):
        owner, last = index - 4, tag.closing(index - 1)
    elif tag.follows(index, "[") and tag.text_at(index + 1) == "]":
        owner, last = index - 2, index + 1
    else:
        return None
    if tag.text_at(owner) == "vars" and not tag.follows(owner, "."):
        return owner, last
    if tag.follows(owner, "hostvars", "."):
        return owner - 2, last
    for first in range(owner - 1):
        if tag.follows(first + 2, "hostvars", "[") and tag.closing(first + 1) == owner:
            return first, last
    return None


def with_each(text: str, names: Collection[str], splices_for: Callable[[Reference], list[Splice]]) -> str:
    """Edit every reference to one of these."""
    return spliced(text, [splice for found in references(text, names) for splice in splices_for(found)])


def rename_references(text: str, old: str, new: str) -> str:
    tokens = [found.tag.tokens[found.at] for found in references(text, [old])]
    return spliced(text, [Splice(token.start, token.end, token.text.replace(old, new)) for token in tokens])


def rename_keys(text: str, names: Mapping[str, str]) -> str:
    """Rename each string and attribute that has one of these names, as in `selectattr('name')` or `item.name`."""
    splices = []
    for tag in tags(text):
        for index, token in enumerate(tag.tokens):
            old = token.text.strip("'\"").partition(".")[0]
            if old in names and (token.kind == "string" or tag.follows(index, ".")):
                splices.append(Splice(token.start, token.end, token.text.replace(old, names[old], 1)))
    return spliced(text, splices)


def filtered(found: Reference, call: str) -> list[Splice]:
    """Pass the reference through a filter, in brackets unless it is all that its tag prints."""
    if found.is_alone:
        return [Splice(found.end, found.end, f" | {call}")]
    return [Splice(found.start, found.start, "("), Splice(found.end, found.end, f" | {call})")]


def replace_compared(text: str, names: Collection[str], literals: Mapping[str, str]) -> str:
    """Replace the strings that one of these variables is compared with: by `==`, `!=`, or `in` a list."""
    splices = []
    for found in map(Reference.with_default, references(text, names)):
        tag, last = found.tag, found.last
        operands = list(range(found.at + 1, last))  # its default
        if tag.text_at(last + 1) in ("==", "!="):
            operands.append(last + 2)
        elif tag.text_at(found.first - 1) in ("==", "!="):
            operands.append(found.first - 2)
        elif found.followed_by("in") or found.followed_by("not", "in"):
            opening = last + 2 if found.followed_by("in") else last + 3
            operands += range(opening, tag.closing(opening)) if tag.text_at(opening) in ("[", "(") else ()
        for index in operands:
            if tag.text_at(index).startswith(("'", '"')) and (new := literals.get(tag.text_at(index)[1:-1])):
                splices.append(Splice(tag.tokens[index].start, tag.tokens[index].end, new))
    return spliced(text, splices)


@lru_cache(maxsize=4096)
def computed_name_starts(text: str) -> frozenset[str]:
    """How the names begin that a template reads without spelling them out. An empty start stands for any name."""
    starts = set()
    for tag in tags(text):
        for index, token in enumerate(tag.tokens):
            word = token.text.strip("'\"").rpartition(".")[2]
            if word == "varnames":
                starts.add("")
            elif word in _HOLDERS and (start := _computed_start(tag, index)) is not None:
                starts.add(start)
    return frozenset(starts)


def _computed_start(tag: Tag, index: int) -> str | None:
    """For the name that is read from the holder at this index. None if it is spelt out."""
    after = index + 1
    if tag.text_at(index) == "hostvars" and tag.text_at(after) == "[":
        after = tag.closing(after) + 1
    elif tag.text_at(index) == "hostvars" and tag.text_at(after) == ".":
        after += 2
    if tag.text_at(after) == "." and tag.text_at(after + 1) not in _WHOLE_HOST:
        return None
    for lead in ((".", "get", "("), (",", "["), (",",), ("[",)):
        key = after + len(lead)
        if tag.follows(key, *lead) and tag.text_at(key).startswith(("'", '"')):
            if tag.text_at(key + 1) in ("]", ")", ","):
                return None
            return tag.text_at(key)[1:-1] if tag.text_at(key + 1) in ("~", "+") else ""
    return ""
