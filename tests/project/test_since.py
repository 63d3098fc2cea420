"""`upgrade --since`, after something else has moved the pin."""

import json
import shutil

import pytest

from tests.project import upstream as repo
from tests.project.upstream import CONFIG, DOCKERFILE, RECORD, REQUIREMENTS, UNKNOWN_COMMIT, VARIABLES
from tests.support import commit_all, findings, git, read, report, run, write

SCRIPT_PIN = "version: 1\npins:\n  - {file: deploy.sh, pattern: 'TAG=(\\S+)'}\n"
PINS = {
    "requirements": lambda tag: {"requirements.yml": REQUIREMENTS.format(tag)},
    "image": lambda tag: {"Dockerfile": DOCKERFILE.format(tag)},
    "configured": lambda tag: {"deploy.sh": f"TAG={tag}\n", CONFIG: SCRIPT_PIN},
    "record": lambda tag: {CONFIG: RECORD.format(tag)},
    "enclosing": lambda tag: repo.release_files(tag[1:]),
    "vendored": lambda tag: {f"kubespray/{name}": text for name, text in repo.release_files(tag[1:]).items()},
}


@pytest.fixture(autouse=True)
def prod(workplace):
    repo.inventory()


def moved(*tags, kind="requirements"):
    for tag in tags:
        repo.commit(PINS[kind](tag))


def route(*options, since="HEAD~1"):
    entry = report("upgrade", "--since", since, *options)
    return entry["from"], entry["to"]


def error(*options, since="HEAD~1"):
    return " ".join(run("upgrade", "--since", since, *options, code=2).stderr.split())


@pytest.mark.parametrize("kind", PINS)
def test_each_kind_of_pin(kind):
    moved("v2.27.1", "v2.28.1", kind=kind)
    entry = report("upgrade", "--since", "HEAD~1", "--write")
    assert (entry["from"], entry["to"]) == ("2.27", "2.28") and entry["release_source"].endswith(" at HEAD~1")
    assert read(".")[VARIABLES] == "kube_version: 1.31.4\n"
    assert not findings(entry, "release-differs") + findings(entry, "move-release-pin")


def test_a_pin_far_above_the_inventory_is_found_at_the_revision_too():
    shutil.move("inventory", "clusters/eu")
    moved("v2.27.1", "v2.28.1", kind="image")
    assert route() == ("2.27", "2.28")


def test_a_submodule_that_is_not_checked_out():
    repo.link("v2.27.0")
    repo.link("v2.28.1")
    assert route() == ("2.27", "2.28")


def test_a_submodule_is_read_at_the_old_commit_even_after_deinit(upstream):
    repo.add_submodule(upstream, "v2.27.0")
    repo.move_submodule("v2.28.1", is_committed=False)
    assert route(since="HEAD") == ("2.27", "2.28")
    commit_all()
    git("submodule", "--quiet", "absorbgitdirs")
    git("submodule", "--quiet", "init")
    git("submodule", "--quiet", "deinit", "--force", "kubespray")
    assert route() == ("2.27", "2.28")


def test_a_move_between_two_releases_takes_the_rules_of_the_later(upstream):
    repo.add_submodule(upstream, "early")
    repo.move_submodule("late")
    assert route() == ("2.27", "2.28")
    assert findings(report("upgrade", "--since", "HEAD"), "pin-unchanged")


def test_a_fork_that_merged_upstream(upstream):
    shutil.copytree(upstream, ".", dirs_exist_ok=True)
    git("checkout", "--quiet", "-b", "ours", "late")
    commit_all()
    git("merge", "--quiet", "--no-edit", "v2.28.1")
    assert route(since="ORIG_HEAD") == ("2.27", "2.28")


@pytest.mark.parametrize(("tag", "level"), [("v2.28.0", ["action-required"]), ("v2.28.1", [])])
def test_the_exact_tag_counts(tag, level):
    repo.inventory("v1.32.8")
    moved("v2.27.1", tag)
    entry = report("upgrade", "--since", "HEAD~1")
    assert [item["level"] for item in findings(entry, "version-pin")] == level


@pytest.mark.parametrize("tag", ["v2.28.0", "v2.28.1"])
def test_without_a_move_to_another_release_there_is_nothing_to_do(tag):
    moved("v2.28.0", tag)
    entry = report("upgrade", "--since", "HEAD~1", "--check")
    assert [item["rule"] for item in entry["findings"]] == ["pin-unchanged"] and not entry["changes"]


def test_pins_that_are_unclear_stop_only_a_change_that_moves_them():
    repo.link(UNKNOWN_COMMIT)
    run("upgrade", "--since", "HEAD", "--check")
    repo.link("v2.28.1")
    assert "git submodule update --init" in error() and "--from" in error()
    assert route("--from", "2.27") == ("2.27", "2.28")


def test_a_branch_that_did_not_follow_the_commit_gives_no_start():
    repo.link(UNKNOWN_COMMIT, "release-2.27")
    repo.link("v2.29.1", "release-2.27")
    assert "has not followed" in error()


def test_only_one_of_two_pins_has_moved():
    write(".", repo.release_files("2.27.0"))
    moved("v2.27.0", "v2.28.1")
    assert "--to" in error()
    assert route("--to", "2.28") == ("2.27", "2.28")


@pytest.mark.parametrize("kind", ["requirements", "image"])
def test_the_gate_opens_once_the_inventory_and_its_record_have_followed(kind):
    write(".", {CONFIG: RECORD.format("2.27")})
    moved("v2.27.1", "v2.28.1", kind=kind)
    base = git("rev-parse", "HEAD~1").strip()
    run("upgrade", "--since", base, "--check", code=1)
    run("upgrade", "--since", base, "--commit")
    assert "2.28" in read(".")[CONFIG]
    head = git("rev-parse", "HEAD")
    run("upgrade", "--since", base, "--check")
    run("upgrade", "--since", base, "--commit")
    assert git("rev-parse", "HEAD") == head
    run("check")


def test_a_record_that_an_earlier_move_left_behind_is_the_start():
    write(".", {CONFIG: RECORD.format("2.27")})
    moved("v2.28.1", "v2.29.1")
    assert route() == ("2.27", "2.29")
    [finding] = findings(report("upgrade", "--since", "HEAD", "--check"), "release-differs")
    assert "--from 2.27 --to 2.29.1" in finding["action"]


def test_bump_raises_kubernetes_once():
    repo.inventory("v1.30.4")
    moved("v2.27.1", "v2.28.1")
    run("upgrade", "--since", "HEAD~1", "--bump", "--write")
    once = read(".")
    assert once[VARIABLES].startswith("kube_version: 1.31.")
    run("upgrade", "--since", "HEAD~1", "--bump", "--write")
    assert read(".") == once


def test_a_jump_says_which_releases_the_cluster_must_run():
    moved("v2.27.1", "v2.30.0")
    [finding] = findings(report("upgrade", "--since", "HEAD~1"), "releases-skipped", "warning")
    assert "2.28, 2.29 first" in finding["message"]


def test_each_inventory_follows_its_own_pin():
    repo.inventory(name="test")
    repo.commit({f"inventory/{name}/requirements.yml": REQUIREMENTS.format("v2.27.1") for name in ("prod", "test")})
    repo.commit({"inventory/test/requirements.yml": REQUIREMENTS.format("v2.28.1")})
    entries = json.loads(run("upgrade", "--since", "HEAD~1", "--format", "json").stdout)["inventories"]
    assert [(entry["to"], bool(entry["changes"])) for entry in entries] == [("2.27", False), ("2.28", True)]


def test_a_new_inventory_is_checked_and_a_renamed_one_is_upgraded():
    moved("v2.27.1")
    git("mv", "inventory/prod", "inventory/live")
    write("inventory/new", {"hosts.yml": "kube_control_plane: {hosts: {a: }}\netcd: {hosts: {a: }}\n"})
    moved("v2.28.1")
    assert route("inventory/live") == ("2.27", "2.28")
    entry = report("upgrade", "inventory/new", "--since", "HEAD~1")
    assert entry["from"] == "2.28" and "--from 2.27" in findings(entry, "inventory-is-new")[0]["action"]
    assert route("inventory/new", "--from", "2.27") == ("2.27", "2.28")


def test_an_inventory_that_git_ignores_follows_too():
    write(".", {".gitignore": "inventory\n"})
    moved("v2.27.1", "v2.28.1", kind="record")
    assert route() == ("2.27", "2.28")


def test_what_cannot_be_followed_is_explained():
    assert "needs a git repository" in error()
    commit_all()
    assert "nothing names a Kubespray release" in error(since="HEAD")
    moved("v2.28.1")
    assert "pinned at HEAD~1?" in error()
    assert "is no revision" in error(since="--all") and "is no revision" in error(since="")
    assert "nothing for --since" in error("--from", "2.27", "--to", "2.28")
    moved("v2.27.1")
    assert "went back from 2.28" in error()
    moved("v2.60.0")
    assert "does not know" in error()


def test_a_shallow_clone_is_told_how_to_get_the_revision(workplace, monkeypatch):
    moved("v2.27.1", "v2.28.1")
    git("clone", "--quiet", "--depth=1", workplace.as_uri(), "shallow")
    monkeypatch.chdir("shallow")
    assert "git fetch --unshallow" in error()
