"""What holds a version of Kubespray, whatever its kind."""

import abc
from collections.abc import Hashable, Mapping
from typing import NamedTuple

from migrator.catalog import history
from migrator.catalog.release import Release
from migrator.effective.target import Target
from migrator.project.mentions.traced import Place

RULE = "pin-not-moved"
UPSTREAM = "https://github.com/kubernetes-sigs/kubespray.git"
Numbers = tuple[int, int | None]
"""Minor and patch number."""


class Tag(NamedTuple):
    release: Release
    patch: int
    is_known: bool
    """Whether we have seen it, or the user has named it."""

    @classmethod
    def of(cls, target: Target, release: Release) -> "Tag":
        patch = target.patch_of(release) or 0
        goal = target.destination
        is_named = bool(goal and goal.release == release and goal.patch is not None)
        return cls(release, patch, is_named or f"v{release}.{patch}" in history.tags().values())

    def __str__(self) -> str:
        return f"v{self.release}.{self.patch}"

    @property
    def commit(self) -> str | None:
        return next((commit for commit, name in history.tags().items() if name == str(self)), None)

    def is_reached_by(self, numbers: Numbers | None) -> bool:
        """A release's branch is past all its tags."""
        if numbers is None:
            return False
        minor, patch = numbers
        return (minor, self.patch if patch is None else patch) >= (self.release.minor, self.patch)


class Position(NamedTuple):
    """Where a holder stands, and what its files have for that."""

    label: str
    texts: Mapping[Place, str] = {}
    commit: str | None = None


class Stuck(Exception):
    """Why a holder cannot go to a tag."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        self.reason = reason
        """Words that follow "because"."""
        self.remedy = remedy
        """How to let it move next time."""


class Holder(abc.ABC):
    kind: str
    file: str
    """What changes when it moves: a file, or a submodule's folder."""
    name: str
    """For the start of a sentence."""
    where: tuple[str | None, int | None]
    now: Position
    numbers: Numbers | None = None
    is_decisive = True
    """Whether it says what is run even if another pin disagrees. A script may be another cluster's, or forgotten."""
    is_remark = False
    """Whether it only speaks of the version, as a README does."""
    is_unseen = False
    """Whether its value is set outside the repository. It may well be that of another pin."""

    @property
    def key(self) -> Hashable:
        return self.file

    @property
    def minor(self) -> int | None:
        return self.numbers[0] if self.numbers else None

    @abc.abstractmethod
    def at(self, tag: Tag, last: Position) -> Position:
        """Its position for the tag, or `last` if that will do. Raises Stuck."""

    @abc.abstractmethod
    def by_hand(self, tag: Tag) -> str:
        """What a person does in our place."""
