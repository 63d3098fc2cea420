"""The kubelet's settings and the controller manager's flags, and the variables that we offer for them."""

import re
from functools import cache
from typing import Any

from msgspec import Struct

from migrator.catalog.kubernetes_data import LARGEST_INT32, TunedFlag, controller_data
from migrator.catalog.lifetimes import Life, table
from migrator.catalog.playbook import CLUSTER, CONTROL_PLANE
from migrator.catalog.release import Version, parse_version
from migrator.regex import Regex

KUBELET_MAPPING = "kubelet_config_extra_args"
NODE_MAPPING = "kubelet_node_config_extra_args"
CONTROLLER_MAPPING = "kube_kubeadm_controller_extra_args"
UPDATE_FREQUENCY = "kubelet_status_update_frequency"
UPDATE_KEY = "nodeStatusUpdateFrequency"
DEFAULT_UPDATE_FREQUENCY = "10s"
KUBELET_SOURCE = "https://github.com/kubernetes-sigs/kubespray/issues/13726"
CONTROLLER_SOURCE = "https://kubernetes.io/docs/reference/command-line-tools-reference/kube-controller-manager/"

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = Regex(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|[uµμm]s|[smh])")


def seconds(value: Any) -> float | None:
    """A Go duration such as `1h30m`, or None for what the kubelet would refuse."""
    if not isinstance(value, str):
        return None
    text = value[1:] if value.startswith(("+", "-")) else value
    if text == "0":
        return 0
    total, position = 0.0, 0
    while part := _DURATION_PART.match(text, position):
        total, position = total + float(part[1]) * _SECONDS[part[2]], part.end()
    if not text or position < len(text) or total * 1e9 >= 2**63:
        return None
    return -total if value.startswith("-") else total


def flag_name(key: Any) -> str:
    """The controller manager treats underscores in a flag as hyphens."""
    return str(key).replace("_", "-")


class Component(Struct, frozen=True):
    """A program that takes its settings from one of Kubespray's mappings."""

    name: str
    group: str
    """The hosts that run it."""
    mapping: str

    def key_of(self, written: Any) -> str:
        """The setting that a key of the mapping stands for."""
        return flag_name(written) if self is CONTROLLER else str(written)


KUBELET = Component("kubelet", CLUSTER, KUBELET_MAPPING)
CONTROLLER = Component("controller manager", CONTROL_PLANE, CONTROLLER_MAPPING)


class Setting(Struct, frozen=True):
    """A variable of ours, and the entry of one of Kubespray's mappings through which it takes effect."""

    variable: str
    component: Component
    key: str
    default: Any
    comment: str
    source: str
    flag: Life | None = None
    """The Kubernetes versions that have it, where not all do."""
    maximum: int = LARGEST_INT32
    inert_from: Version = ()

    @property
    def reference(self) -> str:
        return f"{{{{ {self.variable} }}}}"

    @property
    def wiring_filter(self) -> str:
        """What adds its entry to a mapping that is given as Jinja."""
        return f"combine({{'{self.key}': {self.variable}}})"

    @property
    def mapping(self) -> str:
        return self.component.mapping

    def number(self, value: Any) -> float | None:
        """Seconds or a count, for comparing two values. None for one that is not valid."""
        if self.component is KUBELET:
            return seconds(value)
        pattern = r"[1-9][0-9]{0,9}" + (r"(?:\.[0-9]+)?" if self.key == "kube-api-qps" else "")
        return float(value) if re.fullmatch(pattern, str(value)) else None

    def problem(self, value: Any) -> str | None:
        number = self.number(value)
        if self.component is CONTROLLER:
            return None if number and number <= self.maximum else f"must be a whole number from 1 to {self.maximum}"
        return None if number and number > 0 else "must be a positive duration with a unit, such as 5m, 90s or 1h30m"


REPORT_FREQUENCY = Setting(
    "kubelet_status_report_frequency",
    KUBELET,
    "nodeStatusReportFrequency",
    "5m",
    "How often an unchanged node reports its status. Unset, it follows the update frequency.",
    KUBELET_SOURCE,
)


def _setting(variable: str, comment: str, row: TunedFlag) -> Setting:
    life = table("kube-controller-manager").items[row.flag]
    return Setting(
        variable,
        CONTROLLER,
        row.flag,
        row.default,
        f"{comment} (Kubernetes default: {row.default}).",
        life.source or CONTROLLER_SOURCE,
        life,
        row.maximum,
        parse_version(row.inert_from) or (),
    )


@cache
def concurrency() -> dict[str, Setting]:
    return {
        name: _setting(
            f"kube_controller_concurrent_{name.replace('-', '_')}_syncs", f"Workers of the {name} controller", row
        )
        for name, row in controller_data().concurrency.items()
    }


@cache
def rate_limit() -> tuple[Setting, Setting]:
    rows = controller_data().rate_limit
    return (
        _setting("kube_controller_api_qps", "API requests a second that each controller may make", rows["qps"]),
        _setting("kube_controller_api_burst", "API requests that each controller may make at once", rows["burst"]),
    )


def settings() -> list[Setting]:
    return [REPORT_FREQUENCY, *concurrency().values(), *rate_limit()]
