"""A real disk that runs out of space or inodes at each stage: the message is true, and the next run recovers."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.delivery.inventories import UPGRADE
from tests.support import HOSTS, ROOT, commit_all, git, write

UNSHARE = ["unshare", *([] if os.geteuid() == 0 else ["--user", "--map-root-user"]), "--mount"]
BUMP = ("upgrade", "prod", "--to", "2.31", "--bump")
LACKS = pytest.mark.parametrize("lack", ["space", "inodes"])


@pytest.fixture(autouse=True)
def may_mount(workplace):
    probe = [*UNSHARE, "mount", "-t", "tmpfs", "tmpfs", workplace]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("no file system may be mounted here")


def ends(template, lack, stride, *arguments):
    """`make test-long` tries every amount of room."""
    stride = 1 if os.environ.get("MIGRATOR_LONG_TESTS") else stride
    command = [*UNSHARE, sys.executable, "-m", "tests.delivery.small_disk", template, lack, str(stride), *arguments]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
    done = subprocess.run(command, cwd=template.parent, env=environment, capture_output=True, text=True)
    print(done.stderr)
    assert done.returncode == 0, done.stderr[-3000:]
    return set(json.loads(done.stdout))


@pytest.fixture
def pinned(workplace):
    """An inventory that runs from a submodule, whose files grow with each release."""
    upstream, root = workplace / "upstream", write(workplace / "ours", {"prod/hosts.ini": HOSTS})
    for minor in (29, 30, 31):
        files = {f"roles/kubernetes/node/{minor}-{number}.yml": "# a task\n" for number in range(6)}
        commit_all(write(upstream, {**files, "galaxy.yml": f"name: kubespray\nversion: 2.{minor}.0\n"}))
        git("tag", f"v2.{minor}.0", cwd=upstream)
    git("init", "--quiet", "--initial-branch=main", cwd=root)
    git("-c", "protocol.file.allow=always", "submodule", "add", upstream, "kubespray", cwd=root)
    git("checkout", "--quiet", "v2.29.0", cwd=root / "kubespray")
    commit_all(root)
    return root


@LACKS
@pytest.mark.parametrize("way", [["--write"], ["--patch-dir", "patches"]], ids=" ".join)
def test_files_and_patches_are_all_or_nothing(repository, lack, way):
    assert ends(repository, lack, 2, *UPGRADE, *way) == {"as it was", "done"}


@LACKS
def test_commits_are_taken_back_or_named(repository, lack):
    seen = ends(repository, lack, 2 if lack == "space" else 4, *UPGRADE, "--commit", "--branch", "next")
    assert seen >= {"as it was", "commits stay", "done"}


@LACKS
@pytest.mark.parametrize("way", ["--write", "--commit"])
def test_a_submodule_is_never_left_broken_in_silence(pinned, lack, way):
    assert ends(pinned, lack, 4, *BUMP, way) >= {"as it was", "half switched", "done"}
