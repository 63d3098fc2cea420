"""Collects what one revision of Kubespray defines, reads and documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import yaml

from migrator.upstream.expressions import CONDITIONS, Uses, condition_texts, template_uses, yaml_uses
from migrator.upstream.tasks import Task, names_read, parse_tasks

# The first pattern that matches a path gives its kind.
KINDS = {
    "ignored": r"roles/.*/(files|molecule|tests)/.*",
    "documentation": r"(docs/.*|roles/.*|README)\.md",
    "contributed": r"contrib/.*\.(ya?ml|j2|tf|tpl|py)",
    "sample": r"inventory/(sample/)?group_vars/.*\.ya?ml",
    "template": r"(roles|playbooks|extra_playbooks)/(.*/)?(templates/.*|.*\.j2)",
    "defaults": r"roles/.*/defaults/.*\.ya?ml",
    "role_vars": r"roles/.*/vars/main(/.*)?\.ya?ml",
    "included_vars": r"roles/.*/vars/.*\.ya?ml",
    "tasks": r"((roles|playbooks|extra_playbooks)/.*|(?!_config|galaxy)\w[^/]*)\.ya?ml",
}
ASSIGNMENTS = {"set_fact", "ansible.builtin.set_fact", "vars"}
COMMENTED_KEY = re.compile(r"^#+ ?([a-zA-Z_]\w*):(?:\s|$)", re.MULTILINE)


@dataclass
class Facts:
    uses: Uses = field(default_factory=Uses)
    defaults: dict[str, Any] = field(default_factory=dict)
    defaults_by_file: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Such as a role's file for one operating system.
    included_vars_by_file: dict[str, dict[str, Any]] = field(default_factory=dict)
    role_vars: dict[str, Any] = field(default_factory=dict)
    sample: set[str] = field(default_factory=set)
    # Names that the offline sample's own expressions read.
    sample_reads: set[str] = field(default_factory=set)
    commented: set[str] = field(default_factory=set)
    # Set by a task or by any vars file of a role.
    assigned: set[str] = field(default_factory=set)
    documented: set[str] = field(default_factory=set)
    prompted: set[str] = field(default_factory=set)
    sample_values: dict[str, Any] = field(default_factory=dict)
    # The words of contrib/, whose playbooks and Terraform modules share an inventory with Kubespray.
    contributed: set[str] = field(default_factory=set)
    # By path: a file's tasks or plays, the names that a template reads, and those that each variable reads.
    tasks: dict[str, list[Task]] = field(default_factory=dict)
    templates: dict[str, set[str]] = field(default_factory=dict)
    definitions: dict[str, dict[str, set[str]]] = field(default_factory=dict)
    # By path, the templates of kubeadm's configuration, whose sections go to different programs.
    kubeadm_templates: dict[str, str] = field(default_factory=dict)
    # The text of each `when`, `that` and their like, whose result Ansible tests.
    conditions: set[str] = field(default_factory=set)
    # Text that could not be parsed, and so may hide a reference.
    problems: set[str] = field(default_factory=set)


def merge(parts: Iterable[Facts]) -> Facts:
    """The union. Where several parts give a name a value, the last one wins."""
    merged = Facts()
    for part in parts:
        for name, value in vars(part).items():
            getattr(merged, name).update(value)
    return merged


Scans = dict[str, dict[str, Facts]]
"""By release, the facts of each of its tags, such as 2.28.1. Both go from the oldest to the newest."""


def is_scanned(path: str) -> bool:
    return _kind(path) != "ignored"


def scan(texts: dict[str, str]) -> Facts:
    """`texts` holds one revision's files, by their paths in the repository."""
    paths = (path for path in texts if is_scanned(path) and not _is_shadowed(path, texts))
    return merge(_scan_file(path, _kind(path), texts[path]) for path in paths)


def _is_shadowed(path: str, texts: dict[str, str]) -> bool:
    """Ansible passes over a role's `main` folder of variables when there is a file of that name."""
    folder = re.match(r"roles/.*/(defaults|vars)/main(?=/)", path)
    return bool(folder and (f"{folder[0]}.yml" in texts or f"{folder[0]}.yaml" in texts))


@cache
def _kind(path: str) -> str:
    return next((kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, path)), "ignored")


@cache
def _scan_file(path: str, kind: str, text: str) -> Facts:
    facts = Facts()
    if kind == "documentation":
        facts.documented = set(re.findall(r"\b\w+_\w+", text))  # A single word may well be plain English.
    elif kind == "contributed":
        facts.contributed = set(re.findall(r'variable "(\w+)"' if path.endswith(".tf") else r"\b\w+_\w+", text))
    elif kind == "template":
        _add(template_uses(text), text, facts)
        facts.templates = {path: facts.uses.names}
        facts.kubeadm_templates = {path: text} if "/kubeadm-config." in path else {}
    else:
        try:
            _scan_yaml(path, kind, text, facts)
        except yaml.YAMLError:
            facts.problems.add("not valid YAML")
    if facts.defaults:
        facts.defaults_by_file = {path: facts.defaults}
    if kind == "sample" and "offline" in path:
        # Its expressions ship commented out, so the YAML parser does not see them.
        for expression in re.findall(r"\{\{.*?\}\}", text):
            facts.sample_reads |= (template_uses(expression) or Uses()).read
    facts.problems = {f"{path}: {problem}" for problem in facts.problems}
    return facts


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Ansible never expands a value tagged !unsafe or !vault."""


_Loader.add_multi_constructor("!", lambda loader, tag, node: None)


def _scan_yaml(path: str, kind: str, text: str, facts: Facts) -> None:
    document = yaml.load(text, _Loader)
    if kind != "sample":
        for expression, uses in yaml_uses(document, kind == "tasks"):
            _add(uses, expression, facts)
    if kind == "tasks":
        facts.tasks = {path: parse_tasks(document)}
        _search_tasks(document, facts)
    values = {str(key): value for key, value in document.items()} if isinstance(document, dict) else {}
    if kind in ("defaults", "sample"):
        facts.commented = set(COMMENTED_KEY.findall(text))
    if kind == "defaults":
        facts.defaults = values
    if kind == "role_vars":
        facts.role_vars = values
    if kind == "included_vars":
        facts.included_vars_by_file = {path: values}
    if kind in ("role_vars", "included_vars"):
        facts.assigned = set(values)
    if kind in ("defaults", "role_vars", "included_vars"):
        facts.definitions = {path: {name: names_read(value) for name, value in values.items()}}
    if kind == "sample":
        facts.sample, facts.sample_values = set(values), values


def _search_tasks(value: Any, facts: Facts) -> None:
    if isinstance(value, dict):
        facts.prompted.update(_prompted(value))
        facts.assigned.update(_assigned(value))
        for key in value.keys() & (CONDITIONS - {"var"}):
            facts.conditions.update(condition_texts(value[key]))
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _search_tasks(item, facts)


def _prompted(play: dict[Any, Any]) -> list[str]:
    prompts = play.get("vars_prompt", [])
    return [prompt["name"] for prompt in (prompts if isinstance(prompts, list) else [prompts])]


def _assigned(task: dict[Any, Any]) -> Iterator[str]:
    if "role" in task:
        yield from map(str, task)  # A role's parameters sit beside its name.
    for key, value in task.items():
        if key in ASSIGNMENTS and isinstance(value, dict):
            yield from map(str, value)
        elif key in ASSIGNMENTS and isinstance(value, str):
            yield from re.findall(r"(?:^|\s)(\w+)=", value)
        elif key in ("register", "loop_var", "index_var") and isinstance(value, str):
            yield value


def _add(uses: Uses | None, text: str, facts: Facts) -> None:
    if uses:
        facts.uses.update(uses)
    else:
        facts.problems.add(f"not valid Jinja: {' '.join(text.split())[:60]}")
