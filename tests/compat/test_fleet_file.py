"""A fleet file that a released bot read has the same effect today."""

import re
import subprocess

import pytest

from tests.bot.gitlab_stand_in import GitLabStandIn
from tests.bot.world import NEEDS_27, NEEDS_28, VARS, Repo, inventory, on, recorded
from tests.compat.versions import corrected
from tests.support import program, write

pytestmark = pytest.mark.compat

EVERY_KEY = """\
version: 1
forge: gitlab
url: {url}/
org: platform
topic: kubespray
exclude: ["platform/sandbox-*"]
max_new: 4
tune: yes
to: 2.30
tuning:
  status_report_frequency: 4m
  status_update_frequency: 8s
  concurrent: {{resource_quota: 9}}
  api_qps: 400
  api_burst: 700
  cronjobs: 3000
  profile: large
  kube_version: 1.31.4
base: main
labels: [kubespray]
reviewers: ["@alice"]
draft: True
author: Cluster Bot <bot@example.org>
signoff: true
sign: false
recreate: no
repos:
  - zone/clusters
  - name: platform/batch
    tune: true
    to: "2.27"
    tuning: {{status_report_frequency: 3m}}
    base: production
    labels: [batch]
    reviewers: [bob]
    draft: false
    author: Batch Bot <batch@example.org>
    signoff: false
    sign: true
    signing_key: key
    recreate: true
"""


def add_repository(world, name, variables, release, topics=("kubespray",)):
    """Under exactly this name, since a fleet file names it."""
    repo = Repo(world, name)
    world.create(name, topics=topics)
    repo.git("init", "--quiet", "--initial-branch=main")
    repo.commit(inventory(variables=variables) | recorded(prod=release), is_first=True)
    repo.push("production")
    return repo


def add_fleet(world, outsider):
    return [
        add_repository(world, "platform/batch", NEEDS_27, "2.26"),
        add_repository(world, "platform/clusters", NEEDS_28, "2.27"),
        add_repository(world, "platform/sandbox-1", NEEDS_28, "2.27"),
        add_repository(world, "platform/website", NEEDS_28, "2.27", topics=()),
        add_repository(world, outsider, "cluster_name: outside\n", "2.28", topics=()),
    ]


def tuning_in(text):
    """From a file, or from the lines that a diff adds."""
    return dict(re.findall(r"^\+?((?:kubelet_status|kube_controller)_\w+): (.*)$", text, re.MULTILINE))


def outcomes_in(report):
    found = []
    for repository in report["repositories"]:
        for outcome in repository["outcomes"]:
            summary = {key: outcome[key] for key in ("status", "work", "to", "branch")}
            found.append({"repository": repository["name"], **summary, **tuning_in(outcome.get("diff") or "")})
    return found


def proposals_in(repo):
    found = {}
    for pull in repo.pulls():
        repo.switch(pull.branch)
        commit = repo.git("cat-file", "commit", "HEAD")
        found[pull.branch] = {
            "base": pull.base,
            "labels": pull.labels,
            "reviewers": pull.reviewers,
            "is_draft": pull.is_draft,
            "author": repo.git("log", "-1", "--format=%an <%ae>"),
            "is_signed": "\ngpgsig " in commit,
            "is_signed_off": "\nSigned-off-by: " in commit,
            "tuning": tuning_in((repo.folder / VARS).read_text()),
        }
    return found


@on("github")
def test_the_released_example_has_the_same_effect(released, on_both, world):
    add_fleet(world, "edge/clusters")
    example = released.source / "docs/examples/fleet.yml"

    def outcomes(version):
        # One job, so that max_new defers the same pull request each time.
        return outcomes_in(version.json("bot", "--config", example, "--url", world.front.url, "--jobs", 1, "--dry-run"))

    old, new = on_both(outcomes)
    assert {outcome["repository"] for outcome in old} == {"edge/clusters", "platform/batch", "platform/clusters"}
    assert new == corrected(old)


def test_a_file_with_every_key_has_the_same_effect(on_both, tmp_path_factory, monkeypatch, request):
    def effect(version):
        world = GitLabStandIn(tmp_path_factory.mktemp("forge"))
        request.addfinalizer(world.front.stop)
        monkeypatch.setenv("MIGRATOR_TOKEN", world.token)
        # Should the file's `url` ever be ignored, the bot still stays with the stand-in.
        monkeypatch.setenv("CI_SERVER_URL", f"{world.front.url}/not-from-the-file")
        repos = add_fleet(world, "zone/clusters")
        write("settings", {"fleet.yml": EVERY_KEY.format(url=world.front.url)})
        subprocess.run([program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", "settings/key"], check=True)

        report = version.json("bot", "--config", "settings/fleet.yml", "--jobs", 1)
        return outcomes_in(report), {repo.name: proposals_in(repo) for repo in repos}

    (old_outcomes, old_proposals), (new_outcomes, new_proposals) = on_both(effect)
    assert [outcome["status"] for outcome in old_outcomes] == ["opened"] * 4 + ["deferred"] * 2
    assert new_outcomes == corrected(old_outcomes)
    assert new_proposals == corrected(old_proposals)
