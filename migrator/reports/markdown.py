"""`--format markdown`, and the sections of a pull request's body. Inventory text only ever stands in code."""

import re
from collections.abc import Iterable, Sequence

from migrator.catalog.rollout import Instruction
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.paths import is_within
from migrator.plan.model import Plan, Step
from migrator.reports.diff import unified_diff
from migrator.reports.folding import (
    Entry,
    Occurrence,
    fold,
    grouped,
    in_inventories,
    in_plan,
    inventories_in,
)
from migrator.reports.inert import prose
from migrator.reports.inventories import inventories_of
from migrator.reports.locations import shown_place
from migrator.reports.message import release_note
from migrator.reports.overview import HEADINGS, overview_rows
from migrator.reports.rollouts import headed_rollouts
from migrator.reports.route import stops
from migrator.reports.stamp import stamp
from migrator.reports.text import change_lines, code, count, host_names, pin_line, printable, releases_line, some
from migrator.secrets import mask_lines

MOST_SETS = 25
_TITLES: dict[Level, str] = {ACTION_REQUIRED: "Required actions", WARNING: "Warnings", INFO: "Notes"}


def fenced(text: str, language: str = "") -> str:
    """In a fence longer than any run of backticks inside."""
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return "\n".join(
        [fence + language, *(printable(line) for line in text.replace("\r\n", "\n").rstrip("\n").split("\n")), fence]
    )


def section(title: str, blocks: Iterable[str]) -> list[str]:
    blocks = [block for block in blocks if block]
    return [f"### {title}", *blocks] if blocks else []


def _item(entry: Entry, places: Sequence[tuple[str, str]]) -> str:
    """`places` has pairs of a place and its hosts. Several of them, or of things to do, are listed below it."""
    finding, advice = entry.finding, entry.advice
    place, hosts = places[0] if len(places) == 1 else ("", "")
    words = ["- [ ]" if finding.level == ACTION_REQUIRED else "-"]
    words.append(f"**{', '.join(entry.releases)}**" if entry.releases else "")
    words += [place and f"{place}:", prose(entry.message), prose(advice[0].text) if len(advice) == 1 else "", hosts]
    words.append(f"([{finding.rule}]({finding.source}))" if finding.source else f"({finding.rule})")
    lines = [" ".join(filter(None, words))]
    for text, by_hand in advice:
        lines += [f"- {prose(text)}"] if len(advice) > 1 else []
        lines += fenced("\n".join(mask_lines(by_hand.split("\n"))), "yaml").split("\n") if by_hand else []
    if commands := entry.commands:
        lines += fenced("\n".join(commands), "sh").split("\n")
    if len(places) > 1:
        lines += [f"- {': '.join(filter(None, pair))}" for pair in places if any(pair)]
    return "\n  ".join(lines)


def _item_in_plan(plan: Plan, entry: Entry) -> str:
    places = grouped(entry.occurrences, lambda item: shown_place(plan, item.place))
    return _item(entry, [(place and code(place), _on_hosts(plan, items)) for place, items in places.items()])


def _item_in_inventories(entry: Entry) -> str:
    places = []
    for inventory in inventories_in(entry.occurrences):
        own = (item for item in entry.occurrences if item.inventory is inventory)
        for place, items in grouped(own, lambda item: item.place).items():
            names = dict.fromkeys(name for item in items for name in inventory.own_hosts(item.finding.hosts))
            shown = shown_place(inventory.plan, place)
            parts = [shown] if is_within(shown, inventory.name) else [inventory.name, shown]
            where = ", ".join(map(code, filter(None, parts)))
            places.append((where, f"On {some(map(code, names))}." if names else ""))
    return _item(entry, places)


def _on_hosts(plan: Plan, occurrences: Sequence[Occurrence]) -> str:
    hosts = dict.fromkeys(host for item in occurrences for host in item.finding.hosts)
    return f"On {some(map(code, host_names(plan, hosts)))}." if hosts else ""


def _of_level(plan: Plan, level: Level) -> list[Occurrence]:
    return in_plan(plan, (pair for pair in plan.findings_by_step if pair[1].level == level))


def findings_section(plan: Plan, level: Level) -> list[str]:
    return section(_TITLES[level], ["\n".join(_item_in_plan(plan, entry) for entry in fold(_of_level(plan, level)))])


def checklist_section(plan: Plan) -> list[str]:
    """The required actions unfolded, so that each place and release is ticked off alone and keeps its tick."""
    items = (_item_in_plan(plan, Entry([item])) for item in _of_level(plan, ACTION_REQUIRED))
    return section(_TITLES[ACTION_REQUIRED], ["\n".join(items)])


def _cell(text: str) -> str:
    return code(text).replace("|", "\\|")


def values_table(plan: Plan, step: Step) -> str:
    sets = step.values
    lines = ["| Hosts | Setting | Before | After |", "|---|---|---|---|"]
    for item in sets[:MOST_SETS]:
        for index, row in enumerate(item.rows):
            hosts = "" if index else some(map(_cell, host_names(plan, item.hosts)))
            lines.append(f"| {hosts} | {' | '.join(map(_cell, (row.name, *row.shown)))} |")
    if len(sets) > MOST_SETS:
        lines += ["", f"And {count(len(sets) - MOST_SETS, 'more set')} of hosts, which `--format json` lists."]
    return "\n".join(lines) if sets else ""


def step_section(plan: Plan, step: Step) -> list[str]:
    if not (step.changes or step.edits):
        return []
    sources = {change.message: change.source for change in step.changes}
    changes = [
        f"- {prose(line)}" + (f" ([upstream]({sources[line]}))" if sources.get(line) else "")
        for line in change_lines(step.changes)
    ]
    changes += [f"- {prose(pin_line(plan, pin))}" for pin in dict.fromkeys(step.pins)]
    return section(
        step.story.title,
        [
            *step.story.reasons,
            *step.story.workings,
            "\n".join(changes),
            values_table(plan, step),
            *step.story.estimates,
        ],
    )


def rollout_section(steps: Sequence[Step]) -> list[str]:
    blocks = []
    for heading, instructions in headed_rollouts(steps):
        blocks += [f"#### {heading}"] if len(steps) > 1 else []
        blocks += instruction_blocks(instructions)
    return section("Roll out and verify", blocks)


def instruction_blocks(instructions: Iterable[Instruction]) -> list[str]:
    blocks = []
    for text, commands in instructions:
        blocks += [prose(text), fenced("\n".join(commands), "sh")] if commands else [prose(text)]
    return blocks


def route_section(plan: Plan, steps: Sequence[Step]) -> list[str]:
    rows = [
        f"| {release}{f' (`{tag}`)' if tag else ''} | {count(len(step.edits), 'file') if step.edits else 'none'} |"
        f" {len(step.actions) or 'none'} | {', '.join(kubernetes)} | `{release.ansible_core}` |"
        for step, release, tag, kubernetes, *_ in stops(plan, steps)
    ]
    heading = ["| Release | Edits | Required actions | Kubernetes | ansible-core |", "|---|---|---|---|---|"]
    table = "\n".join([*heading, *rows])
    return section("Route", ["Upgrade the cluster one release at a time, never skipping one.", table] if rows else [])


def unchecked_section(plan: Plan) -> list[str]:
    items = (f"- {code(plan.relative(path))}: {code(reason)}" for path, reason in plan.unchecked().items())
    return section("Not checked", ["\n".join(items)])


def _findings_of_all(plans: Sequence[Plan]) -> list[str]:
    by_level = grouped(fold(in_inventories(inventories_of(plans))), lambda entry: entry.finding.level)
    items = {level: "\n".join(map(_item_in_inventories, entries)) for level, entries in by_level.items()}
    blocks = [block for level, title in _TITLES.items() for block in section(title, [items.get(level, "")])]
    return ["## Findings", *blocks] if blocks else []


def _plan_blocks(plan: Plan, with_findings: bool) -> list[str]:
    found = {level: findings_section(plan, level) if with_findings else [] for level in _TITLES}
    blocks = [f"## {', '.join(code(target.name) for target in plan.targets)}", prose(releases_line(plan)) + "."]
    blocks += [fenced(release_note(plan.steps), "release-note")] if plan.steps else []
    blocks += route_section(plan, plan.steps) + found[ACTION_REQUIRED]
    blocks += [block for step in plan.steps for block in step_section(plan, step)]
    blocks += found[WARNING] + found[INFO] + rollout_section(plan.steps) + unchecked_section(plan)
    if diff := unified_diff(plan.edits, plan.relative, masked=True):
        blocks += section("Diff", [fenced(diff, "diff")])
    elif not plan.findings:
        blocks.append("Nothing to do.")
    return blocks


def _overview(plans: Sequence[Plan], failed: Sequence[str]) -> list[str]:
    rows = [[_cell(name), *rest] for name, *rest in overview_rows(plans, failed)]
    lines = [f"| {' | '.join(row)} |" for row in (HEADINGS, ["---"] * len(HEADINGS), *rows)]
    return ["## Overview", "\n".join(lines)] if len(rows) > 1 else []


def markdown_report(plans: Sequence[Plan], errors: Sequence[tuple[str, str]] = ()) -> str:
    """The findings of several plans come first, each once."""
    is_many = len(plans) > 1
    blocks = [stamp(plans), *(_findings_of_all(plans) if is_many else [])]
    with_more = [plan for plan in plans if not is_many or plan.steps or plan.unchecked()]
    blocks += [block for plan in with_more for block in _plan_blocks(plan, with_findings=not is_many)]
    if errors:
        blocks += ["## Failed", "\n".join(f"- {code(message)}" for _, message in errors)]
    blocks += _overview(plans, [path for path, _ in errors])
    return "\n\n".join(blocks) + "\n"
