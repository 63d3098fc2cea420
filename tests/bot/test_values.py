"""--set, and `set` in a fleet file."""

import pytest

from migrator.bot.fleet_file import read_fleet
from migrator.errors import UsageError
from tests.bot.world import VARS, every_forge, inventory, requirements, sharing
from tests.support import HOSTS, run, write
from tests.support.ansible import host_vars

PODS, DNS = "kubelet_max_pods=200", "upstream_dns_servers=[10.0.0.2]"
TWO = inventory("prod") | inventory("staging") | requirements("2.30")


@every_forge
def test_a_pull_request_is_open_until_each_cluster_has_the_value(world):
    repo = world.repository(TWO)
    outcomes = repo.bot("--set", PODS)
    assert [(item["work"], item["status"]) for item in outcomes] == [("set", "opened")] * 2
    assert outcomes[0]["branch"] == "kubespray-migrator/set-kubelet-max-pods-f914f3/inventory-prod-4be20e"
    prod, staging = repo.pulls()
    assert prod.title == "Set kubelet_max_pods in inventory/prod"
    assert f"kubespray-migrator set {PODS} inventory/prod --format markdown" in prod.body

    repo.merge(staging)
    assert repo.statuses("--set", PODS) == ["unchanged", "up-to-date", "branch-deleted"]
    repo.commit({VARS: "kubelet_max_pods: 200\n"})
    assert repo.statuses("--set", PODS) == ["up-to-date", "up-to-date", "closed"]
    repo.commit({"inventory/prod/host_vars/w1.yml": "kubelet_max_pods: 50  # small\n"})
    assert repo.statuses("--set", PODS) == ["opened", "up-to-date"]
    assert repo.text(prod.branch, "inventory/prod/host_vars/w1.yml") == "kubelet_max_pods: 200  # small\n"


def test_the_commit_is_the_one_that_the_local_command_makes(world):
    repo = world.repository(inventory() | requirements("2.30"))
    (outcome,) = repo.bot("--set", PODS, "--set", DNS)
    theirs = repo.last_commit(outcome["branch"], "%T %B")
    repo.switch("main")
    run("set", PODS, DNS, repo.folder, "--commit")
    assert repo.git("log", "-1", "--format=%T %B") == theirs


def test_another_value_or_one_more_name_updates_it_and_other_names_leave_it_alone(world):
    repo = world.repository()
    repo.bot("--set", DNS)
    assert repo.statuses("--set", "upstream_dns_servers=[10.0.0.3]") == ["updated"]
    assert repo.statuses("--set", PODS, "--set", DNS) == ["updated"]
    assert repo.statuses("--set", "dns_memory_limit=400Mi") == ["opened"]
    assert repo.statuses("--tune") == ["opened"]
    assert len(repo.open_pulls()) == 3


def test_declining_one_name_says_nothing_about_another(world):
    repo = world.repository()
    repo.bot("--set", PODS)
    repo.change(repo.pull(), state="closed")
    assert repo.statuses("--set", "kubelet_max_pods=150") + repo.statuses("--set", DNS) == ["declined", "opened"]


def test_a_value_that_check_rejects_opens_nothing(world):
    repo = world.repository(TWO)
    outcomes = repo.bot("--set", "kubelet_max_pods=lots", code=3)
    assert {item["status"] for item in outcomes} == {"failed"}
    assert "nothing was edited" in outcomes[0]["details"][0] and repo.pulls() == []


def test_an_inventory_that_is_not_chosen_keeps_its_value_though_it_shares_the_file(world):
    repo = world.repository(inventory() | sharing("edge", "prod") | {"inventory/edge/host_vars/w1.yml": "a: 1\n"})
    (outcome,) = repo.bot("--set", PODS, "--inventory", "edge")
    repo.switch(outcome["branch"])
    for name, wanted in (("edge", 200), ("prod", None)):
        assert host_vars(repo.folder / f"inventory/{name}/hosts.ini")["w1"].get("kubelet_max_pods") == wanted


def test_a_hosts_file_that_is_not_chosen_keeps_its_value(world):
    hosts = {"inventory/staging.ini": HOSTS, "inventory/prod.ini": HOSTS.replace("1", "2")}
    repo = world.repository(hosts | {"inventory/group_vars/k8s_cluster.yml": "a: 1\n"})
    (outcome,) = repo.bot("--set", PODS, "--inventory", "staging.ini")
    repo.switch(outcome["branch"])
    assert host_vars(repo.folder / "inventory/staging.ini")["w1"]["kubelet_max_pods"] == 200
    assert "kubelet_max_pods" not in host_vars(repo.folder / "inventory/prod.ini")["w2"]


def test_a_name_that_an_upgrade_has_retired_is_not_put_back(world):
    repo = world.repository(inventory() | requirements("2.28"))
    (outcome,) = repo.bot("--set", "kube_master_cpu_reserved=300m", code=3)
    assert "2.28 does not read `kube_master_cpu_reserved`" in outcome["details"][0] and repo.pulls() == []


@pytest.mark.parametrize("name", ["vsphere_password", "mine.password"])
def test_a_secret_is_only_in_the_file(world, name):
    repo = world.repository()
    options = "--repo", repo.name, "--set", f"{name}=hunter2-x9", "--verbose"
    printed = [*world.run(*options, "--dry-run", "--format", "json")[1:], *world.run(*options)[1:]]
    pull = repo.pull()
    assert "hunter2" not in "".join([*printed, pull.title, pull.body, repo.last_commit(pull.branch)])
    assert "hunter2-x9" in repo.git("show", "--format=")


def values(text, repo=None):
    write(".", {"fleet.yml": f"version: 1\n{text}"})
    fleet = read_fleet("fleet.yml")
    return {str(item.name): item.value for item in (fleet.repos[repo] if repo else fleet.policy).assignments}


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("200", 200),
        ('"200"', "200"),
        ("true  # on", True),
        ("null", None),
        ('""', ""),
        ("Zürich", "Zürich"),
        ('"{{ other }}"', "{{ other }}"),
        ("[a, 1]", ["a", 1]),
        ("\n    # first\n    - a\n    - b: 1", ["a", {"b": 1}]),
        ("|\n    two\n    lines", "two\nlines\n"),
    ],
)
def test_a_fleet_files_values_keep_their_types(written, value):
    found = values(f"set:\n  mine.key: {written}\n")
    assert found == {"mine.key": value} and type(found["mine.key"]) is type(value)


def test_a_fleet_file_may_list_assignments_and_make_exceptions():
    text = "set: [a=1, b=x]\nrepos:\n  - {name: o/more, set: {b: y, c: 3}}\n  - {name: o/none, set: {}}\n"
    assert values(text) == {"a": 1, "b": "x"}
    assert values(text, "o/more") == {"a": 1, "b": "y", "c": 3}
    assert values(text, "o/none") == {}


@pytest.mark.parametrize(
    ("entry", "cause"),
    [("b:", "has no value"), ("kube_version: 1.30", "as another one"), ("b c: 1", "no name of a variable")],
)
def test_a_mistake_in_a_fleet_file_has_its_line(entry, cause):
    with pytest.raises(UsageError, match=f"fleet.yml:4: .*{cause}"):
        values(f"set:\n  a: 1\n  {entry}\n")


def test_the_fleet_file_sets_a_value(world):
    repo = world.repository(TWO)
    write(".", {"fleet.yml": "version: 1\nset: {kubelet_max_pods: 200}\ninventories: [prod]\n"})
    (outcome,) = repo.bot("--config", "fleet.yml")
    assert "kubelet_max_pods: 200\n" in repo.text(outcome["branch"])
