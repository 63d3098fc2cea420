"""Expand the variables of an estate's hosts, each as Ansible would for that host."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from migrator.catalog import history
from migrator.catalog.playbook import is_kubespray_host
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.meaning.hosts import groups_of
from migrator.effective.meaning.terms import (
    HOSTVARS,
    Groups,
    HostVariables,
    Term,
    TooMuchWork,
    Undefined,
    UndefinedUse,
    needed,
    parts_of,
)
from migrator.effective.site import Site
from migrator.inventory.cluster import Profile
from migrator.inventory.expansion import weigh
from migrator.inventory.layer import Layer, LayerKey, Tier, resolve
from migrator.regex import Regex
from migrator.values import MISSING, Encrypted, is_template, map_leaves

_LONE_REFERENCE = Regex(r"\{\{\s*(?!(?:[Tt]rue|[Ff]alse|[Nn]one|hostvars|vars)\b)([A-Za-z_]\w*)\s*\}\}")
FROM_ANSIBLE = Regex(r"ansible_|inventory_|(?:omit|playbook_dir|role_path|play_hosts)$")
THIS_HOST = Term("this host")
WORK_FOR_ANY_ESTATE, WORK_FOR_EACH_HOST = 300_000, 300


def role_default(name: str) -> Term:
    return Term("role default", name)


class Expansion(Struct, dict=True):
    """One reading of an estate. It remembers what it has expanded, and gives up once its work is spent."""

    estate: Estate
    changing: Collection[str]
    """The names that an edit is about. Nothing that we cannot see is taken to define one of these."""
    stand_ins: Mapping[str, Any]
    """What Kubespray gives some names where the inventory does not. A name that ends in [] is one with a subscript."""
    with_role_defaults: bool
    """False to take the `changing` names as undefined where they are unset, as they are outside Kubespray's roles."""
    overlay: dict[tuple[LayerKey, str], Any] = field(default_factory=dict)
    """Values that take the place of definitions, to try them out."""
    has_used_role_default: bool = False

    def __post_init__(self) -> None:
        hosts = sum(len(cluster.graph.hosts) for cluster in self.estate.clusters)
        self.work_left = WORK_FOR_ANY_ESTATE + WORK_FOR_EACH_HOST * hosts
        self._sites = [SiteExpansion(self, site) for site in self.estate.sites]

    def scope(self, cohort: Cohort, host: str | None) -> "Scope":
        """For one of the cohort's hosts, or for whichever of them."""
        site = self._sites[cohort.number]
        return site.scope(host, in_play=True) if host else site.shared_scope(cohort)


class SiteExpansion:
    def __init__(self, expansion: Expansion, site: Site) -> None:
        self.expansion, self.site, self.cluster = expansion, site, site.cluster
        self._scopes: dict[tuple[object, bool], Scope] = {}
        self._snapshots: dict[str, Term] = {}

    @cached_property
    def groups(self) -> Groups | Term:
        return groups_of(self.cluster)

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        return {host: profile for profile in self.cluster.profiles for host in profile.hosts}

    def scope(self, host: str, in_play: bool) -> "Scope":
        if (host, in_play) not in self._scopes:
            profile = self._profiles[host]
            layers = [*profile.layers, *self.cluster.own.by_host.get(host, ()), *profile.above]
            self._scopes[host, in_play] = self._new_scope(host, profile.groups, layers, in_play)
        return self._scopes[host, in_play]

    def shared_scope(self, cohort: Cohort, in_play: bool = True) -> "Scope":
        if (cohort, in_play) not in self._scopes:
            self._scopes[cohort, in_play] = self._new_scope(cohort, cohort.groups, cohort.layers, in_play)
        return self._scopes[cohort, in_play]

    def _new_scope(self, who: str | Cohort, groups: frozenset[str], layers: Sequence[Layer], in_play: bool) -> "Scope":
        return Scope(self, who, groups, layers, in_play)

    def snapshot(self, name: str) -> Term:
        """A variable on all hosts. It leaves the name out, so that it survives a rename."""
        if name not in self._snapshots:
            self._snapshots[name] = Term("circular", name)
            values: list[Any] = [name]
            if name in self.expansion.estate.names or name in self.expansion.changing or name == "group_names":
                found = (self.scope(host, in_play=False).variable(name) for host in self.cluster.graph.hosts)
                values = [None if isinstance(value, Undefined) else [value] for value in found]
            self._snapshots[name] = Term("on every host", values)
        return self._snapshots[name]


class Scope(Struct):
    """The variables of one host, or of whichever host of a cohort."""

    _site: SiteExpansion
    _who: str | Cohort
    _groups: frozenset[str]
    _layers: Sequence[Layer]
    _in_play: bool
    """False as seen through `hostvars`, which lacks the roles' defaults and the `vars` of an import."""
    _done: dict[str, Any] = field(default_factory=dict)

    def written(self, name: str) -> Any:
        overlay = self._site.expansion.overlay
        found = [(layer, layer.values[name]) for layer in self._layers if name in layer.values]
        if not self._in_play:
            found = [item for item in found if item[0].tier is not Tier.IMPORT]
        if overlay:
            found = [(layer, overlay.get((layer.key, name), value)) for layer, value in found]
        return resolve(found, self._site.cluster.merge)

    def variable(self, name: str) -> Any:
        if name not in self._done:
            self._done[name] = Term("circular", name)
            try:
                self._done[name] = self._look_up(name)
            except BaseException:
                del self._done[name]
                raise
        return self._done[name]

    def _look_up(self, name: str) -> Any:
        self.spend(1)
        who = self._who
        match name:
            case "inventory_hostname":
                return self._name
            case "group_names":
                return sorted(self._groups - {"all"})
            case "groups":
                return self._site.groups
            case "hostvars":
                return HOSTVARS
            case "vars":
                return HostVariables(self._name, self.variable)
        if isinstance(who, Cohort) and name not in who.names and name in self._site.cluster.own.hosts_by_name:
            return Term("of", THIS_HOST, self._site.snapshot(name))
        value = self.written(name)
        return self._unset(name) if value is MISSING else self.expand(value)

    @property
    def _name(self) -> Any:
        return THIS_HOST if isinstance(self._who, Cohort) else self._who

    def _unset(self, name: str) -> Any:
        expansion = self._site.expansion
        if FROM_ANSIBLE.match(name):
            return Term("from Ansible", name, self._name)
        if name not in expansion.changing:
            is_kubesprays = self._site.cluster.playbook.defines(name)
            return role_default(name) if is_kubesprays else Undefined(name, is_certain=False)
        if not self._has_role_defaults():
            return Undefined(name)
        if name in expansion.stand_ins:
            return self.expand(expansion.stand_ins[name])
        return role_default(name) if history.is_listed(name, self._site.site.release) else Undefined(name)

    def _has_role_defaults(self) -> bool:
        expansion = self._site.expansion
        if not (expansion.with_role_defaults and self._in_play and is_kubespray_host(self._groups)):
            return False
        expansion.has_used_role_default = True
        return True

    def expand(self, value: Any) -> Any:
        """Undefined if the value needs a variable that the host lacks."""
        try:
            return map_leaves(value, self._expand_leaf)
        except UndefinedUse:
            return Undefined("")

    def _expand_leaf(self, leaf: Any) -> Any:
        if isinstance(leaf, Encrypted):
            return Term("encrypted", leaf.ciphertext)
        if not is_template(leaf):
            return leaf
        if reference := _LONE_REFERENCE.fullmatch(leaf):
            value = needed(self.variable(reference[1]))
        else:
            from migrator.effective.meaning.interpreter import expand_template

            value = map_leaves(expand_template(leaf, self), needed)
        self.spend(weigh(value) // 50)
        return value

    def subscript_stand_in(self, name: str) -> str | None:
        stand_in: str | None = self._site.expansion.stand_ins.get(f"{name}[]")
        return stand_in if stand_in and self.written(name) is MISSING and self._has_role_defaults() else None

    def host(self, name: Any) -> Any:
        if name is THIS_HOST and isinstance(self._who, Cohort):
            return HostVariables(name, self._site.shared_scope(self._who, in_play=False).variable)
        if isinstance(name, str) and name in self._site.cluster.graph.hosts:
            return HostVariables(name, self._site.scope(name, in_play=False).variable)
        return HostVariables(name, lambda variable: Term("of", name, self._site.snapshot(variable)))

    def on_every_host(self, name: Any) -> Term:
        if isinstance(name, str):
            return self._site.snapshot(name)
        first, last = parts_of(name)[0], parts_of(name)[-1]
        start, end = (part if isinstance(part, str) else "" for part in (first, last))
        expansion = self._site.expansion
        names = sorted(item for item in expansion.changing if item.startswith(start) and item.endswith(end))
        return Term("any of", name, [self._site.snapshot(item) for item in names])

    def spend(self, work: int) -> None:
        self._site.expansion.work_left -= work
        if self._site.expansion.work_left < 0:
            raise TooMuchWork
