"""`diff` runs nothing, writes nothing, and shows nothing from outside the repository."""

import os
import tempfile
from pathlib import Path

import pytest

from tests.review.work_tree import CONFIG, MAIN, OTHER, PROD, changes, entry, in_every_format, link, start, unseen
from tests.support import HOSTS, commit_all, git, run, write

CANARY = "canary-4711"
LOCKED = "$ANSIBLE_VAULT;1.1;AES256\n{}\n"


@pytest.fixture
def outside(tmp_path_factory):
    files = {"vars.yml": f"note: {CANARY}\n", "group_vars/all.yml": f"note: {CANARY}\n", "hosts.ini": HOSTS + CANARY}
    return write(tmp_path_factory.mktemp("outside"), {**files, "ansible.cfg": f"[defaults]\ninventory = {CANARY}\n"})


def everything():
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in Path().rglob("*") if path.is_file()}


def test_nothing_runs_and_nothing_is_written(tmp_path_factory, monkeypatch):
    place = tmp_path_factory.mktemp("program")
    script = f"#!/bin/sh\n# --list\necho $0 >> {place}/log\ncat\n"
    program = write(place, {"run": script}) / "run"
    files = {
        ".gitattributes": "*.yml filter=own diff=own\n",
        ".gitmodules": '[submodule "kubespray"]\n\tpath = kubespray\n\turl = kubespray\n',
        "ansible.cfg": f"[defaults]\nvault_password_file = {program}\n",
        f"{PROD}/inventory.sh": script,
        OTHER: LOCKED.format(11),
    }
    start(files)
    hooks = ("post-index-change", "post-checkout", "reference-transaction")
    write(".git/hooks", dict.fromkeys(hooks, script))
    for path in (program, Path(PROD, "inventory.sh"), *(Path(".git/hooks", name) for name in hooks)):
        path.chmod(0o755)
    for name in ("filter.own.smudge", "filter.own.clean", "diff.own.textconv", "core.fsmonitor"):
        git("config", name, program)
    git("config", "core.splitIndex", "true")
    write(".", {f"{PROD}/host_vars/w1": f"late: \"{{{{ lookup('pipe', '{program}') }}}}\"\n", MAIN: "a: 1\n"})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path_factory.mktemp("scratch")))
    before = everything()
    assert "late" in in_every_format("--against", "HEAD")
    assert "No differences" in in_every_format(PROD, "--with", PROD)
    assert not (place / "log").exists()
    assert everything() == before and os.listdir(tempfile.tempdir) == []
    git("status", input=b"")
    assert (place / "log").exists()


@pytest.mark.parametrize(
    ("name", "target"),
    [
        (OTHER, "vars.yml"),
        (f"{PROD}/group_vars/all", "group_vars"),
        (f"{PROD}/host_vars", "group_vars"),
        (f"{PROD}/hosts.ini", "hosts.ini"),
        ("ansible.cfg", "ansible.cfg"),
        (CONFIG, "vars.yml"),
    ],
)
@pytest.mark.parametrize("is_older", [False, True])
def test_a_link_out_of_the_repository_is_named_and_not_read(outside, name, target, is_older):
    start()
    link(name, outside / target)
    if is_older:
        commit_all()
        git("revert", "--no-commit", "HEAD")
    found = entry()
    assert CANARY not in str(found) and str(outside) not in str(found)
    assert unseen(found) == {name: True}


def test_an_inventory_that_is_a_link_to_another_repository_is_refused(outside):
    commit_all(outside)
    start()
    link("inventory/edge", outside)
    for arguments in (["inventory/edge", "--against", "HEAD"], [PROD, "--with", "inventory/edge/"]):
        assert "--trusted" in run("diff", *arguments, code=3).stderr
    assert CANARY not in in_every_format("--against", "HEAD")


def test_settings_bring_nothing_in(outside, monkeypatch):
    monkeypatch.setenv("DEPLOY", CANARY)
    start()
    write(".", {"ansible.cfg": f"[defaults]\ninventory = {PROD}/hosts.ini,$DEPLOY,{outside}/hosts.ini\n"})
    write(".", {MAIN: "name: \"{{ lookup('env', 'DEPLOY') }}\"\n"})
    wrapper = (
        f"- hosts: all\n  tasks:\n    - include_vars: {outside}/vars.yml\n- import_playbook: kubespray/cluster.yml\n"
    )
    write(".", {"site.yml": wrapper})
    assert CANARY not in in_every_format("--against", "HEAD")
    write(".", {CONFIG: f"version: 1\ninventories:\n  - {{path: {PROD}, extra_vars: [{outside}/vars.yml]}}\n"})
    assert "--trusted" in run("diff", "--against", "HEAD", code=3).stderr


def test_what_lies_in_the_workspace_but_not_in_git_stays_private():
    start({".gitignore": "local.yml\n"})
    write(".", {"local.yml": f"note: {CANARY}\n", ".git/own.yml": f"other: {CANARY}\n", "pw": f"third: {CANARY}\n"})
    for number, target in enumerate(("local.yml", ".git/own.yml", "pw")):
        link(f"{PROD}/group_vars/all/{number}.yml", f"../../../../{target}")
    assert CANARY not in in_every_format("--against", "HEAD", "--vault-password-file", "pw")
    assert list(changes(entry("--vault-password-file", "pw"))) == ["note"]


def test_an_operator_may_trust_a_layout_that_links_outside(outside, monkeypatch):
    link(OTHER, os.path.relpath(outside / "vars.yml", os.path.dirname(OTHER)))
    start({MAIN: "shown: none\nlabels: {b: 2}\n", f"{PROD}/group_vars/all.yml": "labels: {a: 1}\n"})
    write(".", {MAIN: 'shown: "{{ note }}"\nlabels: {b: 2}\n', f"{PROD}/group_vars/all.yml": "labels: {a: 3}\n"})
    monkeypatch.setenv("ANSIBLE_HASH_BEHAVIOUR", "merge")
    assert unseen(entry()) == {OTHER: None, "ANSIBLE_HASH_BEHAVIOUR": None}
    found = entry("--trusted")
    assert (changes(found), found["unchecked"]) == ({"shown": ("none", CANARY), "labels": (1, 3)}, [])


@pytest.mark.parametrize(
    ("name", "form"),
    [
        (OTHER, LOCKED),
        (OTHER, "\0GITCRYPT\0{}"),
        (OTHER, "version https://git-lfs.github.com/spec/v1\noid sha256:{}\n"),
        (f"{PROD}/hosts.ini", "#!/bin/sh\n# --list {}\n"),
    ],
    ids=["vault", "git-crypt", "lfs", "dynamic"],
)
def test_a_change_that_cannot_be_read_is_said(name, form):
    start({name: form.format(11)})
    assert unseen(entry()) == {name: False}
    assert run("diff", "--against", "HEAD").stdout.endswith("No differences in what could be read.\n")
    write(".", {name: form.format(22)})
    assert unseen(entry()) == {name: True}
    assert in_every_format("--against", "HEAD").count("but 1 file changed that could not be compared") >= 3


@pytest.mark.parametrize("order", [1, -1], ids=["locked", "unlocked"])
def test_a_file_that_only_one_side_shows_is_shown_on_neither(order):
    before, after = [f"note: {CANARY}\n", LOCKED.format(11)][::order]
    start({OTHER: before})
    write(".", {OTHER: after})
    found = entry()
    assert (changes(found), unseen(found)) == ({}, {OTHER: True})
    assert CANARY not in str(found)


def test_a_file_that_git_decrypts_is_used_until_it_changes():
    git("init", "--quiet")
    for name in ("smudge", "clean"):
        git("config", f"filter.crypt.{name}", "tr a-zA-Z n-za-mN-ZA-M")
    start({".gitattributes": "other.yml filter=crypt\n", OTHER: f"note: {CANARY}\n"})
    write(".", {MAIN: 'kubelet_max_pods: 100\nshown: "{{ note }}"\n'})
    found = entry()
    assert (list(changes(found)), found["unchecked"]) == (["shown"], [])
    assert CANARY not in str(found)
    write(".", {OTHER: f"note: {CANARY}-2\n"})
    found = entry()
    assert (list(changes(found)), unseen(found)) == (["shown"], {OTHER: True})
    assert CANARY not in str(found)


@pytest.mark.parametrize("is_project", [False, True])
def test_outside_git_a_current_folder_far_above_is_searched_only_if_it_is_a_project(is_project):
    fleet = "home/me/clusters"
    write(".", {f"{fleet}/{name}/hosts.ini": HOSTS for name in ("prod", "edge")})
    write(".", {"ansible.cfg": "[defaults]\n"} if is_project else {})
    found = entry(f"{fleet}/prod", "--with", f"{fleet}/edge")
    assert found["path"] == (f"{fleet}/prod" if is_project else "prod")
