"""Under --bump, a pinned `kube_version` rises with each release. It goes first, so that every rule sees the result."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from migrator.catalog.downloads import KUBERNETES
from migrator.catalog.release import Release, Version, format_version
from migrator.catalog.rollout import UPGRADE_SOURCE
from migrator.catalog.rules import INFO
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.comparison import pairs
from migrator.effective.disclosure import is_secret
from migrator.effective.estate import Estate
from migrator.effective.installing import installing_cohorts, tag_for, version_names, walk_of
from migrator.effective.version_choice import default_kubernetes, risen_kubernetes, spelt_for
from migrator.effective.versions import inventory_version, kubernetes_version
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding
from migrator.plan.refusal import Refusal
from migrator.upgrade import unraised
from migrator.upgrade.followers import follower_findings, followers
from migrator.upgrade.leftovers import own_code_findings
from migrator.upgrade.version_source import Source, source_of

RULE = "kube-version-raised"


def raise_kubernetes(draft: Draft, release: Release) -> None:
    """The draft has entered the release."""
    before = draft.estate
    names = version_names(before, release)
    cohorts = [cohort for cohort in installing_cohorts(before, names) if cohort.site.is_bumped]
    by_version: dict[Version, list[Cohort]] = {}
    for cohort in cohorts:
        if cohort.winner(KUBERNETES) and (version := kubernetes_version(cohort)):
            by_version.setdefault(version, []).append(cohort)
    risen: dict[HostId, Version] = {}
    for old, group in by_version.items():
        walks = [walk_of(cohort, names, tag_for(release, cohort.site.patch)) for cohort in group]
        new = risen_kubernetes(old, walks, group[0].site.keeps_kubernetes)
        if new != old:
            _raise(draft, group, old, new)
            risen.update((host, new) for cohort in group for host in cohort.ids)
    if risen:
        draft.regroup(Finding(RULE, INFO, ""), _with_risen(draft.estate, risen))
        draft.findings += follower_findings(before, draft.estate, risen)
    draft.findings += unraised.findings(draft.start, draft.estate)


def _with_risen(estate: Estate, risen: dict[HostId, Version]) -> Estate:
    sites = []
    for number, site in enumerate(estate.sites):
        own = {host: version for (site_number, host), version in risen.items() if site_number == number}
        sites.append(structs.replace(site, risen_kubernetes={**site.risen_kubernetes, **own}))
    return Estate(sites)


def _raise(draft: Draft, group: Sequence[Cohort], old: Version, new: Version) -> None:
    """Edit what can be edited, and ask a person for the rest."""
    about, hosts = _about(group, old, new), {host for cohort in group for host in cohort.ids}
    sources: dict[Cohort, Source] = {}
    # An earlier edit of this step may have changed the files since the group was read.
    for cohort in draft.estate.cohorts([KUBERNETES]):
        if not hosts.isdisjoint(cohort.ids):
            try:
                sources[cohort] = source_of(cohort, inventory_version(cohort) or old)
            except Refusal as refusal:
                draft.cannot_edit(about, refusal)
    if sources and (refused := _edit(draft, about, sources, new)):
        draft.findings.remove(refused)
        for cohort, source in sources.items():
            by_hand = replace(refused, action=about.action)
            draft.findings.append(by_hand.at(source.definition, *source.route).on([cohort]))


def _about(group: Sequence[Cohort], old: Version, new: Version) -> Finding:
    site = group[0].site
    tag = tag_for(site.release, site.patch)
    message = f"`kube_version` rises from {format_version(old)} to {format_version(new)}."
    action = f"See that it comes to {spelt_for(tag, new)} before you run Kubespray {tag}."
    if any(is_secret(cohort, KUBERNETES) for cohort in group):
        message = "`kube_version` rises."
        rise = "to the newest patch of its minor" if old[:2] == new[:2] else "by one minor"
        action = f"Raise it {rise}, to a version that Kubespray {tag} lists, and not past"
        action += f" {spelt_for(tag, default_kubernetes(tag))}."
    return Finding(RULE, INFO, message, action, (KUBERNETES,), source=UPGRADE_SOURCE)


def _edit(draft: Draft, about: Finding, sources: dict[Cohort, Source], new: Version) -> Finding | None:
    """Returns the refusal, if there is one."""
    before, hosts = draft.estate, {host for cohort in sources for host in cohort.ids}
    edited = list(dict.fromkeys(source.definition.name for source in sources.values()))
    with draft.change(about, fragile=[name for name in edited if name != KUBERNETES]) as outcome:
        draft.rewrite({source.definition: source.with_version(new) for source in sources.values()})
        for name in followers(before, list(sources), edited):
            draft.expect_through(name, lambda value: None)
        _require_result(before, draft.estate, hosts, new)
        is_first_rise = not any(site.risen_kubernetes for site in before.sites)
        for name in dict.fromkeys([KUBERNETES, *edited]) if is_first_rise else ():
            draft.findings += own_code_findings(draft.estate, name, about)
    return outcome.refusal


def _require_result(before: Estate, after: Estate, hosts: set[HostId], new: Version) -> None:
    """Machines outside the cluster may share the edited line, and then rise too."""
    for pair in pairs(before, after, [KUBERNETES]):
        had, has = inventory_version(pair.old), inventory_version(pair.new)
        allowed = (had, new) if hosts.isdisjoint(pair.hosts) else (new,)
        if has not in allowed:
            raise Refusal("some hosts would get another version")
