"""From an inventory and its cluster, or a snapshot of that, to a result."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from migrator.catalog.release import Version, format_version, parse_version
from migrator.catalog.rollout import Instruction
from migrator.drift.comparison import Outcome, Subject, compare, is_confidential
from migrator.drift.expectations import default_version, expected_settings, expected_versions
from migrator.drift.kubectl import FORBIDDEN, NO_ANSWER, UNAUTHORIZED, Kubectl, Refused
from migrator.drift.matching import Matching, at_other_addresses, hosts_of, match, sign_of_another_cluster
from migrator.drift.reading import ClusterReader, Progress
from migrator.drift.remedy import keeping_version, rollout_for
from migrator.drift.settings import KUBELET
from migrator.drift.snapshot import Node, Snapshot
from migrator.effective.site import Site
from migrator.errors import MigratorError, UsageError
from migrator.reports.text import code, count, some

_REMEDIES = {
    NO_ANSWER: "See whether `kubectl get nodes` works. --timeout allows more time, also for a login.",
    UNAUTHORIZED: "Log in again, or renew the credentials of that context.",
    FORBIDDEN: "drift needs the right to list nodes, which the role `view` does not give. Use a context that has it.",
}
_GENERAL_REMEDY = "See whether `kubectl get nodes` works. --context and --kubeconfig choose another cluster."


class Result(NamedTuple):
    site: Site
    snapshot: Snapshot
    matching: Matching
    outcomes: list[Outcome]
    notes: list[str]
    rollout: list[Instruction]

    @property
    def differing(self) -> list[str]:
        return [outcome.host for outcome in self.outcomes if outcome.differences]


class Examination:
    def __init__(self, site: Site, is_same_cluster: bool) -> None:
        self._site, self._is_same_cluster = site, is_same_cluster
        self._hosts = hosts_of(site)

    def of_snapshot(self, snapshot: Snapshot) -> Result:
        matching = self._matched(snapshot)
        return self._result(snapshot, matching, self._subjects(matching))

    def of_cluster(self, kubectl: Kubectl, progress: Progress, show: Callable[[str], None]) -> Result:
        """The result's snapshot has no secrets."""
        reader = ClusterReader(kubectl, progress, lambda line: show(line + "\n"))
        try:
            with kubectl.connected(show):
                snapshot = reader.survey()
                matching = self._matched(snapshot)
                subjects = self._subjects(matching)
                reader.add_settings(subjects)
        except Refused as refusal:
            remedy = _REMEDIES.get(refusal.status, _GENERAL_REMEDY)
            cause = str(refusal).rstrip(".")
            raise MigratorError(f"kubectl cannot read {cluster_of(kubectl.context)}: {cause}.\n{remedy}") from None
        result = self._result(snapshot, matching, subjects)
        for subject in subjects:
            _drop_secrets(subject)
        return result

    def _matched(self, snapshot: Snapshot) -> Matching:
        matching = match(self._hosts, snapshot.nodes)
        sign = sign_of_another_cluster(self._site, matching, snapshot)
        if sign and not (self._is_same_cluster and matching.pairs):
            insisting = " If it is the right one, add --same-cluster." if matching.pairs else ""
            raise UsageError(
                f"{cluster_of(snapshot.context)} looks like another one than {self._site.target.name}: {sign}.\n"
                f"Choose the cluster with --context or --kubeconfig.{insisting}"
            )
        return matching

    def _subjects(self, matching: Matching) -> list[Subject]:
        running = _kubelet_versions([node for _, node in matching.pairs])
        settings, versions = expected_settings(self._site, running), expected_versions(self._site, running)
        return [Subject(host.name, node, settings[host.name], versions.get(host.name)) for host, node in matching.pairs]

    def _result(self, snapshot: Snapshot, matching: Matching, subjects: list[Subject]) -> Result:
        outcomes = [compare(subject) for subject in subjects]
        notes = list(_notes_on_reading(self._site, matching, subjects))
        keeping = keeping_version(self._site, [subject.node for subject in subjects])
        rollout = rollout_for(self._site, outcomes, keeping)
        if uncompared := _kubelet_versions([subject.node for subject in subjects if not subject.version]):
            notes.append(_note_on_versions(uncompared))
            warning = _warning_of_default_version(self._site, keeping)
            if warning and rollout:  # whoever pastes the commands may read nothing else
                rollout.insert(0, Instruction(warning))
            elif warning:
                notes.append(warning)
        return Result(self._site, snapshot, matching, outcomes, notes, rollout)


def cluster_of(context: str) -> str:
    return f"the cluster of context {code(context)}" if context else "the cluster"


def _kubelet_versions(nodes: Sequence[Node]) -> list[Version]:
    texts = (node.components[KUBELET].version for node in nodes if KUBELET in node.components)
    return [version for version in map(parse_version, texts) if version]


def _drop_secrets(subject: Subject) -> None:
    for component, expectations in subject.settings.items():
        values = subject.node.components[component].values
        for name, expected in expectations.values.items():
            if name in values and any(is_confidential(component, expected, v) for v in (expected.value, values[name])):
                del values[name]


def _notes_on_reading(site: Site, matching: Matching, subjects: list[Subject]) -> Iterator[str]:
    if watched := sum(bool(subject.kubelet.pace) for subject in subjects):
        yield (
            f"The report frequency of {count(watched, 'node')} was judged by heartbeats, as this context may not read"
            " the kubelets' configuration. They tell a long frequency from a short one, and not its value."
        )
    unready = [
        code(f"{component}-{subject.node.name}")
        for subject in subjects
        for component, reading in subject.node.components.items()
        if not reading.is_ready
    ]
    if unready:
        yield f"Not ready, so the flags that were compared may not be running: {some(unready)}."
    if moved := [node for host, node in at_other_addresses(matching) if host.node_addresses]:
        yield f"At another address than the inventory's `ip`: {some(code(node.name) for node in moved)}."
    yield from site.target.wrapper_notes()
    for path, reason in site.cluster.unchecked().items():
        yield f"Not checked: {code(site.target.relative(path))}: {reason}"


def _note_on_versions(uncompared: list[Version]) -> str:
    running = Counter(uncompared)
    versions = some(f"{format_version(version)} on {count(running[version], 'node')}" for version in sorted(running))
    return f"The inventory sets no `kube_version`, so versions were not compared. The kubelets run {versions}."


def _warning_of_default_version(site: Site, keeping: str) -> str:
    if not (default := default_version(site)):
        return ""
    return (
        f"Kubespray {site.release} installs Kubernetes {format_version(default)}, so any rollout would change the"
        f" version too, and the kubelets' without a drain. First set `kube_version` to what the cluster runs.{keeping}"
    )
