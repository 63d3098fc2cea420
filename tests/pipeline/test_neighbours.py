"""Inventories that were not asked for, but that read a file which is edited."""

import os

import pytest

from tests.support import HOSTS, findings, git, read, report, write
from tests.support.inventories import OLD_HOSTS
from tests.support.templated import templated_vars

URL = "kubectl_url: 'https://mirror.example.org/{{ kube_version }}/kubectl'\n"


def repository(files, links):
    write(".", files)
    for link, target in links.items():
        os.makedirs(os.path.dirname(link), exist_ok=True)
        os.symlink(os.path.abspath(target), link)
    git("init", "--quiet")


def sharing_a_version(files):
    links = {"a/group_vars/all.yml": "common.yml", "b/group_vars/all.yml": "common.yml"}
    repository({"a/hosts.ini": HOSTS, "common.yml": "kube_version: v1.31.4\n", **files}, links)


def upgrade(path, start="2.27", end="2.28"):
    return report("upgrade", path, "--from", start, "--to", end, "--write")


@pytest.mark.parametrize("asked", ["a", "b"])
def test_an_inventory_that_shares_the_hosts_file_keeps_its_group_vars(asked):
    files = {f"{name}/group_vars/k8s-cluster.yml": f"cluster_name: {name}\n" for name in "ab"}
    repository({"a/hosts.ini": OLD_HOSTS, **files}, {"b/hosts.ini": "a/hosts.ini"})
    assert len(upgrade(asked, "2.26", "2.27")["shares_files_with"]) == 1
    for name in "ab":
        assert templated_vars(f"{name}/hosts.ini", "2.27", ["cluster_name"])["w1"] == {"cluster_name": name}


def test_an_inventory_with_only_group_vars_is_a_neighbour():
    sharing_a_version({"b/group_vars/k8s_cluster.yml": URL})
    assert upgrade("a")["shares_files_with"] == ["b"]
    assert "/v{{ kube_version }}/" in read("b")["group_vars/k8s_cluster.yml"]


def test_a_folder_that_is_only_linked_to_is_no_neighbour():
    files = {"a/hosts.ini": HOSTS, "shared/group_vars/k8s_cluster.yml": "kube_version: v1.31.4\n"}
    repository(files, {"a/group_vars/k8s_cluster.yml": "shared/group_vars/k8s_cluster.yml"})
    result = upgrade("a")
    assert result["changes"]
    assert (result["shares_files_with"], findings(result, "shared-with-other-inventory")) == ([], [])


def test_another_playbooks_inventory_is_proved_but_not_migrated():
    own = URL + "enable_dual_stack_networks: true\n"
    sharing_a_version({"b/hosts.ini": "[web]\nweb1\n", "b/group_vars/web.yml": own})
    before = templated_vars("b/hosts.ini", "2.27", ["kubectl_url", "enable_dual_stack_networks"])
    result = upgrade("a")
    assert templated_vars("b/hosts.ini", "2.28", ["kubectl_url", "enable_dual_stack_networks"]) == before
    assert findings(result, "shared-with-other-inventory", "warning")
    assert "b/hosts.ini" not in str(result["steps"][0]["rollout"])


def test_a_neighbour_that_cannot_be_read_is_a_required_action_and_no_failure():
    sharing_a_version({"b/hosts.ini": HOSTS, "b/group_vars/etcd.yml": "a: [\n"})
    assert findings(upgrade("a"), "shared-with-other-inventory", "action-required")


def test_a_second_hosts_file_in_the_folder_is_renamed_along_with_the_files_that_it_reads():
    repository({"a/hosts.ini": OLD_HOSTS, "a/staging.ini": OLD_HOSTS, "a/group_vars/k8s-cluster.yml": "rack: r1\n"}, {})
    upgrade("a/hosts.ini", "2.26", "2.27")
    assert templated_vars("a/staging.ini", "2.27", ["rack"])["w1"] == {"rack": "r1"}


def test_other_machines_in_the_folder_keep_a_value_that_refers_to_an_edited_one():
    machines = "[db]\ndb1\n[db:vars]\nurl=get/{{ kube_version }}\n"
    repository({"a/hosts.ini": HOSTS, "a/db.ini": machines, "a/group_vars/all.yml": "kube_version: v1.31.4\n"}, {})
    upgrade("a")
    assert templated_vars("a/db.ini", "2.28", ["url"])["db1"] == {"url": "get/v1.31.4"}
