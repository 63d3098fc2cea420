"""What else is in an inventory's repository that a rename could break: playbooks, roles, templates and links."""

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from migrator.effective.site import Site
from migrator.errors import FileError
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, folder_of, repository_of
from migrator.project.checkout import is_upstreams
from migrator.project.discovery import VARS_FOLDERS
from migrator.syntax.document import BOM

_PASSED_OVER = {"node_modules", "venv", "__pycache__", "ansible_collections", "site-packages"}
_ROLE_PARTS = {"tasks", "handlers", "defaults", "vars", "meta"}
_TEMPLATE_SUFFIXES = (".j2", ".jinja", ".jinja2")
_NO_CONTENT = re.compile(r"\s*(?:#|---|$)")
_PLAY_KEY = re.compile(r"^[- ]{2,6}(?:ansible\.builtin\.)?(?:hosts|import_playbook|when|include_\w+|set_fact):", re.M)
# Outside git, the current folder counts only this far above the inventory, as for inventory/prod.
_LEVELS_OUTSIDE_GIT = 2


class CodeFile(NamedTuple):
    path: str
    text: str
    is_template: bool
    """Otherwise it is YAML."""


@dataclass
class Survey:
    code: list[CodeFile] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    """The real path that each leads to."""
    playbook_group_vars: list[str] = field(default_factory=list)
    """Folders of variables beside playbooks."""


def surroundings_of(site: Site) -> Survey:
    disk, folder = site.cluster.tree.disk, folder_of(site.target.path)
    top = disk.boundary or repository_of(folder)
    if not top:
        near = list(ancestors(folder))[: _LEVELS_OUTSIDE_GIT + 1]
        top = site.target.root if site.target.root in near else folder
    return _survey(disk, top)


def is_playbook(text: str) -> bool:
    """Or a file of tasks."""
    first = next((line for line in text.removeprefix(BOM).splitlines() if not _NO_CONTENT.match(line)), "")
    return first.lstrip().startswith("-") and bool(_PLAY_KEY.search(text))


def has_playbook(disk: Disk, folder: str) -> bool:
    files = (entry.path for name, entry in disk.entries(folder).items() if name.endswith((".yml", ".yaml")))
    return any(is_playbook(_text(disk, path)) for path in files)


@lru_cache(maxsize=2)
def _survey(disk: Disk, top: str) -> Survey:
    found = Survey()
    pending = [(top, "")]
    while pending:
        folder, part = pending.pop()
        try:
            entries = disk.entries(folder)
        except FileError:
            continue
        for name, entry in sorted(entries.items()):
            if entry.is_link:
                found.links[os.path.join(folder, name)] = entry.path
            elif name.startswith(".") or name in _PASSED_OVER or is_upstreams(folder, name):
                continue
            elif not entry.is_folder:
                found.code += _as_code(disk, entry.path, part)
            elif name == "group_vars" and has_playbook(disk, folder):
                found.playbook_group_vars.append(entry.path)
                pending.append((entry.path, "vars"))
            elif name in VARS_FOLDERS:
                pending.append((entry.path, "inventory"))
            elif name in _ROLE_PARTS or (name == "templates" and ("tasks" in entries or has_playbook(disk, folder))):
                pending.append((entry.path, part if part == "inventory" else name))
            else:
                pending.append((entry.path, part))
    return found


def _as_code(disk: Disk, path: str, part: str) -> list[CodeFile]:
    """`part` is the kind of folder that the file is in, if any is known."""
    if part == "inventory":
        return []
    if part == "templates" or path.endswith(_TEMPLATE_SUFFIXES):
        return [CodeFile(path, _text(disk, path), True)]
    if path.endswith((".yml", ".yaml")) and (part or is_playbook(_text(disk, path))):
        return [CodeFile(path, _text(disk, path), False)]
    return []


def _text(disk: Disk, path: str) -> str:
    """Empty for a file that is too large to be code, or that the user cannot read."""
    try:
        return disk.text(path) or ""
    except FileError:
        return ""
