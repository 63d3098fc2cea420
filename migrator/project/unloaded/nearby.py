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
from migrator.regex import Regex

_SUFFIXES = (".yml", ".yaml", ".json")
_LEVELS_BELOW = 2
_LARGEST = 256 << 10
# Words in the name of a file or folder that is not in use, or is for another tool.
_NOT_IN_USE = {
    *("archive", "archived", "attic", "backup", "backups", "bak", "bkp", "copy", "deprecated", "disabled", "obsolete"),
    *("old", "orig", "original", "unused", "dist", "example", "examples", "sample", "samples", "skeleton"),
    *("template", "tmpl", "dump", "generated", "output", "rendered", "tmp", "tfvars"),
}
# A file may be named for what it sets up, as helm.yml, but a folder with such a word holds other things.
_FOLDERS_NOT_IN_USE = _NOT_IN_USE | {
    *("artifacts", "cache", "chart", "charts", "credentials", "defaults", "doc", "docs", "facts", "fixtures", "helm"),
    *("manifests", "molecule", "out", "roles", "templates", "tests", "values"),
}
# In a folder that is a role, a chart, another inventory, or somebody else's.
_SIGNS_OF_ANOTHER_THING = {*VARS_FOLDERS, "tasks", "meta", "Chart.yaml", "pyvenv.cfg", "MANIFEST.json", ".git"}
_ABOUT_VARIABLES = {"vars", "variables", "extra", "extravars", "override", "overrides", "kubespray"}
_FOLDERS_OF_VARIABLES = _ABOUT_VARIABLES | {
    *("ansible", "conf", "config", "configs", "settings", "env", "envs", "environment", "environments"),
}
_KEYS_OF_OTHER_DOCUMENTS = {
    "apiVersion",
    "_meta",
    "plugin",
    "inventory_hostname",
    "group_names",
    "ansible_facts",
    "all",
    *CLUSTER_GROUPS,
}
_SAYS_GENERATED = Regex(
    r"\A(?:(?:#.*|---|[ \t\r]*)\n){0,4}#.*(?:generated (?:by|from|file)|do not edit|ansible managed)", re.IGNORECASE
)
_SNAKE_CASE_KEY = Regex(r"""(?:^\ufeff? {0,8}|[{,]\s*)["']?([a-z][a-z\d]*_\w+)["']?[ \t]*:""", re.MULTILINE)
# Kubespray reads these, and so does many another tool.
_EVERYDAY_NAMES = {
    *("cluster_name", "http_proxy", "https_proxy", "no_proxy", "dns_domain", "bin_dir", "docker_version"),
    *("cloud_provider", "ntp_servers", "ntp_enabled", "ntp_timezone", "node_labels", "node_taints", "helm_version"),
}
# No other tool reads these, so one is enough among any number of the team's own.
_UNMISTAKABLE = Regex(r"kube(?:let|adm|rnetes)?_(?!version$)")


def is_kubesprays(name: object) -> bool:
    if not isinstance(name, str) or "_" not in name or name.startswith("ansible_"):
        return False
    return name in history.known_names() or any(name == setting.variable for setting in kubernetes.settings())


def words_of(name: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", name.lower())


def real_path(disk: Disk, path: str) -> str:
    """A broken link stands for itself."""
    place = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    return place if disk.gap(place) else os.path.realpath(place)


class Nearby:
    """Each folder is looked through once, however many inventories lie below it."""

    def __init__(self, disk: Disk, reader: Reader) -> None:
        self._disk, self._reader = disk, reader
        self._above = cache(lambda folder: list(self._files(folder, _LEVELS_BELOW, any_folder=False)))
        self._names_in = cache(self._read_names)

    def around(self, folder: str, top: str, loaded: Collection[str]) -> list[str]:
        """Above the inventory, only folders that are named for variables are entered."""
        files = list(self._files(folder, _LEVELS_BELOW, any_folder=True))
        files += [path for place in ancestors(os.path.dirname(folder), top) for path in self._above(place)]
        others = (path for path in dict.fromkeys(files) if path not in loaded)
        return [path for path in others if _is_for_kubespray(path, self._names_in(path), folder)]

    def _files(self, folder: str, depth: int, any_folder: bool) -> Iterator[str]:
        for name, entry in sorted(self._entries(folder).items()):
            if name.startswith(".") or name in VARS_FOLDERS or not (entry.is_folder or name.endswith(_SUFFIXES)):
                continue
            words = words_of(name)
            if entry.is_folder and not (depth and (any_folder or _FOLDERS_OF_VARIABLES.intersection(words))):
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

    def _read_names(self, path: str) -> list[str]:
        """Of its variables, but for Ansible's own. A file that is plainly something else has none."""
        try:
            text = self._disk.text(path) or ""
            if len(text) > _LARGEST or _SAYS_GENERATED.match(text[:500]):
                return []
            if not any(map(is_kubesprays, _SNAKE_CASE_KEY.findall(text))):  # spares the parsing of most
                return []
            values = self._reader.variables(path, text).values
        except FileError:
            return []
        if not _KEYS_OF_OTHER_DOCUMENTS.isdisjoint(values):
            return []
        return [name for name in map(str, values) if not name.startswith("ansible_")]


def _is_for_kubespray(path: str, names: Collection[str], inventory_folder: str) -> bool:
    """The less its name and place say, the more its variables must."""
    known = set(filter(is_kubesprays, names))
    if not known:
        return False
    telling = known - _EVERYDAY_NAMES
    if len(telling) >= 3 or any(map(_UNMISTAKABLE.match, telling)):
        return True
    folder, name = os.path.split(path)
    words = words_of(name)
    if "values" in words:  # most likely a chart's
        return False
    is_named_for_variables = not _ABOUT_VARIABLES.isdisjoint(words)
    if telling:
        return is_named_for_variables or len(known) * 3 >= len(names)
    return len(known) == len(names) and (is_named_for_variables or folder == inventory_folder)
