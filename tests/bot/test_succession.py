"""An inventory has one pull request for each kind of work, also when what it needs changes under an open one."""

from tests.bot.world import NEEDS_27, NEEDS_28, TUNE_BRANCH, VARS, inventory, recorded, requirements, sharing

BOTH = inventory(variables=NEEDS_27 + NEEDS_28)


def states(repo):
    return [pull.state for pull in repo.pulls()]


def test_an_overtaken_pull_request_is_closed_once_the_base_has_its_edits(world):
    repo = world.repository(BOTH | requirements("2.26"))
    repo.bot("--to", "2.27")
    repo.switch(repo.pull().branch)
    edited = {name: (repo.folder / name).read_text() for name in repo.git("diff", "--name-only", "HEAD^").split("\n")}
    repo.commit(edited | requirements("2.27"))
    assert repo.statuses("--to", "2.27") == ["up-to-date", "closed"]


def test_no_second_upgrade_opens_beside_one_that_a_person_has_taken_over(world):
    repo = world.repository(BOTH | recorded(prod="2.26"))
    repo.bot("--to", "2.28")
    repo.commit({"NOTES.md": "Tuesday.\n"}, repo.pull().branch)
    repo.commit({VARS: NEEDS_28})
    (outcome,) = repo.bot("--to", "2.28")
    assert (outcome["status"], outcome["branch"]) == ("left-alone", repo.pull().branch)
    assert "would now propose something else" in "".join(repo.comments(repo.pull()))
    repo.change(repo.pull(), state="closed")
    assert repo.statuses("--to", "2.28") == ["opened"]


def test_a_replaced_pull_request_is_closed_even_if_another_inventory_fails(world):
    repo = world.repository(BOTH | inventory("lab") | recorded(prod="2.26"))
    repo.bot("--to", "2.28", code=3)
    repo.commit({VARS: NEEDS_28})
    assert repo.statuses("--to", "2.28", code=3) == ["failed", "opened", "closed"]
    assert states(repo) == ["closed", "open"]


def test_an_inventory_that_comes_to_share_files_joins_the_pull_request_or_its_refusal(world):
    repo = world.repository()
    repo.bot("--tune")
    repo.commit(sharing("edge", "prod"))
    assert repo.statuses("--tune") == ["updated"]
    assert repo.pull().branch == TUNE_BRANCH and "`inventory/edge`" in repo.pull().body
    repo.change(repo.pull(), state="closed")
    repo.delete(TUNE_BRANCH)
    assert repo.statuses("--tune") == ["declined"]
    assert states(repo) == ["closed"]


LAYER = {"common/hosts": "", "common/group_vars/k8s_cluster.yml": NEEDS_28}
LAYERING = {"ansible.cfg": "[defaults]\ninventory = common/hosts,inventory/prod/hosts.ini\n"}


def with_pull_requests_for_a_layer(world, *options):
    """As an earlier version left them, which took the layer for an inventory."""
    repo = world.repository(inventory() | LAYER | requirements("2.27"))
    repo.bot(*options)
    repo.commit(LAYERING)
    return repo, next(pull for pull in repo.pulls() if "/common-" in pull.branch)


def test_the_upgrade_of_a_layer_becomes_the_inventorys(world):
    repo, pull = with_pull_requests_for_a_layer(world, "--to", "2.28")
    (outcome,) = repo.bot("--to", "2.28")
    assert (outcome["status"], outcome["branch"]) == ("updated", pull.branch)
    assert outcome["inventories"] == ["inventory/prod"]
    repo.change(pull, state="closed")
    assert repo.statuses("--to", "2.28") == ["declined"]


def test_the_tuning_of_a_layer_gives_way_to_the_inventorys(world):
    repo, pull = with_pull_requests_for_a_layer(world, "--tune")
    kept, closed = repo.bot("--tune")
    assert (kept["branch"], closed["branch"], closed["status"]) == (TUNE_BRANCH, pull.branch, "closed")
    assert closed["details"] == [f"replaced by {kept['url']}"]
    assert kept["url"] in next(item.body for item in repo.pulls() if item.state == "closed")
