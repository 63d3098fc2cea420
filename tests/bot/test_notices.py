"""The one comment that says why the bot leaves a pull request alone or waits."""

from tests.bot.front import Reply
from tests.bot.world import NEEDS_27, NEEDS_28, TUNE_BRANCH, VARS, every_forge, inventory, requirements


def taken_over(world):
    repo = world.repository()
    repo.bot("--tune")
    ours = repo.branches()[TUNE_BRANCH]
    repo.commit({"NOTES.md": "Tuesday.\n"}, TUNE_BRANCH)
    return repo, ours


@every_forge
def test_one_comment_follows_the_reason_until_the_branch_is_handed_back(world):
    repo, ours = taken_over(world)
    pull = repo.pull()
    for number in range(3):
        repo.comment(pull, f"Remark {number}.")
    assert repo.statuses("--tune", "--dry-run") == ["left-alone"]
    assert world.front.writes == []

    assert repo.statuses("--tune") == ["left-alone"]
    comment = repo.comments(pull)[3]
    assert "leaves this pull request alone" in comment and "commits by Operator" in comment
    assert "reset it to the bot's commit" in comment
    repo.comment(pull, "".join(f"> {line}\n" for line in comment.split("\n")) + "\nOn purpose.")
    assert repo.statuses("--tune") == ["left-alone"]
    assert world.front.writes == []

    untuned = repo.text("main")
    repo.commit({VARS: repo.text(TUNE_BRANCH)})
    repo.bot("--tune")
    assert "no longer needed" in repo.comments(pull)[3]

    repo.commit({VARS: untuned})
    repo.git("push", "--quiet", "--force", repo.remote, f"{ours}:refs/heads/{TUNE_BRANCH}")
    assert repo.statuses("--tune") == ["unchanged"]
    comments = repo.comments(pull)
    assert len(comments) == 5 and "Nothing holds" in comments[3] and comments[4].endswith("On purpose.")
    repo.bot("--tune")
    assert world.front.writes == []


@every_forge
def test_a_merged_pull_request_says_what_the_next_one_waits_for(world):
    repo = world.repository(inventory(variables=NEEDS_27 + NEEDS_28) | requirements("2.26"))
    repo.bot("--to", "2.28")
    merged = repo.pull()
    repo.merge(merged)
    repo.bot("--to", "2.28")
    (comment,) = repo.comments(merged)
    assert "requirements.yml still says 2.26" in comment

    repo.commit(requirements("2.27"))
    repo.bot("--to", "2.28")
    (comment,) = repo.comments(merged)
    assert "Nothing holds" in comment


def test_a_failure_leaves_the_comment_as_it_is(world):
    repo, _ = taken_over(world)
    repo.bot("--tune")
    repo.commit({VARS: "a: [\n"})
    repo.bot("--tune", code=3)
    assert world.front.writes == []


def test_a_refused_comment_fails_nothing(world):
    repo, _ = taken_over(world)
    world.front.fail("POST .*/notes", Reply(403, {"message": "The discussion is locked"}))
    (outcome,) = repo.bot("--tune")
    assert outcome["status"] == "left-alone" and "The discussion is locked" in outcome["details"][-1]


def test_a_persons_name_does_not_act(world, monkeypatch):
    repo = world.repository()
    repo.bot("--tune")
    monkeypatch.setenv("GIT_AUTHOR_NAME", "@everyone closes #1")
    repo.commit({"NOTES.md": "Tuesday.\n"}, TUNE_BRANCH)
    repo.bot("--tune")
    (comment,) = repo.comments(repo.pull())
    assert "everyone" in comment and "@everyone" not in comment and "closes #1" not in comment
