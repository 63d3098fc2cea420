"""The findings of `check` that one side has and the other lacks."""

import os
from collections.abc import Iterator, Sequence

from msgspec import Struct

from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.effective.site import Site
from migrator.paths import folder_of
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
# Of Kubespray, Kubernetes or a component. What was wrong with one version is no news with the next.
_VERSION = Regex(r"v?(?:\d+\.\d+\.\d+|[12]\.\d\d)")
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
        self.hosts = cluster.graph.hosts
        files = (*cluster.paths(), *(layer.path for layer in cluster.dormant_layers), site.target.path)
        self._file_names = set(map(os.path.basename, files))
        self._folder, self._root = os.path.join(folder_of(site.target.path), ""), site.target.root
        self._layers = grouped(cluster.shared_layers, lambda layer: layer.path)

    def key(self, item: NewFinding) -> tuple[tuple[str, str], _Gist]:
        return (item.finding.rule, item.finding.entry), self._gist(item.finding)

    def file(self, item: NewFinding) -> str:
        return (item.finding.file or "").removeprefix(self._folder).removeprefix(self._root)

    def _gist(self, finding: Finding) -> _Gist:
        message = _CIRCUMSTANCE.sub("", finding.message)
        named = (code or number for code, number in _FACT.findall(message))
        facts = {
            *finding.variables,
            *self._values(finding),
            *(fact for fact in named if not self._is_circumstance(fact)),
        }
        if finding.file and not (finding.variables or finding.hosts or facts):  # it is about the file itself
            facts.add(os.path.basename(finding.file))
        words = _FACT.sub("", "".join(sentences(message)[:1])).replace(",", "").split()
        return _Gist(_LEVELS.index(finding.level), frozenset(facts), frozenset(words))

    def _values(self, finding: Finding) -> Iterator[str]:
        """The plain value that it points at, which its message may not give. A host's own may well differ by host."""
        for layer in self._layers.get(finding.file or "", ()) if finding.variables else ():
            value = layer.values.get(finding.variables[0], {})
            if finding.entry and isinstance(value, dict):
                value = value.get(finding.entry, {})
            if isinstance(value, str | int | float) and not _VERSION.fullmatch(str(value)):
                yield f"={value}"

    def _is_circumstance(self, fact: str) -> bool:
        is_place = os.path.basename(_LINE.sub("", fact)) in self._file_names or bool(_PLACE.search(fact))
        return is_place or fact in self.hosts or bool(_VERSION.fullmatch(fact))


def new_findings(
    before: Site | None, old: Sequence[NewFinding], after: Site, new: Sequence[NewFinding]
) -> Iterator[NewFinding]:
    if not (before and old and new):
        yield from new
        return
    then, now = _Reader(before), _Reader(after)
    earlier, present = grouped(old, then.key), grouped(new, now.key)
    known = grouped(earlier, lambda key: key[0])
    news: set[int] = set()
    for (subject, gist), items in present.items():
        if (subject, gist) in earlier:
            news.update(map(id, _repeated(then, earlier[subject, gist], now, items)))
        elif not _is_covered(gist, {other for _, other in known.get(subject, ())}):
            news.update(map(id, items))
    yield from (item for item in new if id(item) in news)


def _repeated(then: _Reader, old: Sequence[NewFinding], now: _Reader, new: Sequence[NewFinding]) -> list[NewFinding]:
    """The same mistake in a further file, while it stays where it was. On a host that was added, it is no news."""
    files = set(map(then.file, old))
    if not files <= set(map(now.file, new)):
        return []
    spared = then.hosts.keys() - {host for item in old for host in item.hosts}
    further = (item for item in new if now.file(item) not in files)
    return [item for item in further if not item.hosts or not spared.isdisjoint(item.hosts)]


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
