"""The calls that Gitea copied from GitHub."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar
from urllib.parse import quote

from migrator.bot.forges.base import Comment, Forge, Pull, Repo, ReviewerRefused, State, Text
from migrator.bot.forges.client import ForgeError


def path_of(repo: Repo) -> str:
    return f"/repos/{quote(repo.name)}"


def to_repo(data: dict[str, Any]) -> Repo:
    obstacles = {
        "archived": data.get("archived"),
        "disabled": data.get("disabled"),
        "empty": data.get("empty"),
        "a mirror": data.get("mirror") or data.get("mirror_url"),
        "closed to pull requests": data.get("has_pull_requests") is False,
    }
    obstacle = next((name for name, applies in obstacles.items() if applies), None)
    return Repo(data["full_name"], data["default_branch"], data.get("topics") or (), obstacle)


def is_from_same_repository(data: dict[str, Any]) -> bool:
    return bool((data["head"].get("repo") or {}).get("id") == data["base"]["repo"]["id"])


def to_pull(data: dict[str, Any], branch: str) -> Pull:
    state: State = "merged" if data.get("merged_at") or data.get("merged") else data["state"]
    return Pull(
        data["number"],
        data["html_url"],
        branch,
        data["base"]["ref"],
        state,
        data["title"],
        data["body"] or "",
        has_comments=data.get("comments") != 0,
    )


class ReposApi(Forge):
    full_page: ClassVar[Mapping[str, int]]
    """The query for the longest page that the forge gives."""
    bad_reviewer_statuses: ClassVar[tuple[int, ...]]
    """Those that are about the reviewer, and not about the token."""

    def repository(self, name: str) -> Repo:
        return to_repo(self.client.get(f"/repos/{quote(name)}"))

    def edit(self, repo: Repo, pull: Pull, text: Text, base: str) -> None:
        fields = {"title": text.title, "body": text.body} | ({"base": base} if base != pull.base else {})
        self.client.send("PATCH", f"{path_of(repo)}/pulls/{pull.number}", fields)

    def close(self, repo: Repo, pull: Pull, body: str) -> None:
        self.client.send("PATCH", f"{path_of(repo)}/pulls/{pull.number}", {"body": body, "state": "closed"})

    def request_review(self, repo: Repo, pull: Pull, reviewer: str) -> None:
        _, is_team, name = reviewer.rpartition("/")
        fields = {"team_reviewers" if is_team else "reviewers": [name]}
        try:
            self.client.send("POST", f"{path_of(repo)}/pulls/{pull.number}/requested_reviewers", fields)
        except ForgeError as error:
            if error.is_passing or error.status not in self.bad_reviewer_statuses:
                raise
            raise ReviewerRefused(str(error).partition(": ")[2]) from None

    def comments(self, repo: Repo, pull: Pull) -> Iterator[Comment]:
        return map(Comment.of, self.client.pages(f"{path_of(repo)}/issues/{pull.number}/comments", **self.full_page))

    def edit_comment(self, repo: Repo, pull: Pull, comment: Comment, body: str) -> None:
        self.client.send("PATCH", f"{path_of(repo)}/issues/comments/{comment.id}", {"body": body})

    def _create_comment(self, repo: Repo, pull: Pull, body: str) -> Comment:
        path = f"{path_of(repo)}/issues/{pull.number}/comments"
        return Comment.of(self.client.send("POST", path, {"body": body}, is_repeatable=False))

    def _attach_labels(self, repo: Repo, pull: Pull, labels: Sequence[str | int]) -> None:
        self.client.send("POST", f"{path_of(repo)}/issues/{pull.number}/labels", {"labels": list(labels)})

    def _detach_label(self, repo: Repo, pull: Pull, label: str | int) -> None:
        try:
            self.client.send("DELETE", f"{path_of(repo)}/issues/{pull.number}/labels/{quote(str(label), safe='')}")
        except ForgeError as error:
            if error.status != 404:  # someone has taken it off already
                raise
