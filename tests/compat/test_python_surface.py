"""`migrator.__version__`, `migrator.cli.main` and `python -m migrator` work as in a released version."""

import re
from pathlib import Path

import pytest

from tests.compat.versions import PRESENT
from tests.support import HOSTS, ROOT, write

pytestmark = pytest.mark.compat

CALLER = """
import sys
from migrator.cli import main
try:
    {call}
except SystemExit as stop:
    print("SystemExit", repr(stop.code))
"""


def attribute(version, name):
    return version.python("-c", f"import migrator; print(migrator.{name})").stdout.strip()


def test_each_version_runs_its_own_code(released, monkeypatch):
    assert Path(attribute(PRESENT, "__file__")) == ROOT / "migrator/__init__.py"
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    assert Path(attribute(released, "__file__")).is_relative_to(released.environment)


def test_the_version_never_goes_back(on_both):
    def numbers(version):
        match = re.match(r"(\d+)\.(\d+)\.(\d+)", attribute(version, "__version__"))
        return [int(number) for number in match.groups()]

    old, new = on_both(numbers)
    assert new >= old


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("main(['tune', 'prod', '--release', '2.31'])", 0),
        ("main(arguments=['tune', 'prod', '--release', '2.31', '--check'])", 1),
        ("sys.argv[1:] = ['rules', 'no-such-rule']; main()", 2),
    ],
)
def test_main_raises_system_exit_with_the_code(on_both, call, code):
    def last_line(version):
        write("prod", {"hosts.ini": HOSTS})
        return version.python("-c", CALLER.format(call=call)).stdout.splitlines()[-1]

    assert on_both(last_line) == (f"SystemExit {code}", f"SystemExit {code}")


def test_the_package_runs_as_a_module(on_both):
    def exit_code(version):
        write("prod", {"hosts.ini": HOSTS})
        done = version.python("-m", "migrator", "tune", "prod", "--release", "2.31", "--check", code=None)
        # Python exits with 1 too, if there is no such module.
        assert "kubelet_status_report_frequency" in done.stdout
        return done.code

    assert on_both(exit_code) == (1, 1)
