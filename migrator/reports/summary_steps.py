"""What the steps edit, and how to roll that out, in the summary."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from click import style
from msgspec import Struct

from migrator.catalog.rollout import Instruction
from migrator.effective.rows import Row
from migrator.plan.model import Change, Kind, Plan, Step
from migrator.reports.folding import fold_instructions, grouped
from migrator.reports.inventories import Inventory, named
from migrator.reports.terminal import section, wrap
from migrator.reports.text import change_lines, code, count, printable, some

VALUE_WIDTH = 44
MOST_SETS, MOST_ROWS, MOST_NAMES, FEW_LINES = 6, 16, 5, 12
_RAISED = "kube-version-raised"


class _Part(Struct, frozen=True):
    """A step, as far as it concerns one inventory."""

    inventory: Inventory
    step: Step

    @property
    def changes(self) -> list[Change]:
        return [change for change in self.step.changes if not change.hosts or self.inventory.own_hosts(change.hosts)]


def step_lines(inventories: Sequence[Inventory], is_verbose: bool) -> Iterator[str]:
    """The diff shows what an upgrade edits, so unless that is little it is only named. A tuning keeps its rows."""
    parts = [_Part(item, step) for item in inventories if item.is_member for step in item.plan.steps]
    on_route = [part for part in parts if part.step.kind in (Kind.UPGRADE, Kind.SAMPLE) and part.step.inventory_edits]
    on_route.sort(key=lambda part: (part.step.after.sites[0].release, part.step.kind is Kind.SAMPLE))
    others = [part for part in parts if part.step.kind not in (Kind.UPGRADE, Kind.SAMPLE) and part.changes]
    is_one_step = len({id(part.step) for part in on_route}) == 1
    is_little = is_one_step and len("\n".join(_in_full(on_route, inventories, False)).splitlines()) <= FEW_LINES
    if is_verbose or is_little:
        others = on_route + others
    else:
        yield from section("Edits", list(_in_brief(on_route)), "green")
    for title, alike in grouped(others, lambda part: part.step.story.title).items():
        yield from section(title, list(_in_full(alike, inventories, is_verbose)), "green")


def _in_brief(parts: Sequence[_Part]) -> Iterator[str]:
    upgrades = [part for part in parts if part.step.release]
    for release, alike in grouped(upgrades, lambda part: part.step.release).items():
        changes = [change for part in alike for change in part.changes if change.rule != _RAISED]
        edited = [change for change in changes if not change.is_cleanup and change.variables]
        names = dict.fromkeys(name for change in edited for name in change.variables)
        sentences = [f"Edit {some(map(code, names), MOST_NAMES)}."] if names else []
        sentences += change_lines([change for change in changes if change.is_cleanup or not change.variables], 3)
        yield from [wrap(" ".join(sentences), 2, f"{release}  ")] if sentences else []
    rises = [change for part in upgrades for change in part.changes if change.rule == _RAISED]
    if names := dict.fromkeys(name for change in rises for name in change.variables):
        yield wrap(f"Raise {some(map(code, names), MOST_NAMES)}, as the route shows.", 2)
    if files := {edit.path for part in parts if not part.step.release for edit in part.step.inventory_edits}:
        yield f"  Bring {count(len(files), 'file')} up to date with Kubespray's sample."


def _in_full(parts: Sequence[_Part], among: Sequence[Inventory], is_verbose: bool) -> Iterator[str]:
    if parts[0].step.kind is not Kind.TUNING:
        changes = [change for part in parts for change in part.changes]
        yield from (wrap(line, 2, "- ") for line in change_lines(changes, None if is_verbose else 12))
    yield from _values(parts, among, is_verbose)
    remarks = [(text, part) for part in parts for text in (*part.step.story.estimates, *part.step.story.workings)]
    for text, pairs in grouped(remarks, lambda pair: pair[0]).items():
        speakers = [part.inventory for _, part in pairs]
        is_for_all = len({id(item.plan) for item in among}) == 1
        each = ", each" if len({id(item.plan) for item in speakers}) > 1 else ""
        yield wrap(text if is_for_all else f"In {named(speakers, among)}{each}: {text}", 2)


def _values(parts: Sequence[_Part], among: Sequence[Inventory], is_verbose: bool) -> Iterator[str]:
    sets: dict[tuple[Row, ...], dict[Inventory, list[str]]] = {}
    for part in parts:
        inventory, step = part.inventory, part.step
        removed = {name for change in step.changes if change.is_cleanup for name in change.variables}
        for item in step.values:
            rows = tuple(row for row in item.rows if row.name not in removed)
            if rows and (hosts := inventory.own_hosts(item.hosts)):
                sets.setdefault(rows, {}).setdefault(inventory, []).extend(hosts)
    most_sets, most_rows = (None, None) if is_verbose else (MOST_SETS, MOST_ROWS)
    for rows, audience in list(sets.items())[:most_sets]:
        yield wrap(f"On {_audience(audience, among)}:", 2)
        width = max(len(row.name) for row in rows[:most_rows])
        for row in rows[:most_rows]:
            before, after = _where_they_differ(*map(printable, row.shown))
            yield f"    {printable(row.name):{width}}  {before} -> {style(after, bold=True)}"
        if most_rows and len(rows) > most_rows:
            yield f"    and {len(rows) - most_rows} more"
    if most_sets and len(sets) > most_sets:
        yield f"  And {count(len(sets) - most_sets, 'more set')} of hosts, which --verbose lists."


def _audience(hosts: dict[Inventory, list[str]], among: Sequence[Inventory]) -> str:
    if len(hosts) > 1:
        return f"{count(sum(map(len, hosts.values())), 'host')} in {named(hosts, among)}"
    [(inventory, names)] = hosts.items()
    return inventory.some_hosts(names) + (f" in {inventory.name}" if len(among) > 1 else "")


def _where_they_differ(before: str, after: str) -> list[str]:
    """Long values, cut to the part around their first difference."""
    is_long = max(len(before), len(after)) > VALUE_WIDTH
    common = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False)))
    start = max(common - VALUE_WIDTH // 4, 0) if is_long else 0
    end = start + VALUE_WIDTH
    return ["..." * bool(start) + text[start:end] + "..." * (len(text) > end) for text in (before, after)]


def rollout_lines(plans: Sequence[Plan]) -> list[str]:
    """Of what is no upgrade. The route says how those reach the cluster."""
    steps = [step for plan in plans for step in plan.steps if step.kind is not Kind.UPGRADE and step.edits]
    return section("Roll out", instruction_lines(fold_instructions(step.story.rollout for step in steps)))


def instruction_lines(instructions: Sequence[Instruction]) -> list[str]:
    lines = []
    for number, (text, commands) in enumerate(instructions, 1):
        lines.append(wrap(text, 2, f"{number}. "))
        lines += [style(f"       {printable(command)}", fg="cyan") for command in commands]
    return lines
