"""Pins that disagree with the release that the configuration file records."""

from collections.abc import Iterator

from migrator.catalog.release import releases
from migrator.effective.estate import Estate
from migrator.effective.target import Pin, Target
from migrator.paths import folder_of
from migrator.project.detection import agreed
from migrator.project.targets import Project


def lagging_pin(estate: Estate) -> Pin | None:
    """A merged upgrade moves the recorded release. A pin that stayed behind means that the cluster has too."""
    behind = [pin for site in estate.members for pin in site.target.other_pins if pin.release < site.release]
    return min(behind, key=lambda pin: pin.release, default=None)


def leading_pin(project: Project, estate: Estate) -> Pin | None:
    """The release that all its inventories are pinned to at least, if that is later than their own."""
    furthest = []
    for site in estate.members:
        known = (pin for pin in _pins(project, site.target) if pin.release in releases())
        ahead = [pin for pin in known if pin.release > site.release]
        if not ahead:
            return None
        furthest.append(max(ahead, key=lambda pin: pin.release))
    return min(furthest, key=lambda pin: pin.release)


def _pins(project: Project, target: Target) -> Iterator[Pin]:
    """A script or an image counts if nothing firmer does, and if it cannot be there for another inventory."""
    yield from (pin.rounded_down() for pin in target.other_pins)
    if target.other_pins or target.config_entry is None:
        return
    config = project.config_for(target.path)
    hints = project.releases.pin_finder.hints(folder_of(target.sources.inventories[-1]), target.root, config)
    pin = agreed(hints.pins, is_start=True)
    if pin and not _serves_another(project, target, pin):
        yield pin


def _serves_another(project: Project, target: Target, pin: Pin) -> bool:
    config = project.config_for(target.path)
    for entry in config.inventories:
        if entry.pin and entry.pin.release == pin.release:
            theirs = project.releases.pin_finder.hints(folder_of(entry.path), target.root, config)
            if any((other.file, other.line) == (pin.file, pin.line) for other in theirs.pins):
                return True
    return False


def left_behind(pin: Pin) -> str:
    return f"{pin.origin} still says {pin.release}: upgrade the cluster and move that pin"
