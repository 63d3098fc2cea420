"""The inventories of a report, whether they were planned apart or together."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.release import Version
from migrator.effective.cohort import HostId
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.effective.versions import describe_version, kubernetes_version
from migrator.paths import folder_of
from migrator.plan.model import Plan
from migrator.reports.text import some

UNKNOWN = "unknown"
_FEW = 3


class Inventory(Struct, frozen=True, eq=False, dict=True):
    plan: Plan
    number: int
    """Among the plan's sites."""
    base: str
    """What its paths are shown from."""

    @property
    def site(self) -> Site:
        return self.plan.estate.sites[self.number]

    @property
    def is_member(self) -> bool:
        return not self.site.target.is_bystander

    @cached_property
    def name(self) -> str:
        return self.relative(self.site.target.path)

    @cached_property
    def folder(self) -> str:
        return folder_of(self.site.target.path)

    @cached_property
    def files(self) -> set[str]:
        cluster = self.site.cluster
        return cluster.paths() | {layer.path for layer in cluster.dormant_layers}

    def relative(self, path: str) -> str:
        return os.path.relpath(path, self.base) if os.path.isabs(path) else path

    def goes_to(self, releases: Sequence[str]) -> bool:
        """Whether its route has one of these."""
        return any(str(step.release) in releases for step in self.plan.upgrades)

    def own_hosts(self, hosts: Iterable[HostId]) -> list[str]:
        return [name for number, name in hosts if number == self.number]

    def some_hosts(self, names: Sequence[str]) -> str:
        total = len(self.site.cluster.graph.hosts)
        return f"all {total:,} hosts" if len(names) == total > 3 else some(names)

    def kubernetes(self, estate: Estate) -> list[str]:
        """The versions that its nodes run at this point of the plan, oldest first."""
        site, found = estate.sites[self.number], dict[str, Version]()
        for cohort in estate.cohorts(["kube_version"]):
            if cohort.number != self.number or not is_in(cohort.groups, CLUSTER):
                continue
            is_guess = not (site.target.pin or site.target.kube_version or cohort.winner("kube_version"))
            version = kubernetes_version(cohort)
            if is_guess or not version:
                found[UNKNOWN] = ()
            else:
                is_too_old = site.target.pin and version[:2] < site.release.kubernetes("minimum")[:2]
                found[describe_version(cohort, version) + (" (too old)" if is_too_old else "")] = version
        return sorted(found, key=found.__getitem__) or [UNKNOWN]


def base_of(plans: Sequence[Plan]) -> str:
    """Inventories in different repositories may have one name there, so these are named from the current folder."""
    roots = {plan.targets[0].root for plan in plans}
    return roots.pop() if len(roots) == 1 else os.path.realpath(os.getcwd())


def inventories_of(plans: Sequence[Plan]) -> list[Inventory]:
    base = base_of(plans)
    return [Inventory(plan, number, base) for plan in plans for number in range(len(plan.estate.sites))]


def named(chosen: Iterable[Inventory], among: Sequence[Inventory]) -> str:
    """More than a few share their folder, as in inventory/{a, b, c, d}."""
    inventories = list(dict.fromkeys(chosen))
    names = [item.name for item in inventories]
    if len(names) <= _FEW:
        return ", ".join(names)
    if set(inventories) == {item for item in among if item.is_member}:
        return f"all {len(names):,} inventories"
    folder = os.path.commonpath([os.path.dirname(name) for name in names])
    if not folder:
        return ", ".join(names)
    return f"{folder}{os.sep}{{{', '.join(name.removeprefix(folder + os.sep) for name in names)}}}"
