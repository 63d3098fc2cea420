"""What reaches the plays of an imported playbook, and at what rank. Real ansible-playbook is the judge."""

from pathlib import Path

import pytest

from migrator.effective.estate import Estate
from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from migrator.values import MISSING
from tests.support import write
from tests.support.inventories import MIXED_HOSTS
from tests.support.wrappers import CLUSTER, COLLECTION, importing, play, played, repository

NAMES = [
    *("over_host", "refers", "nested", "inner_only", "mapping", "layered", "in_folder", "over_import", "by_extra"),
    *("ends_with_play", "in_vars_files", "beside_wrapper", "too_late", "on_controller", "searched", "by_playbook_dir"),
    *("by_inventory_dir", "on_gpu", "on_first", "on_others", "in_block", "in_tasks", "in_role", "looped", "ignored"),
]
FILES = {
    "inventory/prod/group_vars/all.yml": "refers: '{{ over_host }}'\nmapping: {group: 1}\n",
    "inventory/prod/host_vars/w1.yml": "over_host: host\nmapping: {host: 1}\n",
    "inventory/prod/own.yml": "by_inventory_dir: 1\n",
    "extra.yml": "by_extra: extra\n",
    "playbooks/site.yml": play("include_vars: controller.yml", hosts="localhost")
    + """\
- hosts: all
  gather_facts: false
  vars: {ends_with_play: 1}
  vars_files: [files.yml]
  roles: [own]
  tasks:
    - include_vars: file=searched.yml
    - ansible.builtin.include_vars: {dir: folder, ignore_files: [skip.yml]}
    - include_vars: "{{ playbook_dir }}/../shared.yml"
    - include_vars:
        file: "{{ inventory_dir }}/own.yml"
    - block: [{include_vars: block.yml}]
    - import_tasks: tasks/more.yml
    - include_vars: "{{ item }}"
      loop: [one.yml, two.yml]
"""
    + play("include_vars: gpu.yml", hosts="gpu")
    + play("include_vars: first.yml", hosts="kube_control_plane[0]")
    + play("include_vars: others.yml", hosts="k8s_cluster:!gpu")
    + importing("inner/k8s.yml", "nested: {outer: 1}", "over_import: import", "over_host: import", "mapping: {a: 1}")
    + play("include_vars: late.yml"),
    "playbooks/inner/k8s.yml": importing(CLUSTER, "nested: {inner: 1}", "inner_only: 1", "by_extra: import"),
    "playbooks/group_vars/all.yml": "beside_wrapper: 1\n",
    "playbooks/controller.yml": "on_controller: 1\n",
    "playbooks/files.yml": "in_vars_files: 1\n",
    "playbooks/vars/searched.yml": "searched: in vars\nover_import: included\nlayered: {first: 1}\nby_extra: file\n",
    "playbooks/searched.yml": "searched: beside\n",
    "playbooks/folder/b.yml": "in_folder: {b: 1}\nlayered: {second: 1}\n",
    "playbooks/folder/a/z.yml": "in_folder: {deeper: 1}\n",
    "playbooks/folder/skip.yml": "ignored: 1\n",
    "shared.yml": "by_playbook_dir: 1\n",
    "playbooks/block.yml": "in_block: 1\n",
    "playbooks/tasks/more.yml": "- include_vars: near.yml\n",
    "playbooks/tasks/near.yml": "in_tasks: 1\n",
    "playbooks/roles/own/tasks/main.yml": "- include_vars: more.yml\n",
    "playbooks/roles/own/vars/more.yml": "in_role: 1\n",
    "playbooks/one.yml": "looped: 1\n",
    "playbooks/two.yml": "looped: 2\n",
    "playbooks/gpu.yml": "on_gpu: 1\nmapping: {gpu: 1}\n",
    "playbooks/first.yml": "on_first: 1\n",
    "playbooks/others.yml": "on_others: 1\n",
    "playbooks/late.yml": "too_late: 1\n",
}


def site(**options):
    project = Project(Selection(paths=("inventory/prod",), release="2.28", **options))
    return read_site(project, project.candidates[0])


def ours(found, names):
    return {
        host: {name: cohort.expanded(name) for name in names if cohort.value(name) is not MISSING}
        for cohort in Estate([found]).cohorts(names)
        for host in cohort.hosts
    }


@pytest.mark.parametrize("behaviour", ["replace", "merge"])
def test_every_host_gets_what_ansible_gives_it(behaviour, monkeypatch):
    repository(FILES, MIXED_HOSTS)
    monkeypatch.setenv("ANSIBLE_HASH_BEHAVIOUR", behaviour)
    found, theirs = site(extra_vars=("extra.yml",)), played("playbooks/site.yml", NAMES, "-e", "@extra.yml")
    assert ours(found, NAMES) == theirs
    assert theirs["w1"]["refers"] == "import" and theirs["w1"]["nested"] == {"outer": 1}
    assert not {"ends_with_play", "in_vars_files", "beside_wrapper", "too_late", "on_controller"} & theirs["w1"].keys()
    assert not found.cluster.unchecked()


def test_group_vars_beside_a_wrapper_reach_nothing_whatever_the_root():
    repository({"playbooks/site.yml": importing(CLUSTER, "a: 1"), "playbooks/group_vars/all.yml": "b: 1\n"})
    assert played("playbooks/site.yml", "ab", ANSIBLE_PLAYBOOK_VARS_ROOT="all") == ours(site(), "ab")


def test_the_ranks_that_we_rely_on_without_a_layer_for_them():
    """A role's vars stand between an import's and an included file's, and facts above all three."""
    own = play("set_fact: {c: fact}", "include_vars: a.yml")
    repository({"site.yml": own + importing(CLUSTER, "a: import", "b: import"), "a.yml": "b: file\nc: file\n"})
    mock = Path(COLLECTION, "playbooks/cluster.yml")
    mock.write_text(mock.read_text() + "  roles: [with_vars]\n")
    write(COLLECTION, {"roles/with_vars/vars/main.yml": "a: role\nb: role\nc: role\n"})
    assert played("site.yml", "abc")["w1"] == {"a": "role", "b": "file", "c": "fact"}
    write(".", {"site.yml": importing() + "  vars_files: [a.yml]\n"})
    with pytest.raises(AssertionError, match="'vars_files' is not a valid attribute"):
        played("site.yml", "abc")


def test_a_play_before_the_import_lacks_the_groups_that_kubespray_adds():
    repository({"site.yml": play("include_vars: a.yml", hosts="k8s_cluster") + importing(), "a.yml": "a: 1\n"})
    write(".", {"inventory/prod/hosts.ini": "[kube_control_plane]\ncp1\n[kube_node]\nw1\n"})
    assert played("site.yml", "a") == ours(site(), "a") == {"cp1": {}, "w1": {}}


@pytest.mark.parametrize(
    ("task", "reason"),
    [
        ("include_vars: 'vars/{{ env }}.yml'", "from a path that only the play knows"),
        ("{include_vars: prod.yml, when: env == 'prod'}", "under a `when`"),
        ("{include_vars: prod.yml, tags: never}", "only under some tags"),
        ("{include_vars: '{{ item }}', with_first_found: [none.yml, prod.yml]}", "files that only the play picks"),
        ("include_vars: {file: prod.yml, hash_behaviour: merge}", "hash_behaviour"),
        ("include_vars: {file: prod.yml, name: kube_version}", "into one variable"),
        ("include_vars: {dir: vars, files_matching: '(a+)+$'}", "options"),
        ("include_vars: secrets.yml", "not here"),
        ("set_fact: {kube_version: 1.31.4}", "set_fact"),
        ("set_fact: kube_version=1.31.4", "set_fact"),
    ],
)
def test_what_cannot_be_followed_is_unchecked(task, reason):
    repository({"site.yml": play(task) + importing(), "vars/prod.yml": "kube_version: 1.31.4\n"})
    found = site()
    [(path, said)] = found.cluster.unchecked().items()
    assert path.endswith("site.yml") and said.startswith("line 4 ") and reason in said
    assert not any(ours(found, ["kube_version"]).values())


def test_what_only_sets_variables_of_its_own_is_not_listed():
    tasks = ("include_vars: '{{ ansible_os_family }}.yml'", "set_fact: {started: true}")
    repository({"site.yml": play(*tasks) + importing(), "vars/Debian.yml": "our_packages: [vim]\n"})
    assert not site().cluster.unchecked()


def test_a_play_that_runs_kubesprays_roles_itself_is_unchecked():
    text = "- hosts: all\n  vars_files: [node.yml]\n  roles: [kubernetes_sigs.kubespray.kubernetes/node]\n"
    repository({"site.yml": text, "node.yml": "kubelet_max_pods: 50\n"})
    assert "runs Kubespray's roles itself" in "".join(site().cluster.unchecked().values())


def test_imports_in_a_circle_or_that_double_come_to_an_end():
    files = {f"p{n}.yml": importing(f"p{n + 1}.yml") * 2 for n in range(1, 14)}
    repository({**files, "p0.yml": importing(CLUSTER, "a: 1") + importing("p0.yml") + importing("p1.yml")})
    assert "more than the limit" in "".join(site().cluster.unchecked().values())


@pytest.mark.parametrize("task", ["include_tasks: t0.yml", 'include_vars: {dir: "a\\0b"}'])
def test_tasks_that_double_or_name_no_possible_path_are_unchecked(task):
    files = {f"t{n}.yml": f"- include_tasks: t{n + 1}.yml\n" * 2 for n in range(30)}
    repository({**files, "site.yml": play(task) + importing()})
    assert "cannot be followed" in "".join(site().cluster.unchecked().values())


def test_nothing_outside_the_clone_of_another_is_read(workplace):
    write(".", {"secret.yml": "kube_version: 1.31.4\n", "outer.yml": importing(CLUSTER, "kube_version: 1.30.1")})
    tasks = ("include_vars: ../secret.yml", "include_vars: link.yml", "include_vars: '../{{ name }}.yml'")
    wrapper = play(*tasks) + importing("../outer.yml") + importing()
    clone = write("clone", {"inventory/hosts.ini": MIXED_HOSTS, "site.yml": wrapper})
    (clone / "link.yml").symlink_to(workplace / "secret.yml")
    project = Project(Selection(paths=("clone/inventory",), release="2.28", untrusted_root=str(clone.resolve())))
    found = read_site(project, project.candidates[0])
    assert not any(ours(found, ["kube_version"]).values())
    assert [doubt.line for doubt in found.cluster.doubts] == [4, 5, 6]
    assert not any(path.endswith("secret.yml") for doubt in found.cluster.doubts for path in doubt.files)
