"""Real Ansible says which hosts each printed `--limit` selects."""

import json
import shlex

import pytest

from tests.rollout.pasting import commands, instructions, words
from tests.support import HOSTS, write
from tests.support.ansible import DataLoader, InventoryManager

CONTROL_PLANE = {"cp1", "cp2", "cp3"}
NEW_NAMES, OLD_NAMES = ("kube_control_plane", "kube_node", "k8s_cluster"), ("kube-master", "kube-node", "k8s-cluster")


def hosts_file(workers, names=NEW_NAMES, more=""):
    control_plane, node, cluster = names
    text = f"[{control_plane}]\ncp[1:3]\n[etcd]\ne1\n[{node}]\n" + (f"w[1:{workers}]\n" if workers else "cp[1:3]\n")
    return text + (f"[{cluster}:children]\n{control_plane}\n{node}\n" if cluster else "") + more


def selections(steps, playbook, source="prod/hosts.ini"):
    found = []
    for command in commands(steps, f" {playbook} "):
        parts = shlex.split(command.removesuffix(")"))
        inventory = InventoryManager(DataLoader(), [source])
        inventory.subset(parts[parts.index("--limit") + 1])
        found.append({host.name for host in inventory.get_hosts()})
    return found


def tuned(text, *options, release="2.31"):
    write("prod", {"hosts.ini": text})
    return instructions("tune", "prod", "--release", release, *options)


@pytest.mark.parametrize("workers", [1, 2, 6, 7, 26, 31, 32, 34, 103])
def test_one_worker_goes_first_and_batches_cover_the_rest(workers):
    first, *batches = selections(tuned(hosts_file(workers)), "cluster.yml")
    assert first == {"w1"} and batches[-1] == CONTROL_PLANE
    assert first.union(*batches) == CONTROL_PLANE | {f"w{number + 1}" for number in range(workers)}
    assert all(0 < len(batch) <= max(5, workers // 5 + 4) for batch in batches)


@pytest.mark.parametrize("workers", [2, 40])
def test_a_control_plane_that_runs_pods_too_still_comes_last(workers):
    text = "[kube_node]\ncp[1:3]\n" + hosts_file(workers)
    *earlier, last = selections(tuned(text), "cluster.yml")
    assert last == CONTROL_PLANE and all(earlier)
    assert set().union(*earlier) == {f"w{number + 1}" for number in range(workers)}


@pytest.mark.parametrize("workers", [2, 40])
def test_nodes_outside_the_usual_groups_are_not_missed(workers):
    more = "[calico_rr]\nreflector\n[k8s_cluster]\nloner\n"
    assert {"reflector", "loner"} < set().union(*selections(tuned(hosts_file(workers, more=more)), "cluster.yml"))


def test_a_cluster_without_workers_still_starts_with_one_node():
    assert selections(tuned(hosts_file(0)), "cluster.yml") == [{"cp1"}, {"cp2", "cp3"}]


def test_only_the_kubelets_that_change_are_restarted():
    own = "kubelet_config_extra_args: {nodeStatusReportFrequency: 1m}\n"
    write("prod", {"group_vars/kube_control_plane.yml": own, "host_vars/w1.yml": own})
    assert selections(tuned(hosts_file(4)), "cluster.yml") == [{"w2"}, {"w3", "w4"}]


@pytest.mark.parametrize("name", ["w*", "!w", "@w", "a b", "w,2", "-w", "$(id)"])
def test_a_host_name_is_never_read_as_a_pattern(name):
    groups = {"kube_control_plane": {"hosts": {"cp1": None}}, "kube_node": {"hosts": {name: None, "w2": None}}}
    write("prod", {"hosts.yml": json.dumps(groups)})
    steps = instructions("tune", "prod", "--release", "2.31")
    assert selections(steps, "cluster.yml", "prod/hosts.yml")[0] == {name}


def test_old_group_names_are_used_as_the_inventory_spells_them():
    steps = tuned(hosts_file(7, OLD_NAMES), "--api-qps", "50", release="2.15")
    assert selections(steps, "upgrade-cluster.yml") == [{*CONTROL_PLANE, "e1"}]
    assert len(set().union(*selections(steps, "cluster.yml --tags download,node"))) == 10


@pytest.mark.parametrize(
    ("release", "names", "variables", "cause"),
    [
        ("2.16", OLD_NAMES, "", "kube-master"),
        ("2.26", ("kube_control_plane", "kube-node", "k8s_cluster"), "", "kube-node"),
        ("2.29", NEW_NAMES, "kubelet_systemd_hardening: true", "kubelet_systemd_hardening"),
        ("2.27", NEW_NAMES, "https_proxy: http://proxy.example.org", "https_proxy"),
        ("2.31", (*NEW_NAMES[:2], None), "kubelet_systemd_hardening: true", "kubelet_systemd_hardening"),
        ("2.30", NEW_NAMES, "kubelet_systemd_hardening: true", None),
        ("2.29", NEW_NAMES, "kubelet_systemd_hardening: false", None),
        ("2.27", NEW_NAMES, "{https_proxy: 'http://proxy.example.org', no_proxy: localhost}", None),
    ],
)
def test_where_kubespray_fails_under_a_limit_its_own_batches_are_used(release, names, variables, cause):
    write("prod", {"group_vars/all.yml": variables})
    steps = tuned(hosts_file(2, names), "--api-qps", "50", release=release)
    assert bool(commands(steps, "--limit")) == bool(commands(steps, " cluster.yml --tags download")) == (cause is None)
    assert cause is None or (f"`{cause}`" in words(steps) and len(commands(steps, "upgrade-cluster.yml")) == 2)


@pytest.mark.parametrize(
    ("release", "names", "playbooks"),
    [
        ("2.15", OLD_NAMES, "facts.yml"),
        ("2.21", (*NEW_NAMES[:2], "k8s-cluster"), "legacy_groups.yml facts.yml"),
        ("2.22", NEW_NAMES, "playbooks/facts.yml"),
        ("2.23", (*NEW_NAMES[:2], "k8s-cluster"), "playbooks/legacy_groups.yml playbooks/facts.yml"),
        ("2.28", (*NEW_NAMES[:2], None), "playbooks/boilerplate.yml playbooks/facts.yml"),
        ("2.29", (*NEW_NAMES[:2], None), "playbooks/facts.yml"),
    ],
)
def test_facts_come_first_and_reach_groups_that_are_made_at_run_time(release, names, playbooks):
    first, *others = commands(tuned(hosts_file(2, names), "--api-qps", "50", release=release), "ansible-playbook")
    assert first.endswith(f"hosts.ini {playbooks})")
    assert all("--limit" in command for command in others)


def test_hosts_that_cannot_be_seen_are_reached_by_group():
    write(".", {"prod/group_vars/k8s_cluster.yml": "kube_version: 1.34.3\n", "real.ini": hosts_file(3)})
    steps = instructions("tune", "prod", "--release", "2.31")
    first, *batches = selections(steps, "cluster.yml", "real.ini")
    assert first == {"w1"} and all(batches) and set().union(*batches) == {*CONTROL_PLANE, "w1", "w2", "w3"}
    assert "`INVENTORY`" in words(steps)


def test_the_text_says_what_the_commands_do():
    text = words(tuned(HOSTS, "--api-qps", "50"))
    assert all(part in text for part in ("real upgrade", "Nothing is drained", "restarts the controller", "Flatcar"))


@pytest.mark.parametrize(
    ("release", "selection"),
    [
        (["--release", "2.28"], "--tags download,master "),
        (["--release", "2.29"], "--skip-tags pre-upgrade,"),
        (["--release", "2.30"], "--tags download,control-plane "),
        ([], "--skip-tags pre-upgrade,"),
    ],
)
def test_the_tag_master_is_never_given_to_a_release_that_may_refuse_it(release, selection):
    write("prod", {"hosts.ini": HOSTS})
    [command] = commands(instructions("tune", "prod", "--api-qps", "50", *release), "upgrade-cluster.yml")
    assert selection in command and ("master" in command) == ("master" in selection)
