"""A pin that has moved ahead of the inventory."""

import pytest

from tests.bot.world import CONFIG, NEEDS_27, NEEDS_28, VARS, every_forge, inventory, on, recorded, requirements
from tests.support import HOSTS, run

OLD_VERSION = "kube_version: v1.31.4\n"
CILIUM = "kube_network_plugin: cilium\n"


def assert_passes_check(repo):
    repo.switch("main")
    run("check", repo.folder)


@pytest.mark.parametrize("record", [{}, recorded(prod="2.27"), recorded(prod="2.28")], ids=["none", "left", "moved"])
@pytest.mark.parametrize("bump", [[], ["--bump"]], ids=["plain", "bump"])
def test_the_edits_come_with_the_actions_of_their_release(world, record, bump):
    repo = world.repository(inventory(variables=OLD_VERSION + CILIUM) | requirements("2.28") | record)
    (outcome,) = repo.bot("--to", "2.28", *bump)
    assert (outcome["status"], outcome["to"]) == ("opened", "2.28")
    assert "kube_version: 1.31.4\n" in repo.text(outcome["branch"])
    assert repo.text(outcome["branch"], "requirements.yml") == requirements("2.28")["requirements.yml"]
    body = repo.pull().body
    assert "This catches `inventory/prod` up" in body and "cilium_remove_old_resources" in body
    assert body.startswith("```release-note\naction required: ")
    assert repo.statuses("--to", "2.28", *bump) == ["unchanged"]


@every_forge
def test_several_releases_are_one_pull_request_with_a_commit_each(world):
    files = inventory(variables=NEEDS_27 + NEEDS_28) | recorded(prod="2.26") | requirements("2.29")
    repo = world.repository(files)
    (outcome,) = repo.bot("--to", "2.31", "--bump")
    assert outcome["to"] == "2.29"
    repo.switch(outcome["branch"])
    subjects = repo.git("log", "-3", "--format=%s").split("\n")
    assert subjects == [f"Upgrade to Kubespray {release} in inventory/prod" for release in ("2.29", "2.28", "2.27")]
    assert "If the cluster has not run 2.27, 2.28 yet" in repo.pull().body
    assert "from a checkout of Kubespray v2.29.0" in repo.pull().body
    assert "ansible-galaxy" not in repo.git("log", "-2", "--format=%B", "HEAD^")  # it would fetch 2.29 too early

    repo.commit({"README.md": "Our clusters.\n"})
    assert repo.statuses("--to", "2.31", "--bump") == ["unchanged"]
    assert world.front.writes == []
    repo.merge(repo.pull())
    assert_passes_check(repo)
    assert repo.bot("--to", "2.31", "--bump")[0]["to"] == "2.30"


def test_the_pin_counts_even_beyond_the_goal_and_with_nothing_to_edit(world):
    repo = world.repository(inventory() | recorded(prod="2.29") | requirements("2.30"))
    assert repo.bot("--to", "2.29")[0]["to"] == "2.30"
    repo.merge(repo.pull())
    assert_passes_check(repo)


def test_an_image_counts_unless_it_may_be_another_inventorys(world):
    image = {"Dockerfile": "FROM quay.io/kubespray/kubespray:v2.29.0\n"}
    repo = world.repository(inventory(variables=NEEDS_28) | recorded(prod="2.27") | image)
    assert repo.bot("--to", "2.31", "--dry-run")[0]["to"] == "2.29"
    repo.commit(inventory("lab") | recorded(prod="2.27", lab="2.29"))
    assert repo.bot("--to", "2.31", "--dry-run", "--inventory", "prod")[0]["to"] == "2.28"


@on("gitea")
def test_a_pin_that_moves_before_the_merge_keeps_the_pull_request(world):
    repo = world.repository(inventory(variables=NEEDS_27 + NEEDS_28) | requirements("2.26"))
    repo.bot("--to", "2.28")
    repo.commit(requirements("2.27"))
    (outcome,) = repo.bot("--to", "2.28")
    assert (outcome["status"], outcome["to"]) == ("updated", "2.27")
    repo.merge(repo.pull())
    assert repo.statuses("--to", "2.28") == ["opened", "branch-deleted"]


def test_edits_that_leave_no_sign_are_not_discarded(world):
    repo = world.repository(inventory(variables="container_manager: crio\n") | requirements("2.26"))
    repo.bot("--to", "2.27")
    assert "crio_default_runtime" in repo.text(repo.pull().branch)
    repo.commit(requirements("2.27"))
    (outcome,) = repo.bot("--to", "2.28")
    assert (outcome["status"], outcome["to"], outcome["actions"]) == ("waiting", "2.27", [])
    assert "requirements.yml already says 2.27" in "".join(repo.comments(repo.pull()))


def test_an_old_default_is_not_kept_in_silence(world):
    repo = world.repository(
        inventory(variables="container_manager: crio\n") | recorded(prod="2.26") | requirements("2.27")
    )
    (outcome,) = repo.bot("--to", "2.27")
    (doubt,) = (action for action in outcome["actions"] if "keeps the default that `crio_default_runtime`" in action)
    assert f"{VARS}:" in doubt and "If the cluster has run 2.27 already" in doubt


def test_old_group_names_are_renamed(world):
    hosts = HOSTS.replace("kube_control_plane", "kube-master").replace("kube_node", "kube-node")
    repo = world.repository(inventory() | {"inventory/prod/hosts.ini": hosts} | requirements("2.27"))
    (outcome,) = repo.bot("--to", "2.27")
    assert outcome["status"] == "opened"
    assert repo.text(outcome["branch"], "inventory/prod/hosts.ini") == HOSTS
    assert "container_manager" not in repo.text(outcome["branch"])


def test_nothing_is_claimed_about_where_an_unrecorded_pin_stood(world):
    repo = world.repository(inventory(variables=NEEDS_28) | requirements("2.29"))
    repo.bot("--to", "2.29")
    body = repo.pull().body
    assert "taken to be written for 2.27" in body and "has not run 2.28 yet" in body and "The pin went" not in body


@pytest.mark.parametrize(
    "files",
    [
        inventory(variables=NEEDS_27) | requirements("2.30"),
        inventory(variables=NEEDS_27 + "kube_version: 1.32.5\n") | requirements("2.28"),
        inventory(variables=NEEDS_27 + "kube_version: 1.31.4\n") | requirements("2.28"),
        inventory(variables="kube_version: v1.34.3\n") | requirements("2.31"),
        inventory(variables="helm_version: v3.18.4\n") | requirements("2.31") | recorded(prod="2.31"),
        inventory(variables=NEEDS_27) | requirements("2.27") | recorded(prod="2.27"),
        inventory(variables=OLD_VERSION)
        | requirements("2.28")
        | {CONFIG: "version: 1\nacknowledged: [{rule: outdated-format, reason: Our fork.}]\n"},
    ],
    ids=[
        "long ago",
        "a later Kubernetes",
        "a later form",
        "a stray v",
        "a stray v and a record",
        "recorded",
        "acknowledged",
    ],
)
def test_a_forgotten_line_starts_no_upgrade(world, files):
    repo = world.repository(files)
    assert repo.bot("--to", "2.27")[0]["to"] is None
    assert repo.pulls() == []


@pytest.mark.parametrize("work", [["--tune"], ["--set", "cluster_name=example.org"]])
def test_other_work_names_a_pin_that_is_ahead(world, work):
    repo = world.repository(inventory() | recorded(prod="2.27") | requirements("2.28"))
    (outcome,) = repo.bot(*work)
    (action,) = outcome["actions"]
    assert outcome["status"] != "up-to-date" and "but requirements.yml says 2.28" in action
