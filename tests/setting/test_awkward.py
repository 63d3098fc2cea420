"""`set` and `unset` where files are awkward, hosts cannot be seen, or something outside the inventory wins."""

import os

import pytest

from tests.support import FIXTURES, HOSTS, findings, read, report, run, write
from tests.support.ansible import host_vars
from tests.support.inventories import CLUSTER_VARS, KUBELET, MIXED_HOSTS, inventory, places, values

PODS = "kubelet_max_pods"
OPTIONS = ["--release", "2.31", "--write"]
FORMS = sorted(path for path in (FIXTURES / "yaml-forms").iterdir() if not path.name.startswith(("bad-", "vault-")))


def set_(*arguments):
    return report("set", *arguments, "-i", "hosts.ini", *OPTIONS)


def unset(*arguments):
    return report("unset", *arguments, "-i", "hosts.ini", *OPTIONS)


def refusal(entry):
    return findings(entry, "cannot-edit")[0]["message"]


@pytest.mark.parametrize("form", FORMS, ids=lambda path: path.name)
def test_every_form_of_yaml_gains_changes_and_loses_a_variable(form):
    inventory({f"group_vars/k8s_cluster{form.suffix}": form.read_bytes()})
    before = host_vars("hosts.ini")
    set_("mine.a=[1, x]")
    set_("mine=3")
    assert host_vars("hosts.ini") == {host: {**found, "mine": 3} for host, found in before.items()}
    unset("mine")
    assert host_vars("hosts.ini") == before


@pytest.mark.parametrize("arguments", [["unset", "shared.maxPods"], ["set", f"{KUBELET}={{podsPerCore: 2}}"]])
def test_a_kubelet_field_that_goes_with_its_mapping_shows_the_variable_behind_it(arguments):
    inventory(f'{PODS}: 150\nshared: {{maxPods: 90}}\n{KUBELET}: "{{{{ shared }}}}"\n')
    assert "90 -> unset (150, from kubelet_max_pods)" in run(*arguments, "hosts.ini", *OPTIONS).stderr


def test_keys_that_are_numbers_are_shown():
    inventory("ports: {80: web}\n")
    assert "ports.443  unset -> tls" in run("set", "ports={443: tls}", "hosts.ini", *OPTIONS).stderr


def test_a_value_that_replaces_a_merged_one_is_not_called_a_copy():
    inventory("base: &base\n  a: 1\nmine:\n  <<: *base\n  b: 2\n")
    set_("mine.a=3")
    assert read(".")[CLUSTER_VARS] == "base: &base\n  a: 1\nmine:\n  <<: *base\n  b: 2\n  a: 3\n"


def test_an_item_of_a_list_cannot_be_unset():
    inventory("upstream_dns_servers: [10.0.0.2]\n")
    assert "Set it whole" in run("unset", "upstream_dns_servers.0", "hosts.ini", *OPTIONS, code=2).stderr


def test_an_address_can_be_given_to_one_host_or_as_jinja():
    inventory()
    set_("ip=10.0.0.1", "--host", "w1")
    set_("etcd_member_name={{ inventory_hostname }}")
    assert values("ip") == {"w1": "10.0.0.1"}
    assert set(values("etcd_member_name")) == {"cp1", "w1"}


@pytest.mark.parametrize(
    "files",
    [
        {CLUSTER_VARS: "other: 1\n"},
        {CLUSTER_VARS: "bin_dir: /usr/bin\n"},
        {CLUSTER_VARS: "bin_dir: /usr/bin\n", "group_vars/etcd.yml": "bin_dir: /bin\n"},
    ],
)
def test_dedicated_etcd_hosts_get_it_though_no_host_can_be_seen(files):
    write(".", files)
    run("set", "bin_dir=/opt/bin", ".", *OPTIONS)
    write(".", {"hosts.ini": MIXED_HOSTS})
    assert values("bin_dir") == dict.fromkeys(["cp1", "both", "e1", "w1", "gpu1"], "/opt/bin")


def test_dedicated_etcd_hosts_lose_it_though_no_host_can_be_seen():
    write(".", {CLUSTER_VARS: "bin_dir: /usr/bin\n", "group_vars/etcd.yml": "bin_dir: /bin\n"})
    run("unset", "bin_dir", ".", *OPTIONS)
    write(".", {"hosts.ini": MIXED_HOSTS})
    assert values("bin_dir") == {}


def test_a_host_that_cannot_be_seen_is_not_said_to_be_missing():
    write(".", {CLUSTER_VARS: f"{PODS}: 100\n"})
    assert "hosts cannot be seen" in run("set", f"{PODS}=200", "--host", "node7", ".", *OPTIONS, code=2).stderr


def test_a_range_is_to_be_split_and_not_unset_for_all():
    inventory(hosts=HOSTS.replace("w1", f"node[1:3] {PODS}=100"))
    assert "a line or file of their own" in refusal(unset(PODS, "--host", "node2"))


def test_nobody_is_told_to_write_one_groups_value_into_extra_variables():
    inventory({"extra.yml": f"{PODS}: 90\n"}, MIXED_HOSTS)
    message = refusal(set_(f"{PODS}=200", "--group", "gpu", "-e", "@extra.yml"))
    assert "Move this definition into `group_vars/all`" in message
    assert "Write this into" not in message


def test_values_for_each_host_name_the_neighbour_that_caused_them():
    write(".", {"a/hosts.ini": HOSTS, "b/hosts.ini": HOSTS, "shared/k8s_cluster.yml": f"{PODS}: 100\n"})
    for name in "ab":
        os.symlink("../shared", f"{name}/group_vars")
    entry = report("set", f"{PODS}=200", "a", *OPTIONS)
    assert "Name `b` as well" in findings(entry, "set-for-each-host")[0]["message"]


def test_an_own_entry_that_hides_a_variable_of_tune_is_named():
    inventory(f"{KUBELET}:\n  nodeStatusReportFrequency: 7m\n")
    entry = set_("kubelet_status_report_frequency=10m")
    assert places(entry, "key-shadowed", "action-required") == {(CLUSTER_VARS, 2)}


@pytest.mark.parametrize(
    ("command", "hides"),
    [
        (f"-i prod/hosts.ini -e {PODS}=50 cluster.yml", True),
        (f'-i prod/hosts.ini cluster.yml --extra-vars="a=1 {PODS}=$PODS"', True),
        (f"""-i "$INVENTORY" -e '{{"{PODS}": 50}}' upgrade-cluster.yml""", True),
        (f"-i staging/hosts.ini -e {PODS}=50 cluster.yml", False),
        (f"-i prod/hosts.ini -e {PODS}=50 reset.yml", False),
        (f"-i prod/hosts.ini -e {PODS}_old=50 cluster.yml --tags {PODS}", False),
        (f"-i prod/hosts.ini cluster.yml  # -e {PODS}=50", False),
    ],
)
def test_a_script_that_passes_the_variable_itself_is_named(command, hides):
    write(
        ".", {"prod/hosts.ini": HOSTS, "staging/hosts.ini": HOSTS, "deploy.sh": f"set -e\nansible-playbook {command}\n"}
    )
    for arguments in (["set", f"{PODS}=200"], ["unset", PODS]):
        entry = report(*arguments, "prod", *OPTIONS)
        assert places(entry, "extra-vars-not-edited") == ({("deploy.sh", 2)} if hides else set())


def test_so_is_the_inventorys_own_command():
    config = f"version: 1\ninventories:\n  - path: prod\n    command: ansible-playbook -e {PODS}=50 cluster.yml\n"
    write(".", {"prod/hosts.ini": HOSTS, ".kubespray-migrator.yml": config})
    entry = report("set", f"{PODS}=200", "prod", *OPTIONS)
    assert places(entry, "extra-vars-not-edited") == {(".kubespray-migrator.yml", 4)}


@pytest.mark.parametrize(
    "assignment",
    [
        "dns_extra_tolerations=[{key: dedicated, operator: Exists}]",
        "kube_apiserver_authorization_config_authorizers=[{type: Node, name: node}]",
        "cilium_kube_proxy_replacement=true",
        "ntp_enabled=yes",
        "node_labels.driver=1.0",
    ],
)
def test_an_ordinary_value_raises_no_alarm(assignment):
    inventory()
    entry = report("set", assignment, "-i", "hosts.ini", "--release", "2.28", "--write")
    assert entry["steps"]
    assert entry["findings"] == []


def test_a_version_that_a_later_patch_release_has_is_rejected_only_on_an_earlier_one():
    inventory()
    arguments = ["set", "containerd_version=1.7.22", "-i", "hosts.ini", "--write", "--release"]
    assert "2.26.1" in run(*arguments, "2.26.0", code=2).stderr
    assert findings(report(*arguments, "2.26"), "version-pin", "warning")
    assert values("containerd_version") == {"cp1": "1.7.22", "w1": "1.7.22"}


def test_a_new_definition_goes_into_the_clusters_own_layer():
    common = {"common/group_vars/k8s_cluster.yml": "kube_network_plugin: calico\n"}
    write(".", {**common, "prod/hosts.ini": HOSTS, "prod/group_vars/all.yml": "other: 1\n"})
    run("set", f"{PODS}=200", "-i", "common", "-i", "prod/hosts.ini", *OPTIONS)
    assert values(PODS, source="prod/hosts.ini") == {"cp1": 200, "w1": 200}
    assert {path: text for path, text in read(".").items() if path.startswith("common")} == common


@pytest.mark.parametrize("text", ["oidc:", "-", "::", "fd00::"])
def test_a_word_that_yaml_would_take_for_an_empty_entry_is_text(text):
    inventory()
    set_(f"mine={text}")
    assert values("mine") == {"cp1": text, "w1": text}
