"""Open the project, read its sites, and gather those that share files into estates."""

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set

from migrator.catalog.playbook import CLUSTER, FIRST_TO_BUILD_CLUSTER, OLD_NAMES, is_in
from migrator.catalog.release import Release, latest
from migrator.delivery.workplace import journal_of, workplace
from migrator.effective.estate import Estate, connected
from migrator.effective.site import Site
from migrator.errors import FileError, UsageError
from migrator.inventory.cluster import Cluster
from migrator.inventory.wrappers import Wrappers
from migrator.paths import is_within
from migrator.project.selection import Selection
from migrator.project.targets import Candidate, Project


def open_project(selection: Selection, may_write: bool, say: Callable[[str], None]) -> Project:
    """After an interrupted run, a command that may write cleans up first, and any other refuses."""
    project = Project(selection)
    folders = dict.fromkeys(workplace(candidate.found.path) for candidate in project.candidates)
    for folder in (folder for folder in folders if os.path.isdir(journal_of(folder))):
        from migrator.delivery import writing

        if may_write and (outcome := writing.recover(folder)):
            say(outcome)
            return open_project(selection, may_write, say)
        if not may_write and writing.was_interrupted(folder):
            cause = "an earlier run was interrupted while writing here; run it again, which cleans up first"
            raise FileError(folder, cause)
    return project


def read_site(project: Project, candidate: Candidate) -> Site:
    target = project.target(candidate)
    site = Site.read(target, target.pin.release if target.pin else latest(), project.tree, project.reader)
    if project.reader.passwords and target.is_asked_for:
        paths = (*site.cluster.paths(), *site.cluster.hosts.unchecked)
        project.reader.refuse_wrong_password((path, project.tree.text(path)) for path in paths)
    groups = site.cluster.graph.groups
    if not target.pin and OLD_NAMES[CLUSTER] in groups and CLUSTER not in groups:
        # Later releases cannot use this inventory at all.
        site = Site.read(target, Release(FIRST_TO_BUILD_CLUSTER.minor - 1), project.tree, project.reader)
    lack = None
    if not any(is_in(profile.groups, CLUSTER) for profile in site.cluster.profiles):
        lack = f"no host is in kube_control_plane, kube_node or {CLUSTER}"
    elif site.cluster.assumed and not _speaks_of_kubespray(site.cluster):
        lack = "it has none of Kubespray's groups or variables"
    if lack and target.is_asked_for:
        raise UsageError(f"{target.path} is no Kubespray inventory: {lack}")
    if not lack and (target.is_asked_for or not project.selection.spares_neighbours):
        return site
    if not lack:
        return Site(target._replace(is_bystander=True), site.release, site.cluster)
    sources = target.sources._replace(wrappers=Wrappers())
    bystander = target._replace(is_bystander=True, pin=None, sources=sources)
    return Site.read(bystander, site.release, project.tree, project.reader)


def _speaks_of_kubespray(cluster: Cluster) -> bool:
    declared = [name for name, group in cluster.graph.groups.items() if group.places]
    owners = [name for folder, _ in cluster.group_folders for name in folder.owners()]
    layers = (layer for layer in cluster.layers() if not layer.is_from_wrapper)
    names = {str(name) for layer in layers for name in layer.values if not str(name).startswith("ansible_")}
    return is_in([*declared, *owners], CLUSTER) or not names or any(map(cluster.playbook.defines, names))


def gather(
    sites: Sequence[Site], ties: Callable[[Site], Iterable[Hashable]] = lambda site: (), edited: Set[str] = frozenset()
) -> Iterator[Estate]:
    """`ties` gives what else sites may have in common, besides files.

    One wrapper may serve a whole fleet, on several releases. So its files tie sites together only if they are `edited`.
    """

    def files_of(cluster: Cluster) -> set[str]:
        return cluster.paths() - (cluster.passed.paths - edited)

    possessions = [(*files_of(site.cluster), *ties(site)) if len(sites) > 1 else () for site in sites]
    for numbers in connected(possessions):
        together = [sites[number] for number in numbers]
        members = [site for site in together if not site.target.is_bystander]
        bystanders = [site for site in together if site.target.is_bystander]
        if clusters := [site for site in members if not _is_library(site, members)]:
            yield Estate([*clusters, *bystanders])


def _is_library(site: Site, others: Sequence[Site]) -> bool:
    """A folder of variables that real inventories link to, all of it, is not a cluster of its own."""
    if not site.target.sources.vars_only:
        return False
    read = {path for other in others if not other.target.sources.vars_only for path in other.cluster.paths()}
    files = [layer.path for layer in site.cluster.layers() if layer.text is not None]
    return bool(read) and all(path in read and is_within(path, site.target.path) for path in files)
