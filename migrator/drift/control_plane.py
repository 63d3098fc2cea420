"""The flags that the inventory has the API server, the controller manager and the scheduler run with."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from migrator.catalog import kubernetes
from migrator.catalog.kubeadm import FIRST_TO_REJECT_REPEATS, keeps_order
from migrator.catalog.kubernetes import flag_name
from migrator.catalog.kubernetes_data import controller_data
from migrator.catalog.running_values import running_values
from migrator.catalog.spans import SpanText
from migrator.catalog.value_data import WrittenKeys
from migrator.drift.meaning import adds_up, pairs_of
from migrator.drift.settings import (
    API_SERVER,
    CONTROLLER,
    GATE_FLAG,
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
from migrator.effective import components, conditions
from migrator.effective.cohort import Cohort
from migrator.effective.passing import GAP, Option, as_text, options
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import Unknown, is_known

PATCHES = "kubeadm_patches"


@cache
def _rows(program: str) -> list[WrittenKeys]:
    if program == API_SERVER:
        return [*rows_beside("kube_kubeadm_apiserver_extra_args"), *running_values().api_server_flags]
    if program != CONTROLLER:
        return rows_beside("kube_kubeadm_scheduler_extra_args")
    return [
        WrittenKeys(
            keys={row.flag: row.variable}, releases=SpanText(row.releases), when=row.when, come_first=not row.comes_last
        )
        for row in controller_data().set_by_kubespray
    ]


def _tuned_flags() -> list[kubernetes.Setting]:
    return [setting for setting in kubernetes.settings() if setting.component is kubernetes.CONTROLLER]


def flag_names(program: str) -> list[str]:
    changing = (name for text in running_values().changed_by_play.values() for name in conditions.names_in(text))
    tuned = (setting.variable for setting in _tuned_flags())
    return [*names_in(program, _rows(program)), *changing, *tuned, "kube_version"]


def expected_of_pod(program: str, cohort: Cohort) -> Expectations:
    given = [option for option in options(program, cohort) if option.is_flag and not option.flaw]
    gaps = tuple(only_the_play_knows(option.row.variable) for option in given if GAP in option.key)
    patched = [option for option in given if option.row.form == "patches" and GAP not in option.key]
    passed = [option for option in given if option.row.form != "patches" and GAP not in option.key]

    values: dict[str, Expected] = {}
    for flag, rivals in _in_template(program, passed, cohort).items():
        values[flag] = _added_up(rivals, cohort) if adds_up(program, flag) else _winner(rivals, cohort)
    for option in patched:
        expected = _as_flag(option, cohort)
        earlier = values.get(expected.name)
        is_added = earlier is not None and adds_up(program, expected.name)
        values[expected.name] = _joined([earlier, expected]) if earlier and is_added else expected
    if program == CONTROLLER:
        values = {**{expected.name: expected for expected in _untuned(cohort)}, **values}
    if gates := values.pop(GATE_FLAG, None):
        values.update((gate.name, gate) for gate in _each_gate(gates))
    doubt = gaps[0] if gaps else ""
    return Expectations({name: item.doubted(doubt) for name, item in values.items() if _is_plain(item, cohort)}, gaps)


def _in_template(program: str, passed: list[Option], cohort: Cohort) -> dict[str, list[Expected]]:
    """For each flag, its values in the order in which kubeadm's file has them."""
    entries = [_as_flag(option, cohort) for option in passed]
    # pass_through.yml lists some of Kubespray's own variables too, and knows which of those replace others.
    listed = {flag_name(option.key) for option in passed if option.row.flag} | {GATE_FLAG}
    first: list[Expected] = []
    last: list[Expected] = []
    for row, expected in written_by_kubespray(_rows(program), cohort, {entry.name for entry in entries}):
        text = flag_text(expected.value)
        if expected.name not in listed and (text or not adds_up(program, expected.name)):
            (first if row.come_first else last).append(expected._replace(value=text))
    rivals = defaultdict(list)
    for expected in (*first, *entries, *last):
        rivals[expected.name].append(expected)
    return rivals


def _as_flag(option: Option, cohort: Cohort) -> Expected:
    return from_option(option._replace(value=flag_text(option.value)), (flag_name(option.key),), cohort)


def _added_up(rivals: list[Expected], cohort: Cohort) -> Expected:
    return rivals[-1] if cohort.site.release < FIRST_TO_REJECT_REPEATS else _joined(rivals)


def _joined(parts: list[Expected]) -> Expected:
    return parts[-1]._replace(
        value=",".join(part.value for part in parts),
        is_secret=any(part.is_secret for part in parts),
        doubt=max(part.doubt for part in parts),
    )


def _winner(rivals: list[Expected], cohort: Cohort) -> Expected:
    """The program takes the last, and kubeadm may have sorted them."""
    last, greatest = rivals[-1], max(rivals, key=lambda rival: str(rival.value))
    is_settled = last.value == greatest.value and all(rival.is_known for rival in rivals)
    if is_settled or len(rivals) == 1 or cohort.site.release < FIRST_TO_REJECT_REPEATS:
        return last
    version = kubernetes_version(cohort) if cohort.winner("kube_version") else None
    if version and all(rival.is_known for rival in rivals):
        return last if keeps_order(version) else greatest
    return last.doubted("Kubespray writes this flag too, and kubeadm's version decides which of the two wins.")


def _untuned(cohort: Cohort) -> Iterator[Expected]:
    """Kubernetes' defaults for what `tune` can set, so that a controller manager which has missed an undo shows."""
    doubt = unseen_files(cohort)
    patches = cohort.expanded(PATCHES)
    # Up to 2.26 the variable only switches on a folder of patches.
    in_files = patches.get("enabled") if isinstance(patches, dict) else False
    if isinstance(patches, Unknown) or not is_known(in_files) or in_files:
        doubt = f"A patch of `{PATCHES}` may set it."
    for setting in _tuned_flags():
        path, variable = (setting.key,), setting.variable
        if not components.is_read_by_checkout(setting, cohort.site):
            yield Expected(path, str(setting.default), doubt=doubt)
        elif cohort.winner(variable):
            yield Expected(path, as_text(cohort.expanded(variable)), variable, is_secret_entry(cohort, variable))


def _each_gate(gates: Expected) -> Iterator[Expected]:
    for name, text in pairs_of(gates.value).items():
        yield gates if GAP in name else gates.below(name, text)


def _is_plain(expected: Expected, cohort: Cohort) -> bool:
    condition = running_values().changed_by_play.get(expected.variable)
    return condition is None or conditions.holds(condition, cohort) is False
