"""A forge as its people use it, whichever forge it is."""

import itertools
import json
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from tests.support import HOSTS, git, run, write

CONFIG = ".kubespray-migrator.yml"
VARS = "inventory/prod/group_vars/k8s_cluster.yml"
TUNE_BRANCH = "kubespray-migrator/tune/inventory-prod-4be20e"
NEEDS_27 = "kube_master_cpu_reserved: 200m\nkube_reserved: true\n"
NEEDS_28 = "helm_version: v3.16.4\n"
_numbers = itertools.count(1)


def on(*forges):
    return pytest.mark.parametrize("world", forges, indirect=True)


every_forge = on("gitea", "github", "gitlab")


def inventory(name="prod", variables="# The cluster.\ncluster_name: example.org\n"):
    return {f"inventory/{name}/hosts.ini": HOSTS, f"inventory/{name}/group_vars/k8s_cluster.yml": variables}


def sharing(name, other):
    return {f"inventory/{name}/hosts.ini": HOSTS, f"inventory/{name}/group_vars": Path(f"../{other}/group_vars")}


def requirements(release):
    return {"requirements.yml": f"collections:\n  - name: kubernetes_sigs.kubespray\n    version: {release}.0\n"}


def recorded(**releases):
    entries = "".join(f'  - path: inventory/{name}\n    release: "{release}"\n' for name, release in releases.items())
    return {CONFIG: f"version: 1\ninventories:\n{entries}"}


def fresh_name(stem):
    return f"{stem}-{next(_numbers)}"


@dataclass
class PullRequest:
    number: int
    branch: str
    base: str
    title: str
    body: str
    state: str = "open"
    is_draft: bool = False
    labels: list = field(default_factory=list)
    reviewers: list = field(default_factory=list)
    is_from_fork: bool = False


class World:
    """Subclasses give `kind`, `token`, `front`, `remote`, `create`, `pulls`, `change`, `merge` and the comments."""

    def repository(self, files=None, org="platform", object_format="sha1", **properties):
        repo = Repo(self, f"{org}/{fresh_name('clusters')}")
        self.create(repo.name, object_format=object_format, **properties)
        git("init", "--quiet", "--initial-branch=main", f"--object-format={object_format}", cwd=repo.folder)
        if files != {}:
            repo.commit(inventory() if files is None else files, is_first=True)
        return repo

    def run(self, *arguments, code=0):
        self.front.log.clear()
        return run("bot", "--forge", self.kind, "--url", self.front.url, *arguments, code=code)

    def outcomes(self, *arguments, code=0):
        """By repository."""
        report = json.loads(self.run(*arguments, "--format", "json", code=code).stdout)
        return {item["name"]: item["outcomes"] for item in report["repositories"]}


class Repo:
    def __init__(self, world, name):
        self.world, self.name, self.remote = world, name, world.remote(name)
        self.folder = Path(tempfile.mkdtemp(dir=os.getcwd()))

    def git(self, *arguments):
        return git(*arguments, cwd=self.folder).strip()

    def bot(self, *arguments, code=0):
        return self.world.outcomes("--repo", self.name, *arguments, code=code)[self.name]

    def statuses(self, *arguments, code=0):
        return [outcome["status"] for outcome in self.bot(*arguments, code=code)]

    def switch(self, branch):
        self.git("fetch", "--quiet", "--no-recurse-submodules", self.remote, branch)
        self.git("checkout", "--quiet", "--detach", "FETCH_HEAD")

    def commit(self, files, branch="main", is_first=False, options=()):
        """As a person. A Path makes a symbolic link, and None deletes the file."""
        if not is_first:
            self.switch(branch)
        for name, content in files.items():
            (self.folder / name).unlink(missing_ok=True)
            if isinstance(content, Path):
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / name).symlink_to(content)
            elif content is not None:
                write(self.folder, {name: content})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=By hand", *options)
        return self.push(branch)

    def push(self, branch):
        self.git("push", "--quiet", "--force", self.remote, f"HEAD:refs/heads/{branch}")
        return self.git("rev-parse", "HEAD")

    def delete(self, branch):
        self.git("push", "--quiet", self.remote, f":refs/heads/{branch}")

    def branches(self):
        lines = self.git("ls-remote", "--heads", self.remote).splitlines()
        return {line.split("refs/heads/")[1]: line.split()[0] for line in lines}

    def text(self, branch, name=VARS):
        self.switch(branch)
        return (self.folder / name).read_bytes().decode()

    def last_commit(self, branch, shape="%B"):
        self.switch(branch)
        return self.git("log", "-1", f"--format={shape}")

    def pulls(self):
        return sorted(self.world.pulls(self.name), key=lambda pull: pull.number)

    def open_pulls(self):
        return [pull for pull in self.pulls() if pull.state == "open"]

    def pull(self):
        (only,) = self.pulls()
        return only

    def change(self, pull, **fields):
        self.world.change(self.name, pull.number, **fields)

    def comments(self, pull):
        return self.world.comments(self.name, pull.number)

    def comment(self, pull, text):
        """As a person."""
        self.world.comment(self.name, pull.number, text)

    def merge(self, pull):
        """Squashed, and with the branch left behind."""
        self.world.merge(self, pull)
