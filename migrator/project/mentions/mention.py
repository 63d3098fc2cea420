"""From the uses of Kubespray in a repository's files to the places where their versions are written."""

import enum
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from migrator.catalog import history
from migrator.catalog.release import split_release
from migrator.project.mentions import forms
from migrator.project.mentions.clones import uses_in_commands
from migrator.project.mentions.files import Role, Source, is_version_variable
from migrator.project.mentions.forms import Use
from migrator.project.mentions.traced import Place, Traced, is_broken_yaml, lines, mappings
from migrator.project.mentions.variables import Variables

_NUMBERS = re.compile(r"2\.\d+(?:\.\d+)?")
_PLAIN = re.compile(r"v?2\.\d+\.\d+|(?:release-|v)?2\.\d+|[0-9a-f]{40}")
_FLOATING = re.compile(r"master|main|latest|HEAD|sha256|\*|[0-9a-f]{7,40}|[<>!]=?\s*v?2\..*")
# The version of something else: a part of an image or address, or the value of an option.
_BEFORE_A_VERSION = re.compile(r"""(?:[\w}][:/@-]|==|--(?:branch|version)[=\s]+["']?|\s-b\s+["']?)v?$""")
# Each of these fails on a tag.
_FOLLOWS_BRANCH = re.compile(r"""\b(?:origin|heads)/["']?(?:release-|[${])|\bgit\s+(?:-C\s+\S+\s+)?pull\b""")
_ORIGINS = {
    forms.NAME: "the tag",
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
    SET_ELSEWHERE = "it comes from a variable or a command whose value we cannot see"
    NOT_YAML = "its file is not valid YAML, so we cannot read its version"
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
    needs_branch: bool = False
    """Whether a release's branch must stay a branch."""

    @property
    def origin(self) -> str:
        return f"{_ORIGINS[self.kind]} in {os.path.basename(self.place.source.path)}"

    @property
    def is_remark(self) -> bool:
        """Whether it only speaks of the version, as a README does."""
        return self.obstacle in (Obstacle.PROSE, Obstacle.IN_INVENTORY)

    @property
    def is_unseen(self) -> bool:
        """Whether we know only that Kubespray is fetched here, and not at which version."""
        return self.obstacle in (Obstacle.SET_ELSEWHERE, Obstacle.NOT_YAML)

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
    uses.sort(key=lambda use: (not use.has_digest, not use.is_upstream, use.is_download, not use.needs_branch))
    uses += [use for source in relevant for use in _named_variables(source, variables)]
    git_commands = {use.line for use in uses}
    every_line = (line for groups in readings.values() for group in groups for line in group)
    other_lines = [line for line in every_line if _may_name_another(line.text) and line.text not in git_commands]
    taken: set[tuple[Source, int]] = set()
    found: list[Mention] = []
    for mention in filter(None, map(_mention, uses)):
        source, start, end = mention.place
        if taken.isdisjoint(characters := [(source, index) for index in range(start, end)]):
            taken.update(characters)
            is_shared = not mention.obstacle and _serves_another(mention.place, other_lines)
            found.append(mention._replace(obstacle=Obstacle.SHARED_VARIABLE) if is_shared else mention)
    found += [mention for source in relevant for mention in _in_broken_yaml(source)]
    return sorted(without_explained(found), key=lambda mention: (mention.place.source.path, mention.place.start))


def follows_branch(source: Source) -> bool:
    return bool(_FOLLOWS_BRANCH.search(source.text))


def without_explained(mentions: list[Mention]) -> list[Mention]:
    """A value that we cannot see may be just another way to a pin in its file, or to a variable named for Kubespray."""
    pinned = {item.place.source for item in mentions if not item.is_unseen}
    kept = [item for item in mentions if not (item.is_unseen and item.place.source in pinned)]
    if any(item.kind == forms.VARIABLE and not item.obstacle for item in kept):
        return [item for item in kept if item.obstacle is not Obstacle.SET_ELSEWHERE]
    return kept


def _in_broken_yaml(source: Source) -> Iterator[Mention]:
    if source.role is not Role.AUTOMATION:
        return
    addresses = [address for line in lines(source) for address in forms.addresses_in_entry(line)]
    if addresses and is_broken_yaml(source) and (place := addresses[0].place()):
        yield Mention(forms.NAME, place, "", Obstacle.NOT_YAML)


def _uses(source: Source, readings: Sequence[Sequence[Traced]], variables: Variables) -> Iterator[Use]:
    name = os.path.basename(source.path)
    is_requirement, needs_branch = bool(re.fullmatch(r".*requirements.*\.ya?ml", name)), follows_branch(source)
    naming = [line for group in readings for line in group if "kubespray" in line.text.lower()]
    for use in [*(use for line in naming for use in forms.uses_in_line(line)), *uses_in_commands(readings)]:
        yield use._replace(kind=forms.REQUIREMENTS if is_requirement else use.kind, needs_branch=needs_branch)
    for line in naming if source.is_readme else ():
        yield from forms.uses_in_sentence(line)
    for route, entries in mappings(source).items():
        expanded = {key: variables.readings(value) for key, value in entries.items()}
        yield from forms.uses_in_mapping(expanded, is_requirement or "collections" in route)


def _named_variables(source: Source, variables: Variables) -> Iterator[Use]:
    values = list(lines(source)) if source.is_version_file else []
    for name, defined in variables.defined_in(source).items():
        values += defined if is_version_variable(name) else ()
    for reading in (reading for value in values for reading in variables.readings(value)):
        if split_release(reading.text):
            yield Use(forms.VARIABLE, reading, is_upstream=True, needs_branch=follows_branch(source))


def _mention(use: Use) -> Mention | None:
    version = use.version
    if use.is_upstream and (unknown := re.match(forms.UNKNOWN, version.text)):
        source, start = version.origins[unknown.end() - 1]
        is_run = source.role is Role.AUTOMATION
        return Mention(use.kind, Place(source, start, start + 1), "", Obstacle.SET_ELSEWHERE) if is_run else None
    is_floating = use.is_upstream and _FLOATING.fullmatch(version.text)
    is_own_name = use.is_certain and re.fullmatch(r"\w[\w./-]*", version.text)
    if not (split_release(version.text) or is_floating or is_own_name):
        return None
    numbers = _NUMBERS.search(version.text)
    place = version.place() or (version.part(*numbers.span()).place() if numbers else None)
    if not place:
        source, start = version.origins[numbers.start() if numbers else 0]
        return Mention(use.kind, Place(source, start, start + 1), version.text, Obstacle.IN_PIECES)
    mention = Mention(use.kind, place, version.text, needs_branch=use.needs_branch)
    return mention._replace(obstacle=_obstacle(use, mention))


def _obstacle(use: Use, mention: Mention) -> Obstacle | None:
    source = mention.place.source
    if source.role is Role.PROSE:
        return Obstacle.PROSE
    if source.role is Role.VARIABLES:
        return Obstacle.IN_INVENTORY
    if use.has_digest:
        return Obstacle.DIGEST
    if use.is_upstream and not mention.numbers:
        return Obstacle.NO_RELEASE
    if not (use.is_upstream and _PLAIN.fullmatch(mention.version)):
        return Obstacle.FORK
    if use.is_download and f"kubespray-{mention.version.removeprefix('v')}" in source.text:
        return Obstacle.ARCHIVE
    return None


def _may_name_another(line: str) -> bool:
    return "kubespray" not in line.lower() and bool(_PLAIN.search(line))


def _serves_another(place: Place, other_lines: Sequence[Traced]) -> bool:
    """Whether a variable with a name of no meaning, such as VERSION, also pins what is not Kubespray."""
    line_start = place.source.text.rfind("\n", 0, place.start) + 1
    if "kubespray" in place.source.text[line_start : place.start].lower():
        return False
    for line in other_lines:
        for index, origin in enumerate(line.origins) if place.text in line.text else ():
            is_brought_in = index and line.origins[index - 1] != (place.source, place.start - 1)
            is_ours = origin == (place.source, place.start)
            if is_ours and is_brought_in and _BEFORE_A_VERSION.search(line.text, 0, index):
                return True
    return False
