"""Which pins an inventory has, and which other inventories run from them."""

import os
import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from migrator.effective.target import Target
from migrator.errors import MigratorError
from migrator.paths import ancestors, folder_of, is_within
from migrator.pins.ansible import ansible_pins
from migrator.pins.copies import Copy
from migrator.pins.holder import Holder
from migrator.pins.submodule import submodules_of
from migrator.pins.written import LostPin, WrittenTag
from migrator.project.checkout import is_checkout
from migrator.project.mentions import forms
from migrator.project.mentions.files import Role, Source
from migrator.project.mentions.finder import Survey
from migrator.project.playbooks import has_playbook
from migrator.project.targets import Candidate, Project


class User(NamedTuple):
    """An inventory that runs from a pin."""

    candidate: Candidate
    minor: int | None
    """Of its release, if anything names that."""


class Register:
    def __init__(self, project: Project) -> None:
        self._project, self._disk = project, project.tree.disk
        self._pin_finder = project.releases.pin_finder
        self._submodules = cache(lambda folder: list(submodules_of(folder, self._disk)))
        self._ansible_in = cache(lambda source, survey: list(ansible_pins(source, survey.variables)))
        self._users_below = cache(self._find_users)
        self._around = cache(self._find_holders)

    def _survey(self, target: Target) -> Survey:
        return self._pin_finder.survey(_home(target), target.root)

    def around(self, target: Target) -> list[Holder]:
        """All that pin Kubespray within the inventory's reach, whichever release they name."""
        return self._around(_home(target), target.root)

    def _find_holders(self, folder: str, root: str) -> list[Holder]:
        survey = self._pin_finder.survey(folder, root)
        config = self._project.config_for(folder)
        holders: list[Holder] = []
        for place in ancestors(folder, survey.top):
            declared = [item.declared for item in self._submodules(place)]
            own = self._pin_finder.serving(declared, folder, root, config)
            holders += [item for item in self._submodules(place) if item.declared in own]
        copies = self._pin_finder.copies(survey, folder)
        copies += filter(is_checkout, ancestors(folder, self._disk.boundary))
        for path in dict.fromkeys(copies):
            if all(path != holder.file for holder in holders):
                holders.append(Copy(path, folder, root, self._disk))
        lost = (pin for pin in config.pins if not any(pin.spans(self._disk.text(pin.file) or "")))
        holders += [LostPin(pin) for pin in lost if is_within(folder, survey.scope(pin.file, folder))]
        return [*holders, *map(WrittenTag, survey.of_inventory(folder, config))]

    def in_use(self, target: Target) -> list[Holder]:
        """Without scripts and CI files on another release, if something else pins the inventory's own."""
        return _in_use(self.around(target), target.pin.release.minor if target.pin else None)

    def users(self, holder: Holder, target: Target) -> list[User]:
        return self._users_below(self._survey(target).top).get(holder.key, [])

    def _find_users(self, top: str) -> dict[Hashable, list[User]]:
        users: dict[Hashable, list[User]] = {}
        asked_for = {item.found.sources: item for item in self._project.candidates}
        for found in self._inventories_below(top):
            candidate = asked_for.get(found.found.sources) or found._replace(is_asked_for=False)
            path = candidate.found.path
            holders = self._around(folder_of(candidate.found.sources[-1]), self._project.root_of(path))
            minor = self._minor_of(candidate, holders)
            for holder in _in_use(holders, minor):
                users.setdefault(holder.key, []).append(User(candidate, minor))
        return users

    def _inventories_below(self, top: str) -> Iterator[Candidate]:
        with suppress(MigratorError):
            for candidate in self._project.candidates_at(top):
                if not (candidate.found.vars_only and has_playbook(self._disk, candidate.found.path)):
                    yield candidate

    def _minor_of(self, candidate: Candidate, holders: list[Holder]) -> int | None:
        """--from speaks for one that was not asked for only if its pins leave no choice."""
        named = {item.minor for item in holders if item.numbers and not item.is_remark}
        recorded = candidate.entry.pin if candidate.entry else None
        is_settled = len(named) <= 1 or any(item.is_decisive for item in holders)
        with suppress(MigratorError):
            if (candidate.is_asked_for or recorded or is_settled) and (pin := self._project.target(candidate).pin):
                return pin.release.minor
        return recorded.release.minor if recorded else None

    def files_with(self, holder: Holder, target: Target) -> list[Source]:
        """The pin's own file, scripts without a pin that use Kubespray, and Python's requirements for those."""
        survey, home = self._survey(target), _home(target)
        scope = survey.scope(holder.file, home)
        pinned = {item.place.source.path for item in survey.mentions(self._project.config_for(home))}

        def is_its_script(source: Source) -> bool:
            if source.role is not Role.AUTOMATION or source.path in pinned:
                return source.path == holder.file
            installs_it = holder.kind == forms.REQUIREMENTS and _names_file(source, holder.file, scope)
            return (source.names_kubespray or installs_it) and survey.scope(source.path, home) == scope

        scripts = list(filter(is_its_script, survey.files.sources))

        def is_its_requirements(source: Source) -> bool:
            is_beside = os.path.dirname(source.path) in (scope, os.path.dirname(holder.file))
            return is_beside or any(_names_file(script, source.path, scope) for script in scripts)

        requirements = (source for source in survey.files.sources if source.role is Role.PYTHON_REQUIREMENTS)
        return [*scripts, *filter(is_its_requirements, requirements)]

    def ansible_with(self, holder: Holder, target: Target) -> list[Holder]:
        survey = self._survey(target)
        return [pin for source in self.files_with(holder, target) for pin in self._ansible_in(source, survey)]


def _names_file(script: Source, path: str, scope: str) -> bool:
    name = re.escape(os.path.relpath(path, scope))
    return bool(re.search(rf"(?<![\w./-])(?:\./)?{name}(?![\w.-])", script.text))


def _home(target: Target) -> str:
    return folder_of(target.sources.inventories[-1])


def _in_use(holders: list[Holder], minor: int | None) -> list[Holder]:
    pins = [holder for holder in holders if not holder.is_remark]
    pins = [holder for holder in pins if not holder.is_unseen] or pins
    if minor is None or not any(holder.is_decisive or holder.minor == minor for holder in pins):
        return pins
    return [holder for holder in pins if holder.is_decisive or holder.minor in (minor, None)]
