"""A layer is one mapping of variables in one place: a vars file, a `vars:` block, a line of an INI file."""

import enum
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import groupby
from typing import Any

from msgspec import Struct

from migrator.syntax.line_ends import shown_ini_line
from migrator.syntax.outline import line_of
from migrator.values import MISSING, Route, is_template, mentions, merged

LayerKey = tuple[str, Route]


class Form(enum.Enum):
    VARS_FILE = enum.auto()
    YAML_HOSTS = enum.auto()
    INI_HOST_LINE = enum.auto()
    INI_VARS_LINE = enum.auto()
    PLAYBOOK = enum.auto()


class Tier(enum.IntEnum):
    """Ansible's precedence, lowest first."""

    INLINE_ALL = enum.auto()
    INLINE_GROUP = enum.auto()
    ALL = enum.auto()
    PLAYBOOK_ALL = enum.auto()
    GROUP = enum.auto()
    PLAYBOOK_GROUP = enum.auto()
    INLINE_HOST = enum.auto()
    HOST = enum.auto()
    PLAYBOOK_HOST = enum.auto()
    IMPORT = enum.auto()
    """The `vars` of an `import_playbook`, which `hostvars` lacks."""
    INCLUDED = enum.auto()
    """Loaded with `include_vars` in an earlier play."""
    EXTRA = enum.auto()


class Protection(enum.Enum):
    """Why a file is never written."""

    LOCKED = "it is encrypted with ansible-vault and could not be opened"
    VAULT = "it is encrypted with ansible-vault"
    SOPS = "it is encrypted with SOPS"
    HIDDEN = "a sparse checkout or a broken link hides it"
    GENERATED = "it is the saved output of a dynamic inventory, so the change belongs in what generates that"


class Layer(Struct, eq=False):
    path: str
    values: Mapping[Any, Any]
    tier: Tier
    owner: str
    """The group or host. For an included file, the pattern of its play."""
    text: str | None = None
    """None for a vacant layer: a file that does not exist, but that Ansible would read at this place."""
    form: Form = Form.VARS_FILE
    route: Route = ()
    """The keys that lead to the mapping or, in an INI file, the line number alone."""
    source: int = 0
    protection: Protection | None = None

    @property
    def key(self) -> LayerKey:
        """Equal for layers that are the same text, whichever host or cluster reads it."""
        return self.path, self.route

    @property
    def is_unread(self) -> bool:
        """Whether it may hold variables that we know nothing of."""
        return self.protection in (Protection.LOCKED, Protection.HIDDEN)

    @property
    def is_ini(self) -> bool:
        return self.form in (Form.INI_HOST_LINE, Form.INI_VARS_LINE)

    @property
    def is_for_group(self) -> bool:
        return self.tier < Tier.INLINE_HOST

    @property
    def is_for_host(self) -> bool:
        return Tier.INLINE_HOST <= self.tier < Tier.IMPORT

    @property
    def is_from_wrapper(self) -> bool:
        return self.tier in (Tier.IMPORT, Tier.INCLUDED)

    def line(self, *keys: Any) -> int:
        if self.is_ini:
            return shown_ini_line(self.text or "", self.route[0])
        return line_of(self.text, (*self.route, *keys)) if self.text else 1


class Definition(Struct, frozen=True):
    layer: Layer
    name: str

    @property
    def value(self) -> Any:
        return self.layer.values[self.name]

    @property
    def line(self) -> int:
        return self.layer.line(self.name)


def resolve(found: Sequence[tuple[Layer, Any]], merge: bool) -> Any:
    """The value that a host gets from these values of one variable, lowest precedence first."""
    if not found:
        return MISSING
    return _fold(found, 0) if merge else found[-1][1]


def _fold(found: Sequence[tuple[Layer, Any]], depth: int) -> Any:
    # Ansible merges within a batch first, then batches, then tiers. A null in between makes that order matter.
    if depth == 2 and found[0][0].is_from_wrapper:  # nested imports never merge, nor do the files of one task
        return found[-1][1]
    if depth == 2:
        parts = [value for _, value in found]
    else:
        runs = groupby(found, lambda item: _batch(item[0]) if depth else item[0].tier)
        parts = [_fold(list(run), depth + 1) for _, run in runs]
    return reduce(merged, parts)


def _batch(layer: Layer) -> int | str:
    """All vars files of one source, or all that the hosts files say of one group or host."""
    return layer.source if layer.form is Form.VARS_FILE else layer.owner


def references(layers: Iterable[Layer]) -> dict[str, set[str]]:
    """For each variable with Jinja in some definition, the names that it may refer to."""
    found: dict[str, set[str]] = {}
    has_jinja = cache(is_template)  # thousands of layers may have the one text of a hosts file
    for layer in layers:
        if has_jinja(layer.text):
            for name, value in layer.values.items():
                if names := mentions(value):
                    found.setdefault(name, set()).update(names)
    return found
