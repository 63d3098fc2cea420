"""Which findings of `check` are new, and what `diff --check` makes of them."""

import pytest

from tests.review.work_tree import CONFIG, MAIN, OTHER, PIN, PROD, entry, start
from tests.support import HOSTS, report, run, write

TYPO = "kubelet_max_pod: 5\n"
TWICE = "kubelet_max_pods: 1\nkubelet_max_pods: 2\n"
ALL = f"{PROD}/group_vars/all.yml"
REPLACED = {ALL: "node_labels: {a: x, b: x}\n", MAIN: "node_labels: {c: x}\n"}
OLD_GATE = "kube_feature_gates: [PodSecurity=true]\n"


def new_rules(*arguments, code):
    return [item["rule"] for item in entry("--check", *arguments, code=code)["findings"]]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({MAIN: TYPO}, {MAIN: "\n\n" + TYPO}),
        ({MAIN: TYPO}, {MAIN: "", OTHER: TYPO}),
        ({MAIN: TYPO}, {f"{PROD}/hosts.ini": HOSTS.replace("w1", "w1\nw2")}),
        ({MAIN: TYPO, "requirements.yml": PIN.format("v2.30.0")}, {"requirements.yml": PIN.format("v2.31.0")}),
        ({MAIN: TYPO}, {MAIN: "", f"{PROD}/hosts.ini": HOSTS + "[k8s_cluster:vars]\nkubelet_max_pod=5\n"}),
        (
            {f"{PROD}/host_vars/w1.yml": TYPO},
            {f"{PROD}/hosts.ini": HOSTS.replace("w1", "w1\nw2"), f"{PROD}/host_vars/w2.yml": TYPO},
        ),
        ({MAIN: TWICE}, {MAIN: "\n\n" + TWICE}),
        (REPLACED, {ALL: "\n\n" + REPLACED[ALL]}),
        (REPLACED, {MAIN: "node_labels: {a: x, c: x}\n"}),
        ({MAIN: OLD_GATE + "kube_version: 1.34.1\n"}, {MAIN: OLD_GATE + "kube_version: 1.35.1\n"}),
        ({MAIN: OLD_GATE, "requirements.yml": PIN.format("v2.30.0")}, {"requirements.yml": PIN.format("v2.31.0")}),
        ({MAIN: "kube_version: v1.30.4\n", "requirements.yml": None}, {MAIN: "kube_version: v1.31.4\n"}),
    ],
    ids=[
        "line",
        "file",
        "added host",
        "release",
        "form",
        "added host's own file",
        "line in the message",
        "place in the message",
        "partly mended",
        "Kubernetes",
        "the release's Kubernetes",
        "Kubernetes that the assumed release lacks",
    ],
)
def test_an_old_finding_is_not_new(before, after):
    start(before)
    write(".", after)
    assert any(item["level"] != "info" for item in report("check", code=1)["findings"])
    assert [item for item in entry()["findings"] if item["level"] != "info"] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {MAIN: TYPO}),
        ({MAIN: TYPO}, {MAIN: TYPO + "kube_proxy_mod: ipvs\n"}),
        ({MAIN: "dns_mode: one\n"}, {MAIN: "dns_mode: two\n"}),
        (
            {MAIN: "kubelet_config_extra_args: {max-pods: 1}\n"},
            {MAIN: "kubelet_config_extra_args: {max-pods: 1, pod-max-pids: 1}\n"},
        ),
        (REPLACED, {ALL: "node_labels: {a: x, b: x, d: x}\n"}),
        ({f"{PROD}/host_vars/w1.yml": TYPO}, {f"{PROD}/host_vars/cp1.yml": TYPO}),
        ({MAIN: TYPO}, {MAIN: TYPO.replace("5", "6")}),
        ({MAIN: "kube_version: 1.33.1\n"}, {MAIN: "kube_version: 1.33.999\n"}),
        ({f"{PROD}/group_vars/all/a.yam": "a: 1\n"}, {f"{PROD}/group_vars/all/b.yam": "a: 1\n"}),
        ({f"{PROD}/group_vars/kube_nodes.yml": "a: 1\n"}, {f"{PROD}/group_vars/etcds.yml": "a: 1\n"}),
    ],
    ids=[
        "first",
        "variable",
        "value",
        "entry",
        "longer list",
        "second host",
        "value that is not quoted",
        "version",
        "file",
        "group",
    ],
)
def test_the_same_rule_for_something_else_is_new(before, after):
    start(before)
    write(".", after)
    [finding] = entry("--check", code=1)["findings"]
    assert finding in report("check", code=1)["findings"]
    run("diff", "--against", "HEAD", code=0)


def test_an_acknowledged_finding_is_not_new():
    start()
    write(".", {MAIN: TYPO, CONFIG: "version: 1\nacknowledged:\n  - {rule: near-miss, reason: Ours}\n"})
    assert new_rules(code=0) == []


def test_a_disruptive_difference_fails_the_check():
    start()
    write(".", {OTHER: "kube_service_addresses: 10.200.0.0/18\n"})
    assert new_rules(code=1) == []


def test_of_two_clusters_the_other_is_the_newer():
    start({"inventory/edge/hosts.ini": HOSTS, "inventory/edge/group_vars/all.yml": TYPO})
    assert new_rules(PROD, "--with", "inventory/edge", code=1) == ["near-miss"]
    assert new_rules("inventory/edge", "--with", PROD, code=0) == []
    assert "has several" in run("diff", "inventory", "--with", PROD, code=2).stderr
