"""Quotes inside a value, which made up for a template that wrote none."""

from typing import Any

from migrator.catalog.rules import WARNING, Custom
from migrator.effective.cohort import Cohort
from migrator.regex import Regex
from migrator.upgrade.context import Context
from migrator.values import is_template, leaves, map_leaves

_IN_QUOTES = Regex(r"""(["'])[^"']+\1""")
_EXPRESSION = Regex(r"\{\{.*?\}\}")
# The releases whose template lost its quotes again. There the inner pair is what makes a wildcard name work.
_UNQUOTED_IN = {"supplementary_addresses_in_ssl_keys": "2.28"}


def drop_inner_quotes(context: Context[Custom]) -> None:
    needing_quotes = {name for name, releases in _UNQUOTED_IN.items() if context.release.is_in(releases)}
    names = [name for name in context.defined() if name not in needing_quotes]
    if new_values := context.new_values(names, lambda item: _unquoted(item.value)):
        edited = list(dict.fromkeys(item.name for item in new_values))
        with context.change(edited):
            context.rewrite(new_values)
            # One of these that refers to another loses the quotes with it, as it should.
            for name in set(names).difference(edited):
                context.draft.expect_through(name, _unquoted)
    for name in names:
        action = "Remove the inner quotes from the variable that this one refers to."
        cohorts = [cohort for cohort in context.estate.cohorts([name]) if _borrows_quotes(cohort, name)]
        context.report(context.finding([name], level=WARNING, action=action), filter(context.is_addressed, cohorts))


def _is_in_quotes(leaf: Any) -> bool:
    """Quotes within an expression are Jinja's own."""
    text = _EXPRESSION.sub("x", leaf) if is_template(leaf) else leaf
    return isinstance(text, str) and bool(_IN_QUOTES.fullmatch(text))


def _unquoted(value: Any) -> Any:
    return map_leaves(value, lambda leaf: type(leaf)(leaf[1:-1]) if _is_in_quotes(leaf) else leaf)


def _borrows_quotes(cohort: Cohort, name: str) -> bool:
    is_written_so = any(map(_is_in_quotes, leaves(cohort.value(name))))
    return not is_written_so and any(map(_is_in_quotes, leaves(cohort.expanded(name))))
