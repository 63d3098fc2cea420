"""GitHub Enterprise Server, as far as the bot uses it. Every exchange is checked against GitHub's description."""

from tests.bot.front import Reply
from tests.bot.github_spec import editions
from tests.bot.stand_in import USERS, StandIn

_DOCS = {"documentation_url": "https://docs.github.com/rest"}


def _invalid(message):
    error = {"resource": "PullRequest", "code": "custom", "message": message}
    return Reply(422, {"message": "Validation Failed", "errors": [error], **_DOCS})


class GitHubStandIn(StandIn):
    kind, api_path, git_user = "github", "/api/v3", "x-access-token"
    not_found = Reply(404, {"message": "Not Found", **_DOCS})

    def __init__(self, folder):
        self._spec = editions()[0]
        super().__init__(folder)

    def api(self, request):
        path = request.path.removeprefix(self.api_path)
        for edition in editions():
            edition.check_request(request.method, path, request.query, request.json)
        reply = super().api(request)
        self._spec.check_reply(request.method, path, reply.status, reply.data)
        return reply

    def routes(self):
        repo = "/repos/(?P<project>[^/]+/[^/]+)"
        return {
            "GET /orgs/(?P<org>[^/]+)/repos": self._list_repositories,
            f"GET {repo}": lambda request, project: Reply(200, self._repository(project, "full-repository")),
            f"GET {repo}/pulls": self._list_pulls,
            f"POST {repo}/pulls": self._create,
            rf"PATCH {repo}/pulls/(?P<pull>\d+)": self._update,
            rf"POST {repo}/pulls/(?P<pull>\d+)/requested_reviewers": self._request_reviews,
            rf"POST {repo}/issues/(?P<pull>\d+)/labels": self._add_labels,
            rf"DELETE {repo}/issues/(?P<pull>\d+)/labels/(?P<name>[^/]+)": self._remove_label,
            rf"GET {repo}/issues/(?P<pull>\d+)/comments": self._list_comments,
            rf"POST {repo}/issues/(?P<pull>\d+)/comments": self._add_comment,
            rf"PATCH {repo}/issues/comments/(?P<note>\d+)": self._edit_comment,
        }

    def _repository(self, project, schema):
        fields = {"default_branch": "main", "archived": project.is_archived, "topics": list(project.topics)}
        fields["mirror_url"] = "https://example.org/clusters.git" if project.is_mirror else None
        return self._spec.filled(schema, id=project.id, full_name=project.name, **fields)

    def _pull(self, project, pull, schema):
        return self._spec.filled(
            schema,
            number=pull.number,
            html_url=f"{self.front.url}/{project.name}/pull/{pull.number}",
            state="open" if pull.state == "open" else "closed",
            merged_at="2026-01-01T00:00:00Z" if pull.state == "merged" else None,
            title=pull.title,
            body=pull.body or None,
            head={"ref": pull.branch, "repo": {"id": project.id + 1000 * pull.is_from_fork}},
            base={"ref": pull.base, "repo": {"id": project.id}},
        )

    def _list_repositories(self, request, org):
        found = [item for name, item in sorted(self.projects.items()) if name.startswith(f"{org}/")]
        items = [self._repository(item, "minimal-repository") for item in found]
        return self.page(request, items) if found else self.not_found

    def _list_pulls(self, request, project):
        """A fork may have the same owner, so `head` lets those of forks through."""
        _, has_owner, branch = request.query.get("head", "").partition(":")
        state = request.query.get("state", "open")
        found = [
            pull for pull in project.pulls if state in ("all", pull.state) and (not has_owner or pull.branch == branch)
        ]
        return self.page(request, [self._pull(project, pull, "pull-request-simple") for pull in reversed(found)])

    def _create(self, request, project):
        fields = request.json
        if self.is_proposed(project, fields["head"]):
            return _invalid(f"A pull request already exists for {project.name.split('/')[0]}:{fields['head']}.")
        if fields.get("draft") and not project.has_drafts:
            return _invalid("Draft pull requests are not supported in this repository.")
        if len(fields["body"]) > 65_536:
            return _invalid("body is too long (maximum is 65536 characters)")
        assert self.has_branch(project, fields["head"])
        texts = fields["head"], fields["base"], fields["title"], fields["body"]
        pull = self.add_pull(project, *texts, is_draft=fields.get("draft", False))
        return Reply(201, self._pull(project, pull, "pull-request"))

    def _update(self, request, project, pull):
        if len(request.json["body"]) > 65_536:
            return _invalid("body is too long (maximum is 65536 characters)")
        vars(pull).update(request.json)
        return Reply(200, self._pull(project, pull, "pull-request"))

    def _request_reviews(self, request, project, pull):
        users, teams = request.json.get("reviewers", []), request.json.get("team_reviewers", [])
        if "bot" in users:
            return Reply(422, {"message": "Review cannot be requested from pull request author.", **_DOCS})
        if not set(users) <= set(USERS):
            return Reply(422, {"message": "Reviews may only be requested from collaborators.", **_DOCS})
        pull.reviewers = sorted({*pull.reviewers, *users, *(f"team:{team}" for team in teams)})
        return Reply(201, self._pull(project, pull, "pull-request-simple"))

    def _labels(self, pull):
        return Reply(200, [self._spec.filled("label", name=name) for name in pull.labels])

    def _add_labels(self, request, project, pull):
        pull.labels = sorted({*pull.labels, *request.json["labels"]})
        return self._labels(pull)

    def _remove_label(self, request, project, pull, name):
        if name not in pull.labels:
            return self.not_found
        pull.labels.remove(name)
        return self._labels(pull)

    def _comment(self, note):
        return self._spec.filled("issue-comment", id=note.id, body=note.body)

    def _list_comments(self, request, project, pull):
        return self.page(request, [self._comment(note) for note in project.comments_on(pull.number)])

    def _add_comment(self, request, project, pull):
        if len(request.json["body"]) > 65_536:
            return _invalid("body is too long (maximum is 65536 characters)")
        return Reply(201, self._comment(project.add_note(pull.number, request.json["body"])))

    def _edit_comment(self, request, project, note):
        if len(request.json["body"]) > 65_536:
            return _invalid("body is too long (maximum is 65536 characters)")
        note.body = request.json["body"]
        return Reply(200, self._comment(note))
