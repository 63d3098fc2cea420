"""The tables that each tag looks a version up in. `python -m migrator.maintenance` rebuilds the data."""

from functools import cache, cached_property, partial
from typing import Any, TypeVar

from msgspec import Struct

from migrator.catalog.release import Release

KUBERNETES, KUBERNETES_MINOR, MINIMUM = "kube_version", "kube_major_version", "kube_version_min_required"
ANY_ARCHITECTURE = "no_arch"

# When the play needs the entries that `downloads` can do without.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubespray_defaults/defaults/main/download.yml
READ_WHEN = {
    "containerd_archive_checksum": "not containerd_static_binary",
    "containerd_static_archive_checksum": "containerd_static_binary",
    "etcd_binary_checksum": "etcd_deployment_type == 'host'",
    "scheduler_plugins_version": "false",  # Its role is skipped for the Kubernetes versions that the table lacks.
    "yq_binary_checksum": "false",  # Without an entry, the download is not verified.
    # https://github.com/kubernetes-sigs/kubespray/tree/v2.31.0/roles/container-engine/docker/vars
    "docker_versioned_pkg[docker_version]": "uses_docker",
    "docker_cli_versioned_pkg[docker_cli_version]": "uses_docker",
    "containerd_versioned_pkg[docker_containerd_version]": "uses_docker",
    "containerd_versioned_pkg[containerd_version]": "uses_docker or uses_containerd",
}
# When its assertions on a version run. One that is not listed always does.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/validate_inventory/tasks/main.yml
# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/preinstall/tasks/main.yml
ASSERTED_WHEN = {
    MINIMUM: "not ignore_assert_errors",
    "calico_version": "uses_calico and not ignore_assert_errors",
}

Value = TypeVar("Value")
Listings = dict[str, dict[str, list[tuple[str, list[Any]]]]]


class Lookup(Struct):
    tables: list[str]
    key: str
    always: bool


class Downloads(Struct, eq=False):
    """The file's `method` defines each part."""

    releases: dict[str, list[int]]
    lookups: dict[str, list[tuple[str, Lookup]]]
    copies: dict[str, list[tuple[str, str]]]
    defaults: dict[str, list[tuple[str, Any]]]
    choices: dict[str, list[tuple[str, dict[str, Any]]]]
    role_vars: dict[str, list[tuple[str, bool]]]
    asserted: dict[str, list[tuple[str, bool]]]
    checksums: Listings
    placeholders: Listings
    packages: Listings


def downloads(release: Release) -> Downloads:
    return release.generated("versions.json", Downloads)


class Tag:
    """What the data says of one tag."""

    def __init__(self, data: Downloads, release: Release, patch: int) -> None:
        self._data, self.release, self.patch = data, release, patch
        self._is_in = cache(partial(release.is_in, patch=patch))  # hundreds of rows share a few spans
        self.lookups = self._here(data.lookups)
        self.copies = self._here(data.copies)
        self.defaults = self._here(data.defaults)
        self.choices = self._here(data.choices)
        self.role_vars = set(self._here(data.role_vars))
        self.asserted = set(self._here(data.asserted))
        self._entries: dict[tuple[str, str], dict[Any, Any]] = {}

    def __str__(self) -> str:
        return f"{self.release}.{self.patch}"

    def _here(self, rows_by_name: dict[str, list[tuple[str, Value]]]) -> dict[str, Value]:
        return {name: value for name, rows in rows_by_name.items() for span, value in rows if self._is_in(span)}

    @cached_property
    def names(self) -> frozenset[str]:
        """Every variable that has a part in a lookup."""
        parts = (name for lookup in self.lookups.values() for name in (lookup.key, *lookup.tables))
        return frozenset({*self.lookups, *parts, *self.copies.values(), KUBERNETES, MINIMUM})

    def lookups_following(self, variable: str) -> dict[str, Lookup]:
        """Those whose key is the variable, or is made from it."""
        sources = {name: lookup.key for name, lookup in self.lookups.items()}
        sources |= {**self.copies, KUBERNETES_MINOR: KUBERNETES}
        keys = {variable}
        while more := {name for name, source in sources.items() if source in keys} - keys:
            keys |= more
        return {name: lookup for name, lookup in self.lookups.items() if lookup.key in keys}

    def is_of_packages(self, table: str) -> bool:
        return table in self._data.packages

    def entries(self, table: str, architecture: str) -> dict[Any, Any]:
        """By version, what the table chooses for it, or whether the entry is more than a placeholder."""
        if table in self.choices:
            return self.choices[table]
        if (table, architecture) not in self._entries:
            data = self._data
            self._entries[table, architecture] = {
                version: is_real
                for listings, is_real in ((data.placeholders, False), (data.checksums, True), (data.packages, True))
                for version in self._listed(listings.get(table, {}), architecture)
            }
        return self._entries[table, architecture]

    def _listed(self, rows_by_span: dict[str, list[tuple[str, list[Any]]]], architecture: str) -> list[Any]:
        rows = (row for span, rows in rows_by_span.items() if self._is_in(span) for row in rows)
        wanted = {architecture, ANY_ARCHITECTURE}
        return [version for names, versions in rows if wanted.intersection(names.split()) for version in versions]


@cache
def tags_in(data: Downloads, release: Release) -> list[Tag]:
    """Oldest first."""
    return [Tag(data, release, patch) for patch in data.releases[str(release)]]
