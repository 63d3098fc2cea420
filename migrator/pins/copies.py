"""Kubespray that no pin chooses: a fork around the inventory, a vendored copy, or one that we cannot find."""

import os
import shlex

from migrator.catalog import history
from migrator.catalog.release import split_release
from migrator.inventory.tree import Disk
from migrator.paths import is_within
from migrator.pins.holder import UPSTREAM, Holder, Position, Stuck, Tag
from migrator.plan.findings import quoted
from migrator.project.checkout import version_of
from migrator.project.commits import Commit
from migrator.project.config import FILE_NAME


class Copy(Holder):
    kind = "copy"

    def __init__(self, folder: str, inventory: str, root: str, disk: Disk) -> None:
        self._folder = os.path.relpath(folder, root)
        self._is_clone = os.path.exists(os.path.join(folder, ".git"))
        self._holds_inventory = is_within(inventory, folder)
        version, file = version_of(folder, disk) or ("", None)
        self.file, self.where, self.now = folder, (file, 1), Position(version)
        self.numbers = split_release(version)
        self.name = "Kubespray" if self._holds_inventory else f"The Kubespray in {quoted(self._folder)}"

    def at(self, tag: Tag, last: Position) -> Position:
        if self.numbers and self.numbers[0] >= tag.release.minor:
            return last
        raise Stuck("the inventory lives in a copy of it" if self._holds_inventory else "it is a vendored copy")

    def by_hand(self, tag: Tag) -> str:
        if not self._is_clone:
            fetch = f"git clone --depth 1 --branch {tag} {UPSTREAM} kubespray-{tag}"
            return f"Replace its files with those of {tag}, and redo your own changes to them: `{fetch}`."
        git = "git" if self._folder == "." else f"git -C {shlex.quote(self._folder)}"
        fetch = f"{git} fetch {UPSTREAM} tag {tag}"
        if (head := Commit.find(self.file, "HEAD")) and head.sha in history.tags():  # it has no commits of its own
            return f"Run `{fetch} && {git} checkout {tag}`."
        return f"Merge {tag} on a branch from this commit: `{fetch} && {git} merge {tag}`."


class NoPin(Holder):
    kind = file = ""
    name, where, now = "Kubespray", (None, None), Position("")

    def at(self, tag: Tag, last: Position) -> Position:
        raise Stuck("no pin of it was found")

    def by_hand(self, tag: Tag) -> str:
        return (
            f"In your clone of Kubespray, run `git fetch --tags && git checkout {tag}`. If a file of this repository"
            f" has the tag, list it under `pins` in {FILE_NAME}."
        )
