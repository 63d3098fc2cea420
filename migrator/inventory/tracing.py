"""Follow a playbook's imports to the playbooks that the caller is after, and note the variables that reach them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from migrator.inventory.included_files import filled_in
from migrator.inventory.lasting import Lasting, left_by_play
from migrator.inventory.roles import Roles, role_name
from migrator.inventory.task_context import Context, listed, short_name
from migrator.inventory.tree import Disk
from migrator.inventory.wrappers import CONTROLLER, Block, Doubt, Inclusion, Run
from migrator.syntax.outline import scalars
from migrator.values import Route


class Upstream(Protocol):
    """The code that wrappers lead to."""

    def playbook(self, name: str, folder: str) -> str | None:
        """Which of its playbooks an import in this folder names, if any."""

    def may_be_playbook(self, name: str) -> bool:
        """For an import that leads to no file."""

    def folder_of_plays(self, name: str, folder: str) -> str | None:
        """Where the plays of one of its playbooks are written, if that is here."""

    def has_role(self, name: str) -> bool:
        """For a role's name or path."""

    def configures_hosts(self, role: str) -> bool:
        """Whether this is one of its roles that write the settings."""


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
    inventory_folder: str | None = None
    roles_path: Sequence[str] = ()
    runs: list[Run] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    stranded: list[Doubt] = field(default_factory=list)
    imported: set[str] = field(default_factory=set)
    """The repository's own playbooks that it imports, at any depth."""
    _plays: list[tuple[Mapping[str, Any], Route, Context]] = field(default_factory=list)
    _left: list[list[Lasting]] = field(default_factory=list)
    """What each of the plays leaves behind. Their roles are only read once an import follows."""

    @property
    def has_variables(self) -> bool:
        return bool(self.doubts or self.stranded) or any(run.has_variables or run.beside_plays for run in self.runs)

    def follow(self, path: str) -> "Trace":
        roles = Roles(self.disk, self.top, self.roles_path, self.upstream.has_role)
        self._playbook(Context(self.disk, self.top, roles, {"inventory_dir": self.inventory_folder}, path), ())
        return self

    def _playbook(self, context: Context, frames: tuple[_Frame, ...]) -> None:
        path, start, earlier_runs = context.path, len(self._plays), len(self.runs)
        entries = listed(context.content())
        folder = os.path.dirname(path)
        context = replace(context, playbook_folder=folder, known={**context.known, "playbook_dir": folder})
        for index, entry in enumerate(entries):
            if not isinstance(entry, dict):
                continue
            if key := next((key for key in entry if short_name(key) == "import_playbook"), None):
                variables = entry["vars"] if isinstance(entry.get("vars"), dict) else {}
                frame = _Frame(path, Block(path, (index, "vars")) if variables else None, start, len(entries))
                # An import is expanded while the playbook is loaded, when its own variables are all that there is.
                name = filled_in(filled_in(str(entry[key]), variables), context.known).strip()
                self._import(name, (index,), context.below(entry), (*frames, frame))
                if files := _vars_files(entry, context):
                    self.stranded.append(Doubt(path, 1, "Ansible refuses `vars_files` on an import", files))
            elif "hosts" in entry:
                self._play(entry, (index,), replace(context, sees_added_groups=bool(self.runs)))
        runs = self.runs[earlier_runs:]
        if runs and (files := _variables_in(folder, context)):
            reason = "the group_vars and host_vars beside a playbook do not reach one that it imports from elsewhere"
            self.stranded.append(Doubt("", 1, reason, files))
        reached = tuple(run.imported for run in runs)
        self.runs[earlier_runs:] = [run._replace(all_imported=reached) if run.wrapper == path else run for run in runs]

    def _import(self, name: str, route: Route, context: Context, frames: tuple[_Frame, ...]) -> None:
        path = os.path.realpath(os.path.join(context.playbook_folder, name))
        if imported := self.upstream.playbook(name, context.playbook_folder):
            self.runs.append(self._run(imported, name, context, frames))
        elif self.disk.allows(path) and os.path.isfile(path):
            if inner := context.entering(path):
                self.imported.add(path)
                self._playbook(inner, frames)
        elif self.upstream.may_be_playbook(name):
            reason = "passes variables to a playbook that we cannot find"
            doubt = _with_all_of(context.doubt(route, reason, blocks=_blocks(frames)), self._lasting())
            if doubt.blocks or doubt.files or doubt.names:
                self.doubts.append(doubt)

    def _lasting(self) -> list[Lasting]:
        """What the plays so far leave behind."""
        for play, route, context in self._plays[len(self._left) :]:
            self._left.append(list(left_by_play(play, route, context)))
            self.stranded += _stranded_in(play, route, context, self._left[-1])
        return [item for items in self._left for item in items]

    def _run(self, imported: str, written: str, context: Context, frames: tuple[_Frame, ...]) -> Run:
        lasting, needed = self._lasting(), list(frames)
        while len(needed) > 1 and not needed[0].variables and not any(self._left[: needed[1].plays]):
            del needed[0]
        folder = self.upstream.folder_of_plays(written, context.playbook_folder)
        return Run(
            wrapper=needed[0].path,
            imported=imported,
            imports=_blocks(frames),
            inclusions=tuple(item for item in lasting if isinstance(item, Inclusion)),
            doubts=tuple(item for item in lasting if isinstance(item, Doubt)),
            has_other_plays=any(frame.entries > 1 for frame in needed),
            written=written,
            folder_of_plays=folder,
            beside_plays=_variables_in(folder, context) if folder else (),
        )

    def _play(self, play: Mapping[str, Any], route: Route, context: Context) -> None:
        uses = [place for place, name in _roles_in(play, route, context) if self.upstream.configures_hosts(name)]
        if uses:
            self.doubts.append(_around_roles(play, route, uses, context))
        else:
            self._plays.append((play, route, context))


def _blocks(frames: Sequence[_Frame]) -> tuple[Block, ...]:
    return tuple(frame.variables for frame in reversed(frames) if frame.variables)


def _roles_in(play: Mapping[str, Any], route: Route, context: Context) -> Iterator[tuple[Route, str]]:
    """Each with the entry or task that runs it."""
    for index, entry in enumerate(listed(play.get("roles"))):
        yield (*route, "roles", index), role_name(entry)
    text = context.disk.text(context.path) or ""
    for place, value, _, _ in scalars(text) if "_role" in text else ():
        is_role = len(place) > 2 and place[-1] == "name" and short_name(place[-2]).endswith("_role")
        if is_role and place[:1] == route:
            yield place[:-2], value


def _around_roles(play: Mapping[str, Any], route: Route, uses: Sequence[Route], context: Context) -> Doubt:
    """A play that runs the roles itself gives them all its variables, but we cannot tell what it is run for."""
    files = (*_vars_files(play, context), *_variables_in(context.playbook_folder, context))
    parameters = [use for use in uses if use[-2] == "roles"]
    places = [*((*holder, "vars") for holder in (route, *uses)), *parameters]
    blocks = tuple(Block(context.path, place) for place in places)
    reason = "starts a play that runs Kubespray's roles itself, whose variables we do not edit"
    return _with_all_of(context.doubt(route, reason, files=files, blocks=blocks), left_by_play(play, route, context))


def _with_all_of(doubt: Doubt, lasting: Iterable[Lasting]) -> Doubt:
    """The doubt, taken to set what those are known to set too."""
    files, blocks, names = list(doubt.files), list(doubt.blocks), list(doubt.names)
    for item in lasting:
        files += item.files
        if isinstance(item, Doubt):
            blocks += item.blocks
            names += item.names
    return doubt._replace(files=tuple(dict.fromkeys(files)), blocks=tuple(blocks), names=tuple(names))


def _stranded_in(play: Mapping[str, Any], route: Route, context: Context, left: Sequence[Lasting]) -> Iterator[Doubt]:
    if play.get("vars") or play.get("vars_files"):
        reason = "a play's `vars` and `vars_files` end with that play"
        block = Block(context.path, (*route, "vars"))
        yield context.doubt(route, reason, files=_vars_files(play, context), blocks=(block,))
    for item in left:
        if isinstance(item, Inclusion) and item.hosts in CONTROLLER:
            yield Doubt(item.path, item.line, f"a play on {item.hosts} loads it for no other host", item.files)


def _vars_files(entry: Mapping[str, Any], context: Context) -> tuple[str, ...]:
    names = [filled_in(str(name), context.known) for item in listed(entry.get("vars_files")) for name in listed(item)]
    return tuple(path for name in names for path in context.search.candidates(name))


def _variables_in(folder: str, context: Context) -> tuple[str, ...]:
    """The files of a playbook's own group_vars and host_vars."""
    if folder == context.known["inventory_dir"]:
        return ()
    places = (os.path.join(folder, kind) for kind in ("group_vars", "host_vars"))
    return tuple(path for place in places for path in context.search.candidates(place, is_folder=True))
