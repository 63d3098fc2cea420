"""Time `drift` on 1,000 nodes, through the real kubectl, against a stand-in that takes 20 ms for each answer.

From the project's root: python -m benchmarks.drift
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import inventories
from tests.drift.stand_in import Api, Node, serving
from tests.support import ROOT, program, run

NODES, DELAY, RUNS, TARGET = 1000, 0.02, 3, 30
IMAGES = 50  # as many as a kubelet lists, and most of a Node's size
UNTUNED_EVERY = 100


def stand_in() -> Api:
    nodes = []
    for number in range(NODES):
        report = "5m0s" if number % UNTUNED_EVERY else "10s"
        config = {"nodeStatusReportFrequency": report, **{f"otherField{index}": "x" * 15 for index in range(80)}}
        nodes.append(Node(f"node{number:05}", f"10.0.{number >> 8}.{number & 255}", config=config, images=IMAGES))
    return Api(*nodes, delay=DELAY)


def timed(inventory: Path, kubeconfig: Path) -> float:
    path = os.pathsep.join([os.path.dirname(program("kubectl")), os.environ["PATH"]])
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "PATH": path, "KUBECONFIG": str(kubeconfig)}
    command = [sys.executable, "-m", "migrator", "drift", inventory, "--release", "2.31", "--format", "json"]
    start = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 1:
        sys.exit(done.stderr or "drift found no difference")
    entry = json.loads(done.stdout)["inventories"][0]
    named = [row["host"] for row in entry["drift"] if row["name"] == "nodeStatusReportFrequency"]
    if named != [f"node{number:05}" for number in range(0, NODES, UNTUNED_EVERY)]:
        sys.exit(f"drift named other nodes than the untuned ones: {named}")
    return seconds


def main() -> None:
    api = stand_in()
    with tempfile.TemporaryDirectory() as folder, serving(api, folder) as kubeconfig:
        inventory = inventories.cluster(Path(folder, "inventory"), NODES, host_vars="plain")
        run("tune", inventory, "--release", "2.31", "--write")
        seconds = statistics.median(timed(inventory, kubeconfig) for _ in range(RUNS))
    if sum(path.endswith("/configz") for path in api.requests) != NODES * RUNS:
        sys.exit("drift did not ask each kubelet once")
    print("| Work | Time | Target |\n|---|---|---|")
    print(f"| `drift`, {NODES:,} nodes, {DELAY * 1000:.0f} ms for each answer | {seconds:.1f} s | {TARGET} s |")
    if seconds >= TARGET:
        sys.exit("drift missed its target")


if __name__ == "__main__":
    main()
