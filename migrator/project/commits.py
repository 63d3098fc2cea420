"""Where a commit or a checkout of Kubespray stands among its tags.

Its files alone mislead: right after a tag, galaxy.yml gets the next number, on master and on a release branch alike.
"""

import os
from contextlib import suppress
from typing import NamedTuple

from migrator.catalog import history
from migrator.catalog.release import Release, releases, split_release
from migrator.git.repository import OFFLINE, GitError, Repository, RepositoryRefused
from migrator.inventory.tree import Disk
from migrator.paths import git_folder_of
from migrator.project.checkout import Read, default_kubernetes, files_of, version_in


class Standing(NamedTuple):
    version: str
    file: str
    """The name of the file that shows it."""
    between: str = ""
    """For one on the way to that release, something that tells it from others on the way."""
    refusal: RepositoryRefused | None = None
    """Why its history could not be asked."""


class Commit:
    def __init__(self, repository: Repository, sha: str) -> None:
        self._repository, self.sha = repository, sha

    @classmethod
    def find(cls, folder: str, name: str) -> "Commit | None":
        """In a work tree, or in the folder where git keeps a submodule."""
        if any(os.path.exists(os.path.join(folder, sign)) for sign in (".git", "objects")):
            # A submodule that was copied out of its repository still has a .git, which leads nowhere.
            is_work_tree = os.path.isdir(git_folder_of(folder))
            with suppress(GitError) if is_work_tree else suppress(GitError, RepositoryRefused):
                repository = Repository(folder, OFFLINE)
                status, sha, _ = repository.attempt("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}")
                return None if status else cls(repository, sha)
        return None

    def read(self, name: str) -> str:
        return self._answer("cat-file", "blob", f"{self.sha}:{name}")

    @property
    def roles(self) -> str:
        """The same for two commits of a fork that differ only in their inventories."""
        return self._answer("rev-parse", "--quiet", "--verify", f"{self.sha}:roles")

    def contains(self, tag: str) -> bool:
        return any(
            not self._repository.attempt("merge-base", "--is-ancestor", name, self.sha)[0] for name in _names(tag)
        )

    def parting_from(self, tag: str) -> "Commit | None":
        """The last commit that it has in common with the tag, if the repository has that tag."""
        bases = (self._answer("merge-base", name, self.sha) for name in _names(tag))
        return next((Commit(self._repository, sha) for sha in bases if sha), None)

    def _answer(self, *arguments: str) -> str:
        return self._repository.answer(*arguments) or ""


def _names(tag: str) -> list[str]:
    """A fork may have fetched upstream's commits without its tags."""
    return [*(sha for sha, name in history.tags().items() if name == tag), f"refs/tags/{tag}"]


def standing_of_folder(folder: str, disk: Disk, commit: Commit | None = None) -> Standing | None:
    """`commit` is the one that the folder was exported from."""
    read = files_of(folder, disk)
    # In the midst of `git merge upstream`, the files are ahead of HEAD.
    commits = [commit] if commit else (Commit.find(folder, name) for name in ("MERGE_HEAD", "HEAD"))
    version = version_in(read)
    try:
        return _standing(read, next((item for item in commits if item and version_in(item.read) == version), None))
    except RepositoryRefused as refusal:
        by_files = _standing(read, None)
        return by_files and by_files._replace(refusal=refusal)


def standing_of_commit(commit: Commit) -> Standing | None:
    return _standing(commit.read, commit)


def _standing(read: Read, commit: Commit | None) -> Standing | None:
    if not (version := version_in(read)):
        return None
    claimed = Standing(*version)
    if commit and (tag := history.tags().get(commit.sha)):
        return claimed._replace(version=tag.removeprefix("v"))
    if not (numbers := split_release(claimed.version)):
        return claimed
    release, patch = Release(numbers[0]), numbers[1]
    if patch:
        is_short = commit and patch in history.patches(release) and _is_before(commit, release, patch)
        return claimed._replace(version=str(release)) if is_short else claimed
    # Any will do: v2.17.0 is not in the history of release-2.17.
    if commit and any(commit.contains(f"v{release}.{number}") for number in history.patches(release)):
        return claimed
    if commit and _is_before(commit, release, 0):
        return claimed._replace(between=commit.roles or commit.sha)
    # An unpacked archive or a shallow clone has no history, but may lack the Kubernetes that the tag came with.
    default = default_kubernetes(read)
    if default and release in releases()[1:] and default[0] < release.kubernetes("default"):
        return claimed._replace(between=commit.roles if commit else str(default[0]))
    return claimed


def _is_before(commit: Commit, release: Release, patch: int) -> bool:
    """Whether its history shows that it lies between this tag and the one before."""
    tag = f"v{release}.{patch}"
    earlier = f"v{release}.{patch - 1}" if patch else f"v{Release(release.minor - 1)}.0"
    if commit.contains(tag) or not commit.contains(earlier):
        return False
    # A fork that squashed or copied the tag's files in has its number, though not from upstream's commits.
    parting = commit.parting_from(tag)
    return not parting or version_in(parting.read) == version_in(commit.read)
