"""Where Kubespray, the wrapper and the current folder may be."""

from pathlib import Path

import pytest

from tests.support import HOSTS, commit_all, findings, read, report, run, write
from tests.support.inventories import KUBELET, places
from tests.support.wrappers import CLUSTER, COLLECTION, importing, play, played, repository

OWN_MAPPING = f"{KUBELET}: {{maxOpenFiles: 5000}}"
TUNED = {KUBELET: {"maxOpenFiles": 5000, "nodeStatusReportFrequency": "5m"}}
TUNE = ("tune", "--release", "2.28", "--component", "kubelet")
ROLE = "roles/kubernetes/node/tasks/main.yml"


def plays():
    return Path(COLLECTION, "playbooks/cluster.yml").read_text()


@pytest.mark.parametrize(
    ("wrapper", "imported", "folder"),
    [
        ("ks/site.yml", "cluster.yml", "ks"),
        ("ks/playbooks/site.yml", "cluster.yml", "ks/playbooks"),
        ("site.yml", "ks/cluster.yml", "ks/playbooks"),
    ],
)
def test_group_vars_beside_kubesprays_own_plays_are_edited(wrapper, imported, folder):
    repository({wrapper: importing(imported), f"{folder}/group_vars/k8s_cluster.yml": OWN_MAPPING})
    write("ks", {ROLE: "[]\n", "cluster.yml": importing("playbooks/cluster.yml")})
    write(".", {f"{folder}/cluster.yml": plays(), "inventory/test/hosts.ini": HOSTS})
    commit_all()
    assert "not-passed-on" not in run(*TUNE, "inventory/prod", "--write").stdout
    assert played(wrapper, [KUBELET])["w1"] == TUNED
    assert played(wrapper, [KUBELET], inventory="inventory/test/hosts.ini")["w1"] == TUNED


def test_a_copy_without_roles_is_known_by_its_folder():
    repository({"playbooks/site.yml": importing("../kubespray/cluster.yml", OWN_MAPPING)})
    write("kubespray", {"cluster.yml": importing("playbooks/cluster.yml"), "playbooks/cluster.yml": plays()})
    run(*TUNE, "--write")
    assert played("playbooks/site.yml", [KUBELET])["w1"] == TUNED


def test_a_wrapper_in_a_folder_of_that_name_is_still_a_wrapper():
    files = {"site.yml": importing("kubespray/cluster.yml"), "kubespray/cluster.yml": importing(CLUSTER, OWN_MAPPING)}
    repository(files)
    run(*TUNE, "--write")
    assert played("site.yml", [KUBELET])["w1"] == TUNED


def test_a_fork_of_the_collection_counts():
    repository({"site.yml": importing("acme.kubespray.cluster", OWN_MAPPING)})
    write("collections/ansible_collections/acme/kubespray", {"playbooks/cluster.yml": plays()})
    run(*TUNE, "--write")
    assert played("site.yml", [KUBELET])["w1"] == TUNED


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (importing("../installer/cluster.yml", OWN_MAPPING), 1),
        (play("include_vars: own.yml") + importing("'{{ installer }}'"), 5),
    ],
)
def test_an_import_that_we_cannot_find_may_be_kubespray(text, line):
    repository({"site.yml": text, "own.yml": OWN_MAPPING})
    assert places(report(*TUNE), "wrapper-not-followed", "action-required") == {("site.yml", line)}


@pytest.mark.parametrize("start", ["inventory", "inventory/prod", ".."])
def test_outside_git_the_wrapper_is_found_from_any_folder(start, monkeypatch, workplace):
    monkeypatch.chdir(write("project", {"own": ""}))
    repository({"playbooks/site.yml": importing(CLUSTER, OWN_MAPPING)})
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(start)
        run(*TUNE, str(workplace / "project/inventory/prod"), "--write")
    assert played("playbooks/site.yml", [KUBELET])["w1"] == TUNED


@pytest.mark.parametrize(
    "text",
    [
        importing() + "  vars_files: [own.yml]\n",
        play("include_vars: own.yml", hosts="localhost") + importing(),
        "- {hosts: localhost, vars_files: [own.yml]}\n" + importing(),
    ],
)
def test_a_file_that_is_loaded_in_vain_is_named(text):
    files = {"site.yml": text, "own.yml": OWN_MAPPING}
    repository(files)
    assert places(report(*TUNE, "--write"), "not-passed-on", "warning") == {("own.yml", 1)}
    assert files.items() <= read(".").items()


@pytest.mark.parametrize(
    "text",
    [
        play("include_vars: own.yml", hosts="localhost")
        + importing(CLUSTER, "etcd_image_tag: '{{ hostvars.localhost.etcd_version }}'"),
        f"- hosts: all\n  vars: &own\n    {OWN_MAPPING}\n" + importing(CLUSTER, "<<: *own"),
    ],
)
def test_what_is_passed_on_in_another_way_is_not_named(text):
    repository({"site.yml": text, "own.yml": "etcd_version: 3.5.12\n"})
    run(*TUNE, "--write")
    assert not findings(report(*TUNE), "not-passed-on")
