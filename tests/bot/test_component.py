"""The tuning of one component, from an option, a fleet file or the repository's configuration."""

from tests.bot.world import CONFIG, TUNE_BRANCH, on
from tests.support import write
from tests.support.inventories import CONTROLLER, KUBELET

pytestmark = on("github")


def proposed(repo):
    return {name for name in (KUBELET, CONTROLLER) if name in repo.text(TUNE_BRANCH)}


def test_another_component_updates_the_open_pull_request(world):
    repo = world.repository()
    repo.bot("--tune")
    assert proposed(repo) == {KUBELET, CONTROLLER}

    repo.commit({CONFIG: "version: 1\ntuning: {component: controller-manager}\n"})
    assert repo.statuses("--tune") == ["updated"]
    assert proposed(repo) == {CONTROLLER}

    write(".", {"fleet.yml": "version: 1\ntune: true\ntuning: {component: kubelet}\n"})
    assert repo.statuses("--config", "fleet.yml") == ["updated"]
    assert proposed(repo) == {KUBELET}
    assert "controller" not in repo.pull().title
    assert "--component kubelet" in repo.pull().body


def test_narrowing_to_a_component_that_is_tuned_closes_it(world):
    repo = world.repository()
    repo.bot("--tune", "--component", "kubelet")
    repo.merge(repo.pull())
    assert "opened" in repo.statuses("--tune")
    assert "closed" in repo.statuses("--tune", "--component", "kubelet")


def test_the_command_for_the_full_report_has_no_option_of_the_other_component(world):
    repo = world.repository()
    repo.commit({CONFIG: "version: 1\ntuning: {component: kubelet, cronjobs: 1000}\n"})
    repo.bot("--tune")
    assert "--component kubelet" in repo.pull().body and "--cronjobs" not in repo.pull().body
