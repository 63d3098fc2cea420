"""--bump with tags that are written in files."""

import os

import pytest

from migrator.catalog import history
from tests.pins.repositories import COMMITS, IMAGE, URL, at, bump, inventory, moves, not_moved, repository, requirements
from tests.support import git, read, run, write

CONFIG = ".kubespray-migrator.yml"


def test_each_release_is_a_commit_with_its_newest_tag():
    repository(inventory(version="v1.29.5"), requirements("v2.25.0"))
    bump("--commit", "--keep-kubernetes", to="2.27")
    assert [at(f"HEAD~{back}", "requirements.yml") for back in (2, 1, 0)] == [
        requirements(tag)["requirements.yml"] for tag in ("v2.25.0", "v2.26.1", "v2.27.1")
    ]
    assert git("status", "--porcelain") == ""
    assert moves(bump("--commit", to="2.27")[0]) == []


def test_without_bump_no_pin_moves():
    repository(inventory(), requirements(), {"Dockerfile": f"FROM {IMAGE}:v2.27.0\n"})
    run("upgrade", "--to", "2.29", "--write")
    assert git("diff", "--name-only").split() == ["inv/group_vars/k8s_cluster.yml"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2.27.0", "2.29.1"),
        ("'==2.27.1'", "'==2.29.1'"),
        ("release-2.27", "v2.29.1"),
        (COMMITS["v2.27.0"], COMMITS["v2.29.1"]),
    ],
)
def test_a_pin_keeps_its_spelling(old, new):
    repository(inventory(), requirements(old))
    bump("--from", "2.27", "--write")
    assert read(".")["requirements.yml"] == requirements(new)["requirements.yml"]


def test_every_pin_moves_and_nothing_else():
    def files(tag, numbers, branch):
        script = f"#!/bin/sh\r\nV={numbers}\r\nB={branch}\r\ngit clone -b v$V {URL}\r\ngit clone -b release-$B {URL}"
        make = f"# was v2.27.0\nCOMPOSE = v2.27.0\nup:\n\tdocker run {IMAGE}:{tag} || podman run {IMAGE}:{tag}\n"
        return {"get.sh": script, "Makefile": make}

    write(".", files("v2.27.0", "2.27.0", "2.27"))
    os.chmod("get.sh", 0o755)
    repository(inventory())
    (entry,) = bump("--from", "2.27", "--commit")
    assert files("v2.29.1", "2.29.1", "2.29").items() <= read(".").items()
    assert git("ls-tree", "HEAD", "get.sh").startswith("100755")
    assert moves(entry)[0] == [
        ("image", "Makefile", "v2.27.0", "v2.28.1"),
        ("clone", "get.sh", "v2.27.0", "v2.28.1"),
        ("clone", "get.sh", "release-2.27", "release-2.28"),
    ]
    assert not_moved(entry) == []


def test_the_tag_that_is_asked_for_is_the_last():
    repository(inventory(), requirements())
    assert [step[0][3] for step in moves(bump(to="2.29.0")[0])] == ["v2.28.1", "v2.29.0"]


def test_the_diff_and_the_patches_carry_the_pins(tmp_path_factory):
    repository(inventory(), requirements())
    start, patches = git("rev-parse", "HEAD").strip(), tmp_path_factory.mktemp("patches")
    diff = run("upgrade", "--bump", "--to", "2.29").stdout
    bump("--patch-dir", patches)
    bump("--commit")
    committed = read(".")
    git("reset", "--hard", start)
    git("am", *sorted(patches.iterdir()))
    assert read(".") == committed
    git("reset", "--hard", start)
    git("apply", input=diff.encode())
    assert read(".") == committed


def test_the_recorded_release_moves_with_the_pin():
    repository(inventory(), requirements(), {CONFIG: "version: 1\ninventories:\n- {path: inv, release: '2.27'}\n"})
    bump("--commit", to="2.30")
    assert ["'2.29'" in at(revision, CONFIG) for revision in ("HEAD~2", "HEAD~1", "HEAD")] == [False, True, False]


def test_a_configured_pin_moves_even_in_a_document_or_a_fork():
    config = "version: 1\npins:\n- {file: deploy, pattern: 'TAG=(\\S+)'}\n- {file: README.md, pattern: '-b (\\S+)'}\n"
    readme = "git clone -b {} https://example.org/mirror/kubespray.git\n"
    script = '# TAG=v2.20.0\r\nTAG="{}"\r\n'
    repository(inventory(), {CONFIG: config, "deploy": script.format("v2.27.0"), "README.md": readme.format("v2.27.1")})
    (entry,) = bump("--from", "2.27", "--write")
    assert (read(".")["deploy"], read(".")["README.md"]) == (script.format("v2.29.1"), readme.format("v2.29.1"))
    assert not_moved(entry) == []


def test_a_configured_pin_that_matches_nothing_is_said():
    config = "version: 1\npins:\n- {file: deploy.sh, pattern: 'TAG=(\\S+)'}\n"
    repository(inventory(), requirements(), {CONFIG: config, "deploy.sh": "VERSION=v2.27.0\n"})
    (finding,) = not_moved(bump(to="2.28")[0])
    assert (finding["file"], finding["line"], finding["level"]) == (CONFIG, 3, "action-required")
    assert "matches nothing in `deploy.sh`" in finding["message"]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("{file: inv/hosts.ini, pattern: '('}", "no regular expression"),
        ("{file: inv/hosts.ini, pattern: 'TAG=.*'}", "exactly one group"),
        ("{file: gone.sh, pattern: '(.*)'}", "does not exist"),
    ],
)
def test_a_mistake_in_a_configured_pin_has_its_line(entry, cause):
    repository(inventory(), {CONFIG: f"version: 1\npins:\n- {entry}\n"})
    result = run("upgrade", "--bump", "--from", "2.27", code=None)
    assert result.code and f"{CONFIG}:3" in result.stderr and cause in result.stderr


CHECKOUT = {"roles/kubernetes/node/tasks/main.yml": "", "galaxy.yml": "version: 2.27.0\n"}


@pytest.mark.parametrize(
    ("files", "file", "words"),
    [
        (requirements(url="https://example.org/us/kubespray.git"), "requirements.yml", "a fork"),
        (requirements("ours", "https://example.org/us/kubespray.git"), "requirements.yml", "a fork"),
        (requirements("master"), "requirements.yml", "names no release"),
        ({"Dockerfile": f"FROM {IMAGE}:v2.27.0@sha256:{'0' * 64}\n"}, "Dockerfile", "imagetools inspect"),
        ({".gitignore": "*.sh\n", "run.sh": f"docker run {IMAGE}:v2.27.0\n"}, "run.sh", "git ignores"),
        (
            {f"vendor/kubespray/{name}": text for name, text in CHECKOUT.items()},
            "vendor/kubespray/galaxy.yml",
            "git clone",
        ),
        (CHECKOUT | {"Dockerfile": f"FROM {IMAGE}:v2.27.0\n"}, "galaxy.yml", "git merge"),
        ({}, None, "git checkout"),
    ],
    ids=["fork", "fork's branch", "branch", "digest", "ignored", "vendored", "enclosing", "none"],
)
def test_what_cannot_be_moved_is_an_action_at_each_release(files, file, words):
    repository(inventory(), files)
    (entry,) = bump("inv", "--from", "2.27", "--commit")
    assert files.items() <= read(".").items()
    assert len(git("log", "--oneline").splitlines()) == 3
    for finding, tag in zip(not_moved(entry), ("v2.28.1", "v2.29.1"), strict=True):
        assert finding["level"] == "action-required" and file in (None, finding["file"])
        assert tag in finding["action"] and words in finding["message"]


def test_a_readme_and_an_older_script_are_said_once_and_stay():
    others = {"README.md": f"Run:\n\n    docker pull {IMAGE}:v2.27.0\n", "old.sh": f"git clone -b v2.20.0 {URL}\n"}
    past = {"docs/2023.md": f"We ran {IMAGE}:v2.22.0, and never {IMAGE}:latest.\n"}
    repository(inventory(), requirements(), others, past)
    found = not_moved(bump("--write")[0])
    assert [(item["file"], item["line"], item["level"]) for item in found] == [
        ("README.md", 3, "warning"),
        ("old.sh", 1, "warning"),
    ]
    assert others.items() <= read(".").items()


def test_a_pin_never_falls_and_no_release_is_skipped_in_silence():
    repository(inventory(), requirements("v2.29.0"))
    (entry,) = bump("--from", "2.27")
    assert moves(entry) == [[], [("requirements", "requirements.yml", "v2.29.0", "v2.29.1")]]
    assert [(item["release"], item["level"]) for item in not_moved(entry)] == [("2.28", "action-required")]


def test_a_tag_that_nobody_has_seen_is_not_written():
    repository(inventory(version="1.35.4"), requirements("v2.31.0"))
    (entry,) = bump(to="2.32")
    assert moves(entry) == [[]] and "v2.32.0" in not_moved(entry)[0]["action"]
    assert moves(bump(to="2.32.0")[0]) == [[("requirements", "requirements.yml", "v2.31.0", "v2.32.0")]]


def test_a_pin_that_stays_can_be_acknowledged():
    config = "version: 1\nacknowledged:\n- {rule: pin-not-moved, reason: The runner has its own clone.}\n"
    repository(inventory(), {CONFIG: config})
    (entry,) = bump("--from", "2.27")
    assert not_moved(entry) == [] and len(entry["acknowledged"]) == 2


@pytest.mark.parametrize(
    ("option", "is_passed"),
    [
        ("-e kube_version=$(K8S)", True),
        ("--extra-vars='a=1 kube_version=1.31.4'", True),
        ("""-e '{"kube_version": "1.31.4"}'""", True),
        ("-e old_kube_version=1.30.4", False),
        ("-e a=1  # -e kube_version=1.31.4", False),
    ],
)
def test_a_kube_version_on_the_command_line_is_said(option, is_passed):
    repository(inventory(), {"Makefile": f"up:\n\tdocker run {IMAGE}:v2.27.0 ansible-playbook \\\n\t\t{option}\n"})
    found = not_moved(bump("--from", "2.27", to="2.28")[0])
    assert [(item["file"], item["line"], item["variables"]) for item in found] == [
        ("Makefile", 3, ["kube_version"])
    ] * is_passed


@pytest.mark.parametrize(
    "script",
    [
        f"git clone {URL}\ncd kubespray\ngit checkout origin/release-2.27\n",
        f"B=release-2.27\ngit clone -b $B {URL}\ngit -C kubespray reset --hard origin/$B\n",
        f"git clone -b release-2.27 {URL}\ngit -C kubespray pull\n",
        f"wget {URL.removesuffix('.git')}/archive/refs/heads/release-2.27.zip\n",
    ],
)
def test_a_branch_stays_one_where_a_tag_would_fail(script):
    repository(inventory(), {"get.sh": script})
    bump("--write", to="2.28")
    assert read(".")["get.sh"] == script.replace("2.27", "2.28")


def test_a_tag_that_is_set_elsewhere_is_pointed_at():
    repository(inventory(), {"run.sh": f"true\ndocker run {IMAGE}:$(curl -u me:hunter2 $URL)\n"})
    alone = not_moved(bump("--from", "2.27")[0])
    assert [(item["level"], item["file"], item["line"]) for item in alone] == [("action-required", "run.sh", 2)] * 2
    assert "hunter2" not in str(alone)
    repository(requirements())
    assert [(item["level"], item["file"]) for item in not_moved(bump()[0])] == [("warning", "run.sh")]


@pytest.mark.parametrize(("old", "new"), [("  - ", "\t- "), (":\n", ":\xa0\n"), ("collections", "```\ncollections")])
def test_a_tag_that_a_fault_in_the_yaml_hides_is_pointed_at(old, new):
    text = requirements()["requirements.yml"].replace(old, new)
    line = text[: text.index("name:")].count("\n") + 1
    repository(inventory(), {"requirements.yml": text})
    (alone,) = not_moved(bump("--from", "2.27", to="2.28")[0])
    assert (alone["level"], alone["file"], alone["line"]) == ("action-required", "requirements.yml", line)
    assert "not valid YAML" in alone["message"]
    repository({"run.sh": "KUBESPRAY_VERSION=v2.27.0\n"})
    assert [(item["level"], item["file"]) for item in not_moved(bump()[0])] == [("warning", "requirements.yml")]


def test_a_template_is_no_alarm_once_its_tag_is_known():
    hidden = f"{{% if on %}}\nrepository: {IMAGE}\ntag: v2.27.0\n{{% endif %}}\n"
    files = {"hidden.yml": hidden, "whole.yml": f"{{% if on %}}\nimage: {IMAGE}:v2.27.0\n{{% endif %}}\n"}
    files["other.yml"] = "{% if on %}\nname: kubespray\n{% endif %}\n"
    config = "version: 1\npins:\n  - {file: hidden.yml, pattern: 'tag: (\\S+)'}\n"
    repository(inventory(), files, {".kubespray-migrator.yml": config})
    assert not_moved(bump("--write", to="2.28")[0]) == []
    assert read(".")["hidden.yml"] == hidden.replace("v2.27.0", "v2.28.1")


def test_a_readme_that_names_the_present_tag_is_pointed_at():
    readme = "We began with Kubespray v2.20.0.\n\n| Kubespray | `v2.27.0` |\n| Compose | v2.27.0 |\n"
    repository(inventory(), requirements(), {"README.md": readme})
    (finding,) = not_moved(bump()[0])
    assert (finding["level"], finding["file"], finding["line"]) == ("warning", "README.md", 3)


@pytest.mark.parametrize(("to", "levels"), [("2.27", ["info"]), ("2.27.1", ["warning"]), ("2.27.0", [])])
def test_a_later_patch_of_the_same_release_is_named(to, levels):
    repository(inventory(), requirements())
    found = not_moved(bump(to=to)[0])
    assert [item["level"] for item in found] == levels
    assert all("v2.27.1" in item["action"] for item in found)


@pytest.mark.parametrize("mode", ["--check", "--write", "--commit"])
def test_a_log_gets_no_secret_of_a_script(mode):
    clone = f"git clone -b v2.27.0 {URL.replace('//', '//me:hunter2@')}"
    repository(inventory(), {"get.sh": f"sshpass -p hunter2 true\n{clone}\ndocker login -u me -p hunter2\n"})
    result = run("upgrade", "--bump", "--to", "2.28", mode, code=None)
    assert "+git clone -b v2.28.1" in result.stdout
    assert "hunter2" not in result.stdout + result.stderr + git("log")


def test_the_advice_for_an_inventory_behind_its_pin_keeps_the_pins_moving():
    repository(inventory(), requirements("v2.28.0"))
    advice = run("upgrade", "--bump", "--keep-kubernetes", "--to", "2.29", "--format", "json").stdout
    assert "--from 2.27 --to 2.29.1 --bump --keep-kubernetes`" in advice


def test_since_follows_the_tag_that_moved_past_a_forgotten_script():
    repository(inventory(), {"Dockerfile": f"FROM {IMAGE}:v2.27.0\n", "old.sh": f"docker run {IMAGE}:v2.24.0\n"})
    write(".", {"Dockerfile": f"FROM {IMAGE}:v2.28.1\n"})
    run("upgrade", "--since", "HEAD", "--write")
    assert read(".")["inv/group_vars/k8s_cluster.yml"] == "kube_version: 1.31.4\n"


def test_a_plain_clone_around_the_inventory_is_checked_out_and_not_merged(monkeypatch):
    repository(inventory(), CHECKOUT)
    tags = {**history.tags(), git("rev-parse", "HEAD").strip(): "v2.27.0"}
    monkeypatch.setattr(history, "tags", lambda: tags)
    (finding,) = not_moved(bump("inv", to="2.28")[0])
    assert finding["action"].endswith("git checkout v2.28.1`.")
