"""The flags and fields that each Kubernetes program is given through the variables in data/pass_through.yml."""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from migrator.catalog.kubernetes import flag_name
from migrator.catalog.kubernetes_data import kubelet_data
from migrator.catalog.lifetimes import LEARNT, Life, table
from migrator.catalog.pass_through import Input, pass_through
from migrator.catalog.playbook import is_in
from migrator.effective import conditions
from migrator.effective.cohort import Cohort
from migrator.effective.estate import Estate
from migrator.inventory.expansion import Unknown, is_known
from migrator.regex import Regex
from migrator.values import MISSING, Route, is_template

GAP = "\0"
"""Stands in a text for a part that only the play knows."""
_WORD = Regex(r"""(?:'[^']*'|"[^"]*"|\S)+""")
_COMMAND_PATH = Regex(r"/spec/containers/0/(?:command|args)(?:/.*)?")


class Option(NamedTuple):
    """One flag, or one field of a configuration file."""

    key: str
    value: Any
    row: Input
    route: Route = ()
    """Where it stands in the variable."""
    is_flag: bool = True
    text: str = ""
    """On a command line, its words."""
    flaw: str = ""
    is_certain: bool = True
    """Whether the program is sure to get it."""
    hides: str = ""
    """A variable that would take effect without it."""


def as_text(value: Any) -> str:
    """What a template would write."""
    if not isinstance(value, Unknown):
        return str(value) if is_known(value) else GAP
    if is_template(value.written) and "{%" not in value.written:
        return re.sub(r"\{\{.*?\}\}", GAP, value.written, flags=re.DOTALL)
    return GAP


def flags_of(program: str) -> dict[str, Life]:
    return table(program).items if program in LEARNT else {}


def names_for(estate: Estate, program: str) -> list[str]:
    """The variables to group hosts by. None, if the inventory passes nothing to the program."""
    facts = pass_through().programs[program]
    rows = [row for row in facts.inputs if row.variable in estate.names]
    names = {name for row in rows for name in (row.variable, *conditions.names_in(row.when))}
    return sorted({*names, *conditions.names_in(facts.when), "kube_version"}) if rows else []


def options(program: str, cohort: Cohort) -> list[Option]:
    """Without those that a later one hides."""
    facts, site = pass_through().programs[program], cohort.site
    if site.target.is_bystander or not is_in(cohort.groups, facts.group):
        return []
    last_flag_wins = bool(facts.last_flag_wins and site.release.is_in(facts.last_flag_wins))
    found: list[Option] = []
    for row in facts.inputs:
        for option in _given(row, program, cohort):
            keeps_one = last_flag_wins or not option.is_flag
            found = _with_option(found, option, keeps_one)
    runs = bool(found) and conditions.holds(facts.when, cohort)
    if runs is None:
        return [option._replace(is_certain=False) for option in found]
    return found if runs else []


def _with_option(earlier: list[Option], option: Option, keeps_one: bool) -> list[Option]:
    # A list that only the play knows may be empty, and then hides nothing.
    is_sure = option.is_certain and not isinstance(option.value, Unknown)
    kept = []
    for other in earlier:
        is_same = keeps_one and (other.key, other.is_flag) == (option.key, option.is_flag) and other.row != option.row
        if not (is_same or other.row.variable == option.row.replaces):
            kept.append(other)
        elif is_sure:
            option = option._replace(hides=other.row.variable)
        else:
            kept.append(other._replace(is_certain=False))
    return [*kept, option]


def _given(row: Input, program: str, cohort: Cohort) -> Iterator[Option]:
    if row.variable not in cohort.names or not cohort.site.release.is_in(row.releases):
        return
    value = _value(row.variable, cohort)
    if value is MISSING or (row.group and not is_in(cohort.groups, row.group)):
        return
    if not (row.writes or isinstance(value, Unknown) or value):
        return
    reaches = conditions.holds(row.when, cohort)
    # Kubespray's own text is no setting of the user's, so a mere doubt about it is not worth a word.
    if reaches or (reaches is None and not row.writes):
        for option in _FORMS[row.form](row, row.writes or value, program):
            yield option._replace(is_certain=bool(reaches))


def _value(name: str, cohort: Cohort) -> Any:
    """Ansible may take the text that a template gives for a list."""
    value = cohort.expanded(name)
    if not (isinstance(value, str) and value.lstrip().startswith("[") and is_template(cohort.value(name))):
        return value
    try:
        return ast.literal_eval(value.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return Unknown()


def _single(row: Input, value: Any, program: str) -> Iterator[Option]:
    yield Option(row.flag or row.field, value, row, is_flag=bool(row.flag))


def _list(row: Input, value: Any, program: str) -> Iterator[Option]:
    option = Option(row.flag or row.field, value, row, is_flag=bool(row.flag))
    items = value if isinstance(value, list) else []
    # As Python prints it, one mapping alone happens to be the YAML that a field wants.
    is_readable = not any(isinstance(item, list | dict) for item in items) or (len(items) == 1 and not row.flag)
    if isinstance(value, list | Unknown) and is_readable:
        yield option
    elif not isinstance(value, tuple):
        yield option._replace(flaw="must be a list of texts, with one entry in each")


def _flag_mapping(row: Input, value: Any, program: str) -> Iterator[Option]:
    if isinstance(value, Unknown):
        yield Option(GAP, value, row)
    for key, item in value.items() if isinstance(value, dict) else ():
        yield Option(str(key), GAP if isinstance(item, list | dict) else as_text(item), row, (key,))


def _field_mapping(row: Input, value: Any, program: str) -> Iterator[Option]:
    """Only the fields that hold names. checks/kubelet.py looks at the keys."""
    if isinstance(value, Unknown):
        yield Option("featureGates", value, row, is_flag=False)
    for field in pass_through().contents if isinstance(value, dict) else ():
        route, item = tuple(field.split(".")), value
        for key in route:
            item = item.get(key) if isinstance(item, dict) else None
        if route[0] in value and route[0] in kubelet_data().fields:
            yield Option(field, item, row, route, is_flag=False)


def _command_line(row: Input, value: Any, program: str) -> Iterator[Option]:
    items = [((index,), item) for index, item in enumerate(value)] if isinstance(value, list) else [((), value)]
    if not isinstance(value, dict):
        words = [(route, word) for route, item in items for word in _WORD.findall(as_text(item))]
        yield from _flags_in(row, [(route, word) for route, word in words if word != "\\"], program)


def _patches(row: Input, value: Any, program: str) -> Iterator[Option]:
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if isinstance(item, dict) and as_text(item.get("target")) == program:
            for route, command in _commands(item.get("patch"), program):
                words = [((index, "patch", *route), as_text(word)) for word in command]
                yield from _flags_in(row, [word for word in words if word[1].startswith("--")], program, False)


def _commands(patch: Any, program: str) -> Iterator[tuple[Route, list[Any]]]:
    """The words that a patch gives the program's own container."""
    for index, step in enumerate(patch if isinstance(patch, list) else ()):
        is_about_command = isinstance(step, dict) and _COMMAND_PATH.fullmatch(as_text(step.get("path")))
        if is_about_command and as_text(step.get("op")) in ("add", "replace"):
            words = step.get("value")
            yield (index, "value"), words if isinstance(words, list) else [words]
    spec = patch.get("spec") if isinstance(patch, dict) else None
    containers = spec.get("containers") if isinstance(spec, dict) else None
    for index, container in enumerate(containers if isinstance(containers, list) else ()):
        if isinstance(container, dict) and as_text(container.get("name")) == program:
            lists = (key for key in ("command", "args") if isinstance(container.get(key), list))
            yield from ((("spec", "containers", index, key), container[key]) for key in lists)


def _flags_in(row: Input, words: list[tuple[Route, str]], program: str, is_whole: bool = True) -> Iterator[Option]:
    """Read words as Go's pflag does. Where they are not the whole command, a value in the next word is not sought."""
    pending, may_be_value = words[::-1], False
    while pending:
        route, text = pending.pop()
        word = re.sub(r"""\\?["']""", "", text)
        key, equals, value = word.removeprefix("--").partition("=")
        if word.startswith(("$", GAP)):
            yield Option(GAP, GAP, row, route, text=text)
        elif word.startswith("--"):
            life = flags_of(program).get(flag_name(key))
            is_switch = life and (life.type == "bool" or life.default in ("true", "false"))
            if not equals and is_switch:
                value = "true"
            elif not equals and is_whole and pending and not pending[-1][1].startswith("--"):
                text, value = f"{text} {pending[-1][1]}", pending.pop()[1].strip("\"'")
            elif not equals:
                value = GAP
            yield Option(key, value, row, route, text=text)
        elif not (may_be_value or re.fullmatch(rf"-v=?[\d{GAP}]*", word)):
            yield Option(GAP, GAP, row, route, text=text, flaw="holds a word that is no flag, such as `--name=value`")
        may_be_value = word == "-v" or word.startswith(("$", GAP))


_FORMS: dict[str, Callable[[Input, Any, str], Iterator[Option]]] = {
    "list": _list,
    "text": _single,
    "yaml": _single,
    "flag-mapping": _flag_mapping,
    "field-mapping": _field_mapping,
    "command-line": _command_line,
    "patches": _patches,
}
