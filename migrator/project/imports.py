"""Tell Kubespray's playbooks and roles from the repository's own, by the name under which a playbook asks for them."""

import os
from functools import cached_property

from migrator.catalog.rollout import COLLECTION, CONFIGURING_PLAYBOOKS, CONFIGURING_ROLES, OTHER_PLAYBOOKS, short_name
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, is_within
from migrator.project.checkout import is_upstreams
from migrator.project.gitmodules import declared_in
from migrator.regex import Regex
from migrator.values import is_template

PLAYBOOKS = (*CONFIGURING_PLAYBOOKS, *OTHER_PLAYBOOKS)
# A fork may be published in another namespace.
_IN_COLLECTION = Regex(r"\w+\.kubespray\.(?!ya?ml$)(\w+)(?:\.yml)?")


class Kubespray:
    def __init__(self, disk: Disk, top: str, trusts_names: bool = True) -> None:
        """`trusts_names` is whether a file can be Kubespray's by its path alone, as in a copy without the roles."""
        self._disk, self._top, self._trusts_names = disk, top, trusts_names

    @cached_property
    def _submodules(self) -> list[str]:
        return [item.place for item in declared_in(self._top, self._disk)]

    def _file(self, name: str, folder: str) -> str | None:
        path = os.path.realpath(os.path.join(folder, name))
        return path if self._disk.allows(path) and os.path.isfile(path) else None

    def playbook(self, name: str, folder: str) -> str | None:
        if found := _IN_COLLECTION.fullmatch(name):
            return found[1]
        stem, path = short_name(name), self._file(name, folder)
        if stem not in PLAYBOOKS:
            return None
        if path and is_upstreams(*os.path.split(path)):
            return stem
        if not self._is_named_so(name, folder):
            return None
        # Without a file: a submodule that is not initialised, a clone that a script makes, or a variable's folder.
        return stem if not path or (self._trusts_names and not self._is_wrapper(path)) else None

    def _is_named_so(self, name: str, folder: str) -> bool:
        path = os.path.realpath(os.path.join(folder, name))
        enters_submodule = any(is_within(path, place) and not is_within(folder, place) for place in self._submodules)
        return enters_submodule or "kubespray" in name.replace(folder, "").lower()

    def _is_wrapper(self, path: str) -> bool:
        """People call the folder of their own playbooks `kubespray` too."""
        from migrator.inventory.tracing import Trace

        return bool(
            Trace(self._disk, Kubespray(self._disk, self._top, trusts_names=False), self._top).follow(path).runs
        )

    def may_be_playbook(self, name: str) -> bool:
        return is_template(name) or short_name(name) in CONFIGURING_PLAYBOOKS

    def folder_of_plays(self, name: str, folder: str) -> str | None:
        if not (path := self._file(name, folder)):
            return None
        # From 2.22, those at the top only import their namesakes.
        is_forwarded = "import_playbook: playbooks/" in (self._disk.text(path) or "")
        return os.path.join(os.path.dirname(path), "playbooks") if is_forwarded else os.path.dirname(path)

    def has_role(self, name: str) -> bool:
        if not os.path.isabs(name):
            return name.startswith(f"{COLLECTION}.") or "kubespray/roles/" in name or self.configures_hosts(name)
        in_collection = COLLECTION.replace(".", os.sep) in name
        return in_collection or any(is_upstreams(*os.path.split(place)) for place in ancestors(name, self._top))

    def configures_hosts(self, role: str) -> bool:
        role = role.removeprefix(f"{COLLECTION}.").replace("kubernetes.", "kubernetes/")
        return any(role == name or role.endswith(f"roles/{name}") for name in CONFIGURING_ROLES)
