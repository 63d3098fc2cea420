"""What `set` or `unset` is asked for, read from its arguments. No error quotes a value, which may be secret."""

from collections.abc import Sequence
from itertools import permutations
from typing import Any

import yaml
from msgspec import Struct

from migrator.errors import FileError, UsageError
from migrator.regex import Regex
from migrator.setting.scope import Scope
from migrator.syntax import document, outline
from migrator.syntax.names import Name, split_name
from migrator.values import MISSING, is_template, leaves

_FORMS = 'write it as variable, variable.key or variable["key.with.dots"]'
_NULL = ("null", "Null", "NULL", "~")
_DECIMAL = Regex(r"[-+]?(?:0|[1-9][0-9_]*)")
_MEANT_AS_TEXT = Regex(r"-|[\w.:/-]*:")  # as `oidc:` and `fd00::`, which would be mappings
_LOSES_A_ZERO = Regex(r"\d+\.\d+0")
# https://docs.ansible.com/ansible/latest/reference_appendices/special_variables.html
_ANSIBLES_OWN = Regex(
    r"groups|group_names|hostvars|vars|omit|playbook_dir|inventory_(?:hostname(?:_short)?|dir|file)"
    r"|ansible_group_priority"
)


class Rejected(UsageError):
    """The result would be wrong, so no inventory is edited."""


class Assignment(Struct, frozen=True):
    name: Name
    value: Any = MISSING
    """MISSING to unset it."""
    written: str = ""
    """The value as it was given."""


class Request(Struct, frozen=True):
    assignments: Sequence[Assignment]
    scope: Scope = Scope()

    def __post_init__(self) -> None:
        for first, second in permutations((item.name for item in self.assignments), 2):
            if first.contains(second):
                raise UsageError(f"{second} is given more than one value")

    @property
    def is_removal(self) -> bool:
        return self.assignments[0].value is MISSING

    @property
    def verb(self) -> str:
        return "Unset" if self.is_removal else "Set"

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(item.name.variable for item in self.assignments))


def parse_name(text: str) -> Name:
    name, rest = split_name(text)
    if name and rest.startswith("="):
        raise UsageError(f"unset takes no value: give {name} alone")
    return _checked(name if not rest else None, text)


def parse_assignment(text: str) -> Assignment:
    name, rest = split_name(text)
    name = _checked(name if rest.startswith("=") else None, text)
    written = rest[1:].strip(" ")
    return Assignment(name, _value(name, written), written)


def _checked(name: Name | None, text: str) -> Name:
    if name is None:
        raise UsageError(f"{text.partition('=')[0]!r} is no name of a variable or entry: {_FORMS}")
    if _ANSIBLES_OWN.fullmatch(name.variable):
        raise UsageError(f"{name.variable} is no ordinary variable: Ansible takes it from the hosts files or the run")
    return name


def _value(name: Name, text: str) -> Any:
    quote = f"""To give it as text, quote it: '{name}="..."'"""
    if text.startswith(("{{", "{%")) or _MEANT_AS_TEXT.fullmatch(text):  # nobody means what YAML makes of these
        value = text
    else:
        try:
            value = document.load("", text)
        except FileError as error:
            raise UsageError(f"the value for {name} {_without_quotation(error.cause)}. {quote}") from None
        if outline.comments(text):
            raise UsageError(f"YAML takes a part of the value for {name} for a comment. {quote}")
        if value is None and text not in _NULL:
            raise UsageError(f"""{name} has no value. Write '{name}=""' for empty text or {name}=null, or use unset""")
        if any(_is_misread(name, event) for event in yaml.parse(text, document.Loader)):
            raise UsageError(f"YAML reads a number in the value for {name} as another one. {quote}")
    for template in filter(is_template, leaves(value)):
        _require_valid_jinja(name, template)
    return value


def _without_quotation(cause: str) -> str:
    return cause.partition(":")[0].partition(";")[0]


def _is_misread(name: Name, event: yaml.Event) -> bool:
    """0644 is 420, 1:30 is 90, and the version or label 1.30 is 1.3."""
    if not isinstance(event, yaml.ScalarEvent) or event.style or event.tag:
        return False
    tag = document.Loader.resolve(yaml.ScalarNode, event.value, (True, False))
    if tag.endswith(":int"):
        return not _DECIMAL.fullmatch(event.value)
    if not tag.endswith(":float"):
        return False
    is_version = str(name).lower().endswith(("version", "tag"))
    is_text = is_version or name.variable.endswith(("labels", "annotations"))
    return ":" in event.value or (is_text and bool(_LOSES_A_ZERO.fullmatch(event.value)))


def _require_valid_jinja(name: Name, template: str) -> None:
    import jinja2

    try:
        jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]).parse(template)
    except (jinja2.TemplateSyntaxError, RecursionError):
        literal = "To keep the braces as they are, put !unsafe before the value in quotes"
        raise UsageError(f"the value for {name} is not valid Jinja, so the play would fail. {literal}") from None
