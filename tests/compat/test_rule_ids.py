"""The ids of a released version stand in people's scripts and configuration files, so each still names its rule."""

import shutil

import pytest

from tests.bot.world import CONFIG
from tests.compat.versions import PRESENT
from tests.support import HOSTS, write

pytestmark = pytest.mark.compat

UPGRADE = ("upgrade", "legacy", "--from", "2.24", "--to", "2.31")


@pytest.fixture(scope="module")
def old(released):
    return released.json("rules")


def ids(entries):
    return {entry["id"] for entry in entries}


def identities(rules):
    return {(rule["id"], rule["release"], rule["op"]) for rule in rules}


def test_every_rule_keeps_its_id_release_and_operation(old):
    assert identities(old["rules"]) - identities(PRESENT.json("rules")["rules"]) == set()


def test_every_finding_keeps_its_id(old):
    assert ids(old["findings"]) - ids(PRESENT.json("rules")["findings"]) == set()


def test_every_id_can_be_looked_up(old):
    for name in ids(old["rules"] + old["findings"]):
        shown = PRESENT.json("rules", name)
        assert ids(shown["rules"] + shown["findings"]) == {name}


def test_every_id_can_be_acknowledged(old):
    entries = [f"  - {{rule: {name}, reason: Settled.}}\n" for name in ids(old["rules"] + old["findings"])]
    write(".", {CONFIG: "version: 1\nacknowledged:\n" + "".join(entries)})
    write("prod", {"hosts.ini": HOSTS, "group_vars/all.yml": "kubelet_max_pod: 80\n"})
    PRESENT.run("check", "prod", "--release", "2.31", code=0)


@pytest.mark.parametrize("option", ["--only", "--skip"])
def test_every_rule_can_be_selected(released, old, option):
    shutil.copytree(released.fixtures / "legacy", "legacy")
    PRESENT.run(*UPGRADE, *[f"{option}={name}" for name in ids(old["rules"])], code=0)


@pytest.mark.parametrize("option", ["--only", "--skip"])
def test_a_list_with_commas_selects_the_same_rules(released, on_both, old, option):
    def applied_rules(version):
        shutil.copytree(released.fixtures / "legacy", "legacy")
        report = version.json(*UPGRADE, option, "version-prefix-dropped,dashboard-removed")
        applied = {change["rule"] for change in report["inventories"][0]["changes"]}
        return applied & ids(old["rules"])

    before, now = on_both(applied_rules)
    assert before
    assert now == before
