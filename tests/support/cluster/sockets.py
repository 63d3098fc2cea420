"""What the real programs need around them, on Unix sockets: a container runtime, and a way to the kubelets."""

import contextlib
import os
import select
import socket
import socketserver
import struct
import threading

import h2.config
import h2.connection
import h2.events

UNIMPLEMENTED = "12"


def _message(*fields):
    """Protobuf, from pairs of a field's number and a small number, a text or another message."""
    encoded = b""
    for number, value in fields:
        body = value.encode() if isinstance(value, str) else value
        encoded += bytes([number << 3, body]) if isinstance(body, int) else bytes([number << 3 | 2, len(body)]) + body
    return encoded


# https://github.com/kubernetes/cri-api/blob/v0.34.0/pkg/apis/runtime/v1/api.proto
_ONE = _message((1, 1))
_DISK = _message((1, 1), (2, _message((1, "/var/lib"))), (3, _ONE), (4, _ONE))
_CONDITIONS = [(1, _message((1, name), (2, 1))) for name in ("RuntimeReady", "NetworkReady")]
_ANSWERS = {
    "Version": _message((1, "0.1.0"), (2, "containerd"), (3, "2.1.4"), (4, "v1")),
    "Status": _message((1, _message(*_CONDITIONS))),
    "ImageFsInfo": _message((1, _DISK), (2, _DISK)),
    "ListContainers": b"",
    "ListContainerStats": b"",
    "ListImages": b"",
    "ListPodSandbox": b"",
    "UpdateRuntimeConfig": b"",
}


class Runtime(socketserver.BaseRequestHandler):
    """Speaks just enough gRPC for a kubelet to become Ready."""

    def handle(self):
        connection = h2.connection.H2Connection(h2.config.H2Configuration(client_side=False, header_encoding="utf-8"))
        connection.initiate_connection()
        calls = {}
        while data := self.request.recv(65536):
            for event in connection.receive_data(data):
                if isinstance(event, h2.events.RequestReceived):
                    calls[event.stream_id] = dict(event.headers)[":path"].rpartition("/")[2]
                elif isinstance(event, h2.events.DataReceived):
                    connection.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
                elif isinstance(event, h2.events.StreamEnded):
                    self.answer(connection, event.stream_id, _ANSWERS.get(calls.pop(event.stream_id)))
            self.request.sendall(connection.data_to_send())

    def answer(self, connection, stream, message):
        connection.send_headers(stream, [(":status", "200"), ("content-type", "application/grpc")])
        if message is not None:
            connection.send_data(stream, struct.pack(">?I", False, len(message)) + message)
        connection.send_headers(stream, [("grpc-status", UNIMPLEMENTED if message is None else "0")], end_stream=True)


class Tunnel(socketserver.StreamRequestHandler):
    """The API server refuses a node on loopback. So nodes name other addresses, and this leads each to loopback."""

    def handle(self):
        request = list(iter(self.rfile.readline, b"\r\n"))
        port = int(request[0].split()[1].rpartition(b":")[2])
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as kubelet:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            while True:
                source = select.select([self.request, kubelet], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                (self.request if source is kubelet else kubelet).sendall(data)


def serve(path, handler):
    server = socketserver.ThreadingUnixStreamServer(path, handler)
    server.daemon_threads = True
    os.chmod(path, 0o666)
    threading.Thread(target=server.serve_forever, daemon=True).start()
