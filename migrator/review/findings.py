"""The findings of `check` that one side has and the other lacks."""

import os
from collections.abc import Iterator, Sequence

from msgspec import Struct

from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.effective.site import Site
from migrator.pipeline.running import Failure, Pipeline
from migrator.pipeline.work import plan_checks
from migrator.plan.findings import Finding, by_urgency
from migrator.regex import Regex
from migrator.reports.folding import grouped
from migrator.reports.text import sentences
from migrator.review.result import NewFinding
from migrator.review.sides import Side

_LEVELS = (INFO, WARNING, ACTION_REQUIRED)
_FACT = Regex(r"`([^`]*)`|(?<![\w.])v?(\d[\w.]*\w|\d)")
# Where and when it is so, and how much more there is of it.
_CIRCUMSTANCE = Regex(r"\bline \d+| and (?:\d+ )?more\b| That is in a run of .*")
_LINE = Regex(r":\d+$")
_PLACE = Regex(r"(?:/[^/:]+|\.(?:ya?ml|ini|json|sh)|Makefile):\d+$")


def findings_by_site(side: Side, sites: Sequence[Site], failures: list[Failure]) -> dict[Site, list[NewFinding]]:
    """All of them. An inventory that fails has no entry."""
    pipeline = Pipeline(side.project, (), read_already=sites)
    by_sources = {(site.target.path, site.target.sources.inventories): site for site in sites}
    with side.entered():
        plans = list(pipeline.plans(plan_checks))
    failures += pipeline.failures
    failed = {path for failure in pipeline.failures for path in failure.paths}
    found: dict[Site, list[NewFinding]] = {site: [] for site in sites if site.target.path not in failed}
    for plan in plans:
        for number, target in enumerate(plan.targets):
            own = (finding for finding in by_urgency(plan.findings) if finding.concerns(number))
            site = by_sources[target.path, target.sources.inventories]
            found[site] = [NewFinding(finding, plan, number) for finding in own]
    return found


class _Gist(Struct, frozen=True):
    """What a finding is about, wherever it stands and whichever hosts it has."""

    level: int
    facts: frozenset[str]
    """Its variables, and the names, values and numbers in its message."""
    words: frozenset[str]


class _Reader:
    def __init__(self, site: Site) -> None:
        cluster = site.cluster
        self._hosts = cluster.graph.hosts
        files = (*cluster.paths(), *(layer.path for layer in cluster.dormant_layers), site.target.path)
        self._file_names = set(map(os.path.basename, files))
        self._release = str(site.release)

    def gist(self, finding: Finding) -> _Gist:
        message = _CIRCUMSTANCE.sub("", finding.message)
        named = (code or number for code, number in _FACT.findall(message))
        facts = {*finding.variables, *(fact for fact in named if not self._is_circumstance(fact))}
        if finding.file and not (finding.variables or finding.hosts or facts):  # it is about the file itself
            facts.add(os.path.basename(finding.file))
        words = _FACT.sub("", "".join(sentences(message)[:1])).replace(",", "").split()
        return _Gist(_LEVELS.index(finding.level), frozenset(facts), frozenset(words))

    def _is_circumstance(self, fact: str) -> bool:
        is_place = os.path.basename(_LINE.sub("", fact)) in self._file_names or bool(_PLACE.search(fact))
        return is_place or fact in self._hosts or fact == self._release or fact.startswith(f"{self._release}.")


def new_findings(
    before: Site | None, old: Sequence[NewFinding], after: Site, new: Sequence[NewFinding]
) -> Iterator[NewFinding]:
    if not (before and old and new):
        yield from new
        return
    then, now = _Reader(before), _Reader(after)
    by_subject = grouped((item.finding for item in old), _subject)
    known = {subject: set(map(then.gist, findings)) for subject, findings in by_subject.items()}
    for item in new:
        gist, earlier = now.gist(item.finding), known.get(_subject(item.finding), set())
        if gist not in earlier and not _is_covered(gist, earlier):
            yield item


def _subject(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.entry


def _is_covered(gist: _Gist, earlier: set[_Gist]) -> bool:
    """One that lists less than it did is no news. Nor is one that lists what several did, as when files are joined."""
    alike = [other for other in earlier if other.level >= gist.level and _is_worded_alike(gist, other)]
    if any(gist.facts <= other.facts for other in alike):
        return True
    parts = [other.facts for other in alike if other.facts <= gist.facts]
    return bool(parts) and gist.facts == frozenset().union(*parts)


def _is_worded_alike(one: _Gist, other: _Gist) -> bool:
    """A rule may have several things to say of a variable. A plural changes only a few words."""
    return 2 * len(one.words & other.words) >= len(one.words | other.words)
