"""Each way to install the project works outside the checkout. `make test-packaging` runs these."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import FIXTURES, HOSTS, ROOT, commit_all, git, program, read, write

pytestmark = pytest.mark.packaging
PARSED_CATALOG_AGREES = """
import pathlib, yaml
from migrator.catalog import files
from migrator.values import same

del files.load_plain
paths = list(pathlib.Path(files.FOLDER).rglob("*.yml"))
assert paths and all(same(files.read_file(str(path))[1], yaml.safe_load(path.read_bytes())) for path in paths)
"""


def call(*command, code=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """The files that git tracks, as they are now, in a repository of their own."""
    for name in git("-c", f"safe.directory={ROOT}", "ls-files", "-z", cwd=ROOT).strip("\0").split("\0"):
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    commit_all("source")
    return tmp_path / "source"


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_an_installed_copy_tunes_and_upgrades(source, tmp_path, kind):
    if kind != "git":
        call(sys.executable, "-m", "build", f"--{kind}", "--outdir", "dist", source)
    call(sys.executable, "-m", "venv", "venv")
    call("venv/bin/pip", "install", f"git+file://{source}" if kind == "git" else next((tmp_path / "dist").iterdir()))
    shutil.rmtree(source)
    shutil.copytree(FIXTURES / "legacy", "prod")

    assert "+  nodeStatusReportFrequency" in call("venv/bin/kubespray-migrator", "tune", "prod", "--release", "2.24")
    page = call("venv/bin/python", "-m", "migrator", "upgrade", "prod", "--from", "2.24", "--write", "--format", "html")
    assert "<style" in page
    assert "kube_memory_reserved: 4Gi" in read("prod")["group_vars/kube_control_plane.yml"]
    call("venv/bin/python", "-I", "-c", PARSED_CATALOG_AGREES)


def test_the_hook_runs_under_real_pre_commit(source, tmp_path):
    config = f"repos:\n  - repo: {source}\n    rev: {git('rev-parse', 'HEAD', cwd=source).strip()}\n"
    config += "    hooks:\n      - {id: kubespray-migrator-check, args: [--release, '2.31']}\n"
    write("ours", {".pre-commit-config.yaml": config, "hosts.ini": HOSTS, "group_vars/all.yml": "kubelet_max_pod: 8\n"})
    commit_all("ours")
    command = (program("pre-commit"), "run", "--files", "group_vars/all.yml")
    options = {"cwd": "ours", "env": {**os.environ, "PRE_COMMIT_HOME": str(tmp_path / "cache")}}

    assert "Did you mean `kubelet_max_pods`" in call(*command, code=1, **options)
    assert "kubelet_max_pod" in call(*command[:-1], ".pre-commit-config.yaml", code=1, **options)
    write("ours", {"group_vars/all.yml": "kubelet_max_pods: 8\n"})
    assert "Passed" in call(*command, **options)
