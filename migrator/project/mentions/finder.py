"""The mentions of a repository, and which inventories each belongs to."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property

from migrator.errors import MigratorError
from migrator.inventory.reader import Reader
from migrator.inventory.tree import Disk, Tree
from migrator.paths import ancestors, folder_of, is_within
from migrator.project.config import Config, ConfiguredPin
from migrator.project.discovery import Finder
from migrator.project.mentions import forms
from migrator.project.mentions.files import Role, Source, files_below
from migrator.project.mentions.mention import Mention, Obstacle, follows_branch, mentions_in, without_explained
from migrator.project.mentions.traced import Place
from migrator.project.mentions.variables import Variables


class Survey:
    """One repository."""

    def __init__(self, disk: Disk, top: str) -> None:
        self.top, self._disk = top, disk
        self.files = files_below(disk, top)
        self.variables = Variables(self.files.sources)
        self._found = mentions_in(self.files.sources, self.variables)
        self._sources = {source.path: source for source in self.files.sources}
        self._named_by = cache(self._find_named)
        self._configured = cache(lambda pin: list(self._find_configured(pin)))

    def mentions(self, config: Config) -> list[Mention]:
        """The configuration has the last word on the places that it names."""
        configured = {item.place: item for pin in config.pins for item in self._configured(pin)}
        others = (item for item in self._found if not any(map(item.place.overlaps, configured)))
        return without_explained([*configured.values(), *others])

    def _find_configured(self, pin: ConfiguredPin) -> Iterator[Mention]:
        source = self._sources.setdefault(pin.file, Source(pin.file, Role.AUTOMATION, self._disk.text(pin.file) or ""))
        for start, end in pin.spans(source.text):
            place = Place(source, start, end)
            mention = Mention(forms.CONFIGURED, place, place.text, needs_branch=follows_branch(source))
            yield mention if mention.numbers else mention._replace(obstacle=Obstacle.NO_RELEASE)

    @cached_property
    def _inventories(self) -> set[str]:
        with suppress(MigratorError):
            return {folder_of(found.path) for found in Finder(Tree(self._disk), Reader()).find(self.top)}
        return set()

    @cached_property
    def _around_any(self) -> set[str]:
        return {place for folder in self._inventories for place in ancestors(folder, self.top)}

    def scope(self, path: str, folder: str) -> str:
        """The nearest folder around a pin that holds an inventory, be it only the one in `folder`."""
        places = ancestors(os.path.dirname(path), self.top)
        return next((place for place in places if is_within(folder, place) or place in self._around_any), self.top)

    def copies_for(self, folder: str) -> list[str]:
        """Vendored copies of Kubespray. A few of its roles under another name may be a test's."""
        whole = (copy for copy in self.files.copies if _is_whole(copy))
        return [copy for copy in whole if is_within(folder, self.scope(copy, folder))]

    def of_inventory(self, folder: str, config: Config) -> list[Mention]:
        """Those in its scope, but for files that are plainly another inventory's."""
        mentions = [item for item in self.mentions(config) if is_within(folder, self.scope(_path(item), folder))]
        sources = {item.place.source for item in mentions if item.place.source.role is Role.AUTOMATION}
        named = {source: self._named_by(source) for source in sources}
        # One Makefile may name just the inventory that is its default, so each inventory must have a file.
        if self._inventories - set().union(*named.values()):
            return mentions
        return [item for item in mentions if folder in (named.get(item.place.source) or {folder})]

    def claims(self, folder: str, config: Config) -> list[Mention]:
        """The nearest that tell the inventory's release. Configured ones outrank the rest."""
        mentions = [item for item in self.of_inventory(folder, config) if item.numbers and not item.is_remark]
        depths = [len(self.scope(_path(item), folder)) for item in mentions]
        nearest = [item for item, depth in zip(mentions, depths, strict=True) if depth == max(depths)]
        return [item for item in nearest if item.kind == forms.CONFIGURED] or nearest

    def _find_named(self, source: Source) -> set[str]:
        names = {folder: re.escape(os.path.relpath(folder, self.top)) for folder in self._inventories}
        return {folder for folder, name in names.items() if re.search(rf"(?<![\w-]){name}(?![\w-])", source.text)}


def _is_whole(copy: str) -> bool:
    return os.path.basename(copy).lower().startswith("kubespray") or os.path.isfile(os.path.join(copy, "cluster.yml"))


def _path(mention: Mention) -> str:
    return mention.place.source.path


class MentionFinder:
    """Surveys each repository once."""

    def __init__(self, disk: Disk) -> None:
        self.survey = cache(lambda top: Survey(disk, top))
