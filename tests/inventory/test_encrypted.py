import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.inventory import resolving
from tests.support import HOSTS, ansible, findings, program, read, report, run, write
from tests.support.inventories import encrypted

TUNE = ("tune", "prod", "--release", "2.31")
WITH_PASSWORD = (*TUNE, "--vault-password-file", "password")
SOPS = "sops:\n  mac: ENC[AES256_GCM,data:bWFj]\n  version: 3.9.0\n"


@pytest.fixture(autouse=True)
def inventory(workplace):
    write(".", {"password": "example\n", "prod/hosts.ini": HOSTS, "prod/group_vars/k8s_cluster/main.yml": "a: 1\n"})


def test_an_inline_value_stays_intact():
    block = "admin_password: !vault |\n" + "".join(f"  {line}\n" for line in encrypted("hunter2").splitlines())
    write("prod", {"group_vars/k8s_cluster/main.yml": block})
    run(*TUNE, "--write")
    assert read("prod")["group_vars/k8s_cluster/main.yml"].startswith(block)
    assert resolving.host_vars(["prod/hosts.ini"]) == ansible.host_vars("prod/hosts.ini")


@pytest.mark.parametrize("name", ["group_vars/all/vault.yml", "group_vars/kube_node.yml", "host_vars/w1.yml"])
def test_a_locked_file_that_could_hold_a_mapping_needs_a_person(name):
    write("prod", {name: (text := encrypted("a: 2\n"))})
    entry = report(*TUNE, "--write")
    assert [item["file"] for item in entry["unchecked"]] == [f"prod/{name}"]
    assert f"prod/{name}" in {item["file"] for item in findings(entry, level="action-required")}
    assert Path("prod", name).read_text() == text


def test_an_opened_file_is_read_but_never_written_or_shown():
    text = encrypted("admin_password: hunter2\nkubelet_config_extra_args:\n  maxPods: 50\n")
    write("prod", {"group_vars/kube_node.yml": text})
    found = resolving.host_vars(["prod/hosts.ini"], password_file="password")
    assert found == ansible.host_vars("prod/hosts.ini", vault_password="example")
    entry = report(*WITH_PASSWORD, "--write")
    assert entry["unchecked"] == []
    assert [item["file"] for item in findings(entry, "cannot-edit")] == ["prod/group_vars/kube_node.yml"]
    assert Path("prod/group_vars/kube_node.yml").read_text() == text
    assert "hunter2" not in str(entry) + str(read("."))
    assert ansible.host_vars("prod/hosts.ini", vault_password="example")["w1"]["kubelet_config_extra_args"] == {
        "maxPods": 50
    }


def test_an_encrypted_hosts_file():
    write("prod", {"hosts.ini": encrypted(HOSTS)})
    assert findings(report(*TUNE), "assumed-groups")
    assert {host for change in report(*WITH_PASSWORD)["changes"] for host in change["hosts"]} == {"cp1", "w1"}


def test_a_wrong_password():
    write(".", {"password": "wrong\n", "prod/group_vars/all.yml": encrypted("a: 2\n")})
    assert "all.yml:1: ansible-vault could not decrypt it" in run(*WITH_PASSWORD, code=3).stderr


@pytest.fixture
def two_vaults():
    files = {"all.yml": encrypted("kubelet_max_pods: 50\n"), "kube_node.yml": encrypted("b: 2\n", "second")}
    write("prod/group_vars", files)
    write(".", {"second": "second\n"})


@pytest.fixture
def pipe():
    """Gives a name as `<(...)` does."""
    reading, writing = os.pipe()

    def holding(text):
        with open(writing, "w") as end:
            end.write(text)
        return f"/dev/fd/{reading}"

    yield holding
    os.close(reading)


def test_several_passwords_and_one_from_a_pipe_that_is_needed_twice(two_vaults, pipe):
    write("prod", {"host_vars/w1.yml": encrypted("c: 3\n", "second")})
    entry = report(*WITH_PASSWORD, "--vault-password-file", pipe("second\n"))
    assert entry["unchecked"] == findings(entry, "locked-file") == []


def test_the_rollout_asks_for_each_password(two_vaults):
    said = run(*WITH_PASSWORD, "--vault-password-file", "second", "--write").stderr
    command = next(line for line in said.splitlines() if "ansible-playbook" in line)
    prompts = re.findall(r"--vault-id \S+|--ask-vault-pass", command)
    done = subprocess.run(
        [program("ansible-inventory"), "-i", "prod/hosts.ini", "--host", "w1", *" ".join(prompts).split()],
        input="example\nsecond\n",
        capture_output=True,
        text=True,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        start_new_session=True,  # without a terminal, the prompts read standard input
        check=True,
    )
    assert {"kubelet_max_pods": 50, "b": 2}.items() <= json.loads(done.stdout).items()


def test_a_file_that_no_password_opens_is_unchecked(two_vaults):
    entry = report(*WITH_PASSWORD)
    [item] = entry["unchecked"]
    assert item["file"] == "prod/group_vars/kube_node.yml"
    assert "no password that was given opens it" in item["reason"]
    assert [item["file"] for item in findings(entry, "locked-file")] == ["prod/group_vars/kube_node.yml"]


@pytest.mark.parametrize(("content", "cause"), [("", "gave no password"), ("x" * 5000, "limit of 4,096 bytes")])
def test_a_pipe_without_a_password(two_vaults, pipe, content, cause):
    assert cause in run(*TUNE, "--vault-password-file", pipe(content), code=3).stderr


def test_a_printed_command_names_each_password_file_but_no_pipe(pipe):
    write("prod", {"group_vars/all.yml": "kube_version: v1.31.4\n"})
    passwords = ("--vault-password-file", "password", "--vault-password-file", pipe("second"))
    printed = run("check", "prod", "--release", "2.28", *passwords, code=1).stdout
    assert "--vault-password-file password --vault-password-file YOUR-PASSWORD-FILE" in " ".join(printed.split())
    assert "/dev/fd" not in printed


def test_advice_for_a_sops_file_speaks_of_sops_and_of_no_vault():
    names = ("kube_pods_subnet", "kube_network_plugin", "etcd_version", "kubelet_config_extra_args")
    write("prod/group_vars", {"k8s_cluster.sops.yml": "".join(f"{name}: ENC[data:NTA=]\n" for name in names) + SOPS})
    checked = report("check", "prod", "--release", "2.27")
    [subnet] = [item for item in findings(checked, "value-unknown") if item["variables"] == ["kube_pods_subnet"]]
    assert "`sops -d`" in subnet["action"]
    for entry in (report(*TUNE), report("upgrade", "prod", "--from", "2.27", "--to", "2.28")):
        assert "Open the file with `sops`" in findings(entry, "cannot-edit")[0]["action"]
        assert "vault" not in str([entry["findings"], entry["unchecked"], checked["findings"]]).lower()


@pytest.mark.parametrize("name", ["kube_node.sops.yml", "kube_node/secrets.sops.yaml"])
@pytest.mark.parametrize("key", ["kubelet_config_extra_args", "unrelated"])
def test_a_sops_file_needs_a_person_only_if_it_holds_a_mapping_of_ours(name, key):
    text = f"{key}:\n  maxPods: ENC[AES256_GCM,data:NTA=]\n{SOPS}"
    write("prod/group_vars", {name: text})
    entry = report(*TUNE, "--write")
    assert [item["file"] for item in entry["unchecked"]] == [f"prod/group_vars/{name}"]
    assert bool(findings(entry, level="action-required")) == (key != "unrelated")
    assert Path("prod/group_vars", name).read_text() == text


SEALED = "ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]"
SOPS_HOSTS = {
    "hosts.yml": f"kube_node:\n  hosts:\n    w1:\n      ip: {SEALED}\n{SOPS}",
    "hosts.ini": f"[kube_node]\nw1 ip = {SEALED}\n\n[sops]\nversion = 3.9.0\nmac     = {SEALED}\n",
    "hosts.cfg": f'{{\n\t"data": "{SEALED}",\n\t"sops": {{\n\t\t"mac": "{SEALED}"\n\t}}\n}}\n',
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SOPS_HOSTS)
def test_a_hosts_file_that_sops_encrypted(name, line_end):
    os.remove("prod/hosts.ini")
    write("prod", {name: SOPS_HOSTS[name].replace("\n", line_end)})
    entry = report(*TUNE)
    (unchecked,) = entry["unchecked"]
    assert unchecked["file"] == f"prod/{name}"
    assert "SOPS, so its hosts were not read" in unchecked["reason"]
    assert "`sops -d`" in findings(entry, "assumed-groups")[0]["action"]
    assert "vault" not in str(entry).lower()
    write("prod", {"plain.ini": HOSTS})
    assert not findings(report("tune", "prod/plain.ini", "--release", "2.31"), "assumed-groups")


def test_a_group_may_be_called_sops():
    write("prod", {"hosts.ini": f"{HOSTS}[sops]\nw1\n"})
    assert not report(*TUNE)["unchecked"]


def test_a_locked_hosts_file_asks_for_its_password():
    write("prod", {"hosts.ini": encrypted(HOSTS)})
    assert "--vault-password-file" in findings(report(*TUNE), "assumed-groups")[0]["action"]
