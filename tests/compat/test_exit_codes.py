"""A command line exits as it did in a released version."""

import shutil

import pytest

from tests.bot.world import inventory
from tests.support import HOSTS, write

pytestmark = pytest.mark.compat

FILES = {
    "clean/hosts.ini": HOSTS,
    "misspelt/hosts.ini": HOSTS,
    "misspelt/group_vars/all.yml": "kubelet_max_pod: 80\n",
    "broken/hosts.ini": HOSTS,
    "broken/group_vars/all.yml": "cluster_name: [unclosed\n",
    "nothing/README.md": "No inventory here.\n",
}

# The code shows what each row is for, and keeps a slip in a row from passing as the same usage error twice.
COMMANDS = [
    (0, "--version"),
    (2, "no-such-command"),
    (0, "tune prod --release 2.31"),
    (0, "tune prod --release 2.31 --write"),
    (1, "tune prod --release 2.31 --check"),
    (2, "tune prod --release 2.31 --write --commit"),
    (2, "tune prod --release 2.31 --status-report-frequency soon"),
    (2, "tune prod --release 2.31 --concurrent cron-job"),
    (2, "tune nothing --release 2.31"),
    (3, "tune broken --release 2.31"),
    (3, "tune prod broken --release 2.31 --check"),
    (0, "upgrade legacy --from 2.24 --to 2.31"),
    (0, "upgrade clean --from 2.30 --to 2.31 --check"),
    (1, "upgrade legacy --from 2.24 --to 2.31 --check"),
    (2, "upgrade legacy --to 2.31"),
    (2, "upgrade legacy --from 2.28 --to 2.24"),
    (2, "upgrade legacy --from 2.24 --only no-such-rule"),
    (2, "upgrade legacy --from 2.24 --api-qps 50"),
    (3, "upgrade broken --from 2.24"),
    (0, "check clean --release 2.31"),
    (1, "check misspelt --release 2.31"),
    (1, "check misspelt --release 2.31 --format sarif"),
    (2, "check clean --release 1.0"),
    (3, "check broken --release 2.31"),
    (0, "explain kubelet_max_pods prod --release 2.31"),
    (0, "explain set_nowhere prod --release 2.31"),
    (2, "explain kubelet_max_pods prod --host no-such-host"),
    (3, "explain kubelet_max_pods broken"),
    (0, "rules"),
    (2, "rules no-such-rule"),
    (2, "verify prod"),
    (2, "verify prod --kubespray nothing"),
    (2, "verify prod --kubespray mini-kubespray --against-kubespray mini-kubespray"),
]

BOT_COMMANDS = [
    (0, "--repo {clusters} --tune --dry-run"),
    (2, "--repo {clusters}"),
    (2, "--repo {clusters} --to 2.31 --api-qps 50"),
    (2, "--repo {clusters} --tune --shard 0/4"),
    (2, "--repo {clusters} --tune --topic kubespray"),
    (2, "--repo no-owner --tune"),
    (2, "--repo {website} --tune"),
    (3, "--repo platform/absent --tune"),
]


@pytest.mark.parametrize(("code", "command"), COMMANDS)
def test_a_command(released, on_both, code, command):
    def exit_code(version):
        write(".", FILES)
        for name in ("prod", "legacy", "mini-kubespray"):
            shutil.copytree(released.fixtures / name, name)
        return version.run(*command.split(), code=None).code

    assert on_both(exit_code) == (code, code)


@pytest.mark.parametrize(("code", "command"), BOT_COMMANDS)
def test_the_bot(on_both, world, code, command):
    clusters = world.repository(inventory())
    website = world.repository({"README.md": "No inventory here.\n"})
    options = command.format(clusters=clusters.name, website=website.name).split()

    def exit_code(version):
        return version.run("bot", "--forge", world.kind, "--url", world.front.url, *options, code=None).code

    assert on_both(exit_code) == (code, code)
