"""The hosts that a value is meant for, and the definitions that belong to them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct, structs

from migrator.catalog.playbook import is_cluster_host, is_in
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import in_effect
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer, LayerKey, Tier
from migrator.plan.findings import quoted


class Scope(Struct, frozen=True):
    """With neither a group nor a host, the cluster's hosts. A bastion or any other machine is not among those."""

    group: str | None = None
    host: str | None = None

    @property
    def is_narrowed(self) -> bool:
        return self.group is not None or self.host is not None

    def __str__(self) -> str:
        if self.host is not None:
            return f"the host {quoted(self.host)}"
        return "the cluster's hosts" if self.group is None else f"the group {quoted(self.group)}"

    def covers(self, site: Site, groups: frozenset[str], host: str) -> bool:
        if site.target.is_bystander:
            return False
        return self._has_group(groups) if self.host is None else host == self.host

    def has_hosts_in(self, site: Site) -> bool:
        if self.host is not None:
            return self.host in site.cluster.graph.hosts and not site.target.is_bystander
        return any(self.covers(site, profile.groups, "") for profile in site.cluster.profiles)

    def includes_group(self, group: str, cluster: Cluster) -> bool:
        """Whether any host that joins the group is in the scope too."""
        if self.host is not None:
            return False
        if self.group is None and group == "all":  # the usual place, as long as the inventory has no other machine
            return True
        return self._has_group(cluster.graph.with_ancestors([group]))

    def _has_group(self, groups: frozenset[str]) -> bool:
        return is_cluster_host(groups) if self.group is None else is_in(groups, self.group)


class Division(NamedTuple):
    """All hosts of an estate, grouped by one variable and by whether they are in the scope."""

    scope: Scope
    variable: str
    inside: list[Cohort]
    outside: list[Cohort]

    @property
    def cohorts(self) -> list[Cohort]:
        return [*self.inside, *self.outside]

    def closed_layers(self) -> set[LayerKey]:
        """Those whose definition is not the scope's to edit, because it speaks for other hosts too."""
        closed: set[LayerKey] = set()
        for cohort in self.outside:
            # What other groups or inventories see is left alone, even if they override it today.
            is_strict = self.scope.is_narrowed or cohort.site.target.is_bystander
            seen = cohort.definitions(self.variable) if is_strict else in_effect(cohort, self.variable)
            closed.update(item.layer.key for item in seen)
        for cohort in self.inside if self.scope.is_narrowed else ():
            closed.update(layer.key for layer in self._wider_layers(cohort) if self.variable in layer.values)
        return closed

    def _wider_layers(self, cohort: Cohort) -> Iterator[Layer]:
        """Those of other groups which a definition for the scope outranks, whoever is in those groups today."""
        layers = [layer for layer in cohort.layers if layer.is_for_group]
        own = [layer for layer in layers if self.scope.includes_group(layer.owner, cohort.cluster)]
        in_inventory = [layer for layer in own if layer.tier <= Tier.GROUP]
        below = layers[: layers.index(in_inventory[-1])] if in_inventory else layers
        return (layer for layer in below if layer not in own)


def divide(estate: Estate, scope: Scope, variable: str, other_names: Iterable[str] = ()) -> Division:
    division = Division(scope, variable, [], [])
    for cohort in estate.cohorts([variable, *other_names]):
        if scope.host is not None and len(cohort.hosts) > 1 and scope.host in cohort.hosts:
            others = [host for host in cohort.hosts if host != scope.host]
            division.outside.append(structs.replace(cohort, hosts=others))
            cohort = structs.replace(cohort, hosts=[scope.host])
        is_inside = scope.covers(cohort.site, cohort.groups, cohort.hosts[0])
        (division.inside if is_inside else division.outside).append(cohort)
    return division
