"""Reads a Kubespray clone through git's plumbing, so its work tree is never touched."""

import re
from collections.abc import Callable, Iterable

from migrator.catalog.release import Release
from migrator.errors import MigratorError
from migrator.git.repository import Repository
from migrator.upstream.scan import Facts, Scans, is_scanned, scan


class Checkout:
    def __init__(self, path: str) -> None:
        self._repository = Repository(path)
        self._tags = self._repository.run("for-each-ref", "--format=%(refname:strip=2)", "refs/tags").split()
        self._texts: dict[str, str] = {}

    def refs(self, release: Release) -> dict[str, str]:
        """What to read for each tag of the release, such as 2.28.1, oldest first. The first is the release's `ref`."""
        patches = [int(match[1]) for tag in self._tags if (match := re.fullmatch(rf"v2\.{release.minor}\.(\d+)", tag))]
        later = {f"{release}.{patch}": f"v{release}.{patch}" for patch in sorted(patches) if patch}
        return {f"{release}.0": release.ref, **later}

    def scans(self, releases: Iterable[Release]) -> Scans:
        return {str(item): {tag: self.scan(ref) for tag, ref in self.refs(item).items()} for item in releases}

    def scans_before(self, first: Release) -> Scans:
        """Of whichever 2.x tags come before the release."""
        matches = (re.fullmatch(r"v2\.(\d+)\.(\d+)", tag) for tag in self._tags)
        scans: Scans = {}
        for minor, patch in sorted((int(match[1]), int(match[2])) for match in matches if match):
            if minor < first.minor:
                scans.setdefault(f"2.{minor}", {})[f"2.{minor}.{patch}"] = self.scan(f"v2.{minor}.{patch}")
        return scans

    def scan(self, ref: str) -> Facts:
        return scan(self.read(ref, is_scanned))

    def read(self, ref: str, is_wanted: Callable[[str], bool]) -> dict[str, str]:
        """The text of each wanted file, by path."""
        blobs = {path: blob for path, blob in self.files(ref).items() if is_wanted(path)}
        texts = self.texts(blobs.values())
        return {path: texts[blob] for path, blob in blobs.items()}

    def tagged_commits(self, release: Release) -> dict[str, str]:
        """The release's tags by commit id, which is all that a submodule that is not checked out gives away."""
        tags = sorted(tag for tag in self._tags if re.fullmatch(rf"v2\.{release.minor}\.\d+", tag))
        return {self._repository.run("rev-parse", f"{tag}^{{commit}}"): tag for tag in tags}

    def ansible_versions(self, tags: Iterable[str]) -> dict[str, str]:
        """What each tag's requirements.txt pins. In some, that file is a link to another, or only includes one."""
        found = {}
        for tag in tags:
            text = self._repository.attempt("show", f"{tag}:requirements.txt")[1]
            if other := re.fullmatch(r"(?:-r )?(requirements\S+)\s*", text):
                text = self._repository.attempt("show", f"{tag}:{other[1]}")[1]
            if version := re.search(r"^ansible==(\S+)", text, re.MULTILINE):
                found[tag] = version[1]
        return found

    def files(self, ref: str) -> dict[str, str]:
        """The blob id of each regular file, by path."""
        try:
            listing = self._repository.run("ls-tree", "-r", "-z", "--full-tree", ref)
        except MigratorError as error:
            raise MigratorError(f"{error}; the clone needs its full history and tags (git fetch --tags)") from error
        entries = (re.fullmatch(r"100\d+ blob (\w+)\t(.*)", entry, re.DOTALL) for entry in listing.split("\0"))
        return {entry[2]: entry[1] for entry in entries if entry}

    def texts(self, blobs: Iterable[str]) -> dict[str, str]:
        """The text of each blob, by id. Most blobs recur in many releases and are fetched once."""
        wanted = set(blobs)
        for blob in wanted - self._texts.keys():
            self._texts[blob] = self._repository.blob(blob).decode(errors="replace")
        return {blob: self._texts[blob] for blob in wanted}
