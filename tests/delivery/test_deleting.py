"""Files that a step deletes."""

import os
from pathlib import Path

import pytest

from migrator.inventory.tree import FileEdit, Tree
from migrator.plan.model import combine_edits
from tests.delivery.inventories import UPGRADE, add_hook, git_state, snapshot
from tests.delivery.steps import with_bookkeeping
from tests.support import commit_all, git, run, write

DOOMED = {"old/unused.yml": "# Unused\r\n# a: 1", "old/empty.yml": ""}


@pytest.fixture
def deleting(repository):
    write(".", DOOMED)
    os.chmod("old/unused.yml", 0o750)
    os.chmod("old", 0o700)
    commit_all()
    edits = [FileEdit(str(repository / name), str(repository / name), text, None) for name, text in DOOMED.items()]
    with with_bookkeeping(edits, []):
        yield


@pytest.mark.parametrize("way", ["diff", "patches", "--write", "--commit"])
def test_each_way_deletes(deleting, way):
    if way == "diff":
        git("apply", "--index", input=run(*UPGRADE).stdout.encode())
    elif way == "patches":
        run(*UPGRADE, "--patch-dir", "../patches")
        git("am", *sorted(Path("../patches").iterdir()))
    else:
        run(*UPGRADE, way)
    assert not os.path.exists("old")
    assert way in ("diff", "--write") or git("status", "--porcelain") == ""


def test_the_page_says_deleted(deleting):
    assert run(*UPGRADE, "--format", "html").stdout.count("deleted") == len(DOOMED)


def test_a_later_failure_brings_the_files_back(deleting):
    add_hook("commit-msg", '! grep -q ^Tune "$1"')
    before = snapshot(), git_state()
    run(*UPGRADE, "--commit", code=3)
    assert (snapshot(), git_state()) == before


def test_a_move_is_no_deletion(tmp_path):
    write(tmp_path, {"a": "1", "b": "2"})
    a, b, c = (str(tmp_path / name) for name in "abc")
    start = Tree()
    moved = start.with_moves({a: c}).with_texts({b: None})
    assert moved.edits_since(start) == [FileEdit(b, b, "2", None), FileEdit(c, a, "1", "1")]

    emptied = moved.with_texts({c: None})
    deletions = [FileEdit(a, a, "1", None), FileEdit(b, b, "2", None)]
    assert emptied.edits_since(start) == deletions
    assert combine_edits([*moved.edits_since(start), *emptied.edits_since(moved)]) == deletions
