"""What was read from a cluster: only what is compared. It can be kept in a file."""

import json
import os
import tempfile
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from migrator import limits
from migrator.errors import FileError

KIND = "kubespray-migrator drift snapshot"
SCHEMA = 1
_REMEDY = "Save a new one with --save-snapshot."
Pace = Literal["", "short", "long"]


class Reading(Struct, omit_defaults=True):
    """One component on one node."""

    version: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    """None for one that it does not have. One that is not listed was not read."""
    problem: str = ""
    """Why the values could not be read."""
    is_ready: bool = True
    pace: Pace = ""
    """How often a kubelet reports, going by its heartbeats."""
    pace_seconds: int = 0


class Node(Struct):
    name: str
    addresses: list[str]
    components: dict[str, Reading]


class _Header(Struct):
    kind: str
    schema: int


class Snapshot(_Header):
    taken: str
    context: str
    cluster_name: str
    """As kubeadm recorded it. Empty if that could not be read."""
    nodes: list[Node]


def load(path: str) -> Snapshot:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise FileError(path, error.strerror or "cannot be read") from None
    try:
        text = data.decode(json.detect_encoding(data))
        if KIND not in text:
            raise FileError(path, f"is no snapshot that `drift` saved. {_REMEDY}")
        if msgspec.json.decode(text, type=_Header).schema != SCHEMA:
            raise FileError(path, f"is from another version of kubespray-migrator. {_REMEDY}")
        snapshot = msgspec.json.decode(text, type=Snapshot)
        limits.check_nesting([reading.values for node in snapshot.nodes for reading in node.components.values()])
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise FileError(path, f"is a damaged snapshot: {error}. {_REMEDY}") from None
    return snapshot


def check_destination(path: str) -> None:
    """Before the cluster is read, which can take a minute."""
    if not os.access(os.path.dirname(os.path.realpath(path)), os.W_OK):
        raise FileError(path, "cannot be written: its folder is missing or read-only")
    if not os.path.exists(path):
        return
    if not os.path.isfile(path):
        raise FileError(path, "is no regular file. Choose another name.")
    with open(path, "rb") as file:
        start = file.read(200)
    if start and KIND.encode() not in start:
        raise FileError(path, "exists and is no snapshot, so it is left as it is. Choose another name.")


def save(snapshot: Snapshot, path: str) -> None:
    """In one rename, so that a failure leaves the earlier snapshot."""
    destination = os.path.realpath(path)
    try:
        with tempfile.TemporaryDirectory(prefix=".snapshot-", dir=os.path.dirname(destination)) as folder:
            with open(os.path.join(folder, "new"), "wb") as file:
                file.write(msgspec.json.format(msgspec.json.encode(snapshot)) + b"\n")
            os.replace(file.name, destination)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from None
