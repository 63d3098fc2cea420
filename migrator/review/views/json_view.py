"""`diff --format json`. Fields are only ever added; docs/output.md lists them."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from migrator.reports.json_report import finding_entry, json_document
from migrator.review.model import Difference, Value
from migrator.review.result import Outcome, Reading, Review


def json_view(outcome: Outcome, errors: Sequence[tuple[str, str]]) -> str:
    return json_document([_inventory(review, outcome) for review in outcome.reviews], errors)


def _inventory(review: Review, outcome: Outcome) -> dict[str, Any]:
    comparison = review.comparison
    named = review.before if outcome.revision is None and review.before else review.latest
    return {
        "path": named.path,
        "status": review.status.value,
        "against": outcome.revision,
        "before": _reading(review.before),
        "after": _reading(review.after),
        "differences": list(map(_difference, comparison.differences)),
        "hosts_added": comparison.hosts_added,
        "hosts_removed": comparison.hosts_removed,
        "groups": [structs.asdict(change) for change in comparison.groups],
        "findings": [finding_entry(item.plan, item.cluster, item.finding, None) for item in review.findings],
        "unchecked": [
            {"file": item.file, "reason": item.reason, "changed": item.has_changed} for item in review.unchecked
        ],
        "left_out": comparison.left_out,
        "notes": [*review.notes, *outcome.notes],
    }


def _reading(reading: Reading | None) -> dict[str, Any] | None:
    if not reading:
        return None
    return {"path": reading.path, "release": reading.release, "release_source": reading.origin, "hosts": reading.hosts}


def _origin(value: Value) -> str:
    return "unset" if not value.is_set else "default" if value.is_default else "inventory"


def _difference(difference: Difference) -> dict[str, Any]:
    place, disruption = difference.place, difference.disruption
    return {
        "variable": difference.variable,
        "key": difference.key,
        "hosts": difference.hosts,
        "before": difference.before.data,
        "after": difference.after.data,
        "disruptive": difference.is_disruptive,
        "before_from": _origin(difference.before),
        "after_from": _origin(difference.after),
        "before_known": difference.before.is_known,
        "after_known": difference.after.is_known,
        "secret": difference.is_secret,
        "through": difference.through,
        "place": place and {"file": place.file, "line": place.line, "side": "before" if place.is_older else "after"},
        "note": difference.note,
        "disruption": disruption
        and {
            "id": disruption.id,
            "consequence": disruption.consequence,
            "action": disruption.action,
            "source": disruption.source,
        },
    }
