"""Findings for the values that change along with an edit."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.effective.comparison import Difference
from migrator.effective.meaning.comparing import GROUP_WORDS
from migrator.plan.findings import SIDE_EFFECT, Finding, quoted
from migrator.plan.side_effects import SideEffect

MOST_NAMES = 12


def regrouping_findings(about: Finding, differences: list[Difference]) -> Iterator[Finding]:
    groups: dict[tuple[str, str], list[Difference]] = {}
    for difference in differences:
        old, new = difference.pair.old.winner(difference.name), difference.pair.new.winner(difference.name)
        place = new or old
        verb = "start to apply" if not old else "stop applying" if not new else "get another value"
        groups.setdefault((verb, place.layer.path if place else ""), []).append(difference)
    for (verb, _), found in groups.items():
        names = list(dict.fromkeys(str(item.name) for item in found))
        listed = ", ".join(f"`{name}`" for name in names[:MOST_NAMES]) + " and more" * (len(names) > MOST_NAMES)
        first = found[0]
        finding = replace(
            about,
            message=f"{about.message} As a result, these variables {verb} on some hosts: {listed}.",
            action="Check that you want that; `kubespray-migrator explain VARIABLE` shows which definition wins.",
            variables=tuple(names),
            hosts=tuple(dict.fromkeys(host for item in found for host in item.pair.hosts)),
        )
        yield finding.at(first.pair.new.winner(first.name) or first.pair.old.winner(first.name))


def side_effect_finding(about: Finding, effect: SideEffect) -> Finding:
    name = quoted(effect.name)
    subject = name
    if effect.causes:
        subject = f"{name}, which depends on {' and '.join(map(quoted, effect.causes[:MOST_NAMES]))},"
    level: Level
    if effect.is_certain:
        level, message = ACTION_REQUIRED, f"As a result, {subject} comes to another value."
        action = f"Rewrite {name} so that it gives what it gave before, unless you want it to follow."
    else:
        level, message = WARNING, f"Only the play can tell whether {subject} keeps its value."
        action = f"Check that {name} still gives what you mean."
    variables = (str(effect.name), *(cause for cause in effect.causes if cause not in GROUP_WORDS))
    finding = Finding(SIDE_EFFECT, level, f"{about.message} {message}", action, variables, source=about.source)
    return replace(finding, hosts=tuple(effect.hosts)).at(effect.definition)
