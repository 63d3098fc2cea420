"""From the tuning options to the value asked for each setting."""

import enum
import math
from typing import Any

from msgspec import Struct, field

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import REPORT_FREQUENCY, Setting
from migrator.catalog.kubernetes_data import controller_data
from migrator.catalog.tuning import Tuning, explicit_values

# The controller manager's own idea of a large cluster: the default of --large-cluster-size-threshold.
LARGE_CLUSTER_NODES = 50
REQUESTS_PER_RUN = 3
REQUESTS_PER_JOB = 6
START_WITHIN_SECONDS = 30
REQUEST_SECONDS = 0.2
BURST_FACTOR = 1.5


class Force(enum.Enum):
    """How a request stands towards a value that the user already has."""

    DEFAULT = enum.auto()
    AT_LEAST = enum.auto()
    EXACTLY = enum.auto()


class Request(Struct, frozen=True):
    value: Any
    force: Force

    def outcome(self, setting: Setting, present: Any) -> Any:
        """What a variable that holds `present` should hold."""
        old, new = setting.number(present), setting.number(self.value) or 0
        if self.force is Force.DEFAULT or old == new or (self.force is Force.AT_LEAST and (old is None or old > new)):
            return present
        return self.value


class Requests(Struct):
    by_setting: dict[Setting, Request] = field(default_factory=dict)
    reasons: list[str] = field(default_factory=list)
    update_frequency: str | None = None
    nodes: int | None = None

    def at_least(self, setting: Setting, value: int) -> None:
        earlier = self.by_setting.get(setting)
        self.by_setting[setting] = Request(max(value, earlier.value if earlier else 0), Force.AT_LEAST)


def requests_for(tuning: Tuning, nodes: int | None) -> Requests:
    """`nodes` is None where the hosts cannot be counted."""
    workers = kubernetes.concurrency()
    requests = Requests(
        {item: Request(item.default, Force.DEFAULT) for item in (REPORT_FREQUENCY, workers["cron-job"], workers["job"])}
    )
    requests.update_frequency, requests.nodes = tuning.status_update_frequency, nodes
    is_large = tuning.profile == "large"
    if tuning.profile == "auto":
        is_large = nodes is not None and nodes > LARGE_CLUSTER_NODES
        size = "its nodes cannot be counted" if nodes is None else f"it has {nodes} nodes"
        chosen = "large" if is_large else "default"
        requests.reasons.append(
            f"Profile auto chose {chosen}: {size}, and large is for more than {LARGE_CLUSTER_NODES}."
        )
    if is_large:
        _add_large_profile(requests)
    explicit = explicit_values(tuning)
    if tuning.cronjobs:
        _size_for_cronjobs(requests, tuning.cronjobs)
        if chosen_by_hand := [item.key for item in sized_for_cronjobs(tuning.cronjobs) if item in explicit]:
            requests.reasons.append(f"An explicit value replaces that figure for {', '.join(chosen_by_hand)}.")
    for setting, value in explicit.items():
        requests.by_setting[setting] = Request(value, Force.EXACTLY)
    return requests


def _add_large_profile(requests: Requests) -> None:
    profile = controller_data().large_profile
    for name, value in profile.concurrent.items():
        requests.at_least(kubernetes.concurrency()[name], value)
    for setting, value in zip(kubernetes.rate_limit(), (profile.qps, profile.burst), strict=True):
        requests.at_least(setting, value)
    requests.reasons.append(f"The large profile follows {profile.description}: {profile.source}")


def sized_for_cronjobs(count: int) -> dict[Setting, int]:
    """CronJob workers, job workers, QPS and burst. benchmarks/cronjobs.py measures them."""
    qps_setting, burst_setting = kubernetes.rate_limit()
    qps = max(math.ceil(count * REQUESTS_PER_RUN / START_WITHIN_SECONDS), qps_setting.default)
    # A worker waits for each answer, so it takes this many for either controller to use its rate limit.
    workers = math.ceil(round(qps * REQUEST_SECONDS, 6))
    controllers = (kubernetes.concurrency()[name] for name in ("cron-job", "job"))
    return {
        **{setting: max(workers, setting.default) for setting in controllers},
        qps_setting: qps,
        burst_setting: math.ceil(qps * BURST_FACTOR),
    }


def _size_for_cronjobs(requests: Requests, count: int) -> None:
    sized = sized_for_cronjobs(count)
    for setting, value in sized.items():
        requests.at_least(setting, value)
    workers, job_workers, qps, burst = sized.values()
    requests.reasons.append(
        f"Sized for {count:,} CronJobs that fall due together. Each run takes about {REQUESTS_PER_RUN} requests (the"
        f" Job, the status, Events), to be made within {START_WITHIN_SECONDS} s: {count:,} x {REQUESTS_PER_RUN} /"
        f" {START_WITHIN_SECONDS} gives {qps} QPS. The burst is {BURST_FACTOR} x {qps} = {burst}. At up to"
        f" {REQUEST_SECONDS} s a request, {qps} x {REQUEST_SECONDS} gives {workers} workers. The Job controller has"
        f" the same limit to use, so it gets {job_workers} workers too; at about {REQUESTS_PER_JOB} requests a Job,"
        f" it finishes up to {qps * 60 // REQUESTS_PER_JOB:,} Jobs a minute. No figure goes below Kubernetes'"
        " default, the profile's or a value that is already set."
    )
