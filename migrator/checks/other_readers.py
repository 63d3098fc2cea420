"""Who may have a use for a name that Kubespray does not read: the inventory itself, the code around it, or a fork."""

import os
import re
from functools import lru_cache

from migrator.catalog import history
from migrator.catalog.release import Release
from migrator.editing.references import computed_name_starts
from migrator.effective.estate import Estate
from migrator.project import checkout
from migrator.project.surroundings import surroundings_of
from migrator.regex import Regex
from migrator.upgrade.leftovers import in_own_code
from migrator.upgrade.old_names import OldVariable
from migrator.values import is_template, leaves

_NAME_PART = Regex(r"""['"][\^.*+]*(_\w{3,}|\w{3,}_)[$.*+]*['"]""")


def is_users_own(estate: Estate, name: str) -> bool:
    """Whether anything in the inventory or its repository refers to the name."""
    if name in estate.referenced or _holds_anchor(estate, name):
        return True
    if any(not use.is_definition for use in in_own_code(estate, OldVariable(name))):
        return True
    return any(name.endswith(part) if part[0] == "_" else name.startswith(part) for part in _name_parts(estate))


def _holds_anchor(estate: Estate, name: str) -> bool:
    """Other values then take it in through an alias."""
    texts = {item.layer.text or "" for item in estate.definitions(name)}
    return any(re.search(rf"(?<![\w-]){re.escape(name)}\s*:\s+&", text) for text in texts if "&" in text)


@lru_cache(maxsize=2)
def _name_parts(estate: Estate) -> frozenset[str]:
    """The starts and ends from which the user's templates put names together."""
    values = (item.value for name in estate.references for item in estate.definitions(name))
    texts = {leaf for value in values for leaf in leaves(value) if is_template(leaf)}
    for file in surroundings_of(estate.sites[0]).code:
        texts.update(line for line in file.text.splitlines() if "var" in line)
    composing = (text for text in texts if "var" in text and computed_name_starts(text))
    return frozenset(part for text in composing for part in _NAME_PART.findall(text))


def checkouts(estate: Estate, release: Release | None = None) -> list[str]:
    """Given a release, not those that an upgrade to it leaves behind."""
    folders = set()
    for target in estate.targets:
        pin = target.destination if target.since else target.pin
        if target.checkout and (not release or not pin or pin.release == release):
            folders.add(target.checkout)
    return sorted(folders)


def names_in_checkouts(folders: list[str]) -> set[str]:
    return {name for folder in folders for name in checkout.known_names(folder)}


def files_with(name: str, folders: list[str]) -> dict[str, str]:
    """The texts of the checkouts' roles and playbooks that have the name, by their paths in there."""
    files = ((folder, path, text) for folder in folders for path, text in checkout.source_files(folder))
    return {os.path.relpath(path, folder): text for folder, path, text in files if name in text}


def is_read_by_fork(name: str, release: Release, folders: list[str]) -> bool:
    """For a name that the checkouts have. That proves nothing if upstream has it too, to no effect."""
    if not history.is_listed(name, release):
        return True
    from migrator.upstream.flow import follow
    from migrator.upstream.scan import scan

    # Each file is judged alone, as if it ran.
    for path, text in files_with(name, folders).items():
        facts = scan({path: text})
        inputs = (reads for names in facts.definitions.values() for reads in names.values())
        if name in follow(facts).read or any(name in reads for reads in inputs):
            return True
    return False
