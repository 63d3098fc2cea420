"""With --bump, each pull request is one release that can be merged and run."""

import json

import pytest

from tests.bot.world import CONFIG, NEEDS_28, VARS, inventory, on, recorded, requirements
from tests.pins.repositories import COMMITS, URL
from tests.support import HOSTS, run

VERSIONS = "kube_version: v1.31.4  # tested in January\nhelm_version: v3.16.4\n"
TWO_CLUSTERS = {
    CONFIG: (
        "version: 1\ninventories:\n"
        '  - path: staging/inventory\n    release: "2.27"\n'
        "  - path: prod/inventory\n    after: staging/inventory\n"
    ),
    "staging/inventory/hosts.ini": HOSTS,
    "staging/inventory/group_vars/k8s_cluster.yml": VERSIONS,
    "staging/Dockerfile": "FROM quay.io/kubespray/kubespray:v2.27.0\n",
    "staging/requirements.txt": "ansible==9.13.0\n",
    "prod/inventory/hosts.ini": HOSTS,
    "prod/inventory/group_vars/k8s_cluster.yml": VERSIONS,
}


def add_submodules(repo, paths, tag, url=URL):
    repo.commit({".gitmodules": "".join(f'[submodule "{path}"]\n\tpath = {path}\n\turl = {url}\n' for path in paths)})
    for path in paths:
        (repo.folder / path).mkdir()
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{COMMITS[tag]},{path}")
    repo.git("commit", "--quiet", f"--message=Kubespray {tag}")
    repo.push("main")


def checked_releases(repo):
    """Of the base, by inventory. `check` must pass, and it takes the release from the pins."""
    repo.switch("main")
    report = json.loads(run("check", repo.folder, "--format", "json").stdout)
    return {item["path"]: item["from"] for item in report["inventories"]}


@on("gitea")
def test_staging_and_then_prod_go_through_three_releases(world):
    repo = world.repository(TWO_CLUSTERS)
    add_submodules(repo, ["prod/kubespray", "staging/kubespray"], "v2.27.0")
    reached = {"staging/inventory": "2.27", "prod/inventory": "2.27"}

    def statuses():
        outcomes = repo.bot("--to", "2.30", "--bump")
        return {item["inventories"][0]: item["status"] for item in outcomes if item["status"] != "branch-deleted"}

    def merge(name, release):
        (pull,) = (pull for pull in repo.open_pulls() if pull.title == f"Upgrade to Kubespray {release} in {name}")
        repo.merge(pull)
        reached[name] = release
        assert checked_releases(repo) == reached

    assert statuses() == {"staging/inventory": "opened", "prod/inventory": "waiting"}
    for release, tag, kubernetes in (
        ("2.28", "2.28.1", "1.32"),
        ("2.29", "2.29.1", "1.33"),
        ("2.30", "2.30.0", "1.34"),
    ):
        assert len(repo.open_pulls()) == 1
        merge("staging/inventory", release)
        assert repo.text("main", "staging/Dockerfile").endswith(f":v{tag}\n")

        assert statuses()["prod/inventory"] == "opened"
        merge("prod/inventory", release)
        assert repo.git("rev-parse", "HEAD:prod/kubespray") == COMMITS[f"v{tag}"]
        for name in reached:
            text = repo.text("main", f"{name}/group_vars/k8s_cluster.yml")
            assert text.startswith(f"kube_version: {kubernetes}.") and "# tested in January" in text
        assert statuses()["prod/inventory"] == ("up-to-date" if release == "2.30" else "waiting")

    assert set(statuses().values()) == {"up-to-date"}
    assert world.front.writes == []
    assert [pull.state for pull in repo.pulls()] == ["merged"] * 6
    assert list(repo.branches()) == ["main"]
    assert repo.text("main", "staging/requirements.txt") != TWO_CLUSTERS["staging/requirements.txt"]


def test_the_commit_is_the_one_that_the_local_command_makes(world):
    repo = world.repository(inventory(variables=VERSIONS) | requirements("2.27"))
    (outcome,) = repo.bot("--to", "2.31", "--bump")
    theirs = repo.last_commit(outcome["branch"], "%T %B")
    repo.switch("main")
    run("upgrade", repo.folder, "--to", "2.28", "--bump", "--commit")
    assert repo.git("log", "-1", "--format=%T %B") == theirs
    assert "--from 2.27 --to 2.28 --bump --format markdown" in repo.pull().body
    assert repo.statuses("--to", "2.31", "--bump") == ["unchanged"]
    assert world.front.writes == []


def test_a_release_that_needs_no_edit_has_its_pull_request_too(world):
    repo = world.repository(inventory() | requirements("2.28"))
    (outcome,) = repo.bot("--to", "2.31", "--bump")
    assert (outcome["status"], outcome["to"]) == ("opened", "2.29")
    assert "version: 2.29.1\n" in repo.text(outcome["branch"], "requirements.yml")
    assert "2.29 needs another ansible-core, `>=2.17.3, <2.18`" in repo.pull().body


def test_the_last_release_may_be_named_by_its_tag(world):
    repo = world.repository(inventory() | requirements("2.28"))
    (outcome,) = repo.bot("--to", "v2.29.0", "--bump")
    assert "version: 2.29.0\n" in repo.text(outcome["branch"], "requirements.yml")
    assert "--to 2.29.0 --bump" in repo.pull().body


def test_kubernetes_can_be_kept(world):
    repo = world.repository(inventory(variables=VERSIONS) | requirements("2.27"))
    (outcome,) = repo.bot("--to", "2.28", "--bump", "--keep-kubernetes")
    assert "kube_version: 1.31.4 " in repo.text(outcome["branch"])


def test_the_tuning_moves_no_pin_and_joins_no_inventories(world):
    repo = world.repository(inventory("prod") | inventory("staging") | requirements("2.28"))
    found = repo.bot("--to", "2.29", "--bump", "--tune")
    assert sorted((item["work"], len(item["inventories"])) for item in found) == [
        ("tune", 1),
        ("tune", 1),
        ("upgrade", 2),
    ]
    for item in found:
        assert ("2.29" in repo.text(item["branch"], "requirements.yml")) == (item["work"] == "upgrade")


def test_a_pin_that_stayed_behind_a_merged_upgrade_follows_it(world):
    files = inventory(variables="kube_version: 1.31.4\n") | recorded(prod="2.28") | requirements("2.27")
    repo = world.repository(files)
    (outcome,) = repo.bot("--to", "2.31", "--bump")
    assert (outcome["status"], outcome["to"]) == ("opened", "2.28")
    repo.switch(outcome["branch"])
    assert repo.git("diff", "--name-only", "HEAD^") == "requirements.yml"
    repo.merge(repo.pull())
    assert repo.bot("--to", "2.31", "--bump")[0]["to"] == "2.29"


def test_a_pin_is_not_moved_over_a_release(world):
    repo = world.repository(inventory() | recorded(prod="2.29") | requirements("2.27"))
    assert repo.statuses("--to", "2.31", "--bump") == ["waiting"]


@pytest.mark.parametrize("record", [{}, recorded(prod="2.27")], ids=["unrecorded", "recorded"])
def test_kubernetes_does_not_rise_twice_for_a_pin_that_cannot_be_moved(world, record):
    repo = world.repository(inventory(variables="kube_version: v1.30.4\n") | record)
    add_submodules(repo, ["kubespray"], "v2.27.0", url="https://git.example.org/forks/kubespray.git")
    (outcome,) = repo.bot("--to", "2.29", "--bump")
    assert "it is a fork" in "".join(outcome["actions"])
    repo.merge(repo.pull())
    assert "kube_version: 1.31." in repo.text("main")

    outcome = repo.bot("--to", "2.29", "--bump")[0]
    assert outcome["status"] == "waiting" and "still says 2.27" in outcome["details"][0]
    (comment,) = repo.comments(repo.pull())
    assert "waiting before it proposes the next release" in comment


def test_an_open_pull_request_gains_the_pins_or_gives_way_to_the_first_release(world):
    repo = world.repository(inventory(variables=NEEDS_28) | requirements("2.27"))
    repo.bot("--to", "2.28")
    assert repo.statuses("--to", "2.28", "--bump") == ["updated"]
    assert "2.28.1" in repo.text(repo.pull().branch, "requirements.yml")

    repo = world.repository(inventory(variables=NEEDS_28) | requirements("2.26"))
    repo.bot("--to", "2.28")
    opened, closed = repo.bot("--to", "2.28", "--bump")
    assert (opened["to"], closed["to"], closed["details"]) == ("2.27", "2.28", [f"replaced by {opened['url']}"])


def test_a_declined_upgrade_over_several_releases_holds_for_each(world):
    repo = world.repository(inventory(variables="enable_dual_stack_networks: false\n") | requirements("2.25"))
    (declined,) = repo.bot("--to", "2.28")
    repo.change(repo.pull(), state="closed")
    (outcome,) = repo.bot("--to", "2.28", "--bump")
    assert (outcome["status"], outcome["url"]) == ("declined", declined["url"])
    assert world.front.writes == []

    assert repo.statuses("--to", "2.28", "--bump", "--recreate") == ["opened"]
    assert repo.statuses("--to", "2.28", "--bump") == ["unchanged"]
    repo.merge(repo.pulls()[-1])
    assert repo.bot("--to", "2.28", "--bump")[0]["status"] == "opened"


def test_kubernetes_does_not_rise_twice_when_only_the_pin_was_taken_back(world):
    repo = world.repository(inventory(variables="kube_version: 1.31.4\n") | requirements("2.28"))
    repo.bot("--to", "2.31", "--bump")
    repo.merge(repo.pull())
    repo.commit(requirements("2.28"))
    (outcome,) = repo.bot("--to", "2.31", "--bump")
    repo.switch(outcome["branch"])
    assert (outcome["to"], repo.git("diff", "--name-only", "HEAD^")) == ("2.29", "requirements.yml")


def test_a_version_that_the_present_release_rejects_is_settled_there_first(world):
    repo = world.repository(inventory(variables="kube_version: 1.31.4\n") | requirements("2.30"))
    (action,) = repo.bot("--to", "2.31", "--bump")[0]["actions"]
    body = repo.pull().body
    assert "on the base branch" in action and "For 2.30, set it to 1.32." in action
    assert "`check` rejects the inventory for 2.30 too" in body and "kube_version=1.33" not in body

    repo.commit({VARS: "kube_version: 1.32.11\n"})
    (outcome,) = repo.bot("--to", "2.31", "--bump")
    assert outcome["actions"] == [] and "kube_version: 1.33." in repo.text(outcome["branch"])


def test_an_image_follows_one_release_at_a_time_and_check_knows_its_tag(world):
    image = {"Dockerfile": "FROM quay.io/kubespray/kubespray:v2.27.0\n"}
    repo = world.repository(inventory(variables="kube_version: 1.31.4\n") | recorded(prod="2.28") | image)
    for tag in ("v2.28.1", "v2.29.1"):
        repo.bot("--to", "2.29", "--bump")
        repo.merge(*repo.open_pulls())
        assert repo.text("main", "Dockerfile").endswith(f":{tag}\n")
        run("check", repo.folder)


def test_an_inventory_whose_upgrade_was_declined_does_not_join_through_the_pin(world):
    repo = world.repository(inventory("prod", NEEDS_28) | inventory("staging", NEEDS_28) | requirements("2.27"))
    repo.bot("--to", "2.28")
    prod, staging = repo.pulls()
    repo.change(prod, state="closed")
    branches = repo.branches()
    assert repo.statuses("--to", "2.28", "--bump") == ["waiting"]
    assert repo.branches() == branches and "a person closed" in "".join(repo.comments(staging))
    assert repo.statuses("--to", "2.28", "--bump", "--recreate") == ["updated"]


def test_what_was_ticked_stays_so_when_the_pin_follows(world):
    repo = world.repository(inventory(variables=NEEDS_28 + "kube_network_plugin: cilium\n") | requirements("2.27"))
    repo.bot("--to", "2.28")
    repo.change(repo.pull(), body=repo.pull().body.replace("- [ ]", "- [x]"))
    repo.merge(repo.pull())
    repo.bot("--to", "2.28", "--bump")
    (item,) = (line for line in repo.pulls()[-1].body.split("\n") if "cilium_remove_old_resources" in line)
    assert item.startswith("- [x]")
