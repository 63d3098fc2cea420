"""What the files around an inventory say about its Kubespray release."""

import os
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import astuple

from migrator.catalog.release import Release
from migrator.effective.target import Pin, Remark
from migrator.errors import UsageError
from migrator.git.repository import RepositoryRefused

if TYPE_CHECKING:
    from migrator.project.commits import Standing


class Evidence(Struct):
    pins: list[Pin] = field(default_factory=list)
    branches: list[Pin] = field(default_factory=list)
    """Of submodules whose commits cannot be read. People forget to move these."""
    overruled_branches: list[Release] = field(default_factory=list)
    """What the branches of the other submodules name."""
    unknown: list[str] = field(default_factory=list)
    """Descriptions of pins to releases that the catalog lacks."""
    unreadable: list[str] = field(default_factory=list)
    """Descriptions of pins that do not show their release."""
    between: list[str] = field(default_factory=list)
    """What tells the commits that lie between two releases from others."""
    checkouts: list[str] = field(default_factory=list)
    outdated_checkouts: list[str] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    refusals: list[RepositoryRefused] = field(default_factory=list)
    """Of the repositories that could have said more."""

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    def add(self, text: str, origin: str, file: str, line: int = 1, between: str = "") -> None:
        try:
            self.pins.append(Pin.parse(text, origin, file, line)._replace(is_between=bool(between)))
        except UsageError:
            claim = f"{origin} says {text.removeprefix('v')} ({file}:{line})"
            self.unknown.append(f"{claim}, which this version does not know")
        self.between += [between] if between else []

    def add_folder(self, standing: "Standing | None", origin: str, folder: str) -> None:
        if standing:
            self.add(standing.version, origin, os.path.join(folder, standing.file), between=standing.between)
            self.refusals += [standing.refusal] if standing.refusal else []


def claim_of(pin: Pin) -> str:
    return f"{pin.origin} says {pin.release} ({pin.file}:{pin.line})"
