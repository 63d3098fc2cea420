"""A standard output or error that is full, closed, or a pipe whose reader has left."""

import os
import subprocess
import sys
from unittest import mock

import pytest

from migrator.delivery import writing
from tests.support import HOSTS, commit_all, git, read, run, write

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no /dev/full")
TUNE = ("tune", "prod", "--release", "2.31")
# Each with the exit code that it has when all is well.
COMMANDS = [
    (("--help",), 0),
    (("--version",), 0),
    (("bot", "--help"), 0),
    (("rules",), 0),
    (("explain", "kube_version", "prod"), 0),
    (("check", "prod", "--release", "2.31", "--format", "sarif"), 0),
    ((*TUNE, "--check"), 1),
    (("upgrade", "prod", "--from", "2.30", "--format", "html"), 0),
]


@pytest.fixture(autouse=True)
def inventory(workplace):
    write("prod", {"hosts.ini": HOSTS})


def redirected(redirection, *arguments, **streams):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-m", "migrator", *arguments]
    return subprocess.run(command, text=True, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams})


@pytest.fixture
def deserted_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(("redirection", "why"), [(">/dev/full", "No space left on device"), (">&-", "it is closed")])
@pytest.mark.parametrize("command", [command for command, _ in COMMANDS], ids=" ".join)
def test_a_lost_report_exits_3_and_says_why(command, redirection, why):
    done = redirected(redirection, *command)
    assert done.returncode == 3
    assert done.stderr.splitlines()[-1].startswith(f"error: standard output cannot be written ({why})")
    assert "bug" not in done.stderr and 'File "' not in done.stderr


@pytest.mark.parametrize(("command", "code"), COMMANDS)
def test_a_reader_that_leaves_changes_nothing(command, code, deserted_pipe):
    done = redirected("", *command, stdout=deserted_pipe)
    assert done.returncode == code
    assert "rror" not in done.stderr


@pytest.mark.parametrize(("redirection", "code"), [(">/dev/full", 3), ("<&- >&-", 3), ("", 0)])
def test_commits_are_told_although_the_diff_is_lost(redirection, code, deserted_pipe):
    commit_all()
    done = redirected(redirection, *TUNE, "--commit", stdout=deserted_pipe)
    assert done.returncode == code
    assert f"Committed to main:\n  {git('rev-parse', 'HEAD')[:10]}" in done.stderr
    assert git("status", "--porcelain") == ""


def test_a_lost_summary_exits_3_and_the_outcome_follows_the_diff():
    done = redirected("2>/dev/full", *TUNE, "--write")
    assert done.returncode == 3
    assert done.stdout.endswith("\nWrote 1 file.\n")


@pytest.mark.parametrize("redirection", ["2>&-", ""])
def test_an_unwanted_summary_leaves_the_diff_whole(redirection, deserted_pipe):
    done = redirected(redirection, *TUNE, "--check", stderr=deserted_pipe)
    assert (done.returncode, done.stdout) == (1, run(*TUNE).stdout)


@pytest.mark.parametrize("redirection", [">/dev/full 2>&1", ">&- 2>&-"])
@pytest.mark.parametrize(("command", "code"), [(TUNE, 3), (("tune", "--no-such-flag"), 2), (("tune", "absent"), 2)])
def test_both_streams_lost(command, code, redirection):
    assert redirected(redirection, *command).returncode == code


def test_a_closed_output_is_no_fault_where_there_is_nothing_to_print():
    run(*TUNE, "--write")
    assert redirected(">&-", *TUNE, "--check").returncode == 0


def test_ctrl_c_tells_which_inventories_were_written_before_it():
    write("test", {"hosts.ini": HOSTS})
    real = writing.write_plan

    def write_plan(plan):
        if plan.name == "test":
            raise KeyboardInterrupt
        real(plan)

    with mock.patch.object(writing, "write_plan", write_plan):
        assert run("tune", "--release", "2.31", "--write", code=130).stderr == "prod: Wrote 1 file.\nInterrupted.\n"
    assert (len(read("prod")), len(read("test"))) == (2, 1)


def test_a_character_that_the_locale_lacks_is_escaped(monkeypatch):
    write("prod", {"group_vars/all.yml": "site: \u6771\n"})
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert "\\u6771" in redirected("", "explain", "site", "prod").stdout
