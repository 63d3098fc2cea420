"""A real etcd, API server and controller manager on loopback, for as long as an ExitStack lives."""

import asyncio
import contextlib
import json
import secrets
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import httpx

from tests.kubernetes.programs import free_port
from tests.support import program, write

ACCOUNTS = "system:serviceaccount:kube-system:"
AUDITED = [f"{ACCOUNTS}job-controller", f"{ACCOUNTS}cronjob-controller"]
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "users": AUDITED}],
}


def relay(stack: contextlib.ExitStack, port: int, round_trip: float) -> int:
    """The port of a relay that holds all bytes back for half of the round trip, each way."""
    loop = asyncio.new_event_loop()

    async def carry(reader, writer):
        with contextlib.suppress(ConnectionError):
            while data := await reader.read(1 << 16):
                loop.call_later(round_trip / 2, writer.write, data)
        loop.call_later(round_trip / 2, writer.close)

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    stack.callback(loop.call_soon_threadsafe, server.close)
    return server.sockets[0].getsockname()[1]


class ControlPlane:
    def __init__(self, stack: contextlib.ExitStack, folder: Path) -> None:
        self.stack, self.folder = stack, folder
        self.port, self.token = free_port(), secrets.token_hex()
        write(folder, {"tokens.csv": f"{self.token},admin,1,system:masters\n", "audit.json": json.dumps(AUDIT_POLICY)})
        subprocess.run([program("openssl"), "genrsa", "-out", "sa.key"], cwd=folder, check=True, capture_output=True)
        etcd = f"http://127.0.0.1:{free_port()}"
        self._start(
            "etcd",
            f"--listen-client-urls={etcd} --advertise-client-urls={etcd}"
            f" --listen-peer-urls=http://127.0.0.1:{free_port()} --unsafe-no-fsync",
        )
        server = self._start(
            "kube-apiserver",
            f"--etcd-servers={etcd} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={self.port}"
            " --endpoint-reconciler-type=none --cert-dir=certs --token-auth-file=tokens.csv --authorization-mode=RBAC"
            " --service-account-key-file=sa.key --service-account-signing-key-file=sa.key"
            " --service-account-issuer=https://127.0.0.1 --service-cluster-ip-range=10.96.0.0/24"
            " --audit-policy-file=audit.json --audit-log-path=audit.log",
        )
        headers = {"Authorization": f"Bearer {self.token}"}
        url = f"https://127.0.0.1:{self.port}"
        self.api = httpx.Client(base_url=url, headers=headers, verify=False, trust_env=False, timeout=None)
        while not self._is_ready():
            if server.poll() is not None:
                raise SystemExit((folder / "kube-apiserver.log").read_text())
            time.sleep(0.5)

    def start_controllers(self, flags: str, round_trip: float) -> None:
        """As under kubeadm, each controller has its own account, client and rate limit."""
        server = f"https://127.0.0.1:{relay(self.stack, self.port, round_trip)}"
        config = {
            "clusters": [{"name": "it", "cluster": {"server": server, "insecure-skip-tls-verify": True}}],
            "users": [{"name": "it", "user": {"token": self.token}}],
            "contexts": [{"name": "it", "context": {"cluster": "it", "user": "it"}}],
            "current-context": "it",
        }
        write(self.folder, {"kubeconfig": json.dumps(config)})
        self._start(
            "kube-controller-manager",
            "--kubeconfig=kubeconfig --controllers=cronjob,job,garbagecollector --use-service-account-credentials"
            f" --leader-elect=false --secure-port=0 {flags}",
        )

    def requests(self, controller: str) -> Counter[str]:
        """What the API server's audit log holds for one controller."""
        entries = map(json.loads, (self.folder / "audit.log").read_text().splitlines())
        return Counter(
            f"{entry['verb']} {entry['objectRef']['resource']}"
            for entry in entries
            if entry["user"]["username"] == f"{ACCOUNTS}{controller}-controller"
        )

    def _start(self, name: str, flags: str) -> subprocess.Popen:
        with open(self.folder / f"{name}.log", "w") as log:
            process = subprocess.Popen([program(name), *flags.split()], cwd=self.folder, stdout=log, stderr=log)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def _is_ready(self) -> bool:
        try:
            return all(self.api.get(path).is_success for path in ("/readyz", "/api/v1/namespaces/default"))
        except httpx.TransportError:
            return False
