"""Generated inventories for the benchmarks."""

import subprocess
from functools import cache
from pathlib import Path

import yaml

from migrator.catalog import history
from migrator.catalog.defaults import default_of
from migrator.catalog.release import all_rules, find_release
from migrator.catalog.rules import RemoveVariables
from migrator.values import MISSING

# The size of the group_vars in Kubespray 2.31's sample, most of which is comments.
SAMPLE_FILES, SAMPLE_BYTES = 26, 78_000
KUBERNETES = {"2.15": "v1.19.7", "2.27": "v1.31.4", "2.31": "1.34.3"}
RENAMED = {
    "containerd_metadata_root_dir": "containerd_storage_dir",
    "nodelocaldnsdns_memory_requests": "nodelocaldns_memory_requests",
    "ipip_mode": "calico_ipip_mode",
    "disable_swap": "kubelet_fail_swap_on",
}
_COMMENT = "# A setting that this cluster leaves at its default, explained at some length.\n# setting_{}: value\n\n"


@cache
def _settings(release):
    """As YAML, each name that the release's sample sets, with a value that makes an upgrade do its usual work."""
    removals = [rule for rule in all_rules().values() if isinstance(rule, RemoveVariables)]
    stock = {name: values[0] for rule in removals for name, values in rule.stock.items()}
    chosen = {
        "kube_version": KUBERNETES[release],
        "kube_network_plugin": "calico",
        "container_manager": "docker" if release == "2.15" else "containerd",
        "kube_pods_subnet": "10.0.0.0/8",
        "kube_network_node_prefix": 24,
        "kube_apiserver_ip": "{{ kube_service_addresses | ipaddr('net') | ipaddr(1) | ipaddr('address') }}",
        "kube_feature_gates": [],
        "kubeadm_patches": [],
        "dns_domain": "{{ cluster_name }}",
        "kube_apiserver_port": 6443,
        "kube_proxy_nodeport_addresses": [],
        "loadbalancer_apiserver_port": 6443,
        "loadbalancer_apiserver_healthcheck_port": 8081,
    }
    names = [name for name in history.known_names() if history.is_in_sample(name, find_release(release))]
    defaults = {name: value for name in names if (value := default_of(name, find_release(release))) is not MISSING}
    values = {**defaults, **stock, **chosen}
    return {name: yaml.safe_dump({name: values.get(name, False)}, width=200) for name in names}


def _address(number):
    return f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}"


def ssh_address(number):
    return {"ansible_host": _address(number)}


def all_addresses(number):
    return dict.fromkeys(("ansible_host", "ip", "access_ip"), _address(number))


def old_names(number):
    """Beside the address, variables that four different releases rename."""
    values = (f"/data/{number}/containerd", f"{70 + number % 40}Mi", "Never", False)
    return {**ssh_address(number), **dict(zip(RENAMED, values, strict=True))}


def mixed_edits(number):
    """From 2.27 to 2.28: a version, a rename, a removal and a reshaped value, which is another on each host."""
    return {
        "kube_version": f"v1.31.{number % 5}",
        "enable_dual_stack_networks": False,
        "krew_enabled": False,
        "runc_binary_checksum": f"a{number:063x}",
    }


def _hosts_file(names, groups, inline, as_yaml):
    control_plane, node, both = groups
    members = {control_plane: names[:3], "etcd": names[:3], node: names[3:]}
    variables = {name: inline(number) for number, name in enumerate(names)} if inline else {}
    if as_yaml:
        children = {group: {"hosts": dict.fromkeys(hosts)} for group, hosts in members.items()}
        children[both] = {"children": dict.fromkeys([control_plane, node])}
        return yaml.dump({"all": {"hosts": variables, "children": children}}, Dumper=yaml.CSafeDumper, sort_keys=False)
    lines = [" ".join([name, *(f"{key}={value}" for key, value in own.items())]) for name, own in variables.items()]
    sections = {**({"all": lines} if lines else {}), **members, f"{both}:children": [control_plane, node]}
    return "".join(f"[{group}]\n" + "".join(f"{line}\n" for line in lines) for group, lines in sections.items())


def _group_vars(release, both, files, label):
    """As in the sample, one file has most of the settings and a sixth of the bytes."""
    settings = _settings(release)
    main = [block for name, block in settings.items() if name.startswith(("kube", "container_", "dns", "enable"))]
    others = [block for block in settings.values() if block not in main]
    shares = {f"group_vars/{both}/cluster.yml": (main, SAMPLE_BYTES // 6)}
    for number in range(files - 1):
        size = SAMPLE_BYTES * 5 // 6 // (SAMPLE_FILES - 1)
        shares[f"group_vars/{'all' if number % 2 else both}/part{number}.yml"] = (others[number :: files - 1], size)
    texts = {}
    for path, (blocks, size) in shares.items():
        blocks = blocks or [""]
        comments = max(size - sum(map(len, blocks)), 0) // len(_COMMENT)
        for number in range(comments):
            blocks[number % len(blocks)] = _COMMENT.format(number) + blocks[number % len(blocks)]
        texts[path] = f"---\n# {path} of cluster {label}\n" + "".join(blocks)  # no two files are the same text
    return texts


def _host_vars(number, kind):
    text = f"---\nansible_host: {_address(number)}\nip: {_address(number)}\n"
    text += f"node_labels:\n  rack: r{number % 40}  # from the CMDB\n  slot: s{number}\n"
    if kind == "mapping":
        text += "kubelet_config_extra_args:\n  maxPods: 110\n"
    if kind == "old names":
        text += "".join(f"{name}: {value}\n" for name, value in old_names(number).items() if name in RENAMED)
    if kind == "mixed edits":
        text += "".join(f"{name}: {value}\n" for name, value in mixed_edits(number).items())
    return text


def cluster(folder, hosts=6, release="2.31", host_vars=None, inline=None, as_yaml=False, files=SAMPLE_FILES, label=0):
    """Returns the hosts file.

    `host_vars` is None, "plain", "mapping" for files that `tune` must each edit, or "old names" or "mixed edits"
    for files that `upgrade` must. `inline` gives the variables that stand in the hosts file, from a host's number.
    """
    folder = Path(folder)
    groups = ("kube_control_plane", "kube_node", "k8s_cluster")
    if release == "2.15":
        groups = ("kube-master", "kube-node", "k8s-cluster")
    names = [f"node{number:05}" for number in range(hosts)]
    hosts_file = "hosts.yml" if as_yaml else "hosts.ini"
    texts = {hosts_file: _hosts_file(names, groups, inline, as_yaml), **_group_vars(release, groups[-1], files, label)}
    for number, name in enumerate(names if host_vars else ()):
        texts[f"host_vars/{name}.yml"] = _host_vars(number, host_vars)
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    if not any((place / ".git").exists() for place in folder.parents):
        _init(folder)
    return folder / hosts_file


def commit_and_edit(hosts_file):
    """Then the work tree has three other values for many hosts, one of them disruptive, and one other address."""
    folder = hosts_file.parent
    author = ("-c", "user.name=Operator", "-c", "user.email=operator@example.org")
    for command in (("add", "--all"), (*author, "commit", "--quiet", "--message=start")):
        subprocess.run(["git", "-C", folder, *command], check=True)
    settings = "kubelet_max_pods: 200\nkubelet_config_extra_args: {registryPullQPS: 20}\n"
    (folder / "group_vars/kube_node.yml").write_text(settings)
    edits = {folder / "group_vars/k8s_cluster/cluster.yml": ("10.0.0.0/8", "10.0.0.0/9")}
    own = folder / "host_vars/node00004.yml"
    edits[own if own.exists() else hosts_file] = (f"{_address(4)}\n", "10.255.0.1\n")
    for path, (old, new) in edits.items():
        path.write_text(path.read_text().replace(old, new))
    return hosts_file


def repository(folder, inventories, release="2.31", is_listed=False):
    """Returns the hosts files. If `is_listed`, the configuration file has an entry with the release for each."""
    _init(folder)
    paths = [f"inventory/c{number:03}" for number in range(inventories)]
    if is_listed:
        entries = "".join(f'  - path: {path}\n    release: "{release}"\n' for path in paths)
        Path(folder, ".kubespray-migrator.yml").write_text(f"version: 1\ninventories:\n{entries}")
    return [cluster(Path(folder, path), release=release, label=path) for path in paths]


def _init(folder):
    subprocess.run(["git", "init", "--quiet", folder], check=True)
