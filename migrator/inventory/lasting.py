"""What a play leaves behind for later plays: the variables of its `include_vars` and `set_fact` tasks.

Its `vars`, its `vars_files` and the group_vars beside it end with the play.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from migrator.errors import FileError
from migrator.inventory.included_files import NotFollowed, Search, filled_in
from migrator.inventory.tree import Disk
from migrator.inventory.wrappers import Block, Doubt, Inclusion, pattern_of
from migrator.paths import ancestors, is_within
from migrator.syntax import document
from migrator.syntax.outline import outline
from migrator.values import Route, is_template, leaves

_ARGUMENT = re.compile(r"""(?:^|\s)(\w+)=((?:\{\{.*?\}\}|"[^"]*"|'[^']*'|\S)*)""")
_NESTED_TASKS = ("import_tasks", "include_tasks", "include")
_NESTED_ROLES = ("import_role", "include_role")
_ACTIONS = ("include_vars", "set_fact", *_NESTED_TASKS, *_NESTED_ROLES)

# Files that each take in the next one twice double at every level.
MOST_FILES, MOST_LEVELS = 5_000, 20

Lasting = Inclusion | Doubt


def short_name(key: Any) -> str:
    return str(key).removeprefix("ansible.builtin.").removeprefix("ansible.legacy.")


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def role_name(entry: Any) -> str:
    return str(entry.get("role") or entry.get("name") if isinstance(entry, dict) else entry)


@dataclass(frozen=True)
class Context:
    """Where a task stands, and what it inherits."""

    disk: Disk
    top: str
    """Files outside this folder are not the repository's, and are never edited."""
    known: Mapping[str, Any]
    """Variables that may stand in a path."""
    path: str
    playbook_folder: str = ""
    role: str | None = None
    hosts: str = ""
    hosts_block: Block | None = None
    sees_added_groups: bool = False
    is_always_run: bool = False
    condition: str | None = None
    """Why it may not run."""
    callers: tuple[str, ...] = ()
    _entered: Iterator[int] = field(default_factory=count)

    def entering(self, path: str) -> "Context | None":
        """For a playbook or a file of tasks that this one takes in. None if that leads in a circle."""
        callers = (*self.callers, self.path)
        if next(self._entered) >= MOST_FILES or len(callers) > MOST_LEVELS:
            cause = f"takes in more than the limit of {MOST_FILES:,} files, or of {MOST_LEVELS} levels"
            raise FileError(callers[0], cause)
        return None if path in callers else replace(self, path=path, callers=callers)

    def below(self, keywords: Mapping[str, Any]) -> "Context":
        """For what a play, an import, a block or a task holds."""
        tags = {tag.strip() for item in listed(keywords.get("tags")) for tag in str(item).split(",")}
        condition = self.condition
        if listed(keywords.get("when")) not in ([], [True]):
            condition = "under a `when`"
        elif "never" in tags and "always" not in tags:
            condition = "only under some tags"
        elif keywords.get("delegate_facts"):
            condition = "for another host"
        is_always_run = self.is_always_run or "always" in tags
        return replace(self, condition=condition, is_always_run=is_always_run)

    @property
    def search(self) -> Search:
        return Search(self.disk, self.playbook_folder, os.path.dirname(self.path), self.role)

    def line(self, route: Route) -> int:
        return outline(self.disk.text(self.path) or "").line(route)

    def doubt(self, route: Route, reason: str, **what: Any) -> Doubt:
        return Doubt(self.path, self.line(route), reason, is_always_run=self.is_always_run, **what)


def left_by_play(play: Mapping[str, Any], route: Route, context: Context) -> Iterator[Lasting]:
    hosts = pattern_of(play["hosts"])
    block = None if hosts == "all" else Block(context.path, (*route, "hosts"))
    context = replace(context.below(play), hosts=hosts, hosts_block=block)
    if is_template(hosts) or "~" in hosts:
        context = replace(context, condition="for hosts that only the play knows")
    yield from _tasks(play.get("pre_tasks"), (*route, "pre_tasks"), context)
    for entry in listed(play.get("roles")):
        yield from _role(role_name(entry), "main", context.below(entry) if isinstance(entry, dict) else context)
    for section in ("tasks", "post_tasks"):
        yield from _tasks(play.get(section), (*route, section), context)


def _tasks(tasks: Any, route: Route, context: Context) -> Iterator[Lasting]:
    for index, task in enumerate(tasks if isinstance(tasks, list) else ()):
        if not isinstance(task, dict):
            continue
        here, inner = (*route, index), context.below(task)
        yield from _tasks(task.get("block"), (*here, "block"), inner)
        yield from _tasks(task.get("rescue"), (*here, "rescue"), replace(inner, condition="only after a failure"))
        yield from _tasks(task.get("always"), (*here, "always"), inner)
        for key in (key for key in task if short_name(key) in _ACTIONS):
            yield from _task(task, key, here, inner)


def _arguments(task: Mapping[str, Any], key: str) -> dict[str, Any]:
    """A free-form argument comes as `file`."""
    given = task[key]
    if isinstance(given, str):
        pairs = {name: value.strip("\"'") for name, value in _ARGUMENT.findall(given)}
        rest = _ARGUMENT.sub("", given).strip()
        given = {"file": given} if rest.count("{{") != rest.count("}}") else pairs | ({"file": rest} if rest else {})
    more = task.get("args")
    return {**(more if isinstance(more, dict) else {}), **(given if isinstance(given, dict) else {})}


def _task(task: Mapping[str, Any], key: str, route: Route, context: Context) -> Iterator[Lasting]:
    action, arguments = short_name(key), _arguments(task, key)
    if action == "include_vars":
        yield from _include_vars(task, arguments, (*route, key), context)
    elif action == "set_fact":
        # Its values are expanded in that play, which lacks groups and defaults that an edit of ours may rely on.
        reason = "sets variables with `set_fact`, which we neither read nor edit"
        if isinstance(task[key], dict):
            yield context.doubt((*route, key), reason, blocks=(Block(context.path, (*route, key)),))
        else:
            yield context.doubt((*route, key), reason, names=tuple(arguments))
    else:
        if _loop_of(task):
            context = replace(context, condition="in a loop")
        if action.startswith("include_"):  # its tags are its own, and those under `apply` are for its tasks
            applied = arguments.get("apply")
            inner = replace(context, is_always_run=False).below(applied if isinstance(applied, dict) else {})
            context = replace(inner, is_always_run=inner.is_always_run and context.is_always_run)
        if action in _NESTED_ROLES:
            yield from _role(str(arguments.get("name")), str(arguments.get("tasks_from", "main")), context)
        else:
            name = filled_in(str(arguments.get("file")), context.known)
            yield from _task_files(name, context)


def _task_files(name: str, context: Context) -> Iterator[Lasting]:
    if is_template(name):
        context = replace(context, condition="in tasks that only the play picks")
        paths = context.search.candidates(name)
    else:
        paths = list(filter(None, [context.search.file(name, "tasks")]))
    for path in paths:
        yield from _task_file(path, context)


def _task_file(path: str, context: Context) -> Iterator[Lasting]:
    if not (inner := context.entering(path)):
        return
    try:
        tasks = document.load(path, context.disk.text(path) or "")
    except FileError:  # the play would stop here, before the import
        return
    yield from _tasks(tasks, (), inner)


def _role(name: str, start: str, context: Context) -> Iterator[Lasting]:
    """One of the repository's own. Those from elsewhere are taken to set only variables of their own."""
    places = [os.path.join(folder, "roles", name) for folder in ancestors(context.playbook_folder, context.top)]
    for role in map(os.path.realpath, (*places, os.path.join(context.playbook_folder, name))):
        for path in (os.path.join(role, "tasks", start + suffix) for suffix in (".yml", ".yaml", "")):
            if context.disk.allows(path) and os.path.isfile(path):
                known = {**context.known, "role_path": role}
                yield from _task_file(os.path.realpath(path), replace(context, role=role, known=known))
                return


def _loop_of(task: Mapping[str, Any]) -> str | None:
    return next((key for key in task if key == "loop" or str(key).startswith("with_")), None)


def _include_vars(
    task: Mapping[str, Any], arguments: Mapping[str, Any], route: Route, context: Context
) -> Iterator[Lasting]:
    if name := arguments.get("name"):
        yield context.doubt(route, "loads files into one variable, which we neither read nor edit", names=(str(name),))
        return
    is_folder = "dir" in arguments
    names, condition = [str(arguments.get("dir" if is_folder else "file"))], context.condition
    if loop := _loop_of(task):
        names = [filled_in(names[0], {"item": item}) for item in _items(task[loop])]
        if loop not in ("loop", "with_items", "with_list") or not isinstance(task[loop], list):
            condition = "from files that only the play picks"
    names = [filled_in(name, context.known) for name in names]
    if any(map(is_template, names)):
        condition = "from a path that only the play knows"
    elif "hash_behaviour" in arguments:
        condition = "with a `hash_behaviour` of its own"
    try:
        if condition:
            raise NotFollowed(f"loads variables {condition}")
        loaded = [_files(name, is_folder, arguments, context) for name in names]
    except NotFollowed as error:
        found = [context.search.candidates(name, is_folder) for name in names]
        files = tuple(dict.fromkeys(path for paths in found for path in paths))
        is_open = not (any(found) if loop == "with_first_found" else all(found))
        yield context.doubt(route, str(error), files=files, is_open=is_open)
        return
    for paths in filter(None, loaded):
        line = context.line(route)
        yield Inclusion(
            context.path,
            line,
            paths,
            context.hosts,
            context.hosts_block,
            context.sees_added_groups,
            context.is_always_run,
        )


def _items(loop: Any) -> Iterator[str]:
    """The paths in a loop, which for `with_first_found` may come as `files` and `paths`."""
    for item in listed(loop):
        if isinstance(item, dict) and "files" in item:
            for folder in listed(item.get("paths")) or [""]:
                yield from (os.path.join(str(folder), str(name)) for name in listed(item["files"]))
        else:
            yield from map(str, leaves(item))


def _files(name: str, is_folder: bool, arguments: Mapping[str, Any], context: Context) -> tuple[str, ...]:
    if is_folder:
        paths = context.search.files_in(name, arguments)
    elif path := context.search.file(name):
        paths = [path]
    else:
        raise NotFollowed("loads variables from a file that is not here")
    if not all(is_within(path, context.top) and context.disk.allows(path) for path in paths):
        raise NotFollowed("loads variables from outside the repository")
    return tuple(paths)
