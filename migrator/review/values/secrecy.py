"""Which values of a comparison are secret. What is secret on one side is so on both."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from migrator.effective.estate import Estate
from migrator.effective.meaning.terms import Term
from migrator.effective.site import Site
from migrator.inventory.layer import Definition
from migrator.regex import Regex
from migrator.secret_shapes import secret_spans
from migrator.secrets import MASK, mask_value
from migrator.values import Route, is_template, leaves, same

SECRET = Term("secret")
# A variable or an entry of one, of any host, and then only filters.
_HANDED_ON = Regex(
    r"""\s*\{\{-?\s*(?:hostvars\[[^|{}]*?\]+(?=\.|\[['"]))?((?:\.?\w+\b|\[['"][^'"]+['"]\])+)\s*(?:\|.*)?-?\}\}\s*"""
)
_EXPRESSION = Regex(r"\{\{[^{}]*\}\}")
_STEP = Regex(r"""['"]([^'"]+)['"]|(\w+)""")
_LONGEST_REFERENCE = 500


class Secrets:
    def __init__(self, estates: Sequence[Estate]) -> None:
        self._estates = estates

    def protects(self, definitions: Iterable[Definition], site: Site) -> bool:
        """Whether one is in a file that is encrypted, or that git filters."""
        layers = [definition.layer for definition in definitions]
        if self._filtered and any(site.target.relative(layer.path) in self._filtered for layer in layers):
            return True
        return any(map(site.is_secret, layers))

    @cached_property
    def _filtered(self) -> set[str]:
        sites = (estate.sites[0] for estate in self._estates)
        return {site.target.relative(path) for site in sites for path in site.filtered_files}

    def masked(self, name: str, value: Any) -> Any:
        for keys in self._handed_on.get(name, ()):
            value = _masked_at(value, keys)
        return mask_value(name, value)

    def as_terms(self, name: str, value: Any) -> Any:
        """With a Term for each part that holds a secret."""
        return _with_terms(value, self.masked(name, value))

    @cached_property
    def _handed_on(self) -> dict[str, set[Route]]:
        """`db_password: "{{ x }}"` makes a secret of x. By variable, the keys that lead to such a secret."""
        found: dict[str, set[Route]] = {}
        pending = [
            template
            for estate in self._estates
            for name in estate.references
            for written in estate.written_values(name)
            for template in _secret_templates(name, written.value)
        ]
        while pending:
            template = pending.pop()
            if len(template) > _LONGEST_REFERENCE or not (reference := _HANDED_ON.fullmatch(template)):
                continue
            name, *keys = (quoted or bare for quoted, bare in _STEP.findall(reference[1]))
            if tuple(keys) not in found.setdefault(name, set()):
                found[name].add(tuple(keys))
                for value in (item.value for estate in self._estates for item in estate.written_values(name)):
                    pending += _masked_templates(value, _masked_at(value, tuple(keys)))
        return found


def _masked_at(value: Any, keys: Route) -> Any:
    if keys and isinstance(value, dict):
        return {key: _masked_at(item, keys[1:]) if key == keys[0] else item for key, item in value.items()}
    return mask_value("secret", value)


def masked_parts(value: Any, masked: Any) -> Iterator[Any]:
    """The parts of a value that masking has replaced, in whole or in part."""
    if isinstance(value, dict) and isinstance(masked, dict):
        for key, item in value.items():
            yield from masked_parts(item, masked[key])
    elif isinstance(value, list | tuple) and isinstance(masked, list):
        for pair in zip(value, masked, strict=True):
            yield from masked_parts(*pair)
    elif isinstance(masked, str) and MASK in masked and not same(value, masked):
        yield value


def _secret_templates(name: str, value: Any) -> Iterator[str]:
    """Those that are secret as a whole, and the expressions that stand where a text has a secret by its shape."""
    yield from _masked_templates(value, mask_value(name, value))
    for template in filter(is_template, leaves(value)):
        expressions = list(_EXPRESSION.finditer(template))
        filled = _EXPRESSION.sub(lambda match: "x" * len(match[0]), template)
        for start, end in secret_spans(filled, name):
            yield from (match[0] for match in expressions if start <= match.start() and match.end() <= end)


def _masked_templates(value: Any, masked: Any) -> Iterator[str]:
    return filter(is_template, masked_parts(value, masked))


def _with_terms(value: Any, masked: Any) -> Any:
    if isinstance(masked, dict):
        return {key: _with_terms(value[key], item) for key, item in masked.items()}
    if isinstance(masked, list):
        return [_with_terms(*pair) for pair in zip(value, masked, strict=True)]
    return value if same(value, masked) else SECRET
