"""Small inventories in the current folder, and what real Ansible makes of them."""

import re

import jinja2.nativetypes

from tests.support import HOSTS, findings, report, write
from tests.support.ansible import host_vars

# isort: split
from ansible.parsing.vault import VaultLib, VaultSecret

KUBELET, CONTROLLER = "kubelet_config_extra_args", "kube_kubeadm_controller_extra_args"
CLUSTER_VARS = "group_vars/k8s_cluster.yml"
MIXED_HOSTS = """\
[kube_control_plane]
cp1
both

[etcd]
cp1
both
e1

[kube_node]
both
w1
gpu1

[gpu]
gpu1

[k8s_cluster:children]
kube_control_plane
kube_node
"""
OLD_HOSTS = HOSTS.replace("kube_control_plane", "kube-master").replace("kube_node", "kube-node").replace("8s_", "8s-")
_JINJA = jinja2.nativetypes.NativeEnvironment(undefined=jinja2.StrictUndefined)
_JINJA.filters["combine"] = lambda left, right: {**left, **right}
_JINJA.filters["regex_replace"] = lambda text, pattern, replacement: re.sub(pattern, replacement, text)


def inventory(files=None, hosts=HOSTS):
    """`files` is a mapping of paths, or just the text of the cluster's group_vars."""
    write(".", {"hosts.ini": hosts, **({CLUSTER_VARS: files} if isinstance(files, str) else files or {})})


def encrypted(text, password="example"):
    return VaultLib().encrypt(text, VaultSecret(password.encode())).decode()


def places(entry, rule, level=None):
    return {(item["file"], item["line"]) for item in findings(entry, rule, level)}


def tune(*options, release="2.31", code=0):
    return report("tune", "-i", "hosts.ini", "--release", release, "--write", *options, code=code)


def upgrade(start, end, *options):
    return report("upgrade", "-i", "hosts.ini", "--from", start, "--to", end, "--write", *options)


def check(*options, release="2.31"):
    return report("check", "-i", "hosts.ini", "--release", release, *options, code=None)


def expanded(value, variables):
    if isinstance(value, dict):
        return {key: expanded(item, variables) for key, item in value.items()}
    if isinstance(value, str) and "{{" in value:
        return expanded(_JINJA.from_string(value).render(variables), variables)
    return value


def values(name, release="2.31", source="hosts.ini", **options):
    """{host: the variable as Ansible resolves it}, for the hosts that have it."""
    found = host_vars(source, release, **options)
    return {host: variables[name] for host, variables in found.items() if name in variables}


def mappings(name, release="2.31", source="hosts.ini", **options):
    """Like `values`, with references expanded."""
    found = host_vars(source, release, **options)
    return {host: expanded(variables[name], variables) for host, variables in found.items() if name in variables}
