"""Places in wrapper playbooks that we cannot follow, where they could undo a step."""

from collections.abc import Iterator, Mapping
from typing import Any

from migrator.catalog import history, kubernetes
from migrator.catalog.release import EVERY_RULE
from migrator.catalog.rules import ACTION_REQUIRED, Notice
from migrator.inventory.layer import Layer
from migrator.inventory.wrappers import Doubt
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.plan.model import Kind, Step
from migrator.values import mentions

RULE = "wrapper-not-followed"
_UNTIL_FOLLOWED = "Or load it by a plain path and without a condition, and run this again."


def unfollowed_findings(step: Step) -> Iterator[Finding]:
    """Whatever a wrapper sets outranks the inventory."""
    changed = {name for change in step.changes for name in change.variables}
    said = {(finding.file, name) for finding in step.actions for name in finding.variables}
    for number, site in enumerate(step.after.members if step.kind is not Kind.SAMPLE else ()):
        cluster, target = site.cluster, site.target
        for doubt in target.sources.wrappers.all_doubts():
            for layer in doubt.definitions(cluster.tree, cluster.reader):
                if layer is None:
                    names = _mappings_in_use(step, {}) if step.kind is Kind.TUNING else _added(step)
                elif layer.key in {item.key for item in (*cluster.passed.layers, *cluster.shared_layers)}:
                    continue  # it is edited anyway
                else:
                    names = _hiding(step, layer, changed) if step.kind is Kind.TUNING else _outdated(step, layer)
                    names = [name for name in names if (layer.path, name) not in said]
                if names:
                    file = target.relative(layer.path) if layer and layer.path != doubt.path else None
                    yield _finding(step, doubt, names, number, file, is_known=layer is not None)


def _added(step: Step) -> list[str]:
    return sorted(step.after.names - step.before.names)


def _mappings_in_use(step: Step, given: Mapping[str, Any]) -> list[str]:
    """Those that carry a setting of ours, unless the value that is given for one has the entry too."""
    settings = (item for item in kubernetes.settings() if item.variable in step.after.names)
    return list(dict.fromkeys(item.mapping for item in settings if item.key not in repr(given.get(item.mapping))))


def _hiding(step: Step, layer: Layer, changed: set[str]) -> list[str]:
    replaced = {name for name, value in layer.values.items() if name not in mentions(value)}
    mappings = {item.mapping for item in kubernetes.settings()}
    are_merged = all(cluster.merge for cluster in step.after.clusters)
    hidden = [] if are_merged else _mappings_in_use(step, layer.values)
    return [name for name in (*hidden, *sorted((changed - mappings) & step.after.names)) if name in replaced]


def _outdated(step: Step, layer: Layer) -> list[str]:
    """The names that the release's rules edit, and those that the step has added."""
    rules = [rule for rule in EVERY_RULE.of(step.after.sites[0].release) if not isinstance(rule, Notice)]
    names = [name for name in layer.values if isinstance(name, str)]
    added = _added(step)
    return [name for name in names if name in added or any(history.matches(name, rule.subjects) for rule in rules)]


def _finding(step: Step, doubt: Doubt, names: list[str], number: int, file: str | None, is_known: bool) -> Finding:
    listed = all_quoted(names)
    if not is_known:
        message = f"This {doubt.reason}. If that sets {listed}, it hides what we wrote in the inventory."
        action = "Look at what it loads, and make the same edit there."
    elif step.kind is Kind.TUNING:
        message = f"This {doubt.reason}. {quoted(file) if file else 'It'} sets {listed}, which would hide the tuning."
        action = "Give it the same entries and values there as the inventory has now."
    else:
        release = step.after.sites[0].release
        setter = quoted(file) if file else "It"
        message = f"This {doubt.reason}. {setter} sets {listed}, which may need an edit for Kubespray {release}."
        action = "Edit it by hand: `kubespray-migrator rules` lists the release's changes."
    if is_known and doubt.reason.startswith("loads variables"):
        action += f" {_UNTIL_FOLLOWED}"
    return Finding(RULE, ACTION_REQUIRED, message, action, tuple(names), doubt.path, doubt.line, cluster=number)
