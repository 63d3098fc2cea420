"""How late Pods start and Jobs finish when many CronJobs fall due together, with the real controllers.

From the project's root: python -m benchmarks.cronjobs [--cronjobs 500] [--job-workers 5 10] [--delay 0 0.2]
Each row takes two minutes or more. What no option gives is what `tune --cronjobs` would write.
Run it on an idle machine: once the cores are busy, they are what is measured.
"""

import argparse
import contextlib
import json
import math
import os
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks.control_plane import ControlPlane
from migrator.tuning.requests import sized_for_cronjobs

CORE = "/api/v1/namespaces/default"
BATCH = "/apis/batch/v1/namespaces/default"
POD_START_SECONDS = 2
POD_RUN_SECONDS = 5
SET_UP_SECONDS = 15
PATIENCE_SECONDS = 600
COLUMNS = (
    *("Delay", "QPS", "CronJob workers", "Job workers", "Jobs", "Last Job", "Median Pod", "Last Pod"),
    *("Last Job complete", "Job controller's requests a Job", "Load"),
)


def cronjob(number: int, schedule: str) -> dict:
    pod = {"restartPolicy": "Never", "containers": [{"name": "work", "image": "work"}]}
    spec = {"schedule": schedule, "timeZone": "Etc/UTC", "jobTemplate": {"spec": {"template": {"spec": pod}}}}
    # Without a history, the first run costs what all later ones do: one Job made and one deleted.
    return {"metadata": {"name": f"c{number}"}, "spec": {**spec, "successfulJobsHistoryLimit": 0}}


def due(job: str) -> int:
    """A Job's name ends in its scheduled time, in minutes since the epoch."""
    return int(job.rpartition("-")[2]) * 60


class Observer:
    """Plays the kubelets, and notes by Job how many seconds after its scheduled time each step came."""

    def __init__(self, api: httpx.Client) -> None:
        self.api = api
        self.jobs: dict[str, float] = {}
        self.pods: dict[str, float] = {}
        self.completions: dict[str, float] = {}
        self._starts, self._ends = ThreadPoolExecutor(4), ThreadPoolExecutor(4)
        for path, handle in ((f"{BATCH}/jobs", self._on_job), (f"{CORE}/pods", self._on_pod)):
            threading.Thread(target=self._watch, args=(path, handle), daemon=True).start()

    def _watch(self, path: str, handle) -> None:
        """Until the API server is gone. It ends a watch that falls behind, which then resumes."""
        query = {"watch": "true", "resourceVersion": "0"}
        with contextlib.suppress(httpx.TransportError):
            while True:
                with self.api.stream("GET", path, params=query) as response:
                    for line in response.iter_lines():
                        item = json.loads(line)["object"]
                        query["resourceVersion"] = item["metadata"]["resourceVersion"]
                        handle(item)

    def _on_job(self, job: dict) -> None:
        name = job["metadata"]["name"]
        self.jobs.setdefault(name, time.time() - due(name))
        if "completionTime" in job["status"]:
            self.completions.setdefault(name, time.time() - due(name))

    def _on_pod(self, pod: dict) -> None:
        job = pod["metadata"]["labels"]["job-name"]
        if job not in self.pods:
            self.pods[job] = time.time() - due(job)
            name, start = pod["metadata"]["name"], time.time() + POD_START_SECONDS
            self._starts.submit(self._report, name, "Running", start)
            self._ends.submit(self._report, name, "Succeeded", start + POD_RUN_SECONDS)

    def _report(self, pod: str, phase: str, moment: float) -> None:
        time.sleep(max(moment - time.time(), 0))
        status = {"phase": phase, "conditions": [{"type": "Ready", "status": str(phase == "Running")}]}
        headers = {"Content-Type": "application/merge-patch+json"}
        self.api.patch(f"{CORE}/pods/{pod}/status", json={"status": status}, headers=headers).raise_for_status()


def measure(count: int, minutes: int, delay: float, flags: dict[str, int]) -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        cluster = ControlPlane(stack, Path(folder))
        api = cluster.api
        api.post(f"{CORE}/serviceaccounts", json={"metadata": {"name": "default"}}).raise_for_status()
        first = math.ceil((time.time() + SET_UP_SECONDS + count / 100) / 60)
        schedule = ",".join(str((first + minute) % 60) for minute in range(minutes)) + " * * * *"
        with ThreadPoolExecutor(4) as pool:
            for response in pool.map(lambda n: api.post(f"{BATCH}/cronjobs", json=cronjob(n, schedule)), range(count)):
                response.raise_for_status()
        cluster.start_controllers(" ".join(f"--{flag}={value}" for flag, value in flags.items()), delay)
        seen = Observer(api)
        last = (first + minutes - 1) * 60
        time.sleep(first * 60 - time.time())
        loads = []
        while sum(due(job) == last for job in list(seen.jobs)) < count or len(seen.completions) < len(seen.jobs):
            if time.time() > last + PATIENCE_SECONDS:
                raise SystemExit(f"Gave up with {len(seen.jobs)} Jobs made and {len(seen.completions)} complete.")
            loads.append(os.getloadavg()[0])
            time.sleep(1)
        requests = {name: cluster.requests(name) for name in ("job", "cronjob")}

    def by_minute(lags: dict[str, float], summary) -> str:
        times = sorted({due(job) for job in lags})
        return ", ".join(f"{summary([lags[job] for job in lags if due(job) == at]):.0f}" for at in times) + " s"

    made = len(seen.jobs)
    cells = (
        f"{delay:g} s",
        *(flags[name] for name in ("kube-api-qps", "concurrent-cron-job-syncs", "concurrent-job-syncs")),
        f"{made} of {count * minutes}",
        by_minute(seen.jobs, max),
        by_minute(seen.pods, statistics.median),
        by_minute(seen.pods, max),
        by_minute(seen.completions, max),
        f"{requests['job'].total() / made:.1f}",
        f"{statistics.mean(loads):.1f}",
    )
    kinds = "; ".join(
        f"{name}: " + ", ".join(f"{kind} {number / made:.2f}" for kind, number in counted.most_common())
        for name, counted in requests.items()
    )
    print("|", *(f"{cell} |" for cell in cells), f"<!-- {kinds} -->", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cronjobs", type=int, default=500)
    parser.add_argument("--minutes", type=int, default=1, help="how many minutes in a row they fall due")
    parser.add_argument("--job-workers", type=int, nargs="+", default=[5, 10])
    parser.add_argument("--delay", type=float, nargs="+", default=[0, 0.2], help="seconds added to each round trip")
    parser.add_argument("--cronjob-workers", type=int)
    options = parser.parse_args()
    flags = {setting.key: value for setting, value in sized_for_cronjobs(options.cronjobs).items()}
    if options.cronjob_workers:
        flags["concurrent-cron-job-syncs"] = options.cronjob_workers
    print(f"{options.cronjobs} CronJobs, {os.cpu_count()} cores. Times count from the scheduled minute.\n")
    print("|", *(f"{column} |" for column in COLUMNS), "\n" + "|---" * len(COLUMNS) + "|", flush=True)
    for delay in options.delay:
        for workers in options.job_workers:
            measure(options.cronjobs, options.minutes, delay, {**flags, "concurrent-job-syncs": workers})


if __name__ == "__main__":
    main()
