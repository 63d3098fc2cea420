"""The present bot carries on from the branches and pull requests that a released one left on a forge."""

import pytest

from tests.bot.world import NEEDS_27, NEEDS_28, VARS, inventory, on, recorded, requirements

pytestmark = pytest.mark.compat

TOO_OLD = "kube_version: v1.20.0\n"
# The bot cannot look into it, which gives a tuning a checklist.
ENCRYPTED = {"inventory/prod/host_vars/w1.yml": "$ANSIBLE_VAULT;1.1;AES256\n3030\n"}
REMARK = "Planned for Tuesday."


@pytest.fixture
def old_bot(released):
    def statuses(repo, *options):
        world = repo.world
        report = released.json("bot", "--forge", world.kind, "--url", world.front.url, "--repo", repo.name, *options)
        return [outcome["status"] for outcome in report["repositories"][0]["outcomes"]]

    return statuses


def tick_and_remark(repo, pull):
    assert "- [ ]" in pull.body
    repo.change(pull, body=pull.body.replace("- [ ]", "- [x]") + f"\n\n{REMARK}")


def assert_carried_on(repo, opened):
    pull = repo.pull()
    assert (pull.number, pull.branch, pull.state) == (opened.number, opened.branch, "open")
    assert repo.branches().keys() == {"main", opened.branch}
    assert pull.body.count("- [x]") == opened.body.count("- [ ]")
    assert pull.body.endswith(REMARK)


@on("gitea", "gitlab")
def test_a_tuning_is_carried_on(world, old_bot):
    repo = world.repository(inventory() | ENCRYPTED)
    assert old_bot(repo, "--tune", "--label", "tuning") == ["opened"]
    opened = repo.pull()
    tick_and_remark(repo, opened)
    repo.change(opened, labels=["urgent"])

    assert repo.statuses("--tune", "--label", "tuning", "--status-report-frequency", "2m") == ["updated"]
    assert_carried_on(repo, opened)
    assert "kubelet_status_report_frequency: 2m\n" in repo.text(opened.branch)
    assert repo.pull().labels == ["urgent"]


@on("gitlab")
def test_a_sizing_gains_the_job_workers_unless_it_was_declined(world, old_bot):
    options = "--tune", "--cronjobs", "3000"
    repo = world.repository(inventory() | ENCRYPTED)
    assert old_bot(repo, *options) == ["opened"]
    opened = repo.pull()
    tick_and_remark(repo, opened)

    repo.change(opened, state="closed")
    assert repo.statuses(*options) == ["declined"]

    repo.change(opened, state="open")
    assert repo.statuses(*options) == ["updated"]
    assert_carried_on(repo, opened)
    assert "kube_controller_concurrent_job_syncs: 60\n" in repo.text(opened.branch)


@on("gitea")
def test_an_upgrade_is_carried_on(world, old_bot):
    repo = world.repository(inventory(variables=TOO_OLD) | recorded(prod="2.27"))
    assert old_bot(repo, "--to", "2.28") == ["opened"]
    opened = repo.pull()
    tick_and_remark(repo, opened)
    repo.commit({VARS: NEEDS_28 + TOO_OLD})

    assert repo.statuses("--to", "2.28") == ["updated"]
    assert_carried_on(repo, opened)
    assert "helm_version: 3.16.4\n" in repo.text(opened.branch)


@on("gitlab")
def test_an_awkward_path_on_another_base_keeps_its_branch(world, old_bot):
    repo = world.repository(inventory("Zürich_1/" + "long-" * 10 + "name"))
    repo.push("release/2024")
    options = "--tune", "--base", "release/2024"
    assert old_bot(repo, *options) == ["opened"]
    opened, branches = repo.pull(), repo.branches()

    # A new wording may update the text.
    assert repo.statuses(*options) in (["unchanged"], ["updated"])
    assert (repo.pull().branch, repo.pull().state) == (opened.branch, "open")
    assert repo.branches().keys() == branches.keys()


@on("gitlab")
def test_a_merged_upgrade_is_followed_by_the_next(world, old_bot):
    repo = world.repository(inventory(variables=NEEDS_27 + NEEDS_28) | recorded(prod="2.26"))
    assert old_bot(repo, "--to", "2.28") == ["opened"]
    merged = repo.pull()
    repo.merge(merged)

    outcomes = repo.bot("--to", "2.28")
    assert (outcomes[0]["status"], outcomes[0]["to"]) == ("opened", "2.28")
    assert [pull.state for pull in repo.pulls()] == ["merged", "open"]
    assert merged.branch not in repo.branches()


@on("gitea")
def test_a_declined_one_stays_declined(world, old_bot):
    repo = world.repository()
    assert old_bot(repo, "--tune") == ["opened"]
    repo.change(repo.pull(), state="closed")

    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["declined"]
    assert world.front.writes == []


@on("gitea")
def test_one_with_a_persons_commit_is_left_alone(world, old_bot):
    repo = world.repository()
    assert old_bot(repo, "--tune") == ["opened"]
    repo.commit({"NOTES.md": REMARK}, repo.pull().branch)
    before = repo.branches(), repo.pull().body

    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["left-alone"]
    assert (repo.branches(), repo.pull().body) == before


@on("gitea")
def test_a_withdrawn_one_is_not_taken_for_declined(world, old_bot):
    repo = world.repository()
    assert old_bot(repo, "--tune") == ["opened"]
    repo.commit({VARS: repo.text(repo.pull().branch)})
    assert old_bot(repo, "--tune") == ["up-to-date", "closed"]
    repo.commit(inventory())

    assert repo.statuses("--tune") == ["opened"]
    withdrawn, reopened = repo.pulls()
    assert (withdrawn.state, reopened.state) == ("closed", "open")
    assert reopened.branch == withdrawn.branch


# Kubespray 2.30 rejects the version, and only 2.31 has an edit to make.
JUMPING = inventory(variables="kube_version: 1.31.4\ningress_nginx_enabled: false\n") | recorded(prod="2.28")


@on("gitea")
def test_one_that_spans_several_releases_is_corrected_or_replaced(world, old_bot):
    repo = world.repository(JUMPING | requirements("2.28"))
    assert old_bot(repo, "--to", "2.31") == ["opened"]
    opened = repo.pull()
    assert "as it is now" in opened.body
    tick_and_remark(repo, opened)

    assert repo.statuses("--to", "2.31") == ["updated"]
    assert_carried_on(repo, opened)
    assert "as it is now" not in repo.pull().body

    first, closed = repo.bot("--to", "2.31", "--bump")
    assert (first["status"], first["to"], closed["status"]) == ("opened", "2.29", "closed")
    assert first["url"] in repo.pulls()[0].body


@on("gitea")
@pytest.mark.parametrize("options", [[], ["--bump"]])
def test_a_declined_one_that_spans_several_releases_stays_declined(world, old_bot, options):
    repo = world.repository(JUMPING)
    assert old_bot(repo, "--to", "2.31") == ["opened"]
    repo.change(repo.pull(), state="closed")
    repo.delete(repo.pull().branch)

    assert repo.statuses("--to", "2.31", *options) == ["declined"]
    assert world.front.writes == []


@on("gitlab")
@pytest.mark.parametrize("record", [{}, recorded(prod="2.27")])
def test_the_pin_follows_a_merged_upgrade(world, old_bot, record):
    repo = world.repository(inventory(variables=NEEDS_28) | requirements("2.27") | record)
    assert old_bot(repo, "--to", "2.28") == ["opened"]
    repo.merge(repo.pull())

    (outcome,) = repo.bot("--to", "2.29", "--bump")
    assert (outcome["status"], outcome["to"]) == ("opened", "2.28")
    assert "2.28.1" in repo.text(outcome["branch"], "requirements.yml")


@on("gitlab")
def test_an_action_that_a_merged_one_left_open_comes_back(world, old_bot):
    repo = world.repository(inventory(variables=NEEDS_28 + "kube_network_plugin: cilium\n") | recorded(prod="2.27"))
    assert old_bot(repo, "--to", "2.28") == ["opened"]
    repo.merge(repo.pull())

    assert "cilium_remove_old_resources" in "".join(repo.bot("--to", "2.29", "--bump")[0]["actions"])
