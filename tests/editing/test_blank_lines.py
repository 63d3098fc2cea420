"""A removal makes no run of blank lines, and shortens none that was there."""

import pytest

from migrator.editing.ini_editor import edit_ini
from migrator.editing.operations import Put, Remove
from migrator.editing.yaml_editor import edit_yaml

CASES = {
    "between paragraphs": ("a: 1\n\nx: 1\n\nb: 1\n", "a: 1\n\nb: 1\n"),
    "two paragraphs": ("a: 1\n\nx: 1\n\ny:\n  - 1\n\nb: 1\n", "a: 1\n\nb: 1\n"),
    "one paragraph of two": ("a: 1\n\nx: 1\ny: 1\n\nb: 1\n", "a: 1\n\nb: 1\n"),
    "the end of a paragraph": ("a: 1\nx: 1\n\nb: 1\n", "a: 1\n\nb: 1\n"),
    "the user's run above": ("a: 1\n\n\nx: 1\n\nb: 1\n", "a: 1\n\n\nb: 1\n"),
    "the user's run below": ("a: 1\n\nx: 1\n\n\nb: 1\n", "a: 1\n\n\nb: 1\n"),
    "the user's run elsewhere": ("a: 1\nx: 1\nb: 1\n\n\nc: 1\n\n", "a: 1\nb: 1\n\n\nc: 1\n\n"),
    "first": ("x: 1\n\na: 1\n", "a: 1\n"),
    "first after the marker": ("---\nx: 1\n\na: 1\n", "---\na: 1\n"),
    "first after a blank line": ("---\n\nx: 1\n\na: 1\n", "---\n\na: 1\n"),
    "last": ("a: 1\n\nx: 1\n", "a: 1\n"),
    "last without a line break": ("a: 1\n\nx: 1", "a: 1"),
    "last before a blank line": ("a: 1\n\nx: 1\n\n", "a: 1\n\n"),
    "below its comment": ("a: 1\n\n# x\nx: 1\n\nb: 1\n", "a: 1\n\n# x\n\nb: 1\n"),
    "lines that a value keeps": ("a: |+\n  t\n\nx: 1\n", "a: |+\n  t\n\n"),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
def test_yaml(before, after, newline):
    removals = [Remove((name,)) for name in "xy" if f"{name}:" in before]
    text = one_by_one = before.replace("\n", newline)
    for removal in removals:
        one_by_one = edit_yaml(one_by_one, [removal])
    assert edit_yaml(text, removals) == one_by_one == after.replace("\n", newline)


def test_another_edit_may_shift_the_hole():
    assert edit_yaml("a: 1\n\nx: 1\n\nb: 1\n", [Put(("a",), "longer"), Remove(("x",))]) == "a: longer\n\nb: 1\n"


def test_ini():
    text = "[all:vars]\na=1\n\nx=1\n\nb=1\n\ny=1\n"
    assert edit_ini(text, [Remove((4, "x")), Remove((8, "y"))]) == "[all:vars]\na=1\n\nb=1\n"
