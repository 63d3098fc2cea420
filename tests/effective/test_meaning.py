"""Our expansion of Jinja against real Ansible's."""

import pytest
import yaml

from migrator.catalog.release import find_release
from migrator.effective.estate import Estate
from migrator.effective.meaning.expansion import Expansion
from migrator.effective.meaning.terms import Term
from migrator.pipeline.opening import read_site
from migrator.project.selection import Selection
from migrator.project.targets import Project
from tests.support.inventories import MIXED_HOSTS, inventory
from tests.support.templated import templated_vars


def expanded(template):
    variables = {"ours": template, "version": "v1.31.4", "domains": ["b.example", "a.example"], "flags": {"v": 3}}
    inventory({"group_vars/all.yml": yaml.safe_dump(variables), "host_vars/w1.yml": "rack: r1\n"}, MIXED_HOSTS)
    project = Project(Selection(paths=("hosts.ini",)))
    site = read_site(project, project.candidates[0])
    estate = Estate([site.reread(project.tree, find_release("2.31"))])
    expansion = Expansion(estate, {"rack"}, {}, with_role_defaults=False)
    cohorts = estate.cohorts(["ours"])
    return {host: expansion.scope(cohort, host).variable("ours") for cohort in cohorts for host in cohort.hosts}


@pytest.mark.parametrize(
    "template",
    [
        "{{ groups['k8s_cluster'] }}",
        "{{ groups['all'] }}",
        "{{ group_names }}",
        "{{ query('inventory_hostnames', 'kube_node:!gpu:&k8s_cluster') }}",
        "{{ lookup('inventory_hostnames', 'etcd') }}",
        "{{ groups['kube_node'] | map('extract', hostvars) | selectattr('rack', 'defined') | list | length > 0 }}",
        "{% for host in groups['kube_node'] if host != 'both' %}{{ hostvars[host].get('rack', '-') }};{% endfor %}",
        "{% for domain in domains | sort %}{{ loop.index }}={{ domain }}{{ '' if loop.last else ',' }}{% endfor %}",
        "{% set parts = version[1:].split('.') %}minor {{ parts[1] }}",
        "{{ version is version('v1.30', '>=') }}",
        "{{ flags | combine({'a': rack | default('none')}) | dict2items }}",
        "{{ lookup('vars', 'ver' ~ 'sion') | regex_replace('^v', 'V') }}",
        "{{ (rack is defined) | ternary('racked', 'loose') }}",
    ],
)
def test_a_template_comes_to_what_ansible_makes_of_it(template):
    ours = expanded(template)
    assert ours == {host: found["ours"] for host, found in templated_vars("hosts.ini", "2.31", ["ours"]).items()}


def test_a_lookup_is_not_run(tmp_path):
    witness = tmp_path / "witness"
    assert isinstance(expanded(f"{{{{ lookup('pipe', 'touch {witness}') }}}}")["w1"], Term)
    assert not witness.exists()
