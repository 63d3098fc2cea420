"""What the checks share."""

import difflib
from collections.abc import Iterable
from typing import Any, NamedTuple

from migrator.catalog.rules import INFO, Level
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import draws_on_secret, in_effect, is_protected
from migrator.effective.entries import definition_holding
from migrator.inventory.layer import Protection
from migrator.plan.findings import Finding
from migrator.values import Route

_LONGEST_NAME = 100
_SUGGESTION = "Did you mean"


class Problem(NamedTuple):
    rule: str
    level: Level
    message: str
    action: str

    def finding(self, variables: tuple[str, ...], source: str) -> Finding:
        return Finding(*self, variables, source=source)

    def in_entry(self, cohort: Cohort, mapping: str, key: Any, source: str) -> Finding:
        problem = self.withheld(cohort, mapping) if is_secret_entry(cohort, mapping, (key,), key) else self
        definition = definition_holding(cohort, mapping, (key,))
        return problem.finding((mapping,), source).at(definition, key).on([cohort])

    def withheld(self, cohort: Cohort, variable: str) -> "Problem":
        """In words that give nothing of the entry away."""
        verdict = "needs a look" if self.level == INFO else "is wrong"
        if any(item.layer.protection is Protection.VAULT for item in in_effect(cohort, variable)):
            message = f"An entry of the encrypted `{variable}` {verdict}."
            return self._replace(message=message, action="Look at this line, if need be with `ansible-vault view`.")
        message = f"An entry of `{variable}` {verdict}. It may be secret, so it is not shown."
        return self._replace(message=message, action="Look at this line, and at any variable that it refers to.")


def is_secret_entry(cohort: Cohort, variable: str, route: Route, name: Any) -> bool:
    """Whether a message must do without the name that stands at this place of a variable."""
    if is_protected(cohort, variable):
        return True
    written = cohort.value(variable)
    for key in route:
        if isinstance(written, dict) and name == key and key in written:
            return False
        if isinstance(written, list) or (isinstance(written, dict) and key in written):
            written = written[key]
    is_written_out = isinstance(written, str) and str(name) in written
    return not is_written_out and draws_on_secret(cohort, written)


def closest(text: object, choices: Iterable[object], likeness: float) -> str | None:
    """The choice that was most likely meant, whatever the case of its letters."""
    by_spelling = {str(choice).lower(): str(choice) for choice in choices}
    close = difflib.get_close_matches(str(text)[:_LONGEST_NAME].lower().strip(), by_spelling, 1, likeness)
    return by_spelling[close[0]] if close else None


def has_suggestion(finding: Finding) -> bool:
    """Whether it takes a name or value for a slip, and says what was meant."""
    return _SUGGESTION in finding.message or _SUGGESTION in finding.action


def entries_of(cohort: Cohort, name: str) -> dict[Any, Any]:
    mapping = cohort.expanded(name)
    return mapping if isinstance(mapping, dict) else {}
