"""Names that are one slip away from a real one."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from migrator.catalog import history, kubernetes
from migrator.catalog.release import Release
from migrator.catalog.rules import WARNING
from migrator.effective.estate import Estate
from migrator.plan.findings import Finding
from migrator.plan.scope import findings_by_file, our_definitions

SHORTEST_NEAR_MISS = 9
# Slips in Kubespray's own tasks, which nobody means to set.
_NEVER_SUGGESTED = {"alico_ipv6", "calico_pool_ipv6_conf"}


def _plain(name: str) -> str:
    return re.sub(r"[-_]", "", name.lower())


@cache
def _real_names() -> dict[int, list[tuple[str, str]]]:
    ours = [setting.variable for setting in kubernetes.settings()]
    found: dict[int, list[tuple[str, str]]] = {}
    for name in (*history.known_names(), *ours):
        if name not in _NEVER_SUGGESTED:
            found.setdefault(len(_plain(name)), []).append((_plain(name), name))
    return found


def is_one_slip_apart(left: str, right: str) -> bool:
    """One character added, dropped, changed or swapped. Not a digit: those tell things apart on purpose."""
    start = next(
        (index for index, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]),
        min(len(left), len(right)),
    )
    left, right = left[start:], right[start:]
    if left[:1].isdigit() or right[:1].isdigit():
        return False
    return left[1:] in (right, right[1:]) or left == right[1:] or (left[:2] == right[1::-1] and left[2:] == right[2:])


def _is_switched_off(estate: Estate, name: str) -> bool:
    """Who installs an add-on by other means has names of their own for it, such as `certmanager_version`."""
    switch = f"{name.rpartition('_')[0]}_enabled"
    return (
        switch != name
        and switch in history.known_names()
        and not any(item.value for item in estate.definitions(switch))
    )


def near_misses(estate: Estate, release: Release, exempt: Collection[str]) -> Iterator[Finding]:
    ours = {setting.variable for setting in kubernetes.settings()}
    for name in sorted(estate.names - history.known_names().keys() - ours - estate.referenced):
        plain = _plain(name)
        if name in exempt or name.startswith(("ansible_", "vault_", "_")) or len(plain) < SHORTEST_NEAR_MISS:
            continue
        nearby = (item for length in range(len(plain) - 1, len(plain) + 2) for item in _real_names().get(length, ()))
        similar = (
            real
            for text, real in nearby
            if (text[:3] == plain[:3] or text[-3:] == plain[-3:]) and is_one_slip_apart(text, plain)
        )
        real = next((real for real in similar if real in ours or history.is_read(real, release)), None)
        if real and not _is_switched_off(estate, real):
            message = f"Kubespray does not know `{name}`. Did you mean `{real}`?"
            action = (
                f"Rename it to `{real}`, which then takes effect; if the name is your own, acknowledge this finding."
            )
            yield from findings_by_file(
                estate, Finding("near-miss", WARNING, message, action), our_definitions(estate, name)
            )
