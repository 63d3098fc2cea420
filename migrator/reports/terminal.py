"""Layout and colour for a terminal. click drops the colour where it is not wanted."""

import textwrap
from collections.abc import Iterator, Sequence

from click import style

from migrator.reports.text import printable, with_whole_code

WIDTH = 110


def coloured_diff(diff: str) -> str:
    lines = []
    for line in (printable(line.removesuffix("\r")) for line in diff.split("\n")):
        is_header = line.startswith(("diff --git", "--- a/", "--- /dev/null", "+++ b/", "rename ", "new file"))
        colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[:1])
        lines.append(style(line, bold=True) if is_header else style(line, fg=colour) if colour else line)
    return "\n".join(lines)


def wrap(text: str, indent: int, first: str = "") -> str:
    margin = " " * indent
    filled = textwrap.fill(
        with_whole_code(printable(text)),
        WIDTH,
        initial_indent=margin + first,
        subsequent_indent=margin + " " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return filled.replace("\0", " ")


def section(heading: str, lines: Sequence[str], colour: str | None = None) -> list[str]:
    return ["", style(heading, fg=colour, bold=True), *lines] if lines else []


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], indent: int = 0) -> Iterator[str]:
    """Without the columns that are empty."""
    cells = [list(map(printable, row)) for row in (headings, *rows)]
    columns = [column for column in range(len(headings)) if any(row[column] for row in rows)]
    widths = {column: max(len(row[column]) for row in cells) for column in columns}
    for number, row in enumerate(cells):
        line = " " * indent + "  ".join(row[column].ljust(widths[column]) for column in columns).rstrip()
        yield line if number else style(line, dim=True)
