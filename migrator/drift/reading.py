"""Fill a snapshot from a live cluster."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any
from urllib.parse import quote

import yaml

from migrator.catalog.kubernetes import UPDATE_KEY
from migrator.drift.comparison import Subject, frequencies
from migrator.drift.heartbeats import Watch, pace_of
from migrator.drift.kubectl import FORBIDDEN, NO_ANSWER, NODES, NOT_FOUND, Kubectl, Refused
from migrator.drift.meaning import flags_in
from migrator.drift.objects import ConfigMap, Configz, Lease, NodeObject, Pod, converted, listed, listed_nodes
from migrator.drift.settings import KUBELET, STATIC_PODS, Expectations
from migrator.drift.snapshot import KIND, SCHEMA, Node, Reading, Snapshot
from migrator.reports.text import count
from migrator.syntax.document import Loader

Progress = Callable[[Sequence[Any], str], Iterable[Any]]
AT_ONCE = 16
FIRST_TRIED = 32
LONGEST_PAUSE = 5
SYSTEM = "/api/v1/namespaces/kube-system"
PODS = f"{SYSTEM}/pods?labelSelector=" + quote(f"component in ({','.join(STATIC_PODS)})")
LEASES = "/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases"
DOWN = "The kubelet has stopped reporting."
_KUBELET_PROBLEMS = {
    FORBIDDEN: "You may not read the kubelet's configuration.",
    NOT_FOUND: "The kubelet does not show its configuration, as with `enableDebuggingHandlers: false`.",
    NO_ANSWER: "The kubelet did not answer in time; `--timeout` allows more.",
}
_NO_RIGHT_TO_PODS = "You may not list the pods of `kube-system`."
_UNREACHABLE = (
    f"kubectl could not get an answer from the kubelet; `kubectl get --raw {NODES}/NAME/proxy/configz` shows why."
)


class ClusterReader:
    def __init__(self, kubectl: Kubectl, progress: Progress, say: Callable[[str], None]) -> None:
        self._kubectl, self._progress, self._say = kubectl, progress, say

    def survey(self) -> Snapshot:
        """The nodes, without their settings. Raises Refused."""
        taken = datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M UTC")
        nodes = [_surveyed(node) for node in listed_nodes(self._kubectl)]
        return Snapshot(KIND, SCHEMA, taken, self._kubectl.context, self._cluster_name(), nodes)

    def _cluster_name(self) -> str:
        try:
            data = converted(self._kubectl.get(f"{SYSTEM}/configmaps/kubeadm-config"), ConfigMap).data
            configuration = yaml.load(data.get("ClusterConfiguration", ""), Loader)
        except (Refused, yaml.YAMLError):
            return ""
        return str(configuration.get("clusterName", "")) if isinstance(configuration, dict) else ""

    def add_settings(self, subjects: Sequence[Subject]) -> None:
        self._read_pods(subjects)
        running = [subject for subject in subjects if not subject.kubelet.problem]
        self._read_kubelets(running)
        self._watch([subject for subject in running if subject.kubelet.problem == _KUBELET_PROBLEMS[FORBIDDEN]])

    def _read_pods(self, subjects: Sequence[Subject]) -> None:
        problem = "The node has no such pod in `kube-system`."
        try:
            pods = listed(self._kubectl, PODS, Pod)
        except Refused as refusal:
            pods, problem = [], f"kubectl could not list the pods of `kube-system`: {refusal}"
            if refusal.status == FORBIDDEN:
                problem = _NO_RIGHT_TO_PODS
        by_place = {(pod.spec.node_name, pod.component): pod for pod in pods}
        for subject in subjects:
            for program in (program for program in STATIC_PODS if program in subject.settings):
                pod = by_place.get((subject.node.name, program))
                reading = _pod_reading(pod, subject.settings[program]) if pod else Reading(problem=problem)
                subject.node.components[program] = reading

    def _read_kubelets(self, subjects: Sequence[Subject]) -> None:
        """If a sample from all over the cluster is refused or times out, the others are not asked in vain."""
        sample = subjects[:: max(len(subjects) // FIRST_TRIED, 1)][:FIRST_TRIED]
        sampled = {subject.host for subject in sample}
        others = [subject for subject in subjects if subject.host not in sampled]
        pool = ThreadPoolExecutor(AT_ONCE)
        try:
            jobs: list[Future[None]] = [pool.submit(self._read_kubelet, subject) for subject in sample]
            for index in self._progress(range(len(subjects)), "Reading kubelets"):
                if index == len(sample):
                    problems = {subject.kubelet.problem for subject in sample}
                    if problems in ({_KUBELET_PROBLEMS[FORBIDDEN]}, {_KUBELET_PROBLEMS[NO_ANSWER]}):
                        for subject in others:
                            subject.kubelet.problem = sample[0].kubelet.problem
                        return
                    jobs += [pool.submit(self._read_kubelet, subject) for subject in others]
                jobs[index].result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C waits for no time-out

    def _read_kubelet(self, subject: Subject) -> None:
        try:
            answer = self._kubectl.get(f"{NODES}/{quote(subject.node.name, safe='')}/proxy/configz")
            config = converted(answer, Configz).kubeletconfig
        except Refused as refusal:
            subject.kubelet.problem = _KUBELET_PROBLEMS.get(refusal.status, _UNREACHABLE)
        else:
            subject.kubelet.values = {
                UPDATE_KEY: config.get(UPDATE_KEY),
                **_compared(config, subject.settings[KUBELET]),
            }

    def _watch(self, subjects: Sequence[Subject]) -> None:
        watches: dict[str, tuple[Watch, Reading]] = {}
        for subject in subjects:
            expected = frequencies(subject.settings[KUBELET])
            if expected and pace_of(*expected):
                watches[subject.node.name] = Watch(expected[1]), subject.kubelet
        if watches:
            self._follow(watches)
        for _, reading in watches.values():
            reading.problem += " Its heartbeats did not tell the report frequency either."

    def _follow(self, watches: dict[str, tuple[Watch, Reading]]) -> None:
        patience = math.ceil(max(watch.patience for watch, _ in watches.values()))
        pause = min(LONGEST_PAUSE, *(math.ceil(watch.update_seconds / 2) for watch, _ in watches.values()))
        self._say(f"Watching the heartbeats of {count(len(watches), 'node')}, for {patience} s at most.")
        start, may_see_leases = time.monotonic(), True
        for second in self._progress(range(0, patience + 1, pause), "Watching heartbeats"):
            if (late := time.monotonic() - start - second) > pause:
                continue
            time.sleep(max(-late, 0))
            # The leases come first, so that a heartbeat is never older than its lease shows.
            leases = self._renewals() if may_see_leases else None
            may_see_leases = leases is not None
            with suppress(Refused):  # the next look may succeed, and what stays open is unknown
                self._observe(watches, leases or {})
            if not watches:
                return

    def _renewals(self) -> dict[str, float] | None:
        try:
            leases = listed(self._kubectl, LEASES, Lease)
        except Refused:
            return None
        return {lease.metadata.name: lease.spec.renew_time.timestamp() for lease in leases if lease.spec.renew_time}

    def _observe(self, watches: dict[str, tuple[Watch, Reading]], renewals: dict[str, float]) -> None:
        """Takes out the watches that have come to an end."""
        for node in listed_nodes(self._kubectl):
            name = node.metadata.name
            if name not in watches:
                continue
            watch, reading = watches[name]
            watch.observe(node, renewals.get(name), time.time())
            reading.pace, reading.pace_seconds = watch.pace, watch.seconds
            if node.is_down:
                reading.problem = DOWN
            if watch.pace or node.is_down:
                del watches[name]


def _surveyed(node: NodeObject) -> Node:
    kubelet = Reading(node.version, problem=DOWN if node.is_down else "")
    return Node(node.metadata.name, node.addresses, {KUBELET: kubelet})


def _pod_reading(pod: Pod, expectations: Expectations) -> Reading:
    container = pod.container
    flags = flags_in(pod.component, [*container.command, *container.args])
    tag = container.image.partition("@")[0].rpartition("/")[2].partition(":")[2]
    return Reading(tag, _compared(flags, expectations), is_ready=not pod.is_unready)


def _compared(config: dict[str, Any], expectations: Expectations) -> dict[str, Any]:
    found = {}
    for expected in (expected for expected in expectations.values.values() if expected.is_known):
        value: Any = config
        for key in expected.path:
            value = value.get(key) if isinstance(value, dict) else None
        found[expected.name] = value
    return found
