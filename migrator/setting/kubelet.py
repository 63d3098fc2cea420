"""A field of the kubelet's file can come from a variable, from the kubelet's mapping, or from the workers' one."""

from collections.abc import Iterator

from migrator.catalog.kubernetes import KUBELET, KUBELET_MAPPING, NODE_MAPPING
from migrator.catalog.kubernetes_data import kubelet_data
from migrator.catalog.rules import ACTION_REQUIRED
from migrator.catalog.running_values import running_values
from migrator.catalog.value_data import WrittenKeys
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.components import mappings_of, runs
from migrator.effective.disclosure import reached_from
from migrator.effective.estate import Estate
from migrator.plan.findings import Finding, quoted
from migrator.setting.entries import entry_of, is_alike
from migrator.setting.scope import Scope, divide
from migrator.syntax.names import Name
from migrator.values import MISSING, mentions

MAPPINGS = (KUBELET_MAPPING, NODE_MAPPING)


def _fields() -> list[WrittenKeys]:
    """Those that Kubespray's template writes before the mappings' entries."""
    return running_values().kubelet_fields


def names_about(name: Name) -> set[str]:
    """What cohorts must be grouped by, for the functions here."""
    if name.variable in MAPPINGS:
        groups = [
            (group, variable)
            for group in _fields()
            for field, variable in group.keys.items()
            if name.contains(Name(name.variable, tuple(field.split("."))))
        ]
    else:
        groups = [(group, name.variable) for group in _fields() if name.variable in group.keys.values()]
    names = {other for group, variable in groups for other in (variable, *conditions.names_in(group.when))}
    return {*names, *MAPPINGS, "kube_version"} if names or name.variable in MAPPINGS else set()


def _is_written(group: WrittenKeys, cohort: Cohort) -> bool:
    site = cohort.site
    return site.release.is_in(group.releases, site.patch) and bool(conditions.holds(group.when, cohort))


def variable_behind(name: Name, cohort: Cohort) -> str | None:
    """The one that gives the kubelet this field while no entry does."""
    if name.variable not in MAPPINGS or not runs(KUBELET, cohort):
        return None
    field = ".".join(name.keys)
    return next((group.keys[field] for group in _fields() if field in group.keys and _is_written(group, cohort)), None)


def hiding_entries(estate: Estate, scope: Scope, name: Name) -> Iterator[Finding]:
    """The hosts have the value, but their kubelet gets another."""
    if not (names := names_about(name)) or not _may_have_rival(estate, name):
        return
    for cohort in divide(estate, scope, name.variable, names).inside:
        for rival in _rivals(name, cohort) if runs(KUBELET, cohort) else ():
            ours, theirs = (entry_of(cohort.expanded(item.variable), item.keys) for item in (name, rival))
            written = entry_of(cohort.value(rival.variable), rival.keys)
            follows = name.variable in reached_from(cohort, mentions(written))
            if theirs is not MISSING and not follows and not is_alike(ours, theirs):
                message = f"{quoted(rival)} comes later in the kubelet's file, so {quoted(name)} has no effect there."
                action = "Unset that entry, or set it too."
                variables = (name.variable, rival.variable)
                finding = Finding(
                    "key-shadowed", ACTION_REQUIRED, message, action, variables, source=kubelet_data().source
                )
                yield finding.at(cohort.winner(rival.variable), *rival.keys).on([cohort])


def _may_have_rival(estate: Estate, name: Name) -> bool:
    """A look at the definitions alone, which saves resolving thousands of hosts that each have a mapping."""
    if name.variable in MAPPINGS:
        return NODE_MAPPING in estate.names
    fields = {
        field.partition(".")[0] for group in _fields() for field in group.keys if group.keys[field] == name.variable
    }
    written = (item.value for mapping in MAPPINGS for item in estate.written_values(mapping))
    return any(not isinstance(value, dict) or not fields.isdisjoint(value) for value in written)


def _rivals(name: Name, cohort: Cohort) -> Iterator[Name]:
    mappings = mappings_of(KUBELET, cohort)
    if name.variable in MAPPINGS:
        later = mappings[1:] if name.variable == KUBELET_MAPPING and name.keys else []
        yield from (Name(mapping, name.keys) for mapping in later)
        return
    for group in _fields():
        for field, variable in group.keys.items():
            if variable == name.variable and _is_written(group, cohort):
                yield from (Name(mapping, (*field.split("."), *name.keys)) for mapping in mappings)
