"""`diff` for a terminal."""

from collections.abc import Iterator, Sequence

from click import style, unstyle

from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.reports.terminal import WIDTH, section, wrap
from migrator.reports.text import LEVEL_NOUNS, printable, some
from migrator.review.result import Outcome
from migrator.review.views.overview import title, to_show, verdict
from migrator.review.views.page import WHOLE, Block, Limits, Page, Problem, pages_of
from migrator.review.views.rows import Cell, Row

SHORT = Limits(sets=12, rows=40, defaults=12, items=20, names=6)
_COLOURS = {ACTION_REQUIRED: "red", WARNING: "yellow", INFO: "cyan"}
_NAME_WIDTH, _CHANGE_WIDTH, _LINE_WIDTH = 48, 32, 132


def text_view(outcome: Outcome, is_verbose: bool) -> str:
    if not outcome.reviews:
        return ""
    reviews, quiet = to_show(outcome, is_verbose)
    pages = pages_of(reviews, outcome, WHOLE if is_verbose else SHORT)
    parts = ["\n".join(_page(page, outcome)) for page in pages]
    if quiet:
        parts.append(wrap(f"The same as at {outcome.revision}: {some(quiet, len(quiet) if is_verbose else 12)}", 0))
    parts += [wrap(note, 0) for note in outcome.notes]
    ending = [style(verdict(outcome), bold=True)]
    ending += ["--verbose shows what was left out here."] if any(page.is_cut for page in pages) else []
    return "\n\n".join([*parts, "\n".join(ending)]) + "\n"


def _plain(text: str) -> str:
    """A terminal needs no backticks around a list of names."""
    return printable(text.replace("`", ""))


def _page(page: Page, outcome: Outcome) -> Iterator[str]:
    name = _plain(title(outcome)) if page.is_pair else printable(f"{page.name} against {outcome.revision}")
    yield f"{style(name, bold=True)}: {_plain(page.subject)}"
    yield from section("Disruptive", _blocks(page.disruptive, page.more_disruptive), "red")
    yield from (*_problems(page, ACTION_REQUIRED), *_problems(page, WARNING))
    yield from section("Hosts and groups", [wrap(_plain(line), 2) for line in page.membership])
    yield from section("Values", _blocks(page.values, page.more_values))
    yield from _problems(page, INFO)
    yield from ["", page.more_problems] if page.more_problems else []
    for heading, colour, are_changed in (("Changed, but not compared", "yellow", True), ("Not checked", None, False)):
        lines = [wrap(f"{_plain(files)}: {why}", 2) for files, why, changed in page.unchecked if changed == are_changed]
        yield from section(heading, lines, colour)
    yield from ["", *(wrap(note, 0) for note in page.notes)] if page.notes else []


def _blocks(blocks: Sequence[Block], more: str) -> list[str]:
    lines = []
    for block in blocks:
        lines.append(style(wrap(f"On {_plain(block.hosts)}", 2), bold=True))
        lines += _rows(block.rows, 4)
        lines += ["    Kubespray's defaults:", *_rows(block.defaults, 6)] if block.defaults else []
        lines += [wrap(_plain(block.more), 4)] if block.more else []
    return lines + ([wrap(_plain(more), 2)] if more else [])


def _rows(rows: Sequence[Row], indent: int) -> Iterator[str]:
    width = max((len(row.name) for row in rows if len(row.name) <= _NAME_WIDTH), default=0)
    margin = " " * indent
    changes = [len(f"{row.before} -> {row.after}") for row in rows]
    change_width = max((length for length in changes if length <= _CHANGE_WIDTH), default=0)
    for row, change in zip(rows, changes, strict=True):
        name, aside = printable(row.name).ljust(width), _plain("  ".join(filter(None, [row.place, row.remark])))
        before, after = _cell(row.before, "red"), _cell(row.after, "green")
        is_short = indent + len(name) + 2 + change <= WIDTH
        first = f"{margin}{name}  {before} -> {after}" if is_short else margin + name.rstrip()
        gap = " " * (2 + max(change_width - change, 0))
        fits = len(unstyle(first)) + len(gap) + len(aside) <= _LINE_WIDTH
        yield first + (gap + style(aside, dim=True) if aside and fits else "")
        yield from () if is_short else (f"{margin}  - {before}", f"{margin}  + {after}")
        yield from [style(wrap(aside, indent + 2), dim=True)] if aside and not fits else []
        if disruption := row.difference.disruption:
            yield wrap(disruption.consequence, indent + 2)
            yield from [wrap(disruption.action, indent + 2, "To do: ")] if disruption.action else []
            yield style(f"{margin}  {disruption.source}", dim=True)


def _cell(cell: Cell, colour: str) -> str:
    text = style(printable(cell.text), fg=colour)
    if not cell.text:
        return cell.remark
    return f"{text} ({cell.remark})" if cell.remark else text


def _problems(page: Page, level: Level) -> list[str]:
    lines = [line for item in page.problems if item.finding.level == level for line in _problem(item)]
    return section(f"New {LEVEL_NOUNS[level]}s", lines, _COLOURS[level])


def _problem(problem: Problem) -> Iterator[str]:
    finding = problem.finding
    for place, hosts in problem.places or [("", "")]:
        parts = [place and style(printable(place), bold=True), f"[{finding.rule}]", _plain(hosts)]
        yield "  " + "  ".join(filter(None, parts))
    yield wrap(finding.message, 4)
    yield from [wrap(finding.action, 4, "To do: ")] if finding.action else []
    yield from (f"      {printable(line)}" for line in (*problem.by_hand, *problem.commands_from_here))
    yield from [style(f"    {finding.source}", dim=True)] if finding.source else []
