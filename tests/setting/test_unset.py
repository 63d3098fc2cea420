import pytest

from tests.support import findings, read, report, run
from tests.support.inventories import (
    CLUSTER_VARS,
    CONTROLLER,
    KUBELET,
    MIXED_HOSTS,
    encrypted,
    inventory,
    places,
    values,
)

PODS = "kubelet_max_pods"
OPTIONS = ["-i", "hosts.ini", "--release", "2.31", "--write"]


def unset(*arguments):
    return report("unset", *arguments, *OPTIONS)


def test_every_definition_goes_and_its_comments_stay():
    files = {"group_vars/all.yml": f"# Why.\n{PODS}: 1\na: 1\n", "host_vars/w1.yml": f"{PODS}: 2  # big\n"}
    inventory({**files, CLUSTER_VARS: f"{PODS}: 3\n"})
    entry = unset(PODS)
    assert values(PODS) == {}
    assert read(".")["group_vars/all.yml"] == "# Why.\na: 1\n" and "# big" in read(".")["host_vars/w1.yml"]
    assert len(findings(entry, "definition-edited")) == 3


@pytest.mark.parametrize(
    ("text", "name", "default"),
    [
        (f"{PODS}: 200", PODS, "110"),
        ("kube_apiserver_ip: 10.233.0.1", "kube_apiserver_ip", "Kubespray computes a default"),
        ("my_own: 1", "my_own", "no default"),
        (f"{KUBELET}: {{maxPods: 9}}", f"{KUBELET}.maxPods", f"110, from {PODS}"),
        (f"{KUBELET}: {{eventBurst: 9}}", f"{KUBELET}.eventBurst", "Kubernetes' default"),
        (f"{CONTROLLER}: {{kube-api-qps: 90}}", f"{CONTROLLER}.kube-api-qps", "20"),
    ],
)
def test_it_shows_the_default_that_then_applies(text, name, default):
    inventory(f"{text}\n")
    assert f"-> unset ({default})" in run("unset", name, *OPTIONS).stderr


@pytest.mark.parametrize("name", [PODS, "node_labels.a"])
@pytest.mark.parametrize("scope", [["--group", "gpu"], ["--host", "gpu1"]])
def test_a_wider_definition_that_would_show_through_stops_it(name, scope):
    inventory(
        {"group_vars/all.yml": f"{PODS}: 1\nnode_labels: {{a: b}}\n", "host_vars/gpu1.yml": f"{PODS}: 2\n"}, MIXED_HOSTS
    )
    before = read(".")
    [refusal] = findings(unset(name, *scope), "cannot-edit")
    assert (refusal["file"], refusal["hosts"]) == ("group_vars/all.yml", ["gpu1"])
    assert "would show through" in refusal["message"] and "--group all" in refusal["action"]
    assert read(".") == before


def test_a_mapping_that_loses_its_last_entry_still_hides_the_wider_one():
    inventory({CLUSTER_VARS: "node_labels: {a: b, c: d}\n", "host_vars/w1.yml": "node_labels:\n  a: x\n"})
    unset("node_labels.a", "--host", "w1")
    assert values("node_labels") == {"cp1": {"a": "b", "c": "d"}, "w1": {}}


def test_an_entry_that_jinja_brings_in_is_refused():
    inventory('base: {a: b}\nnode_labels: "{{ base }}"\n')
    assert places(unset("node_labels.a"), "cannot-edit") == {(CLUSTER_VARS, 2)}


def test_what_cannot_be_seen_is_a_required_action():
    inventory({CLUSTER_VARS: "node_labels: \"{{ lookup('vars', env) }}\"\n", "group_vars/all.yml": encrypted("a: 1\n")})
    assert places(unset("node_labels.a"), "value-unknown", "action-required") == {(CLUSTER_VARS, 1)}
    assert places(unset(PODS), "locked-file", "action-required") == {("group_vars/all.yml", 1)}


def test_a_variable_that_another_needs_stays():
    inventory(f'pods: 100\n{PODS}: "{{{{ pods }}}}"\n')
    assert f"{CLUSTER_VARS}:2: `{PODS}` needs `pods`" in run("unset", "pods", *OPTIONS, code=2).stderr
    inventory(f'pods: 100\n{PODS}: "{{{{ pods | default(50) }}}}"\n')
    assert places(unset("pods"), "side-effect") == {(CLUSTER_VARS, 1)}


@pytest.mark.parametrize(
    ("name", "meant"), [("kubelet_max_pod", PODS), (f"{KUBELET}.eventburst", f"{KUBELET}.eventBurst")]
)
def test_a_slip_in_the_name_is_an_error(name, meant):
    inventory(f"{PODS}: 1\n{KUBELET}: {{eventBurst: 1}}\n")
    assert f"Did you mean `{meant}`?" in run("unset", name, *OPTIONS, code=2).stderr
    unset(meant)
    assert "no host in scope has it" in run("unset", meant, *OPTIONS).stderr
