"""`kubeadm upgrade` overwrites kube-proxy's address and CoreDNS, and a narrow run must put them back."""

import re

import pytest

from migrator.rollout import components, upgrades
from tests.rollout import pasting
from tests.rollout.editing import HOSTS, applied, estate, runs, words
from tests.support import write

FLAG = {"kube_apiserver_request_timeout": "2m"}
CILIUM = {"kube_network_plugin": "cilium"}


def restored(lines):
    """The tags of the last command, if that restores something."""
    found = re.search(r"(?<!-)cluster\.yml --tags ((?:coredns|kube-proxy)\S*)", lines[-1])
    return found[1] if found else ""


@pytest.mark.parametrize(
    ("variables", "release", "tags"),
    [
        ({}, "2.31", "kube-proxy"),
        ({}, "2.15", "coredns,kube-proxy"),
        ({}, None, "coredns,kube-proxy"),
        ({}, "v2.28.0", "coredns,kube-proxy"),
        ({}, "2.28", "coredns,kube-proxy"),
        ({}, "v2.28.1", "kube-proxy"),
        ({"kube_version": "1.31.9"}, "2.29", "coredns,kube-proxy"),
        ({"kube_version": "{{ mine }}"}, "2.29", "coredns,kube-proxy"),
        ({"kube_version": "1.32.1"}, "2.29", "kube-proxy"),
        ({"dns_mode": "manual"}, "2.25", "kube-proxy"),
        ({"loadbalancer_apiserver": {"port": 8383}}, "2.25", "coredns"),
        ({"loadbalancer_apiserver": {"port": 8383}, "loadbalancer_apiserver_localhost": True}, "2.31", ""),
        ({"loadbalancer_apiserver_localhost": False}, "2.31", ""),
        ({"kube_apiserver_bind_address": "{{ ip }}"}, "2.31", ""),
        ({"kube_apiserver_bind_address": "0.0.0.0"}, "2.31", "kube-proxy"),
        ({"kube_proxy_remove": True}, "2.31", ""),
        ({"kube_proxy_remove": "{{ mine }}"}, "2.31", "kube-proxy"),
        ({"kubeadm_init_phases_skip_default": ["addon/coredns", "addon/kube-proxy"]}, "2.31", ""),
        ({"kube_proxy_remove": True, "kubeadm_init_phases_skip": ["addon/coredns"]}, "2.31", "kube-proxy"),
        ({"calico_bpf_enabled": True}, "2.31", ""),
        ({"calico_bpf_enabled": True}, "2.17", "coredns,kube-proxy"),
        ({"calico_bpf_enabled": True, **CILIUM}, "2.31", "kube-proxy"),
        ({"cilium_kube_proxy_replacement": True, **CILIUM}, "2.31", ""),
        ({"cilium_kube_proxy_replacement": True, **CILIUM}, "2.25", "coredns,kube-proxy"),
        ({"cilium_kube_proxy_replacement": "strict", **CILIUM}, "2.25", "coredns"),
    ],
)
def test_only_what_kubeadm_overwrites_in_this_cluster_is_restored(variables, release, tags):
    application = applied(FLAG, variables, release)
    assert restored(runs(application)) == tags
    assert (f"`--tags {tags}" in application.note.partition("Then run cluster.yml")[2]) == bool(tags)
    assert ("kubeadm_discovery_address" in runs(application)[-1]) == ("kube-proxy" in tags)


@pytest.mark.parametrize(("variables", "tags"), [({}, ""), ({"access_ip": "192.0.2.1"}, "kube-proxy")])
def test_a_single_control_plane_node_matters_only_if_others_reach_it_at_another_address(variables, tags):
    assert restored(runs(applied(FLAG, variables, hosts=HOSTS.replace("cp[1:2]", "cp1")))) == tags


@pytest.mark.parametrize(("release", "is_down"), [("2.23", True), (None, True), ("2.24", False)])
def test_a_gap_in_dns_is_announced(release, is_down):
    assert ("DNS is down" in words(applied(FLAG, release=release))) == is_down


def test_it_follows_the_phases_that_are_run_by_hand_and_precedes_the_restart():
    *_, by_hand, restoring, restart = (
        step.commands[0] for step in applied({"kube_proxy_strict_arp": True}, release="2.26").steps if step.commands
    )
    assert by_hand.startswith("kubeadm") and restored([restoring]) and "rollout restart" in restart


def test_a_tuning_restores_them_too():
    write("prod", {"hosts.ini": HOSTS})
    steps = pasting.instructions("tune", "prod", "--release", "2.27", "--api-qps", "50")
    assert restored(pasting.commands(steps, "ansible-playbook")) == "coredns,kube-proxy"


@pytest.mark.parametrize(("behind", "tags"), [(["cp2"], "kube-proxy"), (["cp2", "w1"], ""), (["w1"], ""), ([], "")])
def test_an_upgrade_that_reaches_no_worker_restores_the_address(behind, tags):
    site = estate({"hosts.ini": HOSTS}, "2.25").sites[0]
    assert restored(upgrades.versions(site, behind)[-1].commands) == tags


def test_your_own_command_is_told_the_options():
    write(".", {".kubespray-migrator.yml": "version: 1\ninventories:\n  - {path: prod, command: make deploy}\n"})
    last = components.control_plane(estate({"hosts.ini": HOSTS}, "2.31").sites[0])[-1]
    assert last.commands == ("make deploy",) and "must run `cluster.yml --tags kube-proxy -e " in last.text
