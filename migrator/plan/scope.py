"""Which definitions are Kubespray's business. An inventory may also hold machines that have nothing to do with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from migrator.catalog.playbook import is_kubespray_host
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.plan.findings import Finding


@lru_cache(maxsize=4)
def _foreign_layers(estate: Estate) -> frozenset[object]:
    profiles = (profile for cluster in estate.clusters for profile in cluster.profiles)
    if len(estate.members) == len(estate.sites) and all(is_kubespray_host(profile.groups) for profile in profiles):
        return frozenset()
    ours: set[object] = set()
    others: set[object] = set()
    for site in estate.sites:
        cluster = site.cluster
        for profile in cluster.profiles:
            own = (layer for host in profile.hosts for layer in cluster.own.by_host.get(host, ()))
            is_ours = is_kubespray_host(profile.groups) and not site.target.is_bystander
            (ours if is_ours else others).update(layer.key for layer in (*profile.layers, *own))
        if site.target.is_bystander:
            others.update(layer.key for layer in cluster.dormant_layers)
    return frozenset(others - ours)


def our_definitions(estate: Estate, name: str) -> list[Definition]:
    """All but those that only other machines see."""
    found = estate.definitions(name)
    return [item for item in found if item.layer.key not in _foreign_layers(estate)] if found else found


def findings_by_file(estate: Estate, finding: Finding, definitions: Sequence[Definition]) -> Iterator[Finding]:
    """The finding once for each file, with the variables and hosts of the definitions in it."""
    by_file: dict[str, list[Definition]] = {}
    for item in definitions:
        by_file.setdefault(item.layer.path, []).append(item)
    audiences = {name: estate.audiences(name) for name in {item.name for item in definitions}}
    for items in by_file.values():
        hosts = dict.fromkeys(host for item in items for host in audiences[item.name].get(item.layer.key, ()))
        variables = dict.fromkeys([*(item.name for item in items), *finding.variables])
        yield replace(finding, variables=tuple(variables), hosts=tuple(hosts)).at(items[0])
