"""The commands work as printed, wherever a repository keeps Kubespray."""

import subprocess
from pathlib import Path

import pytest

from tests.pins.repositories import COMMITS, add_submodule, requirements
from tests.rollout.pasting import commands, instructions, kubespray, paste, words
from tests.support import HOSTS, commit_all, git, run, write

INVENTORY = {
    "my inventory/base/hosts.ini": HOSTS,
    "my inventory/base/group_vars/all.yml": "layered: base\n",
    "my inventory/prod/hosts.ini": "[kube_node]\nw2\n",
    "my inventory/prod/group_vars/all.yml": "layered: prod\n",
    "it's.yml": "extra: +e\n",
}
SOURCES = ("-i", "my inventory/base/hosts.ini", "-i", "my inventory/prod/hosts.ini", "-e", "@it's.yml")
PLAIN = {"prod/hosts.ini": HOSTS}


def in_checkout():
    write(".", kubespray("."))
    return [], {}


def as_submodule():
    add_submodule(COMMITS["v2.31.0"], path="vendor/kubespray")
    write(".", kubespray("vendor/kubespray"))
    return [], {}


def with_own_configuration():
    write(".", {**kubespray("kubespray"), "ansible.cfg": "[defaults]\nroles_path = own:kubespray/roles\n"})
    return [], {}


def as_collection():
    write(".", requirements("v2.31.0"))
    installed = write("../installed", kubespray("ansible_collections/kubernetes_sigs/kubespray"))
    return [], {"ANSIBLE_COLLECTIONS_PATH": str(installed.resolve())}


def beside_the_repository():
    write("..", kubespray("their kubespray"))
    return ["--kubespray", "../their kubespray"], {}


def somewhere():
    return ["--release", "2.31"], {"KUBESPRAY": str(write("../elsewhere", kubespray(".")).resolve())}


@pytest.fixture(autouse=True)
def repository(workplace, monkeypatch):
    (workplace / "repository").mkdir()
    monkeypatch.chdir(workplace / "repository")
    commit_all()


@pytest.mark.parametrize(
    "layout", [in_checkout, as_submodule, with_own_configuration, as_collection, beside_the_repository, somewhere]
)
def test_the_commands_reach_their_hosts_with_every_source(layout):
    write(".", INVENTORY)
    options, environment = layout()
    steps = instructions("tune", *SOURCES, *options, "--api-qps", "50")
    facts, first_node, *_, control_plane = commands(steps, "ansible-playbook")
    assert paste([*commands(steps, "export "), facts, first_node, control_plane], **environment) == {
        "facts": dict.fromkeys(["cp1", "w1", "w2"], "prod+e"),
        "cluster": {"w1": "prod+e"},
        "upgrade_cluster": {"cp1": "prod+e"},
    }
    assert bool(commands(steps, "ANSIBLE_CACHE_PLUGIN")) == (layout in (with_own_configuration, as_collection))


@pytest.mark.parametrize("layout", [as_submodule, as_collection, somewhere])
def test_an_upgrade_runs_from_the_same_places(layout):
    write(".", INVENTORY)
    _, environment = layout()
    steps = instructions("upgrade", *SOURCES, "--from", "2.30", "--to", "2.31")
    ran = paste(commands(steps, "ansible-playbook"), **environment)
    assert ran == {"upgrade_cluster": dict.fromkeys(["cp1", "w1", "w2"], "prod+e")}
    assert "drains each node" in words(steps) and "cannot downgrade" in words(steps)


def test_the_commit_message_has_the_same_commands():
    write(".", INVENTORY)
    in_checkout()
    commit_all()
    run("tune", *SOURCES, "--commit")
    lines = [line for line in git("log", "-1", "--format=%B").splitlines() if "ansible-playbook" in line]
    assert paste(lines[1:])["cluster"] == dict.fromkeys(["cp1", "w1", "w2"], "prod+e")


def test_a_checkout_that_nobody_named_stops_the_shell():
    write(".", PLAIN)
    command = commands(instructions("tune", "--release", "2.31"))[0]
    done = subprocess.run(["/bin/sh", "-c", command], env={}, capture_output=True, text=True)
    assert done.returncode and "KUBESPRAY" in done.stderr


def test_a_checkout_of_another_release_is_not_the_one_to_upgrade_from():
    write(".", PLAIN)
    write("..", kubespray("old", "2.30.0"))
    [command] = commands(instructions("upgrade", "--kubespray", "../old", "--to", "2.31"), "ansible-playbook")
    assert "old" not in command and "KUBESPRAY" in command


def test_a_moved_pin_is_fetched_before_the_upgrade():
    write(".", PLAIN)
    add_submodule(COMMITS["v2.30.0"])
    assert commands(instructions("upgrade", "--bump", "--to", "2.31"))[:2] == [
        "git submodule update --init -- kubespray",
        "(cd kubespray && ansible-playbook -b -i ../prod/hosts.ini upgrade-cluster.yml)",
    ]


def test_kubespray_as_a_role_is_no_collection():
    write(
        ".", {**PLAIN, "requirements.yml": requirements("v2.31.0")["requirements.yml"].replace("collections", "roles")}
    )
    assert not commands(instructions("tune", "--release", "2.31"), "kubernetes_sigs")


@pytest.mark.parametrize(
    ("settings", "variables", "asks"),
    [
        ("", "token: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  00\n", True),
        ("", "# token: !vault |\n", False),
        ("vault_password_file = .password\n", "token: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  00\n", False),
    ],
)
def test_a_vault_password_is_asked_for_where_ansible_has_none(settings, variables, asks):
    write(".", {**PLAIN, **requirements("v2.31.0"), "prod/group_vars/all.yml": variables})
    Path("ansible.cfg").write_text(f"[defaults]\n{settings}")
    assert {"--ask-vault-pass" in item for item in commands(instructions("tune"), "ansible-playbook")} == {asks}


def test_merging_of_mappings_is_not_lost_on_the_way_into_the_checkout():
    write(".", {**PLAIN, **kubespray("kubespray"), "ansible.cfg": "[defaults]\nhash_behaviour = merge\n"})
    assert "export ANSIBLE_HASH_BEHAVIOUR=merge" in commands(instructions("tune"))


def configure(command):
    entry = f"version: 1\ninventories:\n  - path: prod\n    release: '2.30'\n    command: {command}\n"
    write(".", {**PLAIN, ".kubespray-migrator.yml": entry})


@pytest.mark.parametrize("arguments", [("tune", "--api-qps", "50"), ("upgrade", "--to", "2.31")])
def test_a_teams_own_command_stands_in_and_is_never_run(arguments):
    configure("touch ran ENV=prod")
    steps = instructions(*arguments, "--write")
    assert "touch ran ENV=prod" in commands(steps) and not commands(steps, "ansible-playbook")
    assert "must run upgrade-cluster.yml" in words(steps)
    assert not Path("ran").exists()


def test_a_secret_in_the_command_is_masked():
    configure("make deploy VAULT_TOKEN=hunter2")
    assert "hunter2" not in run("tune", "--format", "json").stdout


@pytest.mark.parametrize("command", ['"make\\ndeploy"', '""', '"echo `id`"', "[make]"])
def test_a_command_that_cannot_be_shown_as_it_is_is_refused(command):
    configure(command)
    assert ".kubespray-migrator.yml:5" in run("tune", code=None).stderr
