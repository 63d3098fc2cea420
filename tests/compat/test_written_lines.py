"""The present code takes the lines that a released version wrote into an inventory for its own."""

import re
import shutil
from typing import NamedTuple

import pytest

from tests.compat.versions import PRESENT
from tests.support import HOSTS, read, write
from tests.support.ansible import host_vars

pytestmark = pytest.mark.compat

TO = "2.31"
TUNING = ("--cronjobs", "3000", "--status-report-frequency", "4m")
UNSIZED_JOB_WORKERS = re.compile(r"(kube_controller_concurrent_job_syncs(?:: |=))5\b")


class Case(NamedTuple):
    start: str | dict
    """The name of a fixture, or files."""
    release: str
    written: str
    """Shows that the released version wrote the form that the case is about."""


JINJA_MAPPINGS = """\
site_kubelet_settings:
  serializeImagePulls: false
site_controller_flags:
  terminated-pod-gc-threshold: "500"
kubelet_config_extra_args: "{{ site_kubelet_settings }}"
kube_kubeadm_controller_extra_args: "{{ site_controller_flags }}"
"""
INI_VARIABLES = """
[k8s_cluster:vars]
helm_version=v3.16.4
kubelet_config_extra_args={"serializeImagePulls": False}
"""
MIRROR_URLS = """\
helm_version: v3.16.4
helm_download_url: "https://mirror.example.org/helm-{{ helm_version }}-linux-{{ image_arch }}.tar.gz"
kubectl_download_url: "https://mirror.example.org/{{ kube_version }}/kubectl"
kubeadm_download_url: "{{ 'https://mirror.example.org/' ~ kube_version ~ '/kubeadm' }}"
kubelet_download_url: "https://mirror.example.org/{{ kube_version[1:] }}/kubelet"
site_calico_release: v3.29.1
calico_version: "{{ site_calico_release }}"
"""
CASES = {
    "prod": Case("prod", "2.30", 'nodeStatusReportFrequency: "{{ kubelet_status_report_frequency }}"'),
    "legacy": Case("legacy", "2.24", "kube_memory_reserved: 4Gi"),
    "jinja": Case({"hosts.ini": HOSTS, "group_vars/k8s_cluster.yml": JINJA_MAPPINGS}, "2.30", "| combine("),
    "ini": Case({"hosts.ini": HOSTS + INI_VARIABLES}, "2.27", 'False, "nodeStatusReportFrequency"'),
    "urls": Case({"hosts.ini": HOSTS, "group_vars/all.yml": MIRROR_URLS}, "2.27", "/v{{ kube_version }}/"),
}


def upgrade(case):
    return "upgrade", "cluster", "--from", case.release, "--to", TO


@pytest.fixture(params=CASES)
def case(request, released):
    """Leaves the folder `cluster` as the released version upgraded and tuned it, and `original` as it was."""
    case = CASES[request.param]
    if isinstance(case.start, str):
        shutil.copytree(released.fixtures / case.start, "cluster")
    else:
        write("cluster", case.start)
    shutil.copytree("cluster", "original")
    released.run(*upgrade(case), "--tune", *TUNING, "--write")
    assert case.written in "".join(read("cluster").values())
    return case


def complaints(version, *arguments):
    (entry,) = version.json(*arguments, code=None)["inventories"]
    return {(item["rule"], item["level"], item["file"]) for item in entry["findings"] if item["level"] != "info"}


def values_by_host():
    hosts_file = next(name for name in read("cluster") if name.startswith("hosts."))
    return host_vars(f"cluster/{hosts_file}", TO)


def test_nothing_is_left_to_edit(case):
    before = read("cluster")
    PRESENT.run(*upgrade(case), "--write")
    PRESENT.run("tune", "cluster", "--release", TO, "--write")
    assert read("cluster") == before

    # 0.1.0 left the job workers out of the sizing.
    PRESENT.run("tune", "cluster", "--release", TO, *TUNING, "--write")
    assert read("cluster") == {name: UNSIZED_JOB_WORKERS.sub(r"\g<1>60", text) for name, text in before.items()}


def test_nothing_new_is_complained_of(released, case):
    """Except what a newer check finds in the user's own lines."""
    own = {rule for rule, _, _ in complaints(PRESENT, "upgrade", "original", "--from", case.release, "--to", TO)}
    # Only the last step: what was written for one release, such as the list of patches, does not suit earlier ones.
    last_step = ("upgrade", "cluster", "--from", "2.30", "--to", TO)
    for command in (("check", "cluster", "--release", TO), ("tune", "cluster", "--release", TO), last_step):
        new = complaints(PRESENT, *command) - complaints(released, *command)
        assert {complaint for complaint in new if complaint[0] not in own} == set(), command[0]


def test_tuning_again_changes_the_variables_and_keeps_their_wiring(case):
    wanted = {"kubelet_status_report_frequency": "2m", "kube_controller_concurrent_cron_job_syncs": 33}
    before = values_by_host()
    assert wanted.keys() <= {name for variables in before.values() for name in variables}

    options = "--status-report-frequency", "2m", "--concurrent", "cron-job=33"
    PRESENT.run("tune", "cluster", "--release", TO, *options, "--write")

    for host, variables in values_by_host().items():
        assert variables == {name: wanted.get(name, value) for name, value in before[host].items()}
