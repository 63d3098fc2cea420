"""Learn the release after the catalog's newest from a checkout of it."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from migrator.catalog import history
from migrator.catalog.release import Learnt, Release, format_version, parse_version
from migrator.errors import FileError
from migrator.upstream.defaults import build_defaults, tag_defaults
from migrator.upstream.history import build_history
from migrator.upstream.readers import build_readers
from migrator.upstream.scan import Facts, is_scanned, scan
from migrator.upstream.switches import build_switches
from migrator.upstream.versions import build_versions

_BOUND = r"^\s*{}_ansible_version:\s*[\"']?([\d.]+)"


@cache
def learn(release: Release, folder: str) -> Release:
    """The release with the data that the catalog would generate for it. It has no rules."""
    texts = dict(_texts(folder))
    facts = scan(texts)
    if not facts.defaults:
        raise FileError(folder, f"has no role defaults, so Kubespray {release} cannot be learnt from it")
    # One release alone does not show every name that users may set.
    facts.commented.update(history.known_names())
    scans = {str(release): {f"{release}.0": facts}}
    generated = {
        "variables.json": build_history(scans),
        "versions.json": build_versions(scans),
        "defaults.json": build_defaults(scans),
        "switches.json": build_switches(scans),
        "readers.json": build_readers(scans),
    }
    default = _kubernetes_version(facts, "kube_version", folder)
    minimum = _kubernetes_version(facts, "kube_version_min_required", folder)
    learnt = Learnt(default, minimum, _ansible_range(texts), generated, tuple(sorted(facts.problems)))
    return replace(release, learnt=learnt)


def _texts(folder: str) -> Iterator[tuple[str, str]]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names)):
            if is_scanned(relative := path.relative_to(folder).as_posix()) and path.is_file() and not path.is_symlink():
                yield relative, path.read_text(encoding="utf-8", errors="replace")


def _kubernetes_version(facts: Facts, name: str, folder: str) -> str:
    if version := parse_version(tag_defaults(facts).get(name)):
        return format_version(version)
    raise FileError(folder, f"gives `{name}` no default that can be read without running it")


def _ansible_range(texts: dict[str, str]) -> str:
    text = texts.get("playbooks/ansible_version.yml", "")
    low, high = (re.search(_BOUND.format(word), text, re.MULTILINE) for word in ("minimal", "maximal"))
    return f">={low[1]}, <{high[1]}" if low and high else "as its requirements.txt says"
