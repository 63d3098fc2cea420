"""Real ansible-playbook, on inventories that it cannot be given as they are."""

import json
import os

import pytest

from tests.support import HOSTS, commit_all, listing, run, write
from tests.verify.test_verify import MINI, ansible_playbook, checks, set_of, verify  # noqa: F401

OUTPUT = {
    "kube_control_plane": ["cp1"],
    "etcd": ["cp1"],
    "kube_node": ["w1"],
    "_meta": {"hostvars": {"w1": {"kubelet_max_pods": 77}}},
}


@pytest.mark.parametrize("arguments", [["inv"], ["-i", "inv/saved.json"]], ids=" ".join)
def test_a_saved_list_stands_in_for_the_script(arguments):
    script = f"#!/bin/sh\ntouch ran # --list\necho '{json.dumps(OUTPUT)}'\n"
    write("inv", {"cloud.sh": script, "group_vars/all.yml": "kubelet_config_extra_args: {maxOpenFiles: 5}\n"})
    os.chmod("inv/cloud.sh", 0o755)
    write("inv", {"saved.json": listing.printed("-i", "inv/cloud.sh")})
    os.remove("ran")
    if len(arguments) > 1:
        os.remove("inv/cloud.sh")
    run("tune", *arguments, "--write")
    entry = verify(*arguments)
    assert entry["agrees"]
    assert checks(entry, "w1")["kubelet_max_pods"] == ("agrees", 77)
    assert checks(entry, "w1")["nodeStatusReportFrequency"] == ("agrees", "5m")
    assert not os.path.exists("ran")


def test_the_layers_and_group_names_of_ansible_cfg():
    cfg = "[defaults]\ninventory = common/missing,inv/hosts.ini\nforce_valid_group_names = silently\n"
    files = {"inv/hosts.ini": HOSTS + "[gpu-nodes]\nw1\n", "common/group_vars/gpu_nodes.yml": "kubelet_max_pods: 77\n"}
    write(".", {"ansible.cfg": cfg, **files})
    commit_all()
    write(".", {"common/group_vars/gpu_nodes.yml": "kubelet_max_pods: 78\n"})
    entry = verify("inv", "--against", "HEAD")
    assert entry["agrees"]
    assert set_of(entry, "w1")["differences"] == [{"setting": "kubelet.maxPods", "before": 77, "after": 78}]


def test_a_hosts_file_that_sops_encrypted_is_not_to_be_saved_as_a_list():
    sealed = "kube_node:\n  hosts:\n    w1:\nsops:\n  mac: ENC[data:bWFj]\n"
    write("inv", {"hosts.yml": sealed, "group_vars/k8s_cluster.yml": ""})
    said = run("verify", "inv", "--kubespray", MINI, code=2).stderr
    assert "`sops -d`" in said
    assert "ansible-inventory" not in said
