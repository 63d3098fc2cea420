"""The terminal summary, and the JSON and Markdown reports."""

import json
import re
import shutil
import subprocess

import pytest

from tests.support import FIXTURES, program, report, run, write
from tests.support.inventories import KUBELET, inventory


def test_the_summary_leads_with_the_route_and_folds_harmless_removals():
    inventory("krew_enabled: false\nrbd_provisioner_enabled: false\nkube_version: v1.28.6\n")
    done = run("upgrade", "hosts.ini", "--from", "2.27", "--to", "2.28")
    assert done.stdout.startswith("diff --git")
    assert done.stderr.splitlines()[2].startswith("Route")
    assert (
        "Remove 2 variables that Kubespray no longer reads: `krew_enabled`, `rbd_provisioner_enabled`." in done.stderr
    )
    assert "kube_version  v1.28.6 -> 1.28.6" in done.stderr
    assert re.search(r"2\.28 +commit 1 +1\.28\.6 \(too old\) +>=2\.16\.4, <2\.17 +1\n", done.stderr)


def test_effective_values_are_given_by_set_of_hosts():
    inventory({"host_vars/w1.yml": "kubelet_status_update_frequency: 4s\nkubelet_status_report_frequency: 1m\n"})
    sets = report("tune", "hosts.ini")["steps"][0]["values"]
    name = "kubelet nodeStatusReportFrequency"
    assert {item["hosts"][0]: item["changes"][0] for item in sets} == {
        "cp1": {"name": name, "before": "unset (10s)", "after": "5m"},
        "w1": {"name": name, "before": "unset (4s)", "after": "1m"},
    }


def test_the_json_report_has_the_fields_of_schema_1():
    shutil.copytree(FIXTURES / "legacy", "prod")
    output = json.loads(run("upgrade", "prod", "--from", "2.24", "--format", "json").stdout)
    [entry] = output["inventories"]
    assert (output["schema"], entry["path"], entry["from"], entry["to"]) == (1, "prod", "2.24", "2.31")
    assert entry["release_note"].startswith("action required: ") and entry["unchecked"] == []
    types = {"rule": str, "variables": list, "file": str, "hosts": list, "message": str}
    for items, fields in (
        (entry["changes"], types),
        (entry["findings"], {**types, "level": str, "line": int, "source": str}),
    ):
        assert items and all(isinstance(item[name], kind) for item in items for name, kind in fields.items())


def test_the_markdown_report_has_one_note_a_checklist_and_the_diff():
    shutil.copytree(FIXTURES / "legacy", "prod")
    text = run("upgrade", "prod", "--from", "2.24", "--format", "markdown").stdout
    assert text.count("```release-note") == 1
    assert text.index("- [ ] ") < text.index("| Hosts | Setting | Before | After |") < text.index("```diff")


@pytest.mark.parametrize("format", ["diff", "json", "markdown"])
def test_secrets_near_an_edit_are_not_printed(format):
    inventory(
        "registry_password: hunter2\nkube_version: v1.31.4\ndns_mode: coredns\napi_token: hunter2\n"
        f"{KUBELET}: {{}}\nfiles_repo: https://user:hunter2@mirror.example.org\n"
        'other: 1\nkubelet_download_url: "{{ files_repo }}/{{ kube_version }}/kubelet"\n'
    )
    done = run("upgrade", "hosts.ini", "--from", "2.27", "--format", format)
    assert "1.31.4" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("command", [["tune", "--release"], ["check", "--release"], ["upgrade", "--from"]])
def test_values_from_a_vault_are_not_printed(command):
    inventory({"password": "example", "group_vars/kube_node.yml": 'kubelet_status_report_frequency: "{{ hidden }}"\n'})
    secrets = f"kube_version: v1.19.77\nhidden: 77m\nkubelet_status_update_frequency: 77s\n{KUBELET}: {{key-77: 1}}\n"
    write(".", {"group_vars/all.yml": secrets})
    encrypt = [program("ansible-vault"), "encrypt", "--vault-password-file", "password", "group_vars/all.yml"]
    subprocess.run(encrypt, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    done = run(*command, "2.26", "-i", "hosts.ini", "--vault-password-file", "password", "--format", "json", code=None)
    assert "kube_version" in done.stdout
    assert not re.search(r"\b77", done.stdout + done.stderr)
