"""The entries in which two outcomes of a variable differ, made safe to print."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from migrator.effective.meaning.terms import Term, is_concrete
from migrator.inventory.layer import Definition
from migrator.review.model import UNSET, Difference, Place, Value
from migrator.review.values.defaults import UNKNOWN_RELEASE, is_guess, written_default
from migrator.review.values.resolver import Outcome, is_given_up
from migrator.review.values.secrecy import masked_parts
from migrator.secrets import MASK, mask_shapes
from migrator.values import MISSING, Encrypted, Route, is_template, leaves, mentions, same, written_at

_ENCRYPTED = "Its encrypted text differs. A value that was only encrypted again cannot be told from a new one."
_AS_WRITTEN = "Only the play knows its value, so it is shown as written."
_SAME = "Its own value stays, but what Kubespray makes of it does not."
_COMPUTED = "Kubespray computes its default during the play, so the value may be the same."
_GIVEN_UP = "It takes too much work to expand, so its value may be the same."


class Entry(Struct, eq=False):
    """A part of a variable that differs. Lists, and mappings that are secret as a whole, have no parts."""

    old: Outcome
    new: Outcome
    route: Route

    def difference(self, changed: frozenset[str] = frozenset()) -> Difference:
        """Without hosts and place. `changed` are the names whose values differ somewhere."""
        before, after = _value(self.old, self.route), _value(self.new, self.route)
        is_secret = self._has_other_secrets()
        if MASK in (before.data, after.data):  # or a value that leaves a vault would give away what was in it
            before, after = _hidden(before), _hidden(after)
        key = tuple(mask_shapes(_key_text(part)) for part in self.route)
        note = self._note(is_secret)
        return Difference(self.new.name, key, (), before, after, None, is_secret, self._through(changed), note)

    def _through(self, changed: frozenset[str]) -> tuple[str, ...]:
        old_text, new_text = (written_at(outcome.written, self.route) for outcome in (self.old, self.new))
        if not same(old_text, new_text):
            return ()
        words = mentions(new_text) - {self.new.name}
        # A default in between is no difference of its own.
        causes = words & changed or {name for word in words for name in self.new.side.inputs(word) & changed}
        return tuple(sorted(causes - {self.new.name}))

    def _has_other_secrets(self) -> bool:
        """Whether what the masks hide has changed, and not just what stands beside them."""
        values = [at(outcome.value, self.route) for outcome in (self.old, self.new)]
        shown = [at(outcome.shown, self.route) for outcome in (self.old, self.new)]
        old, new = (list(masked_parts(*pair)) for pair in zip(values, shown, strict=True))
        if same(*values) or same(old, new):
            return False
        return MASK in shown or same(*shown) or bool(old and new and isinstance(values[1], list))

    def _note(self, is_secret: bool) -> str:
        outcomes = (self.old, self.new)
        values = [at(outcome.value, self.route) for outcome in outcomes]
        if same(*values):
            return _SAME
        is_replaced = all(outcome.is_in_inventory for outcome in outcomes) and MISSING not in values
        if is_secret and is_replaced and any(map(_rests_on_ciphertext, outcomes)):
            return _ENCRYPTED
        if any(isinstance(outcome.written, Term) for outcome in outcomes):
            return _COMPUTED
        if any(outcome.is_default and is_guess(outcome.name, outcome.side.site) for outcome in outcomes):
            return UNKNOWN_RELEASE
        if any(map(is_given_up, leaves(values))):
            return _GIVEN_UP
        return "" if all(_value(outcome, self.route).is_known for outcome in outcomes) else _AS_WRITTEN

    def place(self) -> Place | None:
        """Where mappings are merged, an entry may come from any of them."""
        outcomes = (self.new, self.old)
        found = [(outcome, item) for outcome in outcomes for item in reversed(outcome.definitions)]
        if self.new.side.cluster.merge:
            found.sort(key=lambda pair: written_at(pair[1].value, self.route) is MISSING)
        return _place(*found[0], self.route, is_older=found[0][0] is self.old) if found else None


def differing_entries(old: Outcome, new: Outcome, route: Route = ()) -> Iterator[Entry]:
    before, after = at(old.value, route), at(new.value, route)
    if same(before, after):
        return
    present = [outcome for outcome in (old, new) if at(outcome.value, route) is not MISSING]
    if all(isinstance(at(outcome.shown, route), dict) for outcome in present):
        keys = dict.fromkeys(key for outcome in present for key in at(outcome.value, route))
        for key in keys:
            yield from differing_entries(old, new, (*route, key))
        if keys:
            return
    yield Entry(old, new, route)


def is_kubesprays_own(old: Outcome, new: Outcome) -> bool:
    """A default that comes or goes, with a release or a host's groups, or that merely follows other variables."""
    if old.is_in_inventory or new.is_in_inventory:
        return _spells_out_default(old, new) or _spells_out_default(new, old)
    if not (old.is_default and new.is_default):
        return True
    return all(is_template(outcome.written) or isinstance(outcome.written, Term) for outcome in (old, new))


def _spells_out_default(outcome: Outcome, other: Outcome) -> bool:
    """`group_vars/all` also reaches hosts that Kubespray leaves alone, and that so had no value at all."""
    if other.value is not MISSING:
        return False
    default = written_default(other.name, other.side.site)
    return same(default, outcome.written) or same(default, outcome.value)


def at(value: Any, route: Sequence[Any]) -> Any:
    for key in route:
        value = value.get(key, MISSING) if isinstance(value, dict) else MISSING
    return value


def _rests_on_ciphertext(outcome: Outcome) -> bool:
    scope = outcome.side.scopes.of(outcome.who)
    inputs = [scope.written(name) for name in outcome.side.inputs(outcome.name)]
    return not is_concrete(outcome.value) and any(isinstance(leaf, Encrypted) for leaf in leaves(inputs))


def _value(outcome: Outcome, route: Route) -> Value:
    if (value := at(outcome.value, route)) is MISSING:
        return UNSET
    shown = at(outcome.shown, route)
    # What is masked is not "known only during the play", even where we could not read it.
    is_known = is_concrete(value) or shown == MASK or _is_only_encrypted(value)
    return Value(_plain(shown), is_default=outcome.is_default, is_known=is_known)


def _is_only_encrypted(value: Any) -> bool:
    return all(
        is_concrete(leaf) or (isinstance(leaf, Term) and leaf.operation == "encrypted") for leaf in leaves(value)
    )


def _hidden(value: Value) -> Value:
    return Value(MASK) if value.is_set and not value.is_default else value


def _place(outcome: Outcome, definition: Definition, route: Route, is_older: bool) -> Place:
    layer = definition.layer
    return Place(outcome.side.site.target.relative(layer.path), layer.line(definition.name, *route), is_older)


def _key_text(key: Any) -> str:
    return str(key).lower() if isinstance(key, bool) else "null" if key is None else str(key)


def _plain(value: Any) -> Any:
    """As JSON can hold it."""
    if isinstance(value, dict):
        return {mask_shapes(_key_text(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, set):
        return sorted(map(str, value))
    is_plain = isinstance(value, int | None) or (isinstance(value, float) and math.isfinite(value))
    return value if is_plain else str(value)
