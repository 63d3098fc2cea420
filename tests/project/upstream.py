"""A small Kubespray with a history like upstream's, and repositories that pin it."""

import shutil
from pathlib import Path

from migrator.catalog.history import tags
from tests.support import HOSTS, commit_all, git, write

ROLES = {"cluster.yml": "", "roles/kubernetes/node/tasks/main.yml": ""}
GITMODULES = '[submodule "kubespray"]\n\tpath = kubespray\n\turl = https://example.org/kubespray.git\n'
REQUIREMENTS = "collections:\n  - name: https://example.org/kubespray\n    type: git\n    version: {}\n"
DOCKERFILE = "FROM quay.io/kubespray/kubespray:{}\n"
RECORD = "version: 1\ninventories:\n  - path: inventory/prod\n    release: '{}'\n"
CONFIG = ".kubespray-migrator.yml"
VARIABLES = "inventory/prod/group_vars/k8s_cluster.yml"
UNKNOWN_COMMIT = "1" * 40


def release_files(version):
    return {**ROLES, "galaxy.yml": f"version: {version}\n"}


def make_upstream(folder):
    """As upstream does, each commit after a tag gives galaxy.yml the next number."""

    def commit(version, name, is_tag=True):
        write(folder, {**release_files(version), "roles/change.yml": name})
        identity = ("-c", "user.name=Upstream", "-c", "user.email=upstream@example.org")
        git("add", "--all", cwd=folder)
        git(*identity, "commit", "--quiet", f"--message={name}", cwd=folder)
        git("tag" if is_tag else "branch", name, cwd=folder)

    git("init", "--quiet", "--initial-branch=master", cwd=folder)
    commit("2.27.0", "v2.27.0")
    commit("2.28.0", "early", is_tag=False)
    commit("2.28.0", "late", is_tag=False)
    commit("2.28.0", "v2.28.0")
    commit("2.28.1", "backport", is_tag=False)
    commit("2.28.1", "v2.28.1")
    return folder


def inventory(kube_version="v1.31.4", name="prod"):
    files = {"hosts.ini": HOSTS, "group_vars/k8s_cluster.yml": f"kube_version: {kube_version}\n"}
    write(f"inventory/{name}", files)


def add_submodule(upstream, revision):
    shutil.copytree(upstream, "kubespray")
    write(".", {".gitmodules": GITMODULES})
    move_submodule(revision)


def move_submodule(revision, is_committed=True):
    git("checkout", "--quiet", "--detach", revision, cwd="kubespray")
    if is_committed:
        commit_all()


def link(tag_or_commit, branch=None):
    """Commit a submodule that is not checked out."""
    commit = next((commit for commit, tag in tags().items() if tag == tag_or_commit), tag_or_commit)
    write(".", {".gitmodules": GITMODULES + (f"\tbranch = {branch}\n" if branch else "")})
    Path("kubespray").mkdir(exist_ok=True)
    git("init", "--quiet", "--initial-branch=main")
    git("update-index", "--add", "--cacheinfo", f"160000,{commit},kubespray")
    commit_all()


def commit(files):
    write(".", files)
    commit_all()
