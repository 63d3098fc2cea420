import json
import shutil

import pytest

from tests.support import FIXTURES, HOSTS, commit_all, git, read, report, run, write
from tests.support.inventories import CONTROLLER, KUBELET, mappings

CONFIG = ".kubespray-migrator.yml"
# Format version 1, with every key. Later releases must still read this text.
VERSION_1 = """\
version: 1
tuning:
  status_report_frequency: 4m
  concurrent: {cron-job: 10, gc: 25}
exclude: [old/*]
acknowledged:
  - {rule: near-miss, variable: kubelet_max_pod, file: "site/*", reason: Ours.}
inventories:
  - path: site
    sources: [base/hosts.ini, site/hosts.ini]
    extra_vars: [extra.yml]
    release: 2.30
    tuning:
      status_update_frequency: 10s
      concurrent: {gc: 30}
      api_qps: 150
      api_burst: 250
      cronjobs: 100
      profile: default
      kube_version: 1.33.5
    acknowledged:
      - {rule: version-pin, reason: Our fork has the checksum.}
"""


def test_version_1_is_read_whole_and_flags_override_it():
    write(
        ".",
        {CONFIG: VERSION_1, "base/hosts.ini": HOSTS, "site/hosts.ini": "", "extra.yml": "", "old/x/hosts.ini": HOSTS},
    )
    output = run("tune", "--api-qps", "200", "--write", "--format", "json").stdout
    [entry] = json.loads(output)["inventories"]
    assert (entry["path"], entry["from"], entry["release_source"]) == ("site", "2.30", CONFIG)
    sources = ["base/hosts.ini", "site/hosts.ini"]
    assert mappings(KUBELET, source=sources)["w1"] == {"nodeStatusReportFrequency": "4m"}
    assert mappings(CONTROLLER, source=sources)["cp1"] == {
        "concurrent-cron-job-syncs": 10,
        "concurrent-job-syncs": 5,
        "concurrent-gc-syncs": 30,
        "kube-api-qps": 200,
        "kube-api-burst": 250,
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version: 2\n", ":1: must say `version: 1`"),
        ("version: 1\ninventorys: []\n", ":2: unknown key `inventorys`: did you mean `inventories`?"),
        ("version: 1\ninventories:\n  - path: .\n    release: 2.3\n", ":4: unknown Kubespray release"),
        ("version: 1\ntuning:\n  api_qps: many\n", ":3: `api_qps` must be a whole number"),
        ("version: 1\ntuning:\n  status_report_frequency: 300\n", "duration"),
        ("version: 1\nacknowledged:\n  - rule: near-miss\n", ":3: `reason` is missing"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, words):
    write(".", {CONFIG: text, "hosts.ini": HOSTS})
    assert words in run("tune", code=2).stderr


def test_the_release_moves_with_each_commit_and_ends_at_the_target():
    write("prod", {"hosts.ini": HOSTS, "group_vars/all.yml": "kubelet_custom_flags: --v=2\nkrew_enabled: false\n"})
    write(".", {CONFIG: "version: 1\ninventories:\n  - path: prod\n    release: 2.25  # since May\n"})
    commit_all()
    run("upgrade", "--commit")
    commits = git("rev-list", "--reverse", "HEAD").split()[1:]
    assert [git("show", f"{commit}:{CONFIG}").splitlines()[-1] for commit in commits] == [
        f'    release: "{release}"  # since May' for release in ("2.27", "2.28", "2.31")
    ]
    run("upgrade", "--from", "2.25", "--to", "2.30", "--commit")
    assert git("rev-parse", "HEAD").strip() == commits[-1]


def test_two_inventories_move_their_releases_in_one_diff():
    for name in "ab":
        shutil.copytree(FIXTURES / "legacy", name)
    write(".", {CONFIG: "version: 1\ninventories:\n  - {path: a, release: v2.24.1}\n  - {path: b, release: '2.26'}\n"})
    commit_all()
    git("apply", input=run("upgrade").stdout.encode())
    assert read(".")[CONFIG].count("2.31") == 2
    assert report("upgrade")["changes"] == []


def test_the_note_goes_under_unreleased_in_the_changelog():
    write(".", {"prod/hosts.ini": HOSTS, "CHANGES.md": "# Changes\n\n## 1.0\n\n- First.\n"})
    run("tune", "--write", "--changelog", "CHANGES.md")
    run("tune", "--write", "--changelog", "CHANGES.md")
    head, note, tail = read(".")["CHANGES.md"].split("\n\n", 3)[1:]
    assert (head, tail) == ("## Unreleased", "## 1.0\n\n- First.\n")
    assert note.startswith("- `prod`: action required: ")


def test_running_only_some_rules_leaves_the_release_as_it_is():
    config = "version: 1\ninventories:\n  - {path: ., release: 2.26}\n"
    write(".", {CONFIG: config, "hosts.ini": HOSTS, "group_vars/all.yml": "kubelet_custom_flags: --v=2\n"})
    assert report("upgrade", "--only", "kubelet-custom-flags-list", "--write")["changes"]
    assert read(".")[CONFIG] == config
