"""What exits 2 with nothing edited, and what only looks as if it should."""

import json

import pytest

from tests.support import HOSTS, findings, read, report, run, write
from tests.support.inventories import CONTROLLER, KUBELET, inventory, values

OPTIONS = ["hosts.ini", "--release", "2.31", "--write"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["kubelet_max_pod=200"], "Did you mean `kubelet_max_pods`?"),
        ([f"{KUBELET}.registryPullQSP=20"], "Did you mean `registryPullQPS`?"),
        ([f"{KUBELET}.registrypullqps=20"], "spells that `registryPullQPS`"),
        ([f"{CONTROLLER}.kube-api-qp=20"], "kube-api-qps"),
        (["kubelet_max_pods=many"], "whole number"),
        ([f"{KUBELET}.syncFrequency=60"], "Give it a unit"),
        (["kube_network_plugin=calicoo"], "Did you mean `calico`?"),
        (["kube_version=1.19.0"], "kube_version"),
        (["kube_pods_subnet=10.233.0.0/18"], "kube_service_addresses"),
        (["kubelet_status_report_frequency=10m"], "kubespray-migrator tune"),
        (["kubelet_max_pods.a=1"], "Kubespray's defaults has a list or a single value"),
        (["listed.a=1"], "group_vars/k8s_cluster.yml:1 has a list"),
        (["mine={{ mine + 1 }}"], "refer to itself"),
        (["mine={{ a | }}"], "not valid Jinja"),
        (["mine=[1"], "not valid YAML"),
        (["mine="], "has no value"),
        (["mine=a #b"], "for a comment"),
        (["mine=0644"], "as another one"),
        (["etcd_version=3.10"], "as another one"),
        (["node_labels.driver=1.10"], "as another one"),
        (["kube_version=v1.34.1"], "Give `kube_version=1.34.1`."),
        (["ntp_enabled=flase"], "neither true nor false"),
        (["ip=10.0.0.1"], "Give --host"),
        ([f"{KUBELET}.featureGates.Foo=true"], "wrong:\n  `Foo`"),
        (["mine=1", "mine=2"], "more than one value"),
        (["mine.a=1", "mine={}"], "more than one value"),
        (["my-own=1"], "is no name"),
        (["mine..a=1"], "is no name"),
        (["ansible_group_priority=5"], "no ordinary variable"),
        (["mine"], "at least one NAME=VALUE"),
        (["mine=1", "--group", "kube_nodes"], "Did you mean `kube_node`?"),
        (["mine=1", "--group", "w1"], "Did you mean --host?"),
        (["mine=1", "--host", "w9"], "there is no host `w9`"),
        (["mine=1", "--host", "w1", "--host", "cp1"], "one --group or one --host"),
        (["mine=1", "--host", "w1", "--group", "etcd"], "one --group or one --host"),
    ],
)
def test_it_exits_2_with_the_cause(arguments, words):
    inventory("listed: [1]\n")
    before = read(".")
    result = run("set", *arguments, *OPTIONS, code=2)
    assert words in result.stderr
    assert (read("."), result.stdout) == (before, "")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a=b", "a=b"),
        ('"0644"', "0644"),
        ("0.50", 0.5),
        ("no", False),
        ("null", None),
        ("a#b", "a#b"),
        ("[a, {b: 1}]", ["a", {"b": 1}]),
        ("{{ listed }}-x", "{{ listed }}-x"),
        ("|\n  one\n  # two\n", "one\n# two\n"),
        ("!unsafe '{{ .Go }}'", "{{ .Go }}"),
    ],
)
def test_the_value_is_yaml(text, value):
    inventory("listed: [1]\n")
    run("set", f"mine={text}", *OPTIONS)
    assert values("mine")["w1"] == value
    assert report("set", f"mine={text}", *OPTIONS)["changes"] == []


def test_a_fault_that_was_there_before_does_not_stop_another_value():
    inventory("kube_network_plugin: calicoo\nkubelet_max_pod: 1\n")
    assert report("set", "kubelet_max_pods=200", *OPTIONS)["findings"] == []


def test_a_fault_in_what_is_set_stops_it_even_if_it_was_there_before():
    inventory("kubelet_max_pod: 1\nkubelet_max_pods: few\n")
    run("set", "kubelet_max_pod=2", *OPTIONS, code=2)
    run("set", "kubelet_max_pods=many", *OPTIONS, code=2)


def test_one_overlapping_range_is_not_replaced_by_another():
    inventory("kube_pods_subnet: 10.233.0.0/18\n")
    run("set", "kube_pods_subnet=10.233.0.0/19", *OPTIONS, code=2)
    run("set", "kube_pods_subnet=10.233.64.0/18", *OPTIONS)


def test_an_older_required_action_on_the_same_variable_is_repeated():
    inventory(f"{KUBELET}:\n  syncFrequency: 60\n")
    assert findings(report("set", f"{KUBELET}.eventBurst=9", *OPTIONS), "bad-value", "action-required")
    run("set", f"{KUBELET}.eventBurst=9", "hosts.ini", "--release", "2.31", "--check")


def test_values_are_checked_together():
    inventory()
    assert "kube_owner" in run("set", "kube_network_plugin=cilium", *OPTIONS, code=2).stderr
    run("set", "kube_network_plugin=cilium", "kube_owner=root", *OPTIONS)
    assert values("kube_owner")["w1"] == "root"


def test_an_acknowledged_finding_does_not_stop_it():
    inventory(
        {".kubespray-migrator.yml": "version: 1\nacknowledged:\n  - {rule: near-miss, reason: Our role reads it.}\n"}
    )
    run("set", "kubelet_max_pod=200", *OPTIONS)
    assert values("kubelet_max_pod")["w1"] == 200


@pytest.mark.parametrize(
    ("assignment", "rule"),
    [
        ("mine={{ no_such_name }}", "undefined-reference"),
        (f"{KUBELET}.somethingNew=1", "unknown-kubelet-key"),
        ("kubelet_node_config_extra_args.podsPerCore=1", "variable-not-read"),
    ],
)
def test_a_doubt_is_a_warning(assignment, rule):
    inventory()
    entry = report("set", assignment, *OPTIONS)
    assert entry["changes"] and findings(entry, rule, "warning")


def test_a_guarded_reference_is_no_doubt():
    inventory()
    assert report("set", "mine={{ no_such_name | default(kube_version) }}", *OPTIONS)["findings"] == []


def test_an_assumed_release_is_named_as_a_possible_cause():
    inventory()
    assert "Give --release" in run("set", "kube_version=v1.27.5", "hosts.ini", code=2).stderr


def test_one_wrong_result_keeps_the_whole_fleet_as_it_is():
    write(
        ".",
        {"a/hosts.ini": HOSTS, "b/hosts.ini": HOSTS, "b/group_vars/all.yml": "kube_service_addresses: 10.8.0.0/16\n"},
    )
    before = read(".")
    result = run("set", "kube_pods_subnet=10.8.0.0/16", ".", "--release", "2.31", "--write", "--format", "json", code=2)
    assert [error["path"] for error in json.loads(result.stdout)["errors"]] == ["b"]
    assert "would be wrong in b:" in result.stderr and read(".") == before
