"""What the stand-ins for GitHub and GitLab share: real git repositories over HTTP, and pull requests in memory."""

import base64
import os
import re
import subprocess
from copy import deepcopy
from dataclasses import dataclass, field
from urllib.parse import unquote, urlencode

from tests.bot.front import Front, Reply
from tests.bot.world import PullRequest, World
from tests.support import git

PAGE_SIZE = 2
USERS = {"bot": 1, "alice": 2, "bob": 3}


@dataclass
class Note:
    id: int
    pull: int
    body: str
    author: str | None
    """None for the forge's own note of an event."""


@dataclass
class Project:
    id: int
    name: str
    topics: tuple = ()
    is_archived: bool = False
    is_mirror: bool = False
    has_drafts: bool = True
    pulls: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    def add_note(self, number, body, author="bot"):
        self.notes.append(Note(len(self.notes) + 1, number, body, author))
        return self.notes[-1]

    def notes_on(self, number):
        return [note for note in self.notes if note.pull == number]

    def comments_on(self, number):
        return [note for note in self.notes_on(number) if note.author]


class StandIn(World):
    """Subclasses give `api_path`, `git_user`, `routes` and `not_found`."""

    token = "s3cr3t-t0ken-for-the-stand-in"

    def __init__(self, folder):
        self.folder, self.projects = folder, {}
        self.front = Front(self._answer)

    def remote(self, name):
        return str(self.folder / f"{name}.git")

    def create(self, name, object_format="sha1", **properties):
        self.projects[name] = Project(len(self.projects) + 1, name, **properties)
        options = "--template=", "--initial-branch=main", f"--object-format={object_format}"
        git("init", "--quiet", "--bare", *options, self.remote(name))

    def archive(self, name):
        self.projects[name].is_archived = True

    def has_branch(self, project, branch):
        return bool(git("for-each-ref", f"refs/heads/{branch}", cwd=self.remote(project.name)))

    def _current(self, project):
        for pull in project.pulls:
            if pull.state == "open" and not pull.is_from_fork and not self.has_branch(project, pull.branch):
                pull.state = "closed"
        return project

    def pulls(self, name):
        return deepcopy(self._current(self.projects[name]).pulls)

    def add_pull(self, project, branch, base, title, body, **properties):
        project.pulls.append(PullRequest(len(project.pulls) + 1, branch, base, title, body, **properties))
        return project.pulls[-1]

    def is_proposed(self, project, branch):
        return any(pull.branch == branch and pull.state == "open" and not pull.is_from_fork for pull in project.pulls)

    def change(self, name, number, **fields):
        vars(self.projects[name].pulls[number - 1]).update(fields)

    def comments(self, name, number):
        return [note.body for note in self.projects[name].comments_on(number)]

    def comment(self, name, number, text):
        self.projects[name].add_note(number, text, "alice")

    def merge(self, repo, pull):
        repo.switch(pull.base)
        repo.git("fetch", "--quiet", "--no-recurse-submodules", repo.remote, pull.branch)
        repo.git("merge", "--quiet", "--squash", "FETCH_HEAD")
        repo.git("commit", "--quiet", f"--message={pull.title}")
        repo.push(pull.base)
        self.change(repo.name, pull.number, state="merged")

    def page(self, request, items):
        number, headers = int(request.query.get("page", 1)), {}
        if number * PAGE_SIZE < len(items):
            query = urlencode({**request.query, "page": number + 1})
            headers["Link"] = f'<{self.front.url}{request.path}?{query}>; rel="next"'
        return Reply(200, items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], headers)

    def _answer(self, request):
        basic = base64.b64encode(f"{self.git_user}:{self.token}".encode()).decode()
        if request.headers.get("authorization") != (f"Basic {basic}" if request.is_git else f"Bearer {self.token}"):
            return Reply(401, {"message": "Bad credentials"}, {"WWW-Authenticate": 'Basic realm="forge"'})
        return self._git(request) if request.is_git else self.api(request)

    def api(self, request):
        for pattern, handler in self.routes().items():
            if match := re.fullmatch(pattern, f"{request.method} {request.path.removeprefix(self.api_path)}"):
                arguments = {name: unquote(value) for name, value in match.groupdict().items()}
                if "project" in arguments:
                    if arguments["project"] not in self.projects:
                        return self.not_found
                    arguments["project"] = self._current(self.projects[arguments["project"]])
                if "pull" in arguments:
                    arguments["pull"] = arguments["project"].pulls[int(arguments["pull"]) - 1]
                if "note" in arguments:
                    arguments["note"] = arguments["project"].notes[int(arguments["note"]) - 1]
                return handler(request, **arguments)
        raise AssertionError("the stand-in has no such route")

    def _git(self, request):
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
            "REMOTE_USER": "bot",
            "REQUEST_METHOD": request.method,
            "PATH_INFO": request.path,
            "QUERY_STRING": urlencode(request.query),
            "CONTENT_TYPE": request.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
        }
        command = ["git", "-c", "uploadpack.allowFilter=true", "http-backend"]
        output = subprocess.run(command, input=request.body, env=environment, capture_output=True).stdout
        head, _, body = output.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return Reply(int(headers.pop("Status", "200")[:3]), body, headers)
