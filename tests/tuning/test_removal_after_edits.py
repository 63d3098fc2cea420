"""`tune --remove` after people have edited the comments that it goes by."""

import pytest

from tests.support import HOSTS, findings, read, write
from tests.support.inventories import CLUSTER_VARS, KUBELET, inventory, places, tune, values
from tests.tuning.test_removal import COMMENT, KUBELET_ONLY, TUNED, VARIABLE, text

UPDATE = "kubelet_status_update_frequency"
SLOWER = (*KUBELET_ONLY, "--status-update-frequency", "20s")
NEXT_LINE = HOSTS.count("\n") + 1


def replace_in(name, old, new):
    assert old in text(name)
    write(".", {name: text(name).replace(old, new)})


def notes(result):
    return " ".join(item["message"] for item in findings(result, "own-value-kept"))


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        (CLUSTER_VARS, f"{{\n# Before tuning: {UPDATE}: 15s, other: 1\n{UPDATE}: 20s}}\n", 2),
        ("group_vars/no_hosts.yml", f"{{\n# Before tuning: {UPDATE}: 15s, other: 1\n{UPDATE}: 20s}}\n", 2),
        (CLUSTER_VARS, f"{{\n# Before tuning: {UPDATE}: 15s #\n{UPDATE}: 20s, other: 1\n}}\n", 2),
        (CLUSTER_VARS, f"# Before tuning: {UPDATE}: [\n{UPDATE}: 20s\n", 1),
        (CLUSTER_VARS, f"# Before tuning: {UPDATE}: |\n{UPDATE}: 20s\n  # why\n", 1),
        (CLUSTER_VARS, f"#Before tuning: {UPDATE}: 15s\n{UPDATE}: 20s\n", 1),
        (CLUSTER_VARS, f"{UPDATE}: 20s\n# Before tuning: {UPDATE}: 15s\n", 2),
        ("hosts.ini", f"{HOSTS}[a]\n# Before tuning: w1 {UPDATE}=15s other=1\nw1 {UPDATE}=20s\n", NEXT_LINE + 1),
        ("hosts.ini", f"{HOSTS}[a]\n# Before tuning: w1 {UPDATE}=15s #\nw1 {UPDATE}=20s other=1\n", NEXT_LINE + 1),
        ("hosts.ini", f"{HOSTS}[a]\n# Before tuning: w1 {UPDATE}=15s\ncp1 {UPDATE}=20s\n", NEXT_LINE + 1),
        ("hosts.ini", f"{HOSTS}# Before tuning: {UPDATE}=15s\n[all:vars]\n{UPDATE}=20s\n", NEXT_LINE),
    ],
)
def test_a_comment_that_cannot_be_trusted_changes_nothing_and_is_named(name, content, line):
    inventory({name: content})
    before, result = read("."), tune("--remove")
    assert places(result, "own-value-kept", "warning") == {(name, line)}
    assert not findings(result, "cannot-edit")
    assert read(".") == before


def test_a_carriage_return_ends_the_comment():
    inventory({CLUSTER_VARS: f"# Before tuning: {UPDATE}: 15s\rother: 1\n{UPDATE}: 20s\n"})
    tune("--remove")
    assert text(CLUSTER_VARS) == f"other: 1\n{UPDATE}: 15s\n"


def test_a_remark_in_the_comment_comes_along():
    inventory(f"# Before tuning: {UPDATE}: 15s  # why\n{UPDATE}: 20s\n")
    tune("--remove")
    assert text() == f"{UPDATE}: 15s  # why\n"


@pytest.mark.parametrize(
    ("section", "line", "added"),
    [
        (f"[k8s_cluster:vars]\n{UPDATE}=15s\n", f"\n{UPDATE}=", "\nother=1"),
        (f"[a]\ncp1 {UPDATE}=12s\nw1 {UPDATE}=15s\n", f"\nw1 {UPDATE}=", f"\nw2 {UPDATE}=30s"),
    ],
)
def test_in_an_ini_file_a_line_below_the_comment_neither_takes_nor_hides_the_original(section, line, added):
    inventory({"hosts.ini": HOSTS + section})
    tune(*SLOWER)
    replace_in("hosts.ini", line, added + line)
    tune("--remove")
    assert text("hosts.ini") == HOSTS + section.replace(line, added + line)


@pytest.mark.parametrize(
    "content",
    [
        f"# Before tuning: {UPDATE}: 15\n{UPDATE}: 20s\n",
        f"# Before tuning: {VARIABLE}: soon\n{VARIABLE}: 4m\n"
        f"{KUBELET}:\n  nodeStatusReportFrequency: '{{{{ {VARIABLE} | default(0) }}}}'\n",
    ],
)
def test_a_value_that_would_stop_the_kubelets_does_not_come_back(content):
    inventory(content)
    assert places(tune("--remove"), "cannot-edit") == {(CLUSTER_VARS, 2)}
    assert text() == content


def test_a_bad_value_that_nothing_reads_comes_back():
    inventory(f"{VARIABLE}: soon\n")
    tune(*KUBELET_ONLY, "--status-report-frequency", "4m")
    assert "was here before the tuning. Nothing passes it on to the kubelet now." in notes(tune("--remove"))
    assert text() == f"{VARIABLE}: soon\n"


@pytest.mark.parametrize(("value", "named"), [("20s", {(CLUSTER_VARS, 1)}), ("10s", set())])
def test_an_update_frequency_without_our_comment_is_named_since_it_stays_in_effect(value, named):
    inventory(f"{UPDATE}: {value}\n{TUNED}")
    assert places(tune("--remove"), "own-value-kept") == named
    assert values(UPDATE) == {"cp1": value, "w1": value}
    assert not findings(tune("--remove"), "own-value-kept")


def test_an_entry_that_was_given_a_value_is_named_since_it_stays_in_effect():
    inventory(TUNED.replace(f'"{{{{ {VARIABLE} }}}}"', "4m"))
    result = tune("--remove")
    assert places(result, "own-value-kept") == {(CLUSTER_VARS, 2)}
    assert "stays in effect" in notes(result)


def test_our_comment_goes_although_its_variable_was_moved_away():
    quoting = f"text: |\n  {COMMENT}"
    inventory({CLUSTER_VARS: quoting + TUNED.replace(f"{VARIABLE}: 5m\n", ""), "group_vars/all.yml": f"{VARIABLE}: 5m"})
    assert ("group_vars/all.yml", 1) in places(tune("--remove"), "own-value-kept")
    assert text() == quoting


@pytest.mark.parametrize(("content", "is_guess"), [(TUNED, False), (TUNED.replace(COMMENT, ""), True)])
def test_it_says_so_where_only_its_spelling_shows_an_entry_to_be_ours(content, is_guess):
    inventory(content)
    assert ("If you wrote it yourself" in notes(tune("--remove"))) == is_guess
