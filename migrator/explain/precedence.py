"""Why Ansible prefers one definition to another."""

import os
from typing import NamedTuple

from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer, Tier

_TIERS = {
    Tier.INLINE_ALL: "variables of `all` in the hosts file",
    Tier.INLINE_GROUP: "group variables in the hosts file",
    Tier.ALL: "files in group_vars/all",
    Tier.PLAYBOOK_ALL: "the playbook's files in group_vars/all",
    Tier.GROUP: "a group's files in group_vars",
    Tier.PLAYBOOK_GROUP: "the playbook's files in group_vars",
    Tier.INLINE_HOST: "host variables in the hosts file",
    Tier.HOST: "files in host_vars",
    Tier.PLAYBOOK_HOST: "the playbook's files in host_vars",
    Tier.IMPORT: "the `vars` of a wrapper's import_playbook",
    Tier.INCLUDED: "files that a wrapper loads with include_vars",
    Tier.EXTRA: "extra variables (-e)",
}


class Reason(NamedTuple):
    kind: str
    text: str


def scope_of(layer: Layer) -> str:
    if layer.tier is Tier.EXTRA:
        return "extra variables"
    if layer.is_from_wrapper:
        return "vars of import_playbook" if layer.tier is Tier.IMPORT else "include_vars"
    return f"{'group' if layer.is_for_group else 'host'} {layer.owner}"


def why_above(cluster: Cluster, high: Layer, low: Layer) -> Reason:
    """The first of Ansible's rules, in the order that it applies them, that tells two layers apart."""
    if high.tier is not low.tier:
        return Reason("tier", f"{_TIERS[high.tier]} outrank {_TIERS[low.tier]}")
    if high.tier is Tier.IMPORT:
        return Reason("outer-import", "the `vars` of an outer import replace those of an inner one")
    if high.tier is Tier.INCLUDED:
        return Reason("later-include", "a file that include_vars loads later outranks an earlier one")
    if high.source != low.source:
        if high.tier is Tier.EXTRA:
            return Reason("later-extra-vars", "a later -e outranks an earlier one")
        return Reason("later-source", "the variables beside a later -i outrank those beside an earlier one")
    if high.owner != low.owner:
        return _group_order(cluster, high.owner, low.owner)
    if high.path == low.path:
        return Reason("line-order", "in one file, the later line wins")
    if high.tier in (Tier.INLINE_ALL, Tier.INLINE_GROUP, Tier.INLINE_HOST):
        return Reason("later-source", "of two hosts files, the one that is read later wins")
    folder = os.path.commonpath([high.path, low.path])
    later, earlier = (os.path.relpath(layer.path, folder) for layer in (high, low))
    return Reason("file-order", f"files of {scope_of(high)} are read by name, and `{later}` comes after `{earlier}`")


def _group_order(cluster: Cluster, high: str, low: str) -> Reason:
    graph = cluster.graph
    depths = graph.depth(high), graph.depth(low)
    if depths[0] != depths[1]:
        return Reason("depth", f"`{high}` is nested deeper than `{low}` (depth {depths[0]} against {depths[1]})")
    above, below = (graph.groups[name].priority if name in graph.groups else 1 for name in (high, low))
    if above != below:
        return Reason(
            "priority",
            f"at equal depth, `{high}` has a higher ansible_group_priority than `{low}` ({above} against {below})",
        )
    return Reason("name-order", f"at equal depth and priority, the name `{high}` sorts after `{low}`")
