"""What is proposed for which repository, and what is held back."""

import json
import os
import subprocess
import sys

import pytest

from migrator.catalog.history import tags
from tests.bot.world import (
    CONFIG,
    NEEDS_27,
    NEEDS_28,
    TUNE_BRANCH,
    VARS,
    inventory,
    on,
    recorded,
    requirements,
    sharing,
)
from tests.support import HOSTS, program, run

TOO_OLD = "kube_version: v1.20.0\n"


def test_each_inventory_and_kind_of_work_has_a_pull_request_unless_files_are_shared(world):
    files = inventory("prod", NEEDS_28) | inventory("staging", NEEDS_28) | sharing("edge", "staging")
    repo = world.repository(files | recorded(prod="2.27", staging="2.27", edge="2.27"))
    found = repo.bot("--tune", "--to", "2.28")
    assert sorted((item["inventories"], item["work"]) for item in found) == [
        (names, work)
        for names in (["inventory/edge", "inventory/staging"], ["inventory/prod"])
        for work in ("tune", "upgrade")
    ]
    (prod,) = (
        pull for pull in repo.pulls() if pull.branch.startswith("kubespray-migrator/upgrade-2.28/inventory-prod")
    )
    assert repo.text(prod.branch, CONFIG) == recorded(prod="2.28", staging="2.27", edge="2.27")[CONFIG]
    assert repo.statuses("--tune") == ["unchanged"] * 2
    assert [pull.state for pull in repo.pulls()] == ["open"] * 4


def test_inventories_share_a_pull_request_only_for_work_that_edits_their_wrapper(world):
    wrapper = {"site.yml": "- import_playbook: kubernetes_sigs.kubespray.cluster\n  vars: {etcd_version: v3.5.12}\n"}
    repo = world.repository(inventory("prod") | inventory("staging") | wrapper | recorded(prod="2.27", staging="2.27"))
    assert sorted((item["work"], item["inventories"]) for item in repo.bot("--tune", "--to", "2.28")) == [
        ("tune", ["inventory/prod"]),
        ("tune", ["inventory/staging"]),
        ("upgrade", ["inventory/prod", "inventory/staging"]),
    ]
    (upgrade,) = (pull for pull in repo.pulls() if "upgrade" in pull.branch)
    assert "{etcd_version: 3.5.12}" in repo.text(upgrade.branch, "site.yml")


def test_the_commit_is_the_one_that_the_local_command_makes(world):
    repo = world.repository(inventory() | {CONFIG: "version: 1\ntuning:\n  api_qps: 70\n  api_burst: 90\n"})
    repo.bot("--tune", "--api-burst", 120)
    theirs = repo.last_commit(TUNE_BRANCH, "%T %B")
    repo.switch("main")
    run("tune", repo.folder, "--api-burst", 120, "--commit")
    assert repo.git("log", "-1", "--format=%T %B") == theirs
    assert "qps: 70" in repo.text(TUNE_BRANCH) and "burst: 120" in repo.text(TUNE_BRANCH)


def test_actions_without_edits_are_reported_and_open_nothing(world):
    repo = world.repository(inventory(variables="kube_version: 1.20.0\n") | recorded(prod="2.29"))
    result = world.run("--repo", repo.name, "--to", "2.30", "--format", "markdown")
    assert "| action required |" in result.stdout
    assert f"- [ ] Before 2.30: {VARS}:1: `kube_version` is 1.20.0" in result.stdout
    assert f"    [ ] Before 2.30: {VARS}:1" in result.stderr
    assert world.front.writes == []


def test_with_nothing_to_edit_only_the_recorded_release_moves(world):
    repo = world.repository(inventory() | recorded(prod="2.29"))
    assert repo.statuses("--to", "2.31") == ["opened"]
    repo.switch(repo.pull().branch)
    assert repo.git("diff", "--name-only", "HEAD^") == CONFIG
    assert "The inventory needs no edit" in repo.pull().body

    assert repo.statuses("--to", "2.30") == ["opened", "closed"]
    assert repo.statuses("--to", "2.27") == ["up-to-date", "closed"]


def test_a_pin_that_stayed_behind_the_recorded_release_makes_the_bot_wait(world):
    repo = world.repository(inventory(variables=NEEDS_27 + NEEDS_28) | recorded(prod="2.26") | requirements("2.26"))
    repo.bot("--to", "2.28", "--tune")
    upgrade, _ = repo.pulls()
    assert "pinned through `requirements.yml`" in upgrade.body
    repo.merge(upgrade)
    outcomes = repo.bot("--to", "2.28", "--tune")
    assert [item["status"] for item in outcomes] == ["waiting", "waiting"]
    assert "requirements.yml still says 2.26" in outcomes[0]["details"][0]
    for pull in repo.pulls():
        assert "requirements.yml still says 2.26" in "".join(repo.comments(pull))
    assert repo.statuses("--to", "2.28", "--tune") == ["waiting", "waiting"]
    assert world.front.writes == []

    repo.commit(requirements("2.28"))  # ahead of the inventory, which still needs its edits
    outcome = repo.bot("--to", "2.28")[0]
    assert (outcome["status"], outcome["to"]) == ("opened", "2.28")


def test_a_submodule_alone_pins_the_release_and_is_not_fetched(world):
    commits = {tag: commit for commit, tag in tags().items()}
    modules = f'[submodule "kubespray"]\n\tpath = kubespray\n\turl = {world.front.url}/upstream/kubespray.git\n'
    repo = world.repository(inventory(variables=NEEDS_27 + NEEDS_28) | {".gitmodules": modules})

    def pin(tag):
        repo.switch("main")
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{commits[tag]},kubespray")
        repo.git("commit", "--quiet", f"--message=Kubespray {tag}")
        repo.push("main")

    pin("v2.26.0")
    assert repo.bot("--to", "2.28")[0]["to"] == "2.27"
    assert not any("upstream" in request.path for request in world.front.log)
    repo.merge(repo.pull())
    waiting = repo.bot("--to", "2.28")[0]
    assert waiting["status"] == "waiting" and "the submodule kubespray still says 2.26" in waiting["details"][0]
    pin("v2.27.0")
    assert repo.statuses("--to", "2.28") == ["opened"]


def test_one_inventory_that_fails_stops_no_other(world):
    repo = world.repository(inventory("prod", NEEDS_28) | inventory("lab") | recorded(prod="2.27"))
    failed, opened = repo.bot("--to", "2.28", code=3)
    assert (failed["inventories"], opened["status"]) == (["inventory/lab"], "opened")
    assert f"give it a `release` in {CONFIG}" in failed["details"][0]


def test_a_removed_inventory_takes_its_pull_request_along(world):
    repo = world.repository()
    repo.bot("--tune")
    repo.commit(dict.fromkeys(inventory()))
    assert repo.statuses("--tune") == ["closed"]
    assert "no Kubespray inventory found" in world.run("--repo", repo.name, "--tune", code=2).stderr


def test_an_ansible_repository_for_something_else_is_passed_over(world):
    other = world.repository({"hosts.ini": "[web]\nwww1\n", "group_vars/web.yml": "port: 80\n"})
    at_root = world.repository({"hosts.ini": HOSTS})
    found = world.outcomes("--org", "platform", "--tune")
    assert [found[repo.name][0]["status"] for repo in (other, at_root)] == ["no-inventory", "opened"]


def test_another_process_writes_the_same_text(world):
    thresholds = "".join(f"  {name}.available: 5%\n" for name in ("memory", "nodefs", "imagefs", "pid"))
    variables = f"eviction_hard:\n{thresholds}eviction_hard_control_plane:\n  nodefs.inodesFree: 9%\n"
    repo = world.repository(inventory(variables=variables) | recorded(prod="2.26"))
    command = [sys.executable, "-m", "migrator", "bot", "--forge=gitlab", f"--url={world.front.url}", "--to=2.27"]
    for seed in "123":
        world.front.log.clear()
        subprocess.run([*command, "--repo", repo.name], env={**os.environ, "PYTHONHASHSEED": seed}, check=True)
        assert bool(world.front.writes) == (seed == "1")
    assert "eviction_hard.pid.available" in repo.pull().body


def test_a_dry_run_shows_everything_and_changes_nothing(world):
    repo = world.repository()
    table = world.run("--repo", repo.name, "--tune", "--dry-run").stdout
    assert "+kubelet_status_report_frequency: 5m" in table and "1 would open. Dry run" in table
    (planned,) = repo.bot("--tune", "--dry-run")
    assert world.front.writes == [] and not planned["pushed"]
    repo.bot("--tune")
    assert repo.pull().body.startswith(planned["body"])

    assert repo.statuses("--tune", "--dry-run", "--api-qps", 50, "--label", "new") == ["updated"]
    assert world.front.writes == []
    repo.commit({VARS: repo.text(TUNE_BRANCH)})
    report = json.loads(world.run("--repo", repo.name, "--tune", "--dry-run", "--format", "json").stdout)
    assert report["repositories"][0]["outcomes"][1]["status"] == "closed"
    assert world.front.writes == [] and report["requests"] == {"reads": 2, "writes": 0}


def test_the_cap_counts_only_new_pull_requests_and_pushes_nothing_beyond_it(world):
    repos = [world.repository() for _ in range(3)]
    for expected in (["deferred", "opened", "opened"], ["opened", "unchanged", "unchanged"]):
        found = world.outcomes("--org", "platform", "--tune", "--max-new", 2)
        assert sorted(item["status"] for (item,) in found.values()) == expected
        assert all(len(repo.branches()) == 1 + len(repo.pulls()) for repo in repos)


def test_shards_divide_the_fleet(world):
    names = [world.repository({}, org).name for org in ("platform", "platform/edge") for _ in range(4)]
    parts = [list(world.outcomes("--org", "platform", "--tune", "--shard", f"{k}/3")) for k in (1, 2, 3)]
    assert sorted(name for part in parts for name in part) == sorted(names)


def test_runs_on_different_bases_leave_each_other_alone(world):
    repo = world.repository()
    repo.push("env/staging")
    assert repo.statuses("--tune") + repo.statuses("--tune", "--base", "env/staging") == ["opened", "opened"]
    assert repo.statuses("--tune", "--base", "main") == ["unchanged"]
    assert [(pull.base, pull.state) for pull in repo.pulls()] == [("main", "open"), ("env/staging", "open")]
    assert repo.bot("--tune", "--base", "absent", code=3)[0]["details"] == ["there is no branch absent"]


@on("github", "gitlab")
def test_a_pull_request_follows_the_default_branch(world):
    repo = world.repository()
    repo.bot("--tune")
    repo.change(repo.pull(), base="master")
    assert repo.bot("--tune")[0]["details"] == ["only its base"]
    assert repo.pull().base == "main"


@pytest.mark.parametrize("way", ["amended", "under one of ours", "under our name"])
def test_a_persons_work_is_seen_wherever_it_is(world, monkeypatch, way):
    repo = world.repository()
    repo.bot("--tune")
    if way != "under our name":
        repo.commit({"mine": "work"}, TUNE_BRANCH, options=["--amend"] * (way == "amended"))
    if way != "amended":
        for role in ("AUTHOR", "COMMITTER"):
            monkeypatch.setenv(f"GIT_{role}_NAME", "kubespray-migrator")
            monkeypatch.setenv(f"GIT_{role}_EMAIL", "kubespray-migrator@noreply.invalid")
        repo.commit({"more": "work"}, TUNE_BRANCH)
    before = repo.branches(), repo.pull().body
    assert repo.statuses("--tune", "--api-qps", 50) == ["left-alone"]
    assert (repo.branches(), repo.pull().body) == before


def test_ticks_and_readiness_survive_an_update(world):
    repo = world.repository(inventory(variables=TOO_OLD) | recorded(prod="2.27"))
    repo.bot("--to", "2.28", "--draft")
    pull = repo.pull()
    repo.change(pull, body=pull.body.replace("- [ ]", "- [x]"), title=pull.title.removeprefix("Draft: "))
    assert repo.statuses("--to", "2.28", "--draft") == ["unchanged"]
    repo.commit({VARS: NEEDS_28 + TOO_OLD})
    assert repo.statuses("--to", "2.28", "--draft") == ["updated"]
    assert f"- [x] **2.28** `{VARS}:2`" in repo.pull().body
    assert not repo.pull().is_draft


def test_a_later_releases_pull_request_is_left_alone(world):
    repo = world.repository()
    repo.bot("--tune")
    repo.change(repo.pull(), body="<!-- kubespray-migrator v=2 novel=yes -->")
    assert repo.statuses("--tune", "--api-qps", 50) == ["left-alone"]
    assert world.front.writes == []


def test_sign_off_and_signature_are_added_to_an_open_pull_request(world, tmp_path):
    repo, key = world.repository(), tmp_path / "key"
    subprocess.run([program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (tmp_path / "signers").write_text(f"bot@example.org {key.with_suffix('.pub').read_text()}")
    repo.git("config", "gpg.ssh.allowedSignersFile", tmp_path / "signers")
    options = "--tune", "--signoff", "--author", "Cluster Bot <bot@example.org>"
    repo.bot("--tune")
    assert repo.statuses(*options) + repo.statuses(*options, "--signing-key", "key") == ["updated", "updated"]
    assert repo.last_commit(TUNE_BRANCH, "%G? %an %cn") == "G Cluster Bot Cluster Bot"
    assert repo.last_commit(TUNE_BRANCH).endswith("\nSigned-off-by: Cluster Bot <bot@example.org>")
    assert repo.statuses(*options, "--signing-key", "key") == ["unchanged"]


@on("github")
def test_a_huge_body_is_cut_openly(world):
    hosts = [f"node-{number:03}-{'x' * 40}" for number in range(300)]
    files = {f"inventory/prod/host_vars/{host}.yml": f"kube_version: v1.9.{n}\n" for n, host in enumerate(hosts)}
    files["inventory/prod/hosts.ini"] = HOSTS.replace("w1", "\n".join(hosts))
    repo = world.repository(inventory() | files | recorded(prod="2.27"))
    (outcome,) = repo.bot("--to", "2.28")
    body = repo.pull().body
    assert 60_000 < len(body) <= 65_536
    assert body.startswith("```release-note\naction required: ")
    assert f"size limit: {len(outcome['actions']) - body.count('- [ ]')} entries left out" in body
    assert "upgrade-cluster.yml" in body and "### Not checked" in body
    assert repo.statuses("--to", "2.28") == ["unchanged"]
