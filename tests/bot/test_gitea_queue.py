"""Gitea closes the pull requests of a deleted branch late, even one that was opened since."""

import pytest

from tests.bot.front import Reply
from tests.bot.world import TUNE_BRANCH, VARS, inventory, on

pytestmark = on("gitea")
FEED = "/activities/feeds"
OTHER_TUNING = "--tune", "--status-report-frequency", "2m"


def settled_states(world, repo):
    world.drain(repo)
    return [pull.state for pull in repo.pulls()]


def withdrawn_by_the_bot(repo):
    repo.commit({VARS: repo.text(TUNE_BRANCH)})
    assert repo.statuses("--tune") == ["up-to-date", "closed"]
    repo.commit(inventory())


def merged_and_deleted(repo):
    repo.world.merge(repo, repo.pull(), delete_branch_after_merge=True)


def declined_and_deleted(repo):
    repo.change(repo.pull(), state="closed")
    repo.delete(TUNE_BRANCH)


@pytest.mark.parametrize("end", [withdrawn_by_the_bot, merged_and_deleted, declined_and_deleted])
def test_the_next_pull_request_waits_until_gitea_has_acted_on_the_deletion(world, end):
    repo = world.repository()
    repo.bot("--tune")
    assert not any(FEED in request.path for request in world.front.log)
    with world.held_queue() as release:
        end(repo)
        world.front.before(rf"{FEED}\?limit=\d+$", lambda: world.front.before(FEED, release))
        assert "Gitea is behind" not in world.run("--repo", repo.name, *OTHER_TUNING, "--recreate").stderr
    assert settled_states(world, repo)[1:] == ["open"]


@pytest.mark.parametrize("feed", [Reply(200, []), Reply(404, {})], ids=["slow", "hidden"])
def test_one_that_gitea_closes_all_the_same_is_not_declined(world, feed):
    repo = world.repository()
    repo.bot("--tune")
    with world.held_queue():
        declined_and_deleted(repo)
        world.front.fail(FEED, feed, times=99)
        result = world.run("--repo", repo.name, *OTHER_TUNING, "--recreate")
        assert ("Gitea is behind" in result.stderr) == (feed.status == 200)
    assert settled_states(world, repo) == ["closed", "closed"]
    assert repo.statuses(*OTHER_TUNING) == ["declined"]  # while the feed does not tell

    world.front.heal()
    assert repo.statuses(*OTHER_TUNING) == ["opened"]
    assert settled_states(world, repo) == ["closed", "closed", "open"]


def closed(repo):
    repo.change(repo.pull(), state="closed")


def deleted_and_restored(repo):
    repo.switch(TUNE_BRANCH)
    repo.delete(TUNE_BRANCH)
    repo.push(TUNE_BRANCH)


def deleted_just_before_a_run(repo):
    repo.delete(TUNE_BRANCH)
    assert repo.statuses(*OTHER_TUNING) == ["updated"]


@pytest.mark.parametrize("end", [closed, deleted_and_restored, deleted_just_before_a_run])
def test_what_the_owner_of_the_token_ends_while_gitea_is_behind_stays_declined(world, monkeypatch, end):
    monkeypatch.setenv("MIGRATOR_TOKEN", world.persons_token)
    repo = world.repository()
    with world.held_queue():
        repo.bot("--tune")
        end(repo)
    assert settled_states(world, repo) == ["closed"]
    assert repo.statuses("--tune") == ["declined"]
