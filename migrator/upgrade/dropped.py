"""Remove the entries that a step's Kubernetes version has dropped, where nothing changes by that.

Whatever stays is reported by checks/lifecycle.py, which runs after each step.
"""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from migrator.catalog.kubernetes import flag_name
from migrator.catalog.lifetimes import table
from migrator.catalog.pass_through import pass_through
from migrator.catalog.rules import INFO
from migrator.editing.operations import Put, Remove, applied
from migrator.effective import passing
from migrator.effective.cohort import Cohort, HostId
from migrator.effective.comparison import pairs
from migrator.effective.entries import Entry, entries, given_to_programs
from migrator.effective.estate import Estate
from migrator.effective.versions import kubernetes_version
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition
from migrator.plan.draft import Draft
from migrator.plan.findings import Finding
from migrator.plan.refusal import Refusal
from migrator.upgrade.leftovers import own_code_findings
from migrator.values import MISSING, is_template

RULE = "dropped-by-kubernetes"


class _Use(Struct):
    """One name in one definition, and the hosts whose programs get it."""

    entry: Entry
    removed: str = ""
    hosts: set[HostId] = field(default_factory=set)
    can_go: bool = True


def remove_dropped(draft: Draft) -> None:
    """Until nothing more can go: a list may be free to become empty once the one behind it is."""
    moved = _hosts_with_new_minor(draft)
    is_progressing = bool(moved)
    while is_progressing:
        changes = len(draft.changes)
        for subject in dict.fromkeys(_subject(use.entry) for _, use in _removable(draft.estate, moved)):
            uses = {item: use for item, use in _removable(draft.estate, moved) if _subject(use.entry) == subject}
            _remove_where_possible(draft, uses)
        is_progressing = len(draft.changes) > changes


def _subject(entry: Entry) -> tuple[str, str, str]:
    return entry.variable, entry.table, entry.name


def _hosts_with_new_minor(draft: Draft) -> set[HostId]:
    moved: set[HostId] = set()
    for old, new, hosts in pairs(draft.start, draft.estate, ["kube_version"]):
        before, after = kubernetes_version(old), kubernetes_version(new)
        if before and after and before[:2] < after[:2]:
            moved.update(hosts)
    return moved


def _removable(estate: Estate, moved: set[HostId]) -> list[tuple[Definition, _Use]]:
    """The entries that have their last default, and are gone for every host that gets them."""
    uses: dict[object, tuple[Definition, _Use]] = {}
    for _, cohort, given in given_to_programs(estate):
        for entry in given:
            if definition := entry.definition(cohort):
                _, use = uses.setdefault((definition.layer.key, _subject(entry)), (definition, _Use(entry)))
                _note(use, entry, cohort)
    return [
        (definition, use)
        for definition, use in uses.values()
        if use.can_go and use.hosts <= moved and _without(definition.value, use.entry) is not MISSING
    ]


def _note(use: _Use, entry: Entry, cohort: Cohort) -> None:
    version, definition = kubernetes_version(cohort), entry.definition(cohort)
    life = entry.life(version) if version else None
    is_editable = definition and not cohort.site.is_secret(definition.layer) and entry.option.row.form != "patches"
    if version and life and is_editable and entry.is_removed_in(version) and entry.is_last_default(version):
        use.removed = life.removed
        use.hosts.update(cohort.ids)
    else:
        use.can_go = False


def _without(value: Any, entry: Entry) -> Any:
    """MISSING unless the entry is written out there, with no Jinja to decide about it."""
    item = value
    for key in entry.route:
        if not isinstance(item, dict | list) or (isinstance(item, dict) and key not in item):
            return MISSING
        item = item[key]
    if entry.option.row.writes or is_template(item):
        return MISSING
    rest = _cut(item, entry) if entry.text else ""
    if rest is None:
        return MISSING
    route = ("value", *entry.route)
    return applied({"value": value}, [Put(route, rest) if rest or not entry.route else Remove(route)])["value"]


def _cut(text: Any, entry: Entry) -> str | None:
    """The text without the entry and one comma or, if it is its flag's only one, without that flag."""
    if not isinstance(text, str) or "\\\n" in text:  # The backslash that continues its line would stay behind.
        return None
    part = re.escape(entry.text)
    whole = re.escape(entry.option.text or entry.text)
    patterns = [rf"(?<![\w./-]){part},\s*", rf",{part}(?![\w./=-])"] if not entry.is_flag else []
    for pattern in (*patterns, rf"^\s*{whole}(?:\s+|$)", rf"\s+{whole}(?!\S)"):
        rest, count = re.subn(pattern, "", text, count=1)
        if count:
            return rest
    return None


def _remove_where_possible(draft: Draft, uses: dict[Definition, _Use]) -> None:
    """A definition that cannot lose the entry does not hold the others back."""
    while uses:
        refusal = _remove(draft, uses)
        if not refusal:
            return
        draft.findings.remove(refusal)
        hosts = set(refusal.hosts)
        others = {item: use for item, use in uses.items() if hosts.isdisjoint(use.hosts)}
        uses = others if len(others) < len(uses) else {}


def _remove(draft: Draft, uses: dict[Definition, _Use]) -> Finding | None:
    use, before = next(iter(uses.values())), draft.estate
    variable, table_name, name = _subject(use.entry)
    message = f"Kubernetes {use.removed} no longer has `{name}`. Its entry in `{variable}` only repeated the default."
    about = Finding(RULE, INFO, message, variables=(variable,), source=table(table_name).source)
    with draft.change(about, fragile=[variable]) as outcome:
        draft.rewrite({item: _without(item.value, use.entry) for item, use in uses.items()})
        # Lists that are built on this one lose the entry too. What they come to is compared below.
        for other in _lists_built_on(before, variable):
            draft.expect_through(other, lambda value: None)
        if hosts := list(_hosts_that_notice(before, draft.estate, name)):
            raise Refusal("a program would get other settings", hosts=hosts)
        draft.findings += own_code_findings(draft.estate, variable, about)
    return outcome.refusal


def _lists_built_on(estate: Estate, variable: str) -> set[str]:
    rows = (row for program in pass_through().programs.values() for row in program.inputs)
    lists = {row.variable for row in rows if row.form == "list"}.intersection(estate.referrers([variable]))
    return {name for name in lists if all(is_known(cohort.expanded(name)) for cohort in estate.cohorts([name]))}


def _hosts_that_notice(before: Estate, after: Estate, name: str) -> Iterator[HostId]:
    for program in pass_through().programs:
        names = passing.names_for(before, program)
        for old, new, hosts in pairs(before, after, names) if names else ():
            had, has = _settings(program, old), _settings(program, new)
            version = kubernetes_version(new)
            lost = [entry for key, entry in had.items() if key not in has]
            is_harmless = all(entry.name == name and version and entry.is_removed_in(version) for entry in lost)
            if has.keys() - had.keys() or not is_harmless:
                yield from hosts


def _settings(program: str, cohort: Cohort) -> dict[object, Entry]:
    """By what each means to the program. A flag that holds names counts through those."""
    found: dict[object, Entry] = {}
    for entry in entries(program, cohort):
        if not (entry.is_flag and flag_name(entry.name) in pass_through().contents):
            origin = entry.variable if passing.GAP in entry.name else ""
            found[entry.table, entry.name, entry.value, entry.option.is_certain, origin] = entry
    return found
