"""The fleet file of `--config`. docs/bot-reference.md describes it."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import yaml

from migrator.bot.settings import (
    FLEET_TEXTS,
    POLICY_LISTS,
    POLICY_SWITCHES,
    POLICY_TEXTS,
    Fleet,
    Policy,
    parse_goal,
    parse_repo,
)
from migrator.errors import FileError, UsageError
from migrator.inventory.tree import Disk
from migrator.project.config import TuningSection
from migrator.setting.request import Assignment, Request, parse_assignment
from migrator.syntax.document import BOM
from migrator.syntax.schema import Count, SchemaFile, Strict, Switch, Text
from migrator.values import Route


class _PolicySection(Strict, frozen=True, kw_only=True):
    """What may stand at the top, and in a repository's entry."""

    tune: Switch | None = None
    to: Text | None = None
    bump: Switch | None = None
    keep_kubernetes: Switch | None = None
    tuning: TuningSection = TuningSection()
    set: dict[str, Any] | list[Text] | None = None
    inventories: list[Text] | None = None
    base: Text | None = None
    labels: list[Text] | None = None
    reviewers: list[Text] | None = None
    draft: Switch | None = None
    signoff: Switch | None = None
    sign: Switch | None = None
    signing_key: Text | None = None
    author: Text | None = None
    recreate: Switch | None = None


class _RepoEntry(_PolicySection, frozen=True):
    name: Text


class _FleetFile(_PolicySection, frozen=True):
    forge: Text | None = None
    url: Text | None = None
    org: Text | None = None
    topic: Text | None = None
    repos: list[str | _RepoEntry] = msgspec.field(default_factory=list)
    exclude: list[Text] = msgspec.field(default_factory=list)
    max_new: Count | None = None


def read_fleet(path: str) -> Fleet:
    try:
        file = SchemaFile(path, Disk().text(path) or "")
        data = file.settings(_FleetFile)
    except FileError as error:
        raise UsageError(str(error)) from None
    policy = _policy(file, Policy(), data, ())
    repos: dict[str, Policy] = {}
    for index, item in enumerate(data.repos):
        entry = _RepoEntry(Text(item.strip())) if isinstance(item, str) else item
        with file.at("repos", index, "name"):
            name = parse_repo(str(entry.name))
            if name.lower() in map(str.lower, repos):
                raise UsageError(f"{name} is listed twice")
        repos[name] = _policy(file, policy, entry, ("repos", index))
    texts = {}
    for key, parse in FLEET_TEXTS.items():
        if text := getattr(data, key):
            with file.at(key):
                texts[key] = parse(str(text))
    return Fleet(**texts, repos=repos, exclude=tuple(data.exclude), policy=policy, max_new=data.max_new)


def _policy(file: SchemaFile, defaults: Policy, section: _PolicySection, route: Route) -> Policy:
    with file.at(*route, "tuning"):
        given: dict[str, Any] = {"tuning": section.tuning.tuning()}
    for key, value in msgspec.structs.asdict(section).items():
        if value is None:
            continue
        if key == "signing_key" and os.path.isfile(beside := os.path.join(os.path.dirname(file.path), value)):
            value = beside
        with file.at(*route, key):
            if key == "to":
                given |= parse_goal(str(value))
            elif key in POLICY_TEXTS:
                given[key] = POLICY_TEXTS[key](str(value))
            elif key in POLICY_LISTS:
                given[key] = tuple(POLICY_LISTS[key](str(item)) for item in value)
            elif key in POLICY_SWITCHES:
                given[key] = bool(value)
    if section.set is not None:
        given["assignments"] = _assignments(file, (*route, "set"), defaults.assignments)
    return defaults.overridden_by(given)


def _assignments(file: SchemaFile, route: Route, general: Sequence[Assignment]) -> tuple[Assignment, ...]:
    """A repository's own are added to the general ones, unless it has an empty `set`."""
    own: list[Assignment] = []
    for key, text in _written_assignments(file, route):
        with file.at(*route, key):
            own.append(parse_assignment(text))
    kept = [item for item in general if own and not any(other.name.contains(item.name) for other in own)]
    with file.at(*route):
        return tuple(Request([*kept, *own]).assignments)


def _written_assignments(file: SchemaFile, route: Route) -> Iterator[tuple[str | int, str]]:
    """As NAME=VALUE. They come from the nodes, since the rest of the file is read as text and 200 is not "200"."""
    node: Any = yaml.compose(file.text.removeprefix(BOM), yaml.SafeLoader)
    for step in route:
        children = enumerate(node.value) if isinstance(step, int) else ((key.value, item) for key, item in node.value)
        node = dict(children)[step]
    if isinstance(node, yaml.SequenceNode):
        yield from enumerate(item.value for item in node.value)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            is_empty = value.start_mark.index == value.end_mark.index
            written = (
                ""
                if is_empty
                else yaml.serialize(value, Dumper=yaml.SafeDumper, allow_unicode=True).removesuffix("\n...\n")
            )
            yield key.value, f"{key.value}={written}"
