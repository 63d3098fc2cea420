"""Small repositories with pins, and upgrades of them."""

import json
from pathlib import Path

from migrator.catalog import history
from tests.support import HOSTS, commit_all, findings, git, run, write

URL = "https://github.com/kubernetes-sigs/kubespray.git"
IMAGE = "quay.io/kubespray/kubespray"
COMMITS = {tag: commit for commit, tag in history.tags().items()}


def inventory(name="inv", version="v1.31.4"):
    return {f"{name}/hosts.ini": HOSTS, f"{name}/group_vars/k8s_cluster.yml": f"kube_version: {version}\n"}


def requirements(version="v2.27.0", url=URL):
    return {"requirements.yml": f"collections:\n  - name: {url}\n    type: git\n    version: {version}  # keep\n"}


def repository(*parts):
    for files in parts:
        write(".", files)
    commit_all()


def add_submodule(commit, url=URL, settings="", path="kubespray"):
    """One that is not checked out."""
    with open(".gitmodules", "a") as file:
        file.write(f'[submodule "{path}"]\n\tpath = {path}\n\turl = {url}\n{settings}')
    Path(path).mkdir(parents=True)
    git("update-index", "--add", "--cacheinfo", f"160000,{commit},{path}")
    commit_all()


def bump(*arguments, to="2.29", code=0):
    """The JSON of each inventory."""
    return json.loads(run("upgrade", "--bump", "--to", to, "--format", "json", *arguments, code=code).stdout)[
        "inventories"
    ]


def moves(entry):
    return [[tuple(pin.values()) for pin in step["pins"]] for step in entry["steps"]]


def not_moved(entry):
    return findings(entry, "pin-not-moved")


def at(revision, path):
    return git("show", f"{revision}:{path}")
