"""What a run did, or in a dry run would do."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from migrator.bot.clone import BranchMoved
from migrator.errors import MigratorError


class Status(Enum):
    OPENED = "opened"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    CLOSED = "closed"
    BRANCH_DELETED = "branch-deleted"
    DECLINED = "declined"
    LEFT_ALONE = "left-alone"
    DEFERRED = "deferred"
    WAITING = "waiting"
    ACTION_REQUIRED = "action-required"
    UP_TO_DATE = "up-to-date"
    NO_INVENTORY = "no-inventory"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass
class Outcome:
    """Filled in as the work goes, so that a failure still names the pull request."""

    status: Status
    details: list[str] = field(default_factory=list)
    inventories: Sequence[str] = ()
    kind: str | None = None
    release: str | None = None
    branch: str | None = None
    url: str | None = None
    is_pushed: bool = False
    actions: Sequence[str] = ()
    title: str | None = None
    body: str | None = None
    diff: str | None = None
    """With secrets masked. Like the body, it is kept only in a dry run."""

    def settle(self, status: Status, *details: str) -> None:
        self.status = status
        self.details += filter(None, details)


@contextlib.contextmanager
def recorded_in(outcome: Outcome) -> Iterator[None]:
    """One pull request's failure does not stop the repository's others."""
    try:
        yield
    except BranchMoved as error:
        outcome.settle(Status.DEFERRED, str(error))
    except MigratorError as error:
        outcome.settle(Status.FAILED, str(error))


@dataclass(frozen=True)
class RepoResult:
    name: str
    outcomes: Sequence[Outcome]
    seconds: float = 0


@dataclass(frozen=True)
class RunResult:
    repositories: Sequence[RepoResult]
    is_dry_run: bool
    reads: int
    writes: int

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for repository in self.repositories for outcome in repository.outcomes]
