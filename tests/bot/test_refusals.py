"""Labels and reviewers that the forge will not take."""

import pytest

from tests.bot.front import HANG_UP, Reply
from tests.bot.world import VARS, inventory, on, recorded

ACTION_LABEL = "release-note-action-required"
NO_NEW_LABELS = Reply(403, {"message": "You do not have permission to create labels on this repository."})
UNRESOLVED = Reply(
    422,
    {"message": "Validation Failed", "errors": [{"message": "Could not resolve to a node with the global id of 'X'."}]},
)


def refuse(world, word, reply):
    """Every write that names it, except those of the text."""

    def act(request, forward):
        is_text = {"body", "description"} & set(request.json or ())
        return reply if word in f"{request.path} {request.json}" and not is_text else forward()

    world.front.intercept("^(POST|PUT|DELETE) /api/", act, times=999)


def edits(world):
    return [request for request in world.front.log if "/api/" in request.path and "title" in (request.json or ())]


@pytest.mark.parametrize(
    ("world", "reply", "advice"),
    [
        ("github", NO_NEW_LABELS, "create the label beforehand, or give the token Issues: write"),
        ("github", Reply(404, {"message": "Not Found"}), "create the label beforehand"),
        ("github", UNRESOLVED, "next run tries again"),
        ("gitlab", Reply(500, b"Sorry"), "next run tries again"),
        ("gitea", Reply(403, {"message": "forbidden"}), "write:issue"),
    ],
    indirect=["world"],
)
def test_a_refused_label_stops_nothing_and_is_added_once_it_is_allowed(world, reply, advice):
    repo, options = world.repository(), ("--tune", "--label", "tuning", "--reviewer", "alice")
    refuse(world, ACTION_LABEL, reply)
    (outcome,) = repo.bot(*options)
    (refusal,) = outcome["details"]
    assert (outcome["status"], repo.pull().labels, repo.pull().reviewers) == ("opened", ["tuning"], ["alice"])
    assert refusal.startswith(f"the label {ACTION_LABEL} was not added") and advice in refusal

    (outcome,) = repo.bot(*options)
    assert (outcome["status"], outcome["details"], edits(world)) == ("unchanged", [refusal], [])

    options += "--status-report-frequency", "2m"
    assert repo.statuses(*options) == ["updated"]
    assert "`2m`" in repo.pull().body

    world.front.heal()
    (outcome,) = repo.bot(*options)
    assert (outcome["details"], repo.pull().labels) == (["only its labels"], [ACTION_LABEL, "tuning"])


@on("github", "gitlab")
def test_a_label_that_may_not_be_removed_goes_once_it_may(world):
    variables = "helm_version: v3.16.4\nkube_version: v1.20.0\n"
    repo = world.repository(inventory(variables=variables) | recorded(prod="2.27"))
    repo.bot("--to", "2.28")
    repo.commit({VARS: "helm_version: v3.16.4\n"})
    refuse(world, ACTION_LABEL, Reply(403, {"message": "Forbidden"}))
    (outcome,) = repo.bot("--to", "2.28")
    assert f"the label {ACTION_LABEL} was not removed" in outcome["details"][-1]
    assert "action required:" not in repo.pull().body
    assert (repo.statuses("--to", "2.28"), edits(world)) == (["unchanged"], [])

    world.front.heal()
    assert (repo.statuses("--to", "2.28"), repo.pull().labels) == (["updated"], [])


@on("github")
@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (UNRESOLVED, "Organization > Members: read"),
        (Reply(403, {"message": "Forbidden"}), "Organization > Members: read"),
        (Reply(404, {"message": "Not Found"}), "Organization > Members: read"),
        (Reply(502, b""), "next run tries again"),
    ],
)
def test_a_team_that_the_token_cannot_ask_is_asked_once_it_can(world, reply, advice):
    repo, options = world.repository(), ("--tune", "--reviewer", "platform/sre", "--reviewer", "alice")
    refuse(world, "sre", reply)
    (outcome,) = repo.bot(*options)
    (refusal,) = outcome["details"]
    assert refusal.startswith("platform/sre was not asked to review") and advice in refusal
    assert repo.pull().reviewers == ["alice"]
    assert (repo.statuses(*options), edits(world)) == (["unchanged"], [])

    world.front.heal()
    assert (repo.statuses(*options), repo.pull().reviewers) == (["updated"], ["alice", "team:sre"])


@on("github")
def test_a_pull_request_that_github_does_not_know_yet_is_waited_for(world):
    repo = world.repository()
    for path in ("labels", "requested_reviewers"):
        world.front.fail(f"POST .*/{path}$", UNRESOLVED, times=2)
    (outcome,) = repo.bot("--tune", "--reviewer", "alice")
    assert (outcome["details"], repo.pull().labels, repo.pull().reviewers) == ([], [ACTION_LABEL], ["alice"])


@on("github")
@pytest.mark.parametrize("word", [ACTION_LABEL, "alice"])
@pytest.mark.parametrize("reply", [HANG_UP, Reply(429, b"", {"Retry-After": 1})], ids=["no answer", "rate limit"])
def test_silence_and_a_spent_rate_limit_are_no_refusals(world, word, reply):
    refuse(world, word, reply)
    assert world.repository().statuses("--tune", "--reviewer", "alice", code=3) == ["failed"]
