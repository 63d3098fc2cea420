"""CR, mixed line ends and Python's other line breaks give the result of a clean file, and stay as they are."""

import itertools
import re
import subprocess

import pytest

from migrator.inventory.tree import FileEdit
from migrator.reports.diff import unified_diff
from tests.support import HOSTS, ansible, commit_all, findings, git, program, read, report, run, write

INI = """\
# prod
[kube_control_plane]
cp1
[etcd]
cp1
; workers
[kube_node]
w1 kube_version=v1.31.4
w2 kubelet_config_extra_args="{'maxPods': 5}"
[all:vars]
# stays
etcd_version=v3.5.16
"""
YAML = """\
# prod
kube_control_plane:
  hosts:
    cp1:
etcd:
  hosts:
    cp1:
kube_node:
  hosts:
    w1:
      # pinned
      kube_version: v1.31.4
"""
VARS = """\
---
# versions
helm_version: v3.16.4  # as tested
note: |  # kept
  one

  two
kubelet_config_extra_args:
  # many
  maxPods: 50
containerd_versoin: 1
"""
UPGRADE = ("upgrade", "prod", "--from", "2.27", "--to", "2.28")
TUNE = ("tune", "prod", "--release", "2.27")
MIXED = ("\r", "\r\n", "\n")


def ended(text, ends):
    ends = itertools.cycle(ends)
    return re.sub("\n+", lambda found: next(ends) * len(found[0]), text)


def clean(files):
    return {name: "\n".join(text.splitlines()) for name, text in files.items()}


def places(entry):
    return [(item["rule"], item["file"], item["line"]) for item in entry["findings"]]


@pytest.mark.parametrize("command", [UPGRADE, TUNE], ids=lambda command: command[0])
@pytest.mark.parametrize("ends", [("\r",), MIXED], ids=repr)
@pytest.mark.parametrize(("name", "hosts"), [("hosts.ini", INI), ("hosts", INI), ("hosts.yml", YAML)], ids=len)
def test_same_result_as_a_clean_file(name, hosts, ends, command):
    files = {name: hosts, "group_vars/k8s_cluster.yml": VARS}
    write("prod", files)
    expected = places(report(*command, "--write", code=None)), clean(read("prod"))
    values = ansible.host_vars(f"prod/{name}")

    saved = read(write("prod", {name: ended(text, ends) for name, text in files.items()}))
    commit_all()
    git("apply", "--whitespace=nowarn", input=run(*command, code=None).stdout.encode())
    applied = read("prod")
    write("prod", saved)
    assert (places(report(*command, "--write", code=None)), clean(read("prod"))) == expected
    assert read("prod") == applied != saved
    assert ansible.host_vars(f"prod/{name}") == values
    for path, text in saved.items():
        kept = [line for line in text.splitlines(keepends=True) if line.strip() in applied[path].splitlines()]
        assert set(kept) <= set(applied[path].splitlines(keepends=True))
        assert ends == MIXED or "\n" not in applied[path]


@pytest.mark.parametrize("ends", [("\r",), MIXED, ("\f", "\n")], ids=repr)
def test_removal_gives_the_bytes_back(ends):
    vars_file = ended(VARS, [end for end in ends if end != "\f"])
    before = read(write("prod", {"hosts.ini": ended(INI, ends), "group_vars/k8s_cluster.yml": vars_file}))
    run(*TUNE, "--write")
    assert read("prod")["hosts.ini"] != before["hosts.ini"]
    run(*TUNE, "--remove", "--write")
    assert read("prod") == before


def test_patches_apply():
    write("prod", {"hosts.ini": ended(INI, "\r"), "group_vars/k8s_cluster.yml": ended(VARS, MIXED)})
    commit_all()
    run(*UPGRADE, "--patch-dir", "patches", code=None)
    git("am", "--keep-cr", *(f"patches/{name}" for name in sorted(read("patches"))))
    assert read("prod")["hosts.ini"] == ended(INI.replace("=v", "="), "\r")


@pytest.mark.parametrize("mark", "\v\f\x1c\x1d\x1e\x85\u2028\u2029", ids=ascii)
def test_other_breaks_of_an_ini_file(mark):
    text = INI.replace("# prod\n", f"# prod{mark}").replace("; workers\n", f"; workers{mark}") + "a=1\na=2\n"
    write("prod", {"hosts": text})
    assert [item["line"] for item in findings(report("check", *TUNE[1:], code=None), "duplicate-key")] == [11]
    run(*UPGRADE, "--write", code=None)
    assert read("prod")["hosts"] == text.replace("=v", "=")
    assert ansible.host_vars("prod/hosts")["w1"]["kube_version"] == "1.31.4"


def test_a_diff_for_reading_has_short_lines_and_no_secret():
    old = "a: 1\rdb_password: hunter2\rb: 1\r"
    shown = unified_diff([FileEdit("f", "f", old, old.replace("b: 1", "b: 2"))], str, masked=True)
    assert shown.endswith("-b: 1\n+b: 2\n")
    assert "hunter2" not in shown


def test_ansible_misses_the_settings_of_a_file_with_cr():
    write(".", {"ansible.cfg": "[defaults]\rhash_behaviour = merge\r", "prod/hosts.ini": HOSTS})
    dump = [program("ansible-config"), "dump", "--only-changed"]
    assert b"HASH" not in subprocess.run(dump, capture_output=True, check=True, stdin=subprocess.DEVNULL).stdout
    assert "ansible.cfg:1: has a line that ends in CR alone" in run(*TUNE, code=3).stderr
    write(".", {"ansible.cfg": "[defaults]\rforks = 5\r"})
    run(*TUNE)
