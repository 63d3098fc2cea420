"""Taking the tuning out again, as one step of a plan."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import KUBELET, REPORT_FREQUENCY, UPDATE_FREQUENCY, Component, Setting
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.catalog.tuning import COMPONENTS, Tuning
from migrator.editing.originals import Original
from migrator.editing.references import references
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import pairs
from migrator.effective.components import Received, is_meant_for, names_for, received, update_frequency
from migrator.effective.estate import Estate
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition, Layer
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding, quoted
from migrator.plan.model import Step
from migrator.plan.refusal import Refusal
from migrator.plan.scope import our_definitions
from migrator.plan.unread import unread_beside, unread_file
from migrator.project.config import FILE_NAME
from migrator.tuning import remains
from migrator.tuning.narrowing import configuration_warning, sites_covering
from migrator.tuning.remains import KEPT
from migrator.tuning.story import tuning_story
from migrator.tuning.traces import (
    UPDATE_COMMENT,
    delete_stray_comment,
    has_our_comment,
    original_of,
    places_of,
    put_back,
    takes_comments,
)
from migrator.tuning.unwiring import CodeSearch, tidy_around, tidy_up, unwire
from migrator.tuning.wiring import allow_entry_to_change, carriers, has_wiring
from migrator.values import MISSING, is_template, leaves, mentions, same

_PRESUMED = (
    "JSON and mappings in braces hold no comment of ours, so the wired variables here are taken for ours."
    " See in the diff whether one was yours."
)


def removal_step(estate: Estate, options: Tuning, uses: CodeSearch) -> Step:
    """Sites that share files cannot be untuned apart, so a component goes only if none of them leaves it out."""
    draft, members = Draft(estate), set(range(len(estate.members)))
    remover = _Remover(draft, uses)
    for name, component in reversed(COMPONENTS.items()):
        if members <= sites_covering(component, estate, options):
            remover.remove(component)
        elif options.component is None:
            draft.findings += _left_out(estate, name)
    changed = {name for change in draft.changes for name in change.variables}
    return draft.finish(tuning_story(estate, draft.estate, changed, is_removal=True))


@dataclass
class _Remover:
    draft: Draft
    uses: CodeSearch

    def remove(self, component: Component) -> None:
        """In the reverse order of the tuning."""
        before = self.draft.estate
        for setting in reversed(kubernetes.settings()):
            if setting.component is component and setting.variable in before.names | before.referenced:
                self._remove_setting(setting)
        if component is KUBELET and UPDATE_FREQUENCY in before.names:
            self._remove_update_frequency(was_tuned=self.draft.estate is not before)
        if self.draft.estate is not before:
            self.draft.findings += [*_locked_files(before, self.draft.estate), *_still_configured(before, component)]

    def _remove_setting(self, setting: Setting) -> None:
        draft, before, name = self.draft, self.draft.estate, setting.variable
        message = f"Take out `{name}`, and its entry `{setting.key}`."
        action = f"By hand, delete the entry from each `{setting.mapping}` first, and then the variable."
        about = Finding(name.replace("_", "-"), INFO, message, action, (name, setting.mapping), source=setting.source)
        with draft.change(about, fragile=[setting.mapping]):
            allow_entry_to_change(draft, setting)
            unwired = unwire(draft, setting)
            found = our_definitions(draft.estate, name)
            presumed = [item for item in found if _is_appended(item, unwired)]
            ours = [item for item in found if item in presumed or has_our_comment(item, setting.comment)]
            own = [item for item in found if item not in ours]
            self._remove_variable(name, setting.comment, ours, carriers(draft.estate, setting))
            draft.findings += [Finding(KEPT, INFO, _PRESUMED, file=item.layer.path, line=1) for item in presumed]
            tidy_up(draft, setting, unwired, self.uses)
            tidy_around(draft, [*unwired, *found])
            _refuse_bad_value(before, draft.estate, setting, partial(received, setting))
            if own and not ours and not any(map(original_of, [*own, *unwired])):
                draft.findings += remains.presumed_entries(setting, unwired)
            draft.findings += remains.own_entries(draft.estate, setting)
            draft.findings += remains.own_variables(draft.estate, setting, own)

    def _remove_update_frequency(self, was_tuned: bool) -> None:
        draft, before, name = self.draft, self.draft.estate, UPDATE_FREQUENCY
        message = f"Undo the tuning of Kubespray's own `{name}`."
        about = Finding(name.replace("_", "-"), INFO, message, variables=(name,), source=kubernetes.KUBELET_SOURCE)
        with draft.change(about):
            found = our_definitions(draft.estate, name)
            ours = [item for item in found if has_our_comment(item, UPDATE_COMMENT)]
            self._remove_variable(name, UPDATE_COMMENT, ours)
            tidy_around(draft, found)
            _refuse_bad_value(before, draft.estate, REPORT_FREQUENCY, update_frequency)
            unmarked = [item for item in found if item not in ours and not original_of(item)]
            draft.findings += remains.update_frequencies(draft.estate, unmarked if was_tuned else [])

    def _remove_variable(self, name: str, comment: str, ours: list[Definition], wiring: set[str] | None = None) -> None:
        """Delete our definitions unless something needs them, and give the user's the values that they had."""
        draft = self.draft
        if users := list(self._users(name, wiring or set())) if ours else []:
            draft.findings += users
        else:
            draft.remove(ours, comment=comment)
        put_back(draft, name, places_of(our_definitions(draft.estate, name)), _old_value)
        delete_stray_comment(draft, name, comment)
        draft.findings += remains.unused_originals(draft.estate, name)

    def _users(self, name: str, wiring: set[str]) -> Iterator[Finding]:
        """A warning for each use. The user's own `wiring` does without the variable if it has a fallback."""
        estate = self.draft.estate

        def warning(user: str) -> Finding:
            message = f"`{name}` stays, because {user} refers to it."
            return Finding(KEPT, WARNING, message, "Take that reference out, and run this again.", (name,))

        for item in (item for referrer in estate.referrers([name]) for item in estate.definitions(referrer)):
            if name in mentions(item.value) and not (item.name in wiring and _has_fallback(item, name)):
                yield warning(quoted(item.name)).at(item)
        for file, line in self.uses(name):
            yield replace(warning("this line"), file=file, line=line)


def _old_value(layer: Layer, found: Original) -> str | None:
    return None if found.value is MISSING else found.restored


def _is_appended(item: Definition, unwired: Sequence[Definition]) -> bool:
    """Where no comment marks ours, as in JSON: whether it is wired, and stands where we would have put it."""
    if not unwired or not item.layer.is_for_group or takes_comments(item) or original_of(item):
        return False
    names, mapping = list(item.layer.values), unwired[0].name
    return mapping not in names or names.index(mapping) < names.index(item.name)


def _has_fallback(item: Definition, name: str) -> bool:
    found = [use for text in leaves(item.value) if is_template(text) for use in references(text, [name])]
    return bool(found) and all(use.has_default for use in found)


def _refuse_bad_value(before: Estate, after: Estate, setting: Setting, read: Callable[[Cohort], Received]) -> None:
    """What comes into force again was never checked: an edited comment, a hidden definition or a fallback."""
    for pair in pairs(before, after, names_for(setting)):
        old, new = read(pair.old), read(pair.new)
        if not is_meant_for(setting, pair.new) or new.value is MISSING or same(old.value, new.value):
            continue
        means_unset = setting.component is KUBELET and kubernetes.seconds(new.value) == 0
        if is_known(new.value) and not means_unset and (problem := setting.problem(new.value)):
            place = pair.old.winner(setting.variable if new.key else new.variable)
            action = "Correct the earlier value, in its `# Before tuning:` comment if it has one, and run this again."
            raise Refusal(f"the value that would come back {problem}", place, pair.hosts, action=action)


def _locked_files(before: Estate, after: Estate) -> Iterator[Finding]:
    risk = "If it refers to a variable that is taken out, the play fails."
    for path in unread_beside(before, before.names - after.names):
        yield unread_file(before, path, ACTION_REQUIRED, risk)


def _still_configured(estate: Estate, component: Component) -> Iterator[Finding]:
    for site in estate.members:
        configured = site.target.tuning
        if configured.covers(component) and (configured.component or configured.options_for(component)):
            message = f"{FILE_NAME} still asks for the tuning, so `tune` and a bot with --tune would add it again."
            yield configuration_warning(site, message, "Take it out there too, and keep the bot from tuning this.")


def _left_out(estate: Estate, name: str) -> Iterator[Finding]:
    component = COMPONENTS[name]
    if any(has_wiring(item.value) for item in our_definitions(estate, component.mapping)):
        for site in (site for site in estate.members if not site.target.tuning.covers(component)):
            message = (
                f"{FILE_NAME} limits the tuning to the {site.target.tuning.component}, so that of the {name} stays."
            )
            yield configuration_warning(site, message, f"To take it out, give --component {name}.")
