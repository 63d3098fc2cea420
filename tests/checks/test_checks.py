import pytest

from tests.support import HOSTS, findings, read, report, run, write
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, KUBELET, MIXED_HOSTS, check, inventory, tune


@pytest.mark.parametrize(
    ("text", "rule", "level", "words"),
    [
        ("kube_master_cpu_reserved: 2", "variable-not-read", "warning", "the last release that did is 2.26"),
        ("disable_swap: true", "variable-not-read", "warning", "`kubelet_fail_swap_on`"),
        ("krew_enabled: false", "variable-not-read", "info", "Krew"),
        ("cilium_hubble_install: true", "variable-not-read", "info", "Hubble"),
        ("kubelet_checksums: {amd64: {}}", "variable-outranked", "warning", "-e"),
        ("kubelet_max_pod: 80", "near-miss", "warning", "Did you mean `kubelet_max_pods`?"),
        ("kubelet_max_psod: 80", "unknown-variable", "warning", "Did you mean `kubelet_max_pods`?"),
        ("kube-network-plugin: calico", "near-miss", "warning", "`kube_network_plugin`"),
        ("kubelet_status_report_frequncy: 5m", "near-miss", "warning", "`kubelet_status_report_frequency`"),
        ("kubelet_max_pod: 80\nmine: '{{ kubelet_max_pod }}'", None, None, None),
        ("certmanager_version: v1.12.0\nansible_users: []\nour_backup_bucket: b", None, None, None),
        ("kubelet_status_report_frequency: 5m", "tuning-not-wired", "warning", "tune"),
        (
            f"{KUBELET}: {{nodeStatusReportFrequency: '{{{{ kubelet_status_report_frequency }}}}'}}",
            "tuning-not-wired",
            "action-required",
            "do not see",
        ),
        ("dns_mode: coredns\ndns_mode: manual", "duplicate-key", "warning", "line 3"),
        ("dns_mode: coredns\ndns_mode: 'coredns'", None, None, None),
        ("kubelet_status_update_frequency: 10", "bad-value", "action-required", "unit"),
        (f"{KUBELET}: {{syncFrequency: 1d}}", "bad-value", "action-required", "would not start"),
        (f"{KUBELET}: {{max-pods: 1}}", "unknown-kubelet-key", "action-required", "`maxPods`"),
        (f"{KUBELET}: {{maxpods: 1}}", "unknown-kubelet-key", "action-required", "`maxPods`"),
        (f"{KUBELET}: {{nonsense: 1}}", "unknown-kubelet-key", "warning", "no field"),
        (
            f"{CONTROLLER}: {{concurrent-cronjob-syncs: 9}}",
            "unknown-controller-flag",
            "warning",
            "`concurrent-cron-job-syncs`",
        ),
        (f"{CONTROLLER}: {{--v: 2}}", "unknown-controller-flag", "action-required", "dash"),
        (
            f"{CONTROLLER}: {{pod-eviction-timeout: 1m}}",
            "flag-unavailable",
            "action-required",
            "removed in Kubernetes 1.27",
        ),
        (f"{CONTROLLER}: {{concurrent-gc-syncs: 0}}", "bad-value", "action-required", "does nothing"),
        (f"{CONTROLLER}: {{profiling: true}}", "controller-flag-repeated", "warning", "`kube_profiling`"),
        (f"kube_network_plugin: flannel\n{CONTROLLER}: {{allocate-node-cidrs: true}}", None, None, None),
        ("kube_version: 1.30.0", "version-pin", "action-required", "1.33.0 or later"),
        ("containerd_version: 2.9.9", "version-pin", "action-required", "no checksum"),
        ("containerd_version: 2.9.9\ncontainerd_archive_checksum: sha256:0", None, None, None),
        ("containerd_version: 2.9.9\ncontainer_manager: crio", "version-pin", "action-required", "no checksum"),
        ("kube_version: v1.34.3", "outdated-format", "action-required", "--from 2.27 --to 2.31`"),
        ("kubelet_custom_flags: --v=2", "outdated-format", "action-required", "must be a list"),
        (f"{CONTROLLER}: {{node-startup-grace-period: 10}}", "bad-value", "action-required", "not a duration"),
        ("kube_memory_reserved: '{{ kube_master_memory_reserved }}'", "undefined-reference", "action-required", "2.26"),
        ("kube_memory_reserved: '{{ kube_master_memory_reserved | default(1) }}'", None, None, None),
        ("helm_enabled: 'true'", "boolean-as-text", "action-required", "insists"),
    ],
)
def test_variable(text, rule, level, words):
    inventory(f"---\n{text}\n")
    found = check()["findings"]
    assert [(item["rule"], item["level"], item["file"], item["line"]) for item in found] == [
        (rule, level, CLUSTER_VARS, 2)
    ] * bool(rule)
    assert all(words in item["message"] for item in found)


def test_a_tuned_inventory_is_clean_until_a_new_mapping_hides_the_wiring():
    inventory(hosts=MIXED_HOSTS)
    tune()
    run("check", "hosts.ini", "--release", "2.31")
    write(".", {"host_vars/w1.yml": f"{KUBELET}:\n  maxPods: 8\n"})
    found = check()["findings"]
    assert {(item["rule"], item["file"], *item["hosts"]) for item in found} == {
        ("tuning-not-wired", "host_vars/w1.yml", "w1"),
        ("mapping-replaced", "host_vars/w1.yml", "w1"),
    }
    assert "`nodeStatusReportFrequency`" in run("check", "hosts.ini", "--release", "2.31", code=1).stdout


def test_false_in_an_ini_file_is_text():
    inventory(hosts=HOSTS + "[all:vars]\nkube_encrypt_secret_data=false\nkubernetes_audit=False\n")
    [finding] = check()["findings"]
    assert (finding["rule"], finding["variables"], finding["line"]) == (
        "boolean-as-text",
        ["kube_encrypt_secret_data"],
        14,
    )


def test_a_variable_set_twice_in_an_ini_file():
    inventory(hosts=HOSTS + "[all:vars]\ndns_mode=coredns\ndns_mode=manual\n")
    assert [(item["rule"], item["line"]) for item in check()["findings"]] == [("duplicate-key", 14)]


def test_files_that_ansible_never_reads():
    unread = ["kube_node.yml", "kube_node/b.YML", "kube_node/conf.d/c.yml", "kube_nodes.yml", "kube-master.yml"]
    harmless = ["kube_node/a.yml", "kube_node/a.yml.bak", "README.md", "no_floating.yml", "all.yml.example"]
    inventory(
        {f"group_vars/{name}": "a: 1\n" for name in unread + harmless} | {"group_vars/empty.yml": "---\n# a: 1\n"}
    )
    assert {item["file"] for item in findings(check(), "file-not-read", "warning")} == {
        f"group_vars/{name}" for name in unread
    }


def test_old_group_names_are_wrong_only_from_2_27():
    inventory(hosts=HOSTS.replace("kube_node", "kube-node"))
    assert not check(release="2.26")["findings"]
    assert findings(check(release="2.27"), "outdated-format")


def test_a_forks_own_variables_are_known():
    inventory("kubelet_max_pod: 80\ndisable_swap: true\n")
    write(
        "fork",
        {"roles/ours/defaults/main.yml": "kubelet_max_pod: 1\n", "roles/ours/tasks/main.yml": "- when: disable_swap\n"},
    )
    assert len(check()["findings"]) == 2
    assert check("--kubespray", "fork")["findings"] == []


def test_an_acknowledged_finding_keeps_its_reason_and_does_not_fail_the_check():
    inventory("kubelet_max_pod: 80\nkubelet_status_update_frequenc: 1s\n")
    config = "version: 1\nacknowledged:\n  - {rule: near-miss, variable: kubelet_max_pod, reason: Our role reads it.}\n"
    write(".", {".kubespray-migrator.yml": config})
    result = report("check", ".", "--release", "2.31", code=1)
    assert [item["variables"] for item in result["findings"]] == [["kubelet_status_update_frequenc"]]
    assert [item["reason"] for item in result["acknowledged"]] == ["Our role reads it."]
    write(".", {".kubespray-migrator.yml": config + "  - {rule: near-miss, file: 'group_vars/*', reason: All ours.}\n"})
    run("check", ".", "--release", "2.31")


def test_check_changes_nothing_and_says_what_it_assumed_without_failing():
    write(".", files := {CLUSTER_VARS: "kube_version: 1.34.3\n"})
    assert {item["rule"] for item in report("check", ".")["findings"]} == {"assumed-groups", "release-unknown"}
    assert read(".") == files
