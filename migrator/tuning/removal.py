"""Taking the tuning out again, as one step of a plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import KUBELET, UPDATE_FREQUENCY, Component, Setting
from migrator.catalog.rules import ACTION_REQUIRED, INFO, WARNING
from migrator.catalog.tuning import COMPONENTS, Tuning
from migrator.editing.originals import Original
from migrator.editing.references import references
from migrator.effective.components import State, effective_entry, is_meant_for, names_for
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition, Layer, Protection
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding, quoted
from migrator.plan.model import Step
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.project.config import FILE_NAME
from migrator.tuning.narrowing import configuration_warning, sites_covering
from migrator.tuning.story import tuning_story
from migrator.tuning.traces import UPDATE_COMMENT, has_our_comment, original_of, places_of, put_back, takes_comments
from migrator.tuning.unwiring import CodeSearch, tidy_around, tidy_up, unwire
from migrator.tuning.wiring import allow_entry_to_change, carriers, has_wiring
from migrator.values import MISSING, is_template, leaves, mentions

_KEPT = "own-value-kept"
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
            self._remove_update_frequency()
        if self.draft.estate is not before:
            self.draft.findings += [*_locked_files(before), *_still_configured(before, component)]

    def _remove_setting(self, setting: Setting) -> None:
        draft, name = self.draft, setting.variable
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
            draft.findings += [Finding(_KEPT, INFO, _PRESUMED, file=item.layer.path, line=1) for item in presumed]
            tidy_up(draft, setting, unwired, self.uses)
            tidy_around(draft, [*unwired, *found])
            draft.findings += _own_wiring(draft.estate, setting)
            self._say_what_stays(name, own, f"`{name}` stays, since nothing marks it as added by `tune`.")

    def _remove_update_frequency(self) -> None:
        draft, name = self.draft, UPDATE_FREQUENCY
        message = f"Undo the tuning of Kubespray's own `{name}`."
        about = Finding(name.replace("_", "-"), INFO, message, variables=(name,), source=kubernetes.KUBELET_SOURCE)
        with draft.change(about):
            found = our_definitions(draft.estate, name)
            self._remove_variable(
                name, UPDATE_COMMENT, [item for item in found if has_our_comment(item, UPDATE_COMMENT)]
            )
            tidy_around(draft, found)
            doubtful = [item for item in found if not takes_comments(item) and not original_of(item)]
            self._say_what_stays(name, doubtful, f"`{name}` stays: nothing here shows whether `tune` set it.")

    def _remove_variable(self, name: str, comment: str, ours: list[Definition], wiring: set[str] | None = None) -> None:
        """Delete our definitions unless something needs them, and give the user's the values that they had."""
        draft = self.draft
        if users := list(self._users(name, wiring or set())) if ours else []:
            draft.findings += users
        else:
            draft.remove(ours, comment=comment)
        put_back(draft, name, places_of(our_definitions(draft.estate, name)), _old_value)

    def _users(self, name: str, wiring: set[str]) -> Iterator[Finding]:
        """A warning for each use. The user's own `wiring` does without the variable if it has a fallback."""
        estate = self.draft.estate

        def warning(user: str) -> Finding:
            message = f"`{name}` stays, because {user} refers to it."
            return Finding(_KEPT, WARNING, message, "Take that reference out, and run this again.", (name,))

        for item in (item for referrer in estate.referrers([name]) for item in estate.definitions(referrer)):
            if name in mentions(item.value) and not (item.name in wiring and _has_fallback(item, name)):
                yield warning(quoted(item.name)).at(item)
        for file, line in self.uses(name):
            yield replace(warning("this line"), file=file, line=line)

    def _say_what_stays(self, name: str, definitions: Sequence[Definition], message: str) -> None:
        paths = {item.layer.path for item in definitions}
        left = [item for item in our_definitions(self.draft.estate, name) if item.layer.path in paths]
        self.draft.findings += findings_by_file(self.draft.estate, Finding(_KEPT, INFO, message), left)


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


def _own_wiring(estate: Estate, setting: Setting) -> Iterator[Finding]:
    for cohort in estate.cohorts(names_for(setting)):
        entry = effective_entry(setting, cohort)
        if is_meant_for(setting, cohort) and entry.state is State.WIRED:
            message = f"`{entry.mapping}` has wiring of your own for `{setting.key}`, which stays in effect."
            finding = Finding(_KEPT, INFO, message, variables=(setting.variable, entry.mapping))
            yield finding.at(cohort.winner(entry.mapping), entry.key).on([cohort])


def _locked_files(estate: Estate) -> Iterator[Finding]:
    layers = (layer for cluster in estate.clusters for layer in (*cluster.shared_layers, *cluster.own.protected))
    message = "This file is locked. If it refers to a variable that is taken out, the play fails."
    action = "Run this again with --vault-password-file, or look with `ansible-vault view`."
    for path in dict.fromkeys(layer.path for layer in layers if layer.protection is Protection.LOCKED):
        yield Finding("locked-file", ACTION_REQUIRED, message, action, file=path, line=1)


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
