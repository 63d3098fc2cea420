"""Signs that an inventory lacks the edits of a release that it is read for."""

from collections.abc import Iterator
from typing import NamedTuple

from migrator.catalog.release import Release, find_release
from migrator.catalog.rules import INFO
from migrator.checks.formats import outdated, unmigrated_names
from migrator.checks.names import not_read
from migrator.effective.estate import Estate
from migrator.plan.findings import Finding


class Sign(NamedTuple):
    release: Release
    """The one whose edit is missing."""
    finding: Finding
    """As `check` reports it."""


def signs_of_missed_edits(estate: Estate, release: Release) -> Iterator[Sign]:
    """Without those that do no harm."""
    found = list(outdated(estate, release))
    for rule, name in unmigrated_names(estate, release):
        found += [(rule, finding) for finding in not_read(estate, name, release)]
    for rule, finding in found:
        if finding.level != INFO:
            yield Sign(find_release(rule.release), finding)
