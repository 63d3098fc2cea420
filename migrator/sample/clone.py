"""The sample inventory at each tag of a git clone of Kubespray. Its work tree is never looked at."""

import os
import re
import shlex
from collections.abc import Mapping
from functools import cached_property, lru_cache

from migrator.catalog.release import Release
from migrator.encoding import decode
from migrator.errors import UsageError
from migrator.git.repository import Repository
from migrator.syntax.document import BOM

SAMPLE = "inventory/sample"
UPSTREAM = "https://github.com/kubernetes-sigs/kubespray"
Tag = tuple[int, int]
"""Minor and patch number. An untagged commit that stands for a release has the patch number -1."""
Sample = Mapping[str, str]
"""Texts by their paths in the sample."""


class Clone:
    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self._repository = Repository(self.folder)
        self._texts: dict[str, str] = {}
        self._samples: dict[Tag, Sample] = {}
        self._drafts: dict[tuple[Tag | None, Tag], dict[str, list[str]]] = {}
        status, prefix, _ = self._repository.attempt("rev-parse", "--show-prefix")
        if status or prefix:
            raise _unfit(f"{folder} is not a git clone")
        if self._repository.is_partial():
            raise _unfit(f"{folder} is a partial clone, which would have to download each old file")

    @cached_property
    def _revisions(self) -> dict[Tag, str]:
        names = self._repository.run("for-each-ref", "--format=%(refname)", "refs/tags").splitlines()
        matches = filter(None, (re.fullmatch(r"refs/tags/v2\.(\d+)\.(\d+)", name) for name in names))
        return {(int(match[1]), int(match[2])): match[0] for match in matches}

    @property
    def tags(self) -> list[Tag]:
        return sorted(self._revisions)

    def tag_of(self, release: Release, patch: int | None) -> Tag | None:
        """The exact tag, or else the release's newest. None only for a release that may not be tagged yet."""
        if own := [tag for tag in self.tags if tag[0] == release.minor]:
            return next((tag for tag in own if tag[1] == patch), own[-1])
        if not (release.provisional or release.learnt):
            raise UsageError(
                f"--refresh-sample needs the sample of Kubespray {release}, but {self.folder} has no tag"
                f" v{release}.N. Fetch the tags with `git -C {shlex.quote(self.folder)} fetch --tags {UPSTREAM}`"
            )
        commit = f"{release.ref}^{{commit}}"
        if not release.ref or self._repository.attempt("rev-parse", "--quiet", "--verify", commit)[0]:
            return None
        self._revisions[release.minor, -1] = release.ref
        return release.minor, -1

    def name_of(self, tag: Tag) -> str:
        return self._revisions[tag].removeprefix("refs/tags/")

    def sample(self, tag: Tag) -> Sample:
        if tag not in self._samples:
            listing = self._repository.run("ls-tree", "-r", "-z", self._revisions[tag], "--", f"{SAMPLE}/")
            files = re.findall(r"(?:^|\0)100\d+ blob (\w+)\t([^\0]*)", listing)
            self._samples[tag] = {path.removeprefix(f"{SAMPLE}/"): self._text(blob) for blob, path in files}
        return self._samples[tag]

    def drafts(self, since: Tag | None, tag: Tag) -> dict[str, list[str]]:
        """By path, the texts that commits up to the tag gave a file. Many people copied from a branch."""
        if (since, tag) not in self._drafts:
            commits = [self._revisions[tag], *([f"^{self._revisions[since]}"] if since else [])]
            options = (
                "--raw",
                "--root",
                "-z",
                "--no-abbrev",
                "--no-renames",
                "--no-show-signature",
                "--no-follow",
                "--format=",
            )
            log = self._repository.run("log", *options, *commits, "--", f"{SAMPLE}/")
            found = self._drafts[since, tag] = {}
            for blob, path in re.findall(r":\d+ 100\d+ \w+ (\w+) [AM]\0([^\0]*)", log):
                found.setdefault(path.removeprefix(f"{SAMPLE}/"), []).append(self._text(blob))
        return self._drafts[since, tag]

    def has_word(self, tag: Tag, word: str) -> bool:
        """Whether the tag's roles or playbooks have it, which a fork's may. If git cannot tell, they may."""
        search = ("grep", "--quiet", "--word-regexp", "--fixed-strings", "-e", word, self._revisions[tag])
        return self._repository.attempt(*search, "--", "roles", "playbooks")[0] != 1

    def _text(self, blob: str) -> str:
        if blob not in self._texts:
            self._texts[blob] = plain(decode(self._repository.blob(blob)))
        return self._texts[blob]


def _unfit(cause: str) -> UsageError:
    return UsageError(
        f"--refresh-sample reads the samples from Kubespray's tags, but {cause}. Make a full clone with"
        f" `git clone {UPSTREAM}`, and name it with --kubespray"
    )


def plain(text: str) -> str:
    """Without what an editor or a checkout may have added."""
    return text.removeprefix(BOM).replace("\r\n", "\n")


@lru_cache(maxsize=1)
def open_clone(folder: str) -> Clone:
    """All inventories of a run share what has been read."""
    return Clone(folder)
