"""`after` holds an inventory back, and --inventory narrows a run."""

import pytest

from tests.bot.world import CONFIG, NEEDS_28, inventory, recorded, requirements, sharing
from tests.support import run

BOTH = inventory("prod", NEEDS_28) | inventory("staging", NEEDS_28)


def ordered(**leaders):
    """All on 2.27."""
    entries = "".join(
        f'  - path: inventory/{name}\n    release: "2.27"\n' + (f"    after: inventory/{leader}\n" if leader else "")
        for name, leader in leaders.items()
    )
    return {CONFIG: f"version: 1\ninventories:\n{entries}"}


def by_name(outcomes):
    return {item["inventories"][0].removeprefix("inventory/"): item["status"] for item in outcomes if item["to"]}


@pytest.mark.parametrize("leader", ["staging", "staging/", "staging/hosts.ini"])
def test_prod_waits_until_staging_has_merged_the_release(world, leader):
    repo = world.repository(BOTH | ordered(prod=leader, staging=None))
    waiting, opened = repo.bot("--to", "2.28")
    assert (waiting["status"], waiting["to"], opened["status"]) == ("waiting", "2.28", "opened")
    assert waiting["details"] == ["it waits for inventory/staging, which is on 2.27, to merge 2.28"]
    assert by_name(repo.bot("--to", "2.28", "--inventory", "prod")) == {"prod": "waiting"}
    repo.merge(repo.pull())
    assert by_name(repo.bot("--to", "2.28", "--inventory", "prod")) == {"prod": "opened"}


def test_only_releases_are_held_back(world):
    repo = world.repository(BOTH | ordered(prod="staging", staging=None))
    assert repo.statuses("--tune", "--set", "kubelet_max_pods=100") == ["opened"] * 4


def test_a_pull_request_that_was_open_already_stays_and_says_so(world):
    repo = world.repository(BOTH | ordered(prod=None, staging=None))
    repo.bot("--to", "2.28")
    prod, staging = repo.pulls()
    repo.commit(ordered(prod="staging", staging=None))
    outcomes = repo.bot("--to", "2.28")
    assert outcomes[0]["status"] == "waiting" and outcomes[0]["url"].endswith(f"/{prod.number}")
    assert "waits for inventory/staging" in "".join(repo.comments(prod))

    repo.merge(staging)
    repo.bot("--to", "2.28")
    (comment,) = repo.comments(prod)
    assert "waits" not in comment and repo.open_pulls()[0].number == prod.number


def test_prod_waits_for_a_staging_that_cannot_be_read(world):
    repo = world.repository(BOTH | inventory("staging", "a: [\n") | ordered(prod="staging", staging=None))
    failed, waiting = repo.bot("--to", "2.28", code=3)
    assert (failed["inventories"], waiting["status"]) == (["inventory/staging"], "waiting")
    assert "inventory/staging, which failed" in waiting["details"][0]


@pytest.mark.parametrize(
    ("leaders", "cycle"),
    [({"prod": "prod"}, "inventory/prod after inventory/prod"), ({"prod": "staging", "staging": "prod"}, " after ")],
)
def test_a_cycle_is_an_error(world, leaders, cycle):
    repo = world.repository(BOTH | ordered(**leaders))
    (outcome,) = repo.bot("--to", "2.28", code=3)
    for message in (outcome["details"][0], run("check", repo.folder, code=2).stderr):
        assert f"{CONFIG}:5: `after` makes a cycle" in message and cycle in message
    assert repo.pulls() == []


def test_a_cycle_through_shared_files_is_an_error(world):
    repo = world.repository(BOTH | sharing("dev", "prod") | ordered(dev=None, staging="dev", prod="staging"))
    outcomes = repo.bot("--to", "2.28", code=3)
    assert [item["status"] for item in outcomes] == ["failed", "failed"]
    assert "makes a cycle" in outcomes[0]["details"][0]


def test_a_leader_that_does_not_exist_is_an_error(world):
    repo = world.repository(BOTH | ordered(prod="stagin", staging=None))
    assert "names inventory/stagin, which does not exist" in repo.bot("--to", "2.28", code=3)[0]["details"][0]


def test_inventories_that_share_a_pin_move_together_and_are_told_the_order(world):
    repo = world.repository(BOTH | ordered(prod="staging", staging=None) | requirements("2.27"))
    (outcome,) = repo.bot("--to", "2.28", "--bump")
    assert outcome["details"] == ["inventory/prod cannot wait for inventory/staging, since they share files or a pin"]
    assert "Upgrade the cluster of `inventory/staging` before that of `inventory/prod`" in repo.pull().body
    blocks = repo.pull().body.partition("### Roll out")[2].split("```")[1::2][:3]
    assert [("staging/hosts" in block, "prod/hosts" in block, "get nodes" in block) for block in blocks] == [
        (True, False, False),
        (False, False, True),
        (False, True, False),
    ]


def test_a_release_counts_as_merged_while_the_shared_pin_has_yet_to_follow(world):
    config = ordered(prod="staging", staging=None)[CONFIG].removesuffix('"2.27"\n') + '"2.28"\n'
    repo = world.repository(
        inventory("prod", NEEDS_28) | inventory("staging") | requirements("2.27") | {CONFIG: config}
    )
    assert by_name(repo.bot("--to", "2.28", "--bump")) == {"prod": "opened", "staging": "waiting"}
    repo.merge(repo.pull())
    repo.bot("--to", "2.28", "--bump")
    assert "2.28.1" in repo.text(repo.open_pulls()[0].branch, "requirements.yml")


@pytest.mark.parametrize("pattern", ["staging", "inventory/staging", "./inventory/staging/", "*/stag*", "s*"])
def test_a_narrowed_run_touches_nothing_else(world, pattern):
    repo = world.repository(BOTH | inventory("lab", "a: [\n") | recorded(prod="2.27", staging="2.27"))
    repo.bot("--to", "2.28", "--tune", code=3)
    outcomes = repo.bot("--to", "2.28", "--tune", "--inventory", pattern)
    assert [(*item["inventories"], item["status"]) for item in outcomes] == [("inventory/staging", "unchanged")] * 2
    assert world.front.writes == []


def test_a_narrowed_run_writes_what_a_whole_one_does_for_shared_files(world):
    repo = world.repository(inventory() | sharing("edge", "prod"))
    repo.bot("--tune")
    assert repo.statuses("--tune", "--inventory", "prod") == ["unchanged"]


def test_a_pattern_that_matches_nothing_is_bad_usage(world):
    repo = world.repository()
    assert "matches" in world.run("--repo", repo.name, "--tune", "--inventory", "pro", code=2).stderr
