"""Roles, nested tasks and groups in the plays before an import. Real ansible-playbook is the judge."""

import pytest

from tests.inventory.test_wrappers import ours, site
from tests.support import HOSTS, findings, read, report, write
from tests.support.inventories import KUBELET, places
from tests.support.wrappers import COLLECTION, importing, play, played, repository

OWN_MAPPING = f"{KUBELET}: {{maxOpenFiles: 5000}}\n"
TUNE = ("tune", "--release", "2.28", "--component", "kubelet")


def with_roles(*names):
    return f"- hosts: all\n  gather_facts: false\n  roles: [{', '.join(names)}]\n"


def loading(role, text):
    return {f"{role}/tasks/main.yml": "- include_vars: own.yml\n", f"{role}/vars/own.yml": text}


def test_dependencies_and_the_roles_path_are_followed_and_a_role_runs_once():
    files = {
        "ansible.cfg": "[defaults]\ncollections_path = collections\nroles_path = shared\n",
        "site.yml": with_roles("first", "second") + importing(),
        **loading("shared/base", "a: base\nb: base\n"),
        **loading("roles/first", "a: first\n"),
        "roles/first/meta/main.yml": "dependencies: [base]\n",
        "roles/second/meta/main.yml": "dependencies: [{role: base}, first]\n",
    }
    repository(files)
    assert played("site.yml", "ab") == ours(site(), "ab")
    assert ours(site(), "ab")["w1"] == {"a": "first", "b": "base"}


def test_a_role_of_an_installed_collection_is_read_but_never_edited():
    files = loading("collections/ansible_collections/acme/base/roles/nodes", OWN_MAPPING)
    repository({**files, "site.yml": with_roles("acme.base.nodes") + importing()})
    entry = report(*TUNE, "--write")
    assert played("site.yml", [KUBELET])["w1"] == {KUBELET: {"maxOpenFiles": 5000}}
    assert findings(entry, "wrapper-not-followed", "action-required") and files.items() <= read(".").items()


@pytest.mark.parametrize(
    "before",
    [
        with_roles("geerlingguy.ntp", "acme.base.k8s_prepare", "ssh_config"),
        with_roles("kubernetes_sigs.kubespray.network_facts"),
        play("group_by: key=os_{{ ansible_distribution }}", "group_by: {key: '{{ ansible_os_family }}'}"),
        play("add_host: {name: jump, groups: jumps, ansible_host: 192.0.2.1, own: 1}", hosts="localhost"),
        play(f"set_fact: {{{OWN_MAPPING.strip()}}}", "include_vars: '{{ file }}'", hosts="localhost"),
        play("{include_tasks: '{{ item }}', loop: [own.yml]}"),
    ],
)
def test_ordinary_preparation_is_no_alarm(before):
    files = {
        "own.yml": "- ping:\n",
        "inventory/prod/group_vars/k8s_cluster.yml": "cluster_name: prod\n",
        "inventory/prod/group_vars/os_Ubuntu.yml": "our_packages: [vim]\n",
        f"{COLLECTION}/roles/network_facts/tasks/main.yml": "- set_fact: {no_proxy: a}\n",
    }
    repository({**files, "site.yml": before + importing()})
    entry = report(*TUNE)
    assert not entry["unchecked"] and not findings(entry, level="action-required")


@pytest.mark.parametrize(
    "before",
    [
        with_roles("acme.cluster_vars"),
        with_roles("'{{ prepare }}'"),
        play("include_role: {name: acme.base.k8s_config}"),
        play("include_tasks: '{{ preparation }}'"),
        play("import_tasks: missing.yml"),
    ],
)
def test_code_that_we_cannot_find_is_listed_and_asks_for_nothing(before):
    repository({"site.yml": before + importing()})
    entry = report(*TUNE)
    assert [(item["file"], "we cannot find" in item["reason"]) for item in entry["unchecked"]] == [("site.yml", True)]
    assert not findings(entry, level="action-required")


@pytest.mark.parametrize(
    ("task", "hosts"),
    [
        ("group_by: key=size_{{ 'big' }}", "all"),
        ("group_by: {key: own, parents: [size_big]}", "all"),
        ("group_by: key=child", "all"),
        ("add_host: {name: w1, groups: 'own, size_big'}", "localhost"),
        (f"add_host: {{name: w1, {OWN_MAPPING.strip()}}}", "localhost"),
        (f"{{set_fact: {{{OWN_MAPPING.strip()}}}, delegate_to: w1, delegate_facts: true}}", "localhost"),
        ("import_role: {name: own}", "all"),
    ],
)
def test_what_hides_the_tuning_at_run_time_is_a_required_action(task, hosts):
    files = {
        "inventory/prod/group_vars/size_big.yml": OWN_MAPPING,
        "roles/own/tasks/main.yml": "- include_tasks: \"{{ 'big.yml' }}\"\n",
        "roles/own/tasks/big.yml": f"- set_fact:\n    {OWN_MAPPING}",
    }
    repository(
        {**files, "site.yml": play(task, hosts=hosts) + importing()}, HOSTS + "[child]\n[size_big:children]\nchild\n"
    )
    entry = report(*TUNE, "--write")
    assert played("site.yml", [KUBELET])["w1"] == {KUBELET: {"maxOpenFiles": 5000}}
    assert entry["unchecked"] and findings(entry, "wrapper-not-followed", "action-required")


@pytest.mark.parametrize(
    ("text", "is_needed"), [("our_packages: [vim]", False), ("ansible_user: ops", True), ("our_name: prod", True)]
)
def test_a_rollout_needs_the_wrapper_only_for_what_the_play_uses(text, is_needed):
    files = {
        "inventory/prod/group_vars/k8s_cluster.yml": "cluster_name: '{{ our_name }}'\n",
        **loading("roles/a", text),
    }
    repository({**files, "site.yml": with_roles("a") + importing()})
    rollout = str(report(*TUNE)["steps"][0]["rollout"])
    assert ("site.yml" in rollout, "tags: always" in rollout) == (is_needed, is_needed)


def test_upgrade_edits_the_variables_of_a_group_that_a_wrapper_fills():
    pins = "inventory/prod/group_vars/own.yml"
    repository({pins: "etcd_version: v3.5.12\n", "site.yml": play("group_by: key=own") + importing()})
    entry = report("upgrade", "--from", "2.27", "--to", "2.28", "--write")
    assert played("site.yml", ["etcd_version"])["w1"] == {"etcd_version": "3.5.12"}
    assert not findings(entry, level="action-required")


@pytest.mark.parametrize(
    "use",
    [
        "roles:\n    - role: kubernetes/node\n      vars:\n        {0}",
        "roles:\n    - role: kubernetes_sigs.kubespray.kubernetes.node\n      {0}",
        "tasks:\n    - import_role: {{name: kubernetes/node}}\n      vars:\n        {0}",
        "roles: [kubernetes/node]\n  pre_tasks:\n    - set_fact:\n        {0}",
    ],
)
def test_all_that_a_play_gives_kubesprays_roles_counts(use):
    repository({"site.yml": "- hosts: all\n  " + use.format(OWN_MAPPING)})
    assert places(report(*TUNE), "wrapper-not-followed", "action-required") == {("site.yml", 1)}
    write(".", {"site.yml": "- hosts: all\n  " + use.format("tags: [node]\n")})
    assert not report(*TUNE)["unchecked"]
