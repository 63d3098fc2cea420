"""A .kubespray-migrator.yml that a released version read, or wrote to, has the same effect today."""

from pathlib import Path

import pytest
import yaml

from tests.bot.world import CONFIG, NEEDS_27, NEEDS_28, inventory
from tests.compat.versions import PRESENT, corrected
from tests.support import HOSTS, commit_all, write
from tests.support.ansible import host_vars

pytestmark = pytest.mark.compat

SLIPS = "kubelet_max_pod: 80\nkube_proxy_mod: ipvs\n"
PROJECT = {
    **inventory("prod", SLIPS),
    **inventory("retired/old"),
    "inventory/prod/host_vars/w1.yml": "kubelet_max_pod: 90\n",
    "inventory/edge/hosts.ini": HOSTS,
    "inventory/edge/group_vars/k8s_cluster.yml": SLIPS,
    "site/more-nodes.ini": "[kube_node]\nw2\n",
    "site/overrides.yml": "kubelet_config_extra_args:\n  serializeImagePulls: false\n",
}
# The sources and extra variables that each inventory is run with.
PLAYS = {
    "prod": (["inventory/prod/hosts.ini"], []),
    "edge": (["inventory/edge/hosts.ini", "site/more-nodes.ini"], ["site/overrides.yml"]),
    "retired": (["inventory/retired/old/hosts.ini"], []),
}

EVERY_KEY = """\
version: 1
tuning:
  status_report_frequency: 4m
  status_update_frequency: 8s
  concurrent: {gc: 25}
  api_qps: 400
  api_burst: 700
inventories:
  - path: inventory/prod
    release: "2.30"
    tuning: {cronjobs: 3000, profile: large, status_report_frequency: 3m}
    acknowledged:
      - {rule: near-miss, reason: Only in this file., file: inventory/prod/host_vars/*}
  - path: inventory/edge
    sources: [inventory/edge/hosts.ini, site/more-nodes.ini]
    extra_vars: [site/overrides.yml]
    release: "2.24"
    tuning: {kube_version: 1.27.5}
exclude: [inventory/retired/*]
acknowledged:
  - {rule: near-miss, reason: Only this variable., variable: kube_proxy_mod}
"""
PROD = "version: 1\ninventories:\n  - path: inventory/prod\n    release: '2.30'\n"
EDGE = "version: 1\ninventories:\n  - path: inventory/edge\n    release: '2.30'\n"
FORMS = {
    "every key": EVERY_KEY,
    "unquoted release": PROD.replace("'2.30'", "2.30"),
    "release as a tag": PROD.replace("'2.30'", "v2.30.0"),
    "path of a hosts file": PROD.replace("inventory/prod", "./inventory/prod/hosts.ini"),
    "empty values": PROD + "    tuning:\n    sources:\n    extra_vars:\ntuning:\nexclude:\nacknowledged:\n",
    "nulls": PROD + "    tuning: ~\ntuning:\n  concurrent: null\n",
    "BOM and CRLF": "\ufeff" + PROD.replace("\n", "\r\n"),
    "quoted numbers": PROD.replace("version: 1", "version: '1'") + "tuning: {api_qps: '60', api_burst: '90'}\n",
    "@ before extra_vars": EDGE + "    extra_vars: ['@site/overrides.yml']\n",
    "underscores in concurrent": PROD + "tuning:\n  concurrent: {cron_job: 20, resource_quota: 9}\n",
    "unquoted kube_version": PROD + "tuning: {kube_version: 1.30}\n",
    "anchors": PROD + "    tuning: &fast {api_qps: 60, api_burst: 90}\n  - {path: inventory/edge, tuning: *fast}\n",
    "unknown acknowledged rule": PROD + "acknowledged: [{rule: no-such-rule, reason: A slip that did no harm.}]\n",
}


def settings_of(variables):
    """A mapping counts by its keys: how an entry is worded is not the file's doing."""
    return {name: sorted(value) if isinstance(value, dict) else value for name, value in variables.items()}


def near_misses(findings):
    return {
        (item["file"], tuple(item["variables"]), item.get("reason")) for item in findings if item["rule"] == "near-miss"
    }


def effect_of_the_file(version):
    effect = {}
    for entry in version.json("check", ".", code=None)["inventories"]:
        effect[entry["path"], "release"] = entry["from"]
        effect[entry["path"], "sources"] = entry["sources"]
        effect[entry["path"], "open"] = near_misses(entry["findings"])
        effect[entry["path"], "acknowledged"] = near_misses(entry["acknowledged"])
    version.run("tune", ".", "--write")
    for name, (sources, extra_vars) in PLAYS.items():
        for host, variables in host_vars(sources, extra_vars=extra_vars).items():
            effect[name, host] = settings_of(variables)
    return effect


@pytest.mark.parametrize("form", FORMS)
def test_a_file_has_the_same_effect(on_both, form):
    def effect(version):
        commit_all(write(".", {**PROJECT, CONFIG: FORMS[form]}))
        return effect_of_the_file(version)

    old, new = on_both(effect)
    assert "2.30" in old.values()
    assert new == corrected(old)


@pytest.mark.parametrize("release", ["'2.26'", "2.26", "v2.26.0"])
def test_a_release_that_was_moved_is_read_and_moved_on(released, release):
    commit_all(write(".", {**inventory("prod", NEEDS_27 + NEEDS_28), CONFIG: PROD.replace("'2.30'", release)}))
    released.run("upgrade", ".", "--to", "2.27", "--write")

    (entry,) = PRESENT.json("upgrade", ".", "--to", "2.30", "--write")["inventories"]
    assert (entry["from"], entry["to"]) == ("2.27", "2.30")
    (recorded,) = yaml.load(Path(CONFIG).read_text(), yaml.BaseLoader)["inventories"]
    assert "2.30" in recorded["release"]
