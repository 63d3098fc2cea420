import subprocess

import pytest
import yaml

from tests.support import findings, program, report, write
from tests.support.inventories import CLUSTER_VARS, MIXED_HOSTS, check, encrypted, inventory, upgrade

REQUIRED, SUM = "action-required", "ab" * 32
KUBERNETES_SUMS = "".join(f"{name}_binary_checksum: sha256:{SUM}\n" for name in ("kubeadm", "kubectl", "kubelet"))
FOR_1_29 = (
    "kube_version: v1.29.1\ncrictl_version: v1.28.0\ncrio_version: v1.28.1\netcd_version: v3.5.10\n"
    "snapshot_controller_image_tag: v4.2.1\n"
)
OWN_CALICO = f"calico_version: v3.99.0\ncalicoctl_binary_checksums: {{amd64: {{v3.99.0: {SUM}}}}}\n"
OWN_RUNC = f"runc_checksums: {{amd64: {{v1.0.99: {SUM}}}}}\n"


def pins(release, *options):
    return findings(check(*options, release=release), "version-pin")


def assert_verdict(found, level, words):
    assert [item["level"] for item in found] == [level] * bool(level)
    assert all(words in item["message"] for item in found), found


@pytest.mark.parametrize(
    ("release", "text", "level", "words"),
    [
        ("2.27", "kube_version: v1.31.9", "info", "only a later patch release of Kubespray 2.27 has a checksum"),
        ("2.27", "kube_version: v1.30.9", "warning", "only a later patch release of Kubespray 2.27 has a checksum"),
        ("2.27.0", "kube_version: v1.30.9", REQUIRED, "The first tag without this problem is 2.27.1."),
        ("2.27.1", "kube_version: v1.30.9", None, ""),
        ("2.27.7", "kube_version: v1.30.9", None, ""),
        ("2.27", "kube_version: v1.30.99", "warning", "newer than the checksums in any tag"),
        ("2.27.1", "kube_version: v1.30.99", REQUIRED, "for which Kubespray 2.27 has no checksum"),
        ("2.27.7", "kube_version: v1.30.99", "warning", "newer than the checksums in any tag"),
        ("2.27", "kube_version: v1.32.0", REQUIRED, "no checksum"),
        ("2.27.7", "kube_version: v1.32.0", "warning", "newer than"),
        ("2.27.7", "containerd_version: 1.2.0", REQUIRED, "no checksum"),
        ("2.32.0", "containerd_version: 9.0.0", "warning", "newer than"),
        ("2.15.0", "calico_version: v3.16.5", None, ""),
        ("2.15.1", "calico_version: v3.16.5", REQUIRED, "The last tag without this problem is 2.15.0."),
    ],
)
def test_the_exact_tag_decides(release, text, level, words):
    inventory(text)
    assert_verdict(pins(release), level, words)


@pytest.mark.parametrize(
    ("release", "text", "level", "words"),
    [
        ("2.24", "kube_version: v1.29.1", REQUIRED, "no entry in `crictl_supported_versions`, `crio_supported"),
        ("2.24", "kube_version: v1.29.1", REQUIRED, "set it to v1.28.6, the newest that it installs"),
        ("2.24", "kube_version: v1.29.5", REQUIRED, "no entry in"),
        ("2.24", FOR_1_29, None, ""),
        ("2.24", FOR_1_29.replace("etcd_version", "ours"), REQUIRED, "Or set `etcd_version`."),
        ("2.31", "helm_version: 3.1.0", REQUIRED, "even when the component is not used"),
        ("2.31", "etcd_version: 3.4.0", REQUIRED, "no checksum"),
        ("2.31", "etcd_version: 3.4.0\netcd_deployment_type: kubeadm", None, ""),
        ("2.31", "etcd_version: 3.4.0\netcd_deployment_type: \"{{ lookup('env', 'E') }}\"", "warning", "no checksum"),
        ("2.27", "yq_version: v4.1.0\nargocd_enabled: true", None, ""),
        ("2.31", "kube_version: 1.34.3\nscheduler_plugins_enabled: true", None, ""),
        ("2.31", "helm_version: 3.1.0\ndownloads: {}", None, ""),
        ("2.31", "helm_version: 3.1.0\nhelm_enabled: true\ndownloads: {}", "warning", "no checksum"),
        ("2.25.0", "youki_version: 0.3.1\nyouki_enabled: true", REQUIRED, "no checksum"),
        ("2.25.0", "youki_version: 0.3.1", None, ""),
    ],
)
def test_a_version_needs_every_entry_that_the_play_reads(release, text, level, words):
    inventory(text)
    assert_verdict(pins(release), level, words)


@pytest.mark.parametrize(
    ("release", "text", "level", "words"),
    [
        ("2.30.0", "kube_version: 1.33.99\n" + KUBERNETES_SUMS, None, ""),
        ("2.30.0", "kube_version: 1.33.99\n" + KUBERNETES_SUMS.replace("kubectl", "our"), REQUIRED, "in `kubectl_bin"),
        ("2.31.0", "kube_version: 1.33.99\nignore_assert_errors: true\n" + KUBERNETES_SUMS, REQUIRED, "no checksum"),
        ("2.27", OWN_CALICO + f"calico_crds_archive_checksums: {{v3.99.0: {SUM}}}", None, ""),
        ("2.27", OWN_CALICO + f"calico_crds_archive_checksum: {SUM}", REQUIRED, "no checksum"),
        ("2.27", OWN_CALICO + f"calico_crds_archive_checksum: {SUM}\nignore_assert_errors: true", None, ""),
        ("2.27", OWN_CALICO + f"calico_crds_archive_checksum: {SUM}\nkube_network_plugin: flannel", None, ""),
        ("2.27", OWN_RUNC + "runc_version: v1.0.99", None, ""),
        ("2.27", OWN_RUNC.replace("amd64", "arm64") + "runc_version: v1.0.99", None, ""),
        ("2.27", OWN_RUNC + "runc_version: v1.0.99\nimage_arch: arm64", REQUIRED, "own `runc_checksums`"),
        ("2.27", OWN_RUNC + "runc_version: v1.1.14", REQUIRED, "own `runc_checksums`"),
        ("2.27", OWN_RUNC, REQUIRED, "`runc_checksums` replaces Kubespray's own table"),
        ("2.27", "runc_checksums: 7", REQUIRED, "replaces"),
        ("2.27", "runc_checksums: \"{{ lookup('file', 'x') | from_yaml }}\"", "info", "only known during the play"),
        ("2.28", OWN_RUNC.replace("v1", "1"), None, ""),
        ("2.28", OWN_RUNC.replace("v1", "1") + "runc_version: 1.0.99", REQUIRED, "no checksum"),
        ("2.30", "coredns_supported_versions: {'1.32': 1.11.3}", REQUIRED, "replaces"),
        ("2.27", "etcd_supported_versions: {v1.31: v3.5.99}", REQUIRED, "no checksum for the `etcd_version`"),
    ],
)
def test_the_inventory_s_own_checksums_and_tables(release, text, level, words):
    inventory(text)
    assert_verdict(pins(release), level, words)


@pytest.mark.parametrize(
    ("release", "text", "level", "words"),
    [
        ("2.27", "kube_version: 1.30.4", REQUIRED, "with a leading `v`"),
        ("2.27", "containerd_version: v1.7.22", REQUIRED, "without a leading `v`"),
        ("2.28", "containerd_version: v1.7.22", REQUIRED, "without a leading `v`"),
        ("2.28", "kube_version: v1.31.4", None, ""),
        ("2.27", "gvisor_version: '20240305'", REQUIRED, "as a number"),
        ("2.28", "crun_version: 1.17", REQUIRED, "in quotes"),
        ("2.31", "kube_version: 1.30", REQUIRED, "read as a number"),
        ("2.31", "helm_version: [3]", REQUIRED, "is pinned"),
        ("2.31", "kube_version:", REQUIRED, "is pinned"),
        ("2.31", "kube_version: \"{{ lookup('env', 'V') }}\"", "info", "only known during the play"),
        ("2.26", "kube_version: v1.27.0", REQUIRED, "needs Kubernetes 1.28.0 or later"),
        ("2.26", "kube_version: v1.27.0\nignore_assert_errors: true", REQUIRED, "1.28.0 or later"),
        ("2.26", "kube_version: v1.27.0\n" + KUBERNETES_SUMS, REQUIRED, "1.28.0 or later"),
        ("2.26", "kube_version: v1.27.0\nignore_assert_errors: true\n" + KUBERNETES_SUMS, REQUIRED, "no entry in"),
        ("2.26", "kube_version: v1.27.0\nkube_version_min_required: v1.27.0", REQUIRED, "no checksum"),
        ("2.26", "kube_version: v1.28.6\nkube_version_min_required: v1.29.0", REQUIRED, "1.29.0 or later"),
        ("2.31", "image_arch: arm64", None, ""),
        ("2.31", "host_architecture: x86_64", REQUIRED, "no checksum on `x86_64`"),
    ],
)
def test_forms_minimums_and_architectures(release, text, level, words):
    inventory(text)
    assert_verdict(pins(release), level, words)


@pytest.mark.parametrize(
    ("release", "text", "level", "words"),
    [
        ("2.31", "docker_version: '20.10'", None, ""),
        ("2.31", "docker_version: 26.1\ndocker_containerd_version: latest", None, ""),
        ("2.31", "docker_version: 20.10", REQUIRED, "in quotes"),
        ("2.31", "docker_version: '17.03'", REQUIRED, "knows no package on any distribution"),
        ("2.31", "docker_containerd_version: 1.6.99", "warning", "newer than the entries of `containerd_versioned"),
        ("2.31", "docker_cli_version: 26.1.4", REQUIRED, "no package"),
        ("2.24", "docker_containerd_version: 1.1.0", REQUIRED, "no package"),
        ("2.16", "containerd_version: 1.1.0", REQUIRED, "no package"),
    ],
)
def test_docker_s_packages(release, text, level, words):
    inventory(f"{text}\ncontainer_manager: docker\n")
    assert_verdict(pins(release), level, words)
    inventory(f"{text}\ncontainer_manager: crio\n")
    assert pins(release) == []


def test_extra_variables_outrank_the_tables_that_are_role_variables():
    inventory({CLUSTER_VARS: "runc_version: 1.0.99", "extra.yml": OWN_RUNC.replace("v1", "1")})
    assert pins("2.31", "-e", "@extra.yml") == []
    inventory("")
    assert pins("2.31", "-e", "@extra.yml") == []


def test_a_table_adds_to_kubespray_s_when_mappings_are_merged():
    inventory({CLUSTER_VARS: OWN_RUNC, "ansible.cfg": "[defaults]\nhash_behaviour = merge\n"})
    assert pins("2.27") == []


def test_a_checksum_must_reach_every_host_that_downloads():
    files = {"group_vars/all.yml": "---\nhelm_version: 3.1.0\n", CLUSTER_VARS: f"helm_archive_checksum: sha256:{SUM}"}
    inventory(files, MIXED_HOSTS + "[bastion]\nb1\n")
    [found] = pins("2.31")
    assert (found["file"], found["line"], found["hosts"]) == ("group_vars/all.yml", 2, ["e1"])


def test_secret_values_are_not_shown():
    text = "kube_version: v1.28.6\nkube_version_min_required: v1.77.0\nimage_arch: arch77\nhelm_version: v3.77.0"
    inventory({CLUSTER_VARS: encrypted(text), "password": "example"})
    found = pins("2.26.0", "--vault-password-file", "password")
    assert len(found) == 3
    assert not any("77" in item["message"] or "is 1.28.6" in item["message"] for item in found)


def test_an_upgrade_goes_by_the_tag_that_it_is_told():
    inventory("kube_version: v1.30.9\n")
    assert [item["level"] for item in findings(upgrade("2.26", "2.27.0"), "version-pin")] == [REQUIRED]
    assert findings(upgrade("2.26", "2.27.1"), "version-pin") == []


def fork(version, **changes):
    """A checkout whose only download is Helm, which is switched off."""
    defaults = {
        "kube_version": "1.37.1",
        "kube_version_min_required": "1.35.0",
        "image_arch": "amd64",
        "helm_version": "3.99.0",
        "helm_archive_checksums": {"amd64": {"3.99.0": SUM, "3.98.0": SUM, "3.97.0": 0}},
        "helm_archive_checksum": "{{ helm_archive_checksums[image_arch][helm_version] }}",
        "downloads": {"helm": {"enabled": False, "checksum": "{{ helm_archive_checksum }}"}},
    }
    task = {"debug": {"msg": "fetch"}, "loop": "{{ downloads | dict2items }}"}
    files = {
        "galaxy.yml": f"version: {version}\n",
        "cluster.yml": "- {hosts: w1, gather_facts: false, connection: local, roles: [kubespray_defaults]}\n",
        "roles/kubespray_defaults/defaults/main.yml": yaml.safe_dump(defaults | changes),
        "roles/kubespray_defaults/tasks/main.yml": yaml.safe_dump([task]),
    }
    write("fork", files)


def pins_with_fork(*options):
    return findings(report("check", "-i", "hosts.ini", "--kubespray", "fork", *options, code=None), "version-pin")


@pytest.mark.parametrize("version", ["2.27.1", "2.33.0"])
@pytest.mark.parametrize(
    "text",
    [
        "helm_version: 3.98.0",
        "helm_version: 3.97.0",
        "helm_version: 3.96.0",
        f"helm_version: 3.96.0\nhelm_archive_checksum: sha256:{SUM}",
        f"helm_archive_checksums: {{amd64: {{3.96.0: {SUM}}}}}",
    ],
)
def test_a_checkout_is_judged_as_ansible_runs_it(version, text):
    fork(version)
    inventory(text)
    command = [program("ansible-playbook"), "-i", "hosts.ini", "fork/cluster.yml"]
    played = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert played.returncode == 0 or "TASK [kubespray_defaults" in played.stdout
    assert [item["level"] for item in pins_with_fork()] == [REQUIRED] * bool(played.returncode)


def test_a_checkout_may_lack_what_a_tag_has():
    fork("2.27.0", kube_version_min_required="v1.29.0")
    inventory("kube_version: v1.30.9\nhelm_version: v3.16.4")
    assert_verdict(pins_with_fork(), REQUIRED, "your checkout of Kubespray 2.27 has no checksum")


@pytest.mark.parametrize("flaw", ["another release", "not YAML", "no tables"])
def test_a_checkout_that_is_no_evidence_is_passed_over(flaw):
    fork(
        "2.26.0" if flaw == "another release" else "2.27.1",
        **({"helm_archive_checksum": 1} if "tables" in flaw else {}),
    )
    write("fork", {"roles/other/vars/main.yml": "a: [" if flaw == "not YAML" else ""})
    inventory("helm_version: 3.98.0")
    assert_verdict(pins_with_fork("--release", "2.27"), REQUIRED, "no checksum")


def test_defaults_that_go_in_a_circle_decide_nothing():
    fork("2.27.1", helm_version="{{ helm_archive_checksums[helm_version] }}")
    inventory("runc_version: v0.0.1")
    assert pins_with_fork() == []


@pytest.mark.parametrize(
    ("release", "text", "words"),
    [
        ("2.31.0", "kube_version: 1.32.5", "For 2.31, set it to 1.33.11. Kubernetes itself"),
        ("2.31.0", "kube_version: 1.30.5", "set it to 1.33.11 once earlier releases have taken the cluster to 1.32."),
        ("2.27.0", "kube_version: v1.30.9", "set it to v1.31.4, or remove the pin"),
        ("2.28.1", "kube_version: 1.30", "set it to 1.30.14."),
        ("2.31.0", "kube_version: 1.36.0", "set it to 1.35.4, the newest that it installs, unless"),
        ("2.28.1", "crun_version: '1.0'", "set it to 1.9.2, or remove the pin"),
        ("2.31.0", "docker_version: '17.03'\ncontainer_manager: docker", 'set it to "18.09", or remove the pin'),
    ],
)
def test_the_action_names_the_nearest_version(release, text, words):
    inventory(text)
    [found] = pins(release)
    assert words in found["action"]


def test_without_bump_each_release_names_the_next_minor():
    inventory("kube_version: v1.28.6\n")
    actions = [item["action"] for item in findings(upgrade("2.26", "2.29"), "version-pin")]
    assert [action.split()[5].rstrip(".") for action in actions] == ["v1.29.12", "1.30.13", "1.31.13"]
