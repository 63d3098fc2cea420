"""`diff --against` reads each inventory as it was at the revision."""

import os
import shutil
from pathlib import Path

import pytest

from tests.project import upstream as pinned
from tests.review.work_tree import (
    CONFIG,
    MAIN,
    OTHER,
    PIN,
    PROD,
    changes,
    document,
    entry,
    in_every_format,
    link,
    start,
    unseen,
)
from tests.support import HOSTS, commit_all, git, run, write

PODS = {"kubelet_max_pods": (100, 200)}
MORE_PODS = {MAIN: "kubelet_max_pods: 200\n"}
OTHER_HOSTS = HOSTS.replace("cp1", "cp9").replace("w1", "w9")


def test_nothing_has_changed():
    start()
    found = entry("--check")
    assert [found[name] for name in ("differences", "hosts_added", "hosts_removed", "groups", "findings")] == [[]] * 5
    assert run("diff", "--against", "HEAD").stdout.endswith("\nNo differences.\n")


@pytest.mark.parametrize(("folder", "arguments"), [(".", []), ("inventory", ["prod"]), (PROD, ["-i", "hosts.ini"])])
def test_a_change_is_seen_from_any_folder(monkeypatch, folder, arguments):
    start()
    write(".", MORE_PODS)
    monkeypatch.chdir(folder)
    found = entry(*arguments)
    assert (found["path"], changes(found)) == (PROD + "/hosts.ini" * ("-i" in arguments), PODS)
    assert Path.cwd().name == Path(folder).name or folder == "."


def test_a_moved_requirement_shows_the_defaults_that_move():
    start({"requirements.yml": PIN.format("v2.30.0")})
    write(".", {"requirements.yml": PIN.format("v2.31.0")})
    found = entry()
    assert (found["before"]["release"], found["after"]["release"]) == ("2.30.0", "2.31.0")
    assert changes(found)["calico_version"] == ("3.30.6", "3.31.5")


def test_a_submodule_that_is_not_checked_out_is_known_by_its_commit():
    write(".", {f"{PROD}/hosts.ini": HOSTS})
    pinned.link("v2.30.0")
    pinned.link("v2.31.0")
    found = entry("--against", "HEAD~")
    assert (found["before"]["release"], found["after"]["release"]) == ("2.30.0", "2.31.0")


@pytest.fixture
def linked_sample(tmp_path_factory):
    """The inventory links to a file of the submodule, which has just been moved to a commit that changes it."""
    upstream = pinned.make_upstream(tmp_path_factory.mktemp("upstream"))
    for pods in (100, 200):
        write(upstream, {"inventory/sample/pods.yml": f"kubelet_max_pods: {pods}\n"})
        commit_all(upstream)
    write(".", {f"{PROD}/hosts.ini": HOSTS})
    link(MAIN, "../../../../kubespray/inventory/sample/pods.yml")
    pinned.add_submodule(upstream, "master~")
    pinned.move_submodule("master", is_committed=False)
    return upstream


def test_a_link_into_a_submodule_has_the_text_of_that_time(linked_sample):
    assert changes(entry(PROD)) == PODS


def test_a_submodule_that_lacks_its_earlier_commit_is_not_compared(linked_sample):
    shutil.rmtree("kubespray")
    git("clone", "--quiet", "--depth=1", f"file://{linked_sample}", "kubespray")
    found = entry(PROD, "--release", "2.28")
    assert changes(found) == {}
    assert unseen(found)["kubespray/inventory/sample/pods.yml"] is True
    assert all("git fetch origin" in item["reason"] for item in found["unchecked"])


def test_a_checkout_outside_does_not_hide_the_earlier_pin(tmp_path_factory):
    checkout = write(tmp_path_factory.mktemp("kubespray"), pinned.release_files("2.31.0"))
    start({"requirements.yml": PIN.format("v2.30.0")})
    write(".", {"requirements.yml": PIN.format("v2.31.0")})
    assert entry("--kubespray", checkout)["before"]["release"] == "2.30.0"


def test_a_release_that_is_recorded_for_the_first_time_has_not_moved():
    start({"requirements.yml": None})
    write(".", {CONFIG: f"version: 1\ninventories:\n  - {{path: {PROD}, release: '2.29'}}\n"})
    found = entry()
    assert (found["before"]["release"], changes(found)) == ("2.29", {})
    assert "Nothing names a Kubespray release at `HEAD`" in found["notes"][0]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            {"extra.yml": "kubelet_max_pods: 200\n"},
            {CONFIG: f"version: 1\ninventories:\n  - {{path: {PROD}, extra_vars: [extra.yml]}}\n"},
        ),
        (
            {"common/group_vars/kube_node.yml": "kubelet_max_pods: 200\n", "common/hosts": ""},
            {"ansible.cfg": f"[defaults]\ninventory = {PROD}/hosts.ini,common/hosts\n"},
        ),
        (
            {"site.yml": "- import_playbook: kubernetes_sigs.kubespray.cluster\n"},
            {"site.yml": "- import_playbook: kubernetes_sigs.kubespray.cluster\n  vars: {kubelet_max_pods: 200}\n"},
        ),
    ],
    ids=["configuration", "ansible.cfg", "wrapper"],
)
def test_each_side_has_its_own_surroundings(before, after):
    start(before)
    write(".", after)
    assert changes(entry(PROD)) == PODS


def test_the_ansible_cfg_of_the_current_folder_counts_at_both_times(monkeypatch):
    files = {f"{PROD}/group_vars/all.yml": "labels: {a: 1}\n", MAIN: "labels: {b: 2}\n"}
    start({**files, "run/ansible.cfg": "[defaults]\nhash_behaviour = merge\n"})
    monkeypatch.chdir("run")
    assert changes(entry(f"../{PROD}")) == {}
    write(".", {"ansible.cfg": "[defaults]\n"})
    assert changes(entry(f"../{PROD}")) == {"labels": (1, None)}


def test_extra_vars_are_those_of_that_time(tmp_path_factory):
    outside = write(tmp_path_factory.mktemp("outside"), {"site.yml": "mine: 1\n"}) / "site.yml"
    start({"extra.yml": "kubelet_max_pods: 150\n"})
    write(".", {"extra.yml": "kubelet_max_pods: 200\n", "new.yml": "added: 1\n"})
    found = entry(PROD, "-e", "@extra.yml", "-e", "@new.yml", "-e", f"@{outside}")
    assert changes(found) == {"kubelet_max_pods": (150, 200), "added": (None, 1)}


def test_new_and_deleted_inventories():
    start()
    shutil.rmtree(PROD)
    write("inventory/edge", {"hosts.ini": OTHER_HOSTS})
    new, gone = document()["inventories"]
    assert (new["path"], new["status"], sorted(new["hosts_added"])) == ("inventory/edge", "added", ["cp9", "w9"])
    assert (gone["path"], gone["status"], sorted(gone["hosts_removed"])) == (PROD, "removed", ["cp1", "w1"])
    assert entry(PROD)["status"] == "removed"
    shutil.rmtree("inventory")
    assert entry()["status"] == "removed"


@pytest.mark.parametrize(
    ("old", "new", "arguments"),
    [
        (PROD, "inventory/live", []),
        (PROD, "inventory/live", ["inventory/live"]),
        (f"{PROD}/hosts.ini", f"{PROD}/inventory.ini", []),
        (f"{PROD}/hosts.ini", f"{PROD}/inventory.ini", [f"{PROD}/inventory.ini"]),
        (f"{PROD}/hosts.ini", f"{PROD}/inventory.ini", ["-i", f"{PROD}/inventory.ini"]),
    ],
)
def test_a_renamed_inventory_is_compared_with_its_earlier_self(old, new, arguments):
    start()
    write(".", MORE_PODS)
    os.rename(old, new)
    found = entry(*arguments)
    assert (found["status"], changes(found), found["hosts_added"]) == ("compared", PODS, [])


def test_a_copy_is_new():
    start()
    shutil.copytree(PROD, "inventory/copy")
    assert entry("inventory/copy")["status"] == "added"


def test_an_untracked_file_is_a_change_and_an_ignored_one_is_taken_as_it_is():
    start({".gitignore": "hosts.ini\nlocal.yml\n"})
    write(".", {OTHER: "kubelet_max_pods: 200\n", f"{PROD}/group_vars/all/local.yml": "mine: 1\n"})
    found = entry()
    assert (changes(found), found["hosts_added"]) == (PODS, [])
    assert unseen(found) == {f"{PROD}/hosts.ini": None, f"{PROD}/group_vars/all/local.yml": None}


def test_an_inventory_that_git_ignores_is_not_said_to_be_the_same():
    start({".gitignore": "inventory/\n"})
    found = entry(PROD)
    assert found["status"] == "added" and PROD in unseen(found)


def test_an_absolute_link_leads_to_the_file_of_that_time():
    link(MAIN, Path("shared.yml").absolute())
    start({MAIN: None, "shared.yml": "kubelet_max_pods: 100\n"})
    write(".", {"shared.yml": "kubelet_max_pods: 200\n"})
    assert changes(entry()) == PODS


def test_what_a_sparse_checkout_leaves_out_is_not_gone():
    start({"inventory/edge/hosts.ini": OTHER_HOSTS})
    git("sparse-checkout", "set", PROD)
    write(".", MORE_PODS)
    assert changes(entry()) == PODS


def test_a_linked_work_tree_and_the_variables_of_a_hook(monkeypatch, tmp_path_factory):
    start()
    folder = tmp_path_factory.mktemp("linked") / "tree"
    git("worktree", "add", "--quiet", folder)
    monkeypatch.chdir(write(folder, MORE_PODS))
    git("add", "--all")
    monkeypatch.setenv("GIT_DIR", git("rev-parse", "--absolute-git-dir").strip())
    monkeypatch.setenv("GIT_INDEX_FILE", os.environ["GIT_DIR"] + "/index")
    assert changes(entry()) == PODS
    assert git("diff", "--cached", "--name-only").split() == [MAIN]


def test_a_revision_that_has_moved_on_is_pointed_out():
    start()
    base = git("rev-parse", "HEAD")[:12]
    start(MORE_PODS)
    git("checkout", "--quiet", "--detach", "HEAD~")
    assert f"`--against {base}`" in entry("--against", "main")["notes"][0]


def test_one_that_fails_does_not_stop_the_others():
    start({"inventory/edge/hosts.ini": OTHER_HOSTS})
    write(".", {**MORE_PODS, "inventory/edge/group_vars/all.yml": "a: [\n"})
    found = document("--check", code=3)
    assert list(map(changes, found["inventories"])) == [PODS]
    [error] = found["errors"]
    assert error["path"] == "inventory/edge"
    assert error["message"].startswith("inventory/edge/group_vars/all.yml:")


@pytest.mark.parametrize(
    ("name", "broken", "mended"),
    [
        (OTHER, "a: [\n", "a: 1\n"),
        (f"{PROD}/hosts.ini", HOSTS + "[broken\n", HOSTS),
        (CONFIG, "a: 1\n", "version: 1\n"),
    ],
)
def test_the_change_that_repairs_an_inventory_shows_its_findings(name, broken, mended):
    start({name: broken})
    write(".", {name: mended})
    found = entry("--check")
    assert (found["status"], found["before"], found["hosts_added"], unseen(found)) == (
        "repaired",
        None,
        [],
        {PROD: True},
    )
    assert f"`at HEAD, {name}:" in found["unchecked"][0]["reason"]
    assert in_every_format("--against", "HEAD").count("so no value is compared") == 3
    write(".", {MAIN: "kubelet_max_pod: 1\n"})
    assert [item["rule"] for item in entry("--check", code=1)["findings"]] == ["near-miss"]


def test_a_broken_inventory_can_be_deleted():
    start({"inventory/edge/hosts.ini": OTHER_HOSTS, "inventory/edge/group_vars/all.yml": "a: [\n"})
    shutil.rmtree("inventory/edge")
    gone, kept = document("--check")["inventories"]
    assert (gone["status"], unseen(gone), kept["status"]) == ("removed", {"inventory/edge": True}, "compared")


def test_the_error_says_what_is_missing(tmp_path_factory, monkeypatch):
    def message(*arguments, code=2):
        [error] = document(*arguments, code=code)["errors"]
        return error["message"]

    write(".", {f"{PROD}/hosts.ini": HOSTS})
    assert "needs a git repository" in message()
    start()
    start(MORE_PODS)
    assert "'nowhere' is no revision" in message("--against", "nowhere")
    assert "is no revision" in message("--against", "--output=file")
    assert "missing does not exist" in message("missing")
    assert "either --against REF" in run("diff", code=2).stderr
    git("config", "uploadpack.allowFilter", "true")
    origin, clones = Path.cwd().as_uri(), tmp_path_factory.mktemp("clones")
    for option, code, remedy in (("--depth=1", 2, "--unshallow"), ("--filter=blob:none", 3, "git diff --stat")):
        git("clone", "--quiet", option, origin, clones / str(code))
        monkeypatch.chdir(clones / str(code))
        assert remedy in message("--against", "HEAD~", code=code)
