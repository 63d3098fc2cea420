"""Guards that correct editors and ordinary inventories never reach. Each test fails if its guard is taken out."""

import json
import os

import pytest

from migrator.editing import ini_editor
from migrator.plan import file_edits
from tests.support import HOSTS, findings, read, run, write
from tests.support.inventories import CLUSTER_VARS, MIXED_HOSTS, inventory, upgrade, values

UPGRADE = ("upgrade", "--from", "2.27", "--to", "2.28", "--write")


def spoil(monkeypatch, module, editor, old, new):
    """Make an editor also replace some text that it was not asked to."""
    edit = getattr(module, editor)
    monkeypatch.setattr(module, editor, lambda *arguments: edit(*arguments).replace(old, new))


@pytest.mark.parametrize(
    ("path", "options"),
    [("host_vars/w1.yml", []), ("extra.yml", ["-e", "@extra.yml"])],
    ids=["host_vars", "extra-vars"],
)
def test_a_stray_edit_outside_group_vars_stops_the_run(monkeypatch, path, options):
    spoil(monkeypatch, file_edits, "edit_yaml", "rack: north", "rack: south")
    inventory({path: "helm_version: v3.16.4\nrack: north\n"})
    before = read(".")
    result = run(*UPGRADE, "-i", "hosts.ini", *options, code=3)
    assert "rack would not get the intended value" in result.stderr
    assert read(".") == before


@pytest.mark.parametrize("workers", ["w1\n", "w1\nw2\nw3\n"], ids=["lost", "gained"])
def test_a_host_that_is_lost_or_gained_stops_the_run(monkeypatch, workers):
    spoil(monkeypatch, ini_editor, "edit_ini", "w1\nw2\n", workers)
    inventory(hosts=HOSTS.replace("w1\n", "w1\nw2\n") + "[all:vars]\nhelm_version=v3.16.4\n")
    before = read(".")
    result = run(*UPGRADE, "-i", "hosts.ini", code=3)
    assert "the set of hosts would change" in result.stderr
    assert read(".") == before


def test_a_change_that_is_refused_halfway_leaves_none_of_its_edits():
    # The new variable can be written, but the old one arrives through a merge key and cannot be removed.
    inventory("shared: &shared\n  etcd_kubeadm_enabled: true\n<<: *shared\n")
    before = read(".")
    result = upgrade("2.18", "2.19", "--only", "etcd-kubeadm-switch-replaced")
    [refusal] = findings(result, "cannot-edit")
    assert "etcd_kubeadm_enabled" in refusal["variables"]
    assert read(".") == before


def test_a_value_for_one_host_stays_out_of_host_vars_that_another_shares():
    # kube_node outranks kube_control_plane, so only its own variables can give `both` the control plane's value.
    files = {
        CLUSTER_VARS: "kube_master_memory_reserved: 3Gi\n",
        "group_vars/kube_node.yml": "kube_memory_reserved: 1Gi\n",
        "host_vars/both.yml": "rack: north\n",
    }
    inventory(files, MIXED_HOSTS)
    os.symlink("both.yml", "host_vars/w1.yml")
    refusals = findings(upgrade("2.26", "2.27"), "cannot-edit")
    assert any("kube_master_memory_reserved" in refusal["variables"] for refusal in refusals)
    assert values("kube_memory_reserved", "2.27")["w1"] == "1Gi"
    assert read(".")["host_vars/both.yml"] == "rack: north\n"


@pytest.mark.parametrize("settled_by", ["east", "west"])
def test_a_finding_in_a_shared_file_stays_open_for_the_inventory_that_has_not_acknowledged_it(settled_by):
    write(".", {"east/hosts.ini": HOSTS, "west/hosts.ini": HOSTS, f"east/{CLUSTER_VARS}": "kubelet_max_pod: 60\n"})
    os.symlink("../east/group_vars", "west/group_vars")
    [other] = {"east", "west"} - {settled_by}
    config = f"""\
version: 1
inventories:
  - {{path: {settled_by}, release: "2.31", acknowledged: [{{rule: near-miss, reason: Our own role reads it.}}]}}
  - {{path: {other}, release: "2.31"}}
"""
    write(".", {".kubespray-migrator.yml": config})
    output = json.loads(run("check", "--format", "json", code=1).stdout)
    entries = {entry["path"]: entry for entry in output["inventories"]}
    assert len(findings(entries[other], "near-miss")) == 1
    assert entries[other]["acknowledged"] == []
