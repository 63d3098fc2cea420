"""The files in docs/examples work as they stand."""

import os
import re
import subprocess
import sys

import pytest
import yaml

from migrator.bot.fleet_file import read_fleet
from migrator.bot.outcomes import Status
from migrator.catalog.release import latest
from migrator.catalog.tuning import Tuning
from migrator.cli.bot import bot
from tests.bot.world import fresh_name, inventory, recorded
from tests.support import ROOT, program, write

EXAMPLES = ROOT / "docs/examples"


def test_the_workflow_passes_actionlint():
    done = subprocess.run([program("actionlint"), EXAMPLES / "github-actions.yml"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def script_of(name):
    data = yaml.safe_load((EXAMPLES / name).read_text())
    if "jobs" in data:
        return "\n".join(step["run"] for step in data["jobs"]["bot"]["steps"])
    if "spec" in data:
        return data["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"][0]["command"][-1]
    return "\n".join(data["kubespray-migrator"]["script"])


@pytest.mark.parametrize(
    ("world", "name", "variables"),
    [
        ("github", "github-actions.yml", "GITHUB_SERVER_URL={} SHARD=1/1 GITHUB_STEP_SUMMARY=summary.md"),
        ("gitlab", "gitlab-ci.yml", "CI_SERVER_URL={} CI_NODE_INDEX=1 CI_NODE_TOTAL=1"),
        ("gitea", "cronjob.yml", "FORGE_URL={} JOB_COMPLETION_INDEX=0 SHARDS=1"),
    ],
    indirect=["world"],
    ids=["github", "gitlab", "gitea"],
)
def test_each_jobs_script_opens_a_pull_request(world, tmp_path, name, variables):
    org = fresh_name("platform")
    repo = world.repository(inventory() | recorded(prod=latest()), org, topics=["kubespray"])
    programs = {"pip": "true", "pipx": "true", "kubespray-migrator": f'exec "{sys.executable}" -m migrator "$@"'}
    for path in write(tmp_path / "bin", {key: f"#!/bin/sh\n{line}\n" for key, line in programs.items()}).iterdir():
        path.chmod(0o755)
    environment = {**os.environ, "HOME": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    environment |= dict(item.split("=") for item in variables.format(world.front.url).split())
    subprocess.run(
        ["sh", "-ec", script_of(name).replace("--org platform", f"--org {org}")], env=environment, check=True
    )
    assert repo.pull().state == "open"


def test_the_fleet_file_is_read_as_its_comments_say():
    fleet = read_fleet(str(EXAMPLES / "fleet.yml"))
    batch = fleet.repos["platform/batch"]
    assert fleet.repos["edge/clusters"] == fleet.policy
    assert (str(batch.to), batch.signoff, batch.tuning.profile, batch.tuning.cronjobs) == ("2.29", True, "auto", 3000)


def test_the_manual_names_every_option_and_outcome():
    words = set(re.findall(r"[\w-]+", (ROOT / "docs/bot-reference.md").read_text()))
    tuning = set(Tuning.__struct_fields__)
    assert {option.opts[0] for option in bot.params if option.name not in tuning} <= words
    assert {status.value for status in Status} <= words
