"""Find what pins the Kubespray release, in the work tree or at a revision."""

import os
from functools import cache, cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from migrator.catalog.release import releases
from migrator.git.handling import is_ignored
from migrator.inventory.tree import Disk
from migrator.paths import ancestors
from migrator.project.checkout import is_checkout
from migrator.project.config import Config
from migrator.project.evidence import Evidence, claim_of

if TYPE_CHECKING:
    from migrator.project.commits import Standing
    from migrator.project.mentions import MentionFinder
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

    def around(self, folder: str, root: str) -> Evidence:
        """An enclosing checkout, submodules and requirements.yml."""
        evidence = Evidence()
        places = ancestors(folder, self._revision.top if self._revision else self._disk.boundary)
        if enclosing := next(filter(is_checkout, places), None):
            evidence.checkouts.append(enclosing)
            evidence.add_folder(self._standing(enclosing), "the enclosing checkout", enclosing)
        for place in [*ancestors(folder, root)] or [folder]:
            if os.path.isfile(os.path.join(place, ".gitmodules")):  # spares most runs the reader's imports
                evidence += self._submodules.in_folder(place, folder)
            evidence += self._requirements(place)
        return evidence

    def hints(self, folder: str, root: str, config: Config) -> Evidence:
        """Image tags, clones in scripts, configured pins and vendored copies. Any of them may be out of use."""
        from migrator.project.surroundings import search_top

        # An export has no .git to show where the repository starts.
        survey = self.mentions.survey(self._revision.top if self._revision else search_top(self._disk, folder, root))
        evidence = Evidence()
        for mention in survey.claims(folder, config):
            evidence.add(mention.release or "", mention.origin, mention.place.source.path, mention.place.line)
        for copy in survey.copies_for(folder):
            if self._revision or not is_ignored(copy):  # an ignored one is only a download
                evidence.add_folder(self._standing(copy), f"the copy in {os.path.relpath(copy, survey.top)}", copy)
        # Nothing is here to learn the next release from.
        known = [pin for pin in evidence.pins if pin.release in releases()]
        later = [f"{claim_of(pin)}, which this version does not know" for pin in evidence.pins if pin not in known]
        return replace(evidence, pins=known, unknown=[*evidence.unknown, *later])

    @cached_property
    def mentions(self) -> "MentionFinder":
        from migrator.project.mentions import MentionFinder

        return MentionFinder(self._disk)

    @cached_property
    def _submodules(self) -> "SubmoduleReader":
        from migrator.project.submodules import SubmoduleReader

        return SubmoduleReader(self._disk, self._given_checkout, self._revision, self._expects_unstaged)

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
