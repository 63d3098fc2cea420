"""GitLab, as far as the bot uses it, written from GitLab's API reference."""

import re

from tests.bot.front import Reply
from tests.bot.stand_in import USERS, StandIn

_PAGING = {"page", "per_page", "order_by", "sort"}


def _stored(description):
    assert not re.search(r"^/\w", description, re.MULTILINE), "a quick action would run"
    return description.replace("\r", "").rstrip()


def _is_draft(title):
    return bool(re.match(r"\[draft\]|\(draft\)|draft:", title, re.IGNORECASE))


class GitLabStandIn(StandIn):
    kind, api_path, git_user = "gitlab", "/api/v4", "oauth2"
    not_found = Reply(404, {"message": "404 Project Not Found"})

    def routes(self):
        project = "/projects/(?P<project>[^/]+)"
        one = rf"{project}/merge_requests/(?P<pull>\d+)"
        return {
            "GET /users": self._find_user,
            "GET /groups/(?P<group>[^/]+)/projects": self._list_projects,
            f"GET {project}": lambda request, project: Reply(200, self._project(project)),
            f"GET {project}/merge_requests": self._list_merge_requests,
            f"POST {project}/merge_requests": self._create,
            f"GET {one}": lambda request, project, pull: Reply(200, self._merge_request(project, pull)),
            f"PUT {one}": self._update,
            f"GET {one}/notes": self._list_notes,
            f"POST {one}/notes": self._add_note,
            rf"PUT {one}/notes/(?P<note>\d+)": self._edit_note,
        }

    def change(self, name, number, **fields):
        draft = {"is_draft": _is_draft(fields["title"])} if "title" in fields else {}
        super().change(name, number, **fields, **draft)

    def _project(self, project):
        is_empty = not self.has_branch(project, "main")
        return {
            "id": project.id,
            "path_with_namespace": project.name,
            "default_branch": None if is_empty else "main",
            "empty_repo": is_empty,
            "archived": project.is_archived,
            "mirror": project.is_mirror,
            "topics": list(project.topics),
            "merge_requests_access_level": "enabled",
        }

    def _merge_request(self, project, pull):
        return {
            "id": 5000 + pull.number,
            "iid": pull.number,
            "web_url": f"{self.front.url}/{project.name}/-/merge_requests/{pull.number}",
            "state": "opened" if pull.state == "open" else pull.state,
            "title": pull.title,
            "description": pull.body or None,
            "source_branch": pull.branch,
            "target_branch": pull.base,
            "source_project_id": project.id + 1000 * pull.is_from_fork,
            "target_project_id": project.id,
            "user_notes_count": len(project.comments_on(pull.number)),
            "reviewers": [{"id": USERS[name], "username": name} for name in pull.reviewers],
        }

    def _find_user(self, request):
        name = request.query["username"]
        return Reply(200, [{"id": USERS[name], "username": name}] if name in USERS else [])

    def _list_projects(self, request, group):
        assert set(request.query) <= {"include_subgroups", "with_shared", *_PAGING}
        below = ".+" if request.query.get("include_subgroups") == "true" else "[^/]+"
        found = [self._project(item) for name, item in self.projects.items() if re.fullmatch(f"{group}/{below}", name)]
        return self.page(request, found) if found else Reply(404, {"message": "404 Group Not Found"})

    def _list_merge_requests(self, request, project):
        assert set(request.query) <= {"state", "source_branch", *_PAGING} and request.query["state"] == "all"
        found = [pull for pull in reversed(project.pulls) if pull.branch == request.query["source_branch"]]
        return self.page(request, [self._merge_request(project, pull) for pull in found])

    def _create(self, request, project):
        fields = request.json
        assert set(fields) <= {"source_branch", "target_branch", "title", "description", "remove_source_branch"}
        if self.is_proposed(project, fields["source_branch"]):
            return Reply(409, {"message": ["Another open merge request already exists for this source branch: !1"]})
        assert self.has_branch(project, fields["source_branch"])
        texts = fields["source_branch"], fields["target_branch"], fields["title"], _stored(fields["description"])
        pull = self.add_pull(project, *texts, is_draft=_is_draft(fields["title"]))
        return Reply(201, self._merge_request(project, pull))

    def _update(self, request, project, pull):
        fields = request.json
        pull.title, pull.base = fields.pop("title", pull.title), fields.pop("target_branch", pull.base)
        pull.body, pull.is_draft = _stored(fields.pop("description", pull.body)), _is_draft(pull.title)
        added, removed = (set(fields.pop(key, "").split(",")) - {""} for key in ("add_labels", "remove_labels"))
        pull.labels = sorted({*pull.labels, *added} - removed)
        if (wanted := fields.pop("reviewer_ids", None)) is not None:
            pull.reviewers = sorted(name for name, number in USERS.items() if number in wanted)
        if event := fields.pop("state_event", None):
            pull.state = {"close": "closed", "reopen": "open"}[event]
        assert not fields
        project.add_note(pull.number, "changed the merge request", author=None)
        return Reply(200, self._merge_request(project, pull))

    def _note(self, note):
        return {"id": note.id, "body": note.body, "system": note.author is None}

    def _list_notes(self, request, project, pull):
        assert set(request.query) <= _PAGING
        notes = [self._note(note) for note in project.notes_on(pull.number)]
        return self.page(request, notes if request.query.get("sort") == "asc" else notes[::-1])

    def _add_note(self, request, project, pull):
        assert set(request.json) == {"body"}
        return Reply(201, self._note(project.add_note(pull.number, _stored(request.json["body"]))))

    def _edit_note(self, request, project, pull, note):
        assert set(request.json) == {"body"} and note.pull == pull.number
        if note.author != "bot":
            return Reply(403, {"message": "403 Forbidden"})
        note.body = _stored(request.json["body"])
        return Reply(200, self._note(note))
