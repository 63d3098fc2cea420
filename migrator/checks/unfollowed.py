"""Places in wrapper playbooks that we cannot follow, where they could undo a step."""

from collections.abc import Iterator, Mapping
from typing import Any

from migrator.catalog import history, kubernetes
from migrator.catalog.release import EVERY_RULE
from migrator.catalog.rules import ACTION_REQUIRED, Notice
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer
from migrator.inventory.wrappers import Doubt
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.plan.model import Kind, Step
from migrator.values import mentions

RULE = "wrapper-not-followed"
_UNTIL_FOLLOWED = "Or load it by a plain path and without a condition, and run this again."


def unfollowed_findings(step: Step) -> Iterator[Finding]:
    """Whatever a wrapper sets outranks the inventory."""
    if step.kind is Kind.SAMPLE:
        return
    said = {(finding.file, name) for finding in step.actions for name in finding.variables}
    for number, site in enumerate(step.after.members):
        for doubt, layer in _unedited(step, site.cluster):
            names = _at_risk(step, layer)
            if layer:
                names = [name for name in names if (layer.path, name) not in said]
            if names:
                file = site.target.relative(layer.path) if layer and layer.path != doubt.path else None
                yield _finding(step, doubt, names, number, file, is_known=layer is not None)


def _unedited(step: Step, cluster: Cluster) -> Iterator[tuple[Doubt, Layer | None]]:
    """What each place may set, but for the layers that the step edits anyway."""
    doubts = [doubt for doubt in cluster.passed.doubts if not doubt.is_faint]
    if not doubts:
        return
    dormant = cluster.dormant_layers if step.kind is Kind.UPGRADE else cluster.passed.layers
    edited = {layer.key for layer in (*cluster.shared_layers, *dormant)}
    for doubt in doubts:
        yield from ((doubt, layer) for layer in cluster.set_by(doubt) if layer is None or layer.key not in edited)


def _at_risk(step: Step, layer: Layer | None) -> list[str]:
    if step.kind is Kind.SETTING:
        return [name for name in step.story.variables if layer is None or name in layer.values]
    if step.kind is Kind.TUNING:
        return _hiding(step, layer) if layer else _mappings_in_use(step, {})
    return _outdated(step, layer) if layer else _added(step)


def _added(step: Step) -> list[str]:
    return sorted(step.after.names - step.before.names)


def _mappings_in_use(step: Step, given: Mapping[str, Any]) -> list[str]:
    """Those that carry a setting of ours, unless the value that is given for one has the entry too."""
    settings = (item for item in kubernetes.settings() if item.variable in step.after.names)
    return list(dict.fromkeys(item.mapping for item in settings if item.key not in repr(given.get(item.mapping))))


def _hiding(step: Step, layer: Layer) -> list[str]:
    changed = {name for change in step.changes for name in change.variables}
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
        action = "Look at what it sets, and make the same edit there."
    elif step.kind is Kind.SETTING:
        message = f"This {doubt.reason}. {quoted(file) if file else 'It'} sets {listed}, which outranks the inventory."
        action = "Make the same edit there."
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
