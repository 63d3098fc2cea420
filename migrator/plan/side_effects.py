"""The second half of the proof: values whose text stays may still come to something else once it is expanded."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from migrator.effective.cohort import HostId
from migrator.effective.comparison import Pair, pairs
from migrator.effective.disclosure import reached_from
from migrator.effective.estate import Estate
from migrator.effective.meaning.comparing import GROUP_WORDS, Comparison, Probe, Verdict
from migrator.inventory.layer import Definition
from migrator.plan.findings import all_quoted
from migrator.plan.proof import Intent
from migrator.plan.refusal import Refusal
from migrator.values import is_template, leaves


class SideEffect(NamedTuple):
    name: str
    is_certain: bool
    """False where we cannot tell whether it changes."""
    causes: tuple[str, ...]
    """The changing variables that it refers to by name, at any depth."""
    definition: Definition | None
    hosts: list[HostId]


def comparison_for(before: Estate, after: Estate, intent: Intent) -> Comparison:
    changing = intent.changing
    if intent.groups:
        changing.update(GROUP_WORDS)
    return Comparison(before, after, changing, intent.old_defaults, intent.new_defaults)


def side_effects(before: Estate, after: Estate, intent: Intent) -> list[SideEffect]:
    """Compare the expansion of every variable that may depend on the change, on every host that has it."""
    comparison, subjects = comparison_for(before, after, intent), intent.subjects
    found: dict[object, SideEffect] = {}
    for name in dict.fromkeys([*comparison.dependents(), *sorted(intent.reworded)]):
        for pair in pairs(before, after, [name]):
            if not (pair.old.winner(name) and pair.new.winner(name)):
                continue
            probe = _probe(name, pair, intent.lenses.get(name), name in subjects)
            for verdict, hosts in comparison.verdicts(pair, probe, probe):
                if verdict is not Verdict.SAME:
                    causes = tuple(sorted(reached_from(pair.old, [name]).intersection(comparison.changing) - {name}))
                    effect = SideEffect(name, verdict is Verdict.CHANGED, causes, pair.new.winner(name), [])
                    found.setdefault(effect[:-1], effect).hosts.extend(hosts)
    return list(found.values())


def _probe(name: str, pair: Pair, lens: Callable[[Any], Any] | None, is_subject: bool) -> Probe:
    """What must stay: all of the variable or, if it is meant to change, the expressions in it that were not edited."""
    if lens:
        return lambda scope: lens(scope.variable(name))
    if not is_subject:
        return lambda scope: scope.variable(name)
    had = {leaf for leaf in leaves(pair.old.value(name)) if is_template(leaf)}
    kept = [leaf for leaf in leaves(pair.new.value(name)) if is_template(leaf) and leaf in had]
    return lambda scope: list(map(scope.expand, kept))


def refuse_side_effects(effects: Sequence[SideEffect], fragile: Collection[str]) -> None:
    """Refuse a change that reaches other variables through a fragile one."""
    blocking = []
    for effect in effects if fragile else ():
        is_by_computed_name = effect.is_certain and not effect.causes
        if is_by_computed_name or effect.name in fragile or any(cause in fragile for cause in effect.causes):
            blocking.append(effect)
    if blocking:
        names = list(dict.fromkeys(effect.name for effect in blocking))
        verb = "would" if any(effect.is_certain for effect in blocking) else "might"
        hosts = dict.fromkeys(host for effect in blocking for host in effect.hosts)
        action = f"Give {all_quoted(names)} a value that does not depend on {all_quoted(fragile)}, and run this again."
        reason = f"{all_quoted(names)} {verb} change with it"
        raise Refusal(reason, blocking[0].definition, hosts, names, action=action)
