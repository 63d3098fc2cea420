"""A top-level key is first looked for by a search. Wherever that is misled, the parser must decide."""

import pytest

from migrator.editing.operations import Rename
from migrator.editing.yaml_editor import edit_yaml


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# old: 0\nold: 1  # old\nother:\n  old: 2\n", "# old: 0\nnew: 1  # old\nother:\n  old: 2\n"),
        ('text: "a\nold: b"\n"old": 1\n', 'text: "a\nold: b"\n"new": 1\n'),
        ("other: {\nold: 2}\nold : 1\n", "other: {\nold: 2}\nnew : 1\n"),
        ("old: 1\n'old': 2\n", "new: 1\n'new': 2\n"),
        ("'old': 1\nold: 2\n", "'new': 1\nnew: 2\n"),
        ("old: 1\r\nold: 2\r\n", "new: 1\r\nnew: 2\r\n"),
    ],
)
def test_only_the_key_is_renamed(text, expected):
    assert edit_yaml(text, [Rename(("old",), "new")]) == expected


def test_a_name_that_yaml_takes_for_a_boolean_is_quoted():
    assert edit_yaml("old: 1\n", [Rename(("old",), "on")]) == '"on": 1\n'
