"""Where a person would put a value that is meant for a scope."""

import re
from collections.abc import Sequence

from migrator.catalog.playbook import CLUSTER, is_in
from migrator.effective.cohort import Cohort
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer
from migrator.plan.habits import Fit, Habits
from migrator.setting.scope import Scope


class _ScopeHabits(Habits, frozen=True):
    scope: Scope = Scope()

    def rank(self, name: str, layer: Layer, cluster: Cluster) -> tuple[object, ...] | None:
        is_within = not layer.is_for_group or self.scope.includes_group(layer.owner, cluster)
        rank = super().rank(name, layer, cluster) if is_within else None
        if rank is None or rank[0] is not Fit.HAS_RELATIVES:
            return rank
        # Kubespray's sample has a file for each topic, so the closest relative says more than the group does.
        is_commented_out = re.search(rf"#\s*{name}:", layer.text or "")
        distance = [not is_commented_out, *(not self._last(layer, start) for start in self.related)]
        return rank[0], distance, *rank[1:]


def habits_for(scope: Scope, variable: str, cohorts: Sequence[Cohort], may_edit: bool) -> Habits:
    """For these hosts, which lack the value. Unless it `may_edit` them, no place that has the variable is chosen."""
    words = variable.split("_")
    related = tuple("_".join(words[:length]) + "_" for length in range(len(words) - 1, 0, -1))

    def allows(layer: Layer) -> bool:
        return may_edit or variable not in layer.values

    return _ScopeHabits(_groups(scope, variable, cohorts), related, allows=allows, scope=scope)


def _groups(scope: Scope, variable: str, cohorts: Sequence[Cohort]) -> tuple[str, ...]:
    if scope.group is not None:
        return (scope.group,)
    if not any(is_in(cohort.groups, CLUSTER) for cohort in cohorts):
        return ("etcd", "calico_rr")
    if variable.startswith("ansible_"):  # needed to connect, before a play has built any group
        return ("all",)
    return (CLUSTER, "all")
