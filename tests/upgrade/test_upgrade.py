import json
import shutil

import pytest

from migrator.catalog import history
from migrator.catalog.release import releases
from tests.support import FIXTURES, HOSTS, findings, read, report, run, write
from tests.support.ansible import host_vars
from tests.support.inventories import (
    CLUSTER_VARS,
    KUBELET,
    MIXED_HOSTS,
    OLD_HOSTS,
    inventory,
    mappings,
    upgrade,
    values,
)


def flagged(result, level=None):
    return {name for finding in findings(result, level=level) for name in finding["variables"]}


def test_the_twelve_problems_of_the_legacy_cluster_are_fixed_or_reported():
    shutil.copytree(FIXTURES / "legacy", ".", dirs_exist_ok=True)
    result = report("upgrade", ".", "--from", "2.24", "--write")
    after = host_vars("hosts.yml")
    control_plane, worker = after["cp-1"], after["worker-1"]
    assert (control_plane["kube_memory_reserved"], control_plane["kube_cpu_reserved"]) == ("4Gi", "1000m")
    assert (worker["kube_memory_reserved"], worker["kube_cpu_reserved"]) == ("1Gi", "100m")
    assert [host["eviction_hard"]["memory.available"] for host in (control_plane, worker)] == ["1Gi", "300Mi"]
    assert worker[KUBELET] == {"serializeImagePulls": False, "registryPullQPS": 15}
    assert control_plane[KUBELET] == {"serializeImagePulls": False}
    assert worker["kubelet_custom_flags"] == ["--v=3"]
    patch = {"metadata": {"annotations": {"example.org/scrape": "true"}}}
    assert worker["kubeadm_patches"] == [{"target": "kube-scheduler", "type": "merge", "patch": patch}]
    assert worker["kubelet_download_url"] == "{{ files_repo }}/kubernetes/v{{ kube_version }}/kubelet"
    assert (worker["cilium_version"], worker["cilium_kube_proxy_replacement"]) == ("1.13.4", True)
    assert "kubelet_status_report_frequency" in flagged(result, "warning")
    assert "system_reserved" in flagged(result, "info")
    assert flagged(result, "action-required") >= {
        *("kube_kubeadm_controller_extra_args", "cilium_version", "loadbalancer_apiserver", "kube_version"),
        *("krew_enabled", "ingress_nginx_enabled", "dashboard_enabled"),
    }
    assert worker["krew_enabled"] and "deploy_netchecker" not in worker


def test_comments_move_with_their_value():
    shutil.copytree(FIXTURES / "legacy", ".", dirs_exist_ok=True)
    run("upgrade", ".", "--from", "2.26", "--to", "2.27", "--write")
    files = read(".")
    assert (
        "# etcd and the API server ran out of memory with less.\nkube_memory_reserved: 4Gi\n"
        in files["group_vars/kube_control_plane.yml"]
    )
    assert "kube_cpu_reserved: 1000m  # one whole core\n" in files["group_vars/kube_control_plane.yml"]
    assert "one whole core" not in files["group_vars/k8s_cluster/k8s-cluster.yml"]
    assert "  registryPullQPS: 15  # the mirror can take it\n" in files["group_vars/kube_node.yml"]
    assert "the mirror can take it" not in files["group_vars/k8s_cluster/k8s-cluster.yml"]


@pytest.mark.parametrize(
    ("general", "node", "merged"),
    [
        (
            f"{KUBELET}: {{a: 1, b: 2}}",
            "kubelet_node_config_extra_args:  # workers\n    # why\n    b: '3'  # so",
            f"{KUBELET}:  # workers\n    a: 1\n    # why\n    b: '3'  # so",
        ),
        (
            "kubelet_custom_flags: [--a]",
            "kubelet_node_custom_flags:\n- '--b'  # so",
            "kubelet_custom_flags:\n- --a\n- '--b'  # so",
        ),
        (f"{KUBELET}: {{a: 1}}", "kubelet_node_config_extra_args:\n  {b: 2}", f"{KUBELET}:\n  a: 1\n  b: 2"),
        (f"{KUBELET}: {{a: 1}}", "kubelet_node_config_extra_args: {b: 2}", f"{KUBELET}:\n  a: 1\n  b: 2"),
    ],
    ids=["mapping", "list", "flow below its key", "flow"],
)
def test_merged_entries_keep_their_comments_and_style(general, node, merged):
    inventory(f"{general}\n{node}\n")
    upgrade("2.26", "2.27")
    assert read(".")["group_vars/kube_node.yml"] == f"---\n{merged}\n"
    assert read(".")[CLUSTER_VARS] == f"{general}\n"


def test_a_host_that_is_both_control_plane_and_worker_keeps_the_control_planes_values():
    inventory(
        {
            CLUSTER_VARS: "kube_master_memory_reserved: 3Gi\n",
            "group_vars/kube_node.yml": "kube_memory_reserved: 1Gi\neviction_hard: {memory.available: 1%}\n",
        },
        MIXED_HOSTS,
    )
    upgrade("2.26", "2.27")
    assert values("kube_memory_reserved") == {"cp1": "3Gi", "both": "3Gi", "w1": "1Gi", "gpu1": "1Gi"}
    assert (values("eviction_hard")["both"], values("eviction_hard")["w1"]) == ({}, {"memory.available": "1%"})
    assert upgrade("2.26", "2.27")["changes"] == []


def test_a_value_that_is_already_in_the_groups_file_is_renamed_where_it_stands():
    inventory({"group_vars/kube_control_plane.yml": "# why\nkube_master_cpu_reserved: 1  # so\nother: 2\n"})
    upgrade("2.26", "2.27")
    assert read(".")["group_vars/kube_control_plane.yml"] == "# why\nkube_cpu_reserved: 1  # so\nother: 2\n"


def test_a_moved_value_that_equals_the_workers_survives_a_second_run():
    inventory("kube_memory_reserved: 2Gi\nkube_master_memory_reserved: 2Gi\n")
    upgrade("2.26", "2.27")
    upgrade("2.26", "2.27")
    assert values("kube_memory_reserved") == {"cp1": "2Gi", "w1": "2Gi"}


def test_a_moved_value_never_refers_to_itself():
    inventory('kube_memory_reserved: 2Gi\nkube_master_memory_reserved: "{{ kube_memory_reserved }}"\n')
    upgrade("2.26", "2.27")
    assert values("kube_memory_reserved") == {"cp1": "2Gi", "w1": "2Gi"}


def test_node_settings_are_merged_for_each_set_of_hosts():
    inventory(
        {
            "group_vars/all.yml": f"{KUBELET}: {{maxPods: 1}}\nkubelet_node_config_extra_args: {{podPidsLimit: 2}}\n",
            "group_vars/gpu.yml": "kubelet_node_config_extra_args: {maxPods: 3}\n",
            "host_vars/w1.yml": f"{KUBELET}: {{registryBurst: 4}}\n",
        },
        MIXED_HOSTS,
    )
    upgrade("2.26", "2.27")
    assert values(KUBELET) == {
        "cp1": {"maxPods": 1},
        "e1": {"maxPods": 1},
        "both": {"maxPods": 1, "podPidsLimit": 2},
        "w1": {"registryBurst": 4, "podPidsLimit": 2},
        "gpu1": {"maxPods": 3},
    }


def test_a_move_that_extra_vars_defeat_is_refused_whole():
    files = {CLUSTER_VARS: "kube_master_cpu_reserved: 2\n", "extra.yml": "kube_cpu_reserved: 1\n"}
    inventory(files)
    refusals = findings(upgrade("2.26", "2.27", "-e", "@extra.yml"), "cannot-edit", "action-required")
    assert [item["file"] for item in refusals] == ["extra.yml", CLUSTER_VARS]
    assert read(".") == {**files, "hosts.ini": HOSTS}


def test_variables_are_edited_wherever_they_are_defined():
    hosts = HOSTS.replace("w1", "w1 calico_version=v3.29.1  # pinned") + "[all:vars]\nhelm_version=v3.10\n"
    inventory({"extra.yml": "kube_version: v1.31.4\n", "host_vars/gone.yml": "etcd_version: v3.5.16\n"}, hosts)
    upgrade("2.27", "2.28", "-e", "@extra.yml")
    after = host_vars("hosts.ini", extra_vars=["extra.yml"])["w1"]
    assert (after["calico_version"], after["helm_version"], after["kube_version"]) == ("3.29.1", "3.10", "1.31.4")
    assert read(".")["host_vars/gone.yml"] == "etcd_version: 3.5.16\n"


def test_machines_outside_the_cluster_are_left_alone():
    inventory({"group_vars/ci.yml": "helm_version: v3.16.4\nkrew_enabled: false\n"}, HOSTS + "[ci]\nrunner\n")
    assert upgrade("2.27", "2.28")["changes"] == []


@pytest.mark.parametrize(
    "expression",
    [
        "https://m/{{ kube_version }}/k-{{kube_version}}.tgz",
        "{{ 'k-' ~ kube_version }}",
        "{{ 'k-' + kube_version | upper }}",
        "k{{ kube_version[1:] }}",
        "k{{ kube_version | replace('v', '') }}",
        "k{{ kube_version.split('.')[0] }}",
        "{% if kube_version == 'v1.31.4' %}{{ 'new' }}{% endif %}",
    ],
)
def test_expressions_give_the_same_text_once_the_version_has_lost_its_v(expression):
    inventory(f'kube_version: v1.31.4\nmine: "{expression}"\n')
    before = mappings("mine")
    upgrade("2.27", "2.28")
    assert values("kube_version")["w1"] == "1.31.4"
    assert mappings("mine") == before
    assert upgrade("2.27", "2.28")["changes"] == []


def test_a_version_from_a_helper_loses_its_v_without_changing_the_helper():
    inventory('mine: v1.31.4\nkube_version: "{{ mine }}"\ncalico_ctl_version: "{{ calico_version }}"\n')
    upgrade("2.27", "2.28")
    assert read(".")[CLUSTER_VARS] == (
        "mine: v1.31.4\nkube_version: \"{{ mine | regex_replace('^v', '') }}\"\n"
        'calico_ctl_version: "{{ calico_version }}"\n'
    )


def test_a_renamed_variable_is_renamed_in_expressions_too():
    inventory('enable_dual_stack_networks: false\nmine: "{{ enable_dual_stack_networks | bool }}"\n')
    upgrade("2.27", "2.28")
    assert read(".")[CLUSTER_VARS] == 'ipv6_stack: false\nmine: "{{ ipv6_stack | bool }}"\n'


def test_an_old_and_a_new_name_that_disagree_are_both_kept():
    inventory(text := "disable_swap: true\nkubelet_fail_swap_on: false\n")
    assert {"disable_swap", "kubelet_fail_swap_on"} <= flagged(upgrade("2.21", "2.22"), "action-required")
    assert read(".")[CLUSTER_VARS] == text


def test_the_etcd_switch_replaces_the_type_on_every_host():
    inventory(
        {"group_vars/all.yml": "etcd_kubeadm_enabled: true\n", "group_vars/etcd.yml": "etcd_deployment_type: host\n"},
        MIXED_HOSTS,
    )
    upgrade("2.27", "2.28")
    assert set(values("etcd_deployment_type").values()) == {"kubeadm"}
    assert values("etcd_kubeadm_enabled") == {}


def test_groups_are_renamed_with_their_files_and_in_expressions():
    inventory(
        {
            "group_vars/k8s-cluster/k8s-cluster.yml": "first: \"{{ groups['kube-master'][0] }}\"\n",
            "group_vars/kube-node.yml": "# workers\nsize: 1\n",
        },
        OLD_HOSTS,
    )
    result = upgrade("2.26", "2.27")
    assert read(".") == {
        "hosts.ini": HOSTS,
        "group_vars/k8s_cluster/k8s-cluster.yml": "first: \"{{ groups['kube_control_plane'][0] }}\"\n",
        "group_vars/kube_node.yml": "# workers\nsize: 1\n",
    }
    assert not findings(result, level="action-required")


def test_files_under_both_names_of_a_group_are_joined_and_keep_their_order():
    inventory({"group_vars/k8s-cluster.yml": "a: old\nb: old\n", CLUSTER_VARS: "a: new\n"}, OLD_HOSTS)
    before = host_vars("hosts.ini", "2.26")
    upgrade("2.26", "2.27")
    assert host_vars("hosts.ini", "2.27") == before


def test_values_that_start_to_apply_with_a_new_name_are_reported():
    inventory({CLUSTER_VARS: "dormant: 1\n"}, OLD_HOSTS)
    result = upgrade("2.15", "2.16")
    assert "dormant" in flagged(result, "action-required")
    assert "dormant" in result["changes"][0]["variables"]


def test_values_that_start_to_apply_with_the_built_cluster_group_are_reported():
    inventory({CLUSTER_VARS: "dormant: 1\n"}, HOSTS.partition("[k8s_cluster")[0])
    [finding] = findings(upgrade("2.26", "2.27"), "run-time-groups", "action-required")
    assert (finding["variables"], finding["file"]) == (["dormant"], CLUSTER_VARS)


def test_files_of_an_old_name_that_no_host_has_are_reported_and_not_switched_on():
    inventory({"group_vars/k8s-cluster.yml": "dormant: 1\n"})
    [finding] = findings(upgrade("2.26", "2.27"), "file-not-read", "warning")
    assert finding["file"] == "group_vars/k8s-cluster.yml"
    assert values("dormant") == {}


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("dashboard_enabled: true\ndashboard_replicas: 2\n", "action-required"),
        ("dashboard_enabled: false\nmine: '{{ dashboard_enabled }}'\n", "info"),
        ("dashboard_replicas: 3\n", "info"),
        ("kubelet_static_pod_path: ''\n", "action-required"),
    ],
)
def test_a_dead_variable_stays_if_it_has_substance_or_users(text, level):
    inventory(text)
    assert text.partition(":")[0] in flagged(upgrade("2.30", "2.31"), level)
    assert read(".")[CLUSTER_VARS] == text


def test_a_removed_variable_leaves_its_comments():
    inventory("# above\ndashboard_enabled: false  # beside\nother: 1\n")
    upgrade("2.30", "2.31")
    assert read(".")[CLUSTER_VARS] == "# above\n# beside\nother: 1\n"


def test_a_variable_that_a_later_release_reads_again_stays():
    inventory(text := "kube_network_plugin: cilium\ncilium_enable_prometheus: false\n")
    assert "cilium_enable_prometheus" in flagged(upgrade("2.27", "2.28"))
    assert read(".")[CLUSTER_VARS] == text


@pytest.mark.parametrize("index", range(1, len(releases())))
def test_every_variable_that_a_release_stops_reading_is_migrated_or_reported(index):
    previous, release = releases()[index - 1 : index + 1]
    dropped = {
        name for name in history.known_names() if history.is_read(name, previous) and not history.is_read(name, release)
    }
    inventory("".join(f"{name}: something\n" for name in sorted(dropped)))
    result = upgrade(str(previous), str(release))
    assert dropped
    assert dropped & host_vars("hosts.ini", str(release))["w1"].keys() <= flagged(result)


def test_a_calico_cluster_hears_nothing_of_cilium():
    inventory("kube_network_plugin: calico\n")
    assert "cilium" not in json.dumps(upgrade("2.15", "2.31")).lower()


def test_a_pin_goes_only_to_hosts_that_rely_on_the_default():
    inventory({"group_vars/gpu.yml": "calico_ipip_mode: CrossSubnet\n"}, MIXED_HOSTS)
    upgrade("2.18", "2.19")
    assert {host: mode for host, mode in values("calico_ipip_mode").items() if mode != "Always"} == {
        "gpu1": "CrossSubnet"
    }
    assert {"cp1", "both", "w1"} <= values("calico_ipip_mode").keys()


def test_a_condition_that_only_the_play_can_decide_is_reported_and_not_guessed():
    inventory(text := "kube_network_plugin: \"{{ lookup('env', 'CNI') }}\"\n")
    assert findings(upgrade("2.18", "2.19"), "calico-encapsulation-default", "action-required")
    assert read(".")[CLUSTER_VARS] == text


def test_a_version_pin_is_never_raised_and_each_release_says_what_it_needs():
    inventory("kube_version: v1.28.6\n")
    found = findings(upgrade("2.24", "2.29"), "version-pin", "action-required")
    assert [(item["release"], item["message"].split("Kubernetes ")[1][:4]) for item in found] == [
        ("2.27", "1.29"),
        ("2.28", "1.30"),
        ("2.29", "1.31"),
    ]
    assert values("kube_version")["w1"] == "1.28.6"


def test_metallb_pools_are_folded_and_bgp_is_left_to_a_person():
    inventory("metallb_ip_range: [192.0.2.0/28]\nmetallb_protocol: bgp\nmetallb_peers:\n  - peer_address: 192.0.2.1\n")
    assert "metallb_peers" in flagged(upgrade("2.21", "2.22"), "action-required")
    assert values("metallb_config")["w1"] == {
        "address_pools": {"loadbalanced": {"ip_range": ["192.0.2.0/28"], "auto_assign": True}}
    }


def test_containerd_settings_are_chained_through_three_releases():
    inventory(
        "containerd_config:\n  registries:\n    docker.io: [https://a.example.org, https://b.example.org]  # two\n"
    )
    upgrade("2.15", "2.23")
    [entry] = values("containerd_registries_mirrors")["w1"]
    assert (entry["prefix"], [mirror["host"] for mirror in entry["mirrors"]]) == (
        "docker.io",
        ["https://a.example.org", "https://b.example.org"],
    )
    assert "# two" in read(".")[CLUSTER_VARS]


def test_braces_in_an_inlined_patch_do_not_become_jinja():
    patches = 'kubeadm_patches: {enabled: true, source_dir: "{{ inventory_dir }}/p", dest_dir: /etc/p}\n'
    inventory({CLUSTER_VARS: patches, "p/etcd0+json.json": '[{"op": "add", "path": "/a", "value": "{{ b }}"}]'})
    upgrade("2.26", "2.27")
    assert '!unsafe "{{ b }}"' in read(".")[CLUSTER_VARS]
    assert values("kubeadm_patches_dir")["w1"] == "/etc/p"


def test_findings_point_at_the_files_as_they_are_on_disk():
    inventory("krew_enabled: false\nkrew_root_dir: /k\ndashboard_enabled: true\n")
    command = ("upgrade", "hosts.ini", "--from", "2.27")
    assert findings(report(*command), "dashboard-removed")[0]["line"] == 3
    assert findings(report(*command, "--write"), "dashboard-removed")[0]["line"] == 1


def test_a_skipped_rule_is_caught_by_the_net():
    inventory("kube_master_cpu_reserved: 2\n")
    result = upgrade("2.26", "2.27", "--skip", "kube-master-reserved-moved")
    assert result["changes"] == []
    assert findings(result, "variable-not-read", "warning")[0]["variables"] == ["kube_master_cpu_reserved"]


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--from", "2.28", "--to", "2.27"],
        ["--from", "2.14"],
        ["--from", "2.27", "--to", "2.40"],
        ["--from", "2.27", "--only", "nothing"],
        ["--from", "2.27", "--api-qps", "50"],
    ],
)
def test_a_bad_route_exits_2(options):
    inventory("kube_version: v1.31.4\n")
    assert "error" in run("upgrade", "hosts.ini", *options, code=2).stderr


def test_the_provisional_release_must_be_asked_for():
    write(".", {"hosts.ini": HOSTS})
    assert report("upgrade", "hosts.ini", "--from", "2.30")["to"] == "2.31"
    assert findings(upgrade("2.30", "2.32"), "provisional-release")


@pytest.mark.parametrize(("pin", "release"), [("", "2.23"), ("kube_version: v1.24.6\n", "2.25")])
def test_a_flag_that_kubernetes_drops_is_reported_once_with_the_release_that_it_breaks(pin, release):
    inventory(f"{pin}kube_kubeadm_controller_extra_args:\n  pod-eviction-timeout: 1m\n")
    assert [item["release"] for item in findings(upgrade("2.20", "2.31"), "flag-unavailable")] == [release]


@pytest.mark.parametrize(
    "expression",
    [
        "{{ 'v3.29.1' if kube_version == 'v1.30.4' else 'v3.28.1' }}",
        "{{ our_versions[kube_version] }}",
        "{{ our_checksums[kube_version] }}",
    ],
)
def test_a_version_chosen_by_another_is_still_the_same_one(expression):
    tables = "our_versions: {v1.30.4: v3.29.1}\nour_checksums: {v1.30.4: v3.29.1}\n"
    inventory(f'kube_version: v1.30.4\n{tables}calico_version: "{expression}"\n')
    upgrade("2.27", "2.28")
    assert mappings("calico_version")["w1"] == "3.29.1"
    assert upgrade("2.27", "2.28")["changes"] == []


def test_each_converted_value_stays_in_the_file_of_the_one_it_replaces():
    files = {"group_vars/all.yml": "general", "group_vars/kube_node.yml": "workers"}
    inventory(
        {path: f"containerd_registries: {{docker.io: 'https://{url}'}}\n" for path, url in files.items()}, MIXED_HOSTS
    )
    upgrade("2.22", "2.23")
    after = read(".")
    assert after.keys() == {*files, "hosts.ini"}
    assert [f"host: https://{url}" in after[path] for path, url in files.items()] == [True, True]


def test_what_an_earlier_upgrade_left_undone_is_reported_at_the_end():
    inventory("kube_version: v1.33.5\nkubelet_custom_flags: --v=3\n")
    assert flagged(upgrade("2.29", "2.31"), "action-required") == {"kube_version", "kubelet_custom_flags"}


def test_a_reference_to_a_default_that_is_gone_is_reported_with_its_release():
    inventory('system_memory_reserved: "{{ kube_master_memory_reserved }}"\n')
    [finding] = findings(upgrade("2.26", "2.28"), "undefined-reference", "action-required")
    assert (finding["release"], finding["file"]) == ("2.27", CLUSTER_VARS)


def test_a_refused_change_is_reported_in_every_file_that_it_holds_back():
    node = "kubelet_node_config_extra_args: {maxPods: '{{ pods }}'}\n"
    inventory({CLUSTER_VARS: f'{KUBELET}: "{{{{ base }}}}"\n{node}', "host_vars/gpu1.yml": node}, MIXED_HOSTS)
    refusals = findings(upgrade("2.26", "2.27"), "cannot-edit")
    assert {item["file"] for item in refusals} == {CLUSTER_VARS, "host_vars/gpu1.yml"}


def test_plain_node_settings_are_merged_into_an_expression():
    inventory(f'base: {{a: 1}}\n{KUBELET}: "{{{{ base }}}}"\nkubelet_node_config_extra_args: {{b: x, c: true}}\n')
    upgrade("2.26", "2.27")
    assert mappings(KUBELET) == {"cp1": {"a": 1}, "w1": {"a": 1, "b": "x", "c": True}}


def test_assumed_groups_count_as_renamed_only_when_a_file_changes():
    write(".", {"group_vars/k8s-cluster.yml": "kube_network_plugin: flannel\n"})
    first, again = (report("upgrade", ".", "--from", "2.15", "--to", "2.16", "--write") for _ in range(2))
    assert [change["files"] for change in first["changes"]] == [["group_vars/k8s_cluster.yml"]]
    assert again["changes"] == []
    assert findings(again, rule="group-names-underscored", level="warning")


def test_an_old_group_name_in_a_variable_is_reported():
    inventory('ours: kube-master\nfirst: "{{ groups[ours][0] }}"\n', OLD_HOSTS)
    assert {"ours", "first"} <= flagged(upgrade("2.26", "2.27"), "action-required")


def test_the_default_of_kubeadm_version_is_removed_without_a_question():
    inventory('kubeadm_version: "{{ kube_version }}"\n')
    assert "kubeadm_version" not in flagged(upgrade("2.25", "2.26"))
    assert values("kubeadm_version") == {}


def test_a_definition_that_lost_does_not_come_to_life_under_the_new_name():
    old = "kubelet_node_config_extra_args"
    inventory({CLUSTER_VARS: f"{old}: {{}}\n", "group_vars/gpu.yml": f"{old}: {{maxPods: 3}}\n"}, MIXED_HOSTS)
    upgrade("2.26", "2.27")
    assert values(KUBELET) == {}
