"""The proof's interpreter, set up to tell what a host gets, where the proof asks only whether that stays."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from migrator.catalog.playbook import is_kubespray_host
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.meaning.expansion import FROM_ANSIBLE, THIS_HOST, Expansion, Scope, SiteExpansion
from migrator.effective.meaning.hosts import groups_of
from migrator.effective.meaning.terms import Groups, Term, Undefined
from migrator.effective.site import Site
from migrator.inventory.cluster import Profile
from migrator.inventory.layer import Definition, Layer
from migrator.review.values.defaults import written_default
from migrator.review.values.secrecy import SECRET, Secrets
from migrator.secrets import may_be_secret
from migrator.values import MISSING, Encrypted

_WORK_FOR_ANY_VARIABLE = 20_000


class Scopes(SiteExpansion):
    """Those of one site's hosts. Given `secrets`, each secret is a Term, and so is all that is made from one."""

    def __init__(
        self, estate: Estate, changing: Collection[str], borrowed: Mapping[str, Profile], secrets: Secrets | None = None
    ) -> None:
        super().__init__(Expansion(estate, changing, {}, with_role_defaults=True), estate.sites[0])
        self._borrowed, self.secrets = borrowed, secrets
        self._variable = ""

    def begin(self, name: str) -> None:
        """One costly expression must not leave all later variables unknown."""
        if name != self._variable:
            self._variable = name
            self.expansion.work_left = max(self.expansion.work_left, _WORK_FOR_ANY_VARIABLE)

    @cached_property
    def groups(self) -> Groups | Term:
        groups, assumed = groups_of(self.cluster), self.cluster.assumed
        if not assumed:
            return groups
        seen = ((name, [host for host in hosts if host not in assumed]) for name, hosts in sorted(groups.items()))
        return Term("groups", {name: hosts for name, hosts in seen if hosts})

    @cached_property
    def _profiles(self) -> dict[str, Profile]:
        return {**self.cluster.profile_of, **self._borrowed}

    def _new_scope(self, who: str | Cohort, groups: frozenset[str], layers: Sequence[Layer], in_play: bool) -> Scope:
        return HostScope(self, who, groups, layers, in_play)

    def of(self, who: str | Cohort) -> "HostScope":
        """For a host, or for whichever host of a cohort."""
        scope = self.scope(who, in_play=True) if isinstance(who, str) else self.shared_scope(who)
        assert isinstance(scope, HostScope)
        return scope


class HostScope(Scope):
    _site: Scopes

    @property
    def site(self) -> Site:
        return self._site.site

    def definitions(self, name: str) -> list[Definition]:
        """Those that the value may be made of, by rising precedence."""
        found = [Definition(layer, name) for layer in self._layers if name in layer.values]
        return found if self.site.cluster.merge else found[-1:]

    def default(self, name: str) -> Any:
        """As `written_default` gives it, where Kubespray's roles reach."""
        return written_default(name, self.site) if self._in_play and is_kubespray_host(self._groups) else MISSING

    def _look_up(self, name: str) -> Any:
        who = self._who
        if name == "inventory_hostname_short":
            return who.partition(".")[0] if isinstance(who, str) else Term(name, THIS_HOST)
        if isinstance(who, Cohort) and name not in who.names and name in self.site.cluster.own.hosts_by_name:
            return Term("of", THIS_HOST, name)
        value, secrets = super()._look_up(name), self._site.secrets
        if not secrets or name in ("groups", "group_names", "hostvars", "inventory_hostname", "vars"):
            return value
        if isinstance(value, Undefined):
            return SECRET if may_be_secret(name) else value
        return SECRET if secrets.protects(self.definitions(name), self.site) else secrets.as_terms(name, value)

    def _unset(self, name: str) -> Any:
        if FROM_ANSIBLE.match(name):
            return super()._unset(name)
        default = self.default(name)
        return Undefined(name, is_certain=False) if default is MISSING else self.expand(default)

    def _expand_leaf(self, leaf: Any) -> Any:
        return SECRET if self._site.secrets and isinstance(leaf, Encrypted) else super()._expand_leaf(leaf)
