"""Real ansible-playbook, on the miniature role tree. A run takes seconds, so each test looks at several things."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from migrator.effective.cohort import Cohort
from tests.support import FIXTURES, HOSTS, commit_all, git, program, read, report, run, write

MINI = FIXTURES / "mini-kubespray"
CLUSTER = "inv/group_vars/k8s_cluster.yml"
KUBELET_TEMPLATE = "roles/kubernetes/node/templates/kubelet-config.v1beta1.yaml.j2"
WIRED = """\
kubelet_status_report_frequency: 5m
kubelet_config_extra_args:
  nodeStatusReportFrequency: "{{ kubelet_status_report_frequency }}"
"""


@pytest.fixture(autouse=True)
def ansible_playbook(monkeypatch):
    """The tests' own Ansible, whatever else is on PATH."""
    path = program("ansible-playbook")
    monkeypatch.setenv("PATH", os.path.dirname(path) + os.pathsep + os.environ["PATH"])
    return path


def verify(*arguments, checkout=MINI, code=0):
    return report("verify", *arguments, "--kubespray", checkout, code=code)


def set_of(entry, host):
    return next(item for item in entry["sets"] if host in item["hosts"])


def checks(entry, host):
    return {check["name"]: (check["verdict"], check["rendered"]) for check in set_of(entry, host)["checks"]}


def checkout_of(version):
    shutil.copytree(MINI, "kubespray")
    return write("kubespray", {"galaxy.yml": f"version: {version}\n"})


def encrypt(*arguments):
    command = [program("ansible-vault"), *arguments, "--vault-password-file", "password"]
    environment = {**os.environ, "LC_ALL": "C.UTF-8"}
    return subprocess.run(command, check=True, capture_output=True, text=True, input="", env=environment).stdout


def test_tuning_arrives_and_is_the_only_difference_from_a_revision():
    shutil.copytree(FIXTURES / "prod", "inv")
    commit_all()
    run("tune", "inv", "--concurrent", "cron-job=20", "--write")
    hosts = Path("inv/hosts.ini")
    hosts.write_text(hosts.read_text().replace("worker-[01:12]", "worker-[02:13]"))
    before = read("."), git("status", "--porcelain")

    entry = verify("inv", "--against", "HEAD")

    assert entry["agrees"]
    assert [item["rendered_for"] for item in entry["sets"]] == ["cp-1", "worker-02", "worker-13", "gpu-1", "gpu-2"]
    assert checks(entry, "cp-3")["concurrent-cron-job-syncs"] == ("agrees", "20")
    assert checks(entry, "gpu-1")["imageGCHighThresholdPercent"] == ("agrees", 95)
    assert checks(entry, "gpu-1")["kubelet_max_pods"] == ("agrees", 180)
    assert set_of(entry, "cp-1")["templates"][1] == "kubeadm-config.v1beta4.yaml.j2"
    assert set_of(entry, "gpu-1")["differences"] == [
        {"setting": "kubelet.nodeStatusReportFrequency", "before": None, "after": "5m"}
    ]
    assert set_of(entry, "worker-13")["differences"] is None
    assert entry["removed_hosts"] == ["worker-01"]
    assert (read("."), git("status", "--porcelain")) == before


def test_an_upgrade_is_compared_with_the_earlier_checkout():
    write(".", {"inv/hosts.ini": "[kube_control_plane]\ncp1\n", CLUSTER: "kubelet_max_pods: 50\n"})
    commit_all()
    entry = verify("inv", "--against", "HEAD", "--against-kubespray", checkout_of("2.26.0"))
    # 2.26 does not build k8s_cluster, so it gave this host no kubelet file.
    assert {"setting": "kubelet.maxPods", "before": None, "after": 50} in set_of(entry, "cp1")["differences"]


def test_a_secret_of_a_host_that_is_not_shown_is_masked_too():
    checkout = checkout_of("2.31.0")
    with (checkout / "roles/kubernetes/control-plane/templates/kubeadm-config.v1beta4.yaml.j2").open("a") as file:
        file.write("etcd: https://{{ hostvars.db1.ip }}:2379\n")
    write(".", {"password": "open sesame\n", "inv/hosts.ini": HOSTS + "[etcd]\ndb1\n"})
    write(".", {"inv/host_vars/db1.yml": encrypt("encrypt_string", "198.51.100.7", "--name", "ip")})
    entry = verify("inv", "--vault-password-file", "password", checkout=checkout)
    assert set_of(entry, "cp1")["settings"]["kubeadm.ClusterConfiguration.etcd"] == "********"


def test_secrets_that_only_their_shape_gives_away_are_masked():
    text = """\
env: [{name: DB_PASSWORD, value: coral-lynx}]
kubelet_config_extra_args: {providerID: "{{ env[0].value | upper }}", staticPodURL: "https://a.example/?sig=coral-lynx"}
kube_kubeadm_controller_extra_args: {master: "me:coral-lynx@a.example:443"}
"""
    write(".", {"inv/hosts.ini": HOSTS, CLUSTER: text})
    shown = run("verify", "inv", "--kubespray", MINI, "--full").stdout
    assert all(name in shown for name in ("providerID", "staticPodURL", "master"))
    assert "coral-lynx" not in shown.lower()


def test_a_template_may_read_facts_by_their_short_names():
    checkout = checkout_of("2.32.0")
    with (checkout / KUBELET_TEMPLATE).open("a") as file:
        file.write("providerID: {{ ansible_facts['os_family'] }}/{{ ansible_facts['hostname'] }}\n")
    write(".", {"inv/hosts.ini": HOSTS, "inv/host_vars/w1.yml": "ansible_os_family: RedHat\n"})
    entry = verify("inv", checkout=checkout)
    assert [set_of(entry, host)["settings"]["kubelet.providerID"] for host in ("cp1", "w1")] == [
        "Debian/cp1",
        "RedHat/w1",
    ]


def test_settings_that_do_not_arrive_are_problems():
    files = {
        "inv/hosts.ini": HOSTS,
        CLUSTER: WIRED
        + "kube_controller_api_qps: 50\nkube_kubeadm_controller_extra_args: {node-monitor-period: 10s}\n",
        "inv/host_vars/w1.yml": (
            "containerd_use_systemd_cgroup: false\n"
            "kubelet_config_extra_args: {maxParallelImagePulls: 5, cgroupRoot: /pods}\n"
        ),
    }
    write(".", files)
    result = run("verify", "inv", "--kubespray", MINI, "--full", code=1)
    text = " ".join(result.stdout.split())
    assert "kubelet nodeStatusReportFrequency 5m agrees" in text
    assert "kubelet nodeStatusReportFrequency unset DOES NOT ARRIVE: expected 5m" in text
    assert "controller manager kube-api-qps unset DOES NOT ARRIVE: expected 50" in text
    assert "controller manager node-monitor-period 5s DISAGREES: expected 10s" in text
    assert "kubelet maxParallelImagePulls 1 DISAGREES: expected 5" in text
    assert "kubelet cgroupRoot / DISAGREES: expected /pods" in text
    assert "kubelet.cgroupDriver: cgroupfs" in text
    assert "5 problems" in text
    assert "lookups run on this machine" in result.stderr


def test_a_fault_in_our_resolver_is_caught(monkeypatch):
    higher = "kubelet_max_pods: 2\nkubelet_config_extra_args: {a: 2, b: 2}\n"
    lower = "kubelet_max_pods: 1\nkubelet_config_extra_args: {a: 1, c: 1}\n"
    write(".", {"inv/hosts.ini": HOSTS, CLUSTER: higher, "inv/group_vars/all.yml": lower})
    honest = Cohort.definitions
    monkeypatch.setattr(Cohort, "definitions", lambda cohort, name: honest(cohort, name)[::-1])
    found = checks(verify("inv", code=1), "w1")
    assert {name for name, (verdict, _) in found.items() if verdict == "disagrees"} == {
        "a",
        "b",
        "c",
        "kubelet_max_pods",
    }


def test_nothing_in_the_inventory_or_the_settings_makes_a_connection(monkeypatch, tmp_path):
    trap = write("bin", dict.fromkeys(("ssh", "sudo", "python-of-the-host"), f"#!/bin/sh\ntouch {tmp_path}/sprung\n"))
    settings = {
        "ansible_connection": "ssh",
        "ansible_host": "node.invalid",
        "ansible_ssh_executable": str(tmp_path / "bin/ssh"),
        "ansible_become": True,
        "ansible_become_exe": str(tmp_path / "bin/sudo"),
        "ansible_become_password": f"{{{{ lookup('pipe', 'touch {tmp_path}/sprung') }}}}",
        "ansible_python_interpreter": str(tmp_path / "bin/python-of-the-host"),
        "kubeadm_certificate_key": f"{{{{ lookup('password', '{tmp_path}/sprung') }}}}",
    }
    files = {
        "inv/hosts": HOSTS,
        "inv/script": f"#!/bin/sh\ntouch {tmp_path}/sprung\n",
        "inv/group_vars/all.yml": json.dumps(settings),
        "inv/host_vars/w1.yml": "ansible_connection: ansible.netcommon.network_cli\n",
        "extra.yml": "ansible_connection: ssh\nansible_become: true\n",
        "ansible.cfg": "[defaults]\nlog_path = sprung\nstrategy = absent\nstdout_callback = absent\nno_log = true\n",
    }
    write(".", files)
    for path in (*trap.iterdir(), Path("inv/script")):
        path.chmod(0o755)
    monkeypatch.setenv("ANSIBLE_LOG_PATH", str(tmp_path / "sprung"))
    entry = verify("-i", "inv", "-e", "@extra.yml")
    assert set_of(entry, "w1")["settings"]["kubelet.maxPods"] == 110
    assert "inv/script" in entry["notes"][0]
    assert not Path("sprung").exists()


def test_release_2_31_builds_k8s_cluster_in_one_pass():
    hosts = "[kube_control_plane]\ncp1\n[kube_node]\nw1\n[gpu]\nw1\n[kube-node]\nold1\n"
    write(
        ".",
        {"inv/hosts.ini": hosts, CLUSTER: "kubelet_max_pods: 2\n", "inv/group_vars/gpu.yml": "kubelet_max_pods: 1\n"},
    )
    entry = verify("inv", code=1)
    assert checks(entry, "w1") == {"kubelet_max_pods": ("agrees", 2)}
    assert checks(entry, "old1") == {"in k8s_cluster": ("does-not-arrive", False)}


def test_release_2_26_has_old_groups_a_second_mapping_and_the_older_kubeadm_file():
    checkout = checkout_of("2.26.0")
    with (checkout / KUBELET_TEMPLATE).open("a") as file:
        file.write("{{ kubelet_node_config_extra_args | to_nice_yaml if 'kube_node' in group_names else '' }}\n")
    files = {
        "inv/hosts.ini": "[kube-master]\ncp1\n[kube-node]\nw1\n[k8s-cluster:children]\nkube-master\nkube-node\n",
        CLUSTER: WIRED + "kube_version: 1.30.4\nkubelet_node_config_extra_args: {nodeStatusReportFrequency: 1m}\n",
        "inv/group_vars/kube_control_plane.yml": "kube_kubeadm_controller_extra_args: {kube_api_qps: 50}\n",
    }
    write(".", files)
    entry = verify("inv", checkout=checkout, code=1)
    assert set_of(entry, "cp1")["templates"][1] == "kubeadm-config.v1beta3.yaml.j2"
    assert checks(entry, "cp1")["kube-api-qps"] == ("agrees", "50")
    assert checks(entry, "cp1")["nodeStatusReportFrequency"] == ("agrees", "5m")
    assert checks(entry, "w1")["nodeStatusReportFrequency"] == ("does-not-arrive", "1m")


def test_merging_extra_vars_playbook_vars_lookups_and_odd_host_names(monkeypatch):
    checkout = write(checkout_of("2.31.0"), {"group_vars/all.yml": "cluster_name: beside.the.playbook\n"})
    monkeypatch.setenv("RATE", "7")
    files = {
        "ansible.cfg": "[defaults]\nhash_behaviour = merge\n",
        "inv/hosts.yml": "kube_control_plane: {hosts: {cp1: }}\nkube_node: {hosts: {'2001:db8::1': , 'w+1': }}\n",
        "inv/group_vars/all.yml": "kubelet_config_extra_args: {registryPullQPS: \"{{ lookup('env', 'RATE') }}\"}\n",
        "inv/host_vars/w+1.yml": "kubelet_max_pods: 3\n",
        CLUSTER: WIRED,
        "extra.yml": "kubelet_status_report_frequency: 9m\n",
    }
    write(".", files)
    entry = verify("inv", "-e", "@extra.yml", checkout=checkout)
    found = checks(entry, "2001:db8::1")
    assert found["registryPullQPS"] == ("ansible-only", "7")
    assert found["nodeStatusReportFrequency"] == ("agrees", "9m")
    assert found["cluster_name"] == ("agrees", "beside.the.playbook")
    assert checks(entry, "w+1")["kubelet_max_pods"] == ("agrees", 3)


def test_secrets_are_used_but_never_shown():
    write(".", {"password": "open sesame\n", "inv/group_vars/all.yml": "kubelet_max_pods: 4711\nhidden: lilac-otter\n"})
    encrypt("encrypt", "inv/group_vars/all.yml")
    inline = encrypt("encrypt_string", "amber-heron", "--name", "cluster_name")
    mappings = """
kubelet_config_extra_args: {providerID: "{{ hidden | upper | reverse }}", registryBurst: 12}
kube_kubeadm_apiserver_extra_args: {oidc-client-secret: coral-lynx}
"""
    write(".", {"inv/hosts.ini": HOSTS, CLUSTER: inline + mappings})
    reading, writing = os.pipe()
    with open(writing, "w") as pipe:
        pipe.write("open sesame\n")
    write(".", {"other": "of another vault\n"})
    passwords = ("--vault-password-file", "other", "--vault-password-file", f"/dev/fd/{reading}")
    result = run("verify", "inv", "--kubespray", MINI, *passwords, "--format", "json")
    os.close(reading)
    entry = json.loads(result.stdout)["inventories"][0]
    for secret in ("4711", "lilac", "RETTO", "amber-heron", "coral-lynx"):
        assert secret not in result.stdout + result.stderr
    assert checks(entry, "cp1")["kubelet_max_pods"] == ("agrees", "********")
    assert checks(entry, "cp1")["registryBurst"] == ("agrees", 12)
    assert "--vault-password-file" in run("verify", "inv", "--kubespray", MINI, code=2).stderr


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("{{ ansible_processor_vcpus * 10 }}", "`ansible_processor_vcpus` is undefined"),
        ("{{ admin_password | from_json(admin_password) }}", "withheld"),
        ("{{ 1 | example.absent.double }}", "lacks the plugin `example.absent.double`"),
    ],
)
def test_a_template_that_cannot_be_rendered(value, words):
    write(".", {"inv/hosts.ini": HOSTS, CLUSTER: f'admin_password: coral-lynx\nkubelet_max_pods: "{value}"\n'})
    result = run("verify", "inv", "--kubespray", MINI, code=3)
    assert "cannot render the kubelet template for cp1" in result.stderr
    assert words in result.stderr
    assert "coral-lynx" not in result.stderr


def test_a_rendered_file_that_is_no_yaml_is_a_problem():
    write(".", {"inv/hosts.ini": HOSTS, "inv/host_vars/w1.yml": "kubelet_max_pods: 'a: b'\n"})
    assert set_of(verify("inv", code=1), "w1")["faults"] == [
        "The rendered kubelet file is not valid YAML, at its line 5."
    ]


def test_the_operators_ansible_comes_first_and_its_words_are_shown_where_nothing_is_secret(monkeypatch, tmp_path):
    write(".", {"inv/hosts.ini": HOSTS, "bin/ansible-playbook": "#!/bin/sh\necho out of order >&2\nexit 1\n"})
    Path("bin/ansible-playbook").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    assert "bin/ansible-playbook failed: out of order" in run("verify", "inv", "--kubespray", MINI, code=3).stderr


def test_without_ansible_it_says_what_to_install(monkeypatch, tmp_path):
    write(".", {"inv/hosts.ini": HOSTS})
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.executable", str(tmp_path / "python"))
    assert "pip install -r" in run("verify", "inv", "--kubespray", MINI, code=2).stderr


def test_bad_usage():
    write(".", {"inv/hosts.ini": HOSTS, "vars/group_vars/k8s_cluster.yml": "kube_version: 1.34.1\n"})

    def refusal(*arguments):
        return run("verify", *arguments, code=2).stderr

    assert "needs --kubespray" in refusal("inv")
    assert "is no Kubespray checkout" in refusal("inv", "--kubespray", "inv")
    assert "with --release" in refusal("inv", "--kubespray", checkout_of("2.99.0"))
    assert "no static hosts" in refusal("vars", "--kubespray", MINI)
    assert "needs a git repository" in refusal("inv", "--kubespray", MINI, "--against", "HEAD")
    commit_all()
    assert "is no revision" in refusal("inv", "--kubespray", MINI, "--against", "nowhere")
    write(".", {"new/hosts.ini": HOSTS})
    assert "does not exist at HEAD" in refusal("new", "--kubespray", MINI, "--against", "HEAD")
