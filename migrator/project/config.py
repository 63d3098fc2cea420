"""The optional .kubespray-migrator.yml. docs/configuration.md describes it."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from migrator.catalog.tuning import Tuning, validate
from migrator.effective.target import Acknowledgement, Pin, leaders_among
from migrator.errors import FileError
from migrator.inventory.gaps import SPARSE
from migrator.inventory.sources import is_hidden_folder
from migrator.inventory.tree import Disk
from migrator.limits import LimitExceeded
from migrator.syntax.document import BOM
from migrator.syntax.schema import Count, SchemaFile, Strict, Text

FILE_NAME = ".kubespray-migrator.yml"


class ConfiguredInventory(Struct, frozen=True):
    position: int
    path: str
    sources: tuple[str, ...]
    extra_vars: tuple[str, ...]
    pin: Pin | None
    tuning: Tuning
    acknowledged: tuple[Acknowledgement, ...]
    command: str | None = None
    playbooks: tuple[str, ...] | None = None
    """Its wrappers. None if they are to be searched for."""
    after: str | None = None
    """The inventory that gets each release first."""


class ConfiguredPin(Struct, frozen=True):
    file: str
    pattern: re.Pattern[str]
    stated_at: tuple[str, int]
    """The configuration file, and the line."""
    is_trusted: bool = True

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Of the pattern's group, without quotes around it, and not on lines that are commented out."""
        from migrator.project.patterns import group_spans

        offset = len(BOM) if text.startswith(BOM) else 0
        lines = text[offset:].splitlines(keepends=True)
        try:
            found = group_spans(self.pattern, [line.rstrip("\r\n") for line in lines], self.is_trusted)
        except LimitExceeded as error:
            raise FileError(self.stated_at[0], str(error), self.stated_at[1]) from None
        for line, spans in zip(lines, found, strict=True):
            is_commented_out = line.lstrip().startswith("#") and "#" not in self.pattern.pattern
            for start, end in () if is_commented_out else spans:
                if version := line[start:end].strip("\"'"):
                    position = offset + line.index(version, start)
                    yield position, position + len(version)
            offset += len(line)


class Config(Struct, frozen=True):
    path: str | None = None
    inventories: tuple[ConfiguredInventory, ...] = ()
    exclude: tuple[str, ...] = ()
    tuning: Tuning = Tuning()
    acknowledged: tuple[Acknowledgement, ...] = ()
    pins: tuple[ConfiguredPin, ...] = ()


class TuningSection(Strict, frozen=True):
    status_report_frequency: Text | None = None
    status_update_frequency: Text | None = None
    concurrent: dict[str, Count] = msgspec.field(default_factory=dict)
    api_qps: Count | None = None
    api_burst: Count | None = None
    cronjobs: Count | None = None
    profile: Text | None = None
    kube_version: Text | None = None
    component: Text | None = None

    def tuning(self) -> Tuning:
        options = msgspec.to_builtins(self, enc_hook=lambda value: int(value) if isinstance(value, int) else str(value))
        options["concurrent"] = {name.replace("_", "-"): number for name, number in options["concurrent"].items()}
        validate(tuning := Tuning(**options))
        return tuning


class _AcknowledgedEntry(Strict, frozen=True):
    rule: Text
    reason: Text
    variable: Text | None = None
    file: Text | None = None


class _Shared(Strict, frozen=True, kw_only=True):
    """What may stand at the top, and in an inventory's entry."""

    tuning: TuningSection = TuningSection()
    acknowledged: list[_AcknowledgedEntry] = msgspec.field(default_factory=list)


class _InventoryEntry(_Shared, frozen=True):
    path: Text
    sources: list[Text] = msgspec.field(default_factory=list)
    extra_vars: list[Text] = msgspec.field(default_factory=list)
    release: Text | None = None
    command: Text | None = None
    playbooks: list[Text] | None = None
    after: Text | None = None


class _PinEntry(Strict, frozen=True):
    file: Text
    pattern: Text


class _ConfigFile(_Shared, frozen=True):
    pins: list[_PinEntry] = msgspec.field(default_factory=list)
    inventories: list[_InventoryEntry] = msgspec.field(default_factory=list)
    exclude: list[Text] = msgspec.field(default_factory=list)


def read_config(path: str, disk: Disk) -> Config:
    file = SchemaFile(path, disk.text(os.path.realpath(path)) or "")
    data = file.settings(_ConfigFile)
    inventories = tuple(_inventory(file, disk, entry, position) for position, entry in enumerate(data.inventories))
    _refuse_cycle(file, inventories)
    with file.at("tuning"):
        tuning = data.tuning.tuning()
    excluded = tuple(_pattern(file, text) for text in data.exclude)
    pins = tuple(_pin(file, disk, entry, position) for position, entry in enumerate(data.pins))
    return Config(path, inventories, excluded, tuning, _settled(file, data), pins)


def tuning_line(path: str, inventory: str, disk: Disk) -> int:
    """Of the inventory's own `tuning` section, or else of the one for all."""
    file = SchemaFile(path, disk.text(os.path.realpath(path)) or "")
    for entry in read_config(path, disk).inventories:
        if entry.path == inventory and entry.tuning != Tuning():
            return file.line("inventories", entry.position, "tuning")
    return file.line("tuning")


def _location(file: SchemaFile, disk: Disk, text: str, *route: Any) -> str:
    path = os.path.normpath(os.path.join(os.path.dirname(file.path), text.removeprefix("@")))
    disk.confine(path)
    if not os.path.exists(path) and not disk.gap(path):
        raise FileError(file.path, f"names {text}, which does not exist", file.line(*route))
    return os.path.realpath(path) if os.path.isdir(path) else path


def _pin(file: SchemaFile, disk: Disk, entry: _PinEntry, position: int) -> ConfiguredPin:
    route = ("pins", position, "pattern")
    try:
        pattern = re.compile(entry.pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise file.error(route, f"`pattern` is no regular expression: {error}") from None
    if pattern.groups != 1:
        raise file.error(route, r"`pattern` needs exactly one group, around the tag, as in 'TAG=(\S+)'")
    path = _location(file, disk, entry.file, "pins", position, "file")
    return ConfiguredPin(os.path.realpath(path), pattern, (file.path, file.line(*route)), not disk.boundary)


def _inventory(file: SchemaFile, disk: Disk, entry: _InventoryEntry, position: int) -> ConfiguredInventory:
    here = ("inventories", position)

    def location(text: str, *keys: Any) -> str:
        return _location(file, disk, text, *here, *keys)

    sources = tuple(location(text, "sources", index) for index, text in enumerate(entry.sources))
    extra_vars = tuple(location(text, "extra_vars", index) for index, text in enumerate(entry.extra_vars))
    playbooks = None
    if entry.playbooks is not None:
        playbooks = tuple(location(text, "playbooks", index) for index, text in enumerate(entry.playbooks))
    path, pin = location(entry.path, "path"), None
    if (gap := disk.gap(path)) and gap is not SPARSE and is_hidden_folder(disk, path):
        raise FileError(file.path, f"names {entry.path}, which is {gap.reason}", file.line(*here, "path"))
    if entry.release:
        with file.at(*here, "release"):
            pin = Pin.parse(entry.release, FILE_NAME, file.path, file.line(*here, "release"))
    with file.at(*here, "tuning"):
        tuning = entry.tuning.tuning()
    command = None if entry.command is None else str(entry.command).strip()
    if command is not None and not (command and command.isprintable() and "`" not in command):
        problem = "`command` must be one line, without backticks, no-break spaces or other invisible characters"
        raise file.error((*here, "command"), problem)
    after = location(entry.after, "after") if entry.after else None
    return ConfiguredInventory(
        position, path, sources, extra_vars, pin, tuning, _settled(file, entry), command, playbooks, after
    )


def _refuse_cycle(file: SchemaFile, inventories: Sequence[ConfiguredInventory]) -> None:
    followers = [entry for entry in inventories if entry.after]
    if not followers:
        return
    import graphlib

    leaders = dict(enumerate(leaders_among([(entry.path, entry.after) for entry in followers])))
    try:
        graphlib.TopologicalSorter(leaders).prepare()
    except graphlib.CycleError as error:
        cycle = [followers[number] for number in reversed(error.args[1])]
        names = " after ".join(os.path.relpath(entry.path, os.path.dirname(file.path)) for entry in cycle)
        cause = f"`after` makes a cycle, so none of these could ever go first: {names}"
        raise file.error(("inventories", cycle[0].position, "after"), cause) from None


def _pattern(file: SchemaFile, text: str) -> str:
    return os.path.normpath(os.path.join(glob.escape(os.path.dirname(file.path)), text))


def _settled(file: SchemaFile, section: _Shared) -> tuple[Acknowledgement, ...]:
    return tuple(
        Acknowledgement(item.rule, item.reason, item.variable, item.file and _pattern(file, item.file))
        for item in section.acknowledged
    )
