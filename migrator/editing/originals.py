"""Keep the text that an edit replaces in a comment above it, and put it back from there.

    # Before tuning: some_mapping: {}
    some_mapping:
      key: value

For a variable on a host's line of an INI file, the host's name comes first, since such lines get added and sorted.
The comments are a stored format: every later release must still read them.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from operator import getitem
from typing import Any

from msgspec import Struct

from migrator.editing import yaml_nodes
from migrator.editing.blank_lines import closed_up
from migrator.editing.comment_lines import CommentLine, comment_lines_above
from migrator.editing.operations import CannotEdit, Remove, Splice, spliced
from migrator.editing.yaml_additions import PLACEHOLDER
from migrator.editing.yaml_editor import without_final_break
from migrator.editing.yaml_nodes import Node
from migrator.editing.yaml_sharing import COPY_COMMENT, out_of_merge_key
from migrator.editing.yaml_splices import locate, splices_for
from migrator.errors import FileError
from migrator.regex import Regex
from migrator.syntax import document, line_ends, outline
from migrator.values import MISSING, Route, same

LEAD = "Before tuning: "
_EMPTY_DOCUMENT = Regex(rf"^ *# {LEAD}((---|)(?: *(?:{PLACEHOLDER.pattern}))((?:[ \t]+#.*?)?[ \t]*))\r?$", re.M)
_AT_MOST_A_REMARK = Regex(r"[ \t]*(?:#.*)?")


class Original(Struct, frozen=True):
    comment: str
    line: int
    """That of the comment."""
    value: Any
    """MISSING if it cannot be put back: the anchor of its alias is gone, or the comment holds more than a value."""
    present_value: Any
    restored: str
    """The file with it in place, and without the comment."""
    forgotten: str
    """The file without the comment."""


class _Entry(Struct, frozen=True):
    """A key with its value, as written."""

    text: str
    start: int
    end: int
    node: Node | None
    """None in an INI file."""
    section_start: int = 0

    @property
    def raw(self) -> str:
        return self.text[self.start : self.end]

    @property
    def key(self) -> str:
        return re.split(r"\s*[:=]", self.raw, maxsplit=1)[0]

    @property
    def lead(self) -> str:
        """What the comment with its original starts with."""
        words_before = self.text[self.text.rfind("\n", 0, self.start) + 1 : self.start].split()
        return f"{LEAD}{words_before[0]} " if words_before and not self.node else LEAD

    def comments(self) -> list[CommentLine]:
        found = comment_lines_above(self.text, self.start, not (self.node and self.node.in_flow))
        return [line for line in found if line.start >= self.section_start]


def _entry(text: str, route: Route, is_ini: bool) -> _Entry | None:
    if is_ini:
        from migrator.editing import ini_editor

        start, end, _ = ini_editor.assignment(text, route)
        return _Entry(text, start, end, None, ini_editor.section_start(text, route))
    try:
        node, _ = locate(yaml_nodes.parse(text), route)
    except CannotEdit:
        return None
    return _Entry(text, node.head, node.end, node)


@lru_cache(maxsize=8)
def _plain(text: str, is_ini: bool = False) -> tuple[str, Callable[[str], str]]:
    """The text without a BOM and with line feeds, and the way back."""
    bom = document.BOM if text.startswith(document.BOM) else ""
    plain, as_saved = line_ends.editable(
        text.removeprefix(bom), line_ends.ODD_INI_BREAK if is_ini else line_ends.LONE_CR
    )
    return plain, lambda edited: bom + as_saved(edited)


def _value(text: str, route: Route, is_ini: bool) -> Any:
    try:
        if is_ini:
            from migrator.editing import ini_editor

            return ini_editor.assignment(text, route)[2]
        return reduce(getitem, route, document.load("", text))
    except (FileError, ValueError, LookupError, TypeError):
        return MISSING


def with_originals(old: str, new: str, edited: Sequence[tuple[Route, bool]], is_ini: bool) -> str:
    """The edited text, with a comment wherever taking an edit out would not give the old text back.

    That is so for a value that is replaced, which `edited` says beside each route, and for an alias or an empty
    mapping that has got an entry. A hosts file may have thousands of edits, so all comments go in at once.
    """
    (old, _), (text, as_saved) = _plain(old, is_ini), _plain(new, is_ini)
    if not is_ini and document.is_json(text):
        return new
    if not is_ini and not yaml_nodes.parse(old).root.children:
        return as_saved(_with_empty_document(old, text))
    notes: dict[tuple[int, str], Splice] = {}
    has_earlier_notes = LEAD in text
    for route, is_replaced in edited:
        if entries := _lost_entry(old, text, route, is_ini, is_replaced):
            was, now = entries
            if not (has_earlier_notes and _comment_with_original(now)):
                note = _comment_above(text, now.start, now.lead + was.raw)
                notes.setdefault((note.start, now.key), note)
    harmless = list(notes.values()) if is_ini else _keeping_values(text, list(notes.values()))
    return as_saved(spliced(text, harmless)) if harmless else new


def _lost_entry(old: str, text: str, route: Route, is_ini: bool, is_replaced: bool) -> tuple[_Entry, _Entry] | None:
    """The first on the route that the edited text does not tell, as it was and as it is."""
    for length in [len(route)] if is_ini else range(1, len(route) + 1):
        was, now = _entry(old, route[:length], is_ini), _entry(text, route[:length], is_ini)
        if not was or not now or old.find("\n", was.start, was.end) >= 0 or was.raw == now.raw:
            continue
        if _is_lost(was, now) or (is_replaced and length == len(route)):
            return was, now
    return None


def _keeping_values(text: str, notes: list[Splice]) -> list[Splice]:
    """Without those that would become part of a value. Halving finds them in few parses."""
    if not notes or same(_value(spliced(text, notes), (), False), _value(text, (), False)):
        return notes
    half = len(notes) // 2
    return _keeping_values(text, notes[:half]) + _keeping_values(text, notes[half:]) if half else []


def _is_lost(was: _Entry, now: _Entry) -> bool:
    if not was.node:
        return was.raw[-1] != now.raw[-1]  # it has other quotes now
    return was.node.kind == "alias" or bool(PLACEHOLDER.fullmatch(was.text, was.node.body, was.node.end))


def _comment_above(text: str, position: int, words: str) -> Splice:
    start = text.rfind("\n", 0, position) + 1
    line = text[start : text.find("\n", start) + 1 or len(text)]
    margin = line[: len(line) - len(line.lstrip(" \t"))]
    ending = "\r\n" if line.endswith("\r\n") or text.endswith("\r\n", 0, start) else "\n"
    return Splice(start, start, f"{margin}# {words}{ending}")


def _with_empty_document(old: str, text: str) -> str:
    """For `{}` or `null`, and for a lone `---`, which would pass for a file that we made."""
    source = yaml_nodes.parse(old)
    root = source.root
    if root.end == root.body and old.strip() != "---":
        return text
    position = root.body if root.end > root.body else old.index("---")
    start = source.line_start(position)
    line = old[start : source.before_break(position)]
    is_line_gone = PLACEHOLDER.fullmatch(line.strip())
    position = start if is_line_gone else text.index("\n", start) + 1
    return spliced(text, [_comment_above(text, position, LEAD + line)])


def _comment_with_original(entry: _Entry) -> CommentLine | None:
    start = entry.lead + entry.key
    if start not in entry.text:
        return None
    about_it = (line for line in entry.comments() if line.words.startswith(start))
    return next((line for line in about_it if line.words[len(start) :].lstrip().startswith((":", "="))), None)


def original(saved: str, route: Route, is_ini: bool) -> Original | None:
    """What a comment says that the entry was. The empty route stands for the whole document."""
    if LEAD not in saved:
        return None
    text, as_saved = _plain(saved, is_ini)
    found = _way_back(text, route, is_ini) if route else _way_back_to_empty_document(text)
    if not found:
        return None
    comment, splices = found
    restored, forgotten = spliced(text, splices), spliced(text, [Splice(comment.start, comment.end, "")])
    new_route = (route[0] - 1, route[1]) if is_ini else route
    value = _value(restored, new_route, is_ini)
    if value is not MISSING and not _changes_only_the_entry(forgotten, restored, new_route, is_ini):
        value = MISSING
    line, present = len(text[: comment.end].splitlines()), _value(text, route, is_ini)
    return Original(f"# {comment.words}", line, value, present, as_saved(restored), as_saved(forgotten))


def _changes_only_the_entry(text: str, restored: str, route: Route, is_ini: bool) -> bool:
    """People can edit the comment, so that it brings a second variable along or swallows what follows the entry."""
    if not is_ini and len(outline.comments(restored)) < len(outline.comments(text)):
        return False
    if not route:
        return True
    now, was = _entry(text, route, is_ini), _entry(restored, route, is_ini)
    if not now or not was:
        return False
    rest, new_rest = text[now.end :], restored[was.end :]
    if new_rest == rest:
        return True
    surplus, rest_of_line = new_rest.removesuffix(rest), rest.partition("\n")[0]
    is_remark = len(surplus.splitlines()) == 1 and _AT_MOST_A_REMARK.fullmatch(surplus)
    return bool(new_rest.endswith(rest) and is_remark and _AT_MOST_A_REMARK.fullmatch(rest_of_line))


def _way_back(text: str, route: Route, is_ini: bool) -> tuple[CommentLine, list[Splice]] | None:
    entry = _entry(text, route, is_ini)
    if not entry or not (comment := _comment_with_original(entry)):
        return None
    was = comment.words.removeprefix(entry.lead)
    return comment, [Splice(comment.start, comment.end, ""), Splice(entry.start, entry.end, was)]


def _way_back_to_empty_document(text: str) -> tuple[CommentLine, list[Splice]] | None:
    if not (found := _EMPTY_DOCUMENT.search(text)):
        return None
    comment = CommentLine(found.start(), min(found.end() + 1, len(text)), found[0].strip().removeprefix("# "))
    line, remains = found[1], found[2] + found[3]
    above = re.search(rf"^{re.escape(remains)}(?=\r?$)", text[: found.start()], re.M) if remains.strip() else None
    if above:  # the `---` or the comment that shared its line
        is_unended = found.end() == len(text)  # then the line before it is left without a line break too
        start = len(text[: comment.start].removesuffix("\n").removesuffix("\r")) if is_unended else comment.start
        return comment, [Splice(*above.span(), line), Splice(start, comment.end, "")]
    return comment, [Splice(found.start(), found.end(1), line.removesuffix(found[3]) if remains.strip() else line)]


def has_comment(saved: str, route: Route, words: str) -> bool:
    """Whether this comment stands above the entry of a YAML file."""
    entry = _entry(_plain(saved)[0], route, False) if words in saved else None
    return bool(entry and any(line.words == words for line in entry.comments()))


def takes_comments(saved: str, route: Route) -> bool:
    """An entry that is added to JSON or to a mapping in braces gets none."""
    entry = _entry(_plain(saved)[0], route, False)
    return not (entry and entry.node and entry.node.in_flow)


def is_bare(saved: str, route: Route) -> bool:
    """Whether the key of a YAML file is written once, and with no anchor, alias or comment on its line."""
    source = yaml_nodes.parse(_plain(saved)[0])
    node, holder = locate(source, route)
    twins = [child for child in holder.children if child.key and child.key.value == route[-1]]
    has_remark = any(position < source.line_end(node.head) for position, _ in source.comments_in(node))
    return len(twins) == 1 and node.kind != "alias" and not node.anchor and not has_remark


def shared_again(saved: str, route: Route) -> str:
    """Take back what gave the values on the route a text of their own, where they no longer need one."""
    text, as_saved = _plain(saved)
    if "<<" not in text:
        return saved
    if has_comment(text, route, COPY_COMMENT):
        removal = splices_for(yaml_nodes.parse(text), [Remove(route, comment=COPY_COMMENT)], False)
        text = _if_same(text, closed_up(text, removal))
    for length in range(len(route), 0, -1):
        entry = _entry(text, route[:length], False)
        if entry and entry.node and (splice := out_of_merge_key(yaml_nodes.parse(text), entry.node)):
            text = _if_same(text, spliced(text, [splice]))
    return as_saved(text if saved.endswith(("\n", "\r")) else without_final_break(text))


def _if_same(text: str, edited: str) -> str:
    return edited if same(_value(edited, (), False), _value(text, (), False)) else text
