"""How a mapping gains or loses the entry that carries a setting."""

import re
from functools import partial
from typing import Any

from migrator.catalog.kubernetes import Setting, settings
from migrator.editing.operations import CannotEdit
from migrator.effective.components import State, entry_in, mappings_of, names_for
from migrator.effective.disclosure import reached_from
from migrator.effective.estate import Estate
from migrator.effective.meaning.terms import Term, Undefined
from migrator.plan.draft import Draft
from migrator.values import MISSING, UnsafeMapping, is_template, same


def with_entry(setting: Setting, mapping: Any, may_be_empty: bool = False) -> Any:
    if mapping is MISSING or mapping is None or mapping == []:
        return {setting.key: setting.reference}
    if isinstance(mapping, UnsafeMapping):
        raise CannotEdit(
            "the mapping is tagged !unsafe, so Ansible would not expand a reference in it; use the value itself"
        )
    if isinstance(mapping, dict):
        return {**mapping, setting.key: setting.reference}
    if is_template(mapping):
        return _with_filter(setting, mapping, may_be_empty)
    raise CannotEdit("its value is not a mapping that we can read")


def _with_filter(setting: Setting, mapping: str, may_be_empty: bool) -> str:
    """What ends like our additions gets them all the same, so that taking them out leaves the user's."""
    from migrator.editing import jinja

    tag = jinja.sole_expression(mapping)
    is_guarded = may_be_empty or bool(tag and mapping.endswith(jinja.EMPTY_GUARD, 0, tag.tokens[-1].end))
    filters = f"{jinja.EMPTY_GUARD} | {setting.wiring_filter}" if is_guarded else setting.wiring_filter
    return jinja.append_filter(mapping, filters, in_brackets=jinja.without_brackets(mapping) != mapping)


def without_entry(setting: Setting, mapping: Any) -> Any:
    """The mapping without our own wiring. An entry that the user wrote in another way stays."""
    if isinstance(mapping, dict) and same(mapping.get(setting.key), setting.reference):
        return {key: value for key, value in mapping.items() if key != setting.key}
    return _without_filter(setting, mapping) if is_template(mapping) else mapping


def _without_filter(setting: Setting, mapping: str) -> str:
    from migrator.editing import jinja

    # An editor may have folded the line at any space.
    found = re.search(r"\s+".join(["", *map(re.escape, f"| {setting.wiring_filter}".split())]), mapping)
    if not found:
        return mapping
    head, tail = mapping[: found.start()], mapping[found.end() :]
    tag = jinja.sole_expression(mapping)
    if not tag or tag.tokens[-1].end != found.end():
        return head + tail  # the filters that follow still need the guard and the brackets
    return jinja.without_brackets(head.removesuffix(f" | {jinja.EMPTY_GUARD}") + tail)


def has_wiring(mapping: Any) -> bool:
    """Of any setting."""
    return any(without_entry(setting, mapping) != mapping for setting in settings())


def other_entries(setting: Setting, expanded: Any) -> Any:
    """What must stay of an expanded mapping while the setting's entry comes, goes or changes."""
    if isinstance(expanded, Term):
        return None
    if isinstance(expanded, Undefined) or not expanded:
        return {}
    if not isinstance(expanded, dict):
        return expanded
    return {key: value for key, value in expanded.items() if setting.component.key_of(key) != setting.key}


def carriers(estate: Estate, setting: Setting) -> set[str]:
    """The mapping, and the user's own variables that carry our variable to the component."""
    found = {setting.mapping}
    for cohort in estate.cohorts(names_for(setting)):
        for mapping in mappings_of(setting.component, cohort):
            if entry_in(mapping, setting, cohort).state is State.WIRED:
                found |= reached_from(cohort, [mapping])
    return found - {setting.variable}


def allow_entry_to_change(draft: Draft, setting: Setting) -> None:
    for name in carriers(draft.estate, setting):
        draft.expect_through(name, partial(other_entries, setting))
    if setting.mapping in draft.estate.referenced:
        draft.assume_default(setting.mapping, {}, {})
