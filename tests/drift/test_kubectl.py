"""Through the real kubectl, and through programs that stand in its place."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
import pytest

from migrator.drift.kubectl import Kubectl
from tests.drift.stand_in import TOKEN, Api, Node, control_plane, serving
from tests.support import ROOT, report, run, write
from tests.support.inventories import inventory

CREDENTIAL = {"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": TOKEN}}


@pytest.fixture(autouse=True)
def api(real_kubectl):
    inventory("kubelet_max_pods: 9\n")
    return Api(control_plane("cp1", config={"maxPods": 9}), Node("w1"))


@pytest.fixture
def wrapper(monkeypatch):
    def wrapper(script):
        os.chmod(write("bin", {"kubectl": f"#!/bin/sh\n{script}\n"}) / "kubectl", 0o755)
        monkeypatch.setenv("PATH", os.path.abspath("bin"), prepend=os.pathsep)

    return wrapper


def plugin(script):
    command = {"command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"}
    return {"exec": {"apiVersion": CREDENTIAL["apiVersion"], **command}}


def test_it_reads_every_page_and_keeps_the_path_of_a_gateway(api, monkeypatch):
    monkeypatch.setattr("migrator.drift.objects.PAGE", 1)
    with serving(api, write("other", {"x": ""}), prefix="/k8s/clusters/c-1") as kubeconfig:
        entry = report("drift", "hosts.ini", "--kubeconfig", kubeconfig, code=1)
    assert (entry["limit"], entry["matching"], entry["context"]) == ("w1", ["cp1"], "here")
    assert all(path.startswith("/k8s/clusters/c-1/") for path in api.requests)


def test_the_proxy_is_private_only_reads_and_ends_with_its_wrapper(api, wrapper, real_kubectl):
    wrapper(f'{real_kubectl} "$@"; exit $?')
    with serving(api, "."), Kubectl(None, None, 15).connected(print):
        (proxy,) = [child for child in psutil.Process().children(recursive=True) if child.name() == "kubectl"][-1:]
        socket = next(word.partition("=")[2] for word in proxy.cmdline() if word.startswith("--unix-socket"))
        assert Path(socket).parent.stat().st_mode & 0o077 == 0
        assert "LISTEN" not in [connection.status for connection in proxy.net_connections()]
        with httpx.Client(transport=httpx.HTTPTransport(uds=socket)) as client:
            assert client.delete("http://localhost/api/v1/nodes/w1").status_code == 403
    assert has_ended(proxy)
    assert not Path(socket).parent.exists()


def has_ended(process):
    for _ in range(200):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_a_kubectl_behind_a_second_shell_is_run_for_each_request(api, wrapper, real_kubectl):
    wrapper(f'exec sh -c "{real_kubectl} $*"')  # as ssh passes a command on
    api.refused["pods"] = 403
    with serving(api, "."):
        entry = report("drift", "hosts.ini", code=1)
    assert entry["limit"] == "w1"
    assert "may not list the pods" in entry["unknown"][0]["reason"]


def test_a_kubectl_that_knows_only_two_commands(api, wrapper):
    configz = api.answer("/api/v1/nodes/w1/proxy/configz")[1]
    write(".", {"nodes": json.dumps(api.answer("/api/v1/nodes")[1]), "configz": json.dumps(configz)})
    wrapper(
        'case "$*" in "get nodes -o json") cat nodes;; "get --raw /api/v1/nodes/w1/proxy/configz") cat configz;;'
        ' *) echo "not allowed here" >&2; exit 1;; esac'
    )
    entry = report("drift", "hosts.ini", code=1)
    reasons = {row["component"]: row["reason"] for row in entry["unknown"]}
    assert entry["limit"] == "w1"
    assert "`kubectl get --raw /api/v1/nodes/NAME/proxy/configz` shows why" in reasons["kubelet"]
    assert reasons["kube-scheduler"].endswith("pods of `kube-system`: not allowed here")


def test_a_credential_plugin_runs_once_and_its_prompt_is_shown(api):
    script = f"echo run >> {os.getcwd()}/runs; printf 'Open the login page: ' >&2; echo '{json.dumps(CREDENTIAL)}'"
    with serving(api, ".", plugin(script)):
        done = run("drift", "hosts.ini", code=1)
    assert (done.stderr, Path("runs").read_text()) == ("Open the login page: ", "run\n")


@pytest.mark.parametrize(
    ("user", "options", "words"),
    [
        ({"token": "expired"}, [], "Log in again"),
        (plugin("exit 7"), [], "exit code 7"),
        (plugin("sleep 60"), ["--timeout=1"], "no answer within 1 s"),
        (None, ["--context=absent"], "absent"),
    ],
)
def test_a_login_that_fails(api, user, options, words):
    with serving(api, ".", user):
        assert words in run("drift", "hosts.ini", *options, code=3).stderr
    assert api.requests == []


def test_a_server_that_has_gone(api):
    with serving(api, "."):
        pass
    done = run("drift", "hosts.ini", "--format", "json", code=3)
    assert "refused" in done.stderr
    assert "kubectl get nodes" in json.loads(done.stdout)["errors"][0]["message"]


def test_a_kubelet_that_hangs_is_unknown(api, monkeypatch):
    get = Kubectl.get
    # Only the request that hangs is hurried, so that a busy machine does not fail the others.
    monkeypatch.setattr(Kubectl, "get", lambda self, path, *rest: get(self, path, *([0.2] if "/w1/" in path else rest)))
    api.nodes["w1"].delay = 60
    with serving(api, "."):
        entry = report("drift", "hosts.ini")
    assert [(row["host"], "did not answer in time" in row["reason"]) for row in entry["unknown"]] == [("w1", True)]


def test_without_kubectl(monkeypatch):
    monkeypatch.setattr("migrator.drift.kubectl.shutil.which", lambda name: None)
    assert "not on PATH. Install it" in run("drift", "hosts.ini", code=3).stderr


def test_without_a_context_no_server_is_tried(wrapper, real_kubectl):
    wrapper(f'test "$1" = config && exec {real_kubectl} "$@"; touch tried')
    assert "no current context" in run("drift", "hosts.ini", code=3).stderr
    assert not Path("tried").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_kubectl(api, number):
    api.nodes["w1"].delay = 600
    command = [sys.executable, "-m", "migrator", "drift", "hosts.ini", "--timeout=600"]
    options = {"env": {**os.environ, "PYTHONPATH": str(ROOT)}, "stderr": subprocess.PIPE, "text": True}
    # A shell starts background jobs with SIGINT ignored.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with serving(api, "."), subprocess.Popen(command, **options) as process:
        while "/api/v1/nodes/w1/proxy/configz" not in api.requests and process.poll() is None:
            time.sleep(0.05)
        (proxy,) = psutil.Process(process.pid).children()
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read()) == (130, "Interrupted.\n")
    assert has_ended(proxy)
