import pytest

from migrator.catalog.history import tags
from tests.support import HOSTS, commit_all, findings, git, report, run, write

ROLES = {"cluster.yml": "", "roles/kubernetes/node/tasks/main.yml": ""}
SUBMODULE = '[submodule "ks"]\n\tpath = vendor/ks\n\turl = https://example.org/kubespray.git\n'
REQUIREMENTS = "collections:\n  - name: https://example.org/kubespray\n    type: git\n    version: {}\n"


def detected(*options):
    write("inventory/prod", {"hosts.ini": HOSTS})
    entry = report("tune", "inventory/prod", *options)
    return entry["from"], entry["release_source"]


@pytest.mark.parametrize("text", ["2.28", "v2.28.1", "release-2.28", "2.28.0", "v2.28.1-ours2"])
def test_the_option_in_any_spelling(text):
    assert detected("--release", text) == ("2.28", "--release")


def test_an_enclosing_checkout():
    write(".", {**ROLES, "galaxy.yml": "name: kubespray\nversion: 2.26.1\n"})
    assert detected() == ("2.26", "the enclosing checkout")


def test_a_checkout_whose_galaxy_file_names_the_release_before():
    defaults = {"roles/kubespray-defaults/defaults/main.yaml": "kube_version: v1.27.5\n"}
    write("ks", {**ROLES, **defaults, "galaxy.yml": "version: 2.22.1\n"})
    assert detected("--kubespray", "ks") == ("2.23", "--kubespray")


def test_a_submodule_that_is_checked_out():
    write("vendor/ks", {**ROLES, "galaxy.yml": "version: 2.29.0\n"})
    write(".", {".gitmodules": SUBMODULE + "\tbranch = release-2.26\n"})
    assert detected() == ("2.29", "the submodule vendor/ks")


def test_a_submodule_that_is_not_checked_out_is_known_by_its_commit():
    write(".", {".gitmodules": SUBMODULE})
    commit_all()
    commit = next(commit for commit, tag in tags().items() if tag == "v2.25.1")
    git("update-index", "--add", "--cacheinfo", f"160000,{commit},vendor/ks")
    assert detected() == ("2.25", "the submodule vendor/ks")


@pytest.mark.parametrize(("version", "release"), [("v2.27.1", "2.27"), ("2.30", "2.30"), ("master", None)])
def test_requirements(version, release):
    write(".", {"requirements.yml": REQUIREMENTS.format(version)})
    assert detected()[0] == release


def test_pins_that_disagree_are_a_question_which_the_option_answers():
    write(".", {**ROLES, "galaxy.yml": "version: 2.26.1\n", "requirements.yml": REQUIREMENTS.format("v2.27.1")})
    write("inventory/prod", {"hosts.ini": HOSTS})
    error = run("upgrade", "inventory/prod", code=2).stderr
    assert all(word in error for word in ("2.26", "2.27", "requirements.yml:4", "--from"))
    entry = report("upgrade", "inventory/prod", "--from", "2.26")
    assert {item["file"] for item in findings(entry, "move-release-pin")} == {"galaxy.yml", "requirements.yml"}


def test_a_pin_to_a_release_that_we_do_not_know_is_a_question():
    write(".", {"requirements.yml": REQUIREMENTS.format("v2.60.0"), "hosts.ini": HOSTS})
    assert "2.60" in run("tune", code=2).stderr


def test_without_a_pin_tune_says_what_it_assumed():
    write(".", {"hosts.ini": HOSTS})
    [finding] = findings(report("tune"), "release-unknown", "warning")
    assert "Kubernetes 1.35" in finding["message"]
