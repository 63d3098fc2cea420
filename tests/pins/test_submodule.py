"""--bump with Kubespray as a submodule."""

import os
import shutil

import pytest

from tests.pins.repositories import COMMITS, URL, add_submodule, at, bump, inventory, moves, not_moved, repository
from tests.support import commit_all, findings, git, write

FORK = "https://example.org/us/kubespray.git"


def commit_of(revision, path="kubespray"):
    return git("rev-parse", f"{revision}:{path}").strip()


@pytest.mark.parametrize("url", [URL, "git@github.com:kubernetes-incubator/kubespray"])
def test_one_that_is_not_checked_out_moves_with_its_branch(url):
    repository(inventory())
    add_submodule("2" * 40, "https://example.org/other.git", "\tbranch = release-2.27\n", "other")
    add_submodule(COMMITS["v2.27.0"], url, "\tbranch = release-2.27  # stable\n")
    before = at("HEAD", ".gitmodules")
    (entry,) = bump("--commit")
    assert [commit_of("HEAD~1"), commit_of("HEAD")] == [COMMITS["v2.28.1"], COMMITS["v2.29.1"]]
    assert at("HEAD~1", ".gitmodules") == before.replace("release-2.27  #", "release-2.28  #")
    assert commit_of("HEAD", "other") == "2" * 40
    assert moves(entry)[0] == [("submodule", "kubespray", "v2.27.0", "v2.28.1")]
    assert git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("old", "new"), [("master", "master"), ("v2.27.0", "v2.29.1"), ("release-2.24", "release-2.29")]
)
def test_an_untagged_commit_moves_and_only_a_branch_that_names_a_release(old, new):
    repository(inventory())
    add_submodule("1" * 40, settings=f"\tbranch = {old}\n")
    bump("--from", "2.27", "--commit")
    assert commit_of("HEAD") == COMMITS["v2.29.1"]
    assert at("HEAD", ".gitmodules").endswith(f"branch = {new}\n")


def test_a_fork_that_we_cannot_look_into_stays():
    repository(inventory())
    add_submodule(COMMITS["v2.27.0"], FORK, "\tbranch = release-2.27\n")
    (entry,) = bump("--commit")
    assert git("diff", "HEAD~2", "--", "kubespray", ".gitmodules") == ""
    first = not_moved(entry)[0]
    assert (first["file"], first["line"], first["level"]) == (".gitmodules", 1, "action-required")
    assert "git -C kubespray checkout v2.28.1" in first["action"]


@pytest.fixture
def fork(tmp_path_factory):
    """Checked out as a submodule at its v2.27.0. It has v2.28.1 too, and no later tag."""
    folder = tmp_path_factory.mktemp("forks") / "kubespray"
    for version in ("2.27.0", "2.28.1"):
        files = {"roles/kubernetes/node/tasks/main.yml": "", "galaxy.yml": f"version: {version}\n"}
        commit_all(write(folder, files | {"inventory/sample/all.yml": "bin_dir: /opt/bin\n"}))
        git("tag", f"v{version}", cwd=folder)
    repository(inventory())
    git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", folder, "kubespray")
    git("checkout", "--quiet", "v2.27.0", cwd="kubespray")
    commit_all()
    return folder


def test_a_fork_moves_to_the_tags_that_it_has(fork):
    (entry,) = bump("--commit")
    assert commit_of("HEAD~1") == commit_of("HEAD") == git("rev-parse", "v2.28.1", cwd=fork).strip()
    assert [item["release"] for item in not_moved(entry)] == ["2.29"]


def test_a_fork_keeps_commits_that_the_tag_lacks(fork):
    commit_all(write("kubespray", {"patch.yml": ""}))
    commit_all()
    (entry,) = bump("--from", "2.27", to="2.28")
    assert moves(entry) == [[]]
    assert "git -C kubespray merge v2.28.1" in not_moved(entry)[0]["action"]


def test_a_partial_clone_is_not_made_to_fetch_the_recorded_commit(fork):
    git("config", "uploadpack.allowFilter", "true", cwd=fork)
    shutil.rmtree("kubespray")
    git("clone", "--quiet", "--filter=blob:none", fork.as_uri(), "kubespray")
    commit_all(write(fork, {"later.yml": ""}))
    git("update-index", "--cacheinfo", f"160000,{git('rev-parse', 'HEAD', cwd=fork).strip()},kubespray")
    before = git("count-objects", "-v", cwd="kubespray")
    bump("--from", "2.27", to="2.28")
    assert git("count-objects", "-v", cwd="kubespray") == before


def test_it_stays_if_the_inventory_takes_values_from_it(fork):
    os.symlink("../../kubespray/inventory/sample/all.yml", "inv/group_vars/all.yml")
    (entry,) = bump("inv", to="2.28")
    assert moves(entry) == [[]]
    assert "kubespray/inventory/sample/all.yml" in not_moved(entry)[0]["message"]


def test_clusters_with_a_submodule_each_move_apart():
    repository(inventory("a/inv"), inventory("b/inv"))
    for name in "ab":
        add_submodule(COMMITS["v2.27.0"], path=f"{name}/kubespray")
    bump("a", "--commit")
    assert [commit_of("HEAD", f"{name}/kubespray") for name in "ab"] == [COMMITS["v2.29.1"], COMMITS["v2.27.0"]]
    assert [entry["from"] for entry in bump()] == ["2.29", "2.27"]


def test_a_submodule_that_only_has_the_word_in_its_name_is_no_pin():
    repository(inventory())
    add_submodule("3" * 40, "https://example.org/kubespray-inventory.git", path="extra")
    assert "no pin" in not_moved(bump("--from", "2.27")[0])[0]["message"]


def test_a_relative_address_of_upstream_is_no_fork():
    repository(inventory())
    add_submodule(COMMITS["v2.27.0"], url="../../kubernetes-sigs/kubespray.git")
    assert moves(bump(to="2.28")[0]) == [[("submodule", "kubespray", "v2.27.0", "v2.28.1")]]


def test_a_start_that_only_the_branch_gives_is_a_warning():
    repository(inventory())
    add_submodule("1" * 40, settings="\tbranch = release-2.27\n")
    assert findings(bump(to="2.28")[0], "release-doubtful", "warning")
