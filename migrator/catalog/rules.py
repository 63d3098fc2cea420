"""The format of an upgrade rule: one type for each operation. docs/adding-a-release.md describes them."""

import re
from typing import Any, Final, Literal

from msgspec import field

from migrator.catalog.spans import SpanText
from migrator.syntax.schema import Strict, Text

Level = Literal["action-required", "warning", "info"]
ACTION_REQUIRED: Final = "action-required"
WARNING: Final = "warning"
INFO: Final = "info"
_LEVEL_BY_SAFETY: dict[str, Level] = {"safe": INFO, "review": WARNING, "manual": ACTION_REQUIRED}
EXAMPLE_FILE = "group_vars/k8s_cluster.yml"

Conflict = Literal["report", "old-wins", "new-wins"]
Function = Literal[
    "check_pod_subnet_size",
    "convert_containerd_mirrors",
    "drop_inner_quotes",
    "drop_prefix_in_tables",
    "drop_version_prefix",
    "fold_metallb_config",
    "inline_kubeadm_patches",
    "join_with_commas",
    "merge_crio_registries",
    "move_containerd_runtime_root",
    "name_containerd_default_runtime",
    "prefix_download_checksums",
    "split_containerd_config",
    "split_containerd_runtimes",
    "write_real_booleans",
]


class Expression(Text):
    """A Jinja expression. A test compiles them all, since parsing each at load would slow every run."""


class Pattern(Text):
    @classmethod
    def parse(cls, value: Any) -> "Pattern":
        try:
            re.compile(value)
        except re.error as error:
            raise ValueError(f"is no regular expression: {error}") from None
        return cls(value)


ALWAYS = Expression("")


class Example(Strict, frozen=True):
    """Files of an inventory before the rule, and those that differ afterwards (None: gone)."""

    given_before: str | dict[str, str] = field(name="before")
    given_after: str | dict[str, str | None] = field(name="after", default_factory=dict)

    @property
    def before(self) -> dict[str, str]:
        return _files(self.given_before)

    @property
    def after(self) -> dict[str, str | None]:
        return _files(self.given_after)


def _files(given: str | dict[str, Any]) -> dict[str, Any]:
    return {EXAMPLE_FILE: given} if isinstance(given, str) else given


class Rule(Strict, frozen=True, kw_only=True, tag_field="op"):
    id: str
    release: str
    safety: Literal["safe", "review", "manual"]
    note: str
    source: str
    example: Example
    action: str = ""
    given_level: Level | None = field(name="level", default=None)
    when: Expression = ALWAYS
    group: str = "k8s_cluster"
    checked: bool = False
    """Whether `check` reports an inventory that this rule would still edit."""
    holds: SpanText | None = None
    """The releases or tags in which the condition is a problem. `check` and later upgrades report it in those."""

    def __post_init__(self) -> None:
        if self.safety != "safe" and not self.action:
            raise ValueError("is not safe, so it needs an action")
        has_condition = isinstance(self, Notice) or (isinstance(self, RemoveVariables) and bool(self.in_use))
        if self.holds and not has_condition:
            raise ValueError("has `holds`, which only a notice and a removal with `in_use` can have")

    @property
    def op(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def level(self) -> Level:
        return self.given_level or _LEVEL_BY_SAFETY[self.safety]

    @property
    def subjects(self) -> list[str]:
        """The variables, or patterns of them, that the rule is about."""
        return []


class OnVariables(Rule, frozen=True):
    variables: list[str]

    @property
    def subjects(self) -> list[str]:
        return self.variables


class OnNames(Rule, frozen=True):
    names: dict[str, str]

    @property
    def subjects(self) -> list[str]:
        return list(self.names)


class RenameVariables(OnNames, frozen=True, tag="rename"):
    conflict: Conflict = "report"


class Move(OnNames, frozen=True, tag="move"):
    merge: bool = False
    old_defaults: dict[str, Any] = field(default_factory=dict)


class RewriteExpression(OnNames, frozen=True, tag="rewrite-expression"):
    names: dict[str, str] = field(default_factory=dict)
    filters: dict[str, str] = field(default_factory=dict)


class RemoveVariables(OnVariables, frozen=True, tag="remove"):
    stock: dict[str, list[Any]] = field(default_factory=dict)
    any_value: bool = False
    keep_empty: bool = False
    in_use: Expression = ALWAYS


class MapValue(OnVariables, frozen=True, tag="map-value"):
    pairs: list[tuple[Any, Any]]


class ReplaceText(OnVariables, frozen=True, tag="replace-text"):
    pattern: Pattern
    replacement: str


class ToList(OnVariables, frozen=True, tag="to-list"):
    split: str = ""


class RenameKey(OnVariables, frozen=True, tag="rename-key"):
    path: list[str]
    names: dict[str, str]


class ReplaceSwitch(OnVariables, frozen=True, tag="replace-switch"):
    if_true: dict[str, Any]
    if_false: dict[str, Any] = field(default_factory=dict)
    conflict: Conflict = "report"


class Notice(OnVariables, frozen=True, tag="notice"):
    variables: list[str] = field(default_factory=list)
    warn_when: Expression | None = None
    """For a note that nearly everyone gets: what in an inventory shows that it matters, and makes it a warning."""
    stops_upgrade: bool = False
    """Harmless to a running cluster, but a required action where --bump moves the pin to such a tag."""
    remedy: dict[str, Any] = field(default_factory=dict)
    """The values that the action asks for, where they are not the user's choice."""
    unset: str = ""
    """The variable that the action asks to delete, where that is all there is to do."""


class Custom(OnVariables, frozen=True, tag="custom"):
    function: Function


class KeepDefault(Rule, frozen=True, tag="pin"):
    values: dict[str, Any] = field(default_factory=dict)
    computed: dict[str, Expression] = field(default_factory=dict)
    comment: str = ""

    @property
    def subjects(self) -> list[str]:
        return [*self.values, *self.computed]


class RenameGroups(Rule, frozen=True, tag="rename-groups"):
    names: dict[str, str]
    needed_from: str = ""
    """The later release that drops the old names. Until then, a rename that would break something waits."""


AnyRule = (
    RenameVariables
    | Move
    | RewriteExpression
    | RemoveVariables
    | MapValue
    | ReplaceText
    | ToList
    | RenameKey
    | ReplaceSwitch
    | Notice
    | Custom
    | KeepDefault
    | RenameGroups
)
