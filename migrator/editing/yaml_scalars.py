"""Change a scalar while keeping its quotes, escapes and line folding."""

import difflib
import re
from functools import lru_cache
from typing import Any

import yaml

from migrator.editing import yaml_render
from migrator.editing.operations import Splice, spliced
from migrator.editing.yaml_nodes import Node, Source
from migrator.regex import Regex
from migrator.syntax.document import TEXT_TAG, Loader
from migrator.values import UnsafeText

_LONGEST_TO_ALIGN = 5000
# Such as a version or a checksum. It reads the same in any quotes, and has no escapes or folds to keep.
_WORD = Regex(r"\w(?:[\w.:/+-]*\w)?", re.ASCII)


def replace_scalar(source: Source, node: Node, value: Any, as_json: bool) -> Splice | None:
    """None for a block scalar that must be written anew."""
    raw = source.text[node.body : node.end]
    properties = source.text[node.start : node.body]
    keeps_tag = "!unsafe" in properties if isinstance(value, UnsafeText) else "!" not in properties
    may_stay = isinstance(value, str) and keeps_tag and (node.style or not node.in_flow)
    if may_stay and (edited := _edit_in_place(raw, node.style, value)):
        return Splice(node.body, node.end, edited)
    if node.is_block_scalar:
        return None
    text = yaml_render.flow(value, True) if as_json else yaml_render.scalar(value, node.style, node.in_flow)
    anchor = f"&{node.anchor} " if node.anchor else ""
    return Splice(node.start, node.end, ("" if node.end > node.start else " ") + anchor + text)


@lru_cache(maxsize=256)  # a rename asks the same for every host
def _edit_in_place(raw: str, style: str, new: str) -> str | None:
    if _WORD.fullmatch(new) and re.fullmatch(f"{re.escape(style)}{_WORD.pattern}{re.escape(style)}", raw):
        return style + new + style if style or (_is_text(raw) and _is_text(new)) else None
    is_block = style in ("|", ">")
    ending = "\n" if is_block else ""
    old = _read(raw + ending)
    if not (old and isinstance(old, str)) or len(old) + len(new) > _LONGEST_TO_ALIGN:
        return None
    offsets = _offsets(old, raw, raw.find("\n") + 1 if is_block else len(style), style)
    splices = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            text = new[new_start:new_end]
            if style in ("'", '"'):
                text = yaml_render.scalar(text, style)[1:-1]
            first = offsets[start][0] if start < len(old) else offsets[-1][1]
            splices.append(Splice(first, offsets[end - 1][1] if end > start else first, text))
    edited = spliced(raw, splices)
    result = _read(edited + ending)
    return edited if isinstance(result, str) and result == new else None


def _is_text(word: str) -> bool:
    """Whether it is, without quotes."""
    return bool(Loader.resolve(yaml.ScalarNode, word, (True, False)) == TEXT_TAG)


def _offsets(value: str, raw: str, position: int, style: str) -> list[tuple[int, int]]:
    """Where each character of the value stands in the raw text. The caller verifies the outcome."""
    written = {"'": r"''|\S", '"': r"\\[^\s]|[^\s\\]"}.get(style, r"\S")
    token = re.compile(written)
    offsets = []
    for character in value:
        if character.isspace() and not raw.startswith(("\\n", "\\t"), position):
            end = position + raw[position : position + 1].isspace()
            offsets.append((position, end))
        else:
            found = token.search(raw, position)
            offsets.append(found.span() if found else (position, position))
        position = offsets[-1][1]
    return offsets


def _read(raw: str) -> Any:
    try:
        return yaml.load(f"key: {raw}", yaml.CSafeLoader)["key"]
    except (yaml.YAMLError, ValueError, TypeError):
        return None
