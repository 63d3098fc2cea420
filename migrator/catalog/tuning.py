"""The tuning options, and which values they may have."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import CONTROLLER, KUBELET, REPORT_FREQUENCY, Component, Setting
from migrator.catalog.release import parse_version
from migrator.errors import UsageError

PROFILES = ("default", "large", "auto")
COMPONENTS = {"kubelet": KUBELET, "controller-manager": CONTROLLER}
MOST_CRONJOBS = 1_000_000
_VALUE_OPTIONS = {
    KUBELET: ("status_report_frequency", "status_update_frequency"),
    CONTROLLER: ("concurrent", "api_qps", "api_burst", "cronjobs", "profile"),
}


class Tuning(Struct, frozen=True):
    """What the user asked for. None leaves the choice to the inventory, then to our default."""

    status_report_frequency: str | None = None
    status_update_frequency: str | None = None
    concurrent: Mapping[str, int] = field(default_factory=dict)
    api_qps: int | None = None
    api_burst: int | None = None
    cronjobs: int | None = None
    profile: str | None = None
    kube_version: str | None = None
    component: str | None = None
    """The only one to tune."""

    def overridden_by(self, other: "Tuning") -> "Tuning":
        given = {name: value for name, value in asdict(other).items() if value is not None}
        return replace(self, **{**given, "concurrent": {**self.concurrent, **other.concurrent}})

    @property
    def asks_for_values(self) -> bool:
        """Whether any option is given but the Kubernetes version, which only describes the cluster."""
        return replace(self, kube_version=None) != Tuning()

    def covers(self, component: Component) -> bool:
        return self.component is None or COMPONENTS[self.component] is component

    def options_for(self, component: Component) -> list[str]:
        """Those that are given and choose its values, as the command line spells them."""
        return [f"--{name.replace('_', '-')}" for name in _VALUE_OPTIONS[component] if getattr(self, name)]

    def narrowed(self) -> "Tuning":
        """Without the values for a component that is left out."""
        left_out = (name for item, names in _VALUE_OPTIONS.items() if not self.covers(item) for name in names)
        return replace(self, **{name: getattr(Tuning(), name) for name in left_out})


def explicit_values(tuning: Tuning) -> dict[Setting, Any]:
    qps, burst = kubernetes.rate_limit()
    given = {
        REPORT_FREQUENCY: tuning.status_report_frequency,
        **{kubernetes.concurrency()[name]: value for name, value in tuning.concurrent.items()},
        qps: tuning.api_qps,
        burst: tuning.api_burst,
    }
    return {setting: value for setting, value in given.items() if value is not None}


def validate(tuning: Tuning) -> None:
    if unknown := [name for name in tuning.concurrent if name not in kubernetes.concurrency()]:
        raise UsageError(
            f"unknown controller {unknown[0]!r}: choose from {', '.join(sorted(kubernetes.concurrency()))}"
        )
    for setting, value in explicit_values(tuning).items():
        if problem := setting.problem(value):
            raise UsageError(f"{value!r} cannot be {setting.variable}: it {problem}")
    if tuning.status_update_frequency is not None and (
        problem := REPORT_FREQUENCY.problem(tuning.status_update_frequency)
    ):
        raise UsageError(f"{tuning.status_update_frequency!r} cannot be {kubernetes.UPDATE_FREQUENCY}: it {problem}")
    if tuning.cronjobs is not None and not (type(tuning.cronjobs) is int and 1 <= tuning.cronjobs <= MOST_CRONJOBS):
        raise UsageError(f"the number of CronJobs must be from 1 to {MOST_CRONJOBS:,}")
    if tuning.profile not in (None, *PROFILES):
        raise UsageError(f"the profile must be one of {', '.join(PROFILES)}")
    if tuning.component not in (None, *COMPONENTS):
        raise UsageError(f"the component must be {' or '.join(COMPONENTS)}, not {tuning.component!r}")
    if tuning.kube_version is not None and (parse_version(tuning.kube_version) or (0,))[0] != 1:
        raise UsageError(f"{tuning.kube_version!r} is not a Kubernetes version such as 1.31.4")
