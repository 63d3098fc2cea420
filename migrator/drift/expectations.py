"""What each host's components should run with, also where the release of Kubespray is not known."""

from collections.abc import Iterable, Sequence

from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, is_in
from migrator.catalog.release import Version, format_version, parse_version, releases
from migrator.drift.control_plane import expected_of_pod, flag_names
from migrator.drift.kubelet import expected_of_kubelet, kubelet_names
from migrator.drift.settings import KUBELET, STATIC_PODS, Expectations, Expected, unseen_files
from migrator.effective.cohort import Cohort, split_hosts
from migrator.effective.disclosure import is_secret
from migrator.effective.site import Site
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import Unknown
from migrator.values import same

VERSION = "version"
ByComponent = dict[str, Expectations]
_DEPENDS_ON_RELEASE = "It depends on the release of Kubespray: name that with `--release`."


def cohorts_in(site: Site, group: str, names: Iterable[str]) -> list[Cohort]:
    return [cohort for cohort in split_hosts(site, 0, frozenset(names)) if is_in(cohort.groups, group)]


def expected_settings(site: Site, running: Sequence[Version]) -> dict[str, ByComponent]:
    """By host. `running` has the versions of the cluster's kubelets."""
    readings = [_for_release(candidate) for candidate in _possible_sites(site, running)]
    return {
        host: {component: _agreed([reading[host][component] for reading in readings]) for component in components}
        for host, components in readings[0].items()
    }


def _possible_sites(site: Site, running: Sequence[Version]) -> list[Site]:
    """Without a pin, one for each release that can install the cluster's Kubernetes, from the newest down."""
    if site.target.pin or not running:
        return [site]
    minor = min(running)[:2]
    possible = [
        release
        for release in reversed(releases())
        if release <= site.release and release.kubernetes("minimum")[:2] <= minor <= release.kubernetes("default")[:2]
    ]
    sites = [site if release == site.release else site.reread(site.cluster.tree, release) for release in possible]
    return sites or [site]


def _for_release(site: Site) -> dict[str, ByComponent]:
    found: dict[str, ByComponent] = {}
    for cohort in cohorts_in(site, CLUSTER, kubelet_names()):
        expected = expected_of_kubelet(cohort)
        found.update((host, {KUBELET: expected}) for host in cohort.hosts)
    for program in STATIC_PODS:
        for cohort in cohorts_in(site, CONTROL_PLANE, flag_names(program)):
            expected = expected_of_pod(program, cohort)
            for host in cohort.hosts:
                found[host][program] = expected
    return found


def _agreed(readings: list[Expectations]) -> Expectations:
    values: dict[str, Expected] = {}
    for name in dict.fromkeys(name for reading in readings for name in reading.values):
        first, *others = [reading.values[name] for reading in readings if name in reading.values]
        is_agreed = len(others) + 1 == len(readings) and all(_is_alike(first, other) for other in others)
        values[name] = first if is_agreed else first.doubted(_DEPENDS_ON_RELEASE)
    return Expectations(values, tuple(dict.fromkeys(gap for reading in readings for gap in reading.gaps)))


def _is_alike(first: Expected, other: Expected) -> bool:
    return first.is_known and other.is_known and same(first.value, other.value) and first.doubt == other.doubt


def expected_versions(site: Site, running: Sequence[Version]) -> dict[str, Expected]:
    """By host. Where `kube_version` is not set, Kubespray's default counts once it has reached some node."""
    default = default_version(site)
    has_begun = default is not None and any(version[: len(default)] == default for version in running)
    found: dict[str, Expected] = {}
    for cohort in cohorts_in(site, CLUSTER, ["kube_version"]):
        if site.target.kube_version or cohort.winner("kube_version"):
            version = kubernetes_version(cohort)
            value = format_version(version) if version else Unknown()
            expected = Expected((VERSION,), value, "kube_version", is_secret(cohort, "kube_version"))
        elif default and has_begun:
            expected = Expected((VERSION,), format_version(default), doubt=unseen_files(cohort))
        else:
            continue
        found.update(dict.fromkeys(cohort.hosts, expected))
    return found


def default_version(site: Site) -> Version | None:
    """What the pinned Kubespray installs: only the minor, unless the exact tag is known."""
    if not site.target.pin:
        return None
    of_tag = parse_version(site.default("kube_version")) if site.patch is not None else None
    return of_tag or site.release.kubernetes("default")[:2]
