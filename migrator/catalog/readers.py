"""Which parts of a cluster a variable reaches. `python -m migrator.maintenance` rebuilds the data."""

import enum

from msgspec import Struct

from migrator.catalog.release import Release


class Part(enum.Enum):
    """Each is applied in a way of its own, or is worth naming in a note."""

    KUBELET = "kubelet"
    API_SERVER = "kube-apiserver"
    CONTROLLER = "kube-controller-manager"
    SCHEDULER = "kube-scheduler"
    API_SERVER_FILE = "kube-apiserver-file"
    """A file that the program reads when it starts, and for which Kubespray does not restart it."""
    SCHEDULER_FILE = "kube-scheduler-file"
    KUBEADM = "kubeadm"
    """The rest of kubeadm's ClusterConfiguration, which may reach any static pod."""
    ETCD_POD = "etcd-pod"
    """Only where kubeadm runs etcd."""
    CONTROL_PLANE_HOST = "control-plane-host"
    """The other tasks of the control plane's role, which both playbooks run."""
    PROXY = "kube-proxy"
    LABELS = "node-label"
    TAINTS = "node-taint"
    JOINING = "joining"
    """Read only while a node or the cluster is created."""
    RUNTIME = "runtime"
    NETWORK = "network"
    ETCD = "etcd"
    ADD_ON = "add-on"
    OTHER = "other"


class Readers(Struct):
    """The file's `method` defines both tables."""

    parts: dict[Part, dict[str, list[str]]]
    read_by_peers: dict[str, list[str]]


def parts_reading(name: str, release: Release, patch: int | None) -> set[Part]:
    """Without a patch number, in any tag of the release."""
    tables = release.generated("readers.json", Readers).parts
    return {part for part, table in tables.items() if any(release.is_in(span, patch) for span in table.get(name, ()))}


def is_read_by_peers(name: str, release: Release) -> bool:
    """Whether one host's value may go into the files of others."""
    return any(map(release.is_in, release.generated("readers.json", Readers).read_by_peers.get(name, ())))
