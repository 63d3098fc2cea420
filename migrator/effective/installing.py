"""Hosts as a tag's tables of versions see them."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from migrator.catalog.conditions import VERSION_MATTERS
from migrator.catalog.downloads import ASSERTED_WHEN, KUBERNETES, READ_WHEN, Tag, downloads, tags_in
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.release import Release, all_rules, find_release
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.sifting import Test, sifted
from migrator.effective.version_choice import spelt_for
from migrator.effective.version_gaps import ARCHITECTURES, DOWNLOADS, Walk
from migrator.inventory.layer import Tier

PREFIX_RULE = "version-prefix-dropped"


def version_names(estate: Estate, release: Release) -> set[str]:
    """The inventory's variables that have a part in what the release downloads."""
    tags = tags_in(downloads(release), release)
    return estate.names & {*ARCHITECTURES, DOWNLOADS}.union(*(tag.names for tag in tags))


def installing_cohorts(estate: Estate, names: Iterable[str], may_matter: Test = lambda cohort: True) -> list[Cohort]:
    """The hosts that download, grouped by these variables and by all that decides what they need, and sifted."""
    asked = (*VERSION_MATTERS.values(), *ASSERTED_WHEN.values(), *READ_WHEN.values())

    def test(cohort: Cohort) -> object:
        return _downloads(cohort) and may_matter(cohort)

    cohorts = sifted(estate, set(names).union([KUBERNETES], *map(conditions.names_in, asked)), test)
    return list(filter(_downloads, cohorts))


def _downloads(cohort: Cohort) -> bool:
    return is_in(cohort.groups, CLUSTER) or "etcd" in cohort.groups


def tag_for(release: Release, patch: int | None) -> Tag:
    """The nearest that we have read, or the first where the patch number is unknown."""
    return next(tag for tag in reversed(tags_in(downloads(release), release)) if tag.patch <= (patch or 0))


def walk_of(cohort: Cohort, names: Iterable[str], tag: Tag) -> Walk:
    given = {}
    for name in sorted(names):
        winner = cohort.winner(name)
        if winner and (name not in tag.role_vars or winner.layer.tier >= Tier.INCLUDED):
            given[name] = _without_old_prefix(name, cohort.expanded(name), tag.release)
    if risen := cohort.site.risen_kubernetes.get(cohort.hosts[0]):
        given[KUBERNETES] = spelt_for(tag, risen)
    return Walk(tag, given, cache(partial(conditions.holds, cohort=cohort)), cohort.cluster.merge)


def _without_old_prefix(name: str, value: Any, release: Release) -> Any:
    """A leading v that an upgrade rule removes is reported as an outdated format, and once is enough."""
    if not (isinstance(value, str) and value.startswith("v")):
        return value
    rule = all_rules()[PREFIX_RULE]
    return value[1:] if name in rule.subjects and release >= find_release(rule.release) else value
