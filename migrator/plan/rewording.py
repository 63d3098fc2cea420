"""Reword the expressions that refer to a changing variable, so that they keep their meaning.

A rule only offers other wordings. Each is tried on every host that sees the expression, and the best one is taken.
"""

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

from msgspec import Struct

from migrator.catalog.playbook import is_kubespray_host
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import in_effect
from migrator.effective.estate import Estate
from migrator.effective.meaning.comparing import Comparison, Verdict
from migrator.inventory.layer import Definition, LayerKey
from migrator.plan.proof import Intent
from migrator.plan.scope import our_definitions
from migrator.plan.side_effects import comparison_for
from migrator.values import map_templates, same

Wordings = Callable[[Definition, str], Iterable[str]]
"""For a template in a definition, the texts to try, the preferred one first. The template itself is the last resort."""


def reworded(
    before: Estate, after: Estate, intent: Intent, wordings: Wordings, words: Iterable[str]
) -> dict[Definition, Any]:
    """New values for the definitions that depend on the change, or that mention one of the words."""
    comparison = comparison_for(before, after, intent)
    new_values = {}
    for name in dict.fromkeys([*comparison.dependents(), *after.referrers(words)]):
        chooser = _Chooser(before, after, comparison, name, wordings)
        for item in after.definitions(name):
            value = map_templates(item.value, partial(chooser.best, item))
            if not same(value, item.value):
                new_values[item] = comparison.overlay[item.layer.key, name] = value
    return new_values


def _is_valid(template: str) -> bool:
    from migrator.effective.meaning.interpreter import is_valid

    return is_valid(template)


class _Chooser(Struct, dict=True):
    """For the definitions of one variable."""

    before: Estate
    after: Estate
    comparison: Comparison
    name: str
    wordings: Wordings

    @cached_property
    def _ours(self) -> set[Definition]:
        return set(our_definitions(self.after, self.name))

    @cached_property
    def _viewers(self) -> dict[LayerKey, list[Pair]]:
        """By layer, the hosts that get its definition or, if it loses everywhere, those that see it."""
        winning: dict[LayerKey, list[Pair]] = {}
        seeing: dict[LayerKey, list[Pair]] = {}
        for pair in pairs(self.before, self.after, [self.name]):
            for item in pair.new.definitions(self.name):
                seeing.setdefault(item.layer.key, []).append(pair)
            for item in in_effect(pair.new, self.name):
                winning.setdefault(item.layer.key, []).append(pair)
        return seeing | winning

    def best(self, item: Definition, text: str) -> str:
        options = [*self.wordings(item, text), text]
        if item not in self._ours:
            options.insert(0, text)  # other machines' variables are edited only where they must be
        options = [option for option in dict.fromkeys(options) if option == text or _is_valid(option)]
        if len(options) == 1:
            return text
        return min(options, key=partial(self._harm, self._viewers.get(item.layer.key, []), text))

    def _harm(self, viewers: list[Pair], old: str, new: str) -> tuple[int, int, int]:
        """On how many hosts the meaning changes: Kubespray's, then any, then those where we cannot tell."""
        ours = changed = unknown = 0
        for pair in viewers:
            found = self.comparison.verdicts(pair, lambda scope: scope.expand(old), lambda scope: scope.expand(new))
            for verdict, hosts in found:
                if verdict is Verdict.UNKNOWN:
                    unknown += len(hosts)
                elif verdict is Verdict.CHANGED:
                    changed += len(hosts)
                    ours += len(hosts) if is_kubespray_host(pair.new.groups) else 0
        return ours, changed, unknown
