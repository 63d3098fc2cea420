"""The settings and the listed inventories that a sparse checkout or a broken link keeps from us."""

import os
from collections.abc import Iterator, Sequence

from migrator.effective.target import Target
from migrator.git.sparse import skipped_links
from migrator.inventory.sources import is_hidden_folder
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, folder_of
from migrator.project.config import FILE_NAME, Config
from migrator.project.discovery import VARS_FOLDERS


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


def _nearest(disk: Disk, folders: Sequence[str], name: str, in_force: str | None) -> Iterator[str]:
    for path in (os.path.join(folder, name) for folder in folders):
        if disk.gap(path):
            yield path
            return
        if path == in_force:
            return
