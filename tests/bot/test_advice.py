"""What the bot advises can be done by someone who has only the bot."""

import pytest

from tests.bot.world import CONFIG, NEEDS_28, inventory, recorded, requirements, sharing
from tests.project.upstream import GITMODULES

VAULT = "inventory/prod/group_vars/all/vault.yml"
LOCKED = inventory() | {VAULT: "$ANSIBLE_VAULT;1.1;AES256\n3132333435\n"}


def test_a_pull_request_advises_no_option_that_the_bot_lacks(world):
    repo = world.repository(LOCKED)
    (outcome,) = repo.bot("--tune")
    body = repo.pull().body
    assert "Run this again" not in body and "--release" not in body
    assert "add `--vault-password-file` to the command below" in body
    for text in (body, outcome["actions"][0]):
        assert f"acknowledge `locked-file` in `{CONFIG}`" in text

    repo.commit({CONFIG: "version: 1\nacknowledged:\n  - {rule: locked-file, reason: Only passwords.}\n"})
    assert repo.statuses("--tune") == ["updated"]
    assert "### Required actions" not in repo.pull().body


@pytest.mark.parametrize("work", [["--tune"], ["--to", "2.28"]])
def test_a_doubt_about_the_release_is_in_the_pull_request(world, work):
    repo = world.repository(inventory(variables=NEEDS_28) | {".gitmodules": GITMODULES + "\tbranch = release-2.27\n"})
    repo.bot(*work)
    body = repo.pull().body
    assert "2.27 was taken from the branch of the submodule" in body
    assert "--release" not in body.partition("was taken from")[2].splitlines()[0]
    assert f"give the inventory a `release` in `{CONFIG}`" in body


def test_without_a_pull_request_the_report_names_what_was_not_checked(world):
    repo = world.repository(LOCKED | requirements("2.29"))
    (outcome,) = repo.bot("--to", "2.30")
    assert (outcome["status"], outcome["details"][-1]) == ("up-to-date", f"not checked: {VAULT}")


def test_shared_files_on_different_releases_are_left_to_the_local_command(world):
    repo = world.repository(inventory() | sharing("edge", "prod") | recorded(prod="2.27", edge="2.26"))
    (outcome,) = repo.bot("--to", "2.28", code=3)
    assert "level them with `kubespray-migrator upgrade PATH`" in outcome["details"][0]


def test_a_link_that_leads_nowhere_is_in_the_pull_request(world, tmp_path):
    repo = world.repository(inventory() | {"inventory/prod/host_vars": tmp_path / "on-the-operators-machine"})
    assert repo.statuses("--tune") == ["opened"]
    body = repo.pull().body
    assert "acknowledge `hidden-file`" in body
    assert "run this again" not in body
