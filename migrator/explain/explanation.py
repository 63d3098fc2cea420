"""Where a variable's value comes from, for each set of hosts."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from migrator.catalog.playbook import is_kubespray_host
from migrator.effective.cohort import Cohort
from migrator.effective.components import names_for
from migrator.effective.disclosure import expanded_value, reached_from, written_value
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.effective.target import Target
from migrator.errors import FileError
from migrator.explain.precedence import Reason, scope_of, why_above
from migrator.explain.usage import Effect, effect, setting_named, usage
from migrator.inventory.cluster import Cluster
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition, Layer, Protection, Tier
from migrator.inventory.vars_files import file_layer, is_read
from migrator.plan.findings import all_quoted
from migrator.secrets import MASK, mask_value
from migrator.syntax.outline import outline
from migrator.values import MISSING, is_template, leaves

WINS, MERGED, LOSES = "wins", "merged", "loses"


@dataclass(frozen=True)
class Contender:
    """A definition that a host sees. Values are already masked."""

    outcome: str
    file: str
    line: int
    scope: str
    value: Any
    reason: Reason | None = None
    """Why the winner ranks above it."""
    lost_entries: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    value: Any
    expanded: Any
    """MISSING where there is nothing to expand."""
    default: Any
    """Kubespray's literal default in the cluster's release, or MISSING."""
    is_known: bool
    contenders: tuple[Contender, ...]
    """The winner first."""
    effect: Effect | None
    notes: tuple[str, ...]
    doubts: tuple[str, ...]
    hosts: list[str] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Unused:
    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class Explanation:
    target: Target
    usage: Sequence[str]
    verdicts: Sequence[Verdict]
    unused: Sequence[Unused]
    unchecked: dict[str, str]
    is_assumed: bool


def explain_variable(variable: str, site: Site, host: str | None = None) -> Explanation:
    """Where wrapper playbooks disagree on the variable, each verdict says which of them it holds for."""
    readings = [_explain(variable, item, host) for item in (site, *site.under_other_wrappers())]
    alike: dict[str, list[Explanation]] = {}
    for reading in readings:
        alike.setdefault(repr([(item, item.hosts) for item in reading.verdicts]), []).append(reading)
    verdicts: list[Verdict] = []
    for group in alike.values():
        names = all_quoted(sorted({name for reading in group for name in reading.target.wrapper_names()}))
        notes = (f"That is in a run of {names}.",) if len(alike) > 1 else ()
        verdicts += [replace(verdict, notes=(*verdict.notes, *notes)) for verdict in group[0].verdicts]
    unused = [item for item in readings[0].unused if all(item in reading.unused for reading in readings)]
    return replace(readings[0], verdicts=verdicts, unused=unused)


def _explain(variable: str, site: Site, host: str | None) -> Explanation:
    target, cluster, estate = site.target, site.cluster, Estate([site])
    setting = setting_named(variable)
    verdicts: dict[str, Verdict] = {}
    for cohort in estate.cohorts(names_for(setting) if setting else [variable]):
        for hosts, layers in _by_locked_files(cohort):
            if hosts := [name for name in hosts if host in (None, name)]:
                verdict = _verdict(variable, target, cohort, layers)
                verdicts.setdefault(repr(verdict), verdict).hosts.extend(hosts)
    ordered = sorted(verdicts.values(), key=lambda verdict: (verdict.value is MISSING, -len(verdict.hosts)))
    return Explanation(
        target,
        list(usage(variable, target, estate)),
        ordered,
        list(dict.fromkeys(_unused(variable, target, cluster))),
        {target.relative(path): reason for path, reason in cluster.unchecked().items()},
        bool(cluster.assumed),
    )


def _by_locked_files(cohort: Cohort) -> Iterator[tuple[Sequence[str], Sequence[Layer]]]:
    """A locked file defines nothing that we can see, so its host shares a cohort with others. Set it apart."""
    cluster = cohort.cluster
    locked = {layer.owner for layer in cluster.own.protected if layer.is_unread}
    yield [host for host in cohort.hosts if host not in locked], cohort.layers
    for host in (host for host in cohort.hosts if host in locked):
        shared = (layer for layer in cohort.layers if layer.is_for_group)
        yield (
            [host],
            [*shared, *cluster.own.by_host[host], *(item for item in cohort.layers if item.tier >= Tier.IMPORT)],
        )


def _verdict(variable: str, target: Target, cohort: Cohort, layers: Sequence[Layer]) -> Verdict:
    written = cohort.value(variable)
    setting = setting_named(variable)
    return Verdict(
        MISSING if written is MISSING else written_value(cohort, variable),
        expanded_value(cohort, variable) if any(map(is_template, leaves(written))) else MISSING,
        _default(variable, cohort),
        is_known(cohort.expanded(variable)),
        tuple(_contenders(variable, target, cohort)),
        effect(setting, cohort) if setting else None,
        tuple(_notes(variable, cohort)),
        tuple(_doubts(variable, target, cohort, layers)),
    )


def _default(variable: str, cohort: Cohort) -> Any:
    default = cohort.site.default(variable) if cohort.site.pin and is_kubespray_host(cohort.groups) else MISSING
    return default if default is MISSING else mask_value(variable, default)


def _contenders(variable: str, target: Target, cohort: Cohort) -> Iterator[Contender]:
    # Two sources in one folder make Ansible read its files twice, and only the later reading counts.
    found: list[Definition] = []
    for definition in reversed(cohort.definitions(variable)):
        if all(definition.layer.key != other.layer.key for other in found):
            found.append(definition)
    result, expanded = cohort.value(variable), cohort.expanded(variable)
    for definition in found:
        layer, value = definition.layer, definition.value
        place = target.relative(layer.path), definition.line, scope_of(layer)
        shown = MASK if cohort.site.is_secret(layer) else mask_value(variable, value)
        if definition is found[0]:
            yield Contender(WINS, *place, shown)
        else:
            is_merged = cohort.cluster.merge and _survives(definition, cohort, result)
            lost = [key for key in shown if key not in expanded] if _are_mappings(shown, expanded) else []
            reason = why_above(cohort.cluster, found[0].layer, layer)
            yield Contender(MERGED if is_merged else LOSES, *place, shown, reason, tuple(map(str, lost)))
        for line in _repeats(definition):
            reason = Reason("line-order", "the key is repeated in this file, and the later line wins")
            yield Contender(LOSES, place[0], line, place[2], MISSING, reason)


def _are_mappings(*values: Any) -> bool:
    return all(isinstance(value, dict) for value in values)


def _survives(definition: Definition, cohort: Cohort, result: Any) -> bool:
    """Under hash_behaviour=merge, a mapping lives on unless something that is no mapping comes after it."""
    everything = cohort.definitions(definition.name)
    later = everything[everything.index(definition) :]
    if _are_mappings(*(item.value for item in later)):
        return True
    # Ansible merges the files of one owner first, which can swallow a null before it meets lower mappings.
    above = {key for item in later[1:] if isinstance(item.value, dict) for key in item.value}
    return _are_mappings(definition.value, result) and bool(definition.value.keys() - above & result.keys())


def _repeats(definition: Definition) -> list[int]:
    layer = definition.layer
    if layer.is_ini or not layer.text or layer.text.count(definition.name) < 2:
        return []
    route = (*layer.route, definition.name)
    return sorted((line for found, line, _ in outline(layer.text).duplicates() if found == route), reverse=True)


def _notes(variable: str, cohort: Cohort) -> Iterator[str]:
    graph = cohort.cluster.graph
    declared = graph.with_ancestors(graph.hosts[cohort.hosts[0]].groups)
    owners = dict.fromkeys(found.layer.owner for found in cohort.definitions(variable) if found.layer.is_for_group)
    for group in owners:
        if group not in declared:
            yield f"Kubespray adds these hosts to `{group}` during the play, which `ansible-inventory` does not show."


def _doubts(variable: str, target: Target, cohort: Cohort, layers: Sequence[Layer]) -> Iterator[str]:
    def rank(name: str) -> int:
        """The place above which a definition of the variable would change its value."""
        winner = cohort.winner(name)
        if not winner or (cohort.cluster.merge and isinstance(winner.value, dict)):
            return -1
        return max(index for index, layer in enumerate(layers) if layer is winner.layer)

    locked = {layer.path: index for index, layer in enumerate(layers) if layer.is_unread}
    setting = setting_named(variable)
    used = reached_from(cohort, [variable, setting.mapping] if setting else [variable]) if locked else set()
    for path, index in locked.items():
        state = "locked" if layers[index].protection is Protection.LOCKED else "not in this checkout"
        if index > rank(variable):
            yield f"{target.relative(path)} is {state}, and a definition in it would change the value."
        elif any(index > rank(name) for name in used - {variable}):
            yield f"{target.relative(path)} is {state}, and may define a variable that this one depends on."
    cluster = cohort.cluster
    names = reached_from(cohort, [variable, setting.mapping] if setting else [variable]) if cluster.doubts else set()
    for doubt in cluster.doubts:
        if any(layer is None or not names.isdisjoint(layer.values) for layer in cluster.set_by(doubt)):
            yield f"{target.relative(doubt.path)}:{doubt.line} {doubt.reason}, and may change the value."


def _unused(variable: str, target: Target, cluster: Cluster) -> Iterator[Unused]:
    for layer in cluster.dormant_layers:
        if variable in layer.values:
            reason = f"no host is in {layer.owner}" if layer.is_for_group else f"there is no host {layer.owner}"
            if layer.is_from_wrapper:
                reason = "a wrapper sets it for another of Kubespray's playbooks, or for hosts that the inventory lacks"
            yield Unused(target.relative(layer.path), layer.line(variable), reason)
    for folder, tier in (*cluster.group_folders, *cluster.host_folders):
        for owner in folder.owners():
            names = folder.matches(owner)
            for entry in (folder.entries[name] for name in names[1:]):
                below = cluster.tree.walk(entry.path) if entry.is_folder else [entry]
                for path in (item.path for item in below if is_read(os.path.basename(item.path), False)):
                    if line := _line_in(cluster, path, tier, variable):
                        reason = f"Ansible reads only `{names[0]}` beside it, the first name that matches"
                        yield Unused(target.relative(path), line, reason)


def _line_in(cluster: Cluster, path: str, tier: Tier, variable: str) -> int | None:
    try:
        layer = file_layer(cluster.tree, cluster.reader, path, tier, "", 0)
    except FileError:  # Ansible never opens it either
        return None
    return layer.line(variable) if variable in layer.values else None
