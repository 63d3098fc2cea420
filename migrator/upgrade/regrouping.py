"""Enter a release: rename its groups, take on its run-time groups, and report what starts or stops applying."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from migrator.catalog.playbook import RUN_TIME_GROUPS_SOURCE
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, RenameGroups
from migrator.editing import jinja
from migrator.editing.operations import Rename
from migrator.effective.estate import Estate
from migrator.errors import FileError
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Tier
from migrator.inventory.tree import Tree
from migrator.inventory.vars_files import SOPS_SUFFIXES, VarsFolder
from migrator.plan.draft import Draft, Refusal
from migrator.plan.findings import Finding, quoted
from migrator.upgrade.context import Context
from migrator.values import map_templates


def enter_release(draft: Draft, release: Release) -> None:
    """Take on the groups that the release adds while it runs, unless a rename has entered it already."""
    if draft.estate.sites[0].release == release:
        return
    message = f"Kubespray {release} puts hosts into other groups while it runs."
    about = Finding("run-time-groups", ACTION_REQUIRED, message, source=RUN_TIME_GROUPS_SOURCE)
    with draft.change(about):
        draft.regroup(about, draft.estate.reread(draft.estate.tree, release))


def rename_groups(context: Context[RenameGroups]) -> None:
    """Rename and enter the release at once: under the new release, the old names would leave hosts without values."""
    draft, before = context.draft, context.estate
    if names := _names_in_use(before, context.rule.names):
        listed = ", ".join(f"`{old}` to `{new}`" for old, new in names.items())
        about = context.finding([], level=ACTION_REQUIRED)
        with draft.change(replace(about, action=f"Rename {listed} by hand, in the hosts file and in group_vars.")):
            draft.regroup(about, _renamed(draft, names, context.release))
            if any(cluster.hosts.incomplete or cluster.sources.vars_only for cluster in before.clusters):
                action = "Make sure that the source of your hosts uses the new names too."
                draft.findings.append(context.finding([], level=WARNING, action=action))
    enter_release(draft, context.release)
    _rewrite_expressions(context)


def _members(cluster: Cluster, group: str) -> set[str]:
    """As the hosts files declare them, without what Kubespray adds."""
    graph = cluster.graph
    return {name for name, host in graph.hosts.items() if group in graph.with_ancestors(host.groups)}


def _names_in_use(estate: Estate, names: Mapping[str, str]) -> dict[str, str]:
    """An old group that a new one already takes in, as an alias, works as it is."""

    def is_in_use(cluster: Cluster, old: str, new: str) -> bool:
        groups = cluster.graph.groups
        if old not in groups:
            return bool(cluster.assumed) and any(folder.matches(old) for folder, _ in cluster.group_folders)
        return not (new in groups and groups[new].places) or not _members(cluster, old) <= _members(cluster, new)

    return {old: new for old, new in names.items() if any(is_in_use(cluster, old, new) for cluster in estate.clusters)}


def _renamed(draft: Draft, names: Mapping[str, str], release: Release) -> Estate:
    before = draft.estate
    places = {
        (place.path, place.route): (place, new)
        for cluster in before.clusters
        for old, new in names.items()
        for place in (cluster.graph.groups[old].places if old in cluster.graph.groups else ())
    }
    deepest_first = sorted(places.values(), key=lambda item: -len(item[0].route))
    tree, refused = draft.edited(
        (place.layer({}, Tier.INLINE_GROUP, new), Rename(place.route, new)) for place, new in deepest_first
    )
    if refused:
        raise Refusal(next(iter(refused.values())))
    moves = {
        source: destination
        for cluster in before.clusters
        for folder, _ in cluster.group_folders
        for old, new in names.items()
        for source, destination in _moves(tree, cluster, folder, old, new)
    }
    try:
        after = before.reread(tree.with_moves(moves), release)
    except FileError:
        raise Refusal("the hosts file uses an old name and its new one as parent and child") from None
    for old_cluster, new_cluster in zip(before.clusters, after.clusters, strict=True):
        for name, host in old_cluster.graph.hosts.items() if not old_cluster.assumed else ():
            successor = new_cluster.graph.hosts.get(name)
            expected = {names.get(group, group) for group in old_cluster.graph.with_ancestors(host.groups)}
            if not successor or not expected <= new_cluster.graph.with_ancestors(successor.groups):
                raise Refusal("the hosts file has groups under both an old name and its new one")
    return after


def _moves(tree: Tree, cluster: Cluster, folder: VarsFolder, old: str, new: str) -> Iterator[tuple[str, str]]:
    def move(name: str, destination: str) -> Iterator[tuple[str, str]]:
        entry = folder.entries[name]
        for item in tree.walk(entry.path) if entry.is_folder and not entry.is_link else [entry]:
            if item.is_link:
                raise Refusal(f"group_vars/{name} is or holds a symbolic link")
            yield item.path, os.path.join(folder.path, destination) + item.path.removeprefix(entry.path)

    ours, theirs = folder.matches(old), folder.matches(new)
    for name in [*([] if theirs else ours), *(old + end for end in SOPS_SUFFIXES if old + end in folder.entries)]:
        if (destination := new + name.removeprefix(old)) in folder.entries:
            raise Refusal(f"group_vars has both {name} and {destination}")
        yield from move(name, destination)
    if not (ours and theirs):
        return
    # Both names have files. They share one folder from now on, in which the side that won is read last.
    if not folder.entries[theirs[0]].is_folder:
        if theirs[0] == new:
            raise Refusal(f"group_vars has files for both {old} and {new}")
        yield from move(theirs[0], os.path.join(new, theirs[0]))
    is_new_seen = any(new in profile.groups for profile in cluster.profiles)
    prefix = "00-" if is_new_seen and cluster.graph.in_order([old, new])[-1] == new else "zz-"
    yield from move(ours[0], os.path.join(new, prefix + ours[0]))


def _rewrite_expressions(context: Context[RenameGroups]) -> None:
    declared = {name for cluster in context.estate.clusters for name in cluster.graph.groups}
    renamed = {old: new for old, new in context.rule.names.items() if old not in declared}
    change = partial(jinja.rename_groups, names=renamed)
    holders = context.estate.referrers(["groups", "group_names", "inventory_hostnames"])
    context.rewrite_each(holders, lambda item: map_templates(item.value, change), everywhere=True)
    used = {name for holder in holders for name in context.estate.references[holder]}
    for name in sorted(used & context.estate.names):
        found = [item for item in context.definitions(name) if isinstance(item.value, str) and item.value in renamed]
        if found:
            message = f"{context.rule.note} {quoted(name)} holds one of the old names."
            action = "If it stands for a group, give it the new name."
            context.report_at(context.finding([], level=WARNING, message=message, action=action), found)
