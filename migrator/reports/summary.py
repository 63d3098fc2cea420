"""What `tune`, `upgrade` and `check` print for people, about one inventory or many."""

from collections.abc import Iterator, Sequence

from click import style

from migrator.plan.model import Plan
from migrator.reports.folding import grouped
from migrator.reports.inventories import Inventory, inventories_of
from migrator.reports.summary_findings import FindingsView
from migrator.reports.summary_steps import rollout_lines, step_lines
from migrator.reports.terminal import section, table, wrap
from migrator.reports.text import count, printable, releases_line


def summary(plans: Sequence[Plan], is_verbose: bool, with_rollout: bool = False) -> str:
    inventories = inventories_of(plans)
    findings = FindingsView(inventories, is_verbose)
    lines = [
        *_title(inventories, is_verbose),
        *_route(inventories, is_verbose),
        *findings.actions(),
        *step_lines(inventories, is_verbose),
        *findings.warnings(),
        *findings.notes(),
        *_unchecked(inventories),
        *_acknowledged(plans, is_verbose),
        *(rollout_lines(plans) if with_rollout else []),
        *findings.what_is_left_out(),
    ]
    return "\n".join(lines) + "\n"


def _title(inventories: Sequence[Inventory], is_verbose: bool) -> Iterator[str]:
    members = [item for item in inventories if item.is_member]
    if len(members) == 1 or is_verbose:
        for line, items in grouped(members, lambda item: releases_line(item.plan, [item.site.target])).items():
            yield style(printable(", ".join(item.name for item in items)), bold=True) + f": {printable(line)}"
        return
    destination = members[0].plan.destination
    yield style(f"{len(members):,} inventories", bold=True) + (f" to Kubespray {destination}" if destination else "")


def _route(inventories: Sequence[Inventory], is_verbose: bool) -> Iterator[str]:
    if any(step.release for item in inventories for step in item.plan.steps):
        from migrator.reports.summary_route import route_lines

        yield from route_lines(inventories, is_verbose)


def _unchecked(inventories: Sequence[Inventory]) -> list[str]:
    reasons = {item.relative(path): why for item in inventories for path, why in item.site.cluster.unchecked().items()}
    by_reason = grouped(reasons, reasons.__getitem__)
    return section("Not checked", [wrap(f"{', '.join(paths)}: {why}", 2) for why, paths in by_reason.items()])


def _acknowledged(plans: Sequence[Plan], is_verbose: bool) -> Iterator[str]:
    settled = [f"[{finding.rule}] {reason}" for plan in plans for finding, reason in plan.acknowledged]
    if settled:
        yield from ("", f"{count(len(settled), 'finding')} acknowledged in .kubespray-migrator.yml.")
    if is_verbose:
        yield from (wrap(text, 2) for text in dict.fromkeys(settled))


def overview(plans: Sequence[Plan], failed: Sequence[str]) -> str:
    from migrator.reports.overview import HEADINGS, overview_rows

    return "\n".join(table(HEADINGS, overview_rows(plans, failed)))
