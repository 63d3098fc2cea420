import json
import os
import subprocess

import pytest

from tests.support import FIXTURES, HOSTS, program, report, run, write

FLAT = "[kube_control_plane]\ncp1\n[kube_node]\nw1\n[aa]\nw1\n[zz]\nw1\n"
CLUSTER = "group_vars/k8s_cluster.yml"
LOCKED = "$ANSIBLE_VAULT;1.1;AES256\n6162\n"
FREQUENCY = "kubelet_status_report_frequency"
WIRING = 'kubelet_config_extra_args:\n  nodeStatusReportFrequency: "{{ kubelet_status_report_frequency }}"\n'


def explain(variable, files, *arguments):
    write(".", {"hosts.ini": HOSTS, **files})
    return report("explain", variable, *arguments)


def on(entry, host):
    return next(item for item in entry["sets"] if host in item["hosts"])


# The name of the rule, the files, and the arguments. In each, Ansible gives w1 the value `high`.
CONTESTS = [
    ("tier", {"hosts.ini": HOSTS + "[kube_node:vars]\nx=low\n", "group_vars/all.yml": "x: high"}, []),
    ("depth", {CLUSTER: "x: low", "group_vars/kube_node.yml": "x: high"}, []),
    ("name-order", {"hosts.ini": FLAT, "group_vars/aa.yml": "x: low", "group_vars/zz.yml": "x: high"}, []),
    (
        "priority",
        {
            "hosts.ini": FLAT + "[aa:vars]\nansible_group_priority=5\n",
            "group_vars/aa.yml": "x: high",
            "group_vars/zz.yml": "x: low",
        },
        [],
    ),
    ("file-order", {"group_vars/all/10.yml": "x: low", "group_vars/all/9.yml": "x: high"}, []),
    ("line-order", {"hosts.ini": HOSTS + "[etcd]\nw1 x=low\nw1 x=high\n"}, []),
    ("line-order", {CLUSTER: "x: low\nx: high\n"}, []),
    (
        "later-source",
        {"group_vars/kube_node.yml": "x: low", "b/hosts": "[etcd]\n", "b/" + CLUSTER: "x: high"},
        ["-i", "b/hosts"],
    ),
    ("later-extra-vars", {"a.yml": "x: low", "b.yml": "x: high"}, ["-e", "@a.yml", "-e", "@b.yml"]),
]


@pytest.mark.parametrize(("reason", "files", "arguments"), CONTESTS, ids=[contest[0] for contest in CONTESTS])
def test_the_reason_is_the_rule_that_decides(reason, files, arguments):
    found = on(explain("x", files, "-i", "hosts.ini", *arguments), "w1")
    assert found["value"] == "high"
    assert [(item["outcome"], item["reason"]) for item in found["definitions"]] == [("wins", None), ("loses", reason)]


def test_the_text_names_places_reasons_and_lost_entries():
    text = run("explain", "kubelet_config_extra_args", FIXTURES / "prod", "--host", "gpu-1", "--release", "2.31").stdout
    assert "That includes 2.31" in text
    assert "host_vars/gpu-1.yml:3 (host gpu-1)" in text
    assert "k8s-cluster.yml:9 (group k8s_cluster)" in text
    assert "files in host_vars outrank a group's files in group_vars" in text
    assert "lost: serializeImagePulls" in text
    assert "worker-01" not in text


def test_merged_mappings_and_one_that_a_null_cuts_off():
    files = {
        "ansible.cfg": "[defaults]\nhash_behaviour = merge\n",
        "group_vars/all.yml": "x: {a: 1}",
        "group_vars/kube_node.yml": "x: null",
        "host_vars/w1.yml": "x: {b: 2}",
        "host_vars/cp1.yml": "x: {b: 2}",
    }
    entry = explain("x", files)
    assert on(entry, "cp1")["value"] == {"a": 1, "b": 2}
    assert [item["outcome"] for item in on(entry, "cp1")["definitions"]] == ["wins", "merged"]
    assert [item["outcome"] for item in on(entry, "w1")["definitions"]] == ["wins", "loses", "loses"]


def test_a_run_time_group_depends_on_the_release():
    files = {"hosts.ini": FLAT, CLUSTER: "x: 1"}
    assert "during the play" in on(explain("x", files, "--release", "2.28"), "w1")["notes"][0]
    entry = explain("x", files, "--release", "2.26")
    assert not on(entry, "w1")["set"]
    assert entry["unused"] == [{"file": CLUSTER, "line": 1, "reason": "no host is in k8s_cluster"}]


def test_a_file_that_a_folder_hides():
    entry = explain("x", {"group_vars/kube_node/a.yml": "y: 1", "group_vars/kube_node.yml": "\nx: 1"})
    assert [(item["file"], item["line"]) for item in entry["unused"]] == [("group_vars/kube_node.yml", 2)]


@pytest.mark.parametrize(
    ("own", "state"),
    [
        ("", "wired"),
        ("kubelet_config_extra_args: {a: 1}", "not-wired"),
        ("kubelet_config_extra_args: {nodeStatusReportFrequency: 1m}", "overridden"),
        ("kubelet_config_extra_args: \"{{ lookup('file', 'args') }}\"", "unknown"),
    ],
)
def test_a_tuning_variable_works_through_its_mapping(own, state):
    entry = explain(FREQUENCY, {CLUSTER: f"{FREQUENCY}: 5m\n{WIRING}", "host_vars/w1.yml": own})
    assert "No Kubespray release reads it" in entry["usage"][0]
    assert "nodeStatusReportFrequency: 5m" in on(entry, "cp1")["effect"]["text"]
    assert on(entry, "w1")["effect"]["state"] == state


def test_a_controller_variable_does_nothing_on_workers():
    entry = explain("kube_controller_api_qps", {CLUSTER: "kube_controller_api_qps: 50"})
    assert [on(entry, host)["effect"]["state"] for host in ("cp1", "w1")] == ["not-wired", "not-applicable"]


def test_removed_and_misspelt_variables():
    usage = " ".join(explain("kube_master_cpu_reserved", {}, "--release", "2.28")["usage"])
    assert "2.28, which does not read it" in usage
    assert "`kube_cpu_reserved`" in usage
    entry = explain("kubelet_max_pod", {})
    assert "Did you mean `kubelet_max_pods`?" in entry["usage"]
    assert [(item["set"], item["definitions"]) for item in entry["sets"]] == [(False, [])]


def test_only_a_locked_file_that_could_matter_makes_the_answer_uncertain():
    files = {
        "hosts.ini": HOSTS + "[kube_node]\nw2\n",
        "group_vars/all.yml": LOCKED,
        CLUSTER: "x: 1\ny: '{{ elsewhere }}'",
        "host_vars/w2.yml": LOCKED,
    }
    entry = explain("x", files)
    assert on(entry, "w1")["uncertain"] == []
    assert [doubt.split()[0] for doubt in on(entry, "w2")["uncertain"]] == ["host_vars/w2.yml"]
    assert "depends on" in on(explain("y", files), "w1")["uncertain"][0]


def test_lookups_are_not_run_and_odd_values_fit_json(tmp_path):
    text = f"x: {{2026-01-02: .inf, b: \"{{{{ lookup('pipe', 'touch {tmp_path}/ran') }}}}\", c: '{{{{ y }}}}'}}\ny: 2"
    found = on(explain("x", {CLUSTER: text}), "w1")
    assert (found["expanded"]["2026-01-02"], found["expanded"]["c"], found["fully_known"]) == ("inf", 2, False)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("format", ["text", "json"])
def test_secrets_are_masked_however_they_are_reached(format):
    files = {
        "hosts.ini": HOSTS,
        "password": "open sesame\n",
        "group_vars/all.yml": "hidden: lilac-otter\nx: {lilac-key: 1}\n",
        CLUSTER: (
            "admin_password: coral-lynx\nrelay: '{{ hidden }}'\n"
            "x: {a: '{{ relay | upper }}', b: 'u:{{ admin_password }}', c: plain}\n"
            f"{FREQUENCY}: '{{{{ relay }}}}'\n{WIRING}"
        ),
    }
    write(".", files)
    command = [program("ansible-vault"), "encrypt", "--vault-password-file", "password", "group_vars/all.yml"]
    subprocess.run(command, check=True, capture_output=True, input=b"", env={**os.environ, "LC_ALL": "C.UTF-8"})
    options = "--vault-password-file", "password", "--format", format
    shown = "".join(run("explain", name, *options).stdout for name in ("x", "hidden", "admin_password", FREQUENCY))
    assert "plain" in shown
    assert "lilac" not in shown.lower()
    assert "coral" not in shown


def test_unknown_hosts_and_names_are_bad_usage():
    assert "did you mean gpu-1" in run("explain", "x", FIXTURES / "prod", "--host", "gpu1", code=2).stderr
    assert "VARIABLE [PATH]" in run("explain", FIXTURES / "prod", code=2).stderr


def test_a_broken_inventory_does_not_stop_the_others():
    write(".", {"a/hosts.ini": HOSTS, f"a/{CLUSTER}": "x: 1", "b/hosts.ini": HOSTS, f"b/{CLUSTER}": "x: ["})
    result = json.loads(run("explain", "x", ".", "--format", "json", code=3).stdout)
    assert result["schema"] == 1
    assert ([item["path"] for item in result["inventories"]], result["errors"][0]["path"]) == (["a"], "b")
