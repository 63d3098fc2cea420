"""What --cronjobs writes, and what is said when the rate limit jumps or a higher value stays."""

import re

import pytest

from tests.support import HOSTS, findings, read, report, run, write
from tests.support.inventories import CLUSTER_VARS, CONTROLLER, MIXED_HOSTS, encrypted, inventory, mappings, tune

JUMP, KEPT = "rate-limit-jump", "higher-value-kept"
QPS, CONFIG = "kube_controller_api_qps", ".kubespray-migrator.yml"
FLAGS = ("concurrent-cron-job-syncs", "concurrent-job-syncs", "kube-api-qps", "kube-api-burst")
WIRED = f'{CONTROLLER}:\n  kube-api-qps: "{{{{ {QPS} }}}}"\n'
COMMAND = ("tune", "-i", "hosts.ini", "--release", "2.31")
VAULT = ("--vault-password-file", "password")


def sizes(host="cp1"):
    received = mappings(CONTROLLER)[host]
    return tuple(received[flag] for flag in FLAGS)


def line_of(finding):
    return read(".")[finding["file"]].splitlines()[finding["line"] - 1].strip()


def options_in(text):
    [options] = re.findall(r"`(--[^`\n]*)`", text)
    return options.split()


@pytest.mark.parametrize(
    ("count", "expected"), [(1, (5, 5, 20, 30)), (251, (6, 6, 26, 39)), (5000, (100, 100, 500, 750))]
)
def test_job_workers_rise_with_cronjob_workers(count, expected):
    inventory()
    tune()
    tune("--cronjobs", count)
    assert sizes() == expected


def test_an_explicit_number_of_job_workers_wins_without_a_note():
    inventory()
    for _ in range(2):
        assert not findings(tune("--cronjobs", 500, "--concurrent", "job=40"), KEPT)
    assert sizes() == (10, 40, 50, 75)


@pytest.mark.parametrize(
    ("variables", "options", "rise"),
    [
        ("", "--api-qps 100", None),
        ("", "--api-qps 101", "from 20 to 101"),
        ("", "--cronjobs 5000", "from 20 to 500"),
        ("", "--profile large", None),
        (f"{QPS}: 100\n{WIRED}", "--cronjobs 5000", None),
        (f"{QPS}: '10'\n{WIRED}", "--api-qps 51", "from 10 to 51"),
        (f"{QPS}: 500\n", "", "from 20 to 500"),
        (WIRED.replace(" }}", " | default(200) }}"), "--api-qps 900", None),
        (f"{CONTROLLER}: {{kube_api_qps: 30}}\n", "--api-qps 900", None),
        (f"{QPS}: \"{{{{ lookup('env', 'Q') }}}}\"\n{WIRED}", "--api-qps 900", "cannot be read"),
        (
            f"{QPS}: 30\n{CONTROLLER}: \"{{{{ lookup('vars', 'x') | combine({{'kube-api-qps': {QPS}}}) }}}}\"\n",
            "--api-qps 900",
            "from 30 to 900",
        ),
    ],
)
def test_a_rise_of_more_than_fivefold_gets_one_warning(variables, options, rise):
    inventory(variables)
    found = findings(tune(*options.split()), JUMP)
    assert len(found) == bool(rise)
    for warning in found:
        assert (warning["level"], warning["variables"], warning["hosts"]) == ("warning", [QPS], ["cp1"])
        assert rise in warning["message"]
        assert line_of(warning).startswith(f"{QPS}: ")
    assert not findings(tune(*options.split()), JUMP)


def test_only_the_hosts_whose_limit_jumps_are_named():
    inventory({CLUSTER_VARS: f"{QPS}: 200\n{WIRED}", "host_vars/both.yml": f"{QPS}: 30\n"}, MIXED_HOSTS)
    [warning] = findings(tune("--cronjobs", 3000), JUMP)
    assert (warning["hosts"], warning["file"]) == (["both"], "host_vars/both.yml")


def test_the_advised_stages_get_no_warning():
    inventory()
    [warning] = findings(report(*COMMAND, "--cronjobs", 5000), JUMP)
    assert not findings(tune("--cronjobs", 5000, *options_in(warning["action"])), JUMP)
    assert sizes()[2] == 100
    assert not findings(tune("--cronjobs", 5000), JUMP)


@pytest.mark.parametrize("rule", [KEPT, JUMP])
@pytest.mark.parametrize("name", [QPS, "vault_limit"])
def test_a_secret_limit_is_not_printed(rule, name):
    own = "" if name == QPS else f'{QPS}: "{{{{ {name} }}}}"\n'
    files = {CLUSTER_VARS: own + (WIRED if rule == KEPT else ""), "password": "example"}
    inventory({**files, "host_vars/cp1.yml": encrypted(f"{name}: 7331\n")})
    done = run(*COMMAND, *VAULT, "--cronjobs", 500)
    assert f"[{rule}]" in done.stderr
    assert "7331" not in done.stdout + done.stderr


@pytest.mark.parametrize("repeated", [(), ("--cronjobs", 500)])
def test_a_smaller_number_says_what_stays_and_the_options_lower_it(repeated):
    inventory()
    tune("--cronjobs", 3000)
    done = run(*COMMAND, "--cronjobs", 500, "--check")
    lines = read(".")[CLUSTER_VARS].splitlines()
    named = [lines[int(line) - 1] for line in re.findall(rf"{CLUSTER_VARS}:(\d+)  \[{KEPT}\]", done.stderr)]
    assert [line.partition(": ")[2] for line in named] == ["60", "60", "300", "450"]
    assert "`kube-api-qps` stays at 300 instead of 50" in " ".join(done.stderr.split())

    tune(*repeated, *options_in(done.stderr))
    assert sizes() == (10, 10, 50, 75)
    assert not findings(tune("--cronjobs", 500), KEPT)


def test_only_what_stays_is_named_while_the_rest_rises():
    inventory({"host_vars/both.yml": "kube_controller_api_burst: 900\n"}, MIXED_HOSTS)
    [note] = findings(tune("--cronjobs", 500), KEPT)
    assert (note["level"], note["hosts"], line_of(note)) == ("info", ["both"], "kube_controller_api_burst: 900")
    tune(*options_in(note["action"]))
    assert sizes("both") == sizes("cp1") == (10, 10, 50, 75)


@pytest.mark.parametrize("later", ["--cronjobs 500 --profile large", "--cronjobs 3000", "--profile large", ""])
def test_no_note_where_nothing_is_higher_than_asked(later):
    inventory()
    assert not findings(tune("--cronjobs", 500, "--profile", "large"), KEPT)
    assert not findings(tune(*later.split()), KEPT)


def test_the_advice_does_not_go_below_a_profile_that_is_asked_for_too():
    inventory()
    tune("--cronjobs", 3000)
    note, *_ = findings(tune("--cronjobs", 500, "--profile", "large"), KEPT)
    tune(*options_in(note["action"]))
    assert sizes() == (10, 10, 100, 200)


@pytest.mark.parametrize("configured", ["cronjobs: 3000", "profile: large", "api_qps: 400"])
def test_a_configuration_that_asks_for_more_is_named(configured):
    inventory({CONFIG: f"version: 1\ntuning: {{{configured}}}\n"})
    assert not findings(tune(), KEPT)
    note, *_ = findings(tune("--cronjobs", 500), KEPT)
    assert "configuration" in note["action"]
    tune("--cronjobs", 500, *options_in(note["action"]))
    assert sizes() == (10, 10, 50, 75)


def test_a_number_that_was_lowered_in_the_configuration():
    inventory()
    tune("--cronjobs", 3000)
    write(".", {CONFIG: "version: 1\ntuning: {cronjobs: 500}\n"})
    note, *_ = findings(tune(), KEPT)
    assert "configuration" not in note["action"]
    tune(*options_in(note["action"]))
    assert not findings(tune(), KEPT)
    assert sizes() == (10, 10, 50, 75)


def test_no_option_is_advised_for_an_entry_of_the_users():
    inventory(f"{CONTROLLER}:\n  v: 2\n  kube_api_qps: 400\n")
    [note] = findings(tune("--cronjobs", 500), KEPT)
    assert line_of(note) == "kube_api_qps: 400"
    assert "set `kube-api-qps` to 50" in note["action"]
    assert "--" not in note["action"]


def test_a_value_that_only_the_play_knows_is_not_compared():
    inventory(f"{QPS}: \"{{{{ lookup('env', 'Q') }}}}\"\n{WIRED}")
    result = tune("--cronjobs", 5000)
    assert not findings(result, KEPT) + findings(result, JUMP)


def test_the_working_says_where_an_explicit_value_replaces_it():
    write("prod", {"hosts.ini": HOSTS})
    sized = ("tune", "prod", "--release", "2.31", "--cronjobs", "3000")
    assert "replaces that figure for kube-api-qps." in report(*sized, "--api-qps", "100")["steps"][0]["reasons"][-1]
    assert "explicit" not in str(report(*sized)["steps"][0]["reasons"])
