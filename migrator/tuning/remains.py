"""What a removal leaves in the inventory, and whether that is still in effect."""

import re
from collections.abc import Iterator, Sequence

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import DEFAULT_UPDATE_FREQUENCY, UPDATE_FREQUENCY, Setting
from migrator.catalog.rules import INFO, WARNING
from migrator.editing.originals import LEAD
from migrator.effective.components import State, effective_entry, is_meant_for, is_read_by_checkout, names_for
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition
from migrator.plan.findings import Finding
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.syntax.line_ends import shown_lines
from migrator.tuning.traces import original_of, texts_around

KEPT = "own-value-kept"
_OWN_ENTRIES = {State.WIRED: "wiring of your own", State.LITERAL: "a value of your own"}


def own_entries(estate: Estate, setting: Setting) -> Iterator[Finding]:
    for cohort in estate.cohorts(names_for(setting)):
        entry = effective_entry(setting, cohort)
        if is_meant_for(setting, cohort) and entry.state in _OWN_ENTRIES:
            message = f"`{entry.mapping}` has {_OWN_ENTRIES[entry.state]} for `{setting.key}`, which stays in effect."
            finding = Finding(KEPT, INFO, message, variables=(setting.variable, entry.mapping))
            yield finding.at(cohort.winner(entry.mapping), entry.key).on([cohort])


def presumed_entries(setting: Setting, unwired: Sequence[Definition]) -> Iterator[Finding]:
    """Without any comment of ours, the user may have wired their own variable just as we do."""
    message = (
        f"The entry `{setting.key}` is taken out here, since it reads as `tune` writes it. If you wrote it yourself"
        " and want to keep it, put it back."
    )
    for path in dict.fromkeys(item.layer.path for item in unwired):
        yield Finding(KEPT, INFO, message, variables=(setting.variable, setting.mapping), file=path, line=1)


def own_variables(estate: Estate, setting: Setting, earlier: Sequence[Definition]) -> Iterator[Finding]:
    """`earlier` has the user's definitions as they were before the removal."""
    name = setting.variable
    effect = "" if _may_take_effect(estate, setting) else f" Nothing passes it on to the {setting.component.name} now."
    restored = [item for item in earlier if original_of(item)]
    unmarked = [item for item in earlier if item not in restored]
    yield from _notes(estate, restored, f"`{name}` stays, since it was here before the tuning.{effect}")
    yield from _notes(estate, unmarked, f"`{name}` stays, since nothing marks it as added by `tune`.{effect}")


def _may_take_effect(estate: Estate, setting: Setting) -> bool:
    states = {effective_entry(setting, cohort).state for cohort in estate.cohorts(names_for(setting))}
    is_passed_on = State.WIRED in states or State.UNKNOWN in states
    return is_passed_on or any(is_read_by_checkout(setting, site) for site in estate.sites)


def update_frequencies(estate: Estate, unmarked: Sequence[Definition]) -> Iterator[Finding]:
    """Kubespray reads this variable itself, so one that lost its comment, or never had one, goes on working."""
    default = kubernetes.seconds(DEFAULT_UPDATE_FREQUENCY)
    message = (
        f"`{UPDATE_FREQUENCY}` stays, and Kubespray reads it. Nothing here shows whether `tune` set it. If it did,"
        " put the earlier value back by hand."
    )
    yield from _notes(estate, [item for item in unmarked if kubernetes.seconds(item.value) != default], message)


def _notes(estate: Estate, earlier: Sequence[Definition], message: str) -> Iterator[Finding]:
    """At the lines where these definitions of one variable are now."""
    paths = {item.layer.path for item in earlier}
    present = our_definitions(estate, earlier[0].name) if earlier else []
    left = [item for item in present if item.layer.path in paths]
    return findings_by_file(estate, Finding(KEPT, INFO, message), left)


def unused_originals(estate: Estate, name: str) -> Iterator[Finding]:
    """The comments with an earlier value that are still there once all others have been put back."""
    comment = re.compile(rf"\W*#\s*{LEAD}(?:\S+ )?\W?{name}\b")
    message = (
        f"The earlier value of `{name}` was not put back from this comment, which holds something other than one"
        " value, or no longer stands above the variable."
    )
    action = "Put the value back by hand if you want it, and delete the comment."
    for path, text in texts_around(estate, name).items():
        for number, line in enumerate(shown_lines(text) if LEAD in text else (), 1):
            if comment.match(line):
                yield Finding(KEPT, WARNING, message, action, (name,), path, number)
