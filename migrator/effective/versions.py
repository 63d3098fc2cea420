"""The Kubernetes version that hosts will run."""

from migrator.catalog.release import Version, format_version, parse_version
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import is_secret
from migrator.inventory.expansion import is_known
from migrator.values import MISSING


def kubernetes_version(cohort: Cohort) -> Version | None:
    """The option, else the inventory's, else the release's default. None where that cannot be read.

    The option describes the start of an upgrade, so it gives way once --bump has moved on from there.
    """
    site = cohort.site
    if risen := site.risen_kubernetes.get(cohort.hosts[0]):
        return risen
    given = parse_version(site.target.kube_version) if site.target.kube_version else None
    if given and not site.is_bumped:
        return given
    return inventory_version(cohort) or given


def inventory_version(cohort: Cohort) -> Version | None:
    value = cohort.expanded("kube_version")
    if value is MISSING:
        site = cohort.site
        of_tag = parse_version(site.default("kube_version")) if site.patch else None
        return of_tag or site.release.kubernetes("default")
    # As a number, 1.30 has become 1.3.
    return parse_version(value) if is_known(value) and isinstance(value, str) else None


def describe_version(cohort: Cohort, version: Version) -> str:
    return "another version" if is_secret(cohort, "kube_version") else format_version(version)
