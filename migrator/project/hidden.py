"""The settings, wrappers and listed inventories that a sparse checkout or a broken link keeps from us."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache

from migrator.effective.target import Target
from migrator.git.sparse import skipped_files_with, skipped_links
from migrator.inventory.sources import is_hidden_folder
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, folder_of, is_within
from migrator.project.config import FILE_NAME, Config
from migrator.project.discovery import VARS_FOLDERS
from migrator.project.wrappers import PASSED_OVER

_WRAPPER_WITH_VARIABLES = ("^[^#]*import_playbook:.*kubespray", "^[^#]*(vars|set_fact|roles|_role|_tasks):")


def hidden_readers(disk: Disk, root: str, config: Config) -> dict[str, str]:
    """The files and folders that inventories outside a sparse checkout read, each with a link or entry that does."""
    found: dict[str, str] = {}
    if not disk.gaps.skipped_in(root):
        return found
    for link, target in skipped_links(root).items():
        *folders, name = os.path.relpath(link, root).split(os.sep)
        if not set(VARS_FOLDERS).isdisjoint([*folders, name]) or "hosts" in name or "inventory" in name:
            found[target] = link
    for entry in (entry for entry in config.inventories if is_hidden_folder(disk, entry.path)):
        layered = (os.path.join(folder_of(source), name) for source in entry.sources for name in VARS_FOLDERS)
        found |= dict.fromkeys(map(os.path.realpath, (*entry.extra_vars, *entry.sources, *layered)), entry.path)
    return found


def hidden_settings(disk: Disk, target: Target) -> tuple[str, ...]:
    """The ansible.cfg and the configuration file that would take the place of those in force."""
    folders = list(ancestors(folder_of(target.path), target.root))
    hidden = list(_nearest(disk, folders, FILE_NAME, target.config_file))
    in_force = target.sources.settings.path
    is_chosen_by_user = "ANSIBLE_CONFIG" in os.environ or in_force == os.path.abspath("ansible.cfg")
    if disk.boundary or not is_chosen_by_user:
        hidden += _nearest(disk, folders, "ansible.cfg", in_force)
    return tuple(hidden)


def hidden_wrappers(disk: Disk, target: Target) -> tuple[str, ...]:
    """The playbooks outside a sparse checkout that may pass variables on, but for those of another project."""
    if not disk.gaps.skipped_in(target.root):
        return ()
    found = []
    for path in _skipped_wrappers(disk, target.root):
        folders = ancestors(os.path.dirname(path), target.root)
        own_folders = [folder for folder in folders if not is_within(target.path, folder)]
        if not any(_is_apart(disk, folder) for folder in own_folders):
            found.append(path)
    return tuple(found)


@lru_cache(maxsize=2)
def _skipped_wrappers(disk: Disk, root: str) -> list[str]:
    return [path for path in skipped_files_with(root, _WRAPPER_WITH_VARIABLES, ("*.yml", "*.yaml")) if disk.gap(path)]


def _is_apart(disk: Disk, folder: str) -> bool:
    """Whether a search would pass over the folder, or it has an inventory of its own."""
    name = os.path.basename(folder)
    if name in PASSED_OVER or name.startswith("."):
        return True
    return any(item.startswith(("hosts", "inventor")) for item in (*disk.hidden(folder), *disk.entries(folder)))


def _nearest(disk: Disk, folders: Sequence[str], name: str, in_force: str | None) -> Iterator[str]:
    for path in (os.path.join(folder, name) for folder in folders):
        if disk.gap(path):
            yield path
            return
        if path == in_force:
            return
