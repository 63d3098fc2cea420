"""Find the inventories in a folder or repository, and the hosts file of each."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from migrator.catalog.playbook import CLUSTER, CLUSTER_GROUPS, is_in
from migrator.errors import FileError
from migrator.inventory.reader import Reader
from migrator.inventory.sources import Sources, read_hosts
from migrator.inventory.tree import Tree
from migrator.inventory.vars_files import owner_of
from migrator.paths import folder_of
from migrator.project import dynamic as dynamic_sources
from migrator.project.checkout import is_checkout
from migrator.regex import Regex
from migrator.syntax.line_ends import ODD_INI_BREAK

SEARCH_DEPTH = 12
VARS_FOLDERS = ("group_vars", "host_vars")
NEVER_SEARCHED = {
    *VARS_FOLDERS,
    "roles",
    "node_modules",
    "venv",
    "__pycache__",
    "ansible_collections",
    "site-packages",
}
_UPSTREAM_FOLDERS = {"contrib", "docs", "extra_playbooks", "library", "playbooks", "scripts", "test-infra", "tests"}
_UPSTREAM_INVENTORIES = {"sample", "local"}
_HOSTS_SUFFIXES = ("", ".ini", ".yml", ".yaml", ".json", ".cfg", ".toml", ".inv", ".hosts", ".py", ".sh")
_USUAL_NAME = Regex(r"(?:^|[-_.\d])(?:hosts|inventory)(?:$|[-_.])", re.IGNORECASE)
_GROUP = "|".join(sorted(CLUSTER_GROUPS))
_DECLARES_CLUSTER = Regex(
    rf"""^\ufeff?[ \t]*\[(?:{_GROUP})[:\]]|(?:^|[{{,])[ \t]*["']?(?:{_GROUP})["']?[ \t]*:""", re.MULTILINE
)
_STARTS_AS_PLAY = Regex(r"\ufeff?(?:\s|#[^\r\n]*[\r\n]|---)*-\s+(?:name|hosts|[\w.]*import_playbook):")
_IS_DYNAMIC = Regex(r"\A#!.*--list|^plugin:", re.MULTILINE | re.DOTALL)


class Found(NamedTuple):
    path: str
    sources: tuple[str, ...]
    vars_only: bool = False
    rivals: tuple[str, ...] = ()
    """Hosts files in the same folder that describe a cluster too, and are planned alongside."""
    unused: tuple[str, ...] = ()
    """Files in the same folder that look like hosts files, but were not read."""
    saved: tuple[str, ...] = ()
    """Saved lists of hosts, which stand in for the scripts and plugins among the sources."""


class Finder:
    def __init__(self, tree: Tree, reader: Reader) -> None:
        self._tree, self._reader = tree, reader
        self._found: dict[tuple[str, bool], list[Found]] = {}

    def find(self, path: str) -> list[Found]:
        """What a PATH on the command line stands for."""
        if not os.path.isdir(path):
            return [self._with_partner(path)]
        here = [] if is_checkout(path) else self.in_folder(path, is_named=True)
        if here and not os.path.exists(os.path.join(path, ".git")) and not self._is_for_playbooks(here[0]):
            return here
        below = [found for folder in self.folders_below(path) for found in self.in_folder(folder)]
        found = self._without_playbook_folders([*here, *below])
        return found or ([] if is_checkout(path) else self._anything_in(path))

    def _is_for_playbooks(self, found: Found) -> bool:
        return found.vars_only and self._has_playbook(found.path)

    def _has_playbook(self, folder: str) -> bool:
        from migrator.project.playbooks import has_playbook

        return has_playbook(self._tree.disk, folder)

    def _without_playbook_folders(self, found: list[Found]) -> list[Found]:
        """Variables beside playbooks, without hosts, are no cluster where the repository has one elsewhere.

        They are if the cluster in the next folder keeps playbooks too: this one's hosts file is then just missing.
        """
        suspects = [item for item in found if self._is_for_playbooks(item)]
        others = [item for item in found if item not in suspects] if suspects else []
        if not others:
            return found
        homes = {folder_of(item.path) for item in others}
        parents = {os.path.dirname(home) for home in homes if self._has_playbook(home)}
        return [item for item in found if item not in suspects or os.path.dirname(item.path) in parents]

    def _with_partner(self, path: str) -> Found:
        """A saved list goes with the generator beside it, and the other way round."""
        if dynamic_sources.is_generator(self._tree, path) or dynamic_sources.saved_among(self._tree, [path], True):
            for found in self.in_folder(os.path.dirname(path), is_named=True):
                if found.saved and path in (*found.sources, *found.saved, *found.unused):
                    return found._replace(path=path, unused=(), saved=found.saved if path in found.sources else (path,))
        return Found(path, (path,))

    def layered(self, sources: tuple[str, ...]) -> Found:
        """What these stand for when each is given with -i."""
        generators = [source for source in sources if dynamic_sources.is_generator(self._tree, source)]
        if len(sources) == 1 and not generators:
            return self._with_partner(sources[0])
        saved = dynamic_sources.saved_among(self._tree, sources, bool(generators))
        if not generators:  # then the variables beside a list are those beside its generator
            saved = [path for path in saved if not self._has_variables(os.path.dirname(path))]
        elif len(generators) == 1 and not saved:
            pair = self._with_partner(generators[0])
            saved = list(pair.saved) if set(pair.sources).issubset(sources) else []
        if not (others := tuple(source for source in sources if source not in saved)):
            return Found(sources[-1], sources)
        is_among_them = folder_of(sources[-1]) in map(folder_of, others)
        return Found(sources[-1] if is_among_them else others[-1], others, saved=tuple(saved))

    def with_lists(self, found: Found, lists: tuple[str, ...]) -> Found | None:
        """With these as its hosts. None unless they are saved lists, and it has no hosts of its own."""
        is_dynamic = any(dynamic_sources.is_generator(self._tree, source) for source in found.sources)
        are_lists = tuple(dynamic_sources.saved_among(self._tree, lists, is_dynamic)) == lists
        if not are_lists or not (is_dynamic or found.vars_only):
            return None
        return found._replace(saved=lists, vars_only=False)

    def _has_variables(self, folder: str) -> bool:
        return any(name in self._tree.entries(folder) for name in VARS_FOLDERS)

    def folders_below(self, folder: str, depth: int = SEARCH_DEPTH, with_checkouts: bool = False) -> Iterator[str]:
        """Links are not followed. In a fork, upstream's own inventories are left alone."""
        skipped = NEVER_SEARCHED | (_UPSTREAM_FOLDERS if is_checkout(folder) else set())
        if os.path.basename(folder) == "inventory" and is_checkout(os.path.dirname(folder)):
            skipped |= _UPSTREAM_INVENTORIES
        for name, entry in sorted(self._tree.entries(folder).items()) if depth else ():
            is_plain = entry.is_folder and not entry.is_link and not name.startswith(".") and name not in skipped
            if is_plain and os.access(entry.path, os.R_OK | os.X_OK):
                if with_checkouts or not is_checkout(entry.path):
                    yield entry.path
                yield from self.folders_below(entry.path, depth - 1, with_checkouts)

    def in_folder(self, folder: str, is_named: bool = False) -> list[Found]:
        if (folder, is_named) not in self._found:
            self._found[folder, is_named] = self._search(folder, is_named)
        return list(self._found[folder, is_named])

    def _search(self, folder: str, is_named: bool) -> list[Found]:
        entries = self._tree.entries(folder)
        is_likely = is_named or self._has_variables(folder) or "inventor" in os.path.basename(folder)
        texts = dict(self._hosts_like(folder, is_likely))
        static = [path for path, text in texts.items() if _DECLARES_CLUSTER.search(text) and not text.startswith("#!")]
        dynamic = [
            path
            for path, text in texts.items()
            if _IS_DYNAMIC.search(text) or (text.startswith("#!") and _is_usual(path))
        ]
        if static:
            others = [path for path, text in texts.items() if path in dynamic or (_is_usual(path) and text.strip())]
            return self._among(folder, static, [path for path in others if path not in static], dynamic)
        group_vars = self._tree.entries(entries["group_vars"].path) if "group_vars" in entries else {}
        return self._anything_in(folder) if is_in({owner_of(name) for name in group_vars}, CLUSTER) else []

    def _among(self, folder: str, static: list[str], others: list[str], dynamic: list[str]) -> list[Found]:
        tools = [path for path in dynamic if dynamic_sources.runs_ansible(self._tree, path)]
        generators = [path for path in dynamic if path not in tools and dynamic_sources.is_generator(self._tree, path)]
        if not (saved := dynamic_sources.saved_among(self._tree, static, bool(generators))):
            return self._choose(folder, static, others, dynamic)
        written = [path for path in static if path not in saved]
        wholes = sum(map(self.has_cluster_hosts, written))
        if generators and wholes <= 1:
            sources = tuple(sorted(path for path in (*written, *others) if path not in tools))
            return [Found(folder, sources, unused=tuple(saved[1:]), saved=(saved[0],))]
        if wholes:  # the list is a dump of the hosts file
            return self._choose(folder, written, [*others, *saved], dynamic)
        if written or self._has_variables(folder):
            return [Found(folder, (*written, saved[0]), unused=tuple(saved[1:]))]
        return []  # variables that we put beside a stray list would reach no host

    def _hosts_like(self, folder: str, any_name: bool) -> Iterator[tuple[str, str]]:
        for name, entry in sorted(self._tree.entries(folder).items()):
            suffix, path = os.path.splitext(name)[1].lower(), os.path.join(folder, name)
            if entry.is_folder or name.startswith(".") or suffix not in _HOSTS_SUFFIXES:
                continue
            if any_name or suffix == ".ini" or _is_usual(path):
                try:
                    text = self._tree.text(entry.path) or ""
                    if suffix in (".yml", ".yaml") and _STARTS_AS_PLAY.match(text):
                        continue
                    text = re.sub("[\0\udcff\udcfe]", "", text)  # so that UTF-16 is found, and named
                    yield path, ODD_INI_BREAK.sub("\n", text)
                except FileError:
                    if _is_usual(path):
                        yield path, f"[{CLUSTER}]"  # reading it as the hosts file reports the cause
        for entry in sorted(self._tree.disk.hidden(folder).values()):
            is_likely = os.path.splitext(entry.path)[1] in _HOSTS_SUFFIXES and _is_usual(entry.path)
            if is_likely and not entry.is_folder and not os.path.basename(entry.path).startswith("."):
                yield entry.path, "# This checkout hides it, and reading it as a hosts file says so."

    def _anything_in(self, folder: str) -> list[Found]:
        """For a folder without a hosts file that names Kubespray's groups."""
        texts = dict(self._hosts_like(folder, True))
        sources = tuple(path for path, text in texts.items() if _is_usual(path) or _IS_DYNAMIC.search(text))
        sources = sources or tuple(dynamic_sources.saved_among(self._tree, list(texts), False)[:1])
        if sources:
            return [Found(folder, sources)]
        return [Found(folder, (folder,), vars_only=True)] if "group_vars" in self._tree.entries(folder) else []

    def _choose(self, folder: str, static: list[str], others: list[str], dynamic: list[str]) -> list[Found]:
        if len(static) == 1 and not others:
            return [Found(folder, (static[0],))]
        whole = [path for path in static if self.has_cluster_hosts(path)]
        if not whole:
            together = sorted([*static, *others])
            # Files that only make sense together, or groups waiting for the hosts of a dynamic inventory.
            if self.has_cluster_hosts(*together) or dynamic:
                return [Found(folder, tuple(together))]
            whole = static[:1]
        unused = tuple(path for path in (*static, *others) if path not in whole)
        if len(whole) == 1:
            return [Found(folder, (whole[0],), unused=unused)]
        return [
            Found(path, (path,), rivals=tuple(other for other in whole if other != path), unused=unused)
            for path in whole
        ]

    def has_cluster_hosts(self, *paths: str) -> bool:
        try:
            graph = read_hosts(Sources(paths), self._tree, self._reader).graph
        except FileError:
            return False
        return is_in(graph.with_ancestors({group for host in graph.hosts.values() for group in host.groups}), CLUSTER)


def _is_usual(path: str) -> bool:
    stem, suffix = os.path.splitext(os.path.basename(path).lower())
    return bool(
        _USUAL_NAME.fullmatch(stem) if suffix in (".py", ".sh", ".yml", ".yaml", ".json") else _USUAL_NAME.search(stem)
    )
