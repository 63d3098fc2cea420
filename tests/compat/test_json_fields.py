"""Each field that a released version printed is still printed, with the same type."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.bot.world import CONFIG, inventory, recorded
from tests.compat.json_shapes import broken_fields
from tests.support import HOSTS, commit_all, program, write

pytestmark = pytest.mark.compat

# An empty list hides the fields of its items, so this project has something for each.
PROJECT = {
    CONFIG: """\
version: 1
inventories:
  - {path: prod, release: "2.31"}
  - {path: legacy, release: "2.24"}
  - {path: untidy, release: "2.30"}
  - {path: twin, release: "2.30"}
acknowledged:
  - {rule: near-miss, reason: Our own role reads it.}
  - {rule: dashboard-removed, reason: Installed with Helm.}
  - {rule: locked-file, reason: Only passwords are in it.}
""",
    "untidy/hosts.ini": HOSTS,
    "untidy/group_vars/all/main.yml": "kubelet_max_pod: 80\nkubelet_status_report_frequency: 2m\n",
    "untidy/group_vars/all/vault.yml": "$ANSIBLE_VAULT;1.1;AES256\n3030\n",
    "untidy/group_vars/no_such_group.yml": "kubelet_status_report_frequency: 3m\n",
    "twin/hosts.ini": HOSTS,
    "broken/hosts.ini": HOSTS,
    "broken/group_vars/all.yml": "cluster_name: [unclosed\n",
}
COMMANDS = {
    "tune": ["tune . --cronjobs 3000 --format json"],
    "upgrade": ["upgrade . --to 2.31 --tune --format json"],
    "check": ["check . --format json"],
    "sarif": ["check . --format sarif"],
    "explain": [
        "explain kubelet_config_extra_args . --format json",
        "explain kubelet_status_report_frequency . --format json",
    ],
    "rules": ["rules --format json"],
}


def assert_fields_are_kept(old_reports, new_reports):
    assert broken_fields(old_reports, new_reports) == []
    assert [report.get("schema") for report in new_reports] == [report.get("schema") for report in old_reports]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_report(released, on_both, name):
    def reports(version):
        write(".", PROJECT)
        Path("twin/group_vars").symlink_to("../untidy/group_vars")
        shutil.copytree(released.fixtures / "prod", "prod")
        shutil.copytree(released.fixtures / "legacy", "legacy")
        commit_all()
        return [json.loads(version.run(*command.split(), code=None).stdout) for command in COMMANDS[name]]

    old, new = on_both(reports)
    if name == "sarif":  # acknowledged findings are left out now, since GitHub opened an alert for each
        (scan,) = old[0]["runs"]
        scan["results"] = [result for result in scan["results"] if "suppressions" not in result]
    assert_fields_are_kept(old, new)


def test_the_report_of_verify(released, on_both, monkeypatch):
    # The released version's environment has no Ansible of its own.
    monkeypatch.setenv("PATH", os.path.dirname(program("ansible-playbook")), prepend=os.pathsep)
    wired = "kubelet_config_extra_args:\n  nodeStatusReportFrequency: '{{ kubelet_status_report_frequency }}'\n"
    hosts = "[kube_control_plane]\ncp1\n[etcd]\ncp1\n[kube_node]\ncp1\n"

    def reports(version):
        write(".", {"small/hosts.ini": hosts + "gone\n", "small/group_vars/all.yml": "cluster_name: small\n"})
        write(".", {"broken/hosts.ini": HOSTS, "broken/group_vars/all.yml": "cluster_name: [unclosed\n"})
        commit_all()
        write("small", {"hosts.ini": hosts, "group_vars/all.yml": f"kubelet_status_report_frequency: 5m\n{wired}"})
        checkout = released.fixtures / "mini-kubespray"
        return [version.json("verify", ".", "--kubespray", checkout, "--against", "HEAD", code=3)]

    old, new = on_both(reports)
    assert old[0]["inventories"][0]["sets"][0]["differences"]
    assert_fields_are_kept(old, new)


@pytest.mark.parametrize("options", [(), ("--dry-run",)], ids=["real", "dry"])
def test_the_report_of_the_bot(on_both, world, options):
    def reports(version):
        too_old = "helm_version: v3.16.4\nkube_version: v1.20.0\n"
        repo = world.repository(inventory(variables=too_old) | recorded(prod="2.27"))
        forge = "--forge", world.kind, "--url", world.front.url
        repos = "--repo", repo.name, "--repo", "platform/absent"
        return [version.json("bot", *forge, *repos, "--to", "2.28", "--tune", *options, code=3)]

    assert_fields_are_kept(*on_both(reports))
