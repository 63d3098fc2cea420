"""What the kubelet and the controller manager get on a host. The tuning, reports, checks and `verify` all ask here."""

import enum
from typing import Any

from msgspec import Struct

from migrator.catalog import history
from migrator.catalog.kubernetes import (
    CONTROLLER,
    DEFAULT_UPDATE_FREQUENCY,
    KUBELET,
    KUBELET_MAPPING,
    NODE_MAPPING,
    REPORT_FREQUENCY,
    UPDATE_FREQUENCY,
    UPDATE_KEY,
    Component,
    Setting,
)
from migrator.catalog.playbook import NODE, is_in
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import expanded_value, is_secret, reached_from
from migrator.effective.site import Site
from migrator.inventory.expansion import Unknown
from migrator.regex import Regex
from migrator.secrets import MASK
from migrator.values import MISSING, is_template, leaves, mentions

CUSTOM_FLAGS = "kubelet_custom_flags"
KUBELET_NAMES = [KUBELET_MAPPING, NODE_MAPPING, REPORT_FREQUENCY.variable, UPDATE_FREQUENCY, CUSTOM_FLAGS]
_UPDATE_FLAG = Regex(r"--node[-_]status[-_]update[-_]frequency[= ](\S+)")


class State(enum.Enum):
    ABSENT = enum.auto()
    WIRED = enum.auto()
    LITERAL = enum.auto()
    """The user's own entry, which does not use our variable."""
    UNKNOWN = enum.auto()


class Entry(Struct, frozen=True):
    """How a setting stands in a mapping."""

    state: State
    mapping: str
    key: Any = None
    value: Any = MISSING


class Received(Struct, frozen=True):
    """A value that a component gets: MISSING for none, or Unknown."""

    value: Any
    variable: str
    """The one that holds it."""
    key: Any = None


def names_for(setting: Setting) -> list[str]:
    """The variables that decide how a setting stands."""
    if setting.component is KUBELET:
        return KUBELET_NAMES
    return [setting.mapping, setting.variable, "kube_version"]


def runs(component: Component, cohort: Cohort) -> bool:
    return is_in(cohort.groups, component.group)


def is_meant_for(setting: Setting, cohort: Cohort) -> bool:
    may_be_control_plane = setting.component is CONTROLLER and cohort.is_assumed and cohort.winner(setting.mapping)
    return runs(setting.component, cohort) or bool(may_be_control_plane)


def mappings_of(component: Component, cohort: Cohort) -> list[str]:
    """By rising precedence. Up to 2.26, workers get a second mapping further down in the kubelet's file."""
    if component is KUBELET and is_in(cohort.groups, NODE) and history.is_read(NODE_MAPPING, cohort.site.release):
        return [KUBELET_MAPPING, NODE_MAPPING]
    return [component.mapping]


def winning_keys(component: Component, mapping: Any) -> dict[str, Any]:
    """For each setting in a mapping, the key that counts. kubeadm sorts flags, and the last spelling wins."""
    if not isinstance(mapping, dict):
        return {}
    found: dict[str, Any] = {}
    for key in mapping:
        setting = component.key_of(key)
        found[setting] = max(key, found.get(setting, key), key=str)
    return found


def entry_in(mapping: str, setting: Setting, cohort: Cohort) -> Entry:
    written, expanded = cohort.value(mapping), cohort.expanded(mapping)
    if isinstance(expanded, Unknown):
        is_wired = is_template(written) and setting.wiring_filter in written
        return Entry(State.WIRED if is_wired else State.UNKNOWN, mapping, setting.key, expanded)
    key = winning_keys(setting.component, expanded).get(setting.key)
    if key is None:
        return Entry(State.ABSENT, mapping)
    source = written.get(key) if isinstance(written, dict) else written
    is_wired = setting.variable in reached_from(cohort, mentions(source))
    return Entry(State.WIRED if is_wired else State.LITERAL, mapping, key, expanded[key])


def effective_entry(setting: Setting, cohort: Cohort) -> Entry:
    """The entry that wins among the component's mappings."""
    general, *later = mappings_of(setting.component, cohort)
    for mapping in reversed(later):
        entry = entry_in(mapping, setting, cohort)
        if entry.state in (State.WIRED, State.LITERAL):
            return entry
    return entry_in(general, setting, cohort)


def is_read_by_checkout(setting: Setting, site: Site) -> bool:
    """Whether the variable takes effect without an entry."""
    return setting.variable in site.target.checkout_reads


def received(setting: Setting, cohort: Cohort) -> Received:
    entry = effective_entry(setting, cohort)
    if entry.state is State.ABSENT and is_read_by_checkout(setting, cohort.site):
        return Received(cohort.expanded(setting.variable), setting.variable)
    return Received(entry.value, entry.mapping, entry.key)


def update_frequency(cohort: Cohort) -> Received:
    """A flag or an entry of the user's wins over Kubespray's variable."""
    texts = [leaf for leaf in leaves(cohort.expanded(CUSTOM_FLAGS)) if isinstance(leaf, str)]
    if flags := _UPDATE_FLAG.findall(" ".join(texts)):
        return Received(flags[-1], CUSTOM_FLAGS)
    for name in reversed(mappings_of(KUBELET, cohort)):
        mapping = cohort.expanded(name)
        if isinstance(mapping, dict) and UPDATE_KEY in mapping:
            return Received(mapping[UPDATE_KEY], name, UPDATE_KEY)
    value = cohort.expanded(UPDATE_FREQUENCY)
    return Received(DEFAULT_UPDATE_FREQUENCY if value is MISSING else value, UPDATE_FREQUENCY)


def disclosed(found: Received, cohort: Cohort) -> Any:
    """The value as a report may show it."""
    if found.key is None:
        return MASK if is_secret(cohort, found.variable) else found.value
    mapping = expanded_value(cohort, found.variable)
    return mapping.get(found.key, MASK) if isinstance(mapping, dict) else mapping
