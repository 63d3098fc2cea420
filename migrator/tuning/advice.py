"""What the tuned inventory will do, and what a person should know about it."""

from collections.abc import Iterator, Sequence

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import (
    KUBELET,
    KUBELET_MAPPING,
    NODE_MAPPING,
    REPORT_FREQUENCY,
    UPDATE_FREQUENCY,
    Setting,
)
from migrator.catalog.playbook import CLUSTER, is_in
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.components import (
    KUBELET_NAMES,
    disclosed,
    is_meant_for,
    mappings_of,
    received,
    update_frequency,
)
from migrator.effective.disclosure import is_secret
from migrator.effective.estate import Estate
from migrator.inventory.expansion import Unknown
from migrator.plan.findings import Finding
from migrator.plan.unread import unread_above, unread_by_host, unread_file
from migrator.tuning.requests import Requests

DEFAULT_UPDATE_SECONDS = 10


def status_writes(estate: Estate) -> float:
    """Status writes a minute by idle nodes. A report goes out only on an update tick."""
    total = 0.0
    for cohort in estate.cohorts(KUBELET_NAMES):
        if is_in(cohort.groups, CLUSTER) and not cohort.is_assumed:
            report = disclosed(received(REPORT_FREQUENCY, cohort), cohort)  # the total would give a secret away
            update = kubernetes.seconds(disclosed(update_frequency(cohort), cohort)) or DEFAULT_UPDATE_SECONDS
            interval = max(update, kubernetes.seconds(report) or 0, 1)
            total += len(cohort.hosts) * 60 / interval
    return total


def kubelet_advice(estate: Estate, requests: Sequence[Requests]) -> Iterator[Finding]:
    for cohort in estate.cohorts(KUBELET_NAMES):
        if is_in(cohort.groups, CLUSTER):
            for finding in _kubelet_findings(cohort, requests[cohort.number]):
                yield finding.on([cohort])


def _kubelet_findings(cohort: Cohort, requests: Requests) -> Iterator[Finding]:
    def about(rule: str, level: Level, message: str, action: str, *names: str) -> Finding:
        finding = Finding(rule, level, message, action, names, source=kubernetes.KUBELET_SOURCE)
        return finding.at(next(filter(None, map(cohort.winner, (*names, KUBELET_MAPPING))), None))

    update = kubernetes.seconds(update_frequency(cohort).value) or 0
    origin = update_frequency(cohort).variable
    if update > DEFAULT_UPDATE_SECONDS:
        delay = "later than" if is_secret(cohort, origin) else f"up to {update:g} s late instead of"
        message = (
            "The kubelet checks its status less often than by default, so a fault on a living node, such as a"
            f" failed runtime or a full disk, is noticed {delay} {DEFAULT_UPDATE_SECONDS} s."
        )
        action = f"If `{origin}` raises it to save writes, undo that: the report frequency does that."
        yield about("slow-status-updates", WARNING, message, action, origin)
    asked = kubernetes.seconds(requests.update_frequency)
    if asked and asked != update and origin != UPDATE_FREQUENCY:
        message = f"`{origin}` sets the update frequency itself, which wins over `{UPDATE_FREQUENCY}`."
        yield about("tuning-conflict", ACTION_REQUIRED, message, "Remove it there.", origin, UPDATE_FREQUENCY)
    if 0 < (kubernetes.seconds(received(REPORT_FREQUENCY, cohort).value) or 0) < update:
        message = "The report frequency is shorter than the update frequency, and reports only go out with an update."
        action = "Choose a longer report frequency."
        yield about("report-before-update", WARNING, message, action, REPORT_FREQUENCY.variable, UPDATE_FREQUENCY)
    if NODE_MAPPING in mappings_of(KUBELET, cohort) and isinstance(cohort.expanded(NODE_MAPPING), Unknown):
        message = f"`{NODE_MAPPING}` is only known during the play, and an entry in it would win over ours."
        action = f"Make sure that it does not set `{REPORT_FREQUENCY.key}`."
        yield about("value-unknown", WARNING, message, action, NODE_MAPPING)


def locked_file_findings(estate: Estate, settings: Sequence[Setting], is_edited: bool) -> Iterator[Finding]:
    """A file that we cannot open may hide our entry, or hold a mapping that ours now hides."""
    if not estate.locked_files():
        return
    names: dict[str, dict[str, None]] = {}
    hosts: dict[str, dict[HostId, None]] = {}
    for cohort in estate.cohorts(setting.mapping for setting in settings):
        mappings = [setting.mapping for setting in settings if is_meant_for(setting, cohort)]
        above = {path for name in mappings for path in unread_above(cohort, name)}
        for path, host in unread_by_host(cohort) if mappings else ():
            # Without an edit, nothing new hides what a checkout leaves out.
            if is_edited or path in above or not estate.tree.disk.gap(path):
                names.setdefault(path, {}).update(dict.fromkeys(mappings))
                hosts.setdefault(path, {})[cohort.number, host] = None
    for path in names:
        listed = " or ".join(f"`{name}`" for name in names[path])
        risk = f"If it defines {listed}, either it hides our entries or they hide its own."
        yield unread_file(estate, path, ACTION_REQUIRED, risk, tuple(names[path]), tuple(hosts[path]))
