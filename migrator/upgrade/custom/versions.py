"""2.28 drops the leading v from versions, and wants the algorithm in checksums."""

import re
from collections.abc import Iterator
from typing import Any

from migrator.catalog import history
from migrator.catalog.rules import WARNING, Custom
from migrator.editing import jinja
from migrator.editing.operations import CannotEdit, Splice, spliced
from migrator.inventory.expansion import Unknown
from migrator.inventory.layer import Definition
from migrator.upgrade.context import Context
from migrator.upgrade.reshape import expansions, transform_values
from migrator.values import MISSING, Encrypted, is_template, map_templates

STRIP = "regex_replace('^v', '')"
_NEVER_HAD_V = {"pod_infra_version"}
_PREFIXED = re.compile(r"v(?=\d|\{[{%])")
_IGNORES_V = re.compile(
    r"""\s*(?:\|\s*string\s*)?(?:\|\s*(?:ansible\.builtin\.)?(?:regex_)?replace|\.(?:lstrip|strip|replace))\(\s*['"]\^?v\??['"]"""
    r"|\s+is\s+(?:not\s+)?(?:un)?defined"
)
_FOLLOWS_V = re.compile(r"""v['"]\s*[~+]\s*$""")


def drop_version_prefix(context: Context[Custom]) -> None:
    names = context.rule.variables
    referred = [name for name in names if context.estate.referrers([name])]
    losing = {name: _loses_v(context, name) for name in referred}

    def regained(item: Definition) -> Any:
        return map_templates(item.value, lambda text: spliced(text, list(_regain(context, item, text, losing))))

    # Decided first: once expressions have regained their v, they expand to two until the versions have lost theirs.
    given = (item for name in context.defined() for item in context.definitions(name))
    prefixed = {(item.layer.key, item.name) for item in given if _expands_with_v(context, item)}
    context.rewrite_each(context.estate.referrers(referred), regained)
    context.rewrite_each(context.defined(), lambda item: _stripped(item.value, (item.layer.key, item.name) in prefixed))


def _loses_v(context: Context[Custom], name: str) -> bool | None:
    """Whether the variable's value changes on the cluster's hosts; None if only on some."""
    verdicts = set()
    for cohort in context.where("", context.estate.cohorts([name])):
        value = cohort.expanded(name)
        if value is MISSING or isinstance(value, Unknown):
            verdicts.add(name not in _NEVER_HAD_V)
        else:
            verdicts.add(bool(_PREFIXED.match(str(value))))
    return verdicts.pop() if len(verdicts) == 1 else None


def _regain(context: Context[Custom], item: Definition, text: str, losing: dict[str, bool | None]) -> Iterator[Splice]:
    """Put the v back wherever an expression used to get it from a version."""
    for tag in jinja.tags(text):
        # Kubespray's own tables lose the v of their keys too.
        tables = (token.text for token in tag.tokens if token.text.endswith(("_checksums", "_supported_versions")))
        if any(table in history.known_names() for table in tables) or _is_other_version(context, item, tag):
            continue
        for index, token in enumerate(tag.tokens):
            name, is_alone = token.text.strip("'\""), tag.prints and len(tag.tokens) == 1
            if name not in losing or not (tag.is_variable(index) or tag.is_host_variable(index)):
                continue
            has_v = tag.prints and index == 0 and text[: tag.start].endswith("v")
            if has_v or _IGNORES_V.match(text, token.end) or _FOLLOWS_V.search(text[: token.start]):
                continue
            if losing[name] is False:
                if is_alone and item.name.endswith("_url") and name not in _NEVER_HAD_V:
                    message = f"{context.rule.note} `{name}` has no v already, so `{item.name}` was left as it is."
                    context.report_at(
                        context.finding([name], level=WARNING, message=message, action="Check that the URL exists."),
                        [item],
                    )
            elif losing[name] is None:
                raise CannotEdit(f"`{name}` starts with v on some hosts only")
            elif not tag.is_variable(index) or re.match(r"\s*\|\s*d(?:efault)?\b", text[token.end :]):
                raise CannotEdit(f"it uses `{name}` in an expression that we cannot rewrite")
            elif text.startswith("[1:]", token.end):
                yield Splice(token.end, token.end + len("[1:]"), ".lstrip('v')")
            else:
                yield (
                    Splice(tag.start, tag.start, "v") if is_alone else Splice(token.start, token.end, f"('v' ~ {name})")
                )


def _is_other_version(context: Context[Custom], item: Definition, tag: jinja.Tag) -> bool:
    """A version that starts with another loses its v along with it."""
    versions = context.rule.variables
    return item.name in versions and tag.start == 0 and len(tag.tokens) == 1 and tag.tokens[0].text in versions


def _expands_with_v(context: Context[Custom], item: Definition) -> bool:
    if not is_template(item.value) or STRIP in item.value:
        return False
    if (first := next(jinja.tags(item.value), None)) and _is_other_version(context, item, first):
        return False
    return any(isinstance(found, Unknown) or _PREFIXED.match(str(found)) for found in expansions(context, item))


def _stripped(value: Any, expands_with_v: bool) -> Any:
    if isinstance(value, Encrypted):
        raise CannotEdit("its value is encrypted, so we cannot see whether it starts with v")
    if isinstance(value, str) and _PREFIXED.match(value):
        return type(value)(value[1:])
    # Not in the variable that it comes from, which may have other users.
    return jinja.append_filter(value, STRIP) if expands_with_v else value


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
