"""`--component`, and `component` in the configuration."""

from pathlib import Path

import pytest

from tests.support import HOSTS, commit_all, findings, read, report, run, write
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, KUBELET, inventory, mappings, places, tune

CONFIG = ".kubespray-migrator.yml"
PROD = ("tune", "prod", "--release", "2.31", "--write")
TROUBLE_FOR_BOTH = "kubelet_status_update_frequency: 60s\nkube_controller_concurrent_cron_job_syncs: 0\n"


def configured(tuning):
    write(".", {"prod/hosts.ini": HOSTS, CONFIG: f"version: 1\ntuning: {tuning}\n"})


def tuned_mappings(name="prod"):
    return {mapping for mapping in (KUBELET, CONTROLLER) if mappings(mapping, source=f"{name}/hosts.ini")}


def test_the_kubelet_alone():
    inventory(TROUBLE_FOR_BOTH)
    assert [item["rule"] for item in findings(tune("--component", "kubelet"))] == ["slow-status-updates"]
    assert mappings(KUBELET)["w1"] == {"nodeStatusReportFrequency": "5m"}
    assert mappings(CONTROLLER) == {}


def test_the_controller_manager_alone_wires_no_variable_of_the_kubelet():
    inventory(TROUBLE_FOR_BOTH + "kubelet_status_report_frequency: 2m\n")
    assert [item["rule"] for item in findings(tune("--component", "controller-manager"))] == ["bad-value"]
    assert mappings(CONTROLLER)["cp1"] == {"concurrent-job-syncs": 5}
    assert mappings(KUBELET) == {}


@pytest.mark.parametrize("command", [("tune",), ("upgrade", "--tune"), ("bot", "--tune")])
@pytest.mark.parametrize(
    "options", [("kubelet", "--profile", "large"), ("controller-manager", "--status-report-frequency", "2m")]
)
def test_a_value_for_the_other_component_is_bad_usage(command, options):
    assert f"{options[1]} is for the " in run(*command, "--component", *options, code=2).stderr


def test_the_option_narrows_the_configuration_and_overrides_its_component():
    configured("{cronjobs: 3000, status_update_frequency: 20s, component: kubelet}")
    run(*PROD, "--component", "controller-manager")
    assert mappings(CONTROLLER, source="prod/hosts.ini")["cp1"]["kube-api-qps"] == 300
    assert "kubelet_" not in "".join(read("prod").values())


def test_an_option_that_the_configuration_leaves_out_is_reported():
    configured("{component: kubelet}")
    assert places(report(*PROD, "--cronjobs", "3000"), "tuning-conflict", "warning") == {(CONFIG, 2)}
    assert tuned_mappings() == {KUBELET}


def test_removal_follows_the_configuration_and_says_what_stays():
    configured("{}")
    run(*PROD)
    configured("{component: kubelet}")
    actions = [item["action"] for item in findings(report(*PROD, "--remove"), "tuning-conflict")]
    assert "To take it out, give --component controller-manager." in actions
    assert tuned_mappings() == {CONTROLLER}


def test_an_unknown_component_names_its_line():
    configured("{component: scheduler}")
    assert f"{CONFIG}:2" in run(*PROD, code=2).stderr


def test_a_shared_file_tunes_no_component_that_a_neighbour_leaves_out():
    config = "version: 1\ninventories:\n  - {path: test, tuning: {component: kubelet}}\n"
    write(".", {"prod/hosts.ini": HOSTS, "test/hosts.ini": HOSTS, f"prod/{CLUSTER_VARS}": "a: 1\n", CONFIG: config})
    Path("test/group_vars").symlink_to("../prod/group_vars")
    commit_all()
    run(*PROD)
    assert (tuned_mappings("prod"), tuned_mappings("test")) == ({KUBELET, CONTROLLER}, {KUBELET})
