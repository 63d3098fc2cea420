"""Steps move lines and files, so a finding's place is carried over to the files that its reader will open."""

import bisect
import os
import re
from functools import lru_cache
from typing import NamedTuple

from migrator.catalog.playbook import CLUSTER, spellings
from migrator.effective.estate import Estate
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Form, Layer
from migrator.inventory.tree import Tree
from migrator.plan.findings import Finding
from migrator.plan.habits import MAIN_SETTINGS
from migrator.plan.model import Plan
from migrator.reports.diff import Span, changed_spans
from migrator.syntax.line_ends import line_at, shown_lines

_ABOUT_HOSTS = {"assumed-groups", "not-in-cluster-group", "run-time-groups", "shared-with-other-inventory"}


@lru_cache(maxsize=64)
def _changes(old: str, new: str) -> tuple[list[Span], int]:
    """With the number of lines of the new text."""
    new_lines = shown_lines(new)
    return list(changed_spans(shown_lines(old), new_lines)), len(new_lines)


def _moved_line(line: int, old: str, new: str) -> int:
    spans, last_line = _changes(old, new)
    index = line - 1
    if begun := bisect.bisect_right(spans, index, key=lambda span: span.old_start):
        span = spans[begun - 1]
        if index < span.old_end:  # itself changed: the same place among the lines that replace it
            line = max(min(span.new_start + index - span.old_start + 1, span.new_end), span.new_start + 1)
        else:
            line += span.new_end - span.old_end
    return min(line, last_line)


class Place(NamedTuple):
    path: str
    line: int | None


def _readers_estate(plan: Plan) -> Estate:
    return plan.steps[-1].after if plan.steps and plan.is_read_after_edits else plan.estate


def own_place(plan: Plan, finding: Finding, tree: Tree | None = None) -> Place | None:
    """In this tree, or else in the files that the plan's reader has. None for a finding that no file causes."""
    if not finding.file:
        return None
    tree = tree or _readers_estate(plan).tree
    path, line = finding.file, finding.line
    if path in plan.other_names and tree.text(path) is None:
        path = plan.other_names[path]
    if line and plan.edits and finding.text and (text := tree.text(path)) and text != finding.text:
        line = _moved_line(line, finding.text, text)
    return Place(path, line)


def shown_place(plan: Plan, place: Place | None) -> str:
    """For people, who are better off with no place than with one that has nothing to do with the finding."""
    if not place:
        return ""
    return _relative(plan, place.path) + (f":{place.line}" if place.line else "")


def location(plan: Plan, finding: Finding, cluster: int | None = None) -> tuple[str, int]:
    """For programs, which need a file and a line for every finding. `cluster` is the one that is reported on."""
    if cluster is None:
        cluster = cluster_of(finding)
    path, line = own_place(plan, finding) or _where_to_settle(_readers_estate(plan).clusters[cluster], finding)
    return _relative(plan, path), line or 1


def cluster_of(finding: Finding) -> int:
    return finding.hosts[0][0] if finding.hosts else finding.cluster or 0


def _relative(plan: Plan, path: str) -> str:
    return plan.relative(path) if os.path.isabs(path) else path


def _where_to_settle(cluster: Cluster, finding: Finding) -> Place:
    """Where an operator would set the variable: at its commented-out line, or else in the main vars file."""
    layers = [layer for layer in cluster.shared_layers if layer.form is Form.VARS_FILE and layer.text is not None]
    if not layers or finding.rule in _ABOUT_HOSTS:
        source = cluster.sources.inventories[-1]
        files = [*cluster.hosts.files, *(layer.path for layer in layers)]
        return Place(files[0] if files and source not in files else source, 1)
    layers.sort(key=_merits, reverse=True)
    for name in finding.variables:
        commented_out = re.compile(rf"(?<![^\r\n\ufeff])[ \t]*#+ ?{re.escape(name)}[ \t]*:")
        for layer in layers:
            if layer.text and not layer.protection and (found := commented_out.search(layer.text)):
                return Place(layer.path, line_at(layer.text, found.start()))
    return Place(layers[0].path, 1)


def _merits(layer: Layer) -> list[bool]:
    """What makes a file the main one, most telling first."""
    is_for_cluster = layer.owner in spellings(CLUSTER)
    stem = os.path.basename(layer.path).partition(".")[0].replace("-", "_")
    return [
        not layer.protection,
        is_for_cluster or layer.owner == "all",
        any(name in layer.values for name in MAIN_SETTINGS),
        stem in (layer.owner.replace("-", "_"), "main", "vars"),
        is_for_cluster,
    ]
