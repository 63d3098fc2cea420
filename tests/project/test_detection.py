"""Evidence that misleads: stale branches and checkouts, commits between releases, and pins that may be out of use."""

import re
import shlex
import shutil

import pytest

from migrator.catalog.downloads import downloads, tags_in
from migrator.catalog.release import find_release, releases
from migrator.effective.target import Bump
from migrator.pipeline.opening import read_site
from migrator.project.checkout_versions import checkout_tag
from migrator.project.selection import Selection
from migrator.project.targets import Project
from tests.project import upstream as repo
from tests.project.upstream import CONFIG, DOCKERFILE, RECORD, REQUIREMENTS, UNKNOWN_COMMIT, VARIABLES
from tests.support import commit_all, findings, git, read, report, run, write

CHECKSUMS = "roles/kubespray_defaults/vars/main/checksums.yml"


@pytest.fixture(autouse=True)
def prod(workplace):
    repo.inventory()


def pin(**options):
    project = Project(Selection(("inventory/prod",), **options))
    found = project.target(project.candidates[0]).pin
    return found and (found.version, found.origin)


def pasted(text):
    return shlex.split(re.search(r"`kubespray-migrator (upgrade [^`]*)`", " ".join(text.split()))[1])


@pytest.mark.parametrize("branch", ["release-2.24", "release-2.30"])
def test_a_branch_whose_release_cannot_run_the_inventorys_kubernetes_is_not_trusted(branch):
    repo.link(UNKNOWN_COMMIT, branch)
    error = " ".join(run("upgrade", code=2).stderr.split())
    assert all(words in error for words in ("the branch of", "cannot run", "1.31.4", "--from"))
    assert findings(report("tune"), "release-doubtful")


def test_a_branch_that_nothing_contradicts_counts_with_a_note():
    repo.link(UNKNOWN_COMMIT, "release-2.27")
    entry = report("upgrade", "--to", "2.28")
    assert entry["from"] == "2.27" and findings(entry, "release-doubtful", "info")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"requirements.yml": REQUIREMENTS.format("v2.28.0")}, ("2.28.0", "requirements.yml")),
        ({CONFIG: RECORD.format("2.28")}, ("2.28", CONFIG)),
        ({"Dockerfile": DOCKERFILE.format("v2.28.0")}, None),
    ],
)
def test_a_branch_gives_way_to_other_pins(files, expected):
    write(".", files)
    repo.link(UNKNOWN_COMMIT, "release-2.27")
    assert pin() == expected


def test_an_upgrade_from_between_two_releases_starts_at_the_earlier(upstream):
    repo.add_submodule(upstream, "late")
    entry = report("upgrade", "--to", "2.28")
    assert entry["from"] == "2.27" and "version-prefix-dropped" in [item["rule"] for item in entry["changes"]]
    assert "counts as 2.27" in findings(entry, "between-releases", "warning")[0]["message"]
    assert "counts as 2.28" in findings(report("check", code=1), "between-releases")[0]["message"]
    for release in ("2.27", "2.28"):
        write(".", {CONFIG: RECORD.format(release)})
        assert pin()[0][:4] == pin(is_upgrade=True)[0][:4] == release


@pytest.mark.parametrize(("revision", "version"), [("v2.28.0", "2.28.0"), ("backport", "2.28"), ("v2.28.1", "2.28.1")])
def test_a_release_branch_has_no_patch_number_until_it_is_tagged(upstream, revision, version):
    repo.add_submodule(upstream, revision)
    assert pin(is_upgrade=True)[0] == version


@pytest.mark.parametrize(("kubernetes", "version"), [("1.32.0", "2.27"), ("1.32.5", "2.28.0")])
def test_an_archive_is_known_by_its_default_kubernetes(kubernetes, version):
    write(".", {**repo.release_files("2.28.0"), CHECKSUMS: f"kubelet_checksums:\n  arm64:\n    {kubernetes}: x\n"})
    assert pin(is_upgrade=True)[0] == version


@pytest.mark.parametrize("merge", [["--squash"], ["--no-commit", "--no-ff"]])
def test_a_fork_that_has_a_tags_files_without_its_commit_is_on_that_tag(upstream, merge):
    shutil.copytree(upstream, ".", dirs_exist_ok=True)
    git("checkout", "--quiet", "-b", "ours", "v2.27.0")
    git("merge", "--quiet", *merge, "v2.28.0")
    if "--squash" in merge:
        commit_all()
    assert pin(is_upgrade=True)[0] == "2.28.0"


def test_a_submodule_that_was_not_updated_counts_by_the_recorded_commit(upstream):
    repo.add_submodule(upstream, "v2.27.0")
    repo.move_submodule("v2.28.1")
    git("checkout", "--quiet", "HEAD~1")
    entry = report("check")
    assert entry["from"] == "2.27"
    assert "git submodule update --init -- kubespray" in findings(entry, "submodule-not-updated")[0]["action"]
    git("checkout", "--quiet", "main")
    repo.move_submodule("v2.27.0", is_committed=False)
    assert pin()[0] == "2.28.1"


def test_a_submodule_that_was_moved_by_hand_counts_by_its_files(upstream):
    repo.add_submodule(upstream, "v2.27.0")
    repo.move_submodule("v2.28.1", is_committed=False)
    assert pin()[0] == "2.28.1"


def test_an_image_tag_counts_only_if_nothing_else_names_the_release():
    write(".", {"Dockerfile": DOCKERFILE.format("v2.26.0")})
    assert pin() == ("2.26.0", "the image tag in Dockerfile")
    write(".", {"requirements.yml": REQUIREMENTS.format("v2.27.1")})
    assert pin() == ("2.27.1", "requirements.yml")


def test_image_tags_that_disagree_leave_the_release_unknown():
    write(".", {"Dockerfile": DOCKERFILE.format("v2.26.0"), "Dockerfile.ci": DOCKERFILE.format("v2.27.0")})
    assert report("tune")["from"] is None
    error = run("upgrade", code=2).stderr
    assert "Dockerfile:1" in error and "Dockerfile.ci:1" in error


@pytest.mark.parametrize("minor", [releases()[-1].minor + 1, 60])
def test_an_image_tag_that_we_do_not_know_leaves_the_release_unknown(minor):
    write(".", {"Dockerfile": DOCKERFILE.format(f"v2.{minor}.0"), "Dockerfile.ci": DOCKERFILE.format("v2.27.0")})
    assert report("tune")["from"] is None
    assert f"says 2.{minor}" in " ".join(run("upgrade", code=2).stderr.split())


def test_a_vendored_copy_counts_unless_it_is_only_a_download():
    write("vendor/kubespray", repo.release_files("2.27.1"))
    assert pin() == ("2.27.1", "the copy in vendor/kubespray")
    repo.commit({".gitignore": "vendor\n"})
    assert pin() is None


def test_a_clone_for_the_samples_counts_only_if_nothing_else_names_the_release(upstream):
    options = {"checkout": str(upstream), "is_checkout_for_samples": True}
    assert pin(**options) == ("2.28.1", "--kubespray")
    write(".", {"Dockerfile": DOCKERFILE.format("v2.27.0")})
    project = Project(Selection(("inventory/prod",), **options))
    target = project.target(project.candidates[0])
    assert (target.pin.version, target.checkout, len(target.other_pins)) == ("2.27.0", None, 1)


@pytest.mark.parametrize("bump", [None, Bump()])
def test_the_tables_of_a_checkout_do_not_speak_for_the_tag_that_replaces_it(bump):
    tables = "kubelet_checksums:\n  amd64:\n    1.32.0: x\n"
    lookup = 'kubelet_binary_checksum: "{{ kubelet_checksums[image_arch][kube_version] }}"\nkube_version: 1.32.0\n'
    defaults = {CHECKSUMS: tables, "roles/kubespray_defaults/defaults/main/download.yml": lookup}
    write(".", {**repo.release_files("2.28.0"), **defaults})
    project = Project(Selection(("inventory/prod",), is_upgrade=True, bump=bump))
    release = find_release("2.28")
    site = read_site(project, project.candidates[0]).reread(project.tree, release)
    assert (checkout_tag(site, tags_in(downloads(release), release)[-1]) is None) == (bump is not None)


def test_a_pin_ahead_of_the_record_names_the_command_that_settles_it():
    write(".", {CONFIG: RECORD.format("2.27"), "requirements.yml": REQUIREMENTS.format("v2.28.1")})
    run(*pasted(run("check", code=2).stderr), "--write")
    assert report("check")["from"] == "2.28"


def test_a_record_ahead_of_the_pin_names_the_command_that_settles_it():
    requirements = REQUIREMENTS.format("v2.27.1").replace("example.org", "github.com/kubernetes-sigs")
    write(".", {CONFIG: RECORD.format("2.27"), "requirements.yml": requirements})
    run("upgrade", "--to", "2.28", "--write")
    command = pasted(run("check", code=2).stderr)
    assert command == ["upgrade", "inventory/prod", "--from", "2.27", "--to", "2.28", "--bump"]
    run(*command, "--write")
    assert report("check")["from"] == "2.28"
    write(".", {CONFIG: RECORD.format("2.30")})
    assert "take that back" in " ".join(run("check", code=2).stderr.split())


@pytest.mark.parametrize("command", [["check"], ["upgrade", "--to", "2.28", "--check"]])
@pytest.mark.parametrize("naming", [["inventory/prod"], ["-i", "inventory/prod/hosts.ini", "-e", "@extra vars.yml"]])
def test_an_old_format_is_answered_with_one_whole_upgrade(command, naming):
    old = "kube_version: v1.31.4\nkube_master_cpu_reserved: 1\n"
    write(".", {"requirements.yml": REQUIREMENTS.format("v2.28.1"), VARIABLES: old, "extra vars.yml": "ours: 1\n"})
    advice = [item["action"] for item in report(*command, *naming, code=1)["findings"] if "upgrade " in item["action"]]
    assert len(advice) == 2 and all("--only" not in text and "--since" in text for text in advice)
    assert pasted(advice[0]) == pasted(advice[1]) == ["upgrade", *naming, "--from", "2.26", "--to", "2.28.1"]
    run(*pasted(advice[0]), "--write")
    assert "kube_version: 1.31.4" in read(".")[VARIABLES]
    run("check", *naming)
