"""One rule at work on a draft."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from migrator.catalog import history
from migrator.catalog.playbook import is_in, is_kubespray_host
from migrator.catalog.release import Release
from migrator.catalog.rules import (
    ACTION_REQUIRED,
    INFO,
    WARNING,
    KeepDefault,
    Level,
    Move,
    Notice,
    OnNames,
    RemoveVariables,
    Rule,
)
from migrator.catalog.spans import span
from migrator.editing.operations import CannotEdit
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding, all_quoted, quoted
from migrator.plan.model import Change
from migrator.plan.refusal import Refusal
from migrator.plan.rewording import Wordings
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.plan.tags import limited_to
from migrator.upgrade.leftovers import borrowed_name_findings, leftover_findings, own_code_findings
from migrator.upgrade.old_names import OldVariable
from migrator.values import same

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
            for name in sorted(history.matching(names, pattern))
        ]
        return [name for name in dict.fromkeys(found) if self.definitions(name)]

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
            for_tag = limited_to(self.rule.holds, finding, cohort.site) if self.rule.holds else finding
            self.draft.findings.append(for_tag.at(next(filter(None, winners), None)).on([cohort]))

    def report_at(self, finding: Finding, definitions: Sequence[Definition]) -> None:
        """Once for each file, with the variables and hosts of the definitions in it."""
        self.draft.findings += findings_by_file(self.estate, finding, definitions)

    def cohorts(self, *expressions: str, names: Iterable[str] = ()) -> list[Cohort]:
        used = (name for expression in expressions for name in conditions.names_in(expression))
        return self.estate.cohorts([*used, *names, *self.defined()])

    def is_addressed(self, cohort: Cohort) -> bool:
        if self.rule.holds and not cohort.site.release.is_in(self.rule.holds, cohort.site.patch):
            return False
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
        level = self._level_of_doubt()
        action = f"Check it by hand; `kubespray-migrator rules {rule.id}` shows the rule. {rule.action}".strip()
        finding = self.finding([*names, *self.finding().variables], message=message, level=level, action=action)
        self.report(finding, [cohort])

    def _level_of_doubt(self) -> Level:
        """An edit that is left out may matter more than a notice that may not apply."""
        rule = self.rule
        if isinstance(rule, KeepDefault | Move):
            return ACTION_REQUIRED
        if not rule.holds:
            return rule.level if isinstance(rule, Notice) else WARNING
        # A doubt never ends, so it is a warning only once: in the step that changes something for good.
        is_in_step = any(site.release < self.release for site in self.draft.start.members)
        return WARNING if is_in_step and span(rule.holds).is_open else INFO

    def applies(self) -> bool:
        return not self.rule.when or bool(self.where(self.rule.when))

    @contextmanager
    def change(
        self, variables: Sequence[str] | None = None, fragile: Collection[str] = (), **changes: Any
    ) -> Iterator[None]:
        """One all-or-nothing edit. That of a `review` rule is flagged where it lands."""
        about, before, findings = self.finding(variables, **changes), self.estate, len(self.draft.findings)
        is_cleanup = isinstance(self.rule, RemoveVariables)
        by_hand = f"Make the edit by hand; `kubespray-migrator rules {self.rule.id}` shows how."
        with self.draft.change(replace(about, action=by_hand), is_cleanup, fragile) as outcome:
            yield
        if outcome.refusal:
            self._report_held_back(outcome.refusal)
        if outcome.made and not is_cleanup:
            self._report_leftovers(before, outcome.made, self.draft.findings[findings:])
            if self.rule.safety == "review":
                self._flag(about, outcome.made)

    def _flag(self, about: Finding, change: Change) -> None:
        place = change.first_edited(map(self.definitions, change.variables))
        variables = tuple(dict.fromkeys([*change.variables, *about.variables]))
        self.draft.findings.append(replace(about, variables=variables, by_hand="", hosts=change.hosts).at(place))

    def _report_leftovers(self, before: Estate, change: Change, said: Sequence[Finding]) -> None:
        """Look for what is left of each variable that the change took out of the inventory."""
        for name in change.variables:
            if our_definitions(before, name) and not self.definitions(name):
                self.draft.findings += leftover_findings(self.estate, OldVariable(name), self.about_old(name), said)

    def report_borrowed(self, name: str) -> None:
        """Report the repository's own code that relies on Kubespray for a variable which is gone."""
        self.draft.findings += borrowed_name_findings(self.estate, name.removesuffix("[]"), self.about_old(name))

    def about_old(self, name: str) -> Finding:
        new = self.rule.names.get(name) if isinstance(self.rule, OnNames) else None
        action = (
            f"Use `{new.replace('{}', 'HOST')}` there."
            if new
            else f"Rewrite it without `{name}`, which is no longer set."
        )
        return self.finding([], action=action)

    def _report_held_back(self, refusal: Finding) -> None:
        """A change is refused whole, so every other file that it would have edited needs a person too."""
        names = self.defined([name for name in refusal.variables if history.matches(name, self.rule.subjects)])
        others = [item for name in names for item in self.definitions(name) if item.layer.path != refusal.file]
        message = f"{self.rule.note} This edit was not made, because it goes together with one that was refused."
        if not isinstance(self.rule, KeepDefault):
            self.report_at(replace(refusal, message=message, by_hand=""), others)

    def new_values(self, names: Iterable[str], transform: Callable[[Definition], Any]) -> dict[Definition, Any]:
        """The definitions that the transform changes. One that cannot take its new value is reported and left out."""
        new_values = {}
        for item in (item for name in names for item in self.definitions(name)):
            try:
                if not same(new := transform(item), item.value):
                    if item.layer.protection:
                        raise CannotEdit(item.layer.protection.value)
                    new_values[item] = new
            except CannotEdit as error:
                self._report_left_as_is(item, str(error))
        return new_values

    def _report_left_as_is(self, item: Definition, reason: str) -> None:
        users = [name for name in self.estate.referrers([item.name]) if name != item.name]
        action = f"Make the edit by hand, and see that {all_quoted(users)} still gives what it gave." if users else ""
        hosts = self.estate.audiences(item.name).get(item.layer.key, [])
        self.draft.cannot_edit(self.finding([item.name, *users], action=action), Refusal(reason, item, hosts))

    def rewrite_each(
        self, names: Iterable[str], transform: Callable[[Definition], Any], wordings: Wordings | None = None
    ) -> None:
        """Give every definition its new value, and the expressions that use it the wording that keeps their own."""
        if new_values := self.new_values(names, transform):
            with self.change(list(dict.fromkeys(item.name for item in new_values))):
                self.rewrite(new_values)
                if wordings:
                    self.reword(wordings)

    def rewrite(self, new_values: dict[Definition, Any]) -> None:
        """Inside a change: give definitions new values, and point out the repository's own code that reads them."""
        self.draft.rewrite(new_values)
        for name in dict.fromkeys(item.name for item in new_values):
            self.draft.findings += own_code_findings(self.estate, name, self.finding([]))

    def reword(self, wordings: Wordings, words: Iterable[str] = ()) -> None:
        """Inside a change: keep the meaning of the expressions that depend on it, or report why one stays as it is."""
        for refusal in self.draft.reword(wordings, words):
            self.draft.cannot_edit(self.finding([], action=""), refusal)
