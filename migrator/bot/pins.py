"""Pins that disagree with the release that the configuration file records."""

from msgspec import structs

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


def leading_pin(estate: Estate) -> Pin | None:
    """The release that all its inventories are pinned to at least, if that is later than their own."""
    furthest = []
    for site in estate.members:
        known = (pin.rounded_down() for pin in site.target.other_pins if pin.release in releases())
        if not (ahead := [pin for pin in known if pin.release > site.release]):
            return None
        furthest.append(max(ahead, key=lambda pin: pin.release))
    return min(furthest, key=lambda pin: pin.release)


def with_pins_in_scripts(project: Project, estate: Estate) -> Estate:
    """A recorded release hides images and scripts. One that is behind counts only if --bump is to move it."""
    sites = []
    for site in estate.sites:
        target, pin = site.target, _pin_in_scripts(project, site.target)
        if pin and (pin.release > site.release or (pin.release < site.release and target.bump)):
            site = structs.replace(site, target=target._replace(other_pins=(pin,)))
        sites.append(site)
    return Estate(sites) if any(new is not old for new, old in zip(sites, estate.sites, strict=True)) else estate


def _pin_in_scripts(project: Project, target: Target) -> Pin | None:
    """Not one that may be there for another inventory."""
    if target.other_pins or target.config_entry is None or target.is_bystander:
        return None
    config = project.config_for(target.path)

    def pins_for(path: str) -> list[Pin]:
        return project.releases.pin_finder.hints(folder_of(path), target.root, config).pins

    if not (pin := agreed(pins_for(target.sources.inventories[-1]), is_start=True)):
        return None
    others = (entry for entry in config.inventories if entry.pin and entry.pin.release == pin.release)
    places = {(other.file, other.line) for entry in others for other in pins_for(entry.path)}
    return None if (pin.file, pin.line) in places else pin


def left_behind(pin: Pin) -> str:
    return f"{pin.origin} still says {pin.release}: upgrade the cluster and move that pin"
