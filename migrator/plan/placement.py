"""Given what hosts should end up with, pick the definitions to edit or create.

Ansible replaces a mapping whole and without a word, so each candidate is tried out on every host that would see it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from migrator.editing.operations import CannotEdit
from migrator.effective.cohort import Cohort, HostId
from migrator.inventory.layer import Form, Layer, LayerKey, Tier, resolve
from migrator.plan.habits import Fit, Habits
from migrator.values import MISSING, same

_PROBE = object()


class Goal(Struct, frozen=True):
    cohorts: Sequence[Cohort]
    transform: Callable[[Any], Any]
    """From the present value, or MISSING, to the wanted one. It may raise CannotEdit."""


class Placement:
    def __init__(
        self,
        name: str,
        cohorts: Sequence[Cohort],
        goals: Sequence[Goal],
        may_follow: Callable[[Cohort], bool],
        habits: Habits,
        refused: Mapping[str, str],
    ) -> None:
        """Hosts without a goal must keep their value, unless they `may_follow` one. `refused` files stay untouched."""
        self.name, self._cohorts, self._may_follow, self._habits, self._refused = (
            name,
            cohorts,
            may_follow,
            habits,
            refused,
        )
        self.values: dict[LayerKey, tuple[Layer, Any]] = {}
        self.expected: dict[HostId, Any] = {}
        self.unmet: dict[Cohort, str] = {}
        self._ranks: dict[Layer, Any] = {}
        self._waiting = {cohort for goal in goals for cohort in goal.cohorts}
        self._settled: set[Cohort] = set()
        for goal in sorted(goals, key=lambda goal: -sum(len(cohort.hosts) for cohort in goal.cohorts)):
            self._reach(goal)

    @cached_property
    def _audiences(self) -> dict[LayerKey, list[Cohort]]:
        found: dict[LayerKey, list[Cohort]] = {}
        for cohort in self._cohorts:
            for layer in cohort.layers:
                found.setdefault(layer.key, []).append(cohort)
        return found

    def _value(self, cohort: Cohort, trial: tuple[Layer, Any] | None = None, layers: Sequence[Layer] = ()) -> Any:
        found = []
        for layer in reversed(layers or cohort.layers):
            if trial and layer.path == trial[0].path and layer.route == trial[0].route:
                found.append((layer, trial[1]))
            elif self.values and layer.key in self.values:
                found.append((layer, self.values[layer.key][1]))
            elif self.name in layer.values:
                found.append((layer, layer.values[self.name]))
            if found and not cohort.cluster.merge:
                break
        return resolve(found[::-1], cohort.cluster.merge)

    def _reach(self, goal: Goal) -> None:
        pending: dict[Cohort, Any] = {}
        for cohort in goal.cohorts:
            try:
                pending[cohort] = goal.transform(cohort.value(self.name))
            except CannotEdit as error:
                self.unmet[cohort] = str(error)
        for cohort, wanted in list(pending.items()):
            self.expected.update(dict.fromkeys(cohort.ids, wanted))
            winner = cohort.winner(self.name)
            if same(self._value(cohort), wanted) and (
                not self._habits.insists or (winner and self._habits.allows(winner.layer))
            ):
                self._settle(cohort, pending)
        candidates = self._candidates(pending)
        existing = [item for item in candidates if self.name in item[0].values]
        homes = {self._habits.home(cohort) for cohort in pending}
        own = [item for item in candidates if self._ranks[item[0]][0] is not Fit.COMMON_LAYER]
        # One definition for all is better than several, unless these stand where the ones that they replace did.
        rounds = [(existing, True), ([item for item in candidates if item[0].key in homes], False)]
        for places, must_serve_all in (*rounds, (own, True), (candidates, False)):
            for layer, viewers in places:
                if pending and (not must_serve_all or len(viewers) >= len(pending)):
                    self._try(layer, viewers, goal, pending, must_serve_all)
        for cohort, wanted in list(pending.items()):
            if not self._place_on_hosts(cohort, goal, wanted):
                self.unmet[cohort] = self._obstacle(cohort)
                self.expected.update(dict.fromkeys(cohort.ids, self._value(cohort)))
            self._settle(cohort, pending)

    def _settle(self, cohort: Cohort, pending: dict[Cohort, Any]) -> None:
        del pending[cohort]
        self._waiting.discard(cohort)
        self._settled.add(cohort)

    def _candidates(self, cohorts: Iterable[Cohort]) -> list[tuple[Layer, list[Cohort]]]:
        found: dict[LayerKey, tuple[Layer, list[Cohort]]] = {}
        for cohort in cohorts:
            for layer in cohort.layers:
                if layer not in self._ranks:
                    self._ranks[layer] = (
                        self._habits.rank(self.name, layer, cohort.cluster) if self._is_open(layer) else None
                    )
                if self._ranks[layer] is not None:
                    found.setdefault(layer.key, (layer, []))[1].append(cohort)
        return sorted(found.values(), key=lambda item: self._ranks[item[0]])

    def _is_open(self, layer: Layer) -> bool:
        return not layer.protection and layer.path not in self._refused and layer.key not in self.values

    def _try(
        self, layer: Layer, viewers: list[Cohort], goal: Goal, pending: dict[Cohort, Any], must_serve_all: bool
    ) -> None:
        if layer.key in self.values:
            return
        try:
            trial = (layer, goal.transform(layer.values.get(self.name, MISSING)))
            served = {c for c in viewers if c in pending and same(self._value(c, trial), pending[c])}
            if self._habits.insists:
                served = {cohort for cohort in served if self._value(cohort, (layer, _PROBE)) is _PROBE}
            if not served or (must_serve_all and len(served) < len(pending)):
                return
            followers = {}
            for cohort in self._audiences[layer.key]:
                if cohort in served or same(new := self._value(cohort, trial), self._value(cohort)):
                    continue
                if cohort in self._waiting and cohort not in pending and cohort not in self.unmet:
                    continue  # its own goal comes later
                may_follow = cohort not in self._waiting and cohort not in self._settled and self._may_follow(cohort)
                if not (may_follow and same(new, goal.transform(cohort.value(self.name)))):
                    return
                followers[cohort] = new
        except CannotEdit:
            return
        self.values[layer.key] = trial
        for cohort, value in followers.items():
            self.expected.update(dict.fromkeys(cohort.ids, value))
        for cohort in served:
            self._settle(cohort, pending)

    def _place_on_hosts(self, cohort: Cohort, goal: Goal, wanted: Any) -> bool:
        """The last resort: host_vars, for each host of the cohort."""
        if cohort.is_assumed:
            return False
        cluster, trials = cohort.cluster, []
        shared = [layer for layer in cohort.layers if layer.is_for_group]
        for host in cohort.hosts:
            places = cluster.places_for(host)
            options = (
                (layer, goal.transform(layer.values.get(self.name, MISSING)))
                for layer in sorted(places, key=lambda layer: layer.text is None)
                if layer.form is Form.VARS_FILE and self._is_open(layer) and self._readers[layer.key] <= 1
            )
            stack = [*shared, *places, *(layer for layer in cohort.layers if layer.tier >= Tier.IMPORT)]
            try:
                trials.append(next(trial for trial in options if same(self._value(cohort, trial, stack), wanted)))
            except (StopIteration, CannotEdit):
                return False
        self.values.update({trial[0].key: trial for trial in trials})
        return True

    @cached_property
    def _readers(self) -> Counter[LayerKey]:
        clusters = {cohort.cluster for cohort in self._cohorts}
        return Counter(layer.key for cluster in clusters for layers in cluster.own.by_host.values() for layer in layers)

    def _obstacle(self, cohort: Cohort) -> str:
        if winner := cohort.winner(self.name):
            if winner.layer.protection:
                return winner.layer.protection.value
            if winner.layer.path in self._refused:
                return self._refused[winner.layer.path]
        return "every place that would reach these hosts is closed to us, or would change other hosts too"
