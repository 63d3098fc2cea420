"""What the inventory has a kubelet run with: Kubespray's fields, the user's entries, and flags, which outrank both."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import DEFAULT_UPDATE_FREQUENCY, REPORT_FREQUENCY, UPDATE_KEY, flag_name
from migrator.catalog.kubernetes_data import kubelet_data
from migrator.catalog.running_values import running_values
from migrator.drift.meaning import is_zero, items_of, pairs_of
from migrator.drift.settings import (
    GATE_FIELD,
    KUBELET,
    Expectations,
    Expected,
    flag_text,
    from_option,
    is_secret_entry,
    names_in,
    only_the_play_knows,
    rows_beside,
    unseen_files,
    written_by_kubespray,
)
from migrator.effective import components
from migrator.effective.cohort import Cohort
from migrator.effective.passing import GAP, options
from migrator.inventory.expansion import Unknown
from migrator.values import MISSING

REPORT_KEY = REPORT_FREQUENCY.key


def kubelet_names() -> list[str]:
    rows = [*running_values().kubelet_fields, *rows_beside(kubernetes.KUBELET_MAPPING)]
    return [*components.KUBELET_NAMES, *names_in(KUBELET, rows)]


def expected_of_kubelet(cohort: Cohort) -> Expectations:
    fields = _Fields(cohort)
    for _, expected in written_by_kubespray(running_values().kubelet_fields, cohort):
        fields.put(expected)
    fields.add_tuning_of_checkout()
    for mapping in components.mappings_of(kubernetes.KUBELET, cohort):
        fields.add_entries(mapping)
    contested = {expected.path[0] for expected in fields.values.values()}
    for _, expected in written_by_kubespray(rows_beside(kubernetes.KUBELET_MAPPING), cohort, contested):
        fields.put(expected._replace(value=flag_text(expected.value)) if expected.name == GATE_FIELD else expected)
    fields.add_flags()
    fields.add_untuned_frequencies()
    return fields.finished()


class _Fields:
    def __init__(self, cohort: Cohort) -> None:
        self.cohort = cohort
        self.values: dict[str, Expected] = {}
        self.gaps: list[str] = []

    def put(self, expected: Expected) -> None:
        """A field that stands twice in the file is replaced whole."""
        self.values = {
            name: old for name, old in self.values.items() if old.path[: len(expected.path)] != expected.path
        }
        self.values.update((leaf.name, leaf) for leaf in _leaves(expected))

    def add_gap(self, variable: str) -> None:
        """It may override anything so far."""
        self.gaps.append(only_the_play_knows(variable))
        self.values = {name: expected.doubted(self.gaps[-1]) for name, expected in self.values.items()}

    def add_tuning_of_checkout(self) -> None:
        variable, cohort = REPORT_FREQUENCY.variable, self.cohort
        if components.is_read_by_checkout(REPORT_FREQUENCY, cohort.site) and cohort.winner(variable):
            self.put(Expected((REPORT_KEY,), cohort.expanded(variable), variable, is_secret_entry(cohort, variable)))

    def add_entries(self, mapping: str) -> None:
        entries = self.cohort.expanded(mapping)
        if isinstance(entries, dict):
            for key, value in entries.items():
                self.put(Expected((str(key),), value, mapping, is_secret_entry(self.cohort, mapping, (key,))))
        elif isinstance(entries, Unknown) or (entries is not MISSING and entries):
            self.add_gap(mapping)

    def add_flags(self) -> None:
        flags = [option for option in options(KUBELET, self.cohort) if option.is_flag and not option.flaw]
        given: dict[str, Expected] = {}
        for option in flags:
            if GAP in option.key or flag_name(option.key) == "config-dir":
                self.add_gap(option.row.variable)
            elif field := _field_of(flag_name(option.key)):
                text = flag_text(option.value)
                if field in given and field in (*running_values().list_fields, *running_values().mapping_fields):
                    text = f"{given[field].value},{text}"
                given[field] = from_option(option._replace(value=text), tuple(field.split(".")), self.cohort)
        for field, expected in given.items():
            if field == GATE_FIELD:  # the only flag that is merged with the file
                self.values.update((leaf.name, leaf) for leaf in _leaves(expected))
            else:
                self.put(expected._replace(value=_as_field(field, expected.value)))

    def add_untuned_frequencies(self) -> None:
        """So that a kubelet which has missed an undo shows."""
        doubt = self.gaps[0] if self.gaps else unseen_files(self.cohort)
        update = self.values.setdefault(UPDATE_KEY, Expected((UPDATE_KEY,), DEFAULT_UPDATE_FREQUENCY, doubt=doubt))
        report = self.values.get(REPORT_KEY)
        if report and not (report.is_known and is_zero(report.value)):
            return
        if components.is_read_by_checkout(REPORT_FREQUENCY, self.cohort.site):
            doubt = "Your checkout of Kubespray may have a default of its own."
        self.values[REPORT_KEY] = update._replace(path=(REPORT_KEY,), variable="").doubted(doubt)

    def finished(self) -> Expectations:
        facts = running_values()
        hidden = set(facts.not_shown)
        hidden.update(name for field, names in facts.worked_out_from.items() if field in self.values for name in names)
        shown = {name: item for name, item in self.values.items() if hidden.isdisjoint((name, item.path[0]))}
        return Expectations(shown, tuple(self.gaps))


def _leaves(expected: Expected) -> Iterator[Expected]:
    value = expected.value
    if expected.name == GATE_FIELD and isinstance(value, str):
        for name, text in pairs_of(value).items():
            yield expected._replace(value=Unknown()) if GAP in name else expected.below(name, text)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(expected.below(key, item))
    elif value is not None:
        yield expected


@cache
def _field_of(flag: str) -> str | None:
    """None for a flag that the configuration file has no field for."""
    by_spelling = {field.lower(): field for field in kubelet_data().fields}
    return running_values().kubelet_flags.get(flag) or by_spelling.get(flag.replace("-", ""))


def _as_field(field: str, text: str) -> Any:
    facts = running_values()
    if GAP in text:
        return Unknown()
    if field in facts.structured_fields:
        return None
    if field in facts.mapping_fields:
        return pairs_of(text)
    return items_of(text) if field in facts.list_fields else text
