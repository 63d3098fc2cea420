"""A throwaway cluster: real etcd, API server, kubeadm and kubelets, in network and process namespaces of its own.

Nothing in it can be reached from outside, except by the `kubectl` that `running_cluster` provides. No container starts.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support import ROOT, missing, program, write

PROGRAMS = ("etcd", "kube-apiserver", "kubeadm", "kubectl", "kubelet", "ip", "mount", "openssl", "unshare")


class RealCluster(NamedTuple):
    folder: Path

    @property
    def kubeconfig(self):
        """It has a context for `admin`, which is the current one, and for each other user."""
        return self.folder / "kubeconfig"

    @property
    def programs(self):
        """The folder to put on PATH."""
        return self.folder / "bin"

    def kubectl(self, *arguments):
        command = [self.programs / "kubectl", "--kubeconfig", self.kubeconfig, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@contextmanager
def running_cluster(kubelets, cluster_configuration, users=()):
    """`kubelets` has, by name, fields for the kubelet's file. The first runs the control plane's static pods.

    Node N has the address 192.0.2.N. The users start without rights.
    """
    is_root = os.geteuid() == 0
    own_user = [] if is_root else ["--user", "--map-root-user"]
    unshare = [program("unshare"), *own_user, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    if subprocess.run([*unshare, "unshare", "--user", "true"], capture_output=True).returncode:
        missing("Support for user and network namespaces")
    # Not pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="cluster-") as folder:
        wishes = {
            "programs": {name: program(name) for name in PROGRAMS},
            "kubelets": kubelets,
            "cluster_configuration": cluster_configuration,
            "users": ["admin", *users],
            "is_root": is_root,
        }
        write(folder, {"wishes.json": json.dumps(wishes)})
        environment = {
            "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path]),
            "PATH": os.environ["PATH"],
            "HOME": folder,
        }
        command = [*unshare, sys.executable, "-m", "tests.support.cluster.inside"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        # The first process in there ends when its input closes, and the kernel then ends all the others.
        with subprocess.Popen(command, cwd=folder, env=environment, **pipes) as first:
            said = first.stdout.readline()
            assert said == "ready\n", said + first.stdout.read()
            _write_kubectl(folder, first.pid, is_root)
            yield RealCluster(Path(folder))


def _write_kubectl(folder, process, is_root):
    own_user = [] if is_root else ["--user", "--preserve-credentials"]
    command = shlex.join([program("nsenter"), f"--target={process}", *own_user, "--net", program("kubectl")])
    write(folder, {"bin/kubectl": f'#!/bin/sh\nKUBECACHEDIR={shlex.quote(folder)}/cache exec {command} "$@"\n'})
    os.chmod(Path(folder, "bin/kubectl"), 0o755)
