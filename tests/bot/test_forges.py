"""The adapters, where forges differ."""

import pytest

from migrator.bot.credentials import Token
from migrator.bot.forges import FORGES
from migrator.bot.forges.pacing import Clock
from tests.bot.front import HANG_UP
from tests.bot.world import TUNE_BRANCH, every_forge, on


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
