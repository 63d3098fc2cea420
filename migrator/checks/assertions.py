"""What Kubespray's own assertions would reject."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from migrator.catalog.assertion import AnyAssertion, Choice, Explained, GroupSize, HostNames, all_assertions
from migrator.catalog.playbook import CLUSTER, is_in, is_kubespray_host, spellings
from migrator.catalog.release import Release
from migrator.catalog.rules import INFO, WARNING
from migrator.checks.breaches import Breach, Doubt, breaches, subjects, variables_in
from migrator.checks.plays import Plays
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.sifting import sifted_site
from migrator.effective.site import Site
from migrator.plan.findings import Finding, merge_findings
from migrator.plan.remedies import Remedy, remedy_of, removal_of
from migrator.plan.tags import limited_to
from migrator.syntax.line_ends import line_at, with_line_feeds
from migrator.values import same

RULE = "assertion-fails"
IGNORE = "ignore_assert_errors"


def failed_assertions(estate: Estate, release: Release) -> Iterator[Finding]:
    found: list[Finding] = []
    for number, site in enumerate(estate.members):
        if not any(is_kubespray_host(profile.groups) for profile in site.cluster.profiles):
            continue
        plays, departs = Plays(site), cache(partial(_departs_from_default, estate, site))
        for assertion in all_assertions():
            if release.is_in(assertion.releases, site.patch):
                found += _findings(assertion, estate, number, plays, departs)
    yield from merge_findings(found)


def _findings(
    assertion: AnyAssertion, estate: Estate, number: int, plays: Plays, departs: Callable[[str], bool]
) -> Iterator[Finding]:
    names = subjects(assertion, estate)
    switches = (*variables_in(assertion.when), *variables_in(assertion.feature))
    if not (_is_about_hosts(assertion) or (names and any(map(departs, (*names, *switches))))):
        return

    def may_fail(cohort: Cohort) -> bool:
        if not _is_switched_on(assertion, cohort):
            return False
        return isinstance(assertion, HostNames) or any(breaches(assertion, names, cohort))

    certain, possible = [], []
    for cohort in sifted_site(estate, number, [*names, *switches, IGNORE], may_fail):
        if not _is_switched_on(assertion, cohort):
            continue
        for breach in breaches(assertion, names, cohort):
            running = plays.hosts_running(assertion, cohort)
            if isinstance(breach, Doubt):
                if running:
                    yield _note(breach, assertion, switches, cohort, running)
            elif running:
                certain.append(_finding(breach, assertion, switches, cohort, breach.hosts or running))
            elif is_in(cohort.groups, CLUSTER) and (others := plays.hosts_in_play(assertion, cohort)):
                possible.append(_if_first(_finding(breach, assertion, switches, cohort, others)))
    reported = {finding.variables[0] for finding in certain}
    for finding in [*certain, *(finding for finding in possible if finding.variables[0] not in reported)]:
        yield limited_to(assertion.releases, finding, estate.sites[number])


def _is_about_hosts(assertion: AnyAssertion) -> bool:
    expressions = assertion.when + getattr(assertion, "fails", "")
    return isinstance(assertion, GroupSize | HostNames) or conditions.GROUP_SIZES in expressions


def _departs_from_default(estate: Estate, site: Site, name: str) -> bool:
    """Kubespray's defaults pass its assertions, and most inventories only repeat them."""
    return any(not same(written.value, site.default(name)) for written in estate.written_values(name))


def _is_switched_on(assertion: AnyAssertion, cohort: Cohort) -> bool:
    if not (conditions.holds(assertion.feature, cohort) and conditions.holds(assertion.when, cohort)):
        return False
    return not assertion.ignorable or conditions.holds(IGNORE, cohort) is False


def _finding(
    breach: Breach, assertion: AnyAssertion, switches: Sequence[str], cohort: Cohort, hosts: Sequence[str]
) -> Finding:
    names = _by_blame(breach.variables, switches, cohort)
    ids = tuple((cohort.number, host) for host in hosts)
    finding = Finding(
        RULE, assertion.level, f"{breach.message} Kubespray stops on this.", breach.action, names, hosts=ids
    )
    if isinstance(assertion, GroupSize | HostNames):
        names = tuple(dict.fromkeys([*breach.variables, *switches]))
        finding = _in_hosts_file(replace(finding, variables=names), breach, cohort)
    elif winner := cohort.winner(names[0]):
        finding = finding.at(winner)
    else:
        finding = _in_hosts_file(finding, breach, cohort)
    return replace(finding, entry=assertion.key, source=assertion.source, remedy=_remedy(assertion))


def _remedy(assertion: AnyAssertion) -> Remedy | None:
    is_cluster_wide = assertion.once or assertion.hosts == "first_control_plane"
    if isinstance(assertion, Choice) and len(assertion.allowed) == 1:
        return remedy_of({assertion.variable: assertion.allowed[0]}, is_cluster_wide)
    if not isinstance(assertion, Explained):
        return None
    return removal_of(assertion.unset) if assertion.unset else remedy_of(assertion.remedy, is_cluster_wide)


def _if_first(finding: Finding) -> Finding:
    message = f"{finding.message[:-1]} whenever one of these hosts is the first of its play, as under `--limit`."
    return replace(finding, level=WARNING, message=message)


def _note(
    doubt: Doubt, assertion: AnyAssertion, switches: Sequence[str], cohort: Cohort, hosts: Sequence[str]
) -> Finding:
    ids = tuple((cohort.number, host) for host in hosts)
    note = Finding("value-unknown", INFO, doubt.message, doubt.action, doubt.variables, hosts=ids)
    return replace(note, source=assertion.source).at(cohort.winner(_by_blame(doubt.variables, switches, cohort)[0]))


def _by_blame(names: Sequence[str], switches: Sequence[str], cohort: Cohort) -> tuple[str, ...]:
    """First the variable to look at, then the others, then the switches that the inventory has thrown."""

    def is_set(name: str) -> bool:
        return name in cohort.names and cohort.winner(name) is not None

    def is_changed(name: str) -> bool:
        return is_set(name) and not same(cohort.value(name), cohort.site.default(name))

    thrown = list(filter(is_changed, switches))
    suspects = [*filter(is_changed, names), *filter(is_set, names[:1]), *thrown, *filter(is_set, names)]
    return tuple(dict.fromkeys([*suspects[:1], *names, *thrown]))


def _in_hosts_file(finding: Finding, breach: Breach, cohort: Cohort) -> Finding:
    """At the host or the group or, for one that the hosts files do not spell out, at their start."""
    cluster = cohort.cluster
    groups = [cluster.graph.groups[name] for name in spellings(breach.group) if name in cluster.graph.groups]
    for place in (place for group in groups for place in group.places):
        return replace(finding, file=place.path, line=place.line(), text=None if place.protection else place.text)
    for host in breach.hosts[:1]:
        for path in cluster.hosts.files:
            text = cluster.tree.text(path) or ""
            if found := re.search(rf"""^[ \t"']*{re.escape(host)}(?![\w.-])""", with_line_feeds(text), re.MULTILINE):
                return replace(finding, file=path, line=line_at(text, found.start()), text=text)
    return replace(finding, file=next(iter(cluster.hosts.files), None), line=1)
