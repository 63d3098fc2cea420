"""The instructions for only those hosts or pods that differ, as `drift` asks for them."""

import re

import pytest

from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from migrator.rollout import components, upgrades
from tests.support import HOSTS, write


def site(release):
    write("prod", {"hosts.ini": HOSTS.replace("w1", "w[1:3]").replace("cp1", "cp[1:2]")})
    project = Project(Selection(paths=("prod",), release=release))
    return read_site(project, project.candidates[0])


def commands(steps):
    return [command for step in steps for command in step.commands]


@pytest.mark.parametrize(
    ("release", "behind", "limit"),
    [
        ("2.31", ["w2", "w3"], "w2,w3"),
        ("2.31", ["cp2", "w3"], "kube_control_plane,etcd,w3"),
        ("2.27", ["w2"], "kube_control_plane,etcd,w2"),
        ("2.31", ["cp1", "cp2", "w1", "w2", "w3"], ""),
    ],
)
def test_an_upgrade_takes_the_control_plane_whole_or_not_at_all(release, behind, limit):
    last = commands(upgrades.versions(site(release), behind))[-1]
    assert re.search(r"upgrade-cluster.yml(?: --limit (\S+))?\)$", last).groups("") == (limit,)


def test_kubeadm_rewrites_each_pod_that_differs_where_kubespray_does_not():
    steps = components.control_plane(site("2.26"), ["kube-apiserver", "kube-scheduler"])
    phases = [command.split()[3:5] for command in commands(steps) if command.startswith("kubeadm")]
    assert phases == [["control-plane", "apiserver"], ["control-plane", "scheduler"], ["upload-config", "kubeadm"]]
