"""The table that ends a report on many inventories."""

import os
from collections import Counter
from collections.abc import Sequence

from migrator.catalog.release import latest, route
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.plan.model import Plan
from migrator.reports.folding import in_inventories
from migrator.reports.inventories import UNKNOWN, base_of, inventories_of

HEADINGS = ["Inventory", "Release", "Kubernetes", "Releases behind", "Actions"]


def overview_rows(plans: Sequence[Plan], failed: Sequence[str]) -> list[list[str]]:
    """A row for each inventory as the run found it, and for each of the `failed` paths."""
    inventories = inventories_of(plans)
    actions = Counter(item.inventory for item in in_inventories(inventories) if item.finding.level == ACTION_REQUIRED)
    rows = []
    for item in (item for item in inventories if item.is_member):
        pin = item.site.target.pin
        release, behind = (str(pin.release), str(len(route(pin.release, latest())))) if pin else (UNKNOWN, "-")
        rows.append([item.name, release, ", ".join(item.kubernetes(item.plan.estate)), behind, str(actions[item])])
    rows += [[os.path.relpath(path, base_of(plans)), "-", "-", "-", "failed"] for path in failed]
    return sorted(rows)
