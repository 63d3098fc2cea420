"""Kubespray's defaults on the two sides of a comparison."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from migrator.catalog.defaults import assembled_default_of, default_of, is_computed, names_with_default
from migrator.catalog.release import Release, releases
from migrator.checks.relevance import is_switched_off
from migrator.effective.estate import Estate
from migrator.effective.meaning.expansion import role_default
from migrator.effective.site import Site
from migrator.plan.findings import quoted
from migrator.reports.text import count, some
from migrator.values import MISSING, Frozen, same

UNKNOWN_RELEASE = "Other releases of Kubespray have another default, and nothing names yours: give --release."


def written_default(name: str, site: Site) -> Any:
    """A literal or a template, a Term for a default that we do not know, or MISSING."""
    return _in_release(name, site.release, site.patch)


def _in_release(name: str, release: Release, patch: int | None = None) -> Any:
    if not is_computed(name, release, patch):
        return default_of(name, release, patch)
    assembled = assembled_default_of(name, release, patch)
    return role_default(name) if assembled is MISSING else assembled


def is_guess(name: str, site: Site) -> bool:
    """Whether the default depends on the release, and nothing names that."""
    return site.target.pin is None and _varies(name)


@cache
def _varies(name: str) -> bool:
    return len({Frozen(_in_release(name, release)) for release in releases()} - {Frozen(MISSING)}) > 1


def has_moved(before: Site, after: Site) -> bool:
    return (before.release, before.patch or 0) != (after.release, after.patch or 0)


def changed_defaults(before: Site, after: Site) -> set[str]:
    """Those that come or go too."""
    if not has_moved(before, after):
        return set()
    names = names_with_default(before.release, before.patch) | names_with_default(after.release, after.patch)
    return {name for name in names if not same(_state(name, before), _state(name, after))}


def _state(name: str, site: Site) -> tuple[bool, Any]:
    return is_computed(name, site.release, site.patch), site.default(name)


def default_notes(before: Estate, after: Estate, differing: Collection[str]) -> Iterator[str]:
    """What the differences leave out of an assumed release, a moved pin, or another version of Kubernetes."""
    old, new = before.sites[0], after.sites[0]
    spelt_out = (before.names ^ after.names).difference(differing)
    if guessed := sorted(name for name in spelt_out if is_guess(name, new) and new.default(name) is not MISSING):
        yield f"Taken for a spelt-out default, though other releases have another: {some(map(quoted, guessed))}."
    if not has_moved(old, new):
        if "kube_version" in differing and is_computed("etcd_version", new.release, new.patch):
            yield "Kubespray picks some versions by `kube_version`, such as `etcd_version`. Those are not compared."
        return
    yield (
        "The releases differ. Defaults that Kubespray computes during the play, such as `etcd_version`, are not"
        " compared, and may differ too."
    )
    had, has = (names_with_default(site.release, site.patch) for site in (old, new))
    for names, site, lacking in ((has - had, new, old), (had - has, old, new)):
        literal = [name for name in sorted(names - before.names - after.names) if site.default(name) is not MISSING]
        if literal:
            literal.sort(key=lambda name: is_switched_off(after, name, site.release))
            yield (
                f"Not listed: {count(len(literal), 'default')} that {_tag(site)} has and {_tag(lacking)} lacks"
                f" ({some(map(quoted, literal))})."
            )


def _tag(site: Site) -> str:
    return str(site.release) if site.patch is None else f"{site.release}.{site.patch}"


def why_incidental(name: str, before: Estate, after: Estate) -> str:
    """Why a default that changes does nothing to the cluster. Empty if it may."""
    old, new = (estate.sites[0].default(name) for estate in (before, after))
    if old == f"v{new}" or new == f"v{old}":
        return "Only the spelling of the version differs."
    if name.endswith("_supported_versions"):
        return "It is a table from which Kubespray picks a version."
    if all(is_switched_off(estate, name, estate.sites[0].release) for estate in (before, after)):
        return "It belongs to a component that is switched off."
    return ""
