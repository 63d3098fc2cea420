"""The real programs, without privileges. Each stops at a missing file once it has accepted its settings."""

import functools
import os
import re
import socket
import subprocess
import tempfile

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import program, write

NOBODY = 65534


def _run(name, options, files=None):
    with tempfile.TemporaryDirectory() as folder, open(program(name), "rb") as binary:
        write(folder, files or {})
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        if account:
            os.chown(folder, NOBODY, NOBODY)
        # Through its descriptor, because the unprivileged account may not be able to reach the program's folder.
        command = [f"/proc/self/fd/{binary.fileno()}", *(option.replace("FOLDER", folder) for option in options)]
        done = subprocess.run(
            command, cwd=folder, pass_fds=[binary.fileno()], capture_output=True, text=True, timeout=60, **account
        )
    return done.stdout + done.stderr


def _config(version, kind, text):
    return {"config.yml": f"apiVersion: {version}\nkind: {kind}\n{text}"}


@functools.cache
def _key():
    form = serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
    return ec.generate_private_key(ec.SECP256R1()).private_bytes(*form)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def api_server(flags, config=""):
    options = [
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--cert-dir=certs"),
        *("--service-cluster-ip-range=10.96.0.0/24", "--service-account-issuer=https://127.0.0.1"),
        *("--service-account-key-file=sa.key", "--service-account-signing-key-file=sa.key"),
        *("--endpoint-reconciler-type=none", "--etcd-servers=unix://FOLDER/no-etcd", "--token-auth-file=absent"),
        f"--secure-port={free_port()}",
    ]
    return _run("kube-apiserver", [*options, *flags], {"sa.key": _key()})


def controller_manager(flags, config=""):
    return _run("kube-controller-manager", ["--kubeconfig=./absent", "--secure-port=0", *flags])


def scheduler(flags, config=""):
    options = ["--config=config.yml", "--secure-port=0", "--master=http://127.0.0.1:1", "--write-config-to=absent/out"]
    files = _config("kubescheduler.config.k8s.io/v1", "KubeSchedulerConfiguration", config)
    return _run("kube-scheduler", [*options, *flags], files)


def kubelet(flags, config=""):
    options = [
        *("--config=config.yml", "--root-dir=FOLDER/root", "--cert-dir=FOLDER/pki", "--kubeconfig=absent"),
        *("--container-runtime-endpoint=unix://FOLDER/no-runtime", "--address=127.0.0.1"),
    ]
    files = _config("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration", config)
    return _run("kubelet", [*options, *flags], files)


def proxy(flags, config=""):
    config += "clientConnection: {kubeconfig: absent}\nhostnameOverride: node\n"
    files = _config("kubeproxy.config.k8s.io/v1alpha1", "KubeProxyConfiguration", config)
    return _run("kube-proxy", ["--config=config.yml"], files)


def kubeadm(flags, config=""):
    """With the version, address and socket given, it looks nothing up."""
    config += "kubernetesVersion: v1.34.0\n---\napiVersion: kubeadm.k8s.io/v1beta4\nkind: InitConfiguration\n"
    config += "localAPIEndpoint: {advertiseAddress: 192.0.2.1}\nnodeRegistration: {criSocket: 'unix:///no-runtime'}\n"
    files = _config("kubeadm.k8s.io/v1beta4", "ClusterConfiguration", config)
    return _run("kubeadm", ["config", "validate", "--config=config.yml"], files)


def accepted(output):
    return bool(re.search(r"^ok$|absent\S*: no such file", output, re.MULTILINE))
