"""`--format html`: one file to attach to a change ticket. It has no script, and loads nothing."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import jinja2

from migrator import __version__
from migrator.catalog.rollout import Instruction
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.effective.cohort import HostId
from migrator.effective.rows import UNSET, Row
from migrator.plan.findings import Finding
from migrator.plan.model import Plan, Step
from migrator.reports.folding import Entry, fold, grouped, in_plan
from migrator.reports.host_ranges import folded
from migrator.reports.html_diff import FileDiff, side_by_side
from migrator.reports.locations import shown_place
from migrator.reports.message import release_note
from migrator.reports.rollouts import headed_rollouts
from migrator.reports.route import Stop, stops
from migrator.reports.stamp import stamp
from migrator.reports.text import change_lines, count, host_names, pin_line, printable, releases_line, some
from migrator.secrets import mask_lines

MOST_SETS, MOST_FILES, MOST_PLACES, MOST_HOSTS = 50, 200, 50, 30


class Hosts(NamedTuple):
    names: str
    total: int


class Card(NamedTuple):
    """One problem, with all its places."""

    finding: Finding
    release: str
    advice: list[tuple[str, list[str]]]
    """What to do, with the lines to add."""
    commands: list[str]
    places: list[tuple[str, Hosts]]
    reason: str


@dataclass(frozen=True)
class StepView:
    step: Step
    changes: list[tuple[str, str]]
    """Each with its upstream source."""
    values: list[tuple[Hosts, tuple[Row, ...]]]
    diffs: list[FileDiff]

    @property
    def anchor(self) -> str:
        """A route has a sample step for each of several releases."""
        step = self.step
        return str(step.release or f"{step.kind.value}-{step.after.sites[0].release}")

    @property
    def has_long_values(self) -> bool:
        return any(max(map(len, row.shown)) > 24 for _, rows in self.values for row in rows)


@dataclass(frozen=True)
class InventoryView:
    id: str
    name: str
    plan: Plan
    hosts: int
    cards: dict[str, list[Card]]
    counts: dict[str, int]
    acknowledged: list[Card]
    route: list[Stop]
    steps: list[StepView]
    rollouts: list[tuple[str, list[Instruction]]]


def template_environment(*other_folders: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader([os.path.dirname(__file__), *other_folders]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def html_report(plans: Sequence[Plan], errors: Sequence[tuple[str, str]] = ()) -> str:
    inventories = [_inventory(plan, number) for number, plan in enumerate(plans, 1)]
    inventories.sort(key=lambda item: (-item.counts[ACTION_REQUIRED], -item.counts[WARNING]))
    template = template_environment().get_template("html_report.html.j2")
    page = template.render(
        title=_title(plans, errors),
        stamp=stamp(plans),
        inventories=inventories,
        totals={level: sum(item.counts[level] for item in inventories) for level in (ACTION_REQUIRED, WARNING, INFO)},
        files=len({edit.path for plan in plans for edit in plan.edits}),
        errors=errors,
        version=__version__,
        most={"sets": MOST_SETS, "files": MOST_FILES, "places": MOST_PLACES},
        unset=UNSET,
        count=count,
        release_note=release_note,
        releases_line=releases_line,
    )
    return page.lstrip() + "\n"


def _shown(value: Any) -> Any:
    """Escaping stops markup. This stops control characters, such as those that reverse the text around them."""
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


def _title(plans: Sequence[Plan], errors: Sequence[tuple[str, str]]) -> str:
    total = sum(len(plan.targets) for plan in plans) + len(errors)
    subject = _name(plans[0]) if plans and total == 1 else count(total, "inventory", "inventories")
    destinations = {plan.destination for plan in plans if plan.destination}
    if destinations:
        return f"Upgrade {subject}" + (f" to Kubespray {destinations.pop()}" if len(destinations) == 1 else "")
    if any(plan.steps for plan in plans):
        return f"Tune {subject}"
    return f"Check {subject}" if plans else f"{subject} failed"


def _name(plan: Plan) -> str:
    return os.path.basename(plan.targets[0].path) if plan.name == "." else plan.name


def _inventory(plan: Plan, number: int) -> InventoryView:
    levels: list[Level] = [ACTION_REQUIRED, WARNING, INFO]
    found = grouped(in_plan(plan, plan.findings_by_step), lambda item: item.finding.level)
    settled = grouped(plan.acknowledged, lambda pair: pair[1])
    return InventoryView(
        f"inventory-{number}",
        _name(plan),
        plan,
        sum(len(cluster.graph.hosts) - len(cluster.assumed) for cluster in plan.estate.clusters),
        {level: [_card(plan, entry) for entry in fold(found.get(level, ()))] for level in levels},
        {level: len(found.get(level, ())) for level in levels},
        [
            _card(plan, entry, reason)
            for reason, pairs in settled.items()
            for entry in fold(in_plan(plan, ((None, finding) for finding, _ in pairs)))
        ],
        stops(plan),
        [_step(plan, step) for step in plan.steps],
        headed_rollouts(plan.steps),
    )


def _card(plan: Plan, entry: Entry, reason: str = "") -> Card:
    places = []
    for place, items in grouped(entry.occurrences, lambda item: shown_place(plan, item.place)).items():
        hosts = _hosts(plan, list(dict.fromkeys(host for item in items for host in item.finding.hosts)))
        if hosts.total == sum(len(cluster.graph.hosts) for cluster in plan.estate.clusters) > 1:
            hosts = Hosts("every host", hosts.total)
        places.append((place, hosts))
    advice = [(text, mask_lines(by_hand.splitlines())) for text, by_hand in entry.advice]
    return Card(entry.finding, ", ".join(entry.releases), advice, entry.commands, places, reason)


def _step(plan: Plan, step: Step) -> StepView:
    sources = {change.message: change.source for change in step.changes}
    lines = [*change_lines(step.changes), *(pin_line(plan, pin) for pin in dict.fromkeys(step.pins))]
    return StepView(
        step,
        [(line, sources.get(line, "")) for line in lines],
        [(_hosts(plan, item.hosts), item.rows) for item in step.values],
        [side_by_side(edit, plan.relative) for edit in step.edits[:MOST_FILES]],
    )


def _hosts(plan: Plan, hosts: Sequence[HostId]) -> Hosts:
    return Hosts(some(folded(host_names(plan, hosts)), MOST_HOSTS), len(hosts))
