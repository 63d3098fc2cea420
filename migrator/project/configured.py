"""Which ansible.cfg, if any, lists an inventory among its sources, and what there is to say about that."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from migrator.catalog.rules import INFO, WARNING
from migrator.effective.target import Remark
from migrator.errors import FileError
from migrator.inventory.reader import Reader
from migrator.inventory.settings import AnsibleSettings, read_settings
from migrator.inventory.tree import Tree
from migrator.paths import folder_of, is_within
from migrator.plan.findings import all_quoted, quoted
from migrator.project.config import FILE_NAME
from migrator.project.discovery import SEARCH_DEPTH, Finder, Found
from migrator.project.dynamic import is_generator
from migrator.regex import Regex
from migrator.syntax.line_ends import line_at

if TYPE_CHECKING:
    from migrator.project.stacks import Stack

DEPTH_OUTSIDE_GIT = 2
_BY_HAND = f"list its `sources` in {FILE_NAME}"
_SETTING = Regex(r"^[ \t]*inventory[ \t]*[=:]", re.MULTILINE | re.IGNORECASE)


class ConfiguredSources:
    def __init__(
        self,
        tree: Tree,
        reader: Reader,
        finder: Finder,
        environ: Mapping[str, str] | None,
        settings_near: Callable[[str], AnsibleSettings],
        checkout: str | None,
    ) -> None:
        self._tree, self._reader, self._finder, self._environ = tree, reader, finder, environ
        self._settings_near, self._checkout = settings_near, checkout
        self._stacks_of = cache(self._build)
        self._surveyed = cache(self._survey)

    def _build(self, settings: AnsibleSettings) -> "list[Stack]":
        if not settings.inventory:
            return []
        from migrator.project.stacks import StackBuilder

        return StackBuilder(settings, self._tree, self._reader, self._finder).stacks()

    def in_force(self, folder: str) -> "list[Stack]":
        """Those of the configuration that Ansible's own search comes to."""
        with suppress(FileError):  # which is reported for each inventory that it stops
            return self._stacks_of(self._settings_near(folder))
        return []

    def _survey(self, root: str) -> "dict[str, list[Stack]]":
        """By folder, those of every ansible.cfg in the repository, since any may be where plays start."""
        if any((self._environ or {}).get(name) for name in ("ANSIBLE_CONFIG", "ANSIBLE_INVENTORY")):
            return {}
        by_folder: dict[str, list[Stack]] = {}
        for folder in self._places_to_start(root):
            for stack in self._configured_in(folder):
                for place in set(map(folder_of, stack.files)):
                    by_folder.setdefault(place, []).append(stack)
        return by_folder

    def _places_to_start(self, root: str) -> list[str]:
        is_repository = self._tree.disk.boundary or os.path.exists(f"{root}/.git")
        depth = SEARCH_DEPTH if is_repository else DEPTH_OUTSIDE_GIT
        folders = []
        if os.access(root, os.R_OK):
            folders = [root, *self._finder.folders_below(root, depth, with_checkouts=True)]
        if self._checkout and self._checkout not in folders:
            folders.append(self._checkout)
        return folders

    def _configured_in(self, folder: str) -> "list[Stack]":
        path = os.path.join(folder, "ansible.cfg")
        with suppress(FileError):
            if "ansible.cfg" in self._tree.entries(folder) and _SETTING.search(self._tree.disk.text(path) or ""):
                return self._stacks_of(read_settings(self._tree.disk, path, self._environ))
        return []

    def all_in(self, root: str, folder: str) -> "list[Stack]":
        """Those of the repository, after those in force in the folder."""
        surveyed = (stack for stacks in self._surveyed(root).values() for stack in stacks)
        return _one_for_each_cluster([*self.in_force(folder), *surveyed])

    def arranged(
        self, searched: list[Found], path: str, root_of: Callable[[str], str], is_named: bool
    ) -> "Iterator[tuple[Found, Stack | None]]":
        """What a search of the path found, with layers joined to their inventories, and with what it missed."""
        seen = set()
        for found in searched:
            root = root_of(found.path)
            stacks = self._holding(found, root)
            if not stacks:
                yield found, None
            for stack in stacks:
                seen.add(stack.main.sources)
                is_layer = folder_of(found.path) != folder_of(stack.main.path)
                if self._adds_nothing(stack, found, root):
                    yield found, None
                elif found.path == path and len(stacks) == 1 and (is_named or not is_layer):
                    yield stack.main._replace(path=path), stack
                else:
                    yield stack.main, stack
        is_one_inventory = any(found.path == path for found in searched) and path != root_of(path)
        if is_one_inventory:
            return
        for stack in self.all_in(root_of(path), path):
            is_missed = stack.has_hosts and stack.main.sources not in seen
            if is_missed and any(is_within(source, path) for source in stack.sources):
                yield stack.main, stack

    def _adds_nothing(self, stack: "Stack", found: Found, root: str) -> bool:
        """Whether another ansible.cfg merely names the inventory, which has one of its own in the repository."""
        folder = folder_of(found.path)
        if not stack.is_plain or stack in self.in_force(folder):
            return False
        with suppress(FileError):
            return is_within(self._settings_near(folder).path or "", root)
        return True

    def _holding(self, found: Found, root: str) -> "list[Stack]":
        """The one of which this is the inventory, or else all of which it is a layer."""
        folder = folder_of(found.sources[-1])
        stacks = [*self.in_force(folder), *self._surveyed(root).get(folder, ())]
        stacks = [stack for stack in stacks if self._holds(stack, found, folder)]
        own = [stack for stack in stacks if folder_of(stack.main.path) == folder]
        # That another file names it alone is no sign that its layers are left out.
        return sorted(own, key=lambda stack: stack.is_plain)[:1] or _one_for_each_cluster(stacks)

    def _holds(self, stack: "Stack", found: Found, folder: str) -> bool:
        if not stack.files.isdisjoint((*found.sources, *found.saved)) or found.sources == stack.main.sources:
            return True
        if folder not in map(folder_of, stack.sources):
            return False
        # The variables of this folder count, so it is a layer, unless it has hosts of its own.
        has_generator = any(is_generator(self._tree, source) for source in found.sources)
        return found.vars_only or not (has_generator or self._finder.has_cluster_hosts(*found.sources))

    def remarks(self, found: Found, stack: "Stack | None", root: str) -> list[Remark]:
        if stack:
            return [self._remark(stack, remark) for remark in _about(stack, root)]
        others = self.in_force(folder_of(found.sources[-1]))[:1]
        return [self._remark(other, remark) for other in others for remark in _about_being_left_out(other, root)]

    def _remark(self, stack: "Stack", remark: Remark) -> Remark:
        """At the setting, and with its name in front."""
        path = stack.settings.path
        if stack.settings.is_inventory_from_environment or not path:
            return remark._replace(message=f"`ANSIBLE_INVENTORY` {remark.message}")
        text = self._tree.disk.text(path) or ""
        line = line_at(text, found.start()) if (found := _SETTING.search(text)) else 1
        return remark._replace(
            message=f"`inventory` in {quoted(os.path.basename(path))} {remark.message}", file=path, line=line
        )


def _one_for_each_cluster(stacks: "list[Stack]") -> "list[Stack]":
    first: dict[tuple[str, ...], Stack] = {}
    for stack in stacks:
        first.setdefault(stack.main.sources, stack)
    return list(first.values())


def _names(paths: Sequence[str], root: str) -> str:
    return all_quoted([os.path.relpath(path, root) if os.path.isabs(path) else path for path in paths])


def _about(stack: "Stack", root: str) -> Iterator[Remark]:
    for source, reason in stack.not_read:
        name = _names([source], root)
        message = f"lists {name}, which was not read: {reason}. What it sets may hide an edit, or be hidden."
        action = f"Run this where that source can be read, or name the inventory's sources with -i, or {_BY_HAND}."
        yield Remark("source-not-read", WARNING, message, action)
    if stack.assumed:
        message = f"has a variable that is not set here. This inventory was read as with {quoted(stack.assumed)}."
        yield Remark("source-assumed", INFO, message, f"If that is wrong, {_BY_HAND}.")
    if stack.others:
        message = (
            f"also lists {_names(stack.others, root)}, with a control plane of its own. They were taken for separate"
            " clusters, but without -i Ansible runs them as one, with the variables of all."
        )
        action = f"Always give Ansible -i for one cluster. To settle what belongs to this one, {_BY_HAND}."
        yield Remark("several-clusters-configured", WARNING, message, action)


def _about_being_left_out(other: "Stack", root: str) -> Iterator[Remark]:
    """Where a source cannot be read, it may be meant for this inventory, and then all the others are its layers."""
    not_read, own_folder = dict(other.not_read), folder_of(other.main.path)
    layers = [source for source in other.sources if source not in not_read]
    if not not_read:
        layers = [source for source in layers if folder_of(source) != own_folder]
    if layers and is_within(other.main.path, root):
        message = f"does not name this inventory, so it was read without {_names(layers, root)}."
        message += "".join(f" It lists {_names([source], root)}, but {reason}." for source, reason in other.not_read)
        action = f"If you run it with that layer, name each source with -i, or {_BY_HAND}."
        yield Remark("not-in-configured-sources", WARNING if not_read else INFO, message, action)
