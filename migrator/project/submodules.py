"""The release of a Kubespray submodule: by its files, by its commit, or at last by its branch."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from migrator.catalog import history
from migrator.catalog.release import Release, split_release
from migrator.catalog.rules import INFO, WARNING
from migrator.effective.target import Pin, Remark
from migrator.errors import UsageError
from migrator.git.repository import Repository, RepositoryRefused
from migrator.inventory.tree import Disk
from migrator.project.checkout import is_checkout
from migrator.project.commits import Commit, Standing, standing_of_commit, standing_of_folder
from migrator.project.evidence import Evidence
from migrator.project.gitmodules import Declared
from migrator.project.revisions import Revision

RULE = "submodule-not-updated"
_MOST_VISITED = 200


class SubmoduleReader:
    def __init__(self, disk: Disk, clone: str | None, revision: Revision | None, expects_unstaged: bool) -> None:
        """`clone` is another place that may have the commits. With a revision, the folders are in its export."""
        self._disk, self._clone, self._revision, self._expects_unstaged = disk, clone, revision, expects_unstaged
        self._evidence_of = cache(self._evidence)

    def read(self, submodules: Iterable[Declared]) -> Evidence:
        evidence = Evidence()
        for submodule in submodules:
            found = self._evidence_of(submodule)
            evidence += found
            if found.pins and (numbers := split_release(submodule.branch)):
                evidence.overruled_branches.append(Release(numbers[0]))
        return evidence

    def _evidence(self, submodule: Declared) -> Evidence:
        by_files = Evidence()
        if self._disk.allows(submodule.place) and is_checkout(submodule.place):
            place = os.path.realpath(submodule.place)
            by_files.checkouts.append(place)
            by_files.add_folder(standing_of_folder(place, self._disk), submodule.origin, place)
        try:
            return self._with_commit(submodule, by_files)
        except RepositoryRefused as refusal:
            return by_files + Evidence(refusals=[refusal])

    def _with_commit(self, submodule: Declared, by_files: Evidence) -> Evidence:
        if self._revision:
            recorded = self._revision.submodules.get(submodule.place)
        else:
            recorded = Repository(submodule.folder).submodule_commit(submodule.place)
        if not by_files.checkouts:
            return self._by_commit(submodule, recorded)
        (place,) = by_files.checkouts
        head = Commit.find(place, "HEAD")
        if not (recorded and head) or head.sha == recorded:
            return by_files
        by_commit = self._by_commit(submodule, recorded)
        shown, meant = _describe(by_files, head.sha), _describe(by_commit, recorded)
        message = f"The repository records {meant} for {submodule.origin}, but its files are those of {shown}."
        if self._was_recorded(submodule, head.sha):
            message += " It was not updated, so the recorded commit counts."
            action = f"Run `{submodule.update_command}` before any playbook."
            remark = Remark(RULE, WARNING, message, action, submodule.file, submodule.line)
            return by_commit + Evidence(checkouts=[place], outdated_checkouts=[place], remarks=[remark])
        message += " That looks like a move that is not committed yet, so the files count."
        action = f"Commit the move, or take it back with `{submodule.update_command}`."
        return by_files + Evidence(remarks=[Remark(RULE, INFO, message, action, submodule.file, submodule.line)])

    def _was_recorded(self, submodule: Declared, sha: str) -> bool:
        """Whether an earlier `git submodule update` explains this commit."""
        repository = Repository(submodule.folder)
        starts = {"HEAD"}
        if not self._expects_unstaged:
            # After `git checkout` of an earlier commit, the one that recorded it is no ancestor.
            visited = repository.attempt("reflog", f"--max-count={_MOST_VISITED}", "--format=%H", "HEAD", "--")[1]
            starts.update(["--branches", *visited.split()])
        search = ["--max-count=1", "--format=%H", "--no-patch", "--full-history", "--ignore-submodules=none"]
        search += [f"--find-object={sha}", *sorted(starts), "--", f":(literal){submodule.path}"]
        return bool(repository.attempt("log", *search)[1])

    def _by_commit(self, submodule: Declared, sha: str | None) -> Evidence:
        evidence = Evidence()
        if sha and (standing := self._standing(submodule, sha)):
            evidence.add(standing.version, submodule.origin, submodule.file, submodule.line, standing.between)
            return evidence
        if sha:
            evidence.unreadable.append(
                f"{submodule.origin} is at {sha[:10]}, which is no tag that we know and has not been fetched"
                f" (`{submodule.update_command}` does that)"
            )
        if split_release(submodule.branch):
            origin = f"the branch of {submodule.origin}"
            with suppress(UsageError):
                evidence.branches.append(Pin.parse(submodule.branch, origin, submodule.file, submodule.line))
            if not evidence.branches:
                evidence.unreadable.append(f"{origin} is {submodule.branch}, which this version does not know")
        return evidence

    def _standing(self, submodule: Declared, sha: str) -> Standing | None:
        if tag := history.tags().get(sha):
            return Standing(tag, "")
        commits = (Commit.find(store, sha) for store in self._stores(submodule))
        return next((standing_of_commit(commit) for commit in commits if commit), None)

    def _stores(self, submodule: Declared) -> Iterator[str]:
        """Where its commits may be. Somebody else's clone is not followed anywhere."""
        if self._disk.boundary:
            return
        folder = self._revision.now(submodule.folder) if self._revision else submodule.folder
        yield os.path.join(folder, submodule.path)
        if os.path.isdir(folder):
            kept = Repository(folder).attempt("rev-parse", "--git-path", f"modules/{submodule.section}")[1]
            yield from [os.path.join(folder, kept)] if kept else []
        yield from [self._clone] if self._clone else []


def _describe(evidence: Evidence, sha: str) -> str:
    return f"{sha[:10]} (Kubespray {evidence.pins[0].version})" if evidence.pins else sha[:10]
