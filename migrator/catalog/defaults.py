"""Kubespray's role defaults. `python -m migrator.maintenance` rebuilds the data."""

from functools import cache
from typing import Any

from msgspec import Struct

from migrator.catalog.release import Release, find_release, releases
from migrator.values import MISSING


class Defaults(Struct):
    """The file's `method` defines the tables."""

    values: dict[str, list[tuple[str, Any]]]
    computed: dict[str, list[str]]
    assembled: dict[str, list[tuple[str, Any]]]


def _tables(release: Release) -> Defaults:
    return release.generated("defaults.json", Defaults)


def default_of(name: str, release: Release, patch: int | None = None) -> Any:
    """The literal default of this tag, or else of the release's first. MISSING if there is none."""
    return _in_table(_tables(release).values, name, release, patch)


def assembled_default_of(name: str, release: Release, patch: int | None = None) -> Any:
    """A computed default that we can follow, such as `{{ kube_config_dir }}/ssl`. Otherwise MISSING."""
    return _in_table(_tables(release).assembled, name, release, patch)


def _in_table(table: dict[str, list[tuple[str, Any]]], name: str, release: Release, patch: int | None) -> Any:
    for span, value in table.get(name, ()):
        if release.is_in(span, patch or 0):
            return value
    return MISSING


def is_computed(name: str, release: Release, patch: int | None = None) -> bool:
    """Whether there is a default that only the play knows."""
    return any(release.is_in(span, patch or 0) for span in _tables(release).computed.get(name, ()))


def last_default_of(name: str, release: Release, patch: int | None = None) -> Any:
    """The same, except that a variable which has lost its default keeps its last: a removed switch stays off."""
    value = default_of(name, release, patch)
    if value is not MISSING or is_computed(name, release, patch) or release <= releases()[0]:
        return value
    return _last_default_in_catalog(name, release.previous.minor)


@cache
def _last_default_in_catalog(name: str, minor: int) -> Any:
    return last_default_of(name, find_release(f"2.{minor}"))


def names_with_default(release: Release, patch: int | None = None) -> set[str]:
    tables = _tables(release)
    names = {*tables.values, *tables.computed}
    return {
        name for name in names if default_of(name, release, patch) is not MISSING or is_computed(name, release, patch)
    }
