"""Reduces a play, block, role call or task to what it reads, sets and includes."""

import re
from dataclasses import dataclass, field
from typing import Any

from migrator.upstream.expressions import Uses, condition_texts, condition_uses, without_definedness_tests, yaml_uses
from migrator.values import leaves

NESTED = ("pre_tasks", "roles", "dependencies", "tasks", "post_tasks", "block", "rescue", "always", "handlers")
# These only stop the run or print something.
REPORTING = {"assert", "fail", "debug"}
# Nor do these change anything on a host.
_LOOKING = {*REPORTING, "stat", "setup", "wait_for", "uri", "pause", "meta", "include_vars"}
# Stands for a condition that is not written down, such as that of a handler.
SOMETIMES = "0 == 1"
_ROLE_KEYWORDS = {"role", "name", "when", "tags", "vars", "become", "delegate_to", "run_once", "environment"}
_INCLUDES = ("import_playbook", "import_tasks", "include_tasks", "include")
_TEMPLATE_LOOKUP = re.compile(r"""\(\s*['"](?:ansible\.builtin\.)?template['"]\s*,\s*(?:['"]([^'"]+)['"]\s*[,)])?""")


@dataclass
class Task:
    """Files and roles are named by fnmatch patterns, with * for what only the play knows."""

    reads: set[str] = field(default_factory=set)
    condition_reads: set[str] = field(default_factory=set)
    # Those that an assertion wants defined.
    demands: set[str] = field(default_factory=set)
    # Set for this task and what it includes.
    variables: set[str] = field(default_factory=set)
    # Set for the rest of the run.
    facts: set[str] = field(default_factory=set)
    # The same, with those that a loop may set.
    possible_facts: set[str] = field(default_factory=set)
    # Set even if the task is skipped.
    result: str = ""
    conditions: tuple[str, ...] = ()
    # A play's host pattern.
    hosts: str = ""
    role: str = ""
    is_listed_role: bool = False
    # Tasks or a playbook; with `role`, where that starts.
    included: str = ""
    vars_file: str = ""
    is_vars_file_optional: bool = False
    templates: list[str] = field(default_factory=list)
    only_looks: bool = False
    # The handlers that it calls after a change.
    notifies: str = ""
    children: list["Task"] = field(default_factory=list)


def parse_tasks(document: Any, inherited: tuple[str, ...] = ()) -> list[Task]:
    """`inherited` holds the conditions of the enclosing blocks."""
    entries = document if isinstance(document, list) else [document]
    return [_task(entry, inherited) for entry in entries if isinstance(entry, dict)]


def _task(entry: dict[Any, Any], inherited: tuple[str, ...]) -> Task:
    entry = {str(key).removeprefix("ansible.builtin."): value for key, value in entry.items()}
    conditions = (*inherited, *condition_texts(entry.get("when")))
    task = Task(variables=_keys(entry.get("vars")), facts=_keys(entry.get("set_fact")))
    task.conditions, task.result = conditions, str(entry.get("register", ""))
    task.hosts, task.notifies = str(entry.get("hosts", "")), str(entry.get("notify", ""))
    task.only_looks, task.possible_facts = not _LOOKING.isdisjoint(entry), set(task.facts)
    if any(key in ("loop", "delegate_facts") or key.startswith("with_") for key in entry):
        task.facts.clear()  # The loop may be empty, or the facts another host's.
    for key in NESTED:
        if key in ("roles", "dependencies"):
            task.children += map(_listed_role, entry.get(key) or ())
        elif key in ("rescue", "handlers"):
            task.children += parse_tasks(entry.get(key), (*conditions, SOMETIMES))
        else:
            task.children += parse_tasks(entry.get(key), conditions)
    if REPORTING & entry.keys():
        _add_report(task, entry, conditions)
    else:
        # A block's conditions count with each of its tasks, since those may be assertions.
        task.condition_reads = set() if "block" in entry else set().union(*map(_condition_names, conditions))
        own = {key: value for key, value in entry.items() if key not in (*NESTED, "when")}
        task.reads = names_read(own, in_tasks=True)
    task.reads.discard(task.result)
    _add_includes(task, entry)
    return task


def _listed_role(entry: Any) -> Task:
    entry = entry if isinstance(entry, dict) else {"role": entry}
    task = _task(entry, ())
    task.role, task.is_listed_role = _pattern(entry.get("role") or entry.get("name")), True
    task.variables |= set(map(str, entry)) - _ROLE_KEYWORDS
    return task


def _add_includes(task: Task, entry: dict[str, Any]) -> None:
    if call := entry.get("include_role") or entry.get("import_role"):
        task.role = _pattern(_argument(call, "name"))
        task.included = _pattern(call.get("tasks_from", "")) if isinstance(call, dict) else ""
    for key in _INCLUDES:
        if key in entry:
            task.included = _pattern(_argument(entry[key], "file"))
    if "include_vars" in entry:
        task.vars_file = _pattern(_argument(entry["include_vars"], "file"))
        task.is_vars_file_optional = "'skip': True" in str(entry.get("with_first_found"))
    if "template" in entry:
        task.templates.append(_pattern(_argument(entry["template"], "src")))
    for text in leaves([value for key, value in entry.items() if key not in NESTED]):
        task.templates += [_pattern(name or "*") for name in _TEMPLATE_LOOKUP.findall(str(text))]


def _add_report(task: Task, entry: dict[str, Any], conditions: tuple[str, ...]) -> None:
    """A name that is only examined or printed has no effect. One that decides what passes, such as a limit, has."""
    examined = (*REPORTING, "when", "name", "loop", "with_items")
    rest = {key: value for key, value in entry.items() if key not in examined}
    task.reads = names_read(rest, in_tasks=True)
    for condition in conditions:
        task.condition_reads |= _condition_names(without_definedness_tests(condition))
    # A warning that names the variable which brings it up is about that variable.
    task.condition_reads -= set(re.findall(r"\w+", str(entry.get("debug", ""))))
    arguments = entry.get("assert")
    for claim in condition_texts(arguments.get("that")) if isinstance(arguments, dict) else ():
        names = _condition_names(without_definedness_tests(claim))
        if len(names) > 1:
            task.reads |= names
        task.demands.update(re.findall(r"^(\w+) is defined", claim))


def _condition_names(condition: str) -> set[str]:
    return (condition_uses(condition) or Uses()).names


def names_read(value: Any, in_tasks: bool = False) -> set[str]:
    return {name for _, uses in yaml_uses(value, in_tasks) if uses for name in uses.names}


def _keys(value: Any) -> set[str]:
    if isinstance(value, dict):
        return set(map(str, value)) - {"cacheable"}
    return set(re.findall(r"(?:^|\s)(\w+)=", value)) if isinstance(value, str) else set()


def _argument(arguments: Any, name: str) -> Any:
    """From a mapping, from `name=value` pairs, or the one argument that needs no name."""
    if isinstance(arguments, dict):
        return arguments.get(name, "*")
    text = _pattern(arguments)
    found = re.search(rf"\b{name}=(\S+)", text)
    return (found[1] if found else text.partition(" ")[0]).strip("'\"")


def _pattern(name: Any) -> str:
    return re.sub(r"\{\{.*?\}\}", "*", str(name), flags=re.DOTALL).strip()
