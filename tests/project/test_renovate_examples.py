"""The Renovate recipes in docs/examples work as they stand."""

import json
import re
import shlex
import subprocess
from fnmatch import fnmatchcase

import pytest
import yaml

from tests.project import upstream as repo
from tests.project.upstream import CONFIG, RECORD, REQUIREMENTS, VARIABLES
from tests.support import ROOT, git, program, run, write

EXAMPLES = ROOT / "docs/examples"


def test_the_workflow_passes_actionlint():
    done = subprocess.run([program("actionlint"), EXAMPLES / "renovate-github.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def gate_of(name, base):
    data = yaml.safe_load((EXAMPLES / name).read_text())
    line = data["jobs"]["follow"]["steps"][-1]["run"] if "jobs" in data else next(iter(data.values()))["script"][-1]
    command, *arguments = shlex.split(line.replace("$CI_MERGE_REQUEST_DIFF_BASE_SHA", base))
    assert command == "kubespray-migrator"
    return arguments


@pytest.mark.parametrize("name", ["renovate-github.yml", "renovate-gitlab.yml"])
def test_the_job_fails_until_the_inventory_has_followed(name):
    def job(code):
        git("checkout", "--quiet", "--detach", "main" if "github" in name else "renovate")
        git("merge", "--quiet", "--no-ff", "--no-edit", "renovate")
        run(*gate_of(name, base), code=code)
        git("checkout", "--quiet", "renovate")

    repo.inventory()
    repo.commit({"requirements.yml": REQUIREMENTS.format("v2.27.1")})
    base = git("rev-parse", "HEAD").strip()
    git("checkout", "--quiet", "-b", "renovate")
    repo.commit({"notes.txt": "Nothing of Kubespray's.\n"})
    job(0)
    repo.commit({"requirements.yml": REQUIREMENTS.format("v2.28.1")})
    job(1)
    run("upgrade", "--since", base, "--commit")
    job(0)


def test_the_task_is_allowed_and_all_its_edits_reach_the_commit(upstream):
    [rule] = json.loads((EXAMPLES / "renovate.json").read_text())["packageRules"]
    [allowed] = json.loads((EXAMPLES / "renovate-global.json").read_text())["allowedCommands"]
    [command], filters = rule["postUpgradeTasks"]["commands"], rule["postUpgradeTasks"]["fileFilters"]
    assert re.search(allowed, command)
    repo.inventory()
    write(".", {CONFIG: RECORD.format("2.27")})
    repo.add_submodule(upstream, "v2.27.0")
    # Renovate has made this branch before, and now makes it again from the base.
    git("checkout", "--quiet", "-b", "renovate")
    repo.move_submodule("v2.28.1")
    git("checkout", "--quiet", "main")
    run(*shlex.split(command)[1:])
    edited = set(git("diff", "--name-only").split()) - {"kubespray"}
    assert edited == {CONFIG, VARIABLES}
    assert all(any(fnmatchcase(path, pattern) for pattern in filters) for path in edited)
