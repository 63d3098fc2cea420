"""The versions that an inventory sets, against what a release can download."""

from collections.abc import Hashable, Iterator
from functools import cache, partial
from typing import NamedTuple

from migrator.catalog.conditions import VERSION_MATTERS
from migrator.catalog.defaults import default_of
from migrator.catalog.downloads import Tag, downloads, tags_in
from migrator.catalog.release import Release, parse_version
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING, Level
from migrator.checks import version_wording as wording
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.installing import installing_cohorts, tag_for, version_names, walk_of
from migrator.effective.version_gaps import Gap, Kind, Walk
from migrator.inventory.expansion import Unknown, is_known
from migrator.plan.findings import Finding
from migrator.plan.remedies import Remedy
from migrator.project.checkout_versions import checkout_tag
from migrator.values import frozen

RULE = "version-pin"
_USE = "Use "


class Verdict(NamedTuple):
    level: Level
    message: str
    action: str
    remedy: Remedy | None = None


def version_findings(estate: Estate, release: Release) -> Iterator[Finding]:
    tags = tags_in(downloads(release), release)
    names = version_names(estate, release)
    if not names:
        return
    # That a host has one of these counts, but not what it is.
    checksums = {name for name in names if name.endswith("_checksum") and name not in estate.referenced}
    judged: dict[Hashable, list[Finding]] = {}

    def findings_for(cohort: Cohort) -> list[Finding]:
        if (case := _case_of(cohort, checksums)) not in judged:
            verdicts = _Judge(cohort, names, tags).verdicts()
            judged[case] = [
                Finding(RULE, level, message, action, about, source=release.source, remedy=remedy)
                for about, (level, message, action, remedy) in verdicts
            ]
        return judged[case]

    for cohort in installing_cohorts(estate, names, findings_for):
        for finding in findings_for(cohort):
            yield finding.at(cohort.winner(finding.variables[0])).on([cohort])


def asks_for_later_tag(finding: Finding) -> bool:
    """Whether the version is right for a patch release that the cluster may well run."""
    return finding.rule == RULE and finding.level == WARNING and finding.action.startswith(_USE)


def _case_of(cohort: Cohort, valueless: set[str]) -> Hashable:
    """All that a verdict and its words rest on, so that thousands of hosts with one pin are judged once."""
    site, host = cohort.site, cohort.hosts[0]
    own = tuple(
        (name, layer.tier, layer.source, layer.form, site.is_secret(layer), name in valueless or frozen(value))
        for layer in site.cluster.own.by_host.get(host, ())
        for name, value in layer.values.items()
        if name in cohort.names
    )
    return site.cluster.profile_of[host], site.risen_kubernetes.get(host), own


class _Judge:
    """Decides which tag speaks for some hosts, and how sure that is."""

    def __init__(self, cohort: Cohort, names: set[str], tags: list[Tag]) -> None:
        self._cohort, self._tags = cohort, tags
        self._release, self._patch = tags[0].release, cohort.site.patch
        self._walk = cache(partial(walk_of, cohort, names))
        self._gaps = cache(lambda tag: self._walk(tag).gaps())
        self._tag = tag_for(self._release, self._patch)

    def verdicts(self) -> Iterator[tuple[tuple[str, ...], Verdict]]:
        yield from self._unchecked()
        if not self._gaps(self._tag):
            return
        checkout = checkout_tag(self._cohort.site, self._tag)
        for subject, gaps in sorted(self._gaps(checkout or self._tag).items()):
            # The pin moves to the known tag, so what only today's checkout lacks will not be missed.
            if self._cohort.site.is_bumped and subject not in self._gaps(self._tag):
                continue
            own_tables = [gap.table for gap in gaps if gap.kind is Kind.NOT_IN_OWN_TABLE]
            yield tuple(dict.fromkeys([subject, *own_tables])), self._verdict(subject, checkout)

    def _unchecked(self) -> Iterator[tuple[tuple[str, ...], Verdict]]:
        walk = self._walk(self._tag)
        keys = {*self._tag.copies.values(), *(lookup.key for lookup in self._tag.lookups.values())}
        tables = {table for lookup in self._tag.lookups.values() for table in lookup.tables}
        for name, value in walk.given.items():
            message = f"`{name}` is only known during the play, so it was not checked against {self._release}."
            if name in keys and not is_known(value) and walk.holds(VERSION_MATTERS.get(name, "")) is not False:
                yield (name,), Verdict(INFO, message, wording.reminder(walk, name))
            elif name in tables and isinstance(value, Unknown):
                yield (name,), Verdict(INFO, message, "Make sure that it lists the version that these hosts get.")

    def _verdict(self, subject: str, checkout: Tag | None) -> Verdict:
        working = [tag for tag in self._tags if subject not in self._gaps(tag)]
        if checkout:
            lacking = "your checkout of Kubespray" if working else "Kubespray"
            return self._refusal(subject, checkout, f"{lacking} {self._release}")
        if working:
            return self._needs_other_tag(subject, working)
        is_beyond = self._release.provisional or (self._patch or 0) > self._tags[-1].patch
        if is_beyond or self._patch is None:
            newest = self._walk(self._tags[-1])
            if all(_may_be_added(gap, newest, is_beyond) for gap in self._gaps(newest.tag)[subject]):
                return self._too_new(subject)
        verdict = self._refusal(subject, self._tag, f"Kubespray {self._release}")
        # Where the last tag has the checksum, say what even that one lacks.
        if self._gaps(self._tags[-1])[subject][0].kind is not self._gaps(self._tag)[subject][0].kind:
            message = self._refusal(subject, self._tags[-1], f"Kubespray {self._release}").message
            return verdict._replace(message=message)
        return verdict

    def _refusal(self, subject: str, tag: Tag, kubespray: str) -> Verdict:
        gaps, walk = self._gaps(tag)[subject], self._walk(tag)
        level: Level = ACTION_REQUIRED if any(gap.is_sure for gap in gaps) else WARNING
        message, action = wording.message(gaps, self._cohort, walk, kubespray), wording.action(gaps, self._cohort, walk)
        return Verdict(level, message, action, wording.remedy(gaps, self._cohort, walk))

    def _too_new(self, subject: str) -> Verdict:
        first = self._gaps(self._tags[-1])[subject][0]
        tables = "the checksums" if first.kind is Kind.NO_CHECKSUM else f"the entries of `{first.table}`"
        walk = self._walk(self._tag)
        lead = f"{wording.stated(self._cohort, walk, subject)}, which is newer than {tables}"
        action = f"Make sure that your checkout lists it. {wording.choice(self._cohort, walk, subject)}"
        return Verdict(WARNING, f"{lead} in any tag of Kubespray {self._release} that we know.", action)

    def _needs_other_tag(self, subject: str, working: list[Tag]) -> Verdict:
        level, message, action, remedy = self._refusal(subject, self._tag, f"Kubespray {self._tag}")
        later = [tag for tag in working if tag.patch > self._tag.patch]
        if not later:
            return Verdict(level, f"{message} The last tag without this problem is {working[-1]}.", action, remedy)
        first = self._gaps(self._tag)[subject][0]
        if self._patch is None and first.is_pinned and first.kind is Kind.NO_CHECKSUM:
            stated = wording.stated(self._cohort, self._walk(self._tag), subject)
            lead = f"{stated}, for which only a later patch release"
            use = f"the last {self._release} tag" if later[-1] is self._tags[-1] else f"Kubespray {later[-1]}"
            # A cluster on this release that has a later tag's own default most likely copied it from that tag's sample.
            is_copied = any(default_of(subject, self._release, tag.patch) == first.version for tag in later)
            level = INFO if is_copied and self._cohort.site.pin else WARNING
            return Verdict(level, f"{lead} of Kubespray {self._release} has a checksum.", f"{_USE}{use}.")
        message += f" The first tag without this problem is {later[0]}."
        level = WARNING if self._patch is None else level
        return Verdict(level, message, f"{_USE}Kubespray {later[0]}. Otherwise: {action}")


def _may_be_added(gap: Gap, walk: Walk, is_beyond: bool) -> bool:
    """Release branches and forks add newer patches all the time. A tag that we never saw may add any newer version."""
    version = parse_version(gap.version)
    if not (version and gap.is_pinned and gap.kind in (Kind.NO_CHECKSUM, Kind.NO_PACKAGE, Kind.NO_CHOICE)):
        return False
    listed = [other for other in map(parse_version, walk.tag.entries(gap.table, walk.architecture)) if other]
    rivals = [other for other in listed if other[:2] == version[:2] and len(other) > 2]
    rivals = rivals or (listed if is_beyond else [])
    return bool(rivals) and version > max(rivals)
