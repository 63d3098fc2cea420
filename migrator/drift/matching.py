"""Which node is which host, and whether this is the inventory's cluster at all."""

import ipaddress
from collections.abc import Iterable
from typing import Any, NamedTuple

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE
from migrator.drift.expectations import cohorts_in
from migrator.drift.snapshot import Node, Snapshot
from migrator.effective.cohort import Cohort
from migrator.effective.site import Site
from migrator.errors import UsageError
from migrator.inventory.expansion import Unknown
from migrator.reports.text import count, some
from migrator.values import MISSING, is_template

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
_OVERRIDE = "kube_override_hostname"
_UNNAMED = "kubernetes"  # kubeadm's own default
_NODE_ADDRESSES = ("ip", "ip6")
_OTHER_ADDRESSES = ("access_ip", "access_ip6", "ansible_host", "ansible_ssh_host")
_PRIVATE_BLOCKS = [ipaddress.ip_network(block) for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")]


class Host(NamedTuple):
    name: str
    node_name: str
    """Empty where the inventory does not decide it."""
    node_addresses: set[Address]
    """What Kubespray gives the kubelet."""
    other_addresses: set[Address]
    """What it is reached at, which may be a translated address or another network's."""


class Matching(NamedTuple):
    pairs: list[tuple[Host, Node]]
    hosts_without_node: list[str]
    nodes_without_host: list[str]


def hosts_of(site: Site) -> list[Host]:
    """Those that should be nodes, in the inventory's order."""
    cohorts = cohorts_in(site, CLUSTER, [_OVERRIDE, "cloud_provider", *_NODE_ADDRESSES, *_OTHER_ADDRESSES])
    found = {name: _host(name, cohort) for cohort in cohorts if not cohort.is_assumed for name in cohort.hosts}
    if not found:
        cause = f"{site.target.path} lists no hosts that can be read without running or decrypting it"
        raise UsageError(f"{cause}. {site.cluster.hosts.how_to_show()}")
    return [found[name] for name in site.cluster.graph.hosts if name in found]


def _host(name: str, cohort: Cohort) -> Host:
    node_name = _own_value(_OVERRIDE, name, cohort)
    if node_name is MISSING:
        provider = cohort.expanded("cloud_provider")
        node_name = "" if isinstance(provider, str) and provider == "aws" else name
    return Host(
        name,
        node_name.strip().lower() if isinstance(node_name, str) else "",
        _addresses(_own_value(variable, name, cohort) for variable in _NODE_ADDRESSES),
        _addresses([name, *(_own_value(variable, name, cohort) for variable in _OTHER_ADDRESSES)]),
    )


def _own_value(variable: str, host: str, cohort: Cohort) -> Any:
    """Also where it is made from the host's name, which a cohort does not know."""
    value, written = cohort.expanded(variable), cohort.value(variable)
    if not (isinstance(value, Unknown) and is_template(written)):
        return value
    names = {"inventory_hostname": host, "inventory_hostname_short": host.partition(".")[0]}

    def look_up(name: str) -> Any:
        found = names[name] if name in names else cohort.effective(name)
        return Unknown() if found is MISSING else found

    return cohort.evaluate(written, look_up)


def _addresses(values: Iterable[Any]) -> set[Address]:
    found = set()
    for value in values:
        try:
            found.add(ipaddress.ip_address(value.strip() if isinstance(value, str) else ""))
        except ValueError:
            continue
    return found


def match(hosts: list[Host], nodes: list[Node]) -> Matching:
    free = {node.name: node for node in nodes}
    found = {host.name: free.pop(host.node_name) for host in hosts if host.node_name in free}
    by_address = {address: node.name for node in free.values() for address in _addresses(node.addresses)}
    for host in (host for host in hosts if not host.node_name):
        addresses = (*host.node_addresses, *host.other_addresses)
        guesses = [*map(by_address.get, addresses), host.name.lower(), host.name.lower().partition(".")[0]]
        if name := next((guess for guess in guesses if guess in free), None):
            found[host.name] = free.pop(name)
    pairs = [(host, found[host.name]) for host in hosts if host.name in found]
    return Matching(pairs, [host.name for host in hosts if host.name not in found], list(free))


def _is_same_machine(host: Host, node: Node) -> bool | None:
    """None where the addresses do not tell."""
    actual = _addresses(node.addresses)
    if actual & (host.node_addresses or host.other_addresses):
        return True
    if {address.version for address in actual} & {address.version for address in host.node_addresses}:
        return False
    # A floating or management address is mostly from another block than the node's own.
    for block in _PRIVATE_BLOCKS:
        if any(address in block for address in actual) and any(address in block for address in host.other_addresses):
            return False
    return None


def at_other_addresses(matching: Matching) -> list[tuple[Host, Node]]:
    return [pair for pair in matching.pairs if _is_same_machine(*pair) is False]


def sign_of_another_cluster(site: Site, matching: Matching, snapshot: Snapshot) -> str:
    """Empty if there is none. Matching addresses outweigh all else."""
    pairs, hosts, nodes = matching
    if not pairs:
        return f"it has none of the hosts ({some(hosts, 3)}), and its nodes are {some(nodes, 3) or 'none'}"
    name = _cluster_name(site)
    # A name of its own outweighs the addresses that only Ansible uses.
    is_named_alike = snapshot.cluster_name == name and name not in ("", site.default("cluster_name"))
    strangers = [node for host, node in at_other_addresses(matching) if host.node_addresses or not is_named_alike]
    confirmed = sum(_is_same_machine(*pair) is True for pair in pairs)
    if len(strangers) > confirmed:
        example = f"{strangers[0].name} is at {', '.join(strangers[0].addresses)}"
        return f"the inventory has other addresses for {count(len(strangers), 'node')} ({example})"
    if confirmed:
        return ""
    if name and snapshot.cluster_name not in ("", _UNNAMED, name):
        return f"kubeadm calls it {snapshot.cluster_name}, which is not the inventory's `cluster_name`"
    if len(pairs) < min(len(hosts), len(nodes)) and not is_named_alike:
        return f"it has only {len(pairs):,} of the {count(len(pairs) + len(hosts), 'host')}, among {some(nodes, 3)}"
    return ""


def _cluster_name(site: Site) -> str:
    """Empty if it is not certain."""
    for cohort in cohorts_in(site, CONTROL_PLANE, ["cluster_name"]):
        name = cohort.effective("cluster_name")
        if isinstance(name, str) and (cohort.winner("cluster_name") or not cohort.cluster.unchecked()):
            return name
    return ""
