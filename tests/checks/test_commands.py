"""The `set` and `unset` commands in findings. Each is run as a shell would split it, and must settle its finding."""

import html
import json
import re
import shlex
from pathlib import Path

import pytest

from migrator.catalog.assertion import all_assertions
from migrator.catalog.history import patches
from migrator.catalog.release import all_rules, find_release, releases
from migrator.catalog.value_data import conflicts
from tests.support import HOSTS, commit_all, findings, git, read, report, run, write
from tests.support.inventories import check, encrypted, inventory, upgrade, values

METALLB = "metallb_enabled: true\n"
CRIO_POOL = HOSTS.replace("w1", "w[1:4]") + "[pool]\nw1\nw2\n"
SET_ARP = "kubespray-migrator set kube_proxy_strict_arp=true"


def paste(command):
    program, *arguments = shlex.split(command)
    assert program == "kubespray-migrator"
    run(*arguments)


def commands(entry, rule=None):
    return list(dict.fromkeys(item["command"] for item in findings(entry, rule) if item["command"]))


def settles(rule, release):
    found = commands(check(release=release), rule)
    assert found
    for command in found:
        paste(command)
    assert findings(check(release=release), rule) == []
    return found


def rules_that_warn(release):
    newest = f"{release}.{max(patches(find_release(release)))}"
    return {item["rule"] for item in findings(check(release=newest)) if item["level"] != "info"}


def has_command(item):
    return getattr(item, "remedy", None) or getattr(item, "unset", None) or len(getattr(item, "allowed", "")) == 1


RULES = [rule for rule in all_rules().values() if has_command(rule)]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_a_rules_command_settles_it(rule):
    write(".", {"hosts.ini": HOSTS, **rule.example.before})
    assert all(name in rule.action or name in rule.variables for name in rule.remedy)
    if rule.holds:  # an upgrade may spell the value out itself
        release = find_release(rule.release)
        patch = next(patch for patch in patches(release) if release.is_in(rule.holds, patch))
        settles(rule.id, f"{release}.{patch}")
        return
    start = str(find_release(rule.release).previous)
    problems = rules_that_warn(rule.release)
    found = commands(upgrade(start, rule.release), rule.id)
    assert found
    for command in found:
        assert f"--release {rule.release}" in command
        paste(command)
    assert findings(upgrade(start, rule.release), rule.id) == []
    assert rules_that_warn(rule.release) <= problems


ASSERTIONS = [item for item in all_assertions() if has_command(item)]


@pytest.mark.parametrize("assertion", ASSERTIONS, ids=lambda item: f"{item.key}@{item.releases}")
def test_an_assertions_command_settles_it(assertion, monkeypatch):
    # An upgrade rule may explain the same example, and would then take the assertion's place.
    monkeypatch.setattr("migrator.checks.suites.not_yet_said", lambda found, said: found)
    tags = [
        f"{item}.{patch}" for item in releases() for patch in patches(item) if item.is_in(assertion.releases, patch)
    ]
    inventory({"group_vars/all.yml": f"{assertion.example_base}\n{assertion.example}\n"})
    settles("assertion-fails", tags[-1])


CONFLICTS = [
    ("2.31", "kubelet_config_extra_args: {shutdownGracePeriodByPodPriority: [{priority: 0}]}"),
    ("2.31", "kubelet_config_extra_args: {serializeImagePulls: true}\nkubelet_max_parallel_image_pulls: 3"),
    ("2.31", "kubelet_enforce_node_allocatable: pods,kube-reserved"),
    ("2.31", "kubelet_enforce_node_allocatable: pods,system-reserved"),
    ("2.31", "kubelet_enforce_node_allocatable: ''"),
    ("2.25", "kubelet_cpu_manager_policy: static"),
    ("2.31", "rbac_enabled: false"),
]


@pytest.mark.parametrize(("release", "text"), CONFLICTS)
def test_a_conflicts_command_settles_it(release, text):
    assert len(CONFLICTS) == sum(bool(row.remedy) for row in conflicts())
    inventory(text + "\n")
    settles("values-conflict", release)


@pytest.mark.parametrize(
    ("release", "text", "assignment"),
    [
        ("2.28.1", "kube_version: 1.29.5", "kube_version=1.30."),
        ("2.27.0", "kube_version: 1.30.4", "kube_version=v1.30.4"),
        ("2.27.0", "container_manager: docker\ndocker_version: 20.10", "docker_version="),
    ],
)
def test_a_versions_command_settles_it(release, text, assignment):
    inventory(text + "\n")
    [command] = settles("version-pin", release)
    assert assignment in command


@pytest.mark.parametrize(("release", "name"), [("2.31", "helm_enabled"), ("2.32", "metrics_server_enabled")])
def test_a_boolean_in_place_of_text(release, name):
    inventory(hosts=f"{HOSTS}[all:vars]\n{name}=true\n")
    settles("boolean-as-text", release)
    assert values(name, release) == {"cp1": True, "w1": True}


@pytest.mark.parametrize(
    ("files", "scope", "hosts"),
    [
        ({"group_vars/pool.yml"}, "--group pool", {"w1", "w2"}),
        ({"host_vars/w3.yml"}, "--host w3", {"w3"}),
        ({"group_vars/kube_node.yml"}, "--group kube_node", {"w1", "w2", "w3", "w4"}),
    ],
)
def test_only_the_findings_hosts_change(files, scope, hosts):
    inventory(dict.fromkeys(files, "kubelet_enforce_node_allocatable: kube-reserved\n"), CRIO_POOL)
    [command] = settles("values-conflict", "2.31")
    assert scope in command
    assert {host for host, value in values("kube_reserved").items() if value is True} == hosts


def test_an_assertion_on_one_host_is_settled_for_the_cluster():
    inventory(METALLB)
    assert settles("assertion-fails", "2.31") == [f"{SET_ARP} hosts.ini --release 2.31 --write"]
    assert values("kube_proxy_strict_arp") == {"cp1": True, "w1": True}


@pytest.mark.parametrize(
    ("rule", "files"),
    [
        ("version-pin", {"group_vars/all.yml": "kube_version: 1.27.5\n"}),  # it would skip minors
        ("version-pin", {"group_vars/all.yml": 'ours: 1.32.5\nkube_version: "{{ ours }}"\n'}),
        ("assertion-fails", {"group_vars/all.yml": "kube_network_plugin: calicoo\n"}),
        ("values-conflict", {"group_vars/all.yml": "kubelet_image_gc_low_threshold: 90\n"}),
        (
            "values-conflict",  # no group has exactly w2, w3 and w4
            {
                "group_vars/kube_node.yml": "kubelet_enforce_node_allocatable: kube-reserved\n",
                "host_vars/w1.yml": "kube_reserved: true\n",
            },
        ),
    ],
)
def test_no_command_where_none_is_right(rule, files):
    inventory(files, CRIO_POOL)
    entry = check(release="2.31.0")
    assert findings(entry, rule)
    assert commands(entry, rule) == []


def test_no_command_tells_of_an_encrypted_value():
    inventory({"group_vars/all.yml": encrypted("kube_version: 1.32.5\nhelm_enabled: 'true'\n"), "password": "example"})
    entry = check("--vault-password-file", "password")
    assert findings(entry, "version-pin")
    assert findings(entry, "boolean-as-text")
    assert commands(entry) == []


def test_no_command_for_a_variable_that_a_later_step_rewrites():
    inventory("kube_version: v1.28.6\n")
    arguments = ("upgrade", "-i", "hosts.ini", "--from", "2.26", "--to")
    assert "kube_version=v1.29." in commands(report(*arguments, "2.27", code=None), "version-pin")[0]
    assert not any("=v1" in command for command in commands(report(*arguments, "2.28", code=None)))


def test_a_fleet_gets_one_command_in_every_format():
    for name in ("a", "b c"):
        write(f"inventory/{name}", {"hosts.ini": HOSTS, "group_vars/all.yml": METALLB})
    commit_all()
    arguments = ("check", "inventory", "--release", "2.31", "--format")
    command = f"{SET_ARP} inventory/a 'inventory/b c' --release 2.31 --write"
    for kind in ("text", "markdown"):
        assert [line.strip() for line in run(*arguments, kind, code=1).stdout.splitlines()].count(command) == 1
    own = f"{SET_ARP} 'inventory/b c' --release 2.31 --write"
    for kind in ("sarif", "github", "html"):
        assert own in html.unescape(run(*arguments, kind, code=1).stdout)
    [finding] = findings(json.loads(run(*arguments, "json", code=1).stdout)["inventories"][1], "assertion-fails")
    assert finding["command"] == own
    assert f"`{own}`" in finding["action"]
    paste(command)
    assert "kube_proxy_strict_arp" not in run(*arguments, "text", code=None).stdout


@pytest.mark.parametrize("kind", ["text", "markdown", "html", "json"])
def test_a_new_finding_in_a_diff_has_its_command(kind):
    write("prod", {"hosts.ini": HOSTS, "group_vars/all.yml": "cluster_name: prod\n"})
    commit_all()
    write("prod", {"group_vars/all.yml": f"cluster_name: prod\n{METALLB}"})
    assert f"{SET_ARP} prod --write" in run("diff", "--against", "HEAD", "--format", kind).stdout


def test_the_command_in_a_commit_works_while_the_pin_lags():
    requirements = (
        "collections:\n  - {name: https://github.com/kubernetes-sigs/kubespray, type: git, version: v2.27.1}\n"
    )
    write(".", {"requirements.yml": requirements})
    write("inventory/prod", {"hosts.ini": HOSTS, "group_vars/all.yml": "kube_network_plugin: cilium\n"})
    commit_all()
    run("upgrade", "--to", "2.28", "--commit", "--bump", code=None)
    [command] = [
        line for line in git("log", "-1", "--format=%B").splitlines() if "set cilium_enable_host_legacy" in line
    ]
    git("checkout", "HEAD~", "--", "requirements.yml")
    paste(command)
    assert any("cilium_enable_host_legacy_routing: true" in text for text in read("inventory").values())


def test_an_unset_kube_version_gets_the_one_that_the_cluster_can_take():
    inventory("")
    arguments = ("2.29", "2.30", "--bump", "--kube-version", "1.32.5")
    [command] = commands(upgrade(*arguments), "kube-version-not-raised")
    paste(command)
    assert values("kube_version", "2.30") == {"cp1": "1.33.7", "w1": "1.33.7"}
    assert findings(upgrade(*arguments), "kube-version-not-raised", "action-required") == []


@pytest.mark.parametrize("running", ["1.35.1", "1.29.5"])
def test_no_command_for_a_kube_version_that_the_release_cannot_install(running):
    inventory("")
    [finding] = findings(upgrade("2.29", "2.30", "--bump", "--kube-version", running), "kube-version-not-raised")
    assert finding["command"] is None


MISSPELT = METALLB + "matallb_auto_assign: false\n"


def test_unset_takes_the_variable_and_nothing_else():
    rest = METALLB + "kube_proxy_strict_arp: true\n# ours\n"
    inventory({"group_vars/all.yml": rest + "matallb_auto_assign: false\n"}, HOSTS + "[etcd]\ne1\ne2\n")
    [finding] = findings(check(), "assertion-fails")
    assert finding["action"].endswith(f" To remove it, run `{finding['command']}`.")
    paste(finding["command"])
    assert read("group_vars")["all.yml"] == rest


@pytest.mark.parametrize(
    ("files", "hosts"),
    [
        ({"group_vars/all.yml": MISSPELT}, HOSTS + "[storage]\nnas\n"),
        ({"group_vars/all.yml": MISSPELT + 'ours: "{{ matallb_auto_assign }}"\n'}, HOSTS),
        ({"group_vars/all.yml": MISSPELT, "host_vars/w1.yml": "matallb_auto_assign: true\n"}, HOSTS),
    ],
)
def test_no_unset_where_more_depends_on_the_variable(files, hosts):
    inventory(files, hosts)
    found = [item for item in findings(check(), "assertion-fails") if "matallb_auto_assign" in item["variables"]]
    assert found
    assert not any(item["command"] for item in found)


@pytest.mark.parametrize("folder", ["my repo/inventory/b c", "."])
@pytest.mark.parametrize("arguments", [["check"], ["diff", "--against", "HEAD"]], ids=["check", "diff"])
def test_a_terminal_in_another_folder_gets_the_way_to_the_top(folder, arguments, monkeypatch):
    top = write("my repo", {"inventory/b c/hosts.ini": HOSTS}).resolve()
    start, path = Path(folder).resolve(), top / "inventory/b c"
    monkeypatch.chdir(top)
    commit_all()
    write(path, {"group_vars/all.yml": METALLB})
    monkeypatch.chdir(start)
    output = run(*arguments, path, "--release", "2.31", code=None).stdout
    [(way, command)] = re.findall(r"^ +\(cd (.*) && (.*)\)$", output, re.MULTILINE)
    monkeypatch.chdir(*shlex.split(way))
    paste(command)
    assert any("kube_proxy_strict_arp: true" in text for text in read(path).values())
