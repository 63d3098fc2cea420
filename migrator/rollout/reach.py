"""Where an edit arrives: the variables that get another value, on which hosts, and the parts that read them."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from msgspec import Struct, field

from migrator.catalog import history, kubernetes, other_names, readers
from migrator.catalog.defaults import default_of
from migrator.catalog.pass_through import pass_through
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE, is_in, is_kubespray_host
from migrator.catalog.readers import Part
from migrator.catalog.release import Release, releases
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import reached_from
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.expansion import is_known
from migrator.values import MISSING, same

VERSION = "kube_version"
_ON_NODES = {Part.KUBELET, Part.LABELS, Part.TAINTS, Part.JOINING}
_ON_ANY_HOST = {Part.RUNTIME, Part.NETWORK, Part.ETCD, Part.OTHER}
# The second is the older way to say that kubeadm runs etcd.
_ETCD_DEPLOYMENT, _ETCD_BY_KUBEADM = "etcd_deployment_type", "etcd_kubeadm_enabled"


class Change(Struct, frozen=True):
    """A variable that comes to another value on some hosts. A value is MISSING, or may have Unknown parts."""

    name: str
    pair: Pair
    old: Any
    new: Any
    parts: frozenset[Part]
    """Those that read it on these hosts."""


class Reach(Struct):
    """The changes of one inventory, under any of its wrappers."""

    site: Site
    changes: list[Change] = field(default_factory=list)

    def of(self, parts: Collection[Part]) -> list[Change]:
        return [change for change in self.changes if not change.parts.isdisjoint(parts)]


def hosts_of(changes: Iterable[Change]) -> list[str]:
    """In the order of the inventory's cohorts."""
    distinct = {id(change.pair): change.pair for change in changes}
    return list(dict.fromkeys(host for pair in distinct.values() for _, host in pair.hosts))


def dependents(estate: Estate, names: Iterable[str]) -> set[str]:
    """The names, and the variables of the inventory that refer to them at any depth."""
    found = set(names)
    while more := set(estate.referrers(found)) - found:
        found |= more
    return found


def reaches(before: Estate, after: Estate, edited: Collection[str]) -> list[Reach]:
    """Of the edited variables, and of those that Kubespray reads and that may change with them."""
    found = {site.target.sources.inventories: Reach(site) for site in after.without_repeats().members}
    candidates = dependents(before, edited) | dependents(after, edited)
    names = sorted(name for name in candidates if name in edited or any(is_read(name, site) for site in after.members))
    parts = {(site, name): parts_reading(name, site) for site in after.members for name in names}
    deciding = [_ETCD_DEPLOYMENT, _ETCD_BY_KUBEADM] if any(Part.ETCD_POD in item for item in parts.values()) else []
    for pair in pairs(before, after, [*names, *deciding]):
        site = pair.new.site
        for name in () if site.target.is_bystander else names:
            old, new = _in_force(name, pair.old), _in_force(name, pair.new)
            if (name in edited or is_read(name, site)) and _differs(name, old, new, pair, edited):
                reading = frozenset(part for part in parts[site, name] if _reads_on(part, name, pair.new))
                found[site.target.sources.inventories].changes.append(Change(name, pair, old, new, reading))
    return [reach for reach in found.values() if reach.changes]


def is_read(name: str, site: Site) -> bool:
    return name in site.target.checkout_reads or _reading_release(name, site) is not None


def is_read_by_peers(name: str, site: Site) -> bool:
    return readers.is_read_by_peers(name, site.release)


def parts_reading(name: str, site: Site) -> set[Part]:
    if name in site.target.checkout_reads:
        component = next(setting.component for setting in kubernetes.settings() if setting.variable == name)
        return {Part.KUBELET if component is kubernetes.KUBELET else Part.CONTROLLER}
    release = _reading_release(name, site)
    return readers.parts_reading(name, release, site.patch if site.target.pin else None) if release else set()


def _reading_release(name: str, site: Site) -> Release | None:
    """The site's, if it reads the name. Where the release is only assumed, the newest that does."""
    release = site.release
    if not site.target.pin:
        return next((item for item in reversed(releases()) if other_names.is_read(name, item)), None)
    is_lost = other_names.is_missed_by_tag(name, release, site.patch)
    is_lost = is_lost or bool(other_names.outranking_file(name, release, site.patch))
    return release if other_names.is_read(name, release) and not is_lost else None


def _in_force(name: str, cohort: Cohort) -> Any:
    """The expanded value, else the default, if every tag that may be in use has the same."""
    value = cohort.expanded(name)
    if value is not MISSING:
        return value
    first, *others = list(_possible_defaults(name, cohort.site)) or [MISSING]
    return first if all(same(first, other) for other in others) else MISSING


def _possible_defaults(name: str, site: Site) -> Iterator[Any]:
    for release in [site.release] if site.target.pin else history.readers(name):
        for patch in history.patches(release) if site.patch is None else [site.patch]:
            yield default_of(name, release, patch)


def _differs(name: str, old: Any, new: Any, pair: Pair, edited: Collection[str]) -> bool:
    if is_known(old) and is_known(new):
        return not same(old, new)
    sources = reached_from(pair.old, [name]) | reached_from(pair.new, [name])
    return any(not same(pair.old.value(source), pair.new.value(source)) for source in sources.intersection(edited))


def _reads_on(part: Part, name: str, cohort: Cohort) -> bool:
    if part is Part.ETCD_POD and not _kubeadm_may_run_etcd(cohort):
        return False
    if part in _ON_ANY_HOST or is_read_by_peers(name, cohort.site):
        return is_kubespray_host(cohort.groups)
    if part is Part.KUBELET:
        groups = [row.group for row in pass_through().programs["kubelet"].inputs if row.variable == name and row.group]
        return is_in(cohort.groups, groups[0] if groups else CLUSTER)
    return is_in(cohort.groups, CLUSTER if part in _ON_NODES else CONTROL_PLANE)


def _kubeadm_may_run_etcd(cohort: Cohort) -> bool:
    deployment, switch = cohort.expanded(_ETCD_DEPLOYMENT), cohort.expanded(_ETCD_BY_KUBEADM)
    return deployment == "kubeadm" or not is_known(deployment) or switch not in (MISSING, False)
