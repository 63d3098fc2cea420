"""`inventory` in ansible.cfg, with the real ansible-inventory as the judge."""

import json
import os

import pytest

from migrator.project.selection import Selection
from migrator.project.targets import Project
from tests.support import HOSTS, commit_all, findings, listing, read, report, run, write

RELEASE = ("--release", "2.31")
MAPPING = "kubelet_config_extra_args"
FILES = {
    "inv/hosts.ini": HOSTS,
    "inv/group_vars/k8s_cluster.yml": "cluster_name: prod\n",
    "common/hosts": "",
    "common/group_vars/k8s_cluster.yml": f"{MAPPING}:\n  maxOpenFiles: 5000\n",
}
LAYERS = ["common/hosts", "inv/hosts.ini"]
STAGING = {"staging/hosts.ini": HOSTS.replace("1", "9"), "staging/group_vars/all.yml": "cluster_name: staging\n"}


def repository(inventory="common/hosts,inv/hosts.ini", cfg="ansible.cfg", **files):
    write(".", {**FILES, cfg: f"[defaults]\ninventory = {inventory}\n", **files})
    commit_all()


def clusters(*arguments):
    entries = json.loads(run("check", *arguments, *RELEASE, "--format", "json", code=None).stdout)
    assert not entries["errors"]
    return {entry["path"]: entry["sources"] for entry in entries["inventories"]}


def assert_tuned(cwd="."):
    mapping = listing.host_vars(cwd=cwd)["w1"][MAPPING]
    assert mapping["maxOpenFiles"] == 5000
    assert "nodeStatusReportFrequency" in mapping


@pytest.mark.parametrize("path", ["", ".", "inv", "inv/hosts.ini", "common", "common/hosts"])
def test_any_name_gives_the_whole_cluster(path):
    repository()
    assert clusters(*filter(None, [path])) == {path.strip(".") or "inv": LAYERS}


@pytest.mark.parametrize(
    "inventory",
    [
        "common/hosts,inv/hosts.ini",
        "inv/hosts.ini , ./common/",
        "~/common/hosts,${PLACE}/hosts.ini",
        "common/not-generated-yet,inv/hosts.ini",
    ],
)
def test_the_mapping_of_a_layer_survives(inventory, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PLACE", "inv")
    repository(inventory)
    entry = report("tune", *RELEASE, "--write")
    assert entry["path"] == "inv"
    assert [item["line"] for item in findings(entry, "source-not-read")] == [2] * ("not-generated" in inventory)
    assert_tuned()


def test_new_variables_go_to_the_inventory_itself():
    repository(**{"common/group_vars/k8s_cluster.yml": "kube_network_plugin: calico\n"})
    before = read("common")
    run("tune", *RELEASE, "--write")
    assert read("common") == before
    assert "nodeStatusReportFrequency" in listing.host_vars()["w1"][MAPPING]


def test_new_variables_stay_out_of_a_layer_that_several_inventories_share():
    settings = "[defaults]\ninventory = ../common/hosts,hosts.ini\n"
    layer = {f"common/group_vars/{group}.yml": "kube_network_plugin: calico\n" for group in ("k8s_cluster", "etcd")}
    write(".", {**FILES, **STAGING, **layer, "inv/ansible.cfg": settings, "staging/ansible.cfg": settings})
    commit_all()
    before = read("common")
    run("tune", *RELEASE, "--write")
    assert read("common") == before
    for folder, host in (("inv", "w1"), ("staging", "w9")):
        assert "nodeStatusReportFrequency" in listing.host_vars(cwd=folder)[host][MAPPING]


def test_the_environment_outranks_the_file(monkeypatch):
    repository("inv/hosts.ini")
    monkeypatch.setenv("ANSIBLE_INVENTORY", "common,inv/hosts.ini")
    run("tune", "inv", *RELEASE, "--write")
    assert_tuned()


@pytest.mark.parametrize("folder", ["deploy", "inv"])
def test_a_file_in_a_subfolder(folder):
    repository("../common/hosts,../inv/hosts.ini", f"{folder}/ansible.cfg")
    assert clusters() == {"inv": LAYERS}
    run("tune", "inv", *RELEASE, "--write")
    assert_tuned(folder)


def test_what_overrides_it():
    repository()
    assert clusters("-i", "inv/hosts.ini") == {"inv/hosts.ini": ["inv/hosts.ini"]}
    write(".", {".kubespray-migrator.yml": "version: 1\ninventories:\n  - {path: inv, sources: [inv/hosts.ini]}\n"})
    assert clusters() == clusters("inv") == {"inv": ["inv/hosts.ini"]}


def test_our_entry_applies_whichever_layer_is_named():
    repository(**{".kubespray-migrator.yml": "version: 1\ninventories:\n  - {path: inv, release: '2.28'}\n"})
    assert clusters() == {"inv": LAYERS}
    assert not findings(report("check", "common", code=None), "release-unknown")


def test_an_entry_for_a_layer_does_not_rename_the_inventory():
    repository(**{".kubespray-migrator.yml": "version: 1\ninventories:\n  - path: inv\n  - path: common\n"})
    assert clusters() == {"inv": LAYERS}


def test_an_inventory_that_is_not_listed_stays_alone():
    repository(**STAGING)
    assert clusters() == {"inv": LAYERS, "staging": ["staging/hosts.ini"]}
    (note,) = findings(report("check", "staging", *RELEASE), "not-in-configured-sources")
    assert "`common/hosts`" in note["message"]


def test_a_variable_that_is_not_set():
    repository("common/hosts,$CLUSTER/hosts.ini", **STAGING)
    assert clusters() == {"inv": LAYERS, "staging": ["common/hosts", "staging/hosts.ini"]}
    assert "`CLUSTER=inv`" in findings(report("tune", "inv", *RELEASE), "source-assumed")[0]["message"]


def test_variables_that_cannot_be_told():
    repository("common/hosts,$SITE/$CLUSTER/hosts.ini")
    assert findings(report("tune", "inv", *RELEASE), "not-in-configured-sources", "warning")


def test_a_remark_after_the_value_is_part_of_it():
    repository("common/hosts,inv/hosts.ini  # prod")
    assert "w1" not in listing.host_vars()
    (warning,) = findings(report("tune", "inv", *RELEASE), "not-in-configured-sources", "warning")
    assert "only `;` starts a comment" in warning["message"]


def test_two_whole_clusters_stay_two():
    repository("common/hosts,inv/hosts.ini,staging/hosts.ini", **STAGING)
    assert clusters() == {"inv": LAYERS, "staging": ["common/hosts", "staging/hosts.ini"]}
    assert findings(report("check", "inv", *RELEASE, code=None), "several-clusters-configured")


def test_a_folder_of_inventories_is_no_source():
    write("envs", FILES | STAGING)
    write(".", {"ansible.cfg": "[defaults]\ninventory = envs\n"})
    assert clusters("envs/inv", "envs/staging") == {
        "envs/inv": ["envs/inv/hosts.ini"],
        "envs/staging": ["envs/staging/hosts.ini"],
    }


def test_another_reader_of_the_layer_joins():
    cfg = "[defaults]\ninventory = ../common/hosts,hosts.ini\n"
    repository("../common/hosts,hosts.ini", "inv/ansible.cfg", **STAGING, **{"staging/ansible.cfg": cfg})
    assert report("tune", "inv", *RELEASE, "--write")["shares_files_with"] == ["staging"]
    assert_tuned("inv")


def test_a_source_that_no_search_finds():
    repository("common/hosts,.live/machines.list", **{".live/machines.list": HOSTS.replace("cp1", "cp2")})
    assert clusters() == {"inv": ["inv/hosts.ini"], ".live": ["common/hosts", ".live/machines.list"]}


def test_a_script_is_not_run():
    repository("common/hosts,inv/cloud.sh", **{"inv/cloud.sh": "#!/bin/sh\ntouch ran # --list\n"})
    os.remove("inv/hosts.ini")
    os.chmod("inv/cloud.sh", 0o755)
    assert clusters() == {"inv": ["common/hosts", "inv/cloud.sh"]}
    assert not os.path.exists("ran")


def test_every_command_has_every_layer():
    repository()
    assert (
        '-i "$OLDPWD"/common/hosts -i "$OLDPWD"/inv/hosts.ini' in run("tune", *RELEASE, "--format", "markdown").stdout
    )
    assert "common/group_vars/k8s_cluster.yml" in run("explain", MAPPING, "inv", *RELEASE).stdout


def test_a_clone_that_is_not_ours_is_not_left(tmp_path, monkeypatch):
    monkeypatch.setenv("PLACE", "common")
    write(".", {"outside/group_vars/all.yml": "a: 1\n"})
    cfg = "[defaults]\ninventory = ../outside,~/hosts,$PLACE/hosts,common/hosts,inv/hosts.ini\n"
    root = str(write(tmp_path / "clone", {**FILES, "ansible.cfg": cfg}))
    project = Project(Selection((root,), untrusted_root=root))
    (target,) = map(project.target, project.candidates)
    assert target.name == "inv"
    assert list(map(target.relative, target.sources.inventories)) == LAYERS
    assert [remark.rule for remark in target.remarks] == ["source-not-read"] * 3


@pytest.mark.parametrize("name", ["hosts.INI", "HOSTS", "Prod.Ini"])
def test_names_in_another_case(name):
    write(".", {f"inv/{name}": HOSTS})
    assert clusters() == clusters("inv") == {"inv": [f"inv/{name}"]}
    run("tune", "-i", "inv", *RELEASE, "--write")
    assert MAPPING in listing.host_vars("-i", "inv")["w1"]  # only a lower-case .ini is skipped in a folder


def test_yaml_needs_a_lower_case_ending():
    write(".", {"inv/hosts.YML": "kube_node:\n  hosts:\n    w1:\n"})
    assert listing.is_refused("-i", "inv/hosts.YML")
    assert "only from a .yml" in run("check", "inv", *RELEASE, code=3).stderr
