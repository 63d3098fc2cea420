"""Kubespray's variables in parts of a wrapper playbook that Ansible does not pass on to an imported one."""

from collections.abc import Iterator
from functools import cache, partial

from migrator.catalog import history
from migrator.catalog.rules import WARNING
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.layer import Definition, Layer
from migrator.plan.findings import Finding, all_quoted
from migrator.upgrade.leftovers import in_own_code
from migrator.upgrade.old_names import OldVariable
from migrator.values import same

MOST_NAMES = 8


def stranded_variables(estate: Estate) -> Iterator[Finding]:
    is_used = cache(partial(_is_used_by_own_code, estate))
    for number, site in enumerate(estate.members):
        for reason, layer in _layers(site):
            names = [name for name in layer.values if _is_missed(estate, site, layer, name) and not is_used(name)]
            if names:
                listed = all_quoted(names[:MOST_NAMES]) + " and more" * (len(names) > MOST_NAMES)
                message = f"Kubespray never gets {listed} from here: {reason}."
                action = "If it should, move that to the inventory's group_vars, or to the `vars` of the import."
                finding = Finding("not-passed-on", WARNING, message, action, tuple(names), cluster=number)
                yield finding.at(Definition(layer, names[0]))


def _layers(site: Site) -> Iterator[tuple[str, Layer]]:
    cluster, wrappers = site.cluster, site.target.sources.wrappers
    if not wrappers.stranded:
        return
    may_reach = {path for doubt in cluster.passed.doubts for path in doubt.files}
    may_reach |= cluster.paths() | {layer.path for layer in cluster.dormant_layers}
    for place in wrappers.stranded:
        for layer in filter(None, place.definitions(cluster.tree, cluster.reader)):
            if layer.route or layer.path not in may_reach:
                yield place.reason, layer


def _is_missed(estate: Estate, site: Site, layer: Layer, name: object) -> bool:
    if not isinstance(name, str) or name.startswith("ansible_") or not history.is_read(name, site.release):
        return False
    if any(item.layer.is_from_wrapper or same(item.value, layer.values[name]) for item in estate.definitions(name)):
        return False
    from_other_hosts = (item for other in estate.referrers(["hostvars"]) for item in estate.definitions(other))
    return not any(name in repr(item.value) for item in from_other_hosts)


def _is_used_by_own_code(estate: Estate, name: str) -> bool:
    return any(not use.is_definition for use in in_own_code(estate, OldVariable(name)))
