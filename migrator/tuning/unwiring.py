"""Take a setting's entry out of the mappings, and then what was only there to hold our lines."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import UPDATE_FREQUENCY, Setting
from migrator.catalog.rules import INFO
from migrator.editing import originals
from migrator.editing.operations import Put, Remove
from migrator.editing.originals import Original
from migrator.editing.yaml_sharing import COPY_COMMENT
from migrator.effective.comparison import differences
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition, Form, Layer, Tier, resolve
from migrator.paths import is_within
from migrator.plan.draft import Draft, route_of
from migrator.plan.file_edits import NEW_FILE, NEW_FILE_WITH_CRLF
from migrator.plan.findings import Finding, quoted
from migrator.plan.scope import our_definitions
from migrator.tuning.traces import original_of, places_of, put_back, with_texts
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
    keys = {item.layer.key for item in unwired}
    mappings = our_definitions(draft.estate, setting.mapping)
    emptied = [item for item in mappings if item.layer.key in keys and item.value == {} and _may_be_ours(item)]
    draft.remove(_dispensable(draft, setting, emptied, uses))
    put_back(draft, setting.mapping, places_of(our_definitions(draft.estate, setting.mapping)), _settled_mapping)


def our_names() -> set[str]:
    return {UPDATE_FREQUENCY, *(setting.variable for setting in kubernetes.settings())}


def _may_be_ours(item: Definition) -> bool:
    """One that was there before is in a place where we make none, or has its original in a comment."""
    layer, route = item.layer, route_of(item.layer, item.name)
    if layer.is_ini or not (layer.is_for_group or (layer.is_for_host and layer.form is Form.VARS_FILE)):
        return False
    return not original_of(item) and originals.is_bare(layer.text or "", route)


def _dispensable(draft: Draft, setting: Setting, emptied: list[Definition], uses: CodeSearch) -> list[Definition]:
    """Those that can go with nothing else changing. The others stay as `{}`, and a note says why."""
    reasons = dict(_hiding(draft.estate, setting.mapping, emptied)) if emptied else {}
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


def _hiding(estate: Estate, name: str, emptied: list[Definition]) -> Iterator[tuple[Definition, str]]:
    """Those without which some host would get entries that it does not get now."""
    going = {item.layer.key: item for item in emptied}
    for cohort in estate.cohorts([name]):
        for item in reversed(cohort.definitions(name)):
            rest = [(other.layer, other.value) for other in cohort.definitions(name) if other.layer.key not in going]
            if _is_alike(resolve(rest, cohort.cluster.merge), cohort.value(name)):
                break
            if item.layer.key in going:
                yield going.pop(item.layer.key), "it hides another definition"


def _is_alike(left: Any, right: Any) -> bool:
    """Kubespray takes any empty value for no entries."""
    return same(left, right) or (is_empty(left) and is_empty(right))


def _settled_mapping(found: Original) -> str | None:
    return None if has_wiring(found.present_value) else _settled(found)


def _settled_holder(found: Original) -> str | None:
    return None if _holds_ours(found.present_value) else _settled(found)


def _settled(found: Original) -> str:
    """What people have added since is worth more than the old form."""
    can_return = found.value is not MISSING and _is_alike(found.value, found.present_value)
    return found.restored if can_return else found.forgotten


def _holds_ours(value: Any) -> bool:
    if not isinstance(value, dict):
        return has_wiring(value)
    return not our_names().isdisjoint(value) or has_wiring(value) or any(map(_holds_ours, value.values()))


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

    is_named_by_us = layer.tier is not Tier.EXTRA and os.path.basename(layer.path) == f"{layer.owner}.yml"
    if not is_named_by_us or estate.tree.text(layer.path) not in (NEW_FILE, NEW_FILE_WITH_CRLF):
        return False
    linked = [path for path in surroundings_of(estate.sites[0]).links.values() if is_within(layer.path, path)]
    return all(path != layer.path and len(list(estate.tree.walk(path))) > 1 for path in linked)
