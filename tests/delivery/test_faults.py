"""A fault at each step that changes something: an error leaves all as it was, and a kill is made up for."""

import contextlib
import errno
import itertools
import os
import shutil
import signal
from functools import partial
from unittest import mock

import pytest

from migrator.delivery import writing
from migrator.git.repository import Repository
from tests.delivery.inventories import TUNE, UPGRADE, add_hook, git_state, snapshot, start_child, subjects, was_killed
from tests.support import git, read, run, write

WRITES = ("mkdir", "link", "fchmod", "fsync", "replace", "unlink", "rmdir")
GIT_WRITES = ("switch", "add", "commit", "reset", "read-tree", "update-index", "update-ref", "symbolic-ref HEAD")
MODES = pytest.mark.parametrize("mode", [["--write"], ["--commit", "--branch", "next"]], ids=["write", "commit"])


@contextlib.contextmanager
def fault_at(step, fault, writes=WRITES):
    """Call `fault` ahead of that one of the writes. Yields a list of the writes that were reached."""
    reached = []

    def counted(name, real):
        def call(*arguments, **options):
            is_git = name == "attempt"
            if not is_git or " ".join(arguments[1:]).startswith(GIT_WRITES):
                reached.append(name)
                if len(reached) == step + 1:
                    return fault(is_git)
            return real(*arguments, **options)

        return call

    with contextlib.ExitStack() as stack:
        for owner, name in [*((os, name) for name in writes), (Repository, "attempt")]:
            stack.enter_context(mock.patch.object(owner, name, counted(name, getattr(owner, name))))
        yield reached


def fresh_copies(repository):
    """Make one copy after another the current folder."""
    for number in itertools.count():
        os.chdir(shutil.copytree(repository, repository.with_name(f"copy-{number}"), symlinks=True))
        yield number


def outcome(repository, mode):
    """The files and commits after an undisturbed run, and each text that a file has on the way."""
    os.chdir(shutil.copytree(repository, repository.with_name("undisturbed")))
    texts = set(read(".").items())
    run(*UPGRADE, *mode)
    for commit in git("rev-list", "HEAD").split():
        texts |= {
            (name, git("show", f"{commit}:{name}")) for name in git("ls-tree", "-r", "--name-only", commit).split()
        }
    return (snapshot(), subjects()), texts | set(read(".").items())


def visible(files):
    return {item for item in files.items() if not any(part.startswith(".") for part in item[0].split("/"))}


def killed_at(step, *arguments):
    def child():
        with fault_at(step, lambda _: os.kill(os.getpid(), signal.SIGKILL)):
            run(*arguments, code=None)

    return was_killed(start_child(child))


@MODES
def test_a_kill_at_each_step(repository, mode):
    expected, whole_texts = outcome(repository, mode)
    recoveries = 0
    for step in fresh_copies(repository):
        if not killed_at(step, *UPGRADE, *mode):
            break
        assert visible(read(".")) <= whole_texts
        has_journal = os.path.isdir(writing.journal_of(os.getcwd()))
        if has_journal:
            assert "interrupted" in run(*UPGRADE, code=3).stderr
        assert ("An earlier run was interrupted" in run(*UPGRADE, *mode).stderr) == has_journal
        assert (snapshot(), subjects()) == expected
        assert mode == ["--write"] or git("status", "--porcelain") == ""
        recoveries += has_journal
    assert recoveries > 15


def test_a_kill_at_each_step_of_an_undo(repository):
    add_hook("pre-commit", "exit 1")
    before = snapshot(), git_state()
    for step in fresh_copies(repository):
        if not killed_at(step, *TUNE, "--commit"):
            break
        writing.recover(os.getcwd())
        assert (snapshot(), git_state()) == before
    assert step > 10


def test_recovery_outside_git_spares_what_was_edited_since(repository):
    shutil.rmtree(".git")
    before = read(".")
    for step in fresh_copies(repository):
        assert killed_at(step, *UPGRADE, "--write")
        if read(".")["prod/hosts.ini"] != before["prod/hosts.ini"]:
            break
    write(".", {"prod/hosts.ini": "mine\n"})
    assert "undone" in writing.recover(os.path.abspath("prod"))
    assert read(".") == before | {"prod/hosts.ini": "mine\n"}


def disk_full(is_git):
    if is_git:
        return 128, "", "fatal: No space left on device"
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def interrupt(is_git):
    raise KeyboardInterrupt


@MODES
@pytest.mark.parametrize(("fault", "code", "cause"), [(disk_full, 3, "No space left"), (interrupt, 130, "Interrupted")])
def test_an_error_at_each_step(repository, mode, fault, code, cause):
    before = snapshot(), git_state()
    for step in itertools.count():
        with fault_at(step, fault, ("mkdir", "fchmod", "fsync", "replace")) as reached:
            result = run(*UPGRADE, *mode, code=None)
        if len(reached) <= step:
            break
        assert (result.code, cause in result.stderr) == (code, True)
        assert (snapshot(), git_state()) == before
        assert not os.path.exists(writing.journal_of(os.getcwd()))
    assert step > 8


def test_a_file_system_without_hard_links(repository):
    add_hook("pre-commit", "exit 1")
    before = snapshot()
    with mock.patch.object(os, "link", side_effect=OSError(errno.EXDEV, "another device")):
        run(*UPGRADE, "--commit", code=3)
    assert snapshot() == before


def test_a_read_only_folder(repository):
    os.chmod("prod/group_vars/k8s-cluster", 0o555)
    real_open, before = os.open, snapshot()

    def open_unprivileged(path, flags, *arguments, **options):  # root may write anywhere
        if flags & os.O_CREAT and not os.stat(os.path.dirname(path)).st_mode & 0o200:
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        return real_open(path, flags, *arguments, **options)

    with mock.patch.object(os, "open", open_unprivileged):
        assert "main.yml: cannot be written (Permission denied)" in run(*TUNE, "--write", code=3).stderr
    assert snapshot() == before


@MODES
@pytest.mark.parametrize(
    "name", ["group_vars/k8s-cluster/main.yml", "group_vars/all.yml", "host_vars/w1.yml", "group_vars/k8s-cluster/z"]
)
def test_a_file_that_changes_or_appears_after_planning(repository, mode, name):
    theirs = {f"prod/{name}": "kubelet_config_extra_args: {}\n"}
    expected, real = read(".") | theirs, writing._try_lock
    with mock.patch.object(writing, "_try_lock", lambda descriptor: write(".", theirs) and real(descriptor)):
        assert "changed after it was read" in run(*TUNE, *mode, code=3).stderr
    assert read(".") == expected


def test_a_file_that_changes_while_ours_are_prepared(repository):
    theirs = {"prod/group_vars/k8s-cluster/main.yml": "mine: 1\n"}
    expected = read(".") | theirs
    with mock.patch.object(os, "fchmod", lambda *_: write(".", theirs)):
        assert "changed after it was read" in run(*TUNE, "--write", code=3).stderr
    assert read(".") == expected


def test_runs_at_once_commit_once(repository):
    def attempt():
        result = run(*TUNE, "--commit", code=None)
        assert result.code == 0 or "changed after it was read" in result.stderr

    assert not any([was_killed(child) for child in [start_child(attempt) for _ in range(3)]])  # noqa: C419
    assert len(subjects()) == 2
    assert git("status", "--porcelain") == ""


def test_a_run_gives_up_on_a_lock_that_stays(repository):
    before = snapshot()
    with writing.locked("."), mock.patch.object(writing, "locked", partial(writing.locked, wait=0)):
        assert "another kubespray-migrator is writing" in run(*TUNE, "--write", code=3).stderr
    assert snapshot() == before


@pytest.mark.parametrize("record", ["{", "[]", '{"version": 1}', '{"version": 99}'])
def test_a_journal_that_cannot_be_read_is_left_for_a_person(repository, record):
    journal = write(writing.journal_of(os.getcwd()), {"journal.json": record})
    assert "check the files and remove it" in run(*TUNE, "--write", code=3).stderr
    assert journal.exists()
