"""Two clusters, role by role."""

from itertools import permutations

import pytest

from migrator.review.model import GroupChange
from tests.review.values.sites import ALL, UNSET, clusters, only, rows


def hosts(**groups):
    return "".join(f"[{group}]\n" + "\n".join(names.split(",")) + "\n" for group, names in groups.items())


PROD = hosts(kube_control_plane="pc1,pc2,pc3", etcd="pc1,pc2,pc3", kube_node="pw1,pw2,pg1", gpu="pg1")
STAGING = hosts(kube_control_plane="sc1", etcd="sc1", kube_node="sw1,sw2,sg1", gpu="sg1")
GPU = "group_vars/gpu.yml"


def compared(prod, staging, **options):
    return clusters({"hosts.ini": PROD, **prod}, {"hosts.ini": STAGING, **staging}, **options)


def test_each_role_and_each_shared_group_meets_its_like():
    prod = {"group_vars/kube_control_plane.yml": "a: 1\n", GPU: "kubelet_max_pods: 50\n", ALL: "same: 1\n"}
    found = compared(prod, {GPU: "kubelet_max_pods: 60\n", ALL: "same: 1\nkube_proxy_strict_arp: false\n"})
    assert rows(found) == [("a", ("pc1", "pc2", "pc3"), 1, UNSET), ("kubelet_max_pods", ("pg1",), 50, 60)]
    assert [item.label for item in found.host_sets] == ["kube_control_plane", "gpu"]
    assert (found.groups, found.hosts_added, found.hosts_removed, found.left_out) == ([], [], [], [])


def test_names_and_addresses_are_left_out_and_named():
    def files(name, host, net):
        text = f"""\
cluster_name: {name}.example
ansible_user: {name}
loadbalancer_apiserver: {{address: 10.{net}.0.100, port: 644{net}}}
bucket: backup-{name}.example
disk: "/data/{{{{ inventory_hostname }}}}-0"
peers: "{{{{ groups.etcd | join(',') }}}}"
endpoints: ["https://10.{net}.0.1:2379"]
weights: {{{host}: 1}}
kubeconfig: "{{{{ lookup('file', inventory_dir ~ '/' ~ cluster_name) }}}}"
upstream_dns_servers: [{net}.{net}.{net}.{net}]
"""
        return {ALL: text, f"host_vars/{host}.yml": f"ip: 10.{net}.0.1\n"}

    found = compared(files("prod", "pc1", 1), files("staging", "sc1", 8))
    assert [row[0] for row in rows(found)] == ["loadbalancer_apiserver.port", "upstream_dns_servers"]
    left_out = "ansible_user bucket cluster_name disk endpoints ip loadbalancer_apiserver peers weights"
    assert found.left_out == left_out.split()


def test_a_cluster_that_is_called_after_its_plugin_still_shows_that():
    text = "cluster_name: {0}\nkube_network_plugin: {0}\n"
    found = compared({ALL: text.format("calico")}, {ALL: text.format("cilium")})
    assert only(found, "kube_network_plugin").disruption.id == "network-plugin"


def test_hosts_that_differ_from_their_role_are_shown_from_either_side():
    found = compared({"host_vars/pw1.yml": "a: 1\nb: 1\n"}, {"host_vars/sw2.yml": "b: 1\nc: {d: 1}\n"})
    assert rows(found) == [("a", ("pw1",), 1, UNSET), ("c.d", ("pw1", "pw2"), UNSET, 1)]
    assert only(found, "c").note == "In the other cluster, only on `sw2`."


def test_of_many_values_in_the_other_cluster_the_most_usual_are_shown():
    workers = [f"w{number} slot={min(number, 7)}" for number in range(9)]
    found = compared({}, {"hosts.ini": STAGING.replace("sw2", "\n".join(workers))})
    assert sorted(row[3] for row in rows(found)) == [0, 1, 2, 3, 7]
    assert all("3 more values" in item.note for item in found.differences)


def test_a_group_of_one_cluster_is_named_and_its_hosts_count_as_their_role():
    found = compared({GPU: "a: 1\n"}, {"hosts.ini": hosts(kube_control_plane="c", etcd="c", kube_node="w", lbs="lb")})
    assert found.groups == [GroupChange("gpu", left=("pg1",)), GroupChange("lbs", joined=("lb",))]
    assert rows(found) == [("a", ("pg1",), 1, UNSET)]
    assert "`lb`" in found.notes[0]


def test_etcd_on_hosts_of_its_own_is_compared_by_its_own_variables():
    def files(interval):
        cluster = "kube_proxy_mode: iptables\n"
        return {"group_vars/k8s_cluster.yml": cluster, "group_vars/etcd.yml": f"etcd_heartbeat_interval: {interval}\n"}

    dedicated = hosts(kube_control_plane="c", etcd="e", kube_node="w,g", gpu="g")
    assert rows(compared({**files(100), "hosts.ini": dedicated}, files(200))) == [
        ("etcd_heartbeat_interval", ("e",), 100, 200)
    ]


SHAPES = {
    "stacked": hosts(kube_control_plane="c", etcd="c", kube_node="w"),
    "dedicated": hosts(kube_control_plane="c", etcd="e", kube_node="w"),
    "single": hosts(kube_control_plane="c", etcd="c", kube_node="c"),
}


@pytest.mark.parametrize(("first", "other"), list(permutations(SHAPES, 2)))
def test_how_roles_share_hosts_is_no_difference_but_each_roles_values_are(first, other):
    groups = ("etcd", "kube_control_plane", "kube_node", "k8s_cluster")

    def files(shape, value):
        variables = {f"group_vars/{group}.yml": f"of_{group}: {value}\neach: {group}\n" for group in groups}
        return {"hosts.ini": SHAPES[shape], **variables}

    assert rows(clusters(files(first, 1), files(other, 1))) == []
    found = rows(clusters(files(first, 1), files(other, 2)))
    assert {(name, before, after) for name, _, before, after in found} == {(f"of_{group}", 1, 2) for group in groups}


def test_old_and_new_names_of_groups_are_one_and_releases_bring_their_defaults():
    old = PROD.replace("kube_control_plane", "kube-master").replace("kube_node", "kube-node")
    found = compared(
        {"hosts.ini": old + "[k8s-cluster:children]\nkube-master\nkube-node\n"}, {}, releases=("2.26", "2.27")
    )
    assert found.groups == []
    assert (only(found, "kube_version").before.data, only(found, "kube_version").after.data) == ("v1.30.4", "v1.31.4")
