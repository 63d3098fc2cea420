"""The finding about a file whose variables we do not know, because it is locked or hidden."""

from collections.abc import Collection, Iterator

from migrator.catalog.rules import Level
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.estate import Estate
from migrator.inventory.layer import Tier
from migrator.plan.findings import Finding

_UNLOCK = "Run this again with --vault-password-file, or look with `ansible-vault view`."


def unread_file(
    estate: Estate, path: str, level: Level, risk: str, names: tuple[str, ...] = (), hosts: tuple[HostId, ...] = ()
) -> Finding:
    """`risk` is a sentence that says what the file could do."""
    if gap := estate.tree.disk.gap(path):
        message = f"This cannot be read, because it is {gap.cause}. {risk}"
        action = f"{gap.action} Then run this again."
        return Finding("hidden-file", level, message, action, names, path, hosts=hosts)
    return Finding("locked-file", level, f"This file is locked. {risk}", _UNLOCK, names, path, 1, hosts)


def unread_by_host(cohort: Cohort) -> Iterator[tuple[str, str]]:
    """Each with a host that it is read for."""
    shared = [layer for layer in cohort.layers if layer.is_unread and not layer.is_for_host]
    for host in cohort.hosts:
        for layer in (*shared, *cohort.cluster.own.by_host.get(host, ())):
            if layer.is_unread:
                yield layer.path, host


def unread_beside(estate: Estate, names: Collection[str]) -> list[str]:
    """Those that are read for a host which has one of these variables."""
    if not (unread := estate.locked_files()):
        return []
    met: set[str] = set()
    for cohort in estate.cohorts(names):
        if any(map(cohort.winner, names)):
            met.update(path for path, _ in unread_by_host(cohort))
    return [path for path in unread if path in met]


def unread_above(cohort: Cohort, name: str) -> list[str]:
    """Those that outrank the definition of a variable on these hosts."""
    if not (winner := cohort.winner(name)):
        return []
    keys = [layer.key for layer in cohort.layers]
    above = list(cohort.layers[keys.index(winner.layer.key) + 1 :])
    if winner.layer.tier is not Tier.EXTRA and cohort.cluster.own.protected:
        own = (layer for host in cohort.hosts for layer in cohort.cluster.own.by_host.get(host, ()))
        above += [layer for layer in own if layer.key not in keys]
    return list(dict.fromkeys(layer.path for layer in above if layer.is_unread))
