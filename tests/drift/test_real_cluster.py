"""Against a real API server, two real kubelets and the static pods that real kubeadm writes."""

import os
import shutil
from pathlib import Path

import pytest
import yaml

from migrator.catalog.running_values import running_values
from tests.support import FIXTURES, report, run, write
from tests.support.cluster import running_cluster
from tests.support.inventories import CONTROLLER, KUBELET, mappings

HOSTS = """\
[kube_control_plane]
CP-1 ip=192.0.2.1

[etcd]
CP-1
etcd-1

[kube_node]
worker-01 ip=192.0.2.2

[k8s_cluster:children]
kube_control_plane
kube_node
"""
# Each is shown otherwise than it is written, or not at all.
AWKWARD = {
    "imageMinimumGCAge": "1.5m",
    "kubeReserved": {"cpu": "0.1", "memory": "2048Ki"},
    "readOnlyPort": 0,
    "protectKernelDefaults": False,
    "eventRecordQPS": 0,
    "featureGates": {"GracefulNodeShutdown": False},
}
_IN_USE = ("address", "port", "volumePluginDir", "nodeStatusUpdateFrequency", "imageMinimumGCAge")
ZEROS = {
    name: "0s" if str(defaults[0])[0].isdigit() and str(defaults[0])[-1] in "smh" else type(defaults[0])()
    for name, defaults in running_values().zero_stands_for.items()
    if "." not in name and name not in _IN_USE
}
READER = [
    "clusterrole nodes --verb=list --resource=nodes",
    "clusterrolebinding nodes --clusterrole=nodes --user=reader",
    "role reader -n kube-system --verb=get,list --resource=pods,configmaps",
    "rolebinding reader -n kube-system --role=reader --user=reader",
    "role reader -n kube-node-lease --verb=list --resource=leases",
    "rolebinding reader -n kube-node-lease --role=reader --user=reader",
]


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """CP-1 runs with the tuned inventory's values, as Ansible resolves them, and worker-01 with those from before."""
    before, tuned = (tmp_path_factory.mktemp(name) / "prod" for name in ("before", "tuned"))
    shutil.copytree(FIXTURES / "prod", before, ignore=shutil.ignore_patterns("host_vars"))
    variables = {
        "cluster_name": "prod.example.org",
        "kubelet_event_record_qps": 0,
        KUBELET: {**AWKWARD, **ZEROS},
        CONTROLLER: {"leader_elect_retry_period": "3s"},
    }
    write(before, {"hosts.ini": HOSTS, "group_vars/k8s_cluster/k8s-cluster.yml": yaml.safe_dump(variables)})
    shutil.copytree(before, tuned)
    run("tune", tuned, "--release", "2.31", "--concurrent", "cron-job=20", "--write")
    kubelets = {
        "CP-1": mappings(KUBELET, source=tuned / "hosts.ini")["CP-1"],
        "worker-01": mappings(KUBELET, source=before / "hosts.ini")["worker-01"],
    }
    flags = mappings(CONTROLLER, source=tuned / "hosts.ini")["CP-1"]
    configuration = {
        "clusterName": "prod.example.org",
        "controllerManager": {"extraArgs": [{"name": name, "value": str(value)} for name, value in flags.items()]},
    }
    with running_cluster(kubelets, configuration, users=["reader", "nobody"]) as cluster:
        for words in READER:
            cluster.kubectl("create", *words.split())
        yield cluster, before, tuned


@pytest.fixture
def cluster(world, monkeypatch):
    cluster, before, tuned = world
    monkeypatch.setenv("PATH", str(cluster.programs), prepend=os.pathsep)
    monkeypatch.setenv("KUBECONFIG", str(cluster.kubeconfig))
    shutil.copytree(before, "before")
    shutil.copytree(tuned, "tuned")
    return cluster


def drift(inventory, *options, code=1):
    return report("drift", inventory, "--release", "2.31", *options, code=code)


def rows(entry):
    return [(row["host"], row["component"], row["name"], row["expected"], row["actual"]) for row in entry["drift"]]


def test_it_names_exactly_the_untuned_kubelet(cluster):
    entry = drift("tuned", "--save-snapshot", "snapshot.json")
    assert rows(entry) == [("worker-01", "kubelet", "nodeStatusReportFrequency", "5m", "10s")]
    assert (entry["limit"], entry["matching"], entry["unknown"]) == ("worker-01", ["CP-1"], [])
    assert drift("tuned", "--snapshot", "snapshot.json") == entry
    assert "tls.key" not in Path("snapshot.json").read_text()


def test_it_names_the_same_for_a_user_without_proxy_rights(cluster):
    entry = drift("tuned", "--context", "reader")
    assert rows(entry) == [("worker-01", "kubelet", "nodeStatusReportFrequency", "5m", "about 10s")]
    assert entry["limit"] == "worker-01"
    assert "2 nodes was judged by heartbeats" in entry["notes"][0]
    assert {(row["host"], row["component"]) for row in entry["unknown"]} == {
        ("CP-1", "kubelet"),
        ("worker-01", "kubelet"),
    }


def test_it_names_what_an_undo_has_not_reached(cluster):
    found = rows(drift("before"))
    assert ("CP-1", "kubelet", "nodeStatusReportFrequency", "10s", "5m0s") in found
    assert ("CP-1", "kube-controller-manager", "concurrent-cron-job-syncs", "5", "20") in found
    assert {row[0] for row in found} == {"CP-1"}


def test_it_compares_the_versions_of_kubelets_and_pods(cluster):
    write("tuned", {"host_vars/CP-1.yml": "kube_version: 1.35.1\n"})
    components = [row[1] for row in rows(drift("tuned")) if row[2] == "version" and row[4].startswith("1.34.")]
    assert components == ["kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler"]


def test_it_stops_for_another_cluster_with_the_same_node_names(cluster):
    write("tuned", {"hosts.ini": HOSTS.replace("192.0.2.", "198.51.100.")})
    assert "cp-1 is at 192.0.2.1" in run("drift", "tuned", code=2).stderr


def test_without_the_right_to_list_nodes_it_fails(cluster):
    assert "the right to list nodes" in run("drift", "tuned", "--context", "nobody", code=3).stderr
