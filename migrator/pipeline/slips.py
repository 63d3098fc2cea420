"""A group, host or name that `set` or `unset` was given, and that none of the inventories has."""

import difflib
from collections.abc import Sequence

from migrator.catalog import history
from migrator.checks.spelling import SHORTEST_NEAR_MISS, is_one_slip_apart
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.plan.findings import quoted
from migrator.setting.entries import entry_of
from migrator.setting.request import Request
from migrator.setting.scope import Scope
from migrator.syntax.names import Name


def slip_in(request: Request, sites: Sequence[Site]) -> str | None:
    if not any(map(request.scope.has_hosts_in, sites)):
        return _no_hosts(request.scope, sites)
    return _nothing_to_unset(request.assignments[0].name, Estate(sites)) if request.is_removal else None


def _no_hosts(scope: Scope, sites: Sequence[Site]) -> str:
    groups = {group for site in sites for profile in site.cluster.profiles for group in profile.groups}
    hosts = {host for site in sites for host in site.cluster.graph.hosts}
    if scope.host is not None:
        asked, known, other_kind, message = scope.host, hosts, groups, f"there is no host {quoted(scope.host)}"
    else:
        asked, known, other_kind, message = scope.group or "", groups, hosts, f"no host is in {scope}"
    if asked in other_kind:
        return f"{message}. Did you mean {'--host' if scope.host is None else '--group'}?"
    if close := difflib.get_close_matches(asked, known, 1):
        return f"{message}. Did you mean {quoted(close[0])}?"
    if unseen := next((site.cluster for site in sites if site.cluster.assumed), None):
        return f"the real hosts cannot be seen, and no variables are kept for {scope}. {unseen.hosts.how_to_show()}"
    return message


def _nothing_to_unset(name: Name, estate: Estate) -> str | None:
    """A real name that is not set is no slip: it may have been unset already."""
    if name.variable not in estate.names:
        if name.variable in history.known_names():
            return None
        present = {other: Name(other, name.keys) for other in estate.names if other in history.known_names()}
        return _meant(name, name.variable, present)
    if not name.keys:
        return None
    *path, key = name.keys
    mappings = (entry_of(item.value, path) for item in estate.written_values(name.variable))
    keys = {str(other) for mapping in mappings if isinstance(mapping, dict) for other in mapping}
    return None if key in keys else _meant(name, key, {other: Name(name.variable, (*path, other)) for other in keys})


def _meant(name: Name, word: str, present: dict[str, Name]) -> str | None:
    close = (other for other in sorted(present) if is_one_slip_apart(other.lower(), word.lower()))
    meant = next(close, None) if len(word) >= SHORTEST_NEAR_MISS else None
    return f"no inventory has {quoted(name)}. Did you mean {quoted(present[meant])}?" if meant else None
