"""Over generated YAML and edits: the data is as intended, every comment stays, and so do the other lines."""

import json
import re

from hypothesis import given
from hypothesis import strategies as st

from migrator.editing.operations import CannotEdit, Put, Remove, rewrite
from migrator.editing.yaml_editor import edit_yaml, excerpt
from migrator.syntax import document
from migrator.syntax.outline import comments
from migrator.values import same
from tests.editing.generating import Author, are_related, entries, intended

RANDOMS = st.randoms(use_true_random=True)


def load(text):
    return document.load("", text) or {}


def comments_of(*texts):
    return sorted(comment for text in texts for comment in re.findall(r"#[# ]*c\d+c[^\r\n]*", text))


def assert_edit(text, operations, expected, json_file=False):
    result = edit_yaml(text, operations, json_file)
    assert same(load(result), expected)
    assert comments_of(result) == comments_of(text)
    assert result.startswith("\ufeff") == text.startswith("\ufeff")
    if "\n" in text:
        assert set(re.findall(r"\r?\n", result)) <= set(re.findall(r"\r?\n", text))
    return result


def is_touched_by(operation, route, line):
    # When the entry beside a dash goes, the next one moves up.
    moves_up = isinstance(operation, Remove) and isinstance(operation.route[:-1][-1:] and operation.route[-2], int)
    return are_related(
        route, operation.route[:-1] if moves_up and not line.lstrip().startswith("#") else operation.route
    )


def assert_other_lines_stay(author, text, operations):
    result = assert_edit(text, operations, intended(load(text), operations))
    remaining = iter(result.removeprefix("\ufeff").splitlines())
    for line, route in author.lines:
        is_touched = route and any(is_touched_by(operation, route, line) for operation in operations)
        may_get_a_dash = not text.endswith("\n") and re.search("[|>]", line)  # a block scalar that ends the file
        assert not line or is_touched or may_get_a_dash or line in remaining


@given(RANDOMS)
def test_one_edit(random):
    author = Author(random)
    text = author.document()
    for _ in range(5):
        operations = [author.operation(load(text))]
        assert_other_lines_stay(author, text, operations)


@given(RANDOMS)
def test_batches(random):
    author = Author(random)
    text = author.document()
    operations = author.operations(load(text), 8)
    assert_other_lines_stay(author, text, operations)


@given(RANDOMS)
def test_rewrite(random):
    author = Author(random)
    text = author.document()
    old = load(text)
    new = {key: author.varied(value) for key, value in old.items()}
    assert_edit(text, [operation for key in old for operation in rewrite((key,), old[key], new[key])], new)


@given(RANDOMS)
def test_json_stays_json(random):
    author = Author(random)
    text = author.json()
    operations = author.operations(load(text), 4)
    result = assert_edit(text, operations, intended(load(text), operations), json_file=True)
    assert isinstance(json.loads(result), dict)


@given(RANDOMS)
def test_an_edit_never_reaches_through_an_anchor(random):
    author = Author(random, anchors=True)
    text = author.document()
    operations = author.operations(load(text), 3)
    try:
        assert_edit(text, operations, intended(load(text), operations))
    except CannotEdit as error:
        assert "inherited through a merge key" in str(error)
        assert not all(isinstance(operation, Put) for operation in operations)


@given(RANDOMS)
def test_a_move_takes_the_comments_along(random):
    author = Author(random)
    origin = author.document()
    route, value = random.choice([entry for entry in entries(load(origin)) if entry[0] and type(entry[0][-1]) is str])
    author.lines = []
    destination = author.document()
    found = excerpt(origin, route)
    arrived = edit_yaml(destination, [Put(("moved",), value, excerpt=found)])
    moved = frozenset(comments(arrived)) - frozenset(comments(destination))
    left = edit_yaml(origin, [Remove(route, moved)])
    assert same(load(arrived), {**load(destination), "moved": value})
    assert same(load(left), intended(load(origin), [Remove(route)]))
    assert comments_of(left, arrived) == comments_of(origin, destination)
