"""Find what pins the Kubespray release, in the work tree or at a revision."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

import yaml

from migrator.catalog.release import releases, split_release
from migrator.effective.target import Pin
from migrator.errors import FileError
from migrator.git.repository import Repository
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, is_within, repository_of
from migrator.project.checkout import is_checkout
from migrator.project.commits import Commit, Standing, standing_of_folder
from migrator.project.config import Config
from migrator.project.evidence import Evidence, claim_of
from migrator.project.revisions import Revision
from migrator.project.submodules import SubmoduleReader
from migrator.syntax import document
from migrator.syntax.outline import outline

if TYPE_CHECKING:
    from migrator.project.mentions import MentionFinder
    from migrator.project.mentions.finder import Survey

OPTION = "--kubespray"
_REQUIREMENTS = (
    "requirements.yml",
    "requirements.yaml",
    "collections/requirements.yml",
    "collections/requirements.yaml",
)


class PinFinder:
    def __init__(
        self, disk: Disk, given_checkout: str | None, revision: Revision | None = None, expects_unstaged: bool = False
    ) -> None:
        """With a revision, the folders to ask about are those of its export."""
        self._disk, self._revision = disk, revision
        self._given_checkout = given_checkout and os.path.realpath(given_checkout)
        self._submodules = SubmoduleReader(disk, self._given_checkout, revision, expects_unstaged)
        self._in_folder = cache(self._read_folder)
        self._standing = cache(self._read_standing)

    @cached_property
    def given(self) -> Evidence:
        evidence = Evidence()
        if folder := self._given_checkout:
            evidence.checkouts.append(folder)
            evidence.add_folder(standing_of_folder(folder, Disk()), OPTION, folder)
        return evidence

    def around(self, folder: str, root: str) -> Evidence:
        """An enclosing checkout, submodules and requirements.yml."""
        evidence = Evidence()
        places = ancestors(folder, self._revision.top if self._revision else self._disk.boundary)
        if enclosing := next(filter(is_checkout, places), None):
            evidence.checkouts.append(enclosing)
            evidence.add_folder(self._standing(enclosing), "the enclosing checkout", enclosing)
        return sum(map(self._in_folder, [*ancestors(folder, root)] or [folder]), evidence)

    def hints(self, folder: str, root: str, config: Config) -> Evidence:
        """Image tags, clones in scripts, configured pins and vendored copies. Any of them may be out of use."""
        survey = self._mentions.survey(folder, root)
        evidence = Evidence(self._mentions.claims(folder, root, config))
        evidence.unknown += _unknown_mentions(survey, folder, config, evidence.pins)
        for copy in survey.files.copies:
            is_named = os.path.basename(copy).lower().startswith("kubespray")
            if is_named and is_within(folder, survey.scope(copy, folder)) and not self._is_downloaded(copy):
                evidence.add_folder(self._standing(copy), f"the copy in {os.path.relpath(copy, survey.top)}", copy)
        # Nothing is here to learn the next release from.
        known = [pin for pin in evidence.pins if pin.release in releases()]
        later = [f"{claim_of(pin)}, which this version does not know" for pin in evidence.pins if pin not in known]
        return replace(evidence, pins=known, unknown=[*evidence.unknown, *later])

    @cached_property
    def _mentions(self) -> "MentionFinder":
        from migrator.project.mentions import MentionFinder

        return MentionFinder(self._disk)

    def _is_downloaded(self, copy: str) -> bool:
        root = None if self._revision else repository_of(copy)
        return root is not None and Repository(root).is_ignored(copy)

    def _read_standing(self, folder: str) -> Standing | None:
        revision = self._revision
        commit = Commit.find(revision.root, revision.object) if revision and folder == revision.top else None
        return standing_of_folder(folder, self._disk, commit)

    def _read_folder(self, folder: str) -> Evidence:
        evidence = self._submodules.in_folder(folder)
        self._requirements(folder, evidence)
        return evidence

    def _requirements(self, folder: str, evidence: Evidence) -> None:
        for path in (os.path.join(folder, name) for name in _REQUIREMENTS):
            text = self._disk.text(path) or "" if os.path.isfile(path) else ""
            if "kubespray" not in text.lower():
                continue
            try:
                document.load(path, text)
            except FileError:
                continue
            data = yaml.load(text.removeprefix(document.BOM), yaml.CBaseLoader)
            items = data.get("collections") if isinstance(data, dict) else None
            for index, item in enumerate(items if isinstance(items, list) else ()):
                entry = (
                    item
                    if isinstance(item, dict)
                    else dict(zip(("name", "version"), str(item).split(","), strict=False))
                )
                version = str(entry.get("version", "")).removeprefix("==")
                if "kubespray" in f"{entry.get('name')}{entry.get('source')}".lower() and split_release(version):
                    evidence.add(
                        version, os.path.basename(path), path, outline(text).line(("collections", index, "version"))
                    )


def _unknown_mentions(survey: "Survey", folder: str, config: Config, known: list[Pin]) -> Iterator[str]:
    """Those that name a release outside the catalog, unless a pin nearer to the inventory overrules them."""
    from migrator.project.mentions.finder import origin_of
    from migrator.project.mentions.mention import Obstacle

    nearest = max((survey.scope(pin.file or folder, folder) for pin in known), key=len, default=survey.top)
    minors = {release.minor for release in (*releases(), *(pin.release for pin in known))}
    for mention in survey.of_inventory(folder, config):
        path = mention.place.source.path
        is_pin = mention.obstacle not in (Obstacle.PROSE, Obstacle.IN_INVENTORY)
        if is_pin and mention.numbers and mention.numbers[0] not in minors and is_within(path, nearest):
            claim = f"{origin_of(mention)} says 2.{mention.numbers[0]} ({path}:{mention.place.line})"
            yield f"{claim}, which this version does not know"
