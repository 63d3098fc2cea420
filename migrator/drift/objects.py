"""The parts of Kubernetes' objects that we look at, and how to list them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
from msgspec import Struct, field

from migrator.drift.kubectl import FAILED, NODES, Kubectl, Refused

PAGE = 500
Shape = TypeVar("Shape")


class Metadata(Struct):
    name: str = ""
    labels: dict[str, str] = field(default_factory=dict)


class NodeObject(Struct):
    metadata: Metadata
    spec: dict[str, Any] = field(default_factory=dict)
    status: dict[str, Any] = field(default_factory=dict)

    @property
    def version(self) -> str:
        return str(self.status.get("nodeInfo", {}).get("kubeletVersion", ""))

    @property
    def addresses(self) -> list[str]:
        return [item["address"] for item in self.status.get("addresses") or () if item.get("type") == "InternalIP"]

    @property
    def conditions(self) -> list[dict[str, Any]]:
        return self.status.get("conditions") or []

    @property
    def is_down(self) -> bool:
        return _ready(self.conditions).get("status") == "Unknown"

    @property
    def heartbeat(self) -> float | None:
        text = _ready(self.conditions).get("lastHeartbeatTime")
        return converted(text, datetime).timestamp() if text else None


class Container(Struct):
    name: str = ""
    image: str = ""
    command: list[str] = field(default_factory=list)
    args: list[str] = field(default_factory=list)


class PodSpec(Struct, rename="camel"):
    containers: list[Container]
    node_name: str = ""


class Pod(Struct):
    metadata: Metadata
    spec: PodSpec
    status: dict[str, Any] = field(default_factory=dict)

    @property
    def component(self) -> str:
        return self.metadata.labels.get("component", "")

    @property
    def container(self) -> Container:
        """The program's own, as a patch may have added others."""
        containers = self.spec.containers or [Container()]
        return next((container for container in containers if container.name == self.component), containers[0])

    @property
    def is_unready(self) -> bool:
        return _ready(self.status.get("conditions") or []).get("status") == "False"


class LeaseSpec(Struct, rename="camel"):
    renew_time: datetime | None = None


class Lease(Struct):
    metadata: Metadata
    spec: LeaseSpec = field(default_factory=LeaseSpec)


class ConfigMap(Struct):
    data: dict[str, str] = field(default_factory=dict)


class Configz(Struct):
    kubeletconfig: dict[str, Any]


class _Page(Struct):
    items: list[Any] | None
    metadata: dict[str, Any] = field(default_factory=dict)


def _ready(conditions: list[dict[str, Any]]) -> dict[str, Any]:
    return next((condition for condition in conditions if condition.get("type") == "Ready"), {})


def converted(data: Any, shape: type[Shape]) -> Shape:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError:
        raise Refused(FAILED, "the answer is not from a Kubernetes API server") from None


def listed(kubectl: Kubectl, path: str, shape: type[Shape]) -> list[Shape]:
    """In one answer. A query for pages would have an `&`, at which a wrapper's shell cuts the command."""
    return [converted(item, shape) for item in converted(kubectl.get(path), _Page).items or ()]


def listed_nodes(kubectl: Kubectl) -> Iterator[NodeObject]:
    """In pages, as each lists its images."""
    query = {"limit": PAGE}
    while True:
        page = converted(kubectl.get(f"{NODES}?{urlencode(query)}"), _Page)
        yield from (converted(item, NodeObject) for item in page.items or ())
        if not page.metadata.get("continue"):
            return
        query["continue"] = page.metadata["continue"]
