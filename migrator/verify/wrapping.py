"""Give verify's playbook the variables that the repository's wrapper gives Kubespray's, and run nothing else of it."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import yaml

from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer, Tier
from migrator.syntax.outline import outline


def wrapped(playbook: Path, cluster: Cluster, hosts: Sequence[str], pattern: Callable[[Sequence[str]], str]) -> Path:
    """The playbook to run in its place. As in the wrapper, each import is a file of its own."""
    for number, layer in enumerate(item for item in cluster.shared_layers if item.tier is Tier.IMPORT):
        outer = playbook.with_name(f"import-{number}.yml")
        outer.write_text(_import_with(playbook.name, layer), encoding="utf-8")
        playbook = outer
    plays: list[dict[str, object]] = []
    asked = set(hosts)
    for profile in cluster.profiles:
        by_task: dict[int, list[str]] = {}
        for layer in (layer for layer in profile.above if layer.tier is Tier.INCLUDED):
            by_task.setdefault(layer.source, []).append(layer.path)
        if by_task and (members := [host for host in profile.hosts if host in asked]):
            tasks = [_loading(playbook.parent, number, paths) for number, paths in by_task.items()]
            plays.append({"hosts": pattern(members), "connection": "local", "gather_facts": False, "tasks": tasks})
    if not plays:
        return playbook
    outer = playbook.with_name("include.yml")
    outer.write_text(json.dumps([*plays, {"ansible.builtin.import_playbook": playbook.name}], indent=1))
    return outer


def _loading(folder: Path, number: int, paths: Sequence[str]) -> dict[str, object]:
    """Through a folder of links, since the files of one task never merge, and Ansible expands a path."""
    links = folder / f"included-{number}"
    if not links.exists():
        links.mkdir()
        for position, path in enumerate(paths):
            (links / f"{position:06}.yml").symlink_to(path)
    return {"ansible.builtin.include_vars": {"dir": str(links)}}


def _import_with(name: str, layer: Layer) -> str:
    """From the nodes, which keep tags such as !vault and !unsafe."""
    variables = outline(layer.text or "").node(layer.route)
    playbook = yaml.compose(f"- ansible.builtin.import_playbook: {name}\n  vars: {{}}\n")
    assert playbook is not None
    if variables and layer.values:
        entries = playbook.value[0].value
        entries[1] = (entries[1][0], variables)
    return str(yaml.serialize(playbook, allow_unicode=True))
