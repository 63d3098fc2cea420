"""Which files in group_vars and host_vars Ansible reads for a name, and in what order."""

import os
from collections.abc import Iterator
from functools import lru_cache

from migrator.errors import FileError
from migrator.inventory.layer import Layer, Protection, Tier
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Entry, Tree
from migrator.regex import Regex

SUFFIXES = ("", ".yml", ".yaml", ".json")
SOPS_SUFFIXES = (".sops.yml", ".sops.yaml", ".sops.json")
_STRAY = Regex(r"^\.|~$|^README|\.(?:md|txt|rst|bak|old|orig|rej|swp|example|sample|j2|ini)$|\.(?:ya?ml|json)\W")


def owner_of(entry_name: str) -> str:
    """The group or host that a name in group_vars or host_vars stands for."""
    suffix = next((suffix for suffix in (*SOPS_SUFFIXES, *SUFFIXES[1:]) if entry_name.endswith(suffix)), "")
    return entry_name.removesuffix(suffix)


def is_stray(entry_name: str) -> bool:
    """A backup, example or note in group_vars or host_vars, which stands for no group or host."""
    return bool(_STRAY.search(entry_name))


def is_read(name: str, is_folder: bool) -> bool:
    """Whether Ansible reads this name inside a group's or host's folder."""
    if name.startswith(".") or name.endswith("~"):
        return False
    return os.path.splitext(name)[1] in (("",) if is_folder else SUFFIXES)


@lru_cache(maxsize=16)  # host_vars is asked again after every edit
def _owners(entry_names: tuple[str, ...]) -> list[str]:
    return sorted({owner_of(name) for name in entry_names if not is_stray(name)})


class VarsFolder:
    """One group_vars or host_vars folder, which need not exist."""

    def __init__(self, tree: Tree, reader: Reader, base: str, kind: str, source: int) -> None:
        self.tree, self.reader, self.source = tree, reader, source
        entry = tree.entries(base).get(kind)
        self.path = entry.path if entry else os.path.join(base, kind)
        # A broken link may lead anywhere, so it is not even listed.
        self.is_hidden = tree.disk.gap(self.path) is not None
        is_listed = not (self.is_hidden and os.path.islink(self.path))
        self.entries = tree.entries(self.path) if is_listed else {}
        self.hidden = tree.disk.hidden(self.path) if is_listed else {}

    @property
    def is_empty(self) -> bool:
        return not (self.entries or self.hidden or self.is_hidden)

    def owners(self) -> list[str]:
        """The groups or hosts that have variables here."""
        return list(_owners((*self.entries, *self.hidden)))

    def matches(self, owner: str) -> list[str]:
        """The names that could stand for the owner. Ansible reads only the first."""
        return [owner + suffix for suffix in SUFFIXES if owner + suffix in self.entries]

    def files(self, owner: str, vacant: bool = False) -> list[str]:
        """Paths by rising precedence. With `vacant`, also the place for a new file that would switch nothing off."""
        names = self.matches(owner)
        hidden = self.hidden_files(owner) if self.hidden or self.is_hidden else []
        # Beside a hidden name, a new file would switch it off or be switched off by it.
        is_vacant = vacant and not (hidden or self.is_hidden) and owner.isprintable() and os.sep not in owner
        new_name = f"{owner}.yml" if is_vacant else None
        if not names:
            paths = [os.path.join(self.path, new_name)] if new_name else []
        elif (entry := self.entries[names[0]]).is_folder:
            paths = list(self._below(entry.path, new_name, ()))
        else:
            paths = [entry.path]
        paths += hidden
        # The community.sops vars plugin reads these after Ansible's own.
        return paths + [self.entries[owner + end].path for end in SOPS_SUFFIXES if owner + end in self.entries]

    def hidden_files(self, owner: str) -> list[str]:
        """Those that Ansible would read for the owner, in a checkout that has them."""
        if self.is_hidden and not self.hidden:
            return [self.path]
        names = (owner + suffix for suffix in SUFFIXES)
        first = next((name for name in names if name in self.entries or name in self.hidden), "")
        paths: list[str] = []
        for entry in filter(None, map(self.hidden.get, (first, *(owner + end for end in SOPS_SUFFIXES)))):
            paths += self._below(entry.path, None, ()) if entry.is_folder else [entry.path]
        return paths

    def _below(self, folder: str, new_name: str | None, parents: tuple[str, ...]) -> Iterator[str]:
        if folder in parents:
            raise FileError(parents[-1], "holds a link that leads back to a folder above it, in a loop")
        entries = self.tree.disk.hidden(folder) | self.tree.entries(folder)
        if not entries and self.tree.disk.gap(folder):
            yield folder
        elif new_name and not os.path.lexists(new_path := os.path.join(folder, new_name)):
            entries = {new_name: Entry(new_path, False), **entries}
        for name, entry in sorted(entries.items()):
            if is_read(name, entry.is_folder):
                yield from self._below(entry.path, None, (*parents, folder)) if entry.is_folder else [entry.path]

    def layers(self, owner: str, tier: Tier, vacant: bool = False) -> list[Layer]:
        return [
            file_layer(self.tree, self.reader, path, tier, owner, self.source) for path in self.files(owner, vacant)
        ]


def file_layer(tree: Tree, reader: Reader, path: str, tier: Tier, owner: str, source: int) -> Layer:
    if tree.disk.gap(path):
        return Layer(path, {}, tier, owner, "", source=source, protection=Protection.HIDDEN)
    if (text := tree.text(path)) is None:
        return Layer(path, {}, tier, owner, source=source)
    plain, values, protection = reader.variables(path, text)
    return Layer(path, values, tier, owner, plain, source=source, protection=protection)
