"""Pass over the thousands of hosts that each set a variable to the same harmless value."""

from collections.abc import Callable, Iterable

from migrator.effective.cohort import Cohort, cohort_of, split_hosts, with_references
from migrator.effective.estate import Estate

Test = Callable[[Cohort], object]
"""Whether there may be anything to say. It may go by groups and values, but not by a host's name or its files."""


def sifted(estate: Estate, names: Iterable[str], may_matter: Test) -> list[Cohort]:
    """As `Estate.cohorts`, but hosts that are alike are left out if the test fails on the first of them."""
    names = frozenset(names)
    return [cohort for number in range(len(estate.sites)) for cohort in sifted_site(estate, number, names, may_matter)]


def sifted_site(estate: Estate, number: int, names: Iterable[str], may_matter: Test) -> list[Cohort]:
    site, names = estate.sites[number], frozenset(names)
    cluster, harmless = site.cluster, set[str]()
    closure = with_references(cluster, names) if cluster.own.by_host else names
    for hosts in cluster.own.alike(closure):
        is_uniform = cluster.assumed.isdisjoint(hosts) and len(set(map(site.risen_kubernetes.get, hosts))) == 1
        if is_uniform and not may_matter(cohort_of(site, number, cluster.profile_of[hosts[0]], hosts[0], closure)):
            harmless.update(hosts)
    if harmless:
        return list(split_hosts(site, number, names, harmless))
    return [cohort for cohort in estate.cohorts(names) if cohort.number == number]
