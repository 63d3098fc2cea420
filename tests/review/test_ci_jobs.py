"""The jobs in docs/examples that post `diff`, against a forge of our own that keeps comments."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from tests.review.work_tree import MAIN, start
from tests.support import ROOT, git, program, write

EXAMPLES = ROOT / "docs/examples"
MARKER = "<!-- kubespray-migrator diff -->\n"
COMMENTS = "/repos/ops/clusters/issues/7/comments|/projects/1/merge_requests/7/notes"
COMMENT = r"(?:/repos/ops/clusters/issues/comments|/projects/1/merge_requests/7/notes)/(\d+)"


def comment(number, author, body):
    return {"id": number, "user": {"login": author}, "author": {"id": author}, "body": body}


class Forge(BaseHTTPRequestHandler):
    def answer(self):
        comments, (path, _, query) = self.server.comments, self.path.partition("?")
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}").get("body")
        page = int(query.rpartition("page=")[2] or 1) - 1
        assert "token" in (self.headers["PRIVATE-TOKEN"] or self.headers["Authorization"])
        result = {"id": "github-actions[bot]"}
        if self.command == "POST" and re.fullmatch(COMMENTS, path):
            comments.append(comment(len(comments), result["id"], body))
        elif self.command in ("PUT", "PATCH"):
            comments[int(re.fullmatch(COMMENT, path)[1])]["body"] = body
        elif re.fullmatch(COMMENTS, path):
            result = comments[page * 100 :][:100]
        elif path != "/user":
            result = [{"iid": 7, "target_branch": "main"}][page:]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(result).encode())

    do_GET = do_POST = do_PUT = do_PATCH = answer


@pytest.fixture
def forge():
    with HTTPServer(("127.0.0.1", 0), Forge) as server:
        # More than a page of them, from someone who poses as the job.
        server.comments = [comment(number, "stranger", MARKER) for number in range(101)]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_the_workflow_passes_actionlint():
    done = subprocess.run([program("actionlint"), EXAMPLES / "diff-github.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def scripts_of(name, job):
    data = yaml.safe_load((EXAMPLES / name).read_text())
    if "jobs" in data:
        return [step["run"] for step in data["jobs"][job]["steps"] if "run" in step]
    return [*data[data[job]["extends"]]["before_script"], *data[job]["script"]]


@pytest.fixture
def run_job(forge, tmp_path_factory):
    """In a fresh clone of a repository whose request 7 is what its `request` branch has."""
    start()
    base = git("rev-parse", "HEAD").strip()
    git("checkout", "--quiet", "-b", "request")
    programs = {"pip": "true", "pipx": "true", "python3": f'exec "{sys.executable}" "$@"'}
    launch = f"import sys; sys.path.insert(0, '{ROOT}'); from migrator.cli import main; main()"
    programs["kubespray-migrator"] = f'exec "{sys.executable}" -I -c "{launch}" "$@"'
    tools = write(tmp_path_factory.mktemp("bin"), {name: f"#!/bin/sh\n{line}\n" for name, line in programs.items()})
    for path in tools.iterdir():
        path.chmod(0o755)
    url = f"http://127.0.0.1:{forge.server_port}"
    environment = {**os.environ, "PATH": f"{tools}:{os.environ['PATH']}", "RUNNER_TEMP": str(tools), "no_proxy": "*"}
    environment |= {"GITHUB_API_URL": url, "GITHUB_REPOSITORY": "ops/clusters", "NUMBER": "7", "TOKEN": "token"}
    environment |= {"CI_API_V4_URL": url, "CI_PROJECT_ID": "1", "REVIEW_TOKEN": "token"}
    environment |= {"BASE": base, "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}

    def run_job(name, job, branch="main"):
        for ref in ("refs/pull/7/head", "refs/merge-requests/7/head"):
            git("update-ref", ref, "request")
        clone = tmp_path_factory.mktemp("clone")
        git("clone", "--quiet", "--branch", branch, Path.cwd(), clone)
        script = "\n".join(scripts_of(name, job))
        return subprocess.run(["bash", "-ec", script], cwd=clone, env=environment).returncode

    return run_job


@pytest.mark.parametrize(
    ("name", "job", "failing"), [("diff-github.yml", "review", 1), ("diff-gitlab.yml", "comment-on-inventories", 0)]
)
def test_one_comment_is_kept_up_to_date(forge, run_job, name, job, failing):
    start({MAIN: "kubelet_max_pods: 200\n", "json.py": "raise SystemExit(9)\n"})
    assert run_job(name, job) == 0
    assert "| `kubelet_max_pods` | `100` | `200` |" in forge.comments[-1]["body"]
    start({MAIN: "kube_service_addresses: 10.200.0.0/18\n"})
    assert run_job(name, job) == failing
    *others, own = forge.comments
    assert [item["body"] for item in others] == [MARKER] * 101
    assert own["body"].startswith(MARKER) and "Disruptive" in own["body"]


def test_gitlabs_own_pipeline_fails_on_a_disruptive_change(run_job):
    start({MAIN: "kube_service_addresses: 10.200.0.0/18\n"})
    assert run_job("diff-gitlab.yml", "check-inventories", "request") == 1
