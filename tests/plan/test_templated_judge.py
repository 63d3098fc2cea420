"""The property tests pass over what cannot be templated, so a judge that expands too little would pass anything."""

import pytest

from tests.support.inventories import inventory
from tests.support.templated import ERROR, templated_vars


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ zone }}", "west"),
        ("{{ hostvars['cp1'].zone }}", "east"),
        ("{{ hostvars[groups['etcd'][0]].label }}", "in east"),
        ("{{ groups['k8s_cluster'] | map('extract', hostvars) | map(attribute='zone') | list }}", ["east", "west"]),
        ("{{ lookup('vars', 'label') }}", "in west"),
        ("{{ vars['zo' ~ 'ne'] }}", "west"),
        ("{{ query('inventory_hostnames', 'all:!etcd') }}", ["w1"]),
        ("{{ 'kube_node' in group_names }}", True),
        ("{{ from_extra }}", "west of here"),
        ("{{ from_role }}", "default"),
        ("{{ hostvars['w1'].from_role }}", ERROR),
        ("{{ nowhere }}", ERROR),
        ("{{ hostvars['w1'].broken }}", ERROR),
        ("{{ zone + ['list'] }}", ERROR),
    ],
)
def test_a_template_comes_to_what_it_would_in_a_play(template, expected):
    inventory(
        {
            "group_vars/all.yml": 'zone: west\nlabel: "in {{ zone }}"\nbroken: "{{ nowhere }}"\n',
            "host_vars/cp1.yml": "zone: east\n",
            "host_vars/w1.yml": f'asked: "{template}"\n',
            "extra.yml": 'from_extra: "{{ zone }} of here"\n',
        }
    )
    found = templated_vars("hosts.ini", "2.31", ["asked"], "extra.yml", {"from_role": "default", "zone": "none"})
    assert found == {"cp1": {}, "w1": {"asked": expected}}
