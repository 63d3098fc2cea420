"""A variable that refers to a changing one keeps its value or is named. Real Ansible templates the values."""

import pytest
import yaml

from tests.support import HOSTS, findings, read
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, OLD_HOSTS, encrypted, inventory, tune, upgrade
from tests.support.templated import ERROR, templated_vars

ALL_VARS = "group_vars/all.yml"
WITH_BALANCER = HOSTS + "[balancers]\nlb1\n"
SCHEDULER = "kube_kubeadm_scheduler_extra_args"
DUAL_STACK, VERSION = "enable_dual_stack_networks: true", "kube_version: v1.31.4"
STRICT = "kube_network_plugin: cilium\ncilium_kube_proxy_replacement: strict"
DOMAINS = "additional_no_proxy: [example.org, example.net]"
TO_2_27, TO_2_28, TO_2_31 = ("2.26", "2.27"), ("2.27", "2.28"), ("2.30", "2.31")


def with_expression(setting, expression, hosts=WITH_BALANCER):
    inventory({ALL_VARS: f"{setting}\n{yaml.safe_dump({'ours': expression}, width=1000)}"}, hosts)


def ours(release, name="ours"):
    return {host: found.get(name) for host, found in templated_vars("hosts.ini", release, [name]).items()}


def named(result, level):
    return {item["variables"][0] for item in findings(result, "side-effect", level)}


@pytest.mark.parametrize(
    ("route", "setting", "expression"),
    [
        (TO_2_28, DUAL_STACK, "{{ hostvars[inventory_hostname].get('enable_dual_stack_networks', false) }}"),
        (TO_2_28, DUAL_STACK, "{{ hostvars.values() | map(attribute='enable_dual_stack_networks') | list }}"),
        (TO_2_28, DUAL_STACK, "{{ {'enable_dual_stack_networks': 1}.enable_dual_stack_networks }}"),
        (TO_2_28, STRICT, "{{ cilium_kube_proxy_replacement == 'strict' }}"),
        (TO_2_28, STRICT, "{{ cilium_kube_proxy_replacement not in ['partial', 'disabled'] }}"),
        (TO_2_28, VERSION, "https://mirror.example.org/{{ kube_version }}/kubectl"),
        (TO_2_28, VERSION, "{{ hostvars['cp1']['kube_version'] | default('v1.30.0') }}"),
        (TO_2_28, VERSION, "{{ kube_version[1:] }}"),
        (TO_2_28, VERSION, "{% for kube_version in ['v1.30.8'] %}{{ kube_version }}{% endfor %} {{ kube_version }}"),
        (TO_2_28, "helm_version: '{% if true %}v3.17.0{% else %}v3.16.4{% endif %}'", "helm-{{ helm_version }}.tgz"),
        (TO_2_28, "helm_version: 'v3.{{ 17 }}.0'", "helm-{{ helm_version }}.tgz"),
        (TO_2_28, VERSION, "{% with kube_version = kube_version %}{{ kube_version }}{% endwith %}"),
        (TO_2_28, VERSION, "{{ ['v1.31.4'] | select('eq', kube_version) | first }}"),
        (TO_2_31, "additional_no_proxy: []", "{{ additional_no_proxy + ['localhost'] }}"),
        (TO_2_31, DOMAINS, "localhost,{{ additional_no_proxy | join(',') }}"),
        (TO_2_31, DOMAINS, "{{ additional_no_proxy | default([]) | join(' ') }}"),
        (TO_2_31, DOMAINS, "{{ additional_no_proxy + ['localhost'] }}"),
        (TO_2_27, "kubelet_custom_flags: --v=2", "{{ kubelet_custom_flags }} --rotate-certificates"),
    ],
)
def test_a_reference_is_reworded_to_keep_its_value(route, setting, expression):
    with_expression(setting, expression)
    before = ours(route[0])
    result = upgrade(*route)
    assert ERROR not in before.values()
    assert ours(route[1]) == before
    assert result["changes"]
    assert findings(result, "side-effect") + findings(result, "old-name-left") + findings(result, "cannot-edit") == []
    assert upgrade(*route)["changes"] == []


@pytest.mark.parametrize(
    "expression",
    [
        "{{ query('inventory_hostnames', 'kube-node:!kube-master') }}",
        "{% set group = 'kube-master' %}{{ groups[group] }}",
        "{{ 'kube-node' in group_names }}",
        "{{ groups['kube-master'] | difference([inventory_hostname]) | first | default('alone') }}",
    ],
)
def test_an_expression_follows_a_renamed_group(expression):
    with_expression("", expression, OLD_HOSTS)
    before = ours("2.26")
    upgrade(*TO_2_27)
    assert ours("2.27") == before
    assert "kube-" not in read(".")[ALL_VARS]


def test_a_group_name_that_is_printed_stays_while_the_one_that_is_tested_follows():
    with_expression("", "{{ 'kube-master' if 'kube-master' in group_names else 'worker' }}", OLD_HOSTS)
    upgrade(*TO_2_27)
    assert ours("2.27") == {"cp1": "kube-master", "w1": "worker"}


def test_a_macros_own_argument_is_not_reworded():
    with_expression(VERSION, "{% macro url(kube_version) %}x/{{ kube_version }}{% endmacro %}{{ url(kube_version) }}")
    upgrade(*TO_2_28)
    assert ours("2.28")["w1"] == "x/v1.31.4"


def test_a_reference_suits_both_the_cluster_and_a_machine_whose_version_keeps_its_v():
    with_expression(VERSION, "https://mirror.example.org/{{ kube_version }}/kubectl")
    inventory({"group_vars/balancers.yml": "kube_version: v1.29.0\n"}, WITH_BALANCER)
    before = ours("2.27")
    upgrade(*TO_2_28)
    assert ours("2.28") == before
    assert upgrade(*TO_2_28)["changes"] == []


def test_every_variable_that_changes_is_a_required_action_at_any_depth():
    references = "first: '{{ kube_cpu_reserved }}'\nsecond: 'is {{ first }}'\nsame: '{{ first is defined }}'\n"
    inventory("kube_cpu_reserved: 100m\nkube_master_cpu_reserved: 300m\n" + references)
    result = upgrade(*TO_2_27)
    assert named(result, "action-required") == {"first", "second"}
    assert {(item["line"], *item["hosts"]) for item in findings(result, "side-effect")} == {(2, "cp1"), (3, "cp1")}


def test_a_value_that_only_the_play_knows_is_a_warning():
    with_expression(STRICT, "{{ lookup('pipe', 'render ' ~ cilium_kube_proxy_replacement) }}")
    result = upgrade(*TO_2_28)
    assert (named(result, "warning"), named(result, "action-required")) == ({"ours"}, set())


def test_a_lookup_whose_arguments_stay_raises_no_alarm():
    with_expression(VERSION, "{{ lookup('url', 'https://mirror.example.org/' ~ kube_version) }}")
    assert findings(upgrade(*TO_2_28), "side-effect") == []


def test_a_reference_in_a_vault_is_named_since_it_cannot_be_reworded():
    inventory({CLUSTER_VARS: VERSION, ALL_VARS: encrypted("ours: 'get-{{ kube_version }}'"), "password": "example"})
    result = upgrade(*TO_2_28, "--vault-password-file", "password")
    assert named(result, "action-required") == {"ours"}


@pytest.mark.parametrize("own_mapping", [f"{CONTROLLER}: {{v: '3'}}", ""])
def test_controller_flags_do_not_leak_into_a_mapping_that_is_built_on_the_controllers(own_mapping):
    inventory(f"{SCHEDULER}: '{{{{ {CONTROLLER} | default({{}}) }}}}'\n{own_mapping}\n")
    before = ours("2.31", SCHEDULER)
    result = tune()
    assert ours("2.31", SCHEDULER) == before
    assert all(SCHEDULER in item["variables"] for item in findings(result, "cannot-edit"))
    assert findings(result, "cannot-edit")


def test_a_helper_that_carries_our_variable_to_the_mapping_is_no_side_effect():
    variable = "kube_controller_concurrent_job_syncs"
    inventory(
        f"{variable}: 8\nflags: {{concurrent-job-syncs: '{{{{ {variable} }}}}'}}\n{CONTROLLER}: '{{{{ flags }}}}'\n"
    )
    result = tune("--concurrent", "job=12")
    assert findings(result, level="action-required") == []
    assert int(ours("2.31", CONTROLLER)["cp1"]["concurrent-job-syncs"]) == 12


def test_an_expression_that_comes_to_empty_text_is_tuned_like_an_empty_mapping():
    inventory(f"flags: ''\n{CONTROLLER}: '{{{{ flags }}}}'\n")
    tune("--concurrent", "job=12")
    assert int(ours("2.31", CONTROLLER)["cp1"]["concurrent-job-syncs"]) == 12


def test_an_expression_that_comes_to_other_text_is_left_alone():
    inventory(f"flags: --v=3\n{CONTROLLER}: '{{{{ flags }}}}'\n")
    assert findings(tune(), "cannot-edit")
    assert ours("2.31", CONTROLLER)["cp1"] == "--v=3"
