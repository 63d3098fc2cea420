"""Where an edit arrives: the variables that get another value, on which hosts, and the parts that read them."""

from collections.abc import Collection, Iterable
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
from migrator.effective.conditions import is_for_unused_component
from migrator.effective.disclosure import reached_from
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.expansion import is_known
from migrator.values import MISSING, same

VERSION = "kube_version"
PROXIES = ("http_proxy", "https_proxy")
_ON_NODES = {Part.LABELS, Part.TAINTS, Part.JOINING}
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


def hosts_of(changes: Iterable[Change]) -> list[str]:
    """In the order of the inventory's cohorts."""
    distinct = {id(change.pair): change.pair for change in changes}
    return list(dict.fromkeys(host for pair in distinct.values() for _, host in pair.hosts))


def reaches(before: Estate, after: Estate, edited: Collection[str]) -> list[Reach]:
    """Of the edited variables, and of those that Kubespray reads and that may change with them."""
    found = {site: Reach(site) for site in after.without_repeats().members}
    by_inventory = {site.target.sources.inventories: reach for site, reach in found.items()}
    candidates = sorted(before.with_referrers(edited) | after.with_referrers(edited))
    variables = {
        site: [_variable(name, site, after) for name in candidates if name in edited or is_read(name, site)]
        for site in after.members
    }
    names = {variable.name for listed in variables.values() for variable in listed}
    if any(Part.ETCD_POD in variable.parts for listed in variables.values() for variable in listed):
        names |= {_ETCD_DEPLOYMENT, _ETCD_BY_KUBEADM}
    if not names.isdisjoint(PROXIES):  # what the loss of one does depends on the other
        names.update(PROXIES)
    for pair in pairs(before, after, names):
        site = pair.new.site
        for variable in variables.get(site, ()):
            old, new = variable.in_force(pair.old), variable.in_force(pair.new)
            if _differs(variable.name, old, new, pair, edited):
                change = Change(variable.name, pair, old, new, variable.parts_on(pair.new))
                reach = by_inventory[site.target.sources.inventories] if site.is_repeat else found[site]
                reach.changes.append(change)
    return [reach for reach in found.values() if reach.changes]


class _Variable(Struct, frozen=True):
    """What holds for a name on every host of a site."""

    name: str
    default: Any
    parts: dict[Part, str]
    """Each with the group on whose hosts it reads the name. Empty for any host of Kubespray's."""

    def in_force(self, cohort: Cohort) -> Any:
        value = cohort.expanded(self.name)
        return self.default if value is MISSING else value

    def parts_on(self, cohort: Cohort) -> frozenset[Part]:
        groups = cohort.groups
        if not is_kubespray_host(groups):
            return frozenset()
        parts = {part for part, group in self.parts.items() if not group or is_in(groups, group)}
        if Part.ETCD_POD in parts and not _kubeadm_may_run_etcd(cohort):
            parts.remove(Part.ETCD_POD)
        return frozenset(parts)


def _variable(name: str, site: Site, estate: Estate) -> _Variable:
    parts = parts_reading(name, site)
    if parts - {Part.OTHER} == {Part.NETWORK} and is_for_unused_component(estate, name):
        parts = set()
    return _Variable(name, _default(name, site), {part: _group_reading(part, name, site) for part in parts})


def is_read(name: str, site: Site) -> bool:
    return name in site.target.checkout_reads or _reading_release(name, site) is not None


def is_read_by_peers(name: str, site: Site) -> bool:
    return readers.is_read_by_peers(name, site.release)


def parts_reading(name: str, site: Site) -> set[Part]:
    if name in site.target.checkout_reads:
        component = next(setting.component for setting in kubernetes.settings() if setting.variable == name)
        return {Part.KUBELET if component is kubernetes.KUBELET else Part.CONTROLLER}
    release = _reading_release(name, site)
    if release is None:
        return set()
    if site.target.pin:
        return readers.parts_reading(name, release, site.patch)
    # Older releases leave out restarts that the newest does, and one too many does no harm.
    ever = {part for item in releases() for part in readers.parts_reading(name, item, None)}
    return readers.parts_reading(name, release, None) | (ever & {Part.API_SERVER_FILE, Part.SCHEDULER_FILE})


def _reading_release(name: str, site: Site) -> Release | None:
    """The site's, if it reads the name. Where the release is only assumed, the newest that does."""
    release = site.release
    if not site.target.pin:
        return next((item for item in reversed(releases()) if other_names.is_read(name, item)), None)
    is_lost = other_names.is_missed_by_tag(name, release, site.patch)
    is_lost = is_lost or bool(other_names.outranking_file(name, release, site.patch))
    return release if other_names.is_read(name, release) and not is_lost else None


def _default(name: str, site: Site) -> Any:
    """MISSING unless every tag that may be in use has the same."""
    defaults = [
        default_of(name, release, patch)
        for release in ([site.release] if site.target.pin else history.readers(name))
        for patch in (history.patches(release) if site.patch is None else [site.patch])
    ]
    return defaults[0] if defaults and all(same(defaults[0], other) for other in defaults) else MISSING


def _differs(name: str, old: Any, new: Any, pair: Pair, edited: Collection[str]) -> bool:
    if is_known(old) and is_known(new):
        return not same(old, new)
    sources = reached_from(pair.old, [name]) | reached_from(pair.new, [name])
    return any(not same(pair.old.value(source), pair.new.value(source)) for source in sources.intersection(edited))


def _group_reading(part: Part, name: str, site: Site) -> str:
    if part in _ON_ANY_HOST or is_read_by_peers(name, site):
        return ""
    if part is Part.KUBELET:
        inputs = pass_through().programs[part.value].inputs
        return next((row.group for row in inputs if row.variable == name and row.group), CLUSTER)
    return CLUSTER if part in _ON_NODES else CONTROL_PLANE


def _kubeadm_may_run_etcd(cohort: Cohort) -> bool:
    deployment, switch = cohort.expanded(_ETCD_DEPLOYMENT), cohort.expanded(_ETCD_BY_KUBEADM)
    return deployment == "kubeadm" or not is_known(deployment) or switch not in (MISSING, False)
