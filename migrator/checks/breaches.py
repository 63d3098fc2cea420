"""For each kind of assertion: which variables it reads, and how hosts fail it."""

import re
from collections.abc import Iterator
from fnmatch import filter as matching
from functools import cache
from typing import Any, NamedTuple

from migrator.catalog.assertion import (
    AnyAssertion,
    Choice,
    Combination,
    EachValue,
    Explained,
    Forbidden,
    GroupSize,
    HostNames,
    Required,
)
from migrator.catalog.defaults import is_computed
from migrator.catalog.playbook import group_size
from migrator.checks.problems import closest
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import in_effect, is_secret
from migrator.effective.estate import Estate
from migrator.inventory.expansion import Unknown, is_known
from migrator.inventory.layer import Protection
from migrator.plan.findings import all_quoted, quoted
from migrator.regex import Regex
from migrator.values import MISSING

_LABEL = Regex(r"(?!-)[a-z0-9-]+(?<!-)")
_MOST_HOSTS_NAMED = 5


class Breach(NamedTuple):
    variables: tuple[str, ...]
    message: str
    action: str
    group: str = ""
    hosts: tuple[str, ...] = ()
    """Where only some of the cohort's are at fault."""


class Doubt(NamedTuple):
    """What keeps an assertion from being judged."""

    variables: tuple[str, ...]
    message: str
    action: str


@cache
def variables_in(condition: str) -> tuple[str, ...]:
    """In the order in which the condition names them."""
    names = conditions.names_in(condition) - {conditions.GROUP_SIZES}
    return tuple(dict.fromkeys(word for word in re.findall(r"\w+", conditions.spelt_out(condition)) if word in names))


def subjects(assertion: AnyAssertion, estate: Estate) -> tuple[str, ...]:
    """The variables that the assertion is about."""
    match assertion:
        case Choice():
            return (assertion.variable,)
        case Required():
            return tuple(assertion.variables)
        case Forbidden():
            return tuple(name for pattern in assertion.variables for name in sorted(matching(estate.names, pattern)))
        case EachValue():
            return tuple(name for name in assertion.variables if name in estate.names)
        case Combination():
            return variables_in(assertion.fails)
    return ()


def breaches(assertion: AnyAssertion, names: tuple[str, ...], cohort: Cohort) -> Iterator[Breach | Doubt]:
    """`names` are the assertion's subjects."""
    match assertion:
        case Choice():
            yield from _of_choice(assertion, cohort)
        case Required():
            yield from _of_required(names, cohort)
        case Forbidden():
            yield from (_explained(assertion, name) for name in names if cohort.winner(name))
        case EachValue():
            for name in filter(cohort.winner, names):
                yield from _of_condition(assertion, re.sub(r"\bvalue\b", name, assertion.fails), (name,), cohort)
        case Combination():
            yield from _of_condition(assertion, assertion.fails, names, cohort)
        case GroupSize():
            yield from _of_group(assertion, cohort)
        case HostNames():
            yield from _of_host_names(assertion, cohort)


def _explained(assertion: Explained, *names: str) -> Breach:
    return Breach(names, assertion.message.format(name=quoted(names[0])), assertion.action)


def _unknown(names: tuple[str, ...], cohort: Cohort) -> Iterator[Doubt]:
    for name in names:
        if not is_known(cohort.expanded(name)):
            message = f"{quoted(name)} is only known during the play, so Kubespray's assertions on it were not checked."
            yield Doubt((name,), message, _how_to_check(cohort, name))


def _how_to_check(cohort: Cohort, name: str) -> str:
    """No password helps: a value that is encrypted on its own is never decrypted."""
    if any(item.layer.protection is Protection.SOPS for item in in_effect(cohort, name)):
        return "Check the value by hand; `sops -d` shows what the SOPS file holds."
    return "Check the value by hand."


def _of_condition(
    assertion: EachValue | Combination, fails: str, names: tuple[str, ...], cohort: Cohort
) -> Iterator[Breach | Doubt]:
    is_failing = conditions.holds(fails, cohort)
    if is_failing is None:
        yield from _unknown(names, cohort)
    elif is_failing:
        yield _explained(assertion, *names)._replace(group=getattr(assertion, "group", ""))


def _of_choice(assertion: Choice, cohort: Cohort) -> Iterator[Breach | Doubt]:
    name, allowed = assertion.variable, assertion.allowed
    value = cohort.effective(name)
    if isinstance(value, Unknown):
        yield from _unknown((name,), cohort)
        return
    if value is MISSING or (is_known(value) and value in allowed):
        return
    listed = [item for item in allowed if item != ""]
    action = f"Set it to {'one of ' * (len(listed) > 1)}{all_quoted(listed)}{', or remove it' * ('' in allowed)}."
    if not cohort.winner(name):
        message = f"`{name}` is not set, and its default is not allowed here."
    elif is_secret(cohort, name) or isinstance(value, list | dict):
        message = f"`{name}` has a value that is not allowed."
    elif value in (None, ""):
        message = f"`{name}` is empty, which is not allowed."
    else:
        message = f"`{name}` is {quoted(value)}, which is not allowed.{_suggestion(value, listed)}"
    yield Breach((name,), message, action)


def _suggestion(value: Any, allowed: list[str | int]) -> str:
    if isinstance(allowed[0], int):
        if isinstance(value, int):
            return f" Did you mean `{min(allowed, key=lambda item: abs(int(item) - value))}`?"
        return " Write the number without quotes." if value in map(str, allowed) else ""
    meant = closest(value, allowed, 0.75)
    return f" Did you mean `{meant}`?" if meant else ""


def _of_required(names: tuple[str, ...], cohort: Cohort) -> Iterator[Breach | Doubt]:
    site = cohort.site
    values = {name: cohort.effective(name) for name in names}
    unset = [name for name, value in values.items() if value is MISSING]
    empty = [name for name, value in values.items() if is_known(value) and not value]
    # The only defaults of required variables that are no literals are read from the environment.
    looked_up = [name for name in unset if is_computed(name, site.release, site.patch)]
    missing = [name for name in names if name in (*unset, *empty) and name not in looked_up]
    if looked_up:
        message = f"Kubespray takes {all_quoted(looked_up)} from its environment, and stops if that gives no value."
        yield Doubt(tuple(looked_up), message, "Export the cloud's credentials before each run.")
    if unread := next((layer for layer in cohort.layers if layer.is_unread), None):
        gap = cohort.cluster.tree.disk.gap(unread.path)
        if hidden := [name for name in missing if not cohort.winner(name)]:
            message = f"Kubespray needs {all_quoted(hidden)}, which only a file that could not be opened may set."
            yield Doubt(tuple(hidden), message, gap.action if gap else "Give the vault password.")
        missing = [name for name in missing if name not in hidden]
    if missing:
        action = "Set a value. If you pass it with `-e`, acknowledge this finding."
        if any(values[name] is False for name in missing):
            action = 'Set a value. A plain false counts as none, so write it as the text "false".'
        yield Breach(tuple(missing), f"A value is needed for {all_quoted(missing)}.", action)


def _of_group(assertion: GroupSize, cohort: Cohort) -> Iterator[Breach]:
    cluster, group = cohort.cluster, assertion.group
    if cluster.assumed:
        return
    if assertion.instead and group not in cluster.graph.groups:
        group = assertion.instead
    size = group_size(cluster, group)
    if size == 0 if assertion.must_be == "filled" else size % 2 == 0:
        message = assertion.message.format(name=quoted(group), size=size)
        yield Breach((group, *assertion.variables), message, assertion.action, group)


def _of_host_names(assertion: HostNames, cohort: Cohort) -> Iterator[Breach]:
    if cohort.is_assumed:
        return
    if wrong := [host for host in cohort.hosts if not all(map(_LABEL.fullmatch, host.split(".")))]:
        named = all_quoted(wrong[:_MOST_HOSTS_NAMED]) + " and more" * (len(wrong) > _MOST_HOSTS_NAMED)
        yield Breach(("inventory_hostname",), assertion.message.format(name=named), assertion.action, "", tuple(wrong))
