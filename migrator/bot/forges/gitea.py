"""Gitea, and Forgejo, which keeps its API."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar
from urllib.parse import quote

from migrator.bot.forges.base import Pull, Repo, Text
from migrator.bot.forges.client import ForgeError
from migrator.bot.forges.gitea_queue import PushQueue
from migrator.bot.forges.repos_api import ReposApi, is_from_same_repository, path_of, to_pull, to_repo

_LABEL_COLOUR = "#c2e0c6"
_QUEUE_WAIT_SECONDS = 30


@contextmanager
def _unless_hidden() -> Iterator[None]:
    """For reads that the bot can do without."""
    try:
        yield
    except ForgeError as error:
        if error.status not in (403, 404):
            raise


class Gitea(ReposApi):
    token_variables = ("GITEA_TOKEN", "FORGEJO_TOKEN")
    git_user = "oauth2"
    api_path = "/api/v1"
    full_page: ClassVar[Mapping[str, int]] = {"limit": 50}
    bad_reviewer_statuses = (404, 422)
    label_access = "write:issue, and its account write access to pull requests"
    body_limit = 1_000_000
    draft_prefix = "WIP: "
    draft_pattern = r"(?:WIP:|\[WIP\])\s*"

    def repositories(self, organization: str) -> Iterator[Repo]:
        return map(to_repo, self.client.pages(f"/orgs/{quote(organization)}/repos", **self.full_page))

    def pulls(self, repo: Repo, branches: Collection[str]) -> Iterator[Pull]:
        """The API cannot filter by branch. `label` keeps the branch's name after it is deleted, and `ref` does not."""
        listed = self.client.pages(f"{path_of(repo)}/pulls", state="all", **self.full_page) if branches else ()
        found = [
            data for data in listed if data and data["head"]["label"] in branches and is_from_same_repository(data)
        ]
        found.sort(key=lambda data: data["number"])
        last = {(data["head"]["label"], data["base"]["ref"]): data for data in found}
        for data in found:
            pull = to_pull(data, data["head"]["label"])
            # Who closed one that has a successor decides nothing.
            if pull.state == "closed" and data is last[pull.branch, pull.base]:
                pull = replace(pull, is_closed_by_forge=self._is_closed_by_queue(repo, data))
            yield pull

    def await_push(self, repo: Repo, branch: str) -> None:
        """Once the queue has come to our push, no earlier deletion of the branch is left to close the pull request."""
        queue = PushQueue(self.client, path_of(repo), branch)
        with _unless_hidden():
            tip = queue.tip()
            for _ in range(_QUEUE_WAIT_SECONDS):
                if queue.has_reached(tip):
                    return
                self.clock.sleep(1)
            self.announce(f"{repo.name}: Gitea is behind with pushes. If it closes the pull request, run again.")

    def _is_closed_by_queue(self, repo: Repo, data: dict[str, Any]) -> bool:
        with _unless_hidden():
            return PushQueue(self.client, path_of(repo), data["head"]["label"]).has_closed(data)
        return False

    def add_labels(self, repo: Repo, pull: Pull, labels: Sequence[str]) -> None:
        """Gitea drops unknown labels without a word, and would create a second label of the same name."""
        known = self._labels(path_of(repo))
        if not known.keys() >= set(labels):
            known = self._organization_labels(repo) | known
        for name in labels:
            if name not in known:
                fields = {"name": name, "color": _LABEL_COLOUR}
                known[name] = self.client.send("POST", f"{path_of(repo)}/labels", fields, is_repeatable=False)["id"]
        self._attach_labels(repo, pull, [known[name] for name in labels])

    def remove_label(self, repo: Repo, pull: Pull, label: str) -> None:
        if number := self._labels(f"{path_of(repo)}/issues/{pull.number}").get(label):
            self._detach_label(repo, pull, number)

    def _labels(self, owner: str) -> dict[str, int]:
        return {item["name"]: item["id"] for item in self.client.pages(f"{owner}/labels", **self.full_page)}

    def _organization_labels(self, repo: Repo) -> dict[str, int]:
        with _unless_hidden():  # a token without read:organization, or a user's repository
            return self._labels(f"/orgs/{quote(repo.name.partition('/')[0])}")
        return {}

    def _create(self, repo: Repo, branch: str, base: str, text: Text, is_draft: bool) -> Pull:
        fields = {"head": branch, "base": base, "title": self.draft_prefix * is_draft + text.title, "body": text.body}
        return to_pull(self.client.send("POST", f"{path_of(repo)}/pulls", fields, is_repeatable=False), branch)

    def _is_race(self, error: ForgeError) -> bool:
        return error.status in (404, 409)
