"""Two readings of one inventory."""

import pytest

from migrator.review.comparing import compare_readings
from migrator.review.model import GroupChange, Place, Value
from tests.review.values.sites import ALL, EVERY_HOST, UNSET, clusters, folder, only, readings, rows, site
from tests.support.inventories import MIXED_HOSTS
from tests.support.wrappers import importing

WORKERS = ("both", "gpu1", "w1")
MERGING = {"ansible.cfg": "[defaults]\nhash_behaviour = merge\n"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a: {x: 1, y: 2}\n", "a: {y: 2, x: 1}\n"),
        ("a: 1\n", {"group_vars/k8s_cluster.yml": "a: 1\n", "host_vars/e1.yml": "a: 1\n"}),
        ("a: x\nb: '{{ a }}-y'\n", "a: x\nb: \"{{ [a, 'y'] | join('-') }}\"\n"),
        ("a: \"{{ lookup('env', 'X') }}\"\n", 'a: \'{{lookup("env","X")}}\'\n'),
        ("", "kubelet_max_pods: 110\nkubelet_config_extra_args: {}\nkube_apiserver_port: 6443\n"),
        ("dns_domain: cluster.local\nkube_cert_dir: '{{ kube_config_dir }}/ssl'\n", ""),
        ({"hosts.ini": MIXED_HOSTS + "[all:vars]\na=1\n", ALL: "a: 3\n"}, "a: 3\n"),
        ("", {"group_vars/nobody.yml": "a: 1\n"}),
    ],
)
def test_what_leaves_every_value_is_no_difference(old, new):
    assert readings(old, new).is_empty


def test_types_count_and_unset_is_not_null():
    found = readings("a: 1\nb: 1\nc: 1\nd: null\n", "a: '1'\nb: true\nc: 1.0\n")
    assert [(item.variable, repr(item.after.data), item.after.is_set) for item in found.differences] == [
        ("a", "'1'", True),
        ("b", "True", True),
        ("c", "1.0", True),
        ("d", "None", False),
    ]
    assert only(found, "d").place == Place(ALL, 4, is_older=True)


def test_hosts_with_equal_differences_form_sets_that_are_named_for_their_group():
    own = {f"host_vars/{host}.yml": "b: 2\n" for host in WORKERS}
    found = readings("a: 1\n", {ALL: "a: 2\n", **own, "host_vars/w1.yml": "b: 2\nc:\n  d:\n    e: 3\n"})
    assert [(item.label, item.hosts, len(item.differences)) for item in found.host_sets] == [
        ("all hosts", EVERY_HOST, 1),
        ("kube_node", WORKERS, 1),
        ("", ("w1",), 1),
    ]
    assert (only(found, "c").key, only(found, "c").place) == (("d", "e"), Place("host_vars/w1.yml", 4))


def test_a_default_is_the_earlier_value_entry_by_entry_and_only_on_kubesprays_hosts():
    hosts = {"hosts.ini": MIXED_HOSTS + "[lbs]\nlb1\n"}
    found = readings(hosts, {**hosts, ALL: "_host_os_groups: {Linux: linux, Darwin: mac}\n"})
    assert rows(found) == [
        ("_host_os_groups.Darwin", EVERY_HOST, "darwin", "mac"),
        ("_host_os_groups.Darwin", ("lb1",), UNSET, "mac"),
        ("_host_os_groups.Linux", ("lb1",), UNSET, "linux"),
        ("_host_os_groups.Win32NT", EVERY_HOST, "windows", UNSET),
    ]
    assert found.differences[0].before.is_default


def test_a_variable_changes_through_a_default_that_follows_another():
    mine = "mine: '{{ kube_cert_dir }}/ca.crt'\n"
    found = readings(mine, mine + "kube_config_dir: /k\n")
    assert [row[0] for row in rows(found) if row[0] != "kube_cert_dir"] == ["kube_config_dir", "mine"]
    assert only(found, "mine").after.data == "/k/ssl/ca.crt"


def test_a_moved_pin_shows_the_defaults_that_the_inventory_leaves():
    mine = "containerd_version: 1.7.24\nmine: 'k{{ kube_version }}'\n"
    found = readings(mine, mine, ("v2.28.0", "v2.29.0"))
    version = only(found, "kube_version")
    assert (version.before, version.after) == (Value("1.32.5", is_default=True), Value("1.33.5", is_default=True))
    assert (version.place, version.is_disruptive, version.is_incidental) == (None, False, False)
    assert (only(found, "mine").after.data, only(found, "mine").through) == ("k1.33.5", ("kube_version",))
    assert [item.variable for item in found.differences[:2]] == ["mine", "kube_version"]
    assert "containerd_version" not in [row[0] for row in rows(found)]
    assert only(found, "cilium_version").is_incidental and not only(found, "calico_version").is_incidental
    assert any("that 2.29.0 has and 2.28.0 lacks" in note for note in found.notes)


def test_a_default_that_one_host_overrides_still_reaches_the_others():
    files = {ALL: "mine: 'k{{ kube_version }}'\n", "host_vars/w1.yml": "kube_version: 1.32.0\n"}
    assert only(readings(files, files, ("2.28", "2.29")), "mine").hosts == ("both", "cp1", "e1", "gpu1")


def test_a_patch_of_kubespray_has_defaults_of_its_own():
    assert only(readings("", "", ("v2.28.0", "v2.28.1")), "kube_version").after.data == "1.32.8"


def test_a_disruption_that_comes_only_from_the_pin_is_a_difference():
    assert only(readings("", "", ("2.28", "2.30")), "kube_version").disruption.id == "kubernetes-skipped-minor"


def test_a_disruption_marks_the_variable_that_has_come_to_follow_another():
    name = "cluster_name: \"{{ lookup('env', 'NAME') }}\"\n"
    (difference,) = readings(name + "dns_domain: cluster.local\n", name).differences
    assert (difference.variable, difference.disruption.id) == ("dns_domain", "dns-domain")


def test_only_the_entries_that_are_disrupted_are_marked():
    found = readings("", "kubelet_config_extra_args: {cpuManagerPolicy: static, maxPods: 9}\n")
    marked = [(item.key, item.hosts) for item in found.differences if item.is_disruptive]
    assert marked == [(("cpuManagerPolicy",), EVERY_HOST)]


def test_without_a_release_the_defaults_of_the_assumed_one_count_and_those_that_vary_are_named():
    spelt_out = "kubelet_max_pods: 110\ncontainer_manager: containerd\netcd_deployment_type: host\n"
    found = readings("", spelt_out + "etcd_snapshot_count: '7'\n", (None, None))
    assert rows(found) == [("etcd_snapshot_count", EVERY_HOST, "100000", "7")]
    assert "--release" in found.differences[0].note
    (note,) = found.notes
    assert note.endswith("other releases have another: `container_manager`, `etcd_deployment_type`.")
    assert readings("", spelt_out).notes == []


def test_a_default_that_is_spelt_out_is_no_difference_on_hosts_that_kubespray_leaves_alone():
    bare = {"hosts.ini": MIXED_HOSTS + "[lbs]\nlb1\n"}
    spelt_out = {**bare, ALL: "kubelet_max_pods: 110\ndns_domain: '{{ cluster_name }}'\n"}
    assert readings(bare, spelt_out).is_empty
    assert clusters(spelt_out, bare).is_empty


def test_what_only_the_play_knows_is_shown_as_written_if_it_or_its_inputs_change():
    lookup = "{{ lookup('file', path) }}"
    text = f'a: {{known: 1, read: "{lookup}"}}\nfact: "{{{{ ansible_hostname }}}}"\n'
    found = readings(text + "path: x\n", text + "path: y\n")
    assert rows(found) == [("a.read", EVERY_HOST, lookup, lookup), ("path", EVERY_HOST, "x", "y")]
    assert (only(found, "a").after.is_known, only(found, "a").through) == (False, ("path",))


def test_an_entry_that_cannot_be_expanded_leaves_the_others_known():
    text = "m: {k: 1}\na: {broken: '{{ m.nothing }}', fine: %d}\nloop: '{{ loop }}'\n"
    assert rows(readings(text % 1, text % 2)) == [("a.fine", EVERY_HOST, 1, 2)]


def test_an_expression_that_is_too_costly_is_reported_and_spoils_no_other(monkeypatch):
    monkeypatch.setattr("migrator.effective.meaning.expansion.WORK_FOR_ANY_ESTATE", 1000)
    loops = "".join(f"{{% for {name} in ten %}}" for name in "abcdefg") + "{{ n }}" + "{% endfor %}" * 7
    text = f"ten: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\ncostly: '{loops}'\nlater: 'x{{{{ n }}}}'\n"
    found = readings(text + "n: 1\n", text + "n: 2\n")
    assert "too much work" in only(found, "costly").note
    assert only(found, "later").after == Value("x2")


def test_a_merged_entry_is_placed_in_the_file_that_gives_it():
    shared = {**MERGING, "group_vars/gpu.yml": "a: {y: 1}\n"}
    found = readings(
        {**shared, ALL: "a: {x: 1}\n"}, {**shared, ALL: "a: {x: 2}\n", "hosts.ini": "[kube_node]\ngpu1\n[gpu]\ngpu1\n"}
    )
    assert rows(found) == [("a.x", ("gpu1",), 1, 2)]
    assert only(found, "a").place == Place(ALL, 1)


def test_a_new_host_changes_what_the_others_read_from_groups():
    files = {ALL: "last: '{{ groups.gpu | last }}'\nurl: 'https://{{ last }}'\nfirst: '{{ groups.gpu[0] }}'\n"}
    found = readings(files, {**files, "hosts.ini": MIXED_HOSTS + "[gpu]\ngpu2\n"})
    assert rows(found) == [("last", EVERY_HOST, "gpu1", "gpu2"), ("url", EVERY_HOST, "https://gpu1", "https://gpu2")]
    assert only(found, "last").through == ("groups",)


def test_hosts_and_groups():
    hosts = MIXED_HOSTS.replace("w1", "w2").replace("[gpu]\ngpu1", "[gpu]\nboth").replace("cp1\nboth", "both\ncp1", 1)
    found = readings({"group_vars/gpu.yml": "a: 1\n"}, {"group_vars/gpu.yml": "a: 1\n", "hosts.ini": hosts})
    assert (found.hosts_added, found.hosts_removed) == (["w2"], ["w1"])
    assert found.groups == [
        GroupChange("gpu", ("both",), ("gpu1",)),
        GroupChange("k8s_cluster", ("w2",), ("w1",)),
        GroupChange("kube_node", ("w2",), ("w1",)),
    ]
    assert rows(found) == [("a", ("both",), UNSET, 1), ("a", ("gpu1",), 1, UNSET)]
    assert found.notes == ["The first host of `kube_control_plane` is now `both`, and was `cp1`."]


def test_without_a_hosts_file_a_new_group_is_compared_with_ordinary_workers():
    old = {"hosts.ini": None, "group_vars/k8s_cluster.yml": "kubelet_max_pods: 120\nn: '{{ groups.all | length }}'\n"}
    found = readings(old, {**old, "group_vars/large.yml": "kubelet_config_extra_args: {a: 1}\n"})
    assert rows(found) == [("kubelet_config_extra_args.a", ("(workers in large)",), UNSET, 1)]
    assert (found.hosts_added, found.groups) == ([], [])


def test_a_difference_under_one_wrapper_names_it():
    def read(name, pods, ports):
        files = {
            "ansible.cfg": "[defaults]\ninventory = hosts.ini\n",
            ALL: f"ports: {ports}\n",
            "install.yml": importing("kubernetes_sigs.kubespray.cluster", "kubelet_max_pods: 50"),
            "upgrade.yml": importing("kubernetes_sigs.kubespray.upgrade_cluster", f"kubelet_max_pods: {pods}"),
        }
        return site(folder(name, files) / "hosts.ini")

    found = compare_readings(read("old", 50, 1), read("new", 60, 2))
    assert rows(found) == [("kubelet_max_pods", EVERY_HOST, 50, 60), ("ports", EVERY_HOST, 1, 2)]
    assert (only(found, "kubelet_max_pods").note, only(found, "ports").note) == ("Only under `upgrade.yml`.", "")
