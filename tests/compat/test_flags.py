"""Every command, option and argument of a released version is still there, and takes what it took."""

import json

import pytest

from tests.compat.versions import PRESENT

pytestmark = pytest.mark.compat

DESCRIBE = """
import json, click
from migrator.cli import cli
context = click.Context(cli, **cli.context_settings)
print(json.dumps(cli.to_info_dict(context), default=str))
"""


def commands_of(version):
    program = json.loads(version.python("-c", DESCRIBE).stdout)
    return {"kubespray-migrator": program, **program["commands"]}


def parameters_of(version):
    """By command and by what a user types: each name of an option, and the position of an argument."""
    found = {}
    for command, description in commands_of(version).items():
        position = 0
        for parameter in description["params"]:
            if parameter["param_type_name"] == "argument":
                position += 1
                found[f"{command} argument {position}"] = parameter
            else:
                for name in parameter["opts"] + parameter["secondary_opts"]:
                    found[f"{command} {name}"] = parameter
    return found


@pytest.fixture(scope="module")
def old(released):
    return parameters_of(released)


@pytest.fixture(scope="module")
def new():
    return parameters_of(PRESENT)


@pytest.fixture(scope="module")
def kept(old, new):
    return [(name, old[name], new[name]) for name in old if name in new]


def test_every_command_option_and_argument_exists(old, new):
    assert {"tune --write", "tune -i", "bot --no-tune", "explain argument 2", "rules -h"} <= old.keys()
    assert sorted(old.keys() - new.keys()) == []


def test_each_takes_as_many_values(kept):
    for name, before, now in kept:
        assert now.get("is_flag") == before.get("is_flag"), name
        assert now["nargs"] in (before["nargs"], -1), name


def test_what_was_repeatable_still_is(kept):
    assert [name for name, before, now in kept if before["multiple"] and not now["multiple"]] == []


def test_no_choice_is_gone(kept):
    for name, before, now in kept:
        if "choices" in now["type"]:
            assert "choices" in before["type"], f"{name} took any value"
            assert set(before["type"]["choices"]) <= set(now["type"]["choices"]), name


def test_no_range_is_narrower(kept):
    for name, before, now in kept:
        if before["type"].get("min") is not None and now["type"].get("min") is not None:
            assert now["type"]["min"] <= before["type"]["min"], name
        if before["type"].get("max") is not None and now["type"].get("max") is not None:
            assert now["type"]["max"] >= before["type"]["max"], name


def test_an_old_command_requires_nothing_more(old, new):
    old_commands = {name.split()[0] for name in old}
    for name, parameter in new.items():
        if parameter["required"] and name.split()[0] in old_commands:
            assert name in old and old[name]["required"], name
