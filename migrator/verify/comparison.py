"""Set what our resolver expects for a host beside what Ansible rendered."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from migrator.catalog import history, kubernetes
from migrator.catalog.kubernetes import (
    CONTROLLER,
    CONTROLLER_MAPPING,
    KUBELET,
    KUBELET_MAPPING,
    NODE_MAPPING,
    Component,
)
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, is_in
from migrator.catalog.release import Release
from migrator.effective.cohort import Cohort
from migrator.effective.components import mappings_of, winning_keys
from migrator.inventory.expansion import Unknown, as_written, is_known
from migrator.values import MISSING
from migrator.verify import roles
from migrator.verify.play import FORCED, STAND_INS, group_name
from migrator.verify.rendered import CONTROLLER_FLAGS, Settings, value_at
from migrator.verify.runner import HostAnswer

AGREES, DISAGREES, NOT_ARRIVED, ANSIBLE_ONLY = "agrees", "disagrees", "does-not-arrive", "ansible-only"
VARIABLE, GROUPS = "variable", "host"
MAPPINGS = (KUBELET_MAPPING, NODE_MAPPING, CONTROLLER_MAPPING)


@dataclass(frozen=True)
class Check:
    component: str
    name: str
    verdict: str
    expected: Any
    rendered: Any
    origin: str = ""
    """The variable that should decide it."""
    hint: str = ""

    @property
    def is_wrong(self) -> bool:
        return self.verdict in (DISAGREES, NOT_ARRIVED)


def alike(ours: Any, theirs: Any) -> bool:
    """By their text, because Ansible's versions differ on whether an expression gives 20 or "20"."""
    if isinstance(ours, Unknown):
        return True
    if isinstance(ours, dict) and isinstance(theirs, dict):
        ours, theirs = ({_text(key): item for key, item in side.items()} for side in (ours, theirs))
        return ours.keys() == theirs.keys() and all(alike(item, theirs[key]) for key, item in ours.items())
    if isinstance(ours, list | tuple) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(alike, ours, theirs))
    return _text(ours) == _text(theirs)


def _text(value: Any) -> str:
    text = "" if value is None else str(as_written(value)).strip()
    return text.lower() if text in ("True", "False") else text


def compare(cohort: Cohort, names: Collection[str], answer: HostAnswer, settings: Settings) -> list[Check]:
    release = cohort.site.release
    checks = list(_groups(cohort, release, answer))
    files = ((roles.KUBELET, KUBELET, (roles.KUBELET,)), (roles.KUBEADM, CONTROLLER, CONTROLLER_FLAGS))
    for kind, component, prefix in files:
        if kind in answer.texts:
            by_key = {
                key: _entry(component.name, key, *sides, value_at(settings, (*prefix, key), MISSING))
                for key, sides in _entries(component, cohort, answer).items()
            }
            checks += (by_key | dict(_tuning(cohort, component, prefix, answer, settings, by_key))).values()
    return [*checks, *_variables(cohort, names, release, answer)]


def _groups(cohort: Cohort, release: Release, answer: HostAnswer) -> Iterator[Check]:
    ours, theirs = sorted(cohort.groups - {"all", "ungrouped"}), sorted(answer.groups - {"ungrouped"})
    if ours != theirs:
        yield Check(GROUPS, "groups", DISAGREES, ours, theirs)
    for group, what in ((CLUSTER, "kubelet"), (CONTROL_PLANE, "control plane")):
        if is_in(cohort.groups, group) and (name := group_name(group, release)) not in answer.groups:
            hint = f"Kubespray {release} configures the {what} only on hosts in `{name}`, and these are not."
            yield Check(GROUPS, f"in {name}", NOT_ARRIVED, True, False, hint=hint)


def _entries(component: Component, cohort: Cohort, answer: HostAnswer) -> dict[str, tuple[str, Any, Any]]:
    """For each key, the mapping that decides it, and its value there by our reading and by Ansible's."""

    def by_setting(mapping: Any) -> dict[str, Any]:
        return {setting: mapping[key] for setting, key in winning_keys(component, mapping).items()}

    entries = {}
    for mapping in mappings_of(component, cohort):
        expanded = cohort.expanded(mapping)
        ours, theirs = by_setting(expanded), by_setting(answer.values.get(mapping))
        absent = expanded if isinstance(expanded, Unknown) else MISSING
        entries.update({key: (mapping, ours.get(key, absent), theirs.get(key, MISSING)) for key in (*ours, *theirs)})
    return entries


def _entry(component: str, key: str, mapping: str, ours: Any, theirs: Any, rendered: Any) -> Check:
    if theirs is not MISSING and not (rendered is not MISSING and alike(theirs, rendered)):
        hint = f"`{mapping}` has this entry, but Kubespray sets the same key itself, and that wins."
        if rendered is MISSING:
            hint = f"`{mapping}` has this entry, but the checkout's template leaves it out."
        return Check(component, key, DISAGREES, theirs, rendered, mapping, hint)
    if ours is MISSING or rendered is MISSING or not alike(ours, rendered):
        return Check(component, key, DISAGREES, as_written(ours), rendered, mapping)
    return Check(component, key, AGREES if is_known(ours) else ANSIBLE_ONLY, as_written(ours), rendered, mapping)


def _tuning(
    cohort: Cohort,
    component: Component,
    prefix: tuple[str, ...],
    answer: HostAnswer,
    settings: Settings,
    entries: dict[str, Check],
) -> Iterator[tuple[str, Check]]:
    """A tuning variable that is set must be what the host ends up with, by whatever way."""
    wanted = [(item.variable, item.key) for item in kubernetes.settings() if item.component is component]
    if component is KUBELET:
        wanted.append((kubernetes.UPDATE_FREQUENCY, kubernetes.UPDATE_KEY))
    for variable, key in wanted:
        ours, entry = cohort.expanded(variable) if variable in cohort.names else MISSING, entries.get(key)
        if ours is MISSING or (entry and entry.is_wrong):
            continue
        expected = ours if is_known(ours) else answer.values.get(variable, as_written(ours))
        rendered = value_at(settings, (*prefix, key), MISSING)
        if rendered is not MISSING and alike(expected, rendered):
            verdict = AGREES if is_known(ours) else ANSIBLE_ONLY
            yield key, Check(component.name, key, verdict, expected, rendered, variable)
        else:
            why = f"`{entry.origin}` has its own value." if entry else "no mapping carries it to these hosts."
            hint = f"`{variable}` is set, but {why} `explain {variable}` shows where."
            yield key, Check(component.name, key, NOT_ARRIVED, expected, rendered, variable, hint)


def _variables(cohort: Cohort, names: Collection[str], release: Release, answer: HostAnswer) -> Iterator[Check]:
    for name in sorted(names):
        ours, theirs = cohort.expanded(name), answer.values.get(name, MISSING)
        if name in FORCED or name in STAND_INS or history.is_outranked(name, release):
            continue
        if (ours is not MISSING) != (name in answer.defined):
            yield Check(VARIABLE, name, DISAGREES, as_written(ours), theirs, name)
        elif name not in MAPPINGS and ours is not MISSING and theirs is not MISSING and is_known(ours):
            yield Check(VARIABLE, name, AGREES if alike(ours, theirs) else DISAGREES, ours, theirs, name)
