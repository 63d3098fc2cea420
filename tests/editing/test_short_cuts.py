"""What is quick for thousands of simple files must give what the parser gives."""

import itertools

import pytest
import yaml

from migrator.editing.operations import Put
from migrator.editing.yaml_editor import edit_yaml
from migrator.syntax.outline import comments

PIECES = ["k: ", "v", " #c", "#d", "'", '"', "\\", "\n", "\n  ", "|", "[", "]", ", ", "\t"]


def test_comments_are_the_same_with_and_without_the_scanner():
    compared = 0
    for pieces in itertools.product(PIECES, repeat=4):
        text = "a: " + "".join(pieces) + "\n"
        try:
            yaml.compose(text, yaml.CSafeLoader)
        except yaml.YAMLError:
            continue
        compared += 1
        assert comments(text) == comments(text + "é: 1\n"), text  # only ASCII goes without the scanner
    assert compared > 1000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: 'b' # c\nd: \"e\" # it's\n", ["# c", "# it's"]),
        ("a: 'b'' # c'\n", []),
        ("a: [b'c, 'd\n  # e\n  f', g'h]\n", []),
        ("a: >\n  # b\n# c\n", ["# c"]),
    ],
)
def test_a_hash_in_a_scalar_is_no_comment(text, expected):
    assert comments(text) == expected


@pytest.mark.parametrize(
    ("old", "value", "new"),
    [
        ("v1.31.4", "1.31.4", "1.31.4"),
        ("'v1.31.4'", "1.31.4", "'1.31.4'"),
        ('"v1.30"', "1.30", '"1.30"'),
        ("v1.30", "1.30", '"1.30"'),
        ("strict", "true", '"true"'),
        ("abc", "sha256:abc", "sha256:abc"),
    ],
)
def test_a_word_keeps_its_quotes_and_stays_text(old, value, new):
    assert edit_yaml(f"a: {old}  # b\n", [Put(("a",), value)]) == f"a: {new}  # b\n"
