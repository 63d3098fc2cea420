"""What is encrypted or kept out of git reaches no place where it is not."""

import os

import pytest

from migrator.git.handling import handling
from tests.support import commit_all, findings, git, read, run, write
from tests.support.inventories import CLUSTER_VARS, OLD_HOSTS, encrypted, inventory, places, upgrade

SECRET = "HUNTER2"
PASSWORD = ("--vault-password-file", "password")
# The route, what the plain file holds, and what the secret one holds.
COPYING_RULES = {
    "merge": (
        ("2.26", "2.27"),
        "kubelet_node_config_extra_args: {maxPods: 200}",
        f"kubelet_config_extra_args: {{providerID: {SECRET}}}",
    ),
    "move through a reference": (
        ("2.26", "2.27"),
        "kube_master_cpu_reserved: '{{ kube_cpu_reserved }}'",
        f"kube_cpu_reserved: {SECRET}",
    ),
    "conversion": (
        ("2.22", "2.23"),
        "containerd_registries: {docker.io: 'https://mirror.example.org'}",
        f"containerd_insecure_registries: {{own.example.org: 'http://{SECRET}.example.org'}}",
    ),
    "conversion of a value that is only read": (
        ("2.21", "2.22"),
        "metallb_ip_range: [10.0.0.0/28]\nmetallb_pool_name: '{{ pool }}'",
        f"pool: {SECRET}",
    ),
}


@pytest.mark.parametrize("output", ["text", "json", "markdown", "html"])
@pytest.mark.parametrize(("route", "plain", "secret"), COPYING_RULES.values(), ids=COPYING_RULES)
def test_text_from_a_vault_is_neither_written_nor_printed(route, plain, secret, output):
    inventory({CLUSTER_VARS: plain + "\n", "group_vars/all.yml": encrypted(secret + "\n"), "password": "example"})
    formatted = ["--format", output] if output != "text" else []
    result = run("upgrade", "-i", "hosts.ini", "--from", route[0], "--to", route[1], "--write", *PASSWORD, *formatted)
    assert SECRET not in result.stdout + result.stderr + "".join(read(".").values())
    assert "was not made" in result.stdout + result.stderr


@pytest.mark.parametrize(("rules", "line"), [(".gitattributes", " filter=git-crypt"), (".gitignore", "")])
def test_a_value_stays_in_the_file_that_git_encrypts_or_ignores(rules, line):
    route, plain, secret = COPYING_RULES["merge"]
    inventory({CLUSTER_VARS: plain + "\n", "group_vars/all.yml": secret + "\n", rules: f"all.yml{line}\n"})
    commit_all()
    result = upgrade(*route)
    assert [path for path, text in read(".").items() if SECRET in text] == ["group_vars/all.yml"]
    assert ("group_vars/all.yml", 1) in places(result, "cannot-edit")


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        (".gitattributes", "group_vars/k8s-cluster/secrets.yml filter=git-crypt"),
        ("group_vars/.gitattributes", "k8s-cluster/** filter=crypt diff=crypt"),
        (".git/info/attributes", "**/k8s-cluster/* filter=git-crypt"),
        (".gitignore", "group_vars/k8s-cluster/secrets.yml"),
        (".gitignore", "k8s_cluster/"),
    ],
)
def test_groups_are_not_renamed_if_git_would_treat_a_file_otherwise(rules, line):
    inventory({"group_vars/k8s-cluster/secrets.yml": f"token: {SECRET}\n"}, OLD_HOSTS)
    git("init", "--quiet")
    before = read(write(".", {rules: line + "\n"}))
    result = upgrade("2.26", "2.27")
    assert read(".") == before
    [refusal] = findings(result, "cannot-edit")
    assert refusal["file"] == "group_vars/k8s-cluster/secrets.yml"
    assert (".gitignore" if rules == ".gitignore" else ".gitattributes") in refusal["action"]


@pytest.mark.parametrize(
    "rules",
    [
        {".gitattributes": "secrets.yml filter=git-crypt\n"},
        {"group_vars/k8s-cluster/.gitattributes": "secrets.yml filter=git-crypt\n"},
    ],
)
def test_groups_are_renamed_if_the_pattern_covers_both_paths(rules):
    inventory({"group_vars/k8s-cluster/secrets.yml": f"token: {SECRET}\n", **rules}, OLD_HOSTS)
    git("init", "--quiet")
    assert findings(upgrade("2.26", "2.27"), "cannot-edit") == []
    assert git("check-attr", "filter", "group_vars/k8s_cluster/secrets.yml").endswith("git-crypt\n")


@pytest.mark.parametrize("output", ["json", "markdown", "html"])
def test_reports_and_commit_messages_leave_out_the_values_of_a_file_that_git_encrypts(output):
    secret = f"bmc_login: admin/{SECRET}\nkubelet_custom_flags: --provider-id={SECRET}\n# and {SECRET}\n"
    inventory({"group_vars/all.yml": secret, ".gitattributes": "all.yml filter=git-crypt\n"})
    commit_all()
    result = run("upgrade", "hosts.ini", "--from", "2.26", "--to", "2.27", "--commit", "--format", output)
    assert "kubelet_custom_flags" in result.stdout
    assert SECRET not in result.stdout + result.stderr + git("log", "--format=%B")


@pytest.mark.parametrize("folder", [".", "linked"])
def test_values_are_shown_where_the_filter_covers_other_files(folder):
    inventory({CLUSTER_VARS: "kube_version: v1.31.4\n", ".gitattributes": "*.iso filter=lfs\n"})
    commit_all()
    git("worktree", "add", "--quiet", "linked")
    assert "v1.31.4 -> 1.31.4" in run("upgrade", f"{folder}/hosts.ini", "--from", "2.27", "--to", "2.28").stderr


def test_rules_for_folders_reach_files_in_folders_that_do_not_exist():
    git("init", "--quiet")
    rules = {".gitignore": "private/\n/a/*\n!/a/b/\n", ".gitattributes": "a/b/** filter=crypt\n"}
    texts = {os.path.abspath(name): text for name, text in rules.items()}
    paths = [os.path.abspath(name) for name in ("x/private/y/v.yml", "x/private", "a/c/v.yml", "a/b/v.yml")]
    found = handling(paths, texts.get, is_own=True)
    assert [found[path].is_ignored for path in paths] == [True, False, True, False]
    assert [found[path].filter for path in paths] == [None, None, None, "crypt"]
