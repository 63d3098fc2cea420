"""Kubespray's role defaults in conditions, expressions and reports."""

import pytest

from migrator.effective import conditions
from migrator.effective.estate import Estate
from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from tests.support import HOSTS, report, run, write


def value(expression, release, variables=""):
    write(".", {"hosts.ini": HOSTS, "group_vars/all.yml": variables})
    project = Project(Selection(inventories=("hosts.ini",), release=release))
    estate = Estate([read_site(project, project.candidates[0])])
    cohort = estate.cohorts(conditions.names_in(expression))[0]
    return None if conditions.holds(expression, cohort) is None else conditions.value_of(expression, cohort)


@pytest.mark.parametrize(
    ("expression", "release", "variables", "expected"),
    [
        ("container_manager", "2.17", "", "docker"),
        ("container_manager", "2.18", "", "containerd"),
        ("before.container_manager", "2.18", "", "docker"),
        ("before.container_manager", "2.18", "container_manager: crio", "crio"),
        ("container_manager is defined", "2.18", "", False),
        ("container_manager is not defined and container_manager == 'containerd'", "2.18", "", True),
        ("container_manager | default('none')", "2.18", "", "none"),
        ("kubernetes", "2.28", "", "1.32.5"),
        ("kubernetes", "2.28.1", "", "1.32.8"),
        ("dashboard_enabled", "2.31", "", False),
        ("etcd_version", "2.31", "", None),
        ("[hosts_in.etcd, hosts_in.k8s_cluster, hosts_in.calico_rr]", "2.31", "", [1, 2, 0]),
        ("mine", "2.31", "mine: '{{ kube_config_dir }}/x'", "/etc/kubernetes/x"),
        ("mine", "2.31", "mine: '{{ kube_cert_dir }}/x'", None),
        ("mine", None, "mine: '{{ kube_config_dir }}/x'", None),
    ],
)
def test_conditions(expression, release, variables, expected):
    assert value(expression, release, variables) == expected


def test_explain_gives_the_default_and_its_next_change():
    write(".", {"hosts.ini": HOSTS})
    command = ("explain", "kubelet_event_record_qps", "hosts.ini", "--release", "2.24")
    assert "Its default in 2.24 is `5`. In 2.25 it becomes `50`." in run(*command).stdout
    assert [(item["set"], item["default"]) for item in report(*command)["sets"]] == [(False, 5)]


def test_a_report_gives_the_default_that_an_unset_variable_had():
    write(".", {"hosts.ini": HOSTS})
    command = ("upgrade", "hosts.ini", "--from", "2.17", "--to", "2.18", "--only", "container-manager-default")
    assert "unset (docker) -> docker" in run(*command).stderr
    (row,) = report(*command)["steps"][0]["values"][0]["changes"]
    assert row == {"name": "container_manager", "before": "unset", "after": "docker", "default": "docker"}


def test_a_report_tells_a_text_from_the_boolean_that_replaces_it():
    write(".", {"hosts.ini": HOSTS, "group_vars/all.yml": 'drain_fallback_enabled: "true"\n'})
    assert '"true" -> true' in run("upgrade", "hosts.ini", "--from", "2.31", "--to", "2.32").stderr
