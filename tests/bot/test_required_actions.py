"""Nobody is told to run a release that rejects the inventory, and no required action is lost with a merge."""

import pytest

from tests.bot.world import CONFIG, NEEDS_27, NEEDS_28, VARS, inventory, on, recorded, requirements

# Fine up to 2.29, while 2.30 needs 1.32, and 2.31 has an edit to make.
BEHIND = "kube_version: 1.31.4\ningress_nginx_enabled: false\n"
CILIUM = "kube_network_plugin: cilium\n"
PLAYBOOK = {"reserve.yml": "- hosts: all\n  tasks:\n    - debug: {msg: '{{ kube_master_cpu_reserved }}'}\n"}
HANDOVER = "cilium_remove_old_resources"


def test_a_pull_request_ends_at_the_first_release_that_rejects_the_inventory(world):
    repo = world.repository(inventory(variables=BEHIND) | recorded(prod="2.28"))
    (outcome,) = repo.bot("--to", "2.31")
    body = repo.pull().body
    assert outcome["to"] == "2.30"
    assert "take the cluster through 2.29**, one release at a time, with the inventory as it is now" in body
    assert "Do not run Kubespray 2.30 before the required actions" in body
    assert f"- [ ] **2.30** `{VARS}:1`" in body and "| 2.31 |" in body and "**2.31**" not in body
    sections = "release-note", "### Required actions", "### Roll out", "### Upstream", "### Not"
    assert sorted(sections, key=body.index) == list(sections)


def test_without_a_record_that_release_is_left_to_a_person(world):
    repo = world.repository(inventory(variables=BEHIND) | requirements("2.28"))
    (outcome,) = repo.bot("--to", "2.31")
    assert (outcome["status"], outcome["to"]) == ("action-required", "2.30")
    assert outcome["actions"][0].startswith(f"Before 2.30: {VARS}:1: `kube_version` is 1.31.4")


def test_an_open_pull_request_says_when_a_release_on_its_way_comes_to_reject_the_inventory(world):
    repo = world.repository(inventory(variables="ingress_nginx_enabled: false\n") | recorded(prod="2.28"))
    repo.bot("--to", "2.31")
    repo.commit({VARS: BEHIND})
    assert repo.statuses("--to", "2.31") == ["updated"]
    pull = repo.pull()
    assert "**run nothing from 2.30 on**" in pull.body and "as it is now" not in pull.body
    assert "only once its points below are settled" in " ".join(repo.last_commit(pull.branch).split())


@pytest.mark.parametrize("work", [["--to", "2.30"], ["--to", "2.30", "--bump"], ["--set", "cluster_name=example.org"]])
def test_an_inventory_that_cannot_run_is_not_up_to_date(world, work):
    repo = world.repository(inventory(variables=BEHIND + "cluster_name: example.org\n") | requirements("2.30"))
    (outcome,) = repo.bot(*work)
    assert outcome["status"] == "action-required"
    assert outcome["actions"][0].startswith(f"{VARS}:1: `kube_version` is 1.31.4")

    repo.commit({CONFIG: "version: 1\nacknowledged: [{rule: version-pin, reason: Our own checksums.}]\n"})
    assert repo.statuses(*work) == ["up-to-date"]


def test_a_release_that_is_only_assumed_raises_no_alarm(world):
    repo = world.repository(inventory(variables=BEHIND))
    assert repo.bot("--tune")[0]["actions"] == []


@on("gitea")
@pytest.mark.parametrize("work", [["--to", "2.31", "--bump"], ["--tune"], ["--set", "kubelet_max_pods=100"]])
def test_what_check_still_finds_comes_back_once_though_it_was_ticked(world, work):
    repo = world.repository(inventory(variables="kube_network_plugin: weave\n") | requirements("2.28"))
    repo.bot("--to", "2.29", "--bump")
    repo.change(repo.pull(), body=repo.pull().body.replace("- [ ]", "- [x]"))
    repo.merge(repo.pull())
    repo.bot(*work)
    (pull,) = repo.open_pulls()
    (item,) = (line for line in pull.body.split("\n") if "[weave-plugin-removed]" in line)
    assert item.startswith("- [ ]") and "release-note-action-required" in pull.labels
    assert "Weave" in repo.last_commit(pull.branch)


def test_an_old_name_in_a_playbook_comes_back_until_it_is_gone(world):
    repo = world.repository(inventory(variables=NEEDS_27 + NEEDS_28) | requirements("2.26") | PLAYBOOK)
    for release in ("2.27", "2.28", "2.29"):
        outcome = repo.bot("--to", "2.29", "--bump")[0]
        (action,) = outcome["actions"]
        assert action.startswith(f"Before {release}: reserve.yml:3: ") and "`kube_cpu_reserved`" in action
        repo.merge(*repo.open_pulls())
    assert repo.statuses("--to", "2.29", "--bump")[0] == "action-required"
    repo.commit({"reserve.yml": None})
    assert repo.statuses("--to", "2.29", "--bump") == ["up-to-date"]


def test_an_old_group_name_comes_back(world):
    hosts = "[kube-master]\ncp1\n[etcd]\ncp1\n[kube_node]\nw1\n"
    files = {"inventory/prod/hosts.ini": hosts, "backup.yml": "- hosts: kube-master\n  tasks: []\n"}
    repo = world.repository(inventory() | files | requirements("2.26"))
    repo.bot("--to", "2.28", "--bump")
    repo.merge(repo.pull())
    (action,) = repo.bot("--to", "2.28", "--bump")[0]["actions"]
    assert "backup.yml:1" in action and "change it to `kube_control_plane`" in action


def test_an_edit_that_was_refused_comes_back(world):
    variables = "base: &base\n  kube_master_cpu_reserved: 200m\n<<: *base\nkube_reserved: true\n"
    repo = world.repository(inventory(variables=variables) | recorded(prod="2.26") | requirements("2.26"))
    repo.bot("--to", "2.28", "--bump")
    assert "cannot-edit" in repo.pull().body
    repo.merge(repo.pull())
    repo.bot("--to", "2.28", "--bump")
    assert "cannot-edit" in repo.pulls()[-1].body


def test_what_leaves_no_trace_comes_back_until_it_is_ticked(world):
    repo = world.repository(inventory(variables=CILIUM) | requirements("2.27"))
    repo.bot("--to", "2.29", "--bump")
    merged = repo.pull()
    repo.merge(merged)
    repo.bot("--to", "2.29", "--bump")
    (item,) = (line for line in repo.pulls()[-1].body.split("\n") if HANDOVER in line)
    assert item.startswith("- [ ]") and "not ticked off there" in item

    repo.change(merged, body=merged.body.replace("- [ ]", "- [x]"))
    assert repo.statuses("--to", "2.29", "--bump") == ["updated"]
    assert HANDOVER not in repo.pulls()[-1].body


def test_what_leaves_no_trace_comes_back_only_once(world):
    repo = world.repository(inventory(variables=CILIUM) | requirements("2.27"))
    for _ in range(3):
        repo.bot("--to", "2.30", "--bump")
        repo.merge(*repo.open_pulls())
    assert [HANDOVER in pull.body.partition("### Upgrade")[0] for pull in repo.pulls()] == [True, True, False]


def test_an_action_outlives_a_release_that_had_no_pull_request(world):
    repo = world.repository(inventory(variables=NEEDS_27) | requirements("2.26") | PLAYBOOK)
    repo.bot("--to", "2.27")
    repo.merge(repo.pull())
    repo.commit(requirements("2.28"))
    assert repo.bot("--to", "2.28")[0]["actions"][0].startswith("reserve.yml:3: ")


def test_nobody_is_told_to_undo_a_merged_upgrade_whose_pin_has_yet_to_move(world):
    repo = world.repository(inventory(variables="kube_version: v1.31.4\n") | requirements("2.27"))
    repo.bot("--to", "2.28")
    repo.merge(repo.pull())
    for work in (["--to", "2.28"], ["--tune"]):
        outcome = repo.bot(*work)[0]
        assert (outcome["status"], outcome["actions"]) == ("waiting", [])
    assert "requirements.yml still says 2.27" in "".join(repo.comments(repo.pull()))


def test_pins_that_disagree_are_named(world):
    images = {
        f"{name}.Dockerfile": f"FROM quay.io/kubespray/kubespray:v2.{n}.0\n" for name, n in (("a", 27), ("b", 28))
    }
    (outcome,) = world.repository(inventory() | images).bot("--to", "2.31", code=3)
    assert all(name in outcome["details"][0] for name in images)


def test_ticks_go_along_to_a_pull_request_that_replaces_another(world):
    files = inventory(variables=NEEDS_28 + CILIUM) | recorded(prod="2.27")
    repo = world.repository(files)
    repo.bot("--to", "2.29")
    repo.change(repo.pull(), body=repo.pull().body.replace("- [ ]", "- [x]"))
    repo.commit(requirements("2.29"))
    assert repo.statuses("--to", "2.29") == ["opened", "closed"]
    (item,) = (line for line in repo.pulls()[-1].body.split("\n") if HANDOVER in line)
    assert item.startswith("- [x]")
