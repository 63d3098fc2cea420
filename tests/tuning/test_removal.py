"""`tune --remove`. The round trip on generated inventories is in test_round_trip.py."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import FIXTURES, HOSTS, commit_all, findings, git, read, report, run, write
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, KUBELET, encrypted, inventory, places, tune, values

VARIABLE, ENTRY = (
    "kubelet_status_report_frequency",
    'nodeStatusReportFrequency: "{{ kubelet_status_report_frequency }}"',
)
COMMENT = "# How often an unchanged node reports its status. Unset, it follows the update frequency.\n"
TUNED = f"{COMMENT}{VARIABLE}: 5m\n{KUBELET}:\n  {ENTRY}\n"
KUBELET_ONLY = ("--component", "kubelet")
REMOVE = ("tune", "-i", "hosts.ini", "--release", "2.31", "--remove")
YAML_HOSTS = """\
all:
  children:
    kube_control_plane: {hosts: {cp1: }}
    etcd: {hosts: {cp1: }}
    k8s_cluster:
      children: {kube_control_plane: , kube_node: }
    kube_node:
      hosts:
"""


def text(name=CLUSTER_VARS):
    return read(".")[name]


@pytest.mark.parametrize("way", ["write", "commit", "patches", "diff"])
def test_each_way_of_delivering_gives_back_the_files_and_folders(way):
    shutil.copytree(FIXTURES / "prod", "prod")
    write("bare", {"hosts.ini": HOSTS})
    commit_all()
    before, command = read("."), ("tune", "prod", "bare", "--release", "2.31")
    run(*command, "--cronjobs", "3000", "--commit")
    assert Path("bare/group_vars").is_dir()
    if way == "patches":
        run(*command, "--remove", "--patch-dir", ".git/patches")
        git("am", *sorted(Path(".git/patches").iterdir()))
    elif way == "diff":
        git("apply", input=run(*command, "--remove").stdout.encode())
    else:
        run(*command, "--remove", f"--{way}")
    assert read(".") == before
    assert not Path("bare/group_vars").exists()


def test_the_commit_has_a_note_and_a_rollout_and_a_second_run_has_nothing_to_remove():
    inventory("kube_version: 1.34.3\n")
    tune("--concurrent", "cron-job=20")
    commit_all()
    run(*REMOVE, "--check", code=1)
    run(*REMOVE, "--commit")
    message = git("log", "-1", "--format=%B")
    assert "```release-note\naction required: " in message
    assert "upgrade-cluster.yml" in message
    assert "Nothing to remove." in run(*REMOVE, "--commit").stderr
    assert "Nothing to remove." in run(*REMOVE, "--check").stderr
    assert git("rev-list", "--count", "HEAD") == "2\n"


@pytest.mark.parametrize("option", [("--cronjobs", "9"), ("--concurrent", "gc=9"), ("--status-update-frequency", "9s")])
def test_it_takes_no_values(option):
    inventory()
    assert f"cannot go with {option[0]}" in run(*REMOVE, *option, code=2).stderr


def test_one_component_goes_and_the_other_is_left_as_if_tuned_alone():
    inventory("dns_mode: coredns\n")
    tune(*KUBELET_ONLY)
    alone = read(".")
    tune("--cronjobs", "3000")
    tune("--remove", "--component", "controller-manager")
    assert read(".") == alone


@pytest.mark.parametrize(
    "hosts",
    [
        f"        w1:\n          {KUBELET}: {{}}\n",
        f"        w1: {{{KUBELET}: null, v: 1}}\n",
        f"        w1: {{{KUBELET}: &a {{v: 1}}, other: *a}}\n",
        f"        w1:\n          {KUBELET}: &a {{}}\n        w2:\n          {KUBELET}: *a\n",
        f"        w1: &a\n          {KUBELET}:\n        w2: *a\n",
        f"        w1:\n      vars:\n        {KUBELET}:\n          v: 1\n\n  vars:\n    {CONTROLLER}: ~\n",
        "        w1:\n  vars:\n    kubelet_max_pods: 110\n    kube_controller_x: 1\n",
        f"        w1:\n      vars: &a\n        {KUBELET}:\n          v: 1\n    other: {{vars: *a}}\n",
    ],
)
def test_a_yaml_hosts_file_comes_back(hosts):
    write(".", {"hosts.yml": YAML_HOSTS + hosts})
    before, command = read("."), ("tune", "-i", "hosts.yml", "--release", "2.31", "--write")
    assert not findings(report(*command), "cannot-edit")
    assert read(".") != before
    run(*command, "--remove")
    assert read(".") == before


def test_what_tune_replaces_is_kept_in_a_comment_once():
    inventory(f"{VARIABLE}: 2m\n{KUBELET}: {{}}\n")
    tune(*KUBELET_ONLY, "--status-report-frequency", "3m")
    tune(*KUBELET_ONLY, "--status-report-frequency", "4m")
    assert text() == (
        f"# Before tuning: {VARIABLE}: 2m\n{VARIABLE}: 4m\n# Before tuning: {KUBELET}: {{}}\n{KUBELET}:\n  {ENTRY}\n"
    )
    assert places(tune("--remove"), "own-value-kept", "info") == {(CLUSTER_VARS, 1)}
    assert text() == f"{VARIABLE}: 2m\n{KUBELET}: {{}}\n"


@pytest.mark.parametrize(
    ("tuned", "left"),
    [
        (TUNED.replace("5m", "1m"), ""),
        (TUNED.replace("5m", "5m  # Agreed."), "# Agreed.\n"),
        (TUNED.replace(f"{KUBELET}:", f"{KUBELET}:  # none yet"), f"{KUBELET}: {{}}  # none yet\n"),
        (f"{KUBELET}: {{v: 1}}\n{TUNED}", f"{KUBELET}: {{v: 1}}\n{KUBELET}: {{}}\n"),
        (f"{TUNED}  maxPods: 9\n", f"{KUBELET}:\n  maxPods: 9\n"),
        (f"{KUBELET}:\n  nodeStatusReportFrequency: 1m\n", f"{KUBELET}:\n  nodeStatusReportFrequency: 1m\n"),
        (f" # none\n# Ours.\n# Before tuning: {{}} # none\n{TUNED}", "{} # none\n# Ours.\n"),
        (f"# Before tuning: {KUBELET}: *gone\n{TUNED}", f"{KUBELET}: {{}}\n"),
    ],
)
def test_lines_that_people_changed(tuned, left):
    inventory(tuned)
    tune("--remove")
    assert text() == left


def test_a_filter_that_people_added_after_ours_stays():
    inventory(f'base: {{v: 1}}\n{KUBELET}: "{{{{ base if true else {{}} }}}}"\n')
    tune(*KUBELET_ONLY)
    write(".", {CLUSTER_VARS: text().replace(' }}"', ' | combine(base) }}"')})
    tune("--remove")
    assert text() == f'base: {{v: 1}}\n{KUBELET}: "{{{{ (base if true else {{}}) | combine(base) }}}}"\n'


def test_an_emptied_mapping_goes_on_hiding_what_it_hid():
    inventory({CLUSTER_VARS: TUNED, "group_vars/all.yml": f"{KUBELET}: {{maxPods: 9}}\n"})
    assert places(tune("--remove"), "own-value-kept") == {(CLUSTER_VARS, 1)}
    assert values(KUBELET) == {"cp1": {}, "w1": {}}


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("group_vars/all.yml", f'a: 1\nalert_after: "{{{{ {VARIABLE} }}}}"\n', 2),
        ("alerts.j2", f"\n\nfor: {{{{ {VARIABLE} }}}}\n", 3),
        ("site.yml", f"- hosts: all\n  tasks:\n    - debug: {{var: {VARIABLE}}}\n", 3),
    ],
)
def test_a_variable_that_something_refers_to_stays(name, content, line):
    inventory({CLUSTER_VARS: TUNED, name: content})
    assert places(tune("--remove"), "own-value-kept", "warning") == {(name, line)}
    assert text() == f"{COMMENT}{VARIABLE}: 5m\n"


@pytest.mark.parametrize(
    "user",
    [
        {"group_vars/all.yml": f'flags: "{{{{ {KUBELET}.v | default(1) }}}}{{{{ {KUBELET} is defined }}}}"\n'},
        {"a.j2": f"{{{{ {KUBELET} }}}}"},
    ],
)
def test_a_mapping_that_something_needs_stays_empty(user):
    inventory({CLUSTER_VARS: TUNED, **user})
    assert places(tune("--remove"), "own-value-kept") == {(CLUSTER_VARS, 1)}
    assert text() == f"{KUBELET}: {{}}\n"


def test_a_mapping_that_another_is_built_on_is_refused():
    inventory(f'{TUNED}other: "{{{{ {KUBELET} }}}}"\n')
    before = read(".")
    assert places(tune("--remove"), "cannot-edit") == {(CLUSTER_VARS, 5)}
    assert read(".") == before


def test_own_wiring_stays_and_gets_its_fallback_again():
    own = f"{KUBELET}:\n  nodeStatusReportFrequency: \"{{{{ {VARIABLE} | default('1m') }}}}\"\n"
    inventory(own)
    tune(*KUBELET_ONLY, "--status-report-frequency", "4m")
    assert values(VARIABLE) == {"cp1": "4m", "w1": "4m"}
    assert places(tune("--remove"), "own-value-kept", "info") == {(CLUSTER_VARS, 2)}
    assert text() == own


def test_an_old_value_is_not_put_back_under_a_new_alias():
    inventory(f"# Before tuning: {VARIABLE}: &f 2m\n{VARIABLE}: &f 4m\nother: *f\n")
    before = read(".")
    assert places(tune("--remove"), "cannot-edit") == {(CLUSTER_VARS, 3)}
    assert read(".") == before


def test_in_json_only_a_variable_below_its_mapping_is_taken_for_ours():
    own = {"kubelet_status_update_frequency": "15s", VARIABLE: "2m"}
    inventory({"group_vars/k8s_cluster.json": json.dumps(own)})
    before = read(".")
    tune()
    assert places(tune("--remove"), "own-value-kept") == {("group_vars/k8s_cluster.json", 1)}
    tune("--remove")
    assert read(".") == before


def test_in_json_an_empty_mapping_among_other_variables_stays():
    inventory({"group_vars/k8s_cluster.json": json.dumps({KUBELET: {}, "dns_mode": "coredns"}, indent=2)})
    before = read(".")
    tune()
    tune("--remove")
    assert read(".") == before


def test_where_hashes_merge_a_null_does_not_come_back_to_hide_a_new_entry():
    inventory({"host_vars/w1.yml": f"{KUBELET}: null\n", "ansible.cfg": "[defaults]\nhash_behaviour = merge\n"})
    tune(*KUBELET_ONLY)
    write(".", {"group_vars/all.yml": f"{KUBELET}: {{maxPods: 9}}\n"})
    tune("--remove")
    assert values(KUBELET, merge=True)["w1"] == {"maxPods": 9}
    assert text("host_vars/w1.yml") == f"{KUBELET}: {{}}\n"


def test_wiring_in_an_encrypted_file_holds_the_variable_back():
    inventory({CLUSTER_VARS: TUNED, "host_vars/w1.yml": encrypted(f"{KUBELET}:\n  {ENTRY}\n"), "password": "example"})
    before = read(".")
    assert places(report(*REMOVE), "locked-file", "action-required") == {("host_vars/w1.yml", 1)}
    assert places(tune("--remove", "--vault-password-file", "password"), "cannot-edit") == {("host_vars/w1.yml", 1)}
    assert read(".") == before


def test_a_file_of_ours_stays_if_a_link_leads_to_it_or_it_hides_another():
    inventory({CLUSTER_VARS: f"---\n{TUNED}", "group_vars/k8s_cluster.yaml": "dns_mode: manual\n"})
    tune("--remove")
    assert text() == "---\n"
    Path("group_vars/k8s_cluster.yaml").unlink()
    tune(*KUBELET_ONLY)
    write(".", {CLUSTER_VARS: f"---\n{TUNED}"})
    Path("link").symlink_to(CLUSTER_VARS)
    tune("--remove")
    assert text("link") == "---\n"


def test_a_neighbour_that_reads_our_variable_is_untuned_along():
    write(".", {"prod/hosts.ini": HOSTS, "test/hosts.ini": HOSTS, f"prod/{CLUSTER_VARS}": "dns_mode: coredns\n"})
    write("test", {"host_vars/w1.yml": f"{KUBELET}:\n  v: 1\n"})
    Path("test/group_vars").symlink_to("../prod/group_vars")
    commit_all()
    run("tune", "prod", "--release", "2.31", "--write")
    assert ENTRY in text("test/host_vars/w1.yml")
    run("tune", "prod", "--release", "2.31", "--write", "--remove")
    assert git("status", "--porcelain") == ""


def test_a_variable_that_the_checkout_reads_goes_too():
    shutil.copytree(FIXTURES / "mini-kubespray", "kubespray")
    write("kubespray", {"roles/kubernetes/node/templates/kubelet.j2": f"report: {{{{ {VARIABLE} }}}}\n"})
    write("prod", {"hosts.ini": HOSTS, CLUSTER_VARS: f"{KUBELET}: ~\n"})
    before, command = read("prod"), ("tune", "prod", "--release", "2.31", "--write", *KUBELET_ONLY)
    run(*command, "--kubespray", "kubespray")
    assert ENTRY not in text(f"prod/{CLUSTER_VARS}")
    assert VARIABLE in text(f"prod/{CLUSTER_VARS}")
    run(*command, "--kubespray", "kubespray", "--remove")
    assert read("prod") == before


def test_a_configuration_that_would_bring_it_back_is_named():
    config = "version: 1\ntuning: {api_qps: 50}\ninventories:\n  - path: prod\n    tuning: {cronjobs: 3000}\n"
    write(".", {"prod/hosts.ini": HOSTS, ".kubespray-migrator.yml": config})
    command = ("tune", "prod", "--release", "2.31", "--write")
    run(*command)
    assert not findings(report(*command, "--remove", *KUBELET_ONLY), "tuning-conflict")
    assert places(report(*command, "--remove"), "tuning-conflict", "warning") == {(".kubespray-migrator.yml", 5)}
    assert set(read("prod")) == {"hosts.ini"}
