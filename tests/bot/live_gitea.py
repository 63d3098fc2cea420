"""A real Gitea on loopback."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx

from tests.bot.front import Front, Reply
from tests.bot.world import PullRequest, World, fresh_name

NOBODY = 65534
# The least that docs/bot.md asks for.
BOT_SCOPES = "write:repository,write:issue,read:organization"
SETTINGS = """\
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = {page_size}
[queue.push_update]
MAX_WORKERS = 1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


def eventually(probe, what):
    """Gitea does much of its work in queues, after it has answered."""
    for _ in range(1200):
        if found := probe():
            return found
        time.sleep(0.1)
    raise AssertionError(f"Gitea never got as far as {what}")


@contextlib.contextmanager
def running_gitea(binary, page_size):
    """Its address, a token each for the accounts `bot` and `alice`, and its folder."""
    is_root = os.geteuid() == 0
    # Gitea refuses root, and another account may be unable to enter the checkout or root's own temporary folder.
    with tempfile.TemporaryDirectory(prefix="gitea-", dir="/tmp" if is_root else None) as home:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        settings = Path(home, "custom/conf/app.ini")
        settings.parent.mkdir(parents=True)
        settings.write_text(SETTINGS.format(port=port, page_size=page_size))
        path = os.pathsep.join([os.defpath, os.environ["PATH"]])
        options = {"cwd": home, "env": {"HOME": home, "GITEA_WORK_DIR": home, "PATH": path, "USER": "nobody"}}
        if is_root:
            binary = shutil.copy(binary, home)
            for item in (home, *Path(home).rglob("*")):
                os.chown(item, NOBODY, NOBODY)
            options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}

        def command(*arguments):
            done = subprocess.run([binary, *arguments], capture_output=True, text=True, **options)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        command("migrate")
        tokens = {}
        for name, scopes in (("alice", "all"), ("bot", BOT_SCOPES)):
            account = f"--username={name}", f"--email={name}@example.invalid", f"--password={secrets.token_hex()}"
            command("admin", "user", "create", *account, "--must-change-password=false")
            tokens[name] = command("admin", "user", "generate-access-token", account[0], "--raw", "--scopes", scopes)
        url, log = f"http://127.0.0.1:{port}", Path(home, "web.log")
        with log.open("w") as output:
            server = subprocess.Popen([binary, "web"], stdout=output, stderr=output, **options)

        def is_up():
            assert server.poll() is None, log.read_text()
            with contextlib.suppress(httpx.TransportError):
                return httpx.get(f"{url}/api/healthz", trust_env=False).is_success

        try:
            eventually(is_up, "starting")
            yield url, {name: output.split()[-1] for name, output in tokens.items()}, Path(home)
        finally:
            server.kill()
            server.wait()


class LiveGitea(World):
    """The bot reaches it through the front, under another port than the one in Gitea's own links."""

    kind = "gitea"

    def __init__(self, url, tokens, home):
        self._url, self.persons_token, self.token = url, tokens["alice"], tokens["bot"]
        self._home = home
        self._http = httpx.Client(base_url=url, timeout=120, trust_env=False)
        self.front = Front(self._forward)

    def _forward(self, request):
        if request.path.endswith("/activities/feeds") and set(request.query) == {"limit"}:
            time.sleep(1)  # the bot polls this, and in tests its own sleeps take no time
        headers = {name: value for name, value in request.headers.items() if name not in ("host", "accept-encoding")}
        answer = self._http.request(request.method, request.target, headers=headers, content=request.body)
        kept = ("content-type", "link", "location", "www-authenticate", "x-total-count")
        return Reply(answer.status_code, answer.content, {k: v for k, v in answer.headers.items() if k in kept})

    def _call(self, method, path, body=None):
        return self._http.request(
            method, f"/api/v1{path}", json=body, headers={"Authorization": f"token {self.persons_token}"}
        )

    def api(self, method, path, body=None):
        answer = self._call(method, path, body)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def remote(self, name):
        return f"{self._url.replace('://', f'://alice:{self.persons_token}@')}/{name}.git"

    def create(self, name, topics=(), object_format="sha1"):
        org, repo = name.split("/")
        if self._call("GET", f"/orgs/{org}").status_code == 404:
            self.api("POST", "/orgs", {"username": org})
            units = {"repo.code": "write", "repo.issues": "write", "repo.pulls": "write"}
            team = {"name": "bots", "permission": "write", "includes_all_repositories": True, "units_map": units}
            self.api("PUT", f"/teams/{self.api('POST', f'/orgs/{org}/teams', team)['id']}/members/bot")
        fields = {"name": repo, "private": True, "default_branch": "main", "object_format_name": object_format}
        self.api("POST", f"/orgs/{org}/repos", fields)
        if topics:
            self.api("PUT", f"/repos/{name}/topics", {"topics": list(topics)})

    def repository(self, files=None, org="platform", **properties):
        repo = super().repository(files, org, **properties)
        eventually(lambda: files == {} or not self.api("GET", f"/repos/{repo.name}")["empty"], "seeing the first push")
        return repo

    @contextlib.contextmanager
    def held_queue(self):
        """Gitea acts on no push until the end, or until the function that this gives is called.

        Its one worker runs `git log` for a new branch, which here waits for a mailmap that is a pipe.
        """
        plug = self.repository(org="plugs")
        self.drain(plug)
        pipe = self._home / "mailmap"
        os.mkfifo(pipe, 0o644)
        with (self._home / f"data/gitea-repositories/{plug.name}.git/config").open("a") as settings:
            settings.write(f"[mailmap]\nfile = {pipe}\n")
        plug.push("plug")

        def writer():
            with contextlib.suppress(OSError):  # until there is a reader
                return os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)

        with contextlib.ExitStack() as release:
            release.callback(os.close, eventually(writer, "reading the pipe"))
            pipe.unlink()
            yield release.close

    def drain(self, repo):
        """The queue keeps its order, so it is done with all else once it has come to one more push."""
        branch = fresh_name("last")
        repo.push(branch)

        def has_arrived():
            events = self._listed(f"/repos/{repo.name}/activities/feeds?")
            return any(event["ref_name"].endswith(branch) and event["content"] for event in events)

        eventually(has_arrived, "the last push")

    def _listed(self, query):
        found = []
        while page := self.api("GET", f"{query}limit=1&page={len(found) + 1}"):
            found += page
        return found

    def archive(self, name):
        self.api("PATCH", f"/repos/{name}", {"archived": True})

    def pulls(self, name):
        return [
            PullRequest(
                item["number"],
                item["head"]["label"],
                item["base"]["ref"],
                item["title"],
                item["body"],
                "merged" if item["merged"] else item["state"],
                item["draft"],
                sorted(label["name"] for label in item["labels"]),
                [user["login"] for user in item["requested_reviewers"] or ()],
            )
            for item in self._listed(f"/repos/{name}/pulls?state=all&")
        ]

    def change(self, name, number, labels=None, **fields):
        if labels is not None:
            known = {label["name"]: label["id"] for label in self.api("GET", f"/repos/{name}/issues/{number}/labels")}
            for label in set(labels) - set(known):
                known[label] = self.api("POST", f"/repos/{name}/labels", {"name": label, "color": "#ffffff"})["id"]
            self.api("PUT", f"/repos/{name}/issues/{number}/labels", {"labels": [known[label] for label in labels]})
        if fields:
            self.api("PATCH", f"/repos/{name}/pulls/{number}", fields)

    def comments(self, name, number):
        return [item["body"] for item in self.api("GET", f"/repos/{name}/issues/{number}/comments")]

    def comment(self, name, number, text):
        self.api("POST", f"/repos/{name}/issues/{number}/comments", {"body": text})

    def merge(self, repo, pull, **options):
        path = f"/repos/{repo.name}/pulls/{pull.number}/merge"
        eventually(lambda: self._call("POST", path, {"Do": "squash", **options}).is_success, "merging")
