"""Files that this checkout does not show are unchecked, and a required action where they could hide our edit."""

import os
import subprocess
from pathlib import Path

import pytest

from migrator import limits
from tests.support import HOSTS, commit_all, findings, git, read, report, run, write

TUNE = "tune", "inv", "--release", "2.31"
MAPPING = "kubelet_config_extra_args:\n  maxOpenFiles: 5000\n"
BASE = {"inv/hosts.ini": HOSTS, "inv/group_vars/k8s_cluster/main.yml": "cluster_name: prod\n"}
CONFIG = ".kubespray-migrator.yml"


def symlink(name, target):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).symlink_to(target)


def leave_out(*patterns):
    commit_all()
    git("sparse-checkout", "set", "--no-cone", "/*", *(f"!/{pattern}" for pattern in patterns))


def unchecked(entry):
    return {item["file"]: item["reason"] for item in entry["unchecked"]}


def assert_said(entry, path, cause):
    assert cause in unchecked(entry)[path]
    (finding,) = findings(entry, "hidden-file", "action-required")
    assert finding["file"] == path
    assert cause in finding["message"]
    return finding


@pytest.mark.parametrize(
    "name",
    [
        "group_vars/kube_node.yml",
        "group_vars/kube_node",
        "group_vars/k8s_cluster/z.yml",
        "host_vars/w1.yml",
        "host_vars",
    ],
)
@pytest.mark.parametrize("cause", ["a broken link", "leads back to itself"])
def test_a_link_that_leads_nowhere(name, cause):
    write(".", BASE)
    symlink(f"inv/{name}", "gone" if "broken" in cause else os.path.basename(name))
    assert_said(report(*TUNE, "--write"), f"inv/{name}", cause)
    assert Path("inv", name).is_symlink()


def test_only_the_hosts_that_would_read_it_are_named():
    write(".", BASE)
    symlink("inv/host_vars/w1.yml", "gone")
    assert assert_said(report(*TUNE), "inv/host_vars/w1.yml", "broken")["hosts"] == ["w1"]


def test_group_vars_itself():
    write(".", {"inv/hosts.ini": HOSTS})
    symlink("inv/group_vars", "../common/group_vars")
    assert_said(report(*TUNE, "--write"), "inv/group_vars", "broken")
    assert not Path("common").exists()


@pytest.mark.parametrize(
    "name",
    [
        "group_vars/no_such_group.yml",
        "group_vars/k8s_cluster.yml",  # the folder comes first
        "group_vars/k8s_cluster/.#main.yml",
        "group_vars/k8s_cluster/notes.txt",
        "host_vars/retired.yml",
        "kubeconfig",
    ],
)
@pytest.mark.parametrize("is_sparse", [False, True])
def test_what_no_host_would_read_is_no_alarm(name, is_sparse):
    write(".", BASE)
    symlink(f"inv/{name}", "gone")
    if is_sparse:
        leave_out(f"inv/{name}")
    entry = report(*TUNE)
    assert (entry["unchecked"], findings(entry, "hidden-file")) == ([], [])


@pytest.mark.parametrize("sparse_index", ["--sparse-index", "--no-sparse-index"])
def test_a_link_out_of_the_cone(sparse_index):
    write(".", {**BASE, "common/workers.yml": MAPPING})
    symlink("inv/group_vars/kube_node.yml", "../../common/workers.yml")
    commit_all()
    git("sparse-checkout", "set", "--cone", sparse_index, "inv")
    assert_said(report(*TUNE, "--commit"), "inv/group_vars/kube_node.yml", "a sparse checkout leaves out")
    assert "kube_node.yml" in git("log", "-1")


def test_a_folder_out_of_the_cone_in_a_linked_worktree(monkeypatch):
    write("main", {**BASE, "inv/host_vars/w1/kubelet.yml": MAPPING})
    commit_all("main")
    git("worktree", "add", "--quiet", "../other", cwd="main")
    monkeypatch.chdir("other")
    git("sparse-checkout", "set", "--cone", "--sparse-index", "inv/group_vars")
    assert_said(report(*TUNE), "inv/host_vars/w1/kubelet.yml", "left out by a sparse checkout")


@pytest.mark.parametrize("index_option", ["--no-split-index", "--split-index", "--index-version=4"])
def test_skip_worktree_counts_once_the_file_is_gone(index_option):
    write(".", {**BASE, (path := "inv/group_vars/kube_node.yml"): MAPPING})
    commit_all()
    git("update-index", "--skip-worktree", path)
    git("update-index", *index_option.split("="))
    assert report(*TUNE)["unchecked"] == []
    os.remove(path)
    assert_said(report(*TUNE), path, "sparse")


@pytest.mark.parametrize(
    ("path", "pattern"),
    [
        ("k8s_cluster.yml", "k8s_cluster.yml"),
        ("k8s_cluster.yaml", "k8s_cluster.yaml"),
        ("k8s_cluster/main.yml", "k8s_cluster/"),
        ("k8s_cluster/k8s_cluster.yml", ""),
    ],
)
def test_no_new_file_takes_the_place_of_a_hidden_one(path, pattern):
    write(".", {"inv/hosts.ini": HOSTS, f"inv/group_vars/{path}": "cluster_name: prod\n"})
    leave_out(f"inv/group_vars/{pattern}")
    assert_said(report(*TUNE, "--commit"), f"inv/group_vars/{path}", "sparse")
    git("sparse-checkout", "disable")
    assert [name for name in read("inv/group_vars") if name.startswith("k8s_cluster")] == [path]
    assert "prod" in run("explain", "cluster_name", "inv", "--release", "2.31").stdout


def test_no_new_file_lies_outside_the_patterns():
    write(".", {"inv/hosts.ini": HOSTS, "inv/group_vars/all.yml": "cluster_name: prod\n", "README.md": ""})
    commit_all()
    git("sparse-checkout", "set", "--no-cone", "/inv/hosts.ini", "/inv/group_vars/all.yml")
    run(*TUNE, "--commit")
    assert git("diff", "--name-only", "HEAD~") == "inv/group_vars/all.yml\n"


def test_a_new_file_inside_the_cone_is_made():
    write(".", {"inv/hosts.ini": HOSTS, "other/README.md": ""})
    commit_all()
    git("sparse-checkout", "set", "--cone", "--sparse-index", "inv")
    assert report(*TUNE, "--commit")["unchecked"] == []
    assert git("diff", "--name-only", "HEAD~") == "inv/group_vars/k8s_cluster.yml\n"


@pytest.mark.parametrize("reader", ["other/group_vars", "other"])
def test_an_inventory_outside_the_cone_reads_the_edited_file(reader):
    write(".", {**BASE, "other/hosts.ini": HOSTS})
    if reader == "other":
        write(".", {CONFIG: "version: 1\ninventories:\n  - {path: other, sources: [inv/hosts.ini, other/hosts.ini]}\n"})
    else:
        symlink(reader, "../inv/group_vars")
    commit_all()
    git("sparse-checkout", "set", "--cone", "inv")
    (finding,) = findings(report(*TUNE), "shared-with-other-inventory", "action-required")
    assert f"`{reader}`" in finding["message"]


def test_a_hidden_changelog_is_not_started_afresh():
    write(".", {**BASE, "CHANGELOG.md": "# Changelog\n"})
    leave_out("CHANGELOG.md")
    assert "sparse checkout" in run(*TUNE, "--write", "--changelog", "CHANGELOG.md", code=3).stderr
    assert git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("name", "target", "said"),
    [
        ("group_vars/kube_node.yml", "../../shared/workers.yml", "inv/group_vars/kube_node.yml"),
        ("group_vars/kube_node", "../../shared", "shared"),
        ("host_vars", "../shared", "shared"),
    ],
)
def test_a_submodule_that_is_not_checked_out(name, target, said):
    write(".", {**BASE, ".gitmodules": '[submodule "shared"]\n\tpath = shared\n\turl = ../shared.git\n'})
    os.mkdir("shared")
    symlink(f"inv/{name}", target)
    commit_all()
    finding = assert_said(report(*TUNE, "--write"), said, "submodule that is not checked out")
    assert "git submodule update --init" in finding["action"]
    assert os.listdir("shared") == []


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("group_vars/kube_node.yml", "../../common/w1.yml"),
        ("host_vars", "../common"),
        ("hosts.ini", "../common/hosts.ini"),
        ("ansible.cfg", "../common/ansible.cfg"),
        (CONFIG, "../common/settings.yml"),
    ],
)
def test_a_link_that_is_checked_out_as_a_plain_file(name, target, monkeypatch):
    write("origin", {**BASE, "common/w1.yml": MAPPING, "common/hosts.ini": HOSTS})
    Path("origin/inv", name).unlink(missing_ok=True)
    symlink(f"origin/inv/{name}", target)
    commit_all("origin")
    git("clone", "--quiet", "--config", "core.symlinks=false", "origin", "clone")
    monkeypatch.chdir("clone")
    assert_said(report(*TUNE, "--commit"), f"inv/{name}", "plain file")
    assert Path("inv", name).read_text() == target


@pytest.mark.parametrize("named", [["inv"], [], ["inv/hosts.ini"], ["-i", "inv/hosts.ini"]])
@pytest.mark.parametrize("cause", ["broken", "sparse"])
def test_the_hosts_file(named, cause):
    write(".", BASE)
    if cause == "sparse":
        leave_out("inv/hosts.ini")
    else:
        os.remove("inv/hosts.ini")
        symlink("inv/hosts.ini", "../terraform/hosts.ini")
    if "inv/hosts.ini" in named:
        assert cause in run("tune", *named, code=2).stderr
    else:
        assert_said(report("tune", *named, "--release", "2.31"), "inv/hosts.ini", cause)


def test_a_file_in_an_inventory_folder():
    write(".", {"inv/10-hosts": HOSTS, "inv/group_vars/all.yml": "cluster_name: prod\n"})
    for name in ("20-more.yml", "diagram.png", "README.md"):
        symlink(f"inv/{name}", "gone")
    assert_said(report("tune", "-i", "inv", "--release", "2.31"), "inv/20-more.yml", "broken")


@pytest.mark.parametrize(("name", "text"), [("ansible.cfg", "[defaults]\n"), (CONFIG, "version: 1\n")])
def test_settings(name, text):
    write(".", {**BASE, name: text})
    leave_out(name)
    assert_said(report(*TUNE), name, "sparse")
    write("inv", {name: text})
    assert report(*TUNE)["unchecked"] == []


def test_a_wrapper_playbook_with_variables():
    plain = "- import_playbook: kubernetes_sigs.kubespray.cluster\n"
    wrapper = plain + "  vars:\n    kubelet_config_extra_args: {maxOpenFiles: 5000}\n"
    others = {"plays/plain.yml": plain, "docs/a.yml": wrapper, "edge/site.yml": wrapper, "edge/inventory/hosts": HOSTS}
    write(".", {**BASE, **others, "plays/cluster.yml": wrapper})
    commit_all()
    git("sparse-checkout", "set", "--cone", "inv")
    entry = report(*TUNE)
    assert_said(entry, "plays/cluster.yml", "sparse")
    assert list(unchecked(entry)) == ["plays/cluster.yml"]


def test_what_the_configuration_names():
    config = "version: 1\ninventories:\n  - {path: inv, extra_vars: [vars/extra.yml]}\n  - {path: other}\n"
    write(".", {**BASE, CONFIG: config, "vars/extra.yml": MAPPING, "other/hosts.ini": HOSTS})
    commit_all()
    git("sparse-checkout", "set", "--cone", "inv")
    assert_said(report("tune", "--release", "2.31"), "vars/extra.yml", "sparse")


@pytest.mark.parametrize("cause", ["sparse", "broken"])
def test_a_folder_among_the_sources(cause):
    config = "version: 1\ninventories:\n  - {path: inv, sources: [inv/hosts.ini, common]}\n"
    write(".", {"inv/hosts.ini": HOSTS, CONFIG: config})
    if cause == "sparse":
        write("common", {"group_vars/all.yml": MAPPING})
        leave_out("common/")
    else:
        symlink("common", "../gone")
    assert_said(report(*TUNE, "--write"), "common", cause)
    assert [path for path in read(".") if "group_vars" in path] == ["inv/group_vars/k8s_cluster.yml"]


def test_a_listed_inventory_behind_a_broken_link_is_not_passed_over():
    write(".", {**BASE, CONFIG: "version: 1\ninventories:\n  - {path: other}\n"})
    symlink("other", "../gone")
    assert "names other, which is a broken link" in run("tune", code=3).stderr


def test_a_listed_hosts_file_that_cannot_be_read_stops_no_other_inventory():
    write(".", {**BASE, "other/hosts.ini": "", CONFIG: "version: 1\ninventories:\n  - {path: other/hosts.ini}\n"})
    commit_all()
    os.truncate("other/hosts.ini", limits.FILE_BYTES + 1)
    assert report(*TUNE)["unchecked"] == []


def test_a_file_that_a_wrapper_loads():
    wrapper = "- hosts: all\n  tasks:\n    - include_vars: vars/extra.yml\n- import_playbook: kubespray/cluster.yml\n"
    write(".", {**BASE, "site.yml": wrapper, "vars/extra.yml": MAPPING})
    commit_all()
    git("sparse-checkout", "set", "--cone", "inv")
    entry = report(*TUNE)
    assert entry["unchecked"]
    assert findings(entry, level="action-required")


@pytest.mark.parametrize(("name", "outranks"), [("group_vars/all.yml", False), ("host_vars/w1.yml", True)])
def test_an_upgrade_needs_action_only_where_its_edit_could_be_hidden(name, outranks):
    write(".", {**BASE, "inv/group_vars/k8s_cluster/main.yml": "helm_version: v3.16.4\n"})
    symlink(f"inv/{name}", "gone")
    entry = report("upgrade", "inv", "--from", "2.27", "--to", "2.28")
    assert list(unchecked(entry)) == [f"inv/{name}"]
    assert ["`helm_version`" in item["message"] for item in findings(entry, "hidden-file")] == [True] * outranks


@pytest.mark.parametrize(("name", "outranks"), [("group_vars/all.yml", False), ("host_vars/w1.yml", True)])
def test_a_tuning_that_is_written_already_needs_action_only_where_it_could_be_hidden(name, outranks):
    write(".", BASE)
    run(*TUNE, "--write")
    symlink(f"inv/{name}", "gone")
    entry = report(*TUNE, "--check", code=int(outranks))
    assert list(unchecked(entry)) == [f"inv/{name}"]
    assert len(findings(entry, "hidden-file")) == outranks


@pytest.mark.parametrize(("group", "is_edited_for"), [("databases", False), ("kube_node", True)])
@pytest.mark.parametrize("command", [(*TUNE, "--remove"), ("upgrade", "inv", "--from", "2.27", "--to", "2.28")])
def test_a_file_of_hosts_that_no_edit_is_for_needs_no_action(command, group, is_edited_for):
    variables = "enable_dual_stack_networks: true\n"
    write("inv", {"hosts.ini": f"{HOSTS}[databases]\ndb1\n", "group_vars/k8s_cluster.yml": variables})
    run(*TUNE, "--write")
    symlink(f"inv/group_vars/{group}.yml", "gone")
    entry = report(*command)
    assert list(unchecked(entry)) == [f"inv/group_vars/{group}.yml"]
    assert bool(findings(entry, "hidden-file")) == is_edited_for


def test_groups_are_not_renamed_away_from_a_hidden_file():
    old = HOSTS.replace("k8s_cluster", "k8s-cluster").replace("kube_node", "kube-node")
    write(
        ".",
        {"inv/hosts.ini": old, "inv/group_vars/kube-node/a.yml": "a: 1\n", "inv/group_vars/kube-node/b.yml": MAPPING},
    )
    leave_out("inv/group_vars/kube-node/b.yml")
    entry = report("upgrade", "inv", "--from", "2.26", "--to", "2.27", "--write")
    assert "inv/group_vars/kube-node/b.yml" in [finding["file"] for finding in findings(entry, "cannot-edit")]
    assert Path("inv/hosts.ini").read_text() == old


def test_check_and_explain_name_it_without_failing():
    write(".", BASE)
    symlink("inv/host_vars/w1.yml", "gone")
    assert "broken link" in run("check", "inv", "--release", "2.31").stdout
    assert "would change the value" in run("explain", "cluster_name", "inv", "--release", "2.31").stdout


def test_an_ordinary_repository_starts_no_process(monkeypatch):
    write(".", {**BASE, "inv/group_vars/all.yml": "---", "common/etcd.yml": "a: 1"})
    symlink("inv/group_vars/etcd.yml", "../../common/etcd.yml")
    leave_out("common")
    git("sparse-checkout", "disable")
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: pytest.fail(f"started {command}"))
    assert report(*TUNE)["unchecked"] == []
