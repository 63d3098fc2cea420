"""Find what pins the Kubespray release, in the work tree or at a revision."""

import os
from functools import cache, cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.catalog.release import releases
from migrator.git.handling import is_ignored
from migrator.inventory.tree import Disk
from migrator.paths import ancestors, is_within
from migrator.project.checkout import is_checkout
from migrator.project.config import Config
from migrator.project.evidence import Evidence, claim_of
from migrator.project.gitmodules import Declared, declared_in

if TYPE_CHECKING:
    from migrator.project.commits import Standing
    from migrator.project.mentions import MentionFinder
    from migrator.project.mentions.finder import Survey
    from migrator.project.revisions import Revision
    from migrator.project.submodules import SubmoduleReader

OPTION = "--kubespray"
REQUIREMENTS = (
    "requirements.yml",
    "requirements.yaml",
    "collections/requirements.yml",
    "collections/requirements.yaml",
)


class PinFinder:
    def __init__(
        self, disk: Disk, given_checkout: str | None, revision: "Revision | None" = None, expects_unstaged: bool = False
    ) -> None:
        """With a revision, the folders to ask about are those of its export."""
        self._disk, self._revision = disk, revision
        self._given_checkout = given_checkout and os.path.realpath(given_checkout)
        self._expects_unstaged = expects_unstaged
        self._declared = cache(lambda folder: declared_in(folder, disk))
        self._requirements = cache(self._read_requirements)
        self._standing = cache(self._read_standing)

    @cached_property
    def given(self) -> Evidence:
        evidence = Evidence()
        if folder := self._given_checkout:
            from migrator.project.commits import standing_of_folder

            evidence.checkouts.append(folder)
            evidence.add_folder(standing_of_folder(folder, Disk()), OPTION, folder)
        return evidence

    def around(self, folder: str, root: str, config: Config) -> Evidence:
        """An enclosing checkout, submodules and requirements.yml."""
        evidence = Evidence()
        places = ancestors(folder, self._revision.top if self._revision else self._disk.boundary)
        if enclosing := next(filter(is_checkout, places), None):
            evidence.checkouts.append(enclosing)
            evidence.add_folder(self._standing(enclosing), "the enclosing checkout", enclosing)
        for place in [*ancestors(folder, root)] or [folder]:
            if submodules := self.submodules_for(folder, root, config, place):  # spares most runs the reader's imports
                evidence += self._submodules.read(submodules)
            evidence += self._requirements(place)
        return evidence

    def submodules_for(self, folder: str, root: str, config: Config, repository: str) -> list[Declared]:
        """Those of a repository around the inventory that it runs from."""
        return self.serving(self._declared(repository), folder, root, config)

    def serving(self, submodules: list[Declared], folder: str, root: str, config: Config) -> list[Declared]:
        """The nearest. One that stands with other inventories is borrowed only for want of a pin nearby."""
        nearest = _nearest(submodules, folder)
        if all(is_within(folder, os.path.dirname(item.place)) for item in nearest):  # spares most runs the survey
            return nearest
        survey = self.survey(folder, root)
        if in_scope := [item for item in submodules if is_within(folder, survey.scope(item.place, folder))]:
            return _nearest(in_scope, folder)
        files = [mention.place.source.path for mention in survey.claims(folder, config)]
        scopes = {survey.scope(path, folder) for path in files + self.copies(survey, folder)}
        return [item for item in nearest if all(is_within(item.place, scope) for scope in scopes)]

    def hints(self, folder: str, root: str, config: Config) -> Evidence:
        """Image tags, clones in scripts, configured pins and vendored copies. Any of them may be out of use."""
        survey = self.survey(folder, root)
        evidence = Evidence()
        for mention in survey.claims(folder, config):
            evidence.add(mention.release or "", mention.origin, mention.place.source.path, mention.place.line)
        for copy in self.copies(survey, folder):
            evidence.add_folder(self._standing(copy), f"the copy in {os.path.relpath(copy, survey.top)}", copy)
        # Nothing is here to learn the next release from.
        known = [pin for pin in evidence.pins if pin.release in releases()]
        later = [f"{claim_of(pin)}, which this version does not know" for pin in evidence.pins if pin not in known]
        return replace(evidence, pins=known, unknown=[*evidence.unknown, *later])

    @cached_property
    def _mentions(self) -> "MentionFinder":
        from migrator.project.mentions import MentionFinder

        return MentionFinder(self._disk)

    @cached_property
    def _submodules(self) -> "SubmoduleReader":
        from migrator.project.submodules import SubmoduleReader

        return SubmoduleReader(self._disk, self._given_checkout, self._revision, self._expects_unstaged)

    def survey(self, folder: str, root: str) -> "Survey":
        from migrator.project.surroundings import search_top

        # An export has no .git to show where the repository starts.
        return self._mentions.survey(self._revision.top if self._revision else search_top(self._disk, folder, root))

    def copies(self, survey: "Survey", folder: str) -> list[str]:
        """An ignored one is only a download."""
        return [copy for copy in survey.copies_for(folder) if self._revision or not is_ignored(copy)]

    def _read_standing(self, folder: str) -> "Standing | None":
        from migrator.project.commits import Commit, standing_of_folder

        revision = self._revision
        commit = Commit.find(revision.root, revision.object) if revision and folder == revision.top else None
        return standing_of_folder(folder, self._disk, commit)

    def _read_requirements(self, folder: str) -> Evidence:
        evidence = Evidence()
        for path in (os.path.join(folder, name) for name in REQUIREMENTS):
            text = self._disk.text(path) or "" if os.path.isfile(path) else ""
            if "kubespray" in text.lower():
                from migrator.project.mentions.mention import mentions_in_file

                for mention in mentions_in_file(path, text):
                    if mention.release:
                        evidence.add(mention.release, os.path.basename(path), path, mention.place.line)
        return evidence


def _nearest(submodules: list[Declared], folder: str) -> list[Declared]:
    """Where clusters have a submodule each, an inventory's own is the one that shares most folders with it."""
    shared = [len(os.path.commonpath([item.place, folder])) for item in submodules]
    return [item for item, length in zip(submodules, shared, strict=True) if length == max(shared)]
