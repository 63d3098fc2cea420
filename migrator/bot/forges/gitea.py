"""Gitea, and Forgejo, which keeps its API."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from migrator.bot.forges.base import Pull, Repo, Text
from migrator.bot.forges.client import ForgeError
from migrator.bot.forges.repos_api import ReposApi, is_from_same_repository, path_of, to_pull, to_repo

_LABEL_COLOUR = "#c2e0c6"


class Gitea(ReposApi):
    token_variables = ("GITEA_TOKEN", "FORGEJO_TOKEN")
    git_user = "oauth2"
    api_path = "/api/v1"
    full_page: ClassVar[Mapping[str, int]] = {"limit": 50}
    body_limit = 1_000_000
    draft_prefix = "WIP: "
    draft_pattern = r"(?:WIP:|\[WIP\])\s*"

    def repositories(self, organization: str) -> Iterator[Repo]:
        return map(to_repo, self.client.pages(f"/orgs/{quote(organization)}/repos", **self.full_page))

    def pulls(self, repo: Repo, branches: Collection[str]) -> Iterator[Pull]:
        """The API cannot filter by branch. `label` keeps the branch's name after it is deleted, and `ref` does not."""
        for data in self.client.pages(f"{path_of(repo)}/pulls", state="all", **self.full_page) if branches else ():
            if data and data["head"]["label"] in branches and is_from_same_repository(data):
                yield to_pull(data, data["head"]["label"])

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
        try:
            return self._labels(f"/orgs/{quote(repo.name.partition('/')[0])}")
        except ForgeError as error:
            if error.status not in (403, 404):  # a token without read:organization, or a user's repository
                raise
            return {}

    def _create(self, repo: Repo, branch: str, base: str, text: Text, is_draft: bool) -> Pull:
        fields = {"head": branch, "base": base, "title": self.draft_prefix * is_draft + text.title, "body": text.body}
        return to_pull(self.client.send("POST", f"{path_of(repo)}/pulls", fields, is_repeatable=False), branch)

    def _is_race(self, error: ForgeError) -> bool:
        return error.status in (404, 409)
