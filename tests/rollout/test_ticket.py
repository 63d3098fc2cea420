"""What a tuning asks people to do, and what its report gives a change ticket."""

import re
import shlex
from pathlib import Path

import pytest

from tests.rollout.pasting import commands, instructions, words
from tests.support import HOSTS, commit_all, git, read, report, run, write

TUNE = ("tune", "prod", "--release", "2.31")


@pytest.fixture(autouse=True)
def inventory(workplace):
    write("prod", {"hosts.ini": HOSTS})
    commit_all()


def test_workers_at_their_default_get_no_step_and_no_mention():
    entry = report(*TUNE)
    assert "kube_controller_concurrent_job_syncs" in str(entry["changes"])
    assert entry["release_note"].startswith("action required: ") and "controller" not in entry["release_note"]
    assert not commands(entry["steps"][0]["rollout"], "upgrade-cluster.yml")


@pytest.mark.parametrize("options", [(), ("--api-qps", "20"), ("--status-update-frequency", "10s")])
def test_defaults_alone_require_no_action(options):
    entry = report(*TUNE, "--status-report-frequency", "10000ms", *options)
    assert entry["changes"] and entry["steps"][0]["rollout"] == []
    assert "action required" not in entry["release_note"] and "nothing needs rolling out" in entry["release_note"]


def test_a_return_to_the_default_is_rolled_out():
    run(*TUNE, "--concurrent", "job=20", "--commit")
    steps = instructions(*TUNE, "--concurrent", "job=5")
    assert commands(steps, "upgrade-cluster.yml") and not commands(steps, " cluster.yml")


def test_the_way_back_restores_the_files():
    before = read(".")
    [command] = commands(instructions(*TUNE, "--cronjobs", "1000", "--commit"), "--remove")
    run(*shlex.split(command)[1:])
    assert read(".") == before


def test_the_way_back_from_a_second_tuning_keeps_the_first():
    run(*TUNE, "--concurrent", "job=20", "--commit")
    steps = instructions(*TUNE, "--concurrent", "job=40")
    assert "revert this change" in words(steps) and not commands(steps, "--remove")


@pytest.mark.parametrize("form", ["markdown", "html"])
@pytest.mark.parametrize(
    ("options", "state"),
    [((), "which precedes this change"), (("--write",), "with uncommitted"), (("--commit",), "which includes this")],
)
def test_a_report_has_its_revision_its_date_and_the_way_back(form, options, state):
    Path("unrelated.txt").touch()
    text = run(*TUNE, "--format", form, *options).stdout
    assert re.search(rf"Report of 20\d\d-\d\d-\d\d .*{git('rev-parse', 'HEAD')[:12]}\S*, {state}", text)
    assert "The way back" in text


def test_a_report_outside_git_says_so(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(write(tmp_path_factory.mktemp("plain"), {"prod/hosts.ini": HOSTS}))
    assert "No git revision is known" in run(*TUNE, "--format", "markdown").stdout


def test_an_inventory_outside_the_repository_does_not_borrow_its_revision(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("plain"), {"hosts.ini": HOSTS})
    assert "No git revision is known" in run("tune", folder, "--format", "markdown").stdout


def test_a_tuning_after_an_upgrade_waits_for_it():
    steps = instructions("upgrade", "prod", "--from", "2.28", "--to", "2.30", "--tune")
    assert steps[0]["text"].startswith("First finish the upgrade to Kubespray 2.30")
    assert "First finish" not in words(instructions(*TUNE))


def test_an_upgrade_without_edits_has_its_command_and_its_warnings():
    text = run("upgrade", "prod", "--from", "2.28", "--to", "2.30", "--format", "markdown").stdout
    assert "### Diff" not in text and "Each release in turn, from 2.29" in text
    assert text.count("upgrade-cluster.yml") == text.count("drains each node") == text.count("The way back") == 1
