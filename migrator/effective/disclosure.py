"""Show a host's values, following references so that a secret cannot come in through another variable."""

from collections.abc import Iterable
from typing import Any

from migrator.effective.cohort import Cohort
from migrator.inventory.expansion import as_written
from migrator.inventory.layer import Definition
from migrator.secrets import MASK, mask_value, may_be_secret
from migrator.values import MISSING, mentions, same


def in_effect(cohort: Cohort, name: str) -> list[Definition]:
    """The definitions that the value may be made of."""
    return cohort.definitions(name)[0 if cohort.cluster.merge else -1 :]


def is_protected(cohort: Cohort, name: str) -> bool:
    return any(cohort.site.is_secret(found.layer) for found in in_effect(cohort, name))


def reached_from(cohort: Cohort, names: Iterable[str]) -> set[str]:
    """The names, and every word of the expressions that their values lead to."""
    reached: set[str] = set()
    pending = set(names)
    while pending:
        reached |= pending
        pending = {word for name in pending & cohort.names for word in mentions(cohort.value(name))} - reached
    return reached


def draws_on_secret(cohort: Cohort, written: Any) -> bool:
    """Whether expanding the value could bring in a secret, from a variable or from a lookup."""
    for word in reached_from(cohort, mentions(written)):
        value = cohort.value(word) if word in cohort.names else MISSING
        if value is MISSING:
            if may_be_secret(word):
                return True
        elif is_protected(cohort, word) or not same(mask_value(word, value), value):
            return True
    return False


def is_secret(cohort: Cohort, name: str) -> bool:
    """Whether a message must do without the variable's value."""
    return is_protected(cohort, name) or draws_on_secret(cohort, cohort.value(name))


def written_value(cohort: Cohort, name: str) -> Any:
    return MASK if is_protected(cohort, name) else mask_value(name, cohort.value(name))


def expanded_value(cohort: Cohort, name: str) -> Any:
    if is_protected(cohort, name):
        return MASK
    return mask_value(name, _without_secrets(cohort, cohort.value(name), as_written(cohort.expanded(name))))


def _without_secrets(cohort: Cohort, written: Any, expanded: Any) -> Any:
    if isinstance(written, dict):
        return {key: _without_secrets(cohort, item, expanded[key]) for key, item in written.items()}
    if isinstance(written, list):
        return [_without_secrets(cohort, *pair) for pair in zip(written, expanded, strict=True)]
    return MASK if draws_on_secret(cohort, written) else expanded
