"""`diff --format markdown`: one comment for a review. Inventory text only ever stands in code."""

from collections.abc import Iterator, Sequence

from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.encoding import encode
from migrator.regex import Regex
from migrator.reports.inert import BREAK, disarmed, prose
from migrator.reports.markdown import fenced
from migrator.reports.text import LEVEL_NOUNS, code, some
from migrator.review.result import Outcome, Review, Status
from migrator.review.views.overview import headings, tally, title, to_show, verdict
from migrator.review.views.page import Block, Limits, Page, Problem, pages_of
from migrator.review.views.rows import Cell, Row, shortened

# A forge takes 65,536 characters. The job that posts this may add a few lines.
MOST_BYTES = 64_000
_ATTEMPTS = (Limits(30, 100, 200, 50, 12), Limits(10, 30, 20, 15, 6), Limits(3, 10, 3, 5, 3), Limits(1, 3, 0, 2, 1))
_LONGEST_NAME, _MOST_ERRORS, _LONGEST_ERROR = 200, 10, 500
_LINK_OR_CODE = Regex(r"`[^`]+`|(:(?=//)|www(?=\.)|@(?!\u200b))")
_CUT = "Some details were left out here. `--format html` and `--format json` have more."


def markdown_view(outcome: Outcome, errors: Sequence[tuple[str, str]]) -> str:
    """It says less of each inventory until all fit, and at last leaves out the least grave."""
    reviews, quiet = to_show(outcome, False)
    opening = [f"## {title(outcome)}", f"**{verdict(outcome)}**", *map(_sentence, outcome.notes), *_failed(errors)]
    closing = [f"The same as before: {some(map(_short, quiet), 20)}."] if quiet else []
    room = MOST_BYTES - _size(_joined([*opening, *closing, _CUT])) - 2_000
    for limits in _ATTEMPTS:
        pages = pages_of(reviews, outcome, limits)
        texts = [_joined(list(_page(page, outcome))) for page in pages]
        if sum(map(_size, texts)) <= room:
            break
    fitting, left_out = [], list[Review]()
    for review, text in zip(reviews, texts, strict=True):
        if _size(text) <= room:
            fitting.append(text)
            room -= _size(text)
        else:
            left_out.append(review)
    if left_out:
        names = some((_short(review.latest.path) for review in left_out), 1)
        closing.append(f"No room for {names}. There: {tally(left_out)}")
    closing += [_CUT] if left_out or any(page.is_cut for page in pages) else []
    return "".join([_joined(opening), *fitting, _joined(closing)]).rstrip("\n") + "\n"


def _joined(blocks: Sequence[str]) -> str:
    return disarmed("".join(f"{block}\n\n" for block in blocks if block))


def _size(text: str) -> int:
    return len(encode(text))


def _short(text: str, most: int = _LONGEST_NAME) -> str:
    return code(shortened(text, most))


def _sentence(text: str) -> str:
    """In which no address becomes a link."""
    return _LINK_OR_CODE.sub(lambda found: found[0] + BREAK if found[1] else found[0], prose(text))


def _failed(errors: Sequence[tuple[str, str]]) -> list[str]:
    lines = [f"- {_short(' '.join(message.split()), _LONGEST_ERROR)}" for _, message in errors[:_MOST_ERRORS]]
    lines += [f"- And {len(errors) - _MOST_ERRORS:,} more."] if len(errors) > _MOST_ERRORS else []
    return ["### Failed", "\n".join(lines)] if errors else []


def _section(heading: str, blocks: Sequence[str]) -> list[str]:
    return [f"#### {heading}", *blocks] if any(blocks) else []


def _page(page: Page, outcome: Outcome) -> Iterator[str]:
    columns = headings(outcome)
    yield "" if page.is_pair else f"### {_short(page.name)}"
    subject = f"{_sentence(page.subject)}."
    yield f"{subject} {tally([page.review])}" if _needs_own_tally(page.review, outcome) else subject
    disruptive = [text for block in page.disruptive for text in _disruptive(block)]
    yield from _section(":warning: Disruptive", [*disruptive, _sentence(page.more_disruptive)])
    yield from (*_problems(page, ACTION_REQUIRED), *_problems(page, WARNING))
    yield from _section("Hosts and groups", ["\n".join(f"- {_sentence(line)}" for line in page.membership)])
    values = [text for block in page.values for text in _block(block, columns)]
    yield from _section("Values", [*values, _sentence(page.more_values)])
    yield from (*_problems(page, INFO), page.more_problems)
    for heading, are_changed in (("Changed, but not compared", True), ("Not checked", False)):
        items = (f"- {files}: {_sentence(why)}" for files, why, changed in page.unchecked if changed == are_changed)
        yield from _section(heading, ["\n".join(items)])
    yield from map(_sentence, page.notes)


def _needs_own_tally(review: Review, outcome: Outcome) -> bool:
    """Not where the opening line says the same."""
    if len(outcome.reviews) == 1 or review.status is not Status.COMPARED:
        return False
    return review.is_same or sum(not other.is_same for other in outcome.reviews) > 1


def _value(cell: Cell) -> str:
    remark = f"_{cell.remark}_" if cell.remark else ""
    return " ".join(filter(None, [cell.text and code(cell.text), remark]))


def _where(row: Row) -> str:
    return " ".join(filter(None, [row.place and _short(row.place), _sentence(row.remark)]))


def _disruptive(block: Block) -> Iterator[str]:
    yield f"On {block.hosts}:"
    items = []
    for row in block.rows:
        where = f" ({_where(row)})" if _where(row) else ""
        items.append(f"- **{_short(row.name)}**: {_value(row.before)} → {_value(row.after)}{where}")
        if disruption := row.difference.disruption:
            items.append(f"  - {prose(disruption.consequence)} ([source]({disruption.source}))")
            items += [f"  - To do: {prose(disruption.action)}"] if disruption.action else []
    yield from ("\n".join(items), block.more)


def _block(block: Block, columns: Sequence[str]) -> Iterator[str]:
    yield f"On {block.hosts}:"
    yield _table(block.rows, columns)
    if block.defaults:
        summary = f"Kubespray's defaults: {len(block.defaults):,}"
        yield from (f"<details><summary>{summary}</summary>", _table(block.defaults, columns), "</details>")
    yield block.more


def _table(rows: Sequence[Row], columns: Sequence[str]) -> str:
    cells = [[_short(row.name), _value(row.before), _value(row.after), _where(row)] for row in rows]
    width = 4 if any(row[3] for row in cells) else 3
    lines = [["Variable", *columns, "Where"], ["---"] * 4, *cells]
    return "\n".join(f"| {' | '.join(map(_in_table, line[:width]))} |" for line in lines) if rows else ""


def _in_table(text: str) -> str:
    """A bar ends the cell even inside code, and a backslash before it could undo ours."""
    return text.replace("\\|", f"\\{BREAK}|").replace("|", "\\|")


def _problems(page: Page, level: Level) -> list[str]:
    items = (_problem(item) for item in page.problems if item.finding.level == level)
    return _section(f"New {LEVEL_NOUNS[level]}s", ["\n".join(items)])


def _problem(problem: Problem) -> str:
    finding = problem.finding
    rule = f"([{finding.rule}]({finding.source}))" if finding.source else f"({finding.rule})"
    lines = [" ".join(filter(None, ["-", _sentence(finding.message), _sentence(finding.action), rule]))]
    lines += fenced("\n".join(problem.by_hand), "yaml").split("\n") if problem.by_hand else []
    lines += fenced("\n".join(problem.commands), "sh").split("\n") if problem.commands else []
    lines += [" ".join(filter(None, ["-", place and _short(place), hosts])) for place, hosts in problem.places]
    return "\n  ".join(lines)
