"""Which hosts came and went, and which joined or left a group."""

from collections.abc import Iterator

from migrator.catalog.playbook import CONTROL_PLANE, spellings
from migrator.effective.meaning.hosts import groups_of
from migrator.inventory.cluster import Cluster
from migrator.plan.findings import quoted
from migrator.review.model import GroupChange
from migrator.review.values.kinds import live_groups


def real_hosts(cluster: Cluster) -> set[str]:
    return cluster.graph.hosts.keys() - cluster.assumed


def members(cluster: Cluster) -> dict[str, set[str]]:
    """Of each group that has hosts during the play, other than assumed ones."""
    found: dict[str, set[str]] = {}
    for profile in cluster.profiles:
        if hosts := set(profile.hosts) - cluster.assumed:
            for group in profile.groups - {"all", "ungrouped"}:
                found.setdefault(group, set()).update(hosts)
    return found


def group_changes(before: Cluster, after: Cluster) -> list[GroupChange]:
    old, new = members(before), members(after)
    changes = []
    for group in sorted(old.keys() | new.keys()):
        had, has = old.get(group, set()), new.get(group, set())
        if had != has:
            changes.append(GroupChange(group, tuple(sorted(has - had)), tuple(sorted(had - has))))
    return changes


def groups_of_one(first: Cluster, other: Cluster) -> list[GroupChange]:
    """Of two clusters, the groups that have hosts in only one."""
    ours, theirs = live_groups(first), live_groups(other)

    def hosts(cluster: Cluster, group: str) -> tuple[str, ...]:
        profiles = (profile for profile in cluster.profiles if not profile.groups.isdisjoint(spellings(group)))
        return tuple(sorted(host for profile in profiles for host in profile.hosts))

    return [GroupChange(group, hosts(other, group), hosts(first, group)) for group in sorted(ours ^ theirs)]


def order_notes(before: Cluster, after: Cluster) -> Iterator[str]:
    """Kubespray sets up the other hosts of these groups from their first, which no list of members shows."""
    if before.assumed or after.assumed:
        return
    old, new = groups_of(before), groups_of(after)
    for group in (CONTROL_PLANE, "etcd"):
        was, now = (next((side[name][0] for name in spellings(group) if side.get(name)), "") for side in (old, new))
        if was and now and was != now:
            yield f"The first host of `{group}` is now {quoted(now)}, and was {quoted(was)}."
