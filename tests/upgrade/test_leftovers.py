"""What is left of an old name, in values and in the repository's own code."""

import os

import pytest

from tests.support import HOSTS, findings, git, read, report, write
from tests.support.inventories import OLD_HOSTS, places

PLAY = "- hosts: all\n  tasks:\n"


def repository(files, hosts=HOSTS):
    write(".", {"inventory/hosts.ini": hosts, **files})
    git("init", "--quiet")


def upgrade(start, end):
    return report("upgrade", "inventory", "--from", start, "--to", end, "--write")


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("playbooks/drivers.yml", "- name: Drivers\n  hosts: etcd:kube-node\n", 2),
        ("site.yml", PLAY + "    - ping:\n      when: inventory_hostname in groups['kube-master']\n", 4),
        ("roles/lb/tasks/main.yml", "- ping:\n  delegate_to: \"{{ groups['kube-master'][0] }}\"\n", 2),
        ("roles/lb/templates/haproxy.cfg.j2", "backend api\n{% for h in groups['kube-master'] %}{% endfor %}\n", 2),
        ("site.yml", "- {hosts: kube-node, roles: [drivers]}\n", 1),
        ("site.yml", "- hosts: kube-*\n", 1),
        ("site.yml", "---\r- name: Drivers\r  hosts: kube-node\r", 3),
        ("site.yml", "- hosts: etcd kube-node\n", 1),
        ("plays/drain.yml", "- ping:\n  delegate_to: \"{{ groups['kube-master'][0] }}\"\n", 2),
        ("inventory/group_vars/all.yml", "ntp: true\nlog_shipping_group: kube-node\n", 2),
    ],
)
def test_an_old_group_name_holds_the_rename_back_until_2_27_and_is_then_a_required_action(path, text, line):
    repository({path: text}, OLD_HOSTS)
    early = upgrade("2.15", "2.16")
    assert read(".")["inventory/hosts.ini"] == OLD_HOSTS
    assert places(early, "group-names-underscored", "info") == {(path, line)}
    assert findings(early, "old-name-left") == []
    late = upgrade("2.26", "2.27")
    assert "[kube_node]" in read(".")["inventory/hosts.ini"]
    assert places(late, "old-name-left", "action-required") == {(path, line)}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("site.yml", "# for kube-node\n- name: kube-node\n  hosts: all\n  roles: [kube-node]\n"),
        ("site.yml", "- hosts: kube-node:kube_node\n"),
        ("site.yml", PLAY + "    - k8s: {context: k8s-cluster}\n    - user: {name: ops, group: kube-node}\n"),
        ("inventory/group_vars/all.yml", "monitored_as: k8s-cluster\n"),
        ("manifests/namespace.yml", "kind: Namespace\nmetadata: {name: kube-node}\n"),
        ("inventory/group_vars/all.yml", "cluster_name: k8s-cluster\nlease_namespace: kube-node-lease\n"),
    ],
)
def test_text_that_does_not_depend_on_the_old_group_raises_no_alarm(path, text):
    repository({path: text}, OLD_HOSTS)
    assert findings(upgrade("2.15", "2.16"), "old-name-left") == []
    assert "[kube_node]" in read(".")["inventory/hosts.ini"]


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("site.yml", PLAY + "    - ping:\n      when: enable_dual_stack_networks\n", 4),
        ("roles/fw/templates/rules.j2", "{% if enable_dual_stack_networks %}v6{% endif %}\n", 1),
        ("inventory/host_vars/w1.yml", "exported: [enable_dual_stack_networks]\n", 1),
    ],
)
def test_an_old_variable_name_is_a_required_action(path, text, line):
    repository({"inventory/group_vars/all.yml": "enable_dual_stack_networks: true\n", path: text})
    [finding] = findings(upgrade("2.27", "2.28"), "old-name-left", "action-required")
    assert (finding["file"], finding["line"]) == (path, line)
    assert "ipv6_stack" in finding["action"]


@pytest.mark.parametrize("loader", ["  vars_files: [settings.conf]\n", "  tasks:\n    - template: src=settings.conf\n"])
def test_a_file_that_a_playbook_loads_is_searched_whatever_its_name(loader):
    repository(
        {"site.yml": "- hosts: all\n" + loader, "settings.conf": "a: \"{{ groups['kube-node'] }}\"\n"}, OLD_HOSTS
    )
    assert places(upgrade("2.26", "2.27"), "old-name-left") == {("settings.conf", 1)}


@pytest.mark.parametrize("is_own", [True, False])
def test_a_fact_that_kubespray_drops_is_a_required_action_unless_the_repository_defines_it(is_own):
    defaults = {"roles/ours/defaults/main.yml": "is_kube_master: false\n"} if is_own else {}
    repository({"site.yml": PLAY + "    - ping:\n      when: is_kube_master\n", **defaults})
    assert places(upgrade("2.26", "2.27"), "old-name-left") == (set() if is_own else {("site.yml", 4)})


def test_a_variable_that_looks_up_a_template_is_named():
    lookup = "motd: \"{{ lookup('template', inventory_dir ~ '/motd.txt') }}\"\nkube_version: v1.31.4\n"
    repository({"inventory/group_vars/all.yml": lookup, "inventory/motd.txt": "Runs {{ kube_version }}\n"})
    [finding] = findings(upgrade("2.27", "2.28"), "used-by-own-code")
    assert (finding["file"], finding["variables"]) == ("inventory/motd.txt", ["motd", "kube_version"])


def test_own_code_that_reads_a_value_with_a_new_form_is_a_warning():
    template = "roles/cli/templates/install.sh.j2"
    repository({"inventory/group_vars/all.yml": "kube_version: v1.31.4\n", template: "get {{ kube_version }}\n"})
    assert places(upgrade("2.27", "2.28"), "used-by-own-code", "warning") == {(template, 1)}


@pytest.mark.parametrize("is_used", [True, False])
def test_a_dead_variable_stays_while_own_code_reads_it(is_used):
    play = PLAY + "    - ping:\n" + "      when: krew_enabled\n" * is_used
    repository({"inventory/group_vars/all.yml": "krew_enabled: false\n", "site.yml": play})
    upgrade("2.27", "2.28")
    assert ("krew_enabled" in read(".")["inventory/group_vars/all.yml"]) == is_used


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("inventory/group_vars/etcd.yml", "kube-master/main.yml"),
        ("inventory/group_vars/etcd", "kube-master"),
        (".ci/masters.yml", "../inventory/group_vars/kube-master/main.yml"),
    ],
)
def test_a_rename_leaves_no_link_dangling(link, target):
    repository({"inventory/group_vars/kube-master/main.yml": "ntp_enabled: true\n"}, OLD_HOSTS)
    os.makedirs(os.path.dirname(link), exist_ok=True)
    os.symlink(target, link)
    [refusal] = findings(upgrade("2.26", "2.27"), "cannot-edit")
    assert os.path.exists(link)
    assert os.path.basename(link) in refusal["message"]
    assert findings(report("check", "inventory", "--release", "2.27", code=1), "outdated-format")


USE = "enable_dual_stack_networks"


@pytest.mark.parametrize(
    ("files", "is_code"),
    [
        ({"data/rules.yml": f"- key: dual\n  kind: choice\n  when: {USE}\n"}, False),
        ({"data/rules.yml": f"- shared:\n    hosts: all\n  rules:\n    - when: {USE}\n"}, False),
        ({"data/tls.yml": f"- hosts: [example.org]\n  secret: '{{{{ {USE} }}}}'\n"}, False),
        ({"chart/defaults/values.yml": f"{USE}: true\n"}, False),
        ({"ci/tasks/build.yml": f"kind: Task\nspec: {{{USE}: true}}\n"}, False),
        ({"data/net.yml": f"{USE}: true\n", "site.yml": "- hosts: all\n  vars_files: [data/net.yml]\n"}, True),
        ({"vars/prod.yml": f"{USE}: true\n", "ansible.cfg": ""}, True),
        ({"ours/fw/defaults/main.yml": f"{USE}: true\n", "ours/fw/tasks/main.yml": "- ping:\n"}, True),
        ({"plays/fw.yml": f"- community.general.ufw: {{state: enabled}}\n  when: {USE}\n"}, True),
        ({"site.yml": f"\ufeff---\n# ours\n- hosts: all\n  sudo: true\n  roles: [{{role: fw, when: {USE}}}]\n"}, True),
    ],
)
def test_only_yaml_that_ansible_would_run_or_load_is_own_code(files, is_code):
    repository({"inventory/group_vars/all.yml": f"{USE}: true\n", **files})
    found = {path for path, _ in places(upgrade("2.27", "2.28"), "old-name-left", "action-required")}
    assert found == ({next(iter(files))} if is_code else set())
