"""What a running cluster cannot safely change, and what only looks like it."""

import json
import re
import shutil

import pytest
import yaml

from migrator.catalog import history
from migrator.catalog.disruptive import hazards
from migrator.catalog.release import releases
from migrator.effective.comparison import pairs
from migrator.effective.disruptions import ASSUMED, UNCHECKED, disruptions, watched_names
from migrator.effective.estate import Estate
from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from tests.support import FIXTURES, HOSTS, ROOT, run, write

OTHER_MACHINES = HOSTS + "[etcd]\ne1\n[storage]\nnas\n"
CILIUM, FLANNEL = "kube_network_plugin: cilium\n", "kube_network_plugin: flannel\n"
DUAL, ENCRYPTED = "ipv6_stack: true\n", "kube_encrypt_secret_data: true\n"
DOCKER, CRIO = "container_manager: docker\n", "container_manager: crio\n"
LOOKUP = "\"{{ lookup('env', 'A') }}\""


def estate(path, release):
    project = Project(Selection(inventories=(str(path),), release=release))
    return Estate([read_site(project, project.candidates[0])])


def between(before, after):
    found = {}
    for pair in pairs(before, after, watched_names()):
        for disruption in disruptions(pair.old, pair.new):
            found.setdefault(disruption, set()).update(host for _, host in pair.hosts)
    return found


def judged(old, new, old_release="2.31.0", new_release=None):
    for folder, text in (("old", old), ("new", new)):
        write(folder, {"hosts.ini": OTHER_MACHINES, **({"group_vars/all.yml": text} if type(text) is str else text)})
    return between(estate("old/hosts.ini", old_release), estate("new/hosts.ini", new_release or old_release))


def causes(*arguments):
    return [(item.id, ".".join((item.variable, *item.key))) for item in judged(*arguments)]


# For each entry: the settings under which it matters, and a line that changes it.
EXAMPLES = {
    "kubernetes-downgrade": ("", "kube_version: 1.35.0"),
    "kubernetes-skipped-minor": ("", "kube_version: 1.37.0"),
    "cluster-name": ("", "cluster_name: prod"),
    "dns-domain": ("", "dns_domain: prod"),
    "kubelet-dns-domain": ("", "kubelet_config_extra_args: {clusterDomain: prod}"),
    "node-name": ("", 'kube_override_hostname: "{{ inventory_hostname }}.example.org"'),
    "network-plugin": ("", "kube_network_plugin: cilium"),
    "ipv4-stack": (DUAL, "ipv4_stack: false"),
    "ipv6-stack": ("", "ipv6_stack: true"),
    "service-range": ("", "kube_service_addresses: 10.96.0.0/18"),
    "service-range-ipv6": (DUAL, "kube_service_addresses_ipv6: fd00::/116"),
    "pod-range": ("", "kube_pods_subnet: 10.244.0.0/16"),
    "pod-range-ipv6": (DUAL, "kube_pods_subnet_ipv6: fd00::/112"),
    "node-prefix": (FLANNEL, "kube_network_node_prefix: 25"),
    "node-prefix-ipv6": (DUAL + "calico_ipam_host_local: true\n", "kube_network_node_prefix_ipv6: 122"),
    "calico-pool-range": ("", "calico_pool_cidr: 10.233.64.0/20"),
    "calico-pool-range-ipv6": (DUAL, "calico_pool_cidr_ipv6: fd00::/112"),
    "calico-block-size": ("", "calico_pool_blocksize: 24"),
    "calico-ipip": ("", "calico_ipip_mode: Always"),
    "calico-vxlan": ("", "calico_vxlan_mode: CrossSubnet"),
    "calico-vxlan-ipv6": (DUAL, "calico_vxlan_mode_ipv6: Never"),
    "calico-backend": ("", "calico_network_backend: bird"),
    "calico-datastore": ("", "calico_datastore: etcd"),
    "cilium-ipam": (CILIUM, "cilium_ipam_mode: kubernetes"),
    "cilium-pool-range": (CILIUM, "cilium_pool_cidr: 10.0.0.0/16"),
    "cilium-pool-range-ipv6": (CILIUM + DUAL, "cilium_pool_cidr_ipv6: fd00::/112"),
    "cilium-mask-size": (CILIUM, "kube_network_node_prefix: 25"),
    "cilium-mask-size-ipv6": (CILIUM + DUAL, "cilium_pool_mask_size_ipv6: 122"),
    "cilium-identities": (CILIUM, "cilium_identity_allocation_mode: kvstore"),
    "flannel-backend": (FLANNEL, "flannel_backend_type: host-gw"),
    "container-runtime": ("", "container_manager: crio"),
    "containerd-directory": ("", "containerd_storage_dir: /data"),
    "docker-directory": (DOCKER, "docker_daemon_graph: /data"),
    "crio-directory": (CRIO, "crio_root: /data"),
    "runtime-cgroup-driver": ("", "containerd_use_systemd_cgroup: false"),
    "kubelet-cgroup-driver": ("", "kubelet_cgroup_driver: cgroupfs"),
    "cpu-manager-policy": ("", "kubelet_cpu_manager_policy: static"),
    "memory-manager-policy": ("", "kubelet_custom_flags: [--memory-manager-policy=Static]"),
    "kubernetes-directory": ("", "kube_config_dir: /opt/kubernetes"),
    "certificate-directory": ("", "kube_cert_dir: /etc/kubernetes/pki"),
    "etcd-deployment": ("", "etcd_deployment_type: kubeadm"),
    "etcd-data-directory": ("", "etcd_data_dir: /data"),
    "etcd-events-directory": ("etcd_events_cluster_setup: true\n", "etcd_events_data_dir: /data"),
    "etcd-certificate-directory": ("", "etcd_config_dir: /etc/etcd"),
    "etcd-downgrade": ("", "etcd_version: 3.5.21"),
    "encryption-off": (ENCRYPTED, "kube_encrypt_secret_data: false"),
    "encryption-algorithm": (ENCRYPTED, "kube_encryption_algorithm: aescbc"),
    "encryption-resources": (ENCRYPTED, "kube_encryption_resources: [configmaps]"),
}


@pytest.mark.parametrize("hazard", hazards(), ids=lambda hazard: hazard.id)
def test_each_entry_marks_its_change_and_nothing_else(hazard):
    setting, line = EXAMPLES[hazard.id]
    changed = yaml.safe_dump((yaml.safe_load(setting) or {}) | yaml.safe_load(line))
    assert causes(setting, changed) == [(hazard.id, ".".join(re.findall(r"(\w+): ", line)))]
    assert f"| [{hazard.title}]({hazard.source}) |" in (ROOT / "docs/diff.md").read_text()
    assert re.search(r"/blob/(v[\d.]+|[0-9a-f]{40})/", hazard.source), "a page that moves cannot be confirmed"
    for place in hazard.all_places():
        assert any(history.is_read(place.variable, release) for release in releases()), place


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", "kube_network_plugin: calico\ncontainer_manager: containerd\nkube_network_node_prefix: '24'"),
        ("", 'dns_domain: "{{ cluster_name }}"\nkube_cert_dir: "{{ kube_config_dir }}/ssl"'),
        ("", "etcd_data_dir: /var/lib/etcd/\netcd_cert_dir: /etc/ssl/etcd/ssl\nipv6_stack: 'no'"),
        ("", 'kube_override_hostname: "{{ inventory_hostname }}"\nkubelet_cgroup_driver: systemd'),
        ("", {"host_vars/w1.yml": "kube_override_hostname: w1"}),
        ("", {"host_vars/nas.yml": "container_manager: docker\netcd_data_dir: /data"}),
        ("", {"host_vars/w1.yml": "etcd_data_dir: /data"}),
        ("", "kube_pods_subnet_ipv6: fd00::/112\ndocker_daemon_graph: /data\ncilium_ipam_mode: kubernetes"),
        ("", "kube_network_node_prefix: 25"),  # Calico's own allocator does not use it
        ("", ENCRYPTED + "kube_encryption_algorithm: aescbc"),
        (ENCRYPTED, ENCRYPTED + "kube_encryption_resources: [secrets, configmaps]"),
        (ENCRYPTED, ENCRYPTED + "kube_encryption_resources: ['*.*']"),
        (DUAL, DUAL + "kube_pods_subnet_ipv6: FD85:EE78:D8A6:8607::1:0/112"),
        (DUAL, DUAL + "calico_pool_blocksize_ipv6: 120"),  # a run keeps the live pool's
        (CILIUM, CILIUM + "calico_ipip_mode: Always\ncalico_datastore: etcd"),
        ("", "kubelet_config_extra_args: {clusterDomain: cluster.local}"),
        ("", "kube_kubeadm_apiserver_extra_args: {service-cluster-ip-range: 10.233.0.0/18}"),
        (DUAL, DUAL + "kube_kubeadm_apiserver_extra_args: {service-cluster-ip-range: '10.233.0.0/18,fd00::/116'}"),
        ("", f"kube_kubeadm_apiserver_extra_args: {{oidc-client-id: {LOOKUP}}}"),
        ("kube_network_plugin: cni", "kube_network_plugin: none"),
        ("kube_version: v1.33.8", "kube_version: 1.33.8"),
        ("kube_version: 1.33.8", "kube_version: 1.33.10"),
        ("kube_version: 1.33.8", "kube_version: 1.34.0"),
        ("etcd_version: 3.5.21", "etcd_version: 3.5.16"),
        ("cluster_name: prod", 'name_of_it: prod\ncluster_name: "{{ name_of_it }}"'),
        ("kubelet_cpu_manager_policy: static", "kubelet_config_extra_args: {cpuManagerPolicy: static}"),
        (f"cluster_name: {LOOKUP}", f"cluster_name: {LOOKUP.replace(' ', '')}\netcd_version: 3.6.5"),
        ("", f"kubelet_config_extra_args: {LOOKUP}\nkubelet_custom_flags: ['--node-ip={{{{ ansible_host }}}}']"),
        (
            f"kubelet_config_extra_args: {{cpuManagerPolicy: {LOOKUP}}}",
            f"kubelet_config_extra_args: {{cpuManagerPolicy: {LOOKUP}, maxPods: 9}}",
        ),
        (
            "kubelet_custom_flags: [--cpu-manager-policy=static]",
            "kubelet_custom_flags: [--cpu-manager-policy=static, '--node-ip={{ ansible_host }}']",
        ),
    ],
)
def test_no_false_alarm(old, new):
    assert causes(old, new) == []


def test_only_the_hosts_for_which_it_matters():
    assert list(judged("", "etcd_data_dir: /data").values()) == [{"cp1", "e1"}]
    assert list(judged("", "container_manager: crio").values()) == [{"cp1", "w1"}]


def test_the_cause_is_the_place_that_changed():
    entry = "kubelet_config_extra_args: {cpuManagerPolicy: static}"
    assert causes(entry, "") == [("cpu-manager-policy", "kubelet_config_extra_args.cpuManagerPolicy")]
    assert causes("calico_pool_cidr: 10.233.64.0/20", "") == [("calico-pool-range", "calico_pool_cidr")]
    text = 'kube_pods_subnet: "10.{{ site }}.0.0/16"\nsite: '
    assert causes(text + "1", text + "2") == [("pod-range", "kube_pods_subnet")]


def test_a_flag_that_takes_the_variables_place():
    flag = "kube_kubeadm_apiserver_extra_args: {service-cluster-ip-range: 10.96.0.0/18}"
    assert causes("", flag) == [("service-range", "kube_kubeadm_apiserver_extra_args.service-cluster-ip-range")]
    assert list(judged("", flag).values()) == [{"cp1"}]


def test_a_moved_pin_brings_its_defaults():
    assert causes("", "", "2.17.1", "2.18.1") == [
        ("container-runtime", "container_manager"),
        ("etcd-deployment", "etcd_deployment_type"),
    ]
    assert causes("", "", "2.29.0", "2.31.0") == [("kubernetes-skipped-minor", "kube_version")]
    assert causes("", "", "2.30.0", "2.29.0") == [("kubernetes-downgrade", "kube_version")]
    assert causes("", "", "2.29.0", "2.30.0") == []


def test_a_pin_without_a_patch_does_not_say_which_patch_of_kubernetes_runs():
    assert causes("", "kube_version: 1.32.0", "2.28") == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("cluster_name: prod", f"cluster_name: {LOOKUP}"),
        (f"cluster_name: {LOOKUP}", f"cluster_name: {LOOKUP.replace('A', 'B')}"),
        (f'a: {LOOKUP}\ncluster_name: "{{{{ a }}}}"', f'a: {LOOKUP.replace("A", "B")}\ncluster_name: "{{{{ a }}}}"'),
        ("", f"kubelet_config_extra_args: {{cpuManagerPolicy: {LOOKUP}}}"),
        (ENCRYPTED, f"kube_encrypt_secret_data: {LOOKUP}"),
    ],
)
def test_a_changed_expression_that_only_the_play_knows(old, new):
    [found] = judged(old, new)
    assert found.consequence.startswith(UNCHECKED)
    assert not found.is_certain


def test_an_assumed_release_is_said_where_its_default_decides():
    assert judged("", 'dns_domain: "{{ cluster_name }}"\ncluster_name: cluster.local', None) == {}
    assert [ASSUMED in item.consequence for item in judged("", DOCKER, None)] == [True]
    assert [ASSUMED in item.consequence for item in judged("", CILIUM, None)] == [False]


def upgraded(start, end):
    """The ids of what is marked, with the pin moved and with the pin left behind."""
    shutil.copytree("old", "new")
    hosts = next(path.name for path in sorted(write("old", {}).glob("hosts.*")))
    run("upgrade", "-i", f"new/{hosts}", "--from", start, "--to", end, "--write", code=None)
    before = estate(f"old/{hosts}", start)
    return [{item.id for item in between(before, estate(f"new/{hosts}", release))} for release in (end, start)]


@pytest.mark.parametrize(
    ("start", "end", "text"),
    [
        ("2.17", "2.18", ""),
        ("2.18", "2.19", ENCRYPTED),
        ("2.18", "2.19", "ipip: false\netcd_kubeadm_enabled: true\netcd_deployment_type: host\n"),
        ("2.18", "2.19", "ipip_mode: CrossSubnet\n"),
        ("2.19", "2.20", "kube_network_node_prefix: 25\nenable_dual_stack_networks: true\n"),
        ("2.21", "2.22", CILIUM),
        ("2.26", "2.27", "kubelet_node_config_extra_args: {cpuManagerPolicy: static}\n"),
        ("2.27", "2.28", "enable_dual_stack_networks: true\netcd_kubeadm_enabled: true\nkube_version: v1.31.4\n"),
    ],
)
def test_what_upgrade_writes_raises_no_alarm(start, end, text):
    write("old", {"hosts.ini": HOSTS, "group_vars/all.yml": text})
    assert upgraded(start, end) == [set(), set()]


CASES = [path.parent for path in sorted(FIXTURES.glob("cases/*/case.json")) if "from" in json.loads(path.read_text())]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_upgraded_cases_raise_no_alarm_but_for_real_ones(case):
    facts = json.loads((case / "case.json").read_text())
    shutil.copytree(case / "inventory", "old")
    moved, left_behind = upgraded(facts["from"], facts["to"])
    # `upgrade` cannot keep these: several releases at once skip a minor, and 2.28 drops Cilium's key-value store.
    assert moved <= {"kubernetes-skipped-minor", "cilium-identities"}
    assert left_behind == set()
