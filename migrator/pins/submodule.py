"""Kubespray as a git submodule, checked out or not."""

import os
import re
import shlex
from collections.abc import Iterator

from migrator.catalog import history
from migrator.catalog.release import split_release
from migrator.git.repository import OFFLINE, Repository
from migrator.inventory.tree import Disk
from migrator.pins.holder import UPSTREAM, Holder, Position, Stuck, Tag
from migrator.plan.findings import quoted
from migrator.project.checkout import is_checkout
from migrator.project.gitmodules import Declared, declared_in
from migrator.project.mentions.files import Role, Source
from migrator.project.mentions.forms import is_upstream, may_be_kubespray
from migrator.project.mentions.traced import Place

_SHORT = 10


def submodules_of(folder: str, disk: Disk) -> Iterator["Submodule"]:
    """Those of the repository in this folder that are plainly Kubespray."""
    if not (declared := declared_in(folder, disk)):
        return
    source = Source(declared[0].file, Role.AUTOMATION, disk.text(declared[0].file) or "")
    for item in declared:
        commit = Repository(folder).submodule_commit(item.place)
        is_named = may_be_kubespray(item.url) or may_be_kubespray(item.path)
        if commit and (is_named or commit in history.tags() or is_checkout(item.place)):
            yield Submodule(item, commit, _branch_of(item, source))


def _branch_of(item: Declared, source: Source) -> Place | None:
    """Where its branch is written, if that names a release."""
    if not re.fullmatch(r"release-2\.\d+|v2\.\d+\.\d+", item.branch):
        return None
    following = re.compile(r"^[ \t]*\[", re.MULTILINE).search(source.text, item.start)
    setting = re.compile(rf'^[ \t]*branch[ \t]*=[ \t]*"?({re.escape(item.branch)})', re.MULTILINE | re.IGNORECASE)
    match = setting.search(source.text, item.start, following.start() if following else len(source.text))
    return Place(source, *match.span(1)) if match else None


class Submodule(Holder):
    kind = "submodule"

    def __init__(self, declared: Declared, commit: str, branch: Place | None) -> None:
        self.declared, self._branch, self._is_upstream = declared, branch, is_upstream(declared.url)
        is_checked_out = os.path.exists(os.path.join(declared.place, ".git"))
        self._clone = Repository(declared.place, OFFLINE) if is_checked_out else None
        self.file, self.where = declared.place, (declared.file, declared.line)
        self.name = f"The submodule {quoted(declared.path)}"
        tag = history.tags().get(commit) or self._own_tag_of(commit)
        self.numbers = split_release(tag) if tag else None
        self.now = Position(tag or commit[:_SHORT], {branch: branch.text} if branch else {}, commit)

    def _ask(self, *arguments: str) -> str | None:
        """What the submodule's own repository says, if there is one and it knows."""
        return self._clone.answer(*arguments) if self._clone else None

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
        path = shlex.quote(self.declared.path)
        commands = [] if self._clone else [self.declared.update_command]
        has_own_commits = not (self._is_upstream or self.now.commit in history.tags())
        commands += [
            f"git -C {path} fetch {UPSTREAM} tag {tag}",
            f"git -C {path} {'merge' if has_own_commits else 'checkout'} {tag}",
            f"git add -- {path}",
        ]
        push = "" if self._is_upstream else ", and push the result to the fork"
        return f"At the top of the repository, run `{' && '.join(commands)}`{push}."
