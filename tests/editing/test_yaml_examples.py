"""The exact text that each kind of edit leaves."""

import pytest

from migrator.editing.operations import CannotEdit, Insert, Put, Remove, Rename, rewrite
from migrator.editing.yaml_editor import edit_yaml, excerpt
from migrator.syntax import document
from migrator.syntax.outline import outline

EDITS = {
    "add beside a neighbour": (
        "a: 1  # one\nb: 2\n",
        [Put(("c",), "5m", "Why.", after="a")],
        "a: 1  # one\n# Why.\nc: 5m\nb: 2\n",
    ),
    "add below its commented-out example": ("# c: 1\n\na: 1\n", [Put(("c",), 2)], "# c: 1\nc: 2\n\na: 1\n"),
    "add in the file's indentation": (
        "a:\n    b:\n    - 1\n",
        [Put(("c",), {"d": [2]})],
        "a:\n    b:\n    - 1\n\nc:\n    d:\n    - 2\n",
    ),
    "add after a scalar that keeps blank lines": ("a: |+\n  x\n", [Put(("b",), 1)], "a: |+\n  x\nb: 1\n"),
    "append where the file ends inside a block scalar": ("a:\n- |\n  x", [Put(("a", 1), 2)], "a:\n- |-\n  x\n- 2"),
    "replace inside quotes": ("a: 'v1.2.3'  # pin\n", [Put(("a",), "1.2.3")], "a: '1.2.3'  # pin\n"),
    "replace with text that looks like a number": ("a: v1.30\n", [Put(("a",), "1.30")], 'a: "1.30"\n'),
    "replace inside folded lines": (
        "a: >-\n  {{ old }}\n  and more\n",
        [Put(("a",), "{{ newer }} and more")],
        "a: >-\n  {{ newer }}\n  and more\n",
    ),
    "replace a scalar with a list": ("a: x  # why\nb: 1\n", [Put(("a",), ["x"])], "a:  # why\n  - x\nb: 1\n"),
    "replace a list item with a mapping": (
        "a:\n  - x\n  - y  # why\n",
        [Put(("a", 0), {"name": "x", "on": True}), Put(("a", 1), {"name": "y"})],
        'a:\n  - name: x\n    "on": true\n  - # why\n    name: y\n',
    ),
    "rename, quoted and aligned": ('"old":   1  # why\n', [Rename(("old",), "new")], '"new":   1  # why\n'),
    "rename every duplicate": ("a: 1\nb: 2\na: 3\n", [Rename(("a",), "c")], "c: 1\nb: 2\nc: 3\n"),
    "rename keeps the anchor": ("a: &x [1]\nb: *x\n", [Rename(("a",), "c")], "c: &x [1]\nb: *x\n"),
    "rename for all who share it": (
        "a: &x {k: 1}\nb: *x\n",
        [Rename(("a", "k"), "n"), Rename(("b", "k"), "n")],
        "a: &x {n: 1}\nb: *x\n",
    ),
    "remove leaves comments": (
        "# about\na:  # one\n  - 1  # two\nb: 2\n",
        [Remove(("a",))],
        "# about\n# one\n# two\nb: 2\n",
    ),
    "remove every duplicate": ("a: 1\nb: 2\na: 3\n", [Remove(("a",))], "b: 2\n"),
    "remove the only key": ("---\na: 1\n", [Remove(("a",))], "---\n"),
    "remove the only nested key": ("a:\n  b: 1\nc: 2\n", [Remove(("a", "b"))], "a: {}\nc: 2\n"),
    "remove the only key under an anchor": ("a: &x\n  b: 1\n", [Remove(("a", "b"))], "a: &x {}\n"),
    "remove the key beside a dash": ("a:\n- b: 1\n  c: 2\n", [Remove(("a", 0, "b"))], "a:\n- c: 2\n"),
    "remove what others alias": ("a: &x 1\nb: *x\n", [Remove(("a",))], "b: 1\n"),
    "remove after a block scalar": (
        "a: |\n  x\nb:\n  c: 1\n  # d: 2\n",
        [Remove(("b",))],
        "a: |\n  x\n# d: 2\n",
    ),
    "remove from flow": ("a: {b: 1, c: 2, d: 3}\n", [Remove(("a", "b")), Remove(("a", "d"))], "a: {c: 2}\n"),
    "remove from flow with leading commas": (
        "a: [ 1  # one\n   , 2\n   ]\n",
        [Remove(("a", 1))],
        "a: [ 1  # one\n   \n   ]\n",
    ),
    "remove from JSON": ('{\n  "a": 1,\n  "b": 2\n}\n', [Remove(("b",))], '{\n  "a": 1\n}\n'),
    "insert above an item's comment": (
        "a:\n- 1\n# three\n- 3\n",
        [Insert(("a", 1), (2,))],
        "a:\n- 1\n- 2\n# three\n- 3\n",
    ),
}
LISTS = [
    ("a:\n  - 'x'  # ex\n  - y\n  - \"z\"  # zed\n", ["x", "z"], "a:\n  - 'x'  # ex\n  - \"z\"  # zed\n"),
    ("a:\n- 'x'  # ex\n- z\n", ["w", "x", "y", "z", "end"], "a:\n- w\n- 'x'  # ex\n- y\n- z\n- end\n"),
    ("a: ['x', y, 'z']  # why\n", ["x", "z", "w"], "a: ['x', 'z', w]  # why\n"),
    ("a:\n  - x  # ex\n", [], "a: []\n  # ex\n"),
    ("a: []  # why\n", ["x"], "a:  # why\n  - x\n"),
    ("a:\n- name: 'x'\n  old: 1\n", [{"name": "x", "new": 1}], "a:\n- name: 'x'\n  new: 1\n"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", EDITS)
def test_edit(name, newline):
    before, operations, after = EDITS[name]
    assert edit_yaml(before.replace("\n", newline), operations) == after.replace("\n", newline)


@pytest.mark.parametrize(("before", "items", "after"), LISTS)
def test_list_items_that_stay_keep_their_text(before, items, after):
    assert edit_yaml(before, list(rewrite(("a",), document.load("", before)["a"], items))) == after


def test_a_move_keeps_style_and_comments():
    origin = "a: 1\n\n# About it.\nold:  # why\n  - 'x'\n\nz: 2\n"
    arrived = edit_yaml(
        "all:\n  vars:\n    b: 1\n", [Put(("all", "vars", "new"), ["x"], excerpt=excerpt(origin, ("old",)))]
    )
    assert arrived == "all:\n  vars:\n    b: 1\n    # About it.\n    new:  # why\n      - 'x'\n"
    assert edit_yaml(origin, [Remove(("old",), frozenset({"# About it.", "# why"}))]) == "a: 1\n\nz: 2\n"


@pytest.mark.parametrize(
    ("text", "operation", "reason"),
    [
        ("a: &x {k: 1}\nb: {<<: *x}\n", Remove(("b", "k")), "inherited through a merge key"),
        ("a: &x {k: 1}\nb: {<<: *x, k: 2}\n", Remove(("b", "k")), "would change other values"),
        ("a: 1\n", Put(("b",), {1, 2}), "type set cannot be written"),
    ],
)
def test_refusals_say_why(text, operation, reason):
    with pytest.raises(CannotEdit, match=reason):
        edit_yaml(text, [operation])


def test_lines_are_found_past_a_merge_key_that_a_later_one_overrides():
    assert outline("a: &x {k: 1}\nb:\n  <<: text\n  <<: *x\n  c: 1\n").line(("b", "c")) == 5
