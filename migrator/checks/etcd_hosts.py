"""Download settings that the cluster's hosts have, and that hosts which only run etcd need but do not see."""

from collections.abc import Iterator

from migrator.catalog import history
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, is_in
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, WARNING
from migrator.catalog.value_data import EtcdNeed, etcd_needs
from migrator.checks.relevance import applies
from migrator.editing import jinja
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.inventory.expansion import is_known
from migrator.plan.findings import Finding, quoted
from migrator.regex import Regex
from migrator.values import is_template, same

_RULE = "misses-etcd-hosts"
_ACTION = "Move it to group_vars/all, with the variables that it uses."
_GUARD = Regex(r"\|\s*d(?:efault)?\b|defined|\bif\b")


def missed_download_settings(estate: Estate, release: Release) -> Iterator[Finding]:
    if not any(_is_dedicated(profile.groups) for cluster in estate.clusters for profile in cluster.profiles):
        return
    for need in (need for need in etcd_needs() if release.is_in(need.releases)):
        others = conditions.names_in(need.when) | conditions.names_in(need.cluster_when)
        for name in (name for name in need.variables if name in estate.names and history.is_read(name, release)):
            cohorts = estate.cohorts([name, *others])
            for etcd in (cohort for cohort in cohorts if _is_dedicated(cohort.groups) and applies(need, cohort)):
                nodes = [cohort for cohort in cohorts if cohort.site is etcd.site and is_in(cohort.groups, CLUSTER)]
                if etcd.winner(name):
                    yield from _unseen_references(need, name, etcd, nodes)
                else:
                    yield from _unseen_setting(need, name, etcd, nodes)


def _is_dedicated(groups: frozenset[str]) -> bool:
    return "etcd" in groups and not is_in(groups, CLUSTER)


def _unseen_setting(need: EtcdNeed, name: str, etcd: Cohort, nodes: list[Cohort]) -> Iterator[Finding]:
    # A proxy for some workers says nothing about etcd's network. One for the whole control plane does.
    control_plane = [node for node in nodes if is_in(node.groups, CONTROL_PLANE)]
    if not name.startswith("etcd_") and not all(_changes(need, name, node) for node in control_plane):
        return
    if holder := next((node for node in (*control_plane, *nodes) if _changes(need, name, node)), None):
        message = f"`{name}` does not reach the hosts that only run etcd. {need.effect}"
        finding = Finding(_RULE, WARNING, message, _ACTION, (name,), source=need.source)
        yield finding.at(holder.winner(name)).on([etcd])


def _changes(need: EtcdNeed, name: str, node: Cohort) -> bool:
    """Whether these hosts get something other than the default."""
    if not node.winner(name) or not conditions.holds(need.cluster_when, node):
        return False
    value = node.expanded(name)
    return not is_known(value) or not (value in (None, "", []) or same(value, node.site.default(name)))


def _unseen_references(need: EtcdNeed, name: str, etcd: Cohort, nodes: list[Cohort]) -> Iterator[Finding]:
    """The setting reaches them, but the user's own variable in it does not."""
    written = etcd.value(name)
    if not is_template(written) or _GUARD.search(written):
        return
    for used in sorted(jinja.variables(written) & etcd.names):
        if etcd.winner(used) or used.startswith("ansible_") or etcd.cluster.playbook.defines(used):
            continue
        if place := next(filter(None, (node.winner(used) for node in nodes)), None):
            message = f"`{name}` uses {quoted(used)}, which the hosts that only run etcd lack, so the play would fail."
            finding = Finding(_RULE, ACTION_REQUIRED, message, _ACTION, (used, name), source=need.source)
            yield finding.at(place).on([etcd])
