"""Run a delivery on a small file system again and again, each time with more room, until it succeeds.

This is a program, because only a process with a mount namespace of its own may mount. It prints which ends it saw.
"""

import errno
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from tests.delivery.inventories import git_state, snapshot, subjects
from tests.support import git, run

PAGE = os.sysconf("SC_PAGE_SIZE")


def fill(folder, lack, room):
    """Leave this many pages or inodes."""
    folder.mkdir()
    try:
        for number in itertools.count():
            (folder / str(number)).write_bytes(b"x" * PAGE * (lack == "space"))
    except OSError as error:
        assert error.errno == errno.ENOSPC
    assert room < number, "it never succeeds"
    for spared in range(room):
        (folder / str(spared)).unlink()


def copy(template, disk):
    os.chdir(disk.parent)
    shutil.rmtree(disk / "repository", ignore_errors=True)
    os.chdir(shutil.copytree(template, disk / "repository", symlinks=True))
    git("status")


def result():
    """Patches differ in their date."""
    files = {name: re.sub(rb"(?m)^Date: .*", b"", item[0] or b"") for name, item in snapshot().items()}
    return files, subjects(), git("status", "--porcelain", "--branch")


def judge(done, before, start):
    """What the message says must be so. Returns a word for the end that it tells of."""
    assert done.code == 3, done.stderr
    made = git("log", "--abbrev=10", "--format=%h %s", f"{start}..HEAD").splitlines()
    assert all(commit in done.stderr for commit in made), done.stderr
    if "half switched" in done.stderr:
        return "half switched"
    if re.search("othing was written|as they were|no patch", done.stderr):
        now = {name: item for name, item in snapshot().items() if name != "patches"}
        assert (now, git_state()) == before, done.stderr
        return "as it was"
    assert "again" in done.stderr, done.stderr
    if "cleans up first" not in done.stderr and "finishes the undo" not in done.stderr:
        assert git("status", "--porcelain", "--ignore-submodules=dirty", "--", ":!kubespray") == "", done.stderr
    return "commits stay" if made else "something stays"


def follow_advice(text):
    for command in re.findall(r"(?m)git (?:branch --delete|submodule update) [^`\n]*$", text):
        git(*shlex.split(command)[1:])


def main(template, lack, stride, *arguments):
    disk = Path("disk").absolute()
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={400 * PAGE},nr_inodes=600", "tmpfs", disk], check=True)
    copy(template, disk)
    run(*arguments)
    expected, ends = result(), []
    for room in itertools.count(0, int(stride)):
        copy(template, disk)
        before, start = (snapshot(), git_state()), git("rev-parse", "HEAD").strip()
        for name in git("ls-files").splitlines():  # git gets an index to refresh, which otherwise depends on the clock
            os.utime(name, (1, 1))
        fill(disk / "filler", lack, room)
        done = run(*arguments, code=None)
        shutil.rmtree(disk / "filler")
        ends.append(judge(done, before, start) if done.code else "done")
        print(f"With room for {room}: {done.stderr[-900:]}", file=sys.stderr)
        follow_advice(done.stderr)
        if ends[-1] not in ("done", "half switched"):
            again = run(*arguments).stderr
            print(f"Then: {again}", file=sys.stderr)
            follow_advice(again)
        assert result() == expected, (result()[1:], expected[1:])
        if not done.code:
            print(json.dumps(ends))
            return


if __name__ == "__main__":
    main(*sys.argv[1:])
