"""The route in the summary: one table, however many inventories take it."""

from collections.abc import Iterable, Iterator, Sequence

from click import style

from migrator.catalog.release import parse_version
from migrator.plan.model import Kind, PinMove, Plan
from migrator.reports.folding import grouped
from migrator.reports.inventories import Inventory
from migrator.reports.route import Stop, overall_moves, stops
from migrator.reports.terminal import table, wrap
from migrator.reports.text import count, some

_HEADINGS = ["Release", "Tag", "Inventories", "Commit", "Kubernetes", "ansible-core", "Actions"]
_MOST_VERSIONS = 2


def route_lines(inventories: Sequence[Inventory], is_verbose: bool) -> Iterator[str]:
    plans = list({id(item.plan): item.plan for item in inventories}.values())
    all_stops = sorted((stop for plan in plans for stop in stops(plan)), key=lambda stop: stop.release)
    by_release = grouped(all_stops, lambda stop: stop.release)
    rows = [_row(alike, plans, is_verbose) for alike in by_release.values()]
    yield from ("", style("Route", bold=True) + ": upgrade the cluster one release at a time, never skipping one")
    yield from table(_HEADINGS, rows, 2)
    if any(step.kind is Kind.TUNING and step.is_commit for plan in plans for step in plan.steps):
        yield "  The tuning follows in a commit of its own."
    relative = inventories[0].relative
    if is_verbose:
        moves = [(f" for {stop.release}", pin) for stop in all_stops for pin in stop.step.pins]
    else:
        moves = [("", pin) for plan in plans for pin in overall_moves(plan.steps)]
    for (when, kind, old, new), items in grouped(moves, _but_for_the_file).items():
        files = dict.fromkeys(relative(pin.file) for _, pin in items)
        listed = ", ".join(files) if is_verbose else some(files)
        yield wrap(f"Pin{when}: {listed} ({kind}) {old} -> {new}", 2)
    if any(finding.rule == "move-release-pin" for plan in plans for finding in plan.general_findings):
        yield "  No pin is moved. Move Kubespray's along with each release, or run this with --bump."


def _but_for_the_file(move: tuple[str, PinMove]) -> tuple[str, str, str, str]:
    when, pin = move
    return when, pin.kind, pin.old, pin.new


def _row(alike: Sequence[Stop], plans: Sequence[Plan], is_verbose: bool) -> list[str]:
    """For the stops of all plans at one release."""
    release = alike[0].release
    total = sum(len(plan.targets) for plan in plans)
    passing = sum(len(stop.step.after.members) for stop in alike)
    starts_differ = len({len(plan.upgrades) for plan in plans}) > 1
    return [
        str(release),
        ", ".join(dict.fromkeys(stop.tag for stop in alike if stop.tag)),
        f"{passing} of {total}" if starts_differ else "",
        _own_commits(alike[0]) if len(plans) == 1 else _counted_commits(alike),
        _versions((version for stop in alike for version in stop.kubernetes), is_verbose),
        release.ansible_core,
        str(sum(len(stop.step.actions) for stop in alike)),
    ]


def _own_commits(stop: Stop) -> str:
    if stop.step.is_commit:
        text = f"commit {stop.commit}"
    else:
        text = f"stay on commit {stop.commit}" if stop.commit else "no edits"
    return text + (f", sample in {stop.sample_commit}" if stop.sample_commit else "")


def _counted_commits(alike: Sequence[Stop]) -> str:
    """Each plan has commits of its own, so a number would not say which."""
    commits = sum(stop.step.is_commit + bool(stop.sample_commit) for stop in alike)
    return count(commits, "commit") if commits else "no edits"


def _versions(texts: Iterable[str], is_verbose: bool) -> str:
    ordered = sorted(dict.fromkeys(texts), key=lambda text: parse_version(text.partition(" ")[0]) or ())
    if is_verbose or len(ordered) <= _MOST_VERSIONS:
        return ", ".join(ordered)
    return f"{ordered[0]} ... {ordered[-1]}"
