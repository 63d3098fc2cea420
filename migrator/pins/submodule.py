"""Kubespray as a git submodule, checked out or not."""

import os
import re
import shlex
from collections.abc import Iterator

from migrator.catalog import history
from migrator.catalog.release import split_release
from migrator.git.repository import Repository
from migrator.inventory.tree import Disk
from migrator.pins.holder import UPSTREAM, Holder, Position, Stuck, Tag
from migrator.plan.findings import quoted
from migrator.project.checkout import is_checkout
from migrator.project.mentions.files import Role, Source
from migrator.project.mentions.forms import is_upstream
from migrator.project.mentions.traced import Place

_SHORT = 10


def submodules_of(folder: str, disk: Disk) -> Iterator["Submodule"]:
    """Those of the repository in this folder that are plainly Kubespray."""
    path = os.path.join(folder, ".gitmodules")
    if not (os.path.isfile(path) and os.path.exists(os.path.join(folder, ".git"))):
        return
    repository, source = Repository(folder), Source(path, Role.AUTOMATION, disk.text(path) or "")
    for section, settings in repository.submodules().items():
        place, url = os.path.normpath(os.path.join(folder, settings.get("path", ""))), settings.get("url", "")
        commit = repository.submodule_commit(place)
        names = {os.path.basename(name.rstrip("/")).lower().removesuffix(".git") for name in (url, place)}
        if commit and ("kubespray" in names or commit in history.tags() or is_checkout(place)):
            yield Submodule(place, commit, url, *_places(source, section, settings.get("branch", "")))


def _places(source: Source, section: str, branch: str) -> tuple[Place, Place | None]:
    """Of the section's heading, and of its branch if that names a release."""
    start = max(source.text.find(f'"{section}"'), 0)
    following = re.compile(r"^[ \t]*\[", re.MULTILINE).search(source.text, start)
    setting = re.compile(rf'^[ \t]*branch[ \t]*=[ \t]*"?({re.escape(branch)})', re.MULTILINE | re.IGNORECASE)
    match = setting.search(source.text, start, following.start() if following else len(source.text))
    names_release = re.fullmatch(r"release-2\.\d+|v2\.\d+\.\d+", branch)
    return Place(source, start, start), Place(source, *match.span(1)) if match and names_release else None


class Submodule(Holder):
    kind = "submodule"

    def __init__(self, folder: str, commit: str, url: str, heading: Place, branch: Place | None) -> None:
        self._is_upstream, self._branch = is_upstream(url), branch
        self._path = os.path.relpath(folder, os.path.dirname(heading.source.path))
        self._clone = Repository(folder) if os.path.exists(os.path.join(folder, ".git")) else None
        self.file, self.where = folder, (heading.source.path, heading.line)
        self.name = f"The submodule {quoted(self._path)}"
        tag = history.tags().get(commit) or self._own_tag_of(commit)
        self.numbers = split_release(tag) if tag else None
        self.now = Position(tag or commit[:_SHORT], {branch: branch.text} if branch else {}, commit)

    def _ask(self, *arguments: str) -> str | None:
        """What the submodule's own repository says, if there is one and it knows."""
        status, output, _ = self._clone.attempt(*arguments) if self._clone else (1, "", "")
        return None if status else output

    def _own_tag_of(self, commit: str) -> str | None:
        tags = (self._ask("tag", "--points-at", commit) or "").split()
        return next((tag for tag in tags if re.fullmatch(r"v2\.\d+\.\d+", tag)), None)

    def _contains(self, commit: str, earlier: str) -> bool:
        return self._ask("merge-base", "--is-ancestor", earlier, commit) is not None

    def at(self, tag: Tag, last: Position) -> Position:
        start = self.now.commit or ""
        commit = self._ask("rev-parse", "--quiet", "--verify", f"refs/tags/{tag}^{{commit}}")
        commit = commit or (tag.commit if self._is_upstream else None)
        if tag.is_reached_by(self.numbers) or (commit and not self.numbers and self._contains(start, commit)):
            return last._replace(texts=self._branch_for(tag))
        if not commit and self._is_upstream:
            raise Stuck(f"we do not know the commit of {tag}")
        if not commit:
            raise Stuck(f"it is a fork, and we cannot see a tag {tag} in it")
        if not (self._is_upstream or self.numbers or self._contains(commit, start)):
            raise Stuck(f"it is a fork, and stands on commits that its {tag} lacks")
        return Position(str(tag), self._branch_for(tag), commit)

    def _branch_for(self, tag: Tag) -> dict[Place, str]:
        if not (branch := self._branch):
            return {}
        if tag.is_reached_by(split_release(branch.text)):
            return {branch: branch.text}
        return {branch: str(tag) if branch.text.startswith("v") else f"release-{tag.release}"}

    def by_hand(self, tag: Tag) -> str:
        path = shlex.quote(self._path)
        commands = [f"git submodule update --init -- {path}"] if not self._clone else []
        has_own_commits = not (self._is_upstream or self.now.commit in history.tags())
        commands += [
            f"git -C {path} fetch {UPSTREAM} tag {tag}",
            f"git -C {path} {'merge' if has_own_commits else 'checkout'} {tag}",
            f"git add -- {path}",
        ]
        push = "" if self._is_upstream else ", and push the result to the fork"
        return f"Run `{' && '.join(commands)}`{push}."
