"""An API server's answers for a cluster that a test describes, and a way to serve them to the real kubectl."""

import json
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from migrator.drift.settings import STATIC_PODS
from tests.support import program

TOKEN = "token-of-the-operator"
LONG_AGO = "2024-01-01T00:00:00Z"
_REASONS = {401: "Unauthorized", 403: "Forbidden", 404: "NotFound", 503: "ServiceUnavailable"}
# What `kubectl get nodes` asks first.
_ABOUT_THE_SERVER = {
    "version": {"gitVersion": "v1.34.3"},
    "api": {"versions": ["v1"]},
    "apis": {"groups": []},
    "v1": {"groupVersion": "v1", "resources": [{"name": "nodes", "kind": "Node", "verbs": ["list"]}]},
}


def timestamp(seconds):
    return datetime.fromtimestamp(seconds, timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass
class Node:
    name: str
    address: str = "192.0.2.1"
    version: str = "v1.34.3"
    config: dict = field(default_factory=dict)
    """What `configz` shows besides Kubespray's frequencies, or else its status code."""
    pods: dict = field(default_factory=dict)
    """By component, its flags."""
    ready: str = "True"
    delay: float = 0
    images: int = 0

    def as_object(self):
        status = {
            "addresses": [{"type": "InternalIP", "address": self.address}, {"type": "Hostname", "address": self.name}],
            "conditions": [{"type": "Ready", "status": self.ready, "lastHeartbeatTime": LONG_AGO}],
            "nodeInfo": {"kubeletVersion": self.version},
            "images": [{"names": [f"example.org/image{n}@sha256:{n:064}"], "sizeBytes": n} for n in range(self.images)],
        }
        return {"metadata": {"name": self.name}, "spec": {}, "status": status}

    def pod(self, component):
        image = f"example.org:5000/{component}:{self.version}"
        container = {"name": component, "image": image, "command": [component, *self.pods[component]]}
        metadata = {"name": f"{component}-{self.name}", "labels": {"component": component}}
        return {"metadata": metadata, "spec": {"nodeName": self.name, "containers": [container]}}


def control_plane(name, **fields):
    return Node(name, **{**fields, "pods": {**{pod: [] for pod in STATIC_PODS}, **fields.get("pods", {})}})


class Api:
    def __init__(self, *nodes, cluster_name="cluster.local", refused=None, delay=0):
        """`refused` has status codes by the last part of a path."""
        self.nodes = {node.name: node for node in nodes}
        self.cluster_name, self.refused, self.delay = cluster_name, refused or {}, delay
        self.requests = []

    def answer(self, address):
        url = urlsplit(address)
        self.requests.append(url.path)
        time.sleep(self.delay)
        *parents, last = url.path.split("/")
        if last in self.refused:
            return failure(self.refused[last])
        if last == "configz":
            return self._configz(self.nodes[parents[-2]])
        if last == "kubeadm-config":
            return 200, {"data": {"ClusterConfiguration": f"clusterName: {self.cluster_name}\n"}}
        if last in _ABOUT_THE_SERVER:
            return 200, _ABOUT_THE_SERVER[last]
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        items, start = self._items(last), int(query.get("continue", 0))
        end = start + int(query.get("limit", len(items)))
        header = {"apiVersion": "v1", "kind": f"{last[:-1].title()}List"}
        return 200, {
            **header,
            "metadata": {"continue": str(end) if end < len(items) else ""},
            "items": items[start:end],
        }

    def _items(self, kind):
        nodes = self.nodes.values()
        if kind == "pods":
            return [node.pod(component) for node in nodes for component in node.pods]
        if kind == "leases":
            return [{"metadata": {"name": node.name}, "spec": {"renewTime": timestamp(time.time())}} for node in nodes]
        return [node.as_object() for node in nodes]

    def _configz(self, node):
        time.sleep(node.delay)
        if isinstance(node.config, int):
            return failure(node.config)
        frequencies = {"nodeStatusUpdateFrequency": "10s", "nodeStatusReportFrequency": "10s"}
        return 200, {"kubeletconfig": {**frequencies, **node.config}}


def failure(code):
    status = {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": code, "reason": _REASONS[code]}
    return code, {**status, "message": _REASONS[code]}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):  # a client that has given up
            super().handle()

    def do_GET(self):
        is_known = self.headers["Authorization"] == f"Bearer {TOKEN}"
        code, content = self.server.api.answer(self.path) if is_known else failure(401)
        body = json.dumps(content).encode()
        self.send_response(code)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(api, folder, user=None, prefix=""):
    """Gives the path of a kubeconfig whose current context is `here`."""
    key, certificate, kubeconfig = (Path(folder, name).resolve() for name in ("tls.key", "tls.crt", "kubeconfig"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=api -addext"
    command = [program("openssl"), *request.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.api = api
        server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        cluster = {
            "server": f"https://127.0.0.1:{server.server_port}{prefix}",
            "certificate-authority": str(certificate),
        }
        content = {
            "current-context": "here",
            "clusters": [{"name": "cluster", "cluster": cluster}],
            "users": [{"name": "user", "user": {"token": TOKEN} if user is None else user}],
            "contexts": [{"name": "here", "context": {"cluster": "cluster", "user": "user"}}],
        }
        kubeconfig.write_text(json.dumps({"apiVersion": "v1", "kind": "Config", **content}))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield kubeconfig
        finally:
            server.shutdown()
