"""Generated inventories, with real Ansible as the judge."""

import itertools
import os
import re
import tempfile
from collections import Counter
from contextlib import contextmanager

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from migrator.catalog.release import all_rules, releases
from migrator.catalog.rules import EXAMPLE_FILE
from tests.support import findings, read, write
from tests.support.ansible import host_vars
from tests.support.inventories import CONTROLLER, KUBELET, MIXED_HOSTS, expanded, inventory, tune, upgrade

CONTROL_PLANE, NODES = {"cp1", "both"}, {"both", "w1", "gpu1"}
PLACES = [
    *(f"group_vars/{name}.yml" for name in ("all", "k8s_cluster", "kube_control_plane", "kube_node", "gpu", "etcd")),
    *(f"host_vars/{name}.yml" for name in ("cp1", "both", "w1")),
]
HOSTS_FILES = st.sampled_from(
    [MIXED_HOSTS, MIXED_HOSTS + "[gpu:vars]\nansible_group_priority=9\n[zone:children]\ngpu\n"]
)
SNIPPETS = [rule.example.before[EXAMPLE_FILE] for rule in all_rules().values() if rule.example.before.get(EXAMPLE_FILE)]
FEWER = settings(max_examples=settings().max_examples // 3)


@contextmanager
def scratch():
    here = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(here)


def layouts(variables):
    """Files in every place that Ansible reads, each with some of these variables."""
    file = st.fixed_dictionaries({}, optional=variables).map(
        lambda data: "# ours\n" + (yaml.safe_dump(data) if data else "")
    )
    return st.dictionaries(st.sampled_from(PLACES), file, max_size=5)


def comments(files):
    return Counter(comment for text in files.values() for comment in re.findall(r"# .*", text))


@given(
    HOSTS_FILES,
    layouts(
        {
            KUBELET: st.sampled_from([None, {}, {"maxPods": 1}, {"maxPods": 2}, {"nodeStatusReportFrequency": "1m"}]),
            CONTROLLER: st.sampled_from([{"v": 1}, {"concurrent_job_syncs": 9}]),
            "kubelet_status_report_frequency": st.sampled_from(["2m", "3m"]),
        }
    ),
    st.booleans(),
)
def test_tuning_reaches_every_host_and_changes_nothing_else(hosts, files, merge):
    with scratch():
        inventory({**files, "ansible.cfg": f"[defaults]\nhash_behaviour = {'merge' if merge else 'replace'}\n"}, hosts)
        before = host_vars("hosts.ini", merge=merge)
        refusals = findings(tune("--concurrent", "cron-job=20"), "cannot-edit")
        # Where hashes merge, a null hides the mappings below it, and no mapping can take its place and do the same.
        assert all(merge and f"{KUBELET}: null" in files[item["file"]] for item in refusals)
        refused = {host for item in refusals for host in item["hosts"]}
        for host, new in host_vars("hosts.ini", merge=merge).items():
            old, kubelet = before[host], expanded(new.get(KUBELET), new) or {}
            for name, value in old.items():
                is_extended = name in (KUBELET, CONTROLLER) and (new[name] or {}).items() >= (value or {}).items()
                assert is_extended or new[name] == value
            if host in (CONTROL_PLANE | NODES) - refused:
                own = (old.get(KUBELET) or {}).get("nodeStatusReportFrequency")
                assert kubelet["nodeStatusReportFrequency"] == (own or old.get("kubelet_status_report_frequency", "5m"))
            if host in CONTROL_PLANE:
                flags = expanded(new[CONTROLLER], new)
                assert flags["concurrent-cron-job-syncs"] == 20
                assert ("concurrent-job-syncs" in flags) != ("concurrent_job_syncs" in flags)
        assert tune("--concurrent", "cron-job=20")["changes"] == []


@given(
    HOSTS_FILES,
    layouts(
        {
            "kube_master_memory_reserved": st.sampled_from(["3Gi", "4Gi"]),
            "kube_memory_reserved": st.sampled_from(["1Gi", "3Gi"]),
            KUBELET: st.sampled_from([{}, {"maxPods": 1}, {"registryBurst": 2}]),
            "kubelet_node_config_extra_args": st.sampled_from([{}, {"maxPods": 3}, {"podPidsLimit": 4}]),
        }
    ),
)
def test_moves_give_each_host_what_it_had(hosts, files):
    with scratch():
        inventory(files, hosts)
        before = host_vars("hosts.ini", "2.26")
        result = upgrade("2.26", "2.27")
        assert not findings(result, "cannot-edit")
        warned = {host for finding in findings(result, "kube-master-reserved-moved") for host in finding["hosts"]}
        for host, new in host_vars("hosts.ini", "2.27").items():
            old = before[host]
            addition = old.get("kubelet_node_config_extra_args", {}) if host in NODES else {}
            assert new.get(KUBELET, {}) == {**old.get(KUBELET, {}), **addition}
            if host not in CONTROL_PLANE:
                assert new.get("kube_memory_reserved") == old.get("kube_memory_reserved")
            elif host not in warned:
                assert new.get("kube_memory_reserved", "512Mi") == old.get("kube_master_memory_reserved", "512Mi")
        assert upgrade("2.26", "2.27")["changes"] == []


@FEWER
@given(st.lists(st.tuples(st.sampled_from(PLACES[:5]), st.sampled_from(SNIPPETS)), min_size=8, max_size=25), st.data())
def test_stepping_equals_jumping_and_a_second_run_changes_nothing(pieces, data):
    names = [str(release) for release in releases()]
    route = names[data.draw(st.integers(0, len(names) - 3)) :]
    files = {}
    for number, (place, snippet) in enumerate(pieces):
        files[place] = files.get(place, "") + f"# note {number}\n{snippet}"
    with scratch():
        inventory(files, MIXED_HOSTS)
        upgrade(route[0], route[-1])
        jumped = read(".")
        upgrade(route[0], route[-1])
        assert read(".") == jumped
    with scratch():
        write(".", {**files, "hosts.ini": MIXED_HOSTS})
        for start, end in itertools.pairwise(route):
            upgrade(start, end)
        assert read(".") == jumped
    assert not comments(files) - comments(jumped)
