"""Which inventory of a repository each unloaded file of variables may be meant for."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from migrator.effective.site import Site
from migrator.errors import FileError, MigratorError
from migrator.inventory.layer import Layer, Tier
from migrator.inventory.vars_files import file_layer
from migrator.paths import ancestors, folder_of
from migrator.project.config import Config
from migrator.project.targets import Project
from migrator.project.unloaded.nearby import Nearby, is_kubesprays, real_path, words_of
from migrator.project.unloaded.scripts import scripts_below
from migrator.regex import Regex

if TYPE_CHECKING:
    from migrator.project.unloaded.passing import Passing, PassingFinder

# Spares the parsing of nearly all scripts.
_MAY_PASS_FILE = Regex(r"""(?:-[bvkKCD]*e|extra[\w-]{0,5}:?)[-\s="',\\\[]{0,100}[@$]""")
_NAMES_OF_ANY_INVENTORY = {"inventory", "inventories", "inv", "hosts", "ansible", "kubespray"}


class Unloaded(Struct, frozen=True):
    layer: Layer
    passed_at: Sequence[tuple[str, int]] = ()
    """Each script and line that passes it for this inventory."""


class Extras(Struct, frozen=True):
    """Of one inventory."""

    unloaded: Sequence[Unloaded]
    in_order: Sequence[str]
    """Their paths. Those that are passed come last, as in their command, with the listed ones that it passes too."""


class UnloadedFinder:
    """For one repository. Its inventories and playbooks are surveyed only once some file is in question."""

    def __init__(self, project: Project, top: str) -> None:
        self._project, self._top, self._disk = project, top, project.tree.disk
        self._nearby = Nearby(self._disk, project.reader)
        self._scripts = scripts_below(self._disk, top)
        self._owners = cache(self._find_owners)
        self._inline = cache(self._find_inline)
        self._used_elsewhere: dict[str, bool] = {}

    def of(self, site: Site) -> Extras:
        listed = set(map(os.path.realpath, site.target.sources.extra_vars))
        # In a folder that is a source, Ansible tries every file for hosts. That sets none of its variables.
        loaded = site.cluster.paths().difference(site.cluster.hosts.files) | listed
        places: dict[str, dict[tuple[str, int], None]] = {}
        for passing in self._passings_for(site):
            # A relative path starts from the inventory's folder.
            path = real_path(self._disk, os.path.join(folder_of(site.target.path), passing.file))
            places.setdefault(path, {})[passing.script, passing.line] = None
        near = self._nearby.around(folder_of(site.target.path), self._top, loaded)
        strays = [path for path in near if path not in places and self._is_stray(path, site)]
        found = {}
        for path in (path for path in (*strays, *places) if path not in loaded):
            with suppress(FileError):  # Ansible would not take it either
                layer = file_layer(self._project.tree, self._project.reader, path, Tier.EXTRA, "", 0)
                if _matters(layer, site):
                    found[path] = Unloaded(layer, list(places.get(path, ())))
        return Extras(list(found.values()), [path for path in (*strays, *places) if path in found or path in listed])

    def places_passing(self, name: str, site: Site) -> list[tuple[str, int]]:
        """Each script and line that gives this inventory `-e NAME=VALUE`."""
        target, keys = site.target, _keys_of(site)
        passings = (item for item in self._inline(name) if any(key in keys for key in self._meant_for(item)))
        places = [(item.script, item.line) for item in passings]
        if target.command and target.config_file and name in target.command:
            from migrator.project.unloaded.entry import place_of

            if any(self._passing_finder.of_variable(name, target.config_file, target.command)):
                places.append((target.config_file, place_of(self._project, target).line("command")))
        return list(dict.fromkeys(places))

    def _find_inline(self, name: str) -> list["Passing"]:
        likely = {path: text for path, text in self._scripts.items() if name in text}
        return [item for path, text in likely.items() for item in self._passing_finder.of_variable(name, path, text)]

    def _passings_for(self, site: Site) -> Iterator["Passing"]:
        target = site.target
        for key in _keys_of(site):
            yield from self._by_inventory.get(key, ())
        if target.command and target.config_file and _MAY_PASS_FILE.search(target.command):
            from migrator.project.unloaded.entry import place_of

            line = place_of(self._project, target).line("command")
            for passing in self._passing_finder.in_script(target.config_file, target.command):
                if passing.is_literal or target.path in self._owners(passing.file):
                    yield passing._replace(line=line)

    @cached_property
    def _passing_finder(self) -> "PassingFinder":
        from migrator.project.unloaded.passing import PassingFinder

        return PassingFinder(self._disk, self._top, self._scripts)

    @cached_property
    def _passings(self) -> list["Passing"]:
        likely = {path: text for path, text in self._scripts.items() if "@" in text and _MAY_PASS_FILE.search(text)}
        return [passing for path, text in likely.items() for passing in self._passing_finder.in_script(path, text)]

    @cached_property
    def _by_inventory(self) -> dict[str | None, list["Passing"]]:
        """Under None are those that may be for any."""
        found: dict[str | None, list[Passing]] = {}
        for passing in dict.fromkeys(self._passings):
            for inventory in self._meant_for(passing) if passing.is_for_cluster else ():
                found.setdefault(inventory, []).append(passing)
        return found

    def _meant_for(self, passing: "Passing") -> Iterable[str | None]:
        if passing.inventory and passing.is_literal:
            return [passing.inventory]
        owners = self._owners(passing.file) if os.path.isabs(passing.file) else set()
        if passing.inventory:
            is_its_own = not owners.isdisjoint([passing.inventory, folder_of(passing.inventory)])
            return [passing.inventory] if is_its_own else []
        if owners or not passing.is_literal:
            return owners
        return self._owners(passing.script) or [None]

    def _is_stray(self, path: str, site: Site) -> bool:
        from migrator.project.unloaded.uses import is_known_to, is_used_by_code

        if site.target.path not in (self._owners(path) or {site.target.path}):
            return False
        if path not in self._used_elsewhere:
            self._used_elsewhere[path] = path in self._claimed or is_used_by_code(path, site)
        return not (self._used_elsewhere[path] or is_known_to(path, site))

    @cached_property
    def _claimed(self) -> set[str]:
        """The files that some entry lists, or that a script passes to another inventory or playbook."""
        literal = (item for item in self._passings if item.is_literal)
        passed = {item.file for item in literal if item.inventory or not item.is_for_cluster}
        entries = (entry for config in self._configs for entry in config.inventories)
        return passed | {os.path.realpath(path) for entry in entries for path in entry.extra_vars}

    @cached_property
    def _configs(self) -> Iterable[Config]:
        configs = [candidate.config for candidate in self._project.candidates]
        return {config.path: config for config in configs}.values()

    @cached_property
    def _inventories(self) -> tuple[dict[str, set[str]], dict[tuple[str, ...], set[str]]]:
        """All of the repository, by their folder and by the words of their name."""
        paths = {candidate.found.path for candidate in self._project.candidates}
        paths.update(entry.path for config in self._configs for entry in config.inventories)
        with suppress(MigratorError):
            paths.update(found.path for found in self._project.finder.find(self._top))
        by_folder: dict[str, set[str]] = {}
        by_name: dict[tuple[str, ...], set[str]] = {}
        for path in paths:
            by_folder.setdefault(folder_of(path), set()).add(path)
            by_name.setdefault(_name_of(path, self._top), set()).add(path)
        return by_folder, by_name

    def _find_owners(self, path: str) -> set[str]:
        """The inventories in whose folder a file lies, or that it is named for. Empty if it may serve any."""
        by_folder, by_name = self._inventories
        words = words_of(os.path.relpath(path, self._top))
        runs = (tuple(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
        longest = max((run for run in runs if run in by_name), key=len, default=None)
        named = by_name[longest] if longest else set()
        homes = (place for place in ancestors(os.path.dirname(path), self._top) if place != self._top)
        around = next((by_folder[place] for place in homes if place in by_folder), set())
        owners = (named & around or around) if around else named
        # One inventory may be named by its folder, or by its hosts file.
        return owners | {candidate for owner in owners for candidate in self._other_names.get(owner, ())}

    @cached_property
    def _other_names(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for candidate in self._project.candidates:
            found.setdefault(folder_of(candidate.found.path), set()).add(candidate.found.path)
        return found


def _keys_of(site: Site) -> list[str | None]:
    """What a command may call the inventory. None is for one that may be for any."""
    target = site.target
    return list(dict.fromkeys([*target.sources.inventories[-1:], target.path, folder_of(target.path), None]))


def _name_of(inventory: str, top: str) -> tuple[str, ...]:
    """`prod` for inventory/prod, prod/inventory and prod-hosts.ini."""
    path = inventory if os.path.isdir(inventory) else os.path.splitext(inventory)[0]
    for place in ancestors(path, top):
        words = [word for word in words_of(os.path.basename(place)) if word not in _NAMES_OF_ANY_INVENTORY]
        if words and place != top:
            return tuple(words)
    return ()


def _matters(layer: Layer, site: Site) -> bool:
    """A passed file may hold only the connection's password, or what the team's own tasks need."""
    used = (name for names in site.cluster.references.values() for name in names if not name.startswith("ansible_"))
    return layer.is_unread or any(map(is_kubesprays, layer.values)) or not layer.values.keys().isdisjoint(used)
