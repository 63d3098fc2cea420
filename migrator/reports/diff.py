"""Unified diffs that `git apply` takes. It moves a submodule only with `--index`."""

import bisect
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

from msgspec import Struct

from migrator.encoding import encode
from migrator.inventory.tree import FileEdit
from migrator.secrets import mask_every_value, mask_lines
from migrator.syntax.document import split_lines
from migrator.syntax.line_ends import shown_lines, with_line_feeds

_Mask = Callable[[list[str]], list[str]]
CONTEXT = 3


class Span(Struct, frozen=True):
    """Lines of the old text, and those of the new text that take their place."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Line(Struct, frozen=True):
    mark: str
    text: str
    old_number: int | None
    new_number: int | None


def changed_spans(old: list[str], new: list[str]) -> Iterator[Span]:
    """Anchored on lines that occur once, because difflib alone is quadratic on a large file with many edits."""
    i = j = 0
    for next_i, next_j in [*_anchors(old, new), (len(old), len(new))]:
        if (i == next_i) != (j == next_j):  # lines are only added, or only removed
            yield Span(i, next_i, j, next_j)
        elif old[i:next_i] != new[j:next_j]:
            import difflib

            matcher = difflib.SequenceMatcher(None, old[i:next_i], new[j:next_j])
            yield from (Span(i + a, i + b, j + c, j + d) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal")
        i, j = next_i + 1, next_j + 1


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run of unique lines that both texts have in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    places = {line: index for index, line in enumerate(new) if in_new[line] == in_old[line] == 1}
    ends: list[int] = []
    chains: list[tuple[int, int, object]] = []
    for i, line in enumerate(old):
        if line in places:
            length = bisect.bisect_left(ends, places[line])
            ends[length : length + 1] = [places[line]]
            chains[length : length + 1] = [(i, places[line], chains[length - 1] if length else None)]
    found, link = [], chains[-1] if chains else None
    while link:
        found.append(link[:2])
        link = link[2]  # type: ignore[assignment]
    return found[::-1]


def _texts(edit: FileEdit) -> tuple[str, str]:
    if edit.is_submodule:
        return f"Subproject commit {edit.old}\n", f"Subproject commit {edit.new}\n"
    return edit.old or "", edit.new or ""


def _masked(lines: list[str], mask: _Mask) -> list[str]:
    """One of git's lines may hold several that end in CR."""
    if not any("\r" in line for line in lines):
        return mask(lines)
    parts = list(map(shown_lines, lines))
    masked = iter(mask([part for line in parts for part in line]))
    return ["".join(islice(masked, len(line))) for line in parts]


def hunks(edit: FileEdit, masked: bool = False) -> list[list[Line]]:
    """Context stops short of a line that looks secret, except for the one following line that git insists on."""
    old, new = map(shown_lines if masked else split_lines, _texts(edit))  # to git, a lone CR ends no line
    spans = list(changed_spans(old, new))
    near = (line for span in spans for line in old[max(span.old_start - CONTEXT, 0) : span.old_end + CONTEXT])
    wanted = {part for line in near for part in shown_lines(line)}
    wanted.update(line for span in spans for line in new[span.new_start : span.new_end])
    mask: _Mask = mask_every_value if edit.is_secret else partial(mask_lines, wanted=wanted)
    safe_old = _masked(old, mask)
    shown_old, shown_new = (safe_old, mask(new)) if masked else (old, new)
    found: list[list[Line]] = []
    covered = -1
    for index, span in enumerate(spans):
        start, floor = span.old_start, max(covered, span.old_start - CONTEXT, 0)
        while start > floor and (safe_old[start - 1] == old[start - 1] or start == len(old) == 1):
            start -= 1
        following = spans[index + 1].old_start if index + 1 < len(spans) else len(old)
        end, ceiling = span.old_end, min(span.old_end + CONTEXT, following)
        while end < ceiling and (safe_old[end] == old[end] or end == span.old_end):
            end += 1
        if start > covered:
            found.append([])
        shift = span.new_start - span.old_start
        found[-1] += [
            *(Line(" ", shown_old[i], i + 1, i + 1 + shift) for i in range(start, span.old_start)),
            *(Line("-", shown_old[i], i + 1, None) for i in range(span.old_start, span.old_end)),
            *(Line("+", shown_new[j], None, j + 1) for j in range(span.new_start, span.new_end)),
            *(Line(" ", shown_old[i], i + 1, i + 1 + span.new_end - span.old_end) for i in range(span.old_end, end)),
        ]
        covered = end
    return found


def _quoted(path: str) -> str:
    if not re.search('[\x00-\x1f"\\\\\x7f\udc80-\udcff]', path):
        return path
    escaped = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in encode(path))
    return f'"{"".join(escaped)}"'


def _range(numbers: list[int], before: int) -> str:
    return f"{numbers[0]},{len(numbers)}" if numbers else f"{before},0"


def file_diff(edit: FileEdit, relative: Callable[[str], str], masked: bool = False) -> str:
    old_path, new_path = relative(edit.old_path), relative(edit.path)
    old_name, new_name = _quoted(f"a/{old_path}"), _quoted(f"b/{new_path}")
    out = [f"diff --git {old_name} {new_name}\n"]
    if edit.is_submodule:
        out.append(f"index {edit.old}..{edit.new} 160000\n")
    elif edit.old is None:
        out.append("new file mode 100644\n")
    elif edit.new is None:
        out.append(f"deleted file mode {'100755' if os.access(edit.old_path, os.X_OK) else '100644'}\n")
    elif old_path != new_path:
        out.append(f"rename from {_quoted(old_path)}\nrename to {_quoted(new_path)}\n")
    if (edit.old or "") != (edit.new or ""):
        names = ("/dev/null" if edit.old is None else old_name, "/dev/null" if edit.new is None else new_name)
        out += [
            f"{mark} {name}" + ("\t\n" if " " in name else "\n")
            for mark, name in zip(("---", "+++"), names, strict=True)
        ]
    shift = 0
    for hunk in hunks(edit, masked):
        old_numbers = [line.old_number for line in hunk if line.old_number]
        new_numbers = [line.new_number for line in hunk if line.new_number]
        old_range = _range(old_numbers, new_numbers[0] - 1 - shift if new_numbers else 0)
        out.append(f"@@ -{old_range} +{_range(new_numbers, old_numbers[0] - 1 + shift if old_numbers else 0)} @@\n")
        texts = [with_line_feeds(line.text) if masked else line.text for line in hunk]
        out += [
            line.mark + text + ("" if text.endswith("\n") else "\n\\ No newline at end of file\n")
            for line, text in zip(hunk, texts, strict=True)
        ]
        shift += len(new_numbers) - len(old_numbers)
    return "".join(out)


def unchanged_diff(path: str) -> str:
    """One that applies to the file and changes nothing."""
    names = f"{_quoted(f'a/{path}')} {_quoted(f'b/{path}')}"
    return f"diff --git {names}\nrename from {_quoted(path)}\nrename to {_quoted(path)}\n"


def unified_diff(edits: Iterable[FileEdit], relative: Callable[[str], str], masked: bool = False) -> str:
    """A `masked` diff is for reading only: secrets are hidden, so it may not apply."""
    return "".join(file_diff(edit, relative, masked) for edit in edits)
