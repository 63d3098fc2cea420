"""Nothing is quadratic in hosts or inventories. Calls are counted at two sizes, which needs no clock."""

import cProfile
import pstats

import pytest
import yaml

from tests.support import HOSTS, commit_all, run, write

FACTOR = 4
# Linear work grows by FACTOR at most, and quadratic work by up to its square.
MOST_GROWTH = 8
FEWEST_CALLS = 300
UPGRADE = ("upgrade", "--from", "2.27", "--to", "2.28")
TUNE = ("tune", "--release", "2.31")
CHECK = ("check", "--release", "2.31")


def calls(command, folder):
    """By function, and what the command printed."""
    with cProfile.Profile() as profile:
        result = run(*command, folder, code=None)
    assert result.code in (0, 1), result.stderr
    counts = {function: figures[1] for function, figures in pstats.Stats(profile).stats.items()}
    return counts, result.stdout + result.stderr


def assert_linear(tmp_path, command, build, size, evidence):
    """Each folder's name goes into its texts, so that nothing remembered of one serves the next."""
    run(*command, build(tmp_path / "warm", 2), code=None)
    small, _ = calls(command, build(tmp_path / "small", size))
    large, output = calls(command, build(tmp_path / "large", size * FACTOR))
    assert output.count(evidence) >= size * FACTOR
    growing = {
        function: (small.get(function, 0), count)
        for function, count in large.items()
        if count > max(FEWEST_CALLS, small.get(function, 0) * MOST_GROWTH)
    }
    assert not growing


def cluster(form, variables):
    def build(folder, size):
        hosts = {f"{folder.name}{number}": {"ansible_host": f"10.0.0.{number}", **variables} for number in range(size)}
        files = {".git/HEAD": "", "hosts.ini": HOSTS + "[kube_node]\n"}
        if form == "yaml":
            first = {"hosts": {"cp1": None}}
            groups = {"kube_control_plane": first, "etcd": first, "kube_node": {"hosts": hosts}}
            return write(folder, {".git/HEAD": "", "hosts.yml": yaml.safe_dump(_unshared(groups))})
        for host, own in hosts.items():
            words = [f"{name}={value}" for name, value in own.items()] if form == "ini" else []
            files["hosts.ini"] += " ".join([host, *words]) + "\n"
            if form == "host_vars":
                files[f"host_vars/{host}.yml"] = f"# {host}\n" + yaml.safe_dump(own)
        return write(folder, files)

    return build


def _unshared(value):
    return {key: _unshared(item) for key, item in value.items()} if isinstance(value, dict) else value


def fleet(is_sharing):
    def build(folder, size):
        names = [f"{folder.name}{number}" for number in range(size)]
        entries = "".join(f"  - path: inventory/{name}\n    release: '2.27'\n" for name in names)
        write(folder, {".git/HEAD": "", ".kubespray-migrator.yml": f"version: 1\ninventories:\n{entries}"})
        write(folder, {"common.yml": "kube_network_plugin: calico\n"})
        for name in names:
            variables = f"cluster_name: {name}.local\nenable_dual_stack_networks: false\n"
            inventory = write(folder / "inventory" / name, {"hosts.ini": HOSTS, "group_vars/kube_node.yml": variables})
            if is_sharing:
                (inventory / "group_vars/all.yml").symlink_to("../../../common.yml")
        return folder

    return build


@pytest.mark.parametrize("form", ["ini", "yaml", "host_vars"])
@pytest.mark.parametrize(
    ("command", "variables", "evidence"),
    [
        (TUNE, {"kubelet_config_extra_args": {}}, "Before tuning"),
        ((*CHECK, "--format", "json"), {"ip": "10.0.0.300", "kubelet_max_pods": "many"}, '"wrong-address"'),
        ((*UPGRADE, "--format", "html"), {"enable_dual_stack_networks": False, "ip": "10.0.0.300"}, "ipv6_stack"),
        (("set", "kubelet_max_pods=200", "--release", "2.31"), {"kubelet_max_pods": 90}, "200"),
        (("set", "node_labels.rack=r1", "--release", "2.31"), {"node_labels": {}}, "r1"),
        (
            ("unset", "kubelet_max_pods", "--release", "2.31", "--format", "json"),
            {"kubelet_max_pods": 90},
            "edited too",
        ),
    ],
    ids=["tune", "check", "upgrade", "set", "set an entry", "unset"],
)
def test_work_is_linear_in_hosts(tmp_path, form, command, variables, evidence):
    assert_linear(tmp_path, command, cluster(form, variables), 15, evidence)


@pytest.mark.parametrize("is_sharing", [False, True], ids=["apart", "sharing"])
def test_work_is_linear_in_listed_inventories(tmp_path, is_sharing):
    assert_linear(tmp_path, ("upgrade", "--to", "2.28"), fleet(is_sharing), 4, "+ipv6_stack")


@pytest.mark.parametrize("form", ["ini", "host_vars"])
@pytest.mark.parametrize("other", [("--against", "HEAD"), ("--with", "other")], ids=["against", "with"])
def test_diff_is_linear_in_hosts(tmp_path, form, other):
    """Each host has a value of its own that changes, and a list of all hosts changes too."""
    text = """own: "{{ ansible_host }}/%d"\nall: "{{ groups.all | map('extract', hostvars, 'size') | list }}"\n"""

    def build(folder, size):
        cluster(form, {"size": 1})(folder, size)
        (folder / ".git/HEAD").unlink()
        commit_all(write(folder, {"group_vars/kube_node.yml": text % 1, "group_vars/all.yml": "size: 1\n"}))
        return write(folder, {"group_vars/kube_node.yml": text % 2, "group_vars/all.yml": "size: 2\nndots: 3\n"})

    build(tmp_path / "other", 2)
    write("other", {"group_vars/kube_node.yml": text % 1, "group_vars/all.yml": "size: 1\n"})
    assert_linear(tmp_path, ("diff", *other, "--release", "2.31", "--format", "json"), build, 15, "large")


def test_checks_of_hosts_that_are_alike_do_not_grow_with_their_number(tmp_path):
    variables = {"ip": "10.0.0.1", "calico_ipip_mode": "Never", "kubelet_fail_swap_on": False, "kubelet_max_pods": 90}
    evaluations = []
    for size in (3, 30):
        counts, _ = calls(CHECK, cluster("ini", variables)(tmp_path / f"n{size}n", size))
        evaluations.append(sum(count for (_, _, name), count in counts.items() if name == "holds"))
    assert evaluations[0] == evaluations[1] > 0
