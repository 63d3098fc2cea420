"""Real git judges the diffs."""

import tempfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from migrator.encoding import encode
from migrator.inventory.tree import FileEdit
from migrator.reports.diff import unified_diff
from tests.support import git, read, write

LINES = ["a: 1\n", "b: 2\n", "b: 2\r\n", "\n", "\n", "# note \n", "--- a/x\n", "@@ -1 +1 @@\n", "\\ No newline\n"]
LINES += ["password: hunter2\n", "token:\n", "  - hunter2\n", "é\u2028😀\n", "caf\udce9\n", "\ufeffx\x0cy\rz\n"]
NAMES = ["plain.yml", "with space/é.yml", 'quo"te\\.yml', "tab\t.yml", "caf\udce9.yml", "b/a b/c.yml"]


def some_text(random, lines):
    return "".join(lines).removesuffix(random.choice(["", "", "", "\n"]))


def some_edit(random, name):
    old = [random.choice([*LINES, f"unique: {n}\n"]) for n in range(random.choice([0, 1, 3, 10, 30]))]
    new = list(old)
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(new))
        new[start : start + random.randint(0, 2)] = random.choices(LINES, k=random.randint(0, 2))
    kind, before, after = (
        random.choice(["new", "moved", "same", "same"]),
        some_text(random, old),
        some_text(random, new),
    )
    if kind == "moved":
        return FileEdit(f"moved/{name}", name, before, random.choice([before, after]))
    return FileEdit(name, name, None if kind == "new" else before, after if after != before else f"{after}x\n")


@given(st.randoms(use_true_random=True))
def test_git_applies_every_diff(random):
    edits = [some_edit(random, name) for name in NAMES]
    with tempfile.TemporaryDirectory(dir=".") as folder:
        write(folder, {edit.old_path: encode(edit.old) for edit in edits if edit.old is not None})
        git("apply", "--whitespace=nowarn", cwd=folder, input=encode(unified_diff(edits, str)))
        assert read(folder) == {edit.path: edit.new for edit in edits}


def diff(old, new, **options):
    return unified_diff([FileEdit("f", "f", old, new)], str, **options).partition("+++ b/f\n")[2]


def test_three_lines_of_context():
    old = "".join(f"{n}\n" for n in range(9))
    assert diff(old, old.replace("4", "x")) == "@@ -2,7 +2,7 @@\n 1\n 2\n 3\n-4\n+x\n 5\n 6\n 7\n"


def test_context_stops_short_of_a_secret():
    old = "a: 1\npassword: hunter2\nb: 1\nc: 1\nd: 1\ntoken: hunter2\n"
    assert diff(old, old.replace("c: 1", "c: 2")) == "@@ -3,3 +3,3 @@\n b: 1\n-c: 1\n+c: 2\n d: 1\n"


@pytest.mark.parametrize("new", ["a: 1\nnew_password: hunter2\n", "a: 2\npassword: hunter2\n"])
def test_a_masked_diff_hides_what_git_would_need(new):
    shown = diff("a: 1\npassword: hunter2\n", new, masked=True)
    assert "password: ********" in shown
    assert "hunter2" not in shown
