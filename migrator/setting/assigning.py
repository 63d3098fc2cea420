"""Give the hosts in scope a value: first where they get the present one, and then in new places."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from migrator.catalog.defaults import is_computed
from migrator.editing.operations import CannotEdit
from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import in_effect, reached_from
from migrator.effective.provenance import derive
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition
from migrator.plan.draft import Draft
from migrator.plan.placement import Goal
from migrator.plan.refusal import Refusal
from migrator.setting.entries import NoMapping, entry_of, is_alike, with_entry
from migrator.setting.places import habits_for
from migrator.setting.request import Assignment, Rejected, Request
from migrator.setting.scope import Division, divide
from migrator.setting.widening import way_out
from migrator.values import MISSING, is_template, mentions


class Assigner:
    def __init__(self, draft: Draft, request: Request, assignment: Assignment) -> None:
        self._draft, self._request, self._assignment = draft, request, assignment
        self._variable, self._keys = assignment.name

    def run(self) -> list[Definition]:
        """Returns the definitions that were edited where they stand."""
        edited = self._edit_in_place()
        try:
            self._add_definitions()
        except Refusal as refusal:
            refusal.action = refusal.action or self._way_out(refusal.definition)
            raise
        for cohort in self._lacking(self._division()):
            reason = "its Jinja would not come to a mapping with exactly that entry"
            raise Refusal(reason, cohort.winner(self._variable), cohort.ids)
        return edited

    def _way_out(self, winner: Definition | None) -> str:
        """Where writing the value into the winner by hand would change other hosts too."""
        division = self._division()
        if not winner or winner.layer.protection or winner.layer.key not in division.closed_layers():
            return ""
        if winner.layer.is_for_group:
            return f"{way_out(division.outside, winner)}. Or write the value by hand into a file that outranks it."
        return f"{way_out(division.outside, winner)}."

    def _division(self) -> Division:
        return divide(self._draft.estate, self._request.scope, self._variable)

    def _lacking(self, division: Division) -> list[Cohort]:
        return [cohort for cohort in division.inside if not self._has_value(cohort)]

    def _has_value(self, cohort: Cohort) -> bool:
        written, value = cohort.value(self._variable), self._assignment.value
        if is_alike(entry_of(written, self._keys), value):
            return True
        if not (words := mentions(written)):
            return False
        entry = entry_of(cohort.expanded(self._variable), self._keys)
        is_plain = is_known(entry) and not mentions(value)
        if self._keys and is_alike(self._changed(cohort, written), written):  # it ends in our own filter
            return not is_plain or entry is MISSING or is_alike(entry, value)
        # What follows another variable of this request is about to change.
        is_settled = reached_from(cohort, words).isdisjoint(self._request.variables)
        return is_plain and is_settled and is_alike(entry, value)

    def _changed(self, cohort: Cohort, written: Any) -> Any:
        """The written value with the assignment made."""
        expanded = cohort.expanded(self._variable) if self._keys and mentions(written) else {}
        try:
            if is_known(expanded):
                with_entry(expanded, self._keys, None)  # only to see that it is a mapping
            may_be_empty = not isinstance(entry_of(expanded, self._keys[:-1]), dict) and bool(mentions(written))
            return with_entry(written, self._keys, self._assignment.value, may_be_empty)
        except NoMapping:
            raise Rejected(self._no_mapping(cohort)) from None
        except CannotEdit as error:
            raise Refusal(str(error), cohort.winner(self._variable), cohort.ids) from None

    def _no_mapping(self, cohort: Cohort) -> str:
        winner = cohort.winner(self._variable)
        where = f"{cohort.site.target.relative(winner.layer.path)}:{winner.line}" if winner else "Kubespray's defaults"
        return (
            f"{self._assignment.name} needs a mapping, and {where} has a list or a single value there. Set that whole"
        )

    def _edit_in_place(self) -> list[Definition]:
        division = self._division()
        closed, new_values = division.closed_layers(), {}
        for cohort in self._lacking(division):
            for item in self._deciding(cohort):
                if item.layer.key not in closed and not item.layer.protection:
                    new_values[item.layer.key] = (item, self._changed(cohort, item.value))
        edits = {item: new for item, new in new_values.values() if not is_alike(item.value, new)}
        if edits:
            self._draft.rewrite(edits)
        return list(edits)

    def _deciding(self, cohort: Cohort) -> Sequence[Definition]:
        """Where mappings merge, those that have the entry, as far as another would not replace theirs."""
        if not self._is_merged(cohort):
            return cohort.definitions(self._variable)[-1:]
        holders = [
            item for item in in_effect(cohort, self._variable) if entry_of(item.value, self._keys) is not MISSING
        ]
        return holders if isinstance(self._assignment.value, dict) else holders[-1:]

    def _is_merged(self, cohort: Cohort) -> bool:
        return cohort.cluster.merge and not is_template(cohort.value(self._variable))

    def _add_definitions(self) -> None:
        division = self._division()
        lacking = self._lacking(division)
        if merged := [cohort for cohort in lacking if self._keys and self._is_merged(cohort)]:
            for cohort in merged:
                self._changed(cohort, cohort.value(self._variable))  # for its errors
            goal = Goal(merged, partial(with_entry, keys=self._keys, value=self._assignment.value))
            habits = habits_for(division.scope, self._variable, merged, may_edit=True)
            for refusal in self._draft.place(self._variable, division.cohorts, [goal], habits):
                raise refusal
            division = self._division()
            lacking = self._lacking(division)
        if wanted := {cohort: derive(cohort, self._whole_value) for cohort in lacking}:
            habits = habits_for(division.scope, self._variable, lacking, may_edit=False)
            self._draft.assign(self._variable, division.cohorts, wanted, habits)

    def _whole_value(self, cohort: Cohort) -> Any:
        """A new mapping hides the inherited one, so it repeats that one's entries."""
        if not self._keys:
            return self._assignment.value
        inherited, site = cohort.value(self._variable), cohort.site
        if inherited is MISSING and is_computed(self._variable, site.release, site.patch):
            action = f"Copy the default from Kubespray's roles, and set `{self._variable}` whole."
            reason = "Kubespray computes the default mapping, whose other entries a new one would drop"
            raise Refusal(reason, hosts=cohort.ids, action=action)
        return self._changed(cohort, site.default(self._variable) if inherited is MISSING else inherited)
