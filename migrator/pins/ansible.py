"""The version of Ansible that is installed to run Kubespray."""

import os
import re
from collections.abc import Hashable, Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from migrator.catalog import history
from migrator.catalog.files import read_data
from migrator.catalog.release import parse_version
from migrator.pins.holder import Holder, Position, Stuck, Tag
from migrator.plan.findings import quoted
from migrator.project.mentions.files import Role, Source
from migrator.project.mentions.traced import Place, Traced, lines
from migrator.project.mentions.variables import Variables

PACKAGE, CORE = "ansible", "ansible-core"
# ansible 9 brings ansible-core 2.16: https://docs.ansible.com/ansible/latest/reference_appendices/release_and_maintenance.html
_MAJOR_TO_CORE_MINOR = 7
_NAME = r"(?<![\w./-])(?P<name>ansible(?:[-_]core)?)"
_CLAUSE = r"(?:[<>]=?|[=~!]=)\s*\d[\w.*]*"
_REQUIREMENT = re.compile(rf"{_NAME}\s*\(?(?P<range>{_CLAUSE}(?:\s*,\s*{_CLAUSE})*)", re.IGNORECASE)
_TABLE_ENTRY = re.compile(rf"""^{_NAME}\s*=\s*["'](?P<range>[^"'*][^"']*)["']""")
_ONE_VERSION = re.compile(r"(?:[=~]=\s*)?(\d+\.\d+\.\d+)")
_LOCK_FILES = {"pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock"), "Pipfile": ("Pipfile.lock",)}


def ansible_pins(source: Source, variables: Variables) -> Iterator["AnsiblePin"]:
    found = []
    for line in lines(source) if PACKAGE in source.text.lower() else ():
        for reading in variables.readings(line) if PACKAGE in line.text.lower() else ():
            matches = list(_REQUIREMENT.finditer(reading.text))
            if source.role is Role.PYTHON_REQUIREMENTS:
                matches += _TABLE_ENTRY.finditer(reading.text)
            found += [(match["name"].lower().replace("_", "-"), reading, match) for match in matches]
    has_package = any(name == PACKAGE for name, _, _ in found)
    for name, reading, match in found:
        is_locked = "--hash" in reading.text or _has_lock_file(source.path)
        yield AnsiblePin(name, reading.part(*match.span("range")), is_locked, has_package)


def _has_lock_file(path: str) -> bool:
    folder, name = os.path.split(path)
    return any(os.path.exists(os.path.join(folder, lock)) for lock in _LOCK_FILES.get(name, ()))


class AnsiblePin(Holder):
    kind = "ansible"

    def __init__(self, package: str, allowed: Traced, is_locked: bool, is_beside_package: bool) -> None:
        self._package, self._range, self._is_locked = package, allowed.text, is_locked
        self._is_beside_package = is_beside_package
        version = _ONE_VERSION.fullmatch(allowed.text)
        self._version = allowed.part(*version.span(1)).place() if version else None
        source, start = allowed.origins[-1]
        place = self._version or Place(source, start, start)
        self.file, self.where, self._key = place.source.path, (place.source.path, place.line), place.start
        self.name = f"The pin of {quoted(package)} ({quoted(allowed.text)})"
        self.now = Position(place.text, {place: place.text}) if self._version else Position(allowed.text)

    @property
    def key(self) -> Hashable:
        return self.file, self._key

    def at(self, tag: Tag, last: Position) -> Position:
        if self._suits(tag, last):
            return last
        if not self._version:
            raise Stuck("it is a range, and leaves out what the release needs")
        if self._is_locked:
            raise Stuck("hashes or a lock file go with it")
        if not (wanted := self._wanted(tag)):
            raise Stuck("we do not know which version the release asks for")
        return Position(wanted, {self._version: wanted})

    def _wanted(self, tag: Tag) -> str | None:
        """That of Kubespray's own requirements.txt. A later patch that we have not seen keeps its release's."""
        package = history.ansible_by_tag().get(f"v{tag.release}.{min(tag.patch, history.patches(tag.release)[-1])}")
        if self._package == PACKAGE:
            return package
        oldest = re.search(r">=\s*([\d.]+)", tag.release.ansible_core)
        return read_data("ansible.yml", dict[str, str]).get(package or "") or (oldest[1] if oldest else None)

    def _suits(self, tag: Tag, last: Position) -> bool:
        wanted, needed = parse_version(self._wanted(tag)), SpecifierSet(tag.release.ansible_core)
        if not self._version:
            return self._range_allows(self._wanted(tag), needed)
        version = parse_version(last.label) or ()
        is_new_enough = not wanted or version >= wanted
        if self._package == CORE:
            return last.label in needed and (is_new_enough or not self._is_beside_package)
        return version == wanted or (is_new_enough and _core_of(version[0]) in needed)

    def _range_allows(self, wanted: str | None, needed: SpecifierSet) -> bool:
        # Poetry's ^9.5 is >=9.5,==9.*
        caret = re.fullmatch(r"\^((\d+)[\d.]*)", self._range)
        try:
            allowed = SpecifierSet(f">={caret[1]},=={caret[2]}.*" if caret else self._range)
        except InvalidSpecifier:
            return False
        if self._package == CORE:
            return any(version in allowed and version in needed for version in _core_versions())
        return wanted in allowed if wanted else any(_core_of(n) in needed and f"{n}.99" in allowed for n in range(30))

    def by_hand(self, tag: Tag) -> str:
        wanted, needed = self._wanted(tag), f"ansible-core {tag.release.ansible_core}"
        lock = " Then lock it again." if self._is_locked else ""
        return f"Ask for `{self._package}=={wanted}`, as {tag} needs {needed}.{lock}" if wanted else f"Get {needed}."


def _core_of(major: int) -> str:
    return f"2.{major + _MAJOR_TO_CORE_MINOR}.99"


def _core_versions() -> Iterator[str]:
    return (f"2.{minor}.{patch}" for minor in range(9, 30) for patch in range(25))
