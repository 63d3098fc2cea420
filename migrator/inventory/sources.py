"""What Ansible would be given for one cluster, and the hosts that come of it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, field

from migrator.errors import FileError
from migrator.inventory.graph import Graph
from migrator.inventory.hosts_files import PLUGIN, SCRIPT, SOPS, YAML_SUFFIXES, Saved, read_hosts_file
from migrator.inventory.reader import Reader
from migrator.inventory.saved_lists import SAVING
from migrator.inventory.settings import AnsibleSettings
from migrator.inventory.tree import Disk, Tree
from migrator.inventory.vault import is_vault
from migrator.inventory.wrappers import Wrappers

# Ansible tries any file. Of one that we cannot see, only the ending tells whether it may hold hosts.
_LIKELY_SUFFIXES = ("", ".ini", ".toml", ".py", ".sh", *YAML_SUFFIXES)


class Sources(NamedTuple):
    inventories: tuple[str, ...]
    """Absolute paths of hosts files or folders, as for `-i`."""
    extra_vars: tuple[str, ...] = ()
    settings: AnsibleSettings = AnsibleSettings()
    playbook_folder: str | None = None
    vars_only: bool = False
    """The folder holds no hosts file, so nothing in it is to be read as one."""
    saved_lists: tuple[str, ...] = ()
    """They stand in for the scripts and plugins. Ansible is not given them, so their folders do not count."""
    own_folder: str | None = None
    """The inventory's own folder among those of its layers, where Ansible's configuration names the sources."""
    not_read: tuple[tuple[str, str], ...] = ()
    """Each source in that configuration that cannot be read, with the reason."""
    hidden_settings: tuple[str, ...] = ()
    """An ansible.cfg, a configuration file of ours or a wrapper that would be in force if this checkout had it."""
    wrappers: Wrappers = Wrappers()
    assumes_dedicated_etcd: bool = False
    """Whether a host that runs only etcd is among those that stand in for hosts which cannot be seen."""

    def run_with(self, wrappers: Wrappers) -> "Sources":
        return self._replace(wrappers=wrappers, playbook_folder=wrappers.playbook_folder or self.playbook_folder)

    def folders(self) -> list[str]:
        """Where group_vars and host_vars are looked for. A linked hosts file counts where the link is."""
        return [os.path.realpath(path if os.path.isdir(path) else os.path.dirname(path)) for path in self.inventories]

    def is_common_layer(self, number: int) -> bool:
        """Whether Ansible's configuration adds the folder with this number to the inventory's own."""
        folders = self.folders() if self.own_folder else []
        return number < len(folders) and folders[number] != self.own_folder


class Hosts(Struct):
    graph: Graph = field(default_factory=Graph)
    files: list[str] = field(default_factory=list)
    unchecked: dict[str, str] = field(default_factory=dict)
    incomplete: bool = False
    """Some source has hosts that we cannot see."""
    hidden: list[str] = field(default_factory=list)
    """The hosts files and settings that this checkout does not show."""
    encrypted: list[str] = field(default_factory=list)
    """The hosts files that could not be opened."""
    dynamic: list[str] = field(default_factory=list)
    """The scripts and plugins."""
    saved: dict[str, Saved] = field(default_factory=dict)
    """Those of the files that are saved lists."""

    def how_to_show(self) -> str:
        """What to do where the cluster's hosts are not among these."""
        if self.encrypted:
            return f"The hosts file is {self.unchecked[self.encrypted[0]]}."
        if self.saved:
            return "Save the list again, from all sources and with the cluster's hosts in them."
        return (
            f"Save the hosts with `{SAVING} > hosts.json` beside group_vars, or name both the inventory and that file"
            " or a static hosts file, each with -i."
        )


def read_hosts(sources: Sources, tree: Tree, reader: Reader) -> Hosts:
    hosts = Hosts(Graph(sources.settings.forces_valid_group_names), unchecked=dict(sources.not_read))
    hosts.hidden += sources.hidden_settings
    for source in () if sources.vars_only else sources.inventories:
        if tree.disk.gap(source):
            _note_hidden(hosts, source)
        elif os.path.isdir(source):
            _read_folder(hosts, os.path.realpath(source), sources.settings, tree, reader)
        elif source not in hosts.unchecked:
            _read_file(hosts, os.path.realpath(source), source, tree, reader)
    for source in sources.saved_lists:
        _read_file(hosts, os.path.realpath(source), source, tree, reader, is_saved=True)
    if hosts.saved:
        for path in hosts.dynamic:
            hosts.unchecked.pop(path, None)
    elif hosts.dynamic:
        hosts.incomplete = True
    hosts.graph.check()
    return hosts


def is_hidden_folder(disk: Disk, source: str) -> bool:
    """Whether this checkout hides a source with the variables that go with it, and not just a hosts file."""
    if not disk.gap(source):
        return False
    folder, name = os.path.split(source)
    if disk.gap(folder):
        return True
    if name in (skipped := disk.gaps.skipped_in(folder)):
        return skipped[name]
    # Nothing tells what a broken link would lead to, but for its name and what lies beside it.
    return not os.path.splitext(name)[1] and "group_vars" not in disk.entries(folder)


def _note_hidden(hosts: Hosts, path: str) -> None:
    hosts.hidden.append(path)
    hosts.incomplete = True


def _read_file(hosts: Hosts, path: str, name: str, tree: Tree, reader: Reader, is_saved: bool = False) -> None:
    if tree.disk.gap(path):
        _note_hidden(hosts, path)
        return
    if (text := tree.text(path)) is None:
        raise FileError(name, "does not exist")
    outcome = read_hosts_file(hosts.graph, path, name, text, reader, is_saved)
    if isinstance(outcome, str):
        hosts.unchecked[path] = outcome
        if outcome in (SCRIPT, PLUGIN):
            hosts.dynamic.append(path)
        else:
            hosts.incomplete = True
        if outcome == SOPS or is_vault(text):
            hosts.encrypted.append(path)
        return
    hosts.files.append(path)
    if outcome:
        hosts.saved[path] = outcome


def _read_folder(hosts: Hosts, folder: str, settings: AnsibleSettings, tree: Tree, reader: Reader) -> None:
    for name, path in files_in(folder, settings, tree):
        try:
            _read_file(hosts, path, name, tree, reader)
        except FileError as error:
            is_named_like_one = os.path.splitext(name)[1].lower() in ("", ".ini", *YAML_SUFFIXES)
            if is_named_like_one and "kube" in (tree.text(path) or "").replace("\0", ""):  # NUL, for UTF-16
                raise
            hosts.unchecked[path] = f"is no hosts file, so Ansible passes over it with a warning ({error.cause})"
    for name, entry in sorted(tree.entries(folder).items()):
        is_skipped = name.endswith(".ini") and settings.ignores(name) and not name.startswith(".")
        if is_skipped and entry.path not in hosts.files:
            hosts.unchecked[entry.path] = "Ansible skips .ini files when it is given a folder: name it with -i"


def files_in(
    folder: str, settings: AnsibleSettings, tree: Tree, parents: tuple[str, ...] = ()
) -> Iterator[tuple[str, str]]:
    """The name and real path of each file that Ansible tries when it is given the folder."""
    hidden = tree.disk.hidden(folder).items()
    likely = {name: entry for name, entry in hidden if entry.is_folder or os.path.splitext(name)[1] in _LIKELY_SUFFIXES}
    for name, entry in sorted((likely | tree.entries(folder)).items()):
        if settings.ignores(name):
            continue
        if not entry.is_folder:
            yield name, entry.path
        elif entry.path not in (*parents, folder):
            yield from files_in(entry.path, settings, tree, (*parents, folder))
