"""`upgrade --refresh-sample`, with a made-up clone."""

import os
import shutil
from pathlib import Path

import pytest

from migrator.plan.proof import ProofError
from migrator.sample import step
from tests.sample.samples import make_clone
from tests.support import HOSTS, commit_all, findings, git, read, report, run, write
from tests.support.inventories import encrypted, places, values

MAIN, PLUGIN, PATCH = "group_vars/k8s_cluster/main.yml", "group_vars/k8s_cluster/plugin.yml", "patches/api.yaml"
NAME = "# The name of the cluster\ncluster_name: a.local\n"
KREW = "# A manager for plugins\nkrew_enabled: false\n"
LEVEL = "# How much is logged\n# kube_log_level: {}\n"
TEXTS = {
    "v2.26.0": "\n".join([NAME.replace("The name", "Name"), KREW, LEVEL.format(0)]),
    "master": "\n".join([NAME, KREW, LEVEL.format(9)]),
    "v2.27.0": "\n".join([NAME, KREW, LEVEL.format(1)]),
    "v2.28.0": "\n".join([NAME, LEVEL.format(2)]),
    "v2.28.1": "\n".join([NAME, LEVEL.format(3)]),
    "v2.29.0": "\n".join([NAME, LEVEL.format(4)]),
    "v2.30.0": "\n".join([NAME, LEVEL.format(4)]),
}
DROPPED = {PLUGIN: "---\n# The plugin's password\n# plugin_password: x\n", PATCH: "# A patch\nmetadata: {}\n"}
ADDED = {"group_vars/all/fresh.yml": "# fresh_option: 1\n"}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    samples = {tag: {MAIN: text, **(ADDED if tag >= "v2.28" else DROPPED)} for tag, text in TEXTS.items()}
    samples["v2.26.0"] = {MAIN.replace("k8s_cluster/main", "k8s-cluster/first"): TEXTS["v2.26.0"]}
    samples["master"] = {MAIN: TEXTS["master"]}
    with pytest.MonkeyPatch.context() as patch:
        for name in ("AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"):
            patch.setenv(f"GIT_{name}", "upstream")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        return make_clone(tmp_path_factory.mktemp("kubespray"), samples)


def copied(files=None, folder="."):
    write(folder, {"hosts.ini": HOSTS, MAIN: TEXTS["v2.27.0"], **DROPPED, **(files or {})})


def refresh(clone, start="2.27", end="2.29", *options, hosts="hosts.ini"):
    arguments = ["-i", hosts, "--from", start, "--to", end, "--kubespray", clone, "--refresh-sample"]
    return report("upgrade", *arguments, *(options or ["--write"]))


def test_one_more_commit_follows_each_release_whose_sample_changed(clone):
    copied()
    commit_all()
    entry = refresh(clone, "2.27", "2.30", "--commit")
    assert [item["kind"] for item in entry["steps"]] == ["upgrade", "sample", "upgrade", "sample", "upgrade"]
    subjects = git("log", "--reverse", "--format=%s").splitlines()[1:]
    assert [subject.split(" in ")[0] for subject in subjects] == [
        "Upgrade to Kubespray 2.28",
        "Refresh the sample's comments for 2.28",
        "Refresh the sample's comments for 2.29",
    ]
    assert git("show", f"HEAD~:{MAIN}") == TEXTS["v2.28.1"]
    assert read(".") == {"hosts.ini": HOSTS, MAIN: TEXTS["v2.30.0"]}
    assert values("cluster_name") == {"cp1": "a.local", "w1": "a.local"}
    [note] = findings(entry, "new-sample-files")
    assert "group_vars/all/fresh.yml" in note["message"]
    assert git("status", "--porcelain") == git("status", "--porcelain", cwd=clone) == ""


def test_stepping_equals_jumping_and_a_second_run_changes_nothing(clone):
    for folder in ("jump", "steps"):
        copied({MAIN: "# Ours\n\n" + TEXTS["v2.27.0"]}, folder)
    refresh(clone, hosts="jump/hosts.ini")
    refresh(clone, "2.27", "2.28", hosts="steps/hosts.ini")
    refresh(clone, "2.28", "2.29", hosts="steps/hosts.ini")
    assert read("jump") == read("steps") == {"hosts.ini": HOSTS, MAIN: "# Ours\n\n" + TEXTS["v2.29.0"]}
    for start in ("2.27", "2.29"):
        assert "sample" not in [item["kind"] for item in refresh(clone, start, hosts="jump/hosts.ini")["steps"]]


def test_the_exact_tag_counts_where_it_is_known(clone):
    copied()
    refresh(clone, "2.27", "v2.28.0")
    assert read(".")[MAIN] == TEXTS["v2.28.0"]


@pytest.mark.parametrize("origin", ["v2.26.0", "master"])
def test_a_copy_of_any_earlier_commit_follows_under_any_name(clone, origin):
    write(".", {"hosts.ini": HOSTS, "group_vars/all/first.yml": TEXTS[origin]})
    assert not findings(refresh(clone), "sample-conflict")
    assert read(".")["group_vars/all/first.yml"] == TEXTS["v2.29.0"]


def test_without_a_release_to_enter_the_present_sample_is_followed(clone):
    copied({MAIN: TEXTS["v2.28.0"]})
    assert [item["kind"] for item in refresh(clone, "2.29", "2.29")["steps"]] == ["sample"]
    assert read(".")[MAIN] == TEXTS["v2.29.0"]


@pytest.mark.parametrize("save", [lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip])
def test_a_file_stays_saved_as_it_was(clone, save):
    copied({name: save(text) for name, text in {MAIN: TEXTS["v2.27.0"], **DROPPED}.items()})
    refresh(clone)
    assert read(".") == {"hosts.ini": HOSTS, MAIN: save(TEXTS["v2.29.0"])}


def test_findings_are_said_once_and_point_at_the_readers_lines(clone):
    copied({MAIN: TEXTS["v2.27.0"].replace("level: 1", "level: 7") + "\nkube_log_levle: 1\n"})
    entry = refresh(clone, "2.27", "2.29", "--format=json")
    assert [(item["file"], item["line"]) for item in findings(entry, "sample-conflict")] == [(MAIN, 7)]
    assert [item["line"] for item in entry["findings"] if "kube_log_levle" in item["message"]] == [10]


def test_no_message_names_a_line_that_the_refresh_moves(clone):
    own = "\ncluster_name: b.local\nkubelet_config_extra_args: {a: b}\n"
    copied({MAIN: TEXTS["v2.27.0"] + own, "host_vars/w1.yml": "kubelet_config_extra_args: {c: d}\n"})
    entry = refresh(clone, "2.27", "2.29", "--format=json")
    [finding] = findings(entry, "duplicate-key")
    assert (finding["line"], "further down" in finding["message"]) == (2, True)
    assert ".yml` whole" in findings(entry, "mapping-replaced")[0]["message"]


@pytest.mark.parametrize("addition", ["plugin_password: secret\n", "\n# We will need this again\n"])
def test_a_dropped_file_stays_if_any_of_it_is_the_users(clone, addition):
    copied({PLUGIN: DROPPED[PLUGIN] + addition, PATCH: DROPPED[PATCH] + addition})
    assert places(refresh(clone), "sample-not-refreshed") == {(PLUGIN, 1)}
    assert (read(".")[PLUGIN], read(".")[PATCH]) == (DROPPED[PLUGIN] + addition, DROPPED[PATCH] + addition)


def test_a_dropped_file_stays_if_something_leads_to_it(clone):
    copied({"group_vars/all/own.yml": 'our_patches: "{{ inventory_dir }}/patches"\n'})
    os.symlink("../k8s_cluster/plugin.yml", "group_vars/all/link.yml")
    refresh(clone)
    assert read(".").keys() >= {PLUGIN, PATCH}


def test_an_encrypted_copy_is_named_and_left(clone):
    secret = encrypted(TEXTS["v2.28.0"])
    copied({MAIN: secret, "password": "example"})
    entry = refresh(clone, "2.27", "2.29", "--write", "--vault-password-file", "password")
    assert places(entry, "sample-not-refreshed") == {(MAIN, 1)}
    assert read(".")[MAIN] == secret


def test_nothing_is_edited_through_a_link_into_another_repository(clone):
    shutil.copytree(clone, "kubespray")
    write("kubespray", {"inventory/other/main.yml": TEXTS["v2.28.0"], f"inventory/sample/{MAIN}": TEXTS["v2.28.0"]})
    write("prod", {"hosts.ini": HOSTS, "group_vars/all/own.yml": ""})
    os.symlink(Path("kubespray/inventory/other/main.yml").resolve(), "prod/group_vars/all/main.yml")
    os.symlink(Path("kubespray/inventory/sample/group_vars/k8s_cluster").resolve(), "prod/group_vars/k8s_cluster")
    before = read("kubespray")
    assert len(findings(refresh(clone, hosts="prod/hosts.ini"), "sample-not-refreshed")) == 1
    assert read("kubespray") == before


def test_a_shared_file_is_refreshed_once(clone):
    copied(folder="prod")
    write("test", {"hosts.ini": HOSTS})
    os.symlink("../prod/group_vars", "test/group_vars")
    commit_all()
    refresh(clone, "2.27", "2.29", "--commit", hosts="test/hosts.ini")
    assert read("prod")[MAIN] == TEXTS["v2.29.0"]
    assert git("status", "--porcelain") == ""


def test_a_folder_without_the_tags_is_a_usage_error(clone):
    copied(folder="prod")
    shutil.copytree(clone, "plain", ignore=shutil.ignore_patterns(".git"))
    commit_all()
    arguments = ["upgrade", "prod", "--from", "2.27", "--refresh-sample", "--write", "--kubespray"]
    assert "is not a git clone" in run(*arguments, "plain", "--to", "2.28", code=2).stderr
    assert "has no tag v2.31" in run(*arguments, clone, "--to", "2.31", code=2).stderr
    assert git("status", "--porcelain") == ""


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_is_a_usage_error_and_fetches_nothing(clone, left_out):
    upstream = shutil.copytree(clone, Path("upstream").resolve())
    git("config", "uploadpack.allowFilter", "true", cwd=upstream)
    git("clone", "--quiet", f"--filter={left_out}", upstream.as_uri(), "partial")
    copied(folder="prod")
    before = git("count-objects", "-v", cwd="partial")
    result = run("upgrade", "prod", "--from=2.27", "--to=2.28", "--refresh-sample", "--kubespray=partial", code=2)
    assert "is a partial clone" in " ".join(result.stderr.split())
    assert git("count-objects", "-v", cwd="partial") == before


def test_a_release_that_is_not_tagged_yet_is_passed_over():
    make_clone("kubespray", {"v2.31.0": {MAIN: TEXTS["v2.30.0"]}})
    copied({MAIN: TEXTS["v2.30.0"]}, "prod")
    [note] = findings(refresh("kubespray", "2.31", "2.32", hosts="prod/hosts.ini"), "sample-not-refreshed")
    assert "no tag of Kubespray 2.32" in note["message"]


def test_the_proof_stops_the_loss_of_a_users_comment(clone, monkeypatch):
    copied({MAIN: "# Ours\n" + TEXTS["v2.27.0"]})
    monkeypatch.setattr(step, "merged_text", lambda text, merge: text.replace("# Ours\n", ""))
    result = run("upgrade", ".", "--from=2.27", "--to=2.28", "--kubespray", clone, "--refresh-sample", code=3)
    assert str(ProofError("a comment would be lost")) in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("stock", "ours", "own", "goes"),
    [
        ("gadget_port: 1", "gadget_port: 1", "", True),
        ("gadget_port: 1", "gadget_port: 2", "", False),
        ("gadget_port: 1", "gadget_port: 1", "our_port: '{{ gadget_port }}'", False),
        ("kube_proxy_mode: ipvs", "kube_proxy_mode: ipvs", "", False),
        ("fork_only: 1", "fork_only: 1", "", False),
    ],
    ids=["unread", "changed", "referred to", "read upstream", "read by the fork"],
)
def test_a_dropped_file_with_variables_goes_if_none_is_read(tmp_path_factory, stock, ours, own, goes):
    folder = write(tmp_path_factory.mktemp("fork"), {"roles/own/tasks/main.yml": "- debug: var=fork_only\n"})
    make_clone(folder, {"v2.27.0": {MAIN: NAME, PLUGIN: f"# A gadget\n{stock}\n"}, "v2.28.0": {MAIN: NAME}})
    write(".", {"hosts.ini": HOSTS, MAIN: NAME, PLUGIN: f"# A gadget\n{ours}\n", "group_vars/all.yml": own})
    entry = refresh(folder, "2.27", "2.28")
    assert (PLUGIN not in read("."), not findings(entry, "sample-not-refreshed")) == (goes, goes)
