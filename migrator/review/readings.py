"""Read two sides for the releases that make them comparable."""

from migrator.effective.site import Site
from migrator.paths import is_within
from migrator.review.result import Reading
from migrator.review.sides import Side


def reading_of(site: Site, name: str | None = None) -> Reading:
    pin, cluster = site.target.pin, site.cluster
    hosts = len(cluster.graph.hosts) - len(cluster.assumed)
    release, origin = (pin.version, pin.origin) if pin else (str(site.release), None)
    return Reading(name or site.target.name, release, origin, hosts)


def with_release_of(side: Side, site: Site, other: Site) -> Site:
    """Where only one side names its release, to assume the latest for the other would show a move that nobody made."""
    pin, theirs = site.target.pin, other.target.pin
    if not (pin or theirs) and other.release < site.release:  # old names of groups rule the latest out
        with side.entered():
            return Site.read(site.target, other.release, site.cluster.tree, site.cluster.reader)
    if not theirs:
        return site
    lacks_only_patch = pin and pin.release == theirs.release and pin.patch is None and theirs.patch is not None
    if pin and not lacks_only_patch:
        return site
    target = site.target._replace(pin=(pin or theirs)._replace(patch=theirs.patch))
    with side.entered():
        return Site.read(target, other.release, site.cluster.tree, site.cluster.reader)


def with_checkout_of(side: Side, site: Site, other: Site) -> Site:
    """A checkout that git does not keep has no history that we could follow, so it counts for both sides."""
    checkout, target = other.target.checkout, site.target
    if not checkout or target.checkout or site.release != other.release:
        return site
    playbooks = other.target.sources.playbook_folder
    sources = target.sources
    if playbooks and is_within(playbooks, checkout) and not sources.playbook_folder:
        sources = sources._replace(playbook_folder=playbooks)
    target = target._replace(checkout=checkout, checkout_reads=other.target.checkout_reads, sources=sources)
    with side.entered():
        return Site.read(target, site.release, site.cluster.tree, site.cluster.reader)


def release_notes(before: Site, after: Site, names: tuple[str, str]) -> list[str]:
    """For the sites as they were first read. `names` are those of the two sides."""
    old, new = before.target.pin, after.target.pin
    if old and new:
        return []
    if pin := old or new:
        lacking, having = names if new else reversed(names)
        return [f"Nothing names a Kubespray release {lacking}, so it was taken to be {pin.version}, as {having}."]
    release = min(before.release, after.release)
    return [f"Nothing names the Kubespray release, so the defaults are those of {release}. Give --release."]
