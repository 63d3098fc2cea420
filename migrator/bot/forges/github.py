"""GitHub, Enterprise Cloud and Enterprise Server."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar
from urllib.parse import quote

from migrator.bot.forges.base import Pull, Repo, Text
from migrator.bot.forges.client import ForgeError
from migrator.bot.forges.repos_api import ReposApi, is_from_same_repository, path_of, to_pull, to_repo

_HOSTED = re.compile(r"https://(?:api\.|www\.)?(github\.com|[\w-]+\.ghe\.com)/?", re.IGNORECASE)


class GitHub(ReposApi):
    default_url = "https://github.com"
    url_variable = "GITHUB_SERVER_URL"
    token_variables = ("GH_TOKEN", "GITHUB_TOKEN")
    git_user = "x-access-token"
    api_path = "/api/v3"
    headers: ClassVar[Mapping[str, str]] = {
        "Accept": "application/vnd.github+json",
        "X-GitHub-Api-Version": "2022-11-28",
    }
    full_page: ClassVar[Mapping[str, int]] = {"per_page": 100}
    bad_reviewer_statuses = (422,)
    label_access = "Issues: write"
    team_access = "Organization > Members: read"
    body_limit = 65_536
    # GitHub asks for both, and answers a client that ignores them with its secondary rate limit.
    write_gap = 1
    is_serial = True

    @classmethod
    def addresses(cls, url: str) -> tuple[str, str]:
        if hosted := _HOSTED.fullmatch(url):
            return f"https://{hosted[1]}", f"https://api.{hosted[1]}"
        return super().addresses(url)

    def repositories(self, organization: str) -> Iterator[Repo]:
        return map(to_repo, self.client.pages(f"/orgs/{quote(organization)}/repos", sort="full_name", **self.full_page))

    def pulls(self, repo: Repo, branches: Collection[str]) -> Iterator[Pull]:
        for branch in branches:
            head = f"{repo.name.partition('/')[0]}:{branch}"  # without the owner, the filter is ignored
            for data in self.client.pages(f"{path_of(repo)}/pulls", head=head, state="all", **self.full_page):
                if data["head"]["ref"] == branch and is_from_same_repository(data):
                    yield to_pull(data, branch)

    def add_labels(self, repo: Repo, pull: Pull, labels: Sequence[str]) -> None:
        self._attach_labels(repo, pull, labels)

    def remove_label(self, repo: Repo, pull: Pull, label: str) -> None:
        self._detach_label(repo, pull, label)

    def _create(self, repo: Repo, branch: str, base: str, text: Text, is_draft: bool) -> Pull:
        fields = {"head": branch, "base": base, "title": text.title, "body": text.body, "draft": is_draft}
        try:
            return to_pull(self.client.send("POST", f"{path_of(repo)}/pulls", fields, is_repeatable=False), branch)
        except ForgeError as error:
            if not (is_draft and error.status == 422 and "draft pull requests" in str(error).lower()):
                raise
        self.announce(f"{repo.name}: its GitHub plan has no drafts, so the pull request is ready for review.")
        return self._create(repo, branch, base, text, is_draft=False)

    def _is_race(self, error: ForgeError) -> bool:
        return error.status == 422 and "already exists" in str(error)
