"""Enter a release: rename its groups, take on its run-time groups, and report what starts or stops applying."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace

from migrator.catalog.playbook import RUN_TIME_GROUPS_SOURCE
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, RenameGroups
from migrator.editing import jinja
from migrator.editing.operations import Rename, rewrite
from migrator.effective.estate import Estate
from migrator.effective.meaning.comparing import GROUP_WORDS
from migrator.errors import FileError
from migrator.inventory.cluster import Cluster
from migrator.inventory.gaps import OUTSIDE_PATTERNS
from migrator.inventory.layer import Definition, Tier
from migrator.inventory.selection import with_names
from migrator.inventory.tree import Tree
from migrator.inventory.vars_files import SOPS_SUFFIXES, VarsFolder
from migrator.paths import is_within
from migrator.plan.draft import Draft
from migrator.plan.file_edits import Edit
from migrator.plan.findings import CANNOT_EDIT, SIDE_EFFECT, Finding, quoted
from migrator.plan.refusal import Refusal
from migrator.plan.secrecy import refuse_other_handling
from migrator.project.surroundings import surroundings_of
from migrator.regex import Regex
from migrator.upgrade.context import Context
from migrator.upgrade.leftovers import OLD_NAME_LEFT, leftover_findings
from migrator.upgrade.old_names import OldGroup
from migrator.values import map_leaves

# A name that is looked up among the groups, unlike one that is printed.
_TESTED_GROUP = Regex(r"""(?<=groups\[['"])[\w-]+|[\w-]+(?=['"]\s+(?:not\s+)?in\s+group(?:s|_names)\b)""")


def enter_release(draft: Draft, release: Release) -> None:
    """Take on the groups that the release adds while it runs, unless a rename has entered it already."""
    if draft.estate.sites[0].release == release:
        return
    message = f"Kubespray {release} puts hosts into other groups while it runs."
    about = Finding("run-time-groups", ACTION_REQUIRED, message, source=RUN_TIME_GROUPS_SOURCE)
    with draft.change(about):
        draft.regroup(about, draft.estate.reread(draft.estate.tree, release))


def rename_groups(context: Context[RenameGroups]) -> None:
    names = _names_in_use(context.estate, context.rule.names)
    obstacles = _obstacles(context, names) if names and context.rule.needed_from else []
    for obstacle in obstacles:
        cause = obstacle.message.removeprefix(context.rule.note).strip()
        message = f"The groups keep their old names, which work until Kubespray {context.rule.needed_from}. {cause}"
        action = f"Nothing yet. The upgrade to {context.rule.needed_from} renames them, and says what to change."
        context.draft.findings.append(
            replace(obstacle, rule=context.rule.id, level=INFO, message=message, action=action)
        )
    if names and not obstacles:
        _rename(context, names)
    enter_release(context.draft, context.release)
    with context.change([]):
        _reword(context)


def _obstacles(context: Context[RenameGroups], names: Mapping[str, str]) -> list[Finding]:
    """Try the rename on a draft of its own, and return what it would break."""
    trial = replace(context, draft=Draft(context.estate))
    _rename(trial, names)
    urgent = (finding for finding in trial.draft.findings if finding.level == ACTION_REQUIRED)
    return [finding for finding in urgent if finding.rule in (OLD_NAME_LEFT, SIDE_EFFECT, CANNOT_EDIT)]


def _rename(context: Context[RenameGroups], names: Mapping[str, str]) -> None:
    """Rename and enter the release at once: under the new release, the old names would leave hosts without values."""
    draft, before, findings = context.draft, context.estate, len(context.draft.findings)
    listed = ", ".join(f"`{old}` to `{new}`" for old, new in names.items())
    about = context.finding([], level=ACTION_REQUIRED)
    by_hand = f"Rename {listed} by hand, in the hosts file and in group_vars."
    with draft.change(replace(about, action=by_hand)) as outcome:
        draft.regroup(about, _renamed(draft, names, context.release))
        _reword(context)
        if any(cluster.hosts.incomplete or cluster.sources.vars_only for cluster in before.clusters):
            action = "Make sure that the source of your hosts uses the new names too."
            draft.findings.append(context.finding([], level=WARNING, action=action))
    said = draft.findings[findings:]
    for old, new in names.items() if not outcome.refusal else ():
        group = OldGroup(old, new)
        draft.findings += leftover_findings(draft.estate, group, replace(about, action=group.advice), said)


def _reword(context: Context[RenameGroups]) -> None:
    """Use the new name in expressions for each group that the inventory no longer has."""
    declared = {name for cluster in context.estate.clusters for name in cluster.graph.groups}
    gone = {old: new for old, new in context.rule.names.items() if old not in declared}

    def wordings(item: Definition, text: str) -> list[str]:
        tested = _TESTED_GROUP.sub(lambda found: gone.get(found[0], found[0]), text)
        return [jinja.rename_groups(text, gone), jinja.rename_groups(text, gone, in_every_tag=True), tested]

    if context.estate.referrers(GROUP_WORDS):
        context.reword(wordings, GROUP_WORDS)


def _members(cluster: Cluster, group: str) -> set[str]:
    """As the hosts files declare them, without what Kubespray adds."""
    graph = cluster.graph
    return {name for name, host in graph.hosts.items() if group in graph.with_ancestors(host.groups)}


def _names_in_use(estate: Estate, names: Mapping[str, str]) -> dict[str, str]:
    """An old group that a new one already takes in, as an alias, works as it is."""

    def is_in_use(cluster: Cluster, old: str, new: str) -> bool:
        groups = cluster.graph.groups
        if old not in groups:
            return bool(cluster.assumed) and any(folder.files(old) for folder, _ in cluster.group_folders)
        return not (new in groups and groups[new].places) or not _members(cluster, old) <= _members(cluster, new)

    used = {old: new for old, new in names.items() if any(is_in_use(cluster, old, new) for cluster in estate.clusters)}
    # force_valid_group_names gives most old groups their new names by itself, but makes kube_master of kube-master.
    for cluster in estate.clusters:
        for old, new in names.items():
            if old in cluster.graph.respelled and (forced := cluster.graph.name_for(old)) != new:
                used[forced] = new
                if not any(folder.matches(forced) for folder, _ in cluster.group_folders):
                    used[old] = new
    return used


def _renamed(draft: Draft, names: Mapping[str, str], release: Release) -> Estate:
    before = draft.estate
    places = {
        (place.path, place.route): (place, new)
        for cluster in before.clusters
        for old, new in names.items()
        for place in (cluster.graph.groups[old].places if old in cluster.graph.groups else ())
    }
    deepest_first = sorted(places.values(), key=lambda item: -len(item[0].route))
    renames = ((place.layer({}, Tier.INLINE_GROUP, new), Rename(place.route, new)) for place, new in deepest_first)
    tree, refused = draft.edited([*renames, *_pattern_edits(before, names)])
    if refused:
        path, reason = next(iter(refused.items()))
        raise Refusal(reason, file=path)
    moves = {
        source: destination
        for cluster in before.clusters
        for folder, _ in cluster.group_folders
        for old, new in names.items()
        for source, destination in _moves(tree, cluster, folder, old, new)
    }
    _refuse_dangling(before, moves)
    if tree.disk.gaps.would_be_skipped(moves.values()):
        action = f"{OUTSIDE_PATTERNS.action} Then run this again."
        raise Refusal(f"a renamed file would be {OUTSIDE_PATTERNS.cause}", action=action)
    moved = tree.with_moves(moves)
    if moves:
        refuse_other_handling(tree, moved, moves)
    try:
        after = before.reread(moved, release)
    except FileError:
        raise Refusal("the hosts file uses an old name and its new one as parent and child") from None
    for old_cluster, new_cluster in zip(before.clusters, after.clusters, strict=True):
        for name, host in old_cluster.graph.hosts.items() if not old_cluster.assumed else ():
            successor = new_cluster.graph.hosts.get(name)
            expected = {names.get(group, group) for group in old_cluster.graph.with_ancestors(host.groups)}
            if not successor or not expected <= new_cluster.graph.with_ancestors(successor.groups):
                raise Refusal("the hosts file has groups under both an old name and its new one")
    return after


def _pattern_edits(estate: Estate, names: Mapping[str, str]) -> Iterator[Edit]:
    """A wrapper's play that loads variables must still load them for the same hosts."""
    for block in dict.fromkeys(block for cluster in estate.clusters for block in cluster.passed.patterns):
        old = block.value(estate.tree)
        new = map_leaves(old, lambda leaf: with_names(leaf, names) if isinstance(leaf, str) else leaf)
        yield from ((block.layer(estate.tree), operation) for operation in rewrite(block.route, old, new))


def _refuse_dangling(estate: Estate, moves: Mapping[str, str]) -> None:
    """Refuse to move a file that a symbolic link leads to, or that is also given with -e."""
    for site in estate.sites if moves else ():
        for link, target in surroundings_of(site).links.items():
            for source, destination in moves.items():
                if is_within(source, target) and not is_within(destination, target):
                    name = quoted(os.path.relpath(link, os.path.dirname(os.path.commonpath([link, source]))))
                    raise Refusal(f"the symbolic link {name} would lead nowhere; point it to the new name", file=source)
        for layer in site.cluster.extra:
            if layer.path in moves:
                raise Refusal("this file is also given with -e, under its old name", file=layer.path)
        for path in sorted(site.cluster.passed.paths & moves.keys()):
            raise Refusal("a wrapper playbook also loads this file, under its old name", file=path)


def _moves(tree: Tree, cluster: Cluster, folder: VarsFolder, old: str, new: str) -> Iterator[tuple[str, str]]:
    def move(name: str, destination: str) -> Iterator[tuple[str, str]]:
        entry = folder.entries[name]
        for item in tree.walk(entry.path) if entry.is_folder and not entry.is_link else [entry]:
            if item.is_link:
                raise Refusal(f"group_vars/{name} is or holds a symbolic link")
            yield item.path, os.path.join(folder.path, destination) + item.path.removeprefix(entry.path)

    for path in (*folder.files(old), *folder.files(new)):
        if gap := tree.disk.gap(path):
            raise Refusal(f"this is {gap.cause}", file=path, action=f"{gap.action} Then run this again.")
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
