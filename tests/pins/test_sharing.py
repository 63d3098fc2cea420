"""Inventories that run from one pin move together."""

import re
import shutil

import pytest

from tests.pins.repositories import (
    COMMITS,
    IMAGE,
    add_submodule,
    at,
    bump,
    inventory,
    moves,
    not_moved,
    repository,
    requirements,
)
from tests.support import FIXTURES, commit_all, findings, git, read, run, write


def recorded(**releases):
    entries = "".join(f"- {{path: {name}, release: '{release}'}}\n" for name, release in releases.items())
    return {".kubespray-migrator.yml": f"version: 1\ninventories:\n{entries}"}


@pytest.mark.parametrize("named", [(), ("prod",)])
def test_they_have_one_commit_for_each_release(named):
    repository(inventory("prod", "v1.30.4"), inventory("test"), requirements())
    entries = bump(*named, "--commit")
    assert len(git("log", "--oneline").splitlines()) == 3
    assert [at("HEAD~1", f"{name}/group_vars/k8s_cluster.yml") for name in ("prod", "test")] == [
        "kube_version: 1.31.12\n",
        "kube_version: 1.32.8\n",
    ]
    assert [bool(findings(entry, "shared-with-other-inventory")) for entry in entries] == [False, bool(named)]


def test_those_with_their_own_pins_move_alone():
    pins = {f"{name}/Dockerfile": f"FROM {IMAGE}:v2.27.0\n" for name in ("prod", "test")}
    repository(inventory("prod/inv"), inventory("test/inv"), pins)
    assert len(bump("prod", "--from", "2.27", "--commit")) == 1
    assert git("diff", "--name-only", "HEAD~2").split() == ["prod/Dockerfile", "prod/inv/group_vars/k8s_cluster.yml"]


def two_clusters(*files):
    """Only `a` has a submodule."""
    repository(inventory("clusters/a/inv"), inventory("clusters/b/inv", "1.32.5"), *files)
    add_submodule(COMMITS["v2.27.0"], path="clusters/a/kubespray")


def moved_files(entry):
    return {pin["file"] for step in entry["steps"] for pin in step["pins"]}


CONFIGURED = "version: 1\npins:\n- {file: clusters/b/tag.txt, pattern: 'use (\\S+)'}\n"
OWN_PINS = {
    "clusters/b/requirements.yml": {"clusters/b/requirements.yml": requirements("v2.28.0")["requirements.yml"]},
    "clusters/b/ci/Dockerfile": {"clusters/b/ci/Dockerfile": f"FROM {IMAGE}:v2.28.0\n"},
    "clusters/b/tag.txt": {"clusters/b/tag.txt": "use v2.28.0\n", ".kubespray-migrator.yml": CONFIGURED},
}


@pytest.mark.parametrize("pin", OWN_PINS)
def test_another_clusters_submodule_is_not_that_of_one_with_its_own_pin(pin):
    two_clusters(OWN_PINS[pin])
    (first,) = bump("clusters/a", "--commit")
    assert (moved_files(first), len(first["steps"]), not_moved(first)) == ({"clusters/a/kubespray"}, 2, [])
    (second,) = bump("clusters/b", "--commit")
    assert (moved_files(second), len(second["steps"]), not_moved(second)) == ({pin}, 1, [])
    assert "clusters/a" not in git("log", "-1", "--format=%B")


def test_since_reads_a_clusters_own_pin_and_not_the_submodule_of_another():
    two_clusters(OWN_PINS["clusters/b/ci/Dockerfile"])
    repository({"clusters/b/ci/Dockerfile": f"FROM {IMAGE}:v2.29.0\n"})
    result = run("upgrade", "clusters/b", "--since", "HEAD~1")
    assert re.search(r"Kubespray 2\.28 .* to 2\.29", result.stdout + result.stderr)


@pytest.mark.parametrize("files", [{}, {"Dockerfile": f"FROM {IMAGE}:v2.27.0\n"}])
def test_a_cluster_without_a_pin_of_its_own_borrows_the_submodule(files):
    two_clusters(inventory("clusters/b/inv"), files)
    entries = bump("clusters/b")
    assert [entry["path"] for entry in entries] == ["clusters/b/inv", "clusters/a/inv"]
    assert "clusters/a/kubespray" in set().union(*map(moved_files, entries))


@pytest.mark.parametrize("path", ["kubespray", "vendor/kubespray"])
def test_a_submodule_for_all_comes_before_that_of_another_cluster(path):
    two_clusters()
    add_submodule(COMMITS["v2.28.0"], path=path)
    assert [moved_files(entry) for entry in bump()] == [{"clusters/a/kubespray"}, {path}]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (recorded(prod="2.27", test="2.26"), "`test` is on 2.26"),
        ({"test/group_vars/all.yml": "a: [\n"}, "`test` could not be read"),
    ],
)
def test_the_pin_stays_if_one_cannot_come_along(files, cause):
    repository(inventory("prod"), inventory("test"), requirements(), files)
    (entry,) = bump("prod", "--from", "2.27", "--write")
    assert git("diff", "--name-only", "--", "requirements.yml", "test") == ""
    assert [cause in item["message"] for item in not_moved(entry)] == [True, True]


TWO_PINS = f"PROD = {{}}\nTEST = {{}}\nprod:\n\tdocker run {IMAGE}:$(PROD)\ntest:\n\tdocker run {IMAGE}:$(TEST)\n"


def test_each_moves_its_own_line_of_one_file():
    pins = {"Makefile": TWO_PINS.format("v2.27.0", "v2.28.0")}
    repository(inventory("prod"), inventory("test", "1.32.5"), pins, recorded(prod="2.27", test="2.28"))
    entries = bump("--commit")
    assert [not_moved(entry) for entry in entries] == [[], []]
    assert at("HEAD~1", "Makefile") == TWO_PINS.format("v2.29.1", "v2.28.0")
    assert read(".")["Makefile"] == TWO_PINS.format("v2.29.1", "v2.29.1")


def test_it_is_not_guessed_which_of_two_pins_another_inventory_uses():
    repository(inventory("prod"), inventory("test", "1.32.5"), {"Makefile": TWO_PINS.format("v2.27.0", "v2.28.0")})
    (entry,) = bump("prod", "--from", "2.27")
    assert moves(entry) == [[], []]
    assert "which release `test` is on" in not_moved(entry)[0]["message"]


def test_a_shared_pin_changes_nothing_else_about_an_inventorys_upgrade():
    names = ["balanced", "legacy", "locked"]
    for name in names[1:]:
        shutil.copytree(FIXTURES / "legacy", name)
    shutil.rmtree("locked/patches")  # so that one of its edits is refused
    write(
        ".", inventory("balanced", "v1.29.5") | {"balanced/group_vars/all.yml": "loadbalancer_apiserver: {port: 1}\n"}
    )
    commit_all()

    def outcome():
        entries = bump("--from", "2.26", "--tune", "--write", to="2.30")
        said = {
            (entry["path"], item["rule"], item["file"], item["line"], item["release"], *item["hosts"])
            for entry in entries
            for item in entry["findings"]
            if item["rule"] not in ("pin-not-moved", "shared-files")
        }
        return said, [read(name) for name in names]

    apart = outcome()
    git("stash", "--include-untracked")
    repository(requirements("v2.26.0"))
    assert outcome() == apart
    assert {item[0] for item in apart[0] if item[1] == "cannot-edit"} == {"locked"}


def test_nobody_is_brought_along_for_a_pin_that_cannot_move():
    repository(inventory("prod"), inventory("test"), requirements(url="https://example.org/us/kubespray.git"))
    (entry,) = bump("prod", to="2.28")
    assert "It also serves `test`" in not_moved(entry)[0]["action"]


def test_one_whose_record_differs_from_the_pin_is_named_with_its_release():
    config = "version: 1\ninventories:\n- {path: a, release: '2.27'}\n- {path: b, release: '2.28'}\n"
    repository(inventory("a"), inventory("b"), requirements(), {".kubespray-migrator.yml": config})
    (entry,) = bump(to="2.28", code=2)
    assert "`b` is on 2.28" in not_moved(entry)[0]["message"]
