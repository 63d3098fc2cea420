"""What counts as a difference, and what does not."""

import re
import shlex

import pytest
import yaml

from tests.drift.stand_in import Api, Node, control_plane
from tests.support import report, run
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, KUBELET, encrypted, inventory
from tests.support.wrappers import CLUSTER, SCALE, importing

REPORT, UPDATE = "nodeStatusReportFrequency", "nodeStatusUpdateFrequency"
API_ARGS, WORKER_VARS = "kube_kubeadm_apiserver_extra_args", "host_vars/w1.yml"
MANAGER = "kube-controller-manager"


def drift(release="2.31", *options):
    entry = report("drift", "-i", "hosts.ini", *(["--release", release] if release else []), *options, code=None)
    entry["rows"] = {row["name"]: (row["expected"], row["actual"]) for row in entry["drift"]}
    entry["blanks"] = {name: row["reason"] for row in entry["unknown"] for name in row["names"] or [""]}
    return entry


@pytest.fixture
def kubelet(connect):
    def kubelet(variables, config, release="2.31", files=None, **fields):
        inventory({WORKER_VARS: yaml.safe_dump(variables), **(files or {})})
        connect(Api(control_plane("cp1", **fields), Node("w1", config=config, **fields)))
        return drift(release)

    return kubelet


@pytest.fixture
def pod(connect):
    def pod(variables, component, flags, release="2.31", version="v1.34.3"):
        inventory({"group_vars/kube_control_plane.yml": yaml.safe_dump(variables, sort_keys=False)})
        connect(
            Api(control_plane("cp1", pods={component: flags.split()}, version=version), Node("w1", version=version))
        )
        return drift(release)

    return pod


@pytest.mark.parametrize(
    ("field", "written", "shown", "other"),
    [
        (REPORT, "300s", "5m0s", "10s"),
        ("syncFrequency", "1.5m", "1m30s", "1m0s"),
        ("containerLogMaxSize", "2048Ki", "2Mi", "2M"),
        ("kubeReserved", {"cpu": "0.1"}, {"cpu": "100m", "memory": "1Gi"}, {"cpu": "1"}),
        ("evictionHard", {"nodefs.available": "10.0%"}, {"nodefs.available": "10%"}, {"nodefs.available": "10"}),
        ("readOnlyPort", 0, None, 10255),
        ("readOnlyPort", 10255, 10255, None),
        ("protectKernelDefaults", False, None, True),
        ("serializeImagePulls", False, False, True),
        ("maxPods", 0, 110, 250),
        ("eventRecordQPS", 50, 50, 0),
        ("registryPullQPS", 0, 0, 5),
        ("reservedSystemCPUs", "0", "0", None),
        (REPORT, "0s", "10s", "5m0s"),
        ("featureGates", {"GracefulNodeShutdown": False}, {"GracefulNodeShutdown": False, "Other": True}, None),
        ("featureGates", {"GracefulNodeShutdown": True}, None, {"GracefulNodeShutdown": False}),
        ("allowedUnsafeSysctls", ["net.*"], ["net.*"], ["net.*", "kernel.msg*"]),
        ("registerWithTaints", [{"key": "a", "value": ""}], [{"key": "a"}], [{"key": "b"}]),
    ],
)
def test_fields_compare_by_meaning(kubelet, field, written, shown, other):
    variables = {"kubelet_event_record_qps": written} if field == "eventRecordQPS" else {KUBELET: {field: written}}
    entry = kubelet(variables, {field: shown})
    assert (entry["drift"], entry["unknown"], entry["limit"]) == ([], [], "")
    assert [name.partition(".")[0] for name in kubelet(variables, {field: other})["rows"]] == [field]


@pytest.mark.parametrize(
    ("release", "variables", "expected"),
    [
        ("2.31", {"kubelet_max_pods": 180}, {"maxPods": 180}),
        ("2.31", {"kubelet_max_pods": 180, KUBELET: {"maxPods": 200}}, {"maxPods": 200}),
        ("2.31", {KUBELET: {"maxPods": 200}, "kubelet_custom_flags": ["--max-pods 90"]}, {"maxPods": "90"}),
        ("2.26", {KUBELET: {"maxPods": 200}, "kubelet_node_config_extra_args": {"maxPods": 50}}, {"maxPods": 50}),
        ("2.27", {KUBELET: {"maxPods": 200}, "kubelet_node_config_extra_args": {"maxPods": 50}}, {"maxPods": 200}),
        ("2.31", {KUBELET: {"maxParallelImagePulls": 5}}, {"maxParallelImagePulls": 1}),
        ("2.25", {KUBELET: {"maxParallelImagePulls": 5}}, {"maxParallelImagePulls": 5}),
        ("2.25", {"kube_cpu_reserved": "200m"}, {}),
        ("2.31", {"kube_cpu_reserved": "200m"}, {"kubeReserved.cpu": "200m"}),
        ("2.31", {"kube_cpu_reserved": 1, KUBELET: {"kubeReserved": {"pid": "9"}}}, {"kubeReserved.pid": "9"}),
        ("2.31", {"kube_cpu_reserved": 1, KUBELET: {"reservedSystemCPUs": "1"}}, {"reservedSystemCPUs": "1"}),
        ("2.31", {"kubelet_rotate_server_certificates": "yes"}, {"serverTLSBootstrap": "yes"}),
        ("2.31", {"kubelet_rotate_server_certificates": "no"}, {}),
        ("2.31", {"kubelet_enforce_node_allocatable": "pods, x"}, {"enforceNodeAllocatable": ["pods", "x"]}),
        ("2.31", {"kube_feature_gates": ["MemoryQoS=True"]}, {"featureGates.MemoryQoS": "True"}),
        (
            "2.31",
            {KUBELET: {"featureGates": {"GracefulNodeShutdown": False}}, "kubelet_feature_gates": ["MemoryQoS=true"]},
            {"featureGates.MemoryQoS": "true"},
        ),
        (
            "2.31",
            {"kubelet_custom_flags": ["--eviction-hard=memory.available<1Gi", "--node-labels=a=b", "--event-qps=7"]},
            {"evictionHard.memory.available": "1Gi", "eventRecordQPS": "7"},
        ),
        ("2.31", {"kubelet_status_update_frequency": "20s"}, {UPDATE: "20s"}),
        ("2.31", {"kubelet_status_report_frequency": "5m"}, {}),
        ("2.31", {KUBELET: {"logging": {"verbosity": 4}}}, {}),
    ],
)
def test_what_the_inventory_gives_a_kubelet(kubelet, release, variables, expected):
    entry = kubelet(variables, {}, release)
    assert ({name: row[0] for name, row in entry["rows"].items()}, entry["blanks"]) == (expected, {})


@pytest.mark.parametrize(
    ("variables", "name", "words"),
    [
        ({"kubelet_max_pods": "{{ ansible_processor_vcpus * 10 }}"}, "maxPods", "Only the play knows"),
        ({"kubelet_max_pods": 9, KUBELET: "{{ lookup('file', 'x') | from_yaml }}"}, "maxPods", "Only the play knows"),
        ({"kubelet_max_pods": 9, "kubelet_custom_flags": ["--config-dir=/x"]}, "maxPods", "Only the play knows"),
        ({"kubelet_feature_gates": "{{ lookup('env', 'G') }}"}, "featureGates", "Only the play knows"),
        ({KUBELET: {"maxpods": 200}}, "maxpods", "does not know"),
        ({KUBELET: {"tlsCurvePreferences": [29]}}, "tlsCurvePreferences", "before 1.36"),
    ],
)
def test_what_cannot_be_known_or_rolled_out_is_no_drift(kubelet, variables, name, words):
    entry = kubelet(variables, {"maxPods": 110})
    assert entry["drift"] == []
    assert words in entry["blanks"][name]


@pytest.mark.parametrize(("status", "words"), [(404, "enableDebuggingHandlers"), (503, "could not get an answer")])
def test_a_kubelet_that_cannot_be_read_is_unknown(kubelet, status, words):
    entry = kubelet({"kubelet_max_pods": 180}, status)
    assert (entry["drift"], entry["matching"]) == ([], ["cp1"])
    assert words in entry["blanks"]["maxPods"]
    run("drift", "-i", "hosts.ini", code=0)


def test_a_kubelet_that_is_down_is_not_asked(connect):
    inventory("kubelet_max_pods: 180\n")
    api = connect(Api(control_plane("cp1", config={"maxPods": 180}), Node("w1", ready="Unknown")))
    assert "stopped reporting" in drift()["blanks"]["maxPods"]
    assert [path for path in api.requests if "configz" in path] == ["/api/v1/nodes/cp1/proxy/configz"]


def test_an_undo_that_has_not_arrived(kubelet, pod):
    assert kubelet({}, {REPORT: "5m0s"})["rows"] == {REPORT: ("10s", "5m0s")}
    assert kubelet({}, {REPORT: "20s", UPDATE: "20s"})["rows"] == {UPDATE: ("10s", "20s")}
    assert pod({}, MANAGER, "--kube-api-qps=100 --concurrent-gc-syncs=20 --v=2")["rows"] == {
        "kube-api-qps": ("20", "100")
    }


def test_an_undo_is_not_judged_where_the_setting_could_hide(kubelet, pod):
    assert "kubeadm_patches" in pod({"kubeadm_patches": {"enabled": True}}, MANAGER, "--kube-api-qps=9", "2.26")[
        "blanks"
    ].get("kube-api-qps")
    entry = kubelet({}, {REPORT: "5m0s"}, files={CLUSTER_VARS: encrypted("a: 1\n")})
    assert entry["drift"] == []
    assert CLUSTER_VARS in entry["blanks"][REPORT]


def test_without_a_release_only_what_all_possible_ones_agree_on_is_drift(kubelet):
    variables = {"kubelet_max_pods": 180, "kubelet_node_config_extra_args": {"podsPerCore": 5, REPORT: "5m"}}
    entry = kubelet(variables, {"maxPods": 110, REPORT: "5m0s"}, release=None, version="v1.29.4")
    assert list(entry["rows"]) == ["maxPods"]
    assert "--release" in entry["blanks"]["podsPerCore"]
    assert list(kubelet(variables, {"maxPods": 180, REPORT: "5m0s"}, release=None)["rows"]) == [REPORT]


def patch(flag):
    step = {"op": "add", "path": "/spec/containers/0/command/-", "value": flag}
    return {"kubeadm_patches": [{"target": MANAGER, "type": "json", "patch": [step]}]}


@pytest.mark.parametrize(
    ("variables", "component", "same", "other"),
    [
        ({CONTROLLER: {"concurrent-cron-job-syncs": 5}}, MANAGER, "", "--concurrent-cron-job-syncs=20"),
        ({CONTROLLER: {"concurrent_job_syncs": 20}}, MANAGER, "--concurrent_job_syncs 20", ""),
        ({CONTROLLER: {"kube-api-qps": 50}}, MANAGER, "--kube-api-qps=9 --kube-api-qps=50.0", "--kube-api-qps=5"),
        ({"kube_controller_node_monitor_period": "60s"}, MANAGER, "--node-monitor-period=1m", ""),
        ({"kube_profiling": True}, MANAGER, "--profiling", "--profiling=False"),
        (patch("--kube-api-burst=99"), MANAGER, "--kube-api-burst=99", ""),
        ({"kube_feature_gates": ["AnyVolumeDataSource=true"]}, MANAGER, "", "--feature-gates=AnyVolumeDataSource=0"),
        (
            {"kube_scheduler_feature_gates": ["MemoryQoS=true", "GracefulNodeShutdown=false"]},
            "kube-scheduler",
            "--feature-gates=GracefulNodeShutdown=false --feature-gates=MemoryQoS=True",
            "--feature-gates=MemoryQoS=true",
        ),
        (
            {"kube_apiserver_enable_admission_plugins": ["A"], API_ARGS: {"enable-admission-plugins": "B"}},
            "kube-apiserver",
            "--enable-admission-plugins=B --enable-admission-plugins=A",
            "--enable-admission-plugins=A",
        ),
        (
            {"kubernetes_audit": True, "audit_log_maxage": 7, "kube_service_addresses": "10.1.0.0/16"},
            "kube-apiserver",
            "--audit-log-maxage=7 --service-cluster-ip-range=10.1.0.0/16,fd00::/116",
            "--audit-log-maxage=30",
        ),
        (
            {"kube_version": "1.34.3", API_ARGS: {"event-ttl": "2h"}},
            "kube-apiserver",
            "--event-ttl=1h0m0s --event-ttl=2h",
            "--event-ttl=1h0m0s",
        ),
    ],
)
def test_flags_compare_by_meaning(pod, variables, component, same, other):
    entry = pod(variables, component, same)
    assert (entry["drift"], entry["unknown"]) == ([], [])
    assert [(row["host"], row["component"]) for row in pod(variables, component, other)["drift"]] == [
        ("cp1", component)
    ]


def test_the_later_of_two_flags_counts_where_kubeadm_keeps_only_one(pod):
    variables = {API_ARGS: {"event-ttl": "2h", "request-timeout": "2m"}}
    assert pod(variables, "kube-apiserver", "--event-ttl=1h0m0s --request-timeout=1m0s", "2.26")["rows"] == {
        "request-timeout": ("2m", "1m0s")
    }


def test_a_flag_that_the_version_lacks_is_not_offered_for_rollout(pod):
    entry = pod({CONTROLLER: {"concurrent-daemonset-syncs": 9}}, MANAGER, "", "2.27", "v1.31.4")
    assert (entry["drift"], entry["rollout"]) == ([], [])
    assert "Kubernetes 1.31 does not have it" in entry["blanks"]["concurrent-daemonset-syncs"]


def test_pods_that_may_not_be_listed_are_unknown(connect):
    inventory(f"{CONTROLLER}: {{kube-api-qps: 50}}\nkubelet_max_pods: 9\n")
    connect(Api(control_plane("cp1"), Node("w1"), refused={"pods": 403, "kubeadm-config": 403}))
    entry = drift()
    assert list(entry["rows"]) == ["maxPods"]
    assert "may not list the pods" in entry["blanks"]["kube-api-qps"]


def commands(entry):
    return [command for step in entry["rollout"] for command in step["commands"] if "ansible-playbook" in command]


def test_a_node_that_is_behind_is_upgraded_and_not_just_reconfigured(connect):
    inventory("kube_version: 1.34.3\nkubelet_max_pods: 9\n")
    connect(Api(control_plane("cp1", config={"maxPods": 9}), Node("w1", version="v1.33.5")))
    entry = drift()
    assert (entry["rows"]["version"], entry["limit"]) == (("1.34.3", "1.33.5"), "w1")
    limited = [command for command in commands(entry) if "w1" in command]
    assert limited
    assert all("upgrade" in command for command in limited)


def test_no_command_downgrades_a_node(connect):
    inventory("kube_version: v1.33.5\nkubelet_max_pods: 9\n")
    connect(Api(control_plane("cp1"), Node("w1")))
    entry = drift()
    assert (entry["limit"], commands(entry)) == ("cp1,w1", [])
    assert "would downgrade" in entry["rollout"][0]["text"]
    [command] = re.findall("`kubespray-migrator (set .*?)`", entry["rollout"][0]["text"])
    run(*shlex.split(command))
    assert "version" not in drift()["rows"]


@pytest.mark.parametrize("behind", ["cp1", "w1"])
def test_no_command_skips_a_minor_version(connect, behind):
    inventory("kube_version: 1.34.3\n")
    connect(Api(control_plane("cp1"), Node("w1"))).nodes[behind].version = "v1.32.9"
    entry = drift()
    assert (entry["limit"], commands(entry)) == (behind, [])
    assert f"skip a minor version of Kubernetes on `{behind}`" in entry["rollout"][0]["text"]


def test_a_rollout_that_would_install_another_version_starts_by_saying_so(kubelet):
    entry = kubelet({"kubelet_max_pods": 9}, {"maxPods": 110})
    assert "installs Kubernetes 1.35" in entry["rollout"][0]["text"]
    assert "--limit w1" in commands(entry)[-1]


def test_the_default_version_is_not_held_against_an_inventory_that_may_set_another(connect):
    inventory({CLUSTER_VARS: encrypted("kube_version: 1.34.3\n")})
    connect(Api(control_plane("cp1"), Node("w1", version="v1.35.2")))
    entry = drift()
    assert (entry["drift"], entry["rollout"]) == ([], [])
    assert CLUSTER_VARS in entry["blanks"]["version"]


def test_the_default_version_counts_once_it_has_reached_a_node(connect):
    inventory()
    connect(Api(control_plane("cp1"), Node("w1")))
    entry = drift()
    assert entry["drift"] == []
    assert "installs Kubernetes 1.35, so any rollout would change" in entry["notes"][-1]
    connect(Api(control_plane("cp1", version="v1.35.2"), Node("w1")))
    assert drift()["rows"] == {"version": ("1.35", "1.34.3")}


@pytest.mark.parametrize(("release", "by_hand"), [("2.26", True), ("2.31", False)])
def test_the_api_server_gets_its_own_step_where_the_playbook_applies_no_flags(pod, release, by_hand):
    steps = pod({API_ARGS: {"goaway-chance": "0.001"}}, "kube-apiserver", "", release)["rollout"]
    assert any("control-plane apiserver" in command for step in steps for command in step["commands"]) == by_hand


def test_a_wrappers_values_are_expected_and_other_wrappers_are_named(kubelet):
    files = {
        "site.yml": importing(CLUSTER, "kubelet_max_pods: 9", "kube_version: 1.34.3"),
        "scale.yml": importing(SCALE),
    }
    entry = kubelet({"kubelet_max_pods": 50}, {"maxPods": 110}, files=files)
    assert entry["rows"] == {"maxPods": (9, 110)}
    assert "This goes by the variables of site.yml. Those of scale.yml differ, and were left out." in entry["notes"]
    assert " site.yml " in commands(entry)[-1]
