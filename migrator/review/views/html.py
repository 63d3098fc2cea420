"""`diff --format html`: one file in the style of the other reports. It has no script, and loads nothing."""

import os
from collections.abc import Sequence
from datetime import datetime, timezone

from migrator import __version__
from migrator.catalog.rules import INFO
from migrator.reports.html_report import template_environment
from migrator.reports.text import LEVEL_NOUNS
from migrator.review.result import Outcome
from migrator.review.views.overview import headings, tally, title, to_show, verdict
from migrator.review.views.page import WHOLE, Limits, pages_of

AMPLE = Limits(sets=200, rows=500, defaults=1000, items=200, names=30, has_incidental=True)


def html_view(outcome: Outcome, errors: Sequence[tuple[str, str]], is_verbose: bool) -> str:
    shown, quiet = to_show(outcome, True)
    reviews = outcome.reviews
    template = template_environment(os.path.dirname(__file__)).get_template("diff.html.j2")
    page = template.render(
        title=title(outcome),
        verdict=verdict(outcome),
        outcome=outcome,
        today=f"{datetime.now(timezone.utc):%Y-%m-%d}",
        pages=pages_of(shown, outcome, WHOLE if is_verbose else AMPLE),
        quiet=quiet,
        columns=headings(outcome),
        disruptive=sum(len(review.disruptive) for review in reviews),
        differences=sum(len(review.comparison.differences) for review in reviews),
        findings=sum(item.finding.level != INFO for review in reviews for item in review.findings),
        added=sum(len(review.comparison.hosts_added) for review in reviews),
        removed=sum(len(review.comparison.hosts_removed) for review in reviews),
        unseen=len({item.file for review in reviews for item in review.unchecked if item.has_changed}),
        errors=errors,
        levels=LEVEL_NOUNS,
        tally=tally,
        version=__version__,
    )
    return page.lstrip() + "\n"
