"""An edit keeps what the user's variables come to, or names them. Real Ansible's templated values are the judge."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, note, settings
from hypothesis import strategies as st

from tests.plan.edits import EDITS
from tests.plan.references import EXTRA_FILE, HOSTS_FILE, inventories
from tests.support import findings, read, report, write
from tests.support.templated import ERROR, templated_vars

# Shrinking takes minutes here, so only the long profile does it.
PHASES = [Phase.generate] if settings().derandomize else [Phase.generate, Phase.shrink]
FEWER = settings(max_examples=max(1, settings().max_examples // 2), phases=PHASES)


def migrate(edit, folder):
    return report(*edit.command, "-i", folder / HOSTS_FILE, "-e", f"@{folder / EXTRA_FILE}", "--write")


def judge(folder, release, names, role_defaults):
    return templated_vars(folder / HOSTS_FILE, release, names, folder / EXTRA_FILE, role_defaults)


def differences(before, after):
    """{(variable, host): (old value, new value)}"""
    found = {}
    for host in before:
        for name in sorted(before[host].keys() | after[host].keys()):
            old, new = before[host].get(name, ERROR), after[host].get(name, ERROR)
            if json.dumps(old, sort_keys=True) != json.dumps(new, sort_keys=True):  # True is not 1
                found[name, host] = (old, new)
    return found


def after_a_broken_link(names, values):
    """Before 2.19, `hostvars` hands out the text of a template that fails, so Ansible cannot judge what reads it."""
    broken = {name for found in values.values() for name, value in found.items() if value == ERROR}
    return {name for name in names for link in broken if link[:-1] == name[:-1] and link < name}


def named_by(some_findings):
    return {name for finding in some_findings for name in finding["variables"]}


@pytest.mark.parametrize("kind", EDITS)
@FEWER
@given(data=st.data())
def test_exactly_the_variables_that_change_are_named_and_a_second_run_edits_nothing(kind, data):
    edit = EDITS[kind]
    files, names = data.draw(inventories(edit.subjects, edit.settings, edit.has_old_groups))
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        old, new = write(Path(scratch, "old"), files), write(Path(scratch, "new"), files)
        result = migrate(edit, new)
        edited = read(new)
        note(f"Afterwards: {edited}")

        before = judge(old, edit.start, names, {})
        changed = differences(before, judge(new, edit.end, names, {}))
        unjudged = after_a_broken_link(names, before)
        announced = named_by(findings(result, level="warning") + findings(result, level="action-required"))
        silent = {key: pair for key, pair in changed.items() if pair[0] != ERROR and key[0] not in announced | unjudged}
        alarms = named_by(findings(result, "side-effect", "action-required")).intersection(names)
        false_alarms = alarms - {name for name, _ in changed} - unjudged

        # A play also has Kubespray's role defaults. Only what is wrong both with and without them is a fault.
        if silent or false_alarms:
            before = judge(old, edit.start, names, edit.old_defaults)
            after = judge(new, edit.end, names, edit.new_defaults)
            changed_in_play = differences(before, after)
            silent = {key: pair for key, pair in silent.items() if key in changed_in_play}
            false_alarms -= {name for name, _ in changed_in_play}
        assert not silent, f"These values changed, and no finding names them: {silent}"
        assert not false_alarms, f"These are said to change, but do so on no host: {false_alarms}"

        assert migrate(edit, new)["changes"] == []
        assert read(new) == edited
