"""Every row of the decision table, on a real Gitea and on the stand-ins for GitHub and GitLab."""

import re

from tests.bot.front import HANG_UP
from tests.bot.world import CONFIG, TUNE_BRANCH, VARS, every_forge, fresh_name, inventory, recorded

pytestmark = every_forge
ACTION_LABEL = "release-note-action-required"


def notes(text):
    return re.findall(r"```release-note\n(.*?)\n```", text, re.DOTALL)


def test_opens_once_and_then_updates_the_same_pull_request(world):
    repo = world.repository()
    (opened,) = repo.bot("--tune")
    pull, tips = repo.pull(), repo.branches()
    assert (opened["status"], opened["pushed"], opened["branch"]) == ("opened", True, TUNE_BRANCH)
    assert opened["url"].endswith(f"/{pull.number}")
    assert (pull.state, pull.branch, pull.base, pull.labels) == ("open", TUNE_BRANCH, "main", [ACTION_LABEL])
    assert pull.title == repo.last_commit(TUNE_BRANCH, "%s")
    assert pull.body.startswith("```release-note\naction required: ")
    assert notes(pull.body) == notes(repo.last_commit(TUNE_BRANCH))
    assert "kubelet_status_report_frequency: 5m\n" in repo.text(TUNE_BRANCH)

    assert repo.statuses("--tune") == ["unchanged"]
    assert world.front.writes == []

    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["updated"]
    assert "kubelet_status_report_frequency: 2m\n" in repo.text(TUNE_BRANCH)
    assert repo.last_commit(TUNE_BRANCH, "%P") == tips["main"]
    assert "`2m`" in repo.pull().body


def test_a_base_that_moves_on_is_followed_only_when_it_conflicts(world):
    repo = world.repository()
    repo.bot("--tune")
    repo.commit({"README.md": "Our clusters.\n"})
    assert repo.statuses("--tune") == ["unchanged"]
    assert world.front.writes == []

    base = repo.commit({VARS: repo.text("main") + "kube_proxy_mode: ipvs\n"})
    (outcome,) = repo.bot("--tune")
    assert (outcome["status"], outcome["details"]) == ("updated", ["a new commit, since it conflicted with the base"])
    assert repo.last_commit(TUNE_BRANCH, "%P") == base
    assert repo.pull().state == "open"


def test_a_persons_commit_is_never_overwritten_or_deleted(world):
    repo = world.repository()
    repo.bot("--tune")
    theirs = repo.commit({"NOTES.md": "Roll out on Tuesday.\n"}, TUNE_BRANCH)
    (outcome,) = repo.bot("--tune", "--status-report-frequency", "2m")
    assert outcome["status"] == "left-alone"
    assert "Operator <operator@example.org>" in outcome["details"][0]
    assert repo.branches()[TUNE_BRANCH] == theirs and "`2m`" not in repo.pull().body

    repo.commit({VARS: repo.text(TUNE_BRANCH)})
    assert repo.statuses("--tune") == ["up-to-date", "left-alone"]
    assert (repo.branches()[TUNE_BRANCH], repo.pull().state) == (theirs, "open")


def test_a_push_has_a_lease(world):
    repo, theirs = world.repository(), []
    repo.bot("--tune")
    world.front.before("service=git-receive-pack", lambda: theirs.append(repo.commit({"late": ""}, TUNE_BRANCH)))
    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["deferred"]
    assert [repo.branches()[TUNE_BRANCH]] == theirs
    assert "`2m`" not in repo.pull().body


def test_a_declined_pull_request_stays_closed_until_recreated(world):
    repo = world.repository()
    repo.bot("--tune")
    repo.change(repo.pull(), state="closed")
    assert repo.statuses("--tune", "--status-report-frequency", "2m") == ["declined"]
    assert world.front.writes == []
    repo.delete(TUNE_BRANCH)
    assert repo.statuses("--tune") == ["declined"]
    assert world.front.writes == []

    assert repo.statuses("--tune", "--recreate") == ["opened"]
    assert repo.statuses("--tune") == ["unchanged"]
    assert [pull.state for pull in repo.pulls()] == ["closed", "open"]


def test_an_obsolete_pull_request_is_closed_and_may_come_back(world):
    repo = world.repository()
    repo.bot("--tune")
    tuned = repo.text(TUNE_BRANCH)
    repo.commit({VARS: "cluster_name: [unclosed\n"})
    assert repo.statuses("--tune", code=3) == ["failed"]
    assert world.front.writes == []

    repo.commit({VARS: tuned})
    assert repo.statuses("--tune") == ["up-to-date", "closed"]
    assert (repo.pull().state, list(repo.branches())) == ("closed", ["main"])
    assert "no longer needed" in repo.pull().body

    repo.commit(inventory())
    assert repo.statuses("--tune") == ["opened"]
    assert [pull.state for pull in repo.pulls()] == ["closed", "open"]


def test_an_upgrade_goes_release_by_release(world):
    variables = "kube_master_cpu_reserved: 200m\nkube_reserved: true\nhelm_version: v3.16.4\n"
    repo = world.repository(inventory(variables=variables) | recorded(prod="2.26"))
    for release in ("2.27", "2.28"):
        outcomes = repo.bot("--to", "2.28")
        pull = repo.pulls()[-1]
        assert (outcomes[0]["status"], outcomes[0]["to"]) == ("opened", release)
        assert pull.title == f"Upgrade to Kubespray {release} in inventory/prod"
        assert "| 2.28 |" in pull.body
        assert notes(pull.body) == notes(repo.last_commit(pull.branch))
        repo.merge(pull)
        assert f'release: "{release}"' in repo.text("main", CONFIG)
    assert repo.statuses("--to", "2.28") == ["up-to-date", "branch-deleted"]
    assert [pull.state for pull in repo.pulls()] == ["merged", "merged"]
    assert list(repo.branches()) == ["main"]


def test_labels_reviewers_and_drafts_are_set_once(world):
    repo = world.repository()
    options = "--tune", "--draft", "--label", "area/cluster", "--reviewer", "nobody-here", "--reviewer", "alice"
    (outcome,) = repo.bot(*options)
    pull = repo.pull()
    assert (pull.is_draft, pull.labels, pull.reviewers) == (True, ["area/cluster", ACTION_LABEL], ["alice"])
    assert outcome["status"] == "opened"
    assert outcome["details"][0].startswith("nobody-here was not asked to review")

    repo.change(pull, labels=["urgent"], body=f"{pull.body}\n\nPlanned for Tuesday.".replace("\n", "\r\n"))
    assert repo.statuses(*options) == ["unchanged"]
    assert world.front.writes == []

    assert repo.statuses(*options, "--label", "tuning", "--api-qps", "50") == ["updated"]
    pull = repo.pull()
    assert (pull.is_draft, pull.labels) == (True, ["tuning", "urgent"])
    assert "kube-api-qps" in pull.body and pull.body.endswith("Planned for Tuesday.")


def test_the_action_label_goes_when_the_action_does(world):
    variables = "helm_version: v3.16.4\nkube_version: v1.20.0\n"
    repo = world.repository(inventory(variables=variables) | recorded(prod="2.27"))
    repo.bot("--to", "2.28")
    assert repo.pull().labels == [ACTION_LABEL]
    repo.commit({VARS: "helm_version: v3.16.4\n"})
    assert repo.statuses("--to", "2.28") == ["updated"]
    assert repo.pull().labels == []


def cut_off_after(front, writes):
    """To the forge, a run that is killed is one from which nothing more arrives."""
    seen = []

    def act(request, forward):
        if len(seen) >= writes:
            return HANG_UP
        reply = forward()
        seen.extend([request] * request.is_write)
        return reply if len(seen) < writes else HANG_UP

    front.heal()
    front.intercept("", act, times=10_000)


def test_runs_that_are_cut_off_after_each_write_finish_each_other(world):
    repo = world.repository()

    def run_until_done(*options):
        for runs in range(1, 12):
            # Until the marker records them, labels and reviewers are sent again, so later runs get further.
            cut_off_after(world.front, max(1, runs - 1))
            if "failed" not in repo.statuses(*options, code=None) and not world.front.writes:
                return runs
        raise AssertionError("the runs never finished")

    assert run_until_done("--tune", "--reviewer", "alice") > 3
    pull = repo.pull()
    assert (pull.state, pull.labels, pull.reviewers) == ("open", [ACTION_LABEL], ["alice"])

    repo.commit({VARS: repo.text(TUNE_BRANCH)})
    assert run_until_done("--tune") > 2
    assert (repo.pull().state, list(repo.branches())) == ("closed", ["main"])


def test_an_organization_is_listed_page_by_page(world):
    org = fresh_name("fleet")
    world.repository({}, org)
    empty, archived = (world.repository({}, org, topics=["kubespray"]) for _ in range(2))
    tuned = world.repository(None, org, topics=["other", "kubespray"])
    world.archive(archived.name)
    found = world.outcomes("--org", org, "--topic", "Kubespray", "--tune", "--repo", f"{org}/gone", code=3)
    assert {name: (item["status"], *item["details"]) for name, (item,) in found.items()} == {
        empty.name: ("skipped", "it is empty"),
        archived.name: ("skipped", "it is archived"),
        tuned.name: ("opened",),
        f"{org}/gone": ("failed", f"{world.front.url} has no such repository, or the token cannot see it"),
    }
    assert "has no organization or group" in world.run("--org", "absent", "--tune", code=3).stderr
