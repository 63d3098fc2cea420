"""Move the releases that our configuration file records."""

from collections.abc import Collection
from typing import NamedTuple

import yaml

from migrator.catalog.release import Release, find_release
from migrator.editing import yaml_nodes
from migrator.editing.operations import CannotEdit, Operation, Put
from migrator.editing.yaml_editor import edit_yaml
from migrator.editing.yaml_splices import locate
from migrator.errors import FileError
from migrator.syntax.document import BOM, is_json
from migrator.syntax.line_ends import LONE_CR

_KEY = "release"


class _Spot(NamedTuple):
    """Where a value stands, in a way that stays true when it or another is replaced."""

    line: int
    before: int
    after: int
    """How many characters its line has on each side."""


class RecordedReleases:
    """Each inventory's plan edits the file anew. To parse all of it each time would be quadratic in inventories."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._spots = _spots(text.removeprefix(BOM))

    def moved(self, entries: Collection[int], release: Release, text: str) -> str:
        """The text, as first read or as moved since, with those entries on the release that were behind it."""
        try:
            if not self._spots:
                return _moved_in_document(text, [("inventories", index, _KEY) for index in sorted(entries)], release)
            bom = BOM if text.startswith(BOM) else ""
            lines = text.removeprefix(bom).split("\n")
            for spot in (self._spots[index] for index in entries):
                lines[spot.line] = _moved_in_line(lines[spot.line], spot, release)
            return bom + "\n".join(lines)
        except CannotEdit as error:
            raise FileError(self._path, f"the release cannot be moved, because {error}") from None


def _spots(text: str) -> dict[int, _Spot]:
    """By entry. Empty unless each release is written out on one line, which has no other."""
    if is_json(text) or LONE_CR.search(text):
        return {}
    try:
        source = yaml_nodes.parse(text)
        entries = locate(source, ("inventories",))[0].children
    except CannotEdit:
        return {}
    spots: dict[int, _Spot] = {}
    line = position = 0
    for index, entry in enumerate(entries):
        if node := entry.by_key.get(_KEY):
            breaks = text.count("\n", position, node.start)
            if source.aliases or (spots and not breaks) or "\n" in text[node.start : node.end]:
                return {}
            line, position = line + breaks, node.start
            line_end = source.line_end(node.end)
            after = len(text[node.end : line_end].removesuffix("\n"))
            spots[index] = _Spot(line, source.column(node.start), after)
    return spots


def _moved_in_line(line: str, spot: _Spot, release: Release) -> str:
    lead, end = f"{_KEY}: ", len(line) - spot.after
    alone = _moved_in_document(lead + line[spot.before : end], [(_KEY,)], release)
    return line[: spot.before] + alone.removeprefix(lead) + line[end:]


def _moved_in_document(text: str, routes: list[tuple[str | int, ...]], release: Release) -> str:
    data = yaml.load(text.removeprefix(BOM), yaml.CBaseLoader)  # as text, so that an unquoted 2.30 is not 2.3
    operations: list[Operation] = []
    for route in routes:
        recorded = data
        for key in route:
            recorded = recorded[key]
        if find_release(recorded, may_be_next=True) < release:
            operations.append(Put(route, str(release)))
    return edit_yaml(text, operations) if operations else text
