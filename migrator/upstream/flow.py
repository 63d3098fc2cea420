"""Follows one revision's playbooks, to see which variables they read and whether the inventory's value gets there.

Every doubt counts for the inventory: any task may run, and a value that is set under a condition may not be.
"""

import posixpath
from dataclasses import dataclass, field
from fnmatch import filter as matching
from functools import cache
from typing import NamedTuple

from migrator.upstream.files import Files, role_of
from migrator.upstream.scan import Facts
from migrator.upstream.tasks import SOMETIMES, Task

# Ansible itself reads or sets these.
ANSIBLE_PREFIXES = ("ansible_", "inventory_", "group_names", "playbook_dir", "role_path")
_WHOLE_CLUSTER = {"all", "k8s_cluster", "k8s-cluster"}

Origins = dict[str, str]
"""By variable, the file that sets it above the inventory."""


@dataclass
class Flow:
    read: set[str] = field(default_factory=set)
    # Wherever these are read, Kubespray has set them itself.
    outranked: Origins = field(default_factory=dict)
    # These are set by a file of variables that only some hosts load.
    outranked_on_some: dict[str, set[str]] = field(default_factory=dict)
    # An assertion wants these defined.
    demanded: set[str] = field(default_factory=set)


def follow(facts: Facts) -> Flow:
    return _Walk(facts).result()


class _Scope(NamedTuple):
    """What holds at one place in a playbook."""

    variables: Origins
    conditions: frozenset[str] = frozenset()

    def setting(self, variables: Origins) -> "_Scope":
        return self._replace(variables={**self.variables, **variables}) if variables else self

    def given(self, *conditions: str) -> "_Scope":
        return self._replace(conditions=self.conditions.union(conditions))


class _Walk:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._flow = Flow()
        self._from_inventory: set[str] = set()
        self._visited: set[str] = set()
        self._stack: list[str] = []
        # By fact and by the conditions under which the playbook has set it so far, the file that did.
        self._set_so_far: dict[str, dict[frozenset[str], str]] = {}
        self._files = Files(facts)
        self._inputs: dict[str, set[str]] = {}
        for definitions in facts.definitions.values():
            for name, reads in definitions.items():
                self._inputs.setdefault(name, set()).update(reads)
        self._reached = cache(self._closure)
        self._role_vars = cache(self._collect_role_vars)

    def result(self) -> Flow:
        playbooks = [path for path in self._facts.tasks if not role_of(path)]
        plays = [(task, path) for path in playbooks for task in self._facts.tasks[path]]
        imported = {found for task, path in plays for found in self._files.included_by(task, path)}
        for path in playbooks:
            if path not in imported:
                self._file(path, _Scope({}))
                self._set_so_far.clear()
        # We may have missed how a role gets at one of its files. If no playbook leads to a role, any may run.
        roles = set(map(role_of, self._visited))
        if not any(roles):
            roles = set(self._files.by_role)
        for role in sorted(roles):
            for path in self._files.by_role[role]:
                if path not in self._visited:
                    self._file(path, _Scope(self._role_vars(role)).given(path))
        self._read({name for name in self._facts.defaults if name.startswith(ANSIBLE_PREFIXES)}, _Scope({}))
        for name in self._from_inventory:
            self._flow.outranked.pop(name, None)
        return self._flow

    def _closure(self, pattern: str) -> frozenset[str]:
        """The variable, and all that its default may read."""
        found: set[str] = set()
        pending = [pattern]
        while pending:
            name = pending.pop()
            if "*" in name:
                pending += matching(self._inputs, name)
            elif name not in found:
                found.add(name)
                pending += self._inputs.get(name, ())
        return frozenset(found)

    def _read(self, names: set[str], scope: _Scope) -> None:
        reached: set[str] = set().union(*map(self._reached, names))
        self._flow.read |= reached
        for name in reached - self._from_inventory:
            if origin := self._origin(name, scope):
                self._flow.outranked.setdefault(name, origin)
            else:
                self._from_inventory.add(name)

    def _origin(self, name: str, scope: _Scope) -> str | None:
        for conditions, path in self._set_so_far.get(name, {}).items():
            if conditions <= scope.conditions:
                return path
        # hostvars has the inventory and the facts, but nothing of roles, plays and tasks.
        return None if name in self._facts.uses.of_hosts else scope.variables.get(name)

    def _set(self, name: str, path: str, scope: _Scope) -> None:
        if SOMETIMES not in scope.conditions:
            self._set_so_far.setdefault(name, {})[scope.conditions] = path

    def _file(self, path: str, scope: _Scope) -> None:
        if path in self._stack:
            return
        self._visited.add(path)
        self._stack.append(path)
        self._read(self._facts.templates.get(path, set()), scope)
        for task in self._facts.tasks.get(path, ()):
            self._task(task, path, scope)
        self._stack.pop()

    def _task(self, task: Task, path: str, around: _Scope) -> None:
        if task.hosts:
            around = around.setting(self._listed_role_vars([task]))
            if _WHOLE_CLUSTER.isdisjoint(task.hosts.split(":")):
                around = around.given(task.hosts)
        scope = around.setting(dict.fromkeys(task.variables, path))
        # A task's conditions are read before they are known to hold.
        self._read(task.condition_reads, scope)
        scope = scope.given(*task.conditions)
        self._read(task.reads, scope)
        self._flow.demanded |= task.demands
        for template in self._files.rendered_by(task, path):
            self._file(template, scope)
        for role in self._files.roles(task.role):
            self._role(role, task.included or "main", scope.given(role) if "*" in task.role else scope)
        for included in self._files.included_by(task, path):
            self._file(included, scope.given(included) if "*" in task.included else scope)
        for child in task.children:
            self._task(child, path, scope)
        if task.vars_file:
            self._load(task, path, scope)
        for name in task.facts:
            self._set(name, path, scope)
        if task.result:
            self._set(task.result, path, around)

    def _role(self, role: str, start: str, scope: _Scope) -> None:
        scope = scope.setting(self._role_vars(role))
        for path in self._files.entries(role, start):
            self._file(path, scope)
        for path in self._files.in_role(role, "handlers/main.y*ml"):
            self._file(path, scope.given(SOMETIMES))

    def _load(self, task: Task, path: str, scope: _Scope) -> None:
        """Of several files, one is picked by the host's operating system."""
        candidates = self._files.in_role(role_of(path), f"vars/{posixpath.basename(task.vars_file)}")
        files = {file: self._facts.definitions.get(file, {}) for file in candidates if "/vars/main" not in file}
        for file, names in files.items():
            for name in names:
                self._flow.outranked_on_some.setdefault(name, set()).add(file)
                if not task.is_vars_file_optional and all(name in others for others in files.values()):
                    self._set(name, file if len(files) == 1 else posixpath.dirname(file), scope)

    def _collect_role_vars(self, role: str) -> Origins:
        """With those of the roles that it depends on."""
        found: Origins = {}
        for path in self._files.in_role(role, "meta/main.y*ml"):
            if path not in self._stack:
                self._stack.append(path)
                found.update(self._listed_role_vars(self._facts.tasks.get(path, [])))
                self._stack.pop()
        for path in self._files.in_role(role, "vars/main[./]*"):
            found.update(dict.fromkeys(self._facts.definitions.get(path, ()), path))
        return found

    def _listed_role_vars(self, holders: list[Task]) -> Origins:
        """A role that a play lists gives its variables to the whole play, even if it is skipped."""
        found: Origins = {}
        for task in (child for holder in holders for child in holder.children if child.is_listed_role):
            for role in self._files.roles(task.role):
                found.update(self._role_vars(role))
        return found
