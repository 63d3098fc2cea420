"""Each flag, feature gate and other name that a Kubernetes program is given, read as that program reads it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from migrator.catalog.kubernetes import flag_name, seconds
from migrator.catalog.lifetimes import LEARNT, Life, Presence, table
from migrator.catalog.pass_through import Content, pass_through
from migrator.catalog.release import Version
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.effective.passing import GAP, Option, as_text, names_for, options
from migrator.effective.sifting import sifted
from migrator.inventory.expansion import Unknown, is_known
from migrator.inventory.layer import Definition
from migrator.regex import Regex
from migrator.values import Route

GO_BOOLEANS = {
    **dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True),
    **dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False),
}
_YAML_BOOLEANS = {
    spelling: value
    for value, words in ((True, ("y", "yes", "on", "true")), (False, ("n", "no", "off", "false")))
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_ALL_APIS = ("api/all", "api/ga", "api/beta", "api/alpha")
_CORE_API = Regex(r"api/legacy|(?:api/|/)?v1(?:/.*)?")
_GATE_FORM = "must have the form `Name=true` or `Name=false`"
SCHEDULER_FIELDS, SCHEDULER_PLUGINS = "scheduler-fields", "scheduler-plugins"


class Entry(NamedTuple):
    option: Option
    table: str
    """The one that lists such names."""
    name: str
    """With a GAP where it cannot be read."""
    value: bool | str | None
    """The text of a flag, or whether something is switched on. None if only the play knows."""
    route: Route
    text: str = ""
    """How it is written, if it may share a text with others."""
    flaw: str = ""
    """What is wrong with its form, in any version."""

    @property
    def variable(self) -> str:
        return self.option.row.variable

    @property
    def is_flag(self) -> bool:
        return self.table in pass_through().programs

    def life(self, version: Version) -> Life | None:
        items = table(self.table).items if self.table in LEARNT or not self.is_flag else {}
        exact = items.get(self.name)
        if not self.is_flag or (exact and not exact.absence(version)):
            return exact
        return items.get(flag_name(self.name))

    def definition(self, cohort: Cohort) -> Definition | None:
        return definition_holding(cohort, self.variable, self.route)

    def is_removed_in(self, version: Version) -> bool:
        life = self.life(version)
        return life is not None and life.presence(version) is Presence.REMOVED

    def is_last_default(self, version: Version) -> bool:
        """Of a removed name: whether the program behaves as the entry asks without it."""
        life = self.life(version)
        if not life or self.value is None or self.flaw:
            return False
        if life.stages:
            return self.value == life.stages[-1].default
        if not isinstance(self.value, str):
            return not self.value
        if life.default in ("true", "false"):
            return GO_BOOLEANS.get(self.value) == (life.default == "true")
        duration = seconds(life.default)
        return self.value == life.default or (duration is not None and duration == seconds(self.value))


def definition_holding(cohort: Cohort, variable: str, route: Route) -> Definition | None:
    """Where mappings are merged, the last one need not hold the entry."""
    merged = cohort.definitions(variable) if cohort.cluster.merge else []
    return next((found for found in reversed(merged) if _has_route(found.value, route)), cohort.winner(variable))


def _has_route(value: Any, route: Route) -> bool:
    if not (route and isinstance(value, dict)):
        return True
    return route[0] in value and _has_route(value[route[0]], route[1:])


def given_to_programs(
    estate: Estate, may_matter: Callable[[str, Cohort, list[Entry]], object] = lambda program, cohort, given: given
) -> Iterator[tuple[str, Cohort, list[Entry]]]:
    """Hosts that are alike are left out where the test fails on one of them."""

    def test(program: str, cohort: Cohort) -> object:
        given = entries(program, cohort)
        return given and may_matter(program, cohort, given)

    for program in pass_through().programs:
        names = names_for(estate, program)
        for cohort in sifted(estate, names, partial(test, program)) if names else ():
            if given := entries(program, cohort):
                yield program, cohort, given


def entries(program: str, cohort: Cohort) -> list[Entry]:
    return [entry for option in options(program, cohort) for entry in _entries_of(option, program)]


def _entries_of(option: Option, program: str) -> Iterator[Entry]:
    if option.flaw:
        yield Entry(option, program, GAP, None, option.route, option.text, option.flaw)
        return
    if option.row.form == "yaml":
        yield from _scheduler_entries(option, option.key, option.value, ())
        return
    if option.is_flag and not option.row.flag:
        text = as_text(option.value)
        yield Entry(option, program, option.key, None if GAP in text else text, option.route, option.text)
    content = pass_through().contents.get(flag_name(option.key))
    if content and option.value is not None:
        yield from _contents(option, content, program)


def _contents(option: Option, content: Content, program: str) -> Iterator[Entry]:
    gates = pass_through().programs[program].gates
    if content.syntax == "gates" and option.row.form == "field-mapping":
        yield from _gate_mapping(option, gates)
        return
    for route, text in _pieces(option):
        if content.syntax == "apis":
            yield from _api(Entry(option, content.table, text, None, route, text))
        elif content.syntax == "names":
            yield Entry(option, content.table, text, content.switches_on, route, text)
        elif text.strip():
            yield _gate(Entry(option, gates, text, None, route, text))


def _pieces(option: Option) -> Iterator[tuple[Route, str]]:
    """A flag's value is split at its commas. In a file, each item has a line of its own."""
    value, route = option.value, option.route
    items = (
        [((*route, index), item) for index, item in enumerate(value)] if isinstance(value, list) else [(route, value)]
    )
    for place, item in items:
        text = "" if isinstance(item, list | dict) else as_text(item)
        parts = text.split(",") if option.is_flag else [text.strip()]
        yield from ((place, part) for part in parts if part)


def _gate(entry: Entry) -> Entry:
    if entry.option.is_flag:
        name, _, value = map(str.strip, entry.text.partition("="))
        booleans = GO_BOOLEANS
    else:
        name, _, value = map(str.strip, entry.text.replace("=", ": ").partition(": "))
        booleans = _YAML_BOOLEANS
    is_wrong = value not in booleans and GAP not in name + value
    return entry._replace(name=name, value=booleans.get(value), flaw=_GATE_FORM if is_wrong else "")


def _gate_mapping(option: Option, gates: str) -> Iterator[Entry]:
    if not isinstance(option.value, dict):
        flaw = "" if isinstance(option.value, Unknown) else "must give `featureGates` as a mapping"
        yield Entry(option, gates, GAP, None, option.route, flaw=flaw)
        return
    for name, value in option.value.items():
        entry = Entry(option, gates, str(name), None, (*option.route, name))
        if isinstance(value, bool):
            yield entry._replace(value=value)
        elif value is None or not is_known(value):
            yield entry
        else:
            yield entry._replace(flaw="must be true or false, without quotes")


def _api(entry: Entry) -> Iterator[Entry]:
    key, _, value = map(str.strip, entry.text.partition("="))
    parts = key.split("/")
    allowed = {"true": True, "false": False} if key in _ALL_APIS else {**GO_BOOLEANS, "": True}
    is_general = key in _ALL_APIS or _CORE_API.fullmatch(key)
    has_form = is_general or (len(parts) in (2, 3) and "".join(parts[2:]) == "".join(parts[2:]).lower())
    if GAP in key:
        yield entry
    elif key and not (has_form and (value in allowed or GAP in value)):
        yield entry._replace(name=key, flaw="must have the form `group/version=true` or `group/version=false`")
    elif key and not is_general:
        yield entry._replace(name="/".join(parts[:2]), value=allowed.get(value))


def _scheduler_entries(option: Option, path: str, value: Any, route: Route) -> Iterator[Entry]:
    """The fields of the scheduler's file as far down as they are listed, and the plugins that it turns on."""
    if isinstance(value, Unknown) and not route:
        yield Entry(option, SCHEDULER_FIELDS, GAP, None, route)
    for index, item in enumerate(value if isinstance(value, list) else ()):
        yield from _scheduler_entries(option, path, item, (*route, index))
    is_listed = not path or any(name.startswith(f"{path}.") for name in table(SCHEDULER_FIELDS).items)
    for key, item in value.items() if isinstance(value, dict) else ():
        field, place = f"{path}.{key}".removeprefix("."), (*route, key)
        if is_listed:
            yield Entry(option, SCHEDULER_FIELDS, field, True, place)
        # Settings for a plugin that the scheduler never had are ignored.
        is_configured = field == "profiles.pluginConfig.name" and as_text(item) in table(SCHEDULER_PLUGINS).items
        if is_configured or re.fullmatch(r"profiles\.plugins\.\w+\.enabled\.name", field):
            yield Entry(option, SCHEDULER_PLUGINS, as_text(item), True, place)
        yield from _scheduler_entries(option, field, item, place)
