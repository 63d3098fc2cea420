"""Every rule's example, run through the command."""

import pytest

from migrator.catalog.release import releases
from tests.support import HOSTS, findings, read, report, write

RULES = [rule for release in releases() for rule in release.rules]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_example(rule):
    before = {"hosts.ini": HOSTS, **rule.example.before}
    write(".", before)
    previous = f"2.{int(rule.release[2:]) - 1}"
    command = ("upgrade", "-i", "hosts.ini", "--from", previous, "--to", rule.release, "--only", rule.id, "--write")

    result = report(*command)

    expected = {name: text for name, text in {**before, **rule.example.after}.items() if text is not None}
    assert read(".") == expected
    assert findings(result, "cannot-edit") == []
    if rule.example.after:
        assert rule.id in {change["rule"] for change in result["changes"]}
        assert report(*command)["changes"] == []
    else:
        assert findings(result, rule.id)
