"""What a Kubespray checkout says about itself."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache

from migrator.catalog.files import read_data
from migrator.catalog.release import Release, Version, releases, split_release
from migrator.errors import UsageError
from migrator.inventory.tree import Disk
from migrator.regex import Regex

Read = Callable[[str], str]
"""Gives the text of a file of Kubespray's by its name in there, or none."""

# galaxy.yml arrived in 2.22, but names the release before in v2.22.0, v2.22.1, v2.23.0 and v2.23.1.
FIRST_WITH_TRUE_GALAXY_VERSION = 23
_GALAXY = "galaxy.yml"
_DEFAULT_KUBERNETES = {
    r"^kube_version:\s*v?1\.(\d+)\.(\d+)": (
        "roles/kubespray-defaults/defaults/main.yaml",
        "roles/kubespray-defaults/defaults/main.yml",
        "roles/kubespray-defaults/defaults/main/main.yml",
    ),
    # From 2.28 it is the first that has a checksum.
    # https://github.com/kubernetes-sigs/kubespray/blob/v2.28.0/roles/kubespray_defaults/defaults/main/main.yml
    r"^kubelet_checksums:\s+\w+:\s+v?1\.(\d+)\.(\d+):": (
        "roles/kubespray-defaults/defaults/main/checksums.yml",
        "roles/kubespray_defaults/defaults/main/checksums.yml",
        "roles/kubespray_defaults/vars/main/checksums.yml",
    ),
}
# Each branch starts with a plain character, which lets the matcher skip the rest of some megabytes.
_COMMENTS = Regex(r"\{#.*?#\}|\n[ \t]*#[^\n]*", re.DOTALL)
_EXPRESSIONS = Regex(r"\{\{.*?\}\}|\{%.*?%\}|when:(?<!\wwhen:)[^\n]*|that:(?<!\wthat:)[^\n]*", re.DOTALL)
_KEYS = Regex(r"^([a-z_]\w*):", re.MULTILINE)


def files_of(folder: str, disk: Disk) -> Read:
    return lambda name: disk.text(os.path.join(folder, name)) or ""


def version_of(folder: str, disk: Disk) -> tuple[str, str] | None:
    """The release as text, and the file that shows it."""
    version = version_in(files_of(folder, disk))
    return (version[0], os.path.join(folder, version[1])) if version else None


def version_in(read: Read) -> tuple[str, str] | None:
    """The release as text, and the name of the file that shows it."""
    found = re.search(r"^version:\s*[\"']?(2\.(\d+)[\w.-]*)", read(_GALAXY), re.MULTILINE)
    if found and int(found[2]) >= FIRST_WITH_TRUE_GALAXY_VERSION:
        return found[1], _GALAXY
    # Before that, the default Kubernetes version tells: each release has its own.
    if default := default_kubernetes(read):
        minor = default[0][1]
        matching = (release for release in releases() if release.kubernetes("default")[1] == minor)
        return str(next(matching, f"for Kubernetes 1.{minor}")), default[1]
    return (found[1], _GALAXY) if found else None


def default_kubernetes(read: Read) -> tuple[Version, str] | None:
    """With the name of the file that shows it."""
    for pattern, names in _DEFAULT_KUBERNETES.items():
        for name in names:
            if found := re.search(pattern, read(name), re.MULTILINE):
                return (1, int(found[1]), int(found[2])), name
    return None


def playbook_vars(folder: str) -> str | None:
    """The folder of the running playbook, if it has group_vars for Ansible to read. From 2.22 it is playbooks/."""
    playbooks = os.path.join(folder, "playbooks")
    place = playbooks if os.path.isfile(os.path.join(playbooks, "cluster.yml")) else folder
    return place if os.path.isdir(os.path.join(place, "group_vars")) else None


@lru_cache(maxsize=2)
def source_files(folder: str) -> list[tuple[str, str]]:
    """The roles and playbooks, each as its path and its text."""
    disk = Disk()
    return [(path, disk.text(path) or "") for path in _source_paths(folder)]


def _source_paths(folder: str) -> Iterator[str]:
    for top in ("roles", "playbooks"):
        if os.path.islink(os.path.join(folder, top)):
            continue
        for parent, folders, names in os.walk(os.path.join(folder, top)):
            folders[:] = [name for name in folders if name not in ("molecule", "files")]
            for path in (os.path.join(parent, name) for name in names if name.endswith((".yml", ".yaml", ".j2"))):
                if os.path.isfile(path) and not os.path.islink(path):
                    yield path


@cache
def reads(folder: str, names: frozenset[str]) -> frozenset[str]:
    """Those of these variables that the checkout's roles use."""
    starts = {name[:22] for name in names}
    texts = (text for _, text in source_files(folder) if any(start in text for start in starts))
    return frozenset(word for text in texts for word in _used_words(text) if word in names)


@cache
def known_names(folder: str) -> frozenset[str]:
    """Every word that the checkout's roles use in an expression or define as a default."""
    found: set[str] = set()
    for path, text in source_files(folder):
        found |= _used_words(text) | set(_KEYS.findall(text) if f"{os.sep}defaults{os.sep}" in path else ())
    return frozenset(found)


def _used_words(text: str) -> set[str]:
    expressions = _EXPRESSIONS.findall(_COMMENTS.sub("", f"\n{text}"))
    return set(re.findall(r"\w+", " ".join(expressions)))


def is_checkout(folder: str) -> bool:
    """Whether this is Kubespray itself, or a fork of it."""
    return os.path.isdir(os.path.join(folder, "roles", "kubernetes", "node")) or (
        os.path.isfile(os.path.join(folder, "cluster.yml"))
        and any(
            os.path.isdir(os.path.join(folder, "roles", name)) for name in ("kubespray-defaults", "kubespray_defaults")
        )
    )


def is_upstreams(folder: str, name: str) -> bool:
    """Whether this entry of a folder is Kubespray's own, in a fork that may have playbooks and roles added."""
    parent, kind = os.path.split(folder)
    if kind in ("roles", "playbooks") and is_checkout(parent):
        return name in _upstream_layout()[kind]
    return name in _upstream_layout()["top"] and is_checkout(folder)


@cache
def _upstream_layout() -> dict[str, list[str]]:
    return read_data("layout.yml", dict[str, list[str]])


def holds_release(folder: str, release: Release) -> bool:
    version = version_of(folder, Disk())
    numbers = split_release(version[0]) if version else None
    return numbers is not None and numbers[0] == release.minor


def with_data(release: Release, folders: Sequence[str]) -> Release:
    """A release that the catalog lacks is learnt from the first of these checkouts that holds it."""
    if release in releases():
        return release
    for folder in folders:
        if holds_release(folder, release):
            from migrator.upstream.learning import learn

            return learn(release, os.path.realpath(folder))
    raise UsageError(
        f"Kubespray {release} is newer than this version knows: name a checkout of it with --kubespray DIR, to learn"
        " it from there"
    )
