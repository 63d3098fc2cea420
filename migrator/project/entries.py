"""Which entry of the configuration file is an inventory's."""

from migrator.paths import folder_of
from migrator.project.config import Config, ConfiguredInventory
from migrator.project.discovery import Found


def entry_for(found: Found, config: Config) -> ConfiguredInventory | None:
    places = (found.path, folder_of(found.path))
    by_source = (entry for entry in config.inventories if found.sources in (entry.sources, (entry.path,)))
    by_folder = (entry for entry in config.inventories if entry.path in places)
    return next(by_source, None) or next(by_folder, None)
