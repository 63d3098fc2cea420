"""What `set` or `unset` changes on each host, expanded, as rows of a report."""

from collections.abc import Iterator
from typing import Any

from migrator.catalog import kubernetes
from migrator.catalog.defaults import is_computed
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair
from migrator.effective.disclosure import expanded_value
from migrator.effective.estate import Estate
from migrator.effective.rows import UNSET, HostSet, Row, host_sets, show
from migrator.inventory.expansion import as_written
from migrator.secrets import MASK
from migrator.setting import kubelet
from migrator.setting.entries import entry_of
from migrator.setting.request import Request
from migrator.syntax.names import Name
from migrator.values import MISSING, same


def changed_values(before: Estate, after: Estate, request: Request) -> list[HostSet]:
    referring = after.with_referrers(request.variables).difference(request.variables)
    followers = sorted(name for name in referring if isinstance(name, str))
    names = [*(item.name for item in request.assignments), *map(Name, followers)]

    def rows_of(pair: Pair) -> Iterator[Row]:
        return (row for name in names for row in _rows(name, pair))

    about = [other for name in names if name.variable in kubelet.MAPPINGS for other in kubelet.names_about(name)]
    return host_sets(before, after, [*request.variables, *followers, *about], rows_of)


def _rows(name: Name, pair: Pair) -> Iterator[Row]:
    old, new = (entry_of(as_written(cohort.expanded(name.variable)), name.keys) for cohort in (pair.old, pair.new))
    if same(old, new):
        return
    shown_old, shown_new = (_disclosed(name, cohort) for cohort in (pair.old, pair.new))
    if isinstance(shown_old, dict) and isinstance(shown_new, dict):
        for key in {**old, **new}:
            yield from _rows(Name(name.variable, (*name.keys, str(key))), pair)
        return
    if shown_old == MASK:  # what replaces a secret is one too
        shown_new = MASK
    before = UNSET if old is MISSING else show("", shown_old)
    after = UNSET if new is MISSING else show("", shown_new)
    if before == after and isinstance(old, str) != isinstance(new, str) and before != MASK:
        before, after = (f'"{before}"', after) if isinstance(old, str) else (before, f'"{after}"')
    lacking = pair.old if old is MISSING else pair.new if new is MISSING else None
    yield Row(str(name), before, after, _default(name, lacking, is_now=lacking is pair.new) if lacking else None)


def _disclosed(name: Name, cohort: Cohort) -> Any:
    """The mask, if what holds the entry is masked whole."""
    value = expanded_value(cohort, name.variable) if cohort.winner(name.variable) else MISSING
    for key in name.keys:
        value = value if value == MASK else entry_of(value, [key])
    return value


def _default(name: Name, cohort: Cohort, is_now: bool) -> str | None:
    """What applies to hosts without it. For the time before, only a value is worth saying."""
    site, variable = cohort.site, name.variable
    uses_default = not cohort.winner(variable) or cohort.cluster.merge
    if uses_default and (value := entry_of(site.default(variable), name.keys)) is not MISSING:
        return show(name.keys[-1] if name.keys else variable, value)
    if behind := kubelet.variable_behind(name, cohort):
        value = expanded_value(cohort, behind) if cohort.winner(behind) else site.default(behind)
        return f"from {behind}" if value is MISSING else f"{show(behind, value)}, from {behind}"
    for setting in kubernetes.settings():
        if name == Name(setting.mapping, (setting.key,)) and setting.component is kubernetes.CONTROLLER:
            return str(setting.default)
    if not is_now:
        return None
    if uses_default and is_computed(variable, site.release, site.patch):
        return "Kubespray computes a default"
    return "Kubernetes' default" if name.keys and variable.endswith("_extra_args") else "no default"
