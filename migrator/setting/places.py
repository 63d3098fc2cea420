"""Where a person would put a value that is meant for a scope."""

import os
import re
from collections.abc import Sequence

from migrator.catalog.playbook import CLUSTER, is_in
from migrator.effective.cohort import Cohort
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Form, Layer
from migrator.plan.habits import Fit, Habits
from migrator.setting.scope import Scope


class _ScopeHabits(Habits, frozen=True):
    scope: Scope = Scope()
    topic: str = ""
    """The first word of the variable's name."""

    def rank(self, name: str, layer: Layer, cluster: Cluster) -> tuple[object, ...] | None:
        if layer.is_for_group and not self.scope.includes_group(layer.owner, cluster):
            return None
        if name not in layer.values and _is_below_own_folder(layer, cluster):
            return None
        rank = super().rank(name, layer, cluster)
        if rank is None or rank[0] not in (Fit.HAS_RELATIVES, Fit.GROUPS_MAIN_FILE, Fit.OTHER_FILE):
            return rank
        # Kubespray's sample has a file for each topic, such as all/etcd.yml, which says more than the group does.
        is_commented_out = bool(re.search(rf"#\s*{name}:", layer.text or ""))
        stem = os.path.basename(layer.path).partition(".")[0]
        is_for_topic = layer.text is not None and re.split("[-_]", stem)[-1] == self.topic
        signs = [is_commented_out, is_for_topic, *(bool(self._last(layer, start)) for start in self.related)]
        return Fit.HAS_RELATIVES if any(signs) else rank[0], [not sign for sign in signs], *rank[1:]

    def neighbour(self, layer: Layer) -> str | None:
        return super().neighbour(layer) or self._last(layer, f"{self.topic}_")


def _is_below_own_folder(layer: Layer, cluster: Cluster) -> bool:
    """As `common` is in `-i common -i prod/hosts.ini`. Clusters that we cannot see may be run with it too."""
    if layer.form is not Form.VARS_FILE or len(cluster.sources.inventories) < 2:
        return False
    folders = cluster.sources.folders()
    with_hosts = {os.path.dirname(path) for path in cluster.hosts.files}
    if layer.source >= len(folders) or folders[layer.source] in with_hosts:
        return False
    later = with_hosts.intersection(folders[layer.source + 1 :])
    return any("group_vars" in cluster.tree.entries(folder) for folder in later)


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
