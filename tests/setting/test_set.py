"""Where `set` writes, and what real Ansible then gives each host."""

import json

import pytest

from tests.support import HOSTS, findings, read, report, run, write
from tests.support.ansible import host_vars
from tests.support.inventories import CLUSTER_VARS, KUBELET, MIXED_HOSTS, encrypted, inventory, places, tune, values
from tests.support.templated import templated_vars

PODS, QPS = "kubelet_max_pods", f"{KUBELET}.registryPullQPS"
EVERY_HOST = ["cp1", "both", "e1", "w1", "gpu1"]
WITH_BASTION = MIXED_HOSTS + "[bastion]\njump\n"


def set_(*arguments, release="2.31"):
    return report("set", *arguments, "-i", "hosts.ini", "--release", release, "--write")


def expanded(name):
    return {host: found[name] for host, found in templated_vars("hosts.ini", "2.31", [name]).items() if name in found}


def rows(entry):
    return [tuple(row.values()) for item in entry["steps"][0]["values"] for row in item["changes"]]


def test_a_definition_is_edited_where_it_stands():
    inventory(f"# Small pods.\n{PODS}: 150  # measured\nother: 1\n")
    entry = set_(f"{PODS}=200")
    assert read(".")[CLUSTER_VARS] == f"# Small pods.\n{PODS}: 200  # measured\nother: 1\n"
    assert (entry["steps"][0]["kind"], entry["findings"]) == ("setting", [])
    assert rows(entry) == [(PODS, "150", "200")]


def test_dedicated_etcd_hosts_are_in_scope_and_a_bastion_is_not():
    inventory({"group_vars/all.yml": "bin_dir: /usr/bin\n"}, WITH_BASTION)
    entry = set_("bin_dir=/opt/bin")
    assert values("bin_dir") == {**dict.fromkeys(EVERY_HOST, "/opt/bin"), "jump": "/usr/bin"}
    assert places(entry, "definition-overridden") == {("group_vars/all.yml", 1)}
    assert not any(path.startswith("host_vars") for path in read("."))


def test_the_group_all_takes_in_every_machine():
    inventory({"group_vars/all.yml": "bin_dir: /usr/bin\n"}, WITH_BASTION)
    set_("bin_dir=/opt/bin", "--group", "all")
    assert read(".") == {"hosts.ini": WITH_BASTION, "group_vars/all.yml": "bin_dir: /opt/bin\n"}


def test_each_definition_that_would_hide_it_is_edited_and_named():
    files = {"group_vars/all.yml": f"{PODS}: 1\n", "group_vars/kube_node.yml": f"a: 1\n{PODS}: 2\n"}
    inventory({**files, "host_vars/gpu1.yml": f"{PODS}: 3\n"}, MIXED_HOSTS.replace("w1\n", f"w1 {PODS}=4\n"))
    before = read(".").keys()
    entry = set_(f"{PODS}=200")
    assert values(PODS) == dict.fromkeys(EVERY_HOST, 200)
    assert read(".").keys() == before
    assert places(entry, "definition-edited") == {
        ("group_vars/all.yml", 1),
        ("group_vars/kube_node.yml", 2),
        ("host_vars/gpu1.yml", 1),
        ("hosts.ini", 12),
    }


def test_a_definition_that_loses_everywhere_stays():
    inventory({"group_vars/all.yml": f"{PODS}: 1\n", CLUSTER_VARS: f"{PODS}: 2\n"})
    set_(f"{PODS}=200")
    assert read(".")["group_vars/all.yml"] == f"{PODS}: 1\n"


def test_a_host_that_has_the_value_through_jinja_is_left_alone():
    inventory(f'pods: 200\n{PODS}: "{{{{ pods }}}}"\n')
    assert set_(f"{PODS}=200")["changes"] == []
    set_(f"{PODS}=200", "pods=5")
    assert expanded(PODS) == {"cp1": 200, "w1": 200}


def test_one_host_gets_its_own_file_even_if_it_is_the_only_one_of_its_group():
    inventory({"group_vars/kube_node.yml": f"{PODS}: 2\n"})
    set_(f"{PODS}=200", "--host", "w1")
    assert read(".")["host_vars/w1.yml"] == f"---\n{PODS}: 200\n"
    assert read(".")["group_vars/kube_node.yml"] == f"{PODS}: 2\n"


def test_a_group_that_is_outranked_gets_the_value_host_by_host_with_a_warning():
    inventory(f"{PODS}: 100\n", MIXED_HOSTS)
    entry = set_(f"{PODS}=200", "--group", "gpu")
    assert values(PODS) == {"cp1": 100, "both": 100, "w1": 100, "gpu1": 200}
    assert places(entry, "set-for-each-host", "warning") == {(CLUSTER_VARS, 1)}


@pytest.mark.parametrize(
    ("assignment", "file"),
    [
        ("http_proxy=http://proxy:3128", "all/all.yml"),
        ("etcd_heartbeat_interval=300", "all/etcd.yml"),
        ("calico_mtu=1400", "k8s_cluster/k8s-net-calico.yml"),
        (f"{PODS}=200", "k8s_cluster/k8s-cluster.yml"),
        ("ansible_user=deploy", "all/all.yml"),
    ],
)
def test_a_new_variable_goes_where_a_person_would_look(assignment, file):
    files = {
        "all/all.yml": "bin_dir: /usr/local/bin\n# http_proxy: ''\n",
        "all/etcd.yml": "etcd_data_dir: /var/lib/etcd\n",
        "all/offline.yml": "kubelet_download_url: https://files.example.org/kubelet\n",
        "k8s_cluster/k8s-cluster.yml": "kube_network_plugin: calico\n",
        "k8s_cluster/k8s-net-calico.yml": "calico_cni_name: k8s-pod-network\n",
    }
    inventory({f"group_vars/{name}": text for name, text in files.items()})
    assert set_(assignment)["steps"][0]["files"] == [f"group_vars/{file}"]


def test_a_group_that_only_happens_to_hold_the_cluster_gets_no_new_variable():
    inventory({}, WITH_BASTION + "[private]\n" + "\n".join(EVERY_HOST) + "\n")
    assert set_(f"{PODS}=200")["steps"][0]["files"] == ["group_vars/etcd.yml", CLUSTER_VARS]


def test_an_entry_goes_into_every_mapping_that_wins():
    inventory({CLUSTER_VARS: f"{KUBELET}:\n  eventBurst: 1\n", "host_vars/w1.yml": f"{KUBELET}: {{podsPerCore: 2}}\n"})
    set_(f"{QPS}=20")
    assert values(KUBELET) == {
        "cp1": {"eventBurst": 1, "registryPullQPS": 20},
        "w1": {"podsPerCore": 2, "registryPullQPS": 20},
    }


def test_a_narrower_mapping_carries_the_inherited_entries_as_they_are_written():
    inventory({"group_vars/all.yml": f'burst: 7\n{KUBELET}:\n  eventBurst: "{{{{ burst }}}}"\n'}, MIXED_HOSTS)
    set_(f"{QPS}=20", "--group", "gpu")
    assert (
        read(".")["group_vars/gpu.yml"] == f'---\n{KUBELET}:\n  eventBurst: "{{{{ burst }}}}"\n  registryPullQPS: 20\n'
    )


def test_a_first_mapping_carries_the_entries_of_kubesprays_default():
    inventory()
    set_("docker_package_info.force=true", 'metallb_speaker_nodeselector["example.org/edge"]=yes-please')
    assert values("metallb_speaker_nodeselector")["w1"] == {
        "kubernetes.io/os": "linux",
        "example.org/edge": "yes-please",
    }


def test_a_default_that_kubespray_computes_is_not_dropped():
    inventory()
    [refusal] = findings(set_("containerd_runc_runtime.root=/run/runc", f"{PODS}=200"), "cannot-edit")
    assert "computes the default mapping" in refusal["message"]
    assert read(".") == {"hosts.ini": HOSTS}


def test_merged_mappings_get_the_entry_alone():
    inventory(
        {"group_vars/all.yml": f"{KUBELET}: {{eventBurst: 1}}\n", "ansible.cfg": "[defaults]\nhash_behaviour=merge\n"}
    )
    set_(f"{QPS}=20", "--host", "w1")
    assert read(".")["host_vars/w1.yml"] == f"---\n{KUBELET}:\n  registryPullQPS: 20\n"
    assert values(KUBELET, merge=True)["w1"] == {"eventBurst": 1, "registryPullQPS": 20}


def test_a_mapping_given_as_jinja_gets_a_filter_that_later_runs_reuse():
    text = f'base: {{eventBurst: 1}}\nqps: 9\n{KUBELET}: "{{{{ base }}}}"  # shared\n'
    inventory(text)
    set_(f"{QPS}=20", f"{KUBELET}.logging.format=json")
    set_(f"{QPS}={{{{ qps + 1 }}}}")
    assert expanded(KUBELET)["w1"] == {"eventBurst": 1, "registryPullQPS": 10, "logging": {"format": "json"}}
    assert read(".")[CLUSTER_VARS].count("registryPullQPS") == 1
    for name in (QPS, f"{KUBELET}.logging.format"):
        run("unset", name, "hosts.ini", "--release", "2.31", "--write")
    assert read(".")[CLUSTER_VARS] == text


def test_a_mapping_that_only_the_play_knows_gets_the_filter_once():
    inventory(f"{KUBELET}: \"{{{{ lookup('env', 'NO_SUCH_THING') }}}}\"\n")
    set_(f"{QPS}=20")
    assert set_(f"{QPS}=20")["changes"] == []
    assert expanded(KUBELET)["w1"] == {"registryPullQPS": 20}


def test_an_alias_keeps_its_value():
    inventory(f"{KUBELET}: &shared\n  eventBurst: 1\nmine: *shared\n")
    set_(f"{QPS}=20")
    assert (values("mine")["w1"], values(KUBELET)["w1"]) == (
        {"eventBurst": 1},
        {"eventBurst": 1, "registryPullQPS": 20},
    )


def test_extra_variables_are_edited_only_for_all_hosts():
    inventory({"extra.yml": f"{PODS}: 100\n"})
    assert places(set_(f"{PODS}=200", "-e", "@extra.yml", "--host", "w1"), "cannot-edit") == {("extra.yml", 1)}
    set_(f"{PODS}=200", "-e", "@extra.yml")
    assert read(".") == {"hosts.ini": HOSTS, "extra.yml": f"{PODS}: 200\n"}


def test_a_value_that_follows_is_named_with_what_it_comes_to():
    inventory(f'{PODS}: 100\nmy_limit: "{{{{ {PODS} * 2 }}}}"\n')
    entry = set_(f"{PODS}=200")
    assert places(entry, "side-effect", "action-required") == {(CLUSTER_VARS, 2)}
    assert rows(entry) == [(PODS, "100", "200"), ("my_limit", "200", "400")]


@pytest.mark.parametrize(
    ("text", "assignment"),
    [('kube_script_dir: "{{ bin_dir }}/kubernetes-scripts"', "bin_dir=/opt"), (f'{PODS}: "{{{{ n }}}}"\nn: 1', "n=2")],
)
def test_a_value_that_is_plainly_meant_to_follow_is_only_a_warning(text, assignment):
    inventory(f"{text}\n")
    assert [item["level"] for item in findings(set_(assignment), "side-effect")] == ["warning"]


def test_a_tuning_variable_reaches_its_entry_without_an_alarm():
    inventory()
    tune()
    entry = set_("kubelet_status_report_frequency=10m")
    assert entry["findings"] == []
    assert (f"{KUBELET}.nodeStatusReportFrequency", "5m", "10m") in rows(entry)


@pytest.mark.parametrize(
    ("text", "assignment", "release"),
    [
        (f"{KUBELET}:\n  maxPods: 90\n", f"{PODS}=200", "2.31"),
        ("kubelet_node_config_extra_args:\n  registryPullQPS: 1\n", f"{QPS}=20", "2.24"),
    ],
)
def test_an_entry_that_the_kubelet_would_prefer_is_a_required_action(text, assignment, release):
    inventory(text)
    assert places(set_(assignment, release=release), "key-shadowed", "action-required") == {(CLUSTER_VARS, 2)}


def test_a_disruptive_change_is_a_required_action_and_gets_no_command():
    inventory("kube_pods_subnet: 10.233.64.0/18\n")
    entry = set_("kube_pods_subnet=10.244.0.0/16")
    assert places(entry, "disruptive-change", "action-required") == {(CLUSTER_VARS, 1)}
    assert not any(step["commands"] for step in entry["steps"][0]["rollout"])


@pytest.mark.parametrize(
    ("locked", "assignment", "is_reported"),
    [
        ("group_vars/all.yml", f"{PODS}=200", False),
        ("host_vars/w1.yml", f"{PODS}=200", True),
        ("group_vars/all.yml", f"{QPS}=20", True),
        ("group_vars/all.yml", "node_labels.b=c", False),
    ],
)
def test_a_locked_file_is_reported_where_it_could_matter(locked, assignment, is_reported):
    inventory({locked: encrypted("a: 1\n"), CLUSTER_VARS: "node_labels: {a: b}\n"})
    assert places(set_(assignment), "locked-file") == ({(locked, 1)} if is_reported else set())


def test_an_encrypted_mapping_is_not_copied_into_a_plain_file():
    inventory({"group_vars/all.yml": encrypted("node_labels: {team: hush}\n"), "password": "example"})
    before = read(".")
    entry = set_("node_labels.rack=r1", "--vault-password-file", "password")
    assert places(entry, "cannot-edit") == {("group_vars/all.yml", 1)}
    assert read(".") == before and "hush" not in json.dumps(entry)


def test_a_wrapper_that_would_hide_it_is_edited():
    wrapper = f"- import_playbook: kubernetes_sigs.kubespray.cluster\n  vars:\n    {PODS}: 90\n"
    write(".", {"inventory/hosts.ini": HOSTS, "site.yml": wrapper})
    write(
        ".", {".kubespray-migrator.yml": "version: 1\ninventories:\n  - path: inventory\n    playbooks: [site.yml]\n"}
    )
    run("set", f"{PODS}=200", "--release", "2.31", "--write")
    assert read(".")["site.yml"] == wrapper.replace("90", "200")
    assert PODS not in host_vars("inventory/hosts.ini")["w1"]
