"""What spares thousands of hosts a second parse gives what the long way gives."""

import ipaddress
import itertools

import pytest

from migrator.checks.shapes import _family
from migrator.errors import FileError
from migrator.syntax.document import load, may_repeat_keys
from migrator.syntax.outline import Outline, duplicates_in, line_of


@pytest.mark.parametrize(
    "text",
    [
        "a: 1\n'a': 2\n",
        "a:\n  - {b: 1, b: 2}\n",
        "1: a\n'1': b\n",
        "a: &x {b: 1, b: 2}\nc: *x\n",
        "a: !unsafe x\na: y\n",
        "<<: {b: 1, b: 2}\n",
        '{"a": 1, "a": 2}',
        "\ufeffa: 1\na: 2\n",
    ],
)
def test_a_repeated_key_is_found(text):
    assert len(duplicates_in(text)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "---\nx: 1\none:\n  two: 1\n",
        "\ufeffx: 1\r\n'one':\r  two: 1\r\n",
        "# two\none:\n  two: one\n",
        "x: 1\none: 1\ny: two\n",
        "x: 1\none:\n  - 1\n  - two: 1\n",
        'x: one\n"\\x6fne": 1\n',
        "x: 1\n?\n  one\n: {\n  two: 1}\n",
        "x: 1\none:\n  true: 1\n",
        "x: 1\n<<:\n  one: 1\n",
        "",
    ],
)
def test_the_line_of_a_key_is_the_parsers(text):
    for length in range(4):
        for route in itertools.product(["one", "two", "true", 1], repeat=length):
            assert line_of(text, route) == Outline(text).line(route), route


def test_the_same_key_in_two_mappings_needs_no_second_parse():
    assert not may_repeat_keys("a: {b: 1}\nc: {b: 2}\n")


@pytest.mark.parametrize("nest", ["".join(" " * n + "a:\n" for n in range(150)), "a:\n" + " [\n" * 150 + " ]\n" * 150])
def test_a_long_file_of_short_lines_may_not_nest_too_deep(nest):
    with pytest.raises(FileError, match="100 levels"):
        load("vars.yml", "".join(f"v{n}: 1\n" for n in range(2000)) + nest)


@pytest.mark.parametrize(
    "last", ["0", "00", "01", "99", "199", "249", "255", "256", "1000", "", "1.1", "1\n", "\u0661"]
)
def test_an_address_is_what_python_takes_for_one(last):
    text = f"10.0.0.{last}"
    try:
        expected = ipaddress.ip_interface(text).version
    except ValueError:
        expected = None
    assert _family(text) == expected
