"""The proof must catch a faulty editor or migration, so these tests make one."""

import pytest

from migrator.catalog.rules import Notice
from migrator.editing import ini_editor
from migrator.plan import file_edits
from migrator.upgrade.operations import OPERATIONS
from tests.support import HOSTS, read, run
from tests.support.inventories import CLUSTER_VARS, inventory

TEXT = "# ours\ndns_mode: coredns\nreplicas: 1\n"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("dns_mode: coredns", "dns_mode: manual", "dns_mode would not get the intended value"),
        ("replicas: 1\n", "replicas: true\n", "replicas would not get the intended value"),
        ("dns_mode: coredns\n", "", "dns_mode would not get the intended value"),
        ("frequency: 5m", "frequency: 6m", "kubelet_status_report_frequency would not get the intended value"),
        ("# ours\n", "", "a comment would be lost"),
    ],
)
def test_an_unintended_difference_stops_the_run(monkeypatch, old, new, cause):
    edit_yaml = file_edits.edit_yaml
    monkeypatch.setattr(file_edits, "edit_yaml", lambda *arguments: edit_yaml(*arguments).replace(old, new))
    inventory(TEXT)
    assert cause in run("tune", "hosts.ini", "--write", code=3).stderr
    assert read(".") == {"hosts.ini": HOSTS, CLUSTER_VARS: TEXT}


def test_a_host_that_changes_groups_stops_the_run(monkeypatch):
    edit_ini = ini_editor.edit_ini
    monkeypatch.setattr(ini_editor, "edit_ini", lambda *arguments: edit_ini(*arguments) + "[gpu]\nw1\n")
    inventory(hosts=HOSTS + "[all:vars]\nkube_version=v1.31.4\n")
    assert "w1 would change groups" in run("upgrade", "hosts.ini", "--from", "2.27", "--write", code=3).stderr


def test_an_edit_that_was_made_outside_any_change_stops_the_run_when_the_step_is_finished(monkeypatch):
    def rule_without_a_change(context):
        context.draft.rewrite(dict.fromkeys(context.definitions("dns_mode"), "manual"))

    monkeypatch.setitem(OPERATIONS, Notice, rule_without_a_change)
    inventory(TEXT)
    result = run("upgrade", "hosts.ini", "--from", "2.30", "--write", code=3)
    assert "dns_mode would not get the intended value" in result.stderr
    assert read(".") == {"hosts.ini": HOSTS, CLUSTER_VARS: TEXT}
