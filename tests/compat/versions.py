"""The released versions and the present code, behind one interface."""

import json
import os
import subprocess
import sys

from tests.support import ROOT, Result, git, missing, run

# Each release adds its commit here.
RELEASED_COMMITS = {"0.1.0": "4348621ed5315e3dfd0d816cf3ce66bbc9c53668"}


def _call(command, environment=None):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment)
    return Result(done.returncode, done.stdout, done.stderr)


def _expecting(code, result):
    assert code is None or result.code == code, result.stdout + result.stderr
    return result


class Version:
    """Subclasses give `run` for the command, and `python` for an interpreter that imports the version."""

    def json(self, *arguments, code=0):
        return json.loads(self.run(*arguments, "--format", "json", code=code).stdout)


class Present(Version):
    def run(self, *arguments, code=0):
        return run(*arguments, code=code)

    def python(self, *arguments, code=0):
        # The environment may have another checkout installed.
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        return _expecting(code, _call([sys.executable, *arguments], environment))


class Released(Version):
    def __init__(self, source, environment):
        self.source = source
        self.environment = environment
        # Its own fixtures, because the present ones may come to use what it never knew.
        self.fixtures = source / "fixtures"

    def run(self, *arguments, code=0):
        return self.python(self.environment / "bin/kubespray-migrator", *arguments, code=code)

    def python(self, *arguments, code=0):
        # With -I, neither PYTHONPATH nor the current folder can bring the present code in.
        return _expecting(code, _call([self.environment / "bin/python", "-I", *arguments]))


PRESENT = Present()


def corrected(result):
    """What a released version gave, with the one change since: sizing 3,000 CronJobs raises the job workers too."""
    if isinstance(result, list):
        return list(map(corrected, result))
    if not isinstance(result, dict):
        return result
    workers = result.get("kube_controller_concurrent_cron_job_syncs")
    raised = {"kube_controller_concurrent_job_syncs": workers} if workers in (60, "60") else {}
    return {key: corrected(value) for key, value in result.items()} | raised


def install(commit, folder):
    """Install a commit of this repository into an environment of its own."""
    in_this_repository = ("-c", f"safe.directory={ROOT}", "-C", ROOT)
    if _call(["git", *in_this_repository, "cat-file", "-e", commit]).code != 0:
        missing(f"the released commit {commit[:7]}, which `git fetch --unshallow` brings to a shallow clone,")

    archive, source, environment = folder / "source.tar", folder / "source", folder / "venv"
    git(*in_this_repository, "archive", "--output", archive, commit)
    source.mkdir()
    _expecting(0, _call(["tar", "-xf", archive, "-C", source]))
    _expecting(0, _call([sys.executable, "-m", "venv", "--without-pip", environment]))
    pip = (sys.executable, "-m", "pip", "--python", environment / "bin/python")
    _expecting(0, _call([*pip, "install", "--no-compile", source]))
    return Released(source, environment)
