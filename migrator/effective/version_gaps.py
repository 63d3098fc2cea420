"""Follows a host's versions through one tag's tables, as the play would, to the entries that are not there."""

import enum
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from migrator.catalog.conditions import VERSION_MATTERS
from migrator.catalog.downloads import (
    ANY_ARCHITECTURE,
    ASSERTED_WHEN,
    KUBERNETES,
    KUBERNETES_MINOR,
    MINIMUM,
    READ_WHEN,
    Lookup,
    Tag,
)
from migrator.catalog.release import parse_version
from migrator.inventory.expansion import Unknown, is_known
from migrator.values import MISSING

ARCHITECTURES, USUAL_ARCHITECTURE = ("image_arch", "host_architecture"), "amd64"
DOWNLOADS = "downloads"


class Kind(enum.Enum):
    NUMBER = enum.auto()
    TOO_OLD = enum.auto()
    MISSPELT = enum.auto()
    NO_CHECKSUM = enum.auto()
    NO_PACKAGE = enum.auto()
    NO_CHOICE = enum.auto()
    NOT_IN_OWN_TABLE = enum.auto()


class Gap(NamedTuple):
    kind: Kind
    subject: str
    """The inventory's variable that leads to it."""
    key: str
    version: Any
    table: str = ""
    is_pinned: bool = True
    """Whether the subject is the version itself, rather than something that chooses it."""
    wanted: Any = None
    """The minimum, or the table's own spelling."""
    remedy: str = ""
    """The variable that makes the entry needless."""
    is_sure: bool = True


class Traced(NamedTuple):
    value: Any
    """MISSING where we cannot tell."""
    origin: str = ""
    is_pinned: bool = False


class Walk(Struct, dict=True):
    tag: Tag
    given: dict[str, Any]
    """The inventory's values that take effect, expanded."""
    holds: Callable[[str], bool | None]
    merges: bool = False
    """Whether the inventory's tables add to Kubespray's, by hash_behaviour."""

    @cached_property
    def architecture_variable(self) -> str:
        name = next((name for name in ARCHITECTURES if name in self.given), "")
        return name if isinstance(self.given.get(name), str) else ""

    @cached_property
    def architecture(self) -> str:
        return str(self.given.get(self.architecture_variable, USUAL_ARCHITECTURE))

    def gaps(self, lookups: dict[str, Lookup] | None = None) -> dict[str, list[Gap]]:
        """By subject, with checksums before choices. In these lookups, or else in all."""
        found: dict[str, list[Gap]] = {}
        missing = [gap for name, lookup in (lookups or self.tag.lookups).items() if (gap := self._gap(name, lookup))]
        for gap in *self._kubernetes_gaps(missing), *sorted(missing, key=lambda gap: gap.kind.value):
            found.setdefault(gap.subject, []).append(gap)
        return found

    def _kubernetes_gaps(self, missing: list[Gap]) -> Iterator[Gap]:
        value = self.given.get(KUBERNETES)
        if isinstance(value, float):
            yield Gap(Kind.NUMBER, KUBERNETES, KUBERNETES, value)
        elif isinstance(value, str):
            version, minimum = parse_version(value), parse_version(self._trace(MINIMUM).value)
            if not (version and minimum and (*version, 0)[:3] < minimum):
                return
            # Without the assertion, its age still explains a missing checksum best.
            has_no_checksum = any(gap.subject == KUBERNETES and gap.kind is Kind.NO_CHECKSUM for gap in missing)
            if has_no_checksum or self.holds(ASSERTED_WHEN[MINIMUM]):
                yield Gap(Kind.TOO_OLD, KUBERNETES, KUBERNETES, value, wanted=minimum)

    def _trace(self, name: str, *path: str) -> Traced:
        if name in path:  # A checkout's defaults may go in a circle.
            return Traced(MISSING)
        if name in self.given:
            return Traced(self.given[name] if is_known(self.given[name]) else MISSING, name, is_pinned=True)
        if name == KUBERNETES_MINOR:
            whole = self._trace(KUBERNETES, name, *path)
            return whole._replace(value=whole.value.rpartition(".")[0] if isinstance(whole.value, str) else MISSING)
        if name in self.tag.copies:
            return self._trace(self.tag.copies[name], name, *path)
        if lookup := self.tag.lookups.get(name):
            key, table = self._trace(lookup.key, name, *path), lookup.tables[0]
            chosen = _entry(self.entries(table) or {}, key.value)
            is_told = chosen is not None and is_known(chosen)
            return Traced(chosen if is_told else MISSING, table if table in self.given else key.origin)
        return Traced(MISSING if self._follows_extra else self.tag.defaults.get(name, MISSING))

    @cached_property
    def _follows_extra(self) -> bool:
        """Where the checksums are role variables, defaults are picked from them, and so follow extra variables."""
        return any(name.endswith("_checksums") and name in self.tag.role_vars for name in self.given)

    def entries(self, table: str) -> dict[Any, Any] | None:
        """None where only the play knows."""
        theirs = self.tag.entries(table, self.architecture)
        if table not in self.given:
            return theirs
        sections = self._own_sections(table)
        if any(isinstance(section, Unknown) for section in sections):
            return None
        own = [entry for section in sections if isinstance(section, dict) for entry in section.items()]
        if table not in self.tag.choices:
            own = [(version, True) for version, _ in own]
        return {**(theirs if self.merges else {}), **dict(own)}

    def _own_sections(self, table: str) -> list[Any]:
        own = self.given[table]
        own = own.get("linux", own) if isinstance(own, dict) else own
        if not isinstance(own, dict) or table in self.tag.choices:
            return [own]
        if self.tag.entries(table, ANY_ARCHITECTURE):
            return [own.get(ANY_ARCHITECTURE, own)]
        # Unless the inventory says which architecture the hosts have, it may be any that it has checksums for.
        return [own.get(self.architecture)] if self.architecture_variable else list(own.values())

    def _gap(self, name: str, lookup: Lookup) -> Gap | None:
        key = self._trace(lookup.key)
        table = lookup.tables[0]
        subject = "" if key.value is MISSING else self._subject(key, table)
        if not subject or not all(self._lacks(each, key.value) for each in lookup.tables):
            return None
        entries = self.entries(table) or {}
        is_listed = _entry(entries, key.value) is not MISSING
        is_asserted = not is_listed and self._is_asserted(lookup.key)
        if name in self.given and not is_asserted:
            return None
        is_needed = is_asserted or self._is_needed(name, lookup, is_listed)
        if is_needed is False:
            return None
        is_pinned = key.is_pinned and subject == key.origin
        spelling = next((other for other in entries if _is_meant(other, key.value)), None)
        kind = Kind.MISSPELT if is_pinned and not is_listed and spelling is not None else self._kind(table)
        remedy = name if name.isidentifier() and not is_asserted else ""
        # Which of the default downloads an architecture needs depends on more than we follow.
        is_sure = bool(is_needed) and (is_pinned or not is_listed)
        return Gap(kind, subject, lookup.key, key.value, table, is_pinned, spelling, remedy, is_sure)

    def _kind(self, table: str) -> Kind:
        if table in self.given:
            return Kind.NOT_IN_OWN_TABLE
        if self.tag.is_of_packages(table):
            return Kind.NO_PACKAGE
        return Kind.NO_CHOICE if table in self.tag.choices else Kind.NO_CHECKSUM

    def _lacks(self, table: str, version: Any) -> bool:
        if (entries := self.entries(table)) is None:
            return False
        entry = _entry(entries, str(version) if self.tag.is_of_packages(table) else version)
        return entry is MISSING or entry is False

    def _is_asserted(self, key: str) -> bool:
        return key in self.tag.asserted and bool(self.holds(ASSERTED_WHEN.get(key, "")))

    def _is_needed(self, name: str, lookup: Lookup, is_listed: bool) -> bool | None:
        """An entry that is absent stops the play even for a component that is off. One without a checksum does not."""
        is_read = lookup.always or self.holds(READ_WHEN.get(name, "false"))
        has_own_downloads = lookup.always and DOWNLOADS in self.given and not self.merges
        if is_read is False or not (is_listed or has_own_downloads):
            return is_read
        is_used = self.holds(VERSION_MATTERS.get(lookup.key, ""))
        if is_used is False:
            return False
        return None if has_own_downloads else is_read and is_used

    def _subject(self, key: Traced, table: str) -> str:
        if key.is_pinned:
            return key.origin
        if table in self.given:
            return table
        if self.architecture_variable and _entry(self.tag.entries(table, USUAL_ARCHITECTURE), key.value) is True:
            return self.architecture_variable
        return key.origin


def _entry(entries: dict[Any, Any], version: Any) -> Any:
    return entries.get(version, MISSING) if isinstance(version, Hashable) else MISSING


def _is_meant(listed: Any, version: Any) -> bool:
    """Whether the two differ only by a leading v, or by YAML's reading of 20.10 as the number 20.1."""
    text = str(listed).removeprefix("v")
    return str(version).removeprefix("v") in (text, text.rstrip("0") if isinstance(version, float) else text)
