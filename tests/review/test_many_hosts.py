"""The short cuts for thousands of hosts lose no difference, and the older side leaves nothing behind."""

import os
import signal
import tempfile

import pytest

from migrator.review import against
from tests.review.work_tree import MAIN, PROD, entry, start
from tests.support import HOSTS, run, write

NODES = ["n1", "n2", "n3"]


def start_with_own(text, files=None):
    own = {f"{PROD}/host_vars/{host}.yml": text for host in NODES}
    start({f"{PROD}/hosts.ini": HOSTS + "[kube_node]\n" + "\n".join(NODES) + "\n", **own, **(files or {})})


def nodes_differing(variable):
    found = [item for item in entry()["differences"] if item["variable"] == variable]
    return sorted(host for item in found for host in item["hosts"] if host in NODES)


def test_an_own_value_that_stays_hides_the_change_of_a_group():
    start_with_own("zone: a\n", {MAIN: "zone: b\n"})
    write(".", {MAIN: "zone: c\n", f"{PROD}/host_vars/n2.yml": "other: a\n"})
    assert nodes_differing("zone") == ["n2"]


def test_an_own_expression_that_stays_follows_its_input():
    start_with_own("zone: '{{ region }}-a'\n", {MAIN: "region: eu\n"})
    write(".", {MAIN: "region: us\n"})
    assert nodes_differing("zone") == NODES


def test_an_own_mapping_that_stays_is_merged_with_one_that_changes():
    start_with_own("labels: {a: 1}\n", {MAIN: "labels: {b: 1}\n", "ansible.cfg": "[defaults]\nhash_behaviour=merge\n"})
    write(".", {MAIN: "labels: {b: 2}\n"})
    assert nodes_differing("labels") == NODES


def test_an_own_value_that_stays_loses_to_extra_vars():
    start_with_own("zone: a\n", {"extra.yml": "zone: b\n"})
    write(".", {"extra.yml": "zone: c\n"})
    [difference] = entry("-e", "@extra.yml")["differences"]
    assert set(NODES) <= set(difference["hosts"])


@pytest.mark.parametrize("name", ["n1", "\"{{ inventory_hostname | replace('n3', 'other') }}\""])
def test_hosts_that_differ_only_by_name_are_each_judged(name):
    start_with_own("kubelet_config_extra_args: {maxPods: 110}\n")
    write(".", {f"{PROD}/group_vars/named.yml": f"kube_override_hostname: {name}\n"})
    with open(f"{PROD}/hosts.ini", "a") as file:
        file.write("[named]\nn1\nn3\n")
    assert any(item["disruptive"] and "n3" in item["hosts"] for item in entry()["differences"])


def test_a_run_that_is_told_to_end_leaves_no_temporary_files(tmp_path_factory, monkeypatch):
    folder, seen = tmp_path_factory.mktemp("temporary"), []

    def end(_):
        seen.extend(os.listdir(folder))
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setattr(against._Run, "compare", end)
    start()
    assert run("diff", "--against", "HEAD", code=None).code == 130
    assert seen and os.listdir(folder) == []
