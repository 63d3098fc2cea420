"""Follow a playbook's imports to the playbooks that the caller is after, and note the variables that reach them."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from migrator.inventory.included_files import filled_in
from migrator.inventory.lasting import Context, Lasting, left_by_play, listed, role_name, short_name
from migrator.inventory.tree import Disk
from migrator.inventory.wrappers import Block, Doubt, Inclusion, Run
from migrator.syntax import document
from migrator.syntax.outline import scalars
from migrator.values import Route, is_template


class Upstream(Protocol):
    """The code that wrappers lead to."""

    def playbook(self, name: str, folder: str) -> str | None:
        """Which of its playbooks an import in this folder names, if any."""

    def has_role(self, name: str) -> bool:
        """Whether this is one of its roles that configure hosts."""


class _Frame(NamedTuple):
    """A playbook on the way, at the import that leads on."""

    path: str
    variables: Block | None
    plays: int
    """How many had come before this playbook began."""
    entries: int


@dataclass
class Trace:
    """Of a run of one playbook."""

    disk: Disk
    upstream: Upstream
    top: str
    inventory_folder: str | None
    runs: list[Run] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    stranded: list[Doubt] = field(default_factory=list)
    imported: set[str] = field(default_factory=set)
    """The repository's own playbooks that it imports, at any depth."""
    _plays: list[tuple[Mapping[str, Any], Route, Context]] = field(default_factory=list)
    _left: list[list[Lasting]] = field(default_factory=list)
    """What each of the plays leaves behind. Their roles are only read once an import follows."""

    def follow(self, path: str) -> "Trace":
        self._playbook(Context(self.disk, self.top, {"inventory_dir": self.inventory_folder}, path), ())
        return self

    def _playbook(self, context: Context, frames: tuple[_Frame, ...]) -> None:
        path, start, earlier_runs = context.path, len(self._plays), len(self.runs)
        entries = listed(document.load(path, self.disk.text(path) or ""))
        folder = os.path.dirname(path)
        context = replace(context, playbook_folder=folder, known={**context.known, "playbook_dir": folder})
        for index, entry in enumerate(entries):
            if not isinstance(entry, dict):
                continue
            if key := next((key for key in entry if short_name(key) == "import_playbook"), None):
                variables = entry["vars"] if isinstance(entry.get("vars"), dict) else {}
                block = Block(path, (index, "vars")) if variables else None
                # An import is expanded while the playbook is loaded, when its own variables are all that there is.
                name = filled_in(filled_in(str(entry[key]), variables), context.known).strip()
                self._import(name, context.below(entry), (*frames, _Frame(path, block, start, len(entries))))
            elif "hosts" in entry:
                self._play(entry, (index,), replace(context, sees_added_groups=bool(self.runs)))
        runs = self.runs[earlier_runs:]
        if runs and (files := _files_beside(context)):
            reason = "the group_vars and host_vars beside a playbook do not reach one that it imports from elsewhere"
            self.stranded.append(Doubt("", 1, reason, files=tuple(files)))
        reached = tuple(run.imported for run in runs)
        self.runs[earlier_runs:] = [run._replace(all_imported=reached) if run.wrapper == path else run for run in runs]

    def _import(self, name: str, context: Context, frames: tuple[_Frame, ...]) -> None:
        if imported := self.upstream.playbook(name, context.playbook_folder):
            self.runs.append(self._run(imported, name, frames))
            return
        path = os.path.realpath(os.path.join(context.playbook_folder, name))
        if self.disk.allows(path) and os.path.isfile(path):
            if inner := context.entering(path):
                self.imported.add(path)
                self._playbook(inner, frames)
        elif is_template(name) and (block := frames[-1].variables):
            reason = "passes variables to a playbook whose name only the play knows"
            self.doubts.append(context.doubt(block.route, reason, blocks=(block,)))

    def _run(self, imported: str, written: str, frames: tuple[_Frame, ...]) -> Run:
        for play, route, context in self._plays[len(self._left) :]:
            self._left.append(list(left_by_play(play, route, context)))
            self.stranded += _ending_with(play, route, context)
        lasting = [item for items in self._left for item in items]
        needed = list(frames)
        while len(needed) > 1 and not needed[0].variables and not any(self._left[: needed[1].plays]):
            del needed[0]
        return Run(
            needed[0].path,
            imported,
            tuple(frame.variables for frame in reversed(frames) if frame.variables),
            tuple(item for item in lasting if isinstance(item, Inclusion)),
            tuple(item for item in lasting if isinstance(item, Doubt)),
            any(frame.entries > 1 for frame in needed),
            written,
        )

    def _play(self, play: Mapping[str, Any], route: Route, context: Context) -> None:
        if any(map(self.upstream.has_role, self._roles(play, route, context))):
            self.doubts += _beside_roles(play, route, context)
        else:
            self._plays.append((play, route, context))

    def _roles(self, play: Mapping[str, Any], route: Route, context: Context) -> Iterator[str]:
        yield from map(role_name, listed(play.get("roles")))
        text = self.disk.text(context.path) or ""
        for place, value, _, _ in scalars(text) if "_role" in text else ():
            is_role = len(place) > 2 and place[-1] == "name" and short_name(place[-2]).endswith("_role")
            if is_role and place[:1] == route:
                yield value


def _ending_with(play: Mapping[str, Any], route: Route, context: Context) -> Iterator[Doubt]:
    if (play.get("vars") or play.get("vars_files")) and play["hosts"] != "localhost":
        reason = "a play's `vars` and `vars_files` end with that play"
        files, block = _vars_files(play, context), Block(context.path, (*route, "vars"))
        yield context.doubt(route, reason, files=tuple(files), blocks=(block,))


def _vars_files(play: Mapping[str, Any], context: Context) -> list[str]:
    names = [filled_in(str(name), context.known) for item in listed(play.get("vars_files")) for name in listed(item)]
    return [path for name in names for path in context.search.candidates(name)]


def _files_beside(context: Context) -> list[str]:
    """The playbook's own group_vars and host_vars."""
    if context.playbook_folder == context.known["inventory_dir"]:
        return []
    return [path for kind in ("group_vars", "host_vars") for path in context.search.candidates(kind, is_folder=True)]


def _beside_roles(play: Mapping[str, Any], route: Route, context: Context) -> Iterator[Doubt]:
    """A play that runs the roles itself gives them all its variables, but we cannot tell what it is run for."""
    files = [*_vars_files(play, context), *_files_beside(context)]
    blocks = [Block(context.path, (*route, "vars"))]
    for item in left_by_play({**play, "roles": []}, route, context):
        files += item.files
        blocks += item.blocks if isinstance(item, Doubt) else ()
    reason = "starts a play that runs the roles itself, whose variables we neither read nor edit"
    yield context.doubt(route, reason, files=tuple(dict.fromkeys(files)), blocks=tuple(blocks))
