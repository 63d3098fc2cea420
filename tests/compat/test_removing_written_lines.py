"""The present code takes out the tuning that a released version wrote."""

import shutil

import pytest

from tests.compat.test_written_lines import CASES
from tests.compat.versions import PRESENT
from tests.support import read, write

pytestmark = pytest.mark.compat


@pytest.mark.parametrize("name", CASES)
def test_all_but_blank_lines_comes_back(released, name):
    def lines():
        return {path: [line for line in text.splitlines() if line] for path, text in read("cluster").items()}

    case = CASES[name]
    if isinstance(case.start, str):
        shutil.copytree(released.fixtures / case.start, "cluster")
    else:
        write("cluster", case.start)
    before, command = lines(), ("tune", "cluster", "--release", case.release, "--write")
    released.run(*command, "--cronjobs", "3000")
    assert lines() != before
    PRESENT.run(*command, "--remove")
    assert lines() == before
