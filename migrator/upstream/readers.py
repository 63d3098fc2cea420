"""Builds readers.json: the parts of a cluster that each variable reaches."""

import re
from collections import defaultdict
from fnmatch import filter as matching
from functools import cache
from typing import Any

from migrator.catalog.readers import Part
from migrator.catalog.rollout import CLUSTER_PLAYBOOK, UPGRADE_PLAYBOOK
from migrator.upstream.files import Files, role_of
from migrator.upstream.flow import ANSIBLE_PREFIXES
from migrator.upstream.kubeadm_sections import words_by_part
from migrator.upstream.scan import Facts, Scans
from migrator.upstream.tables import tag_spans
from migrator.upstream.tasks import Task

METHOD = {
    "source": "Written by python -m migrator.maintenance, from each tag's cluster.yml and upgrade-cluster.yml.",
    "parts": "For each part that migrator/catalog/readers.py defines, the variables that reach it, and in which tags.",
    "read_by_peers": "Variables that a task or template reads through hostvars, or that feed one which is read so.",
    "derivation": [
        "A task belongs to a part by its file, a template by its name, and kubeadm's configuration by its sections.",
        "A task reads its arguments, its templates, and the conditions and variables of whatever includes it.",
        "A name reaches whatever reads a role default or a fact that is made from it, at any depth.",
        "Assertions, messages, waits and other tasks that change nothing do not count, nor do the drain's roles.",
        "What only feeds `downloads` counts as 'other', since every role reads that mapping for an entry of its own.",
    ],
    "blind_spots": [
        "Conditions are not evaluated, so a variable of Calico reaches the network plugin whichever is in use.",
        "The results of tasks are not followed, nor are the keys of a mapping told apart.",
    ],
}
_CONTROL_PLANE = r"roles/kubernetes/(control-plane|master)/"
# The first that matches a file gives its part. None is for those that only steer a run, or only work out facts.
_PARTS = {
    r"roles/(upgrade|remove.node|bastion-ssh-config|validate_inventory)/.*": None,
    r"roles/(kubespray.defaults|network_facts|dynamic_groups)/.*": None,
    r"roles/kubernetes/node/(tasks/(kubelet|facts)\.yml|templates/kubelet.*)": Part.KUBELET,
    r"roles/kubernetes/.*/templates/kubeadm-(client|controlplane).*": Part.JOINING,
    _CONTROL_PLANE + r"templates/kubescheduler.*": Part.SCHEDULER_FILE,
    _CONTROL_PLANE + r"templates/(?!k8s-certs).*": Part.API_SERVER_FILE,
    _CONTROL_PLANE + r"tasks/kubeadm-upgrade\.yml": None,
    _CONTROL_PLANE + r".*": Part.CONTROL_PLANE_HOST,
    r"roles/kubernetes/node-label/.*": Part.LABELS,
    r"roles/kubernetes/node-taint/.*": Part.TAINTS,
    r"roles/container-engine/.*": Part.RUNTIME,
    r"roles/(network_plugin|kubernetes-apps/(network_plugin|policy_controller))/.*": Part.NETWORK,
    r"roles/etcd.*": Part.ETCD,
    r"roles/(kubernetes-apps|helm-apps)/.*": Part.ADD_ON,
    r"roles/.*": Part.OTHER,
    r".*": None,
}
# Tasks write these into files of the API server without a template.
_COPIED_FOR_API_SERVER = re.compile(r"kube_apiserver_auth\w+_config_(authorizers|jwt|anonymous)|kube_oidc_ca_cert")
# The kubelet gets these as --register-with-taints and --node-labels, which count only when it first registers.
_FOR_REGISTERING = {"node_taints", "node_labels"}
# A task replaces the key, wherever it came from, with the one that the cluster has already.
_KEPT_KEY = {"kube_encrypt_token", "credentials_dir"}
# upgrade-cluster.yml downloads again after the reboot that these ask for. cluster.yml never looks at them.
_ONLY_STEERING = {"system_upgrade", "system_upgrade_reboot"}
_DOWNLOADS = "downloads"


def build_readers(scans: Scans) -> dict[str, Any]:
    walks = {tag: _Walk(facts) for tags in scans.values() for tag, facts in tags.items()}
    reached = {tag: walk.names_by_part() for tag, walk in walks.items()}
    return {
        "method": METHOD,
        "parts": {part.value: _table({tag: names[part] for tag, names in reached.items()}) for part in Part},
        "read_by_peers": _table({tag: walk.read_by_peers() for tag, walk in walks.items()}),
    }


def _table(names_by_tag: dict[str, set[str]]) -> dict[str, list[str]]:
    table = {}
    for name in sorted(set().union(*names_by_tag.values())):
        runs = tag_spans({tag: name in names for tag, names in names_by_tag.items()})
        table[name] = [span for span, is_read in runs if is_read]
    return table


@cache
def _part_of(path: str) -> Part | None:
    return next(part for pattern, part in _PARTS.items() if re.fullmatch(pattern, path))


class _Walk:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._files = facts, Files(facts)
        self._read: dict[Part | None, set[str]] = defaultdict(set)
        # What each role default and fact is made from.
        self._inputs: dict[str, set[str]] = defaultdict(set)
        # By file, the names that decide whether and how it runs.
        self._visited: dict[str, frozenset[str]] = {}
        # By template, the tasks that may write it.
        self._writers: dict[str, list[Task]] = defaultdict(list)
        for definitions in facts.definitions.values():
            for name, reads in definitions.items():
                self._inputs[name] |= reads
        for playbook in CLUSTER_PLAYBOOK, UPGRADE_PLAYBOOK:
            self._file(playbook, frozenset())
        for role in sorted(set(map(role_of, self._visited)) - {""}):
            self._finish(role)

    def names_by_part(self) -> dict[Part, set[str]]:
        found = {part: self._sources(self._read[part]) - _ONLY_STEERING for part in Part}
        found[Part.OTHER] |= self._sources(self._inputs[_DOWNLOADS])
        found[Part.API_SERVER_FILE].update(filter(_COPIED_FOR_API_SERVER.fullmatch, found[Part.CONTROL_PLANE_HOST]))
        for part, names in (Part.KUBELET, _FOR_REGISTERING), (Part.API_SERVER_FILE, _KEPT_KEY):
            found[Part.JOINING] |= found[part] & names
            found[part] -= names
        return found

    def read_by_peers(self) -> set[str]:
        return self._sources(self._facts.uses.of_hosts)

    def _sources(self, names: set[str]) -> set[str]:
        """These, and all that they are made from."""
        found: set[str] = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            if "*" in name:
                pending += matching(self._inputs, name)
            elif name not in found and name != _DOWNLOADS and not name.startswith(ANSIBLE_PREFIXES):
                found.add(name)
                pending += self._inputs.get(name, ())
        return found

    def _finish(self, role: str) -> None:
        """We may have missed how a role gets at one of its files, so all of them count."""
        for path in self._files.by_role[role]:
            if path not in self._visited and not re.search(r"/(handlers/|tasks/reset)", path):
                self._file(path, frozenset())
        for path in self._files.by_role[role]:
            if path in self._facts.templates:
                self._template(path)

    def _file(self, path: str, around: frozenset[str]) -> None:
        if path in self._visited and around <= self._visited[path]:
            return
        self._visited[path] = around.union(self._visited.get(path, ()))
        for task in self._facts.tasks.get(path, ()):
            self._task(task, path, around)

    def _task(self, task: Task, path: str, around: frozenset[str]) -> None:
        # A play's own keywords, such as `serial`, only steer the run.
        reads = around if task.hosts else around.union(task.reads, task.condition_reads)
        for role in self._files.roles(task.role):
            for entry in self._files.entries(role, task.included or "main"):
                self._file(entry, reads)
        for included in self._files.included_by(task, path):
            self._file(included, reads)
        for child in task.children:
            self._task(child, path, reads)
        for template in self._files.rendered_by(task, path):
            self._writers[template].append(task)
        for name in task.possible_facts:
            self._inputs[name] |= task.reads | task.condition_reads
        if not (task.only_looks or task.hosts or task.role or task.included or task.children):
            self._read[_part_of(path)] |= reads

    def _template(self, path: str) -> None:
        names, part = self._facts.templates[path], _part_of(path)
        if path in self._facts.kubeadm_templates:
            for section, words in words_by_part(self._facts.kubeadm_templates[path]):
                self._read[section] |= names & words
        elif part is Part.API_SERVER_FILE and self._restarts_api_server(path):
            self._read[Part.API_SERVER] |= names
        else:
            self._read[part] |= names

    def _restarts_api_server(self, template: str) -> bool:
        """Of the tasks whose `src` fits, the one that spells out most of it is the one that writes it."""
        writer = max(self._writers[template], key=lambda task: len(task.templates[0]), default=Task())
        return "restart apiserver" in writer.notifies.lower()
