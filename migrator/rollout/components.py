"""The instructions that bring an inventory's values to each part of a cluster."""

from collections.abc import Sequence

from migrator.catalog import rollout
from migrator.catalog.rollout import Instruction
from migrator.effective.site import Site


def kubelets(site: Site, only: Sequence[str] = ()) -> list[Instruction]:
    return rollout.kubelet(_arguments(site, only), site.release if site.target.pin else None)


def control_plane(site: Site, only: Sequence[str] = ()) -> list[Instruction]:
    return rollout.controller(_arguments(site, only), site.release if site.target.pin else None, site.patch)


def versions(site: Site, only: Sequence[str] = ()) -> list[Instruction]:
    return rollout.upgrade([_arguments(site, only)], site.release, site.patch)


def _arguments(site: Site, only: Sequence[str]) -> str:
    return site.target.ansible_arguments + (f" --limit {','.join(only)}" if only else "")
