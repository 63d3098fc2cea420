"""What the bot needs from a forge."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar
from urllib.parse import quote

from migrator.bot.credentials import Token
from migrator.bot.forges.client import ATTEMPTS, Client, ForgeError
from migrator.bot.forges.pacing import Clock, Pace

State = Literal["open", "closed", "merged"]
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Repo:
    name: str
    default_branch: str
    topics: Sequence[str] = ()
    obstacle: str | None = None
    """Why it can take no pull request, such as "archived"."""


@dataclass(frozen=True)
class Pull:
    number: int
    url: str
    branch: str
    base: str
    state: State
    title: str
    body: str
    has_comments: bool = True
    """False only where the forge's list says that there are none."""
    is_closed_by_forge: bool = False
    """The forge closed it by itself, so no person declined it."""


@dataclass(frozen=True)
class Comment:
    id: int
    body: str

    @classmethod
    def of(cls, data: Mapping[str, Any]) -> "Comment":
        """All three forges use these names."""
        return cls(data["id"], data.get("body") or "")


@dataclass(frozen=True)
class Text:
    title: str
    body: str


class ReviewerRefused(ForgeError):
    """Asking again would not help: the account is unknown, has no access, or is the author."""


class Forge(ABC):
    default_url: ClassVar[str | None] = None
    url_variable: ClassVar[str | None] = None
    """Where the forge's own CI keeps its address."""
    token_variables: ClassVar[tuple[str, ...]]
    git_user: ClassVar[str]
    api_path: ClassVar[str]
    headers: ClassVar[Mapping[str, str]] = {}
    body_limit: ClassVar[int]
    label_access: ClassVar[str]
    """What a token needs to create a label, in the forge's words."""
    team_access: ClassVar[str | None] = None
    """What more it needs to ask a team for a review."""
    write_gap: ClassVar[float] = 0
    is_serial: ClassVar[bool] = False
    draft_prefix: ClassVar[str] = ""
    draft_pattern: ClassVar[str | None] = None

    def __init__(self, url: str, token: Token, clock: Clock, announce: Callable[[str], None]) -> None:
        self.url, api = self.addresses(url)
        self.token, self.clock, self.announce = token, clock, announce
        self.client = Client(api, token, Pace(clock, self.write_gap, self.is_serial, announce), self.headers)

    @classmethod
    def addresses(cls, url: str) -> tuple[str, str]:
        """The site and its API, given either."""
        site = url.rstrip("/").removesuffix(cls.api_path)
        return site, site + cls.api_path

    def clone_url(self, repo: Repo) -> str:
        """Built here: an address in an answer could lead the token anywhere."""
        return f"{self.url}/{quote(repo.name)}.git"

    def open(self, repo: Repo, branch: str, base: str, text: Text, is_draft: bool) -> Pull:
        def find() -> Pull | None:
            return next((pull for pull in self.pulls(repo, [branch]) if pull.state == "open"), None)

        return self._make_once(lambda: self._create(repo, branch, base, text, is_draft), find, self._is_race)

    def add_comment(self, repo: Repo, pull: Pull, body: str) -> None:
        def find() -> Comment | None:
            # Forges trim what they store.
            return next((item for item in self.comments(repo, pull) if item.body.split() == body.split()), None)

        self._make_once(lambda: self._create_comment(repo, pull, body), find, lambda error: False)

    def _make_once(
        self, make: Callable[[], _Made], find: Callable[[], _Made | None], is_race: Callable[[ForgeError], bool]
    ) -> _Made:
        """A request that failed may still have worked, so look before sending it again."""
        attempt = 0
        while True:
            try:
                return make()
            except ForgeError as error:
                if not (error.is_passing or is_race(error)):
                    raise
                self.client.back_off(attempt)
                if found := find():
                    return found
                if (attempt := attempt + 1) == ATTEMPTS:
                    raise

    def await_push(self, repo: Repo, branch: str) -> None:  # noqa: B027
        """Between pushing a branch that had a pull request before, and opening the next. Most forges need no wait."""

    def keeping_draft(self, pull: Pull, title: str) -> str:
        """Where the title says what is a draft, a new title must not undo what people chose."""
        prefix = re.match(self.draft_pattern, pull.title, re.IGNORECASE) if self.draft_pattern else None
        return (prefix[0] if prefix else "") + title

    @abstractmethod
    def repository(self, name: str) -> Repo: ...

    @abstractmethod
    def repositories(self, organization: str) -> Iterator[Repo]: ...

    @abstractmethod
    def pulls(self, repo: Repo, branches: Collection[str]) -> Iterator[Pull]:
        """Open or not, from these branches of the repository itself and never of a fork."""

    @abstractmethod
    def edit(self, repo: Repo, pull: Pull, text: Text, base: str) -> None: ...

    @abstractmethod
    def close(self, repo: Repo, pull: Pull, body: str) -> None:
        """In one request, so that it is never closed without the body that says who did it."""

    @abstractmethod
    def add_labels(self, repo: Repo, pull: Pull, labels: Sequence[str]) -> None: ...

    @abstractmethod
    def remove_label(self, repo: Repo, pull: Pull, label: str) -> None: ...

    @abstractmethod
    def request_review(self, repo: Repo, pull: Pull, reviewer: str) -> None:
        """From a user, or from a team written as ORG/TEAM."""

    @abstractmethod
    def comments(self, repo: Repo, pull: Pull) -> Iterator[Comment]:
        """Oldest first, and without the forge's own notes of events."""

    @abstractmethod
    def edit_comment(self, repo: Repo, pull: Pull, comment: Comment, body: str) -> None: ...

    @abstractmethod
    def _create_comment(self, repo: Repo, pull: Pull, body: str) -> Comment: ...

    @abstractmethod
    def _create(self, repo: Repo, branch: str, base: str, text: Text, is_draft: bool) -> Pull: ...

    @abstractmethod
    def _is_race(self, error: ForgeError) -> bool:
        """Whether creating failed since the pull request exists, or the forge has not yet seen the push."""
