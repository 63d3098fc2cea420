"""The end of a run, as a table, JSON or Markdown."""

import json
from collections import Counter
from collections.abc import Iterator

from migrator.bot.outcomes import Outcome, RunResult, Status
from migrator.reports.inert import prose
from migrator.reports.markdown import fenced
from migrator.reports.text import code, count, printable, some

_WOULD = {
    Status.OPENED: "would open",
    Status.UPDATED: "would update",
    Status.CLOSED: "would close",
    Status.BRANCH_DELETED: "would delete branch",
}
_HEADINGS = ("Repository", "Inventory", "Work", "Outcome", "Pull request")


def verdict(status: Status, is_dry_run: bool) -> str:
    return _WOULD[status] if is_dry_run and status in _WOULD else status.value.replace("-", " ")


def _work(outcome: Outcome) -> str:
    return f"{outcome.kind} to {outcome.release}" if outcome.release else outcome.kind or ""


def _rows(result: RunResult) -> Iterator[tuple[str, Outcome]]:
    return ((repository.name, outcome) for repository in result.repositories for outcome in repository.outcomes)


def _unproposed_actions(outcome: Outcome) -> list[str]:
    """Those that no pull request shows."""
    return list(outcome.actions) if outcome.status is Status.ACTION_REQUIRED else []


def totals(result: RunResult) -> str:
    counts = Counter(outcome.status for outcome in result.outcomes)
    parts = [f"{counts[status]} {verdict(status, result.is_dry_run)}" for status in Status if counts[status]]
    line = count(len(result.repositories), "repository", "repositories") + (f": {', '.join(parts)}." if parts else ".")
    return line + " Dry run: nothing was changed." * result.is_dry_run


def table(result: RunResult, is_verbose: bool = False) -> str:
    """Details stand below their row, so that a long one neither widens the table nor is cut."""
    rows: list[tuple[tuple[str, ...], list[str]]] = [(_HEADINGS, [])]
    for name, outcome in _rows(result):
        inventories = ", ".join(outcome.inventories) if is_verbose else some(outcome.inventories, 2)
        actions = outcome.actions if is_verbose else _unproposed_actions(outcome)
        cells = (name, inventories, _work(outcome), verdict(outcome.status, result.is_dry_run))
        details = [*outcome.details, *(f"[ ] {action}" for action in actions)]
        rows.append((tuple(printable(cell or "-") for cell in (*cells, outcome.url)), details))
    widths = [max(len(cells[column]) for cells, _ in rows) for column in range(len(_HEADINGS))]
    lines = []
    for row, details in rows:
        lines.append("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
        lines += [f"    {printable(line)}" for detail in details for line in detail.split("\n")]
    return "\n".join([*lines, "", totals(result)]) + "\n"


def previews(result: RunResult) -> Iterator[tuple[str, str]]:
    """For each commit that a dry run would push, a heading and the diff."""
    for name, outcome in _rows(result):
        if outcome.diff:
            yield printable(f"{name}: {outcome.title} ({outcome.branch})"), outcome.diff


def json_report(result: RunResult) -> str:
    repositories = [
        {
            "name": repository.name,
            "seconds": round(repository.seconds, 2),
            "outcomes": [
                {
                    "status": outcome.status.value,
                    "inventories": list(outcome.inventories),
                    "work": outcome.kind,
                    "to": outcome.release,
                    "branch": outcome.branch,
                    "url": outcome.url,
                    "title": outcome.title,
                    "pushed": outcome.is_pushed,
                    "details": outcome.details,
                    "actions": list(outcome.actions),
                    **({"body": outcome.body, "diff": outcome.diff} if result.is_dry_run else {}),
                }
                for outcome in repository.outcomes
            ],
        }
        for repository in result.repositories
    ]
    requests = {"reads": result.reads, "writes": result.writes}
    document = {"schema": 1, "dry_run": result.is_dry_run, "requests": requests, "repositories": repositories}
    return json.dumps(document, indent=2) + "\n"


def markdown_report(result: RunResult) -> str:
    lines = [f"| {' | '.join(_HEADINGS)} | Details |", "|---" * (len(_HEADINGS) + 1) + "|"]
    sections = []
    for name, outcome in _rows(result):
        inventories = some(map(code, outcome.inventories))
        cells = (
            code(name),
            inventories,
            _work(outcome),
            verdict(outcome.status, result.is_dry_run),
            printable(outcome.url or ""),
            prose("; ".join(outcome.details)),
        )
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
        if actions := _unproposed_actions(outcome):
            items = "\n".join(f"- [ ] {prose(action)}" for action in actions)
            sections += [f"### Required actions without a pull request: {code(name)}, {inventories}", items]
    for heading, diff in previews(result):
        sections += [f"### {code(heading)}", fenced(diff, "diff")]
    return "\n\n".join(["## kubespray-migrator", totals(result), "\n".join(lines), *sections]) + "\n"
