import re
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support import HOSTS, findings, read, write
from tests.support.inventories import CLUSTER_VARS, MIXED_HOSTS, encrypted, inventory, mappings, upgrade, values

REQUIRED, SUM = "action-required", "ab" * 32
RAISED, NOT_RAISED, GOES_WITH = "kube-version-raised", "kube-version-not-raised", "goes-with-kube-version"
KEEP = "--keep-kubernetes"


def bump(start, end, *options):
    """These inventories have no pin of Kubespray, which is not the point here."""
    result = upgrade(start, end, "--bump", *options)
    return result | {"findings": [item for item in result["findings"] if item["rule"] != "pin-not-moved"]}


def rises(result):
    return [re.findall(r"[\d.]+\d", item["message"])[-1] for item in result["changes"] if item["rule"] == RAISED]


def text():
    return read(".")[CLUSTER_VARS]


def actions(result):
    return [(item["rule"], item["variables"][0]) for item in findings(result, level=REQUIRED)]


@pytest.mark.parametrize(
    ("start", "end", "pinned", "options", "expected"),
    [
        ("2.26", "2.29", "v1.30.4", [], ["1.31.9", "1.32.8", "1.33.7"]),
        ("2.26", "2.28", "v1.28.6", [], ["1.29.15", "1.30.14"]),
        ("2.26", "2.27.0", "v1.30.4", [], ["1.31.4"]),
        ("2.29", "2.30", "1.34.1", [], ["1.34.3"]),
        ("2.29", "2.30", "1.34.3", [], []),
        ("2.29", "2.30", "1.34.9", [], []),
        ("2.29", "2.30", "1.35.0", [], []),
        ("2.28", "2.31", "1.32.5", [KEEP], ["1.33.11"]),
        ("2.29", "2.31", "1.33.5", [KEEP], []),
        ("2.26", "2.27.0", "v1.29.14", [KEEP], ["1.30.8"]),
        ("2.29", "2.30", "1.33.5", ["--kube-version", "1.33.5"], ["1.34.3"]),
    ],
)
def test_the_version_of_each_step(start, end, pinned, options, expected):
    inventory(f"kube_version: {pinned}\n")
    assert rises(bump(start, end, *options)) == expected
    assert set(values("kube_version").values()) <= {prefix + (expected or [pinned])[-1] for prefix in ("", "v")}


def test_nothing_rises_without_bump():
    inventory("kube_version: 1.33.5\n")
    upgrade("2.29", "2.31")
    assert text() == "kube_version: 1.33.5\n"


def test_every_line_that_takes_effect_rises_in_its_own_form():
    files = {
        "group_vars/all.yml": "kube_version: v1.20.0\n",
        "group_vars/etcd.yml": "kube_version: v1.30.4\n",
        CLUSTER_VARS: '\ufeffkube_version:  "v1.30.4"  # held\r\nours: 1',
        "host_vars/w1.yml": "kube_version: 'v1.29.5'\n",
    }
    inventory(files, MIXED_HOSTS.replace("[gpu]\ngpu1", "[gpu]\ngpu1 kube_version=v1.29.5"))
    assert actions(bump("2.26", "2.28")) == []
    after = read(".")
    assert after["group_vars/all.yml"] == "kube_version: 1.20.0\n"
    assert after[CLUSTER_VARS] == '\ufeffkube_version:  "1.32.8"  # held\r\nours: 1'
    assert after["host_vars/w1.yml"] == "kube_version: '1.31.12'\n"
    behind = {"w1": "1.31.12", "gpu1": "1.31.12"}
    assert values("kube_version") == {"cp1": "1.32.8", "both": "1.32.8", "e1": "1.32.8", **behind}


def test_extra_variables_rise():
    inventory({"extra.yml": "kube_version: 1.33.5\n"})
    bump("2.29", "2.30", "-e", "@extra.yml")
    assert read(".")["extra.yml"] == "kube_version: 1.34.3\n"


def test_stepping_equals_jumping_and_a_second_run_changes_nothing(monkeypatch):
    variables = (
        "kube_version: v1.29.5\nkubelet_download_url: 'https://m/{{ kube_version }}/kubelet'\n"
        "kubelet_feature_gates: [RotateKubeletServerCertificate=true, AppArmor=true]\n"
    )
    for name, route in {"jump": ["2.26", "2.30"], "steps": ["2.26", "2.27", "2.28", "2.29", "2.30", "2.30"]}.items():
        monkeypatch.chdir(write(name, {"hosts.ini": HOSTS, CLUSTER_VARS: variables}))
        for start, end in pairwise(route):
            assert actions(bump(start, end)) == []
        assert "AppArmor" not in text()
        assert mappings("kubelet_download_url")["w1"] == "https://m/v1.33.7/kubelet"
        monkeypatch.chdir("..")
    assert read("jump") == read("steps")


def own_tables(*versions):
    table = ", ".join(f"{version}: {SUM}" for version in versions)
    return f"kube_version: v1.30.4\nkubelet_checksums: {{amd64: {{{table}}}}}\n"


def test_an_own_table_of_checksums_decides_the_patch():
    inventory(own_tables("v1.30.4", "v1.31.2"))
    result = bump("2.26", "2.27")
    assert (rises(result), actions(result)) == (["1.31.2"], [])


def test_an_own_table_without_the_minor_needs_the_entry():
    inventory(own_tables("v1.30.4"))
    result = bump("2.26", "2.27")
    assert rises(result) == ["1.31.9"]
    assert "Add the entry to `kubelet_checksums`" in findings(result, level=REQUIRED)[0]["action"]


def test_a_cluster_too_far_behind_rises_by_one_and_is_told_the_rest():
    inventory("kube_version: 1.30.4\n")
    result = bump("2.30", "2.31")
    [found] = findings(result, level=REQUIRED)
    assert rises(result) == ["1.31.14"]
    assert "once earlier releases have taken the cluster to 1.32" in found["action"]


@pytest.mark.parametrize(
    "variables",
    [
        "ours: v1.30.4\nkube_version: '{{ ours }}'\nkubectl_download_url: 'https://m/{{ ours }}/kubectl'\n",
        "ours: 1.30.4\nkube_version: 'v{{ ours }}'\n",
        "ours: {k8s: 1.30.4, helm: v3.1.0}\nk: '{{ ours.k8s }}'\nkube_version: 'v{{ k }}'\nh: '{{ ours.helm }}'\n",
    ],
)
def test_the_variable_that_it_comes_from_rises(variables):
    inventory(variables)
    assert actions(bump("2.26", "2.29")) == []
    assert mappings("kube_version")["w1"] == "1.33.7"


@pytest.mark.parametrize(
    "variables",
    [
        "ours: 1.33.5\nkube_version: '{{ ours }}'\nbucket: 'etcd-{{ ours }}'\n",
        "minor: 33\nkube_version: '1.{{ minor }}.5'\n",
    ],
)
def test_what_cannot_be_edited_is_asked_for_at_each_step(variables):
    inventory(variables)
    result = bump("2.29", "2.31")
    assert text() == variables
    first, second = findings(result, level=REQUIRED)
    assert "comes to 1.34.3" in first["action"]
    assert "comes to 1.35.4" in second["action"]
    assert findings(result, "cgroup-v1-refused")


def test_an_alias_keeps_its_value():
    inventory("kube_version: &version 1.33.5\nbucket: *version\n")
    bump("2.29", "2.30")
    assert (values("kube_version")["w1"], values("bucket")["w1"]) == ("1.34.3", "1.33.5")


def test_an_encrypted_version_is_neither_edited_nor_shown():
    inventory({CLUSTER_VARS: encrypted("kube_version: 1.32.5\n"), "password": "example"})
    before = text()
    result = bump("2.29", "2.30", "--vault-password-file", "password")
    assert (text(), actions(result)) == (before, [("cannot-edit", "kube_version")])
    assert not re.search(r"1\.32\.5|1\.33\.7", str(result))


def test_an_unreadable_version_starts_from_the_option():
    inventory("kube_version: \"{{ lookup('env', 'V') }}\"\n")
    assert actions(bump("2.29", "2.30")) == [(NOT_RAISED, "kube_version")]
    first, second = findings(bump("2.29", "2.31", "--kube-version", "1.32.5"), level=REQUIRED)
    assert "comes to 1.33.7" in first["action"]
    assert "comes to 1.34.7" in second["action"]


def test_a_locked_file_is_named_only_if_it_outranks_the_version():
    locked = encrypted("a: 1\n")
    inventory({CLUSTER_VARS: "kube_version: 1.34.3\n", "group_vars/all.yml": locked, "host_vars/w1.yml": locked})
    assert [item["file"] for item in findings(bump("2.30", "2.31"), "locked-file")] == ["host_vars/w1.yml"]


@pytest.mark.parametrize("variables", ["", "kube_version: 1.33.5\n"])
def test_a_configured_version_is_only_the_start(variables):
    inventory({CLUSTER_VARS: variables, ".kubespray-migrator.yml": "version: 1\ntuning: {kube_version: 1.33.5}\n"})
    result = bump("2.29", "2.31")
    assert findings(result, "cgroup-v1-refused")
    assert [item["file"] for item in findings(result, NOT_RAISED)] == [".kubespray-migrator.yml"]


@pytest.mark.parametrize(("running", "wanted"), [("1.32.5", "1.33.7"), ("1.35.1", "1.35.1")])
def test_a_default_that_would_skip_a_minor_or_fall(running, wanted):
    inventory("")
    [found] = findings(bump("2.29", "2.30", "--kube-version", running), NOT_RAISED, REQUIRED)
    assert f"Set it to {wanted}." in found["action"]


def test_only_a_pinned_version_can_be_kept():
    inventory("")
    assert len(findings(bump("2.29", "2.31", KEEP), NOT_RAISED, "warning")) == 1


@pytest.mark.parametrize(
    ("line", "level"),
    [
        (f"kubelet_binary_checksum: sha256:{SUM}", REQUIRED),
        ("kubelet_binary_checksum: '{{ sums[kube_version] }}'\nsums: {1.33.5: a}", REQUIRED),
        ("kubelet_binary_checksum: '{{ sums[kube_version] }}'\nsums: {1.33.5: a, 1.34.3: b}", None),
        ("kubelet_download_url: https://m/v1.33.5/kubelet", REQUIRED),
        ("kubelet_download_url: https://10.1.20.3/v{{ kube_version }}/kubelet", None),
        ("kube_proxy_image_tag: v{{ kube_version }}", None),
        ("cluster_name: k8s-{{ kube_version }}", "warning"),
        ("container_manager: crio\ncrio_version: 1.33.5", "warning"),
    ],
)
def test_what_goes_with_the_version(line, level):
    inventory(f"kube_version: 1.33.5\n{line}\n")
    result = bump("2.29", "2.30")
    assert rises(result) == ["1.34.3"]
    assert [item["level"] for item in findings(result, GOES_WITH)] == [level] * bool(level)
    assert findings(result, "side-effect") == []


def test_own_code_is_pointed_out_once():
    inventory("kube_version: 1.32.5\n")
    Path("site.yml").write_text("- hosts: all\n  tasks:\n    - command: echo {{ kube_version }}\n")
    assert len(findings(bump("2.28", "2.31"), "used-by-own-code")) == 1


def test_a_notice_about_a_version_waits_for_the_cluster_to_reach_it():
    inventory("kube_version: 1.33.5\n")
    assert [item["release"] for item in findings(bump("2.30", "2.32"), "cgroup-v1-refused")] == ["2.32"]


def test_a_version_that_the_tag_cannot_upgrade_to_is_a_required_action():
    inventory("kube_version: v1.30.4\n", MIXED_HOSTS)
    assert [item["level"] for item in findings(bump("2.27", "2.28"), "kubeadm-upgrade-node-phases")] == [REQUIRED]
