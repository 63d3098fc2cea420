"""Failures that stop a run before any inventory is read, or that come from the system."""

import errno
import json
from unittest import mock

import pytest

from migrator.cli import migrate
from tests.support import HOSTS, run, write

CONFIGURATION = ".kubespray-migrator.yml"


@pytest.mark.parametrize("command", [["tune"], ["upgrade"], ["check"], ["explain", "kube_version"], ["drift"]])
@pytest.mark.parametrize(("text", "code"), [("a: [\n", 3), ("version: 1\nunknown: 1\n", 2)])
def test_a_broken_configuration_is_an_error_in_the_json(command, text, code):
    write("prod", {"hosts.ini": HOSTS, CONFIGURATION: text})
    result = run(*command, "prod", "--format", "json", code=code)
    message = result.stderr.removeprefix("error: ").strip()
    assert json.loads(result.stdout) == {
        "schema": 1,
        "inventories": [],
        "errors": [{"path": "prod", "message": message}],
    }
    assert CONFIGURATION in message


def test_no_inventory_is_an_error_in_the_json():
    assert json.loads(run("check", "--format", "json", code=2).stdout)["errors"][0]["path"] == "."


def test_a_wrong_option_prints_no_json():
    assert run("tune", "--write", "--commit", "--format", "json", code=2).stdout == ""


def test_an_error_of_the_system_is_named():
    write(".", {"hosts.ini": HOSTS})
    with mock.patch.object(migrate, "summary", side_effect=OSError(errno.EIO, "Input/output error", "/mnt/a")):
        assert run("tune", "--release", "2.31", code=3).stderr == "error: '/mnt/a': Input/output error\n"
