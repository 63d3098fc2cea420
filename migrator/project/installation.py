"""Where an inventory's repository has Kubespray's playbooks, for the commands that we print."""

import os
from functools import cache

import yaml

from migrator.effective.target import Installation, Target
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, folder_of
from migrator.project.checkout import is_checkout, version_of
from migrator.project.config import Config
from migrator.project.pins import REQUIREMENTS, PinFinder
from migrator.syntax.outline import scalars


class InstallationFinder:
    def __init__(self, disk: Disk, pin_finder: PinFinder, given_checkout: str | None) -> None:
        self._disk, self._given = disk, given_checkout and os.path.realpath(given_checkout)
        self._pin_finder = pin_finder
        self._requirements = cache(self._naming_the_collection)

    def find(self, target: Target, config: Config) -> Installation:
        """What the repository has comes before --kubespray, which may be a clone on one person's machine."""
        folder = folder_of(target.sources.inventories[-1])
        if enclosing := next(filter(is_checkout, ancestors(folder, self._disk.boundary)), None):
            return Installation(enclosing)
        places = [*ancestors(folder, target.root)] or [folder]
        for place in places:
            for submodule in self._pin_finder.submodules_for(folder, target.root, config, place):
                return Installation(submodule.place, is_submodule=True)
            if requirements := self._requirements(place):
                return Installation(requirements=requirements)
        if self._given and (version := version_of(self._given, Disk())):
            return Installation(self._given, fixed_version=version[0])
        copies = [os.path.join(place, "kubespray") for place in places]
        for pin in (target.pin, *target.other_pins):
            copies += ancestors(os.path.dirname(pin.file), target.root) if pin and pin.file else []
        return Installation(next((copy for copy in copies if self._disk.allows(copy) and is_checkout(copy)), None))

    def _naming_the_collection(self, folder: str) -> str | None:
        for path in (os.path.join(folder, name) for name in REQUIREMENTS):
            if os.path.isfile(path) and _has_collection(self._disk.text(path) or ""):
                return path
        return None


def _has_collection(text: str) -> bool:
    """The same file may fetch Kubespray as a role, which has no playbooks to call by name."""
    try:
        return any(route[:1] == ("collections",) and "kubespray" in value.lower() for route, value, *_ in scalars(text))
    except yaml.YAMLError:
        return False
