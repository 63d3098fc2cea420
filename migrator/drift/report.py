"""A result for a terminal, as Markdown and as JSON."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from click import style

from migrator.drift.comparison import Blank, Difference, Outcome
from migrator.drift.examination import Result, cluster_of
from migrator.drift.settings import KUBELET
from migrator.reports import markdown, terminal
from migrator.reports.inert import disarmed, prose
from migrator.reports.json_report import SCHEMA
from migrator.reports.summary_steps import instruction_lines
from migrator.reports.text import code, count, for_json, printable, some

MOST_GROUPS, MOST_NAMES = 25, 10
HEADINGS = ("Component", "Setting", "Inventory", "Cluster", "Set by")
NO_NODE, NO_HOST = "The cluster has no node for this host.", "The inventory has no host for this node."
Errors = Sequence[tuple[str, str]]


class Group(NamedTuple):
    """Hosts with the same outcome."""

    hosts: list[str]
    differences: list[Difference]
    blanks: list[Blank]

    @property
    def title(self) -> str:
        verdict = "Different" if self.differences else "Not fully known" if self.blanks else "As in the inventory"
        return f"{verdict}: {count(len(self.hosts), 'node')}"


def _groups(outcomes: list[Outcome]) -> list[Group]:
    found: dict[str, Group] = {}
    for outcome in outcomes:
        key = repr((outcome.differences, outcome.blanks))
        found.setdefault(key, Group([], outcome.differences, outcome.blanks)).hosts.append(outcome.host)
    return sorted(found.values(), key=lambda group: (not group.differences, not group.blanks, -len(group.hosts)))


def _shown(value: Any) -> str:
    return value if isinstance(value, str) and value.strip() else json.dumps(for_json(value), ensure_ascii=False)


def _row(difference: Difference) -> list[str]:
    actual = "not set" if difference.actual is None else _shown(difference.actual)
    if difference.default:
        actual += f" (default {difference.default})"
    if difference.by_heartbeats:
        actual += " (by heartbeats)"
    expected = _shown(difference.expected) if difference.variable else f"not set (default {difference.expected})"
    return [difference.component, difference.name, expected, actual, difference.variable]


def _sentence(blank: Blank) -> str:
    names = f" {some(map(code, blank.names))}" if blank.names else ""
    return f"{blank.component}{names}: {blank.reason}"


def _heading(result: Result) -> str:
    return f"against {cluster_of(result.snapshot.context)}, as read at {result.snapshot.taken}"


def _strays(result: Result) -> Iterator[tuple[str, list[str]]]:
    if hosts := result.matching.hosts_without_node:
        yield f"Not in the cluster: {count(len(hosts), 'host')}", hosts
    if nodes := result.matching.nodes_without_host:
        yield f"Not in the inventory: {count(len(nodes), 'node')}", nodes


def _verdict(result: Result) -> tuple[str, str]:
    """With its colour."""
    total, differing = count(len(result.outcomes), "node"), len(result.differing)
    unsure = sum(bool(outcome.blanks) for outcome in result.outcomes) + len(result.matching.hosts_without_node)
    rest = f" Not everything could be compared on {count(unsure, 'host')}." if unsure else ""
    if strangers := result.matching.nodes_without_host:
        rest += f" The inventory lacks {count(len(strangers), 'node')}."
    if differing:
        return f"{differing:,} of {total} {'differs' if differing == 1 else 'differ'} from the inventory.{rest}", "red"
    agreed = count(sum(outcome.agreed for outcome in result.outcomes), "value")
    return f"No difference in {agreed} on {total}.{rest}", "yellow" if rest else "green"


def drift_text(result: Result, is_full: bool) -> str:
    def names(hosts: list[str]) -> str:
        return terminal.wrap(some(hosts, len(hosts) if is_full else MOST_NAMES), 2)

    lines = [f"{style(printable(result.site.target.name), bold=True)} {printable(_heading(result))}"]
    groups = _groups(result.outcomes)
    for group in groups if is_full else groups[:MOST_GROUPS]:
        table = terminal.table(HEADINGS, list(map(_row, group.differences)), 4) if group.differences else ()
        blanks = (terminal.wrap(_sentence(blank), 4, "Unknown: ") for blank in group.blanks)
        colour = "red" if group.differences else "yellow" if group.blanks else "green"
        lines += terminal.section(group.title, [names(group.hosts), *table, *blanks], colour)
    if len(groups) > MOST_GROUPS and not is_full:
        lines += ["", f"{count(len(groups) - MOST_GROUPS, 'more group')} of nodes: --verbose shows all."]
    for title, strays in _strays(result):
        lines += terminal.section(title, [names(strays)], "yellow")
    lines += terminal.section("Notes", [terminal.wrap(note, 2, "- ") for note in result.notes])
    lines += terminal.section("Roll out", instruction_lines(result.rollout))
    verdict, colour = _verdict(result)
    return "\n".join([*lines, "", style(verdict, fg=colour, bold=True)]) + "\n"


def drift_markdown(result: Result | None, errors: Errors) -> str:
    blocks = [f"## Drift of {code(path)}\n\nFailed: {prose(' '.join(text.splitlines()))}" for path, text in errors]
    if result:
        blocks += [f"## Drift of {code(result.site.target.name)}", prose(f"Compared {_heading(result)}.")]
        blocks.append(f"**{_verdict(result)[0]}**")
        for group in _groups(result.outcomes):
            most = len(group.hosts) if group.differences else MOST_NAMES
            blanks = "\n".join(f"- Unknown: {prose(_sentence(blank))}" for blank in group.blanks)
            blocks += markdown.section(group.title, [some(map(code, group.hosts), most), _table(group), blanks])
        for title, strays in _strays(result):
            blocks += markdown.section(title, [", ".join(map(code, strays))])
        blocks += markdown.section("Notes", ["\n".join(f"- {prose(note)}" for note in result.notes)])
        blocks += markdown.section("Roll out", markdown.instruction_blocks(result.rollout))
    return disarmed("\n\n".join(blocks)) + "\n"


def _table(group: Group) -> str:
    rows = [[code(cell).replace("|", "\\|") if cell else "" for cell in _row(item)] for item in group.differences]
    lines = [f"| {' | '.join(row)} |" for row in (HEADINGS, ["---"] * len(HEADINGS), *rows)]
    return "\n".join(lines) if rows else ""


def drift_json(result: Result | None, errors: Errors) -> str:
    failed = [{"path": path, "message": message} for path, message in errors]
    inventories = [_inventory(result)] if result else []
    return json.dumps({"schema": SCHEMA, "inventories": inventories, "errors": failed}, indent=2) + "\n"


def _inventory(result: Result) -> dict[str, Any]:
    outcomes, matching = result.outcomes, result.matching
    unknown = [(outcome.host, blank) for outcome in outcomes for blank in outcome.blanks]
    unknown += [(host, Blank(KUBELET, (), NO_NODE)) for host in matching.hosts_without_node]
    unknown += [(node, Blank(KUBELET, (), NO_HOST)) for node in matching.nodes_without_host]
    return {
        "path": result.site.target.name,
        "context": result.snapshot.context,
        "read_at": result.snapshot.taken,
        "drift": [
            {"host": outcome.host, "node": outcome.node, **for_json(difference._asdict())}
            for outcome in outcomes
            for difference in outcome.differences
        ],
        "unknown": [{"host": host, **for_json(blank._asdict())} for host, blank in unknown],
        "matching": [outcome.host for outcome in outcomes if not (outcome.differences or outcome.blanks)],
        "hosts_without_node": matching.hosts_without_node,
        "nodes_without_host": matching.nodes_without_host,
        "limit": ",".join(result.differing),
        "rollout": [{"text": step.text, "commands": list(step.commands)} for step in result.rollout],
        "notes": result.notes,
    }
