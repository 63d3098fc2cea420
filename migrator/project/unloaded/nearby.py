"""The files around an inventory that look like extra variables for Kubespray, by their place, name and content."""

import os
import re
from collections.abc import Collection, Iterator
from functools import cache

from migrator.catalog import history, kubernetes
from migrator.catalog.playbook import CLUSTER_GROUPS
from migrator.errors import FileError
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Disk, Entry
from migrator.paths import ancestors
from migrator.project.checkout import is_checkout, is_upstreams
from migrator.project.discovery import VARS_FOLDERS

_SUFFIXES = (".yml", ".yaml", ".json")
_LEVELS_BELOW = 2
_LARGEST = 256 << 10
# Words in the name of a file or folder that is not in use, or is for another tool.
_NOT_IN_USE = {
    *("archive", "archived", "attic", "backup", "backups", "bak", "bkp", "copy", "deprecated", "disabled", "obsolete"),
    *("old", "orig", "original", "unused", "dist", "example", "examples", "sample", "samples", "skeleton"),
    *("template", "tmpl", "dump", "generated", "output", "rendered", "tmp", "values", "tfvars"),
}
# A file may be named for what it sets up, as helm.yml, but a folder with such a word holds other things.
_FOLDERS_NOT_IN_USE = _NOT_IN_USE | {
    *("artifacts", "cache", "chart", "charts", "credentials", "defaults", "doc", "docs", "facts", "fixtures", "helm"),
    *("manifests", "molecule", "out", "roles", "templates", "tests"),
}
# In a folder that is a role, a chart, another inventory, or somebody else's.
_SIGNS_OF_ANOTHER_THING = {*VARS_FOLDERS, "tasks", "meta", "Chart.yaml", "pyvenv.cfg", "MANIFEST.json", ".git"}
_ABOUT_VARIABLES = {"vars", "variables", "extra", "extravars", "override", "overrides", "kubespray"}
_KEYS_OF_OTHER_DOCUMENTS = {
    "apiVersion",
    "_meta",
    "inventory_hostname",
    "group_names",
    "ansible_facts",
    "all",
    *CLUSTER_GROUPS,
}
_SAYS_GENERATED = re.compile(
    r"\A(?:(?:#.*|---|[ \t\r]*)\n){0,4}#.*(?:generated (?:by|from|file)|do not edit|ansible managed)", re.IGNORECASE
)
_SNAKE_CASE_KEY = re.compile(r"""(?:^\ufeff?|[{,]\s*)["']?([a-z][a-z\d]*_\w+)["']?[ \t]*:""", re.MULTILINE)
# Kubespray reads these, and so does many another tool.
_EVERYDAY_NAMES = {
    *("cluster_name", "http_proxy", "https_proxy", "no_proxy", "dns_domain", "bin_dir", "docker_version"),
    *("cloud_provider", "ntp_servers", "ntp_enabled", "ntp_timezone", "node_labels", "node_taints", "helm_version"),
}


def is_kubesprays(name: object) -> bool:
    if not isinstance(name, str) or "_" not in name or name.startswith("ansible_"):
        return False
    return name in history.known_names() or any(name == setting.variable for setting in kubernetes.settings())


def words_of(name: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", name.lower())


class Nearby:
    """Each folder is looked through once, however many inventories lie below it."""

    def __init__(self, disk: Disk, reader: Reader) -> None:
        self._disk, self._reader = disk, reader
        self._above = cache(lambda folder: list(self._files(folder, _LEVELS_BELOW, any_folder=False)))
        self.is_for_kubespray = cache(self._is_for_kubespray)

    def around(self, folder: str, top: str, loaded: Collection[str]) -> list[str]:
        """Above the inventory, only folders that are named for variables are entered."""
        files = list(self._files(folder, _LEVELS_BELOW, any_folder=True))
        files += [path for place in ancestors(os.path.dirname(folder), top) for path in self._above(place)]
        return [path for path in dict.fromkeys(files) if path not in loaded and self.is_for_kubespray(path)]

    def _files(self, folder: str, depth: int, any_folder: bool) -> Iterator[str]:
        for name, entry in sorted(self._entries(folder).items()):
            if name.startswith(".") or name in VARS_FOLDERS or not (entry.is_folder or name.endswith(_SUFFIXES)):
                continue
            words = words_of(name)
            if entry.is_folder and not (depth and (any_folder or _ABOUT_VARIABLES.intersection(words))):
                continue
            passed_over = _FOLDERS_NOT_IN_USE if entry.is_folder else _NOT_IN_USE
            if passed_over.intersection(words) or (is_checkout(folder) and is_upstreams(folder, name)):
                continue
            if not entry.is_folder:
                yield entry.path
            elif _SIGNS_OF_ANOTHER_THING.isdisjoint(self._entries(entry.path)) and not is_checkout(entry.path):
                yield from self._files(entry.path, depth - 1, any_folder=True)

    def _entries(self, folder: str) -> dict[str, Entry]:
        try:
            return self._disk.entries(folder)
        except FileError:
            return {}

    def _is_for_kubespray(self, path: str) -> bool:
        try:
            text = self._disk.text(path) or ""
            if len(text) > _LARGEST or _SAYS_GENERATED.match(text[:500]):
                return False
            if not any(map(is_kubesprays, _SNAKE_CASE_KEY.findall(text))):  # spares the parsing of most
                return False
            values = self._reader.variables(path, text).values
        except FileError:
            return False
        if not _KEYS_OF_OTHER_DOCUMENTS.isdisjoint(values):
            return False
        names = [name for name in values if not str(name).startswith("ansible_")]
        known = set(filter(is_kubesprays, names))
        if _ABOUT_VARIABLES.intersection(words_of(os.path.basename(path))) and known and len(known) == len(names):
            return True
        telling = known - _EVERYDAY_NAMES
        return len(telling) >= 3 or (bool(telling) and len(known) * 3 >= len(names))
