"""Pins in submodules and scripts, and releases that have no edits."""

import json
import os
import shlex
import shutil
from pathlib import Path
from unittest import mock

import pytest

from migrator.delivery import writing
from migrator.inventory.tree import FileEdit
from tests.delivery.inventories import add_hook, git_state, snapshot, subjects
from tests.delivery.steps import with_bookkeeping
from tests.delivery.test_faults import killed_at
from tests.support import HOSTS, commit_all, git, read, run, write

BUMP = ("upgrade", "prod", "--from", "2.29", "--to", "2.31", "--bump")
SUBMODULE = "vendor/kube spray"
UPDATE = "git submodule update --init -- 'vendor/kube spray'"
SCRIPTS = {"deploy.sh": "#!/bin/sh\r\nTAG={}\r\nrun", "Makefile": "all:\n\tclone -b {} \n"}
TAGS = ("v2.29.0", "v2.30.0", "v2.31.0")
SECOND_FAILS = "test -e .git/seen && exit 1; touch .git/seen"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """An inventory beside two scripts and a submodule, whose upstream has a commit for each tag."""
    folder = tmp_path_factory.mktemp("pins")
    config = write(folder, {"config": "[user]\nname = a\nemail = a@example.org\n"}) / "config"
    with mock.patch.dict(os.environ, {"GIT_CONFIG_GLOBAL": str(config), "GIT_CONFIG_NOSYSTEM": "1"}):
        for tag in TAGS:
            commit_all(write(folder / "upstream", {"version": tag, tag: ""}))
        commits = git("rev-list", "--reverse", "HEAD", cwd=folder / "upstream").split()
        root = write(folder / "ours", {name: text.format(TAGS[0]) for name, text in SCRIPTS.items()})
        write(root, {"prod/hosts.ini": HOSTS})
        (root / "deploy.sh").chmod(0o755)
        git("init", "--quiet", "--initial-branch=main", cwd=root)
        git("-c", "protocol.file.allow=always", "submodule", "add", folder / "upstream", SUBMODULE, cwd=root)
        git("checkout", "--quiet", commits[0], cwd=root / SUBMODULE)
        commit_all(root)
    return root, commits


@pytest.fixture
def commits(template):
    """The submodule's. The current folder is a copy of the template."""
    os.chdir(shutil.copytree(template[0], "ours"))
    git("status")
    return template[1]


def pins(commits, scripts=SCRIPTS, folder="."):
    def edits(step):
        path = os.path.abspath(SUBMODULE)
        yield from [FileEdit(path, path, *commits[step : step + 2], is_submodule=True)] if commits else []
        for name, text in scripts.items():
            path = os.path.abspath(os.path.join(folder, name))
            yield FileEdit(path, path, *map(text.format, TAGS[step : step + 2]))

    return with_bookkeeping([*edits(0)], [*edits(1)])


def bump(commits, *options, code=0):
    with pins(commits):
        return run(*BUMP, *options, code=code)


def pinned(*revisions):
    """An empty revision is the index."""
    return git("rev-parse", *(f"{revision}:{SUBMODULE}" for revision in revisions)).split()


def assert_refused(commits, way, cause):
    before = snapshot(), git_state()
    assert cause in bump(commits, way, code=3).stderr
    assert (snapshot(), git_state()) == before


def leave(state):
    if state != "checked out":
        shutil.rmtree(SUBMODULE)
    if state == "empty":
        os.mkdir(SUBMODULE)


@pytest.mark.parametrize("state", ["checked out", "empty", "absent"])
@pytest.mark.parametrize("way", ["diff", "patches", "--write", "--commit"])
def test_each_way_carries_the_pins(commits, way, state):
    leave(state)
    if way == "diff":
        git("apply", "--index", input=bump(commits).stdout.encode())
    elif way == "patches":
        assert UPDATE in bump(commits, "--patch-dir", "../patches").stderr
        git("am", *sorted(Path("../patches").iterdir()))
    else:
        assert (f"\n  {UPDATE}\n" in bump(commits, way).stderr) == (state != "checked out")
    assert pinned("") == commits[2:]
    assert way in ("diff", "--write") or pinned("HEAD~2", "HEAD~", "HEAD") == commits
    assert read(".").items() >= {(name, text.format(TAGS[2])) for name, text in SCRIPTS.items()}
    assert os.access("deploy.sh", os.X_OK)
    assert git("ls-files", "--stage", "deploy.sh").startswith("100755")


def test_the_diff_applies_to_the_index_under_autocrlf(commits):
    git("config", "core.autocrlf", "true")
    os.remove("Makefile")
    git("checkout", "Makefile")
    with pins(commits, {"Makefile": SCRIPTS["Makefile"].replace("\n", "\r\n")}):
        git("apply", "--index", input=run(*BUMP).stdout.encode())
    assert git("show", ":Makefile") == SCRIPTS["Makefile"].format(TAGS[2])


def test_the_page_shows_the_commits(commits):
    page = bump(commits, "--format", "html").stdout
    assert all(commit in page for commit in commits)


@pytest.mark.parametrize("folder", [".", "prod", ".."])
def test_the_printed_commands_visit_each_release(commits, folder):
    root = Path.cwd()
    with pins(commits):
        os.chdir(folder)
        said = run("upgrade", root / "prod", *BUMP[2:], "--commit").stderr
    assert git("status", "--porcelain", cwd=root) == ""
    assert (root / SUBMODULE / "version").read_text() == TAGS[2]
    lines = dict(line.strip().split(":  ") for line in said.splitlines() if ":  git " in line)
    for label, tag in (("2.30", TAGS[1]), ("2.31", TAGS[2]), ("Then", TAGS[2])):
        for command in lines[label].split(" && "):
            git(*shlex.split(command)[1:])
        assert (root / SUBMODULE / "version").read_text() == tag
    assert git("branch", "--show-current", cwd=root) == "main\n"


def test_hooks_signing_and_other_staged_work(commits):
    write(".", {"staged": "1"})
    git("add", "staged")
    git("config", f"submodule.{SUBMODULE}.ignore", "all")
    add_hook("pre-commit", "git diff --cached --name-only --ignore-submodules=none > .git/seen")
    add_hook("sign", 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo a-signature')
    git("config", "commit.gpgSign", "true")
    git("config", "gpg.program", os.path.abspath(".git/hooks/sign"))
    bump(commits, "--commit", "--signoff")
    assert Path(".git/seen").read_text().splitlines() == ["Makefile", "deploy.sh", SUBMODULE]
    assert all(words in git("cat-file", "commit", "HEAD") for words in ("gpgsig a-signature", "Signed-off-by: Op"))
    assert git("status", "--porcelain", "--ignore-submodules=none") == "A  staged\n"


@pytest.mark.parametrize("why", ["uncommitted changes", "another commit", "not fetched", "could not be switched"])
def test_a_submodule_that_cannot_follow_is_left_alone(commits, why):
    if why == "uncommitted changes":
        write(SUBMODULE, {"mine": "1"})
    elif why == "another commit":
        git("checkout", "--quiet", commits[1], cwd=SUBMODULE)
    elif why == "not fetched":
        commits = [commits[0], "1" * 40, "2" * 40]
    else:
        write(".git", {f"modules/{SUBMODULE}/info/exclude": TAGS[2]})
        write(SUBMODULE, {TAGS[2]: "mine, and ignored"})
    before = snapshot(SUBMODULE), git("rev-parse", "HEAD", cwd=SUBMODULE)
    said = bump(commits, "--commit").stderr
    assert why in said and f"undo the new pin:\n  {UPDATE}\n" in said
    assert pinned("HEAD~2", "HEAD~", "HEAD") == commits
    assert (snapshot(SUBMODULE), git("rev-parse", "HEAD", cwd=SUBMODULE)) == before


def test_a_partial_clone_fetches_nothing(commits, template):
    upstream = shutil.copytree(template[0].with_name("upstream"), Path("../upstream").resolve())
    git("config", "uploadpack.allowFilter", "true", cwd=upstream)
    shutil.rmtree(SUBMODULE)
    git("clone", "--quiet", "--filter=blob:none", "--no-checkout", upstream.as_uri(), SUBMODULE)
    git("checkout", "--quiet", commits[0], cwd=SUBMODULE)
    before = git("count-objects", "-v", cwd=SUBMODULE), snapshot(SUBMODULE)
    assert "not fetched" in bump(commits, "--write").stderr
    assert (git("count-objects", "-v", cwd=SUBMODULE), snapshot(SUBMODULE)) == before


def test_a_sparse_checkout_stays_sparse(commits):
    leave("absent")
    git("update-index", "--skip-worktree", SUBMODULE)
    bump(commits, "--commit")
    assert (pinned("HEAD"), git("status", "--porcelain")) == (commits[2:], "")


@pytest.mark.parametrize(
    ("script", "cause"), [(SECOND_FAILS, "Nothing was committed"), ("git add --all", "probably by a hook")]
)
def test_a_hook_that_fails_or_takes_the_pin_back(commits, script, cause):
    add_hook("pre-commit", script)
    assert_refused(commits, "--commit", cause)


@pytest.mark.parametrize("way", ["--write", "--commit"])
def test_a_pin_that_changed_and_a_locked_index(commits, way):
    assert_refused([commits[1], commits[0], commits[2]], way, "changed after it was read")
    write(".git", {"index.lock": ""})
    assert_refused(commits, way, "index.lock")


def test_a_staged_pin_is_written_but_not_committed(commits):
    git("update-index", "--cacheinfo", f"160000,{'1' * 40},{SUBMODULE}")
    assert_refused(["1" * 40, *commits[1:]], "--commit", "staged but not committed")
    bump(["1" * 40, *commits[1:]], "--write")
    assert pinned("") == commits[2:]


def test_a_merge_in_progress_is_not_concluded(commits):
    write(".git", {"MERGE_HEAD": git("rev-parse", "HEAD")})
    assert_refused(commits, "--commit", "during a merge")


@pytest.mark.parametrize(("way", "last"), [("--write", 99), ("--commit", 17)])
def test_a_kill_leaves_all_pins_on_one_release(commits, way, last):
    leave("empty")
    start, seen = Path.cwd(), set()
    for step in range(6, last):
        os.chdir(shutil.copytree(start, start.with_name(f"copy-{step}")))
        with pins(commits, {"Makefile": SCRIPTS["Makefile"]}):
            was_killed = killed_at(step, *BUMP, way)
        writing.recover(os.getcwd())
        seen.add(release := commits.index(pinned("")[0]))
        assert TAGS[release] in Path("Makefile").read_text()
        assert way == "--write" or git("status", "--porcelain") == ""
        if not was_killed:
            break
    assert len(seen) > 1


def test_a_journal_from_before_submodules_still_opens(commits):
    record = {"version": 1, "commits": False, "files": [["../../Makefile", True, None]], "folders": []}
    write(writing.journal_of(os.getcwd()), {"journal.json": json.dumps(record), "0": "as it was"})
    os.remove("Makefile")
    assert "undone" in writing.recover(os.getcwd())
    assert Path("Makefile").read_text() == "as it was"


@pytest.mark.parametrize(
    ("folder", "causes"),
    [("../other", ["one commit cannot hold", "a patch cannot edit"]), ("new", ["does not track", "not tracked"])],
)
def test_a_pin_that_the_repository_does_not_hold(commits, folder, causes):
    write(folder, {name: text.format(TAGS[0]) for name, text in SCRIPTS.items()})
    before = snapshot(".."), git_state()
    with pins(commits, folder=folder):
        for way, cause in zip((["--commit"], ["--patch-dir", "patches"]), causes, strict=True):
            assert cause in run(*BUMP, *way, code=3).stderr
        assert (snapshot(".."), git_state()) == before
        run(*BUMP, "--write")
    assert TAGS[2] in read(folder)["Makefile"]


def test_releases_without_edits_are_empty_commits(commits):
    write(".", {"staged": "1"})
    git("add", "staged")
    with pins([], {}):
        for way in ([], ["--write"]):
            assert "each release gets an empty commit" in run(*BUMP, *way).stderr
        assert run(*BUMP, "--commit").stderr.count("(no edits)") == 2
    assert len(subjects()) == 3
    assert (git("diff", "HEAD~2", "HEAD"), git("status", "--porcelain")) == ("", "A  staged\n")


def test_empty_commits_are_taken_back_too(commits):
    add_hook("pre-commit", SECOND_FAILS)
    before = git_state()
    with pins([], {}):
        run(*BUMP, "--commit", "--branch", "next", code=3)
    assert git_state() == before


def test_a_plain_git_am_makes_the_empty_commits(commits):
    write(".", {"prod/group_vars/all.yml": "untracked: 1\n"})
    before = snapshot()
    with pins([], {}):
        run(*BUMP, "--patch-dir", "../patches")
        run(*BUMP, "--commit", "--branch", "committed")
    git("switch", "--quiet", "main")
    git("am", *sorted(Path("../patches").iterdir()))
    assert git("log", "--format=%T%n%B") == git("log", "--format=%T%n%B", "committed")
    assert (len(subjects()), snapshot()) == (3, before)
