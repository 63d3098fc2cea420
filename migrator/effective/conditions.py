"""Evaluate a condition from the catalog on hosts. docs/adding-a-release.md describes what one may use."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from migrator.catalog.conditions import FAMILY_MATTERS, SHORTHANDS
from migrator.catalog.defaults import default_of, last_default_of
from migrator.catalog.playbook import CLUSTER, STANDARD_GROUPS, group_size, is_in
from migrator.catalog.release import format_version
from migrator.editing import jinja
from migrator.editing.operations import Splice, spliced
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.sifting import blurred, is_set_by_hosts, sifted
from migrator.effective.site import Site
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import Unknown
from migrator.values import MISSING

KUBERNETES, GROUP_SIZES = "kubernetes", "hosts_in"
# What stands for a variable that the inventory does not set. Before a condition runs, each name gets its prefix.
_NOTHING, _PREVIOUS_DEFAULT = "own__", "before__"
_ASKS_IF_SET = (("is", "defined"), ("is", "undefined"), ("is", "not", "defined"), ("|", "default"), ("|", "d"))


@cache
def spelt_out(expression: str) -> str:
    if not any(shorthand in expression for shorthand in SHORTHANDS):
        return expression
    return jinja.replace_variables(f"{{{{ {expression} }}}}", SHORTHANDS)[3:-3]


@cache
def _prefixed(expression: str) -> str:
    whole = spelt_out(expression)
    return spliced(f"{{{{ {whole} }}}}", list(_prefixes(_tokens(whole))))


def _prefixes(tag: jinja.Tag) -> Iterator[Splice]:
    for index, token in enumerate(tag.tokens):
        if not tag.is_variable(index):
            continue
        if token.text == "before":
            yield Splice(token.start, tag.tokens[index + 1].end, _PREVIOUS_DEFAULT)
        elif any(tag.follows(index + len(words) + 1, *words) for words in _ASKS_IF_SET):
            yield Splice(token.start, token.start, _NOTHING)


@cache
def _without_prefix(name: str) -> str:
    return name.removeprefix(_NOTHING).removeprefix(_PREVIOUS_DEFAULT)


@cache
def names_in(expression: str) -> frozenset[str]:
    """The variables that hosts must be grouped by before the expression is evaluated."""
    names: set[str] = set()
    tag = _tokens(expression)
    for index, token in enumerate(tag.tokens):
        if not tag.is_variable(index):
            continue
        if token.text in SHORTHANDS:
            names |= names_in(SHORTHANDS[token.text])
        else:
            names.add(tag.text_at(index + 2) if token.text == "before" else token.text)
    return frozenset(names | ({"kube_version"} if KUBERNETES in names else set()))


@cache
def _tokens(expression: str) -> jinja.Tag:
    return next(jinja.tags(f"{{{{ {expression} }}}}"))


@cache
def _parts(expression: str) -> list[str]:
    """What `and` joins. Most conditions fail at a first part that many share, so the rest is never compiled."""
    if expression in ("", "true"):
        return []
    outermost = [token for token in _tokens(expression).tokens if token.depth == 0]
    if any(token.text in ("or", "if") for token in outermost):
        return [expression]
    cuts = [Splice(token.start, token.end, "\0") for token in outermost if token.text == "and"]
    return [part.strip() for part in spliced(f"{{{{ {expression} }}}}", cuts)[2:-2].split("\0")]


def value_of(expression: str, cohort: Cohort) -> Any:
    return cohort.evaluate(_prefixed(expression), partial(_variable, cohort))


def _variable(cohort: Cohort, prefixed: str) -> Any:
    name, site = _without_prefix(prefixed), cohort.site
    if name == KUBERNETES:
        version = kubernetes_version(cohort)
        return format_version(version) if version else Unknown()
    if name == GROUP_SIZES:
        return _group_sizes(site)
    value = cohort.expanded(name)
    if value is not MISSING or prefixed.startswith(_NOTHING):
        return value
    if prefixed.startswith(_PREVIOUS_DEFAULT):
        previous = site.release.previous
        return default_of(name, previous, site.target.patch_of(previous))
    return last_default_of(name, site.release, site.patch)


def _group_sizes(site: Site) -> dict[str, int] | Unknown:
    cluster = site.cluster
    if cluster.assumed:
        return Unknown()
    return {group: group_size(cluster, group) for group in STANDARD_GROUPS}


def holds(expression: str, cohort: Cohort) -> bool | None:
    """None where it rests on something that only the play knows. An empty condition always holds."""
    verdict: bool | None = True
    for part in _parts(expression):
        if isinstance(value := value_of(part, cohort), Unknown):
            verdict = None
        elif not value:
            return False
    return verdict


def may_hold(estate: Estate, expression: str) -> bool:
    """False if some part of it fails on every host. That is found without telling hosts apart by the other parts."""
    return all(_may_hold_anywhere(estate, part) for part in _parts(expression))


def _may_hold_anywhere(estate: Estate, expression: str) -> bool:
    names, test = names_in(expression), partial(may_hold_on, expression)
    if not is_set_by_hosts(estate, names):
        return any(map(test, estate.cohorts(names)))
    # An Unknown `kube_version` would give way to the option, unlike the version that a host has.
    if KUBERNETES not in names and not any(map(test, blurred(estate, names))):
        return False
    return any(map(test, sifted(estate, names, test)))


def may_hold_on(expression: str, cohort: Cohort) -> bool:
    return holds(expression, cohort) is not False


def holds_nowhere(estate: Estate, condition: str) -> bool:
    test = partial(may_hold_on, condition)
    return not any(
        test(cohort) for cohort in sifted(estate, names_in(condition), test) if is_in(cohort.groups, CLUSTER)
    )


def is_for_unused_component(estate: Estate, name: str) -> bool:
    """Such as a Cilium setting on a Calico cluster."""
    condition = next((text for start, text in FAMILY_MATTERS.items() if name.startswith(start)), None)
    return holds_nowhere(estate, condition) if condition else False
