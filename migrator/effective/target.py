"""One cluster to work on, with all that options, configuration and its surroundings say about it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from migrator.catalog import history
from migrator.catalog.release import Release, find_release, split_release
from migrator.catalog.rules import Level
from migrator.catalog.tuning import Tuning
from migrator.inventory.sources import Sources
from migrator.paths import folder_of


class Pin(NamedTuple):
    """Something that names the Kubespray release in use."""

    release: Release
    patch: int | None
    origin: str
    file: str | None = None
    line: int | None = None
    is_between: bool = False
    """Whether it is a commit on the way to `release`, whose files already carry that number."""

    @classmethod
    def parse(cls, text: str, origin: str, file: str | None = None, line: int | None = None) -> "Pin":
        """Raises UsageError for a release that the catalog lacks, unless it is the very next."""
        _, patch = split_release(text) or (None, None)
        return cls(find_release(text, may_be_next=True), patch, origin, file, line)

    @property
    def version(self) -> str:
        """As --from and --to take it."""
        return str(self.release) if self.patch is None or self.is_between else f"{self.release}.{self.patch}"

    def rounded_down(self) -> "Pin":
        """The last release that it has wholly reached."""
        return self._replace(release=self.release.previous, patch=None, is_between=False) if self.is_between else self


class Remark(NamedTuple):
    """What there is to say about how the release was detected. It becomes a finding."""

    rule: str
    level: Level
    message: str
    action: str = ""
    file: str | None = None
    line: int | None = None


class Since(Struct, frozen=True):
    """An upgrade that follows a pin which has moved already."""

    revision: str
    has_moved: bool
    """To another release. A new patch of the same release is no move."""
    is_new: bool = False
    """Whether the inventory was added after the revision."""


class Bump(Struct, frozen=True):
    """An upgrade that moves the pins too."""

    keeps_kubernetes: bool = False


class Installation(Struct, frozen=True):
    """Where Kubespray's playbooks are, as far as the files show."""

    folder: str | None = None
    """Of a checkout. A submodule's may still be empty."""
    is_submodule: bool = False
    requirements: str | None = None
    """The file that installs it as a collection."""
    fixed_version: str | None = None
    """That of a checkout outside the repository, which does not move with an upgrade."""


class Acknowledgement(Struct, frozen=True):
    rule: str
    reason: str
    variable: str | None = None
    file: str | None = None
    """A pattern for absolute paths."""


def leaders_among(inventories: Sequence[tuple[str, str | None]]) -> list[list[int]]:
    """For each path and its `after`, the numbers of those that this names, by their folder or by their hosts file."""
    if not any(after for _, after in inventories):
        return [[] for _ in inventories]
    places = [(path, folder_of(path)) for path, _ in inventories]

    def named_by(after: str) -> list[int]:
        folder = folder_of(after)
        return [number for number, place in enumerate(places) if after in place or folder == place[0]]

    return [named_by(after) if after else [] for _, after in inventories]


class Target(NamedTuple):
    path: str
    """The inventory's folder, or its hosts file where the folder has several."""
    root: str
    """What paths in reports start from: the repository, or else the current folder."""
    sources: Sources
    pin: Pin | None = None
    other_pins: tuple[Pin, ...] = ()
    """Pins outside our configuration file, which the user must move after an upgrade."""
    destination: Pin | None = None
    """What an upgrade was told to go to, or what the pin has moved to."""
    since: Since | None = None
    remarks: tuple[Remark, ...] = ()
    doubts: tuple[str, ...] = ()
    """Where there is no pin, what was found and does not settle the release."""
    bump: Bump | None = None
    checkout: str | None = None
    is_checkout_outdated: bool = False
    """Whether it is a submodule whose files are not those of the commit that the repository records."""
    checkout_reads: frozenset[str] = frozenset()
    """Our tuning variables that the checkout's own roles read."""
    installation: Installation = Installation()
    command: str | None = None
    """The team's own wrapper of ansible-playbook. It is shown, and never run."""
    after: str | None = None
    """The inventory that gets each release first."""
    tuning: Tuning = Tuning()
    """As the configuration file has it."""
    kube_version: str | None = None
    """Said by an option or the configuration file, in place of the inventory's own."""
    acknowledged: tuple[Acknowledgement, ...] = ()
    is_asked_for: bool = True
    """False for one that joins because it shares a file."""
    is_bystander: bool = False
    """Whether it joined that way and is no Kubespray inventory. Its hosts are proved, and it is not migrated."""
    rival_hosts_files: tuple[str, ...] = ()
    unused_hosts_files: tuple[str, ...] = ()
    config_file: str | None = None
    config_entry: int | None = None
    arguments: tuple[tuple[str, ...], ...] = ()
    """What names it on our command line: a path, or an option with its value, in each."""

    def patch_of(self, release: Release) -> int | None:
        """The patch number of the release's exact tag, where that is known."""
        pins = (pin for pin in (self.destination, self.pin) if pin and pin.release == release)
        is_bumped_to = self.bump is not None and self.pin is not None and release > self.pin.release
        newest = history.patches(release)[-1] if is_bumped_to else None
        return next((pin.patch for pin in pins if pin.patch is not None), newest)

    def relative(self, path: str) -> str:
        prefix = self.root.rstrip(os.sep) + os.sep
        return path[len(prefix) :] if path.startswith(prefix) else os.path.relpath(path, self.root)

    def wrapper_names(self) -> list[str]:
        """Of those that give its hosts the layers with which it is read."""
        return sorted({self.relative(run.wrapper) for run in self.sources.wrappers.like_chosen()})

    def wrapper_notes(self) -> list[str]:
        """For a command that goes by one wrapper."""
        wrappers = self.sources.wrappers
        others = {self.relative(run.wrapper) for run in wrappers.runs if run not in wrappers.like_chosen()}
        if not others:
            return []
        ours, theirs = ", ".join(self.wrapper_names()), ", ".join(sorted(others))
        return [f"This goes by the variables of {ours}. Those of {theirs} differ, and were left out."]

    @property
    def name(self) -> str:
        return self.relative(self.path)
