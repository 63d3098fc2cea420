"""GitLab, hosted or self-managed."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any
from urllib.parse import quote

from migrator.bot.forges.base import Comment, Forge, Pull, Repo, ReviewerRefused, Text
from migrator.bot.forges.client import ForgeError


def _project(name: str) -> str:
    return f"/projects/{quote(name, safe='')}"


def _merge_request(repo: Repo, pull: Pull) -> str:
    return f"{_project(repo.name)}/merge_requests/{pull.number}"


def _to_repo(data: dict[str, Any]) -> Repo:
    obstacles = {
        "archived": data.get("archived"),
        "empty": data.get("empty_repo") or not data.get("default_branch"),
        "a mirror": data.get("mirror"),
        "closed to merge requests": data.get("merge_requests_access_level") == "disabled",
    }
    obstacle = next((name for name, applies in obstacles.items() if applies), None)
    return Repo(data["path_with_namespace"], data.get("default_branch") or "", data.get("topics") or (), obstacle)


def _to_pull(data: dict[str, Any]) -> Pull:
    return Pull(
        data["iid"],
        data["web_url"],
        data["source_branch"],
        data["target_branch"],
        data["state"] if data["state"] in ("closed", "merged") else "open",  # `locked` is one being merged
        data["title"],
        data["description"] or "",
        has_comments=data.get("user_notes_count") != 0,
    )


class GitLab(Forge):
    default_url = "https://gitlab.com"
    url_variable = "CI_SERVER_URL"
    token_variables = ("GITLAB_TOKEN",)
    git_user = "oauth2"
    api_path = "/api/v4"
    body_limit = 1_048_576
    label_access = "the Developer role"
    draft_prefix = "Draft: "
    draft_pattern = r"(?:Draft:|\[Draft\]|\(Draft\))\s*"

    def repository(self, name: str) -> Repo:
        return _to_repo(self.client.get(_project(name)))

    def repositories(self, organization: str) -> Iterator[Repo]:
        path = f"/groups/{quote(organization, safe='')}/projects"
        pages = self.client.pages(
            path, include_subgroups="true", with_shared="false", order_by="id", sort="asc", per_page=100
        )
        return map(_to_repo, pages)

    def pulls(self, repo: Repo, branches: Collection[str]) -> Iterator[Pull]:
        path = f"{_project(repo.name)}/merge_requests"
        for branch in branches:
            for data in self.client.pages(path, source_branch=branch, state="all", per_page=100):
                if data["source_branch"] == branch and data["source_project_id"] == data["target_project_id"]:
                    yield _to_pull(data)

    def edit(self, repo: Repo, pull: Pull, text: Text, base: str) -> None:
        target = {"target_branch": base} if base != pull.base else {}
        self._update(repo, pull, title=text.title, description=text.body, **target)

    def close(self, repo: Repo, pull: Pull, body: str) -> None:
        self._update(repo, pull, description=body, state_event="close")

    def add_labels(self, repo: Repo, pull: Pull, labels: Sequence[str]) -> None:
        self._update(repo, pull, add_labels=",".join(labels))

    def remove_label(self, repo: Repo, pull: Pull, label: str) -> None:
        self._update(repo, pull, remove_labels=label)

    def request_review(self, repo: Repo, pull: Pull, reviewer: str) -> None:
        """`reviewer_ids` replaces the list, and GitLab drops without a word those whom it will not take."""
        if not (users := self.client.get("/users", username=reviewer)):
            raise ReviewerRefused("there is no such user")
        present = self.client.get(_merge_request(repo, pull)).get("reviewers") or ()
        wanted = list(dict.fromkeys(user["id"] for user in (*present, users[0])))
        answer = self._update(repo, pull, reviewer_ids=wanted)
        if users[0]["id"] not in (user["id"] for user in answer.get("reviewers") or ()):
            raise ReviewerRefused("the user cannot see the project, or its plan allows only one reviewer")

    def comments(self, repo: Repo, pull: Pull) -> Iterator[Comment]:
        notes = self.client.pages(
            f"{_merge_request(repo, pull)}/notes", order_by="created_at", sort="asc", per_page=100
        )
        return (Comment.of(note) for note in notes if not note["system"])

    def edit_comment(self, repo: Repo, pull: Pull, comment: Comment, body: str) -> None:
        self.client.send("PUT", f"{_merge_request(repo, pull)}/notes/{comment.id}", {"body": body})

    def _create_comment(self, repo: Repo, pull: Pull, body: str) -> Comment:
        path = f"{_merge_request(repo, pull)}/notes"
        return Comment.of(self.client.send("POST", path, {"body": body}, is_repeatable=False))

    def _update(self, repo: Repo, pull: Pull, **fields: object) -> Any:
        return self.client.send("PUT", _merge_request(repo, pull), fields)

    def _create(self, repo: Repo, branch: str, base: str, text: Text, is_draft: bool) -> Pull:
        fields = {
            "source_branch": branch,
            "target_branch": base,
            "title": self.draft_prefix * is_draft + text.title,
            "description": text.body,
            "remove_source_branch": True,
        }
        return _to_pull(self.client.send("POST", f"{_project(repo.name)}/merge_requests", fields, is_repeatable=False))

    def _is_race(self, error: ForgeError) -> bool:
        is_unseen = error.status in (400, 422) and "source_branch" in str(error) and "does not exist" in str(error)
        return error.status == 409 or is_unseen
