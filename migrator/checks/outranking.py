"""Variables that Kubespray sets itself, above the inventory."""

from collections.abc import Iterator

from migrator.catalog import history, other_names
from migrator.catalog.release import Release, parse_version
from migrator.catalog.rules import INFO, WARNING, Level
from migrator.checks.other_readers import checkouts, files_with, is_users_own
from migrator.checks.relevance import is_switched_off
from migrator.effective.estate import Estate
from migrator.inventory.layer import Tier
from migrator.plan.findings import Finding
from migrator.plan.scope import findings_by_file, our_definitions

# Files for these two serve nearly every host.
_USUAL_SYSTEMS = {"debian", "redhat"}


def is_outranked(name: str, release: Release, patch: int | None) -> bool:
    """On every host, or on some."""
    return bool(
        other_names.outranking_file(name, release, patch) or other_names.outranking_systems(name, release, patch)
    )


def outranked(estate: Estate, name: str, release: Release, patch: int | None) -> Iterator[Finding]:
    definitions = [item for item in our_definitions(estate, name) if item.layer.tier is not Tier.EXTRA]
    if not definitions or (name not in history.known_names() and is_users_own(estate, name)):
        return
    level: Level = WARNING
    if file := other_names.outranking_file(name, release, patch):
        folders = checkouts(estate, release)
        if folders and not any(path.startswith(file) for path in files_with(name, folders)):
            return  # a fork, which does not set it there
        if "/vars/" in file:  # what a wrapper loads with include_vars outranks a role's vars
            definitions = [item for item in definitions if item.layer.tier is not Tier.INCLUDED]
        message = f"Kubespray {release} sets `{name}` itself in {file}, which outranks the inventory."
    else:
        systems = other_names.outranking_systems(name, release, patch)
        message = f"Kubespray {release} sets `{name}` itself for {', '.join(systems)}, which outranks the inventory."
        if not _is_for_most_hosts(systems, release):
            if history.is_in_sample(name, release):
                return
            level, message = INFO, f"{message} Anywhere else your value counts."
    if history.is_in_sample(name, release) or is_switched_off(estate, name, release):
        level = INFO
    finding = Finding("variable-outranked", level, message, "Pass it with -e, or do without it.", source=release.source)
    yield from findings_by_file(estate, finding, definitions)


def _is_for_most_hosts(systems: list[str], release: Release) -> bool:
    """CRI-O's files are named after the Kubernetes version from which they are loaded."""
    versions = filter(None, map(parse_version, systems))
    return _USUAL_SYSTEMS.issubset(systems) or any(version <= release.kubernetes("minimum") for version in versions)
