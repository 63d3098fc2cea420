"""Expand references between variables. What needs a lookup, a fact or a password stays Unknown."""

from collections.abc import Callable
from functools import cache
from typing import Any

from migrator import limits
from migrator.inventory.expansion import TOO_LARGE, Unknown, weigh
from migrator.limits import LimitExceeded
from migrator.regex import Regex
from migrator.values import MISSING, Encrypted, is_template, map_leaves

_REFERENCE = Regex(r"\{\{\s*([A-Za-z_]\w*)\s*\}\}")
_MAY_EXPAND = (dict, list, Encrypted)
_JINJA_CONSTANTS = ("true", "false", "none", "True", "False", "None")
_FROM_ANSIBLE = Regex(r"ansible_|inventory_|(?:hostvars|groups|vars|omit|playbook_dir|role_path|play_hosts)$")


@cache
def _sandbox() -> Any:
    """Jinja is slow to import, and many runs need none."""
    from migrator.inventory import sandbox

    return sandbox


class Expander:
    def __init__(
        self,
        lookup: Callable[[str], Any],
        from_play: Callable[[str], Any],
        magic: dict[str, Any],
        blame: Callable[[str, LimitExceeded], Exception],
    ) -> None:
        self._lookup, self._from_play, self._blame = lookup, from_play, blame
        self._done = dict(magic)
        self._open: list[str] = []

    def variable(self, name: str) -> Any:
        if name not in self._done:
            value = self._lookup(name)
            if name in self._open or len(self._open) >= limits.NESTING // 4:
                return Unknown(value)
            self._open.append(name)
            try:
                self._done[name] = self.expand(value)
            finally:
                self._open.pop()
        return self._done[name]

    def expand(self, value: Any) -> Any:
        if not isinstance(value, _MAY_EXPAND) and not is_template(value):
            return value
        spent = 0

        def expand_leaf(leaf: Any) -> Any:
            nonlocal spent
            if not is_template(leaf):
                return Unknown(leaf) if isinstance(leaf, Encrypted) else leaf
            result = self._template(leaf)
            spent += weigh(result)
            if isinstance(result, dict | list):
                limits.check_nesting(result)
            if spent > limits.JINJA_SIZE:
                raise LimitExceeded(TOO_LARGE)
            return result

        try:
            return map_leaves(value, expand_leaf)
        except LimitExceeded as error:
            raise self._blame(self._open[-1] if self._open else "", error) from None
        except RecursionError:
            if len(self._open) > 1:  # unwind first, to have room for the message
                raise
            raise self._blame(self._open[0] if self._open else "", LimitExceeded(limits.TOO_DEEP)) from None

    def _template(self, text: str) -> Any:
        if (reference := _REFERENCE.fullmatch(text)) and reference[1] not in _JINJA_CONSTANTS:
            result = self._in_play(reference[1])
        else:
            result = _sandbox().render(text, self._in_play)
        return Unknown(text) if result is MISSING or isinstance(result, Unknown) else result

    def _in_play(self, name: str) -> Any:
        value = self.variable(name)
        if value is not MISSING:
            return value
        return Unknown(is_set=False) if _FROM_ANSIBLE.match(name) else self._from_play(name)

    def evaluate(self, template: str, variable: Callable[[str], Any]) -> Any:
        try:
            return _sandbox().render(template, variable, recurs=True)
        except LimitExceeded as error:
            raise self._blame("", error) from None
