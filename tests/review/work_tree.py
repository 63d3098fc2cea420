"""A committed repository with one inventory, and `diff` on it."""

import json
from pathlib import Path

from tests.support import HOSTS, commit_all, run, write

PROD = "inventory/prod"
MAIN = f"{PROD}/group_vars/k8s_cluster/main.yml"
OTHER = f"{PROD}/group_vars/k8s_cluster/other.yml"
CONFIG = ".kubespray-migrator.yml"
PIN = "collections:\n  - name: https://example.org/kubespray\n    type: git\n    version: {}\n"


def start(files=None):
    base = {f"{PROD}/hosts.ini": HOSTS, MAIN: "kubelet_max_pods: 100\n", "requirements.yml": PIN.format("v2.31.0")}
    write(".", {name: text for name, text in (base | (files or {})).items() if text is not None})
    commit_all()


def link(name, target):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).unlink(missing_ok=True)
    Path(name).symlink_to(target)


def document(*arguments, code=0):
    revision = () if {"--against", "--with"} & set(arguments) else ("--against", "HEAD")
    return json.loads(run("diff", *arguments, *revision, "--format", "json", code=code).stdout)


def entry(*arguments, code=0):
    [only] = document(*arguments, code=code)["inventories"]
    return only


def changes(found):
    return {item["variable"]: (item["before"], item["after"]) for item in found["differences"]}


def unseen(found):
    return {item["file"]: item["changed"] for item in found["unchecked"]}


def in_every_format(*arguments):
    results = (
        run("diff", *arguments, "-v", "--format", name, code=None) for name in ("text", "json", "markdown", "html")
    )
    return "".join(result.stdout + result.stderr for result in results)
