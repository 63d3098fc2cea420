"""Git's refusal of a repository is shown, and is never taken for an answer."""

import os
import shutil
from pathlib import Path

import pytest

from tests.project.upstream import CONFIG, RECORD, add_submodule, inventory, link
from tests.support import commit_all, findings, git, report, run, write

PROD = "inventory/prod"


def another_owner(monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")


def unknown_extension(_):
    git("config", "core.repositoryFormatVersion", "1")
    git("config", "extensions.fromTheFuture", "true")


def corrupt_index(_):
    Path(".git/index").write_bytes(b"not an index" * 10)


def corrupt_settings(_):
    Path(".git/config").write_text("[core\n")


def lost_head(_):
    Path(".git/HEAD").write_text("")


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (another_owner, "dubious ownership"),
        (unknown_extension, "fromthefuture"),
        (corrupt_index, "index file corrupt"),
        (corrupt_settings, "bad config line"),
        (lost_head, "not a git repository"),
    ],
)
def test_no_release_is_assumed_and_no_origin_is_missed(harm, said, monkeypatch):
    inventory()
    link("v2.27.0")
    harm(monkeypatch)
    for command in (["check", PROD], ["bot", "--tune", "--forge", "github"]):
        result = run(*command, code=3)
        assert "git refuses the repository" in result.stderr
        assert said in result.stderr
        assert "assumed" not in result.stdout


@pytest.mark.parametrize(
    "command",
    [
        ["tune"],
        ["upgrade", "--to", "2.28"],
        ["explain", "kube_version"],
        ["drift", "--snapshot", ".gitmodules"],
    ],
)
def test_every_command_shows_gits_advice_and_does_not_take_it(command, monkeypatch):
    inventory()
    link("v2.27.0")
    settings = Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text()
    another_owner(monkeypatch)
    assert "git config --global --add safe.directory" in run(*command, PROD, code=3).stderr
    assert Path(os.environ["GIT_CONFIG_GLOBAL"]).read_text() == settings


@pytest.mark.parametrize("options", [["--commit"], ["--patch-dir", "patches"], ["--since", "HEAD"]])
def test_options_that_need_git(options, monkeypatch):
    inventory()
    commit_all()
    another_owner(monkeypatch)
    assert "dubious ownership" in run("upgrade", PROD, "--from", "2.27", *options, code=3).stderr


def test_a_corrupt_commit_is_no_unknown_revision():
    inventory()
    commit_all()
    head = git("rev-parse", "HEAD").strip()
    (stored := Path(".git/objects", head[:2], head[2:])).unlink()
    stored.write_bytes(b"garbage")
    assert "corrupt" in run("upgrade", PROD, "--since", "HEAD", code=3).stderr


def test_the_users_own_exception_counts(monkeypatch):
    inventory()
    link("v2.27.0")
    git("config", "--global", "safe.directory", os.getcwd())
    another_owner(monkeypatch)
    assert report("tune", PROD)["from"] == "2.27"


def test_a_run_that_does_not_need_git_works(monkeypatch):
    inventory()
    commit_all()
    another_owner(monkeypatch)
    assert "dubious ownership" in run("tune", PROD, "--release", "2.27", "--write", "--format", "markdown").stdout


@pytest.mark.parametrize("named_by", ["option", "configuration", "files", "checkout"])
def test_a_release_that_is_known_without_git_is_used_and_the_error_is_shown(named_by, upstream, monkeypatch):
    inventory()
    if named_by == "files":
        add_submodule(upstream, "v2.28.1")
    elif named_by != "checkout":
        link("v2.28.1")
    if named_by == "configuration":
        write(".", {CONFIG: RECORD.format("2.28")})
    options = {"option": ["--release", "2.28"], "checkout": ["--kubespray", upstream]}.get(named_by, [])
    another_owner(monkeypatch)
    assert "dubious ownership" in run("tune", PROD, *options).stderr
    entry = report("tune", PROD, *options, "--write")
    assert entry["from"] == "2.28"
    (finding,) = findings(entry, "release-doubtful", "info")
    assert "`git config --global --add safe.directory /" in finding["action"]


def test_the_index_is_needed_only_in_a_sparse_checkout(monkeypatch):
    inventory()
    commit_all()
    git("update-index", "--index-version=4")
    with monkeypatch.context() as patch:
        another_owner(patch)
        run("tune", PROD, "--release", "2.27")
    git("sparse-checkout", "set", "--no-cone", "hosts.ini")
    another_owner(monkeypatch)
    assert "dubious ownership" in run("tune", PROD, "--release", "2.27", code=3).stderr


def test_a_checkout_that_was_copied_out_of_its_repository_is_known_by_its_files(upstream):
    inventory()
    shutil.copytree(upstream, "copy", ignore=shutil.ignore_patterns(".git"))
    write("copy", {".git": "gitdir: ../.git/modules/kubespray\n"})
    assert report("tune", PROD, "--kubespray", "copy")["from"] == "2.28"
