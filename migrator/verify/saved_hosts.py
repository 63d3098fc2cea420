"""Ansible cannot read a saved list, and must not run what made it. It is given the list as a hosts file instead."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer
from migrator.paths import folder_of
from migrator.values import Encrypted, UnsafeText, map_leaves


def readable_sources(cluster: Cluster, scratch: Path) -> Sequence[str | Path]:
    hosts = cluster.hosts
    if not hosts.saved:
        return cluster.sources.inventories
    hidden = {*hosts.saved, *hosts.dynamic}
    sources: list[str | Path] = []
    for number, source in enumerate(cluster.sources.inventories):
        if os.path.isdir(source) or os.path.realpath(source) in hidden:
            sources.append(_links_to(source, hidden, scratch / f"source-{number}"))
        else:
            sources.append(source)
    hosts_file = scratch / "saved-hosts.json"
    hosts_file.write_text(json.dumps(map_leaves(_as_hosts_file(cluster), _tagged), default=str))
    return [*sources, hosts_file]


def _links_to(source: str, hidden: set[str], copy: Path) -> Path:
    """A folder that brings along what the source does, but for the hidden files."""
    folder = folder_of(source)
    copy.mkdir()
    for name in os.listdir(folder) if os.path.isdir(source) else ("group_vars", "host_vars"):
        path = os.path.realpath(os.path.join(folder, name))
        if os.path.exists(path) and path not in hidden:
            (copy / name).symlink_to(path)
    return copy


def _as_hosts_file(cluster: Cluster) -> dict[str, Any]:
    graph, saved = cluster.graph, cluster.hosts.saved

    def values(layers: list[Layer]) -> dict[str, Any]:
        return {name: value for layer in layers if layer.path in saved for name, value in layer.values.items()}

    groups: dict[str, Any] = {}
    for name, group in graph.groups.items():
        groups[name] = {
            "hosts": {host: {} for host in group.hosts if host not in cluster.assumed},
            "children": {child: {} for child in group.children},
            "vars": {"ansible_group_priority": group.priority, **values(group.layers)},
        }
    home = {"inventory_dir": cluster.sources.own_folder or cluster.sources.folders()[-1]}
    groups["all"]["hosts"] = {
        name: {**home, **values(host.layers)} for name, host in graph.hosts.items() if name not in cluster.assumed
    }
    return groups


def _tagged(value: Any) -> Any:
    if isinstance(value, Encrypted):
        return {"__ansible_vault": value.ciphertext}
    return {"__ansible_unsafe": str(value)} if isinstance(value, UnsafeText) else value
