"""What else is in an inventory's repository that a rename could break: playbooks, roles, templates and links."""

import enum
import os
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

import yaml
from msgspec import Struct, field

from migrator.effective.site import Site
from migrator.errors import FileError
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, folder_of, is_within, repository_of
from migrator.project.checkout import is_upstreams
from migrator.project.discovery import VARS_FOLDERS
from migrator.project.playbooks import has_playbook, is_playbook
from migrator.regex import Regex
from migrator.syntax.outline import scalars

_PASSED_OVER = {".git", "node_modules", "__pycache__", "site-packages", "kubernetes_sigs"}
# In a virtual environment, and in a collection that was installed.
_SIGNS_OF_OTHERS_CODE = {"pyvenv.cfg", "MANIFEST.json"}
_ROLE_PARTS = {"tasks", "handlers", "defaults", "vars", "meta"}
_ROLE_ENTRIES = {"main.yml", "main.yaml", "main"}
# As in roles/kubernetes/node.
_LEVELS_BELOW_ROLES = 2
_SIGNS_OF_ANSIBLE = {"ansible.cfg", "playbooks", "roles"}
_YAML_SUFFIXES = (".yml", ".yaml")
_TEMPLATE_SUFFIXES = (".j2", ".jinja", ".jinja2", ".tpl")
_FILE_NAME = Regex(r"[\w.-]+\.\w+")
_LOADS_FILE = Regex(r"template|include|import|vars_files")
# Outside git, the current folder counts only this far above the inventory, as for inventory/prod.
_LEVELS_OUTSIDE_GIT = 2
# The project that holds one of these counts from any folder.
_INVENTORY_FOLDERS = ("inventory", "inventories")


class _Holds(enum.Enum):
    """What the files below a folder are."""

    ANYTHING = enum.auto()
    YAML = enum.auto()
    TEMPLATES = enum.auto()
    NO_CODE = enum.auto()


class CodeFile(Struct, frozen=True):
    path: str
    text: str
    is_template: bool
    """Otherwise it is YAML."""


class Survey(Struct):
    code: list[CodeFile] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    """The real path that each leads to."""
    playbook_group_vars: list[str] = field(default_factory=list)
    """Folders of variables beside playbooks."""
    other_files: dict[str, list[str]] = field(default_factory=dict)
    """By name. One is code too if something loads it."""


def surroundings_of(site: Site) -> Survey:
    disk = site.cluster.tree.disk
    return _survey(disk, search_top(disk, folder_of(site.target.path), site.target.root))


def search_top(disk: Disk, folder: str, root: str) -> str:
    """The folder below which the files around an inventory are searched."""
    if repository := disk.boundary or repository_of(folder):
        return repository
    near = list(ancestors(folder))[: _LEVELS_OUTSIDE_GIT + 1]
    top = root if root in near else folder
    for inner, outer in pairwise(near):
        if os.path.basename(inner) in _INVENTORY_FOLDERS and is_within(top, inner):
            with suppress(FileError):
                return outer if is_ansible_project(disk, outer) else top
    return top


def files_named_in(text: str) -> set[str]:
    return set(_FILE_NAME.findall(text))


def as_code(disk: Disk, path: str) -> CodeFile:
    return CodeFile(path, disk.text_or_empty(path), is_template=not path.endswith(_YAML_SUFFIXES))


@lru_cache(maxsize=2)
def _survey(disk: Disk, top: str) -> Survey:
    found = Survey()
    pending = [(top, _Holds.ANYTHING)]
    while pending:
        folder, holds = pending.pop()
        try:
            entries = disk.entries(folder)
        except FileError:
            continue
        for name, entry in sorted(entries.items()) if _SIGNS_OF_OTHERS_CODE.isdisjoint(entries) else ():
            if entry.is_link:
                found.links[os.path.join(folder, name)] = entry.path
            elif name in _PASSED_OVER or is_upstreams(folder, name):
                continue
            elif entry.is_folder:
                inside = _what_it_holds(disk, entry.path, holds)
                pending.append((entry.path, inside))
                if name == "group_vars" and inside is _Holds.YAML:
                    found.playbook_group_vars.append(entry.path)
            elif holds is not _Holds.NO_CODE and not name.startswith("."):
                _add_file(found, disk, entry.path, holds)
    for file in found.code:  # it grows on the way
        for name in sorted(_loaded_by(file)):
            found.code += [as_code(disk, path) for path in found.other_files.pop(name, ())]
    return found


def _what_it_holds(disk: Disk, path: str, around: _Holds) -> _Holds:
    folder, name = os.path.split(path)
    if name.startswith(".") or around is _Holds.NO_CODE:
        return _Holds.NO_CODE
    if name in VARS_FOLDERS:
        return _Holds.YAML if has_playbook(disk, folder) else _Holds.NO_CODE
    if name == "templates" and (_is_role(disk, folder) or has_playbook(disk, folder)):
        return _Holds.TEMPLATES
    if name in _ROLE_PARTS and (_is_role(disk, folder) or is_ansible_project(disk, folder)):
        return _Holds.YAML
    return around


def _is_role(disk: Disk, folder: str) -> bool:
    """Other tools have folders called `tasks` or `defaults` too."""
    parents = folder.split(os.sep)[-_LEVELS_BELOW_ROLES - 1 : -1]
    if "roles" in parents:
        return True
    tasks = disk.entries(folder).get("tasks")
    if not tasks or not tasks.is_folder:
        return False
    try:
        return not _ROLE_ENTRIES.isdisjoint(disk.entries(tasks.path)) or has_playbook(disk, tasks.path)
    except FileError:
        return False


def is_ansible_project(disk: Disk, folder: str) -> bool:
    """Its plays may load the files of its `tasks` and `vars` by names that only the play knows."""
    return not _SIGNS_OF_ANSIBLE.isdisjoint(disk.entries(folder)) or has_playbook(disk, folder)


def _add_file(found: Survey, disk: Disk, path: str, holds: _Holds) -> None:
    name = os.path.basename(path)
    is_yaml = name.endswith(_YAML_SUFFIXES)
    if holds is _Holds.TEMPLATES or name.endswith(_TEMPLATE_SUFFIXES):
        found.code.append(CodeFile(path, disk.text_or_empty(path), is_template=True))
    elif (holds is _Holds.YAML and (is_yaml or "." not in name)) or (is_yaml and is_playbook(disk.text_or_empty(path))):
        found.code.append(CodeFile(path, disk.text_or_empty(path), is_template=False))
    else:
        found.other_files.setdefault(name, []).append(path)


def _loaded_by(file: CodeFile) -> set[str]:
    """The names of the files that a playbook or role takes as templates, tasks or variables."""
    names = set()
    with suppress(yaml.YAMLError):
        for route, value, _, _ in scalars(file.text) if not file.is_template and _LOADS_FILE.search(file.text) else ():
            keys = [key for key in route[-2:] if isinstance(key, str)]
            if "dest" not in keys and (any(map(_LOADS_FILE.search, keys)) or "'template'" in value):
                names |= files_named_in(value)
    return names
