"""Whether `drift` can show that a change has reached the cluster."""

from collections.abc import Iterator

from migrator.catalog.kubernetes_data import controller_data
from migrator.catalog.pass_through import pass_through
from migrator.catalog.readers import Part
from migrator.catalog.running_values import running_values
from migrator.catalog.value_data import repeat_data
from migrator.effective import conditions
from migrator.effective.cohort import split_hosts
from migrator.effective.site import Site
from migrator.inventory.expansion import is_known
from migrator.rollout.reach import VERSION, Change
from migrator.values import MISSING, same

_COMPARED = (Part.KUBELET, Part.API_SERVER, Part.CONTROLLER, Part.SCHEDULER)
# These go into the scheduler's file, into patches that need not hold a flag, or into flags that the kubelet hides.
_UNSEEN_FORMS = ("yaml", "patches", "command-line")


def is_compared(change: Change) -> bool:
    """`drift` looks only at what the inventory sets, so it does not see that something has gone."""
    if not (change.pair.new.winner(change.name) and is_known(change.new)):
        return False
    if change.name == VERSION:
        return True
    if change.parts.isdisjoint(_COMPARED) or change.name in running_values().changed_by_play:
        return False
    if isinstance(change.new, dict):
        old = change.old if isinstance(change.old, dict) else {}
        news = {key for key, value in change.new.items() if not same(value, old.get(key, MISSING))}
        if news.issubset(running_values().not_shown):
            return False
    site, (_, host) = change.pair.new.site, change.pair.hosts[0]
    return any(_holds(condition, site, host) for condition in _conditions(change.name, site))


def _conditions(name: str, site: Site) -> Iterator[str]:
    """For each setting that the variable fills, when it does."""
    values, release = running_values(), site.release
    for part in _COMPARED:
        for source in pass_through().programs[part.value].inputs:
            is_seen = source.form not in _UNSEEN_FORMS and (part is Part.KUBELET or not source.field)
            if source.variable == name and is_seen and release.is_in(source.releases, site.patch):
                yield source.when
    beside_entries = [
        row for table in repeat_data().passed_through for row in table.written if _is_seen(table.variables)
    ]
    for row in (*values.kubelet_fields, *values.api_server_flags, *beside_entries):
        if name in row.keys.values() and release.is_in(row.releases, site.patch):
            yield row.when
    for flag in controller_data().set_by_kubespray:
        if flag.variable == name and release.is_in(flag.releases, site.patch):
            yield flag.when


def _is_seen(mappings: list[str]) -> bool:
    inputs = (source for part in _COMPARED for source in pass_through().programs[part.value].inputs)
    return any(source.variable in mappings and source.form not in _UNSEEN_FORMS for source in inputs)


def _holds(condition: str, site: Site, host: str) -> bool:
    if not condition:
        return True
    cohorts = split_hosts(site, 0, conditions.names_in(condition))
    return any(host in cohort.hosts and conditions.holds(condition, cohort) for cohort in cohorts)
