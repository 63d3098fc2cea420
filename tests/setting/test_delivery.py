"""`set` over several inventories, in each format, and with secrets."""

import json
import os

import pytest

from tests.support import HOSTS, commit_all, findings, git, read, report, run, write
from tests.support.inventories import CLUSTER_VARS, MIXED_HOSTS, encrypted, inventory, places, values

PODS = "kubelet_max_pods"
RELEASE = ["--release", "2.31"]


def test_each_inventory_of_a_fleet_gets_a_commit_with_its_rollout():
    write("inventory", {"a/hosts.ini": HOSTS, "b/hosts.ini": HOSTS, "c/hosts.ini": HOSTS})
    write("inventory/c", {CLUSTER_VARS: f"{PODS}: 200\n"})
    commit_all()
    run("set", f"{PODS}=200", "inventory", *RELEASE, "--check", code=1)
    run("set", f"{PODS}=200", "inventory", *RELEASE, "--commit")
    assert git("log", "--format=%s").splitlines() == [
        f"Set {PODS} in inventory/b",
        f"Set {PODS} in inventory/a",
        "start",
    ]
    message = git("log", "-1", "--format=%B")
    assert "```release-note\naction required: " in message and "--tags download,kubelet" in message
    assert "unset (110) -> 200" in message and git("status", "--porcelain") == ""
    run("set", f"{PODS}=200", "inventory", *RELEASE, "--check")


def test_the_diff_and_the_patch_give_what_write_does():
    inventory(f"{PODS}: 1  # few\n", MIXED_HOSTS)
    commit_all()
    arguments = ["set", f"{PODS}=200", "node_labels.a=b", *RELEASE]
    diff = run(*arguments).stdout
    run(*arguments, "--patch-dir", ".git/patches")
    run(*arguments, "--write")
    written = read(".")
    git("stash", "--include-untracked")
    git("apply", input=diff.encode())
    assert read(".") == written
    git("stash", "--include-untracked")
    git("am", *(f".git/patches/{name}" for name in os.listdir(".git/patches")))
    assert read(".") == written


def test_an_inventory_without_the_group_is_passed_over_with_a_note():
    write(".", {"a/hosts.ini": MIXED_HOSTS, "b/hosts.ini": HOSTS})
    result = run("set", f"{PODS}=200", "--group", "gpu", *RELEASE, "--write", "--format", "json")
    first, second = json.loads(result.stdout)["inventories"]
    assert first["changes"][0]["hosts"] == ["gpu1"]
    assert (second["changes"], [item["rule"] for item in second["findings"]]) == ([], ["scope-empty"])


def test_an_inventory_that_shares_a_file_and_was_not_named_keeps_its_value():
    write(".", {"common.yml": f"{PODS}: 100\n", "a/hosts.ini": HOSTS, "b/hosts.ini": HOSTS})
    for name in "ab":
        os.makedirs(f"{name}/group_vars")
        os.symlink("../../common.yml", f"{name}/group_vars/all.yml")
    commit_all()
    assert "Name `b` as well" in findings(report("unset", PODS, "a", *RELEASE), "cannot-edit")[0]["action"]
    run("set", f"{PODS}=200", "a", *RELEASE, "--commit")
    assert (values(PODS, source="a/hosts.ini")["w1"], values(PODS, source="b/hosts.ini")["w1"]) == (200, 100)
    assert git("log", "-1", "--format=%s") == f"Set {PODS} in a\n"
    git("reset", "--hard", "HEAD~")
    assert report("set", f"{PODS}=200", "a", "b", *RELEASE)["steps"][0]["files"] == ["common.yml"]


SECRETS = [
    "vsphere_password=hunter2new",
    "my_registry.auth.token=hunter2new",
    "my_registry={user: me, password: hunter2new}",
    "https_proxy=http://me:hunter2new@proxy.example.org:3128",
    "my_env=[{name: DB_PASSWORD, value: hunter2new}]",
    "was_encrypted=hunter2new",
]


@pytest.mark.parametrize("assignment", SECRETS)
def test_a_secret_is_written_and_never_printed(assignment):
    vault = encrypted("old").replace("\n", "\n  ")
    text = (
        f'vsphere_password: hunter2old\nmy_login: "me {{{{ vsphere_password }}}}"\nwas_encrypted: !vault |\n  {vault}'
    )
    inventory({CLUSTER_VARS: text.rstrip(" ")})
    commit_all()
    printed = [run("set", assignment, *RELEASE).stderr]
    for name in ("json", "markdown", "html"):
        printed += run("set", assignment, *RELEASE, "--format", name)[1:]
    assert len(places(report("set", assignment, *RELEASE), "plain-secret", "warning")) == 1
    printed += run("set", assignment, *RELEASE, "--commit", "--changelog", "CHANGELOG.md")[1:]
    printed += [git("log", "--format=%B"), read(".")["CHANGELOG.md"]]
    assert "hunter2new" in read(".")[CLUSTER_VARS]
    assert [text for text in printed if "hunter2" in text] == []


@pytest.mark.parametrize(
    "assignment", ["a_password=[hunter2", "a_password=*hunter2", "a password=hunter2", "a_password=!hunter2"]
)
def test_an_error_does_not_quote_the_value(assignment):
    inventory()
    assert "hunter2" not in run("set", assignment, code=2).stderr


def test_a_refusal_does_not_quote_a_secret():
    inventory({"extra.yml": "a_password: x\n"})
    result = run("set", "a_password=hunter2", "-e", "@extra.yml", "--host", "w1", *RELEASE, "--format", "json")
    assert "cannot-edit" in result.stdout and "hunter2" not in result.stdout


@pytest.mark.parametrize("value", ["{{ vault_password }}", f"!vault {json.dumps(encrypted('x'))}"])
def test_a_reference_or_an_encrypted_value_is_no_plain_secret(value):
    inventory("vault_password: x\n")
    entry = report("set", f"my_password={value}", *RELEASE, "--write")
    assert entry["changes"] and entry["findings"] == []
