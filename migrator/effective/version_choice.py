"""Which version to go to, of those that a tag installs."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from migrator.catalog.downloads import KUBERNETES, Tag, downloads, tags_in
from migrator.catalog.release import Version, format_version, numbers_of, parse_version, releases
from migrator.effective.version_gaps import Kind, Walk


def default_kubernetes(tag: Tag) -> Version:
    return parse_version(tag.defaults.get(KUBERNETES)) or tag.release.kubernetes("default")


def spelt_for(tag: Tag, kubernetes: Version) -> str:
    """With the leading v if the tag wants one."""
    prefix = "v" if str(tag.defaults.get(KUBERNETES)).startswith("v") else ""
    return prefix + format_version(kubernetes)


def nearest(walk: Walk, name: str, current: Version) -> Any:
    """The newest patch of the first minor that works and is not lower, else the newest of all, else None."""
    listed = _listed(walk, name)
    not_lower = [version for version in listed if current and numbers_of(version) >= current]
    not_lower.sort(key=lambda version: numbers_of(version)[:2])
    return next((version for version in (*not_lower, *listed) if _works(walk, name, version)), None)


def risen_kubernetes(current: Version, walks: Sequence[Walk], is_kept: bool) -> Version:
    """What hosts on one version go to with their tag. With `is_kept`, they move only if the tag cannot install it."""
    ceiling = min(default_kubernetes(walk.tag) for walk in walks)
    if current >= ceiling or (is_kept and not any(refuses(walk, current) for walk in walks)):
        return current
    same_minor, next_minor = current[:2], min((current[0], current[1] + 1), ceiling[:2])
    for minor in (same_minor, next_minor) if is_kept else (next_minor,):
        for version in map(numbers_of, _listed(walks[0], KUBERNETES)):
            is_wanted = version[:2] == minor and current < version <= ceiling
            if is_wanted and all(_works(walk, KUBERNETES, spelt_for(walk.tag, version)) for walk in walks):
                return version
    if next_minor == same_minor:
        return current
    # The hosts are too far behind, or their own tables lack the minor. The check of versions says what to do.
    return next((version for version in _ever_listed(walks[0]) if version[:2] == next_minor), current)


def _listed(walk: Walk, name: str) -> list[Any]:
    """Newest first, as the tables spell them."""
    tag = walk.tag
    lookups = (lookup for lookup in tag.lookups.values() if name in (lookup.key, tag.copies.get(lookup.key)))
    tables = {table for lookup in lookups for table in lookup.tables}
    found = {version for table in tables for version, entry in (walk.entries(table) or {}).items() if entry}
    return sorted(filter(numbers_of, found), key=lambda version: (numbers_of(version), str(version)), reverse=True)


def _works(walk: Walk, name: str, version: Any) -> bool:
    """A checksum that the inventory gives is for the version that it has now, and so vouches for no other."""
    affected = walk.tag.lookups_following(name)
    given = {key: value for key, value in walk.given.items() if not (key in affected and key.endswith("_checksum"))}
    return name not in replace(walk, given=given | {name: version}).gaps(affected)


def refuses(walk: Walk, kubernetes: Version) -> bool:
    """Whether the release is at fault, and not a table of the inventory's own."""
    asked = replace(walk, given=walk.given | {KUBERNETES: spelt_for(walk.tag, kubernetes)})
    return any(gap.is_sure and gap.kind is not Kind.NOT_IN_OWN_TABLE for gap in asked.gaps().get(KUBERNETES, ()))


def _ever_listed(walk: Walk) -> Iterator[Version]:
    """The Kubernetes versions of the walk's tag, and then of the last tag of each release before it."""
    earlier = [tags_in(downloads(release), release)[-1] for release in releases() if release < walk.tag.release]
    for tag in (walk.tag, *reversed(earlier)):
        yield from map(numbers_of, _listed(Walk(tag, {}, walk.holds), KUBERNETES))
