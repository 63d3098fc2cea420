import re
import shutil

import pytest

from tests.support import FIXTURES, HOSTS, commit_all, git, run, write


def messages():
    return [git("log", "-1", "--format=%B", commit) for commit in git("rev-list", "--reverse", "HEAD").split()[1:]]


def note(message):
    [text] = re.findall(r"```release-note\n(.*?)\n```", message, re.DOTALL)
    return text


@pytest.mark.parametrize(
    ("release", "needs_kubeadm"),
    [
        ("2.25", False),
        ("2.26", True),
        ("v2.27.0", True),
        ("2.27", True),
        ("v2.27.1", False),
        ("2.31", False),
        (None, True),
    ],
)
def test_the_rollout_is_true_for_the_release(release, needs_kubeadm):
    write("inventory/prod", {"hosts.ini": HOSTS})
    commit_all()
    run("tune", "--commit", "--api-qps", "50", *(["--release", release] if release else []))
    [message] = messages()
    assert note(message).startswith("action required: ")
    assert "inventory/prod/hosts.ini cluster.yml --tags download," in message
    assert re.search(r"upgrade-cluster.yml --(skip-)?tags \S+ --limit kube_control_plane,etcd", message)
    assert ("kubeadm init phase control-plane" in message) == ("kubeadm init phase" in note(message)) == needs_kubeadm


@pytest.mark.parametrize(("release", "tag"), [("2.16", "node"), ("2.23", "node"), (None, "node"), ("2.24", "kubelet")])
def test_the_kubelet_tag_is_advised_only_where_it_gathers_the_nodes_facts(release, tag):
    write("inventory/prod", {"hosts.ini": HOSTS})
    commit_all()
    run("tune", "--commit", *(["--release", release] if release else []))
    assert set(re.findall(r"download,(\w+)", messages()[0])) == {tag}


def test_a_long_name_gives_way_in_the_subject():
    write("inventories/europe/frankfurt/production-blue-number-seven", {"hosts.ini": HOSTS})
    commit_all()
    run("tune", "--commit")
    subject = messages()[0].splitlines()[0]
    assert subject.startswith("Tune ") and len(subject) <= 72


def test_an_upgrade_is_one_commit_for_each_release_with_edits_and_one_for_the_tuning():
    shutil.copytree(FIXTURES / "legacy", "prod")
    commit_all()
    run("upgrade", "--from", "2.24", "--tune", "--commit")
    found = messages()
    assert [message.splitlines()[0] for message in found] == [
        *(f"Upgrade to Kubespray {release} in prod" for release in ("2.27", "2.28", "2.30", "2.31")),
        "Tune kubelet status reports and controller concurrency in prod",
    ]
    assert "No edits are needed for 2.29" in found[2]
    assert "lb-apiserver.kubernetes.local" in found[2]
    assert git("status", "--porcelain") == ""


def test_a_note_says_action_required_only_when_there_is_one():
    write(".", {"hosts.ini": HOSTS, "group_vars/all.yml": "krew_enabled: false\n"})
    commit_all()
    run("upgrade", "--from", "2.27", "--to", "2.28", "--commit")
    assert "action required" not in messages()[0].lower()
    assert "2.28" in note(messages()[0])


def test_actions_of_a_later_release_without_a_commit_are_not_lost():
    write(".", {"hosts.ini": HOSTS, "group_vars/all.yml": "krew_enabled: false\ndashboard_enabled: true\n"})
    commit_all()
    run("upgrade", "--from", "2.27", "--commit")
    [message] = messages()
    assert "To do by hand before 2.31:\n- `group_vars/all.yml:1`" in message


def test_a_tuning_lists_each_setting_once_with_its_values():
    write(".", {"hosts.ini": HOSTS})
    commit_all()
    run("tune", "--release", "2.31", "--api-qps", "100", "--api-burst", "150", "--commit")
    [message] = messages()
    assert message.count("kube-api-qps") == message.count("kube_controller_api_qps") == 1
    assert "`kube-api-qps`.\n      unset (20) -> 100\n" in message


def test_a_series_says_a_general_warning_once_and_a_recurring_action_once_a_message():
    variables = "kube_version: v1.29.1\nkubelet_custom_flags: --v=2\nkube_network_plugin: calico\n"
    write("prod", {"group_vars/k8s_cluster.yml": variables})
    commit_all()
    run("upgrade", "prod", "--from", "2.26", "--commit")
    first, last = (" ".join(message.split()) for message in messages())
    assert "standard groups were assumed" in first and "standard groups were assumed" not in last
    assert "To do by hand before 2.28, 2.29, 2.30, 2.31:" in last and last.count("`kube_version` is 1.29.1") == 1
    assert re.findall(r"- For (2\.\d+)", last) == ["2.28", "2.29", "2.30", "2.31"]
