"""The adapters, where forges differ."""

from dataclasses import replace

import pytest

from migrator.bot.credentials import Token
from migrator.bot.forges import FORGES, client
from migrator.bot.forges.pacing import Clock
from tests.bot.front import HANG_UP, Reply
from tests.bot.world import NEEDS_27, TUNE_BRANCH, VARS, every_forge, fresh_name, inventory, on


@pytest.fixture
def forge(world):
    kind = FORGES[world.kind]
    forge = kind(world.front.url, Token(world.token, kind.git_user), Clock(), print)
    yield forge
    forge.client.close()


def as_listed(forge, repo):
    found = forge.repository(repo.name)
    (pull,) = forge.pulls(found, [TUNE_BRANCH])
    return found, pull


@every_forge
def test_comments_are_added_listed_and_edited_after_a_merge(world, forge):
    repo = world.repository()
    repo.bot("--tune")
    repo.merge(repo.pull())
    found, pull = as_listed(forge, repo)
    assert pull.has_comments == (world.kind == "github")

    for text in ("one", "two", "three"):
        repo.comment(pull, text)
    forge.add_comment(found, pull, "ours")
    repo.comment(pull, "five")
    comments = list(forge.comments(found, pull))
    assert [comment.body for comment in comments] == ["one", "two", "three", "ours", "five"]
    assert as_listed(forge, repo)[1].has_comments

    forge.edit_comment(found, pull, comments[3], "edited")
    assert repo.comments(pull) == ["one", "two", "three", "edited", "five"]


@on("github", "gitlab")
@pytest.mark.parametrize("has_effect", [True, False])
def test_a_comment_whose_answer_is_lost_is_there_once(world, forge, has_effect):
    repo = world.repository()
    repo.bot("--tune")
    found, pull = as_listed(forge, repo)
    world.front.fail("POST .*/(comments|notes)$", HANG_UP, after_effect=has_effect)
    forge.add_comment(found, pull, "ours\n")
    assert [text.strip() for text in repo.comments(pull)] == ["ours"]


@on("gitea")
def test_pages_that_gitea_has_emptied_do_not_end_an_organization(world):
    org = fresh_name("fleet")
    world.api("POST", "/orgs", {"username": org})
    names = [f"{org}/{letter}" for letter in "abcde"]
    for name in names:
        world.create(name)
    units = {"repo.code": "write", "repo.pulls": "write"}
    team = world.api("POST", f"/orgs/{org}/teams", {"name": "some", "permission": "write", "units_map": units})["id"]
    world.api("PUT", f"/teams/{team}/members/bot")
    for name in (names[0], names[-1]):
        world.api("PUT", f"/teams/{team}/repos/{name}")
    assert list(world.outcomes("--org", org, "--tune", code=None)) == [names[0], names[-1]]


def test_a_list_without_end_is_an_error(world, monkeypatch):
    def lead_on(request, forward):
        return Reply(200, [], {"Link": f'<{request.path}?page={len(world.front.log) + 1}>; rel="next"'})

    monkeypatch.setattr(client, "MOST_PAGES", 5)
    world.front.intercept("", lead_on, times=99)
    assert "has more than 5 pages" in world.run("--org", "platform", "--tune", code=3).stderr
    assert len(world.front.log) == 5


@on("gitea")
def test_giteas_labels_are_found_on_later_pages(world):
    org = fresh_name("labelled")
    repo = world.repository(org=org)
    for owner, stem in ((f"/repos/{repo.name}", "own"), (f"/orgs/{org}", "shared")):
        for number in range(5):
            world.api("POST", f"{owner}/labels", {"name": f"{stem}-{number}", "color": "#ffffff"})

    def as_later_releases_do(request, forward):
        return world.front.forge(replace(request, target=f"{request.target}&page=1"))

    world.front.intercept(r"GET .*/labels\?(?!.*page=)", as_later_releases_do, times=99)
    repo.bot("--tune", "--label", "own-4", "--label", "shared-4")
    assert repo.pull().labels == ["own-4", "release-note-action-required", "shared-4"]
    assert len(world.api("GET", f"/repos/{repo.name}/labels")) == 6


@on("github", "gitlab")
def test_a_mirror_is_skipped(world):
    repo = world.repository(is_mirror=True)
    for arguments in (("--repo", repo.name), ("--org", "platform")):
        (outcome,) = world.outcomes(*arguments, "--tune", code=None)[repo.name]
        assert (outcome["status"], outcome["details"]) == ("skipped", ["it is a mirror"])


def test_a_sha256_repository_goes_from_opening_to_closing(world):
    """Not on Gitea, which has such repositories only with git 2.42 or later."""
    repo = world.repository(object_format="sha256")
    assert repo.statuses("--tune") == ["opened"]
    assert len(repo.branches()[TUNE_BRANCH]) == 64
    repo.commit({"README.md": "Our clusters.\n"})
    assert repo.statuses("--tune") == ["unchanged"]
    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["updated"]
    repo.commit({VARS: repo.text(TUNE_BRANCH)})
    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["up-to-date", "closed"]
    assert list(repo.branches()) == ["main"]


def test_a_submodule_of_a_sha256_repository_is_known_by_its_branch(world):
    modules = (
        f'[submodule "kubespray"]\npath = kubespray\nurl = {world.front.url}/kubespray.git\nbranch = release-2.26\n'
    )
    repo = world.repository(inventory(variables=NEEDS_27) | {".gitmodules": modules}, object_format="sha256")
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 64},kubespray")
    repo.git("commit", "--quiet", "--message=Add Kubespray")
    repo.push("main")
    (outcome,) = repo.bot("--to", "2.28")
    assert (outcome["status"], outcome["to"]) == ("opened", "2.27")


def test_sha256_is_found_with_gits_older_protocol_too(world):
    repo = world.repository(object_format="sha256")

    def without_version_2(request, forward):
        request.headers.pop("git-protocol", None)
        return forward()

    world.front.intercept("", without_version_2, times=99)
    assert repo.statuses("--tune") == ["opened"]


def test_sha1_is_tried_first_whatever_the_machine_prefers(world, monkeypatch):
    repo = world.repository()
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    assert repo.statuses("--tune", "--dry-run") == ["opened"]
    assert sum(request.path.endswith("/info/refs") for request in world.front.log) == 1
