"""The plans of `tune` and `check`. That of `upgrade` is in upgrading.py."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.catalog import history
from migrator.catalog.rules import ACTION_REQUIRED, INFO
from migrator.catalog.tuning import COMPONENTS, Tuning
from migrator.checks.layout import skipped_hosts
from migrator.effective.estate import Estate
from migrator.pipeline.circumstances import circumstances
from migrator.plan.findings import Finding, merge_findings
from migrator.plan.model import Plan, Step
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.project import checkout
from migrator.tuning.narrowing import sites_covering


def plan_tuning(estate: Estate, options: Tuning) -> Plan:
    return Plan(estate, [checked_tuning(estate, options)], circumstances(estate))


def plan_removal(estate: Estate, options: Tuning) -> Plan:
    from migrator.tuning.removal import removal_step
    from migrator.upgrade.leftovers import in_own_code
    from migrator.upgrade.old_names import OldVariable

    def uses_in_own_code(name: str) -> list[tuple[str, int]]:
        return [(use.file, use.line) for use in in_own_code(estate, OldVariable(name)) if not use.is_definition]

    return Plan(estate, [removal_step(estate, options, uses_in_own_code)], circumstances(estate))


def checked_tuning(estate: Estate, options: Tuning) -> Step:
    from migrator.tuning.step import tuning_step

    step = tuning_step(estate, options)
    return step.with_findings([*skipped_hosts(step.after), *_unread_mappings(step.after, options)])


def _unread_mappings(estate: Estate, options: Tuning) -> Iterator[Finding]:
    """Every release in the catalog reads the mappings that carry the tuning. One that was learnt may not."""
    mappings = [item.mapping for item in COMPONENTS.values() if sites_covering(item, estate, options)]
    for release in {site.release for site in estate.members if site.release.learnt}:
        for name in (name for name in mappings if not history.is_read(name, release)):
            message = f"Kubespray {release} does not read `{name}`, so the tuning in it has no effect."
            action = "Find its successor in the release notes, and move the entries there."
            finding = Finding("tuning-not-wired", ACTION_REQUIRED, message, action, source=release.source)
            yield from findings_by_file(estate, finding, our_definitions(estate, name))


def plan_checks(estate: Estate) -> Plan:
    """A plan without steps, whose findings are what is wrong today."""
    from migrator.checks.suites import all_checks

    folders = {target.checkout for target in estate.targets if target.checkout}
    fork_names = {name for folder in folders for name in checkout.known_names(folder)}
    # How the inventory was found and read is said, but is nothing wrong with it.
    findings = [replace(finding, level=INFO) for finding in circumstances(estate)]
    in_use = sorted({site.release for site in estate.sites})
    for release in in_use:
        as_release = estate if len(in_use) == 1 else estate.reread(estate.tree, release)
        for finding in all_checks(as_release, release, fork_names):
            hosts = tuple(host for host in finding.hosts if estate.sites[host[0]].release == release)
            if hosts or not finding.hosts:
                findings.append(replace(finding, hosts=hosts))
    return Plan(estate, general_findings=merge_findings(findings))
