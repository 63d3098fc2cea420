import pytest

from tests.project.upstream import make_upstream


@pytest.fixture(scope="session")
def upstream(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
        return make_upstream(tmp_path_factory.mktemp("upstream"))
