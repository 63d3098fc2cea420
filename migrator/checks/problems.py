"""What the checks share."""

from typing import Any, NamedTuple

from migrator.catalog.release import find_release
from migrator.catalog.rules import Level, Rule
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import is_protected, reached_from
from migrator.plan.findings import Finding
from migrator.values import mentions


class Problem(NamedTuple):
    rule: str
    level: Level
    message: str
    action: str

    def finding(self, variables: tuple[str, ...], source: str) -> Finding:
        return Finding(*self, variables, source=source)

    def in_entry(self, cohort: Cohort, mapping: str, key: Any, source: str) -> Finding:
        problem = self
        if is_protected(cohort, mapping) or _is_from_vault(cohort, mapping, key):
            message = f"An entry of the encrypted `{mapping}` is wrong."
            problem = self._replace(message=message, action="Look at this line, if need be with `ansible-vault view`.")
        return problem.finding((mapping,), source).at(cohort.winner(mapping), key).on([cohort])


def _is_from_vault(cohort: Cohort, mapping: str, key: Any) -> bool:
    """Whether the entry, or the whole mapping, comes from an encrypted file through a reference."""
    written = cohort.value(mapping)
    source = written.get(key) if isinstance(written, dict) else written
    return any(is_protected(cohort, name) for name in reached_from(cohort, mentions(source)) & cohort.names)


def entries_of(cohort: Cohort, name: str) -> dict[Any, Any]:
    mapping = cohort.expanded(name)
    return mapping if isinstance(mapping, dict) else {}


def command_for(rule: Rule) -> str:
    """The command that applies this rule alone."""
    previous = find_release(rule.release).minor - 1
    return f"kubespray-migrator upgrade --from 2.{previous} --to {rule.release} --only {rule.id}"
