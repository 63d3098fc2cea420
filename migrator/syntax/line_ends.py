"""Lines as an editor shows them: each ends in LF, CRLF or a CR alone, and one file may mix these."""

from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise

from migrator.regex import Regex

LINE_END = Regex(r"\r\n?|\n")
_LINE = Regex(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
LONE_CR = Regex(r"\r(?!\n)")
# Ansible splits an INI file with str.splitlines, which also breaks at these. Neither editors nor git do.
_ONLY_IN_INI = r"[\v\f\x1c-\x1e\x85\u2028\u2029]"
_HIDDEN_BREAK = Regex(_ONLY_IN_INI)
ODD_INI_BREAK = Regex(f"{LONE_CR.pattern}|{_ONLY_IN_INI}")


def shown_lines(text: str) -> list[str]:
    """With their ends."""
    return _LINE.findall(text)


def line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + text.count("\r", 0, index) - text.count("\r\n", 0, index + 1) + 1


def shown_ini_line(text: str, number: int) -> int:
    """Where an editor shows the line to which Ansible gives this number."""
    if not _has_hidden_break(text):
        return number
    return line_at(text, sum(map(len, text.splitlines(keepends=True)[: number - 1])))


@lru_cache(maxsize=64)
def _has_hidden_break(text: str) -> bool:
    return bool(_HIDDEN_BREAK.search(text))


def with_line_feeds(text: str) -> str:
    """With LF for each lone CR, so that `^` and `.` work in a pattern. Every character keeps its position."""
    return LONE_CR.sub("\n", text) if "\r" in text else text


def editable(text: str, odd_break: Regex = LONE_CR) -> tuple[str, Callable[[str], str]]:
    """The text with LF for each odd break, and what gives an edited form of that the file's own breaks again."""
    plain = odd_break.sub("\n", text)
    if plain == text:
        return text, lambda edited: edited
    if plain.replace("\n", "\r") == text:
        return plain, lambda edited: edited.replace("\n", "\r")
    return plain, lambda edited: _with_own_breaks(text, plain, edited)


def _with_own_breaks(saved: str, plain: str, edited: str) -> str:
    """A line that stays or is changed keeps its break. A new one ends like the line before it."""
    from difflib import SequenceMatcher

    old, new = shown_lines(plain), shown_lines(edited)
    own = [saved[start:end] for start, end in pairwise(accumulate(map(len, old), initial=0))]
    lines: list[str] = []
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "equal":
            lines += own[old_start:old_end]
            continue
        for offset, line in enumerate(new[new_start:new_end]):
            model = max(min(old_start + offset, old_end - 1), 0)
            is_changed = old_start + offset < old_end
            ending = own[model][len(old[model].rstrip("\r\n")) :]
            if line.endswith("\n") and ending and (is_changed or LINE_END.fullmatch(ending)):
                line = line.rstrip("\r\n") + ending
            lines.append(line)
    for index, (line, following) in enumerate(pairwise(lines)):
        if line.endswith("\r") and following == "\n":  # together they would be one break
            lines[index] += "\n"
    return "".join(lines)
