"""How a mapping gains or loses the entry that carries a setting."""

from typing import Any

from migrator.catalog.kubernetes import Setting
from migrator.editing import jinja
from migrator.editing.operations import CannotEdit
from migrator.effective.meaning.terms import Term, Undefined
from migrator.values import MISSING, UnsafeMapping, is_template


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
        filters = f"default({{}}, true) | {setting.wiring_filter}" if may_be_empty else setting.wiring_filter
        return jinja.append_filter(mapping, filters)
    raise CannotEdit("its value is not a mapping that we can read")


def without_entry(setting: Setting, mapping: Any) -> Any:
    """The mapping without our own wiring. An entry that the user wrote stays."""
    if isinstance(mapping, dict) and mapping.get(setting.key) == setting.reference:
        return {key: value for key, value in mapping.items() if key != setting.key}
    return mapping.replace(f" | {setting.wiring_filter}", "") if is_template(mapping) else mapping


def other_entries(setting: Setting, expanded: Any) -> Any:
    """What must stay of an expanded mapping while the setting's entry comes, goes or changes."""
    if isinstance(expanded, Term):
        return None
    if isinstance(expanded, Undefined) or not expanded:
        return {}
    if not isinstance(expanded, dict):
        return expanded
    return {key: value for key, value in expanded.items() if setting.component.key_of(key) != setting.key}
