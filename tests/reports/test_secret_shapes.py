"""A secret that only its shape gives away stays out of everything that is printed for people."""

import pytest

from tests.delivery.inventories import add_hook
from tests.support import HOSTS, commit_all, git, run, write

VARIABLES = """\
kube_version: v1.31.4
kubeadm_download_url: "https://store.example.org/{{ kube_version }}/kubeadm?sv=2022&sig=hunter2"
kubectl_download_url: "https://me:hunter2/x@mirror.example.org/{{ kube_version }}/kubectl"
http_proxy: me:hunter2@proxy.example.org:3128
helm_version: v3.16.4
extra_env:
  - name: MIRROR_PASSWORD
    value: hunter2-{{ kube_version }}
alerts: https://hooks.slack.com/services/T0/B0/hunter2?text={{ kube_version }}
fetch: [get, --password, hunter2, "{{ kube_version }}"]
"""
UPGRADE = ("upgrade", "--from", "2.27", "--to", "2.28", "--verbose")


@pytest.fixture(autouse=True)
def inventory(workplace):
    commit_all(write(".", {"hosts.ini": HOSTS, "group_vars/k8s_cluster.yml": VARIABLES}))


@pytest.mark.parametrize("form", ["json", "markdown", "html"])
def test_reports(form):
    result = run(*UPGRADE, "--format", form)
    assert "store.example.org" in result.stdout
    assert "hunter2" not in result.stdout + result.stderr


def test_the_summary_and_the_commit_message():
    said = run(*UPGRADE, "--commit").stderr + git("log")
    assert "kubeadm_download_url" in said
    assert "hunter2" not in said


@pytest.mark.parametrize("form", ["text", "json"])
@pytest.mark.parametrize("name", ["kubeadm_download_url", "http_proxy", "extra_env", "alerts", "fetch"])
def test_explain(name, form):
    shown = run("explain", name, "--format", form).stdout
    assert "********" in shown
    assert "hunter2" not in shown


def test_what_a_hook_says():
    add_hook("pre-commit", "echo cannot reach https://me:hunter2@lint.example.org >&2; exit 1")
    assert "cannot reach https://********@lint.example.org" in run(*UPGRADE, "--commit", code=3).stderr
