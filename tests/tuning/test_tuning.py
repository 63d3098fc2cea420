import pytest

from tests.support import HOSTS, findings, read, report, run, write
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, KUBELET, MIXED_HOSTS, inventory, mappings, tune, values

REPORT, VARIABLE = "nodeStatusReportFrequency", "kubelet_status_report_frequency"
CRON, JOB = "concurrent-cron-job-syncs", "concurrent-job-syncs"
LOCKED = "$ANSIBLE_VAULT;1.1;AES256\n6162636465\n"


def reported(release="2.31", **options):
    return {host: mapping.get(REPORT) for host, mapping in mappings(KUBELET, release, **options).items()}


def flags(release="2.31"):
    return mappings(CONTROLLER, release)["cp1"]


def test_defaults_go_beside_related_settings():
    inventory("---\nkubelet_max_pods: 80  # small nodes\n\ndns_mode: coredns\n")
    tune()
    assert read(".")[CLUSTER_VARS] == (
        "---\nkubelet_max_pods: 80  # small nodes\n\n"
        "# How often an unchanged node reports its status. Unset, it follows the update frequency.\n"
        "kubelet_status_report_frequency: 5m\n"
        'kubelet_config_extra_args:\n  nodeStatusReportFrequency: "{{ kubelet_status_report_frequency }}"\n\n'
        "dns_mode: coredns\n\n"
        "# Workers of the cron-job controller (Kubernetes default: 5).\nkube_controller_concurrent_cron_job_syncs: 5\n"
        "# Workers of the job controller (Kubernetes default: 5).\nkube_controller_concurrent_job_syncs: 5\n"
        "kube_kubeadm_controller_extra_args:\n"
        '  concurrent-cron-job-syncs: "{{ kube_controller_concurrent_cron_job_syncs }}"\n'
        '  concurrent-job-syncs: "{{ kube_controller_concurrent_job_syncs }}"\n'
    )
    assert tune()["changes"] == []


def test_a_mapping_in_all_is_extended_and_every_host_that_sees_it_gets_the_variable():
    inventory({"group_vars/all.yml": f"{KUBELET}:\n  maxPods: 80\n", CLUSTER_VARS: "dns_mode: coredns\n"}, MIXED_HOSTS)
    tune()
    assert KUBELET not in read(".")[CLUSTER_VARS]
    assert mappings(KUBELET) == {host: {"maxPods": 80, REPORT: "5m"} for host in ("cp1", "both", "e1", "w1", "gpu1")}


def test_a_new_mapping_does_not_hide_that_of_a_group_which_would_lose_to_it():
    inventory({"group_vars/gpu.yml": f"{KUBELET}:\n  maxPods: 8\n"}, MIXED_HOSTS)
    tune()
    assert mappings(KUBELET)["gpu1"] == {"maxPods": 8, REPORT: "5m"}
    assert mappings(KUBELET)["w1"] == {REPORT: "5m"}


def test_a_mapping_in_an_ini_file_is_extended_there():
    inventory(hosts=HOSTS.replace("w1", f"w1 {KUBELET}=\"{{'maxPods': 8}}\"  # small"))
    tune()
    assert mappings(KUBELET)["w1"] == {"maxPods": 8, REPORT: "5m"}
    assert "# small" in read(".")["hosts.ini"]


def test_the_file_that_hides_in_the_clusters_folder_under_the_control_planes_name_is_not_used():
    inventory({"group_vars/k8s_cluster/kube_control_plane.yml": "# x\n", "group_vars/k8s_cluster/main.yml": "a: 1\n"})
    tune()
    assert read(".")["group_vars/k8s_cluster/kube_control_plane.yml"] == "# x\n"
    assert flags() == {CRON: 5, JOB: 5}


def test_an_extra_vars_file_is_edited_where_it_wins():
    inventory({CLUSTER_VARS: f"{KUBELET}:\n  maxPods: 1\n", "extra.yml": f"{KUBELET}:\n  maxPods: 2\n"})
    tune("-e", "@extra.yml")
    assert mappings(KUBELET, extra_vars=["extra.yml"])["w1"] == {"maxPods": 2, REPORT: "5m"}


def test_with_merged_hashes_an_entry_of_the_users_in_a_lower_mapping_still_wins():
    inventory(
        {
            "ansible.cfg": "[defaults]\nhash_behaviour = merge\n",
            "group_vars/gpu.yml": f"{KUBELET}:\n  {REPORT}: 1m\n",
            "group_vars/kube_node.yml": f"{KUBELET}:\n  maxPods: 8\n",
        },
        MIXED_HOSTS,
    )
    tune()
    assert {host: value for host, value in reported(merge=True).items() if host != "e1"} == {
        "cp1": "5m",
        "both": "5m",
        "w1": "5m",
        "gpu1": "1m",
    }


def test_the_users_variable_wins_over_the_default_and_is_wired():
    inventory(f"{VARIABLE}: 2m\nkube_controller_concurrent_gc_syncs: 40\n")
    tune()
    assert reported() == {"cp1": "2m", "w1": "2m"}
    assert flags()["concurrent-gc-syncs"] == 40


def test_an_option_changes_our_variable_wherever_it_wins():
    inventory({CLUSTER_VARS: f"{VARIABLE}: 2m  # ours\n", "host_vars/w1.yml": f"{VARIABLE}: 3m\n"})
    tune("--status-report-frequency", "10m")
    assert reported() == {"cp1": "10m", "w1": "10m"}
    assert f"{VARIABLE}: 10m  # ours\n" in read(".")[CLUSTER_VARS]


def test_an_equal_duration_is_left_as_written():
    inventory(f"{VARIABLE}: 300s\n")
    tune("--status-report-frequency", "5m")
    assert values(VARIABLE)["w1"] == "300s"


@pytest.mark.parametrize("key", [CRON, CRON.replace("-", "_")])
def test_a_literal_wins_and_an_option_that_conflicts_with_it_is_reported(key):
    inventory(f"{CONTROLLER}:\n  {key}: 7\n")
    assert not findings(tune(), level="action-required")
    [conflict] = findings(tune("--concurrent", "cron-job=20"), "tuning-conflict", "action-required")
    assert (conflict["file"], conflict["hosts"]) == (CLUSTER_VARS, ["cp1"])
    assert key in read(".")[CLUSTER_VARS].splitlines()[conflict["line"] - 1]
    assert flags() == {key: 7, JOB: 5}


@pytest.mark.parametrize("value", ["300", "1d", "0s", "null"])
def test_a_bad_value_of_the_users_is_never_wired(value):
    inventory(f"{VARIABLE}: {value}\n")
    assert findings(tune(), "bad-value", "action-required")
    assert values(KUBELET) == {}


def test_a_looked_up_value_is_not_wired_unchecked():
    inventory(f"{VARIABLE}: \"{{{{ lookup('env', 'X') }}}}\"\n")
    assert findings(tune(), "value-unknown", "action-required")
    assert values(KUBELET) == {}


def test_a_mapping_that_only_the_play_knows_is_refused_with_the_lines_to_add():
    inventory({"host_vars/w1.yml": f"{KUBELET}: \"{{{{ lookup('file', 'x') | from_yaml }}}}\"\n"})
    [refusal] = findings(tune(), "cannot-edit", "action-required")
    assert (refusal["file"], refusal["line"], refusal["hosts"]) == ("host_vars/w1.yml", 1, ["w1"])
    assert f'{REPORT}: "{{{{ {VARIABLE} }}}}"' in refusal["message"]
    assert REPORT in values(KUBELET)["cp1"]


def test_the_node_mapping_wins_up_to_2_26():
    inventory(f"kubelet_node_config_extra_args:\n  {REPORT}: 1m\n")
    [conflict] = findings(tune("--status-report-frequency", "9m", release="2.26"), "tuning-conflict")
    assert conflict["hosts"] == ["w1"]
    assert not findings(tune("--status-report-frequency", "9m", release="2.27"), "tuning-conflict")


@pytest.mark.parametrize(
    ("text", "options", "release", "expected"),
    [
        ("", [], "2.23", False),
        ("", [], "2.24", True),
        ("kube_version: v1.27.5\n", [], "2.24", False),
        ("kube_version: v1.27.5\n", ["--kube-version", "1.28.2"], "2.24", True),
        ('pin: v1.27.5\nkube_version: "{{ pin }}"\n', [], "2.24", False),
        ("kube_version: \"{{ lookup('env', 'V') }}\"\n", [], "2.24", False),
        ("kube_version: \"{{ lookup('env', 'V') }}\"\n", [], "2.31", True),
    ],
)
def test_a_flag_is_added_only_where_kubernetes_has_it(text, options, release, expected):
    inventory(text)
    result = tune("--concurrent", "cron-job=20", *options, release=release)
    assert bool(values(CONTROLLER, release)) == expected
    assert bool(findings(result, level="action-required")) != expected


def test_one_old_control_plane_host_keeps_the_flag_from_all():
    inventory({"host_vars/both.yml": "kube_version: v1.27.5\n"}, MIXED_HOSTS)
    tune(release="2.24")
    assert values(CONTROLLER, "2.24") == {}


def test_cronjobs_size_workers_and_rate_limit_and_show_the_arithmetic():
    inventory("kube_controller_api_burst: 900\n")
    done = run("tune", "hosts.ini", "--release", "2.31", "--cronjobs", "3000", "--write")
    assert flags() == {CRON: 60, JOB: 60, "kube-api-qps": 300, "kube-api-burst": 900}
    assert "3,000 x 3 / 30 gives 300 QPS" in " ".join(done.stderr.split())


def test_more_workers_alone_get_a_warning():
    inventory()
    assert findings(tune("--concurrent", "cron-job=50"), "workers-without-rate-limit", "warning")
    assert not findings(tune("--api-qps", "100", "--api-burst", "150"), "workers-without-rate-limit")


@pytest.mark.parametrize(("workers", "qps"), [(49, None), (50, 100)])
def test_the_auto_profile_goes_by_node_count(workers, qps):
    inventory(hosts=HOSTS.replace("w1", f"w[1:{workers}]"))
    tune("--profile", "auto")
    assert flags().get("kube-api-qps") == qps


def test_the_update_frequency_is_set_only_on_request_and_its_cost_is_explained():
    inventory()
    assert not findings(tune(), "slow-status-updates")
    assert values("kubelet_status_update_frequency") == {}
    [cost] = findings(tune("--status-update-frequency", "2m"), "slow-status-updates")
    assert "120 s late" in cost["message"]
    assert values("kubelet_status_update_frequency") == {"cp1": "2m", "w1": "2m"}
    assert findings(tune(), "slow-status-updates")


def test_the_writes_saved_are_estimated():
    inventory(hosts=HOSTS.replace("w1", "w[1:99]"))
    assert tune()["steps"][0]["status_writes_saved_per_minute"] == 580


@pytest.mark.parametrize(
    "options",
    [
        ["--status-report-frequency", "300"],
        ["--status-report-frequency", "0s"],
        ["--status-report-frequency=-5m"],
        ["--status-update-frequency", "5M"],
        ["--concurrent", "cronjob=5"],
        ["--concurrent", "deployment=0"],
        ["--concurrent", "gc=010"],
        ["--concurrent", "service-endpoint=51"],
        ["--concurrent", "job=2147483648"],
        ["--api-burst", "0"],
        ["--cronjobs", "0"],
        ["--kube-version", "latest"],
        ["--release", "2.9"],
        ["--check"],
        ["--branch", "x"],
    ],
)
def test_a_bad_option_exits_2_and_writes_nothing(options):
    inventory()
    run("tune", "hosts.ini", "--write", *options, code=2)
    assert read(".") == {"hosts.ini": HOSTS}


def test_a_checkout_that_reads_the_variable_gets_it_alone_and_our_wiring_is_withdrawn():
    inventory()
    tune()
    template = f"{{# about {CRON} and kube_controller_concurrent_job_syncs #}}\n{REPORT}: {{{{ {VARIABLE} }}}}\n"
    write("fork", {"roles/kubernetes/node/templates/kubelet-config.v1beta1.yaml.j2": template})
    tune("--kubespray", "fork")
    assert values(KUBELET) == {}
    assert values(VARIABLE) == {"cp1": "5m", "w1": "5m"}
    assert flags() == {CRON: 5, JOB: 5}
    assert tune("--kubespray", "fork")["changes"] == []


def test_a_locked_file_is_unchecked_and_needs_action_only_where_cluster_hosts_see_it():
    inventory({"host_vars/e1.yml": LOCKED}, MIXED_HOSTS)
    result = tune()
    assert [item["file"] for item in result["unchecked"]] == ["host_vars/e1.yml"]
    assert not findings(result, "locked-file")
    write(".", {"host_vars/w1.yml": LOCKED})
    [risk] = findings(tune(), "locked-file", "action-required")
    assert (risk["file"], risk["hosts"], risk["variables"]) == ("host_vars/w1.yml", ["w1"], [KUBELET])


def test_without_hosts_the_standard_groups_are_assumed_and_every_mapping_is_wired():
    write(".", {CLUSTER_VARS: "dns_mode: coredns\n", "group_vars/zone_a.yml": f"{KUBELET}:\n  maxPods: 8\n"})
    assert findings(report("tune", ".", "--release", "2.31", "--write"), "assumed-groups")
    inventory(hosts=HOSTS + "[zone_a]\nw1\n")
    assert reported() == {"cp1": "5m", "w1": "5m"}


def test_check_mode_exits_1_until_the_edits_are_made():
    inventory()
    run("tune", "hosts.ini", "--check", code=1)
    tune()
    run("tune", "hosts.ini", "--check")


def test_a_fallback_in_the_users_entry_counts_as_their_value():
    inventory({"host_vars/w1.yml": f"{KUBELET}:\n  {REPORT}: \"{{{{ {VARIABLE} | default('1m') }}}}\"\n"})
    assert not findings(report("check", "hosts.ini", "--release", "2.31"))
    tune()
    assert reported() == {"cp1": "5m", "w1": "1m"}
    tune("--status-report-frequency", "9m")
    assert reported() == {"cp1": "9m", "w1": "9m"}


def test_an_empty_list_gives_way_to_a_mapping():
    inventory(f"{CONTROLLER}: []\n")
    tune()
    assert flags() == {CRON: 5, JOB: 5}


def test_a_kubelet_flag_that_wins_over_the_update_frequency_is_reported():
    inventory("kubelet_custom_flags: [--node-status-update-frequency=1m]\n")
    [conflict] = findings(tune("--status-update-frequency", "20s"), "tuning-conflict")
    assert conflict["variables"][0] == "kubelet_custom_flags"


def test_hosts_that_the_plays_would_skip_are_reported():
    inventory(hosts=HOSTS.replace("kube_node", "kube-node").replace("k8s_cluster", "k8s-cluster"))
    assert not findings(tune(release="2.26"), "not-in-cluster-group")
    assert findings(tune(release="2.27"), "not-in-cluster-group", "action-required")[0]["hosts"] == ["w1"]


def test_the_table_promises_nothing_to_workers_whose_own_mapping_wins():
    inventory("kubelet_node_config_extra_args:\n  nodeStatusReportFrequency: 1m\n")
    rows = tune(release="2.26")["steps"][0]["values"]
    assert {host for row in rows if "5m" in str(row) for host in row["hosts"]} == {"cp1"}
