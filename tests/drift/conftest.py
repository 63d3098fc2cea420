import contextlib
import os
from pathlib import Path

import pytest

from migrator.drift.kubectl import Refused
from tests.support import program


class DirectKubectl:
    """Asks a stand-in without a process or a socket in between."""

    context = "here"

    def __init__(self, api):
        self.api = api

    def connected(self, show):
        return contextlib.nullcontext()

    def get(self, path):
        code, content = self.api.answer(path)
        if code != 200:
            raise Refused(code, content["message"])
        return content


@pytest.fixture(autouse=True)
def no_cluster_of_this_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "kubeconfig"))
    monkeypatch.setenv("KUBECACHEDIR", str(tmp_path / "kubectl-cache"))
    for name in [name for name in os.environ if name.startswith("KUBERNETES_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def connect(monkeypatch):
    """Has `drift` read the given stand-in."""

    def connect(api):
        monkeypatch.setattr("migrator.drift.kubectl.Kubectl", lambda *options: DirectKubectl(api))
        return api

    return connect


@pytest.fixture
def real_kubectl(monkeypatch):
    path = program("kubectl")
    monkeypatch.setenv("PATH", str(Path(path).parent), prepend=os.pathsep)
    return path
