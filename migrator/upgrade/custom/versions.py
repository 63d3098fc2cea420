"""2.28 drops the leading v from versions, and wants the algorithm in checksums."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from migrator.catalog import history
from migrator.catalog.playbook import is_kubespray_host
from migrator.catalog.rules import WARNING, Custom
from migrator.editing import jinja
from migrator.editing.operations import CannotEdit, Splice, spliced
from migrator.editing.references import Reference, filtered, references
from migrator.effective.meaning.terms import Term, parts_of, text_of
from migrator.inventory.expansion import is_known
from migrator.inventory.layer import Definition
from migrator.regex import Regex
from migrator.upgrade.context import Context
from migrator.upgrade.reshape import expansions, transform_values
from migrator.values import MISSING, Encrypted, is_template, leaves

STRIP, REGAIN = "regex_replace('^v', '')", "regex_replace('^(?=[0-9])', 'v')"
_NEVER_HAD_V = {"pod_infra_version"}
_ANY_VERSION = "9.9.9"
_PREFIXED = Regex(r"v(?=\d|\{[{%])")
_IGNORES_V = Regex(
    r"""\s*(?:\|\s*string\s*)?(?:\|\s*(?:ansible\.builtin\.)?(?:regex_)?replace|\.(?:lstrip|strip|replace))\(\s*['"]\^?v\??['"]"""
    r"|\s+is\s+(?:not\s+)?(?:un)?defined"
    rf"|\s*\|\s*{re.escape(REGAIN)}"
)
_FOLLOWS_V = Regex(r"""v['"]\s*[~+]\s*$""")


def drop_version_prefix(context: Context[Custom]) -> None:
    """Take the v from each version, and put it back in every expression that used to get it from one."""
    draft, names = context.draft, context.rule.variables
    stripped = context.new_values(context.defined(), lambda item: _stripped(item.value, _expands_with_v(context, item)))
    losing = list(dict.fromkeys(item.name for item in stripped))
    with context.change(losing or context.estate.referrers(names)):
        for name in names:
            if name not in _NEVER_HAD_V and (users := _users_of_v(context, name)):
                _allow_for_default(context, name, users)
        context.rewrite(stripped)
        for name in names:
            draft.expect_through(name, _without_v)
        context.reword(partial(_wordings, context))


def _users_of_v(context: Context[Custom], name: str) -> list[tuple[Definition, Reference]]:
    found = []
    for item in (item for user in context.estate.referrers([name]) for item in context.definitions(user)):
        for text in filter(is_template, leaves(item.value)):
            found += [(item, reference) for reference in _needing_v(context, item, text) if reference.name == name]
    return found


def _allow_for_default(context: Context[Custom], name: str, users: list[tuple[Definition, Reference]]) -> None:
    """Kubespray's default loses its v too. An inventory that sets the version without one is taken to know that."""
    ours = (cohort for cohort in context.estate.cohorts([name]) if is_kubespray_host(cohort.groups))
    values = [cohort.expanded(name) for cohort in ours]
    if all(value is MISSING or not is_known(value) or _PREFIXED.match(str(value)) for value in values):
        context.draft.assume_default(name, f"v{_ANY_VERSION}", _ANY_VERSION)
    elif not any(is_known(value) and _PREFIXED.match(str(value)) for value in values):
        for item in (item for item, reference in users if reference.is_alone and item.name.endswith("_url")):
            message = f"{context.rule.note} `{name}` has no v already, so `{item.name}` was left as it is."
            finding = context.finding([name], level=WARNING, message=message, action="Check that the URL exists.")
            context.report_at(finding, [item])


def _without_v(value: Any) -> Any:
    if isinstance(value, Term) and value.operation == "regex_replace" and value.operands[1:] == ("^v", ""):
        value = value.operands[0]
    first, *rest = parts_of(value)
    return text_of([first.removeprefix("v"), *rest]) if isinstance(first, str) else value


def _needing_v(context: Context[Custom], item: Definition, text: str) -> Iterator[Reference]:
    """The references to versions whose v the text neither supplies itself nor throws away."""
    for found in references(text, context.rule.variables):
        tag = found.tag
        # Kubespray's own tables lose the v of their keys too.
        tables = (token.text for token in tag.tokens if token.text.endswith(("_checksums", "_supported_versions")))
        if any(table in history.known_names() for table in tables) or _is_other_version(context, item, tag):
            continue
        has_v = tag.prints and found.first == 0 and text[: tag.start].endswith("v")
        if not (has_v or _IGNORES_V.match(text, found.with_default().end) or _FOLLOWS_V.search(text[: found.start])):
            yield found


def _wordings(context: Context[Custom], item: Definition, text: str) -> list[str]:
    """The plainest first. The last also suits hosts whose version keeps its v."""
    changing = context.draft.changing
    needing = [found for found in _needing_v(context, item, text) if found.name in changing]
    plain = [splice for found in needing for splice in _with_v(found)]
    for_any = [splice for found in needing for splice in filtered(found.with_default(), REGAIN)]
    return [spliced(text, plain), text, spliced(text, for_any)]


def _with_v(found: Reference) -> list[Splice]:
    if found.has_default:
        return filtered(found.with_default(), REGAIN)
    if found.followed_by("[", "1", ":", "]"):
        return [Splice(found.end, found.tag.tokens[found.last + 4].end, ".lstrip('v')")]
    if found.is_alone:
        return [Splice(found.tag.start, found.tag.start, "v")]
    return [Splice(found.start, found.start, "('v' ~ "), Splice(found.end, found.end, ")")]


def _is_other_version(context: Context[Custom], item: Definition, tag: jinja.Tag) -> bool:
    """A version that starts with another loses its v along with it."""
    versions = context.rule.variables
    return item.name in versions and tag.start == 0 and len(tag.tokens) == 1 and tag.tokens[0].text in versions


def _expands_with_v(context: Context[Custom], item: Definition) -> bool:
    if not is_template(item.value) or STRIP in item.value:
        return False
    if (first := next(jinja.tags(item.value), None)) and _is_other_version(context, item, first):
        return False
    return any(not is_known(found) or _PREFIXED.match(str(found)) for found in expansions(context, item))


def _stripped(value: Any, expands_with_v: bool) -> Any:
    if isinstance(value, Encrypted):
        raise CannotEdit("its value is encrypted, so we cannot see whether it starts with v")
    if isinstance(value, str) and _PREFIXED.match(value):
        return type(value)(value[1:])
    if not expands_with_v:
        return value
    if not any(tag.prints for tag in jinja.tags(value)):
        return re.sub(r"(%\}\s*)v(?=\d)", r"\1", value)  # a choice between versions that are written out
    # Not in the variable that it comes from, which may have other users.
    return jinja.append_filter(value, STRIP)


def drop_prefix_in_tables(context: Context[Custom]) -> None:
    def bare(text: Any) -> Any:
        return text[1:] if type(text) is str and _PREFIXED.match(text) else text

    def converted(item: Definition) -> Any:
        if not isinstance(item.value, dict):
            raise CannotEdit("it is not written out in plain")
        holds_image_tags = item.name.startswith("snapshot_controller")
        return {bare(key): value if holds_image_tags else bare(value) for key, value in item.value.items()}

    context.rewrite_each(context.defined(), converted)


def prefix_download_checksums(context: Context[Custom]) -> None:
    def converted(entry: Any) -> Any:
        if not isinstance(entry, dict) or "sha256" not in entry or "checksum" in entry or not entry.get("file"):
            return entry
        digest = entry["sha256"]
        is_bare = isinstance(digest, str) and digest and not re.search(r"_checksum\b|:", digest)
        return {
            ("checksum" if key == "sha256" else key): f"sha256:{digest}" if key == "sha256" and is_bare else item
            for key, item in entry.items()
        }

    transform_values(
        context,
        lambda value: {name: converted(entry) for name, entry in value.items()} if isinstance(value, dict) else value,
    )
