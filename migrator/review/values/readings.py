"""The values that differ between two readings of one inventory, on the hosts that both have."""

from functools import cache
from typing import Any

from msgspec import structs

from migrator.effective.comparison import suspects
from migrator.effective.disruptions import watched_names
from migrator.effective.estate import Estate
from migrator.effective.meaning import comparing
from migrator.effective.meaning.hosts import groups_of
from migrator.effective.site import Site
from migrator.inventory.cluster import Cluster, Profile
from migrator.review.model import Difference
from migrator.review.values.defaults import changed_defaults, has_moved, why_incidental, written_default
from migrator.review.values.entries import Entry, differing_entries, is_kubesprays_own
from migrator.review.values.gathering import Gathering
from migrator.review.values.marking import marked
from migrator.review.values.resolver import Resolver
from migrator.review.values.secrecy import Secrets
from migrator.review.values.sharing import Alike, outcomes
from migrator.values import MISSING, is_template, mentions, same

_ANY_WORKER = "(workers)"


class Readings:
    def __init__(self, before: Site, after: Site) -> None:
        estates = Estate([before]), Estate([after])
        old_borrowed, new_borrowed = _borrowed(before.cluster, after.cluster), _borrowed(after.cluster, before.cluster)
        self._group_words = _changed_group_words(before.cluster, after.cluster)
        if before.cluster.merge != after.cluster.merge or old_borrowed or new_borrowed:
            changing = estates[0].names | estates[1].names
        else:
            changing = {name for name in suspects(*estates) if isinstance(name, str)}
        self._changing = changing | changed_defaults(before, after)
        secrets = Secrets(estates)
        self.old = Resolver(estates[0], secrets, self._changing, old_borrowed)
        self.new = Resolver(estates[1], secrets, self._changing, new_borrowed)
        self._alike: dict[tuple[Profile, ...], list[str]] = {}
        old_profiles, new_profiles = before.cluster.profile_of | old_borrowed, after.cluster.profile_of | new_borrowed
        for host, profile in new_profiles.items():
            if host in old_profiles:
                self._alike.setdefault((old_profiles[host], profile), []).append(host)
        self.hosts = [host for hosts in self._alike.values() for host in hosts]
        self._why_incidental = cache(self._find_why_incidental)

    def differences(self) -> list[Difference]:
        found = [
            (entry, hosts)
            for name in self._names()
            for (old, new), hosts in outcomes(name, (self.old, self.new), self._may_differ(name))
            if not is_kubesprays_own(old, new)
            for entry in differing_entries(old, new)
        ]
        changed = frozenset({entry.new.name for entry, _ in found} | self._group_words - {"hostvars"})
        gathering = Gathering()
        for entry, hosts in found:
            gathering.add(self._difference(entry, changed), hosts, entry.place)
        differences = gathering.differences()
        return marked(differences, self.old, self.new) if self._may_disrupt(changed) else differences

    def _may_differ(self, name: str) -> Alike:
        """Without the hosts that give the variable the same plain value on both sides, as thousands may their `ip`."""
        old, new = _own_values(self.old.cluster, name), _own_values(self.new.cluster, name)
        settled = {host for host, value in old.items() if same(value, new.get(host, MISSING)) and not mentions(value)}
        if not settled:
            return self._alike
        left = {profiles: [host for host in hosts if host not in settled] for profiles, hosts in self._alike.items()}
        return {profiles: hosts for profiles, hosts in left.items() if hosts}

    def _may_disrupt(self, changed: frozenset[str]) -> bool:
        """Judging takes time on thousands of hosts, and most changes touch nothing that is watched."""
        old, new = self.old.site, self.new.site
        if has_moved(old, new) or old.target.kube_version != new.target.kube_version:
            return True
        return not changed.isdisjoint({*watched_names(), "group_names"})

    def _names(self) -> list[str]:
        """No other variable can differ."""
        causes = self._changing | self._group_words
        if not causes:
            return []
        if self._group_words:  # a host that joins or leaves Kubespray's groups gains or loses its defaults
            return sorted(self._changing.union(filter(_is_text, self.new.cluster.references)))
        # A default may lead from one of the inventory's variables to another.
        referenced = self.new.estate.referenced
        causes |= {word for word in referenced if is_template(written_default(word, self.new.site))}
        causes |= {word for word in referenced if is_template(written_default(word, self.old.site))}
        dependents = comparing.Comparison(self.old.estate, self.new.estate, causes, {}, {}).dependents()
        return sorted(self._changing.union(filter(_is_text, dependents)))

    def _difference(self, entry: Entry, changed: frozenset[str]) -> Difference:
        difference = entry.difference(changed)
        if entry.old.is_default and entry.new.is_default and (reason := self._why_incidental(entry.new.name)):
            return structs.replace(difference, note=reason, is_incidental=True)
        return difference

    def _find_why_incidental(self, name: str) -> str:
        return why_incidental(name, self.old.estate, self.new.estate)


def _is_text(name: object) -> bool:
    return isinstance(name, str)


def _own_values(cluster: Cluster, name: str) -> dict[str, Any]:
    """By host, where it is sure that the host's own definition wins whole."""
    is_outranked = any(name in layer.values for profile in cluster.profiles for layer in profile.above)
    if cluster.merge or is_outranked:
        return {}
    own = cluster.own
    layers = ((host, layer) for host in own.hosts_by_name.get(name, ()) for layer in own.by_host[host])
    return {host: layer.values[name] for host, layer in layers if name in layer.values}


def _changed_group_words(old: Cluster, new: Cluster) -> set[str]:
    """The words through which an expression can see that the hosts or their groups are others."""
    before, after = groups_of(old), groups_of(new)
    return set() if before == after else {*comparing.GROUP_WORDS, "hostvars"}


def _borrowed(cluster: Cluster, other: Cluster) -> dict[str, Profile]:
    """A host that is assumed for the sake of a new file of variables was an ordinary worker without that file."""
    if _ANY_WORKER not in cluster.assumed:
        return {}
    worker = cluster.profile_of[_ANY_WORKER]
    lacking = sorted(other.assumed - cluster.graph.hosts.keys())
    return {host: Profile(other.profile_of[host].groups, [host], worker.layers, worker.above) for host in lacking}
