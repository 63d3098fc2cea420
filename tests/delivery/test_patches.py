import os
import shutil
from pathlib import Path

import pytest

from tests.delivery.inventories import UPGRADE, snapshot
from tests.support import commit_all, git, read, run, write


def history():
    return git("log", "--format=%an <%ae>%n%T%n%B")


@pytest.mark.parametrize("saved_with", ["LF", "CRLF", "autocrlf", "no final newline"])
@pytest.mark.parametrize("name", ["prod", "my prod é"])
def test_git_am_gives_what_commit_gives(repository, saved_with, name):
    os.rename("prod", name)
    for path, text in read(".").items():
        write(".", {path: {"CRLF": text.replace("\n", "\r\n"), "no final newline": text[:-1]}.get(saved_with, text)})
    commit_all()
    git("config", "--global", "user.name", "Zoë O'Neil, Ops")
    command = ("upgrade", name, *UPGRADE[2:], "--signoff")
    for clone in ("committed", "patched"):
        git("clone", "--quiet", f"--config=core.autocrlf={saved_with == 'autocrlf'}", ".", f"../{clone}")
    os.chdir("../committed")
    run(*command, "--commit")
    expected = history(), snapshot()

    os.chdir("../patched")
    run(*command, "--patch-dir", "../patches")
    assert git("status", "--porcelain") == ""
    git("am", *sorted(Path("../patches").iterdir()))
    assert (history(), snapshot()) == expected


def test_patches_need_no_repository(repository):
    shutil.rmtree(".git")
    run(*UPGRADE, "--patch-dir", "../patches")
    commit_all()
    git("am", *sorted(Path("../patches").iterdir()))
    assert run(*UPGRADE).stdout == ""


def test_half_a_series_is_not_left_behind(repository):
    run(*UPGRADE, "--patch-dir", "../earlier")
    os.makedirs(f"../patches/{max(os.listdir('../earlier'))}")
    assert "Is a directory" in run(*UPGRADE, "--patch-dir", "../patches", code=3).stderr
    assert read("../patches") == {}
