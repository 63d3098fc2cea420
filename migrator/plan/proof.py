"""Compare every host's values before and after. A difference that no change intended stops the run."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

import yaml
from msgspec import Struct, field

from migrator.effective.cohort import HostId
from migrator.effective.comparison import Difference, deep_diff, pairs, suspects
from migrator.effective.estate import Estate
from migrator.errors import MigratorError
from migrator.syntax import outline
from migrator.values import same


class ProofError(MigratorError):
    def __init__(self, what: str) -> None:
        super().__init__(f"stopped with nothing written, because {what}. This is a bug in kubespray-migrator")


class Intent(Struct):
    """What hosts should end up with. All that is not named must stay."""

    values: dict[str, dict[HostId, Any]] = field(default_factory=dict)
    """As written."""
    groups: dict[HostId, frozenset[str]] = field(default_factory=dict)
    reworded: set[str] = field(default_factory=set)
    """Those of the `values` whose text changes only so that their meaning stays."""
    lenses: dict[str, Callable[[Any], Any]] = field(default_factory=dict)
    """For a variable that is meant to change in one respect: what must stay of its expanded value."""
    old_defaults: dict[str, Any] = field(default_factory=dict)
    new_defaults: dict[str, Any] = field(default_factory=dict)
    """What Kubespray gives a name that the inventory does not set, before and after."""

    @property
    def subjects(self) -> set[str]:
        """The variables that are meant to change."""
        return {name for name in self.values if isinstance(name, str)} - self.reworded

    @property
    def changing(self) -> set[str]:
        """Those, and the ones whose default changes."""
        return self.subjects | {name.removesuffix("[]") for name in self.old_defaults}

    def expect(self, name: str, values: Mapping[HostId, Any]) -> None:
        self.values.setdefault(name, {}).update(values)

    def extend(self, later: "Intent") -> None:
        for name, values in later.values.items():
            self.expect(name, values)
        self.groups.update(later.groups)


def prove(before: Estate, after: Estate, intent: Intent) -> list[Difference]:
    """Return the differences as written, all of them intended, or raise ProofError."""
    for old_cluster, new_cluster in zip(before.clusters, after.clusters, strict=True):
        if old_cluster.graph.hosts.keys() != new_cluster.graph.hosts.keys():
            raise ProofError("the set of hosts would change")
    names = sorted(suspects(before, after) | intent.values.keys(), key=str)
    found = []
    for pair in pairs(before, after, names):
        if intent.groups.get(pair.hosts[0], pair.old.groups) != pair.new.groups:
            raise ProofError(f"{pair.hosts[0][1]} would change groups")
        for name in names:
            old, new = pair.old.value(name), pair.new.value(name)
            if not same(old, new):
                found.append(Difference(name, pair))
            if name in intent.values:
                intended, proved = intent.values[name], new
                for host in pair.hosts:
                    if (expected := intended.get(host, old)) is not proved:  # most hosts share one object
                        _require(name, host, expected, new)
                        proved = expected
            else:
                _require(name, pair.hosts[0], old, new)
    return found


def _require(name: str, host: HostId, expected: Any, found: Any) -> None:
    """deepdiff is slow to import, so it is asked only about values that are not strictly the same."""
    if not same(expected, found):
        kinds = ", ".join(kind.replace("_", " ") for kind in deep_diff(expected, found)) or "type changes"
        raise ProofError(f"{name} would not get the intended value on {host[1]} ({kinds})")


def prove_comments_kept(before: Estate, after: Estate, expendable: Collection[str] = ()) -> None:
    old, new = comments_around(before, after)
    if any(comment not in expendable for comment in old - new):
        raise ProofError("a comment would be lost")


def comments_around(before: Estate, after: Estate) -> tuple[Counter[str], Counter[str]]:
    """The comments of the edited files, before and after."""
    hosts_files = {path for cluster in before.clusters for path in cluster.hosts.files}
    old: list[str] = []
    new: list[str] = []
    for edit in after.tree.edits_since(before.tree):
        if edit.old != edit.new:
            may_be_ini = edit.path in hosts_files and not edit.path.endswith((".yml", ".yaml"))
            find = _comment_lines if may_be_ini else comments_in
            old += find(edit.old or "")
            new += find(edit.new or "")
    return Counter(old), Counter(new)


def comments_in(text: str) -> list[str]:
    """A file that is deleted need not be YAML."""
    try:
        return outline.comments(text)
    except yaml.YAMLError:
        return _comment_lines(text)


def _comment_lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.lstrip().startswith(("#", ";"))]
