"""`force_valid_group_names`, with the real ansible-inventory as the judge."""

import json

import pytest

from tests.support import HOSTS, findings, listing, read, report, run, write

RELEASE = ("--release", "2.31")
GPU = {
    "hosts.ini": HOSTS + "[gpu-nodes]\nw1\n[gpu-nodes:vars]\ninline=1\n[2nd.rack]\nw1\n",
    "hosts.yml": "kube_control_plane: {hosts: {cp1: }}\netcd: {hosts: {cp1: }}\n"
    "kube_node:\n  children:\n    gpu-nodes: {hosts: {w1: }, vars: {inline: 1}}\n    2nd.rack: {hosts: {w1: }}\n",
}
OLD = """\
k8s-cluster:
  children:
    kube-master:  # three soon
      hosts:
        cp1:
    kube-node:
      hosts:
        w1:
etcd:
  hosts:
    cp1:
"""


def configure(value):
    write(".", {"ansible.cfg": f"[defaults]\nforce_valid_group_names = {value}\n"})


@pytest.mark.parametrize(
    ("value", "name"),
    [("always", "hosts.ini"), ("silently", "hosts.yml"), ("never", "hosts.yml"), ("ignore", "hosts.ini")],
)
def test_the_files_that_ansible_reads(value, name):
    configure(value)
    owners = {"gpu-nodes": "a", "gpu_nodes": "b", "2nd.rack": "c", "_nd_rack": "d"}
    write("inv", {name: GPU[name]} | {f"group_vars/{owner}.yml": f"{key}: 1\n" for owner, key in owners.items()})
    real = listing.host_vars("-i", f"inv/{name}")["w1"]
    unread = findings(report("check", "inv", *RELEASE, code=None), "file-not-read")
    assert {item["variables"][0] for item in unread} == set("abcd") - real.keys()
    assert len(unread) == 2


def test_the_environment_outranks_the_file(monkeypatch):
    configure("never")
    monkeypatch.setenv("ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS", "silently")
    write(
        "inv", {"hosts.ini": GPU["hosts.ini"], "group_vars/gpu_nodes.yml": "kubelet_config_extra_args: {maxPods: 9}\n"}
    )
    run("tune", "inv", *RELEASE, "--write")
    assert {"maxPods", "nodeStatusReportFrequency"} <= listing.host_vars("-i", "inv/hosts.ini")["w1"][
        "kubelet_config_extra_args"
    ].keys()


@pytest.mark.parametrize(
    ("value", "hosts", "cause"),
    [("true", HOSTS, "must be always"), ("always", HOSTS + "gpu-nodes\n[gpu-nodes]\nw2\n", ":13: force_valid")],
    ids=["value", "child"],
)
def test_what_ansible_refuses(value, hosts, cause):
    configure(value)
    write("inv", {"hosts.ini": hosts})
    assert listing.is_refused("-i", "inv/hosts.ini")
    assert cause in run("check", "inv", *RELEASE, code=3).stderr


@pytest.mark.parametrize(("release", "lines"), [("2.15", [1, 3, 6]), ("2.20", [3])])
def test_kubesprays_old_names(release, lines):
    configure("silently")
    write("inv", {"hosts.yml": OLD})
    found = findings(report("check", "inv", "--release", release, code=1), "group-name-forced")
    assert sorted(item["line"] for item in found) == lines


def test_the_rename_finds_the_written_name():
    configure("silently")
    write("inv", {"hosts.yml": OLD, "group_vars/kube_master.yml": "a: 1\n", "group_vars/k8s_cluster.yml": "b: 1\n"})
    before = listing.host_vars("-i", "inv/hosts.yml")
    run("upgrade", "inv", "--from", "2.15", "--to", "2.16", "--write", code=None)
    assert read("inv")["hosts.yml"] == OLD.replace("kube-master", "kube_control_plane")
    after = json.loads(listing.printed("-i", "inv/hosts.yml"))
    assert after["kube_control_plane"]["hosts"] == ["cp1"]
    assert all(before[host].items() <= after["_meta"]["hostvars"][host].items() for host in ("cp1", "w1"))
