"""Which releases read which variable. `python -m migrator.maintenance` rebuilds the data."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import cache

from msgspec import Struct

from migrator.catalog.files import read_data
from migrator.catalog.release import Release, releases
from migrator.catalog.spans import covers


class VariableHistory(Struct):
    """Each table gives the spans of releases by variable. The file's `method` defines them."""

    releases: list[str]
    variables: dict[str, list[str]]
    defined_but_unread: dict[str, list[str]]
    active_in_sample: dict[str, list[str]]
    role_vars: dict[str, list[str]]
    bare_booleans: list[str]
    inventory_helpers: list[str]


def tables() -> VariableHistory:
    return read_data("variables.json", VariableHistory)


def tags() -> dict[str, str]:
    """The release tags by their commits."""
    return read_data("tags.json", dict[str, dict[str, str]])["tags"]


def ansible_by_tag() -> dict[str, str]:
    """The version of the `ansible` package in each tag's requirements.txt."""
    return read_data("tags.json", dict[str, dict[str, str]])["ansible"]


def patches(release: Release) -> list[int]:
    """The patch numbers of the release's known tags. Every release has, or will have, a first."""
    known = [int(tag.rpartition(".")[2]) for tag in tags().values() if tag.startswith(f"v{release}.")]
    return sorted(known) or [0]


def _listed(table: dict[str, list[str]], name: str) -> frozenset[Release]:
    return frozenset(release for release in releases() if any(map(release.is_in, table.get(name, ()))))


def known_names() -> dict[str, list[str]]:
    """Every name that some release defines or reads."""
    return tables().variables


@cache
def readers(name: str) -> frozenset[Release]:
    return _listed(tables().variables, name) - _listed(tables().defined_but_unread, name)


def _is_in(table: str, name: str, release: Release) -> bool:
    spans = getattr(release.generated("variables.json", VariableHistory), table).get(name)
    return _any_covers(release.minor, *spans) if spans else False


@cache
def _any_covers(minor: int, *spans: str) -> bool:
    return any(covers(span, minor, None) for span in spans)


def is_listed(name: str, release: Release) -> bool:
    """Whether the release defines the name or refers to it."""
    return _is_in("variables", name, release)


def is_read(name: str, release: Release) -> bool:
    return is_listed(name, release) and not _is_in("defined_but_unread", name, release)


def next_reader(name: str, release: Release) -> Release | None:
    return min((later for later in readers(name) if later > release), default=None)


def last_reader(name: str, release: Release) -> Release | None:
    return max((earlier for earlier in readers(name) if earlier < release), default=None)


def is_retired(name: str, release: Release) -> bool:
    """Whether an earlier release read it, and this one does not."""
    return last_reader(name, release) is not None and not is_read(name, release)


def is_in_sample(name: str, release: Release) -> bool:
    return _is_in("active_in_sample", name, release)


def is_outranked(name: str, release: Release) -> bool:
    """Whether a role variable hides whatever the inventory sets."""
    return _is_in("role_vars", name, release)


def matches(name: str, patterns: list[str]) -> bool:
    """A pattern stands only for names that Kubespray knows, never for the user's own."""
    return name in patterns or any(matching([name], pattern) for pattern in patterns if "*" in pattern)


def matching(names: Collection[str], pattern: str) -> list[str]:
    """Those of the names that match."""
    if "*" not in pattern:
        return [pattern] if pattern in names else []
    longest_part = max(pattern.split("*"), key=len)  # without it, the pattern need not even be compiled
    return [name for name in names if longest_part in name and name in known_names() and fnmatchcase(name, pattern)]


def describe_spans(found: frozenset[Release]) -> str:
    runs: list[list[Release]] = []
    for release in sorted(found):
        if runs and runs[-1][-1].minor == release.minor - 1:
            runs[-1].append(release)
        else:
            runs.append([release])
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
