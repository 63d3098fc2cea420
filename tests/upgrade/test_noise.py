import pytest

from tests.support import findings
from tests.support.inventories import CLUSTER_VARS, inventory, upgrade


def test_what_everyone_gets_is_a_note_unless_it_keeps_a_node_from_starting():
    inventory("container_manager: containerd\nresolvconf_mode: host_resolvconf\n")
    result = upgrade("2.21", "2.31")
    assert [item["rule"] for item in result["findings"] if item["level"] != "info"] == ["cgroup-v1-refused"]


@pytest.mark.parametrize(
    ("start", "end", "rule", "line"),
    [
        ("2.19", "2.20", "docker-through-cri-dockerd", "files_repo: https://m\ncontainer_manager: docker"),
        ("2.25", "2.26", "kube-reserved-always-applied", "kube_master_cpu_reserved: 1"),
        ("2.26", "2.27", "system-reserved-always-applied", "system_memory_reserved: 2Gi"),
        ("2.27", "2.28", "kubelet-bind-address-default", "kubelet_address: 10.0.0.9"),
        ("2.27", "2.28", "containerd-2-default", "containerd_extra_args: '[debug]'"),
        ("2.28", "2.29", "node-names-need-dns", "populate_inventory_to_hosts_file: true"),
    ],
)
def test_it_is_a_warning_on_the_hosts_where_something_shows_that_it_matters(start, end, rule, line):
    inventory({CLUSTER_VARS: "", "host_vars/w1.yml": line})
    [found] = findings(upgrade(start, end), rule, "warning")
    assert (found["hosts"], found["file"], found["line"]) == (["w1"], "host_vars/w1.yml", 1)
