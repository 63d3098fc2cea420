"""Where a person would put a value that is meant for a scope."""

import os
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
    topic: str = ""
    """The first word of the variable's name."""

    def rank(self, name: str, layer: Layer, cluster: Cluster) -> tuple[object, ...] | None:
        is_within = not layer.is_for_group or self.scope.includes_group(layer.owner, cluster)
        rank = super().rank(name, layer, cluster) if is_within else None
        if rank is None or rank[0] not in (Fit.HAS_RELATIVES, Fit.GROUPS_MAIN_FILE, Fit.OTHER_FILE):
            return rank
        # Kubespray's sample has a file for each topic, such as all/etcd.yml, which says more than the group does.
        signs = [
            bool(re.search(rf"#\s*{name}:", layer.text or "")),
            layer.text is not None
            and re.split("[-_]", os.path.basename(layer.path).partition(".")[0])[-1] == self.topic,
            *(bool(self._last(layer, start)) for start in self.related),
        ]
        return Fit.HAS_RELATIVES if any(signs) else rank[0], [not sign for sign in signs], *rank[1:]

    def neighbour(self, layer: Layer) -> str | None:
        return super().neighbour(layer) or self._last(layer, f"{self.topic}_")


def habits_for(scope: Scope, variable: str, cohorts: Sequence[Cohort], may_edit: bool) -> Habits:
    """For these hosts, which lack the value. Unless it `may_edit` them, no place that has the variable is chosen."""
    words = variable.split("_")
    related = tuple("_".join(words[:length]) + "_" for length in range(len(words) - 1, 1, -1))

    def allows(layer: Layer) -> bool:
        return may_edit or variable not in layer.values

    return _ScopeHabits(_groups(scope, variable, cohorts), related, allows=allows, scope=scope, topic=words[0])


def _groups(scope: Scope, variable: str, cohorts: Sequence[Cohort]) -> tuple[str, ...]:
    if scope.group is not None:
        return (scope.group,)
    if not any(is_in(cohort.groups, CLUSTER) for cohort in cohorts):
        return ("etcd", "calico_rr")
    if variable.startswith("ansible_"):  # needed to connect, before a play has built any group
        return ("all",)
    return (CLUSTER, "all")
