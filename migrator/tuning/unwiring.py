"""Take a setting's entry out of the mappings, and then what was only there to hold our lines."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import CONTROLLER_MAPPING, KUBELET_MAPPING, UPDATE_FREQUENCY, Setting
from migrator.catalog.rules import INFO
from migrator.editing import originals
from migrator.editing.operations import Put, Remove
from migrator.editing.originals import Original
from migrator.editing.yaml_sharing import COPY_COMMENT
from migrator.effective.comparison import differences
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition, Form, Layer, LayerKey, Tier, resolve
from migrator.paths import is_within
from migrator.plan.draft import Draft, route_of
from migrator.plan.file_edits import NEW_FILE, NEW_FILE_WITH_CRLF
from migrator.plan.findings import Finding, quoted
from migrator.plan.scope import our_definitions
from migrator.tuning.traces import original_of, places_of, put_back, takes_comments, with_texts
from migrator.tuning.wiring import allow_entry_to_change, has_wiring, without_entry
from migrator.values import MISSING, is_empty, same

CodeSearch = Callable[[str], Sequence[tuple[str, int]]]
"""For a variable, the files and lines at which the repository's own playbooks, roles and templates use it."""


def withdraw_wiring(draft: Draft, setting: Setting) -> None:
    """For a checkout that reads the variable itself."""
    unwired = unwire(draft, setting)
    tidy_up(draft, setting, unwired, lambda name: ())
    tidy_around(draft, unwired)


def unwire(draft: Draft, setting: Setting) -> list[Definition]:
    """Returns the mappings that had our entry, as they were."""
    new = {item: without_entry(setting, item.value) for item in our_definitions(draft.estate, setting.mapping)}
    new = {item: value for item, value in new.items() if not same(value, item.value)}
    edits: list[tuple[Definition, Put | Remove]] = []
    for item, value in new.items():
        route = route_of(item.layer, item.name)
        edits.append((item, Remove((*route, setting.key)) if isinstance(value, dict) else Put(route, value)))
    draft.expect_values(new)
    draft.apply(edits)
    return list(new)


def tidy_up(draft: Draft, setting: Setting, unwired: Sequence[Definition], uses: CodeSearch) -> None:
    """Give the mappings the form that they had, and delete those that only we made."""
    keys = {item.layer.key for item in unwired if list(item.value) == [setting.key] and _stands_where_we_add(item)}
    mappings = our_definitions(draft.estate, setting.mapping)
    emptied = [item for item in mappings if item.layer.key in keys and not item.layer.is_ini and _may_be_ours(item)]
    draft.remove(_dispensable(draft, setting, emptied, uses))
    _restore_mappings(draft, setting.mapping)


def _restore_mappings(draft: Draft, name: str) -> None:
    """Where hashes merge, a null hides what `{}` lets through, so it comes back only if that is nothing."""
    noted = {item: original_of(item) for item in our_definitions(draft.estate, name) if not has_wiring(item.value)}
    old_values = {item: found.value for item, found in noted.items() if found and _can_return(found)}
    returning = {item.layer.key for item in old_values} - _needed_as_they_are(draft.estate, name, old_values)

    def choose(layer: Layer, found: Original) -> str:
        return found.restored if layer.key in returning else found.forgotten

    put_back(draft, name, places_of(noted), choose)


def _our_names() -> set[str]:
    return {UPDATE_FREQUENCY, *(setting.variable for setting in kubernetes.settings())}


def _stands_where_we_add(item: Definition) -> bool:
    """Where no comment can tell, as in JSON: what we add comes last, and only more of ours follows it."""
    names = list(item.layer.values)
    following = names[names.index(item.name) + 1 :][:1]
    return _our_names().union([KUBELET_MAPPING, CONTROLLER_MAPPING]).issuperset(following) or takes_comments(item)


def _may_be_ours(item: Definition) -> bool:
    """One that was there before is in a place where we make none, or has its original in a comment."""
    layer, route = item.layer, route_of(item.layer, item.name)
    if not (layer.is_for_group or (layer.is_for_host and layer.form is Form.VARS_FILE)):
        return False
    return not original_of(item) and originals.is_bare(layer.text or "", route)


def _dispensable(draft: Draft, setting: Setting, emptied: list[Definition], uses: CodeSearch) -> list[Definition]:
    """Those that can go with nothing else changing. The others stay as `{}`, and a note says why."""
    hiding = _needed_as_they_are(draft.estate, setting.mapping, dict.fromkeys(emptied, MISSING))
    reasons = {item: "it hides another definition" for item in emptied if item.layer.key in hiding}
    rest = [item for item in emptied if item not in reasons]
    if rest and uses(setting.mapping):
        file, line = uses(setting.mapping)[0]
        reasons |= dict.fromkeys(rest, f"{quoted(draft.estate.targets[0].relative(file))} uses it on line {line}")
    elif rest and setting.mapping in draft.estate.referenced:
        trial = Draft(draft.estate)
        with trial.change(Finding("", INFO, ""), fragile=[setting.mapping]) as outcome:
            allow_entry_to_change(trial, setting)
            trial.remove(rest)
        reasons |= dict.fromkeys(rest if outcome.refusal else (), "other variables refer to it")
    for item, reason in reasons.items():
        message = f"`{setting.mapping}` is empty now. It stays, because {reason}."
        draft.findings.append(Finding("own-value-kept", INFO, message, "", (setting.mapping,)).at(item))
    return [item for item in emptied if item not in reasons]


def _needed_as_they_are(estate: Estate, name: str, new_values: Mapping[Definition, Any]) -> set[LayerKey]:
    """Of definitions that are to get a value alike or to go, those by which some host would get other entries."""
    pending = {item.layer.key: value for item, value in new_values.items()}
    for cohort in estate.cohorts([name]) if pending else ():
        found = cohort.definitions(name)
        for item in reversed(found):
            values = [(other.layer, pending.get(other.layer.key, other.value)) for other in found]
            result = resolve([pair for pair in values if pair[1] is not MISSING], cohort.cluster.merge)
            if not _is_alike(result, cohort.value(name)):
                pending.pop(item.layer.key, None)
    return {item.layer.key for item in new_values} - pending.keys()


def _is_alike(left: Any, right: Any) -> bool:
    """Kubespray takes any empty value for no entries."""
    return same(left, right) or (is_empty(left) and is_empty(right))


def _can_return(found: Original) -> bool:
    """What people have added since is worth more than the old form."""
    return found.value is not MISSING and _is_alike(found.value, found.present_value)


def _settled_holder(layer: Layer, found: Original) -> str | None:
    if _holds_ours(found.present_value):
        return None
    return found.restored if _can_return(found) else found.forgotten


def _holds_ours(value: Any) -> bool:
    if not isinstance(value, dict):
        return has_wiring(value)
    return not _our_names().isdisjoint(value) or has_wiring(value) or any(map(_holds_ours, value.values()))


def tidy_around(draft: Draft, edited: Sequence[Definition]) -> None:
    """Restore the mappings that held these definitions, and delete the files that only we made."""
    tree, texts = draft.estate.tree, dict[str, str]()
    places = [(layer, route) for layer, route in places_of(edited) if not layer.is_ini]
    for layer, route in places:
        texts[layer.path] = originals.shared_again(texts.get(layer.path, tree.text(layer.path) or ""), route)
    draft.change_comments(
        {path: text for path, text in texts.items() if text != tree.text(path)}, [f"# {COPY_COMMENT}"]
    )
    vacated = [layer for layer, _ in places if _is_vacated(draft.estate, layer)]
    holders = [(layer, route[:length]) for layer, route in places for length in reversed(range(len(route)))]
    put_back(draft, "", holders, _settled_holder)
    gone = dict.fromkeys(layer.path for layer in vacated)
    # Ansible reads only one of x/, x.yml and x.yaml, so a deletion can wake another.
    if gone and not differences(draft.estate, with_texts(draft.estate, gone)):
        draft.change_comments(gone, ())


def _is_vacated(estate: Estate, layer: Layer) -> bool:
    """Whether the file has the name and the text that we start a new one with, and no link would lead nowhere."""
    from migrator.project.surroundings import surroundings_of

    is_named_by_us = layer.tier < Tier.IMPORT and os.path.basename(layer.path) == f"{layer.owner}.yml"
    if not is_named_by_us or estate.tree.text(layer.path) not in (NEW_FILE, NEW_FILE_WITH_CRLF):
        return False
    linked = [path for path in surroundings_of(estate.sites[0]).links.values() if is_within(layer.path, path)]
    return all(path != layer.path and len(list(estate.tree.walk(path))) > 1 for path in linked)
