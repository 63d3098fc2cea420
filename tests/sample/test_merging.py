"""One file against two or three versions of the sample."""

import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from migrator.syntax.outline import comments
from tests.sample.samples import refreshed

OLD = """\
---
# Where data is kept
data_dir: /var/a

# The old switch
old_switch: false
# old_port: 80

# How loud
# log_level: 1

# runtime_options:
#   engine: ""

# A script
start_script: |
  # first
  run
"""
NEW = """\
---
# Where the data is kept
data_dir: /var/b

# Only about the new switch
new_switch: true

# How loud, from 0 to 9
# log_level: 2

# How long to wait
# wait_seconds: 5

# runtime_options:
#   root: ""

# A script
start_script: |
  # second
  run
"""
REFRESHED = """\
---
# Where the data is kept
data_dir: /var/a

# The old switch
old_switch: false

# How loud, from 0 to 9
# log_level: 2

# How long to wait
# wait_seconds: 5

# runtime_options:
#   root: ""

# A script
start_script: |
  # first
  run
"""
LOUD = "# How loud\n# log_level: 1\n"
NEW_LOUD = "# How loud, from 0 to 9\n# log_level: 2\n"
# What the user did to the old sample, what that makes of the result, and the lines of the conflicts.
EDITS = {
    "nothing": (("", ""), ("", ""), []),
    "set a value": (("/var/a", "/srv"), ("/var/a", "/srv"), []),
    "activated a default": (("# log_level: 1", "log_level: 7"), ("# log_level: 2", "log_level: 7"), []),
    "activated a block": (
        ('# runtime_options:\n#   engine: ""', "runtime_options:\n  engine: x"),
        ('# runtime_options:\n#   root: ""', "runtime_options:\n  engine: x"),
        [],
    ),
    "commented a value out": (("data_dir", "# data_dir"), ("data_dir", "# data_dir"), []),
    "added a note": (("data_dir", "# Ticket 12\ndata_dir"), ("data_dir", "# Ticket 12\ndata_dir"), []),
    "added a header": (("---\n", "---\n# Ours\n"), ("---\n", "---\n# Ours\n"), []),
    "added a variable": ((LOUD, f"{LOUD}# Mine\nmy_own: 1\n"), (NEW_LOUD, f"{NEW_LOUD}# Mine\nmy_own: 1\n"), []),
    "deleted a paragraph": (
        ('# runtime_options:\n#   engine: ""\n\n', ""),
        ('# runtime_options:\n#   root: ""\n\n', ""),
        [],
    ),
    "deleted a description": (("# How loud\n", ""), ("# How loud, from 0 to 9\n", ""), []),
    "lost the variable": (("old_switch: false\n", ""), ("# The old switch\nold_switch: false\n\n", ""), []),
    "kept a run of blank lines": (("/var/a\n", "/var/a\n\n"), ("/var/a\n", "/var/a\n\n"), []),
    "reworded": (("How loud", "Keep it low"), (NEW_LOUD, "# Keep it low\n# log_level: 1\n"), [9]),
    "edited a default": (("level: 1", "level: 4"), (NEW_LOUD, "# How loud\n# log_level: 4\n"), [9]),
    "edited a dropped default": (("80", "81"), ("old_switch: false\n", "old_switch: false\n# old_port: 81\n"), [7]),
    "annotated a dropped default": (
        ("# old_port", "# Ask first\n# old_port"),
        ("old_switch: false\n", "old_switch: false\n# Ask first\n# old_port: 80\n"),
        [7],
    ),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("edit", "effect", "conflicts"), EDITS.values(), ids=EDITS)
def test_what_the_user_did_stays(edit, effect, conflicts, newline):
    ours, expected = OLD.replace(*edit).replace("\n", newline), REFRESHED.replace(*effect).replace("\n", newline)
    assert refreshed(ours, OLD, NEW) == (expected, conflicts)
    assert refreshed(expected, OLD, NEW, NEW)[0] == expected


def test_a_copy_that_was_never_refreshed_catches_up():
    assert refreshed(OLD, OLD, NEW, NEW) == (REFRESHED, [])


def test_a_description_follows_its_variable_wherever_the_user_put_it():
    old, new = "# One\nvar_a: 1\n\n# Two\nvar_b: 1\n", "# First\nvar_a: 1\n\n# Second\nvar_b: 1\n"
    assert refreshed("# Two\nvar_b: 2\n# One\nvar_a: 2", old, new)[0] == "# Second\nvar_b: 2\n# First\nvar_a: 2"


def test_what_a_removal_left_behind_goes():
    old = "# The port\nold_port: 0  # (off)\n# The name\nthe_name: a\n"
    assert refreshed("# The port\n# (off)\n# The name\nthe_name: a\n", old, old[32:])[0] == "# The name\nthe_name: a\n"


def test_so_it_does_where_the_sample_still_sets_a_variable_that_is_no_longer_read():
    sample, ours = "# The port\nold_port: 0\n# The name\nthe_name: a\n", "# The port\n# The name\nthe_name: a\n"
    assert refreshed(ours, sample, sample, retired=["old_port"])[0] == "# The name\nthe_name: a\n"
    assert refreshed(ours, sample, sample)[0] == ours


def test_a_note_is_not_left_on_top_of_another_variable():
    old = "# Gone\n# old_port: 1\nthe_name: a\n"
    assert refreshed(f"# Mine\n{old}", old, "the_name: a\n")[0] == "# Mine\n\nthe_name: a\n"


def test_a_heading_stays_with_its_section():
    old = "# Section\nvar_a: 1\n"
    assert refreshed(old, old, "# Section\nvar_new: 1\nvar_a: 1\n")[0] == old
    assert refreshed(old, old, "# Section\n# var_new: 1\nvar_a: 1\n")[0] == "# Section\n# var_new: 1\nvar_a: 1\n"


def test_distant_lines_of_one_paragraph_merge():
    old = "# one\n# two\n# three\n# four\nvar_a: 1\n"
    ours, new = old.replace("one", "mine"), old.replace("four", "theirs")
    assert refreshed(ours, old, new) == (ours.replace("four", "theirs"), [])


def test_the_comment_after_an_untouched_value_follows():
    old, new = "var_a: 1  # old\nvar_b: 1  # old\n", "var_a: 1  # new\nvar_b: 2  # new\n"
    assert refreshed(old, old, new)[0] == "var_a: 1  # new\nvar_b: 1  # old\n"


def test_a_stripped_file_gets_no_comments():
    ours = "---\ndata_dir: /srv\nold_switch: true\n"
    assert refreshed(ours, OLD, NEW) == (ours, [])


@st.composite
def files(draw, word, own=False):
    """Any of six settings, in any form, with descriptions that may or may not be those of another version."""
    lines = []
    numbers = draw(st.permutations(range(6))) if own else range(6)
    for number in numbers:
        name, value = f"var_{number}", draw(st.integers(1, 2))
        lines += [""] * draw(st.integers(0, 2))
        lines += draw(st.lists(st.sampled_from([f"# About {number}", f"# {word} {number}", "#"]), max_size=2))
        lines += [f"# MINE {number}"] * (own and draw(st.booleans()))
        forms = [[], [f"{name}: {value}"], [f"# {name}: {value}"], [f"# {name}:", f"#   key: {value}"]]
        forms += [[f"{name}: |", f"  # About {number}"], [f"{name}:", f"# {word} {number}", f"  - {value}"]]
        lines += draw(st.sampled_from(forms + [[f"# {name}: MINE"], [f"{name}: 1  # MINE"]] * own))
    return "".join(f"{line}\n" for line in lines)


@given(files("Old", own=True), files("Old"), files("New"))
def test_no_value_changes_and_no_own_comment_is_lost(ours, old, new):
    result, _ = refreshed(ours, old, new)
    assert yaml.safe_load(result) == yaml.safe_load(ours)
    assert re.findall(".*MINE.*", result) == re.findall(".*MINE.*", ours)
    assert set(comments(ours)) - set(comments(result)) <= {*comments(old), *comments(new)}
    assert set(comments(result)) <= {*comments(ours), *comments(new)}
