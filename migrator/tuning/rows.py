"""What the tuning changes for the kubelets and controller managers, as rows of a report."""

from collections.abc import Collection, Iterator

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import REPORT_FREQUENCY, UPDATE_FREQUENCY, Setting
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair
from migrator.effective.components import State, disclosed, effective_entry, names_for, received, runs, update_frequency
from migrator.effective.estate import Estate
from migrator.effective.rows import UNSET, HostSet, Row, VariableRows, host_sets, show
from migrator.values import MISSING


def tuned_values(before: Estate, after: Estate, changed: Collection[str]) -> list[HostSet]:
    settings = [item for item in kubernetes.settings() if item.variable in changed or item.mapping in changed]
    other_rows = VariableRows([UPDATE_FREQUENCY] if UPDATE_FREQUENCY in changed else [])

    def rows_of(pair: Pair) -> list[Row]:
        return [*(row for setting in settings for row in _setting_rows(setting, pair)), *other_rows(pair)]

    return host_sets(before, after, [*changed, *(name for item in settings for name in names_for(item))], rows_of)


def _setting_rows(setting: Setting, pair: Pair) -> Iterator[Row]:
    if not runs(setting.component, pair.new):
        return
    old, new = _shown(setting, pair.old), _shown(setting, pair.new)
    if old != new:
        yield Row(f"{setting.component.name} {setting.key}", old, new)
    elif effective_entry(setting, pair.new).state is not State.LITERAL:
        yield from VariableRows([setting.variable])(pair)


def _shown(setting: Setting, cohort: Cohort) -> str:
    found = received(setting, cohort)
    if found.value is not MISSING:
        return show("", disclosed(found, cohort))
    if setting is REPORT_FREQUENCY:
        return f"{UNSET} ({show('', disclosed(update_frequency(cohort), cohort))})"
    return f"{UNSET} ({setting.default})"
