import pytest

from tests.bot.conftest import gitea_server, no_real_forge, sleeps, world  # noqa: F401
from tests.compat.versions import PRESENT, RELEASED_COMMITS, install


@pytest.fixture(scope="session", params=RELEASED_COMMITS)
def released(request, tmp_path_factory):
    return install(RELEASED_COMMITS[request.param], tmp_path_factory.mktemp("released"))


@pytest.fixture
def on_both(released, tmp_path, monkeypatch):
    """Gives what `act(version)` returns for the released version and for the present one, each in an empty folder."""

    def in_folder(name, act, version):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        return act(version)

    def on_both(act):
        return in_folder("old", act, released), in_folder("new", act, PRESENT)

    return on_both
