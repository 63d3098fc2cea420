"""Each thing is said once, over releases and inventories, and its places can still be found."""

import json
import os
import re
import shutil

import pytest

from migrator.bot.checklist import with_ticks_of
from migrator.catalog.rollout import Instruction
from migrator.cli import COMMANDS
from migrator.reports.folding import fold_instructions
from tests.support import FIXTURES, HOSTS, commit_all, findings, git, report, run, write

MAIN = "group_vars/k8s_cluster/k8s-cluster.yml"
TOO_OLD, DASHBOARD = "kube_version: 1.30.4\n", "dashboard_enabled: true\n"
GONE = "no longer installs or upgrades the Kubernetes Dashboard"


def flat(text):
    return " ".join(text.split())


def fleet(**variables):
    for name, text in variables.items():
        write(f"inventory/{name}", {"hosts.ini": HOSTS, MAIN: text})


def table(text):
    _, *rows = text[text.index("Inventory  ") :].splitlines()
    return {row.split()[0]: re.split(" {2,}", row)[1:] for row in rows}


def test_a_long_upgrade_is_short_and_verbose_gives_the_rest():
    shutil.copytree(FIXTURES / "legacy", "prod")
    command = "upgrade", "prod", "--from", "2.24"
    brief, verbose, found = run(*command).stderr, run(*command, "--verbose").stderr, report(*command)["findings"]
    lines = brief.splitlines()
    assert len(lines) < 95 and max(map(len, lines)) < 200
    assert lines[2].startswith("Route") and brief.index("Action required") < brief.index("Warnings")
    for item in found:
        assert bool(re.search(rf"[ \[]{item['rule']}]", brief)) == (item["level"] != "info"), item["rule"]
        advice = item["action"].partition(" To set it, run ")[0]
        assert flat(advice) in flat(verbose) and item["source"] in verbose and (item["command"] or "") in verbose
    assert f"{sum(item['level'] == 'info' for item in found)} notes not shown" in brief
    assert "hosts.yml:1" not in brief + verbose


@pytest.mark.parametrize("format", ["diff", "markdown", "html"])
def test_one_problem_at_several_releases_is_one_entry_with_each_releases_action(format):
    fleet(prod=TOO_OLD)
    done = run("upgrade", "--from", "2.28", "--format", format)
    text = flat(done.stdout + done.stderr)
    assert text.count("but Kubespray 2.") == 1 and "2.29, 2.30, 2.31" in text
    assert re.findall(r"For (2\.\d+)", text) == ["2.29", "2.30", "2.31"]


def test_a_warnings_line_has_its_whole_first_sentence():
    fleet(prod="a_made_up_name_that_is_long_enough_to_be_cut: 1\nskip_non_kubeadm_warning: true\n")
    command = "upgrade", "--from", "2.30"
    lines = run(*command).stderr.splitlines()
    for item in (item for item in report(*command)["findings"] if item["level"] == "warning"):
        assert any(line.endswith(item["message"].partition(". ")[0].rstrip(".") + ".") for line in lines)
    assert any("k8s-cluster.yml:2  Kubespray 2.31 does not read `skip_non_kubeadm_warning`" in line for line in lines)


def test_these_variables_are_named():
    fleet(prod=f"{DASHBOARD}dashboard_image_tag: v9\nkube_network_plugin: cilium\ncilium_cpu_limit: 1\n")
    text = flat(run("upgrade", "--from", "2.27").stderr)
    assert "Set here: `dashboard_enabled`, `dashboard_image_tag`. If" in text
    assert "ignored for a while. Set here: `cilium_cpu_limit`." in text


def test_releases_with_the_same_action_share_a_line():
    fleet(prod="argocd_enabled: true\nargocd_version: v2.9.6\n")
    text = flat(run("upgrade", "--from", "2.27", "--bump").stderr)
    assert text.count("version-pin]") == text.count("give its checksum") == 1
    assert "- For 2.29, 2.30, 2.31, set it to 2.14.21" in text


def test_inventories_that_differ_in_a_version_share_an_entry_and_keep_their_own_actions():
    fleet(a="kube_version: 1.29.4\n", b="kube_version: 1.30.4\n", c="kube_version: 1.30.5\n")
    text = flat(run("check", "--release", "2.29", code=1).stdout)
    assert text.count("`kube_version` is") == text.count("one minor version at a time") == 1
    assert "`kube_version` is 1.29.4 to 1.30.5, but Kubespray 2.29 needs" in text
    assert re.search(r"- In inventory/a: For 2.29, set it to \S+ once .* - In inventory/b, inventory/c: For 2.29", text)
    assert flat(run("check", "--release", "2.29", "-v", code=1).stdout).count("`kube_version` is") == 3


def test_a_command_that_names_its_inventory_does_not_repeat_the_finding():
    fleet(**dict.fromkeys("ab", "kube_network_plugin: cilium\ncilium_agent_custom_args: [a]\n"))
    text = flat(run("check", "--release", "2.28", code=1).stdout)
    assert text.count("does not read `cilium_agent_custom_args`") == 1
    assert all(f"`kubespray-migrator upgrade inventory/{name} --from" in text for name in "ab")


def test_the_rise_of_kubernetes_is_left_to_the_route():
    fleet(prod="kube_version: 1.32.5\n")
    text = run("upgrade", "--from", "2.28", "--bump").stderr
    assert "\nEdits\n  Raise `kube_version`, as the route shows.\n\n" in text


def test_what_is_not_checked_stays_visible():
    write(".", {"hosts.ini": HOSTS, "host_vars/w1.yml": "$ANSIBLE_VAULT;1.1;AES256\n3030\n"})
    assert "Not checked\n  host_vars/w1.yml: encrypted" in run("upgrade", "--from", "2.29").stderr


@pytest.mark.parametrize("command", [["upgrade", "--from", "2.30"], ["check", "--release", "2.31"]])
def test_a_finding_is_printed_once_with_its_inventories_and_a_table_ends_the_run(command):
    fleet(**dict.fromkeys("abcd", DASHBOARD), e=f"# ours\n{DASHBOARD}", f="kube_version: 1.34.3\n", g="broken: [\n")
    done = run(*command, code=3)
    text = done.stderr if command[0] == "upgrade" else done.stdout
    assert flat(text).count(GONE) == 1
    assert re.search(rf" {MAIN}:1 [^/]* in inventory/{{a, b, c, d}} inventory/e/{MAIN}:2 ", flat(text))
    rows, behind = table(text), "1" if command[0] == "upgrade" else "0"
    assert rows["inventory/f"] == [command[2], "1.34.3", behind, "0"]
    assert [row[-1] for row in rows.values()] == [*"111110", "failed"]
    assert text.count("Route") == text.count("Nothing to edit") == (command[0] == "upgrade")
    assert len(json.loads(run(*command, "--format", "json", code=3).stdout)["inventories"]) == 6


def test_markdown_gives_a_finding_once_with_its_inventories_and_ends_in_the_table():
    fleet(a=DASHBOARD, b=f"# ours\n{DASHBOARD}", c="", d="broken: [\n")
    text = run("upgrade", "--from", "2.30", "--format", "markdown", code=3).stdout
    assert text.count(GONE) == 1 and text.count("### Route") == 3
    assert f"  - `inventory/b/{MAIN}:2`: On `cp1`, `w1`.\n" in text
    rows = [line.strip("| ").split(" | ") for line in text.splitlines()[-4:]]
    assert [row[-1] for row in rows] == ["1", "1", "0", "failed"] and rows[0][:2] == ["`inventory/a`", "2.30"]


def test_inventories_that_are_planned_together_have_their_own_rows_and_places():
    fleet(a=DASHBOARD, b="kube_version: 1.34.3\n")
    write(".", {"common.yml": "ntp_enabled: true\n"})
    for name in "ab":
        os.symlink("../../../common.yml", f"inventory/{name}/group_vars/all.yml")
    text = run("upgrade", "--from", "2.30").stderr
    assert f"inventory/a/{MAIN}:1  [2.31, dashboard-removed]  on cp1, w1\n" in text
    assert [row[-1] for row in table(text).values()] == ["1", "0"]


def test_inventories_of_different_repositories_are_told_apart():
    for name in ("east", "west"):
        write(name, {"prod/hosts.ini": HOSTS})
        commit_all(name)
    assert list(table(run("check", "east", "west", "--release", "2.31").stdout)) == ["east/prod", "west/prod"]


def test_a_tuning_of_many_gives_rows_rollout_and_commits_once():
    fleet(a="", b="")
    commit_all()
    text = run("tune", "--release", "2.31", "--commit").stderr
    assert text.count("unset (10s) -> 5m") == 2  # the control plane's rows, and the workers'
    assert text.count("Restart one kubelet") == text.count("Committed to") == 1
    assert all(f"/inventory/{name}/hosts.ini cluster.yml" in text for name in "ab")
    assert all(commit[:10] in text for commit in git("rev-list", "-2", "HEAD").split())


def test_an_instruction_that_only_some_need_keeps_its_turn():
    roll, mend, verify = (Instruction(text, ("same",)) for text in ("roll", "mend", "verify"))
    folded = fold_instructions([[roll, verify], [roll._replace(commands=("other",)), mend, verify]])
    assert folded == [Instruction("roll", ("same", "other")), mend, verify]


@pytest.mark.parametrize(
    ("files", "place"),
    [
        ({}, ("hosts.ini", 1)),
        ({"group_vars/all/all.yml": "a: 1\n", MAIN: "cluster_name: x\n", "group_vars/etcd.yml": "b: 1\n"}, (MAIN, 1)),
        (
            {MAIN: "cluster_name: x\n", "group_vars/all.yml": "# nri_enabled_too: 1\r\na: 1\r\n# nri_enabled: no\r\n"},
            ("group_vars/all.yml", 3),
        ),
    ],
)
def test_a_changed_default_is_placed_where_one_would_set_it_but_only_for_programs(files, place):
    write(".", {"hosts.ini": HOSTS, **files})
    command = "upgrade", "--from", "2.27", "--to", "2.28"
    [item] = findings(report(*command), "nri-default")
    assert (item["file"], item["line"]) == place
    assert "\n  [2.28, nri-default]  on cp1, w1\n" in run(*command, "--verbose").stderr
    assert "- **2.28** The Node Resource Interface" in run(*command, "--format", "markdown").stdout


def test_a_tick_outlives_the_loss_of_its_place():
    old = "- [x] **2.28** `hosts.ini:1`: Do this. (rule)\n- [ ] **2.28** `hosts.ini:1`: Do that. (rule)"
    new = "- [ ] **2.28** Do this. (rule)\n- [ ] **2.28** Do that. (rule)\n- [ ] **2.28** `a.yml:1`: Do this. (rule)"
    assert with_ticks_of(old, new) == new.replace("[ ]", "[x]", 1)


def test_a_tick_outlives_another_choice_of_version_but_not_another_pin():
    item = "**2.28** `a.yml:1`: `kube_version` is {}. For 2.28, set it to {}. On `w1`. ([version-pin](https://x))"
    old = "- [x] " + item.format("1.20.0", "one of 1.30.0 to 1.30.13")
    assert with_ticks_of(old, "- [ ] " + item.format("1.20.0", "1.30.14")).startswith("- [x]")
    assert with_ticks_of(old, "- [ ] " + item.format("1.21.0", "1.30.14")).startswith("- [ ]")


def test_every_command_takes_verbose():
    assert all("--verbose" in run(command, "--help").stdout for command in COMMANDS)
    assert run("--verbose", "rules").stdout == run("rules", "-v").stdout != run("rules").stdout


IMAGE = "FROM quay.io/kubespray/kubespray:{}\n"


@pytest.mark.parametrize("format", ["diff", "markdown", "html"])
def test_reports_show_the_tags_and_the_pins_that_move(format):
    write(
        ".", {"Dockerfile": IMAGE.format("v2.27.0"), "prod/hosts.ini": HOSTS, f"prod/{MAIN}": "kube_version: v1.31.4\n"}
    )
    commit_all()
    done = run("upgrade", "prod", "--to", "2.29", "--bump", "--format", format)
    text = flat(re.sub("</?code>|`", "", done.stderr if format == "diff" else done.stdout))
    assert re.search(r"2\.28\b.{1,25}v2\.28\.1.{1,200}?1\.32\.8", text)
    assert (
        "Dockerfile (image) v2.27.0 -> v2.29.1" if format == "diff" else "Dockerfile from v2.28.1 to v2.29.1"
    ) in text


def test_each_commit_names_its_own_pin_and_separate_series_stay_apart():
    for name in ("east", "west"):
        write(name, {"Dockerfile": IMAGE.format("v2.29.0"), "prod/hosts.ini": f"# {name}\n{HOSTS}"})
        commit_all(name)
    text = run("upgrade", "east/prod", "west/prod", "--bump", "--commit").stderr
    assert text.count("Committed to") == text.count("check out its commit") == 1
    for name in ("east", "west"):
        first = git("rev-parse", "HEAD~1", cwd=name)[:10]
        assert f"  {name}/prod:\n    {first} Upgrade to Kubespray 2.30" in text
    message = git("log", "-1", "--format=%B", cwd="east")
    assert "`Dockerfile` from `v2.30.0` to `v2.31.0`" in message and "2.29" not in message
