"""What a play leaves behind for later plays: the variables that its tasks load or set, and the groups that they fill.

Its `vars`, its `vars_files` and the group_vars beside it end with the play.
"""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from migrator.errors import FileError
from migrator.inventory.included_files import NotFollowed, as_pattern, filled_in
from migrator.inventory.roles import is_in_collection, may_load_variables, role_name
from migrator.inventory.task_context import Context, listed, short_name, words_in
from migrator.inventory.wrappers import Block, Doubt, Inclusion, pattern_of
from migrator.paths import is_within
from migrator.values import Route, is_template, leaves

_ARGUMENT = re.compile(r"""(?:^|\s)(\w+)=((?:\{\{.*?\}\}|"[^"]*"|'[^']*'|\S)*)""")
_PLAIN_LOOPS = ("loop", "with_items", "with_list")
# https://docs.ansible.com/ansible/latest/collections/ansible/builtin/add_host_module.html
_NAMES_OF_HOST, _NAMES_OF_GROUPS = ("name", "host", "hostname"), ("groups", "group", "groupname")

Lasting = Inclusion | Doubt


class _Task(NamedTuple):
    keywords: Mapping[str, Any]
    action: str
    """The module's name, as written."""
    route: Route
    """To the action."""

    @property
    def arguments(self) -> dict[str, Any]:
        """A free-form argument comes as `file`."""
        given, more = self.keywords[self.action], self.keywords.get("args")
        if isinstance(given, str):
            given = _parsed(given)
        return {**(more if isinstance(more, dict) else {}), **(given if isinstance(given, dict) else {})}

    @property
    def loop(self) -> str | None:
        return next((key for key in self.keywords if key == "loop" or str(key).startswith("with_")), None)

    @property
    def has_plain_loop(self) -> bool:
        return self.loop in _PLAIN_LOOPS and isinstance(self.keywords[str(self.loop)], list)

    def in_each_round(self, argument: Any, context: Context) -> list[str]:
        """What an argument comes to, as far as we know."""
        texts = [str(argument)]
        if self.loop:
            texts = [filled_in(texts[0], {"item": item}) for item in _items(self.keywords[self.loop])]
        return [filled_in(text, context.known) for text in texts]


def _parsed(line: str) -> dict[str, str]:
    rest = _ARGUMENT.sub("", line).strip()
    if rest.count("{{") != rest.count("}}"):  # the `=` was inside an expression
        return {"file": line}
    pairs = {name: value.strip("\"'") for name, value in _ARGUMENT.findall(line)}
    return {**pairs, "file": rest} if rest else pairs


def _items(loop: Any) -> Iterator[str]:
    """The paths in a loop, which for `with_first_found` may come as `files` and `paths`."""
    for item in listed(loop):
        if isinstance(item, dict) and "files" in item:
            for folder in listed(item.get("paths")) or [""]:
                yield from (os.path.join(str(folder), str(name)) for name in listed(item["files"]))
        else:
            yield from map(str, leaves(item))


def left_by_play(play: Mapping[str, Any], route: Route, context: Context) -> Iterator[Lasting]:
    hosts = pattern_of(play["hosts"])
    block = None if hosts == "all" else Block(context.path, (*route, "hosts"))
    context = replace(context.below(play), hosts=hosts, hosts_block=block, roles_run=set())
    if is_template(hosts) or "~" in hosts:
        context = replace(context, condition="for hosts that only the play knows")
    yield from _tasks(play.get("pre_tasks"), (*route, "pre_tasks"), context)
    yield from _listed_roles(play.get("roles"), (*route, "roles"), context)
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
        for key in task:
            if follow := _ACTIONS.get(short_name(key)):
                yield from follow(_Task(task, key, (*here, key)), inner)


def _include_vars(task: _Task, context: Context) -> Iterator[Lasting]:
    arguments = task.arguments
    if name := arguments.get("name"):
        reason = "loads files into one variable, which we neither read nor edit"
        yield context.doubt(task.route, reason, names=(str(name),))
        return
    is_folder = "dir" in arguments
    names = task.in_each_round(arguments.get("dir" if is_folder else "file"), context)
    try:
        if condition := _condition_of(task, names, context):
            raise NotFollowed(f"loads variables {condition}")
        loaded = [_files(name, is_folder, arguments, context) for name in names]
    except NotFollowed as error:
        found = [context.search.candidates(name, is_folder) for name in names]
        files = tuple(dict.fromkeys(path for paths in found for path in paths))
        are_found = any(found) if task.loop == "with_first_found" else all(found)
        yield context.doubt(task.route, str(error), files=files, is_open=not are_found)
        return
    for paths in filter(None, loaded):
        yield Inclusion(
            context.path,
            context.line(task.route),
            paths,
            context.hosts,
            context.hosts_block,
            context.sees_added_groups,
            context.is_always_run,
        )


def _condition_of(task: _Task, names: list[str], context: Context) -> str | None:
    if any(map(is_template, names)):
        return "from a path that only the play knows"
    if "hash_behaviour" in task.arguments:
        return "with a `hash_behaviour` of its own"
    if task.loop and not task.has_plain_loop:
        return "from files that only the play picks"
    return context.condition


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


def _set_fact(task: _Task, context: Context) -> Iterator[Lasting]:
    # Its values are expanded in that play, which lacks groups and defaults that an edit of ours may rely on.
    reason = "sets variables with `set_fact`, which we neither read nor edit"
    if isinstance(task.keywords[task.action], dict):
        yield context.doubt(task.route, reason, blocks=(Block(context.path, task.route),))
    else:
        yield context.doubt(task.route, reason, names=tuple(task.arguments))


def _add_host(task: _Task, context: Context) -> Iterator[Lasting]:
    arguments = task.arguments
    groups = tuple(word for key in _NAMES_OF_GROUPS for word in _patterns(arguments.get(key)))
    own = (str(name) for name in arguments if name not in (*_NAMES_OF_HOST, *_NAMES_OF_GROUPS))
    names = tuple(name for name in own if not name.startswith("ansible_"))
    reason = "gives hosts groups or variables with `add_host`, which we do not follow"
    yield replace(context, hosts="").doubt(task.route, reason, names=names, groups=groups)


def _group_by(task: _Task, context: Context) -> Iterator[Lasting]:
    groups = (*_patterns(task.arguments.get("key")), *_patterns(task.arguments.get("parents")))
    reason = "puts hosts into groups with `group_by`, which we do not follow"
    yield context.doubt(task.route, reason, groups=groups)


def _patterns(groups: Any) -> list[str]:
    return words_in([as_pattern(str(name)) for name in listed(groups)])


def _nested(task: _Task, context: Context) -> Context:
    """For the tasks that this one takes in."""
    if task.loop:
        context = replace(context, condition="in a loop")
    if not short_name(task.action).startswith("include_"):
        return context
    # Its tags are its own, and those under `apply` are for its tasks.
    inner = replace(context, is_always_run=False).below(task.arguments.get("apply"))
    return replace(inner, is_always_run=inner.is_always_run and context.is_always_run)


def _nested_tasks(task: _Task, context: Context) -> Iterator[Lasting]:
    inner, paths = _nested(task, context), []
    for name in dict.fromkeys(task.in_each_round(task.arguments.get("file"), context)):
        if is_template(name):
            inner = replace(inner, condition="in tasks that only the play picks")
            paths += context.search.candidates(name, kind="tasks")
        elif path := context.search.file(name, "tasks"):
            paths.append(path)
    if not paths:
        yield context.doubt(task.route, "takes in tasks that we cannot find", is_open=True, is_faint=True)
    for path in dict.fromkeys(paths):
        yield from _task_file(path, inner)


def _task_file(path: str, context: Context) -> Iterator[Lasting]:
    if inner := context.entering(path):
        yield from _tasks(_content(inner), (), inner)


def _content(context: Context) -> Any:
    try:
        return context.content()
    except FileError:  # the play would stop here, before the import
        return None


def _nested_role(task: _Task, context: Context) -> Iterator[Lasting]:
    start = str(task.arguments.get("tasks_from", "main"))
    for name in dict.fromkeys(task.in_each_round(task.arguments.get("name"), context)):
        yield from _role(name, start, task.route, _nested(task, context))


def _listed_roles(entries: Any, route: Route, context: Context) -> Iterator[Lasting]:
    """Those of a play, or a role's dependencies. A play runs each once, unless it is given other keywords."""
    for index, entry in enumerate(listed(entries)):
        name = filled_in(role_name(entry), context.known)
        use = repr(entry) if isinstance(entry, dict) and len(entry) > 1 else name
        if use not in context.roles_run:
            context.roles_run.add(use)
            yield from _role(name, "main", (*route, index), context.below(entry))


def _role(name: str, start: str, route: Route, context: Context) -> Iterator[Lasting]:
    roles = context.roles
    role = roles.find(name, context.playbook_folder, context.role)
    if roles.is_upstreams(role or name):
        return
    if not role:
        if may_load_variables(name):
            yield context.doubt(route, "runs a role that we cannot find", is_open=True, is_faint=True)
        return
    context = replace(context, role=role, known={**context.known, "role_path": role})
    if is_in_collection(name):  # the next installation would undo an edit
        context = replace(context, condition="in an installed collection")
    path = roles.file(role, "meta")
    if path and (inner := context.entering(path)) and isinstance(meta := _content(inner), dict):
        yield from _listed_roles(meta.get("dependencies"), ("dependencies",), inner)
    if path := roles.file(role, "tasks", start):
        yield from _task_file(path, context)


_ACTIONS = {
    "include_vars": _include_vars,
    "set_fact": _set_fact,
    "add_host": _add_host,
    "group_by": _group_by,
    **dict.fromkeys(("import_tasks", "include_tasks", "include"), _nested_tasks),
    **dict.fromkeys(("import_role", "include_role"), _nested_role),
}
