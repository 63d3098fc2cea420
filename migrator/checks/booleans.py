"""Text in place of a boolean, a list or a mapping. In an INI file `false` is text, and any text counts as true."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from migrator.catalog import history
from migrator.catalog.defaults import default_of
from migrator.catalog.playbook import is_kubespray_host
from migrator.catalog.release import Release
from migrator.catalog.rules import ACTION_REQUIRED, WARNING, Level
from migrator.catalog.switches import FIRST_WITH_STRICT_TYPES, STRICT_TYPES_SOURCE, switches
from migrator.effective.conditions import is_for_unused_component
from migrator.effective.disclosure import is_secret
from migrator.effective.estate import Estate
from migrator.effective.strict_types import NoBoolean, no_booleans, plain_boolean, prints_collection
from migrator.plan.findings import Finding, quoted
from migrator.plan.remedies import remedy_of
from migrator.plan.scope import findings_by_file, our_definitions
from migrator.regex import Regex
from migrator.values import Encrypted, Route, is_template, truthy

# Kubespray asserts the type of these in every release.
_STRICT = {"download_run_once", "download_always_pull", "helm_enabled", "openstack_lbaas_enabled", "deploy_netchecker"}
# The sample prints this list as text, and Kubespray's template does nothing but pass it on.
_ONLY_PRINTED = {"kube_proxy_nodeport_addresses"}
_WORDS = ("true", "false", "yes", "no", "on", "off")
_SWITCH = Regex(r"(?:^|_)enabled?(?:$|_)")
_WRITE_BOOLEAN = "Write True or False, with a capital letter and without quotes."


def boolean_strings(estate: Estate, release: Release) -> Iterator[Finding]:
    stopping = list(_broken_conditions(estate, release))
    yield from stopping
    reported = {name for finding in stopping for name in finding.variables}
    yield from _misread_text(estate, release, reported)
    yield from _other_words(estate, release, reported)
    if release >= FIRST_WITH_STRICT_TYPES:
        yield from _collections_as_text(estate, release)


def _misread_text(estate: Estate, release: Release, reported: Collection[str]) -> Iterator[Finding]:
    for name in sorted(estate.names & {*history.tables().bare_booleans, *_STRICT}):
        # The assertion on these runs even where nothing else reads them.
        matters = history.is_listed(name, release) if name in _STRICT else history.is_read(name, release)
        found = our_definitions(estate, name) if matters and name not in reported else []
        texts = [item for item in found if isinstance(item.value, str) and item.value.lower() in _WORDS]
        level: Level
        if name in _STRICT:
            level, message = ACTION_REQUIRED, f"`{name}` is text here, and Kubespray insists on a boolean."
        else:
            level, message = WARNING, f"`{name}` is text here, and parts of Kubespray take any text for true."
            texts = [item for item in texts if not truthy(item.value)]
        meant: dict[str, set[bool]] = {}
        for item in texts:
            meant.setdefault(item.layer.path, set()).add(truthy(item.value))
        for finding in findings_by_file(estate, Finding("boolean-as-text", level, message, _WRITE_BOOLEAN), texts):
            value, *others = meant[finding.file or ""]
            # Where definitions are merged, the finding's hosts include those that override it.
            is_clear = not (others or any(cluster.merge for cluster in estate.clusters))
            yield replace(finding, remedy=remedy_of({name: value})) if is_clear else finding


def _other_words(estate: Estate, release: Release, reported: Collection[str]) -> Iterator[Finding]:
    """Such as `flase`. Only for a switch, since other variables with a boolean default take words like `strict`."""
    names = {name for name in estate.names if isinstance(name, str) and _SWITCH.search(name)}
    for name in sorted(names.difference(reported)):
        if not isinstance(default_of(name, release), bool) or not history.is_read(name, release):
            continue
        if texts := [item for item in our_definitions(estate, name) if _is_other_word(item.value)]:
            message = f"`{name}` is neither true nor false here. Some tasks take such text for one, some for the other."
            yield from findings_by_file(estate, Finding("boolean-as-text", WARNING, message, _WRITE_BOOLEAN), texts)


def _is_other_word(value: Any) -> bool:
    return isinstance(value, str) and value.isalpha() and value.lower() not in _WORDS


def _broken_conditions(estate: Estate, release: Release) -> Iterator[Finding]:
    stop_when = {truth: switches(release, truth) for truth in (True, False, None)}
    # A hosts file may repeat the mistake on every line, so only the first is pointed at.
    first_in_file: dict[tuple[Finding, str], Finding] = {}
    for found in no_booleans(estate, stop_when[None]):
        name = found.definition.name
        truth = None if found.counted_as is None else bool(found.value)
        if name not in stop_when[truth]:
            continue
        detail, action, boolean = _advice(found)
        message = f"`{name}` is no boolean here, and ansible-core 2.19 stops at a task that tests it.{detail}"
        level: Level = WARNING if is_for_unused_component(estate, name) else ACTION_REQUIRED
        finding = Finding("boolean-as-text", level, message, action, (name,), source=STRICT_TYPES_SOURCE)
        if boolean is not None:
            finding = replace(finding, remedy=remedy_of({name: boolean}))
        placed = first_in_file.setdefault((finding, found.definition.layer.path), finding.at(found.definition))
        yield placed.on([found.cohort])


def _advice(found: NoBoolean) -> tuple[str, str, bool | None]:
    """What more there is to say about the value, what to do, and the boolean that it clearly stands for."""
    written, detail = found.definition.value, ""
    is_telling = found.counted_as is not None and not is_secret(found.cohort, found.definition.name)
    if is_telling and found.counted_as and not truthy(found.value):
        detail = " Until then such tasks took it for true, whatever it says, so False may change the cluster."
    if is_template(written):
        return detail, "Make it a single expression that gives a boolean, for example by ending it with `| bool`.", None
    if isinstance(written, Encrypted):
        return detail, "An encrypted value is always text. Write True or False, or refer to it with `| bool`.", None
    if is_telling and (boolean := plain_boolean(written)) is not None:
        return detail, f"Write {boolean}, with a capital letter and without quotes.", boolean
    return detail, _WRITE_BOOLEAN, None


def _collections_as_text(estate: Estate, release: Release) -> Iterator[Finding]:
    """Templates such as `['{{ a }}']`, whose text earlier versions of Ansible turned into a list or mapping."""
    action = "If it is meant as a list or mapping, write it in YAML or as one expression: `{{ [a, b] }}`."
    for name in sorted(estate.references):
        is_printed = any(_printed_collections(item.value) for item in our_definitions(estate, name))
        if not (is_printed and _may_be_taken_apart(estate, name, release)):
            continue
        message = f"A template in {quoted(name)} prints a list or mapping, which ansible-core 2.19 leaves as text."
        finding = Finding("collection-as-text", WARNING, message, action, (name,), source=STRICT_TYPES_SOURCE)
        for cohort in estate.cohorts([name]):
            if (definition := cohort.winner(name)) and is_kubespray_host(cohort.groups):
                for keys in _printed_collections(definition.value):
                    yield finding.at(definition, *(() if is_secret(cohort, name) else keys)).on([cohort])


def _printed_collections(value: Any) -> list[Route]:
    """The places in a value where a template prints a list or mapping."""
    if not isinstance(value, dict | list):
        return [()] if prints_collection(value) else []
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return [(key, *keys) for key, item in items for keys in _printed_collections(item)]


def _may_be_taken_apart(estate: Estate, name: str, release: Release) -> bool:
    """Whether the variable is, or goes into, one that Kubespray reads and does not take as text."""
    users, pending = {name}, {name}
    while pending := set(estate.referrers(pending)) - users:
        users |= pending
    read = (user for user in users - _ONLY_PRINTED if history.is_read(user, release))
    return any(not isinstance(default_of(user, release), str) for user in read)
