"""One Kubespray release, as one step of a plan. No rule knows where the route ends, so stepping equals jumping."""

from collections.abc import Iterator, Sequence
from functools import partial

from migrator.catalog import history
from migrator.catalog.release import Release, RuleSet
from migrator.catalog.rules import ACTION_REQUIRED, Notice, RemoveVariables, RenameGroups, Rule
from migrator.effective import conditions
from migrator.effective.comparison import pairs
from migrator.effective.estate import Estate
from migrator.effective.rows import VariableRows, host_sets
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding
from migrator.plan.model import Kind, Step, Story
from migrator.plan.unread import unread_above, unread_beside, unread_file
from migrator.rollout import upgrades
from migrator.upgrade import dropped, raising, removal
from migrator.upgrade.context import Context
from migrator.upgrade.operations import OPERATIONS, report_notice
from migrator.upgrade.regrouping import enter_release


def apply_rules(draft: Draft, release: Release, rules: Sequence[Rule], raises_kubernetes: bool = False) -> None:
    """Enter the release and run the rules in order, except that groups are renamed and Kubernetes is raised first."""
    renames = [rule for rule in rules if isinstance(rule, RenameGroups)]
    if not renames:
        enter_release(draft, release)
    _run(draft, release, renames)
    if raises_kubernetes:
        raising.raise_kubernetes(draft, release)
    _run(draft, release, [rule for rule in rules if not isinstance(rule, RenameGroups)])


def _run(draft: Draft, release: Release, rules: Sequence[Rule]) -> None:
    for rule in rules:
        OPERATIONS[type(rule)](Context(draft, rule, release))


def _migrate(draft: Draft, release: Release, rules: RuleSet) -> None:
    raises_kubernetes = any(target.bump for target in draft.estate.targets) and rules.includes(raising.RULE)
    apply_rules(draft, release, rules.of(release), raises_kubernetes)
    if raises_kubernetes:
        _report_caught_up(draft, release, rules)
    _remove_freed(draft, release, rules)
    if rules.includes(dropped.RULE):
        dropped.remove_dropped(draft)
    draft.findings += [*_locked(draft), *_hidden_above_edits(draft)]


def upgrade_step(estate: Estate, release: Release, rules: RuleSet) -> Step:
    draft = Draft(estate)
    draft.in_parts(partial(_migrate, release=release, rules=rules))
    note = f"The inventory moves to Kubespray {release}. Upgrade the cluster one release at a time, never skipping one."
    patches = {site.patch for site in draft.estate.members}
    patch = patches.pop() if len(patches) == 1 else None
    names = sorted({name for change in draft.changes for name in change.variables})
    story = Story(
        Kind.UPGRADE,
        title=f"Upgrade to Kubespray {release}",
        note=note,
        deadline=f"upgrading the cluster to {release}",
        values=partial(host_sets, estate, draft.estate, names, VariableRows(names)),
        reasons=_reasons(draft, release),
        rollout=upgrades.upgrade(draft.estate.without_repeats().members, patch),
    )
    return draft.finish(story)


def _reasons(draft: Draft, release: Release) -> list[str]:
    rules = {change.rule for change in draft.changes}
    keeps = f"keep each host behaving as before when the cluster is upgraded with Kubespray {release}."
    if raising.RULE not in rules:
        return [f"These edits {keeps}" if rules else f"Nothing in the inventory needs an edit for Kubespray {release}."]
    rises = f"`kube_version` rises, so the run with Kubespray {release} upgrades Kubernetes too."
    return [f"{rises} The other edits {keeps}" if len(rules) > 1 else rises]


def _report_caught_up(draft: Draft, release: Release, rules: RuleSet) -> None:
    """An earlier release's notice about a Kubernetes version reaches the hosts that get to that version only now."""
    for past, rule in rules.up_to(release.previous):
        if not isinstance(rule, Notice) or rule.holds or not rule.when:
            continue
        names = conditions.names_in(rule.when)
        if conditions.KUBERNETES in names:
            context = Context(draft, rule, past)
            both = pairs(draft.start, draft.estate, [*names, *context.defined()])
            spared = [pair.new for pair in both if conditions.holds(rule.when, pair.old) is False]
            report_notice(context, context.where(rule.when, spared))


def _remove_freed(draft: Draft, release: Release, rules: RuleSet) -> None:
    """Remove each dead variable that had to stay for another's sake, once its last user has gone."""
    earlier = draft.start
    while freed := (earlier.referenced - draft.estate.referenced) & draft.estate.names:
        earlier = draft.estate
        for past, rule in rules.up_to(release):
            is_wanted = any(history.matches(name, rule.subjects) for name in freed)
            if is_wanted and isinstance(rule, RemoveVariables):
                removal.remove(Context(draft, rule, past), only=freed)


def _locked(draft: Draft) -> Iterator[Finding]:
    """A locked or hidden file is not migrated, and may already set what we have added."""
    if not (added := sorted(draft.estate.names - draft.start.names)):
        return
    names = " or ".join(f"`{name}`" for name in added)
    risk = f"If it sets {names}, either it hides our new value or ours hides its own."
    for path in unread_beside(draft.estate, added):
        yield unread_file(draft.estate, path, ACTION_REQUIRED, risk, tuple(added))


def _hidden_above_edits(draft: Draft) -> Iterator[Finding]:
    """Unlike a file of secrets, one that a checkout hides is likely to hold ordinary settings."""
    estate = draft.estate
    hidden: dict[str, dict[str, None]] = {path: {} for path in estate.locked_files() if estate.tree.disk.gap(path)}
    edited = {name for change in draft.changes if not change.is_cleanup for name in change.variables}
    for name in sorted(edited & draft.start.names & estate.names) if hidden else ():
        for cohort in estate.cohorts([name]):
            for path in hidden.keys() & unread_above(cohort, name):
                hidden[path][name] = None
    for path, names in hidden.items():
        if names:
            listed = " or ".join(f"`{name}`" for name in names)
            yield unread_file(estate, path, ACTION_REQUIRED, f"If it sets {listed}, it hides our edit.", tuple(names))
