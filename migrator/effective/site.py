"""One cluster with its release: the type that every command works on."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct, field, structs

from migrator.catalog.defaults import default_of
from migrator.catalog.playbook import Kubespray
from migrator.catalog.release import Release, Version
from migrator.effective.target import Pin, Target
from migrator.errors import FileError
from migrator.git.handling import filtered
from migrator.git.repository import GitError
from migrator.inventory.cluster import Cluster
from migrator.inventory.layer import Layer, Protection
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Tree
from migrator.inventory.vault import is_vault
from migrator.paths import is_within


class Site(Struct, frozen=True, eq=False, dict=True):
    target: Target
    release: Release
    """The one that it is read for: the pinned or assumed one, or the one that an upgrade has reached."""
    cluster: Cluster
    risen_kubernetes: Mapping[str, Version] = field(default_factory=dict)
    """By host, the version that --bump has raised it to, or has asked a person to."""

    @classmethod
    def read(cls, target: Target, release: Release, tree: Tree, reader: Reader) -> "Site":
        return cls(target, release, Cluster(target.sources, Kubespray(release), tree, reader))

    def reread(self, tree: Tree, release: Release | None = None) -> "Site":
        """Read it again with other files, or for another release."""
        release = release or self.release
        cluster = Cluster(self.target.sources, Kubespray(release), tree, self.cluster.reader, self.cluster)
        return Site(self.target, release, cluster, self.risen_kubernetes)

    def under_other_wrappers(self) -> list["Site"]:
        """It again, for each further wrapper that gives its hosts other layers."""
        sources, cluster = self.target.sources, self.cluster
        found = []
        for number in sources.wrappers.distinct()[1:]:
            other = sources._replace(wrappers=structs.replace(sources.wrappers, chosen=number))
            read = Cluster(other, cluster.playbook, cluster.tree, cluster.reader, cluster)
            found.append(Site(self.target._replace(sources=other), self.release, read, self.risen_kubernetes))
        return found

    @property
    def is_repeat(self) -> bool:
        return self.target.sources.wrappers.chosen > 0

    @property
    def pin(self) -> Pin | None:
        """What names this release. None where it is assumed, or lies ahead."""
        pin = self.target.pin
        return pin if pin and pin.release == self.release else None

    @cached_property
    def patch(self) -> int | None:
        return self.target.patch_of(self.release)

    @property
    def is_bumped(self) -> bool:
        """Whether --bump has brought it to this release."""
        target = self.target
        return bool(target.bump and target.pin and self.release > target.pin.release and not target.is_bystander)

    @property
    def keeps_kubernetes(self) -> bool:
        return bool(self.target.bump and self.target.bump.keeps_kubernetes)

    def default(self, name: str) -> Any:
        """The literal role default, or MISSING."""
        return default_of(name, self.release, self.patch)

    @cached_property
    def filtered_files(self) -> set[str]:
        """Those that git may keep encrypted, as git-crypt does: all of them if it cannot tell."""
        cluster, disk = self.cluster, self.cluster.tree.disk
        paths = cluster.paths() | {layer.path for layer in cluster.dormant_layers}
        inside = [path for path in paths if is_within(path, disk.boundary)] if disk.boundary else paths
        try:
            return filtered(inside, cluster.tree.text, is_own=not disk.boundary) | disk.private(paths)
        except (GitError, FileError, OSError):
            return paths

    def is_secret(self, layer: Layer) -> bool:
        """Whether reports must do without the layer's values."""
        if layer.protection is Protection.GENERATED:
            return self._may_list_secrets
        return bool(layer.protection) or layer.path in self.filtered_files

    @cached_property
    def _may_list_secrets(self) -> bool:
        """A saved list holds in plain text what Ansible decrypted for it."""
        cluster = self.cluster
        if self.filtered_files or any(is_vault(cluster.tree.text(path) or "") for path in cluster.hosts.files):
            return True
        return any(layer.protection not in (None, Protection.GENERATED) for layer in cluster.layers())
