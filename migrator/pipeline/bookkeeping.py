"""The edits that go with a step outside the inventory: the release in our configuration file, and a changelog."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING

from msgspec import structs

from migrator.inventory.tree import FileEdit, Tree
from migrator.plan.model import Plan, Step
from migrator.regex import Regex

if TYPE_CHECKING:
    from migrator.pipeline.recorded_releases import RecordedReleases

_UNRELEASED = Regex(r"^#+ \[?Unreleased\b.*\n(?:[ \t\r]*\n)*", re.MULTILINE | re.IGNORECASE)
_FIRST_SECTION = Regex(r"^## ", re.MULTILINE)


class Ledger:
    """Several plans may edit these files in turn, so it remembers what the delivered ones left."""

    def __init__(self, tree: Tree, changelog: str | None) -> None:
        self._tree = tree
        self._changelog = changelog and os.path.realpath(changelog)
        self._releases_in = cache(partial(_recorded_releases, tree))

    def added_to(self, plan: Plan, moves_release: bool) -> Plan:
        tree, steps = self._tree, []
        for step in plan.steps:
            edits = []
            for path, edit in self._editors(plan, step, moves_release):
                if (new := edit(old := tree.text(path) or "")) != old:
                    edits.append(FileEdit(path, path, tree.text(path), new))
                    tree = tree.with_texts({path: new})
            steps.append(structs.replace(step, bookkeeping=[*step.bookkeeping, *edits]) if edits else step)
        return structs.replace(plan, steps=steps)

    def delivered(self, plan: Plan) -> None:
        edits = (edit for step in plan.steps for edit in step.bookkeeping if not edit.is_submodule)
        self._tree = self._tree.with_texts({edit.path: edit.new for edit in edits})

    def _editors(self, plan: Plan, step: Step, moves_release: bool) -> Iterator[tuple[str, Callable[[str], str]]]:
        if moves_release and step.release and (step.is_commit or step.release == plan.destination):
            for file in dict.fromkeys(target.config_file for target in plan.targets if target.config_file):
                entries = {t.config_entry for t in plan.targets if t.config_file == file and t.config_entry is not None}
                if entries:
                    yield os.path.realpath(file), partial(self._releases_in(file).moved, entries, step.release)
        if self._changelog and step.is_commit:
            from migrator.reports.message import release_note

            line = f"- `{plan.name}`: {release_note([step])}"
            yield self._changelog, lambda text: _with_note(text, line)


def _recorded_releases(tree: Tree, file: str) -> "RecordedReleases":
    from migrator.pipeline.recorded_releases import RecordedReleases

    return RecordedReleases(file, tree.text(os.path.realpath(file)) or "")


def _with_note(text: str, line: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text or f"# Changelog{newline}"
    text += "" if text.endswith("\n") else newline
    if heading := _UNRELEASED.search(text):
        head, tail = text[: heading.end()], text[heading.end() :]
    else:
        position = section.start() if (section := _FIRST_SECTION.search(text)) else len(text)
        head, tail = text[:position], text[position:]
        head += (newline if head and not head.endswith(newline * 2) else "") + f"## Unreleased{newline}"
    head += "" if head.endswith(newline * 2) else newline
    return head + line + newline + (newline if tail and not tail.startswith(("- ", "* ")) else "") + tail
