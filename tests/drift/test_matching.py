"""Which node is which host, and when the context is another cluster's."""

import pytest

from tests.drift.stand_in import Api, Node
from tests.support import report, run, write
from tests.support.inventories import inventory


@pytest.fixture
def cluster(connect):
    def cluster(hosts, nodes, variables="", **options):
        first, *others = hosts
        lines = ["[kube_control_plane]", first, "[etcd]", "store", "[kube_node]", *others]
        inventory({"group_vars/all.yml": variables}, hosts="\n".join(lines))
        return connect(Api(*(Node(*text.split()) for text in nodes), **options))

    return cluster


def test_it_names_hosts_that_are_no_nodes_and_nodes_that_are_no_hosts(cluster):
    api = cluster(["a", "b", "new"], ["a", "b", "old"])
    entry = report("drift", ".")
    assert (entry["hosts_without_node"], entry["nodes_without_host"], entry["drift"]) == (["new"], ["old"], [])
    assert {"new", "old"} <= {row["host"] for row in entry["unknown"]}
    assert "Not in the cluster: 1 host\n  new\n\nNot in the inventory: 1 node\n  old\n" in run("drift", ".").stdout
    assert not any("/old/" in path for path in api.requests)


@pytest.mark.parametrize(
    ("hosts", "variables", "nodes"),
    [
        (["A", "B"], "", ["a", "b"]),
        (["A kube_override_hostname=One", "B"], "", ["one", "b"]),
        (["A", "B"], "kube_override_hostname: '{{ inventory_hostname }}.{{ zone }}'\nzone: eu", ["a.eu", "b.eu"]),
        (["A ip=10.0.0.1", "B ip=10.0.0.2"], "kube_override_hostname: ''", ["x 10.0.0.1", "y 10.0.0.2"]),
        (["A ip=10.0.0.1", "B ansible_host=10.0.0.2"], "cloud_provider: aws", ["x 10.0.0.1", "y 10.0.0.2"]),
        (["A", "B ip6=FD00:0::2"], "kube_override_hostname: '{{ ansible_hostname }}'", ["a", "y fd00::2"]),
    ],
)
def test_node_names(cluster, hosts, variables, nodes):
    cluster(hosts, nodes, f"{variables}\nkubelet_max_pods: 9\n")
    entry = report("drift", ".", code=1)
    assert [(row["host"], row["node"]) for row in entry["drift"]] == [
        ("A", nodes[0].split()[0]),
        ("B", nodes[1].split()[0]),
    ]
    assert entry["limit"] == "A,B"


AT_HOME = ["node1 10.1.0.1", "node2 10.1.0.2"]


@pytest.mark.parametrize(
    ("hosts", "variables", "name", "words"),
    [
        (["a ip=10.1.0.1", "b ip=10.1.0.2"], "", "cluster.local", "none of the hosts"),
        (["node1 ip=10.2.0.1", "node2 ip=10.2.0.2"], "", "cluster.local", "node1 is at 10.1.0.1"),
        (["node1 ansible_host=10.2.0.1", "node2"], "", "cluster.local", "other addresses"),
        (["node1", "node2"], "cluster_name: prod", "staging", "kubeadm calls it staging"),
        (["node1", "node2"], "", "staging", "kubeadm calls it staging"),
    ],
)
def test_another_cluster_stops_it_before_any_kubelet_is_asked(cluster, hosts, variables, name, words):
    api = cluster(hosts, AT_HOME, variables, cluster_name=name)
    assert words in run("drift", ".", code=2).stderr
    assert not any("configz" in path for path in api.requests)


def test_one_common_name_among_many_is_another_cluster_unless_the_user_insists(cluster):
    cluster(["cp", "a", "b"], ["cp", "x", "y"])
    assert "only 1 of the 3 hosts" in run("drift", ".", code=2).stderr
    assert report("drift", ".", "--same-cluster")["hosts_without_node"] == ["a", "b"]


@pytest.mark.parametrize(
    ("hosts", "variables"),
    [
        (["node1 ansible_host=203.0.113.1", "node2 ansible_host=192.168.0.2"], ""),
        (["node1 ansible_host=10.9.0.1 ip=10.1.0.1", "node2 access_ip=10.9.0.2 ip=10.1.0.2"], ""),
        (["node1 ip=10.1.0.1", "node2 ip=10.1.0.99"], ""),
        (["node1 ip=10.1.0.1", "node2"], "cluster_name: renamed"),
        (["node1", "node2"], "cluster_name: \"{{ lookup('env', 'NAME') }}\""),
        (["node1 ip6=fd00::1", "node[2:9]"], ""),
    ],
)
def test_the_right_cluster_does_not_stop_it(cluster, hosts, variables):
    cluster(hosts, AT_HOME, variables)
    assert report("drift", ".")["nodes_without_host"] == []


def test_a_name_of_its_own_outweighs_a_management_network(cluster):
    cluster(["node1 ansible_host=10.2.0.1", "node2"], AT_HOME, "cluster_name: prod", cluster_name="prod")
    assert report("drift", ".")["nodes_without_host"] == []
    cluster(["node1 ip=10.2.0.1", "node2"], AT_HOME, "cluster_name: prod", cluster_name="prod")
    run("drift", ".", code=2)


def test_it_takes_one_inventory_with_real_hosts():
    write(".", {f"{name}/hosts.ini": "[kube_control_plane]\na\n[kube_node]\nb\n" for name in ("prod", "test")})
    assert "Name one of these 2: prod, test" in run("drift", ".", code=2).stderr
    write(".", {"cloud/group_vars/k8s_cluster.yml": "kubelet_max_pods: 9\n"})
    assert "lists no hosts" in run("drift", "cloud", code=2).stderr
