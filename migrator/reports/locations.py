"""Steps move lines and files, so a finding's place is carried over to the files that its reader will open."""

import os
from functools import lru_cache

from migrator.inventory.tree import Tree
from migrator.plan.findings import Finding
from migrator.plan.model import Plan
from migrator.reports.diff import Span, changed_spans, split_lines


@lru_cache(maxsize=64)
def _spans(old: str, new: str) -> list[Span]:
    return list(changed_spans(split_lines(old), split_lines(new)))


def _moved_line(line: int, old: str, new: str) -> int:
    index, shift = line - 1, 0
    for span in _spans(old, new):
        if index < span.old_start:
            break
        if index < span.old_end:  # itself changed: the same place among the lines that replace it
            return max(min(span.new_start + index - span.old_start + 1, span.new_end), span.new_start + 1)
        shift = span.new_end - span.old_end
    return line + shift


def location(plan: Plan, finding: Finding, tree: Tree | None = None) -> tuple[str, int]:
    """The file and line in this tree, or else in the files that the plan's reader has.

    A finding about the inventory as a whole points at its hosts file.
    """
    if not tree:
        tree = plan.steps[-1].after.tree if plan.steps and plan.is_read_after_edits else plan.estate.tree
    site = plan.estate.sites[finding.hosts[0][0] if finding.hosts else finding.cluster or 0]
    path, line = finding.file or site.target.sources.inventories[-1], finding.line or 1
    if path in plan.other_names and tree.text(path) is None:
        path = plan.other_names[path]
    if plan.edits and finding.text and (text := tree.text(path)) and text != finding.text:
        line = min(_moved_line(line, finding.text, text), len(split_lines(text)))
    return (plan.relative(path) if os.path.isabs(path) else path), line
