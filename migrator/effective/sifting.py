"""Pass over the thousands of hosts that each set a variable, where that can be seen to be harmless."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from migrator.effective.cohort import Cohort, each_alone, split_hosts, with_references
from migrator.effective.estate import Estate
from migrator.inventory.expansion import Unknown
from migrator.inventory.layer import Layer, Tier

Found = TypeVar("Found")
Test = Callable[[Cohort], object]
"""Whether there may be anything to say. It may go by groups and values, but not by a host's name or its files."""


def is_set_by_hosts(estate: Estate, names: frozenset[str]) -> bool:
    """Whether single hosts define one of these variables, or one that they refer to."""
    clusters = (cluster for cluster in estate.clusters if cluster.own.by_host)
    return any(not cluster.own.hosts_by_name.keys().isdisjoint(with_references(cluster, names)) for cluster in clusters)


def sifted(estate: Estate, names: Iterable[str], may_matter: Test) -> list[Cohort]:
    """As `Estate.cohorts`, but hosts that are alike are left out if the test fails on the first of them."""
    if not is_set_by_hosts(estate, names := frozenset(names)):
        return estate.cohorts(names)
    return [cohort for number in range(len(estate.sites)) for cohort in sifted_site(estate, number, names, may_matter)]


def examined(estate: Estate, names: Iterable[str], examine: Callable[[Cohort], Iterable[Found]]) -> Iterator[Found]:
    """What there is to find on each cohort. Whether there is anything must depend on no more than a Test may."""
    for cohort in sifted(estate, names, lambda cohort: list(examine(cohort))):
        yield from examine(cohort)


def sifted_site(estate: Estate, number: int, names: Iterable[str], may_matter: Test) -> list[Cohort]:
    site, names = estate.sites[number], frozenset(names)
    cluster, harmless = site.cluster, set[str]()
    closure = with_references(cluster, names) if cluster.own.by_host else names
    for hosts in cluster.own.alike(closure):
        is_uniform = cluster.assumed.isdisjoint(hosts) and len(set(map(site.risen_kubernetes.get, hosts))) == 1
        is_uniform = is_uniform and len(set(map(cluster.profile_of.get, hosts))) == 1  # a wrapper may set some apart
        if is_uniform and not may_matter(*each_alone(site, number, cluster.profile_of[hosts[0]], hosts[:1], closure)):
            harmless.update(hosts)
    if harmless:
        return list(split_hosts(site, number, names, harmless))
    return estate.cohorts_of(number, names)


def blurred(estate: Estate, names: frozenset[str]) -> Iterator[Cohort]:
    """A cohort for each profile, in which the variables that some of its hosts set themselves are Unknown.

    What an expression comes to there, if not to Unknown, it comes to on each of those hosts.
    """
    for number, site in enumerate(estate.sites):
        cluster = site.cluster
        closure = with_references(cluster, names)
        setters = {name: set(hosts) for name, hosts in cluster.own.hosts_by_name.items() if name in closure}
        for profile in cluster.profiles:
            values = {
                name: Unknown(is_set=hosts.issuperset(profile.hosts))
                for name, hosts in setters.items()
                if not hosts.isdisjoint(profile.hosts)
            }
            layers = [*profile.layers, Layer("", values, Tier.HOST, ""), *profile.above]
            yield Cohort(site, number, profile.groups, profile.hosts, layers, closure)
