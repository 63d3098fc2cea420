"""One rule at work on a draft."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from migrator.catalog import history
from migrator.catalog.playbook import is_in
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, KeepDefault, Level, Move, Notice, RemoveVariables, Rule
from migrator.editing.operations import CannotEdit
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.plan.draft import Draft, Refusal
from migrator.plan.findings import CANNOT_EDIT, Finding, quoted
from migrator.plan.scope import findings_by_file, is_kubespray_host, our_definitions
from migrator.values import map_templates, same

MOST_UNSET_NAMES = 6
RuleType = TypeVar("RuleType", bound=Rule, covariant=True)


@dataclass(frozen=True)
class Context(Generic[RuleType]):
    draft: Draft
    rule: RuleType
    release: Release

    @property
    def estate(self) -> Estate:
        return self.draft.estate

    def definitions(self, name: str) -> list[Definition]:
        return our_definitions(self.estate, name)

    def defined(self, patterns: Iterable[str] | None = None) -> list[str]:
        """The variables of the rule that the inventory sets, in the rule's order."""
        names = self.estate.names
        found = [
            name
            for pattern in (self.rule.subjects if patterns is None else patterns)
            for name in (sorted(n for n in names if history.matches(n, [pattern])) if "*" in pattern else [pattern])
        ]
        return [name for name in dict.fromkeys(found) if name in names and self.definitions(name)]

    def finding(self, variables: Iterable[str] | None = None, **changes: Any) -> Finding:
        rule = self.rule
        if variables is None:
            named = [name for name in rule.subjects if "*" not in name]
            triggers = sorted(conditions.names_in(rule.when) & self.estate.names)
            variables = [*self.defined(), *named[: None if len(named) <= MOST_UNSET_NAMES else 1], *triggers]
        finding = Finding(
            rule.id, rule.level, rule.note, rule.action, tuple(dict.fromkeys(variables)), source=rule.source
        )
        return replace(finding, **changes)

    def report(self, finding: Finding, cohorts: Iterable[Cohort]) -> None:
        """At the first of the finding's variables that these hosts have."""
        for cohort in cohorts:
            winners = (cohort.winner(name) for name in finding.variables if name in cohort.names)
            self.draft.findings.append(finding.at(next(filter(None, winners), None)).on([cohort]))

    def report_at(self, finding: Finding, definitions: Sequence[Definition]) -> None:
        """Once for each file, with the variables and hosts of the definitions in it."""
        self.draft.findings += findings_by_file(self.estate, finding, definitions)

    def cohorts(self, *expressions: str, names: Iterable[str] = ()) -> list[Cohort]:
        used = (name for expression in expressions for name in conditions.names_in(expression))
        return self.estate.cohorts([*used, *names, *self.defined()])

    def is_addressed(self, cohort: Cohort) -> bool:
        return is_kubespray_host(cohort.groups) if self.rule.group == "all" else is_in(cohort.groups, self.rule.group)

    def where(self, expression: str, cohorts: Sequence[Cohort] | None = None) -> list[Cohort]:
        """The hosts of the rule's group on which the condition holds. Those where we cannot tell are reported."""
        matching = []
        for cohort in self.cohorts(expression) if cohorts is None else cohorts:
            if not self.is_addressed(cohort):
                continue
            verdict = conditions.holds(expression, cohort)
            if verdict:
                matching.append(cohort)
            elif verdict is None:
                self._report_undecided(expression, cohort)
        return matching

    def _report_undecided(self, expression: str, cohort: Cohort) -> None:
        rule = self.rule
        names = sorted(name for name in conditions.names_in(expression) if cohort.winner(name))
        message = (
            f"{rule.note} We cannot tell whether that affects these hosts, because one of these is encrypted, looked"
            f" up or of an unexpected type: {', '.join(map(quoted, names))}."
        )
        # An edit that is left out may matter more than a notice that may not apply.
        level: Level = WARNING
        if isinstance(rule, Notice):
            level = rule.level
        elif isinstance(rule, KeepDefault | Move):
            level = ACTION_REQUIRED
        action = f"Check it by hand; `kubespray-migrator rules {rule.id}` shows the rule. {rule.action}".strip()
        finding = self.finding([*names, *self.finding().variables], message=message, level=level, action=action)
        self.report(finding, [cohort])

    def applies(self) -> bool:
        return not self.rule.when or bool(self.where(self.rule.when))

    @contextmanager
    def change(self, variables: Sequence[str] | None = None, **changes: Any) -> Iterator[None]:
        """One all-or-nothing edit. That of a `review` rule is flagged where it lands."""
        about, done = self.finding(variables, **changes), len(self.draft.changes)
        is_cleanup, findings = isinstance(self.rule, RemoveVariables), len(self.draft.findings)
        with self.draft.change(
            replace(about, action=f"Make the edit by hand; `kubespray-migrator rules {self.rule.id}` shows how."),
            is_cleanup,
        ):
            yield
        for refusal in [item for item in self.draft.findings[findings:] if item.rule == CANNOT_EDIT]:
            self._report_held_back(refusal)
        if len(self.draft.changes) > done and self.rule.safety == "review" and not is_cleanup:
            change = self.draft.changes[-1]
            places = [
                item for name in change.variables for item in self.definitions(name) if item.layer.path in change.files
            ]
            flagged = replace(
                about,
                variables=tuple(dict.fromkeys([*change.variables, *about.variables])),
                by_hand="",
                hosts=change.hosts,
            )
            self.draft.findings.append(flagged.at(places[0] if places else None))

    def _report_held_back(self, refusal: Finding) -> None:
        """A change is refused whole, so every other file that it would have edited needs a person too."""
        names = self.defined([name for name in refusal.variables if history.matches(name, self.rule.subjects)])
        others = [item for name in names for item in self.definitions(name) if item.layer.path != refusal.file]
        message = f"{self.rule.note} This edit was not made, because it goes together with one that was refused."
        if not isinstance(self.rule, KeepDefault):
            self.report_at(replace(refusal, message=message, by_hand=""), others)

    def rewrite_each(
        self, names: Iterable[str], transform: Callable[[Definition], Any], everywhere: bool = False
    ) -> None:
        """Give every definition its new value. One that cannot take it is reported, and the others go on."""
        new_values, refusals = {}, []
        find = self.estate.definitions if everywhere else self.definitions
        for item in (item for name in names for item in find(name)):
            try:
                if not same(new := transform(item), item.value):
                    if item.layer.protection:
                        raise CannotEdit(item.layer.protection.value)
                    new_values[item] = new
            except CannotEdit as error:
                refusals.append((item, str(error)))
        for item, reason in refusals:
            hosts = self.estate.audiences(item.name).get(item.layer.key, [])
            self.draft.cannot_edit(self.finding([item.name], action=""), Refusal(reason, item, hosts))
        if new_values:
            with self.change(list(dict.fromkeys(item.name for item in new_values))):
                self.draft.rewrite(new_values)

    def rewritten_expressions(self, words: Iterable[str], change: Callable[[str], str]) -> dict[Definition, Any]:
        """The definitions whose Jinja mentions one of these words and changes, with their new values."""
        found = (item for name in self.estate.referrers(words) for item in self.definitions(name))
        return {item: new for item in found if not same(new := map_templates(item.value, change), item.value)}
