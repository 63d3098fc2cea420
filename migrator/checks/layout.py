"""Values that are lost to the way Ansible reads files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from migrator.catalog import history
from migrator.catalog.playbook import (
    CLUSTER,
    FIRST_WITH_NEW_NAMES,
    OLD_NAMES,
    RUN_TIME_GROUPS_SOURCE,
    STANDARD_GROUPS,
    is_in,
    is_kubespray_host,
)
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.effective.estate import Estate
from migrator.errors import FileError
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Form, Layer
from migrator.inventory.tree import Entry
from migrator.inventory.vars_files import VarsFolder, is_read, is_stray, owner_of
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.regex import Regex
from migrator.syntax.line_ends import line_at, with_line_feeds
from migrator.syntax.outline import duplicates_in
from migrator.values import MISSING, same

PRECEDENCE_SOURCE = (
    "https://docs.ansible.com/ansible/latest/inventory_guide/intro_inventory.html#how-variables-are-merged"
)
# One set of thresholds in place of another is what people mean, and what an upgrade to 2.27 writes.
_MEANT_TO_REPLACE = {"eviction_hard"}
_NEARLY_YAML = Regex(r"\.(?:ya?ml|json|yam|ymal|yal|ya?ml\.txt)$", re.IGNORECASE)
_SETS_SOMETHING = Regex(r"^\s*[^\s#.-]", re.MULTILINE)
_OTHER_SPELLING = OLD_NAMES | {old: new for new, old in OLD_NAMES.items()}


def replaced_mappings(estate: Estate, release: Release) -> Iterator[Finding]:
    for name in sorted(estate.names - _MEANT_TO_REPLACE):
        if not history.is_read(name, release) or len(found := estate.definitions(name)) < 2:
            continue
        for cohort in estate.cohorts([name]) if any(isinstance(item.value, dict) for item in found) else ():
            losers, winner = cohort.definitions(name)[:-1], cohort.winner(name)
            effective = cohort.expanded(name) if losers else MISSING
            if not (winner and is_kubespray_host(cohort.groups) and isinstance(effective, dict | None)):
                continue
            for loser in (item for item in losers if isinstance(item.value, dict)):
                if lost := [key for key in loser.value if key not in (effective or {})]:
                    keys = "entries" if cohort.site.is_secret(loser.layer) else _some_of(lost)
                    line = "" if _is_edited(estate, loser.layer) else f":{loser.line}"
                    path = cohort.site.target.relative(loser.layer.path)
                    origin = quoted("/".join(path.split("/")[-2:]) + line)
                    message = f"This `{name}` replaces the one in {origin} whole, so these hosts lose {keys}."
                    action = "Repeat the entries here if these hosts need them."
                    yield (
                        Finding("mapping-replaced", WARNING, message, action, (name,), source=PRECEDENCE_SOURCE)
                        .at(winner)
                        .on([cohort])
                    )


def duplicate_keys(estate: Estate) -> Iterator[Finding]:
    layers = {layer.key: layer for cluster in estate.clusters for layer in cluster.layers() if layer.text}
    action = "Keep one of the two."
    for layer in {layer.path: layer for layer in layers.values() if not layer.is_ini}.values():
        for route, line, later in duplicates_in(layer.text or ""):
            key = "A key" if layer.protection else quoted(route[-1])
            message = f"{key} is set again {_where(estate, layer, later)}, to another value, which wins."
            name = route[0] if layer.form is Form.VARS_FILE else route[-1]
            yield Finding("duplicate-key", WARNING, message, action, (str(name),), layer.path, line, text=layer.text)
    earlier: dict[tuple[str, str, object], Layer] = {}
    for layer in (layer for layer in layers.values() if layer.is_ini):
        for name, value in layer.values.items():
            first = earlier.setdefault((layer.path, layer.owner, name), layer)
            if not same(first.values[name], value):
                where = _where(estate, layer, layer.line())
                message = f"{quoted(name)} is set again {where}, to another value, which wins."
                yield Finding(
                    "duplicate-key", WARNING, message, action, (name,), layer.path, first.line(), text=layer.text
                )


def _where(estate: Estate, layer: Layer, line: int) -> str:
    return "further down" if _is_edited(estate, layer) else f"on line {line}"


def _is_edited(estate: Estate, layer: Layer) -> bool:
    """A number in a message cannot follow the edits of a plan, as the finding's own line does."""
    return layer.path in estate.tree.texts


def unread_files(estate: Estate) -> Iterator[Finding]:
    """A folder that clusters share is read as soon as one of them has the group or host."""
    groups = {name for cluster in estate.clusters for name in _groups(cluster)}
    hosts = {name for cluster in estate.clusters for name in cluster.graph.hosts} | {"localhost"}
    is_complete = not any(cluster.assumed for cluster in estate.clusters)
    for kind, present in (("group", groups), ("host", hosts)):
        folders = (
            item
            for cluster in estate.clusters
            for item, _ in (cluster.group_folders if kind == "group" else cluster.host_folders)
        )
        for folder in {item.path: item for item in folders}.values():
            for name, entry in sorted(folder.entries.items()):
                if not name.startswith(".") and (finding := _unread(folder, kind, name, present, is_complete)):
                    yield from _with_content(estate, entry, finding)
                elif entry.is_folder:
                    yield from _skipped_inside(estate, entry)


def _groups(cluster: Cluster) -> set[str]:
    return {*cluster.graph.groups, *(name for profile in cluster.profiles for name in profile.groups)}


def _unread(folder: VarsFolder, kind: str, name: str, present: set[str], is_complete: bool) -> Finding | None:
    owner = name if name in present else owner_of(name)
    if owner in present:
        first = next(iter(folder.matches(owner)), name)
        if name == first or name not in folder.matches(owner):
            return None
        return Finding(
            "file-not-read",
            WARNING,
            f"Ansible never reads this, because {quoted(first)} beside it comes first.",
            f"Move its content into {quoted(first)}.",
        )
    if (stem := _NEARLY_YAML.sub("", name)) in present:
        return Finding(
            "file-not-read",
            WARNING,
            "Ansible never reads a file with this ending.",
            f"Rename it to {quoted(stem + '.yml')}.",
        )
    if not is_complete or is_stray(name):
        return None
    plain = re.sub(r"[-_]", "", owner.lower())
    meant = _OTHER_SPELLING.get(owner, "") if kind == "group" else ""
    meant = (
        meant
        if meant in present
        else next((item for item in present if kind == "group" and re.sub(r"[-_]", "", item.lower()) == plain), "")
    )
    if owner in STANDARD_GROUPS and not meant:
        return None
    action = (
        f"Rename it for {quoted(meant)}, after which its values apply." if meant else f"Delete it, or add the {kind}."
    )
    return Finding(
        "file-not-read",
        WARNING if kind == "group" else INFO,
        f"Ansible never reads this, because there is no {kind} {quoted(owner)}.",
        action,
    )


def _skipped_inside(estate: Estate, folder: Entry) -> Iterator[Finding]:
    for name, entry in sorted(estate.tree.entries(folder.path).items()):
        if name.startswith(".") or entry.is_link:
            continue
        if is_read(name, entry.is_folder):
            yield from _skipped_inside(estate, entry) if entry.is_folder else ()
        elif name.endswith(".d") if entry.is_folder else _NEARLY_YAML.search(name):
            action = "Remove the ending from the folder's name." if entry.is_folder else "Give it the ending .yml."
            yield from _with_content(
                estate,
                entry,
                Finding("file-not-read", WARNING, "Ansible never reads this, because of its ending.", action),
            )


def _with_content(estate: Estate, entry: Entry, finding: Finding) -> Iterator[Finding]:
    """The finding, at the first file that holds more than comments, with the variables that are lost."""
    tree = estate.tree
    files = (
        sorted(item.path for item in tree.walk(entry.path) if not item.is_folder) if entry.is_folder else [entry.path]
    )
    texts = {path: tree.text(path) or "" for path in files if tree.disk.allows(path)}
    for path, text in texts.items():
        if content := _SETS_SOMETHING.search(with_line_feeds(text)):
            names = tuple(dict.fromkeys(name for file in texts.items() for name in _names_in(estate, *file)))
            message = finding.message + (f" It sets {_some_of(names)}." if names else "")
            line = line_at(text, content.end() - 1)
            yield replace(finding, message=message, variables=names, file=path, line=line, text=text)
            return


def _names_in(estate: Estate, path: str, text: str) -> list[str]:
    """None for a file that is locked, or is no mapping of variables."""
    try:
        values = estate.clusters[0].reader.variables(path, text).values
    except FileError:
        return []
    return [name for name in values if isinstance(name, str) and name.isidentifier()]


def _some_of(names: Sequence[object]) -> str:
    return all_quoted(names[:8]) + " and more" * (len(names) > 8)


def forced_group_names(estate: Estate) -> Iterator[Finding]:
    """Groups that Kubespray needs, and that Ansible gives a name which the release does not know."""
    for number, site in enumerate(estate.members):
        graph = site.cluster.graph
        for new, old in OLD_NAMES.items():
            has_new_names = site.release >= FIRST_WITH_NEW_NAMES
            if not (place := graph.respelled.get(old)):
                continue
            forced = graph.name_for(old)
            if has_new_names and new in graph.with_ancestors([forced]):
                continue
            message = (
                f"With `force_valid_group_names`, Ansible calls this group `{forced}`, which Kubespray {site.release}"
                f" does not know as `{new if has_new_names else old}`."
            )
            action = "Set `force_valid_group_names = ignore` in ansible.cfg, as Kubespray's own does"
            action += f", or rename the group to `{new}`." if has_new_names else "."
            text = None if place.protection else place.text
            yield Finding(
                "group-name-forced",
                ACTION_REQUIRED,
                message,
                action,
                file=place.path,
                line=place.line(),
                text=text,
                cluster=number,
            )


def skipped_hosts(estate: Estate) -> Iterator[Finding]:
    """Nodes that are not in k8s_cluster, even once Kubespray has added its groups."""
    for cohort in estate.cohorts([]):
        release = cohort.site.release
        group = CLUSTER if release >= FIRST_WITH_NEW_NAMES else OLD_NAMES[CLUSTER]
        if is_in(cohort.groups, CLUSTER) and group not in cohort.groups:
            message = f"Under Kubespray {release} these hosts are not in `{group}`, so most plays skip them."
            action = (
                f"Use that release's group names, and make the node and control plane groups children of `{group}`."
            )
            yield Finding("not-in-cluster-group", ACTION_REQUIRED, message, action, source=RUN_TIME_GROUPS_SOURCE).on(
                [cohort]
            )
