"""The note and the rollout for an edit of any variable."""

import pytest

from migrator.catalog import history
from migrator.catalog.readers import Part, parts_reading
from migrator.catalog.release import releases
from migrator.drift.expectations import expected_settings
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.rollout.applying import applying
from tests.rollout.editing import HOSTS, applied, commands, estate, runs, words
from tests.support import write
from tests.support.wrappers import CLUSTER, SCALE, importing

KUBELETS = [f"cluster.yml --tags download,kubelet --limit {hosts}" for hosts in ("w1", "w2,w3", "cp1,cp2")]
CONTROL_PLANE = [
    "upgrade-cluster.yml --tags download,control-plane --limit kube_control_plane,etcd",
    "cluster.yml --tags kube-proxy -e kubeadm_discovery_address=unused --limit kube_control_plane,etcd",
]
WHOLE = "cluster.yml"


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ({"kubelet_max_pods": 200}, KUBELETS),
        ({"kubelet_config_extra_args": {"registryPullQPS": 20}}, KUBELETS),
        ({"kube_apiserver_request_timeout": "2m"}, CONTROL_PLANE),
        ({"kubernetes_audit": True}, CONTROL_PLANE),
        ({"supplementary_addresses_in_ssl_keys": ["api.example"]}, CONTROL_PLANE),
        ({"tls_min_version": "VersionTLS13"}, [*CONTROL_PLANE, *KUBELETS]),
        ({"kube_proxy_strict_arp": True}, CONTROL_PLANE),
        ({"kube_feature_gates": ["A=true"]}, [*CONTROL_PLANE, *KUBELETS]),
        ({"kube_proxy_mode": "iptables"}, [WHOLE, *CONTROL_PLANE]),
        ({"nodelocaldns_ip": "169.254.1.1"}, [WHOLE]),
        ({"kubelet_rotate_server_certificates": True}, [WHOLE, *CONTROL_PLANE]),
        ({"auto_renew_certificates": True}, [f"{WHOLE} --limit kube_control_plane,etcd"]),
        ({"kubelet_max_pods": 200, "helm_enabled": True}, [*KUBELETS, WHOLE]),
        ({"node_labels": {"a": "b"}, "node_taints": ["a:NoSchedule"]}, ["cluster.yml --tags node-label,node-taint"]),
        ({"node_labels": {"a": "b"}, "helm_enabled": True}, [WHOLE]),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, dict) else "",
)
def test_a_variable_gets_the_runs_of_all_its_readers(new, expected):
    application = applied(new)
    assert runs(application) == expected
    assert application.is_urgent
    assert all(f"`{name}`" in application.note for name in new)
    assert application.steps[-1].text.startswith("The way back")


def test_the_note_has_the_tags_of_the_release_and_no_value():
    application = applied({"kubelet_max_pods": 217}, release="2.20")
    assert "`--tags download,node`" in application.note
    assert "217" not in application.note + words(application)
    assert "A playbook run is needed" in applied({"helm_enabled": True}).note


@pytest.mark.parametrize(
    ("new", "group", "release", "expected"),
    [
        ({"kubelet_max_pods": 200}, "gpu", "2.31", [f"cluster.yml --tags download,kubelet --limit w{n}" for n in "23"]),
        ({"ntp_enabled": True}, "gpu", "2.31", ["cluster.yml --limit w2,w3"]),
        ({"ntp_enabled": True}, "gpu", "2.27", ["cluster.yml --limit kube_control_plane,etcd,w2,w3"]),
        ({"etcd_metrics": "extensive"}, "etcd", "2.31", ["cluster.yml --limit kube_control_plane,etcd"]),
        ({"node_labels": {"a": "b"}}, "gpu", "2.31", ["cluster.yml --tags node-label --limit w2,w3"]),
        ({"access_ip": "192.0.2.1"}, "gpu", "2.31", [WHOLE, *CONTROL_PLANE]),
        ({"kubelet_max_pods": 200}, "etcd", "2.31", []),
        ({"kube_apiserver_request_timeout": "2m"}, "gpu", "2.31", []),
        ({"metrics_server_replicas": 3}, "gpu", "2.31", []),
        ({"kubelet_node_custom_flags": ["--v=3"]}, "kube_control_plane", "2.25", []),
    ],
)
def test_only_hosts_that_change_and_run_a_reader_count(new, group, release, expected):
    application = applied(new, release=release, group=group)
    assert runs(application) == expected
    assert application.is_urgent == bool(expected)


def test_many_hosts_are_named_by_their_group():
    hosts = HOSTS.replace("w[1:3]", "w[1:90]").replace("w[2:3]", "w[2:60]")
    assert runs(applied({"ntp_enabled": True}, group="gpu", hosts=hosts)) == ["cluster.yml --limit gpu"]


def test_a_reference_carries_the_change_to_its_readers():
    old = {"mine": 100, "between": "{{ mine }}", "kubelet_max_pods": "{{ between }}"}
    application = applied({"mine": 200}, old)
    assert runs(application) == KUBELETS
    assert "does not read" not in application.note


def test_a_reference_that_only_the_play_can_expand_counts_as_changed():
    old = {"mine": 1, "kubelet_max_pods": "{{ ansible_processor_vcpus * mine }}"}
    assert runs(applied({"mine": 2}, old)) == KUBELETS


def test_a_reference_whose_value_stays_needs_no_run():
    old = {"mine": 1, "kubelet_max_pods": "{{ 200 if mine else 100 }}"}
    assert runs(applied({"mine": 2}, old)) == []


def test_a_tuning_variable_acts_only_through_its_entry():
    name = "kubelet_status_report_frequency"
    wired = {name: "5m", "kubelet_config_extra_args": {"nodeStatusReportFrequency": f"{{{{ {name} }}}}"}}
    assert runs(applied({name: "3m"}, wired)) == KUBELETS
    alone = applied({name: "3m"})
    assert not commands(alone) and "`kubespray-migrator tune`" in alone.note


@pytest.mark.parametrize(
    ("new", "old", "release"),
    [
        ({"kubelet_max_pods": 110}, {}, "2.31"),
        ({"kubelet_max_pods": 110}, {}, None),
        ({"kubelet_max_pods": None}, {"kubelet_max_pods": 110}, "2.31"),
        ({"kube_version": "v1.31.4"}, {}, "v2.27.0"),
    ],
)
def test_a_default_that_is_spelt_out_needs_nothing(new, old, release):
    application = applied(new, old, release)
    assert (application.steps, application.is_urgent) == ([], False)
    assert "nothing needs rolling out" in application.note


def test_a_default_that_differs_by_release_is_a_change_while_the_release_is_unknown():
    assert not applied({"resolvconf_mode": "host_resolvconf"}).is_urgent
    assert applied({"resolvconf_mode": "host_resolvconf"}, release=None).is_urgent


@pytest.mark.parametrize(
    ("new", "release", "says", "is_urgent"),
    [
        ({"mine": 1}, "2.31", "Kubespray does not read `mine`", True),
        ({"node_taints": ["a:NoSchedule"]}, "2.20", "only while it creates a cluster or adds a node", True),
        ({"kubelet_node_custom_flags": ["--v=3"]}, "2.31", "This release of Kubespray does not read", False),
        ({"cilium_mtu": 1400}, "2.31", "does not read `cilium_mtu` on the hosts", False),
        ({"cilium_enable_hubble": True}, "2.31", "does not read `cilium_enable_hubble` on the hosts", False),
        ({"system_upgrade": True}, "2.31", "No playbook run is due for `system_upgrade`", False),
        ({"drain_timeout": "9m"}, "2.31", "only steers", False),
        ({"ansible_user": "ops"}, "2.31", "only steers", False),
        ({"kube_network_plugin": "cilium", "kubelet_max_pods": 200}, "2.31", "does not safely carry out", True),
    ],
)
def test_no_command_is_given_that_would_do_nothing_or_harm(new, release, says, is_urgent):
    application = applied(new, release=release)
    assert (commands(application), application.is_urgent) == ([], is_urgent)
    assert says in application.note


def test_a_new_version_is_an_upgrade_that_brings_the_rest_along():
    old = {"kube_version": "1.34.1", "kubelet_download_url": "https://mirror.example/{{ kube_version }}"}
    application = applied({"kube_version": "1.35.1", "kubelet_max_pods": 200, "kubernetes_audit": True}, old)
    assert runs(application) == ["upgrade-cluster.yml"]
    assert "drains" in application.note and "cannot downgrade" in application.steps[-1].text
    assert commands(applied({"kube_version": "1.33.1"}, old)) == []


def test_an_upgrade_does_not_hide_what_is_left_to_do():
    old = {"kube_version": "1.34.1", "kube_network_plugin": "cilium", "node_labels": {"a": "b"}}
    note = applied({"kube_version": "1.35.1", "cilium_debug": True, "node_labels": None}, old).note
    assert "restart Cilium" in note and "never removes a label" in note


@pytest.mark.parametrize(
    ("new", "old", "release", "last"),
    [
        (
            {"kube_scheduler_profiles": [{}]},
            {},
            "2.31",
            "crictl ps -q --name '^kube-scheduler$' | xargs",
        ),
        ({"audit_policy_custom_rules": "x"}, {}, "2.17", "docker ps -q --filter name=k8s_kube-apiserver_ | xargs"),
        ({"audit_policy_custom_rules": "x"}, {}, None, "crictl ps -q --name '^kube-apiserver$' | xargs"),
        ({"audit_policy_custom_rules": "x"}, {}, "2.31", "ansible-playbook"),
        ({"kube_proxy_strict_arp": True}, {}, "2.31", "kubectl -n kube-system rollout restart daemonset kube-proxy"),
    ],
)
def test_a_restart_follows_only_where_kubespray_leaves_it_out(new, old, release, last):
    assert last in commands(applied(new, old, release))[-1]


def test_kubeadm_is_run_by_hand_for_each_reader_where_the_playbook_ignores_them():
    new = {"kube_proxy_strict_arp": True, "etcd_metrics": "extensive", "kube_scheduler_bind_address": "::1"}
    found = commands(applied(new, {"etcd_deployment_type": "kubeadm"}, "2.26"))
    phases = [" ".join(line.split()[3:5]) for line in found if line.startswith("kubeadm")]
    assert phases == ["control-plane scheduler", "etcd local", "addon kube-proxy", "upload-config kubeadm"]
    assert runs(applied({"etcd_metrics": "extensive"})) == [WHOLE]


@pytest.mark.parametrize(
    ("name", "old", "new", "says"),
    [
        ("node_labels", {"a": "1"}, None, "never removes a label"),
        ("node_labels", {"a": "1"}, {"a": "2"}, ""),
        ("node_taints", ["a=1:NoSchedule"], ["a=1:NoExecute"], "never removes a taint"),
        ("node_taints", ["a=1:NoSchedule"], ["a=2:NoSchedule"], ""),
        ("metrics_server_enabled", True, None, "does not uninstall"),
        ("metrics_server_enabled", False, True, ""),
        ("kube_vip_enabled", True, False, "does not uninstall"),
        ("containerd_registries_mirrors", [{"prefix": "a"}, {"prefix": "b"}], [{"prefix": "a"}], "certs.d"),
        ("containerd_registries_mirrors", [{"prefix": "a"}], [{"prefix": "a", "server": "b"}], ""),
        ("enable_nodelocaldns", True, False, "so recreate them. Kubespray does not uninstall"),
        ("kube_proxy_remove", False, True, "does not remove a kube-proxy that runs"),
        ("kube_proxy_remove", True, None, "does not install kube-proxy"),
    ],
)
def test_what_kubespray_leaves_behind_is_said(name, old, new, says):
    note = applied({name: new}, {name: old}).note
    assert says in note if says else "remove" not in note


@pytest.mark.parametrize(
    ("new", "stays"),
    [({"http_proxy": None, "https_proxy": None}, True), ({"http_proxy": None}, False), ({"http_proxy": "b"}, False)],
)
def test_the_runtime_keeps_its_proxy_once_none_is_set(new, stays):
    assert ("http-proxy.conf" in applied(new, {"http_proxy": "a", "https_proxy": "a"}).note) == stays


@pytest.mark.parametrize("release", ["2.18", "2.25", "2.31"])
@pytest.mark.parametrize(("new", "restarts"), [({"cilium_debug": True}, True), ({"cilium_version": "9.9.9"}, False)])
def test_cilium_is_restarted_for_its_config_map(new, restarts, release):
    application = applied(new, {"kube_network_plugin": "cilium"}, release)
    assert runs(application) == [WHOLE]
    assert ("daemonset/cilium" in commands(application)[-1]) == ("restart Cilium" in application.note) == restarts


@pytest.mark.parametrize(
    ("name", "release", "is_down"),
    [("etcd_metrics", "2.26", True), ("etcd_metrics", "2.27", False), ("ntp_timezone", "2.26", False)],
)
def test_the_loss_of_the_quorum_of_etcd_is_announced(name, release, is_down):
    assert ("the API is down" in words(applied({name: "extensive"}, release=release))) == is_down


@pytest.mark.parametrize(
    "new",
    [
        {"kubelet_max_pods": 200},
        {"kubelet_config_extra_args": {"registryPullQPS": 20}},
        {"kubelet_shutdown_grace_period": "2m"},
        {"kubelet_systemd_hardening": True},
        {"kube_log_level": 3},
        {"kube_apiserver_request_timeout": "2m"},
        {"audit_log_maxage": 3},
        {"kube_controller_node_monitor_period": "3s"},
        {"kube_kubeadm_scheduler_extra_args": {"v": "3"}},
        {"kube_scheduler_profiles": [{"schedulerName": "a"}]},
        {"kube_proxy_strict_arp": True},
    ],
    ids="+".join,
)
def test_drift_is_offered_exactly_where_it_compares_the_variable(new):
    is_offered = any(" drift " in line for line in commands(applied(new)))
    files = {"hosts.ini": HOSTS, "group_vars/all.yml": str(new).replace("True", "true")}
    by_component = expected_settings(estate(files, "v2.31.0").sites[0], [])["cp1"]
    compared = {item.variable for expected in by_component.values() for item in expected.values.values()}
    assert is_offered == compared.issuperset(new)


def test_drift_is_not_offered_for_what_has_gone():
    application = applied({"kubelet_max_pods": None}, {"kubelet_max_pods": 200})
    assert runs(application) == KUBELETS and "Confirm" not in words(application)


def test_the_command_of_the_configuration_takes_the_place_of_the_playbook():
    write(".", {".kubespray-migrator.yml": "version: 1\ninventories:\n  - {path: prod, command: make deploy}\n"})
    application = applied({"ntp_enabled": True}, group="gpu")
    assert commands(application) == ["make deploy"]
    assert "It must run cluster.yml, where `--limit w2,w3` is enough" in words(application)


@pytest.mark.parametrize("release", releases(), ids=str)
def test_the_shipped_table_has_the_usual_readers_in_every_tag(release):
    for patch in history.patches(release):
        assert parts_reading("kubelet_config_extra_args", release, patch) == {Part.KUBELET}
        assert parts_reading("kube_kubeadm_apiserver_extra_args", release, patch) == {Part.API_SERVER}
        assert parts_reading("kube_kubeadm_controller_extra_args", release, patch) == {Part.CONTROLLER}
        assert parts_reading("kube_kubeadm_scheduler_extra_args", release, patch) == {Part.SCHEDULER}
        assert Part.KUBELET in parts_reading("kubelet_max_pods", release, patch)
        assert Part.PROXY in parts_reading("kube_proxy_sync_period", release, patch)
        assert Part.LABELS in parts_reading("node_labels", release, patch)


def _edited(widen, files, edit):
    """`widen` makes the estate's sites from the one of prod."""
    before = Estate(widen(estate(files, "2.31").sites[0]))
    assert before.names is not None  # read the files before they change
    return applying(before, Estate(widen(estate({**files, **edit}, "2.31").sites[0])), ["mine"])


def test_a_change_under_one_wrapper_only_is_rolled_out_once():
    write(".", {"site.yml": importing(CLUSTER, "a: 1"), "scale.yml": importing(SCALE, "kube_log_level: '{{ mine }}'")})
    files, edit = {"hosts.ini": HOSTS, "group_vars/all.yml": "mine: 1"}, {"group_vars/all.yml": "mine: 3"}
    application = _edited(lambda site: [site, *site.under_other_wrappers()], files, edit)
    assert [run.partition(" ")[2] for run in runs(application)] == [run.partition(" ")[2] for run in KUBELETS]


def test_a_bystander_gets_no_rollout():
    def with_bystander(site):
        return [site, Site(site.target._replace(is_bystander=True, command="make other"), site.release, site.cluster)]

    files = {"hosts.ini": HOSTS, "group_vars/all.yml": "mine: 1\nkube_log_level: '{{ mine }}'"}
    application = _edited(with_bystander, files, {"group_vars/all.yml": "mine: 3\nkube_log_level: '{{ mine }}'"})
    assert runs(application) == KUBELETS and "make other" not in commands(application)
