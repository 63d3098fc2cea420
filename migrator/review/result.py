"""All that `diff` has to say about its inventories. The views show this and nothing else."""

import enum
from collections.abc import Sequence

from msgspec import Struct, field

from migrator.catalog.rules import INFO
from migrator.pipeline.running import Failure
from migrator.plan.findings import Finding
from migrator.plan.model import Plan
from migrator.review.model import Comparison, Difference


class Status(enum.Enum):
    COMPARED = "compared"
    ADDED = "added"
    REMOVED = "removed"
    REPAIRED = "repaired"


class NewFinding(Struct, frozen=True):
    finding: Finding
    plan: Plan
    cluster: int
    """Its inventory among the plan's sites."""

    @property
    def hosts(self) -> list[str]:
        return [name for number, name in self.finding.hosts if number == self.cluster]


class Unchecked(Struct, frozen=True):
    file: str
    reason: str
    has_changed: bool | None
    """None where that cannot be told."""


class Reading(Struct, frozen=True):
    """An inventory on one side."""

    path: str
    release: str
    """With the patch number, if that is known. Empty for an inventory that could not be read."""
    origin: str | None
    """What names the release. None where it is assumed."""
    hosts: int


class Review(Struct, frozen=True):
    before: Reading | None
    after: Reading | None
    comparison: Comparison
    findings: Sequence[NewFinding] = ()
    unchecked: Sequence[Unchecked] = ()
    notes: Sequence[str] = ()
    """Those of the comparison among them."""
    was_broken: bool = False
    """Whether it could not be read at the revision."""

    @property
    def status(self) -> Status:
        if not self.after:
            return Status.REMOVED
        if self.before:
            return Status.COMPARED
        return Status.REPAIRED if self.was_broken else Status.ADDED

    @property
    def latest(self) -> Reading:
        reading = self.after or self.before
        assert reading
        return reading

    @property
    def disruptive(self) -> list[Difference]:
        return [item for item in self.comparison.differences if item.is_disruptive]

    @property
    def fails_check(self) -> bool:
        return bool(self.disruptive) or any(item.finding.level != INFO for item in self.findings)

    @property
    def has_moved_pin(self) -> bool:
        return bool(self.before and self.after and self.before.release != self.after.release)

    @property
    def has_unseen_change(self) -> bool:
        return any(item.has_changed for item in self.unchecked)

    @property
    def is_same(self) -> bool:
        """As far as can be seen."""
        is_there = self.status is Status.COMPARED
        return is_there and self.comparison.is_empty and not (self.findings or self.has_moved_pin)


class Outcome(Struct):
    revision: str | None = None
    """As it is shown. None where two clusters are compared."""
    commits: list[str] = field(default_factory=list)
    """What the revision stands for in each repository."""
    reviews: list[Review] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
