"""Gitea acts on pushes from a queue, in order and some seconds late.

When it comes to a deletion it closes whatever pull request is open on that branch by then, in the name of whoever
deleted it. Only the repository's activity feed shows how far the queue has come, and in what order things happened.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any
from urllib.parse import quote

from migrator.bot.forges.client import Client

_PAGE = 50
# A pull request that lived longer than this was not closed by the queue, which spares reading about most of them.
_LONGEST_DELAY = timedelta(minutes=15)


@dataclass(frozen=True, order=True)
class _Event:
    id: int
    kind: str
    branch: str
    content: str

    def is_push_of(self, commit: str) -> bool:
        return self.kind == "commit_repo" and commit in self.content

    def is_closing_of(self, number: int) -> bool:
        return self.kind == "close_pull_request" and self.content.startswith(f"{number}|")


class PushQueue:
    def __init__(self, client: Client, repo_path: str, branch: str) -> None:
        self._client, self._path, self._branch = client, repo_path, branch

    def tip(self) -> str:
        return str(self._client.get(f"{self._path}/branches/{quote(self._branch)}")["commit"]["id"])

    def has_reached(self, commit: str) -> bool:
        """Whether the push of this commit is the last thing that it did for the branch."""
        recent = islice(self._feed(), _PAGE)
        last = max((event for event in recent if event.branch == self._branch), default=None)
        return last is not None and last.is_push_of(commit)

    def has_closed(self, pull: dict[str, Any]) -> bool:
        """Whether this closed pull request fell to a deletion from before the push of its own first commit."""
        opened, closed = _time(pull["created_at"]), _time(pull["closed_at"])
        if closed - opened > _LONGEST_DELAY:
            return False
        # Gitea gives times in its own zone, and reads `date` in the same.
        days = {opened.date().isoformat(), closed.date().isoformat()}
        feed = sorted(event for day in days for event in self._feed(date=day))
        events = [event for event in feed if event.branch == self._branch or event.is_closing_of(pull["number"])]
        closings = [index for index, event in enumerate(events) if event.is_closing_of(pull["number"])]
        if not closings:
            return False
        before, after = events[: closings[-1]], events[closings[-1] + 1 :]
        if not (before and after and before[-1].kind == "delete_branch"):
            return False
        if not (commit := self._first_commit(pull["number"])):
            return False
        was_pushed_before = any(event.is_push_of(commit) for event in before)
        return not was_pushed_before and any(event.is_push_of(commit) for event in after)

    def _first_commit(self, number: int) -> str | None:
        """The head that it was opened with. Its present head follows the branch, even after it is closed."""
        for entry in self._client.pages(f"{self._path}/issues/{number}/timeline", limit=_PAGE):
            if entry and entry["type"] == "pull_push":
                commits = json.loads(entry["body"])["commit_ids"]
                return str(commits[-1]) if commits else None
        return None

    def _feed(self, **query: str) -> Iterator[_Event]:
        """Newest first, but in no order within a second: only the ids tell that."""
        for item in self._client.pages(f"{self._path}/activities/feeds", limit=_PAGE, **query):
            yield _Event(item["id"], item["op_type"], item["ref_name"].removeprefix("refs/heads/"), item["content"])


def _time(text: str) -> datetime:
    return datetime.strptime(text, "%Y-%m-%dT%H:%M:%S%z")
