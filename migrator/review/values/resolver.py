"""One side of a comparison: what a variable comes to on its hosts, and how much of that may be shown."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct

from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.meaning.terms import Term, TooMuchWork, Undefined, is_concrete
from migrator.inventory.cluster import Profile
from migrator.inventory.layer import Definition
from migrator.limits import LimitExceeded
from migrator.review.values.defaults import written_default
from migrator.review.values.scopes import HostScope, Scopes
from migrator.review.values.secrecy import Secrets
from migrator.secrets import MASK, may_be_secret
from migrator.values import MISSING, Encrypted, is_template, map_leaves, mentions, same

_GIVEN_UP = "given up"


class Resolver:
    def __init__(
        self, estate: Estate, secrets: Secrets, changing: Collection[str], borrowed: Mapping[str, Profile] | None = None
    ) -> None:
        """`changing` are the names that may differ. `borrowed` gives hosts that only the other side assumes."""
        self.estate, self.site, self.secrets = estate, estate.sites[0], secrets
        self.cluster = self.site.cluster
        self.scopes = Scopes(estate, changing, borrowed or {})
        self.guarded_scopes = Scopes(estate, changing, borrowed or {}, secrets)
        self._cohorts: dict[tuple[Profile, frozenset[str]], Cohort] = {}
        self._inputs: dict[str, frozenset[str]] = {}
        self._too_costly: dict[str, Term] = {}

    def inputs(self, name: str) -> frozenset[str]:
        """The name, and every word that its definitions and defaults lead to."""
        if name not in self._inputs:
            found, pending = set(), [name]
            while pending:
                if (word := pending.pop()) not in found:
                    found.add(word)
                    pending += [*self.cluster.references.get(word, ()), *mentions(written_default(word, self.site))]
            self._inputs[name] = frozenset(found)
        return self._inputs[name]

    def whichever_of(self, profile: Profile, names: frozenset[str]) -> Cohort:
        """Stands for the profile's hosts that define none of the names themselves."""
        own = frozenset(name for name in names if name in self.cluster.own.hosts_by_name)
        if (profile, own) not in self._cohorts:
            layers = [*profile.layers, *profile.above]
            self._cohorts[profile, own] = Cohort(self.site, 0, profile.groups, profile.hosts, layers, own)
        return self._cohorts[profile, own]

    def outcome(self, name: str, who: str | Cohort) -> "Outcome":
        self.scopes.begin(name)
        scope = self.scopes.of(who)
        written = scope.written(name)
        is_in_inventory = written is not MISSING
        written = written if is_in_inventory else scope.default(name)
        return Outcome(self, name, who, written, self.expanded(written, scope), is_in_inventory)

    def expanded(self, written: Any, scope: HostScope) -> Any:
        """Leaf by leaf, so that an entry which cannot be expanded leaves the others known."""
        return map_leaves(written, lambda leaf: self._leaf(leaf, scope))

    def _leaf(self, leaf: Any, scope: HostScope) -> Any:
        if not (is_template(leaf) or isinstance(leaf, Encrypted)):
            return leaf
        try:
            value = scope.expand(leaf)
        except (TooMuchWork, LimitExceeded, RecursionError):
            return self._given_up(leaf)
        return Term("fails", leaf) if isinstance(value, Undefined) else value

    def _given_up(self, template: str) -> Term:
        """It is the same on both sides only if all that it may read is, on every host."""
        if template not in self._too_costly:
            words = sorted(set[str]().union(*map(self.inputs, mentions(template))))
            written = [(item.layer.owner, item.value) for word in words for item in self.estate.definitions(word)]
            defaults = [written_default(word, self.site) for word in words]
            self._too_costly[template] = Term(_GIVEN_UP, template, written, defaults, self.scopes.groups)
        return self._too_costly[template]


class Outcome(Struct, eq=False, dict=True):
    """What a variable comes to on a host, or on whichever host of a cohort."""

    side: Resolver
    name: str
    who: str | Cohort
    written: Any
    value: Any
    """Not masked. MISSING if it is unset, and with a Term for each part that only the play knows."""
    is_in_inventory: bool

    @property
    def is_default(self) -> bool:
        return not self.is_in_inventory and self.value is not MISSING

    @cached_property
    def definitions(self) -> list[Definition]:
        return self.side.scopes.of(self.who).definitions(self.name)

    @cached_property
    def shown(self) -> Any:
        """The value with its secrets masked, and its unknown parts as written."""
        side = self.side
        if self.written is MISSING or isinstance(self.written, Term):
            return None
        if side.secrets.protects(self.definitions, side.site):
            return MASK
        side.guarded_scopes.begin(self.name)
        guarded = side.expanded(self.written, side.guarded_scopes.of(self.who))
        return side.secrets.masked(self.name, _shown(self.written, self.value, guarded))


def is_given_up(value: Any) -> bool:
    return isinstance(value, Term) and value.operation == _GIVEN_UP


def _shown(written: Any, value: Any, guarded: Any) -> Any:
    """Whatever comes out differently without the secrets was made from one."""
    if isinstance(value, dict) and isinstance(guarded, dict) and value.keys() == guarded.keys():
        if is_concrete(list(value)):
            sources = written if isinstance(written, dict) else dict.fromkeys(value, written)
            return {key: _shown(sources[key], item, guarded[key]) for key, item in value.items()}
    elif isinstance(value, list | tuple) and isinstance(guarded, list | tuple) and len(value) == len(guarded):
        parts = written if isinstance(written, list) else [written] * len(value)
        return [_shown(*triple) for triple in zip(parts, value, guarded, strict=True)]
    if not same(value, guarded) and not is_given_up(value):
        return MASK
    if is_concrete(value):
        return value
    return MASK if any(map(may_be_secret, mentions(written))) else written
