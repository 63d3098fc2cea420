"""From the uses of Kubespray in a repository's files to the places where their versions are written."""

import enum
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from migrator.catalog import history
from migrator.catalog.release import split_release
from migrator.project.mentions import forms
from migrator.project.mentions.files import Role, Source
from migrator.project.mentions.forms import Use
from migrator.project.mentions.traced import Place, Traced, lines, mappings
from migrator.project.mentions.variables import Variables

_NUMBERS = re.compile(r"2\.\d+(?:\.\d+)?")
_PLAIN = re.compile(r"v?2\.\d+\.\d+|(?:release-|v)?2\.\d+|[0-9a-f]{40}")
_FLOATING = re.compile(r"master|main|latest|HEAD|\*|[0-9a-f]{7,40}|[<>!]=?\s*v?2\..*")
# The version of something else: a part of an image or address, or the value of an option.
_BEFORE_A_VERSION = re.compile(r"""(?:[\w}][:/@-]|==|--(?:branch|version)[=\s]+["']?|\s-b\s+["']?)v?$""")
_ORIGINS = {
    forms.REQUIREMENTS: "the collection",
    forms.IMAGE: "the image tag",
    forms.CLONE: "the clone",
    forms.VARIABLE: "the variable",
    forms.CONFIGURED: "the pin",
}


class Obstacle(enum.Enum):
    """Why a pin is not ours to move. Each follows "because"."""

    DIGEST = "its digest decides what is pulled, and we cannot see the new one"
    FORK = "it is a fork or a build of your own, whose tags we cannot see"
    NO_RELEASE = "it names no release"
    IN_PIECES = "it is put together from several variables"
    SHARED_VARIABLE = "its variable gives the version of something else too"
    ARCHIVE = "the name of the unpacked folder goes with it"
    IN_INVENTORY = "it is a variable of the inventory, which Kubespray does not read"
    PROSE = "it stands in a document, where it may tell of the past"


class Mention(NamedTuple):
    kind: str
    place: Place
    """What to replace: the whole version or, if a variable holds no more, its numbers."""
    version: str
    """All of it, such as v2.27.0, release-2.27 or a commit."""
    obstacle: Obstacle | None = None

    @property
    def origin(self) -> str:
        return f"{_ORIGINS[self.kind]} in {os.path.basename(self.place.source.path)}"

    @property
    def release(self) -> str | None:
        """As an option would give it, if it names one."""
        name = history.tags().get(self.version, self.version)
        return name if split_release(name) else None

    @property
    def numbers(self) -> tuple[int, int | None] | None:
        """Minor and patch number."""
        return split_release(self.release or "")


def mentions_in_file(path: str, text: str) -> list[Mention]:
    sources = [Source(path, Role.AUTOMATION, text)]
    return mentions_in(sources, Variables(sources))


def mentions_in(sources: Sequence[Source], variables: Variables) -> list[Mention]:
    """One for each place. Where a variable has several uses, the surest speaks for it."""
    relevant = [source for source in sources if source.names_kubespray]
    readings = {source: [variables.readings(line) for line in lines(source)] for source in relevant}
    uses = [use for source in relevant for use in _uses(source, readings[source], variables)]
    uses.sort(key=lambda use: (not use.has_digest, not use.is_upstream, use.is_download))
    uses += [use for source in relevant for use in _named_variables(source, variables)]
    every_line = [line for groups in readings.values() for group in groups for line in group]
    found: list[Mention] = []
    for mention in filter(None, map(_mention, uses)):
        if not any(mention.place.overlaps(other.place) for other in found):
            is_shared = not mention.obstacle and _serves_another(mention.place, every_line)
            found.append(mention._replace(obstacle=Obstacle.SHARED_VARIABLE) if is_shared else mention)
    return sorted(found, key=lambda mention: (mention.place.source.path, mention.place.start))


def _uses(source: Source, readings: Sequence[Sequence[Traced]], variables: Variables) -> Iterator[Use]:
    is_requirement = bool(re.fullmatch(r".*requirements.*\.ya?ml", os.path.basename(source.path)))
    for use in forms.uses_in_lines(readings):
        yield use._replace(kind=forms.REQUIREMENTS) if is_requirement else use
    for route, entries in mappings(source).items():
        expanded = {key: variables.readings(value) for key, value in entries.items()}
        yield from forms.uses_in_mapping(expanded, is_requirement or "collections" in route)


def _named_variables(source: Source, variables: Variables) -> Iterator[Use]:
    for name, values in variables.defined_in(source).items():
        for value in values if forms.is_version_variable(name) else ():
            for reading in variables.readings(value):
                if split_release(reading.text):
                    yield Use(forms.VARIABLE, reading, is_upstream=True)


def _mention(use: Use) -> Mention | None:
    version = use.version
    if not (split_release(version.text) or (use.is_upstream and _FLOATING.fullmatch(version.text))):
        return None
    numbers = _NUMBERS.search(version.text)
    place = version.place() or (version.part(*numbers.span()).place() if numbers else None)
    if not place:
        source, start = version.origins[numbers.start() if numbers else 0]
        return Mention(use.kind, Place(source, start, start + 1), version.text, Obstacle.IN_PIECES)
    mention = Mention(use.kind, place, version.text)
    return mention._replace(obstacle=_obstacle(use, mention))


def _obstacle(use: Use, mention: Mention) -> Obstacle | None:
    source = mention.place.source
    if source.role is Role.PROSE:
        return Obstacle.PROSE
    if source.role is Role.VARIABLES:
        return Obstacle.IN_INVENTORY
    if use.has_digest:
        return Obstacle.DIGEST
    if not mention.numbers:
        return Obstacle.NO_RELEASE
    if not (use.is_upstream and _PLAIN.fullmatch(mention.version)):
        return Obstacle.FORK
    if use.is_download and f"kubespray-{mention.version.removeprefix('v')}" in source.text:
        return Obstacle.ARCHIVE
    return None


def _serves_another(place: Place, every_line: Sequence[Traced]) -> bool:
    """Whether a variable with a name of no meaning, such as VERSION, also pins what is not Kubespray."""
    line_start = place.source.text.rfind("\n", 0, place.start) + 1
    if "kubespray" in place.source.text[line_start : place.start].lower():
        return False
    for line in every_line:
        if place.text not in line.text or "kubespray" in line.text.lower():
            continue
        for index, origin in enumerate(line.origins):
            is_brought_in = index and line.origins[index - 1] != (place.source, place.start - 1)
            is_ours = origin == (place.source, place.start)
            if is_ours and is_brought_in and _BEFORE_A_VERSION.search(line.text, 0, index):
                return True
    return False
