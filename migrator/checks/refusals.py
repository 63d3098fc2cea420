"""What one version of a Kubernetes program has against one entry."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from msgspec import Struct

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import flag_name, seconds
from migrator.catalog.lifetimes import GATES, LEARNT, Life, Presence, minor, table
from migrator.catalog.release import Version, parse_version
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.checks.problems import Problem, closest
from migrator.effective.entries import GO_BOOLEANS, Entry
from migrator.effective.passing import GAP, flags_of
from migrator.plan.findings import quoted

CONTROLLER = "kube-controller-manager"
EMULATION = "emulated-version"
_STAGE_SWITCHES = {"AllAlpha": "alpha", "AllBeta": "beta"}
_NUMBERS = {
    "int": re.compile(r"[-+]?(?:[\d_]+|0[xXoObB][\da-fA-F_]+)"),
    "float": re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"),
}


class Judge(Struct, dict=True):
    """Its messages go on from the entry's name, and lack the full stop."""

    program: str
    entries: Sequence[Entry]
    version: Version

    def problem(self, entry: Entry) -> Problem | None:
        if entry.flaw:
            return Problem("bad-value", ACTION_REQUIRED, entry.flaw, "Correct it.")
        entry = self._without_prefix(entry)
        if GAP in entry.name or (entry.table == GATES and entry.name in _STAGE_SWITCHES):
            return None
        life = entry.life(self.version)
        if not life:
            return (
                self._unknown_flag(entry) if entry.is_flag else self._unlisted("unknown-name", entry.table, entry.name)
            )
        if problem := self._unavailable(entry, life):
            return problem
        if entry.is_flag:
            return self._malformed(entry, life)
        if entry.table == GATES:
            return self._locked(entry, life) or self._unmet_need(entry)
        return self._gated(life) or self._contradicted(entry)

    def _without_prefix(self, entry: Entry) -> Entry:
        """Programs that can emulate a version also let a gate name the component that it belongs to."""
        emulation = flags_of(self.program).get(EMULATION) if entry.name.startswith("kube:") else None
        if emulation and not emulation.absence(self.version):
            return entry._replace(name=entry.name.removeprefix("kube:"))
        return entry

    def _unknown_flag(self, entry: Entry) -> Problem | None:
        rule = "unknown-controller-flag" if self.program == CONTROLLER else "unknown-flag"
        if entry.name.startswith("-"):
            return Problem(rule, ACTION_REQUIRED, "has more dashes than the two of a flag", "Remove the dashes.")
        if self.program in LEARNT:
            return self._unlisted(rule, entry.table, flag_name(entry.name))
        if entry.name.isupper():
            message = "is an environment variable, but kubeadm passes it as a flag"
            return Problem(rule, ACTION_REQUIRED, message, "Write it as the flag, in lower case and with hyphens.")
        return None

    def _unlisted(self, rule: str, table_name: str, name: str) -> Problem:
        listed = table(table_name)
        present = [key for key, life in listed.items.items() if not life.absence(self.version)]
        meant = closest(name, present, 0.85)
        action = f"Did you mean `{meant}`?" if meant else "Look it up, and correct or remove it."
        message = f"is no {listed.noun} that we know of any Kubernetes version"
        # No later version adds a name that differs from an old one only in case.
        differs_in_case = meant and meant.lower() == name.lower().strip()
        if listed.is_complete_for(self.version) or (listed.complete and differs_in_case):
            return Problem(rule, ACTION_REQUIRED, message, action)
        return Problem(rule, WARNING, f"{message}, though our list may be incomplete", action)

    def _unavailable(self, entry: Entry, life: Life) -> Problem | None:
        rule = "flag-unavailable" if entry.is_flag else "name-unavailable"
        presence, look_up = life.presence(self.version), "Check whether this version has it."
        if presence is Presence.MAYBE_NOT_YET:
            return Problem(rule, WARNING, f"arrives between Kubernetes {life.maybe_since} and {life.since}", look_up)
        if presence is Presence.MAYBE_REMOVED:
            return Problem(rule, WARNING, f"may be gone from Kubernetes {life.maybe_removed} on", look_up)
        if absence := life.absence(self.version):
            return Problem(rule, ACTION_REQUIRED, absence, self._way_out(entry, life))
        if life.stages and life.stages[-1].locked and self._is_past_the_data(entry.table):
            return self._locked(entry, life) or Problem(
                rule, WARNING, "is locked, and may have been removed since our list ends", look_up
            )
        return None

    def _way_out(self, entry: Entry, life: Life) -> str:
        if not entry.is_removed_in(self.version):
            return "Remove it until Kubernetes is upgraded."
        if entry.is_last_default(self.version):
            return "Remove it. Its value is what Kubernetes does anyway."
        if life.stages:
            return f"Remove it, once the cluster can do with the feature {'on' if life.stages[-1].default else 'off'}."
        return "Remove it, and see that nothing relies on what it did."

    def _is_past_the_data(self, table_name: str) -> bool:
        complete = table(table_name).complete
        return complete is not None and self.version[:2] > minor(complete[1])

    def _malformed(self, entry: Entry, life: Life) -> Problem | None:
        value = entry.value
        # checks/controller.py holds the flags that we tune to their ranges.
        is_tuned = self.program == CONTROLLER and any(item.flag is life for item in kubernetes.settings())
        if not isinstance(value, str) or is_tuned:
            return None
        if life.type == "duration" and seconds(value) is None:
            return Problem("bad-value", ACTION_REQUIRED, "is not a duration", "Give it a unit, as in 30s.")
        if life.type == "bool" and value not in GO_BOOLEANS:
            return Problem("bad-value", ACTION_REQUIRED, "is neither true nor false", "Correct the value.")
        if life.type in _NUMBERS and not _NUMBERS[life.type].fullmatch(value):
            kind = "whole number" if life.type == "int" else "number"
            return Problem("bad-value", ACTION_REQUIRED, f"is not a {kind}", "Correct the value.")
        return None

    @cached_property
    def _emulated(self) -> Version | None:
        """The version whose defaults and locks count. None if only the play knows."""
        for entry in self.entries:
            if entry.is_flag and flag_name(entry.name) == EMULATION:
                return parse_version(str(entry.value).removeprefix("kube="))
        return self.version

    def _locked(self, entry: Entry, life: Life) -> Problem | None:
        stage = life.stage_at(self._emulated) if self._emulated else None
        if not (stage and stage.locked) or entry.value in (None, stage.default):
            return None
        since = next(item.since for item in life.stages if item.locked)
        message = f"is locked to {str(stage.default).lower()} from Kubernetes {since}"
        action = f"Remove it, once the cluster can do with the feature {'on' if stage.default else 'off'}."
        return Problem("feature-gate-conflict", ACTION_REQUIRED, message, action)

    @cached_property
    def _set_gates(self) -> dict[str, object]:
        """None for a value that only the play knows, and GAP for names that cannot be read."""
        gates = (self._without_prefix(entry) for entry in self.entries if entry.table == GATES or GAP in entry.name)
        return {
            GAP if GAP in entry.name else entry.name: entry.value if entry.option.is_certain else None
            for entry in gates
        }

    def _is_on(self, gate: str) -> object:
        """None where we cannot tell, or where the version has no such gate."""
        life = table(GATES).items[gate]
        stage = life.stage_at(self._emulated) if self._emulated and not life.absence(self.version) else None
        if not stage or (GAP in self._set_gates and gate not in self._set_gates):
            return None
        switches = [name for name, kind in _STAGE_SWITCHES.items() if kind == stage.stage and not stage.locked]
        return next((self._set_gates[name] for name in (gate, *switches) if name in self._set_gates), stage.default)

    def _unmet_need(self, entry: Entry) -> Problem | None:
        """A pair of gates is blamed on the entry that turns the first on, else on the one that turns the second off."""
        level: Level = WARNING if self._is_past_the_data(GATES) else ACTION_REQUIRED
        for gate, need in _needs(self.version) if self._emulated == self.version else ():
            if entry.name not in (gate, need) or self._is_on(gate) is not True or self._is_on(need) is not False:
                continue
            if entry.name == gate:
                message, action = f"needs `{need}`, which is off", f"Turn `{need}` on too, or remove this entry."
                return Problem("feature-gate-conflict", level, message, action)
            if gate not in self._set_gates:
                message, action = f"is off, but `{gate}` is on and needs it", f"Turn `{gate}` off too, or remove this."
                return Problem("feature-gate-conflict", level, message, action)
        return None

    def _gated(self, life: Life) -> Problem | None:
        if life.gate and self._is_on(life.gate) is False:
            message = f"needs the feature gate `{life.gate}`, which is off"
            return Problem("feature-gate-conflict", ACTION_REQUIRED, message, f"Add {quoted(f'{life.gate}=true')}.")
        return None

    def _contradicted(self, entry: Entry) -> Problem | None:
        rivals = (other for other in self.entries if (other.table, other.name) == (entry.table, entry.name))
        is_disabled_plugin = entry.table == "admission-plugins" and entry.value is False
        if is_disabled_plugin and any(other.value and other.option.is_certain for other in rivals):
            return Problem("bad-value", ACTION_REQUIRED, "is both enabled and disabled", "Keep one of the two.")
        return None


@cache
def _needs(version: Version) -> list[tuple[str, str]]:
    """Each gate with each that it needs."""
    stages = {gate: life.stage_at(version) for gate, life in table(GATES).items.items()}
    return [(gate, need) for gate, stage in stages.items() if stage for need in stage.needs]
