"""Paired ratios against Ansible, a tenth of the size, or the first release. Exits 1 if a target is missed.

From the project's root: python -m benchmarks.speed [--rounds 7] [--quick] [ROW]...
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import inventories
from benchmarks.inventories import RENAMED, SAMPLE_FILES, old_names, ssh_address
from tests.compat.versions import RELEASED_COMMITS

ROOT = Path(__file__).resolve().parents[1]
ANSIBLE = Path(sys.executable).parent / "ansible-inventory"
FIRST_RELEASE = RELEASED_COMMITS["0.1.0"]
UNITS = {"seconds": "s", "cpu": "s of CPU", "megabytes": "MB"}


class Run(NamedTuple):
    command: list
    evidence: dict[str, int]
    """Patterns, and how often at least the output must hold each for the work to count as done."""


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


class Row(NamedTuple):
    label: str
    work: Callable[[], list[Run]]
    baseline: Callable[[], list[Run]]
    targets: dict[str, float]
    """The highest ratio, by field of Cost."""
    pairs: float = 0.5
    """For each of --rounds."""


def measure(runs):
    """The times of these commands in turn, and the largest peak of memory."""
    seconds, cpu, peak = 0, 0, 0
    for command, evidence in runs:
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.DEVNULL}
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), env=_environment(), **streams)
            _, status, usage = os.wait4(process.pid, 0)
            seconds += time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode:
                sys.exit(f"{command} exited {process.returncode}")
            for pattern, wanted in evidence.items():
                output.seek(0)  # by lines, since our own peak of memory would count as that of the next child
                if (found := sum(bool(re.search(pattern, line)) for line in output)) < wanted:
                    sys.exit(f"{command} printed {pattern} {found} times, not {wanted}")
        cpu += usage.ru_utime + usage.ru_stime
        peak = max(peak, usage.ru_maxrss)
    return Cost(seconds, cpu, peak / 1024)


def _environment():
    """With PYTHONPATH, another checkout could be measured in place of the installed one."""
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"LC_ALL": "C.UTF-8"}


@cache
def installed(commit=None):
    """The command as users get it: compiled, and in an environment of its own. From the work tree, or a commit."""
    source, folder = ROOT, Path(f"venv-{commit or 'present'}")
    if commit:
        source = Path(f"{commit}.tar").absolute()
        subprocess.run(["git", "-C", ROOT, "archive", "--prefix=source/", "--output", source, commit], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    subprocess.run([*pip, "install", "--quiet", source], check=True, env=_environment())
    return folder / "bin/kubespray-migrator"


@cache
def cluster(**options):
    return inventories.cluster(tempfile.mkdtemp(dir="."), **options)


@cache
def repository(size, **options):
    folder = tempfile.mkdtemp(dir=".")
    return folder, inventories.repository(folder, size, **options)


def ansible(**options):
    return [_listing(cluster(**options), options.get("hosts", 6))]


def ansible_loop(size):
    return [_listing(hosts_file, 6) for hosts_file in repository(size)[1]]


def _listing(hosts_file, hosts):
    return Run([ANSIBLE, "--list", "-i", hosts_file], {'"kube_network_plugin"': hosts})


def tune(**options):
    edits = options["hosts"] if options.get("host_vars") == "mapping" else 1
    return [_tuning(cluster(**options), edits)]


def tune_all(size):
    return [_tuning(repository(size)[0], size)]


def _tuning(path, edits):
    return Run([installed(), "tune", path, "--release", "2.31"], {r"^\+ +nodeStatusReportFrequency:": edits})


def set_values(**options):
    assignments = ["kubelet_max_pods=200", "kubelet_config_extra_args.registryPullQPS=20"]
    command = [installed(), "set", *assignments, cluster(**options), "--release", "2.31"]
    return [Run(command, {r"^\+kubelet_max_pods: 200": 1, r"^\+ +registryPullQPS: 20": 1})]


def diff(**options):
    hosts_file = inventories.commit_and_edit(inventories.cluster(tempfile.mkdtemp(dir="."), **options))
    command = [installed(), "diff", hosts_file, "--against", "HEAD", "--release", "2.31"]
    return [Run(command, {"kubelet_max_pods": 1, "registryPullQPS": 1, "kube_pods_subnet": 1, r"10\.255\.0\.1": 1})]


def check():
    return [Run([installed(), "check", cluster(), "--release", "2.31"], {r"\[variable-not-read\]": 1})]


def upgrade(commit=None, **options):
    """A cluster of many hosts has the old names on each."""
    evidence = {r"^\+\[kube_control_plane\]": 1, r"^\+kube_version: 1": 1}
    if "hosts" in options:
        evidence = {rf"^\+.*\b{name}[:=]": options["hosts"] for name in RENAMED.values()}
    hosts_file = cluster(**options, release="2.15")
    return [Run([installed(commit), "upgrade", hosts_file, "--from", "2.15", "--to", "2.31"], evidence)]


def upgrade_mixed(commit=None, *, hosts):
    lines = (r"^\+kube_version: 1", r"^\+ipv6_stack:", r"^-krew_enabled:", r"^\+runc_binary_checksum: sha256:")
    hosts_file = cluster(hosts=hosts, release="2.27", host_vars="mixed edits")
    command = [installed(commit), "upgrade", hosts_file, "--from", "2.27", "--to", "2.28"]
    return [Run(command, dict.fromkeys(lines, hosts))]


def upgrade_listed(size):
    folder, _ = repository(size, release="2.27", is_listed=True)
    return [Run([installed(), "upgrade", folder, "--to", "2.28"], {r"^\+ipv6_stack:": size, r'^\+ .*"2\.28"': size})]


def _against_ansible(label, targets, work=tune, pairs=0.5, **options):
    return Row(label, partial(work, **options), partial(ansible, **options), targets, pairs)


def _growth(label, work, dimension, size, pairs=0.5, **options):
    whole, tenth = (partial(work, **{dimension: number}, **options) for number in (size, size // 10))
    return Row(label, whole, tenth, {"seconds": 12}, pairs)


def _against_first_release(label, command=upgrade, **options):
    work = partial(command, hosts=3000, **options)
    return Row(label, work, partial(work, FIRST_RELEASE), {"cpu": 0.5}, 0)


ROWS = {
    "small-tune": _against_ansible("`tune`, 6 hosts", {"seconds": 0.45}, pairs=2),
    "small-check": Row("`check`, 6 hosts", check, ansible, {"seconds": 1}, 2),
    "small-upgrade": Row(
        "`upgrade` from 2.15 to 2.31, 6 hosts", upgrade, partial(ansible, release="2.15"), {"seconds": 1.5}, 2
    ),
    "large-host-vars": _against_ansible(
        "`tune`, 5,000 hosts with `host_vars`", {"seconds": 0.2, "megabytes": 0.5}, hosts=5000, host_vars="plain"
    ),
    "large-inline": _against_ansible(
        "`tune`, 5,000 hosts with `ansible_host=` on each line", {"seconds": 0.25}, hosts=5000, inline=ssh_address
    ),
    "set-host-vars": _against_ansible(
        "`set`, 5,000 hosts with `host_vars`", {"seconds": 0.5}, set_values, hosts=5000, host_vars="plain"
    ),
    "set-inline": _against_ansible(
        "`set`, 5,000 hosts with `ansible_host=` on each line",
        {"seconds": 0.5},
        set_values,
        hosts=5000,
        inline=ssh_address,
    ),
    "diff-host-vars": _against_ansible(
        "`diff --against`, 5,000 hosts with `host_vars`", {"seconds": 0.5}, diff, hosts=5000, host_vars="plain"
    ),
    "diff-inline": _against_ansible(
        "`diff --against`, 5,000 hosts with `ansible_host=` on each line",
        {"seconds": 0.5},
        diff,
        hosts=5000,
        inline=ssh_address,
    ),
    "loop": Row(
        "`tune`, 200 inventories, against a loop",
        partial(tune_all, 200),
        partial(ansible_loop, 200),
        {"seconds": 0.15},
        0,
    ),
    "growth-host-vars": _growth("`tune`, 5,000 against 500 hosts", tune, "hosts", 5000, host_vars="plain"),
    "growth-edits": _growth("The same, with an edit in every file", tune, "hosts", 5000, host_vars="mapping"),
    "growth-inline": _growth(
        "`tune`, 20,000 against 2,000 hosts with `ansible_host=`", tune, "hosts", 20_000, inline=ssh_address
    ),
    "growth-files": _growth("`tune`, 2,600 against 260 `group_vars` files", tune, "files", SAMPLE_FILES * 100),
    "growth-inventories": _growth("`tune`, 200 against 20 inventories", tune_all, "size", 200),
    "growth-listed": _growth("`upgrade`, 400 against 40 listed inventories", upgrade_listed, "size", 400, pairs=0),
    "edits-host-vars": _against_first_release(
        "`upgrade`, 3,000 hosts with four edits each in `host_vars`, against 0.1.0", host_vars="old names"
    ),
    "edits-inline": _against_first_release("The same, on the lines of the INI file", inline=old_names),
    "edits-mixed": _against_first_release("The same, with four kinds of edit in `host_vars`", upgrade_mixed),
}


def compare(row, rounds):
    """Run both sides in turn, and print the median of the pairs' ratios. Returns whether the targets are met."""
    work, baseline = row.work(), row.baseline()
    if row.pairs:  # beside a run that is long enough to go once, cold caches do not show
        measure(work), measure(baseline)
    pairs = [(measure(work), measure(baseline)) for _ in range(max(int(rounds * row.pairs), 1))]
    is_met = True
    for field, target in row.targets.items():
        figures = [(getattr(left, field), getattr(right, field)) for left, right in pairs]
        ratio = statistics.median(left / right for left, right in figures)
        left, right = (f"{statistics.median(side):.2f} {UNITS[field]}" for side in zip(*figures, strict=True))
        label = "The same, peak memory" if field == "megabytes" else row.label
        print(f"| {label} | {left} | {right} | {ratio:.2f}x | {target}x{', missed' * (ratio > target)} |", flush=True)
        is_met &= ratio <= target
    return is_met


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"a name or a pattern, of: {', '.join(ROWS)}")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--quick", action="store_true", help="leave out the loop of 200 runs of Ansible")
    options = parser.parse_args()
    for pattern in options.rows:
        if not any(fnmatchcase(name, pattern) for name in ROWS):
            parser.error(f"no row is called {pattern}; there are {', '.join(ROWS)}")
    names = [name for name in ROWS if any(fnmatchcase(name, pattern) for pattern in options.rows or ["*"])]
    if options.quick and "loop" in names:
        names.remove("loop")
    print("| Work | Ours | Baseline | Ratio | Target |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        results = [compare(ROWS[name], options.rounds) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
