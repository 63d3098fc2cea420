"""Of hosts with the same values only one is checked at first. That must hide no fault of any."""

import pytest

from tests.support import HOSTS, findings, report, write

NODES = [f"n{number}" for number in range(6)]


def reached(tmp_path, rule, own, shared="", groups="", release="2.31"):
    files = {f"host_vars/{host}.yml": text for host, text in zip(NODES, own, strict=True)}
    hosts = HOSTS + "[kube_node]\n" + "".join(f"{host}\n" for host in NODES) + groups
    write(tmp_path, {"hosts.ini": hosts, "group_vars/all.yml": f"kube_network_plugin: flannel\n{shared}", **files})
    found = findings(report("check", tmp_path, "--release", release, code=None), rule)
    return sorted((host, item["file"].rpartition("/")[2]) for item in found for host in item["hosts"])


@pytest.mark.parametrize(
    ("rule", "line", "good", "bad"),
    [
        ("assertion-fails", "kubelet_max_pods: {}", "100", "900"),
        ("values-conflict", "kubelet_image_gc_low_threshold: {}", "70", "95"),
        ("flag-unavailable", "kubelet_custom_flags: [{}]", "--v=2", "--network-plugin=cni"),
        ("version-pin", "runc_version: {}", "1.3.0", "0.0.1"),
        ("wrong-type", "node_labels: {}", "{a: b}", "[a]"),
    ],
)
def test_each_host_at_fault_is_named_with_its_own_file(tmp_path, rule, line, good, bad):
    own = [line.format(value) for value in (good, good, bad, good, bad, good)]
    assert reached(tmp_path, rule, own) == [("n2", "n2.yml"), ("n4", "n4.yml")]


def test_hosts_differ_by_a_variable_that_the_value_refers_to(tmp_path):
    own = [f"kubelet_max_pods: '{{{{ pods }}}}'\npods: {pods}" for pods in (100, 100, 100, 900, 900, 100)]
    assert reached(tmp_path, "assertion-fails", own) == [("n3", "n3.yml"), ("n4", "n4.yml")]


def test_hosts_differ_by_their_groups(tmp_path):
    groups = "[dense]\nn4\nn5\n[dense:vars]\nkube_network_node_prefix=26\n"
    found = reached(tmp_path, "assertion-fails", ["kubelet_max_pods: 100"] * 6, groups=groups)
    assert [host for host, _ in found] == ["n4", "n5"]


def test_a_condition_finds_the_few_hosts_that_lack_a_variable(tmp_path):
    own = [f"ip: 10.0.0.{number}" for number in range(5)] + [""]
    found = reached(tmp_path, "fallback-ip-ignored", own, shared="fallback_ip: 10.0.1.1")
    assert [host for host, _ in found] == ["cp1", "n5", "w1"]


def test_a_verdict_on_a_version_is_shared_only_by_hosts_that_lack_its_checksum(tmp_path):
    checksums = [f"runc_binary_checksum: sha256:{digit * 64}" for digit in "ab"]
    own = [f"runc_version: 0.0.1\n{line}" for line in (checksums[0], "", checksums[1], "", checksums[0], "")]
    assert reached(tmp_path, "version-pin", own) == [("n1", "n1.yml"), ("n3", "n3.yml"), ("n5", "n5.yml")]
