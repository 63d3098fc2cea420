"""Edit an INI hosts file. A route is a line number, then a variable's name; a line number alone is a group's name."""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec import Struct

from migrator.editing.blank_lines import closed_up
from migrator.editing.operations import CannotEdit, Operation, Remove, Rename, Splice, applied
from migrator.syntax import ini, line_ends
from migrator.values import Encrypted, Route, UnsafeText, leaves, same


def edit_ini(text: str, operations: list[Operation]) -> str:
    text, as_saved = line_ends.editable(text, line_ends.ODD_INI_BREAK)
    lines = _lines(text)
    edited: dict[_Line, str] = {}
    for operation in operations:
        line = lines[operation.route[0] - 1]
        so_far = edited.get(line, line.text)
        margin, body, ending = so_far.partition(so_far.strip())
        if len(operation.route) == 1 and isinstance(operation, Rename):
            body = re.sub(r"[^\[\]:\s]+", operation.name, body, count=1)
        else:
            body = (_edit_vars_line if line.is_in_vars else _edit_host_line)(body, operation)
        edited[line] = margin + body + ending if body else ""
    splices = [Splice(line.start, line.start + len(line.text), new) for line, new in edited.items()]
    return as_saved(closed_up(text, splices))


def assignment(text: str, route: Route) -> tuple[int, int, Any]:
    """Where `name=value` starts and ends, and the value."""
    whole = _lines(text)[route[0] - 1]
    line = whole.text.strip()
    start = whole.start + whole.text.index(line)
    if whole.is_in_vars:
        raw = line.partition("=")[2].strip()
        return start, start + len(line) - len(_comment_after(raw)), ini.parse_value(raw)
    word = [word for word in ini.split_words(line)[1:] if word.text.partition("=")[0] == route[1]][-1]
    return start + word.start, start + word.end, ini.parse_value(word.text.partition("=")[2])


def section_start(text: str, route: Route) -> int:
    """Where the heading above the line starts."""
    return _lines(text)[int(route[0]) - 1].section_start


class _Line(Struct, frozen=True):
    text: str
    start: int
    section_start: int
    is_in_vars: bool


@lru_cache(maxsize=4)  # each of thousands of hosts may ask about its own line
def _lines(text: str) -> list[_Line]:
    found, start, heading, is_in_vars = [], 0, 0, False
    for line in text.splitlines(keepends=True):
        if section := ini.SECTION.fullmatch(line.strip()):
            heading, is_in_vars = start, section[2] == "vars"
        found.append(_Line(line, start, heading, is_in_vars))
        start += len(line)
    return found


def _comment_after(raw: str) -> str:
    value = ini.parse_value(raw)
    cuts = (found.start() for found in re.finditer(r"\s*#", raw) if value != raw)
    return next((raw[cut:] for cut in cuts if same(ini.parse_value(raw[:cut]), value)), "")


def _edit_vars_line(line: str, operation: Operation) -> str:
    key, equals, raw = re.split(r"(\s*=\s*)", line, maxsplit=1)
    if key != operation.route[1]:
        raise CannotEdit("a line under [group:vars] holds a single variable")
    old, comment = ini.parse_value(raw), _comment_after(raw)
    raw = raw.removesuffix(comment)
    if len(operation.route) == 2 and isinstance(operation, Rename):
        return operation.name + equals + raw + comment
    if len(operation.route) == 2 and isinstance(operation, Remove):
        # After bare text, Ansible takes a comment for part of the value. Its author did not.
        meant = re.search(r"\s# .*", raw) if old == raw else None
        return (meant[0] if meant else comment).strip()
    new = _new_value(old, operation)
    for candidate in (*_small_edits(raw, old, new), *_literals(new)):
        if (
            len(candidate.splitlines()) <= 1
            and "\n" not in candidate
            and same(ini.parse_value((candidate + comment).strip()), new)
        ):
            return key + equals + candidate + comment
    raise CannotEdit("an INI file cannot hold the new value")


def _edit_host_line(line: str, operation: Operation) -> str:
    name, words = operation.route[1], ini.split_words(line)
    matches = [word for word in words[1:] if word.text.partition("=")[0] == name]
    if len(operation.route) == 2 and isinstance(operation, Remove | Rename):
        for word in reversed(matches):
            raw = line[word.start : word.end]
            if isinstance(operation, Rename):
                line = line[: word.start] + raw.replace(name, operation.name, 1) + line[word.end :]
            else:
                line = line[: words[words.index(word) - 1].end] + line[word.end :]
        return line
    if matches:
        _, start, end = matches[-1]
        old = ini.parse_value(matches[-1].text.partition("=")[2])
        new = _new_value(old, operation)
        key, _, raw = line[start:end].partition("=")
        candidates = [f"{key}={value}" for value in _small_edits(raw, old, new)]
    else:
        start = end = words[-1].end
        new, candidates = _new_value(None, operation), []
    for literal in _literals(new):
        escaped = literal.replace("\\", "\\\\").replace('"', '\\"')
        candidates += [f"{name}={literal}", f'{name}="{escaped}"', f"{name}={shlex.quote(literal)}"]
    for candidate in candidates:
        if _word_holds(candidate, name, new):
            return line[:start] + ("" if matches else " ") + candidate + line[end:]
    raise CannotEdit("an INI file cannot hold the new value")


def _word_holds(word: str, name: str, value: Any) -> bool:
    try:
        words = ini.split_words(word)
        key, _, text = words[0].text.partition("=")
        is_whole = words[0].end == len(word) and len(word.splitlines()) == 1
        return is_whole and key == name and same(ini.parse_value(text), value)
    except ValueError:
        return False


def _new_value(old: Any, operation: Operation) -> Any:
    line, name = operation.route[:2]
    new = applied({line: {name: old}}, [operation])[line][name]
    if any(isinstance(leaf, Encrypted | UnsafeText) for leaf in leaves(new)):
        raise CannotEdit("an INI file cannot hold a !vault or !unsafe value")
    return new


def _small_edits(raw: str, old: Any, new: Any) -> Iterator[str]:
    """Spellings of the new value that keep as much of the old text as possible. The caller verifies them."""
    if isinstance(old, str) and isinstance(new, str) and old:
        yield raw.replace(old, new, 1)
    if isinstance(old, dict) and isinstance(new, dict) and "}" in raw:
        gone = repr({key: value for key, value in old.items() if key not in new})[1:-1]
        for quote in ("'", '"', '\\"') if gone else ():
            entries = gone.replace("'", quote)
            yield from (raw.replace(text, "", 1) for text in (f", {entries}", f"{entries}, ", entries))
        added = repr({key: value for key, value in new.items() if key not in old})[1:-1]
        head, _, tail = raw.rpartition("}")
        comma = "" if head.rstrip().endswith(("{", ",")) else ", "
        quotes = ['"', "'"] if re.search(r'[{,]\s*"', raw) else ["'", '"']
        for quote in (*quotes, '\\"'):
            yield f"{head}{comma}{added.replace(chr(39), quote)}}}{tail}"


def _literals(value: Any) -> list[str]:
    return [value, repr(value)] if isinstance(value, str) else [repr(value)]
