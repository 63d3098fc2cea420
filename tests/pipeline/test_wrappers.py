"""The commands on repositories whose values live in wrapper playbooks."""

import json
from pathlib import Path

import pytest

from tests.rollout.pasting import commands, kubespray, words
from tests.support import HOSTS, commit_all, findings, read, report, run, write
from tests.support.inventories import KUBELET, OLD_HOSTS, places
from tests.support.wrappers import CLUSTER, RESET, SCALE, UPGRADE, importing, play, played, repository

OWN_MAPPING = f"{KUBELET}: {{maxOpenFiles: 5000}}"
ENTRY = "nodeStatusReportFrequency"
GROUP_VARS = "inventory/prod/group_vars/k8s_cluster.yml"
TUNE = ("tune", "--release", "2.28", "--component", "kubelet")
TO_228 = ("upgrade", "--from", "2.27", "--to", "2.28")


def mapping(wrapper, **options):
    return played(wrapper, [KUBELET], **options)["w1"].get(KUBELET)


def inventories(*arguments):
    return json.loads(run(*arguments, "--format", "json", code=None).stdout)["inventories"]


def test_upgrade_edits_the_variables_of_an_import_and_of_an_included_file():
    wrapper = play("include_vars: pins.yml") + importing(
        UPGRADE, "# pinned", "etcd_version: v3.5.12  # until May", "tag: 'etcd:{{ etcd_version }}'"
    )
    repository({"playbooks/up.yml": wrapper, "playbooks/vars/pins.yml": "kube_version: v1.31.4\n"})
    entry = report(*TO_228, "--write")
    expected = {"etcd_version": "3.5.12", "kube_version": "1.31.4", "tag": "etcd:v3.5.12"}
    assert played("playbooks/up.yml", expected)["w1"] == expected
    assert "# pinned\n    etcd_version: 3.5.12  # until May\n" in Path("playbooks/up.yml").read_text()
    assert not findings(entry, "used-by-own-code") and not findings(entry, level="action-required")


def test_an_import_that_loses_its_last_variable_still_runs():
    repository({"site.yml": importing(CLUSTER, "krew_enabled: false")})
    report(*TO_228, "--write")
    assert played("site.yml", ["krew_enabled"])["w1"] == {}


def test_a_group_rename_is_made_once_and_only_the_wrappers_own_tasks_are_left_over():
    repository({"site.yml": importing(CLUSTER, "a: \"{{ groups['kube-node'] }}\"") + play("ping:", hosts="kube-node")})
    write(".", {"inventory/prod/hosts.ini": OLD_HOSTS})
    entry = report("upgrade", "--from", "2.26", "--to", "2.27", "--write")
    assert "groups['kube_node']" in Path("site.yml").read_text()
    assert places(entry, "old-name-left") == {("site.yml", 4)}


@pytest.mark.parametrize("hosts", ["kube-master", "k8s-cluster:!kube-node", "[kube-master, etcd]"])
def test_a_play_that_loads_variables_follows_its_renamed_group(hosts):
    repository({"site.yml": play("include_vars: a.yml", hosts=hosts) + importing(), "a.yml": "a: 1\n"}, OLD_HOSTS)
    entry = report("upgrade", "--from", "2.26", "--to", "2.27", "--write")
    assert "kube-" not in Path("site.yml").read_text() and not findings(entry, level="action-required")
    found = played("site.yml", "a")
    assert (found["cp1"], found["w1"]) == ({"a": 1}, {})


def test_tuning_takes_effect_under_each_wrapper_and_comes_out_again():
    repository(
        {
            GROUP_VARS: "cluster_name: prod\n",
            "playbooks/cluster.yml": importing(CLUSTER, OWN_MAPPING),
            "playbooks/scale.yml": play("include_vars: scale.yml") + importing(SCALE),
            "playbooks/vars/scale.yml": f"{KUBELET}:\n  maxPods: 50\n",
            "playbooks/upgrade.yml": importing(UPGRADE),
            "playbooks/reset.yml": importing(RESET, OWN_MAPPING),
        }
    )
    before = read(".")
    [entry] = inventories(*TUNE, "--write")
    assert mapping("playbooks/cluster.yml") == {"maxOpenFiles": 5000, ENTRY: "5m"}
    assert mapping("playbooks/scale.yml") == {"maxPods": 50, ENTRY: "5m"}
    assert mapping("playbooks/upgrade.yml") == {ENTRY: "5m"}
    assert read(".")["playbooks/reset.yml"] == before["playbooks/reset.yml"]
    assert not findings(entry, "shared-files")
    run(*TUNE, "--check")
    run(*TUNE, "--remove", "--write")
    assert read(".") == before


def test_a_wrapper_with_a_byte_order_mark_and_crlf_keeps_both():
    text = "\ufeff---\n# ours\n" + importing(CLUSTER, "etcd_version: v3.5.12").rstrip()
    repository({"site.yml": text.replace("\n", "\r\n")})
    report(*TO_228, "--write")
    assert read(".")["site.yml"] == text.replace("\n", "\r\n").replace("v3.5", "3.5")


def test_a_reset_wrapper_is_upgraded_but_counts_for_no_host():
    repository({GROUP_VARS: "etcd_version: v3.5.12\n", "reset.yml": importing(RESET, "etcd_version: v3.5.10")})
    explained = report("explain", "etcd_version")
    assert [item["value"] for item in explained["sets"] if item["set"]] == ["v3.5.12"]
    assert [item["file"] for item in explained["unused"]] == ["reset.yml"]
    report(*TO_228, "--write")
    assert "etcd_version: 3.5.10" in Path("reset.yml").read_text()


def test_explain_and_check_name_the_wrapper_where_they_disagree():
    files = {"a.yml": importing(CLUSTER, "kubelet_max_pods: 50"), "b.yml": importing(SCALE)}
    repository({GROUP_VARS: "kubelet_max_pods: many\n", **files})
    sets = [item for item in report("explain", "kubelet_max_pods")["sets"] if "w1" in item["hosts"]]
    assert [(item["value"], item["notes"]) for item in sets] == [
        (50, ["That is in a run of `a.yml`."]),
        ("many", ["That is in a run of `b.yml`."]),
    ]
    assert "import_playbook outrank" in sets[0]["definitions"][1]["why"]
    [wrong] = findings(report("check", "--release", "2.28", code=None), "wrong-type")
    assert "That is in a run of `b.yml`." in wrong["message"]


def test_hostvars_lacks_the_variables_of_an_import():
    peer = "peer: \"{{ hostvars['cp1'].etcd_version }}\"\netcd_version: '3.5.12'\n"
    repository({GROUP_VARS: peer, "site.yml": importing(CLUSTER, "etcd_version: v3.5.10")})
    report(*TO_228, "--write")
    assert played("site.yml", ["peer"])["w1"] == {"peer": "3.5.12"}


def test_a_wrapper_without_variables_changes_nothing():
    repository({GROUP_VARS: "cluster_name: prod\n", "inventory/test/hosts.ini": HOSTS})
    without = run(*TUNE).stdout
    write(".", {"site.yml": play("ping:") + importing()})
    assert run(*TUNE).stdout == without


@pytest.mark.parametrize(
    "path", ["vendor/ks/cluster.yml", "{{ kubespray_dir }}/cluster.yml", "ks/playbooks/cluster.yml"]
)
def test_an_import_by_path(path):
    modules = '[submodule "ks"]\n\tpath = vendor/ks\n\turl = https://example.org/kubespray.git\n'
    repository({".gitmodules": modules, "site.yml": importing(f'"{path}"', "etcd_version: v3.5.12")})
    write(".", kubespray("ks", "2.27.0"))
    commit_all()
    report(*TO_228, "--write")
    assert "etcd_version: 3.5.12" in Path("site.yml").read_text()


def test_a_forks_own_playbooks_are_no_wrappers_but_one_beside_them_is():
    pinned = "etcd_version: v3.5.12"
    files = {"cluster.yml": importing("playbooks/cluster.yml", pinned), "ours.yml": importing("cluster.yml", pinned)}
    write(".", {**kubespray(".", "2.27.0"), "inventory/prod/hosts.ini": HOSTS})
    write(".", files)
    report(*TO_228, "--write")
    assert pinned in Path("cluster.yml").read_text() and pinned not in Path("ours.yml").read_text()


def test_an_inventory_that_shares_an_edited_wrapper_joins():
    repository({"inventory/test/hosts.ini": HOSTS, "site.yml": importing(CLUSTER, OWN_MAPPING)})
    commit_all()
    assert [item["path"] for item in inventories(*TUNE, "inventory/prod", "--write")] == [
        "inventory/prod",
        "inventory/test",
    ]
    assert mapping("site.yml", inventory="inventory/test/hosts.ini") == {"maxOpenFiles": 5000, ENTRY: "5m"}


def test_inventories_that_share_a_wrapper_keep_values_of_their_own():
    config = "version: 1\ninventories:\n- {path: inventory/test, tuning: {status_report_frequency: 2m}}\n"
    repository({"inventory/test/hosts.ini": HOSTS, "site.yml": importing(CLUSTER, OWN_MAPPING)})
    write(".", {".kubespray-migrator.yml": config})
    run(*TUNE, "--write")
    assert mapping("site.yml")[ENTRY] == "5m"
    assert mapping("site.yml", inventory="inventory/test/hosts.ini")[ENTRY] == "2m"


def test_a_shared_wrapper_ties_inventories_only_when_it_is_edited():
    config = "version: 1\ninventories:\n- {path: inventory/prod, release: '2.27'}\n"
    config += "- {path: inventory/test, release: '2.26'}\n"
    files = {"inventory/test/hosts.ini": HOSTS, ".kubespray-migrator.yml": config}
    repository({**files, "site.yml": importing(CLUSTER, "ansible_become: true")})
    run("upgrade", "--to", "2.28")
    write(".", {"site.yml": importing(CLUSTER, "etcd_version: v3.5.12")})
    assert "different Kubespray releases" in run("upgrade", "--to", "2.28", code=3).stderr


@pytest.mark.parametrize(
    "files",
    [
        {"other/inventory/hosts.ini": HOSTS, "other/playbooks/site.yml": importing(CLUSTER, OWN_MAPPING)},
        {"inventory/test/hosts.ini": HOSTS, "playbooks/deploy-test.yml": importing(CLUSTER, OWN_MAPPING)},
        {"inventory/prod-eu/hosts.ini": HOSTS, "playbooks/prod_eu/site.yml": importing(CLUSTER, OWN_MAPPING)},
        {"examples/site.yml": importing(CLUSTER, OWN_MAPPING)},
        {"old/site.yml": importing(CLUSTER, OWN_MAPPING), ".kubespray-migrator.yml": "version: 1\nexclude: [old]\n"},
        {
            "site.yml": importing(CLUSTER, OWN_MAPPING),
            ".kubespray-migrator.yml": "version: 1\ninventories: [{path: inventory/prod, playbooks: []}]\n",
        },
    ],
)
def test_the_wrapper_of_another_cluster_is_left_alone(files):
    repository(files)
    commit_all()
    [_] = inventories(*TUNE, "inventory/prod", "--write")
    assert ENTRY in Path(GROUP_VARS).read_text() and files.items() <= read(".").items()


@pytest.mark.parametrize("folder", ["playbooks", "."])
def test_a_playbook_folder_is_no_second_cluster(folder):
    files = {"site.yml": importing(), "hosts.yml": play("ping:"), "group_vars/k8s_cluster.yml": "own: 1\n"}
    repository({f"{folder}/{name}": text for name, text in files.items()})
    assert [item["path"] for item in inventories(*TUNE)] == ["inventory/prod"]


def test_variables_beside_a_playbook_are_the_cluster_if_there_is_no_other():
    write(".", {"site.yml": importing(), "group_vars/k8s_cluster.yml": "cluster_name: prod\n"})
    assert [item["path"] for item in inventories(*TUNE)] == ["."]


@pytest.mark.parametrize(
    ("text", "command", "is_required"),
    [
        (OWN_MAPPING, TUNE, True),
        (f"{KUBELET}: {{{ENTRY}: 5m}}", TUNE, False),
        ("etcd_version: v3.5.12", TUNE, False),
        ("etcd_version: v3.5.12", TO_228, True),
        ("kubelet_max_pods: 50", TO_228, False),
    ],
)
def test_what_is_not_followed_needs_a_person_only_where_it_matters(text, command, is_required):
    files = {"site.yml": play("include_vars: 'vars/{{ env }}.yml'") + importing(), "vars/a.yml": text}
    repository(files)
    entry = report(*command, "--write")
    assert [item["file"] for item in entry["unchecked"]] == ["site.yml"]
    assert places(entry, "wrapper-not-followed", "action-required") == ({("site.yml", 4)} if is_required else set())
    assert files.items() <= read(".").items()


def test_a_file_that_is_named_after_another_inventory_hides_nothing_here():
    files = {"vars/prod.yml": "cluster_name: prod\n", "vars/test.yml": OWN_MAPPING, "inventory/test/hosts.ini": HOSTS}
    repository({**files, "site.yml": play("include_vars: 'vars/{{ env }}.yml'") + importing()})
    found = {entry["path"]: bool(findings(entry, "wrapper-not-followed")) for entry in inventories(*TUNE)}
    assert found == {"inventory/prod": False, "inventory/test": True}


def test_the_rollout_names_the_wrapper_and_keeps_its_files_under_tags():
    repository({"site.yml": play("include_vars: own.yml") + importing(), "own.yml": OWN_MAPPING})
    steps = report(*TUNE)["steps"][0]["rollout"]
    assert all(" site.yml --tags" in command for command in commands(steps, "--tags")) and commands(steps, "--tags")
    assert "`tags: always` at `site.yml:4`" in words(steps)
    assert played("site.yml", [KUBELET], "--tags", "kubelet")["w1"] == {}
    write(".", {"site.yml": play("{include_vars: own.yml, tags: always}") + importing()})
    assert "tags: always" not in words(report(*TUNE)["steps"][0]["rollout"])
    assert played("site.yml", [KUBELET], "--tags", "kubelet")["w1"]


@pytest.mark.parametrize("text", [importing(CLUSTER, OWN_MAPPING), importing(RESET) + importing(UPGRADE, OWN_MAPPING)])
def test_no_printed_command_loses_the_wrappers_values_or_resets(text):
    repository({"site.yml": text})
    steps = report(*TO_228)["steps"][0]["rollout"]
    assert commands(steps, "ansible-playbook") == [
        'ansible-playbook -b -i inventory/prod/hosts.ini "${UPGRADE_PLAYBOOK:?}"'
    ]
    assert "would lose the variables in `site.yml`" in words(steps)


def test_variables_that_end_with_the_wrappers_own_play_are_named_and_stay():
    own = "- hosts: all\n  vars_files: [k8s.yml]\n  vars: {kube_proxy_mode: iptables, bin_dir: /opt/bin}\n"
    files = {
        "playbooks/site.yml": own + "  tasks: [{command: '{{ bin_dir }}/own'}]\n" + importing(),
        "playbooks/k8s.yml": "own: 1\netcd_version: v3.5.12\n",
        "playbooks/group_vars/all.yml": "cluster_name: prod\n",
        "playbooks/group_vars/k8s_cluster.yml": OWN_MAPPING,
    }
    repository({**files, GROUP_VARS: "cluster_name: prod\n"})
    entry = report(*TO_228, "--write")
    assert {(item["file"], *item["variables"]) for item in findings(entry, "not-passed-on", "warning")} == {
        ("playbooks/site.yml", "kube_proxy_mode"),
        ("playbooks/k8s.yml", "etcd_version"),
        ("playbooks/group_vars/k8s_cluster.yml", KUBELET),
    }
    assert files.items() <= read(".").items()


def test_bump_raises_kubernetes_in_a_wrapper_and_asks_for_the_pin_in_it():
    source = "collections:\n- {name: https://github.com/kubernetes-sigs/kubespray, type: git, version: v2.27.0}\n"
    wrapper = importing(UPGRADE, "kube_version: v1.31.4", "kubespray_version: v2.27.0")
    write(".", {"inventory/prod/hosts.ini": HOSTS, "requirements.yml": source, "site.yml": wrapper})
    commit_all()
    entry = report("upgrade", "--to", "2.28", "--bump", "--commit")
    assert "kube_version: 1.32." in read(".")["site.yml"] and "version: v2.28." in read(".")["requirements.yml"]
    assert places(entry, "pin-not-moved", "action-required") == {("site.yml", 4)}


def test_a_wrapper_at_the_top_is_named_without_the_folder_of_the_clone():
    wrapper = play("include_vars: own.yml") + importing(CLUSTER, OWN_MAPPING)
    repository({"site.yml": wrapper, "own.yml": f"{KUBELET}: {{}}"})
    [lost] = findings(report("check", "--release", "2.28", code=None), "mapping-replaced")
    assert "the one in `site.yml:7`" in lost["message"]
